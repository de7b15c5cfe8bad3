//! Loads a level again after each save, and then refines its light and adds its vis.

use std::sync::{Arc, Mutex};

use drova_geom::DVec3;
use drova_quake::{self as quake, Focus};
use drova_scene::Scene;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::Level;

/// The shares of a map's clusters and of its faces that get their vis and their light before the rest.
const NEAREST: [f64; 2] = [1.0 / 128.0, 1.0 / 8.0];

/// What a [`Rebuilder`] has for [`crate::Viewer::update`].
pub enum Update {
    /// The level as it was just saved.
    Loaded(Box<Level>),
    /// Why that could not be loaded.
    Failed(String),
    /// The level that is shown, with better light or with its vis.
    Refined(Box<Level>),
}

/// The program round a [`Rebuilder`], which has the files and the window.
pub trait Host: Send + 'static {
    /// Returns once there is a save that no load has read, or with `false` if there will be no more.
    fn wait_for_save(&self) -> bool;
    /// Whether there is such a save. It cancels the load, vis or light that is under way.
    fn is_outdated(&self) -> bool;
    /// Reads the level as it is now. A map gets only a draft of its light, and no new vis.
    fn load(&self) -> Result<Level, String>;
    /// Gives a map its vis, which is final if it has no focus, and says whether that was done.
    fn vis(&self, level: &mut quake::Level, focus: Option<Focus>) -> bool;
    /// The same for its light.
    fn light(&self, level: &mut quake::Level, focus: Option<Focus>) -> bool;
    /// The scene of a map.
    fn scene(&self, level: &quake::Level) -> Option<Scene>;
    /// Passes an update to the viewer.
    fn show(&self, update: Update);
}

/// Where the viewer's eye is, for other threads.
pub type SharedEye = Arc<Mutex<DVec3>>;

/// The threads that rebuild a level, so that a frame never waits for them.
pub struct Rebuilder(ThreadPool);

/// A map that is shown, and is not yet as good as it will be.
struct Draft {
    level: quake::Level,
    is_sealed: bool,
}

impl Rebuilder {
    /// Starts the threads.
    pub fn new() -> Result<Self, ThreadPoolBuildError> {
        ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().map(Self)
    }

    /// Allocators keep what each thread frees for that thread, so every load uses the same ones.
    pub fn load_first<T: Send>(&self, load: impl FnOnce() -> T + Send) -> T {
        self.0.install(load)
    }

    /// Works in the background for as long as there are saves.
    pub fn start(self, first: &Level, eye: SharedEye, host: impl Host) {
        let (mut draft, mut has_sealed) = (Draft::of(first), first.leak.is_none());
        self.0.spawn(move || {
            loop {
                draft.take_if(|draft| draft.refine(&eye, &host));
                if !host.wait_for_save() {
                    return;
                }
                match host.load() {
                    Ok(level) => {
                        if level.replaces(has_sealed) {
                            (draft, has_sealed) = (Draft::of(&level), level.leak.is_none());
                        }
                        host.show(Update::Loaded(level.into()));
                    }
                    Err(_) if host.is_outdated() => {}
                    Err(message) => host.show(Update::Failed(message)),
                }
            }
        });
    }
}

impl Draft {
    fn of(shown: &Level) -> Option<Self> {
        let level = shown.quake().filter(|_| shown.is_source)?.clone();
        Some(Self { level, is_sealed: shown.leak.is_none() })
    }

    /// Shows the vis and light near the eye, and then the level as it will be built. It says whether it got
    /// that far before another save.
    fn refine(&mut self, eye: &SharedEye, host: &impl Host) -> bool {
        let show = |level: &quake::Level| {
            let refined = host.scene(level).map(|scene| Level::bsp(scene, level.clone()));
            refined.into_iter().for_each(|level| host.show(Update::Refined(level.into())));
        };
        let eye = *eye.lock().expect("no holder panics");
        for [vis, light] in [NEAREST.map(|share| Some(Focus { eye, share })), [None; 2]] {
            let has_vis = self.is_sealed && !host.is_outdated() && host.vis(&mut self.level, vis);
            let has_light = !host.is_outdated() && host.light(&mut self.level, light);
            if (has_vis || has_light) && !host.is_outdated() {
                show(&self.level);
            }
        }
        !host.is_outdated()
    }
}
