//! What a few cells see, which tells what vis will cost and what it will hide.

use drova_report::{Cancelled, Progress};
use fearless_simd::Level;
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use crate::Portal;
use crate::flow::PortalFlow;
use crate::graph::PortalGraph;

/// A flow ends in a flood after so many clips for each directed portal, which only curved shells reach.
const CLIPS_FOR_A_PORTAL: usize = 16;

/// A level's portals, ready to flow from any of its cells.
pub struct Sampler(PortalGraph);

/// The flows from one cell.
pub struct Sample {
    /// The cells that may be seen. There are a few more than in its PVS.
    pub seen: FixedBitSet,
    /// How many portals were clipped, which is what the time goes with.
    pub clips: usize,
}

impl Sampler {
    /// # Panics
    ///
    /// If a portal names a cell that there is not.
    pub fn new(
        cells: usize,
        portals: &[Portal],
        progress: Progress<'_>,
    ) -> Result<Self, Cancelled> {
        PortalGraph::new(cells, portals, progress).map(Self)
    }

    /// One for each of some cells.
    pub fn look_from(
        &self,
        cells: &[usize],
        progress: Progress<'_>,
    ) -> Result<Vec<Sample>, Cancelled> {
        let (level, most_clips) = (Level::new(), self.0.portals() * CLIPS_FOR_A_PORTAL);
        let look = |flow: &mut PortalFlow<'_>, &cell: &usize| {
            let sample = flow.cells_seen(level, &[cell], most_clips, |_| true);
            progress.check().map(|()| sample)
        };
        cells.par_iter().map_init(|| PortalFlow::new(&self.0, progress), look).collect()
    }
}
