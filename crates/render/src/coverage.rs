//! Which pixels are already covered: a bit for each, in tiles.

use std::ops::Range;

const TILE_WIDTH: usize = 64;
const TILE_HEIGHT: usize = 32;

#[derive(Clone)]
struct Tile {
    /// For each row, the pixels that are still open.
    rows: [u64; TILE_HEIGHT],
    /// The rows that have any, as bits.
    open: u32,
}

#[derive(Default)]
pub(crate) struct Coverage {
    tiles: Vec<Tile>,
    across: usize,
    open: usize,
}

/// Of a word that starts at `first`, the bits that are in `range`, which must reach it.
#[inline]
fn bits(range: &Range<usize>, first: usize, width: usize) -> u64 {
    (u64::MAX << range.start.saturating_sub(first))
        & (u64::MAX >> (64 - width.min(range.end - first)))
}

impl Coverage {
    pub fn clear(&mut self, width: usize, height: usize) {
        (self.across, self.open) = (width.div_ceil(TILE_WIDTH), width * height);
        self.tiles.clear();
        for top in (0..height).step_by(TILE_HEIGHT) {
            let open = bits(&(0..height), top, TILE_HEIGHT) as u32;
            let tile =
                |left| Tile { rows: [bits(&(0..width), left, TILE_WIDTH); TILE_HEIGHT], open };
            self.tiles.extend((0..width).step_by(TILE_WIDTH).map(tile));
        }
    }

    pub fn is_full(&self) -> bool {
        self.open == 0
    }

    pub fn covers(&self, columns: Range<usize>, rows: Range<usize>) -> bool {
        let covers_tile = |across: usize, down: usize| {
            let tile = &self.tiles[down * self.across + across];
            let wanted = bits(&columns, across * TILE_WIDTH, TILE_WIDTH);
            let mut open = tile.open & bits(&rows, down * TILE_HEIGHT, TILE_HEIGHT) as u32;
            while open != 0 && tile.rows[open.trailing_zeros() as usize] & wanted == 0 {
                open &= open - 1;
            }
            open == 0
        };
        let tiles = |range: &Range<usize>, size| range.start / size..range.end.div_ceil(size);
        columns.is_empty()
            || rows.is_empty()
            || tiles(&rows, TILE_HEIGHT)
                .all(|down| tiles(&columns, TILE_WIDTH).all(|across| covers_tile(across, down)))
    }

    /// Gives each open run of some columns of a row to `found`, and covers them if asked.
    #[inline]
    pub fn claim(
        &mut self,
        row: usize,
        columns: Range<usize>,
        covers: bool,
        mut found: impl FnMut(Range<usize>),
    ) {
        let (first, line) = (columns.start / TILE_WIDTH, row % TILE_HEIGHT);
        let tiles = &mut self.tiles[row / TILE_HEIGHT * self.across..]
            [first..columns.end.div_ceil(TILE_WIDTH)];
        let mut run = 0..0;
        for (left, tile) in (first * TILE_WIDTH..).step_by(TILE_WIDTH).zip(tiles) {
            let mut open = tile.rows[line] & bits(&columns, left, TILE_WIDTH);
            if covers {
                tile.rows[line] ^= open;
                tile.open &= !(u32::from(tile.rows[line] == 0) << line);
            }
            while open != 0 {
                let carried = open.wrapping_add(open & open.wrapping_neg());
                let [start, end] =
                    [open, carried].map(|word| left + word.trailing_zeros() as usize);
                self.open -= usize::from(covers) * (end - start);
                if start != run.end {
                    if !run.is_empty() {
                        found(run.clone());
                    }
                    run.start = start;
                }
                (run.end, open) = (end, open & carried);
            }
        }
        if !run.is_empty() {
            found(run);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_flag_for_each_pixel() {
        let (mut rng, mut coverage) = (fastrand::Rng::with_seed(4), Coverage::default());
        let (mut plain, mut covered_boxes) = ([[false; 150]; 40], 0);
        coverage.clear(150, 40);
        while !coverage.is_full() {
            let mut range = |end: usize| {
                let start = rng.usize(..end);
                start..rng.usize(start + 1..=end)
            };
            let (columns, rows, covers) = (range(150), range(40), range(2).start == 0);
            let expected =
                plain[rows.clone()].iter().all(|row| !row[columns.clone()].contains(&false));
            assert_eq!(coverage.covers(columns.clone(), rows.clone()), expected);
            covered_boxes += usize::from(expected);
            let mut found = Vec::new();
            coverage.claim(rows.start, columns.clone(), covers, |run| found.extend(run));
            assert!(columns.clone().filter(|&column| !plain[rows.start][column]).eq(found));
            plain[rows.start][columns].iter_mut().for_each(|pixel| *pixel |= covers);
        }
        assert!(plain == [[true; 150]; 40] && covered_boxes > 100);
    }
}
