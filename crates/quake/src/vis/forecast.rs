//! What a full vis would take and give, going by the flows from a few clusters.

use drova_formats::quake::portals::Portal;
use drova_report::{Cancelled, Progress};
use drova_vis::Sampler;

use super::for_flow;

const TRIALS: usize = 12;

pub(crate) struct Forecast {
    /// How many portals it would clip, which is what its time goes with.
    pub clips: usize,
    /// The share of the clusters that one sees.
    pub share_seen: f64,
}

impl Forecast {
    pub fn of(
        clusters: usize,
        portals: &[Portal],
        progress: Progress<'_>,
    ) -> Result<Self, Cancelled> {
        let trials = (0..TRIALS).map(|at| (2 * at + 1) * clusters / (2 * TRIALS));
        let trials: Vec<_> = trials.filter(|&trial| trial < clusters).collect();
        let samples =
            Sampler::new(clusters, &for_flow(portals), progress)?.look_from(&trials, progress)?;
        let clips: usize = samples.iter().map(|sample| sample.clips).sum();
        let seen: usize = samples.iter().map(|sample| sample.seen.count_ones(..)).sum();
        Ok(Self {
            clips: clips * clusters / TRIALS,
            share_seen: seen as f64 / (clusters * TRIALS) as f64,
        })
    }
}
