//! The flags of the three stages.

use drova::quake::{ClipType, Embed, Format, Options};
use drova::vis::Quality;
use drova_quake::StandIn;

use crate::tools::chores::{Chores, MAX_THREADS};
use crate::tools::flags::Effect::{Choice, Idle, IdleValue, Number, Set, Text};
use crate::tools::flags::{Row, Syntax, Table};

#[derive(Default)]
pub struct Settings {
    pub chores: Chores,
    pub chart: bool,
    pub options: Options,
    /// Whether a flag has set any of those.
    pub is_changed: bool,
    pub only_entities: bool,
    pub leak_only: bool,
    pub quality: Quality,
    pub max_distance: u32,
    pub keeps_portals: bool,
}

const SHARED: &[Row<Settings>] = &[
    ("-threads", Number(0..=MAX_THREADS, |own, count| own.chores.threads = count)),
    ("-chart", Set(|own| own.chart = true)),
    ("-nolog", Set(|own| own.chores.no_log = true)),
    ("-noresetlog", Set(|own| own.chores.appends_log = true)),
    ("-texdata -lightdata -console -dev -lang", IdleValue),
    ("-estimate -noestimate -low -high -verbose -noinfo", Idle),
];

pub const COMPILE_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Words,
    rows: &[
        SHARED,
        &[
            ("-nowadtextures", Set(|own| own.change().embed_textures = Embed::All)),
            ("-wadinclude", Text(|own, name| own.include(&name.to_string_lossy()))),
            (
                "-cliptype",
                Choice(&CLIP_NAMES, |own, place| own.change().clip_type = CLIP_TYPES[place]),
            ),
            ("-onlyents", Set(|own| own.only_entities = true)),
            ("-noskyclip", Set(|own| own.change().no_sky_clip = true)),
            ("-skyclip", Set(|own| own.change().no_sky_clip = false)),
            ("-noclip", Set(|own| own.change().omit_hulls.extend([1, 2, 3]))),
            ("-nohull2", Set(|own| own.change().omit_hulls.push(2))),
            ("-nofill", Set(|own| own.change().no_fill = true)),
            ("-leakonly", Set(|own| own.leak_only = true)),
            (
                "-subdivide",
                Number(0..=u32::MAX, |own, texels| {
                    own.change().subdivide = Some(texels.clamp(64, 512) as u16)
                }),
            ),
            ("-maxnodesize -brushunion", IdleValue),
            ("-wadautodetect -nolightopt -notextconvert -nobrink", Idle),
        ],
    ],
};

const CLIP_NAMES: [&str; 5] = ["simple", "precise", "smallest", "normalized", "legacy"];
const CLIP_TYPES: [ClipType; 5] = [
    ClipType::Simple,
    ClipType::Precise,
    ClipType::Smallest,
    ClipType::Normalized,
    ClipType::Legacy,
];

pub const VIS_FLAGS: Table<Settings> = Table {
    syntax: Syntax::Words,
    rows: &[
        SHARED,
        &[
            ("-fast", Set(|own| own.quality = Quality::Fast)),
            ("-maxdistance", Number(0..=u32::MAX, |own, distance| own.max_distance = distance)),
            ("-nofixprt", Set(|own| own.keeps_portals = true)),
            ("-full", Idle),
        ],
    ],
};

impl Settings {
    pub fn new() -> Self {
        let mut options = Options::default();
        (options.target, options.trim_wad_key) = (Some(Format::Bsp30), true);
        (options.vis, options.vis_follows) = (None, true);
        (options.embed_textures, options.embed_tool_wads) = (Embed::Wads(Vec::new()), true);
        (options.stand_in, options.omit_layers) = (Some(StandIn::Hlcsg), false);
        Self { options, ..Self::default() }
    }

    fn change(&mut self) -> &mut Options {
        self.is_changed = true;
        &mut self.options
    }

    fn include(&mut self, wad: &str) {
        if let Embed::Wads(wads) = &mut self.change().embed_textures {
            wads.push(wad.into());
        }
    }
}
