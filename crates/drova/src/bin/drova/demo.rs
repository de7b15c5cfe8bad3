//! `drova demo`.

use std::io::Cursor;

use drova::Progress;
use drova::doom::{self, Wad};
use drova::render::{Camera, Options, Renderer};
use drova::scene::Scene;

use crate::{Failure, Result, Run, args};

pub fn run(args::Demo { dir }: &args::Demo, run: &mut Run) -> Result {
    let source = doom::demo_wad();
    let (built, scene) = build(&source).map_err(|error| Failure::doom(dir, &error))?;
    let (mut renderer, mut picture) = (Renderer::new(1280, 720)?, Vec::new());
    renderer.draw(&scene, &Camera::at_start(&scene), &Options::default())?;
    let ready = renderer.picture().write_png(&mut picture).and(std::fs::create_dir_all(dir));
    ready.map_err(|cause| Failure::cannot_write(dir, &cause))?;

    let files = [("garden-source.wad", source), ("garden.wad", built), ("garden.png", picture)];
    for (name, bytes) in files {
        let path = dir.join(name);
        let name = path.display();
        if run.files.read_if_there(&path)?.is_some_and(|old| old != bytes) {
            run.console.say(format!("Kept {name}, as it differs from the demo's own"));
        } else {
            run.files.update(&path, bytes)?;
            run.console.say(format!("Wrote {name}"));
        }
    }
    run.console.say(format!(
        "\nOpen the picture. Then, in {}, try:
  drova render garden.wad -o temple.png --eye 600,1100,420 --look 125,-10
  drova info garden.wad
  drova build garden-source.wad -o garden.wad --effort best
To walk through it: drova view garden.wad
It plays in limit-removing Doom II ports: dsda-doom -iwad freedoom2.wad -file garden.wad -warp 1",
        dir.display()
    ));
    Ok(())
}

fn build(source: &[u8]) -> Result<(Vec<u8>, Scene), doom::Error> {
    let mut built = Cursor::new(Vec::new());
    Wad::open(Cursor::new(source))?.build(&mut built, &Default::default(), Progress::default())?;
    let scene = Wad::open(Cursor::new(built.get_ref()))?.map_at(0)?.scene(&[])?;
    Ok((built.into_inner(), scene))
}
