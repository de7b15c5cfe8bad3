//! The flags of the four stages.

use std::path::PathBuf;

use drova::quake::ClipType::{self, Legacy, Normalized, Precise, Simple, Smallest};
use drova::quake::{Embed, Format, LightOptions, Options};
use drova::vis::Quality;
use drova_quake::StandIn;

use super::wad_config::WadConfig;
use crate::tools::flags::Effect::{Choice, Ignored, IgnoredValue, Key, Number, Set, Text};
use crate::tools::flags::{Row, Syntax, Table};
use crate::tools::light::set;
use crate::tools::stages::{MAX_THREADS, RunFlags};

#[derive(Default)]
pub struct Settings {
    pub run_flags: RunFlags,
    pub chart: bool,
    pub options: Options,
    /// Whether a flag has set any of those.
    pub is_changed: bool,
    pub wad_config: WadConfig,
    pub only_entities: bool,
    pub leak_only: bool,
    pub quality: Quality,
    pub max_distance: u32,
    pub keeps_portals: bool,
    light: LightOptions,
    is_extra: bool,
    pub rad_file: Option<PathBuf>,
    pub wad_folders: Vec<PathBuf>,
}

const SHARED: &[Row<Settings>] = &[
    ("-threads", Number(0..=MAX_THREADS, |cli, count| cli.run_flags.threads = count)),
    ("-chart", Set(|cli| cli.chart = true)),
    ("-nolog", Set(|cli| cli.run_flags.no_log = true)),
    ("-noresetlog", Set(|cli| cli.run_flags.appends_log = true)),
    ("-texdata -lightdata -console -dev -lang", IgnoredValue),
    ("-estimate -noestimate -low -high -verbose -v -noinfo", Ignored),
];

pub const COMPILE_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Words,
    shared: SHARED,
    rows: &[
        ("-nowadtextures", Set(|cli| cli.change().embed_textures = Embed::All)),
        ("-wadinclude", Text(|cli, name| cli.include(&name.to_string_lossy()))),
        ("-wadcfgfile", Text(|cli, name| cli.change_wads().file = Some(name.into()))),
        ("-wadconfig", Text(|cli, name| cli.change_wads().group = Some(name.into()))),
        ("-cliptype", Choice(&CLIP_NAMES, |cli, at| cli.change().clip_type = CLIP_TYPES[at])),
        ("-onlyents", Set(|cli| cli.only_entities = true)),
        ("-noskyclip", Set(|cli| cli.change().no_sky_clip = true)),
        ("-skyclip", Set(|cli| cli.change().no_sky_clip = false)),
        ("-noclip", Set(|cli| cli.change().omit_hulls.extend([1, 2, 3]))),
        ("-nohull2", Set(|cli| cli.change().omit_hulls.push(2))),
        ("-nofill", Set(|cli| cli.change().no_fill = true)),
        ("-notjunc", Set(|cli| cli.change().fix_t_junctions = false)),
        ("-nobrink", Set(|cli| cli.change().fix_brinks = false)),
        ("-leakonly", Set(|cli| cli.leak_only = true)),
        ("-subdivide", Number(0..=u32::MAX, Settings::subdivide)),
        ("-maxnodesize -brushunion -worldextent", IgnoredValue),
        ("-wadautodetect -nolightopt -notextconvert", Ignored),
    ],
};

const CLIP_NAMES: [&str; 5] = ["simple", "precise", "smallest", "normalized", "legacy"];
const CLIP_TYPES: [ClipType; 5] = [Simple, Precise, Smallest, Normalized, Legacy];

pub const VIS_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Words,
    shared: SHARED,
    rows: &[
        ("-fast", Set(|cli| cli.quality = Quality::Fast)),
        ("-maxdistance", Number(0..=u32::MAX, |cli, distance| cli.max_distance = distance)),
        ("-nofixprt", Set(|cli| cli.keeps_portals = true)),
        ("-full", Ignored),
    ],
};

pub const RAD_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Words,
    shared: SHARED,
    rows: &[
        ("-extra", Set(|cli| cli.is_extra = true)),
        ("-fast", Set(|cli| cli.light.quality = Quality::Fast)),
        ("-lights", Text(|cli, name| cli.rad_file = Some(name.into()))),
        ("-waddir", Text(|cli, name| cli.wad_folders.push(name.into()))),
        ("-pre25", Set(|cli| set(&mut cli.light, "limiter", "188"))),
        ("-noopaque -nopaque", Set(|cli| set(&mut cli.light, "noopaque", "1"))),
        ("-notextures", Set(|cli| set(&mut cli.light, "notextures", "1"))),
        (
            "-bounce -ambient -scale -gamma -limiter -fade -sky -smooth -smooth2 -blur \
             -texreflectscale -texreflectgamma",
            Key(|cli, key, value| set(&mut cli.light, key, value.unwrap_or("?"))),
        ),
        ("-dscale", Choice(&["1", "1.0"], |_, _| ())),
        ("-chop -texchop -dlight -coring -softsky -vismatrix -compress -rgbcompress", IgnoredValue),
        (
            "-incremental -sparse -nomatrix -notexscale -nostudioshadow -customshadowwithbounce -rgbtransfers",
            Ignored,
        ),
    ],
};

impl Settings {
    pub fn light_options(&self) -> LightOptions {
        let mut options = self.light.clone();
        set(&mut options, "extra", if self.is_extra { "1" } else { "0" });
        options
    }

    pub fn new() -> Self {
        let mut options = Options::default();
        options.target = Some(Format::Bsp30);
        options.vis = None;
        (options.embed_textures, options.embed_tool_wads) = (Embed::Wads(Vec::new()), true);
        (options.stand_in, options.omit_layers) = (Some(StandIn::Hlcsg), false);
        Self { options, ..Self::default() }
    }

    fn change(&mut self) -> &mut Options {
        self.is_changed = true;
        &mut self.options
    }

    fn change_wads(&mut self) -> &mut WadConfig {
        self.is_changed = true;
        &mut self.wad_config
    }

    fn subdivide(&mut self, texels: u32) {
        self.change().subdivide = Some(texels.clamp(64, 512) as u16);
    }

    fn include(&mut self, wad: &str) {
        if let Embed::Wads(wads) = &mut self.change().embed_textures {
            wads.push(wad.into());
        }
    }
}
