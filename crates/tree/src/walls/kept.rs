//! The shapes that are to be kept whole, and the points to be kept apart, in one convex region.

use std::cmp::Reverse;

use drova_geom::{IVec2, Line, Side};

use super::Options;
use super::input::{WallInput, WallSide};
use crate::search::Candidate;

/// Those that are whole so far.
#[derive(Clone, Default)]
pub(super) struct KeptShapes<'a>(Vec<&'a [IVec2]>);

/// Whether a shape reaches in front of a line, and behind it.
fn reach(shape: &[IVec2], line: &Line) -> [bool; 2] {
    let heights = shape.iter().map(|&corner| line.height(corner));
    heights.fold([false; 2], |[front, back], height| [front | (height > 0), back | (height < 0)])
}

impl<'a> KeptShapes<'a> {
    pub fn new(input: &WallInput<'a>) -> Self {
        let Options { keep_whole, keep_apart, .. } = input.options;
        Self(keep_whole.iter().map(Vec::as_slice).chain(keep_apart.chunks(1)).collect())
    }

    fn cut_by(&self, line: &Line) -> usize {
        self.0.iter().filter(|shape| reach(shape, line) == [true; 2]).count()
    }

    /// Of the faceless walls that part two points and `fit`, the one that cuts the fewest shapes and
    /// then passes furthest from the points.
    pub fn divider(&self, input: &WallInput, fits: impl Fn(WallSide) -> bool) -> Option<WallSide> {
        let points = || self.0.iter().filter_map(|shape| <[_; 1]>::try_from(*shape).ok());
        points().nth(1).filter(|_| !input.options.keep_apart.is_empty())?;
        let points: Vec<_> = points().flatten().collect();
        let faces = (0..input.walls.len()).map(|wall| WallSide::new(wall, Side::Front));
        let faceless = faces.filter(|face| input.walls[face.wall()].regions == [None; 2]);
        let parting = faceless.filter(|&face| reach(&points, &input.line(face)) == [true; 2]);
        parting.filter(|&face| fits(face)).min_by_key(|&face| {
            let line = input.line(face);
            (self.cut_by(&line), Reverse(points.iter().map(|&at| line.height(at).abs()).min()))
        })
    }

    /// Keeps the candidates that cut the fewest shapes, and says whether that is none.
    pub fn keep_best(&self, input: &WallInput, candidates: &mut Vec<Candidate<WallSide>>) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let (mut fewest, mut kept) = (usize::MAX, 0);
        for at in 0..candidates.len() {
            let cut = self.cut_by(&input.line(candidates[at].splitter));
            if cut < fewest {
                (fewest, kept) = (cut, 0);
            }
            if cut == fewest {
                candidates[kept] = candidates[at];
                kept += 1;
            }
        }
        candidates.truncate(kept);
        fewest == 0
    }

    /// Those in front and those behind. One on the line is on both sides, and one that is cut is lost.
    pub fn divide(&self, line: &Line) -> [Self; 2] {
        [1, 0].map(|far| {
            Self(self.0.iter().copied().filter(|shape| !reach(shape, line)[far]).collect())
        })
    }
}
