//! Portals in, visible sets out.
//!
//! Sight is followed out of each portal in turn. No chains of portals are listed, as they multiply.
//! Instead each portal that is reached keeps a few octagons, which only grow, around the parts of
//! it that sight gets to. The planes that separate one from the source bound what is seen beyond
//! (Teller, "Computing the antipenumbra of an area light source", 1992).
//!
//! Internal to `drova`, which alone is stable.

mod beam;
mod flow;
mod gate;
mod glimpse;
mod graph;
mod outline;
mod patches;
pub mod plan;
mod relay;

use drova_geom::DVec3;
use drova_report::Progress;
use fearless_simd::Level;
pub use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use self::flow::Flow;
pub use self::glimpse::{Glimpse, glimpses};
use self::graph::{Graph, Way};
use self::relay::{Relay, View};

/// Sight that gets no further than this past an edge only grazes it.
const GRAZE: f32 = 1.0 / 128.0;

/// The second flow needs a bit for each pair of ways, which for this many is 32 MiB. Its time grows
/// faster than that of the first, too, so larger levels go without.
const MOST_RELAYED_WAYS: usize = 1 << 14;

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
    let sets = if quality == Quality::Full && graph.ways() <= MOST_RELAYED_WAYS {
        let view = |flow: &mut Flow, way| {
            View::new(graph, flow.run(level, graph, &graph.source(Way(way as u32))))
        };
        let views = scattered(graph.ways(), progress.part(4, 5), || Flow::new(graph), view);
        let seen_from = |relay: &mut Relay, cell| {
            let mut seen = graph.only(cell);
            for &exit in graph.exits(cell) {
                seen.extend(relay.run(level, graph, &views, exit).map(|way| graph.end(way)));
            }
            seen
        };
        scattered(graph.cells(), progress.part(1, 5), || Relay::new(graph), seen_from)
    } else {
        let seen_from = |flow: &mut Flow, cell| {
            let mut seen = graph.only(cell);
            for source in graph.sources(cell, quality) {
                seen.extend(flow.run(level, graph, &source).map(|way| graph.end(way)));
            }
            seen
        };
        scattered(graph.cells(), progress, || Flow::new(graph), seen_from)
    };
    // Sight is mutual, and each way has its own slack.
    let mutual = |(cell, seen): (usize, &FixedBitSet)| {
        let mut both = seen.clone();
        seen.ones().for_each(|other| both.set(other, sets[other][cell]));
        both
    };
    sets.par_iter().enumerate().map(mutual).collect()
}

/// Does so many jobs on all threads. Hard ones lie together, so they are taken out of order: the
/// share that is done is then a fair guide to the time left.
fn scattered<S, T: Send>(
    count: usize,
    progress: Progress<'_>,
    scratch: impl Fn() -> S + Send + Sync,
    job: impl Fn(&mut S, usize) -> T + Sync,
) -> Vec<T> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_unstable_by_key(|number| number.reverse_bits());
    let done = order.into_par_iter().with_max_len(16).map_init(scratch, |scratch, number| {
        let result = job(scratch, number);
        progress.part(1, count).finish();
        (number, result)
    });
    let mut done: Vec<_> = done.collect();
    done.sort_unstable_by_key(|&(number, _)| number);
    done.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A block of cubes, of which some neighbours share a slanted window.
    fn windows(side: usize) -> Vec<Portal> {
        let (mut rng, mut portals) = (fastrand::Rng::with_seed(1), Vec::new());
        for (cell, axis) in (0..side.pow(3)).flat_map(|cell| [0, 1, 2].map(|axis| (cell, axis))) {
            let place = [0, 1, 2].map(|axis| cell / side.pow(axis) % side);
            let [out, u, v] = [0, 1, 2].map(|next| DVec3::AXES[(axis + next) % 3] * 32.0);
            let centre = DVec3::from(place.map(|at| at as f64 * 64.0)) + out;
            let corners = [u + v, v - u, -u - v, u - v]
                .map(|corner| centre + corner * (0.5 + rng.f64() / 2.0));
            if place[axis] + 1 < side && rng.f64() < 0.7 {
                portals.push(Portal::new(corners, [cell + side.pow(axis as u32), cell]));
            }
        }
        portals
    }

    #[test]
    fn every_instruction_set_gives_the_same_sets() {
        let (graph, best) = (Graph::new(216, &windows(6)), Level::new());
        let sets = |level| sets_with(level, &graph, Quality::Full, Progress::default());
        let expected = sets(Level::baseline());
        assert!(expected.iter().any(|set| (20..200).contains(&set.count_ones(..))));
        assert!(sets(best) == expected);
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        for level in [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)]
            .into_iter()
            .flatten()
        {
            assert!(sets(level) == expected);
        }
    }
}
