//! Notices a save of any file that a level was made from, or that was looked for and not found.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::time::Duration;

use notify_debouncer_full::notify::RecursiveMode;
use notify_debouncer_full::{DebounceEventResult, new_debouncer};

use super::{Files, Stamp};
use crate::{Failure, Result};

/// How long an editor is given to finish a save.
const SAVE_TIME: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Watcher {
    /// Each path as it was written, and what it last led to.
    stamps: Arc<Mutex<HashMap<PathBuf, Option<Stamp>>>>,
    wake: mpsc::Sender<()>,
}

impl Watcher {
    /// Calls `on_save` from a thread of its own, for as long as the program runs.
    pub fn start(mut on_save: impl FnMut() + Send + 'static) -> Result<Self> {
        let (wake, wakes) = mpsc::channel();
        let watcher = Self { stamps: Arc::default(), wake: wake.clone() };
        let on_events = move |events: DebounceEventResult| {
            if !events.is_ok_and(|events| events.iter().all(|event| event.kind.is_access())) {
                _ = wake.send(());
            }
        };
        let mut folders = new_debouncer(SAVE_TIME, None, on_events).map_err(|cause| {
            Failure::usage(format!("cannot watch the level for changes: {cause}"))
        })?;
        let own = watcher.clone();
        std::thread::spawn(move || {
            while wakes.recv().is_ok() {
                wakes.try_iter().for_each(drop);
                // A folder may be new since the last time. One that has just gone wakes this again.
                for folder in own.folders() {
                    if folders.watch(&folder, RecursiveMode::NonRecursive).is_err()
                        && !folder.exists()
                    {
                        _ = own.wake.send(());
                    }
                }
                if own.has_changed() {
                    on_save();
                }
            }
        });
        Ok(watcher)
    }

    /// For a run whose inputs are to be watched.
    pub fn files(&self) -> Files {
        Files { watcher: Some(self.clone()), ..Files::default() }
    }

    /// It must come before the file is read, or a save between the two would be missed.
    pub(super) fn add(&self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        self.stamps().entry(path).or_insert_with_key(|path| stamp(path));
        _ = self.wake.send(());
    }

    /// Folders are watched, as many editors save by renaming another file over the old one. Of
    /// one that is not there, it is the nearest above; of a link, that of its target too.
    fn folders(&self) -> Vec<PathBuf> {
        let stamps = self.stamps();
        let paths = stamps
            .keys()
            .flat_map(|path| [Some(path.clone()), path.canonicalize().ok(), link_target(path)]);
        let folder = |path: PathBuf| path.ancestors().skip(1).find_map(|it| it.canonicalize().ok());
        let mut folders: Vec<_> = paths.flatten().filter_map(folder).collect();
        folders.sort();
        folders.dedup();
        folders
    }

    fn has_changed(&self) -> bool {
        let mut stamps = self.stamps();
        let changed =
            stamps.iter_mut().map(|(path, old)| std::mem::replace(old, stamp(path)) != *old);
        changed.filter(|&is_new| is_new).count() > 0
    }

    fn stamps(&self) -> MutexGuard<'_, HashMap<PathBuf, Option<Stamp>>> {
        self.stamps.lock().expect("no holder panics")
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().as_ref().map(Stamp::of)
}

/// Even if that is not there.
fn link_target(path: &Path) -> Option<PathBuf> {
    Some(path.parent()?.join(path.read_link().ok()?))
}
