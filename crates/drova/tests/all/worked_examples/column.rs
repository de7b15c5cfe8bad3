//! A room with a column: polygons stored in the nodes.

use drova::polygons::{self, Options, Polygon};
use drova::{Criterion, DVec3, Effort, Fragment, Order, PolygonTree, Progress, View};

/// S1 to S4 are the column, and S5 to S8 the room. A wall's front is on its right.
const WALLS: [[i32; 4]; 8] = [
    [4, 4, 8, 4],
    [8, 4, 8, 8],
    [8, 8, 4, 8],
    [4, 8, 4, 4],
    [12, 0, 0, 0],
    [12, 12, 12, 0],
    [0, 12, 12, 12],
    [0, 0, 0, 12],
];

pub fn build(choose: impl FnOnce(&mut drova::Search)) -> PolygonTree {
    let quad = |[x0, y0, x1, y1]: [i32; 4]| {
        Polygon::new(
            [[x0, y0, 0], [x1, y1, 0], [x1, y1, 4], [x0, y0, 4]].map(|at| at.map(f64::from)),
        )
    };
    let mut options = Options::default();
    choose(&mut options.search);
    let tree = polygons::build(&WALLS.map(quad), &options, Progress::default()).unwrap();
    assert_eq!(tree.validate(0.0), Ok(()));
    tree
}

fn nodes_and_levels(tree: &PolygonTree) -> (usize, usize) {
    (tree.nodes().len(), tree.figures().max_depth)
}

fn name(piece: &Fragment) -> String {
    let middle = piece.corners().iter().sum::<DVec3>() / 4.0;
    let wall = piece.surface().source + 1;
    let part = match wall {
        6 => ["a", "b"][usize::from(middle.y > 4.0)],
        7 => ["a", "b"][usize::from(middle.x > 8.0)],
        8 => ["a", "ba", "bb"][usize::from(middle.y > 4.0) + usize::from(middle.y > 8.0)],
        _ => "",
    };
    format!("S{wall}{part}")
}

#[test]
fn splitting_in_order_gives_the_known_tree_and_drawing_orders() {
    let tree = build(|search| search.splitter_order = (0..8).collect());
    assert_eq!(tree, build(|search| search.criteria = vec![Criterion::InputOrder]));
    assert_eq!(nodes_and_levels(&tree), (12, 5));
    let painted = |view: View<DVec3>| {
        tree.walk(&view, Order::BackToFront).map(name).collect::<Vec<_>>().join(" ")
    };
    let from = |x, y| View::all_round(DVec3::new(x, y, 2.0));
    assert_eq!(
        painted(from(2.0, 2.0).with_back_faces()),
        "S6b S7b S2 S7a S8bb S3 S4 S8ba S1 S5 S6a S8a"
    );
    assert_eq!(painted(from(2.0, 2.0)), "S6b S7b S7a S8bb S4 S8ba S1 S5 S6a S8a");
    assert_eq!(painted(from(6.0, 10.0)), "S5 S6a S8a S6b S7b S8ba S3 S7a S8bb");
}

#[test]
fn the_room_first_gives_a_chain_with_no_split() {
    assert_eq!(
        nodes_and_levels(&build(|search| search.splitter_order = vec![4, 5, 6, 7, 3, 2, 1, 0])),
        (8, 8)
    );
}

#[test]
fn the_best_effort_finds_both_best_trees() {
    let best = |criteria: [_; 2]| {
        nodes_and_levels(&build(|search| {
            (search.effort, search.criteria) = (Effort::Best, criteria.into())
        }))
    };
    assert_eq!(best([Criterion::Size, Criterion::Depth]), (8, 6));
    assert_eq!(best([Criterion::Depth, Criterion::Size]), (10, 5));
}
