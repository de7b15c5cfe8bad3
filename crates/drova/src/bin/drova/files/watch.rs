//! Notices a save of any file that a level was made from, or that was looked for and not found.
//!
//! The files are polled. A system's notices follow a folder and not its path, so they miss saves
//! through links, in folders that were moved or made again, and on network drives.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::search::as_written;
use super::{Files, Stamp};

/// The least time between two polls. An editor has finished a save once one finds nothing new.
const PERIOD: Duration = Duration::from_millis(12);
/// With many files or a slow drive, the pause is so many times as long as the poll.
const REST: u32 = 20;

/// Each path as it was written, and what it last led to.
#[derive(Clone, Default)]
pub struct Watcher(Arc<Mutex<HashMap<PathBuf, Option<Stamp>>>>);

impl Watcher {
    /// Calls `on_save` from a thread of its own, for as long as the program runs.
    pub fn start(mut on_save: impl FnMut() + Send + 'static) -> Self {
        let (watcher, mut is_saving) = (Self::default(), false);
        let own = watcher.clone();
        std::thread::spawn(move || {
            let mut quickest = Duration::MAX;
            loop {
                let started = Instant::now();
                let was_saving = std::mem::replace(&mut is_saving, own.has_changed());
                if was_saving && !is_saving {
                    on_save();
                }
                // One poll that a busy machine held up says nothing of the next.
                quickest = started.elapsed().min(quickest.saturating_mul(2));
                std::thread::sleep(if is_saving { PERIOD } else { PERIOD.max(quickest * REST) });
            }
        });
        watcher
    }

    /// For a run whose inputs are to be watched.
    pub fn files(&self) -> Files {
        Files { watcher: Some(self.clone()), ..Files::default() }
    }

    /// It must come before the file is read, or a save between the two would be missed.
    pub(super) fn add(&self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        self.stamps().entry(path).or_insert_with_key(|path| stamp(path));
    }

    fn has_changed(&self) -> bool {
        let mut stamps = self.stamps();
        let changed =
            stamps.iter_mut().map(|(path, old)| std::mem::replace(old, stamp(path)) != *old);
        changed.filter(|&is_new| is_new).count() > 0
    }

    fn stamps(&self) -> MutexGuard<'_, HashMap<PathBuf, Option<Stamp>>> {
        self.0.lock().expect("no holder panics")
    }
}

/// One that is missing may come in another letter case.
fn stamp(path: &Path) -> Option<Stamp> {
    let respelt = || as_written(path.parent()?, path.file_name()?.to_str()?)?.metadata().ok();
    path.metadata().ok().or_else(respelt).as_ref().map(Stamp::of)
}
