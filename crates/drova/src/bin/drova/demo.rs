//! `drova demo`.

use std::io::Cursor;
use std::path::Path;

use drova::Progress;
use drova::doom::{self, Wad};
use drova::quake::{self, Assets, LightOptions};
use drova::render::{Camera, Options, Renderer};
use drova::scene::Scene;
use drova_quake::{DEMO_WAD, demo_map, demo_textures};

use crate::{Failure, Result, Run, args};

pub fn run(args::Demo { dir }: &args::Demo, run: &mut Run) -> Result {
    let files = [garden(dir)?, cloister(dir)?].concat();
    std::fs::create_dir_all(dir).map_err(|cause| Failure::cannot_write(dir, &cause))?;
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
        "\nOpen the two pictures. Then, in {}, try:
  drova light cloister.bsp --bounce 0 -o no-bounce.bsp
  drova render no-bounce.bsp -o no-bounce.png
  drova render garden.wad -o temple.png --eye 600,1100,420 --look 125,-10
  drova info garden.wad
  drova build garden-source.wad -o garden.wad --effort best
To walk through one: drova view cloister.map
The garden plays in limit-removing Doom II ports: dsda-doom -iwad freedoom2.wad -file garden.wad -warp 1",
        dir.display()
    ));
    Ok(())
}

type NamedFiles = Vec<(&'static str, Vec<u8>)>;

/// The Doom level.
fn garden(dir: &Path) -> Result<NamedFiles> {
    let source = doom::demo_wad();
    let (built, scene) = build_wad(&source).map_err(|error| Failure::doom(dir, &error))?;
    Ok(vec![
        ("garden-source.wad", source),
        ("garden.wad", built),
        ("garden.png", picture(dir, &scene)?),
    ])
}

/// The Quake level, with its light.
fn cloister(dir: &Path) -> Result<NamedFiles> {
    let (map, wad, mut options) = (demo_map(), demo_textures(), quake::Options::default());
    options.light = Some(LightOptions::default());
    let failed = |error| Failure::quake(dir, &error);
    let compiled =
        quake::compile(map.as_bytes(), &|_| Ok(wad.clone()), &options, Progress::default());
    let quake::Compiled { level, side_files, .. } = compiled.map_err(failed)?;
    let picture = picture(dir, &level.scene(&Assets::default()).map_err(failed)?)?;
    let mut files =
        vec![("cloister.map", map.into()), (DEMO_WAD, wad), ("cloister.bsp", level.to_bytes())];
    for name in ["cloister.lit", "cloister.texinfo.json"] {
        let side_file = side_files.iter().find(|file| name.ends_with(file.extension));
        files.extend(side_file.and_then(|file| Some((name, file.bytes.clone()?))));
    }
    files.push(("cloister.png", picture));
    Ok(files)
}

fn picture(dir: &Path, scene: &Scene) -> Result<Vec<u8>> {
    let (mut renderer, mut png) = (Renderer::new(1280, 720)?, Vec::new());
    renderer.draw(scene, &Camera::at_start(scene), &Options::default())?;
    renderer.picture().write_png(&mut png).map_err(|cause| Failure::cannot_write(dir, &cause))?;
    Ok(png)
}

fn build_wad(source: &[u8]) -> Result<(Vec<u8>, Scene), doom::Error> {
    let mut built = Cursor::new(Vec::new());
    Wad::open(Cursor::new(source))?.build(&mut built, &Default::default(), Progress::default())?;
    let scene = Wad::open(Cursor::new(built.get_ref()))?.map_at(0)?.scene(&[])?;
    Ok((built.into_inner(), scene))
}
