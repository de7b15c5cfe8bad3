//! Linedefs, sorted into the blocks that they touch.

use drova_formats::doom::{Level, Linedef, UNIT};
use drova_geom::{I64Vec2, IVec2};

/// The side of a block, in map units.
pub(crate) const BLOCK: i64 = 128;

/// Steps to a map unit. They are twice those of fixed point, so that a product of two lengths fits.
pub(super) const STEPS: i64 = UNIT as i64 / 2;

pub(super) const SHIFT: u32 = (BLOCK * STEPS).ilog2();

/// With more entries than this no sharing of lists makes a lump fit, and counting stops.
pub(crate) const MAX_ENTRIES: usize = 1 << 22;

/// The ends of a linedef, in steps.
pub(super) fn ends_of(level: &Level, linedef: &Linedef) -> [I64Vec2; 2] {
    level.ends_of(linedef).map(|end| IVec2::from(end).as_i64vec2() >> 1_u32)
}

/// The linedefs that a grid is to hold.
pub(crate) struct Lines {
    /// For each linedef of the map, its ends in steps, unless it is left out.
    pub(super) ends: Vec<Option<[I64Vec2; 2]>>,
    /// Those of linedef 0, left out or not, unless it has no length.
    pub(super) first: Option<[I64Vec2; 2]>,
    /// The corners of the map, in map units.
    pub low: I64Vec2,
    pub high: I64Vec2,
}

impl Lines {
    /// `None` for a map with no linedefs.
    pub fn of(level: &Level, is_listed: impl Fn(&Linedef) -> bool) -> Option<Self> {
        let (mut low, mut high) = (I64Vec2::MAX, I64Vec2::MIN);
        let ends = level.linedefs.iter().map(|linedef| {
            let [from, to] = ends_of(level, linedef);
            (low, high) = (low.min(from).min(to), high.max(from).max(to));
            (from != to && is_listed(linedef)).then_some([from, to])
        });
        let ends: Vec<_> = ends.collect();
        let [low, high] = [low, high].map(|corner| corner >> STEPS.ilog2());
        let first = Some(ends_of(level, level.linedefs.first()?)).filter(|[from, to]| from != to);
        Some(Self { ends, first, low, high })
    }

    /// The corner of a grid that starts so far outside the map, and its columns and rows.
    pub(super) fn extent(&self, margin: I64Vec2) -> (I64Vec2, I64Vec2) {
        let origin = (self.low - margin).max(I64Vec2::splat(i16::MIN.into()));
        (origin, (self.high - origin) / BLOCK + 1)
    }
}

pub(crate) struct Grid {
    /// In map units.
    pub(super) origin: I64Vec2,
    /// The columns and rows.
    pub(super) size: I64Vec2,
    blocks: Groups,
}

impl Grid {
    /// `None` if it would have over [`MAX_ENTRIES`].
    pub fn new(lines: &Lines, margin: I64Vec2) -> Option<Self> {
        let (origin, size) = lines.extent(margin);
        let mut entries = Vec::with_capacity(2 * lines.ends.len());
        for (number, ends) in (0..).zip(&lines.ends) {
            let Some([from, to]) = ends.map(|own| own.map(|end| end - origin * STEPS)) else {
                continue;
            };
            let place = |block: I64Vec2| (block.y * size.x + block.x) as u32;
            for_each_block(from, to, |block| entries.push((place(block), number)));
            if entries.len() > MAX_ENTRIES {
                return None;
            }
        }
        Some(Self { origin, size, blocks: Groups::new(&entries, size.element_product() as usize) })
    }

    /// The linedefs of each block, row by row.
    pub(super) fn lists(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.size.element_product() as usize).map(|block| self.blocks.get(block))
    }

    /// The linedefs of each block that a box touches.
    pub fn lists_within(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = &[u32]> {
        let [low, high] = [low, high].map(|at| (at.as_i64vec2() - self.origin) >> BLOCK.ilog2());
        let (low, high) = (low.max(I64Vec2::ZERO), high.min(self.size - 1) + 1);
        let row = move |y| (low.x..high.x).map(move |x| (y * self.size.x + x) as usize);
        (low.y..high.y).flat_map(row).map(|block| self.blocks.get(block))
    }
}

/// Visits each block whose square, edges included, the line touches within its own bounding box.
pub(super) fn for_each_block(from: I64Vec2, to: I64Vec2, mut visit: impl FnMut(I64Vec2)) {
    let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
    let delta = high - low;
    let mut entry = low.x;
    for row in low.y >> SHIFT..=high.y >> SHIFT {
        let top = (row + 1) << SHIFT;
        let exit = if top > high.y {
            high.x
        } else {
            low.x + (delta.x * (top - low.y)).div_euclid(delta.y)
        };
        for column in entry.min(exit) >> SHIFT..=entry.max(exit) >> SHIFT {
            visit(I64Vec2::new(column, row));
        }
        entry = exit;
    }
}

/// Values, grouped by small keys in a counting sort that keeps their order.
pub(super) struct Groups {
    starts: Vec<u32>,
    values: Vec<u32>,
}

impl Groups {
    pub fn new(entries: &[(u32, u32)], keys: usize) -> Self {
        let mut starts = vec![0_u32; keys + 1];
        entries.iter().for_each(|&(key, _)| starts[key as usize] += 1);
        for key in 1..=keys {
            starts[key] += starts[key - 1];
        }
        let mut values = vec![0; entries.len()];
        for &(key, value) in entries.iter().rev() {
            starts[key as usize] -= 1;
            values[starts[key as usize] as usize] = value;
        }
        Self { starts, values }
    }

    #[inline]
    pub fn get(&self, key: usize) -> &[u32] {
        &self.values[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_in_every_block_that_holds_a_point_of_it_and_none_that_it_misses() {
        let mut rng = fastrand::Rng::with_seed(4);
        for round in 0..2000 {
            let grid = [1, 64][round % 2];
            let [from, to] = [(); 2]
                .map(|()| I64Vec2::new(rng.i64(0..700), rng.i64(0..700)) / grid * grid * STEPS);
            let mut blocks = Vec::new();
            for_each_block(from, to, |block| blocks.push(block));
            let points = (0..=1024)
                .map(|step| from.as_dvec2().lerp(to.as_dvec2(), f64::from(step) / 1024.0));
            for point in points.clone() {
                assert!(blocks.contains(&(point.as_i64vec2() >> SHIFT)), "{from} {to} {point}");
            }
            for block in blocks {
                let centre = ((block << SHIFT) + 64 * STEPS).as_dvec2();
                assert!(
                    points
                        .clone()
                        .any(|at| (at - centre).abs().max_element() < 65.0 * STEPS as f64),
                    "{from} {to}"
                );
            }
        }
    }
}
