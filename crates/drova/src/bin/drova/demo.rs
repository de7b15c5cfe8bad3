//! `drova demo`.

use std::io::Write;

use drova::doom;
use drova::render::{Camera, Options, Renderer};

use crate::console::Console;
use crate::failure::Failure;
use crate::{args, build, files, level, render};

pub fn run(args::Demo { dir }: &args::Demo, console: &mut Console) -> Result<(), Failure> {
    let [source, built, picture] =
        ["garden-source.wad", "garden.wad", "garden.png"].map(|name| dir.join(name));
    std::fs::create_dir_all(dir).map_err(|cause| Failure::cannot_write(dir, &cause))?;
    files::write(&source, |mut file| file.write_all(&doom::demo_wad()))?;
    console.say(format_args!("Wrote {}", source.display()));

    build::build_wad(&source, &built, &doom::Options::default(), console)?;

    // It is meant to be seen with stand-ins, so they are not warned of.
    let scene = level::open_scene(
        &built,
        &args::Looks::default(),
        level::Stage::Whole,
        &mut Console::new(true, false),
    )?;
    let mut renderer = Renderer::new(1280, 720)?;
    renderer.draw(&scene, &Camera::at_start(&scene), &Options::default())?;
    render::save(renderer.picture(), &picture, console)?;

    console.say(format_args!(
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
