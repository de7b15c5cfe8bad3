//! `drova view`.

mod hud;
mod reload;
mod visit;
mod window;
mod world;

use winit::event_loop::EventLoop;

use self::visit::Visit;
use self::window::App;
use crate::args;
use crate::failure::Failure;
use crate::run::Run;

pub fn run(args: &args::View, run: &mut Run) -> Result<(), Failure> {
    let events = EventLoop::with_user_event().build().map_err(|_| {
        Failure::usage("there is no display to open a window on; `drova render` draws to a file")
    })?;
    let proxy = events.create_proxy();
    // A save during the first load must not be missed.
    let saves = reload::Saves::of(&args.level)?;
    let mut world = saves.load_first(args, run)?;
    run.console.flush_warnings();
    let _watcher =
        saves.rebuild(args, world.unvised.take(), move |loaded| proxy.send_event(loaded).is_ok());
    let mut app = App::new(args, Visit::new(args, world)?);
    events.run_app(&mut app).map_err(window::failed)?;
    let camera = app.finish()?;
    let ([x, y, z], yaw, pitch) = (camera.eye.into(), camera.yaw, camera.pitch);
    run.console.set("eye", [x, y, z]);
    run.console.set("look", [yaw, pitch]);
    run.console
        .say(format_args!("You were at --eye {x:.1},{y:.1},{z:.1} --look {yaw:.1},{pitch:.1}"));
    Ok(())
}
