//! From a level's portals to the set of each cluster, unless the cache has those.

use std::sync::Arc;

use drova_formats::quake::Bsp;
use drova_formats::quake::portals::{Portal, Portals};
use drova_report::{Limit, Progress};
use drova_vis::{FixedBitSet, Quality};

use super::open_space::{self, Layout};
use crate::{Cache, Error};

/// The sets take two bits for each pair, which comes to 1 GiB.
const MAX_CLUSTERS: usize = 1 << 16;

pub(super) type Sets = Arc<Vec<FixedBitSet>>;

/// Sets, and all that they came from. Detail does not count, unless clusters had to be joined.
pub(crate) struct KeptSets {
    portals: Vec<Portal>,
    layout: Option<Layout>,
    sets: Sets,
}

pub(super) fn kept(bsp: &Bsp, portals: &Portals, cache: &Cache) -> Option<Sets> {
    let fits = |old: &&KeptSets| {
        (old.sets.len(), &old.portals) == (portals.clusters, &portals.portals)
            && old.layout.as_ref().is_none_or(|old| *old == Layout::of(bsp, portals))
    };
    cache.lock().sets.as_ref().filter(fits).map(|old| old.sets.clone())
}

pub(super) fn work_out(
    (bsp, portals): (&Bsp, &Portals),
    quality: Quality,
    cache: Option<&Cache>,
    progress: Progress<'_>,
) -> Result<Sets, Error> {
    let limit = Limit::new("clusters", portals.clusters, MAX_CLUSTERS);
    if limit.is_broken() {
        return Err(Error::Clusters(limit));
    } else if let Some(sets) = cache.and_then(|cache| kept(bsp, portals, cache)) {
        return Ok(sets);
    }
    // Finding what to join costs more than a fast vis would gain.
    let is_full = quality == Quality::Full;
    let share = if is_full { open_space::slow_share(portals, progress)? } else { None };
    let layout = share.map(|_| Layout::of(bsp, portals));
    let join = |(layout, share): (&Layout, f64)| layout.join(portals, share, progress);
    let joined = layout.as_ref().zip(share).map(join).transpose()?;
    let flow = |clusters, portals| {
        drova_vis::visible_sets(clusters, &for_flow(portals), quality, progress)
    };
    let sets = Arc::new(match joined.flatten() {
        Some(joined) => joined.old_sets(&flow(joined.clusters, &joined.portals)),
        None => flow(portals.clusters, &portals.portals),
    });
    progress.check()?;
    if let Some(cache) = cache {
        let (portals, sets) = (portals.portals.clone(), sets.clone());
        cache.lock().sets = Some(KeptSets { portals, layout, sets });
    }
    Ok(sets)
}

/// Portals as the flow of sight takes them.
pub(crate) fn for_flow(portals: &[Portal]) -> Vec<drova_vis::Portal> {
    let each = |it: &Portal| drova_vis::Portal::new(it.corners.iter().copied(), it.clusters);
    portals.iter().map(each).collect()
}
