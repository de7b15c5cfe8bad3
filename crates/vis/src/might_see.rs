//! A second flow, of `mightsee` sets alone: what is seen through a chain of portals must be seen
//! from each of them.
//!
//! An octagon forgets which portals sight came through. Their own visible sets put some of that back.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch};
use fixedbitset::{Block, FixedBitSet};

use crate::graph::{DirectedPortal, PortalGraph};

/// What the first flow reached from one portal.
pub(crate) struct PortalVis {
    portals: FixedBitSet,
    cells: FixedBitSet,
}

impl PortalVis {
    pub fn new(graph: &PortalGraph, first_flow: impl Iterator<Item = DirectedPortal>) -> Self {
        let [mut portals, mut cells] =
            [graph.portals(), graph.cells()].map(FixedBitSet::with_capacity);
        for portal in first_flow {
            portals.insert(portal.index());
            cells.insert(graph.end(portal));
        }
        Self { portals, cells }
    }
}

const UNREACHED: u32 = u32::MAX;

/// Memory that one thread reuses from source to source.
#[derive(Default)]
pub(crate) struct MightSeeFlow {
    /// For each portal, its index among those reached.
    indices: Vec<u32>,
    /// Each with whether it is in the queue.
    reached: Vec<(DirectedPortal, bool)>,
    /// For each of those, a row of the cells that may still be seen beyond it.
    might_see: Vec<Block>,
    passed: Vec<Block>,
    queue: BinaryHeap<Reverse<u64>>,
}

impl MightSeeFlow {
    /// Of the cells that the first flow reached from a source, those that some chain leads to.
    pub fn run(
        &mut self,
        level: Level,
        graph: &PortalGraph,
        portal_vis: &[PortalVis],
        source: DirectedPortal,
    ) -> impl Iterator<Item = usize> {
        self.indices.resize(graph.portals(), UNREACHED);
        self.reached.drain(..).for_each(|(portal, _)| self.indices[portal.index()] = UNREACHED);
        self.might_see.clear();
        self.might_see.extend(portal_vis[source.index()].cells.as_slice());
        self.reached.push((source, true));
        self.queue.push(Reverse(0));
        dispatch!(level, _ => self.flood(graph, portal_vis, source));
        self.reached.iter().map(|&(portal, _)| graph.end(portal))
    }

    #[inline(always)]
    fn flood(&mut self, graph: &PortalGraph, portal_vis: &[PortalVis], source: DirectedPortal) {
        let (width, first_flow) = (self.might_see.len(), &portal_vis[source.index()].portals);
        while let Some(Reverse(key)) = self.queue.pop() {
            let index = key as u32 as usize;
            self.reached[index].1 = false;
            self.passed.clear();
            self.passed.extend(&self.might_see[index * width..][..width]);
            for &next in graph.onward(self.reached[index].0) {
                if !first_flow[next.index()] || !has(&self.passed, graph.end(next)) {
                    continue;
                }
                if self.indices[next.index()] == UNREACHED {
                    if !portal_vis[next.reversed().index()].portals[source.reversed().index()] {
                        continue;
                    }
                    self.indices[next.index()] = self.reached.len() as u32;
                    self.reached.push((next, false));
                    self.might_see.resize(self.might_see.len() + width, 0);
                }
                let index = self.indices[next.index()];
                let row = &mut self.might_see[index as usize * width..][..width];
                if add_common(row, &self.passed, portal_vis[next.index()].cells.as_slice())
                    && !std::mem::replace(&mut self.reached[index as usize].1, true)
                {
                    self.queue.push(graph.winding(next).queue_key(graph.winding(source), index));
                }
            }
        }
    }
}

#[inline(always)]
fn has(row: &[Block], cell: usize) -> bool {
    row[cell / Block::BITS as usize] >> (cell % Block::BITS as usize) & 1 == 1
}

/// Adds to a row what two others share, and says whether any of that was new.
#[inline(always)]
fn add_common(row: &mut [Block], a: &[Block], b: &[Block]) -> bool {
    let mut new = 0;
    for (own, (a, b)) in row.iter_mut().zip(a.iter().zip(b)) {
        new |= a & b & !*own;
        *own |= a & b;
    }
    new != 0
}
