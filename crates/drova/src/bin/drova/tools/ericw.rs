//! `qbsp` and `vis`, as ericw-tools has them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use drova::Diagnostic;
use drova::quake::{Ambient, Embed, Format, Liquids, Options, VisOptions};
use drova::vis::Quality;
use drova_quake::{PortalForm, StandIn};

use super::Tool;
use super::chores::{self, Chores, MAX_THREADS};
use super::flags::Effect::{Idle, IdleValue, Number, Set, Switch, Text};
use super::flags::{Row, Syntax, Table, only_file};
use crate::brushes::{self, Job};
use crate::failure::Failure;
use crate::run::Run;

pub const QBSP: Tool = Tool {
    name: "qbsp",
    usage: "[FLAGS] IN[.map] [OUT[.bsp]]",
    flags: || QBSP_FLAGS.help(),
    run: qbsp,
    status: |_| 1,
};

pub const VIS: Tool = Tool {
    name: "vis",
    usage: "[FLAGS] LEVEL[.bsp]",
    flags: || VIS_FLAGS.help(),
    run: vis,
    status: |_| 1,
};

/// No engine takes a larger lit face.
const MAX_SUBDIVIDE: u32 = 4080;

/// The largest lit face that GLQuake takes.
const HARDWARE_SUBDIVIDE: u16 = 496;

#[derive(Default)]
struct Settings {
    chores: Chores,
    log: Option<PathBuf>,
    /// Each, and whether its WADs are left out of the level.
    wad_folders: Vec<(PathBuf, bool)>,
    options: Options,
    subdivide: Option<u32>,
    no_software: bool,
    leak_test: bool,
    only_entities: bool,
    quality: Quality,
    silent: Vec<Ambient>,
    max_distance: u32,
}

const SHARED: &[Row<Settings>] = &[
    ("-threads", Number(0..=MAX_THREADS, |own, count| own.chores.threads = count)),
    ("-log", Switch(|own, on| own.chores.no_log = !on)),
    ("-logfile", Text(|own, name| own.log = (name != "auto").then(|| name.into()))),
    ("-logappend", Set(|own| own.chores.appends_log = true)),
    ("-verbose -v -quiet -nopercent -nostat -noprogress -nocolor -lowpriority", Idle),
];

const QBSP_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Ericw,
    rows: &[
        SHARED,
        &[
            ("-bsp2", Set(|own| own.options.target = Some(Format::Bsp2))),
            ("-hlbsp", Set(|own| own.options.target = Some(Format::Bsp30))),
            ("-allowupgrade", Switch(|own, on| own.options.may_widen = on)),
            ("-leaktest", Set(|own| own.leak_test = true)),
            ("-nofill", Set(|own| own.options.no_fill = true)),
            ("-onlyents", Set(|own| own.only_entities = true)),
            ("-noclip", Set(|own| own.options.omit_hulls = vec![1, 2, 3])),
            (
                "-wadpath -path -gamedir -basedir",
                Text(|own, name| own.wad_folders.push((name.into(), false))),
            ),
            ("-xwadpath", Text(|own, name| own.wad_folders.push((name.into(), true)))),
            ("-notex", Set(|own| own.options.no_pixels = true)),
            ("-subdivide", Number(0..=u32::MAX, |own, texels| own.subdivide = Some(texels))),
            ("-nosubdivide", Set(|own| own.subdivide = Some(0))),
            ("-software", Switch(|own, on| own.no_software = !on)),
            ("-splitturb -litwater", Switch(|own, on| own.options.lit_liquids = on)),
            (
                "-transwater",
                Switch(|own, on| {
                    own.options.liquids = Some(if on { Liquids::Clear } else { Liquids::Opaque })
                }),
            ),
            ("-nodetail", Set(|own| own.options.no_detail = true)),
            ("-omitdetail", Set(|own| own.omit("func_detail"))),
            ("-omitdetailwall", Set(|own| own.omit("func_detail_wall"))),
            ("-omitdetailfence", Set(|own| own.omit("func_detail_fence"))),
            ("-omitdetailillusionary", Set(|own| own.omit("func_detail_illusionary"))),
            ("-forceprt1", Set(|own| own.options.portal_form = Some(PortalForm::Prt1))),
            ("-maxnodesize -midsplitsurffraction -midsplitbrushfraction -leakdist", IdleValue),
            ("-forcegoodtree -loghulls -logbmodels", Idle),
        ],
    ],
};

const VIS_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Ericw,
    rows: &[
        SHARED,
        &[
            ("-fast", Set(|own| own.quality = Quality::Fast)),
            (
                "-level",
                Number(0..=4, |own, level| {
                    own.quality = if level < 4 { Quality::Fast } else { own.quality }
                }),
            ),
            (
                "-noambient",
                Set(|own| {
                    own.silent.extend([Ambient::Sky, Ambient::Water, Ambient::Slime, Ambient::Lava])
                }),
            ),
            ("-noambientsky", Set(|own| own.silent.push(Ambient::Sky))),
            ("-noambientwater", Set(|own| own.silent.push(Ambient::Water))),
            ("-noambientslime", Set(|own| own.silent.push(Ambient::Slime))),
            ("-noambientlava", Set(|own| own.silent.push(Ambient::Lava))),
            ("-visdist", Number(0..=u32::MAX, |own, distance| own.max_distance = distance)),
            ("-targetchecks -path -gamedir -basedir", IdleValue),
            ("-nostate -autoclean", Idle),
        ],
    ],
};

fn qbsp(words: &[OsString], run: &mut Run) -> Result<(), Failure> {
    let mut own = Settings::for_qbsp();
    if let Some(text) = run.files.read_if_there("qbsp.ini".as_ref())? {
        QBSP_FLAGS.read(&words_of(&String::from_utf8_lossy(&text)), &mut own)?;
    }
    let mut files = QBSP_FLAGS.read(words, &mut own)?;
    let named = (files.len() == 2).then(|| files.remove(1));
    let input = only_file(files)?;
    let (source, output) =
        (chores::file_of(&input, "map"), chores::file_of(named.as_ref().unwrap_or(&input), "bsp"));
    own.options.subdivide = match own.subdivide {
        Some(texels) => (texels > 0).then_some(texels.min(MAX_SUBDIVIDE) as u16),
        None if own.no_software => Some(HARDWARE_SUBDIVIDE),
        None => own.options.subdivide,
    };
    own.options.external_wads = external_wads(&own.wad_folders);
    let folders = own.wad_folders.into_iter().map(|(folder, _)| folder);
    let job = Job {
        source: &source,
        output: &output,
        wad_folders: &chores::wad_folders(folders, &source),
        options: &own.options,
        allow_leak: !own.leak_test,
    };
    own.chores.run(&own.log.unwrap_or(output.with_extension("log")), run, |run| {
        let done = run.commit(|run| match own.only_entities {
            true => brushes::update_entities(&job, run),
            false => brushes::compile(&job, run).map(drop),
        });
        done.inspect_err(|failure| chores::halt(&output, &failure.diagnostic))
    })
}

fn vis(words: &[OsString], run: &mut Run) -> Result<(), Failure> {
    let mut own = Settings::default();
    let path = chores::file_of(&only_file(VIS_FLAGS.read(words, &mut own)?)?, "bsp");
    let mut options = VisOptions::default();
    (options.quality, options.silent) = (own.quality, &own.silent);
    options.max_distance = (own.max_distance > 0).then_some(own.max_distance.into());
    let mut log = path.with_extension("").into_os_string();
    log.push("-vis.log");
    own.chores.run(&own.log.unwrap_or(log.into()), run, |run| {
        chores::check_not_halted(&path, "qbsp")?;
        if path.exists() && !path.with_extension("prt").exists() {
            let message = "it has no portal file, so the map leaks; `drova vis` needs none";
            return Err(Failure::about(&path, Diagnostic::error("earlier-stage", message), true));
        }
        run.commit(|run| crate::vis::update(&path, options, run))
    })
}

impl Settings {
    fn for_qbsp() -> Self {
        let mut options = Options::default();
        (options.target, options.may_widen) = (Some(Format::Bsp29), true);
        (options.vis, options.vis_follows) = (None, true);
        (options.liquids, options.lit_liquids) = (Some(Liquids::Clear), true);
        (options.embed_textures, options.portal_form) = (Embed::All, Some(PortalForm::Quake));
        (options.stand_in, options.omit_layers) = (Some(StandIn::Qbsp), false);
        Self { options, ..Self::default() }
    }

    fn omit(&mut self, class: &str) {
        self.options.omit_classes.push(class.into());
    }
}

/// The flags in a `qbsp.ini`, which may hold quotes and comments.
fn words_of(text: &str) -> Vec<OsString> {
    let mut words = Vec::new();
    for line in text.trim_start_matches('\u{feff}').lines() {
        for (at, part) in line.split('"').enumerate() {
            if at % 2 == 1 {
                words.push(part.into());
                continue;
            }
            let bare = part.split_whitespace();
            words.extend(bare.clone().take_while(|word| !is_comment(word)).map(OsString::from));
            if bare.clone().any(is_comment) {
                break;
            }
        }
    }
    words
}

fn is_comment(word: &str) -> bool {
    word.starts_with("//") || word.starts_with(';')
}

/// The names of the files that are first found in a folder whose WADs are left out.
fn external_wads(folders: &[(PathBuf, bool)]) -> Vec<String> {
    let names = |folder: &Path| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().to_ascii_lowercase())
    };
    let mut external = Vec::new();
    for (folder, is_external) in folders.iter().rev() {
        let found: Vec<_> = names(folder).collect();
        external.retain(|name| !found.contains(name));
        external.extend(found.into_iter().filter(|_| *is_external));
    }
    external
}
