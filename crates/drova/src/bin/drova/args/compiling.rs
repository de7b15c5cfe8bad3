//! The arguments of the commands that make or check a level.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use drova::doom::{Blockmap, NodeFormat, Reject};
use drova::quake::{LightOptions, Liquids};
use drova::vis::Quality;
use drova::{Criterion, Effort, Search};

use super::values::*;

const AS_BUILT: &str = "As you give them to build";

#[derive(Args, Clone)]
pub struct SearchFlags {
    /// What the tree should be good at; in a list such as size,depth each breaks the ties of the last
    #[arg(long, value_name = "LIST", default_value = "balanced", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(CRITERIA))]
    optimize: Vec<Criterion>,
    /// How hard to look for a good tree
    #[arg(long, default_value = "normal", ignore_case = true, value_parser = one_of(EFFORTS))]
    effort: Effort,
}

impl SearchFlags {
    pub fn get(&self) -> Search {
        let mut search = Search::default();
        (search.effort, search.criteria) = (self.effort, self.optimize.clone());
        search
    }
}

#[derive(Args)]
pub struct Build {
    /// A .wad, .pk3, .map, .obj, .gltf, .glb, .stl or .ply file. Of several, each is built or fails on its own
    #[arg(required = true, value_name = "LEVEL")]
    pub levels: Vec<PathBuf>,
    /// The file to write, which is replaced only once the build has succeeded. A WAD needs it, and
    /// it may be the input. With several levels, a folder [default: the name with .bsp or .drova]
    #[arg(long, short, value_name = "OUT")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchFlags,
    /// Run drova check on the result
    #[arg(long)]
    pub check: bool,
    /// Build again after each save of the level or of a file that it uses, until Ctrl+C
    #[arg(long, conflicts_with_all = ["check", "only_entities"])]
    pub watch: bool,
    /// A folder of loose images, which give a .map's textures their sizes; or another folder that a
    /// mesh may take its materials, images and buffers from
    #[arg(long, value_name = "DIR")]
    pub texture_path: Vec<PathBuf>,
    /// Build only these maps, such as MAP01,MAP04-MAP07, and copy the others
    #[arg(long, value_name = "NAMES", help_heading = "WADs")]
    pub map: Option<String>,
    /// The engines to build for [default: vanilla if a WAD's COMPLVL says so, or else the plainest format that the level fits]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(TARGETS))]
    pub target: Option<Target>,
    /// What to write as REJECT [default: auto]
    #[arg(long, ignore_case = true, value_parser = one_of(REJECTS), help_heading = "WADs")]
    pub reject: Option<Reject>,
    /// What to write as BLOCKMAP [default: auto]
    #[arg(long, ignore_case = true, value_parser = one_of(BLOCKMAPS), help_heading = "WADs")]
    pub blockmap: Option<Blockmap>,
    /// The format of the nodes [default: the map's own extended one, or the plainest that holds it]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = one_of(NODE_FORMATS))]
    #[arg(help_heading = "WADs")]
    pub nodes: Option<NodeFormat>,
    /// Add GL nodes, on the same tree
    #[arg(long, help_heading = "WADs")]
    pub gl: bool,
    /// Take ordinary tags and specials, such as tag 998, as messages to the builder too
    #[arg(long, conflicts_with = "no_tricks", help_heading = "WADs")]
    pub tricks: bool,
    /// Take no tag or special of a line as a message to the builder
    #[arg(long, help_heading = "WADs")]
    pub no_tricks: bool,
    /// A folder to look in for texture WADs, before the map's own
    #[arg(long, value_name = "DIR", help_heading = "Brush maps")]
    pub wad_path: Vec<PathBuf>,
    /// Add the BSPX brush list, with which engines collide a box of any size
    #[arg(long, help_heading = "Brush maps")]
    pub brush_list: bool,
    /// Write a playable level even if it leaks
    #[arg(long, help_heading = "Brush maps")]
    pub allow_leak: bool,
    /// Replace only the entities of the old output, keeping its lighting and PVS
    #[arg(long, help_heading = "Brush maps")]
    pub only_entities: bool,
    #[command(flatten)]
    pub layers: Layers,
    #[command(flatten)]
    pub gaps: Seal,
    /// Which textures a Half-Life level holds: all, none, or those of one WAD. A Quake level holds all
    #[arg(long, value_name = "all|none|WAD", default_value = "none", help_heading = "Brush maps")]
    pub embed_textures: String,
    /// How to work out the PVS (potentially visible set) of each leaf
    #[arg(long, value_name = "MODE", default_value = "full", ignore_case = true)]
    #[arg(value_parser = one_of(QUALITIES), help_heading = "Brush maps")]
    pub vis: std::option::Option<Quality>,
    /// Whether sight passes the surface of a liquid [default: clear in Quake, opaque in Half-Life]
    #[arg(long, ignore_case = true, value_parser = one_of(LIQUIDS), help_heading = "Brush maps")]
    pub liquids: Option<Liquids>,
    /// Let Quake's liquids take lightmaps, as qbsp does, unless their entity's _litwater is 0
    #[arg(long, help_heading = "Brush maps")]
    pub lit_liquids: bool,
    /// How to light it. A map with no source of light stays unlit
    #[arg(long, value_name = "MODE", default_value = "full", ignore_case = true)]
    #[arg(value_parser = one_of(LIGHTINGS), help_heading = "Brush maps")]
    pub light: std::option::Option<Quality>,
    #[command(flatten, next_help_heading = "Brush maps")]
    pub look: LightFlags,
}

#[derive(Args, Clone, Copy)]
pub struct LightFlags {
    /// How many times light bounces, in place of worldspawn's _bounce
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=100))]
    bounce: Option<u8>,
    /// Darken corners and crevices (ambient occlusion), as if worldspawn had _dirt 1
    #[arg(long)]
    dirt: bool,
}

impl LightFlags {
    pub fn get(self, quality: Quality) -> LightOptions {
        let mut options = LightOptions::default();
        options.quality = quality;
        options.keys.extend(self.bounce.map(|passes| ("_bounce".into(), passes.to_string())));
        options.keys.extend(self.dirt.then(|| ("_dirt".into(), "1".into())));
        options
    }
}

#[derive(Args)]
pub struct Light {
    /// The .bsp file
    pub level: PathBuf,
    /// The file to write, once the light is done [default: the input]
    #[arg(long, short, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// For huge maps: finish sooner, with coarser dirt, sky light and bounce
    #[arg(long)]
    pub fast: bool,
    #[command(flatten)]
    pub look: LightFlags,
    /// A folder to look in for texture WADs, before the level's own
    #[arg(long, value_name = "DIR")]
    pub wad_path: Vec<PathBuf>,
    /// A folder of loose images, for the colours and holes of the textures that no WAD holds
    #[arg(long, value_name = "DIR")]
    pub texture_path: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Vis {
    /// The .bsp file, which is replaced only once the sets are done
    pub level: PathBuf,
    /// Take a bounded time, with larger sets where much is in view
    #[arg(long)]
    pub fast: bool,
    /// Whether sight passes the surface of a liquid. The portals then come from the tree
    #[arg(long, ignore_case = true, value_parser = one_of(LIQUIDS))]
    pub liquids: Option<Liquids>,
}

#[derive(Args, Clone)]
pub struct Hints {
    /// A .map file
    pub level: PathBuf,
    /// Search for hints that leave fewer faces in view, and add them as a group
    #[arg(long, requires = "output")]
    pub suggest: bool,
    /// The map to write, which may be the input
    #[arg(long, short, value_name = "OUT", requires = "suggest")]
    pub output: Option<PathBuf>,
    /// Stop after this long, and say which --tries gives the same result [default: run to the end]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "tries")]
    pub time: Option<Duration>,
    /// Stop after this many tries
    #[arg(long, value_name = "N")]
    pub tries: Option<usize>,
    #[command(flatten, next_help_heading = AS_BUILT)]
    pub search: SearchFlags,
    /// The engines to build for
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(TARGETS))]
    pub target: Option<Target>,
    /// A folder to look in for texture WADs, before the map's own
    #[arg(long, value_name = "DIR")]
    pub wad_path: Vec<PathBuf>,
    #[command(flatten)]
    pub layers: Layers,
    #[command(flatten)]
    pub gaps: Seal,
    /// Whether sight passes the surface of a liquid
    #[arg(long, ignore_case = true, value_parser = one_of(LIQUIDS))]
    pub liquids: Option<Liquids>,
}

#[derive(Args)]
pub struct Check {
    /// A .wad, .pk3, .bsp or .drova file
    pub built: PathBuf,
    /// The .wad, .map or mesh that it was built from
    #[arg(long, value_name = "SRC")]
    pub source: Option<PathBuf>,
    /// The engines that must load it [default: vanilla if a WAD's COMPLVL says so, or else any that reads its format]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(TARGETS))]
    pub target: Option<Target>,
    /// Pass over the findings with these codes
    #[arg(long, value_name = "CODE,...", value_delimiter = ',')]
    #[arg(value_parser = code(), hide_possible_values = true)]
    pub allow: Vec<String>,
    /// Check only these maps of a WAD, such as MAP01,MAP04-MAP07
    #[arg(long, value_name = "NAMES")]
    pub map: Option<String>,
    /// Take ordinary tags, such as 998, as messages to the node builder
    #[arg(long, help_heading = AS_BUILT)]
    pub tricks: bool,
    /// A folder to look in for the maps that the source imports, before its own
    #[arg(long, value_name = "DIR", help_heading = AS_BUILT)]
    pub wad_path: Vec<PathBuf>,
    /// Another folder that a mesh may take its materials, images and buffers from
    #[arg(long, value_name = "DIR", help_heading = AS_BUILT)]
    pub texture_path: Vec<PathBuf>,
    #[command(flatten)]
    pub layers: Layers,
    #[command(flatten)]
    pub gaps: Seal,
}
