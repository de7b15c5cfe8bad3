//! The flow of sight over a floor plan, where it can be exact.
//!
//! Turn any sight line about one end, and in time it touches a corner: of the group at its other
//! end, or of a wall on the way. So sight need flow only out of corners, in the directions that
//! touch them, and from a point a wedge passes each portal with nothing lost or gained.

mod corner;
mod wedge;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use drova_geom::DVec2;
use drova_report::{Cancelled, Progress};
use fixedbitset::{Block, FixedBitSet};
use rayon::prelude::*;

use self::corner::CornerFlow;

const WALL: u32 = u32::MAX;

/// How many edges are taken at a time, by one thread.
const BATCH: usize = 512;

/// One side of a cell.
struct HalfEdge {
    end: DVec2,
    next: u32,
    previous: u32,
    /// The edge that runs the other way in the next cell.
    twin: u32,
    group: u32,
}

/// Convex cells that meet edge to edge, in groups such as Doom's sectors.
#[derive(Default)]
pub struct FloorPlan {
    edges: Vec<HalfEdge>,
}

impl FloorPlan {
    /// Adds a cell, as its edges in clockwise order. Each is its end and, unless it is a wall, the
    /// number of the edge that runs the other way in the next cell. Edges are numbered as they are added.
    pub fn add_cell(
        &mut self,
        group: u32,
        edges: impl ExactSizeIterator<Item = (DVec2, Option<u32>)>,
    ) {
        let (first, count) = (self.edges.len() as u32, edges.len() as u32);
        self.edges.extend((0..).zip(edges).map(|(at, (end, twin))| HalfEdge {
            end,
            next: first + (at + 1) % count,
            previous: first + (at + count - 1) % count,
            twin: twin.unwrap_or(WALL),
            group,
        }));
    }

    /// For each of so many groups, those that it sees through a gap of any width.
    ///
    /// # Panics
    ///
    /// If a cell names a group that there is not, or an edge is not its twin's twin.
    pub fn visible_sets(
        &self,
        groups: usize,
        progress: Progress<'_>,
    ) -> Result<Vec<FixedBitSet>, Cancelled> {
        let pairs = SeenPairs::new(groups);
        (0..groups as u32).for_each(|group| pairs.add(group, group));
        for (number, edge) in (0..).zip(&self.edges).filter(|(_, edge)| edge.twin != WALL) {
            assert!(self.edge(edge.twin).twin == number, "edge {number} is not its twin's twin");
            pairs.add(edge.group, self.edge(edge.twin).group);
        }
        let batches = self.edges.len().div_ceil(BATCH);
        (0..batches).into_par_iter().try_for_each_init(CornerFlow::default, |flow, batch| {
            for edge in (batch * BATCH..self.edges.len()).take(BATCH) {
                flow.run(self, edge as u32, &pairs);
                progress.check()?;
            }
            progress.part(1, batches).finish();
            Ok(())
        })?;
        let row = |row: &[AtomicUsize]| {
            FixedBitSet::with_capacity_and_blocks(groups, row.iter().map(|word| word.load(Relaxed)))
        };
        pairs.words.chunks(pairs.width).map(|words| progress.check().map(|()| row(words))).collect()
    }

    #[inline]
    fn edge(&self, number: u32) -> &HalfEdge {
        &self.edges[number as usize]
    }
}

/// A bit for each pair of groups. Bits are only set, so threads may come in any order.
struct SeenPairs {
    words: Vec<AtomicUsize>,
    width: usize,
}

impl SeenPairs {
    const BITS: usize = Block::BITS as usize;

    fn new(groups: usize) -> Self {
        let width = groups.div_ceil(Self::BITS).max(1);
        Self { words: (0..groups * width).map(|_| AtomicUsize::new(0)).collect(), width }
    }

    #[inline]
    fn add(&self, a: u32, b: u32) {
        let places = [(a, b as usize), (b, a as usize)].map(|(row, column)| {
            (row as usize * self.width + column / Self::BITS, 1 << (column % Self::BITS))
        });
        if self.words[places[0].0].load(Relaxed) & places[0].1 == 0 {
            places.iter().for_each(|&(word, bit)| _ = self.words[word].fetch_or(bit, Relaxed));
        }
    }
}
