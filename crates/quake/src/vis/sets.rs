//! From a level's portals to the set of each cluster, unless the cache has those.

use std::sync::Arc;

use drova_formats::quake::portals::{Portal, Portals};
use drova_geom::Bounds;
use drova_report::{Limit, Progress};
use drova_vis::{FixedBitSet, Quality};

use super::VisOptions;
use super::groups::{self, Layout};
use crate::{Cache, Error, Focus, Level, records};

/// The sets take two bits for each pair, which comes to 1 GiB.
const MAX_CLUSTERS: usize = 1 << 16;

pub(super) type Sets = Arc<Vec<FixedBitSet>>;

/// Sets, and all that they came from. Detail does not count, unless clusters were grouped.
pub(crate) struct KeptSets {
    portals: Vec<Portal>,
    layout: Option<Layout>,
    sets: Sets,
}

pub(super) fn kept(level: &Level, portals: &Portals, cache: &Cache) -> Option<Sets> {
    let fits = |old: &&KeptSets| {
        (old.sets.len(), &old.portals) == (portals.clusters, &portals.portals)
            && old.layout.as_ref().is_none_or(|old| *old == Layout::of(level, portals))
    };
    cache.lock().sets.as_ref().filter(fits).map(|old| old.sets.clone())
}

pub(super) fn work_out(
    level: &Level,
    portals: &Portals,
    &VisOptions { quality, cache, focus, .. }: &VisOptions<'_>,
    progress: Progress<'_>,
) -> Result<Sets, Error> {
    let limit = Limit::new("clusters", portals.clusters, MAX_CLUSTERS);
    if limit.is_broken() {
        return Err(Error::Clusters(limit));
    } else if let Some(sets) = cache.and_then(|cache| kept(level, portals, cache)) {
        return Ok(sets);
    }
    let (clusters, openings) = (portals.clusters, for_flow(&portals.portals));
    let flow =
        |groups: Vec<_>| drova_vis::sets_of_groups(clusters, &groups, &openings, quality, progress);
    if let Some(focus) = focus {
        return Ok(flow(nearest(level, portals, focus)).into());
    }
    // Finding the groups costs more than a fast vis would gain.
    let is_full = quality == Quality::Full;
    let share = if is_full { groups::slow_share(portals, progress)? } else { None };
    let layout = share.map(|_| Layout::of(level, portals));
    let sets = Arc::new(match layout.as_ref().zip(share) {
        Some((layout, share)) => flow(layout.groups(portals, share, progress)?),
        None => drova_vis::visible_sets(clusters, &openings, quality, progress),
    });
    progress.check()?;
    if let Some(cache) = cache {
        let (portals, sets) = (portals.portals.clone(), sets.clone());
        cache.lock().sets = Some(KeptSets { portals, layout, sets });
    }
    Ok(sets)
}

/// The clusters in focus, each alone.
fn nearest(level: &Level, portals: &Portals, Focus { eye, share }: Focus) -> Vec<Vec<usize>> {
    let mut distances = vec![f64::INFINITY; portals.clusters];
    for (leaf, &cluster) in level.bsp.leaves[1..].iter().zip(&portals.leaves) {
        let Bounds { min, max } = records::bounds(leaf.bounds);
        distances[cluster] = distances[cluster].min(eye.max(min).min(max).distance(eye));
    }
    let mut groups: Vec<_> = (0..portals.clusters).map(|cluster| vec![cluster]).collect();
    groups.sort_by_key(|group| distances[group[0]].to_bits());
    groups.truncate((share * portals.clusters as f64).ceil() as usize);
    groups
}

/// Portals as the flow of sight takes them.
pub(crate) fn for_flow(portals: &[Portal]) -> Vec<drova_vis::Portal> {
    let each = |it: &Portal| drova_vis::Portal::new(it.corners.iter().copied(), it.clusters);
    portals.iter().map(each).collect()
}
