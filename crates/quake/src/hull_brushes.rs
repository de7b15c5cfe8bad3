//! Brushes for a level that lists none: the leaves of its hulls.

use std::cmp::Reverse;

use drova_formats::quake::Bsp;
use drova_formats::quake::bsp::Brush;
use drova_geom::{Bounds, DVec3, Plane, Side};

use crate::convex::{Cell, moved};
use crate::records::{bounds, plane};
use crate::tolerance::CORNER_ROUNDING;
use crate::{BrushList, Contents, Game, Hull, ListedBrush, bevels};

/// Units. The solid round a sealed level is cut off this far from its box, which is beyond any hull.
const MARGIN: f64 = 128.0;

/// The most corners that are visited for each node of a level. Subtrees may be shared, so a small
/// file could stand for a vast hull. Real levels need a few hundred.
const CORNERS_PER_NODE: usize = 1 << 12;

/// A leaf with more sides gets no bevels on its edges, as the time goes with their square.
const MAX_BEVELLED_SIDES: usize = 128;

/// The leaves of hull 0 that are not empty and some `clips`, with the leaves of the clipping hulls for boxes.
pub(crate) fn of<'a>(bsp: &Bsp, model: usize, clips: impl Iterator<Item = &'a Brush>) -> BrushList {
    let (game, region) = (Game::of(bsp.format), bounds(bsp.models[model].bounds).grown(MARGIN));
    let list = |hull| Some(leaves(Hull::new(bsp, model, hull)?, region));
    let clipping = (1..game.hulls()).filter(|_| !bsp.clipnodes.is_empty());
    let brushes = list(0).into_iter().flatten().chain(clips.map(ListedBrush::read));
    let mut points = BrushList::new(brushes.collect());
    points
        .hulls
        .extend(clipping.filter_map(|hull| Some((game.mover(hull), BrushList::new(list(hull)?)))));
    points.hulls.sort_by_key(|(it, _)| Reverse((it.max - it.min).element_product().to_bits()));
    points
}

/// Each leaf within a region that is not empty, as the child that it is and its shape.
pub(crate) fn cells(hull: Hull<'_>, region: Bounds<DVec3>) -> impl Iterator<Item = (i32, Cell)> {
    cells_within(hull, Cell::of_box(region), |contents| contents != Contents::Empty)
}

/// The same for any convex region, and for the leaves whose contents are wanted.
pub(crate) fn cells_within(
    hull: Hull<'_>,
    region: Cell,
    is_wanted: fn(Contents) -> bool,
) -> impl Iterator<Item = (i32, Cell)> {
    let mut pending = vec![(hull.head, region)];
    let mut budget = CORNERS_PER_NODE * (1 + hull.bsp.nodes.len() + hull.bsp.clipnodes.len());
    std::iter::from_fn(move || {
        loop {
            let (child, cell) = pending.pop()?;
            budget = budget.checked_sub(cell.sides.iter().map(|side| side.1.0.len()).sum())?;
            let Some(node) = hull.node(child) else { return Some((child, cell)) };
            let plane = plane(hull.bsp, node.plane);
            let may_hold = |child| hull.node(child).is_some() || is_wanted(hull.contents(child));
            let sides = Side::BOTH.into_iter().filter(|&side| may_hold(node.children[side]));
            pending.extend(sides.filter_map(|side| {
                Some((node.children[side], cell.clone().behind(plane.facing(!side))?))
            }));
        }
    })
    .filter(move |&(child, _)| is_wanted(hull.contents(child)))
}

/// Two leaves meet exactly at a plane of the hull. Their boxes and bevels come from rounded corners,
/// and so are moved out, lest a seam open between them.
fn leaves(hull: Hull<'_>, region: Bounds<DVec3>) -> Vec<ListedBrush> {
    let brush = |(child, cell): (i32, Cell)| {
        let (bounds, outlines) = (cell.bounds(), cell.sides.iter().map(|side| &side.1.0[..]));
        let normals = cell.planes().map(|plane| plane.normal).collect();
        let bevels = bevels::of(outlines, bounds, normals, cell.sides.len() <= MAX_BEVELLED_SIDES);
        let bevels = bevels
            .into_iter()
            .map(|(at, normal)| moved(Plane::through(at, normal), CORNER_ROUNDING));
        let (planes, contents) = (cell.planes().chain(bevels).collect(), hull.contents(child));
        ListedBrush {
            bounds: bounds.grown(CORNER_ROUNDING),
            planes,
            contents,
            is_clip: false,
            cell,
        }
    };
    cells(hull, region).map(brush).collect()
}
