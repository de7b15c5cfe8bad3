//! `drova render`.

use std::io::BufWriter;
use std::time::Instant;

use drova::render::{Camera, Drawing, Lens, Options, Renderer, Statistics, Up};
use drova::scene::{Scene, Setting};
use drova::{Diagnostic, Order, View};

use crate::failure::Failure;
use crate::level::Stage;
use crate::run::Run;
use crate::{args, files, level};

/// A whole mesh is shown from its front, a little to one side and above, through a long lens.
const PORTRAIT_YAW: f64 = 125.0;
const PORTRAIT_PITCH: f64 = -25.0;
const PORTRAIT_FIELD_OF_VIEW: f64 = 45.0;

pub fn run(args: &args::Render, run: &mut Run) -> Result<(), Failure> {
    let is_vector = files::has_extension(&args.output, "svg");
    if !is_vector && !files::has_extension(&args.output, "png") {
        return Err(Failure::usage("the picture's name must end in .png or .svg"));
    }

    let stage = if args.no_pvs { Stage::Quick } else { Stage::Whole };
    let scene = level::open_scene(&args.level, &args.looks, stage, run)?;
    let mut options = Options::default();
    (options.method, options.no_cull, options.back_faces) =
        (args.method, args.no_cull, args.back_faces);
    options.no_pvs = args.no_pvs;
    if is_vector {
        let mut last = None;
        turn_circle(args, &scene, run, |camera| {
            Ok(last.insert(Drawing::new(&scene, camera, &options, args.size)?).statistics())
        })?;
        run.files.write(&args.output, last.expect("there is at least one frame").to_string())?;
    } else {
        let mut renderer = Renderer::new(args.size[0], args.size[1])?;
        turn_circle(args, &scene, run, |camera| Ok(renderer.draw(&scene, camera, &options)?))?;
        let picture = renderer.picture();
        run.files.write_with(&args.output, |file| picture.write_png(BufWriter::new(file)))?;
    }
    run.console.say(format_args!("Wrote {}", args.output.display()));
    Ok(())
}

/// Draws the frames and reports their means. The last is the picture asked for.
fn turn_circle(
    args: &args::Render,
    scene: &Scene,
    run: &mut Run,
    mut draw: impl FnMut(&Camera) -> Result<Statistics, Failure>,
) -> Result<(), Failure> {
    let mut totals = [0.0; 4];
    for frame in (0..args.frames).rev() {
        let camera =
            aim(&args.aim, scene, args.size, -360.0 * f64::from(frame) / f64::from(args.frames));
        let started = Instant::now();
        let Statistics { nodes_visited, polygons_drawn, pixels_written, .. } = draw(&camera)?;
        let figures = [
            nodes_visited as f64,
            polygons_drawn as f64,
            pixels_written as f64,
            started.elapsed().as_secs_f64() * 1000.0,
        ];
        totals.iter_mut().zip(figures).for_each(|(total, figure)| *total += figure);
    }
    let means @ [nodes, polygons, pixels, time] =
        totals.map(|total| total / f64::from(args.frames));
    if polygons == 0.0 {
        let message = "no polygon faces the camera; try another --look or --eye, or --back-faces";
        run.console.warn(&args.level, [Diagnostic::warning("nothing-drawn", message)]);
    }
    for (key, mean) in
        ["nodes_visited", "polygons_drawn", "pixels_written", "frame_ms"].into_iter().zip(means)
    {
        run.console.set(key, mean);
    }
    run.console.say(format_args!("A frame visits {nodes:.0} nodes, draws {polygons:.0} polygons and writes {pixels:.0} pixels in {time:.2} ms"));
    Ok(())
}

/// The camera that was asked for, turned by some degrees.
pub fn aim(args: &args::Aim, scene: &Scene, size: [u32; 2], turn: f64) -> Camera {
    let mut camera = Camera::at_start(scene);
    camera.eye = args.eye.map_or(camera.eye, Into::into);
    let is_mesh = scene.setting == Setting::Studio;
    let shows_all = args.eye.is_none() && (is_mesh || args.parallel);
    camera.up = args.up.unwrap_or(if is_mesh { Up::Y } else { Up::Z });
    if shows_all {
        (camera.yaw, camera.pitch, camera.lens) =
            (PORTRAIT_YAW, PORTRAIT_PITCH, Lens::Perspective(PORTRAIT_FIELD_OF_VIEW));
        // A flat mesh has only one side to show.
        if scene.tree.walk(&View::parallel(camera.ahead()), Order::FrontToBack).next().is_none() {
            (camera.yaw, camera.pitch) = (camera.yaw + 180.0, -camera.pitch);
        }
    } else if is_mesh {
        camera = camera.facing(scene.middle());
    }
    [camera.yaw, camera.pitch] = args.look.unwrap_or([camera.yaw, camera.pitch]);
    camera.yaw += turn;
    camera.lens = if args.parallel {
        Lens::Parallel(1.0)
    } else {
        args.fov.map_or(camera.lens, Lens::Perspective)
    };
    if shows_all {
        camera = camera.framing(scene, size);
    } else if args.parallel {
        camera.lens = camera.framing(scene, size).lens;
    }
    camera
}
