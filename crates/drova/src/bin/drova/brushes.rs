//! `drova build` on a `.map` file, and the files beside its output.

use std::io::Write;
use std::path::{Path, PathBuf};

use drova::quake::{self, Compiled, Embed, Format, Leak, SideFile};
use drova::{DVec3, Diagnostic, Search};
use serde_json::json;

use crate::console::Console;
use crate::failure::Failure;
use crate::{args, files, info, level, vis};

/// Engines draw a trail as dots, so its points are this close together.
const TRAIL_STEP: f64 = 4.0;

/// A map to compile.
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
    path: &Path,
    console: &mut Console,
) -> Result<(), Failure> {
    let embed = match args.embed_textures.to_ascii_lowercase().as_str() {
        "all" => Embed::All,
        "none" => Embed::None,
        wad => Embed::Wads(vec![wad.into()]),
    };
    let mut options = quake::Options::default();
    (options.search, options.embed_textures, options.omit_layers) =
        (search, embed, args.omit_layers);
    (options.vis, options.liquids) = (args.vis, args.liquids);
    options.target = target;
    let job = Job {
        source: &args.level,
        output: path,
        wad_folders: &args.wad_path,
        options: &options,
        allow_leak: args.allow_leak,
    };
    if args.only_entities {
        update_entities(&job, console)
    } else {
        compile(&job, console).map(drop)
    }
}

pub fn update_entities(job: &Job<'_>, console: &mut Console) -> Result<(), Failure> {
    let Job { source, output: path, wad_folders, options, .. } = *job;
    let resolver = |name: &str| files::search(wad_folders, source, name);
    let updated =
        quake::update_entities(&level::read(source)?, &level::read(path)?, &resolver, options);
    let blame = |error| {
        Failure::quake(if matches!(error, quake::Error::Bsp(_)) { path } else { source }, &error)
    };
    let bytes = updated.map_err(blame)?;
    console.say(format_args!("Updated the entities of {}", path.display()));
    files::write(path, |mut file| file.write_all(&bytes))
}

pub fn compile(job: &Job<'_>, console: &mut Console) -> Result<Compiled, Failure> {
    let Job { source, output: path, wad_folders, options, allow_leak } = *job;
    // These would describe an older map, and Half-Life's tools stop while the last one exists.
    for extension in ["prt", "pts", "lin", "err"] {
        _ = std::fs::remove_file(path.with_extension(extension));
    }
    let compiled = level::compile_map(source, wad_folders, options, console)?;
    let format = compiled.level.format();
    if let Err(leak) = &compiled.portals {
        write_trail(leak, format, path)?;
        note_gap(leak, console);
        let diagnostic = Diagnostic::from(&**leak);
        if !allow_leak {
            return Err(Failure::about(source, diagnostic, true));
        }
        console.warn(source, [diagnostic.into_warning()]);
    }
    files::write(path, |mut file| file.write_all(&compiled.level.to_bytes()))?;
    if let Ok(portals) = &compiled.portals {
        files::write(&path.with_extension("prt"), |mut file| file.write_all(portals.as_bytes()))?;
    }
    for SideFile { extension, bytes, .. } in &compiled.side_files {
        let path = path.with_extension(extension);
        match bytes {
            Some(bytes) => files::write(&path, |mut file| file.write_all(bytes))?,
            None => _ = std::fs::remove_file(path),
        }
    }
    if console.wants_json() {
        let figures = compiled.level.figures().map_err(|error| Failure::quake(path, &error))?;
        console.set(
            "levels",
            [info::level_json(&level::name_of(source), compiled.level.world_faces(), &figures)],
        );
    }
    console.say(format_args!("Wrote {} as {format}, with no lighting", path.display()));
    vis::report(compiled.level.survey(), console);
    Ok(compiled)
}

pub fn note_gap(leak: &Leak, console: &mut Console) {
    if let Some(gap) = &leak.gap {
        console.set_gap(
            json!({ "position": gap.position.to_array(), "width": gap.width, "lines": gap.lines }),
        );
    }
}

fn write_trail(leak: &Leak, format: Format, output: &Path) -> Result<(), Failure> {
    if leak.trail.is_empty() {
        return Ok(());
    }
    let text = |DVec3 { x, y, z }| format!("{x:.3} {y:.3} {z:.3}");
    let dots = leak.trail.windows(2).flat_map(|leg| {
        let steps = (leg[0].distance(leg[1]) / TRAIL_STEP).clamp(1.0, 4096.0) as u32;
        (0..=steps)
            .map(move |step| text(leg[0].lerp(leg[1], f64::from(step) / f64::from(steps))) + "\n")
    });
    files::write(&output.with_extension("pts"), |mut file| {
        file.write_all(dots.collect::<String>().as_bytes())
    })?;
    if format == Format::Bsp30 {
        let lines: String = leak
            .trail
            .windows(2)
            .map(|leg| format!("{} - {}\n", text(leg[0]), text(leg[1])))
            .collect();
        files::write(&output.with_extension("lin"), |mut file| file.write_all(lines.as_bytes()))?;
    }
    Ok(())
}
