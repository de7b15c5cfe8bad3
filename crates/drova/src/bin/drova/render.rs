//! `drova render`.

use std::io::BufWriter;
use std::path::Path;
use std::time::Instant;

use drova::render::{Camera, Options, Picture, Renderer};
use drova::scene::Scene;

use crate::console::Console;
use crate::failure::Failure;
use crate::{args, files};

pub fn run(args: &args::Render, console: &mut Console) -> Result<(), Failure> {
    if !files::has_extension(&args.output, "png") {
        return Err(Failure::usage("the picture's name must end in .png"));
    }
    let mut renderer = Renderer::new(args.size[0], args.size[1])?;
    let scene = open_scene(&args.level, args.map.as_deref())?;
    let camera = aim(args, &scene);
    let mut options = Options::default();
    options.method = args.method;
    options.no_cull = args.no_cull;

    let mut totals = [0.0; 3];
    let started = Instant::now();
    // The circle ends where it began, so the last frame is the picture asked for.
    for turns in (0..args.frames).rev().map(|frame| f64::from(frame) / f64::from(args.frames)) {
        let mut turned = camera;
        turned.yaw -= 360.0 * turns;
        let frame = renderer.draw(&scene, &turned, &options)?;
        let counts = [frame.nodes_visited, frame.polygons_drawn, frame.pixels_written];
        totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count as f64);
    }
    let frame_ms = started.elapsed().as_secs_f64() * 1000.0 / f64::from(args.frames);
    let [nodes, polygons, pixels] = totals.map(|total| total / f64::from(args.frames));

    console.set("nodes_visited", nodes);
    console.set("polygons_drawn", polygons);
    console.set("pixels_written", pixels);
    console.set("frame_ms", frame_ms);
    console.say(format_args!(
        "A frame visits {nodes:.0} nodes, draws {polygons:.0} polygons and writes {pixels:.0} pixels in {frame_ms:.2} ms"
    ));
    save(renderer.picture(), &args.output, console)
}

pub fn open_scene(path: &Path, map: Option<&str>) -> Result<Scene, Failure> {
    let wad = files::open_wad(path)?;
    let map = map.map_or_else(|| wad.map_at(0), |name| wad.map(name));
    map.and_then(|map| map.scene()).map_err(|error| Failure::doom(path, &error))
}

pub fn save(picture: &Picture, path: &Path, console: &mut Console) -> Result<(), Failure> {
    files::write(path, |file| picture.write_png(BufWriter::new(file)))?;
    console.say(format_args!("Wrote {}", path.display()));
    Ok(())
}

fn aim(args: &args::Render, scene: &Scene) -> Camera {
    let mut camera = Camera::at_start(scene);
    camera.eye = args.eye.map_or(camera.eye, Into::into);
    [camera.yaw, camera.pitch] = args.look.unwrap_or([camera.yaw, camera.pitch]);
    camera.field_of_view = args.fov.unwrap_or(camera.field_of_view);
    camera
}
