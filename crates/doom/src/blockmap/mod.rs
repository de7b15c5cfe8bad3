//! BLOCKMAP: for each square of the map, the linedefs that touch it.

mod grid;
mod small;
pub(crate) mod stored;

use drova_formats::doom::Level;
use drova_geom::I64Vec2;
use drova_report::{Code, Diagnostic, Progress};
use drova_tree::BuildError;
use rustc_hash::FxHashMap;

use self::grid::MAX_ENTRIES;
pub(crate) use self::grid::{BLOCK, Grid, Lines};
use crate::tricks::Tricks;
use crate::{Blockmap, MapFault, Options, Target};

/// The grid starts this far outside the map, as id's builder had it. That keeps lines drawn on an
/// editor's grid off the edges of blocks.
const MARGIN: I64Vec2 = I64Vec2::splat(8);

/// To make a lump small takes several times as long as the nodes. It is done unasked only for one that
/// would fail the build, or that is too long by less than one part in this many.
const NEAR_MISS: usize = 32;

const HEADER_WORDS: usize = 4;

/// Ports skip a list's first word unseen, and GZDoom drops the lump unless that is this one.
const START: u16 = 0;
const END: u16 = u16::MAX;

/// How a BLOCKMAP with 32-bit offsets begins.
const WIDE_MAGIC: &[u8] = b"XBM1";

/// The words of the lump. They are sound only if there are fewer than 65,536.
pub(crate) fn build(
    level: &Level,
    tricks: &Tricks,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Vec<u16>, BuildError> {
    progress.check()?;
    if level.linedefs.len() > END.into() {
        return Ok(vec![0; level.linedefs.len()]);
    }
    let Some(lines) = Lines::of(level, |linedef| tricks.is_in_blockmap(linedef)) else {
        return Ok(Vec::new());
    };
    let margin = if reads_as_wide(&lines, MARGIN) { MARGIN + I64Vec2::X } else { MARGIN };
    let Some(grid) = Grid::new(&lines, margin) else { return Ok(vec![0; MAX_ENTRIES]) };
    let plain = plain(&grid, options.blockmap != Blockmap::Unshared);
    let is_near_miss = |reader: Target| {
        let most = reader.max_records();
        (most + 1..most + most / NEAR_MISS).contains(&plain.len())
    };
    let wants_small = match (options.blockmap, options.target) {
        // No lump could be so much smaller as to fit.
        _ if plain.len() > 2 * Target::Boom.max_records() => false,
        (Blockmap::Unshared, _) => false,
        (Blockmap::Small, _) => true,
        (_, Some(reader @ Target::Vanilla)) => plain.len() > reader.max_records(),
        (_, Some(reader)) => is_near_miss(reader),
        (_, None) => is_near_miss(Target::Vanilla) || is_near_miss(Target::Boom),
    };
    let small = if wants_small { small::build(&lines, progress)? } else { None };
    Ok(small.filter(|small| small.len() < plain.len()).unwrap_or(plain))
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
        None if vanilla.is_broken() => warn(format!(
            "it has {vanilla} for vanilla, so it needs a port; --blockmap small may fit"
        )),
        _ => {}
    }
    Ok(words)
}

/// The header, and room for each block's offset.
fn blank(Grid { origin, size, .. }: &Grid) -> Vec<u16> {
    let mut words: Vec<u16> = [origin.x, origin.y, size.x, size.y].map(|word| word as u16).into();
    words.resize(HEADER_WORDS + size.element_product() as usize, 0);
    words
}

/// Whether ports would take the origin for the mark of another format.
fn reads_as_wide(lines: &Lines, margin: I64Vec2) -> bool {
    let origin = lines.extent(margin).0.to_array();
    origin.map(|word| (word as u16).to_le_bytes()).as_flattened() == WIDE_MAGIC
}

fn plain(grid: &Grid, shares_lists: bool) -> Vec<u16> {
    let mut words = blank(grid);
    let append = |words: &mut Vec<u16>, list: &[u32]| {
        let offset = words.len() as u16;
        words.extend([START].into_iter().chain(list.iter().map(|&own| own as u16)).chain([END]));
        offset
    };
    let empty = append(&mut words, &[]);
    let mut shared = FxHashMap::default();
    shared.reserve(grid.lists().filter(|list| !list.is_empty()).count());
    for (block, list) in grid.lists().enumerate() {
        words[HEADER_WORDS + block] = match list {
            list if !shares_lists => append(&mut words, list),
            [] => empty,
            list => *shared.entry(list).or_insert_with(|| append(&mut words, list)),
        };
    }
    words
}
