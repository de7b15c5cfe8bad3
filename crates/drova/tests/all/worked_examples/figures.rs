//! The figures of `docs/how-a-bsp-works.md` are what the library draws. With `DROVA_REDRAW` set,
//! these tests write them afresh.

use std::path::Path;

use drova::explain::{Explanation, Eye, Figure};
use drova::render::{Camera, Drawing, Lens};
use drova::scene::{Material, Scene, Setting};
use drova::walls::WallTree;
use drova::{
    Child, Criterion, DVec3, Effort, Fragment, Plane, PolygonTree, Progress, Surface, Tree,
    polygons,
};
use drova_tree::{Step, WorkingSet};

use super::{column, cycle, inner_room};
use crate::explain::{corridor, level_of};

#[track_caller]
fn assert_published(name: &str, svg: String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../docs/figures/{name}.svg"));
    if std::env::var_os("DROVA_REDRAW").is_some() {
        std::fs::write(&path, &svg).unwrap();
    }
    let published = std::fs::read_to_string(path).unwrap();
    assert!(published.lines().eq(svg.lines()), "{name}.svg is stale; run with DROVA_REDRAW=1");
}

fn draw(title: &str, scene: &Scene, eye: Option<Eye>, mut figure: Figure) -> String {
    let mut explanation = Explanation::new(title, scene);
    (explanation.eye, figure.shows_eye) = (eye.unwrap_or(explanation.eye), eye.is_some());
    explanation.figure(&figure)
}

fn all_round(position: [f64; 3]) -> Option<Eye> {
    let mut eye = Eye::new(position.into(), 0.0);
    eye.width = 360.0;
    Some(eye)
}

fn unpainted(tree: PolygonTree) -> Scene {
    Scene::new(tree, Vec::new())
}

/// A tree that is copied, not chosen.
enum Tracing<'a> {
    /// One leaf, with its pieces in this order.
    Heap(Vec<Fragment>),
    /// A subtree of walls, to be stood upright.
    Walls(&'a WallTree, Child),
}

impl WorkingSet for Tracing<'_> {
    type Partition = Plane<DVec3>;
    type Piece = Fragment;
    type Label = ();
    type Scratch = ();

    fn step(self, (): &mut (), settled: &mut Vec<Fragment>) -> Step<Self> {
        let (tree, child) = match self {
            Self::Walls(tree, child) => (tree, child),
            Self::Heap(pieces) => {
                settled.extend(pieces);
                return Step::Leaf(());
            }
        };
        settled.extend(tree.pieces_at(child).iter().map(|seg| {
            let [from, to] = seg.ends();
            let corners = [from.extend(0.0), to.extend(0.0), to.extend(4.0), from.extend(4.0)];
            whole(&corners, 0)
        }));
        let Child::Node(node) = child else { return Step::Leaf(()) };
        let Plane { normal, offset } = tree[node].partition.plane();
        let halves = tree[node].children.map(|child| Self::Walls(tree, child));
        Step::Node(Plane { normal: normal.extend(0.0), offset }, halves)
    }
}

fn whole(corners: &[DVec3], material: u32) -> Fragment {
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    let outline = corners.iter().map(|&corner| (corner, true));
    Fragment::new(outline, Plane::through(corners[0], normal), Surface::new(material, material))
}

#[test]
fn sorting_by_distance() {
    let mut camera = Camera::new(DVec3::new(0.5, -3.0, 30.0), 90.0, -84.0);
    camera.lens = Lens::Perspective(30.0);
    let boards = cycle::boards();
    let mut sorted: Vec<_> =
        boards.iter().zip(0..).map(|(board, colour)| whole(board.corners(), colour)).collect();
    let distance =
        |board: &Fragment| camera.eye.distance(board.corners().iter().sum::<DVec3>() / 4.0);
    sorted.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    let trees = [
        ("sorted", Tree::build(Tracing::Heap(sorted), Progress::default())),
        ("split", polygons::build(&boards, &Default::default(), Progress::default())),
    ];
    for (name, tree) in trees {
        let colours = [[0.1, 0.7, 0.7], [0.7, 0.45, 0.9], [1.0, 0.65, 0.2]].map(Material::Matte);
        let mut scene = Scene::new(tree.unwrap(), colours.into());
        scene.setting = Setting::Studio;
        let size = [440, 360];
        let drawing =
            Drawing::new(&scene, &camera.framing(&scene, size), &Default::default(), size);
        assert_published(name, drawing.unwrap().to_string());
    }
}

#[test]
fn growing_the_tree_and_reading_it() {
    let scene = unpainted(column::build(|search| search.criteria = vec![Criterion::InputOrder]));
    let mut first = Figure::default();
    first.partitions = Some(1);
    assert_published("first-partition", draw("The first partition", &scene, None, first));
    assert_published("grown", draw("The whole tree", &scene, None, Figure::default()));
    let eye = all_round([2.0, 2.0, 2.0]);
    assert_published("order", draw("Back to front", &scene, eye, Figure::default()));
}

#[test]
fn the_view_cone() {
    let walls = inner_room::room_inside_a_room();
    let tree = Tree::build(Tracing::Walls(&walls, walls.root()), Progress::default());
    let north = Some(Eye::new(DVec3::new(9.0, 10.0, 2.0), 90.0));
    let svg = draw("Looking north", &unpainted(tree.unwrap()), north, Figure::default());
    assert_published("cone", svg);
}

#[test]
fn the_criteria() {
    for (name, title, criteria) in [
        ("smallest", "--optimize size,depth", [Criterion::Size, Criterion::Depth]),
        ("shallowest", "--optimize depth,size", [Criterion::Depth, Criterion::Size]),
    ] {
        let tree = column::build(|search| {
            (search.effort, search.criteria) = (Effort::Best, criteria.into())
        });
        assert_published(name, draw(title, &unpainted(tree), None, Figure::default()));
    }
}

#[test]
fn vis_blocks_hints_and_clipping() {
    let eye = all_round([700.0, 64.0, 46.0]);
    for (name, title, is_hinted) in [("vis", "A vis block", false), ("hint", "With a hint", true)] {
        let scene = level_of(&corridor(is_hinted)).scene(&Default::default()).unwrap();
        assert_published(name, draw(title, &scene, eye, Figure::default()));
    }
    let (level, mut hull) = (level_of(&corridor(false)), Figure::default());
    hull.outlines = level.hull_surface(1).unwrap();
    let scene = level.scene(&Default::default()).unwrap();
    assert_published("clipping", draw("The player's hull", &scene, None, hull));
}
