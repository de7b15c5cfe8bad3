//! BLOCKMAP: for each square of the map, the linedefs that touch it.

use drova_formats::doom::{Level, UNIT};
use drova_geom::{I64Vec2, IVec2};
use drova_report::{Code, Diagnostic, Progress};
use drova_tree::BuildError;
use rustc_hash::FxHashMap;

use crate::tricks::Tricks;
use crate::{Blockmap, MapFault, Options, Target};

/// Steps to a map unit. They are twice those of fixed point, so that a product of two lengths fits.
const STEPS: i64 = UNIT as i64 / 2;

/// The side of a block is 128 units.
const SHIFT: u32 = (128 * STEPS).ilog2();

/// The grid starts this far outside the map, as id's builder had it. That keeps lines drawn on an
/// editor's grid off the edges of blocks.
const MARGIN: i64 = 8;

/// The other margins that are tried, along each axis, for a lump that is too long.
const OTHER_MARGINS: [i64; 8] = [0, 8, 24, 40, 56, 72, 88, 104];

/// No margin shortens a lump by more than one part in this many.
const MOST_SAVED: usize = 10;

/// With more entries than this no sharing of lists makes the lump fit, and counting stops.
const MAX_ENTRIES: usize = 1 << 22;

const HEADER_WORDS: usize = 4;

/// The words of the lump. They are sound only if there are fewer than 65,536.
pub(crate) fn build(
    level: &Level,
    tricks: &Tricks,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Vec<u16>, BuildError> {
    let shares_lists = options.blockmap != Blockmap::Unshared;
    // One attempt is short, as `MAX_ENTRIES` bounds it.
    let attempt =
        |margin| progress.check().map(|()| with_margin(level, tricks, margin, shares_lists));
    let usual = attempt(I64Vec2::splat(MARGIN))?;
    let readers = options.target.map_or(vec![Target::Vanilla, Target::Boom], |own| vec![own]);
    let is_near = |&most: &usize| (most + 1..most + most / MOST_SAVED).contains(&usual.len());
    let near_limit = readers.into_iter().map(Target::max_records).find(is_near);
    let Some(most) = near_limit else { return Ok(usual) };
    // A few tries show how much the origin matters, and so whether the rest are worth making.
    let (mut least, mut greatest) = (usual.len(), usual.len());
    for margin in OTHER_MARGINS.into_iter().step_by(2) {
        let length = attempt(I64Vec2::splat(margin))?.len();
        (least, greatest) = (least.min(length), greatest.max(length));
    }
    if least > most + (greatest - least) {
        return Ok(usual);
    }
    let margins = OTHER_MARGINS.into_iter().flat_map(|x| OTHER_MARGINS.map(|y| I64Vec2::new(x, y)));
    let shorter =
        margins.map(attempt).find(|words| !words.as_ref().is_ok_and(|own| own.len() > most));
    Ok(shorter.unwrap_or(Ok(usual))?)
}

/// A BLOCKMAP that no engine could read is left empty, which tells ports to make their own.
pub(crate) fn fit(
    words: Vec<u16>,
    target: Option<Target>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<u16>, MapFault> {
    let [vanilla, ports] =
        [Target::Vanilla, Target::Boom].map(|target| target.blockmap_limit(words.len()));
    let mut warn = |message| warnings.push(Diagnostic::warning(Code::LargeBlockmap, message));
    match target {
        Some(Target::Vanilla) if vanilla.is_broken() => {
            return Err(MapFault::Limit { limit: vanilla, holder: Some(Target::Boom) });
        }
        _ if ports.is_broken() => {
            warn(format!("it has {ports}, so BLOCKMAP is left empty for the port to build"));
            return Ok(Vec::new());
        }
        None if vanilla.is_broken() => {
            warn(format!("it has {vanilla} for vanilla, so it needs a port"))
        }
        _ => {}
    }
    Ok(words)
}

fn with_margin(level: &Level, tricks: &Tricks, margin: I64Vec2, shares_lists: bool) -> Vec<u16> {
    if level.linedefs.len() > u16::MAX.into() {
        return vec![0; level.linedefs.len()];
    }
    let ends_of =
        |linedef| level.ends_of(linedef).map(|end| IVec2::from(end).as_i64vec2() >> 1_u32);
    let ends = level.linedefs.iter().flat_map(ends_of);
    let (Some(low), Some(high)) = (ends.clone().reduce(I64Vec2::min), ends.reduce(I64Vec2::max))
    else {
        return Vec::new();
    };
    let origin = ((low >> STEPS.ilog2()) - margin).max(I64Vec2::splat(i16::MIN.into()));
    let size = ((high - origin * STEPS) >> SHIFT) + 1;

    let mut entries = Vec::with_capacity(2 * level.linedefs.len());
    for (number, linedef) in (0..u16::MAX).zip(&level.linedefs) {
        let [from, to] = ends_of(linedef).map(|end| end - origin * STEPS);
        if from != to && tricks.is_in_blockmap(linedef) {
            let place = |block: I64Vec2| (block.y * size.x + block.x) as u32;
            for_each_block(from, to, |block| entries.push((place(block), number)));
        }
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
    let mut shared = FxHashMap::default();
    shared.reserve(starts.len().min(entries.len()) / 2);
    for (block, range) in starts.windows(2).enumerate() {
        words[HEADER_WORDS + block] = match &listed[range[0] as usize..range[1] as usize] {
            list if !shares_lists => append(&mut words, list),
            [] => empty,
            list => *shared.entry(list).or_insert_with(|| append(&mut words, list)),
        };
    }
    words
}

/// Visits each block whose square, edges included, the line touches within its own bounding box.
fn for_each_block(from: I64Vec2, to: I64Vec2, mut visit: impl FnMut(I64Vec2)) {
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
