//! `drova build --watch`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use crate::files::Watcher;
use crate::{Console, Result, Run};

/// Builds now and after each save, until the program is interrupted. A save cancels the build that
/// it outdates.
pub fn run(console: &Console, build: impl Fn(&mut Run) -> Result) -> Result {
    let ((saved, saves), is_outdated) = (mpsc::channel(), Arc::new(AtomicBool::new(false)));
    let flag = is_outdated.clone();
    let watcher = Watcher::start(move || {
        flag.store(true, Relaxed);
        _ = saved.send(());
    })?;
    loop {
        let mut run =
            Run { console: console.cancelled_by(is_outdated.clone()), files: watcher.files() };
        let built = build(&mut run);
        if built.is_ok() || !is_outdated.load(Relaxed) {
            run.console.say("Waiting for a save; Ctrl+C stops");
            run.console.finish(built);
        }
        saves.recv().expect("the watcher runs on");
        is_outdated.store(false, Relaxed);
        saves.try_iter().for_each(drop);
    }
}
