//! `drova check`, and `drova build --check`.

use std::io::Cursor;
use std::path::Path;

use drova::doom::{self, Wad, WadError};
use drova::{Diagnostic, mesh, quake};

use crate::args;
use crate::failure::Failure;
use crate::files::Files;
use crate::level::{self, FrontEnd, Kind};
use crate::run::Run;

/// A source's name and bytes.
type Source<'a> = Option<(&'a Path, Vec<u8>)>;

pub fn run(args: &args::Check, run: &mut Run) -> Result<(), Failure> {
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
    let source = args.source.as_deref().map(|path| Ok::<_, Failure>((path, run.files.read(path)?)));
    report(&args.built, findings(args, kind, source.transpose()?, &run.files)?, run)
}

/// Runs `build`, which writes `output`, and checks the result if that was asked for.
pub fn after_build(
    args: &args::Build,
    path: &Path,
    output: &Path,
    run: &mut Run,
    build: impl FnOnce(&mut Run) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if !args.check {
        return build(run);
    }
    // A WAD may be built in place.
    let source = run.files.read(path)?;
    build(run)?;
    let check = args::Check {
        built: output.into(),
        source: None,
        target: args.target,
        map: args.map.clone(),
        tricks: args.tricks,
        wad_path: args.wad_path.clone(),
        texture_path: args.texture_path.clone(),
        layers: args.layers,
    };
    let mut found = findings(&check, Kind::of(path).built(), Some((path, source)), &run.files)?;
    // The build has said more of these.
    let is_known =
        |own: &Diagnostic| run.console.diagnostics().iter().any(|old| old.code == own.code);
    found.retain(|own| own.is_fault() || !is_known(own));
    report(output, found, run)
}

fn findings(
    args: &args::Check,
    kind: Kind,
    source: Source<'_>,
    files: &Files,
) -> Result<Vec<Diagnostic>, Failure> {
    if kind != Kind::Wad && args.map.is_some() {
        return Err(Failure::usage("--map is for a WAD"));
    }
    match FrontEnd::of(kind, args.target)? {
        FrontEnd::Doom(target) => check_wad(args, target, source, files),
        FrontEnd::Quake(target) => check_bsp(args, target, source, files),
        FrontEnd::Mesh => check_mesh(args, source, files),
    }
}

fn check_wad(
    args: &args::Check,
    target: Option<doom::Target>,
    source: Source<'_>,
    files: &Files,
) -> Result<Vec<Diagnostic>, Failure> {
    let path = &args.built;
    let built = match Wad::open(Cursor::new(files.read(path)?)) {
        Err(error @ doom::Error::Wad(WadError::NotAWad)) => {
            return Err(Failure::doom(path, &error));
        }
        Err(error) => return Ok(vec![Diagnostic::error("structure", error)]),
        Ok(built) => built,
    };
    let mut options = doom::CheckOptions::default();
    (options.target, options.only_map, options.tricks) = (target, args.map.clone(), args.tricks);
    // What fails after this is the source.
    args.map
        .iter()
        .try_for_each(|name| built.find(name).map(drop))
        .map_err(|error| Failure::doom(path, &error))?;
    let (blamed, bytes) = source.unzip();
    let source = bytes.map(|bytes| Wad::open(Cursor::new(bytes))).transpose();
    let found = source.and_then(|source| built.check(source.as_ref(), &options));
    found.map_err(|error| Failure::doom(blamed.unwrap_or(path), &error))
}

fn check_bsp(
    args: &args::Check,
    target: Option<quake::Format>,
    source: Source<'_>,
    files: &Files,
) -> Result<Vec<Diagnostic>, Failure> {
    let (map, bytes) = source.unzip();
    let map = map.unwrap_or(&args.built);
    let resolver = |name: &str| files.search(&args.wad_path, map, name);
    let mut options = quake::CheckOptions::default();
    options.resolver = Some(&resolver);
    options.source = bytes.as_deref();
    (options.target, options.omit_layers) = (target, args.layers.omit_layers);
    let found = quake::check(&files.read(&args.built)?, &options).map_err(|error| {
        Failure::quake(
            if matches!(error, quake::Error::Bsp(_)) { &args.built } else { map },
            &error,
        )
    })?;
    // A line is one of the map's.
    let place = |own: Diagnostic| if own.line.is_some() { own.in_file(map.display()) } else { own };
    Ok(found.into_iter().map(place).collect())
}

fn check_mesh(
    args::Check { built, texture_path, .. }: &args::Check,
    source: Source<'_>,
    files: &Files,
) -> Result<Vec<Diagnostic>, Failure> {
    let source = source.map(|(path, bytes)| level::read_mesh(path, &bytes, texture_path, files));
    mesh::check(&files.read(built)?, source.transpose()?.as_ref())
        .map_err(|error| Failure::mesh(built, &error))
}

fn report(path: &Path, found: Vec<Diagnostic>, run: &mut Run) -> Result<(), Failure> {
    let faults = found.iter().filter(|own| own.is_fault()).count();
    run.console.warn(path, found);
    run.console.add_to("faults", faults);
    if faults > 0 {
        let message = format!("it has {faults} {}", if faults == 1 { "fault" } else { "faults" });
        return Err(Failure::about(path, Diagnostic::error("check", message), true));
    }
    run.console.say(format_args!("Found no fault in {}", path.display()));
    Ok(())
}
