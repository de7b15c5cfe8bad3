//! A room inside a room: convex leaves and two-sided walls.

use std::f64::consts::FRAC_PI_2;

use drova::walls::{self, Options, Seg, Wall, WallTree};
use drova::{DVec2, Order, Progress, Side, View};

/// A room, a to d, around three two-sided walls, e to g.
pub fn room_inside_a_room() -> WallTree {
    let one = |from: [i32; 2], to: [i32; 2]| Wall::one_faced(from.into(), to.into());
    let two = |from: [i32; 2], to: [i32; 2]| Wall::two_faced(from.into(), to.into());
    let walls = [
        one([0, 12], [18, 12]),
        one([18, 12], [18, 0]),
        one([18, 0], [0, 0]),
        one([0, 0], [0, 12]),
        two([4, 2], [4, 8]),
        two([4, 8], [14, 8]),
        two([14, 2], [14, 8]),
    ];
    let mut options = Options::default();
    options.search.splitter_order = vec![5, 4, 6];
    let tree = walls::build(&walls, &options, Progress::default()).unwrap();
    assert_eq!(tree.validate(0.0), Ok(()));
    assert_eq!(tree.nodes().len(), 3);
    tree
}

fn seg_name(seg: &Seg) -> String {
    let middle = seg.ends()[0].midpoint(seg.ends()[1]);
    let wall = char::from(b'a' + seg.wall() as u8);
    let part = match wall {
        'a' => "",
        'b' | 'd' => ["1", "2"][usize::from(middle.y < 8.0)],
        'c' => ["1", "2", "3"][usize::from(middle.x > 4.0) + usize::from(middle.x > 14.0)],
        _ if seg.side() == Side::Front => "-right",
        _ => "-left",
    };
    format!("{wall}{part}")
}

fn painted(tree: &WallTree, view: &View<DVec2>) -> Vec<String> {
    tree.walk(view, Order::BackToFront).map(seg_name).collect()
}

/// Within each group any order is right.
#[track_caller]
fn assert_groups(mut order: Vec<String>, groups: &[&str]) {
    for group in groups {
        let mut taken: Vec<_> = order.drain(..group.split(' ').count()).collect();
        taken.sort();
        assert_eq!(taken.join(" "), *group);
    }
    assert_eq!(order, [""; 0]);
}

#[test]
fn seen_all_round() {
    let order = painted(&room_inside_a_room(), &View::all_round(DVec2::new(9.0, 1.0)));
    assert_groups(order, &["a b1 d1", "f-right", "c1 d2", "e-right", "b2 c3", "g-left", "c2"]);
}

#[test]
fn it_is_never_entered_looking_away_from_it() {
    let (tree, north) =
        (room_inside_a_room(), View::cone(DVec2::new(9.0, 10.0), DVec2::Y, FRAC_PI_2));
    assert_groups(painted(&tree, &north), &["a b1 d1"]);
    let mut walk = tree.walk(&north, Order::BackToFront);
    assert_eq!((walk.by_ref().count(), walk.nodes_visited()), (3, 1));
}

#[test]
fn it_keeps_the_far_side_looking_against_a_partition() {
    let west = View::cone(DVec2::new(9.0, 10.0), -DVec2::X, FRAC_PI_2);
    let order = painted(&room_inside_a_room(), &west);
    assert!(order.contains(&"f-left".into()) && order.contains(&"d2".into()), "{order:?}");
}
