//! Portals in, visible sets out.
//!
//! Sight is followed out of each portal in turn. No chains of portals are listed, as they multiply.
//! Instead each portal that is reached keeps a few octagons, which only grow, around the parts of
//! it that sight gets to. The planes that separate one from the source bound what is seen beyond
//! (Teller, "Computing the antipenumbra of an area light source", 1992).
//!
//! Internal to `drova`, which alone is stable.

mod flat_winding;
pub mod floor_plan;
mod flow;
mod graph;
mod reached;
mod sample;
mod separators;
mod simd_winding;
mod tolerance;
mod visible_parts;

use drova_geom::DVec3;
use drova_report::{Cancelled, Progress};
use fearless_simd::Level;
pub use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use self::flow::PortalFlow;
use self::graph::PortalGraph;
pub use self::sample::{Sample, Sampler};
pub use self::visible_parts::{VisiblePart, visible_parts};

/// Cells flow in so many waves, and no flow enters a cell that an earlier wave found not to see it.
/// More waves hide a little more, and leave threads idle more often.
const WAVES: usize = 16;

/// For each so many directed portals in the level, a fast flow clips one before it floods the rest.
/// That keeps it quicker than a test of every portal against every other, as other tools' fast vis is.
const PORTALS_FOR_A_FAST_CLIP: usize = 20;
const LEAST_FAST_CLIPS: usize = 128;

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
    /// Larger where much is in view, so that open levels take no longer than closed ones.
    Fast,
    /// The tightest.
    #[default]
    Full,
}

/// For each of so many cells, those that may be seen from it: its PVS.
///
/// If `progress` is cancelled, it returns at once with every cell in every set.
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
    sets_of_groups(cells, &each_alone(cells), portals, quality, progress)
}

/// Like [`visible_sets`], but sight flows once out of each group of cells, whose numbers rise. Two
/// cells stay in each other's sets if the group of each sees the other, and a cell in no group is
/// taken to see everything.
pub fn sets_of_groups(
    cells: usize,
    groups: &[Vec<usize>],
    portals: &[Portal],
    quality: Quality,
    progress: Progress<'_>,
) -> Vec<FixedBitSet> {
    let graph = PortalGraph::new(cells, portals, progress);
    let sets = graph.and_then(|graph| sets_with(Level::new(), &graph, groups, quality, progress));
    sets.unwrap_or_else(|Cancelled| vec![every_cell(cells); cells])
}

/// Hard cells lie together, so they are taken out of order: each wave is then spread over the level,
/// and the share that is done is a fair guide to the time left.
fn each_alone(cells: usize) -> Vec<Vec<usize>> {
    let mut groups: Vec<_> = (0..cells).map(|cell| vec![cell]).collect();
    groups.sort_unstable_by_key(|group| group[0].reverse_bits());
    groups
}

fn every_cell(cells: usize) -> FixedBitSet {
    let mut all = FixedBitSet::with_capacity(cells);
    all.insert_range(..);
    all
}

fn sets_with(
    level: Level,
    graph: &PortalGraph,
    groups: &[Vec<usize>],
    quality: Quality,
    progress: Progress<'_>,
) -> Result<Vec<FixedBitSet>, Cancelled> {
    let most_clips = match quality {
        Quality::Fast => (graph.portals() / PORTALS_FOR_A_FAST_CLIP).max(LEAST_FAST_CLIPS),
        Quality::Full => usize::MAX,
    };
    // Each cell has the first of the sets until its group has flowed.
    let (mut sets, mut set_of) = (vec![every_cell(graph.cells())], vec![0; graph.cells()]);
    for wave in groups.chunks(groups.len().div_ceil(WAVES).max(1)) {
        let see = |flow: &mut PortalFlow<'_>, group: &Vec<usize>| {
            let may_see = |other: usize| group.iter().any(|&cell| sets[set_of[other]][cell]);
            let Sample { seen, .. } = flow.cells_seen(level, group, most_clips, may_see);
            progress.check()?;
            progress.part(1, groups.len()).finish();
            Ok(seen)
        };
        let all = wave.par_iter().with_max_len(4);
        let seen: Vec<_> =
            all.map_init(|| PortalFlow::new(graph, progress), see).collect::<Result<_, _>>()?;
        for (group, seen) in wave.iter().zip(seen) {
            group.iter().for_each(|&cell| set_of[cell] = sets.len());
            sets.push(seen);
        }
    }
    // Sight is mutual, and the flows in the two directions overestimate it differently.
    let mutual = |(cell, &own): (usize, &usize)| {
        let mut both = sets[own].clone();
        sets[own].ones().for_each(|other| both.set(other, sets[set_of[other]][cell]));
        progress.check().map(|()| both)
    };
    set_of.par_iter().enumerate().map(mutual).collect()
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
    fn a_group_hides_what_none_of_its_cells_sees_and_a_cell_in_none_hides_only_what_groups_do() {
        // A corridor that turns back on itself: east, east, north, west, west.
        let window = |centre: DVec3, out: DVec3, cells| {
            let (u, v) = (DVec3::Z.cross(out), DVec3::Z);
            Portal::new([u + v, v - u, -u - v, u - v].map(|corner| centre * 64.0 + corner), cells)
        };
        let (x, y) = (DVec3::X, DVec3::Y);
        let ways = [(x, x), (x * 2.0, x), (x * 2.5 + y * 0.5, y), (x * 2.0 + y, -x), (x + y, -x)];
        let portals =
            Vec::from_iter((0..).zip(ways).map(|(at, it)| window(it.0, it.1, [at + 1, at])));
        let sets = sets_of_groups(6, &[vec![0, 1]], &portals, Quality::Full, Progress::default());
        let rows = Vec::from_iter(sets.iter().map(|set| Vec::from_iter(set.ones())));
        assert_eq!([&rows[0], &rows[1]], [&[0, 1, 2, 3]; 2]);
        assert_eq!((&rows[3][..], &rows[5][..]), (&[0, 1, 2, 3, 4, 5][..], &[2, 3, 4, 5][..]));
    }

    #[test]
    fn every_instruction_set_gives_the_same_sets() {
        let (progress, best) = (Progress::default(), Level::new());
        let graph = PortalGraph::new(216, &windows(6), progress).unwrap();
        let sets =
            |level| sets_with(level, &graph, &each_alone(216), Quality::Full, progress).unwrap();
        let expected = sets(Level::baseline());
        assert!(expected.iter().any(|set| (20..200).contains(&set.count_ones(..))));
        let levels = std::iter::once(best);
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = levels
            .chain(best.as_sse4_2().map(Level::Sse4_2))
            .chain(best.as_avx2().map(Level::Avx2));
        assert!(levels.map(sets).all(|own| own == expected));
    }
}
