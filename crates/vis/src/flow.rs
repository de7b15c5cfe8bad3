//! The flow of sight out of one source, until it reaches nothing more.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use drova_geom::Vec3;
use drova_report::Progress;
use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};
use fixedbitset::FixedBitSet;

use crate::Sample;
use crate::flat_winding::FlatWinding;
use crate::graph::{DirectedPortal, PortalGraph, SourcePortal};
use crate::reached::ReachedArea;
use crate::separators::{PortalPart, Separators};
use crate::tolerance::ON_EPSILON;

/// The states of a portal, besides its index among those reached. A closed one faces away from the
/// source, or is reached all over.
const UNTRIED: u32 = u32::MAX;
const CLOSED: u32 = u32::MAX - 1;
const UNREACHED: u32 = u32::MAX - 2;

/// One thread's flow, which keeps its memory from source to source.
pub(crate) struct PortalFlow<'a> {
    graph: &'a PortalGraph,
    progress: Progress<'a>,
    states: Vec<u32>,
    tried: Vec<DirectedPortal>,
    reached: Vec<(DirectedPortal, ReachedArea)>,
    /// The indices of those that have grown since they were passed on, nearest the source first.
    queue: BinaryHeap<Reverse<u64>>,
    /// The cells that a flood has entered, as a set and in order.
    is_flooded: FixedBitSet,
    flooded: Vec<usize>,
}

impl<'a> PortalFlow<'a> {
    pub fn new(graph: &'a PortalGraph, progress: Progress<'a>) -> Self {
        let (states, queue) = (vec![UNTRIED; graph.portals()], BinaryHeap::new());
        let (tried, reached, flooded) = Default::default();
        let is_flooded = FixedBitSet::with_capacity(graph.cells());
        Self { graph, progress, states, tried, reached, queue, is_flooded, flooded }
    }

    /// What may be seen through a source, or only some of it if the job is cancelled.
    pub fn portals_reached(
        &mut self,
        level: Level,
        source: &SourcePortal,
    ) -> &[(DirectedPortal, ReachedArea)] {
        dispatch!(level, simd => self.flow(simd, source, usize::MAX, |_| true));
        &self.reached
    }

    /// The cells that may be seen from some, through none but those that they `may_see`. A flow that
    /// has clipped so many portals floods the rest of the way.
    pub fn cells_seen(
        &mut self,
        level: Level,
        cells: &[usize],
        most_clips: usize,
        may_see: impl Fn(usize) -> bool + Copy,
    ) -> Sample {
        let (mut seen, mut clips) = (FixedBitSet::with_capacity(self.graph.cells()), 0);
        seen.extend(cells.iter().copied());
        for source in &self.graph.sources(cells) {
            if seen.is_full() {
                break;
            }
            clips += dispatch!(level, simd => self.flow(simd, source, most_clips, may_see));
            seen.extend(self.reached.iter().map(|&(portal, _)| self.graph.end(portal)));
            if !self.queue.is_empty() {
                dispatch!(level, simd => self.flood(simd, source, may_see));
                seen.union_with(&self.is_flooded);
            }
        }
        Sample { seen, clips }
    }

    /// Counts its clips. What it has not passed on when it stops is left in the queue.
    #[inline(always)]
    fn flow<S: Simd>(
        &mut self,
        simd: S,
        source: &SourcePortal,
        most_clips: usize,
        may_see: impl Fn(usize) -> bool,
    ) -> usize {
        self.tried.drain(..).for_each(|portal| self.states[portal.index()] = UNTRIED);
        self.reached.clear();
        self.queue.clear();
        let (graph, mut clips) = (self.graph, 0);
        let from = PortalPart::new(&source.winding, source.winding.whole.simd_into(simd));
        for &portal in &source.portals {
            self.tried.push(portal);
            self.reach(portal, graph.winding(portal).whole.simd_into(simd), source);
        }
        while clips <= most_clips
            && let Some(Reverse(key)) = self.queue.pop()
        {
            if self.progress.is_cancelled() {
                self.queue.clear();
                break;
            }
            let index = key as u32 as usize;
            let (portal, mut is_dead_end) = (self.reached[index].0, true);
            for &next in graph.onward(portal) {
                let state = &mut self.states[next.index()];
                if *state == UNTRIED {
                    let is_open = may_see(graph.end(next))
                        && source.is_behind(&from, graph.winding(next), next.sign());
                    *state = if is_open { UNREACHED } else { CLOSED };
                    self.tried.push(next);
                }
                is_dead_end &= *state == CLOSED;
            }
            while !is_dead_end && let Some(octagon) = self.reached[index].1.take_grown() {
                let pass = PortalPart::new(graph.winding(portal), octagon.simd_into(simd));
                let separators = Separators::new(&from, source.sign, &pass, portal.sign());
                clips += graph.onward(portal).len();
                for &next in graph.onward(portal) {
                    let winding = graph.winding(next);
                    if self.states[next.index()] != CLOSED
                        && let Some(part) = separators.clip(winding, next.sign())
                        && let Some(part) = part.clip(source.ahead(winding, next.sign()))
                    {
                        self.reach(next, winding.octagon_around(&part), source);
                    }
                }
            }
        }
        clips
    }

    /// Goes on from the queue through every portal that is in front of the source and faces away from it.
    #[inline(always)]
    fn flood<S: Simd>(&mut self, simd: S, source: &SourcePortal, may_see: impl Fn(usize) -> bool) {
        let Self { graph, queue, reached, is_flooded, flooded, .. } = self;
        let from = PortalPart::new(&source.winding, source.winding.whole.simd_into(simd));
        is_flooded.clear();
        let frontier = queue.drain().map(|Reverse(key)| graph.end(reached[key as u32 as usize].0));
        flooded.extend(frontier.filter(|&cell| !is_flooded.put(cell)));
        while let Some(cell) = flooded.pop() {
            for &exit in graph.exits(cell) {
                let (next, winding) = (graph.end(exit), graph.winding(exit));
                if !is_flooded[next]
                    && may_see(next)
                    && source.is_behind(&from, winding, exit.sign())
                    && winding
                        .outline(simd)
                        .heights(source.ahead(winding, exit.sign()))
                        .simd_gt(ON_EPSILON)
                        .any_true()
                {
                    is_flooded.insert(next);
                    flooded.push(next);
                }
            }
        }
    }

    #[inline(always)]
    fn reach<S: Simd>(&mut self, portal: DirectedPortal, part: f32x8<S>, source: &SourcePortal) {
        let (winding, state) = (self.graph.winding(portal), &mut self.states[portal.index()]);
        if *state >= UNREACHED {
            *state = self.reached.len() as u32;
            self.reached.push((portal, ReachedArea::default()));
        }
        let area = &mut self.reached[*state as usize].1;
        let was_queued = area.has_grown();
        area.add(winding, part);
        if area.has_grown() && !was_queued {
            self.queue.push(winding.queue_key(&source.winding, *state));
        }
        if winding.is_filled_by(part) {
            *state = CLOSED;
        }
    }
}

impl SourcePortal {
    /// Whether any of it is behind a portal that is crossed towards `sign`.
    #[inline(always)]
    fn is_behind<S: Simd>(&self, own: &PortalPart<'_, S>, other: &FlatWinding, sign: f32) -> bool {
        let depth = self.winding.height_over(other) * -sign + self.margin(other, sign);
        own.corners.heights(depth.into()).simd_gt(ON_EPSILON).any_true()
    }

    /// The line on a target beyond which it is in front of the source.
    #[inline(always)]
    fn ahead(&self, winding: &FlatWinding, sign: f32) -> [f32; 3] {
        (winding.height_over(&self.winding) * self.sign + self.margin(winding, sign)).into()
    }

    #[inline(always)]
    fn margin(&self, winding: &FlatWinding, sign: f32) -> Vec3 {
        Vec3::new(0.0, 0.0, winding.margin(&self.winding, self.sign * sign))
    }
}
