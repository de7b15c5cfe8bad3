//! The shapes that are to be kept whole, and the points to be kept apart, in one convex region.

use std::cmp::Reverse;

use drova_geom::{IVec2, Line, Side};

use super::plan::{Face, Plan};
use crate::search::Candidate;

/// Those that are whole so far.
#[derive(Clone, Default)]
pub(super) struct Guards<'a>(Vec<&'a [IVec2]>);

/// Whether a shape reaches in front of a line, and behind it.
fn reach(shape: &[IVec2], line: &Line) -> [bool; 2] {
    let heights = shape.iter().map(|&corner| line.height(corner));
    heights.fold([false; 2], |[front, back], height| [front | (height > 0), back | (height < 0)])
}

impl<'a> Guards<'a> {
    pub fn new(plan: &Plan<'a>) -> Self {
        Self(plan.keep_whole.iter().map(Vec::as_slice).chain(plan.keep_apart.chunks(1)).collect())
    }

    fn cut_by(&self, line: &Line) -> usize {
        self.0.iter().filter(|shape| reach(shape, line) == [true; 2]).count()
    }

    /// Of the faceless walls that part two points and `fit`, the one that cuts the fewest shapes and
    /// then passes furthest from the points.
    pub fn divider(&self, plan: &Plan, fits: impl Fn(Face) -> bool) -> Option<Face> {
        let points = || self.0.iter().filter_map(|shape| <[_; 1]>::try_from(*shape).ok());
        points().nth(1).filter(|_| !plan.keep_apart.is_empty())?;
        let points: Vec<_> = points().flatten().collect();
        let faces = (0..plan.walls.len()).map(|wall| Face::new(wall, Side::Front));
        let faceless = faces.filter(|face| plan.walls[face.wall()].regions == [None; 2]);
        let parting = faceless.filter(|&face| reach(&points, &plan.line(face)) == [true; 2]);
        parting.filter(|&face| fits(face)).min_by_key(|&face| {
            let line = plan.line(face);
            (self.cut_by(&line), Reverse(points.iter().map(|&at| line.height(at).abs()).min()))
        })
    }

    /// Keeps the offers that cut the fewest shapes, and says whether that is none.
    pub fn winnow(&self, plan: &Plan, offers: &mut Vec<Candidate<Face>>) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let (mut fewest, mut kept) = (usize::MAX, 0);
        for at in 0..offers.len() {
            let cut = self.cut_by(&plan.line(offers[at].splitter));
            if cut < fewest {
                (fewest, kept) = (cut, 0);
            }
            if cut == fewest {
                offers[kept] = offers[at];
                kept += 1;
            }
        }
        offers.truncate(kept);
        fewest == 0
    }

    /// Those in front and those behind. One on the line is on both sides, and one that is cut is lost.
    pub fn divide(&self, line: &Line) -> [Self; 2] {
        [1, 0].map(|far| {
            Self(self.0.iter().copied().filter(|shape| !reach(shape, line)[far]).collect())
        })
    }
}
