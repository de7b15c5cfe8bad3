//! `drova explain`.

use std::fs::File;
use std::io::Cursor;
use std::path::Path;

use drova::explain::{Explanation, Figure, Leak, Sources, Usage};
use drova::quake::{self, Assets, Contents, LightCost, LightOptions};
use drova::render::{Lens, Up};
use drova::{Diagnostic, Limit, Progress, doom};
use drova_explain::{Lamp, Lights, Viewpoint};
use drova_quake::{LightReach, UsedTextures};
use drova_report::Code;

use crate::level::{self, FrontEnd, Kind, Loader};
use crate::{Failure, Result, Run, args, files, light, render};

/// The shape of the window that the page's eye looks through.
const WINDOW: [u32; 2] = [16, 9];

pub fn run(args: &args::Explain, run: &mut Run) -> Result {
    if !["html", "htm", "svg"].iter().any(|kind| files::has_extension(&args.output, kind)) {
        return Err(Failure::usage("the page's name must end in .html or .svg"));
    }
    if args.camera.parallel || args.camera.fov.is_some_and(|fov| !(1.0..=179.0).contains(&fov)) {
        return Err(Failure::usage("the eye needs a --fov from 1 to 179 degrees"));
    }
    match FrontEnd::of(Kind::of(&args.level), args.target)? {
        FrontEnd::Doom(target) => explain_map(args, target, run),
        FrontEnd::Quake(target) => explain_bsp(args, target, run),
        FrontEnd::Mesh => {
            let scene = loader(args, run).scene(false)?;
            let mut explanation = Explanation::new(level::name_of(&args.level), &scene);
            explanation.kind = "mesh".into();
            write(explanation, args, run)
        }
    }
}

/// The still figure that is asked for, if it is not a page.
fn figure(args: &args::Explain) -> Option<Figure> {
    let mut figure = Figure::default();
    figure.shows_eye = args.camera.eye.is_some() || args.camera.look.is_some();
    files::has_extension(&args.output, "svg").then_some(figure)
}

fn loader<'a>(args: &'a args::Explain, run: &'a mut Run) -> Loader<'a> {
    Loader::new(&args.level, &args.loading, run)
}

fn explain_map(args: &args::Explain, target: Option<doom::Target>, run: &mut Run) -> Result {
    let wad = level::open_wad(&args.level, &run.files)?;
    let map = loader(args, run).chosen_map(&wad)?;
    run.console.warn(&args.level, level::stale_nodes(&map, "build it again"));
    run.console.warn(&args.level, faults_of(&map, &wad));
    let scene = loader(args, run).doom_scene(&map)?;
    let name = format!("{} {}", level::name_of(&args.level), map.name());
    let mut explanation = Explanation::new(name, &scene);
    explanation.kind = map.stored_format().map_or("Doom map".into(), |at| format!("{at} nodes"));
    explanation.figures = Some(map.figures());
    explanation.sources = Sources::Linedefs { count: map.linedefs() };
    explanation.subsectors = map.subsectors();
    let engine = target.unwrap_or(doom::Target::Vanilla);
    let usage = |limit| Usage::new(engine, limit, map.users_of(&limit));
    explanation.limits = map.limits(engine).into_iter().map(usage).collect();
    let declared = wad.declared_target().map_err(|error| Failure::doom(&args.level, &error))?;
    if target.or(declared) == Some(doom::Target::Vanilla) && figure(args).is_none() {
        let survey = map.survey();
        explanation.limits.splice(..0, view_limits(&survey));
        run.console.warn(&args.level, survey.warnings);
    }
    write(explanation, args, run)
}

/// Each of the original engine's tables, as the worst view from each place fills it.
fn view_limits(survey: &doom::Survey) -> impl Iterator<Item = Usage> {
    let viewpoint = |&doom::Viewpoint { limit, eye, yaw, state, .. }: &doom::Viewpoint| Viewpoint {
        eye,
        yaw,
        count: limit.used,
        is_moved: state == doom::State::Moved,
    };
    survey.places.chunk_by(|a, b| a.limit.name == b.limit.name).filter_map(move |views| {
        let worst = views.iter().map(|view| view.limit).max_by_key(|limit| limit.used)?;
        let mut usage = Usage::new("one view", worst, Vec::new());
        // Of views that are equally bad, the page then lists those that the warnings name.
        let named = survey.worst.iter().filter(|view| view.limit.name == worst.name);
        usage.views = named.chain(views).map(viewpoint).collect();
        Some(usage)
    })
}

/// The warnings of a build. For a map that has nodes already, only those with a position apply.
fn faults_of(map: &doom::Map, wad: &doom::Wad<File>) -> Vec<Diagnostic> {
    let mut options = doom::Options::default();
    (options.only_maps, options.reject) = (vec![map.name()], doom::Reject::Zero);
    let mut faults = match wad.build(Cursor::new(Vec::new()), &options, Progress::default()) {
        Ok(report) => report.warnings,
        Err(error) => vec![Diagnostic::from(&error).into_warning()],
    };
    faults.retain(|fault| fault.position.is_some() || map.stored_format().is_none());
    faults
}

fn explain_bsp(args: &args::Explain, target: Option<quake::Format>, run: &mut Run) -> Result {
    let path = &args.level;
    let (mut level, leak, lines) = if Kind::of(path) == Kind::Bsp {
        (checked_bsp(path, run)?, None, None)
    } else {
        // All that a figure shows of the PVS is what its eye draws.
        let needs_vis = figure(args).is_none_or(|figure| figure.shows_eye);
        let compiled = loader(args, run).compile(target, needs_vis)?;
        (compiled.level, compiled.portals.err(), Some(compiled.entity_lines))
    };
    let shows_light = figure(args).is_none() && leak.is_none();
    let lights = shows_light.then(|| lights_of(&mut level, lines.as_deref(), args, run));
    let lights = lights.transpose()?.unwrap_or_default();
    let scene = loader(args, run).quake_scene(&level.without_models())?;
    let mut explanation = Explanation::new(level::name_of(path), &scene);
    (explanation.kind, explanation.sources) = (level.format().to_string(), Sources::Faces);
    explanation.contents = level.leaf_contents().into_iter().map(name_of_contents).collect();
    explanation.lights = lights;
    let target = target.unwrap_or(level.format());
    let usage = |engine: &str, limit: Limit| Usage::new(engine, limit, level.users_of(&limit));
    let of_format = level.limits(target).into_iter().map(|at| usage(&target.to_string(), at));
    let of_engine = level.engine_limits().into_iter().map(|at| usage("the original engine", at));
    explanation.limits = of_format.chain(of_engine).collect();
    explanation.leak = leak.map(|found| {
        let mut leak = Leak::default();
        (leak.trail, leak.gap) = (found.trail, found.gap.map(|gap| (gap.position, gap.width)));
        leak
    });
    write(explanation, args, run)
}

fn name_of_contents(contents: Contents) -> &'static str {
    match contents {
        Contents::Solid => "solid",
        Contents::Sky => "sky",
        Contents::Water => "water",
        Contents::Slime => "slime",
        Contents::Lava => "lava",
        _ => "air",
    }
}

/// Finds what each light reaches. A level that was just compiled, and so has the `lines` of its
/// entities, is lit first. One that cannot be lit still gets its page, which says why.
fn lights_of(
    level: &mut quake::Level,
    lines: Option<&[usize]>,
    args: &args::Explain,
    run: &mut Run,
) -> Result<Lights> {
    let (path, files, mut options) = (&args.level, run.files.clone(), LightOptions::default());
    options.rad_files = files.rad_files(path, None)?;
    if lines.is_none() {
        options.texinfo_file = files.read_if_there(&path.with_extension("texinfo.json"))?;
    }
    let used = UsedTextures::of_level(level);
    let (resolver, mut assets) =
        (files.resolver(&args.loading.wad_path, path, || used), Assets::default());
    assets.resolver = &resolver;
    let mut warnings = Vec::new();
    let reach = run.console.with_progress(|progress| {
        if lines.is_some() {
            warnings = level.light(&assets, &options, progress.part(2, 3))?.warnings;
        }
        level.light_reach(&assets, &options, progress.part(1, 3))
    });
    let LightReach { mut lights, faces } = reach.unwrap_or_else(|error| {
        warnings.push(Diagnostic::from(&error).into_warning());
        LightReach::default()
    });

    let line_of = |entity: usize| lines?.get(entity).copied();
    warnings.iter_mut().for_each(|it| it.line = it.entity.and_then(line_of).or(it.line));
    run.console.warn(path, warnings);
    lights.iter_mut().for_each(|(cost, _)| cost.line = line_of(cost.entity));
    let entities = light::editor_numbers(path, lights.iter().map(|&(cost, _)| cost), run);
    let lamp = |((LightCost { position, share, .. }, class), entity)| Lamp {
        entity,
        class,
        position,
        share,
    };
    Ok(Lights { all: lights.into_iter().zip(entities).map(lamp).collect(), reach: faces })
}

/// A compiled level has no compiler's warnings, so what `check` finds is shown in their place.
fn checked_bsp(path: &Path, run: &mut Run) -> Result<quake::Level> {
    let bytes = run.files.read(path)?;
    let level = level::read_bsp(path, &bytes)?;
    let found = quake::check(&bytes, &quake::CheckOptions::default());
    let found = found.map_err(|error| Failure::quake(path, &error))?;
    run.console.warn(path, found.into_iter().map(Diagnostic::into_warning));
    Ok(level)
}

fn write(mut explanation: Explanation<'_>, args: &args::Explain, run: &mut Run) -> Result {
    let camera = render::camera(&args.camera, explanation.scene, WINDOW, 0.0);
    let eye = &mut explanation.eye;
    (eye.position, eye.yaw, eye.pitch) = (camera.eye, camera.yaw, camera.pitch);
    if let Lens::Perspective(width) = camera.lens {
        eye.width = width;
    }
    explanation.y_is_up = camera.up == Up::Y;
    explanation.diagnostics = run.console.diagnostics.clone();
    // Pages are shared, so a file is named without its folder.
    for file in explanation.diagnostics.iter_mut().filter_map(|each| each.file.as_mut()) {
        *file = std::path::Path::new(file).file_name().unwrap_or_default().to_string_lossy().into();
    }
    let text = if let Some(figure) = figure(args) {
        explanation.figure(&figure)
    } else {
        explanation.page().map_err(|error| Failure::level_fault(&args.level, Code::Limit, error))?
    };
    run.files.write(&args.output, text)?;
    run.console.say(format!("Wrote {}", args.output.display()));
    Ok(())
}
