//! `drova build`.

use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf, is_separator};

use drova::doom::{self, BuiltMap, Report, Wad};
use drova::quake::{self, Embed};
use drova_quake::Cache;

use crate::args::Build;
use crate::brushes::Job;
use crate::level::{self, FrontEnd, Kind};
use crate::{Failure, Files, Result, Run, check, files, info};

pub fn run(args: &Build, run: &mut Run) -> Result {
    let folder = args.output.as_deref().filter(|output| args.levels.len() > 1 || is_folder(output));
    let outputs = args.levels.iter().map(|source| output_of(source, args, folder, run));
    let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
    let mut seen = HashSet::new();
    if let Some(output) = outputs.iter().find(|&output| !seen.insert(output)) {
        return Err(Failure::usage(format!("two levels would both be {}", output.display())));
    }
    if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
        files::check_name(folder, "").map_err(|_| {
            Failure::usage("with several levels or a final slash, -o names a folder")
        })?;
        std::fs::create_dir_all(folder).map_err(|cause| Failure::cannot_write(folder, &cause))?;
    }
    if args.watch {
        return watch(args, &outputs, run);
    }
    for (source, output) in args.levels.iter().zip(&outputs) {
        // Each source is a run of its own, with its own inputs.
        run.files = Files::default();
        let built = build_and_check(args, source, output, run);
        built.unwrap_or_else(|failure| run.console.fail(failure));
    }
    Ok(())
}

/// A name that ends in a separator is a folder's, even if there is none yet.
fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(is_separator)
}

fn watch(args: &Build, outputs: &[PathBuf], run: &Run) -> Result {
    let ([source], [output]) = (&args.levels[..], outputs) else {
        return Err(Failure::usage("--watch takes one level"));
    };
    if files::is_same(source, output) {
        return Err(Failure::usage("--watch would answer its own saves; give -o another file"));
    }
    let cache = Cache::default();
    crate::watch::run(&run.console, |run| {
        run.commit(|run| build(args, source, output, Some(&cache), run))
    })
}

fn build_and_check(args: &Build, source: &Path, output: &Path, run: &mut Run) -> Result {
    // The source is read first, as a WAD may be built in place.
    let bytes = args.check.then(|| run.files.read(source)).transpose()?;
    run.commit(|run| build(args, source, output, None, run))?;
    bytes.map_or(Ok(()), |bytes| check::after_build(args, (source, bytes), output, run))
}

fn build(
    args: &Build,
    source: &Path,
    output: &Path,
    cache: Option<&Cache>,
    run: &mut Run,
) -> Result {
    let is_for_wad = args.reject.is_some()
        || args.blockmap.is_some()
        || args.nodes.is_some()
        || args.gl
        || args.tricks
        || args.no_tricks;
    let kind = Kind::of(source);
    if kind != Kind::Wad && (is_for_wad || args.map.is_some()) {
        let message =
            "--map, --reject, --blockmap, --nodes, --gl, --tricks and --no-tricks are for a WAD";
        return Err(Failure::usage(message));
    }
    match FrontEnd::of(kind, args.target)? {
        FrontEnd::Doom(target) => {
            let target = wad_target(args, target, source, run)?;
            build_wad(source, output, &wad_options(args, target), run)
        }
        FrontEnd::Quake(target) => {
            let wad_folders = &[&args.wad_path[..], &args.texture_path].concat();
            let (options, allow_leak) = (&mut map_options(args, target), args.allow_leak);
            options.cache = cache.cloned();
            let job = Job { source, added: None, output, wad_folders, options, allow_leak };
            job.run(args.only_entities, run).map(drop)
        }
        FrontEnd::Mesh => build_mesh(args, source, output, run),
    }
}

fn output_of(source: &Path, args: &Build, folder: Option<&Path>, run: &Run) -> Result<PathBuf> {
    let (extension, default) = match Kind::of(source) {
        Kind::Compiled | Kind::Bsp => {
            let name = source.display();
            return Err(Failure::usage(format!("{name} is compiled already; build its source")));
        }
        Kind::Wad if args.output.is_none() => {
            // If it is no WAD at all, that is the fault to report.
            level::open_wad(source, &run.files)?;
            let message = "say where to write the WAD with -o, which may name the input";
            return Err(Failure::usage(message));
        }
        Kind::Wad => (wad_extension(source), source.into()),
        Kind::Map => ("bsp", source.with_extension("bsp")),
        Kind::Mesh(_) => ("drova", source.with_extension("drova")),
    };
    let in_folder = folder.map(|folder| folder.join(default.file_name().unwrap_or_default()));
    let output = in_folder.or(args.output.clone()).unwrap_or(default);
    if let Err(wrong_name) = files::check_name(&output, extension) {
        if Kind::named(source).is_none() && Kind::of(source) == Kind::Wad {
            level::open_wad(source, &run.files)?;
        }
        return Err(wrong_name);
    }
    Ok(output)
}

/// Whether a WAD's COMPLVL may choose the target. Nodes that only ports read overrule it.
pub fn heeds_complvl(args: &Build) -> bool {
    args.nodes.is_none_or(|format| format == doom::NodeFormat::Vanilla)
}

/// What the user asks for overrules what the WAD says of itself.
fn wad_target(
    args: &Build,
    asked: Option<doom::Target>,
    source: &Path,
    run: &mut Run,
) -> Result<Option<doom::Target>> {
    if asked.is_some() || !heeds_complvl(args) {
        return Ok(asked);
    }
    let declared = level::open_wad(source, &run.files)?.declared_target();
    let declared = declared.map_err(|error| Failure::doom(source, &error))?;
    declared.inspect(|target| {
        run.console.say_in_any_case(format!("Its COMPLVL lump asks for --target {target}"))
    });
    Ok(declared)
}

/// A PK3 is built to a PK3.
fn wad_extension(source: &Path) -> &'static str {
    let is_pk3 = ["pk3", "ipk3", "pke", "zip"].iter().any(|own| files::has_extension(source, own));
    if is_pk3 { "pk3" } else { "wad" }
}

fn wad_options(args: &Build, target: Option<doom::Target>) -> doom::Options {
    let mut options = doom::Options::default();
    (options.search, options.target) = (args.search.get(), target);
    options.reject = args.reject.unwrap_or_default();
    options.blockmap = args.blockmap.unwrap_or_default();
    (options.nodes, options.gl) = (args.nodes, args.gl);
    (options.tricks, options.no_tricks) = (args.tricks, args.no_tricks);
    options.only_maps.extend(args.map.clone());
    options
}

fn map_options(args: &Build, target: Option<quake::Format>) -> quake::Options {
    let mut options = quake::Options::default();
    (options.search, options.target) = (args.search.get(), target);
    (options.vis, options.liquids) = (args.vis, args.liquids);
    options.light = args.light.map(|quality| args.look.get(quality));
    options.seal = args.gaps.seal;
    (options.brush_list, options.loose_images) = (args.brush_list, !args.texture_path.is_empty());
    (options.omit_layers, options.lit_liquids) = (args.layers.omit_layers, args.lit_liquids);
    options.embed_textures = match args.embed_textures.to_ascii_lowercase().as_str() {
        "all" => Embed::All,
        "none" => Embed::None,
        wad => Embed::Wads(vec![wad.into()]),
    };
    options
}

fn build_mesh(args: &Build, source: &Path, path: &Path, run: &mut Run) -> Result {
    let model = level::open_model(source, &args.texture_path, args.search.get(), run)?;
    run.files.write_with(path, |file| model.write(file))?;
    let (tree, polygons) = (&model.scene().tree, model.polygons());
    if run.console.wants_json {
        run.console.levels.push(info::level_json(
            &level::name_of(source),
            polygons,
            &tree.figures(),
        ));
    }
    let (pieces, nodes) = (tree.pieces().len(), tree.nodes().len());
    run.console.say(format!("{polygons} polygons in {pieces} pieces; {nodes} nodes"));
    run.console.say(format!("Wrote {}", path.display()));
    Ok(())
}

pub fn build_wad(source: &Path, path: &Path, options: &doom::Options, run: &mut Run) -> Result {
    let failed = |error| match error {
        doom::Error::Write(cause) => Failure::cannot_write(path, &cause),
        error => Failure::doom(source, &error),
    };
    let wad = level::open_wad(source, &run.files)?;
    files::check_name(path, wad_extension(source))?;
    let mut output = run.files.begin_update(path)?;
    let report = if run.console.wants_json {
        // The figures are those of the bytes written, so they are read back.
        let mut bytes = Cursor::new(Vec::new());
        let report = run.console.with_progress(|progress| wad.build(&mut bytes, options, progress));
        let report = report.map_err(failed)?;
        output.write_all(bytes.get_ref()).map_err(|cause| Failure::cannot_write(path, &cause))?;
        let built = Wad::open(bytes).map_err(failed)?;
        for map in &report.maps {
            let map = built.map_at(map.index).map_err(failed)?;
            run.console.levels.push(info::level_json(&map.name(), map.sides(), &map.figures()));
        }
        report
    } else {
        let report = run.console.with_progress(|progress| wad.build(&output, options, progress));
        report.map_err(failed)?
    };
    run.files.check_unchanged(source)?;
    summarise(&report, run);
    run.console.say(format!("Wrote {}", path.display()));
    run.console.warn(source, report.warnings);
    Ok(())
}

pub fn summarise(report: &Report, run: &mut Run) {
    for BuiltMap { name, linedefs, segs, subsectors, formats, .. } in &report.maps {
        let formats = formats.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ");
        let nodes = format!(" {segs:6} segs {subsectors:6} subsectors  {formats} nodes");
        let nodes = if formats.is_empty() { "; nodes kept" } else { &nodes };
        run.console.say(format!("{name:8} {linedefs:6} linedefs{nodes}"));
    }
}
