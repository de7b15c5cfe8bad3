//! The meshes of the corpus.

use drova::mesh::{Mesh, Model};
use drova::render::Lens;
use drova::{Criterion, polygons};

use super::{checked, lines, portrait, shaded, worst_disagreement};
use crate::program::{sample, shared};

/// In the six.
const TRIANGLES: usize = 164_965;

/// Three fifths of the pieces of koala that face the camera.
const MOST_FACES: usize = 48_000;

fn corpus() -> impl Iterator<Item = (&'static str, Mesh)> {
    let names = [
        "nav_test",
        "spot_low_resolution",
        "dungeon",
        "scorpion_low_resolution",
        "gloomliths",
        "koala",
    ];
    names.into_iter().map(|name| {
        let bytes = std::fs::read(shared(&format!("corpus/meshes/{name}.obj"))).unwrap();
        (name, Mesh::from_obj(&bytes, &|_| Ok(Vec::new())).unwrap())
    })
}

fn compile(mesh: &Mesh, criterion: Criterion) -> Model {
    let mut options = polygons::Options::default();
    options.search.criteria = vec![criterion];
    mesh.compile(&options, Default::default()).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn the_default_tree_is_small_and_paints_as_a_depth_buffer_does() {
    let pieces = |(_, mesh)| compile(&mesh, Criterion::Balanced).scene().tree.pieces().len();
    assert!(corpus().map(pieces).sum::<usize>() <= TRIANGLES * 155 / 100);
    for (name, mesh) in sample(corpus()) {
        let scene = checked(&mesh, compile(&mesh, Criterion::Balanced)).into_scene();
        let bounds = scene.tree.bounds(scene.tree.root());
        assert_eq!(scene.tree.validate(bounds.min.distance(bounds.max) * 1e-5), Ok(()), "{name}");
        let worst = worst_disagreement(&scene, 36);
        println!("{name}: {:.4}%", worst * 100.0);
        assert!(worst <= 0.001, "{name}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn each_criterion_is_strictly_the_best_on_its_own_measure() {
    for (name, mesh) in sample(corpus()) {
        let measures = [Criterion::Size, Criterion::Depth, Criterion::Locality].map(|criterion| {
            let figures = checked(&mesh, compile(&mesh, criterion)).scene().tree.figures();
            [figures.pieces as f64, figures.max_depth as f64, figures.neighbour_distance]
        });
        println!("{name}: {measures:.2?}");
        for (own, other) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
            assert!(measures[own][own] < measures[other][own], "{name}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn line_drawings_agree_with_a_depth_buffer() {
    let mut worst = 1.0;
    for (name, mesh) in sample(corpus()) {
        let (scene, size) = (compile(&mesh, Criterion::Balanced).into_scene(), [1280, 720]);
        for (yaw, lens) in [(125.0, Lens::Perspective(45.0)), (20.0, Lens::Parallel(1.0))] {
            let camera = portrait(&scene, yaw, -25.0, lens).framing(&scene, size);
            let shares = lines::agreement(&mesh, &scene, &camera, size);
            println!("{name}: {shares:.4?}");
            worst = shares.into_iter().fold(worst, f64::min);
        }
    }
    assert!(worst >= 0.995);
}

#[test]
#[ignore = "needs the corpus"]
fn a_shaded_svg_is_the_picture_of_a_depth_buffer() {
    for (name, mesh) in corpus() {
        let scene = compile(&mesh, Criterion::Balanced).into_scene();
        let camera = portrait(&scene, 125.0, -25.0, Lens::Perspective(45.0));
        let (faces, wrong) = shaded::against_depth_buffer(&scene, &camera);
        println!("{name}: {faces} faces, {:.4}%", wrong * 100.0);
        assert!(wrong <= 0.001 && faces <= MOST_FACES, "{name}");
    }
}
