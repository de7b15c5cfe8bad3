//! The working set: the spans in one convex region.

use drova_geom::{Candidates, Line};
use rayon::prelude::*;

use super::guards::Guards;
use super::plan::{Face, Plan};
use super::span::{Knife, Span, Trays};
use super::{OnPartition, Seg};
use crate::criteria::Rates;
use crate::search::{Candidate, Soup, sample};
use crate::spare::Spare;

/// How many spans are tried when none of a usual sample keeps every shape whole.
const GUARDED_BREADTH: usize = 1024;

pub(super) struct WallSoup<'a> {
    plan: &'a Plan<'a>,
    spans: Vec<Span>,
    /// In a convex set that faces several regions, the one that keeps the space.
    keeper: Option<u32>,
    guards: Guards<'a>,
}

#[derive(Default)]
pub(super) struct Scratch {
    spare: Spare<Span>,
    trays: Trays,
    awkward: Vec<Span>,
    lines: Candidates<2>,
    nominees: Vec<u32>,
}

impl<'a> WallSoup<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let whole = (0..plan.walls.len()).into_par_iter().map(|wall| Span::whole(plan, wall));
        let mut spans: Vec<_> = whole.collect();
        spans.retain(|span| span.weight > 0.0);
        Self { plan, spans, keeper: None, guards: Guards::new(plan) }
    }

    fn descends(&self) -> bool {
        self.plan.on_partition == OnPartition::Descend
    }

    /// Offers those of a sample of the spans that plainly hide something.
    fn offer_sample(
        &self,
        breadth: usize,
        scratch: &mut Scratch,
        offers: &mut Vec<Candidate<Face>>,
    ) {
        let Scratch { lines, nominees, .. } = scratch;
        nominees.clear();
        nominees.resize(self.spans.len(), 0);
        let mut live = 0;
        for (index, span) in self.spans.iter().enumerate() {
            nominees[live] = index as u32;
            live += usize::from(!span.spent);
        }
        if live == 0 {
            return;
        }
        for (pick, at) in sample(live, breadth).enumerate() {
            nominees[pick] = nominees[at];
        }
        nominees.truncate(live.min(breadth));
        lines.clear();
        for &index in nominees.iter() {
            let (normal, offset) = self.plan.estimate(self.spans[index as usize].face);
            lines.push(normal, offset);
        }
        let shapes = self.spans.iter().map(|span| (&span.ends[..], span.weight));
        for (tally, &index) in lines.tally(shapes, self.plan.margins).zip(nominees.iter()) {
            let span = &self.spans[index as usize];
            if tally.back > 0.0 || span.is_two_faced() && (self.descends() || tally.front > 0.0) {
                offers.push(Candidate {
                    splitter: span.face,
                    source: span.face.wall() as u32,
                    tally,
                });
            }
        }
    }

    /// Whether the span at `index` is a reason to divide the set, decided exactly.
    fn hides_another(&mut self, index: usize) -> bool {
        let span = self.spans[index];
        if span.spent {
            return false;
        }
        let (plan, descends) = (self.plan, self.descends());
        let knife = Knife::new(plan, span.face);
        let agrees =
            |other: &Span| !other.is_two_faced() && plan.line(other.face).runs_with(&knife.line);
        let mut in_line = 0;
        let hides = self.spans.iter().any(|other| match knife.heights(other) {
            [0.0, 0.0] => {
                in_line += 1;
                descends && !agrees(other)
            }
            [from, to] => from < 0.0 || to < 0.0 || span.is_two_faced(),
        });
        if !hides && in_line > 1 {
            // Without this, a long wall in many parts would take quadratic time.
            for other in &mut self.spans {
                other.spent |= knife.heights(other) == [0.0; 2] && agrees(other);
            }
        }
        self.spans[index].spent = !hides;
        hides
    }

    fn first_to_hide(&mut self, mut indices: impl Iterator<Item = usize>) -> Option<Face> {
        indices.find(|&index| self.hides_another(index)).map(|index| self.spans[index].face)
    }

    /// The earliest span in the caller's splitter order that hides another.
    fn ordered_splitter(&mut self, scratch: &mut Scratch) -> Option<Face> {
        let rank = |&index: &u32| self.plan.ranks[self.spans[index as usize].face.wall()];
        scratch.nominees.clear();
        scratch
            .nominees
            .extend((0..self.spans.len() as u32).filter(|index| rank(index) < u32::MAX));
        scratch.nominees.sort_by_key(rank);
        self.first_to_hide(scratch.nominees.iter().map(|&index| index as usize))
    }

    /// Whether there are spans on both sides of a face's line.
    fn lies_across(&self, face: Face) -> bool {
        let knife = Knife::new(self.plan, face);
        let heights = || self.spans.iter().flat_map(|span| knife.heights(span));
        heights().any(|height| height > 0.0) && heights().any(|height| height < 0.0)
    }

    /// In a convex set, a face whose region is not the one that keeps the space.
    ///
    /// Only an unclosed sector or a mapping trick makes one. Its own line parts it from the rest:
    /// it goes behind that line, where there is no space that anything else could claim.
    fn stray_face(&mut self) -> Option<Face> {
        let region = |span: &Span| self.plan.region(span.face);
        let first = region(self.spans.first()?);
        self.spans.iter().find(|span| region(span) != first)?;
        // A wall with one region on both sides says nothing of the space that it stands in.
        let claim = |span: &&Span| {
            (
                region(span) != self.plan.region(span.face.reversed()),
                span.length_squared().to_bits(),
            )
        };
        let keeper = region(self.spans.iter().max_by_key(claim)?);
        let stray = self.spans.iter().find(|span| region(span) != keeper)?.face;
        self.keeper = keeper;
        Some(stray)
    }
}

impl Soup for WallSoup<'_> {
    const RATES: Rates = Rates::WALLS;

    type Splitter = Face;
    type Partition = Line;
    type Piece = Seg;
    type Label = Option<u32>;
    type Scratch = Scratch;

    fn size(&self) -> usize {
        self.spans.len()
    }

    fn duplicate(&self, scratch: &mut Scratch) -> Self {
        let mut spans = scratch.spare.take();
        spans.extend_from_slice(&self.spans);
        Self { spans, guards: self.guards.clone(), ..*self }
    }

    fn survey(
        &mut self,
        breadth: usize,
        scratch: &mut Scratch,
        offers: &mut Vec<Candidate<Face>>,
    ) -> Option<Face> {
        if !self.plan.ranks.is_empty()
            && let Some(face) = self.ordered_splitter(scratch)
        {
            return Some(face);
        }
        self.offer_sample(breadth, scratch, offers);
        if !self.guards.winnow(self.plan, offers) && self.spans.len() > breadth {
            offers.clear();
            self.offer_sample(GUARDED_BREADTH, scratch, offers);
            self.guards.winnow(self.plan, offers);
        }
        if !offers.is_empty() {
            return None;
        }
        self.first_to_hide(0..self.spans.len())
            .or_else(|| self.descends().then(|| self.stray_face())?)
            .or_else(|| self.guards.divider(self.plan, |face| self.lies_across(face)))
    }

    fn divide(
        self,
        splitter: Face,
        scratch: &mut Scratch,
        settled: &mut Vec<Seg>,
    ) -> (Line, [Self; 2]) {
        let (descends, Self { plan, mut spans, keeper, guards }) = (self.descends(), self);
        let knife = Knife::new(plan, splitter);
        let Scratch { spare, awkward, trays, .. } = scratch;
        let mut behind = spare.take();
        behind.reserve(spans.len());
        awkward.clear();
        knife.sift(&mut spans, &mut behind, awkward, trays);
        let mut halves = [spans, behind];
        for span in awkward.iter() {
            let [from, to] = knife.heights(span);
            let (ahead, behind) = (from.max(to) > 0.0, from.min(to) < 0.0);
            if ahead != behind {
                halves[usize::from(behind)].push(*span);
            } else if ahead {
                let [first, second] = knife.cut(*span);
                halves[usize::from(from < 0.0)].push(first);
                halves[usize::from(to < 0.0)].push(second);
            } else if descends {
                for mut face in span.faces() {
                    let stray = keeper.is_some() && plan.region(face.face) != keeper;
                    let in_front = plan.line(face.face).runs_with(&knife.line) && !stray;
                    face.spent = true;
                    halves[usize::from(!in_front)].push(face);
                }
            } else {
                span.settle(plan, settled);
            }
        }
        let ([front, back], [before, behind]) = (halves, guards.divide(&knife.line));
        let half = |spans, guards| Self { plan, spans, keeper: None, guards };
        (knife.line, [half(front, before), half(back, behind)])
    }

    fn into_leaf(mut self, scratch: &mut Scratch, settled: &mut Vec<Seg>) -> Option<u32> {
        let region = self.spans.first().and_then(|span| self.plan.region(span.face));
        self.spans.drain(..).for_each(|span| span.settle(self.plan, settled));
        scratch.spare.give(self.spans);
        region
    }
}
