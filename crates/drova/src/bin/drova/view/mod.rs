//! `drova view`: gives the viewer its files and its window.

mod window;

use drova::DVec3;
use drova::quake::{self, Assets, LightOptions, VisOptions};
use drova::scene::Scene;
use drova_quake::{Cache, Focus, UsedTextures};
use drova_viewer::{Host, Level, Rebuilder, Update, Viewer};
use winit::event_loop::{EventLoop, EventLoopProxy};

use crate::level::{Kind, Loader};
use crate::watch::Saves;
use crate::{Console, Failure, Result, Run, args, render};

pub fn run(args: &args::View, run: &mut Run) -> Result {
    let events = EventLoop::with_user_event().build().map_err(|_| {
        Failure::usage("there is no display to open a window on; `drova render` draws to a file")
    })?;
    let (saves, cache) = (Saves::start(), Cache::default());
    // A save during the first load must not be missed.
    run.files = saves.run(&run.console).files;
    let rebuilder = Rebuilder::new().map_err(Failure::no_threads)?;
    let level = rebuilder.load_first(|| load(args, &cache, run))?;
    run.console.flush_warnings();

    let camera = render::camera(&args.camera, &level.scene, args.size, 0.0);
    let at_leak = level.camera_at_leak(camera).filter(|_| args.camera.eye.is_none());
    let mut viewer = Viewer::new(level, at_leak.unwrap_or(camera), args.size, args.no_pvs)?;
    let program = Program { args: args.clone(), window: events.create_proxy(), saves, cache };
    rebuilder.start(viewer.level(), viewer.shared_eye(), program);
    window::run(events, args, &mut viewer)?;
    let ([x, y, z], yaw, pitch) =
        (viewer.camera.eye.into(), viewer.camera.yaw, viewer.camera.pitch);
    run.console.set("eye", [x, y, z]);
    run.console.set("look", [yaw, pitch]);
    run.console.say(format!("You were at --eye {x:.1},{y:.1},{z:.1} --look {yaw:.1},{pitch:.1}"));
    Ok(())
}

fn load(args: &args::View, cache: &Cache, run: &mut Run) -> Result<Level> {
    let mut loader = Loader::new(&args.level, &args.loading, run);
    Ok(match Kind::of(&args.level) {
        Kind::Wad => {
            let map = loader.map_with_valid_nodes()?;
            let obstacles = map.obstacles().map_err(|error| Failure::doom(&args.level, &error))?;
            Level::doom(loader.doom_scene(&map)?, obstacles)
        }
        Kind::Map => {
            loader.cache = Some(cache.clone());
            let mut compiled = loader.compile(None, false)?;
            let rough = Some(Focus { eye: DVec3::ZERO, share: 0.0 });
            // What is wrong with the light is told when that is final.
            _ = light(args, &mut compiled.level, (rough, cache), run);
            let mut loader = Loader::new(&args.level, &args.loading, run);
            Level::map(loader.quake_scene(&compiled.level)?, compiled)
        }
        Kind::Bsp => {
            let (level, _) = loader.bsp(None, false)?;
            Level::bsp(loader.quake_scene(&level)?, level)
        }
        _ => Level::mesh(loader.scene(false)?),
    })
}

/// Says whether the level has any light.
fn light(
    args: &args::View,
    level: &mut quake::Level,
    (focus, cache): (Option<Focus>, &Cache),
    run: &Run,
) -> Result<bool> {
    let Some(quality) = args.light else { return Ok(false) };
    let mut options = LightOptions::default();
    (options.quality, options.focus, options.cache) = (quality, focus, Some(cache.clone()));
    options.rad_files = run.files.rad_files(&args.level, None)?;
    let (folders, used) = (args.loading.folders(), UsedTextures::of_level(level));
    let resolver = run.files.resolver(&folders, &args.level, || used);
    let mut assets = Assets::default();
    (assets.resolver, assets.loose_images) = (&resolver, !args.loading.texture_path.is_empty());
    let lighting = level.light(&assets, &options, run.console.silent_progress());
    Ok(lighting.map_err(|error| Failure::quake(&args.level, &error))?.is_lit)
}

struct Program {
    args: args::View,
    window: EventLoopProxy<Update>,
    saves: Saves,
    cache: Cache,
}

impl Program {
    fn run(&self) -> Run {
        self.saves.run(&Console::new(true, false))
    }

    /// Prints the warnings of some work, and its failure, unless a save has outdated it.
    fn report<T>(
        &self,
        work: impl FnOnce(&mut Run) -> Result<T>,
    ) -> std::result::Result<T, String> {
        let mut run = self.run();
        let done = work(&mut run).map_err(|failure| failure.diagnostic.into_warning());
        if !self.is_outdated() {
            run.console.warn(&self.args.level, done.as_ref().err().cloned());
            run.console.flush_warnings();
        }
        done.map_err(|warning| warning.to_string())
    }
}

impl Host for Program {
    fn wait_for_save(&self) -> bool {
        self.saves.wait();
        true
    }

    fn is_outdated(&self) -> bool {
        self.saves.is_outdated()
    }

    fn load(&self) -> std::result::Result<Level, String> {
        self.report(|run| load(&self.args, &self.cache, run))
    }

    fn vis(&self, level: &mut quake::Level, focus: Option<Focus>) -> bool {
        let mut options = VisOptions::default();
        (options.focus, options.cache) = (focus, Some(&self.cache));
        level.update_vis(&options, self.run().console.silent_progress()).is_ok()
    }

    fn light(&self, level: &mut quake::Level, focus: Option<Focus>) -> bool {
        let mut light = |run: &mut Run| light(&self.args, level, (focus, &self.cache), run);
        match focus {
            Some(_) => light(&mut self.run()).unwrap_or(false),
            None => self.report(light).unwrap_or(false),
        }
    }

    fn scene(&self, level: &quake::Level) -> Option<Scene> {
        Loader::new(&self.args.level, &self.args.loading, &mut self.run()).quake_scene(level).ok()
    }

    fn show(&self, update: Update) {
        _ = self.window.send_event(update);
    }
}
