//! Portals in, visible sets out.
//!
//! Sight is followed out of each portal in turn. No chains of portals are listed, as they multiply.
//! Instead each portal that is reached keeps a few octagons, which only grow, around the parts of
//! it that sight gets to. The planes that separate one from the source bound what is seen beyond
//! (Teller, "Computing the antipenumbra of an area light source", 1992).

mod beam;
mod flow;
mod gate;
mod graph;
mod outline;
mod patches;

use drova_geom::DVec3;
use drova_report::Progress;
use fearless_simd::Level;
pub use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use self::flow::Flow;
use self::graph::Graph;

/// Sight that gets no further than this past an edge only grazes it.
const GRAZE: f32 = 1.0 / 128.0;

/// An opening between two convex cells.
#[derive(Clone, Debug)]
pub struct Portal {
    corners: Vec<DVec3>,
    cells: [usize; 2],
}

impl Portal {
    /// A convex polygon that runs anticlockwise seen from the front, and the cells in front and behind.
    pub fn new(corners: impl IntoIterator<Item = DVec3>, cells: [usize; 2]) -> Self {
        Self { corners: corners.into_iter().collect(), cells }
    }
}

/// How tight the sets are. Either way, whatever can be seen is in them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// A little larger, and sooner.
    Fast,
    /// The tightest.
    #[default]
    Full,
}

/// For each of so many cells, those that may be seen from it.
///
/// # Panics
///
/// If a portal names a cell that there is not.
pub fn visible_sets(
    cells: usize,
    portals: &[Portal],
    quality: Quality,
    progress: Progress<'_>,
) -> Vec<FixedBitSet> {
    sets_with(Level::new(), &Graph::new(cells, portals), quality, progress)
}

fn sets_with(
    level: Level,
    graph: &Graph,
    quality: Quality,
    progress: Progress<'_>,
) -> Vec<FixedBitSet> {
    let seen_from = |flow: &mut Flow, cell: usize| {
        let mut seen = FixedBitSet::with_capacity(graph.cells());
        seen.insert(cell);
        for source in graph.sources(cell, quality) {
            flow.run(level, graph, &source).for_each(|way| seen.insert(graph.end(way)));
        }
        progress.part(1, graph.cells()).finish();
        (cell, seen)
    };
    // Hard cells lie together. Scattered, the share that is done is a fair guide to the time left.
    let mut order: Vec<_> = (0..graph.cells()).collect();
    order.sort_by_key(|cell| cell.reverse_bits());
    let jobs = order.into_par_iter().with_max_len(8);
    let mut sets: Vec<_> = jobs.map_init(|| Flow::new(graph), seen_from).collect();
    sets.sort_by_key(|&(cell, _)| cell);
    // Sight is mutual, and each way has its own slack.
    let mutual = |(cell, seen): &(usize, FixedBitSet)| {
        let mut both = seen.clone();
        seen.ones().for_each(|other| both.set(other, sets[other].1[*cell]));
        both
    };
    sets.par_iter().map(mutual).collect()
}
