//! The working set: the spans in one convex region.

use drova_geom::{Line, Side, TallyPlanes};
use rayon::prelude::*;

use super::input::{WallInput, WallSide};
use super::kept::KeptShapes;
use super::span::{LineSplitter, SortBuffers, WallSpan};
use super::{OnPartition, Seg};
use crate::criteria::Weights;
use crate::pool::VecPool;
use crate::search::{Candidate, Splittable, keep_sample};

/// How many spans are tried when none of a usual sample keeps every shape whole.
const WIDE_BREADTH: usize = 1024;

pub(super) struct SpanSet<'a> {
    input: &'a WallInput<'a>,
    spans: Vec<WallSpan>,
    /// In a convex set that faces several regions, the one that its leaf is to have.
    leaf_region: Option<u32>,
    kept: KeptShapes<'a>,
}

#[derive(Default)]
pub(super) struct Scratch {
    pool: VecPool<WallSpan>,
    buffers: SortBuffers,
    unclear: Vec<WallSpan>,
    lines: TallyPlanes<2>,
    sampled: Vec<u32>,
}

impl<'a> SpanSet<'a> {
    pub fn new(input: &'a WallInput<'a>) -> Self {
        let whole = (0..input.walls.len()).into_par_iter().map(|wall| WallSpan::whole(input, wall));
        let mut spans: Vec<_> = whole.collect();
        spans.retain(|span| span.weight > 0);
        Self { input, spans, leaf_region: None, kept: KeptShapes::new(input) }
    }

    pub fn emphasise(&mut self, emphasis: impl Fn(usize) -> u8) {
        self.spans.iter_mut().for_each(|span| span.weight += 2 * emphasis(span.face.wall()));
    }

    pub fn is_convex(&mut self) -> bool {
        self.first_to_hide(0..self.spans.len()).is_none()
    }

    /// The face whose line is a partition that some tree has for this set.
    pub fn face_on(&self, partition: &Line) -> WallSide {
        let walls = self.spans.iter().map(|span| span.face.wall()).chain(0..self.input.walls.len());
        let mut faces = walls.flat_map(|wall| Side::BOTH.map(|side| WallSide::new(wall, side)));
        faces.find(|&face| self.input.line(face) == *partition).expect("partitions are walls")
    }

    fn descends(&self) -> bool {
        self.input.options.on_partition == OnPartition::Descend
    }

    /// Adds as candidates those of a sample of the spans that clearly have something behind them.
    fn add_sample(
        &self,
        breadth: usize,
        scratch: &mut Scratch,
        candidates: &mut Vec<Candidate<WallSide>>,
    ) {
        let Scratch { lines, sampled, .. } = scratch;
        sampled.resize(self.spans.len(), 0);
        let mut live = 0;
        for (index, span) in self.spans.iter().enumerate() {
            sampled[live] = index as u32;
            live += usize::from(!span.hides_nothing);
        }
        if live == 0 {
            return;
        }
        sampled.truncate(live);
        keep_sample(sampled, breadth);
        lines.clear();
        for &index in sampled.iter() {
            let (normal, offset) = self.input.estimate(self.spans[index as usize].face);
            lines.push(normal, offset);
        }
        let shapes = self.spans.iter().map(|span| (&span.ends[..], span.weight.into()));
        for (tally, &index) in lines.tally(shapes, self.input.margins).zip(sampled.iter()) {
            let span @ &WallSpan { face, .. } = &self.spans[index as usize];
            if tally.back > 0.0 || span.is_two_faced() && (self.descends() || tally.front > 0.0) {
                candidates.push(Candidate { splitter: face, source: face.wall() as u32, tally });
            }
        }
    }

    /// Whether the span at `index` is a reason to divide the set, decided exactly.
    fn hides_another(&mut self, index: usize) -> bool {
        let span = self.spans[index];
        if span.hides_nothing {
            return false;
        }
        let (input, descends) = (self.input, self.descends());
        let splitter = LineSplitter::new(input, span.face);
        let agrees = |other: &WallSpan| {
            !other.is_two_faced() && input.line(other.face).runs_with(&splitter.line)
        };
        let mut in_line = 0;
        let hides = self.spans.iter().any(|other| match splitter.heights(other) {
            [0.0, 0.0] => {
                in_line += 1;
                descends && !agrees(other)
            }
            [from, to] => from < 0.0 || to < 0.0 || span.is_two_faced(),
        });
        if !hides && in_line > 1 {
            // Without this, a long wall in many parts would take quadratic time.
            for other in &mut self.spans {
                other.hides_nothing |= splitter.heights(other) == [0.0; 2] && agrees(other);
            }
        }
        self.spans[index].hides_nothing = !hides;
        hides
    }

    fn first_to_hide(&mut self, indices: impl Iterator<Item = usize>) -> Option<WallSide> {
        let mut indices = indices.take_while(|_| !self.input.progress.is_cancelled());
        indices.find(|&index| self.hides_another(index)).map(|index| self.spans[index].face)
    }

    /// The earliest span in the caller's splitter order that hides another.
    fn ordered_splitter(&mut self, sampled: &mut Vec<u32>) -> Option<WallSide> {
        let rank = |&index: &u32| self.input.ranks[self.spans[index as usize].face.wall()];
        sampled.clear();
        sampled.extend((0..self.spans.len() as u32).filter(|index| rank(index) < u32::MAX));
        sampled.sort_by_key(rank);
        self.first_to_hide(sampled.iter().map(|&index| index as usize))
    }

    /// Whether there are spans on both sides of a face's line.
    fn lies_across(&self, face: WallSide) -> bool {
        let splitter = LineSplitter::new(self.input, face);
        let heights = || self.spans.iter().flat_map(|span| splitter.heights(span));
        heights().any(|height| height > 0.0) && heights().any(|height| height < 0.0)
    }

    /// In a convex set, a face whose region is not the one that its leaf is to have.
    ///
    /// Only an unclosed sector or a mapping trick makes one. Its own line parts it from the rest:
    /// it goes behind that line, where there is no space that anything else could claim.
    fn stray_face(&mut self) -> Option<WallSide> {
        let region = |span: &WallSpan| self.input.region(span.face);
        let first = region(self.spans.first()?);
        self.spans.iter().find(|span| region(span) != first)?;
        // A wall with one region on both sides says nothing of the space that it stands in.
        let is_border = |span: &WallSpan| region(span) != self.input.region(span.face.reversed());
        let claim = |span: &&WallSpan| (is_border(span), span.length_squared().to_bits());
        let leaf_region = region(self.spans.iter().max_by_key(claim)?);
        let stray = self.spans.iter().find(|span| region(span) != leaf_region)?.face;
        self.leaf_region = leaf_region;
        Some(stray)
    }
}

impl Splittable for SpanSet<'_> {
    const WEIGHTS: Weights = Weights::WALLS;

    type Splitter = WallSide;
    type Partition = Line;
    type Piece = Seg;
    type Label = Option<u32>;
    type Scratch = Scratch;

    fn size(&self) -> usize {
        self.spans.len()
    }

    fn duplicate(&self, scratch: &mut Scratch) -> Self {
        let mut spans = scratch.pool.take();
        spans.extend_from_slice(&self.spans);
        Self { spans, kept: self.kept.clone(), ..*self }
    }

    fn find_splitters(
        &mut self,
        breadth: usize,
        scratch: &mut Scratch,
        candidates: &mut Vec<Candidate<WallSide>>,
    ) -> Option<WallSide> {
        if !self.input.ranks.is_empty()
            && let Some(face) = self.ordered_splitter(&mut scratch.sampled)
        {
            return Some(face);
        }
        self.add_sample(breadth, scratch, candidates);
        if !self.kept.keep_best(self.input, candidates) && self.spans.len() > breadth {
            candidates.clear();
            self.add_sample(WIDE_BREADTH, scratch, candidates);
            self.kept.keep_best(self.input, candidates);
        }
        if !candidates.is_empty() {
            return None;
        }
        self.first_to_hide(0..self.spans.len())
            .or_else(|| self.descends().then(|| self.stray_face())?)
            .or_else(|| self.kept.divider(self.input, |face| self.lies_across(face)))
    }

    fn divide(
        self,
        splitter: WallSide,
        scratch: &mut Scratch,
        stored: &mut Vec<Seg>,
    ) -> (Line, [Self; 2]) {
        let (descends, Self { input, mut spans, leaf_region, kept }) = (self.descends(), self);
        let splitter = LineSplitter::new(input, splitter);
        let Scratch { pool, unclear, buffers, .. } = scratch;
        let mut behind = pool.take();
        behind.reserve(spans.len());
        unclear.clear();
        splitter.sort_clear(&mut spans, &mut behind, unclear, buffers);
        let mut halves = [spans, behind];
        for span in unclear.iter() {
            let [from, to] = splitter.heights(span);
            let (ahead, behind) = (from.max(to) > 0.0, from.min(to) < 0.0);
            if ahead != behind {
                halves[usize::from(behind)].push(*span);
            } else if ahead {
                let [first, second] = splitter.cut(*span);
                halves[usize::from(from < 0.0)].push(first);
                halves[usize::from(to < 0.0)].push(second);
            } else if descends {
                for mut face in span.faces() {
                    let stray = leaf_region.is_some() && input.region(face.face) != leaf_region;
                    let in_front = input.line(face.face).runs_with(&splitter.line) && !stray;
                    face.hides_nothing = true;
                    halves[usize::from(!in_front)].push(face);
                }
            } else {
                span.add_segs(input, stored);
            }
        }
        let ([front, back], [before, behind]) = (halves, kept.divide(&splitter.line));
        let half = |spans, kept| Self { input, spans, leaf_region: None, kept };
        (splitter.line, [half(front, before), half(back, behind)])
    }

    fn into_leaf(mut self, scratch: &mut Scratch, stored: &mut Vec<Seg>) -> Option<u32> {
        let region = self.spans.first().and_then(|span| self.input.region(span.face));
        self.spans.drain(..).for_each(|span| span.add_segs(self.input, stored));
        scratch.pool.give(self.spans);
        region
    }
}
