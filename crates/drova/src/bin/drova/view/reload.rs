//! Rebuilds a level in the background whenever its file is saved.

use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::world::{Unvised, World};
use crate::args;
use crate::failure::Failure;
use crate::run::Run;

/// A save is taken to be over when nothing more has happened for this long.
const QUIET: Duration = Duration::from_millis(50);

/// A new level, or why there is none.
pub type Loaded = Result<Box<World>, String>;

/// A file that is being watched.
pub struct Saves {
    watcher: RecommendedWatcher,
    signals: mpsc::Receiver<()>,
    /// Builds have threads of their own, so that a frame never waits for one.
    quick: ThreadPool,
    /// Sets can take a while, and must not hold up the next save.
    slow: ThreadPool,
}

impl Saves {
    pub fn of(file: &Path) -> Result<Self, Failure> {
        let path = file.canonicalize().map_err(|cause| Failure::unreadable(file, &cause))?;
        let (folder, (sender, signals)) = (path.with_file_name(""), mpsc::channel());
        // The folder is watched, because many editors save by renaming another file over this one.
        let on_event = move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| !event.kind.is_access() && event.paths.contains(&path)) {
                _ = sender.send(());
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).map_err(failed)?;
        watcher.watch(&folder, RecursiveMode::NonRecursive).map_err(failed)?;
        let pool = || ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
        Ok(Self { watcher, signals, quick: pool().map_err(failed)?, slow: pool().map_err(failed)? })
    }

    /// Allocators keep what each thread frees for that thread, so every build uses the same ones.
    pub fn load_first(&self, args: &args::View, run: &mut Run) -> Result<World, Failure> {
        self.quick.install(|| World::load(args, run))
    }

    /// It goes on until the watcher is dropped, or `deliver` returns false.
    pub fn rebuild(
        self,
        args: &args::View,
        mut unvised: Option<Unvised>,
        deliver: impl Fn(Loaded) -> bool + Send + 'static,
    ) -> RecommendedWatcher {
        let (args, Self { watcher, signals, quick, slow }) = (Arc::new(args.clone()), self);
        let mut sets = None;
        std::thread::spawn(move || {
            loop {
                if let Some(unvised) = unvised.take_if(|_| sets.is_none()) {
                    sets = Some((start_sets(&slow, unvised, args.clone()), true));
                }
                let loaded = match signals.recv_timeout(QUIET) {
                    Ok(()) => {
                        while signals.recv_timeout(QUIET).is_ok() {}
                        let mut loaded = quick.install(|| load(&args));
                        unvised = loaded.as_mut().ok().and_then(|world| world.unvised.take());
                        sets.iter_mut().for_each(|(_, is_current)| *is_current = false);
                        loaded
                    }
                    Err(mpsc::RecvTimeoutError::Disconnected) => return,
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        let Some((receiver, is_current)) = &sets else { continue };
                        let Ok(whole) = receiver.try_recv() else { continue };
                        let whole = whole.filter(|_| *is_current);
                        sets = None;
                        let Some(whole) = whole else { continue };
                        Ok(whole.into())
                    }
                };
                if !deliver(loaded) {
                    return;
                }
            }
        });
        watcher
    }
}

fn failed(cause: impl std::error::Error) -> Failure {
    Failure::usage(format!("cannot watch the level for changes: {cause}"))
}

fn start_sets(
    pool: &ThreadPool,
    unvised: Unvised,
    args: Arc<args::View>,
) -> mpsc::Receiver<Option<World>> {
    let (sender, receiver) = mpsc::channel();
    pool.spawn(move || {
        _ = sender.send(World::with_sets(unvised, &args));
    });
    receiver
}

fn load(args: &args::View) -> Loaded {
    let mut run = Run::quiet();
    let loaded = World::load(args, &mut run).map(Box::new).map_err(|failure| {
        let warning = failure.diagnostic.into_warning();
        run.console.warn(&args.level, [warning.clone()]);
        warning.to_string()
    });
    run.console.flush_warnings();
    loaded
}
