//! Runs that follow the saves of a level, for `drova build --watch` and `drova view`.

use std::env;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use crate::files::Watcher;
use crate::{Console, Result, Run};

/// The saves of any file that one of its runs has read.
pub struct Saves {
    is_outdated: Arc<AtomicBool>,
    saves: mpsc::Receiver<()>,
    watcher: Watcher,
    /// The working folder.
    folder: PathBuf,
}

impl Saves {
    pub fn start() -> Self {
        let ((saved, saves), is_outdated) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
        let flag = is_outdated.clone();
        let watcher = Watcher::start(move || {
            flag.store(true, Relaxed);
            _ = saved.send(());
        });
        Self { is_outdated, saves, watcher, folder: env::current_dir().unwrap_or_default() }
    }

    /// One that the next save cancels.
    pub fn run(&self, console: &Console) -> Run {
        Run { console: console.cancelled_by(self.is_outdated.clone()), files: self.watcher.files() }
    }

    /// Whether there has been one since the last wait.
    pub fn is_outdated(&self) -> bool {
        self.is_outdated.load(Relaxed)
    }

    /// One wait serves all the saves so far.
    pub fn wait(&self) {
        self.saves.recv().expect("the watcher runs on");
        // In this order, a flag that is left set always has its save still to be received.
        self.saves.try_iter().for_each(drop);
        self.is_outdated.store(false, Relaxed);
        // It may have been deleted and made again. If it is still gone, the run says what it misses.
        _ = env::set_current_dir(&self.folder);
    }
}

/// Builds now and after each save, until the program is interrupted.
pub fn run(console: &Console, build: impl Fn(&mut Run) -> Result) -> Result {
    let saves = Saves::start();
    loop {
        let mut run = saves.run(console);
        let built = build(&mut run);
        if built.is_ok() || !saves.is_outdated() {
            run.console.say("Waiting for a save; Ctrl+C stops");
            run.console.finish(built);
        }
        saves.wait();
    }
}
