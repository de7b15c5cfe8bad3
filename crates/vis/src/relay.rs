//! A second flow, of sets alone: what is seen through a chain of portals is seen from each of them.
//!
//! An octagon forgets which way sight came, and the views from the portals on the way remember some of it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::{Level, dispatch};
use fixedbitset::{Block, FixedBitSet};

use crate::graph::{Graph, Way};

/// What the first flow lit from one way.
pub(crate) struct View {
    ways: FixedBitSet,
    cells: FixedBitSet,
}

impl View {
    pub fn new(graph: &Graph, lit: impl Iterator<Item = Way>) -> Self {
        let [mut ways, mut cells] = [graph.ways(), graph.cells()].map(FixedBitSet::with_capacity);
        for way in lit {
            ways.insert(way.index());
            cells.insert(graph.end(way));
        }
        Self { ways, cells }
    }
}

const UNREACHED: u32 = u32::MAX;

/// Scratch memory.
pub(crate) struct Relay {
    /// For each way, its place among those reached.
    places: Vec<u32>,
    /// Each with whether it is in the queue.
    reached: Vec<(Way, bool)>,
    /// For each of those, a row of the cells that may still be seen beyond it.
    rows: Vec<Block>,
    passed: Vec<Block>,
    queue: BinaryHeap<Reverse<u64>>,
}

impl Relay {
    pub fn new(graph: &Graph) -> Self {
        Self {
            places: vec![UNREACHED; graph.ways()],
            reached: Vec::new(),
            rows: Vec::new(),
            passed: Vec::new(),
            queue: BinaryHeap::new(),
        }
    }

    /// Those ways of a source's view that some chain bears out.
    pub fn run(
        &mut self,
        level: Level,
        graph: &Graph,
        views: &[View],
        source: Way,
    ) -> impl Iterator<Item = Way> {
        self.reached.drain(..).for_each(|(way, _)| self.places[way.index()] = UNREACHED);
        self.rows.clear();
        self.rows.extend(views[source.index()].cells.as_slice());
        self.reached.push((source, true));
        self.queue.push(Reverse(0));
        dispatch!(level, _ => self.spread(graph, views, source));
        self.reached.iter().map(|&(way, _)| way)
    }

    #[inline(always)]
    fn spread(&mut self, graph: &Graph, views: &[View], source: Way) {
        let (width, lit) = (self.rows.len(), &views[source.index()].ways);
        while let Some(Reverse(key)) = self.queue.pop() {
            let place = key as u32 as usize;
            self.reached[place].1 = false;
            self.passed.clear();
            self.passed.extend(&self.rows[place * width..][..width]);
            for &next in graph.onward(self.reached[place].0) {
                if !lit[next.index()] || !has(&self.passed, graph.end(next)) {
                    continue;
                }
                if self.places[next.index()] == UNREACHED {
                    if !views[next.reversed().index()].ways[source.reversed().index()] {
                        continue;
                    }
                    self.places[next.index()] = self.reached.len() as u32;
                    self.reached.push((next, false));
                    self.rows.resize(self.rows.len() + width, 0);
                }
                let place = self.places[next.index()];
                let row = &mut self.rows[place as usize * width..][..width];
                if add_common(row, &self.passed, views[next.index()].cells.as_slice())
                    && !std::mem::replace(&mut self.reached[place as usize].1, true)
                {
                    self.queue.push(graph.gate(next).turn(graph.gate(source), place));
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
