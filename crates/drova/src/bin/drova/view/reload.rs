//! Rebuilds a level in the background whenever its file is saved.

use std::sync::mpsc;
use std::time::Duration;

use notify::{Event, RecursiveMode, Watcher};

use super::world::{Stage, World};
use crate::args;
use crate::console::Console;
use crate::failure::Failure;
use crate::level::Kind;

/// A save is taken to be over when nothing more has happened for this long.
const QUIET: Duration = Duration::from_millis(50);

/// A new level, or why there is none.
pub type Loaded = Result<Box<World>, String>;

/// It goes on until the watcher is dropped, or `deliver` returns false.
pub fn watch(
    args: &args::View,
    deliver: impl Fn(Loaded) -> bool + Send + 'static,
) -> Result<impl Watcher, Failure> {
    let failed = |cause: &dyn std::error::Error| {
        Failure::usage(format!("cannot watch the level for changes: {cause}"))
    };
    let path = args.level.canonicalize().map_err(|cause| failed(&cause))?;
    let (folder, (sender, saves)) = (path.with_file_name(""), mpsc::channel());
    // The folder is watched, because many editors save by renaming another file over this one.
    let on_event = move |event: notify::Result<Event>| {
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.contains(&path)) {
            _ = sender.send(());
        }
    };
    let mut watcher = notify::recommended_watcher(on_event).map_err(|cause| failed(&cause))?;
    watcher.watch(&folder, RecursiveMode::NonRecursive).map_err(|cause| failed(&cause))?;

    // Threads of its own, so that a frame never waits for a build. Sets can take a while, so they
    // have a second pool, and do not hold up the next save either.
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
    let [quick, slow] =
        [pool().map_err(|cause| failed(&cause))?, pool().map_err(|cause| failed(&cause))?];
    let args = args.clone();
    std::thread::spawn(move || {
        let (mut is_owed_sets, mut sets) =
            (Kind::of(&args.level) == Kind::Map, None::<mpsc::Receiver<_>>);
        let mut is_stale = false;
        loop {
            if is_owed_sets && sets.is_none() {
                let ((sender, receiver), args) = (mpsc::channel(), args.clone());
                slow.spawn(move || {
                    _ = sender
                        .send(World::load(&args, Stage::Whole, &mut Console::new(true, false)).ok())
                });
                (sets, is_owed_sets, is_stale) = (Some(receiver), false, false);
            }
            let loaded = match saves.recv_timeout(QUIET) {
                Ok(()) => {
                    while saves.recv_timeout(QUIET).is_ok() {}
                    let loaded = quick.install(|| load(&args));
                    (is_owed_sets, is_stale) =
                        (loaded.is_ok() && Kind::of(&args.level) == Kind::Map, true);
                    loaded
                }
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    let Some(whole) = sets.as_ref().and_then(|sets| sets.try_recv().ok()) else {
                        continue;
                    };
                    sets = None;
                    let Some(whole) = whole.filter(|_| !is_stale) else { continue };
                    Ok(whole.into())
                }
            };
            if !deliver(loaded) {
                return;
            }
        }
    });
    Ok(watcher)
}

fn load(args: &args::View) -> Loaded {
    let mut console = Console::new(true, false);
    let loaded = World::load(args, Stage::Quick, &mut console).map(Box::new).map_err(|failure| {
        let warning = failure.diagnostic.into_warning();
        console.warn(&args.level, [warning.clone()]);
        warning.to_string()
    });
    console.flush_warnings();
    loaded
}
