//! The convex region that partitions leave to a subtree.

use drova_formats::doom::NONE;
use drova_geom::{Bounds, DVec2, IVec2, Line, Side};
use smallvec::SmallVec;

/// One side of a cell, which is in front of it.
#[derive(Clone, Copy)]
pub(crate) struct CellEdge {
    pub line: Line,
    /// The node whose partition it is on, or [`NONE`].
    pub node: u32,
}

/// Its edges run clockwise, and each corner is where two cross, so it is cut exactly. One with no
/// area keeps only the edge that it has shrunk to.
#[derive(Clone)]
pub(crate) struct Cell(pub SmallVec<[CellEdge; 8]>);

/// Whether two lines are the same, whichever way they run.
#[inline]
pub(crate) fn coincide(a: &Line, b: &Line) -> bool {
    b.points().iter().all(|&point| a.height(point) == 0)
}

impl Cell {
    pub fn around(Bounds { min, max }: Bounds<DVec2>) -> Self {
        let (min, max) = (min.as_ivec2() - 1, max.as_ivec2() + 1);
        let corners = [min, IVec2::new(min.x, max.y), max, IVec2::new(max.x, min.y)];
        let lines = drova_geom::edges(&corners).filter_map(|(from, to)| Line::new(from, to));
        Self(lines.map(|line| CellEdge { line, node: NONE }).collect())
    }

    pub fn has_area(&self) -> bool {
        self.0.len() > 2
    }

    /// Cuts away what is behind an edge.
    pub fn trim(&mut self, cut: CellEdge) {
        if !self.has_area() {
            return;
        }
        let ends = drova_geom::edges(&self.0);
        let ends: SmallVec<[_; 16]> =
            ends.map(|(own, next)| cut.line.side_of_crossing(&own.line, &next.line)).collect();
        if !ends.contains(&Some(Side::Back)) {
            return;
        } else if !ends.contains(&Some(Side::Front)) {
            return self.0.retain(|edge| coincide(&edge.line, &cut.line));
        }
        let (mut starts_in_front, mut kept) =
            (ends[ends.len() - 1] == Some(Side::Front), SmallVec::new());
        for (&edge, ends_in_front) in
            self.0.iter().zip(ends.iter().map(|&end| end == Some(Side::Front)))
        {
            if starts_in_front || ends_in_front {
                kept.push(edge);
            }
            if starts_in_front && !ends_in_front {
                kept.push(cut);
            }
            starts_in_front = ends_in_front;
        }
        self.0 = kept;
    }
}
