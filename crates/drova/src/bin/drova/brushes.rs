//! `drova build` on a `.map` file, and the files beside its output.

use std::path::{Path, PathBuf};

use drova::Diagnostic;
use drova::quake::{self, Compiled, Gap, Leak, SideFile};
use serde_json::json;

use crate::{Failure, Files, Result, Run, info, level, vis};

/// A map to compile.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub source: &'a Path,
    pub output: &'a Path,
    pub wad_folders: &'a [PathBuf],
    pub options: &'a quake::Options,
    pub allow_leak: bool,
}

impl Job<'_> {
    /// Compiles the map, or only replaces the entities of the old output.
    pub fn run(&self, only_entities: bool, run: &mut Run) -> Result<Option<Compiled>> {
        if only_entities {
            return update_entities(self, run).map(|()| None);
        }
        compile(self, run).map(Some)
    }
}

fn update_entities(job: &Job<'_>, run: &mut Run) -> Result {
    let (Job { source, output: path, wad_folders, options, .. }, files) = (*job, &run.files);
    let resolver = |name: &str| files.search(wad_folders, source, name);
    let updated =
        quake::update_entities(&files.read(source)?, &files.read(path)?, &resolver, options);
    let blame = |error| {
        Failure::quake(if matches!(error, quake::Error::Bsp(_)) { path } else { source }, &error)
    };
    files.update(path, updated.map_err(blame)?)?;
    files.remove(&path.with_extension("err"))?;
    run.console.say(format!("Updated the entities of {}", path.display()));
    Ok(())
}

/// Writes the level and its side files. A leak that is not allowed leaves only its pointfile.
fn compile(job: &Job<'_>, run: &mut Run) -> Result<Compiled> {
    let Job { source, output: path, wad_folders, options, allow_leak } = *job;
    let compiled = level::compile(source, wad_folders, options, run)?;
    let format = compiled.level.format();
    if let Err(leak) = &compiled.portals {
        note_gap(source, leak, run);
        let diagnostic = Diagnostic::from(&**leak);
        if !allow_leak {
            write_side_files(path, compiled.pointfiles().iter().map(parts), &run.files)?;
            run.files.commit()?;
            return Err(Failure::about(source, diagnostic, true));
        }
        run.console.warn(source, [diagnostic.into_warning()]);
    }
    run.files.write(path, compiled.level.to_bytes())?;
    if let Some(target) = path.canonicalize().ok().filter(|_| path.is_symlink()) {
        write_side_files(&target, [("prt", None::<String>)], &run.files)?;
    }
    // The later stages of other tools stop while there is an `.err` file.
    let portals = [("prt", compiled.portals.as_ref().ok()), ("ext", None), ("err", None)];
    write_side_files(path, portals, &run.files)?;
    let pointfiles = compiled.pointfiles();
    write_side_files(path, compiled.side_files.iter().chain(&pointfiles).map(parts), &run.files)?;
    if run.console.wants_json {
        let figures = compiled.level.figures().map_err(|error| Failure::quake(path, &error))?;
        let name = level::name_of(source);
        run.console.add_level(info::level_json(&name, compiled.level.world_faces(), &figures));
    }
    run.console.say(format!("Wrote {} as {format}, with no lighting", path.display()));
    vis::report(&compiled.level, run);
    Ok(compiled)
}

fn parts(file: &SideFile) -> (&'static str, Option<&Vec<u8>>) {
    (file.extension, file.bytes.as_ref())
}

/// A side file with no contents is deleted, as it would describe an older map.
fn write_side_files(
    level: &Path,
    sides: impl IntoIterator<Item = (&'static str, Option<impl AsRef<[u8]>>)>,
    files: &Files,
) -> Result {
    // Nothing belongs beside a device, such as `/dev/null`.
    if level.exists() && !level.is_file() {
        return Ok(());
    }
    sides.into_iter().try_for_each(|(extension, contents)| match contents {
        Some(contents) => files.write(&level.with_extension(extension), contents),
        None => files.remove(&level.with_extension(extension)),
    })
}

pub fn note_gap(map: &Path, leak: &Leak, run: &mut Run) {
    if let Some(Gap { position, width, lines, .. }) = &leak.gap {
        let gap = json!({ "position": position.to_array(), "width": width, "lines": lines });
        run.console.set_gap(map, gap);
    }
}
