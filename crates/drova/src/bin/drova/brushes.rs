//! `drova build` on a `.map` file, and the files beside its output.

use std::path::{Path, PathBuf};

use drova::Diagnostic;
use drova::quake::{self, Compiled, Gap, Leak, SideFile};
use serde_json::json;

use crate::{Failure, Files, Result, Run, info, level, light, vis};

/// A map to compile.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub source: &'a Path,
    /// Another map, which is compiled as if it followed the source in one file.
    pub added: Option<&'a Path>,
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

    fn text(&self, run: &mut Run) -> Result<Vec<u8>> {
        let mut text = level::read_map(self.source, run)?;
        if let Some(added) = self.added {
            text.push(b'\n');
            text.extend(as_addition(&run.files.read(added)?));
        }
        Ok(text)
    }
}

/// A map without its byte order mark, and with its world as a group, whose keys the level's own
/// world does not take.
fn as_addition(map: &[u8]) -> Vec<u8> {
    let mut map = drova_quake::without_bom(map).to_vec();
    let (world, group) = (b"\"worldspawn\"", b"\"func_group\"");
    if let Some(at) = map.windows(world.len()).position(|word| word.eq_ignore_ascii_case(world)) {
        map[at..][..group.len()].copy_from_slice(group);
    }
    map
}

fn update_entities(job: &Job<'_>, run: &mut Run) -> Result {
    let text = job.text(run)?;
    let (Job { source, output: path, wad_folders, options, .. }, files) = (*job, &run.files);
    let resolver = files.map_resolver(wad_folders, source, &text, options);
    let updated = quake::update_entities(&text, &files.read(path)?, &resolver, options);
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
    let Job { source, output: path, wad_folders, options, allow_leak, .. } = *job;
    let compiled = level::compile(source, &job.text(run)?, wad_folders, options, run)?;
    let (pointfiles, files) = (compiled.pointfiles(), run.files.clone());
    let write = |side: &SideFile| write_beside(path, side.extension, side.bytes.as_deref(), &files);
    if let Err(leak) = &compiled.portals {
        note_gap(source, leak, run);
        let mut diagnostic = Diagnostic::from(&**leak);
        if !leak.trail.is_empty() && !is_device(path) {
            let pointfile = path.with_extension("pts");
            let note =
                format!("wrote the pointfile {}; load it in your editor", pointfile.display());
            diagnostic.notes.push(note);
        }
        if !allow_leak {
            pointfiles.iter().try_for_each(write)?;
            run.files.commit()?;
            return Err(Failure::about(source, diagnostic, true));
        }
        run.console.warn(source, [diagnostic.into_warning()]);
    }
    run.files.write(path, compiled.level.to_bytes())?;
    if let Some(target) = path.canonicalize().ok().filter(|_| path.is_symlink()) {
        write_beside(&target, "prt", None, &files)?;
    }
    write_beside(path, "prt", compiled.portals.as_ref().ok().map(String::as_bytes), &files)?;
    // The later stages of other tools stop while there is an `.err` file.
    ["ext", "err", "lux"]
        .into_iter()
        .try_for_each(|stale| write_beside(path, stale, None, &files))?;
    crate::light::write_lit(path, &compiled.level, &files)?;
    let others = compiled.side_files.iter().filter(|file| file.extension != "lit");
    others.chain(&pointfiles).try_for_each(write)?;
    if run.console.wants_json {
        let figures = compiled.level.figures().map_err(|error| Failure::quake(path, &error))?;
        let name = level::name_of(source);
        run.console.levels.push(info::level_json(&name, compiled.level.world_faces(), &figures));
    }
    let format = compiled.level.format();
    let unlit = match options.light {
        _ if compiled.lighting.is_lit => "",
        Some(_) => ", unlit as it has no source of light",
        None => ", with no lighting",
    };
    run.console.say(format!("Wrote {} as {format}{unlit}", path.display()));
    vis::report(&compiled.level, run);
    light::report(source, &compiled.level, &compiled.lighting, path, run);
    Ok(compiled)
}

/// A side file with no contents is deleted, as it would describe an older map.
pub fn write_beside(
    level: &Path,
    extension: &str,
    contents: Option<&[u8]>,
    files: &Files,
) -> Result {
    match contents {
        _ if is_device(level) => Ok(()),
        Some(contents) => files.write(&level.with_extension(extension), contents),
        None => files.remove(&level.with_extension(extension)),
    }
}

/// Nothing belongs beside a device, such as `/dev/null`.
pub fn is_device(level: &Path) -> bool {
    level.exists() && !level.is_file()
}

pub fn note_gap(map: &Path, leak: &Leak, run: &mut Run) {
    if let Some(Gap { position, width, lines, .. }) = &leak.gap {
        let gap = json!({ "position": position.to_array(), "width": width, "lines": lines });
        run.console.gaps.insert(map.display().to_string(), gap);
    }
}
