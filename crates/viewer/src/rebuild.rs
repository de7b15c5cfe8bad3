//! Loads a level again after each save, and then adds its vis.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};

use drova_quake::{self as quake, VisOptions};
use drova_report::Progress;
use drova_scene::Scene;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::Level;

/// A new level, or why there is none.
pub type Loaded = Result<Box<Level>, String>;

/// The program round a [`Rebuilder`], which has the files and the window.
pub trait Host: Send + Sync + 'static {
    /// Reads the level as it is now.
    fn load(&self) -> Loaded;
    /// The scene of a level that has been given its vis.
    fn scene(&self, level: &quake::Level) -> Option<Scene>;
    /// Passes a result to [`crate::Viewer::reload`].
    fn show(&self, loaded: Loaded);
}

/// The threads that rebuild a level, so that a frame never waits for them.
pub struct Rebuilder {
    load_pool: ThreadPool,
    /// Vis can take a while, and must not hold up the next save.
    vis_pool: ThreadPool,
}

impl Rebuilder {
    /// Starts the threads.
    pub fn new() -> Result<Self, ThreadPoolBuildError> {
        let pool = || ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
        Ok(Self { load_pool: pool()?, vis_pool: pool()? })
    }

    /// Allocators keep what each thread frees for that thread, so every load uses the same ones.
    pub fn load_first<T: Send>(&self, load: impl FnOnce() -> T + Send) -> T {
        self.load_pool.install(load)
    }

    /// Works in the background until the sender of `saves` is dropped.
    pub fn start(self, first: &Level, saves: mpsc::Receiver<()>, host: impl Host) {
        let mut pending = vis_input(first);
        std::thread::spawn(move || {
            // Held while a result is shown, so that an outdated vis cannot follow a newer level.
            let (host, showing) = (&host, &Mutex::new(()));
            self.vis_pool.in_place_scope(|scope| {
                loop {
                    let outdated = Arc::new(AtomicBool::new(false));
                    if let Some((level, outdated)) = pending.zip(Some(outdated.clone())) {
                        scope.spawn(move |_| {
                            let Some(level) = add_vis(level, host, &outdated) else { return };
                            let _turn = showing.lock();
                            if !outdated.load(Relaxed) {
                                host.show(Ok(level.into()));
                            }
                        });
                    }
                    let save = saves.recv();
                    outdated.store(true, Relaxed);
                    let Ok(()) = save else { return };
                    // One load serves all the saves so far.
                    saves.try_iter().for_each(drop);
                    let loaded = self.load_pool.install(|| host.load());
                    pending = loaded.as_deref().ok().and_then(vis_input);
                    let _turn = showing.lock();
                    host.show(loaded);
                }
            });
        });
    }
}

fn vis_input(level: &Level) -> Option<quake::Level> {
    level.quake().filter(|_| level.needs_vis).cloned()
}

/// If this fails, the map is still drawn correctly without it.
fn add_vis(mut level: quake::Level, host: &impl Host, cancel: &AtomicBool) -> Option<Level> {
    level.update_vis(&VisOptions::default(), Progress::default().cancelled_by(cancel)).ok()?;
    Some(Level::bsp(host.scene(&level)?, level))
}
