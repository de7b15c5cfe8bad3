//! BLOCKMAP: for each square of the map, the linedefs that touch it.

use drova_formats::doom::Level;
use drova_geom::IVec2;
use rustc_hash::FxHashMap;

/// The side of a block is 128 units.
const SHIFT: i32 = 7;

/// The grid starts this far outside the map, as id's builder had it. That keeps lines drawn on an
/// editor's grid off the edges of blocks.
const MARGIN: i32 = 8;

/// With more entries than this no sharing of lists makes the lump fit, and counting stops.
const MAX_ENTRIES: usize = 1 << 22;

const HEADER_WORDS: usize = 4;

/// The words of the lump. They are sound only if there are fewer than 65,536.
pub(crate) fn build(level: &Level) -> Vec<u16> {
    let lines = level.linedefs.iter().map(|linedef| level.ends_of(linedef).map(IVec2::from));
    let ends = lines.clone().flatten();
    let (Some(low), Some(high)) = (ends.clone().reduce(IVec2::min), ends.reduce(IVec2::max)) else {
        return Vec::new();
    };
    let origin = (low - MARGIN).max(IVec2::splat(i16::MIN.into()));
    let size = ((high - origin) >> SHIFT) + 1;

    let mut entries = Vec::with_capacity(2 * level.linedefs.len());
    for (number, [from, to]) in lines.enumerate().filter(|(_, [from, to])| from != to) {
        for_each_block(from - origin, to - origin, |block| {
            entries.push(((block.y * size.x + block.x) as u32, number as u16));
        });
        if entries.len() > MAX_ENTRIES {
            return vec![0; entries.len()];
        }
    }
    let (starts, listed) = group_by_block(&entries, size.element_product() as usize);

    let mut words: Vec<u16> = [origin.x, origin.y, size.x, size.y].map(|word| word as u16).into();
    words.resize(HEADER_WORDS + starts.len() - 1, 0);
    // Ports skip a list's first entry unseen, so each begins with a zero.
    let append = |words: &mut Vec<u16>, list: &[u16]| {
        let offset = words.len() as u16;
        words.extend([0].iter().chain(list).chain(&[u16::MAX]));
        offset
    };
    let empty = append(&mut words, &[]);
    let mut shared = FxHashMap::with_capacity_and_hasher(
        starts.len().min(entries.len()) / 2,
        Default::default(),
    );
    for (block, range) in starts.windows(2).enumerate() {
        words[HEADER_WORDS + block] = match &listed[range[0] as usize..range[1] as usize] {
            [] => empty,
            list => *shared.entry(list).or_insert_with(|| append(&mut words, list)),
        };
    }
    words
}

/// Visits each block whose square, edges included, the line touches within its own bounding box.
fn for_each_block(from: IVec2, to: IVec2, mut visit: impl FnMut(IVec2)) {
    let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
    let delta = (high - low).as_i64vec2();
    let mut entry = low.x;
    for row in low.y >> SHIFT..=high.y >> SHIFT {
        let top = (row + 1) << SHIFT;
        let exit = if top > high.y {
            high.x
        } else {
            low.x + (delta.x * i64::from(top - low.y)).div_euclid(delta.y) as i32
        };
        for column in entry.min(exit) >> SHIFT..=entry.max(exit) >> SHIFT {
            visit(IVec2::new(column, row));
        }
        entry = exit;
    }
}

/// A counting sort: where each block's linedefs start, and all the linedefs, block by block.
fn group_by_block(entries: &[(u32, u16)], blocks: usize) -> (Vec<u32>, Vec<u16>) {
    let mut starts = vec![0_u32; blocks + 1];
    entries.iter().for_each(|&(block, _)| starts[block as usize] += 1);
    for block in 1..=blocks {
        starts[block] += starts[block - 1];
    }
    let mut listed = vec![0; entries.len()];
    for &(block, linedef) in entries.iter().rev() {
        starts[block as usize] -= 1;
        listed[starts[block as usize] as usize] = linedef;
    }
    (starts, listed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_in_every_block_that_holds_a_point_of_it_and_none_that_it_misses() {
        let mut rng = fastrand::Rng::with_seed(4);
        for round in 0..2000 {
            let grid = [1, 64][round % 2];
            let [from, to] =
                [(); 2].map(|()| IVec2::new(rng.i32(0..700), rng.i32(0..700)) / grid * grid);
            let mut blocks = Vec::new();
            for_each_block(from, to, |block| blocks.push(block));
            let points = (0..=1024)
                .map(|step| from.as_dvec2().lerp(to.as_dvec2(), f64::from(step) / 1024.0));
            for point in points.clone() {
                assert!(blocks.contains(&(point.as_ivec2() >> SHIFT)), "{from} {to} {point}");
            }
            for block in blocks {
                let centre = ((block << SHIFT) + 64_i32).as_dvec2();
                assert!(
                    points.clone().any(|at| (at - centre).abs().max_element() < 65.0),
                    "{from} {to}"
                );
            }
        }
    }
}
