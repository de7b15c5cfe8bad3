//! ZenNode, and ZokumBSP, which descends from it.

use std::ffi::OsString;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use drova::doom::NodeFormat::{Vanilla, Xnod};
use drova::doom::{Blockmap, Options, Reject};
use drova::{Criterion, Effort};

use super::Tool;
use super::flags::Effect::{Choice, Ignored, IgnoredValue, Set, Switch, Text};
use super::flags::{Row, Syntax, Table, only_file};
use crate::{Failure, Result, Run, build, files, level};

/// Its own status is 0 whatever happens, which would hide a failure from any script.
pub const ZENNODE: Tool = Tool {
    name: "zennode",
    usage: "[FLAGS] IN[.wad] [MAP01+MAP02] [-o OUT[.wad]]",
    flags: || ZENNODE_FLAGS.help(),
    run: zennode,
    status: |failure| failure.status,
};

pub const ZOKUMBSP: Tool =
    Tool { name: "zokumbsp", flags: || ZOKUMBSP_FLAGS.help(), run: zokumbsp, ..ZENNODE };

#[derive(Default)]
struct Settings {
    options: Options,
    output: Option<PathBuf>,
    keep_blockmap: bool,
    unshared_blockmap: bool,
    small_blockmap: bool,
    keep_reject: bool,
    zero_reject: bool,
    is_dry_run: bool,
}

const SHARED: &[Row<Settings>] = &[
    ("-o", Text(|cli, name| cli.output = Some(name.into()))),
    ("-t", Switch(|cli, on| cli.is_dry_run = on)),
    ("-n", Switch(|cli, on| cli.options.keep_nodes = !on)),
    ("-n1", Set(|cli| cli.search(Criterion::Size, Effort::Normal))),
    ("-n2", Set(|cli| cli.search(Criterion::Depth, Effort::Normal))),
    ("-n3", Set(|cli| cli.search(Criterion::Balanced, Effort::Fast))),
    ("-ni", Switch(|cli, on| cli.options.skip_unseen_sides = on)),
    ("-b", Switch(|cli, on| cli.keep_blockmap = !on)),
    ("-bc", Switch(|cli, on| cli.unshared_blockmap = !on)),
    ("-r", Switch(|cli, on| cli.keep_reject = !on)),
    ("-rz", Switch(|cli, on| cli.zero_reject = on)),
    ("-rf", Switch(|cli, on| cli.options.keep_reject_effects = !on)),
    ("-nq -nu -rg -rm-", Ignored),
];

const ZENNODE_FLAGS: Table<Settings> = Table { syntax: Syntax::Words, shared: SHARED, rows: &[] };

/// ZokumBSP's ways to choose partitions: by splits, by depth, fast, adaptive, of many trees, and by vertices.
const ALGORITHMS: [(Criterion, Effort); 6] = [
    (Criterion::Size, Effort::Normal),
    (Criterion::Balanced, Effort::Normal),
    (Criterion::Balanced, Effort::Fast),
    (Criterion::Balanced, Effort::Best),
    (Criterion::Size, Effort::Best),
    (Criterion::Size, Effort::Best),
];

const ZOKUMBSP_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Words,
    shared: SHARED,
    rows: &[
        (
            "-na",
            Choice(&["s", "d", "f", "a", "m", "v"], |cli, at| {
                cli.search(ALGORITHMS[at].0, ALGORITHMS[at].1)
            }),
        ),
        // From 2 on, it searches for the best origin.
        ("-bo", Choice(&["0", "1", "2", "3", "4"], |cli, at| cli.small_blockmap = at >= 2)),
        ("-bi", Switch(|cli, on| cli.unshared_blockmap = on)),
        ("-br -bs -nb -nc -c -cc -g -s -sa -se -sl -sm -sn -sp -ss -st -sv -sx", Ignored),
        ("-bg -bz -gs -nm -np -ns -nt -nw", IgnoredValue),
    ],
};

fn zennode(words: &[OsString], run: &mut Run) -> Result {
    let mut cli = Settings::default();
    cli.search(Criterion::Size, Effort::Normal);
    cli.options.no_tricks = true;
    build_with(&ZENNODE_FLAGS, cli, words, run)
}

fn zokumbsp(words: &[OsString], run: &mut Run) -> Result {
    let mut cli = Settings { small_blockmap: true, ..Settings::default() };
    (cli.options.tricks, cli.options.always_fit_views) = (true, true);
    build_with(&ZOKUMBSP_FLAGS, cli, words, run)
}

fn build_with(
    flags: &Table<Settings>,
    mut cli: Settings,
    words: &[OsString],
    run: &mut Run,
) -> Result {
    cli.options.keep_reject_effects = true;
    cli.options.udmf_reject = Some(Reject::Keep);
    cli.options.binary_formats = vec![vec![Vanilla, Xnod]];
    let mut files = flags.read(&Vec::from_iter(words.iter().flat_map(split_flags)), &mut cli)?;
    cli.choose_tables();
    if let [_, maps] = &files[..]
        && !files::has_extension(maps, "wad")
    {
        cli.options.only_maps = maps.to_string_lossy().split('+').map(String::from).collect();
        files.pop();
    }
    let input = with_wad(&only_file(files)?);
    if cli.is_dry_run {
        return dry_run(&input, &cli.options, run);
    }
    let output = cli.output.as_deref().map_or(input.clone(), with_wad);
    build::build_wad(&input, &output, &cli.options, run)
}

impl Settings {
    fn search(&mut self, criterion: Criterion, effort: Effort) {
        (self.options.search.criteria, self.options.search.effort) = (vec![criterion], effort);
    }

    fn choose_tables(&mut self) {
        self.options.blockmap = match (self.keep_blockmap, self.unshared_blockmap) {
            (true, _) => Blockmap::Keep,
            (false, true) => Blockmap::Unshared,
            (false, false) if self.small_blockmap => Blockmap::Small,
            (false, false) => Blockmap::Build,
        };
        self.options.reject = match (self.keep_reject, self.zero_reject) {
            (true, _) => Reject::KeepOrEmpty,
            (false, true) => Reject::Zero,
            (false, false) => Reject::Build,
        };
    }
}

/// One word may hold several flags: `-n3q-` is `-n -n3 -nq-`, `-bo=2` is `-b -bo 2`, and `-o:FILE` is `-o FILE`.
fn split_flags(word: &OsString) -> Vec<OsString> {
    let Some(text) = word.to_str().and_then(|text| text.strip_prefix('-')) else {
        return vec![word.clone()];
    };
    if let Some(("o" | "O", file)) = text.split_once(':') {
        return vec!["-o".into(), file.into()];
    }
    if text.starts_with(['o', 'O']) {
        return vec![word.clone()];
    }
    let (mut letters, mut group, mut flags) = (text.chars().peekable(), None, Vec::new());
    while let Some(letter) = letters.next() {
        let off = if letters.next_if(|sign| "+-".contains(*sign)) == Some('-') { "-" } else { "" };
        if let Some(group) = group {
            flags.extend([format!("-{group}"), format!("-{group}{letter}{off}")]);
            if letters.next_if_eq(&'=').is_some() {
                // A value is a number, a pair of them, or one letter.
                let digits = std::iter::from_fn(|| {
                    letters.next_if(|own| own.is_ascii_digit() || *own == ',')
                });
                let number = Some(String::from_iter(digits)).filter(|number| !number.is_empty());
                flags.extend(number.or_else(|| letters.next().map(String::from)));
            }
        } else {
            group = "bcgnrs".contains(letter.to_ascii_lowercase()).then_some(letter);
            flags.push(format!("-{letter}{off}"));
        }
    }
    flags.into_iter().map(OsString::from).collect()
}

fn with_wad(name: &Path) -> PathBuf {
    let mut whole = OsString::from(name);
    if !name.is_file() && !files::has_extension(name, "wad") {
        whole.push(".wad");
    }
    whole.into()
}

fn dry_run(input: &Path, options: &Options, run: &mut Run) -> Result {
    let wad = level::open_wad(input, &run.files)?;
    let report =
        run.console.with_progress(|progress| wad.build(Cursor::new(Vec::new()), options, progress));
    let report = report.map_err(|error| Failure::doom(input, &error))?;
    build::summarise(&report, run);
    run.console.say("Wrote nothing, as this is a trial");
    run.console.warn(input, report.warnings);
    Ok(())
}
