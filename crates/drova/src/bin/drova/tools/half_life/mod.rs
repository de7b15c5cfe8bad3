//! `hlcsg`, `hlbsp` and `hlvis`, as SDHLT has them.
//!
//! We compile in one step, so both of the first two take the flags of either. `hlcsg` writes a whole
//! level, and leaves its arguments for `hlbsp`, which compiles again only if it has more to ask.

mod hand_over;
mod settings;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use drova::Diagnostic;
use drova::quake::VisOptions;

use self::hand_over::HandOver;
use self::settings::{COMPILE_FLAGS, Settings, VIS_FLAGS};
use super::flags::{Table, only_file};
use super::{Tool, chores};
use crate::brushes::{self, Job};
use crate::failure::Failure;
use crate::run::Run;
use crate::{args, info, vis};

const USAGE: &str = "[FLAGS] MAP [FLAGS]";

pub const HLCSG: Tool = Tool {
    name: "hlcsg",
    usage: USAGE,
    flags: || COMPILE_FLAGS.help(),
    run: |words, run| stage(&COMPILE_FLAGS, hlcsg, true, words, run),
    status: |_| 1,
};

pub const HLBSP: Tool = Tool {
    name: "hlbsp",
    run: |words, run| stage(&COMPILE_FLAGS, hlbsp, false, words, run),
    ..HLCSG
};

pub const HLVIS: Tool = Tool {
    name: "hlvis",
    flags: || VIS_FLAGS.help(),
    run: |words, run| stage(&VIS_FLAGS, hlvis, false, words, run),
    ..HLCSG
};

/// What one stage is to work on.
struct Call<'a> {
    settings: &'a Settings,
    words: &'a [OsString],
    map: &'a Path,
    level: &'a Path,
}

type Work = fn(&Call<'_>, &mut Run) -> Result<(), Failure>;

fn stage(
    table: &Table<Settings>,
    work: Work,
    is_first: bool,
    words: &[OsString],
    run: &mut Run,
) -> Result<(), Failure> {
    let mut settings = Settings::new();
    let name = table.read(words, &mut settings).and_then(only_file).inspect_err(|failure| {
        let maps = words.iter().map(|word| chores::file_of(word.as_ref(), "map"));
        maps.filter(|map| map.is_file()).for_each(|map| chores::halt(&map, &failure.diagnostic));
    })?;
    let [map, level] = ["map", "bsp"].map(|kind| chores::file_of(&name, kind));
    settings.chores.appends_log |= !is_first;
    if !is_first && !settings.chores.no_log {
        chores::check_not_halted(&level, "hlcsg")?;
    }
    let call = Call { settings: &settings, words, map: &map, level: &level };
    settings.chores.run(&level.with_extension("log"), run, |run| {
        let done = run.commit(|run| work(&call, run));
        done.inspect_err(|failure| chores::halt(&level, &failure.diagnostic))?;
        let chart = args::Info {
            level: level.clone(),
            map: None,
            target: None,
            texture_path: Vec::new(),
            layers: Default::default(),
        };
        if settings.chart { info::run(&chart, run) } else { Ok(()) }
    })
}

fn hlcsg(call: &Call<'_>, run: &mut Run) -> Result<(), Failure> {
    let leak = call.compile(call.settings, true, run)?;
    HandOver { words: call.words.into(), is_done: leak.is_none() }.write(call.level, &run.files)
}

fn hlbsp(call: &Call<'_>, run: &mut Run) -> Result<(), Failure> {
    let (mut handed, mut both) = (HandOver::read(call.level, &run.files)?, Settings::new());
    COMPILE_FLAGS.read(&handed.words, &mut both)?;
    COMPILE_FLAGS.read(call.words, &mut both)?;
    if handed.is_done && !call.settings.is_changed && call.level.exists() {
        run.console.say(format_args!("{} is as hlcsg wrote it", call.level.display()));
    } else if let Some(leak) = call.compile(&both, !both.leak_only, run)? {
        run.files.write(&call.level.with_extension("err"), format!("{leak}\n"))?;
    }
    // Run again, it must not keep what the later stages have done.
    if std::mem::take(&mut handed.is_done) { handed.write(call.level, &run.files) } else { Ok(()) }
}

fn hlvis(Call { settings, level, .. }: &Call<'_>, run: &mut Run) -> Result<(), Failure> {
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

impl Call<'_> {
    /// Returns the leak, if there is one.
    fn compile(
        &self,
        settings: &Settings,
        allow_leak: bool,
        run: &mut Run,
    ) -> Result<Option<Diagnostic>, Failure> {
        let root = std::env::var_os("WADROOT").map(PathBuf::from);
        let wad_folders = &[chores::wad_folders(None, self.map), Vec::from_iter(root)].concat();
        let job = Job {
            source: self.map,
            output: self.level,
            wad_folders,
            options: &settings.options,
            allow_leak,
        };
        if settings.only_entities {
            return brushes::update_entities(&job, run).map(|()| None);
        }
        let compiled = brushes::compile(&job, run)?;
        run.files.write(&self.level.with_extension("ext"), compiled.level.extent_file())?;
        Ok(compiled.portals.err().map(|leak| Diagnostic::from(&*leak)))
    }
}
