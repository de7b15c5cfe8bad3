//! What trees are built to be good at, and how large they may be.

use drova::polygons::{self, Options};
use drova::{BuildError, Child, Criterion, DVec3};

use super::read;
use super::shapes::{block, closed_grid, face, knot, sphere, tilted};

fn shapes() -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(8);
    let mut point = || DVec3::from([(); 3].map(|()| rng.f64() * 8.0));
    let mut shapes = vec![
        sphere(12, |at| at),
        sphere(12, |at| at * (1.0 + 0.3 * (5.0 * at.x).sin())),
        closed_grid([30, 10], |u, v| {
            DVec3::new(u.cos(), u.sin(), 0.0) * (3.0 + v.cos()) + DVec3::Z * v.sin()
        }),
        (0..60).map(|_| face([point(), point(), point()])).collect(),
        (0..40).map(|_| block(point().round(), DVec3::AXES)).collect(),
        (0..40).map(|_| block(point(), tilted())).collect(),
    ];
    for turns in [[2.0, 3.0], [3.0, 2.0], [2.0, 5.0], [3.0, 4.0], [1.0, 7.0]] {
        shapes.extend([(24, 5), (60, 4), (40, 12)].map(|(along, round)| knot(turns, along, round)));
    }
    shapes
}

#[test]
fn no_criterion_is_beaten_at_its_own_measure() {
    let criteria = [Criterion::Size, Criterion::Depth, Criterion::Locality, Criterion::Balanced];
    for (number, mesh) in shapes().iter().map(|obj| read(obj)).enumerate() {
        let measures = criteria.map(|criterion| {
            let mut options = Options::default();
            options.search.criteria = vec![criterion];
            let figures =
                mesh.compile(&options, Default::default()).unwrap().scene().tree.figures();
            [figures.pieces as f64, figures.max_depth as f64, figures.neighbour_distance]
        });
        let wins = |own: usize| measures.iter().all(|other| measures[own][own] <= other[own]);
        assert!((0..3).all(wins), "shape {number}: {measures:?}");
    }
}

#[test]
fn no_node_is_spent_on_a_plane_that_polygons_only_nearly_lie_on() {
    let mut rng = fastrand::Rng::with_seed(8);
    let nearly_on_grid = |number: u8| {
        let centre = DVec3::from([(); 3].map(|()| f64::from(rng.u8(..9))));
        block(centre + f64::from(number % 3) * 1e-6, DVec3::AXES)
    };
    let mesh = read(&(0..80).map(nearly_on_grid).collect::<String>());
    for criterion in [Criterion::Balanced, Criterion::Depth, Criterion::Locality] {
        let mut options = Options::default();
        options.search.criteria = vec![criterion];
        let tree = polygons::build(mesh.polygons(), &options, Default::default()).unwrap();
        let is_idle = |&(child, _): &(Child, usize)| {
            let Child::Node(node) = child else { return false };
            tree.pieces_at(child).is_empty()
                && tree[node].children.iter().any(|side| matches!(side, Child::Leaf(_)))
        };
        assert_eq!(tree.descend().filter(is_idle).count(), 0, "{criterion:?}");
    }
}

#[test]
fn a_tree_is_refused_as_soon_as_it_outgrows_its_room() {
    let mesh = read(&knot([2.0, 3.0], 120, 12));
    let bulk = |room| {
        let mut options = Options::default();
        options.room = room;
        let tree = polygons::build(mesh.polygons(), &options, Default::default())?;
        Ok(tree.pieces().len() + tree.nodes().len())
    };
    let whole = bulk(None).unwrap();
    assert_eq!(
        [bulk(Some(whole + 99)), bulk(Some(whole - 99))],
        [Ok(whole), Err(BuildError::TooManyPieces)]
    );
}
