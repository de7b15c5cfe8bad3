//! The shapes that a stored hull stands for.

use drova_geom::{Bounds, DVec3, Side};
use drova_report::{Code, Diagnostic};
use rustc_hash::FxHashMap;

use super::fault::fault;
use crate::convex::{Cell, Polygon, heights};
use crate::records::plane;
use crate::tolerance::{NUDGE, ON_PLANE};
use crate::{Contents, Hull};

/// A hull is looked at this far beyond its model, which is further than any mover reaches.
const MARGIN: f64 = 96.0;

/// Clipping hulls share subtrees, so a small file can stand for more nodes than could be visited.
const MAX_VISITS: usize = 1 << 21;

/// A leaf that can be entered, with its shape.
pub(super) struct OpenCell {
    pub cell: Cell,
    /// The child that it is in the file.
    pub child: i32,
    pub contents: Contents,
    /// Whether it reaches far beyond the model.
    pub is_outside: bool,
    /// Whether it is known that no entity can reach it.
    pub is_pocket: bool,
    /// The same for the cells that one entity can reach.
    pub room: Option<usize>,
}

impl OpenCell {
    /// Its place among the leaves, if it is of hull 0.
    pub fn leaf(&self) -> usize {
        !self.child as usize
    }
}

/// The open cells of a hull, slivers aside.
pub(super) struct Cells<'a> {
    hull: Hull<'a>,
    space: Bounds<DVec3>,
    pending: Vec<(i32, Cell)>,
    visits: usize,
}

impl<'a> Cells<'a> {
    pub fn new(hull: Hull<'a>, model: Bounds<DVec3>) -> Self {
        let space = model.grown(MARGIN);
        let pending = Vec::from_iter((!model.is_empty()).then(|| (hull.head, Cell::of_box(space))));
        Self { hull, space, pending, visits: 0 }
    }

    pub fn unfinished(&self, number: usize) -> Option<Diagnostic> {
        let message =
            format!("hull {number} unfolds to over {MAX_VISITS} nodes; the rest is unchecked");
        let (_, cell) = self.pending.last().filter(|_| self.visits == MAX_VISITS)?;
        Some(fault(Code::Limit, cell.centre(), message))
    }
}

impl Iterator for Cells<'_> {
    type Item = OpenCell;

    fn next(&mut self) -> Option<OpenCell> {
        let hull = self.hull;
        let is_wanted = |child| child >= 0 || !hull.contents(child).is_opaque();
        while self.visits < MAX_VISITS {
            let (child, cell) = self.pending.pop()?;
            let Some(node) = hull.node(child) else {
                if !is_wanted(child) || cell.is_sliver() {
                    continue;
                }
                let is_outside = cell.corners().any(|at| !self.space.grown(-1.0).contains(at));
                let (contents, is_pocket, room) = (hull.contents(child), false, None);
                return Some(OpenCell { cell, child, contents, is_outside, is_pocket, room });
            };
            self.visits += 1;
            let part = |cell: Cell, side: Side| {
                Some((node.children[side], cell.behind(plane(hull.bsp, node.plane).facing(!side))?))
            };
            match node.children.map(is_wanted) {
                [true, true] => {
                    self.pending.extend(part(cell.clone(), Side::Back));
                    self.pending.extend(part(cell, Side::Front));
                }
                [true, false] => self.pending.extend(part(cell, Side::Front)),
                [false, true] => self.pending.extend(part(cell, Side::Back)),
                [false, false] => {}
            }
        }
        None
    }
}

/// A part of a cell's surface, and what is beyond it.
pub(super) struct Border {
    pub outline: Polygon,
    /// Out of the cell.
    pub normal: DVec3,
    pub beyond: Contents,
}

/// The parts of a cell's surface where the contents change. `pending` is scratch memory.
pub(super) fn borders<'a>(
    hull: Hull<'a>,
    open: &'a OpenCell,
    pending: &'a mut Vec<(i32, Polygon)>,
) -> impl Iterator<Item = Border> {
    surface(hull, open, pending).map(|(_, part)| part).filter(|part| part.beyond != open.contents)
}

/// Each part of a cell's surface, with the child that it meets.
fn surface<'a>(
    hull: Hull<'a>,
    open: &'a OpenCell,
    pending: &'a mut Vec<(i32, Polygon)>,
) -> impl Iterator<Item = (i32, Border)> {
    let (mut sides, mut normal) = (open.cell.sides.iter(), DVec3::ZERO);
    pending.clear();
    std::iter::from_fn(move || {
        let (mut child, mut outline) = pending.pop().or_else(|| {
            let (plane, outline) = sides.next()?;
            normal = plane.normal;
            Some((hull.head, Polygon(outline.corners().map(|at| at + normal * NUDGE).collect())))
        })?;
        while let Some(node) = hull.node(child) {
            let plane = plane(hull.bsp, node.plane);
            let [low, high] = heights(plane, outline.corners());
            if low < -ON_PLANE && high > ON_PLANE {
                let front = Polygon(plane.clip(&outline.0).collect());
                pending.push((node.children[Side::Front], front));
                outline.trim(plane);
            }
            child = node.children[usize::from(low < -ON_PLANE)];
        }
        Some((child, Border { outline, normal, beyond: hull.contents(child) }))
    })
}

/// Sorts the cells of the world's hull 0 into the rooms that entities are in and, if there is any
/// such room, the pockets that none can reach.
pub(super) fn mark_rooms(hull: Hull<'_>, cells: &mut [OpenCell]) {
    let mut unreached: FxHashMap<_, _> = cells.iter().map(|open| open.child).zip(0..).collect();
    let origins = hull.bsp.entities.iter().filter_map(|entity| entity.origin());
    // An entity may rest on any surface.
    let places = origins.flat_map(|origin| {
        let nudges = [DVec3::ZERO, DVec3::ONE, DVec3::NEG_ONE, DVec3::new(-1.0, -1.0, 1.0)];
        nudges.map(|nudge| origin + nudge * NUDGE)
    });
    let (mut pending, mut scratch) = (Vec::new(), Vec::new());
    for (room, place) in places.enumerate() {
        pending.extend(unreached.remove(&hull.leaf_at(place)));
        while let Some::<usize>(at) = pending.pop() {
            cells[at].room = Some(room);
            let neighbours = surface(hull, &cells[at], &mut scratch);
            pending.extend(neighbours.filter_map(|(child, _)| unreached.remove(&child)));
        }
    }
    let is_occupied = unreached.len() < cells.len();
    unreached.into_values().for_each(|at| cells[at].is_pocket = is_occupied);
}

/// A world that is open to the void is playable, but has no visible sets.
pub(super) fn leak(cells: &[OpenCell]) -> Option<Diagnostic> {
    let message = "the level is open to the void; `drova build` on its map names the gap";
    let outside = cells.iter().find(|open| open.is_outside)?;
    Some(fault(Code::Leak, outside.cell.centre(), message).into_warning())
}
