//! `drova build` on a `.map` file, and the files beside its output.

use std::path::{Path, PathBuf};

use drova::quake::{self, Compiled, Embed, Format, Leak, SideFile};
use drova::{Diagnostic, Search};
use serde_json::json;

use crate::failure::Failure;
use crate::files::Files;
use crate::run::Run;
use crate::{args, info, level, vis};

/// A map to compile.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub source: &'a Path,
    pub output: &'a Path,
    pub wad_folders: &'a [PathBuf],
    pub options: &'a quake::Options,
    pub allow_leak: bool,
}

pub fn build(
    args: &args::Build,
    search: Search,
    target: Option<Format>,
    source: &Path,
    path: &Path,
    run: &mut Run,
) -> Result<(), Failure> {
    let embed = match args.embed_textures.to_ascii_lowercase().as_str() {
        "all" => Embed::All,
        "none" => Embed::None,
        wad => Embed::Wads(vec![wad.into()]),
    };
    let mut options = quake::Options::default();
    (options.search, options.embed_textures, options.omit_layers) =
        (search, embed, args.layers.omit_layers);
    (options.vis, options.liquids) = (args.vis, args.liquids);
    options.target = target;
    let job = Job {
        source,
        output: path,
        wad_folders: &args.wad_path,
        options: &options,
        allow_leak: args.allow_leak,
    };
    if args.only_entities { update_entities(&job, run) } else { compile(&job, run).map(drop) }
}

pub fn update_entities(job: &Job<'_>, run: &mut Run) -> Result<(), Failure> {
    let (Job { source, output: path, wad_folders, options, .. }, files) = (*job, &run.files);
    let resolver = |name: &str| files.search(wad_folders, source, name);
    let updated =
        quake::update_entities(&files.read(source)?, &files.read(path)?, &resolver, options);
    let blame = |error| {
        Failure::quake(if matches!(error, quake::Error::Bsp(_)) { path } else { source }, &error)
    };
    files.update(path, updated.map_err(blame)?)?;
    files.remove(&path.with_extension("err"))?;
    run.console.say(format_args!("Updated the entities of {}", path.display()));
    Ok(())
}

/// Drafts the level and its side files. A leak that is not allowed leaves only its pointfile.
pub fn compile(job: &Job<'_>, run: &mut Run) -> Result<Compiled, Failure> {
    let Job { source, output: path, wad_folders, options, allow_leak } = *job;
    let compiled = level::compile_map(source, wad_folders, options, run)?;
    let format = compiled.level.format();
    if let Err(leak) = &compiled.portals {
        note_gap(source, leak, run);
        let diagnostic = Diagnostic::from(&**leak);
        if !allow_leak {
            draft_side_files(path, compiled.pointfiles().iter().map(parts), &run.files)?;
            run.files.commit()?;
            return Err(Failure::about(source, diagnostic, true));
        }
        run.console.warn(source, [diagnostic.into_warning()]);
    }
    run.files.write(path, compiled.level.to_bytes())?;
    if let Some(target) = path.canonicalize().ok().filter(|_| path.is_symlink()) {
        draft_side_files(&target, [("prt", None::<String>)], &run.files)?;
    }
    // The later stages of other tools stop while there is an `.err` file.
    let portals = [("prt", compiled.portals.as_ref().ok()), ("ext", None), ("err", None)];
    draft_side_files(path, portals, &run.files)?;
    let pointfiles = compiled.pointfiles();
    draft_side_files(path, compiled.side_files.iter().chain(&pointfiles).map(parts), &run.files)?;
    if run.console.wants_json() {
        let figures = compiled.level.figures().map_err(|error| Failure::quake(path, &error))?;
        let name = level::name_of(source);
        run.console.add_level(info::level_json(&name, compiled.level.world_faces(), &figures));
    }
    run.console.say(format_args!("Wrote {} as {format}, with no lighting", path.display()));
    vis::report(&compiled.level, run);
    Ok(compiled)
}

fn parts(file: &SideFile) -> (&'static str, Option<&Vec<u8>>) {
    (file.extension, file.bytes.as_ref())
}

/// A side file with no contents is deleted, as it would describe an older map.
fn draft_side_files(
    level: &Path,
    sides: impl IntoIterator<Item = (&'static str, Option<impl AsRef<[u8]>>)>,
    files: &Files,
) -> Result<(), Failure> {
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
    if let Some(gap) = &leak.gap {
        run.console.set_gap(
            map,
            json!({ "position": gap.position.to_array(), "width": gap.width, "lines": gap.lines }),
        );
    }
}
