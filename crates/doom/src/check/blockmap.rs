//! BLOCKMAP: a mover must find each linedef in the blocks that it passes through.

use drova_geom::{DVec2, IVec2, Side};
use drova_report::{Code, Diagnostic};

use super::line_map::{LineMap, fault};
use crate::Target;
use crate::tolerance::BLOCK_EDGE_SLACK;

const BLOCK: f64 = 128.0;
const HEADER_WORDS: usize = 4;
const END: u16 = u16::MAX;

/// A linedef is looked for this often along its length, in map units.
const STEP: f64 = 4.0;

struct Blockmap {
    words: Vec<u16>,
    /// Each word with its place, sorted. Lists may overlap, so to read each through could take an age.
    places: Vec<(u16, u16)>,
    origin: DVec2,
    size: IVec2,
}

impl Blockmap {
    fn read(words: Vec<u16>) -> Option<Self> {
        let &[x, y, columns, rows] = words.first_chunk()?;
        let mut places: Vec<_> = words.iter().copied().zip(0..=u16::MAX).collect();
        places.sort_unstable();
        let origin = DVec2::new((x as i16).into(), (y as i16).into());
        let own = Self { words, places, origin, size: IVec2::new(columns.into(), rows.into()) };
        let starts = own.words[HEADER_WORDS..].get(..usize::from(columns) * usize::from(rows))?;
        starts.iter().all(|&start| own.find(END, start).is_some()).then_some(own)
    }

    /// The first place of a word, from `start` on.
    fn find(&self, word: u16, start: u16) -> Option<u16> {
        let next = self.places.get(self.places.partition_point(|&own| own < (word, start)))?;
        (next.0 == word).then_some(next.1)
    }

    /// The first block that lists a linedef beyond the map's `count`, and that linedef.
    fn stray(&self, count: usize) -> Option<(IVec2, u16)> {
        // Each list starts with a zero, whatever the map holds.
        let is_stray = |&(word, _): &(u16, u16)| word != END && usize::from(word) >= count.max(1);
        let strays: Vec<_> =
            self.words.iter().copied().zip(0..=u16::MAX).filter(is_stray).collect();
        let mut starts = (0..self.size.element_product()).zip(&self.words[HEADER_WORDS..]);
        starts.find_map(|(block, &start)| {
            let &(word, place) = strays.get(strays.partition_point(|own| own.1 < start))?;
            let block = IVec2::new(block % self.size.x, block / self.size.x);
            (Some(place) < self.find(END, start)).then_some((block, word))
        })
    }

    fn block_at(&self, point: DVec2) -> IVec2 {
        ((point - self.origin) / BLOCK).floor().as_ivec2()
    }

    fn lists(&self, block: IVec2, linedef: u16) -> bool {
        block.cmpge(IVec2::ZERO).all() && block.cmplt(self.size).all() && {
            let start = self.words[HEADER_WORDS + (block.y * self.size.x + block.x) as usize];
            self.find(linedef, start).is_some_and(|place| Some(place) < self.find(END, start))
        }
    }
}

pub(super) fn check(drawn: &LineMap<'_>, lump: &[u8], target: Option<Target>) -> Vec<Diagnostic> {
    let limit = target.unwrap_or(Target::Boom).blockmap_limit(lump.len() / 2);
    let is_vanilla = target == Some(Target::Vanilla);
    if lump.is_empty() {
        let message = "BLOCKMAP is empty, and the original engine cannot build its own";
        return Vec::from_iter(is_vanilla.then(|| Diagnostic::error(Code::Limit, message)));
    } else if limit.is_broken() && is_vanilla {
        return vec![Diagnostic::error(Code::Limit, format!("it has {limit}"))];
    } else if limit.is_broken() || lump.starts_with(b"XBM1") {
        let message = "BLOCKMAP is beyond 16-bit offsets, so it is for ports, and is not checked";
        return vec![Diagnostic::warning(Code::LargeBlockmap, message)];
    }
    let words = lump.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
    let Some(blockmap) = Blockmap::read(words) else {
        return vec![Diagnostic::error(Code::Structure, "BLOCKMAP is cut short")];
    };
    let missing = |number: u16| {
        let (line, mut known) = (&drawn.lines[usize::from(number)], None);
        let steps = (line.length() / STEP).ceil();
        let along = (0..steps as u32).map(|step| (f64::from(step) + 0.5) / steps * line.length());
        let point = along.map(|along| line.point(Side::Front, DVec2::X * along)).find(|&at| {
            let [low, high] = [-1.0, 1.0].map(|way| blockmap.block_at(at + way * BLOCK_EDGE_SLACK));
            let near = [low, high, low.with_x(high.x), high.with_x(low.x)];
            if !known.is_some_and(|known| near.contains(&known)) {
                known = near.into_iter().find(|&block| blockmap.lists(block, number));
            }
            known.is_none()
        })?;
        let IVec2 { x, y } = blockmap.block_at(point);
        let message = format_args!("linedef {number} is missing from block ({x} {y}) of BLOCKMAP");
        Some(fault(Code::Blockmap, point, message))
    };
    let linedefs = (0..END).zip(&drawn.level.linedefs);
    let wanted = linedefs.filter(|(_, linedef)| drawn.tricks.is_in_blockmap(linedef));
    let stray = blockmap.stray(drawn.lines.len()).map(|(block @ IVec2 { x, y }, number)| {
        let message =
            format!("block ({x} {y}) of BLOCKMAP lists linedef {number}, which does not exist");
        fault(Code::Blockmap, blockmap.origin + (block.as_dvec2() + 0.5) * BLOCK, message)
    });
    stray.into_iter().chain(wanted.filter_map(|(number, _)| missing(number))).collect()
}
