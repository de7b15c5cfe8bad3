//! `drova check`, and `drova build --check`.

use std::io::Cursor;
use std::path::Path;

use drova::doom::{self, Target, Wad, WadError};
use drova::quake::{self, Format};
use drova::{Diagnostic, mesh};
use drova_report::Code;

use crate::args::{Build, Check};
use crate::level::{self, FrontEnd, Kind};
use crate::{Failure, Files, Result, Run, build};

/// The name and bytes of the file that a level was built from, if that is known.
type BuiltFrom<'a> = Option<(&'a Path, Vec<u8>)>;

type Findings = Result<Vec<Diagnostic>>;

pub fn run(args: &Check, run: &mut Run) -> Result {
    let kind = Kind::of(&args.built);
    let fits = |source: &Path| {
        let source = Kind::of(source);
        source.built() == kind && (source != kind || kind == Kind::Wad)
    };
    if kind != kind.built() {
        return Err(Failure::usage("that is a source; build it, and give it with --source"));
    } else if !args.source.as_deref().is_none_or(fits) {
        return Err(Failure::usage("that --source is no source of this kind of level"));
    }
    let source = match args.source.as_deref() {
        Some(path) if kind == Kind::Bsp => Some((path, level::read_map(path, run)?)),
        Some(path) => Some((path, run.files.read(path)?)),
        None => None,
    };
    let mut found = findings(args, kind, source, true, &run.files)?;
    let count = found.len();
    found.retain(|finding| !args.allow.iter().any(|code| code == finding.code));
    if found.len() < count {
        run.console.say(format!("Findings that --allow passed over: {}", count - found.len()));
    }
    report(&args.built, found, run)
}

/// Checks what `drova build --check` has written.
pub fn after_build(args: &Build, source: (&Path, Vec<u8>), output: &Path, run: &mut Run) -> Result {
    let check = Check {
        built: output.into(),
        source: None,
        target: args.target,
        allow: Vec::new(),
        map: args.map.clone(),
        tricks: args.tricks,
        wad_path: args.wad_path.clone(),
        texture_path: args.texture_path.clone(),
        layers: args.layers,
        gaps: args.gaps,
    };
    let (kind, heeds_complvl) = (Kind::of(source.0).built(), build::heeds_complvl(args));
    let mut found = findings(&check, kind, Some(source), heeds_complvl, &run.files)?;
    // The build has already warned of these, in more detail.
    let is_known =
        |new: &Diagnostic| run.console.diagnostics.iter().any(|old| old.code == new.code);
    found.retain(|new| new.is_fault() || !is_known(new));
    report(output, found, run).and(run.console.deny_warnings())
}

fn findings(
    args: &Check,
    kind: Kind,
    source: BuiltFrom,
    heeds_complvl: bool,
    files: &Files,
) -> Findings {
    if kind != Kind::Wad && args.map.is_some() {
        return Err(Failure::usage("--map is for a WAD"));
    }
    match FrontEnd::of(kind, args.target)? {
        FrontEnd::Doom(target) => check_wad(args, target, source, heeds_complvl, files),
        FrontEnd::Quake(target) => check_bsp(args, target, source, files),
        FrontEnd::Mesh => check_mesh(args, source, files),
    }
}

fn check_wad(
    args: &Check,
    target: Option<Target>,
    source: BuiltFrom,
    heeds_complvl: bool,
    files: &Files,
) -> Findings {
    let path = &args.built;
    let built = match Wad::open(Cursor::new(files.read(path)?)) {
        Err(error @ doom::Error::Wad(WadError::NotAWad)) => {
            return Err(level::wad_failure(path, &error));
        }
        Err(error) => return Ok(vec![Diagnostic::error(Code::Structure, error)]),
        Ok(built) => built,
    };
    let mut options = doom::CheckOptions::default();
    let failed = |error| Failure::doom(path, &error);
    options.target = target.or(built.declared_target().map_err(failed)?.filter(|_| heeds_complvl));
    (options.only_map, options.tricks) = (args.map.clone(), args.tricks);
    built.select(args.map.as_slice()).map_err(failed)?;
    // What fails after this is the source.
    let (blamed, bytes) = source.unzip();
    let source = bytes.map(|bytes| Wad::open(Cursor::new(bytes))).transpose();
    let found = source.and_then(|source| built.check(source.as_ref(), &options));
    found.map_err(|error| Failure::doom(blamed.unwrap_or(path), &error))
}

fn check_bsp(args: &Check, target: Option<Format>, source: BuiltFrom, files: &Files) -> Findings {
    let (map, bytes) = source.unzip();
    let map = map.unwrap_or(&args.built);
    let resolver = |name: &str| files.search(&args.wad_path, map, name);
    let mut options = quake::CheckOptions::default();
    options.resolver = Some(&resolver);
    (options.source, options.seal) = (bytes.as_deref(), args.gaps.seal);
    (options.target, options.omit_layers) = (target, args.layers.omit_layers);
    let found = quake::check(&files.read(&args.built)?, &options).map_err(|error| {
        let is_about_level = matches!(error, quake::Error::Bsp(_));
        Failure::quake(if is_about_level { &args.built } else { map }, &error)
    })?;
    // A line number is the map's, not the level's.
    let place = |it: Diagnostic| if it.line.is_some() { it.in_file(map.display()) } else { it };
    Ok(found.into_iter().map(place).collect())
}

fn check_mesh(args: &Check, source: BuiltFrom, files: &Files) -> Findings {
    let Check { built, texture_path, .. } = args;
    let source = source.map(|(path, bytes)| level::read_mesh(path, &bytes, texture_path, files));
    mesh::check(&files.read(built)?, source.transpose()?.as_ref())
        .map_err(|error| Failure::mesh(built, &error))
}

fn report(path: &Path, found: Vec<Diagnostic>, run: &mut Run) -> Result {
    let faults = found.iter().filter(|finding| finding.is_fault()).count();
    run.console.warn(path, found);
    run.console.add_to("faults", faults);
    if faults > 0 {
        let message = format!("it has {faults} {}", if faults == 1 { "fault" } else { "faults" });
        return Err(Failure::level_fault(path, Code::Check, message));
    }
    run.console.say(format!("Found no fault in {}", path.display()));
    Ok(())
}
