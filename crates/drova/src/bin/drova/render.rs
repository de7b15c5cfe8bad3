//! `drova render`.

use std::io::{BufWriter, Write};
use std::time::Instant;

use drova::quake::LightOptions;
use drova::render::{Camera, Drawing, Lens, Options, Renderer, Statistics, Style, Up};
use drova::scene::{Scene, Setting};
use drova::{Diagnostic, Order, View};
use drova_report::Code;

use crate::level::Loader;
use crate::{Failure, Result, Run, args, files};

/// A whole mesh is shown from its front, a little to one side and above, through a long lens.
const OVERVIEW_YAW: f64 = 125.0;
const OVERVIEW_PITCH: f64 = -25.0;
const OVERVIEW_FOV: f64 = 45.0;

pub fn run(args: &args::Render, run: &mut Run) -> Result {
    let is_vector = files::has_extension(&args.output, "svg");
    if !is_vector && !files::has_extension(&args.output, "png") {
        return Err(Failure::usage("the picture's name must end in .png or .svg"));
    } else if args.style == Style::Lines && !is_vector {
        return Err(Failure::usage("--style lines makes strokes; end the picture's name in .svg"));
    } else if args.style != Style::Lines && args.crease.is_some() {
        return Err(Failure::usage("--crease is for --style lines"));
    }

    let mut loader = Loader::new(&args.level, &args.loading, run);
    // A vector picture shows no lightmaps.
    loader.light = (!is_vector).then(LightOptions::default);
    // A PVS hides nothing that is in view, so a map gets one only when frames are timed.
    let scene = loader.scene(args.frames > 1 && !args.no_pvs)?;
    let mut options = Options::default();
    (options.method, options.back_faces) = (args.method, args.back_faces);
    (options.no_cull, options.no_pvs) = (args.no_cull, args.no_pvs);
    (options.style, options.crease) = (args.style, args.crease);
    if is_vector {
        let mut last = None;
        draw_frames(args, &scene, run, |camera| {
            Ok(last.insert(Drawing::new(&scene, camera, &options, args.size)?).statistics())
        })?;
        let drawing = last.expect("there is at least one frame");
        run.files.write_with(&args.output, |file| {
            let mut file = BufWriter::new(file);
            write!(file, "{drawing}")?;
            file.flush()
        })?;
    } else {
        let mut renderer = Renderer::new(args.size[0], args.size[1])?;
        draw_frames(args, &scene, run, |camera| Ok(renderer.draw(&scene, camera, &options)?))?;
        let picture = renderer.picture();
        run.files.write_with(&args.output, |file| picture.write_png(BufWriter::new(file)))?;
    }
    run.console.say(format!("Wrote {}", args.output.display()));
    Ok(())
}

/// Draws the frames and reports their means. The last is the picture asked for.
fn draw_frames(
    args: &args::Render,
    scene: &Scene,
    run: &mut Run,
    mut draw: impl FnMut(&Camera) -> Result<Statistics>,
) -> Result {
    let mut totals = [0.0; 4];
    for frame in (0..args.frames).rev() {
        let turn = -360.0 * f64::from(frame) / f64::from(args.frames);
        let camera = camera(&args.camera, scene, args.size, turn);
        let started = Instant::now();
        let Statistics { nodes_visited, polygons_drawn, pixels_written, .. } = draw(&camera)?;
        let time = started.elapsed().as_secs_f64() * 1000.0;
        let figures = [nodes_visited as f64, polygons_drawn as f64, pixels_written as f64, time];
        totals.iter_mut().zip(figures).for_each(|(total, figure)| *total += figure);
    }
    let means @ [nodes, polygons, pixels, time] =
        totals.map(|total| total / f64::from(args.frames));
    if polygons == 0.0 {
        let message = "no polygon faces the camera; try another --look or --eye, or --back-faces";
        run.console.warn(&args.level, [Diagnostic::warning(Code::NothingDrawn, message)]);
    }
    let keys = ["nodes_visited", "polygons_drawn", "pixels_written", "frame_ms"];
    keys.into_iter().zip(means).for_each(|(key, mean)| run.console.set(key, mean));
    run.console.say(format!("A frame visits {nodes:.0} nodes, draws {polygons:.0} polygons and writes {pixels:.0} pixels in {time:.2} ms"));
    Ok(())
}

/// The camera that was asked for, turned by some degrees.
pub fn camera(args: &args::Camera, scene: &Scene, size: [u32; 2], turn: f64) -> Camera {
    let mut camera = Camera::at_start(scene);
    camera.eye = args.eye.map_or(camera.eye, Into::into);
    let is_mesh = scene.setting == Setting::Studio;
    let shows_all = args.eye.is_none() && (is_mesh || args.parallel);
    camera.up = args.up.unwrap_or(if is_mesh { Up::Y } else { Up::Z });
    if shows_all {
        (camera.yaw, camera.pitch, camera.lens) =
            (OVERVIEW_YAW, OVERVIEW_PITCH, Lens::Perspective(OVERVIEW_FOV));
        // A flat mesh has only one side to show.
        if scene.tree.walk(&View::parallel(camera.ahead()), Order::FrontToBack).next().is_none() {
            (camera.yaw, camera.pitch) = (camera.yaw + 180.0, -camera.pitch);
        }
    } else if is_mesh {
        camera = camera.facing(scene.middle());
    }
    [camera.yaw, camera.pitch] = args.look.unwrap_or([camera.yaw, camera.pitch]);
    camera.yaw += turn;
    let perspective = args.fov.map_or(camera.lens, Lens::Perspective);
    camera.lens = if args.parallel { Lens::Parallel(1.0) } else { perspective };
    if shows_all {
        camera = camera.framing(scene, size);
    } else if args.parallel {
        camera.lens = camera.framing(scene, size).lens;
    }
    camera
}
