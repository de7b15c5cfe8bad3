//! The rows of each column that nearer walls have left open.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::columns::Columns;
use super::optics::COLUMNS;

/// Rows are followed across a wall with this many bits of fraction.
pub(super) const ROW_BITS: u32 = 12;

/// What a pair is indexed by.
pub(super) const FLOOR: usize = 0;
pub(super) const CEILING: usize = 1;

/// A level edge of a wall as it crosses the screen: the first row below it at column 0, and its step.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub row: i32,
    pub step: i32,
}

/// A stretch of a wall, with a pair of each thing: for its floor, and for its ceiling.
pub(super) struct Stretch {
    pub columns: Range<usize>,
    /// Where the wall meets them.
    pub edges: [Edge; 2],
    /// The inner edges of its lower and upper textures.
    pub steps: [Option<Edge>; 2],
    /// Whether they end at this wall.
    pub is_marked: [bool; 2],
}

pub(super) struct Openings {
    /// The first row that is open, and the one after the last.
    tops: [i32; COLUMNS],
    bottoms: [i32; COLUMNS],
    level: Level,
}

impl Default for Openings {
    fn default() -> Self {
        Self { tops: [0; COLUMNS], bottoms: [0; COLUMNS], level: Level::new() }
    }
}

impl Edge {
    #[inline(always)]
    fn rows<S: Simd>(self, columns: S::i32s) -> S::i32s {
        (columns * self.step + self.row) >> ROW_BITS
    }
}

impl Openings {
    pub fn clear(&mut self, rows: i32) {
        self.tops.fill(0);
        self.bottoms.fill(rows);
    }

    /// Narrows them by a wall, and returns the columns in which its floor shows, and its ceiling.
    #[inline]
    pub fn narrow(&mut self, wall: &Stretch) -> [Columns; 2] {
        dispatch!(self.level, simd => self.narrow_with(simd, wall))
    }

    #[inline(always)]
    fn narrow_with<S: Simd>(&mut self, simd: S, wall: &Stretch) -> [Columns; 2] {
        let (Range { start, end }, width) = (wall.columns.clone(), S::i32s::LEN);
        let lanes = S::i32s::from_fn(simd, |lane| lane as i32);
        let mut shown = [Columns::default(); 2];
        for first in (start / width..end.div_ceil(width)).map(|group| group * width) {
            let (columns, group) = (lanes + first as i32, first..first + width);
            let is_within = columns.simd_ge(start as i32) & columns.simd_lt(end as i32);
            let top = S::i32s::from_slice(simd, &self.tops[group.clone()]);
            let bottom = S::i32s::from_slice(simd, &self.bottoms[group.clone()]);
            let head = wall.edges[CEILING].rows::<S>(columns).max(top);
            let foot = wall.edges[FLOOR].rows::<S>(columns).min(bottom);
            shown[CEILING]
                .add_bits(first, (is_within & top.simd_lt(head.min(bottom))).to_bitmask());
            shown[FLOOR].add_bits(first, (is_within & foot.max(top).simd_lt(bottom)).to_bitmask());
            let new_top = match wall.steps[CEILING] {
                Some(lintel) => lintel.rows::<S>(columns).min(bottom).max(head),
                None if wall.is_marked[CEILING] => head,
                None => top,
            };
            let new_bottom = match wall.steps[FLOOR] {
                Some(sill) => sill.rows::<S>(columns).max(new_top).min(foot),
                None if wall.is_marked[FLOOR] => foot,
                None => bottom,
            };
            is_within.select(new_top, top).store_slice(&mut self.tops[group.clone()]);
            is_within.select(new_bottom, bottom).store_slice(&mut self.bottoms[group]);
        }
        shown
    }
}
