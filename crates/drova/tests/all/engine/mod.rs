//! Textured pictures, walking and the window.

mod doom;
mod pictures;
mod real;
#[cfg(feature = "window")]
mod window;

use drova::DVec3;
use drova::quake::{self, Level};
use drova::render::{Camera, Method, Options, Renderer, Statistics};
use drova::scene::{Scene, Trace, Walker};

const SIZE: [u32; 2] = [330, 200];

fn draw(scene: &Scene, camera: &Camera, options: &Options) -> (Vec<u32>, Statistics) {
    let mut renderer = Renderer::new(SIZE[0], SIZE[1]).unwrap();
    let statistics = renderer.draw(scene, camera, options).unwrap();
    (renderer.picture().pixels().into(), statistics)
}

fn middle_pixel(scene: &Scene, camera: &Camera) -> u32 {
    draw(scene, camera, &Options::default()).0[(SIZE[1] / 2 * SIZE[0] + SIZE[0] / 2) as usize]
}

/// The share of pixels in which a method differs from a depth buffer that skips nothing.
fn disagreement(scene: &Scene, camera: &Camera, method: Method) -> f64 {
    let [mut own, mut plain] = [Options::default(); 2];
    (own.method, plain.method, plain.no_cull, plain.no_pvs) = (method, Method::Depth, true, true);
    let [own, plain] = [own, plain].map(|options| draw(scene, camera, &options).0);
    own.iter().zip(&plain).filter(|(a, b)| a != b).count() as f64 / own.len() as f64
}

fn compile(map: &[u8], resolver: quake::Resolver<'_>) -> Level {
    quake::compile(map, resolver, &Default::default(), Default::default()).unwrap().level
}

/// The places of a seeded ramble, which is checked never to enter solid and never to stick.
fn ramble(
    mut walker: Walker,
    legs: usize,
    trace: Trace<'_>,
    is_open: impl Fn(DVec3, DVec3) -> bool,
) -> Vec<DVec3> {
    let mut rng = fastrand::Rng::with_seed(6);
    let stride = |angle: f64| DVec3::new(angle.cos(), angle.sin(), 0.0) * 8.0;
    let leg = |_| {
        let (way, jumps) = (stride(rng.f64() * std::f64::consts::TAU), rng.u8(..4) == 0);
        for _ in 0..40 {
            let from = walker.position;
            walker.advance(way, jumps, 0.025, trace);
            assert!(is_open(from, walker.position), "from {from} to {}", walker.position);
        }
        let gets_away = |turn: u8| {
            let mut copy = walker;
            (0..4).for_each(|_| {
                copy.advance(
                    stride(f64::from(turn) * std::f64::consts::FRAC_PI_4),
                    true,
                    0.025,
                    trace,
                )
            });
            copy.position.distance(walker.position) > 4.0
        };
        assert!((0..8).any(gets_away), "stuck at {}", walker.position);
        walker.position
    };
    (0..legs).map(leg).collect()
}
