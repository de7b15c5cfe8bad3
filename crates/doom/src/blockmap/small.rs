//! The shortest BLOCKMAP that we can find, with every line in it and the same collisions.
//!
//! A list runs from its block's offset to the next end mark. So lists can be chained, each the tail
//! of the one before, and a line that several hold is written once. A block then also lists lines
//! that do not touch it. The engine tests each line itself, and is fooled in one case only: it takes
//! a line to be endless when it tests a short trace. So a block gets no line that points at it.

use std::cmp::Reverse;

use drova_geom::I64Vec2;
use drova_report::{Cancelled, Progress};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::grid::{BLOCK, Grid, Lines, STEPS};
use super::{END, HEADER_WORDS, START, blank, reads_as_wide};

/// A trace is short if it goes no further than this along each axis.
const SHORT_TRACE: i64 = 16;

/// The most lines that a block lists beside its own. Each costs a test whenever a thing moves there.
const MOST_EXTRA: usize = 16;

/// A list may join the chain of any block that is up to this many away.
const REACH: i64 = 3;

/// How many margins are tried along each axis.
const MARGINS: usize = 5;

/// One list, and the blocks that have it.
struct List<'a> {
    lines: &'a [u32],
    /// The first of those blocks, and the corners of the box around them all.
    first: I64Vec2,
    low: I64Vec2,
    high: I64Vec2,
}

#[derive(Default)]
struct Chain {
    lists: SmallVec<[usize; 4]>,
    /// For each of those, how many lines it has gained.
    extras: SmallVec<[usize; 4]>,
}

struct Packer<'a> {
    lines: &'a Lines,
    grid: &'a Grid,
    lists: Vec<List<'a>>,
    /// The list of each block, unless it is empty.
    list_of: Vec<Option<usize>>,
}

pub(super) fn build(lines: &Lines, progress: Progress<'_>) -> Result<Option<Vec<u16>>, Cancelled> {
    let [across, up] = [0, 1].map(|axis| best_margins(lines, axis));
    let margins = across.iter().flat_map(|&x| up.iter().map(move |&y| I64Vec2::new(x, y)));
    let margins: Vec<_> = margins.filter(|&margin| !reads_as_wide(lines, margin)).collect();
    let lumps = margins.into_par_iter().filter_map(|margin| {
        progress.check().ok()?;
        Grid::new(lines, margin).map(|grid| Packer::new(lines, &grid).pack())
    });
    let shortest = lumps.min_by_key(Vec::len);
    progress.check().map(|()| shortest)
}

/// Those that make the fewest blocks and cut the fewest lines. A run of equals counts once.
fn best_margins(lines: &Lines, axis: usize) -> Vec<i64> {
    let words = |margin: i64| {
        let (origin, size) = lines.extent(I64Vec2::AXES[axis] * margin);
        let block = |end: I64Vec2| (end[axis] - origin[axis] * STEPS) / (BLOCK * STEPS);
        let cuts = lines.ends.iter().flatten().map(|&[from, to]| (block(from) - block(to)).abs());
        size.element_product() + cuts.sum::<i64>()
    };
    let mut margins: Vec<_> = (0..BLOCK).map(|margin| (words(margin), margin)).collect();
    margins.dedup_by_key(|&mut (words, _)| words);
    margins.sort_unstable();
    margins.into_iter().take(MARGINS).map(|(_, margin)| margin).collect()
}

impl<'a> Packer<'a> {
    fn new(lines: &'a Lines, grid: &'a Grid) -> Self {
        let (mut lists, mut known) = (Vec::<List>::new(), FxHashMap::default());
        let list_of = (0..).zip(grid.lists()).map(|(block, lines)| {
            lines.first()?;
            let at = I64Vec2::new(block % grid.size.x, block / grid.size.x);
            let number = *known.entry(lines).or_insert_with(|| {
                lists.push(List { lines, first: at, low: at, high: at });
                lists.len() - 1
            });
            let list = &mut lists[number];
            (list.low, list.high) = (list.low.min(at), list.high.max(at));
            Some(number)
        });
        let list_of = list_of.collect();
        Self { lines, grid, lists, list_of }
    }

    fn pack(&self) -> Vec<u16> {
        let mut words = blank(self.grid);
        let empty = words.len();
        words.extend([START, END]);
        let mut offsets = vec![0; self.lists.len()];
        self.chains().iter().for_each(|chain| self.write(chain, &mut words, &mut offsets));
        for (word, list) in words[HEADER_WORDS..].iter_mut().zip(&self.list_of) {
            *word = list.map_or(empty, |list| offsets[list]) as u16;
        }
        words
    }

    /// From the longest down, each list goes at the end of the chain where it saves the most.
    fn chains(&self) -> Vec<Chain> {
        let mut order: Vec<_> = (0..self.lists.len()).collect();
        order.sort_by_key(|&list| Reverse(self.lists[list].lines.len()));
        let (mut chains, mut chain_of) = (Vec::<Chain>::new(), vec![None; self.lists.len()]);
        let mut near = Vec::new();
        for list in order {
            let lines = self.lists[list].lines;
            near.clear();
            near.extend(self.lists_near(list).filter_map(|other| chain_of[other]));
            near.sort_unstable();
            near.dedup();
            let mut best: Option<(usize, usize)> = None;
            for &chain in &near {
                let chain: usize = chain;
                let held =
                    |line: &&u32| chains[chain].lists.iter().any(|&own| self.holds(own, **line));
                let saved = lines.iter().filter(held).count();
                if best.is_none_or(|(most, _)| saved > most)
                    && self.extras_with(&chains[chain], lines).is_some()
                {
                    best = Some((saved, chain));
                }
            }
            let number = best.map_or(chains.len(), |(_, chain)| chain);
            chains.resize_with(chains.len().max(number + 1), Chain::default);
            let chain = &mut chains[number];
            chain.extras = self.extras_with(chain, lines).expect("it was chosen for that");
            chain.lists.push(list);
            chain.extras.push(0);
            chain_of[list] = Some(number);
        }
        chains
    }

    fn lists_near(&self, list: usize) -> impl Iterator<Item = usize> {
        let (at, size) = (self.lists[list].first, self.grid.size);
        let (low, high) = ((at - REACH).max(I64Vec2::ZERO), (at + REACH + 1).min(size));
        let row =
            move |y| &self.list_of[(y * size.x + low.x) as usize..(y * size.x + high.x) as usize];
        (low.y..high.y).flat_map(row).flatten().copied()
    }

    fn holds(&self, list: usize, line: u32) -> bool {
        self.lists[list].lines.binary_search(&line).is_ok()
    }

    /// What each list of a chain would have gained with these lines at its end, if all may.
    fn extras_with(&self, chain: &Chain, lines: &[u32]) -> Option<SmallVec<[usize; 4]>> {
        // The new list may need a start mark, which those before it would run through.
        if !chain.lists.iter().all(|&list| self.may_cross_mark(list)) {
            return None;
        }
        let lists = chain.lists.iter().zip(&chain.extras);
        lists.map(|(&list, &extra)| self.extra_with(list, extra, lines.iter().copied())).collect()
    }

    /// The same for one list that has gained `extra` so far.
    fn extra_with(
        &self,
        list: usize,
        extra: usize,
        lines: impl Iterator<Item = u32>,
    ) -> Option<usize> {
        let mut foreign = lines.filter(|&line| !self.holds(list, line));
        foreign.try_fold(extra, |extra, line| {
            let ends = self.lines.ends[line as usize].expect("it is listed");
            (extra < MOST_EXTRA && !self.points_at(ends, &self.lists[list])).then_some(extra + 1)
        })
    }

    /// Ports read a start mark within a list as linedef 0.
    fn may_cross_mark(&self, list: usize) -> bool {
        self.holds(list, START.into())
            || self.lines.first.is_none_or(|ends| !self.points_at(ends, &self.lists[list]))
    }

    /// Whether a line, were it endless, would come within a short trace of a list's blocks.
    fn points_at(&self, [from, to]: [I64Vec2; 2], List { low, high, .. }: &List) -> bool {
        let half = (high - low + 1) * (BLOCK / 2);
        let (middle, run) = ((self.grid.origin + low * BLOCK + half) * STEPS, (to - from) / 2);
        let reach = ((half + SHORT_TRACE + 1) * STEPS).dot(run.perp().abs());
        run.perp_dot(middle - from).abs() <= reach
    }

    /// Each line goes with the last list that holds it. A list that may take the lines since the last
    /// start mark needs no mark of its own.
    fn write(&self, chain: &Chain, words: &mut Vec<u16>, offsets: &mut [usize]) {
        let mut start = None;
        for (at, (&list, &extra)) in chain.lists.iter().zip(&chain.extras).enumerate() {
            let shared = start.filter(|&start: &usize| {
                self.extra_with(list, extra, words[start + 1..].iter().map(|&own| own.into()))
                    .is_some()
            });
            offsets[list] = *start.insert(shared.unwrap_or_else(|| {
                words.push(START);
                words.len() - 1
            }));
            let later = &chain.lists[at + 1..];
            let is_last = |line: &&u32| !later.iter().any(|&other| self.holds(other, **line));
            words.extend(self.lists[list].lines.iter().filter(is_last).map(|&line| line as u16));
        }
        words.push(END);
    }
}
