//! `drova light`.

use std::path::{Path, PathBuf};

use drova::Diagnostic;
use drova::quake::{self, Assets, Level, LightCost, LightOptions, Lighting};
use drova::vis::Quality;
use drova_quake::UsedTextures;
use drova_report::Code;
use serde_json::{Value, json};

use crate::brushes::{is_device, write_beside};
use crate::level::{self, Kind};
use crate::{Failure, Files, Result, Run, args, files};

pub fn run(args: &args::Light, run: &mut Run) -> Result {
    if Kind::of(&args.level) == Kind::Map {
        return Err(Failure::usage("that is a source; `drova build` compiles and lights it"));
    }
    let output = args.output.as_deref().unwrap_or(&args.level);
    files::check_name(output, "bsp")?;
    let options = args.look.get(if args.fast { Quality::Fast } else { Quality::Full });
    let (folders, has_images) =
        (&[&args.wad_path[..], &args.texture_path].concat(), !args.texture_path.is_empty());
    Job { level: &args.level, output, folders, has_images, rad_file: None }.run(options, run)
}

/// A level to light.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub level: &'a Path,
    pub output: &'a Path,
    /// Where its texture WADs are, and whether loose images are there too.
    pub folders: &'a [PathBuf],
    pub has_images: bool,
    /// One more than those that are always looked for.
    pub rad_file: Option<&'a Path>,
}

impl Job<'_> {
    /// Lights it with the help of the files beside it, and writes it with its `.lit` file.
    pub fn run(&self, mut options: LightOptions, run: &mut Run) -> Result {
        let (Self { level: path, output, .. }, files) = (*self, run.files.clone());
        let mut level = level::read_bsp(path, &files.read(path)?)?;
        options.texinfo_file = files.read_if_there(&path.with_extension("texinfo.json"))?;
        options.rad_files = files.rad_files(path, self.rad_file)?;
        let mut lighting = self.light(&mut level, &options, run)?;
        run.console.warn(path, lighting.warnings.drain(..).chain(level.engine_warnings()));

        if options.only_entities {
            run.console.say(format!("Updated the entities of {}", output.display()));
            return files.update(output, level.to_bytes());
        } else if !lighting.is_lit {
            let message = "it has no light, sun or minlight, so it is left as it is";
            run.console.warn(path, [Diagnostic::warning(Code::NoLight, message)]);
            if files::is_same(path, output) {
                return Ok(());
            }
            level::add_colours(&mut level, path, run)?;
        }
        self.write(&level, &options, &files)?;
        run.console.say(format!("Wrote {}", output.display()));
        report(path, &level, &lighting, output, run);
        Ok(())
    }

    fn light(&self, level: &mut Level, options: &LightOptions, run: &Run) -> Result<Lighting> {
        let (used, path) = (UsedTextures::of_level(level), self.level);
        let wads = run.files.resolver(self.folders, path, || used);
        // The compiler leaves there the textures that it took from all of them.
        let used_wad = run.files.read_if_there(&path.with_extension("wa_"))?;
        let resolver = |name: &str| match &used_wad {
            Some(wad) if !self.has_images || files::has_extension(name.as_ref(), "wad") => {
                Ok(wad.clone())
            }
            _ => wads(name),
        };
        let mut assets = Assets::default();
        (assets.resolver, assets.loose_images) = (&resolver, self.has_images);
        let lit = run.console.with_progress(|progress| level.light(&assets, options, progress));
        lit.map_err(|error| match error {
            quake::Error::TexinfoFile(_) => {
                Failure::quake(&path.with_extension("texinfo.json"), &error)
            }
            _ => Failure::quake(path, &error),
        })
    }

    fn write(&self, level: &Level, options: &LightOptions, files: &Files) -> Result {
        let output = self.output;
        files.update(output, level.to_bytes())?;
        write_lit(output, level, files)?;
        write_beside(output, "lux", None, files)?;
        // Lighting a copy again must give the same.
        let [old, new] = [self.level, output].map(|level| level.with_extension("texinfo.json"));
        if files::is_same(&old, &new) {
            return Ok(());
        }
        write_beside(output, "texinfo.json", options.texinfo_file.as_deref(), files)
    }
}

/// Writes or deletes the `.lit` file of a level, and that of the level which it is a link to.
pub fn write_lit(output: &Path, level: &Level, files: &Files) -> Result {
    let (colours, target) =
        (level.lit_file(), output.canonicalize().ok().filter(|_| output.is_symlink()));
    let is_apart = |target: &PathBuf| {
        !files::is_same(&target.with_extension("lit"), &output.with_extension("lit"))
    };
    let mut levels = target.filter(is_apart).into_iter().chain([output.into()]);
    levels.try_for_each(|level| write_beside(&level, "lit", colours.as_deref(), files))
}

/// An editor counts the entities of the map, which are more than those of the level.
pub fn editor_numbers(
    source: &Path,
    lights: impl Iterator<Item = LightCost>,
    run: &Run,
) -> Vec<usize> {
    let place = |cost: LightCost| {
        let mut place = Diagnostic::warning(Code::IdleLight, "").in_file(source.display());
        (place.line, place.entity) = (cost.line, Some(cost.entity));
        place
    };
    let mut places: Vec<_> = lights.map(place).collect();
    run.console.number(&mut places);
    places.iter().map(|place| place.entity.unwrap_or(0)).collect()
}

/// Names the `.lit` file, and the lights that cost most.
pub fn report(source: &Path, level: &Level, lighting: &Lighting, output: &Path, run: &mut Run) {
    if !lighting.is_lit || !run.console.wants_results() {
        return;
    }
    if level.lit_file().is_some() && !is_device(output) {
        run.console.say(format!("Wrote its colours to {}", output.with_extension("lit").display()));
    }
    let entities = editor_numbers(source, lighting.costliest.iter().copied(), run);
    let (mut phrases, mut rows) = (Vec::new(), Vec::new());
    for (&LightCost { position, share, .. }, entity) in lighting.costliest.iter().zip(entities) {
        let position = position.map(|it| it.to_array());
        let at = position.map(|[x, y, z]| format!(" at ({x} {y} {z})"));
        let at = at.unwrap_or(if entity == 0 { " (sun and sky)" } else { "" }.into());
        phrases.push(format!("  {:4.1}% entity {entity}{at}", share * 100.0));
        rows.push(json!({ "entity": entity, "position": position, "share": share }));
    }
    if !phrases.is_empty() {
        run.console.say(format!("The lights that cost most:\n{}", phrases.join("\n")));
    }
    run.console.set("costliest_lights", Value::from(rows));
}
