//! A set of the screen's columns.

use std::ops::Range;

use super::optics::COLUMNS;

const WORDS: usize = COLUMNS / 64;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Columns([u64; WORDS]);

/// For each column, and for the end, all those left of it.
static LEFT_OF: [Columns; COLUMNS + 1] = {
    let (mut all, mut column) = ([Columns([0; WORDS]); COLUMNS + 1], 0);
    while column < COLUMNS {
        all[column + 1] = all[column];
        all[column + 1].0[column / 64] |= 1 << (column % 64);
        column += 1;
    }
    all
};

impl Columns {
    #[inline]
    pub fn span(Range { start, end }: Range<usize>) -> Self {
        LEFT_OF[end].without(&LEFT_OF[start])
    }

    #[inline]
    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] & !other.0[at]))
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }

    /// Adds the columns whose bits are set, counted from `first`. They are all in one word.
    #[inline]
    pub fn add_bits(&mut self, first: usize, bits: u64) {
        self.0[first / 64] |= bits << (first % 64);
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |all, (own, other)| all | own & other) != 0
    }

    /// No column that is off the screen is in the set.
    #[inline]
    pub fn has(&self, column: usize) -> bool {
        self.0.get(column / 64).is_some_and(|word| word >> (column % 64) & 1 == 1)
    }

    /// The first run of columns that are in the set, within a span.
    #[inline]
    pub fn first_run(&self, within: Range<usize>) -> Option<Range<usize>> {
        let start = self.next(within.clone(), 0)?;
        Some(start..self.next(start..within.end, u64::MAX).unwrap_or(within.end))
    }

    #[inline]
    fn next(&self, Range { start: mut column, end }: Range<usize>, flip: u64) -> Option<usize> {
        while column < end {
            match (self.0[column / 64] ^ flip) >> (column % 64) {
                0 => column = (column | 63) + 1,
                bits => {
                    return Some(column + bits.trailing_zeros() as usize).filter(|&at| at < end);
                }
            }
        }
        None
    }
}
