//! The arguments of the commands that show a level.

use std::path::PathBuf;

use clap::{Args, value_parser};
use drova::render::{Method, Style, Up};
use drova::vis::Quality;

use super::compiling::LightFlags;
use super::values::*;

#[derive(Args)]
pub struct Render {
    /// A .wad, .pk3, .map, .obj, .gltf, .glb, .stl, .ply, .drova or .bsp file. One with no tree is compiled in memory
    pub level: PathBuf,
    /// The .png or .svg file to write
    #[arg(long, short, value_name = "PIC")]
    pub output: PathBuf,
    #[command(flatten)]
    pub loading: Loading,
    #[command(flatten)]
    pub camera: Camera,
    /// Draw the faces that look away from the eye as well
    #[arg(long)]
    pub back_faces: bool,
    /// The size of the picture, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// What an .svg holds
    #[arg(long, default_value = "shaded", ignore_case = true, value_parser = one_of(STYLES))]
    pub style: Style,
    /// With --style lines, draw a line where the surface bends by more than this [default: 35]
    #[arg(long, value_name = "DEGREES")]
    pub crease: Option<f64>,
    /// How hidden surfaces are removed
    #[arg(long, default_value = "spans", ignore_case = true, value_parser = one_of(METHODS))]
    pub method: Method,
    /// Visit every subtree, in view or not. Back faces are still dropped
    #[arg(long)]
    pub no_cull: bool,
    /// Ignore the PVS, in a level that has one
    #[arg(long)]
    pub no_pvs: bool,
    /// Turn a full circle in this many frames, for timing. The picture is the one looked at first
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub frames: u32,
}

#[cfg(feature = "window")]
#[derive(Args, Clone)]
pub struct View {
    /// A .wad, .pk3, .map, .obj, .gltf, .glb, .stl, .ply, .drova or .bsp file. It is loaded again whenever it is saved
    pub level: PathBuf,
    #[command(flatten)]
    pub loading: Loading,
    #[command(flatten)]
    pub camera: Camera,
    /// The size of the window, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// Ignore the PVS, in a level that has one
    #[arg(long)]
    pub no_pvs: bool,
    /// How to light a .map file
    #[arg(long, value_name = "MODE", default_value = "full", ignore_case = true)]
    #[arg(value_parser = one_of(LIGHTINGS))]
    pub light: std::option::Option<drova::vis::Quality>,
}

#[derive(Args)]
#[command(mut_arg("parallel", |parallel| parallel.hide(true)))]
pub struct Explain {
    /// A .wad, .pk3, .map, .obj, .gltf, .glb, .stl, .ply, .drova or .bsp file. One with no tree is compiled in memory
    pub level: PathBuf,
    /// The .html page to write, or an .svg figure, which shows the eye if that is given
    #[arg(long, short, value_name = "PAGE")]
    pub output: PathBuf,
    /// Whose limits to show, and what to compile a .map file for [default: vanilla for a WAD, and a BSP's own format]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(TARGETS))]
    pub target: Option<Target>,
    #[command(flatten)]
    pub loading: Loading,
    #[command(flatten)]
    pub camera: Camera,
}

#[derive(Args)]
pub struct Export {
    /// A level of any kind. A source is compiled in memory, without vis
    pub level: PathBuf,
    /// The .glb file to write
    #[arg(long, short, value_name = "OUT")]
    pub output: PathBuf,
    /// How many of the level's units make a metre [default: 32 for a game's level, 1 for a mesh]
    #[arg(long, value_name = "UNITS", value_parser = scale)]
    pub scale: Option<f64>,
    /// The level's axis that is to be up [default: y for a mesh, z for a game's level]
    #[arg(long, value_name = "AXIS", ignore_case = true, value_parser = one_of(AXES))]
    pub up: Option<Up>,
    #[command(flatten)]
    pub loading: Loading,
    /// How to light a .map file. One with no source of light stays unlit
    #[arg(long, value_name = "MODE", default_value = "full", ignore_case = true)]
    #[arg(value_parser = one_of(LIGHTINGS), help_heading = "Brush maps")]
    pub light: std::option::Option<Quality>,
    #[command(flatten, next_help_heading = "Brush maps")]
    pub look: LightFlags,
}

#[derive(Args, Default)]
pub struct Info {
    /// A .wad, .pk3, .map, .obj, .gltf, .glb, .stl, .ply, .drova or .bsp file
    pub level: PathBuf,
    /// Show only these maps of a WAD, such as MAP01,MAP04-MAP07
    #[arg(long, value_name = "NAMES")]
    pub map: Option<String>,
    /// Whose limits to show, and what to compile a .map file for. Visplane overflows are searched for only if you type --target vanilla [default: vanilla for a WAD, and a BSP's own format]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(TARGETS))]
    pub target: Option<Target>,
    /// Count what the original engine needs for the view from here, and search for no others
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true, value_parser = place)]
    #[arg(help_heading = "WADs")]
    pub eye: Option<([i16; 2], Option<i16>)>,
    /// The direction of that view, in degrees anticlockwise from +X [default: 0]
    #[arg(long, value_name = "YAW", allow_hyphen_values = true, value_parser = yaw)]
    #[arg(requires = "eye", help_heading = "WADs")]
    pub look: Option<f64>,
    /// Count that view with every door open and every lift down
    #[arg(long, requires = "eye", help_heading = "WADs")]
    pub moved: bool,
    /// Another folder that a mesh may take its materials, images and buffers from
    #[arg(long, value_name = "DIR")]
    pub texture_path: Vec<PathBuf>,
    #[command(flatten)]
    pub layers: Layers,
}

/// Where the camera is.
#[derive(Args, Clone)]
pub struct Camera {
    /// Where the eye is [default: the player's start, or where a whole mesh is in view]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>)]
    pub eye: Option<[f64; 3]>,
    /// Degrees anticlockwise from +X, and degrees upwards [default: as the player starts, or at the mesh]
    #[arg(long, value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = numbers::<2>)]
    pub look: Option<[f64; 2]>,
    /// The angle from the left edge of the picture to the right [default: 90, or 45 for a whole mesh]
    #[arg(long, value_name = "DEGREES")]
    pub fov: Option<f64>,
    /// Project in parallel, at the scale that takes in the whole level
    #[arg(long, conflicts_with = "fov")]
    pub parallel: bool,
    /// The axis to hold upright [default: y for a mesh, z for a game's level]
    #[arg(long, value_name = "AXIS", ignore_case = true, value_parser = one_of(AXES))]
    pub up: Option<Up>,
}

/// Which map of a file to draw, and where its textures are.
#[derive(Args, Clone, Default)]
pub struct Loading {
    /// The map of a WAD to draw [default: the first]
    #[arg(long, value_name = "NAME")]
    pub map: Option<String>,
    /// Show a Doom map with every door open and every lift down
    #[arg(long)]
    pub moved: bool,
    /// The game's own WAD, for a Doom map's textures
    #[arg(long, value_name = "FILE")]
    pub iwad: Option<PathBuf>,
    /// Another WAD, PK3 or folder with textures; each overrides those before it
    #[arg(long, value_name = "FILE")]
    pub resource: Vec<PathBuf>,
    /// A folder to look in for a brush level's texture WADs, before the level's own
    #[arg(long, value_name = "DIR")]
    pub wad_path: Vec<PathBuf>,
    /// A folder of loose images, for a brush level's textures; or another folder that a mesh may take
    /// its materials, images and buffers from
    #[arg(long, value_name = "DIR")]
    pub texture_path: Vec<PathBuf>,
    /// A palette.lmp to use in place of Quake's standard colours
    #[arg(long, value_name = "FILE")]
    pub palette: Option<PathBuf>,
    #[command(flatten)]
    pub layers: Layers,
}

impl Loading {
    /// Where a brush level's WADs and loose images are.
    pub fn folders(&self) -> Vec<PathBuf> {
        [&self.wad_path[..], &self.texture_path].concat()
    }
}
