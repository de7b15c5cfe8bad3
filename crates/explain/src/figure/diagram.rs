//! The right half of a figure: the lettered nodes, with a triangle for each subtree below them.

use drova_geom::{DVec2, Side};
use drova_tree::Child;
use svg::Node;
use svg::node::element::Group;

use super::{FigureData, TREE, ink};

/// The most pixels from one level to the next, and from one column to the next.
const MAX_STEP: DVec2 = DVec2::new(64.0, 70.0);

/// A subtree, by its column and its depth.
struct Mark {
    child: Child,
    at: DVec2,
    letter: Option<char>,
    /// The marks of its front and back.
    children: Option<[usize; 2]>,
}

pub(super) fn draw(figure: &FigureData<'_>) -> Group {
    let (mut marks, mut columns) = (Vec::new(), 0.0);
    lay_out(figure, figure.tree.root(), 0.0, &mut columns, &mut marks);
    let far = marks.iter().fold(DVec2::ZERO, |far, mark| far.max(mark.at));
    let step = ((TREE.max - TREE.min) / far).min(MAX_STEP);
    let origin = DVec2::new(TREE.centre().x - far.x * step.x / 2.0, TREE.min.y);
    let place = |mark: &Mark| origin + mark.at * step;
    let is_skipped =
        |child| figure.sight.as_ref().is_some_and(|sight| !sight.entered.contains(&child));

    let mut group = key(figure);
    for mark in &marks {
        for (below, colour) in mark.children.into_iter().flatten().zip([ink::FRONT, ink::BACK]) {
            let edge = ink::through([place(mark), place(&marks[below])]);
            let opacity = if is_skipped(marks[below].child) { 0.3 } else { 1.0 };
            group.append(ink::stroke(edge, colour, 1.8).set("opacity", opacity));
        }
    }
    for mark in &marks {
        let colour = if is_skipped(mark.child) { ink::FAINT } else { ink::PARTITION };
        group.append(draw_mark(figure, mark, place(mark), colour));
    }
    group
}

/// Adds a subtree's marks, and returns the index of its top one. It stops at nodes with no letter.
fn lay_out(
    figure: &FigureData<'_>,
    child: Child,
    depth: f64,
    columns: &mut f64,
    marks: &mut Vec<Mark>,
) -> usize {
    let node = figure.nodes.iter().find(|node| Child::Node(node.id) == child);
    let children = node.map(|node| {
        figure.tree[node.id]
            .children
            .map(|below| lay_out(figure, below, depth + 1.0, columns, marks))
    });
    let column = match children {
        Some([front, back]) => marks[front].at.x.midpoint(marks[back].at.x),
        None => std::mem::replace(columns, *columns + 1.0),
    };
    let letter = node.map(|node| node.letter);
    marks.push(Mark { child, at: DVec2::new(column, depth), letter, children });
    marks.len() - 1
}

fn draw_mark(figure: &FigureData<'_>, mark: &Mark, at: DVec2, colour: &str) -> Group {
    let mut group = Group::new();
    match (mark.letter, mark.child) {
        (Some(letter), _) => group.append(ink::badge(at, letter, colour)),
        (None, Child::Leaf(_)) => group.append(ink::disc(at, 3.0, ink::FAINT)),
        (None, Child::Node(_)) => {
            let corners = [[0.0, -4.0], [11.0, 20.0], [-11.0, 20.0]].map(|to| at + DVec2::from(to));
            group.append(ink::fill(ink::around(corners), colour));
            let count = ink::text(at + DVec2::Y * 30.0, pieces_under(figure, mark.child));
            group.append(count.set("font-size", 9));
        }
    }
    if let Some(sight) = figure.sight.as_ref().filter(|_| figure.is_small) {
        let own = figure.tree.places_at(mark.child);
        let turns = (1..).zip(&sight.order).filter(|(_, place)| own.contains(place));
        for ((turn, _), shift) in turns.zip(1..) {
            let beside = at + DVec2::X * ink::BADGE_WIDTH * f64::from(shift);
            group.append(ink::badge(beside, turn, ink::DRAWN));
        }
    }
    group
}

/// Pieces are numbered in the order node, front, back, so a subtree's end with its last leaf's.
fn pieces_under(figure: &FigureData<'_>, top: Child) -> usize {
    let mut last = top;
    while let Child::Node(node) = last {
        last = figure.tree[node].children[Side::Back];
    }
    figure.tree.places_at(last).end - figure.tree.places_at(top).start
}

fn key(figure: &FigureData<'_>) -> Group {
    let turns = (figure.sight.is_some()).then_some(("drawn", ink::DRAWN));
    let entries = turns.into_iter().chain([("back", ink::BACK), ("front", ink::FRONT)]);
    entries.zip(0..).fold(Group::new(), |group, ((word, colour), index)| {
        let at = DVec2::new(TREE.max.x - 18.0 - 76.0 * f64::from(index), 46.0);
        let line = ink::through([at - DVec2::X * 40.0, at - DVec2::X * 24.0]);
        group.add(ink::stroke(line, colour, 2.5)).add(ink::text(at, word).set("fill", ink::MUTED))
    })
}
