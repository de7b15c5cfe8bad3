//! `drova view`: gives the viewer its files and its window.

mod window;

use std::sync::mpsc;

use drova::scene::Scene;
use drova::{Progress, quake};
use drova_viewer::{Host, Level, Loaded, Rebuilder, Viewer};
use winit::event_loop::{EventLoop, EventLoopProxy};

use crate::files::Watcher;
use crate::level::{Kind, Loader};
use crate::{Console, Failure, Result, Run, args, render};

pub fn run(args: &args::View, run: &mut Run) -> Result {
    let events = EventLoop::with_user_event().build().map_err(|_| {
        Failure::usage("there is no display to open a window on; `drova render` draws to a file")
    })?;
    // A save during the first load must not be missed.
    let (sender, saves) = mpsc::channel();
    let watcher = Watcher::start(move || _ = sender.send(()))?;
    run.files = watcher.files();
    let rebuilder = Rebuilder::new().map_err(Failure::no_threads)?;
    let level = rebuilder.load_first(|| load(args, run))?;
    run.console.flush_warnings();
    rebuilder.start(
        &level,
        saves,
        Program { args: args.clone(), window: events.create_proxy(), watcher },
    );

    let camera = render::camera(&args.camera, &level.scene, args.size, 0.0);
    let at_leak = level.camera_at_leak(camera).filter(|_| args.camera.eye.is_none());
    let mut viewer = Viewer::new(level, at_leak.unwrap_or(camera), args.size, args.no_pvs)?;
    window::run(events, args, &mut viewer)?;
    let ([x, y, z], yaw, pitch) =
        (viewer.camera.eye.into(), viewer.camera.yaw, viewer.camera.pitch);
    run.console.set("eye", [x, y, z]);
    run.console.set("look", [yaw, pitch]);
    run.console.say(format!("You were at --eye {x:.1},{y:.1},{z:.1} --look {yaw:.1},{pitch:.1}"));
    Ok(())
}

fn load(args: &args::View, run: &mut Run) -> Result<Level> {
    let mut loader = Loader::new(&args.level, &args.loading, run);
    Ok(match Kind::of(&args.level) {
        Kind::Wad => {
            let map = loader.map_with_valid_nodes()?;
            let obstacles = map.obstacles().map_err(|error| Failure::doom(&args.level, &error))?;
            Level::doom(loader.doom_scene(&map)?, obstacles)
        }
        Kind::Map => {
            let compiled = loader.compile(None, false)?;
            Level::map(loader.quake_scene(&compiled.level)?, compiled)
        }
        Kind::Bsp => {
            let (level, _) = loader.bsp(None, false)?;
            Level::bsp(loader.quake_scene(&level)?, level)
        }
        _ => Level::mesh(loader.scene(false)?),
    })
}

struct Program {
    args: args::View,
    window: EventLoopProxy<Loaded>,
    watcher: Watcher,
}

impl Program {
    fn run(&self) -> Run {
        Run { console: Console::new(true, false), files: self.watcher.files() }
    }
}

impl Host for Program {
    fn load(&self) -> Loaded {
        let mut run = self.run();
        let loaded =
            load(&self.args, &mut run).map_err(|failure| failure.diagnostic.into_warning());
        run.console.warn(&self.args.level, loaded.as_ref().err().cloned());
        run.console.flush_warnings();
        loaded.map(Box::new).map_err(|warning| warning.to_string())
    }

    fn light(&self, level: &mut quake::Level, progress: Progress<'_>) -> bool {
        let mut run = self.run();
        let lit =
            Loader::new(&self.args.level, &self.args.loading, &mut run).add_light(level, progress);
        let failure = lit.as_ref().err().filter(|_| !progress.is_cancelled());
        run.console.warn(&self.args.level, failure.map(|it| it.diagnostic.clone().into_warning()));
        run.console.flush_warnings();
        lit.unwrap_or(false)
    }

    fn scene(&self, level: &quake::Level) -> Option<Scene> {
        let run = &mut self.run();
        Loader::new(&self.args.level, &self.args.loading, run).quake_scene(level).ok()
    }

    fn show(&self, loaded: Loaded) {
        _ = self.window.send_event(loaded);
    }
}
