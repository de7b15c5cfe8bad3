//! Polygon meshes.

mod criteria;
mod depth_edges;
pub mod facets;
pub mod gltf;
mod hard_cases;
mod lines;
mod names;
mod obj;
mod pictures;
mod real;
mod shaded;
pub mod shapes;
mod stored;
pub mod textures;

use std::collections::BTreeMap;
use std::io;

use drova::DVec2;
use drova::mesh::{Mesh, Model};
use drova::render::{Camera, Lens, Method, Options, Renderer, Up};
use drova::scene::{Material, Scene};

const SIZE: [u32; 2] = [320, 240];

/// Red, green, blue and half-clear white, by those names.
const MATERIALS: &str = "newmtl red\nKd 1 0 0\nnewmtl green\nKd 0 1 0\nnewmtl blue\nKd 0 0 1\nnewmtl glass\nKd 1 1 1\nd 0.5\n";

fn read(obj: &str) -> Mesh {
    let materials = |_: &str| io::Result::Ok(MATERIALS.into());
    Mesh::from_obj(format!("mtllib any.mtl\n{obj}").as_bytes(), &materials).unwrap()
}

fn compile(obj: &str) -> Model {
    let mesh = read(obj);
    checked(&mesh, mesh.compile(&Default::default(), Default::default()).unwrap())
}

/// Whatever is built must pass `check`, alone and against its source, and open for `info`.
pub fn checked(mesh: &Mesh, model: Model) -> Model {
    let mut file = Vec::new();
    model.write(&mut file).unwrap();
    for source in [None, Some(mesh)] {
        crate::check::assert_sound(&drova::mesh::check(&file, source).unwrap());
    }
    let stored = Model::read(&file).unwrap();
    assert_eq!(stored.scene().tree.figures().pieces, model.scene().tree.pieces().len());
    model
}

/// The material of each polygon that has a piece, in order.
fn looks(mesh: &Mesh) -> Vec<Material> {
    let scene =
        checked(mesh, mesh.compile(&Default::default(), Default::default()).unwrap()).into_scene();
    let surfaces = scene.tree.pieces().iter().map(|piece| piece.surface());
    let by_source: BTreeMap<_, _> =
        surfaces.map(|own| (own.source, scene.materials[own.material as usize])).collect();
    by_source.into_values().collect()
}

fn codes(mesh: &Mesh) -> Vec<&'static str> {
    mesh.warnings().iter().map(|warning| warning.code).collect()
}

/// A camera that takes in the whole scene.
fn portrait(scene: &Scene, yaw: f64, pitch: f64, lens: Lens) -> Camera {
    let mut camera = Camera::new(drova::DVec3::ZERO, yaw, pitch);
    (camera.lens, camera.up) = (lens, Up::Y);
    camera.framing(scene, SIZE)
}

fn draw(scene: &Scene, camera: &Camera, method: Method) -> Vec<u32> {
    let (mut renderer, mut options) =
        (Renderer::new(SIZE[0], SIZE[1]).unwrap(), Options::default());
    (options.method, options.no_cull) = (method, true);
    renderer.draw(scene, camera, &options).unwrap();
    renderer.picture().pixels().into()
}

/// The points of an SVG polygon or path.
fn points(text: &str) -> Vec<DVec2> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap();
        DVec2::new(x.parse().unwrap(), y.parse().unwrap())
    };
    text.split(' ').map(point).collect()
}

fn share_that_differs(a: &[u32], b: &[u32]) -> f64 {
    a.iter().zip(b).filter(|(a, b)| a != b).count() as f64 / a.len() as f64
}

/// The most that painter and depth buffer differ, from all round and through both lenses.
pub fn worst_disagreement(scene: &Scene, views: usize) -> f64 {
    let mut rng = fastrand::Rng::with_seed(11);
    let disagreement = |view: usize| {
        let lens =
            [Lens::Perspective(45.0), Lens::Perspective(110.0), Lens::Parallel(1.0)][view % 3];
        let camera = portrait(scene, rng.f64() * 360.0, rng.f64() * 180.0 - 90.0, lens);
        share_that_differs(
            &draw(scene, &camera, Method::Painter),
            &draw(scene, &camera, Method::Depth),
        )
    };
    (0..views).map(disagreement).fold(0.0, f64::max)
}
