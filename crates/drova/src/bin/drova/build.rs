//! `drova build`.

use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use drova::doom::{self, Report, Wad};
use drova::{Search, polygons};

use crate::failure::Failure;
use crate::level::{self, FrontEnd, Kind};
use crate::run::Run;
use crate::{args, brushes, check, files, info};

pub fn run(args: &args::Build, run: &mut Run) -> Result<(), Failure> {
    let folder = args.output.as_deref().filter(|output| args.levels.len() > 1 || output.is_dir());
    let outputs = args.levels.iter().map(|source| output_of(source, args, folder, run));
    let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
    let mut seen = HashSet::new();
    if let Some(output) = outputs.iter().find(|&output| !seen.insert(output)) {
        return Err(Failure::usage(format!("two levels would both be {}", output.display())));
    }
    if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
        files::check_name(folder, "")
            .map_err(|_| Failure::usage("with several levels, -o names a folder"))?;
        std::fs::create_dir_all(folder).map_err(|cause| Failure::cannot_write(folder, &cause))?;
    }
    for (source, output) in args.levels.iter().zip(&outputs) {
        run.next_source();
        let build = |run: &mut Run| run.commit(|run| build(args, source, output, run));
        let built = check::after_build(args, source, output, run, build);
        built.unwrap_or_else(|failure| run.console.fail(failure));
    }
    Ok(())
}

fn build(args: &args::Build, source: &Path, output: &Path, run: &mut Run) -> Result<(), Failure> {
    let mut search = Search::default();
    (search.effort, search.criteria) = (args.effort, args.optimize.clone());
    let is_for_wad =
        args.reject.is_some() || args.nodes.is_some() || args.gl || args.tricks || args.no_tricks;
    let kind = Kind::of(source);
    if kind != Kind::Wad && (is_for_wad || args.map.is_some()) {
        return Err(Failure::usage(
            "--map, --reject, --nodes, --gl, --tricks and --no-tricks are for a WAD",
        ));
    }
    match FrontEnd::of(kind, args.target)? {
        FrontEnd::Doom(target) => {
            build_wad(source, output, &wad_options(args, search, target), run)
        }
        FrontEnd::Quake(target) => brushes::build(args, search, target, source, output, run),
        FrontEnd::Mesh => build_mesh(source, output, &args.texture_path, search, run),
    }
}

fn output_of(
    source: &Path,
    args: &args::Build,
    folder: Option<&Path>,
    run: &Run,
) -> Result<PathBuf, Failure> {
    let (extension, default) = match Kind::of(source) {
        Kind::Compiled | Kind::Bsp => {
            let name = source.display();
            return Err(Failure::usage(format!("{name} is compiled already; build its source")));
        }
        Kind::Wad if args.output.is_none() => {
            // If it is no WAD at all, that is the thing to say.
            level::open_wad(source, &run.files)?;
            return Err(Failure::usage(
                "say where to write the WAD with -o, which may name the input",
            ));
        }
        Kind::Wad => ("wad", source.into()),
        Kind::Map => ("bsp", source.with_extension("bsp")),
        Kind::Obj | Kind::Gltf => ("drova", source.with_extension("drova")),
    };
    let in_folder = folder.map(|folder| folder.join(default.file_name().unwrap_or_default()));
    let output = in_folder.or(args.output.clone()).unwrap_or(default);
    files::check_name(&output, extension).map(|()| output)
}

fn wad_options(args: &args::Build, search: Search, target: Option<doom::Target>) -> doom::Options {
    let mut options = doom::Options::default();
    (options.search, options.target, options.reject) =
        (search, target, args.reject.unwrap_or_default());
    (options.nodes, options.gl) = (args.nodes, args.gl);
    (options.tricks, options.no_tricks) = (args.tricks, args.no_tricks);
    options.only_maps.extend(args.map.clone());
    options
}

fn build_mesh(
    source: &Path,
    path: &Path,
    texture_folders: &[PathBuf],
    search: Search,
    run: &mut Run,
) -> Result<(), Failure> {
    let mut options = polygons::Options::default();
    options.search = search;
    let model = level::open_model(source, texture_folders, &options, run)?;
    run.files.write_with(path, |file| model.write(file))?;
    let tree = &model.scene().tree;
    if run.console.wants_json() {
        run.console.add_level(info::level_json(
            &level::name_of(source),
            model.polygons(),
            &tree.figures(),
        ));
    }
    run.console.say(format_args!(
        "{} polygons in {} pieces; {} nodes",
        model.polygons(),
        tree.pieces().len(),
        tree.nodes().len()
    ));
    run.console.say(format_args!("Wrote {}", path.display()));
    Ok(())
}

pub fn build_wad(
    source: &Path,
    path: &Path,
    options: &doom::Options,
    run: &mut Run,
) -> Result<(), Failure> {
    let failed = |error| match error {
        doom::Error::Write(cause) => Failure::cannot_write(path, &cause),
        error => Failure::doom(source, &error),
    };
    let wad = level::open_wad(source, &run.files)?;
    files::check_name(path, "wad")?;
    let mut output = run.files.begin_update(path)?;
    let report = if run.console.wants_json() {
        // The figures are those of the bytes written, so they are read back.
        let mut bytes = Cursor::new(Vec::new());
        let report = run
            .console
            .with_progress(|progress| wad.build(&mut bytes, options, progress))
            .map_err(failed)?;
        output.write_all(bytes.get_ref()).map_err(|cause| Failure::cannot_write(path, &cause))?;
        let built = Wad::open(bytes).map_err(failed)?;
        for map in &report.maps {
            run.console.add_level(info::map_json(&built.map_at(map.index).map_err(failed)?));
        }
        report
    } else {
        run.console
            .with_progress(|progress| wad.build(&output, options, progress))
            .map_err(failed)?
    };
    run.files.check_unchanged(source)?;
    summarise(&report, run);
    run.console.say(format_args!("Wrote {}", path.display()));
    run.console.warn(source, report.warnings);
    Ok(())
}

pub fn summarise(report: &Report, run: &mut Run) {
    for map in &report.maps {
        if map.formats.is_empty() {
            run.console.say(format_args!("{:8} {:6} linedefs; nodes kept", map.name, map.linedefs));
            continue;
        }
        let formats: Vec<_> = map.formats.iter().map(ToString::to_string).collect();
        run.console.say(format_args!(
            "{:8} {:6} linedefs {:6} segs {:6} subsectors  {} nodes",
            map.name,
            map.linedefs,
            map.segs,
            map.subsectors,
            formats.join(" and ")
        ));
    }
}
