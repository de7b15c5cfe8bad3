//! AJBSP, and ELFBSP, which grew out of it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use drova::Effort;
use drova::doom::NodeFormat::{
    self, Deep, GlV2, GlV5, Vanilla, Xgl2, Xgl3, Xgln, Xnod, Zgl2, Zgl3, Zgln, Znod,
};
use drova::doom::{self, Options, Reject};
use drova_report::Code;

use super::Tool;
use super::flags::Effect::{Choice, Ignored, IgnoredValue, Number, Set, Text};
use super::flags::{Row, Syntax, Table};
use crate::{Failure, Files, Result, Run, build, files, level};

const USAGE: &str = "[FLAGS] FILE.wad...";

pub const AJBSP: Tool =
    Tool { name: "ajbsp", usage: USAGE, flags: || AJBSP_FLAGS.help(), run: ajbsp, status };

pub const ELFBSP: Tool =
    Tool { name: "elfbsp", usage: USAGE, flags: || ELFBSP_FLAGS.help(), run: elfbsp, status };

const NOTHING_BUILT: u8 = 1;
const MAP_FAILED: u8 = 2;
const FATAL: u8 = 3;

#[derive(Default)]
struct Settings {
    options: Options,
    output: Option<PathBuf>,
    /// Lists with commas between their items, each a name or two with a dash between.
    maps: Vec<String>,
    backup: bool,
    no_gl: bool,
    gl_v5: bool,
    xnod: bool,
    xgl3: bool,
    /// The place among `TYPES`.
    node_type: usize,
    compress: bool,
}

const SHARED: &[Row<Settings>] = &[
    ("-o --output", Text(|cli, name| cli.output = Some(name.into()))),
    ("-m --map --maps", Text(|cli, list| cli.maps.push(list.display().to_string()))),
    ("-b --backup --backups", Set(|cli| cli.backup = true)),
    ("-f --fast", Set(|cli| cli.options.search.effort = Effort::Fast)),
    ("-c --cost", IgnoredValue),
    ("-v --verbose --very-verbose --super-verbose", Ignored),
];

const AJBSP_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Getopt,
    shared: SHARED,
    rows: &[
        ("-n --nogl", Set(|cli| cli.no_gl = true)),
        ("-g --gl5", Set(|cli| cli.gl_v5 = true)),
        ("-x --xnod", Set(|cli| cli.xnod = true)),
        ("-s --ssect", Set(|cli| cli.xgl3 = true)),
    ],
};

const ELFBSP_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Getopt,
    shared: SHARED,
    rows: &[
        ("-t --type", Number(0..=5, |cli, number| cli.node_type = number as usize)),
        ("--compress", Set(|cli| cli.compress = true)),
        ("--no-effects", Set(|cli| cli.options.no_tricks = true)),
        ("--bmap", Choice(&["0"], |_, _| {})),
        ("-p --polyobj", Ignored),
    ],
};

/// ELFBSP's formats by their numbers, plain and compressed.
const TYPES: [[&[NodeFormat]; 2]; 6] = [
    [&[Vanilla, Deep], &[Vanilla, Deep]],
    [&[Deep], &[Deep]],
    [&[Xnod], &[Znod]],
    [&[Xgln, Xgl2], &[Zgln, Zgl2]],
    [&[Xgl2], &[Zgl2]],
    [&[Xgl3], &[Zgl3]],
];

fn ajbsp(words: &[OsString], run: &mut Run) -> Result {
    let mut cli = Settings::default();
    (cli.options.no_tricks, cli.options.precious_tags) = (true, true);
    cli.options.blockmap = doom::Blockmap::Build;
    let files = AJBSP_FLAGS.read(words, &mut cli)?;
    let sets = [
        (!cli.xnod && !cli.xgl3).then(|| vec![Vanilla, Xnod]),
        cli.xnod.then(|| vec![Xnod]),
        cli.xgl3.then(|| vec![Xgl3]),
        (!cli.no_gl).then(|| if cli.gl_v5 { vec![GlV5] } else { vec![GlV2, GlV5] }),
    ];
    cli.options.binary_formats = sets.into_iter().flatten().collect();
    cli.options.udmf_formats = vec![Xgl3];
    (cli.options.reject, cli.options.udmf_reject) = (Reject::Build, Some(Reject::Keep));
    cli.build_all(&files, run)
}

fn elfbsp(words: &[OsString], run: &mut Run) -> Result {
    let mut cli = Settings { node_type: 2, ..Settings::default() };
    cli.options.blockmap = doom::Blockmap::Build;
    let files = ELFBSP_FLAGS.read(words, &mut cli)?;
    cli.options.binary_formats = vec![TYPES[cli.node_type][usize::from(cli.compress)].into()];
    cli.options.udmf_formats = vec![if cli.compress { Zgl3 } else { Xgl3 }];
    (cli.options.reject, cli.options.tricks) = (Reject::Build, true);
    cli.build_all(&files, run)
}

fn status(failure: &Failure) -> u8 {
    match &failure.diagnostic {
        fault if fault.is(Code::NoMap) => NOTHING_BUILT,
        fault if fault.is(Code::Limit) => MAP_FAILED,
        _ => FATAL,
    }
}

impl Settings {
    fn is_chosen(&self, map: &str) -> bool {
        let (map, list) = (map.to_ascii_uppercase(), self.maps.join(",").to_ascii_uppercase());
        list.split(',').any(|range| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            map.len() == first.len() && (first..=last).contains(&map.as_str())
        })
    }

    /// Only a fatal failure keeps it from the next file.
    fn build_all(&self, files: &[PathBuf], run: &mut Run) -> Result {
        if files.is_empty() {
            return Err(Failure::usage("name a WAD; --help shows how"));
        } else if self.output.is_some() && (self.backup || files.len() > 1) {
            return Err(Failure::usage("--output is for one file, and not with --backup"));
        }
        let mut failures = Vec::new();
        for file in files {
            run.files = Files::default();
            match run.commit(|run| self.build(file, run)) {
                Err(failure) if status(&failure) == FATAL => return Err(failure),
                result => failures.extend(result.err().map(|failure| (file, failure))),
            }
        }
        failures.sort_by_key(|(_, failure)| status(failure));
        let is_none_built = failures.len() == files.len();
        let worst = failures.pop_if(|(_, last)| is_none_built || status(last) == MAP_FAILED);
        for (file, failure) in failures {
            run.console.warn(file, [failure.diagnostic.into_warning()]);
        }
        worst.map_or(Ok(()), |(_, failure)| Err(failure))
    }

    fn build(&self, input: &Path, run: &mut Run) -> Result {
        let (wad, mut options) = (level::open_wad(input, &run.files)?, self.options.clone());
        // The tool would write over a table that was made by hand, which nothing could bring back.
        options.keep_reject_effects = true;
        options.only_maps = wad.map_names().filter(|map| self.is_chosen(map)).collect();
        if options.only_maps.is_empty() && !self.maps.is_empty() {
            return Err(Failure::doom(
                input,
                &wad.missing(&self.maps.join(",").to_ascii_uppercase()),
            ));
        }
        build::build_wad(input, self.output.as_deref().unwrap_or(input), &options, run)?;
        if self.backup {
            if files::has_extension(input, "bak") {
                return Err(Failure::usage("a .bak file would be its own backup; rename it"));
            }
            run.files.write(&input.with_extension("bak"), run.files.read(input)?)?;
        }
        Ok(())
    }
}
