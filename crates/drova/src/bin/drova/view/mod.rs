//! `drova view`: gives the viewer its files and its window.

mod window;

use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use drova::scene::Scene;
use drova::{Progress, quake};
use drova_viewer::{Host, Level, Loaded, Rebuilder, Viewer};
use notify_debouncer_full::notify::{Event, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, new_debouncer};
use winit::event_loop::{EventLoop, EventLoopProxy};

use crate::level::{Kind, Loader};
use crate::{Console, Failure, Result, Run, args, render};

/// How long an editor is given to finish a save.
const SAVE_TIME: Duration = Duration::from_millis(50);

pub fn run(args: &args::View, run: &mut Run) -> Result {
    let events = EventLoop::with_user_event().build().map_err(|_| {
        Failure::usage("there is no display to open a window on; `drova render` draws to a file")
    })?;
    // A save during the first load must not be missed.
    let (sender, saves) = mpsc::channel();
    let _watcher = watch(&args.level, sender)?;
    let rebuilder = Rebuilder::new().map_err(Failure::no_threads)?;
    let level = rebuilder.load_first(|| load(args, run))?;
    run.console.flush_warnings();
    rebuilder.start(&level, saves, Program { args: args.clone(), window: events.create_proxy() });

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

/// Reports each save of `file`, until the result is dropped.
fn watch(file: &Path, saves: Sender<()>) -> Result<impl Sized> {
    let path = file.canonicalize().map_err(|cause| Failure::unreadable(file, &cause))?;
    // The folder is watched, because many editors save by renaming another file over this one.
    let folder = path.with_file_name("");
    let is_save = move |event: &Event| !event.kind.is_access() && event.paths.contains(&path);
    let on_events = move |events: DebounceEventResult| {
        if events.iter().flatten().any(|event| is_save(event)) {
            _ = saves.send(());
        }
    };
    let failed = |cause| Failure::usage(format!("cannot watch the level for changes: {cause}"));
    let mut watcher = new_debouncer(SAVE_TIME, None, on_events).map_err(failed)?;
    watcher.watch(folder, RecursiveMode::NonRecursive).map_err(failed)?;
    Ok(watcher)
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
}

impl Host for Program {
    fn load(&self) -> Loaded {
        let mut run = Run::new(Console::new(true, false));
        let loaded =
            load(&self.args, &mut run).map_err(|failure| failure.diagnostic.into_warning());
        run.console.warn(&self.args.level, loaded.as_ref().err().cloned());
        run.console.flush_warnings();
        loaded.map(Box::new).map_err(|warning| warning.to_string())
    }

    fn light(&self, level: &mut quake::Level, progress: Progress<'_>) -> bool {
        let mut run = Run::new(Console::new(true, false));
        let lit =
            Loader::new(&self.args.level, &self.args.loading, &mut run).add_light(level, progress);
        let failure = lit.as_ref().err().filter(|_| !progress.is_cancelled());
        run.console.warn(&self.args.level, failure.map(|it| it.diagnostic.clone().into_warning()));
        run.console.flush_warnings();
        lit.unwrap_or(false)
    }

    fn scene(&self, level: &quake::Level) -> Option<Scene> {
        let run = &mut Run::new(Console::default());
        Loader::new(&self.args.level, &self.args.loading, run).quake_scene(level).ok()
    }

    fn show(&self, loaded: Loaded) {
        _ = self.window.send_event(loaded);
    }
}
