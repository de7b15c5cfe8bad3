//! Any builder's BLOCKMAP against the lines: a mover must find each one that it could meet.

use std::cell::LazyCell;

use drova_formats::doom::{Level, Linedef};
use drova_geom::{DVec2, I64Vec2};
use drova_report::{Code, Diagnostic};

use super::grid::{BLOCK, Groups, STEPS, ends_of, for_each_block};
use super::{END, HEADER_WORDS, WIDE_MAGIC};
use crate::Target;
use crate::movers::{self, Travel};
use crate::tolerance::BLOCK_EDGE_SLACK;
use crate::tricks::Tricks;

/// A linedef that seems to be missing is looked for this often along its length, in map units.
const STEP: f64 = 4.0;

/// Lists may overlap, so to read each one through could take an age.
struct Stored {
    origin: I64Vec2,
    size: I64Vec2,
    words: Vec<u16>,
    /// The places where each linedef's number stands. Those of no linedef come last, as one.
    places: Groups,
    /// For each place, that of the next end mark.
    ends: Vec<u32>,
}

impl Stored {
    fn read(lump: &[u8], linedefs: usize) -> Option<Self> {
        let words: Vec<_> = lump.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        let &[x, y, columns, rows] = words.first_chunk()?;
        let origin = I64Vec2::new((x as i16).into(), (y as i16).into());
        let size = I64Vec2::new(columns.into(), rows.into());
        let mut ends = vec![0; words.iter().rposition(|&word| word == END)? + 1];
        for place in (0..ends.len()).rev() {
            ends[place] = if words[place] == END { place as u32 } else { ends[place + 1] };
        }
        let starts = words[HEADER_WORDS..].get(..size.element_product() as usize)?;
        if starts.iter().any(|&start| usize::from(start) >= ends.len()) {
            return None;
        }
        let first = starts.iter().min().map_or(0, |&start| start.into());
        let listed = (0..).zip(&words).skip(first).filter(|&(_, &word)| word != END);
        let entries: Vec<_> =
            listed.map(|(place, &word)| (linedefs.min(word.into()) as u32, place)).collect();
        Some(Self { origin, size, places: Groups::new(&entries, linedefs + 1), words, ends })
    }

    /// Where a block lists a linedef.
    fn find(&self, block: I64Vec2, linedef: usize) -> Option<usize> {
        (block.cmpge(I64Vec2::ZERO).all() && block.cmplt(self.size).all()).then_some(())?;
        let start = self.words[HEADER_WORDS + (block.y * self.size.x + block.x) as usize];
        let places = self.places.get(linedef);
        let &place = places.get(places.partition_point(|&place| place < start.into()))?;
        (place < self.ends[usize::from(start)]).then_some(place as usize)
    }

    /// The first block that lists a linedef beyond the map's `count`.
    fn stray(&self, count: usize) -> Option<Diagnostic> {
        self.places.get(count).first()?;
        let mut blocks =
            (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| (x, y).into()));
        let (block @ I64Vec2 { x, y }, place) =
            blocks.find_map(|block| Some((block, self.find(block, count)?)))?;
        let number = self.words[place];
        let message =
            format!("block ({x} {y}) of BLOCKMAP lists linedef {number}, which does not exist");
        let middle = (self.origin + block * BLOCK + BLOCK / 2).as_dvec2();
        Some(Diagnostic::error(Code::Blockmap, message).at(middle.extend(0.0)))
    }

    /// Whether a linedef is in every block where we would put it.
    fn is_complete(&self, number: usize, ends: [I64Vec2; 2]) -> bool {
        let ([from, to], mut is_listed) = (ends.map(|end| end - self.origin * STEPS), true);
        for_each_block(from, to, |block| is_listed &= self.find(block, number).is_some());
        is_listed
    }

    /// The first point of a linedef that is well inside a block that lacks it.
    fn gap(&self, number: usize, [from, to]: [DVec2; 2]) -> Option<Diagnostic> {
        let block_at =
            |at: DVec2| ((at - self.origin.as_dvec2()) / BLOCK as f64).floor().as_i64vec2();
        let steps = (from.distance(to) / STEP).ceil();
        let mut points = (0..steps as u32).map(|at| from.lerp(to, (f64::from(at) + 0.5) / steps));
        let point = points.find(|&at| {
            let [low, high] = [-1.0, 1.0].map(|way| block_at(at + way * BLOCK_EDGE_SLACK));
            let near = [low, high, low.with_x(high.x), high.with_x(low.x)];
            near.into_iter().all(|block| self.find(block, number).is_none())
        })?;
        let I64Vec2 { x, y } = block_at(point);
        let message = format!("linedef {number} is missing from block ({x} {y}) of BLOCKMAP");
        Some(Diagnostic::error(Code::Blockmap, message).near(point.extend(0.0)))
    }
}

/// Whether anything could be stopped by a line or set it off. Builders leave out the others.
fn can_be_met(level: &Level, linedef: &Linedef, travel: &[Travel]) -> bool {
    let sectors = level.sectors_of(linedef).map(|sector| Some(sector? as usize));
    let is_sealed = |sector: usize| travel[sector].highest_ceiling <= travel[sector].lowest_floor;
    let is_passed = linedef.special == 0
        && linedef.flags & (Linedef::BLOCKING | Linedef::BLOCKS_MONSTERS) == 0
        && linedef.flags & Linedef::TWO_SIDED != 0;
    match sectors {
        _ if sectors.into_iter().flatten().all(is_sealed) => false,
        [Some(front), Some(back)] if is_passed => {
            front != back && (travel[front].moves || travel[front] != travel[back])
        }
        _ => true,
    }
}

/// Whether a map's old lump would serve as well as a new one.
pub(crate) fn fits(level: &Level, tricks: &Tricks, lump: &[u8], target: Option<Target>) -> bool {
    !lump.is_empty() && check(level, tricks, lump, target).is_empty()
}

pub(crate) fn check(
    level: &Level,
    tricks: &Tricks,
    lump: &[u8],
    target: Option<Target>,
) -> Vec<Diagnostic> {
    let limit = target.unwrap_or(Target::Boom).blockmap_limit(lump.len() / 2);
    let is_vanilla = target == Some(Target::Vanilla);
    if lump.is_empty() {
        let message = "BLOCKMAP is empty, and the original engine cannot build its own";
        return Vec::from_iter(is_vanilla.then(|| Diagnostic::error(Code::Limit, message)));
    } else if limit.is_broken() && is_vanilla {
        return vec![Diagnostic::error(Code::Limit, format!("it has {limit}"))];
    } else if limit.is_broken() || lump.starts_with(WIDE_MAGIC) {
        let message = "BLOCKMAP is beyond 16-bit offsets, so it is for ports, and is not checked";
        return vec![Diagnostic::warning(Code::LargeBlockmap, message)];
    }
    // Each list starts with a zero, whatever the map holds.
    let count = level.linedefs.len().max(1);
    let Some(stored) = Stored::read(lump, count) else {
        return vec![Diagnostic::error(Code::Structure, "BLOCKMAP is cut short")];
    };
    let travel = LazyCell::new(|| movers::travel(level));
    let doubtful = level.linedefs.iter().enumerate().take(END.into()).filter(|&(number, own)| {
        tricks.is_in_blockmap(own)
            && !stored.is_complete(number, ends_of(level, own))
            && can_be_met(level, own, &travel)
    });
    let gaps = doubtful
        .filter_map(|(number, own)| stored.gap(number, level.points_of(own).map(DVec2::from)));
    stored.stray(count).into_iter().chain(gaps).collect()
}
