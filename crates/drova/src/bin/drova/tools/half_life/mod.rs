//! `hlcsg`, `hlbsp` and `hlvis`, as SDHLT has them.
//!
//! We compile in one step, so both of the first two take the flags of either. `hlcsg` writes a whole
//! level, and leaves its arguments for `hlbsp`, which compiles again only if it has more to ask.

mod hand_over;
mod settings;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use drova::Diagnostic;
use drova::quake::VisOptions;

use self::hand_over::HandOver;
use self::settings::{COMPILE_FLAGS, Settings, VIS_FLAGS};
use super::flags::{Table, only_file};
use super::{Tool, chores};
use crate::brushes::{self, Job};
use crate::console::Console;
use crate::failure::Failure;
use crate::{args, files, info, level, vis};

const USAGE: &str = "[FLAGS] MAP [FLAGS]";

pub const HLCSG: Tool = Tool {
    name: "hlcsg",
    usage: USAGE,
    flags: || COMPILE_FLAGS.help(),
    run: |words, console| stage(&COMPILE_FLAGS, hlcsg, true, words, console),
    status: |_| 1,
};

pub const HLBSP: Tool = Tool {
    name: "hlbsp",
    run: |words, console| stage(&COMPILE_FLAGS, hlbsp, false, words, console),
    ..HLCSG
};

pub const HLVIS: Tool = Tool {
    name: "hlvis",
    flags: || VIS_FLAGS.help(),
    run: |words, console| stage(&VIS_FLAGS, hlvis, false, words, console),
    ..HLCSG
};

/// What one stage is to work on.
struct Call<'a> {
    settings: &'a Settings,
    words: &'a [OsString],
    map: &'a Path,
    level: &'a Path,
}

type Work = fn(&Call<'_>, &mut Console) -> Result<(), Failure>;

/// Editors run every stage whatever happens, so one that fails leaves an `.err` file to stop the rest.
fn stage(
    table: &Table<Settings>,
    work: Work,
    is_first: bool,
    words: &[OsString],
    console: &mut Console,
) -> Result<(), Failure> {
    let mut settings = Settings::new();
    let name = table.read(words, &mut settings).and_then(only_file).inspect_err(|failure| {
        let maps = words.iter().map(|word| chores::file_of(word.as_ref(), "map"));
        maps.filter(|map| map.is_file()).for_each(|map| halt(&map, &failure.diagnostic));
    })?;
    let [map, level] = ["map", "bsp"].map(|kind| chores::file_of(&name, kind));
    let (marker, chores) = (level.with_extension("err"), &mut settings.chores);
    chores.appends_log |= !is_first;
    if is_first {
        _ = std::fs::remove_file(&marker);
    } else if marker.exists() && !chores.no_log {
        let message =
            "an earlier stage failed, as this file says; mend that, and start again from hlcsg";
        return Err(Failure::about(&marker, Diagnostic::error("earlier-stage", message), true));
    }
    let call = Call { settings: &settings, words, map: &map, level: &level };
    settings.chores.run(&level.with_extension("log"), console, |console| {
        work(&call, console).inspect_err(|failure| halt(&level, &failure.diagnostic))?;
        let chart =
            args::Info { level: level.clone(), map: None, target: None, omit_layers: false };
        if settings.chart { info::run(&chart, console) } else { Ok(()) }
    })
}

fn halt(beside: &Path, reason: &Diagnostic) {
    // If this cannot be written, nor can the later stages write anything.
    _ = files::write(&beside.with_extension("err"), |mut file| writeln!(file, "{reason}"));
}

fn hlcsg(call: &Call<'_>, console: &mut Console) -> Result<(), Failure> {
    let leak = call.compile(call.settings, true, console)?;
    HandOver { words: call.words.into(), is_done: leak.is_none() }.write(call.level)
}

fn hlbsp(call: &Call<'_>, console: &mut Console) -> Result<(), Failure> {
    let (mut handed, mut both) = (HandOver::read(call.level)?, Settings::new());
    COMPILE_FLAGS.read(&handed.words, &mut both)?;
    COMPILE_FLAGS.read(call.words, &mut both)?;
    if handed.is_done && !call.settings.is_changed && call.level.exists() {
        console.say(format_args!("{} is as hlcsg wrote it", call.level.display()));
    } else if let Some(leak) = call.compile(&both, !both.leak_only, console)? {
        halt(call.level, &leak);
    }
    // Run again, it must not keep what the later stages have done.
    if std::mem::take(&mut handed.is_done) { handed.write(call.level) } else { Ok(()) }
}

fn hlvis(Call { settings, level, .. }: &Call<'_>, console: &mut Console) -> Result<(), Failure> {
    let mut options = VisOptions::default();
    options.quality = settings.quality;
    options.max_distance = (settings.max_distance > 0).then_some(settings.max_distance.into());
    vis::update(level, options, console)?;
    let path = level.with_extension("prt");
    if settings.keeps_portals || !path.exists() {
        return Ok(());
    }
    // J.A.C.K. cannot load the sizes of the clusters, each a number alone on its line.
    let text = level::read(&path)?;
    let lines = text.split_inclusive(|&byte| byte == b'\n').enumerate();
    let kept: Vec<_> =
        lines.filter(|(at, line)| *at < 2 || line.contains(&b'(')).map(|(_, line)| line).collect();
    let can_strip = !text.starts_with(b"PRT") && kept.len() > 2;
    if can_strip { files::write(&path, |mut file| file.write_all(&kept.concat())) } else { Ok(()) }
}

impl Call<'_> {
    /// Returns the leak, if there is one.
    fn compile(
        &self,
        settings: &Settings,
        allow_leak: bool,
        console: &mut Console,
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
            return brushes::update_entities(&job, console).map(|()| None);
        }
        let compiled = brushes::compile(&job, console)?;
        let extents = compiled.level.extent_file();
        files::write(&self.level.with_extension("ext"), |mut file| {
            file.write_all(extents.as_bytes())
        })?;
        Ok(compiled.portals.err().map(|leak| Diagnostic::from(&*leak)))
    }
}
