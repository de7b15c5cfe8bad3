//! What one compile of a map keeps for the next, so that a save redoes only what it has changed.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use crate::compile::KeptGeometry;
use crate::vis::KeptSets;

/// The last geometry, visible sets and light of one map, built with the same options each time.
/// A level is the same with it as without. Clones share it.
#[derive(Clone, Default)]
pub struct Cache(Arc<Mutex<Kept>>);

#[derive(Default)]
pub(crate) struct Kept {
    pub geometry: Option<KeptGeometry>,
    pub sets: Option<KeptSets>,
    pub light: drova_light::Cache,
}

impl Cache {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().expect("no holder panics")
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").finish_non_exhaustive()
    }
}
