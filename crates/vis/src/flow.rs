//! The flow of sight out of one source, until no patch grows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use drova_geom::Vec3;
use fearless_simd::{Level, Simd, dispatch, f32x8, prelude::*};

use crate::GRAZE;
use crate::beam::{Beam, Window};
use crate::gate::{Gate, Reach};
use crate::graph::{Graph, Source, Way};
use crate::patches::Patches;

/// What is known of a way, unless it is the place of its patches.
const UNTRIED: u32 = u32::MAX;
const SHUT: u32 = u32::MAX - 1;
const UNLIT: u32 = u32::MAX - 2;

/// Scratch memory.
pub(crate) struct Flow {
    states: Vec<u32>,
    tried: Vec<Way>,
    lit: Vec<(Way, Patches)>,
    /// The places of those that have grown since they were passed on, nearest the source first.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Flow {
    pub fn new(graph: &Graph) -> Self {
        let states = vec![UNTRIED; graph.ways()];
        Self { states, tried: Vec::new(), lit: Vec::new(), queue: BinaryHeap::new() }
    }

    /// The ways that may be seen through a source.
    pub fn run(
        &mut self,
        level: Level,
        graph: &Graph,
        source: &Source,
    ) -> impl Iterator<Item = Way> {
        self.tried.drain(..).for_each(|way| self.states[way.index()] = UNTRIED);
        self.lit.clear();
        dispatch!(level, simd => self.spread(simd, graph, source));
        self.lit.iter().map(|&(way, _)| way)
    }

    /// The parts of those ways that the last run lit.
    pub fn patches(&self) -> impl Iterator<Item = (Way, Reach)> {
        self.lit.iter().flat_map(|(way, patches)| patches.all().iter().map(|&patch| (*way, patch)))
    }

    #[inline(always)]
    fn spread<S: Simd>(&mut self, simd: S, graph: &Graph, source: &Source) {
        let eye = Window::new(&source.gate, source.gate.whole.simd_into(simd));
        for &way in &source.ways {
            self.tried.push(way);
            self.light(way, graph.gate(way), graph.gate(way).whole.simd_into(simd), &source.gate);
        }
        while let Some(Reverse(key)) = self.queue.pop() {
            let place = key as u32 as usize;
            let way = self.lit[place].0;
            if graph.onward(way).is_empty() {
                continue;
            }
            while let Some(patch) = self.lit[place].1.take_grown() {
                let pass = Window::new(graph.gate(way), patch.simd_into(simd));
                let beam = Beam::new(&eye, source.sign, &pass, way.sign());
                for &next in graph.onward(way) {
                    let gate = graph.gate(next);
                    if self.states[next.index()] == UNTRIED {
                        let is_facing = source.is_behind(&eye, gate, next.sign());
                        self.states[next.index()] = if is_facing { UNLIT } else { SHUT };
                        self.tried.push(next);
                    }
                    if self.states[next.index()] != SHUT
                        && let Some(part) = beam.clip(gate, next.sign())
                        && let Some(part) = part.clip(source.ahead(gate, next.sign()))
                    {
                        self.light(next, gate, gate.reach(&part), &source.gate);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn light<S: Simd>(&mut self, way: Way, gate: &Gate, patch: f32x8<S>, source: &Gate) {
        let state = &mut self.states[way.index()];
        if *state >= UNLIT {
            *state = self.lit.len() as u32;
            self.lit.push((way, Patches::default()));
        }
        let patches = &mut self.lit[*state as usize].1;
        let was_queued = patches.has_grown();
        patches.add(gate, patch);
        if patches.has_grown() && !was_queued {
            self.queue.push(gate.turn(source, *state));
        }
        if gate.is_filled_by(patch) {
            *state = SHUT;
        }
    }
}

impl Source {
    /// Whether any of it is behind a gate that is crossed towards `sign`.
    #[inline(always)]
    fn is_behind<S: Simd>(&self, eye: &Window<'_, S>, gate: &Gate, sign: f32) -> bool {
        let depth = self.gate.height_over(gate) * -sign + self.leeway(gate, sign);
        eye.octagon.heights(depth.into()).simd_gt(GRAZE).any_true()
    }

    /// The line on a gate beyond which it is in front of the source.
    #[inline(always)]
    fn ahead(&self, gate: &Gate, sign: f32) -> [f32; 3] {
        (gate.height_over(&self.gate) * self.sign + self.leeway(gate, sign)).into()
    }

    #[inline(always)]
    fn leeway(&self, gate: &Gate, sign: f32) -> Vec3 {
        Vec3::new(0.0, 0.0, gate.leeway(&self.gate, self.sign * sign))
    }
}
