//! `hlcsg`, `hlbsp`, `hlvis` and `hlrad`, as SDHLT has them.
//!
//! We compile in one step, so both of the first two take the flags of either. `hlcsg` writes a whole
//! level, and leaves its arguments for `hlbsp`, which compiles again only if its own flags change something.

mod csg_file;
mod settings;
mod wad_config;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use drova::Diagnostic;
use drova::quake::VisOptions;

use self::csg_file::CsgFile;
use self::settings::{COMPILE_FLAGS, RAD_FLAGS, Settings, VIS_FLAGS};
use super::flags::{Table, only_file};
use super::{Tool, stages};
use crate::brushes::Job;
use crate::{Failure, Result, Run, args, info, light, vis};

const USAGE: &str = "[FLAGS] MAP [FLAGS]";

pub const HLCSG: Tool = Tool {
    name: "hlcsg",
    usage: USAGE,
    flags: || COMPILE_FLAGS.help(),
    run: |words, run| run_stage(&COMPILE_FLAGS, hlcsg, Turn::First, words, run),
    status: |_| 1,
};

pub const HLBSP: Tool = Tool {
    name: "hlbsp",
    run: |words, run| run_stage(&COMPILE_FLAGS, hlbsp, Turn::Later, words, run),
    ..HLCSG
};

pub const HLVIS: Tool = Tool {
    name: "hlvis",
    flags: || VIS_FLAGS.help(),
    run: |words, run| run_stage(&VIS_FLAGS, hlvis, Turn::Later, words, run),
    ..HLCSG
};

pub const HLRAD: Tool = Tool {
    name: "hlrad",
    flags: || RAD_FLAGS.help(),
    run: |words, run| run_stage(&RAD_FLAGS, hlrad, Turn::Last, words, run),
    ..HLCSG
};

/// The arguments and files of one stage.
struct Stage<'a> {
    settings: &'a Settings,
    words: &'a [OsString],
    map: &'a Path,
    level: &'a Path,
}

/// A stage's place in the chain. A failure stops those after it.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    First,
    Later,
    Last,
}

type Flags = Table<Settings>;
type Work = fn(&Stage<'_>, &mut Run) -> Result;

fn run_stage(table: &Flags, work: Work, turn: Turn, words: &[OsString], run: &mut Run) -> Result {
    let (mut settings, first) = (Settings::new(), turn == Turn::First);
    let stop_others = |level: &Path, failure: &Failure| {
        if turn != Turn::Last {
            stages::write_err_file(level, &failure.diagnostic);
        }
    };
    let name = table.read(words, &mut settings).and_then(only_file).inspect_err(|failure| {
        let maps = words.iter().map(|word| stages::file_of(word.as_ref(), "map"));
        maps.filter(|map| map.is_file()).for_each(|map| stop_others(&map, failure));
    })?;
    let [map, level] = ["map", "bsp"].map(|kind| stages::file_of(&name, kind));
    settings.run_flags.appends_log |= !first;
    if !first && !settings.run_flags.no_log {
        stages::check_no_err_file(&level, "hlcsg")?;
    }
    let stage = Stage { settings: &settings, words, map: &map, level: &level };
    settings.run_flags.run(&level.with_extension("log"), run, |run| {
        let done = run.commit(|run| work(&stage, run));
        if stages::has_leaked(&done, run) {
            // Build scripts search the output for these very words.
            run.console.say_in_any_case("Warning: === LEAK in hull 0 ===");
        }
        done.inspect_err(|failure| stop_others(&level, failure))?;
        let chart = args::Info { level: level.clone(), ..Default::default() };
        if settings.chart { info::run(&chart, run) } else { Ok(()) }
    })
}

fn hlcsg(stage: &Stage<'_>, run: &mut Run) -> Result {
    let leak = stage.compile(stage.settings, true, run)?;
    CsgFile { words: stage.words.into(), is_done: leak.is_none() }.write(stage.level, &run.files)
}

fn hlbsp(stage: &Stage<'_>, run: &mut Run) -> Result {
    let (mut csg, mut both) = (CsgFile::read(stage.level, &run.files)?, Settings::new());
    COMPILE_FLAGS.read(&csg.words, &mut both)?;
    COMPILE_FLAGS.read(stage.words, &mut both)?;
    if csg.is_done && !stage.settings.is_changed && stage.level.exists() {
        run.console
            .say(format!("Nothing to do: hlcsg has already built {}", stage.level.display()));
    } else if let Some(leak) = stage.compile(&both, !both.leak_only, run)? {
        run.files.write(&stage.level.with_extension("err"), format!("{leak}\n"))?;
    }
    // Run again, it must not keep what the later stages have done.
    if std::mem::take(&mut csg.is_done) { csg.write(stage.level, &run.files) } else { Ok(()) }
}

fn hlvis(Stage { settings, level, .. }: &Stage<'_>, run: &mut Run) -> Result {
    let mut options = VisOptions::default();
    options.quality = settings.quality;
    options.max_distance = (settings.max_distance > 0).then_some(settings.max_distance.into());
    vis::update(level, options, run)?;
    let path = level.with_extension("prt");
    if settings.keeps_portals || !path.exists() {
        return Ok(());
    }
    // J.A.C.K. cannot load the sizes of the clusters, each a number alone on its line.
    let text = run.files.read(&path)?;
    let lines = text.split_inclusive(|&byte| byte == b'\n').enumerate();
    let kept: Vec<_> =
        lines.filter(|(at, line)| *at < 2 || line.contains(&b'(')).map(|(_, line)| line).collect();
    let can_strip = !text.starts_with(b"PRT") && kept.len() > 2;
    if can_strip { run.files.update(&path, kept.concat()) } else { Ok(()) }
}

fn hlrad(stage @ Stage { settings, level, .. }: &Stage<'_>, run: &mut Run) -> Result {
    let wad_folders = &[&settings.wad_folders[..], &stage.wad_folders()].concat();
    let job = light::Job {
        level,
        output: level,
        folders: wad_folders,
        has_images: false,
        rad_file: settings.rad_file.as_deref(),
    };
    job.run(settings.light_options(), run)
}

impl Stage<'_> {
    fn wad_folders(&self) -> Vec<PathBuf> {
        let root = std::env::var_os("WADROOT").map(PathBuf::from);
        [stages::wad_folders(None, self.map), Vec::from_iter(root)].concat()
    }

    /// Returns the leak, if there is one.
    fn compile(&self, cli: &Settings, may_leak: bool, run: &mut Run) -> Result<Option<Diagnostic>> {
        let wad_folders = &self.wad_folders();
        let (source, output, options) = (self.map, self.level, &mut cli.options.clone());
        let text = run.files.read_if_there(source)?.unwrap_or_default();
        cli.wad_config.overruled_by(&text).apply(options, source, &run.files)?;
        let job = Job { source, added: None, output, wad_folders, options, allow_leak: may_leak };
        let Some(compiled) = job.run(cli.only_entities, run)? else { return Ok(None) };
        run.files.write(&self.level.with_extension("ext"), compiled.level.extent_file())?;
        Ok(compiled.portals.err().map(|leak| Diagnostic::from(&*leak)))
    }
}
