//! Spares the vis of a map whose portals are as they were, as after most edits.

use std::sync::{Arc, Mutex};

use drova_formats::quake::Portals;
use drova_vis::{FixedBitSet, Quality};

use crate::Error;

type Sets = Arc<Vec<FixedBitSet>>;

/// The last visible sets that were worked out. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct VisCache(Arc<Mutex<Option<Entry>>>);

#[derive(Debug)]
struct Entry {
    /// Which leaves are in a cluster does not matter, so detail may change.
    portals: Portals,
    quality: Quality,
    sets: Sets,
}

impl VisCache {
    pub(super) fn get_or(
        &self,
        portals: &Portals,
        quality: Quality,
        work: impl FnOnce() -> Result<Vec<FixedBitSet>, Error>,
    ) -> Result<Sets, Error> {
        let entry = || self.0.lock().expect("no holder panics");
        let fits = |old: &&Entry| {
            (old.portals.clusters, &old.portals.portals, old.quality)
                == (portals.clusters, &portals.portals, quality)
        };
        if let Some(old) = entry().as_ref().filter(fits) {
            return Ok(old.sets.clone());
        }
        let sets = Arc::new(work()?);
        *entry() = Some(Entry { portals: portals.clone(), quality, sets: sets.clone() });
        Ok(sets)
    }
}
