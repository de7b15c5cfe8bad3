//! The shapes that are to be kept whole, in one convex region.

use drova_geom::{IVec2, Line};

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
        Self(plan.keep_whole.iter().map(Vec::as_slice).collect())
    }

    /// Keeps the offers that cut the fewest shapes, and says whether that is none.
    pub fn winnow(&self, plan: &Plan, offers: &mut Vec<Candidate<Face>>) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let (mut fewest, mut kept) = (usize::MAX, 0);
        for at in 0..offers.len() {
            let line = plan.line(offers[at].splitter);
            let cut = self.0.iter().filter(|shape| reach(shape, &line) == [true; 2]).count();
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
