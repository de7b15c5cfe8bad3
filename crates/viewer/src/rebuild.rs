//! Loads a level again after each save, and then adds its vis and its light.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};

use drova_quake::{self as quake, VisCache, VisOptions};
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
    /// Lights a level, and says whether it has any light to show.
    fn light(&self, level: &mut quake::Level, progress: Progress<'_>) -> bool;
    /// The scene of a level that has been given its vis or its light.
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
            let (host, showing, cache) = (&host, &Mutex::new(()), &VisCache::default());
            self.vis_pool.in_place_scope(|scope| {
                loop {
                    let outdated = Arc::new(AtomicBool::new(false));
                    if let Some((level, outdated)) = pending.zip(Some(outdated.clone())) {
                        scope.spawn(move |_| {
                            finish(level, host, cache, &outdated, |level| {
                                let _turn = showing.lock();
                                if !outdated.load(Relaxed) {
                                    host.show(Ok(level.into()));
                                }
                            });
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
    level.quake().filter(|_| level.is_source && level.leak.is_none()).cloned()
}

/// Shows a map with its vis, and then with its light. If either fails, it is still drawn without.
fn finish(
    mut level: quake::Level,
    host: &impl Host,
    cache: &VisCache,
    cancel: &AtomicBool,
    show: impl Fn(Level),
) {
    let progress = Progress::default().cancelled_by(cancel);
    let show = |level: &quake::Level| {
        host.scene(level).map(|scene| show(Level::bsp(scene, level.clone())))
    };
    let mut options = VisOptions::default();
    options.cache = Some(cache);
    if level.update_vis(&options, progress).is_ok() {
        show(&level);
    }
    if host.light(&mut level, progress) {
        show(&level);
    }
}
