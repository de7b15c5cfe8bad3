//! `qbsp` and `vis`, as ericw-tools has them.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use drova::quake::Ambient::{self, Lava, Sky, Slime, Water};
use drova::quake::{Embed, Format, LightOptions, Liquids, Options, VisOptions};
use drova::vis::Quality;
use drova_quake::{PortalForm, StandIn};
use drova_report::Code;

use super::Tool;
use super::flags::Effect::{Always, Choice, Ignored, IgnoredValue, Number, Set, Switch, Text};
use super::flags::{Row, Syntax, Table, only_file};
use super::stages::{self, MAX_THREADS, RunFlags};
use crate::brushes::Job;
use crate::{Failure, Result, Run};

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
    ..QBSP
};

/// The most that `qbsp` takes. Engines take less, and a build warns of that.
const MAX_SUBDIVIDE: u32 = 4080;

/// The largest lit face that GLQuake takes.
const HARDWARE_SUBDIVIDE: u16 = 496;

/// All but the first mend every junction, and differ only in how `qbsp` then cuts up the face.
const T_JUNCTION_LEVELS: [&str; 4] = ["none", "rotate", "retopologize", "mwt"];

#[derive(Default)]
pub(super) struct Settings {
    pub run_flags: RunFlags,
    pub log: Option<PathBuf>,
    /// Each, and whether its WADs are left out of the level.
    pub wad_folders: Vec<(PathBuf, bool)>,
    /// Whether any of them is also for loose images.
    pub has_search_path: bool,
    added_map: Option<PathBuf>,
    options: Options,
    subdivide: Option<u32>,
    no_software: bool,
    leak_test: bool,
    only_entities: bool,
    is_fast: bool,
    silent: Vec<Ambient>,
    max_distance: u32,
    pub light: LightOptions,
}

pub(super) const SHARED: &[Row<Settings>] = &[
    ("-threads", Number(0..=MAX_THREADS, |cli, count| cli.run_flags.threads = count)),
    ("-log", Switch(|cli, on| cli.run_flags.no_log = !on)),
    ("-logfile", Text(|cli, name| cli.log = (name != "auto").then(|| name.into()))),
    ("-logappend", Set(|cli| cli.run_flags.appends_log = true)),
    ("-filepriority", IgnoredValue),
    ("-defaultpaths", Ignored),
    ("-verbose -v -quiet -nopercent -nostat -noprogress -nocolor -lowpriority", Ignored),
];

const QBSP_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Ericw,
    shared: SHARED,
    rows: &[
        ("-bsp2", Set(|cli| cli.options.target = Some(Format::Bsp2))),
        ("-hlbsp", Set(|cli| cli.options.target = Some(Format::Bsp30))),
        ("-allowupgrade", Switch(|cli, on| cli.options.may_widen = on)),
        ("-leaktest", Set(|cli| cli.leak_test = true)),
        ("-nofill", Set(|cli| cli.options.no_fill = true)),
        ("-filldetail", Switch(|cli, on| cli.options.fill_detail = on)),
        ("-onlyents", Set(|cli| cli.only_entities = true)),
        ("-noclip", Set(|cli| cli.options.omit_hulls = vec![1, 2, 3])),
        ("-wrbrushes -bspx", Set(|cli| cli.options.brush_list = true)),
        ("-wrbrushesonly -bspxonly", Set(Settings::set_brush_list_only)),
        ("-bmodelcontents", Set(|cli| cli.options.model_contents = true)),
        ("-add", Text(|cli, name| cli.added_map = Some(name.into()))),
        ("-path -gamedir -basedir", Text(Settings::add_search_path)),
        ("-wadpath", Text(|cli, name| cli.add_folder(name, false))),
        ("-xwadpath", Text(|cli, name| cli.add_folder(name, true))),
        ("-notex", Set(|cli| cli.options.no_pixels = true)),
        ("-subdivide", Number(0..=u32::MAX, |cli, texels| cli.subdivide = Some(texels))),
        ("-nosubdivide", Set(|cli| cli.subdivide = Some(0))),
        ("-tjunc", Choice(&T_JUNCTION_LEVELS, |cli, at| cli.options.fix_t_junctions = at > 0)),
        ("-notjunc", Set(|cli| cli.options.fix_t_junctions = false)),
        ("-maxedges", Number(0..=u16::MAX as u32, Settings::set_max_edges)),
        ("-software", Switch(|cli, on| cli.no_software = !on)),
        ("-splitturb -litwater", Switch(|cli, on| cli.options.lit_liquids = on)),
        ("-transwater", Switch(Settings::set_clear_liquids)),
        ("-nodetail", Set(|cli| cli.options.no_detail = true)),
        ("-omitdetail", Set(|cli| cli.omit("func_detail"))),
        ("-omitdetailwall", Set(|cli| cli.omit("func_detail_wall"))),
        ("-omitdetailfence", Set(|cli| cli.omit("func_detail_fence"))),
        ("-omitdetailillusionary", Set(|cli| cli.omit("func_detail_illusionary"))),
        ("-forceprt1", Set(|cli| cli.options.portal_form = Some(PortalForm::Prt1))),
        ("-maxnodesize -midsplitsurffraction -midsplitbrushfraction -leakdist", IgnoredValue),
        ("-worldextent -epsilon -microvolume", IgnoredValue),
        ("-chop -chopfragment", Ignored),
        ("-forcegoodtree -loghulls -logbmodels -nomergeacrossliquids", Ignored),
        ("-oldaxis", Always),
    ],
};

const VIS_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Ericw,
    shared: SHARED,
    rows: &[
        ("-fast", Set(|cli| cli.is_fast = true)),
        ("-level", Number(0..=4, |cli, level| cli.is_fast |= level < 4)),
        ("-noambient", Set(|cli| cli.silent.extend([Sky, Water, Slime, Lava]))),
        ("-noambientsky", Set(|cli| cli.silent.push(Sky))),
        ("-noambientwater", Set(|cli| cli.silent.push(Water))),
        ("-noambientslime", Set(|cli| cli.silent.push(Slime))),
        ("-noambientlava", Set(|cli| cli.silent.push(Lava))),
        ("-visdist", Number(0..=u32::MAX, |cli, distance| cli.max_distance = distance)),
        ("-targetchecks -path -gamedir -basedir", IgnoredValue),
        ("-nostate -autoclean", Ignored),
    ],
};

fn qbsp(words: &[OsString], run: &mut Run) -> Result {
    let mut cli = Settings::for_qbsp();
    if let Some(text) = run.files.read_if_there("qbsp.ini".as_ref())? {
        QBSP_FLAGS.read(&stages::words_of(&text), &mut cli)?;
    }
    let mut files = QBSP_FLAGS.read(words, &mut cli)?;
    let named = (files.len() == 2).then(|| files.remove(1));
    let input = only_file(files)?;
    let source = stages::file_of(&input, "map");
    let output = stages::file_of(named.as_ref().unwrap_or(&input), "bsp");
    cli.options.subdivide = match cli.subdivide {
        Some(texels) => (texels > 0).then_some(texels.min(MAX_SUBDIVIDE) as u16),
        None if cli.no_software => Some(HARDWARE_SUBDIVIDE),
        None => cli.options.subdivide,
    };
    if cli.options.max_edges.is_some_and(|edges| edges < 3) {
        return Err(Failure::usage("-maxedges needs 3 or more, or 0 for no limit"));
    }
    let own_wad = source.with_extension("wad");
    cli.options.fallback_wad = own_wad.file_name().map(|name| name.to_string_lossy().into());
    cli.options.loose_images = cli.options.no_pixels && cli.has_search_path;
    cli.options.external_wads = external_wads(&cli.wad_folders);
    let folders = cli.wad_folders.into_iter().map(|(folder, _)| folder);
    let job = Job {
        source: &source,
        added: cli.added_map.as_deref(),
        output: &output,
        wad_folders: &stages::wad_folders(folders, &source),
        options: &cli.options,
        allow_leak: !cli.leak_test,
    };
    cli.run_flags.run(&cli.log.unwrap_or(output.with_extension("log")), run, |run| {
        // Build scripts search the output for these very words.
        let done = run.commit(|run| {
            let compiled = job.run(cli.only_entities, run)?;
            for name in compiled.iter().flat_map(|compiled| &compiled.missing_textures) {
                run.console.say(format!("WARNING: unable to find texture {name}"));
            }
            Ok(())
        });
        if stages::has_leaked(&done, run) {
            let pointfile = output.with_extension("pts");
            run.console.say_in_any_case("WARNING: Reached occupant, no filling performed.");
            run.console.say_in_any_case(format!("Leak file written to {}", pointfile.display()));
        }
        done.inspect_err(|failure| stages::write_err_file(&output, &failure.diagnostic))
    })
}

fn vis(words: &[OsString], run: &mut Run) -> Result {
    let mut cli = Settings::default();
    let path = stages::file_of(&only_file(VIS_FLAGS.read(words, &mut cli)?)?, "bsp");
    let mut options = VisOptions::default();
    options.quality = if cli.is_fast { Quality::Fast } else { Quality::Full };
    options.silent = &cli.silent;
    options.max_distance = (cli.max_distance > 0).then_some(cli.max_distance.into());
    cli.run_flags.run(&cli.log.unwrap_or(stages::log_of(&path, "vis")), run, |run| {
        stages::check_no_err_file(&path, "qbsp")?;
        if path.exists() && !path.with_extension("prt").exists() {
            let message = "it has no portal file, so the map leaks; `drova vis` needs none";
            return Err(Failure::level_fault(&path, Code::EarlierStage, message));
        }
        run.commit(|run| crate::vis::update(&path, options, run))
    })
}

impl Settings {
    fn for_qbsp() -> Self {
        let mut options = Options::default();
        (options.target, options.may_widen) = (Some(Format::Bsp29), true);
        options.vis = None;
        (options.liquids, options.lit_liquids) = (Some(Liquids::Clear), true);
        (options.embed_textures, options.portal_form) = (Embed::All, Some(PortalForm::Quake));
        (options.stand_in, options.omit_layers) = (Some(StandIn::Qbsp), false);
        Self { options, ..Self::default() }
    }

    fn add_folder(&mut self, folder: &OsStr, is_external: bool) {
        self.wad_folders.push((folder.into(), is_external));
    }

    pub fn add_search_path(&mut self, folder: &OsStr) {
        self.add_folder(folder, false);
        self.has_search_path = true;
    }

    fn set_brush_list_only(&mut self) {
        (self.options.brush_list, self.options.omit_hulls) = (true, vec![1, 2, 3]);
    }

    fn set_max_edges(&mut self, edges: u32) {
        self.options.max_edges = (edges > 0).then_some(edges as usize);
    }

    fn set_clear_liquids(&mut self, on: bool) {
        self.options.liquids = Some(if on { Liquids::Clear } else { Liquids::Opaque });
    }

    fn omit(&mut self, class: &str) {
        self.options.omit_classes.push(class.into());
    }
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
