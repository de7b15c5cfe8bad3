//! The meshes of the corpus.

use drova::mesh::{Mesh, Model};
use drova::{Criterion, polygons};

use super::{checked, worst_disagreement};
use crate::program::{sample, shared};

/// What `plane-split` 0.18 makes of the six.
const PEER_PIECES: usize = 1_175_662;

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
    assert!(corpus().map(pieces).sum::<usize>() <= PEER_PIECES / 3);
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
