//! `drova build`.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use drova::doom::{self, Report, Wad};
use drova::{Search, polygons};

use crate::console::Console;
use crate::failure::Failure;
use crate::files::{self, Output};
use crate::level::{self, FrontEnd, Kind};
use crate::{args, brushes, check, info};

pub fn run(args: &args::Build, console: &mut Console) -> Result<(), Failure> {
    let mut search = Search::default();
    (search.effort, search.criteria) = (args.effort, args.optimize.clone());
    let is_for_wad = args.reject.is_some() || args.nodes.is_some() || args.gl || args.no_tricks;
    let kind = Kind::of(&args.level);
    if kind != Kind::Wad && (is_for_wad || args.map.is_some()) {
        return Err(Failure::usage("--map, --reject, --nodes, --gl and --no-tricks are for a WAD"));
    } else if matches!(kind, Kind::Compiled | Kind::Bsp) {
        return Err(Failure::usage("that file is compiled already; build its source"));
    }
    let front_end = FrontEnd::of(kind, args.target)?;
    let output = output_of(args, front_end)?;
    check::after_build(args, &output, console, |console| match front_end {
        FrontEnd::Doom(target) => {
            build_wad(&args.level, &output, &wad_options(args, search, target), console)
        }
        FrontEnd::Quake(target) => brushes::build(args, search, target, &output, console),
        FrontEnd::Mesh => build_mesh(&args.level, &output, search, console),
    })
}

fn output_of(args: &args::Build, front_end: FrontEnd) -> Result<PathBuf, Failure> {
    let extension = match (front_end, &args.output) {
        (FrontEnd::Doom(_), Some(output)) => return Ok(output.clone()),
        (FrontEnd::Doom(_), None) => {
            // If it is no WAD at all, that is the thing to say.
            level::open_wad(&args.level)?;
            return Err(Failure::usage(
                "say where to write the WAD with -o, which may name the input",
            ));
        }
        (FrontEnd::Quake(_), _) => "bsp",
        (FrontEnd::Mesh, _) => "drova",
    };
    let output = args.output.clone().unwrap_or_else(|| args.level.with_extension(extension));
    check_name(&output, extension)?;
    Ok(output)
}

fn wad_options(args: &args::Build, search: Search, target: Option<doom::Target>) -> doom::Options {
    let mut options = doom::Options::default();
    (options.search, options.target, options.reject) =
        (search, target, args.reject.unwrap_or_default());
    (options.nodes, options.gl, options.no_tricks) = (args.nodes, args.gl, args.no_tricks);
    options.only_maps.extend(args.map.clone());
    options
}

fn build_mesh(
    source: &Path,
    path: &Path,
    search: Search,
    console: &mut Console,
) -> Result<(), Failure> {
    let mut options = polygons::Options::default();
    options.search = search;
    let model = level::open_model(source, &options, console)?;
    files::write(path, |file| model.write(file))?;
    let tree = &model.scene().tree;
    if console.wants_json() {
        console.set(
            "levels",
            [info::level_json(&level::name_of(source), model.polygons(), &tree.figures())],
        );
    }
    console.say(format_args!(
        "{} polygons in {} pieces; {} nodes",
        model.polygons(),
        tree.pieces().len(),
        tree.nodes().len()
    ));
    console.say(format_args!("Wrote {}", path.display()));
    Ok(())
}

pub fn build_wad(
    source: &Path,
    path: &Path,
    options: &doom::Options,
    console: &mut Console,
) -> Result<(), Failure> {
    let failed = |error| match error {
        doom::Error::Write(cause) => Failure::cannot_write(path, &cause),
        error => Failure::doom(source, &error),
    };
    let wad = level::open_wad(source)?;
    check_name(path, "wad")?;
    let mut output = Output::begin(path)?;
    let report = if console.wants_json() {
        // The figures are those of the bytes written, so they are read back.
        let mut bytes = Cursor::new(Vec::new());
        let report = console
            .with_progress(|progress| wad.build(&mut bytes, options, progress))
            .map_err(failed)?;
        output
            .file
            .write_all(bytes.get_ref())
            .map_err(|cause| Failure::cannot_write(path, &cause))?;
        let built = Wad::open(bytes).map_err(failed)?;
        let levels = report.maps.iter().map(|map| Ok(info::map_json(&built.map_at(map.index)?)));
        console.set("levels", levels.collect::<Result<Vec<_>, _>>().map_err(failed)?);
        report
    } else {
        console
            .with_progress(|progress| wad.build(&output.file, options, progress))
            .map_err(failed)?
    };
    // Windows does not replace a file that is open.
    drop(wad);
    output.commit(Some(source))?;
    summarise(&report, console);
    console.say(format_args!("Wrote {}", path.display()));
    console.warn(source, report.warnings);
    Ok(())
}

/// A slip after `-o` must not cost anyone a file of another kind.
pub fn check_name(output: &Path, extension: &str) -> Result<(), Failure> {
    let kinds = ["wad", "obj", "mtl", "gltf", "glb", "bin", "drova", "map", "bsp"];
    match kinds.into_iter().find(|&kind| kind != extension && files::has_extension(output, kind)) {
        Some(kind) => Err(Failure::usage(format!(
            "the output is no .{kind} file; end its name in .{extension}"
        ))),
        None => Ok(()),
    }
}

pub fn summarise(report: &Report, console: &mut Console) {
    for map in &report.maps {
        if map.formats.is_empty() {
            console.say(format_args!("{:8} {:6} linedefs; nodes kept", map.name, map.linedefs));
            continue;
        }
        let formats: Vec<_> = map.formats.iter().map(ToString::to_string).collect();
        console.say(format_args!(
            "{:8} {:6} linedefs {:6} segs {:6} subsectors  {} nodes",
            map.name,
            map.linedefs,
            map.segs,
            map.subsectors,
            formats.join(" and ")
        ));
    }
}
