//! Real levels, walked through and drawn along the way.

use std::io::Cursor;

use drova::DVec3;
use drova::doom::Wad;
use drova::mesh::Mesh;
use drova::quake::{Assets, Contents};
use drova::render::{Camera, Method};
use drova::scene::{Scene, Walker, sweep};

use super::{compile, disagreement, ramble};
use crate::program::{sample, shared};

fn compare(name: &str, scene: &Scene, eyes: impl Iterator<Item = DVec3>) {
    let mut rng = fastrand::Rng::with_seed(2);
    let cameras = eyes.map(|eye| Camera::new(eye, rng.f64() * 360.0, rng.f64() * 90.0 - 45.0));
    let shares = cameras.map(|camera| (disagreement(scene, &camera, Method::Spans), camera));
    let (worst, camera) = shares.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    println!("{name}: {:.4}%", worst * 100.0);
    assert!(worst <= 0.001, "{name}: {worst} at {camera:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_built_in_palette_is_quakes() {
    assert_eq!(
        Assets::default().palette[..],
        std::fs::read(shared("corpus/quake/librequake/palette.lmp")).unwrap()
    );
}

#[test]
#[ignore = "needs the corpus"]
fn brush_levels_are_walked_and_spans_agree_with_a_depth_buffer() {
    for name in sample([
        "quake/id/e1m1",
        "quake/librequake/lqdm1",
        "quake/librequake/lq_e1m2",
        "quake/librequake/lq_e0m7",
        "halflife/nzp_warehouse2",
    ]) {
        let path = shared(&format!("corpus/{name}.map"));
        let (resolver, mut assets) =
            (|name: &str| std::fs::read(path.with_file_name(name)), Assets::default());
        assets.resolver = &resolver;
        let level = compile(&std::fs::read(&path).unwrap(), &resolver);
        let (scene, hull, to_eye) = (
            level.scene(&assets).unwrap(),
            level.hull(0, 1).unwrap(),
            DVec3::Z * level.eye_height(),
        );
        let walker = Walker::new(scene.start.unwrap().eye - to_eye + DVec3::Z, 18.0);
        let places = ramble(walker, 100, &|from, to| hull.trace(from, to), |_, at| {
            hull.contents_at(at) != Contents::Solid
        });
        compare(name, &scene, places.into_iter().map(|place| place + to_eye));
    }
}

#[test]
#[ignore = "needs Freedoom"]
fn doom_maps_are_walked_and_spans_agree_with_a_depth_buffer() {
    let bytes = std::fs::read("/usr/share/games/doom/freedoom2.wad").unwrap();
    let wad = Wad::open(Cursor::new(&bytes)).unwrap();
    for name in sample(wad.map_names()) {
        let map = wad.map(&name).unwrap();
        let (scene, obstacles) = (map.scene(&[&bytes]).unwrap(), map.obstacles().unwrap());
        let (half, to_eye) = (DVec3::new(16.0, 16.0, 28.0), DVec3::Z * 13.0);
        let walker = Walker::new(scene.start.unwrap().eye - to_eye, 24.0);
        // Inside a map there is a floor below, and no wall is between one place and the next.
        let is_open = |from, to| {
            obstacles.tree.line_of_sight(from, to)
                && obstacles.tree.first_hit(to, -DVec3::Z).is_some()
        };
        let places = ramble(walker, 30, &|from, to| sweep(&obstacles, half, from, to), is_open);
        compare(&name, &scene, places.into_iter().map(|place| place + to_eye));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn meshes_are_walked_and_spans_agree_with_a_depth_buffer() {
    for name in sample(["dungeon", "nav_test", "gloomliths"]) {
        let bytes = std::fs::read(shared(&format!("corpus/meshes/{name}.obj"))).unwrap();
        let mesh = Mesh::from_obj(&bytes, &|_| Ok(Vec::new())).unwrap();
        let scene = mesh.compile(&Default::default(), Default::default()).unwrap().into_scene();
        let bounds = scene.tree.bounds(scene.tree.root());
        let mut rng = fastrand::Rng::with_seed(3);
        let mut place =
            || bounds.min + (bounds.max - bounds.min) * DVec3::from([(); 3].map(|()| rng.f64()));
        compare(name, &scene, (0..100).map(|_| place()));

        // Meshes have Y up, and open edges to fall from, so each walk is short and starts anew.
        let unit = bounds.min.distance(bounds.max) / 2048.0;
        let (half, mut landings) = (DVec3::new(16.0, 28.0, 16.0) * unit, 0);
        for _ in 0..100 {
            let mut walker = Walker::new(place(), 24.0);
            walker.up = DVec3::Y * unit;
            let stride = (place() - bounds.centre()).with_y(0.0).normalize() * unit * 4.0;
            let is_clear = |at: DVec3| {
                let around = drova::Bounds::around([at - half, at + half]);
                scene.tree.pieces_within(around).next().is_none()
            };
            if !is_clear(walker.position) {
                continue;
            }
            for _ in 0..100 {
                let from = walker.position;
                walker.advance(stride, false, 0.025, &|from, to| sweep(&scene, half, from, to));
                let step = walker.position - from;
                let hit = scene.tree.first_hit(from, step).filter(|hit| hit.distance < 1.0);
                let enters = hit.is_some_and(|hit| hit.piece.plane().normal.dot(step) < 0.0);
                assert!(!enters, "{name}: from {from} to {}", walker.position);
            }
            landings += usize::from(walker.is_standing());
        }
        assert!(landings >= 10, "{name}: {landings}");
    }
}
