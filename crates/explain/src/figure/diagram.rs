//! The right half of a figure: the lettered nodes, with a triangle for each subtree below them.

use drova_geom::{DVec2, Side};
use drova_tree::Child;
use svg::Node;
use svg::node::element::Group;

use super::{Sheet, TREE, ink};

/// The most pixels from one level to the next, and from one tip to the next.
const MAX_STEP: DVec2 = DVec2::new(64.0, 70.0);

/// A subtree, by its column and its depth.
struct Spot {
    child: Child,
    at: DVec2,
    letter: Option<char>,
    /// The spots of its front and back.
    children: Option<[usize; 2]>,
}

pub(super) fn draw(sheet: &Sheet<'_>) -> Group {
    let (mut spots, mut tips) = (Vec::new(), 0.0);
    lay_out(sheet, sheet.tree.root(), 0.0, &mut tips, &mut spots);
    let far = spots.iter().fold(DVec2::ZERO, |far, spot| far.max(spot.at));
    let step = ((TREE.max - TREE.min) / far).min(MAX_STEP);
    let origin = DVec2::new(TREE.centre().x - far.x * step.x / 2.0, TREE.min.y);
    let place = |spot: &Spot| origin + spot.at * step;
    let is_skipped =
        |child| sheet.sight.as_ref().is_some_and(|sight| !sight.entered.contains(&child));

    let mut group = key(sheet);
    for spot in &spots {
        for (below, colour) in spot.children.into_iter().flatten().zip([ink::FRONT, ink::BACK]) {
            let edge = ink::through([place(spot), place(&spots[below])]);
            let opacity = if is_skipped(spots[below].child) { 0.3 } else { 1.0 };
            group.append(ink::stroke(edge, colour, 1.8).set("opacity", opacity));
        }
    }
    for spot in &spots {
        let colour = if is_skipped(spot.child) { ink::FAINT } else { ink::PARTITION };
        group.append(mark(sheet, spot, place(spot), colour));
    }
    group
}

/// Adds a subtree's spots, and returns the place of its top. It goes no deeper than the alphabet.
fn lay_out(
    sheet: &Sheet<'_>,
    child: Child,
    depth: f64,
    tips: &mut f64,
    spots: &mut Vec<Spot>,
) -> usize {
    let node = sheet.nodes.iter().find(|node| Child::Node(node.id) == child);
    let children = node.map(|node| {
        sheet.tree[node.id].children.map(|below| lay_out(sheet, below, depth + 1.0, tips, spots))
    });
    let column = match children {
        Some([front, back]) => spots[front].at.x.midpoint(spots[back].at.x),
        None => std::mem::replace(tips, *tips + 1.0),
    };
    let letter = node.map(|node| node.letter);
    spots.push(Spot { child, at: DVec2::new(column, depth), letter, children });
    spots.len() - 1
}

fn mark(sheet: &Sheet<'_>, spot: &Spot, at: DVec2, colour: &str) -> Group {
    let mut group = Group::new();
    match (spot.letter, spot.child) {
        (Some(letter), _) => group.append(ink::badge(at, letter, colour)),
        (None, Child::Leaf(_)) => group.append(ink::disc(at, 3.0, ink::FAINT)),
        (None, Child::Node(_)) => {
            let corners = [[0.0, -4.0], [11.0, 20.0], [-11.0, 20.0]].map(|to| at + DVec2::from(to));
            group.append(ink::fill(ink::around(corners), colour));
            let count = ink::text(at + DVec2::Y * 30.0, pieces_under(sheet, spot.child));
            group.append(count.set("font-size", 9));
        }
    }
    if let Some(sight) = sheet.sight.as_ref().filter(|_| sheet.is_small) {
        let own = sheet.tree.places_at(spot.child);
        let turns = (1..).zip(&sight.order).filter(|(_, place)| own.contains(place));
        for ((turn, _), shift) in turns.zip(1..) {
            group.append(ink::badge(
                at + DVec2::X * ink::BADGE_WIDTH * f64::from(shift),
                turn,
                ink::DRAWN,
            ));
        }
    }
    group
}

/// Pieces are numbered in the order node, front, back, so a subtree's end with its last leaf's.
fn pieces_under(sheet: &Sheet<'_>, top: Child) -> usize {
    let mut last = top;
    while let Child::Node(node) = last {
        last = sheet.tree[node].children[Side::Back];
    }
    sheet.tree.places_at(last).end - sheet.tree.places_at(top).start
}

fn key(sheet: &Sheet<'_>) -> Group {
    let turns = (sheet.sight.is_some()).then_some(("drawn", ink::DRAWN));
    let entries = turns.into_iter().chain([("back", ink::BACK), ("front", ink::FRONT)]);
    entries.zip(0..).fold(Group::new(), |group, ((word, colour), index)| {
        let at = DVec2::new(TREE.max.x - 18.0 - 76.0 * f64::from(index), 46.0);
        let line = ink::through([at - DVec2::X * 40.0, at - DVec2::X * 24.0]);
        group.add(ink::stroke(line, colour, 2.5)).add(ink::text(at, word).set("fill", ink::MUTED))
    })
}
