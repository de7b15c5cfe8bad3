//! The arguments. Their doc comments are the `--help` text.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, value_parser};
use drova::doom::{self, NodeFormat, Reject};
use drova::quake::{Format, Liquids};
use drova::render::{Method, Up};
use drova::vis::Quality;
use drova::{Criterion, Effort};

/// Compiles a level into a BSP tree, and draws it from any viewpoint.
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How many threads to use; the output is the same [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    #[arg(help_heading = "Every command")]
    pub threads: Option<u16>,
    /// Print nothing but warnings and failures
    #[arg(long, short, global = true, help_heading = "Every command")]
    pub quiet: bool,
    /// Print the results and diagnostics as one JSON object
    #[arg(long, global = true, help_heading = "Every command")]
    pub json: bool,
}

const AFTER_HELP: &str = "\
Examples:
  drova demo
  drova build mymap.wad -o mymap.wad
  drova render mymap.wad --map MAP01 -o view.png
  drova build model.obj --optimize size,depth
  drova render model.drova -o model.svg --look 45,-30

Exit status: 0 done; 1 the level has a fault; 2 bad usage or unreadable input.";

#[derive(Subcommand)]
pub enum Command {
    /// Write the built-in level, compile it and draw it
    Demo(Demo),
    /// Compile a level: the nodes and tables of a WAD, a .map file to a .bsp, or a mesh to a .drova
    Build(Build),
    /// Work out the visible sets of any compiler's .bsp, from its .prt file or else from its tree
    Vis(Vis),
    /// Draw a level by walking its tree
    Render(Render),
    /// Walk through a level in a window
    #[cfg(feature = "window")]
    View(View),
    /// Measure a map's hints and name the brushes that could be detail, or search for new hints
    Hints(Hints),
    /// Write a page that shows how a level's tree works, or a still figure of it
    Explain(Explain),
    /// Look for faults in any compiler's level, and against its source if that is given
    Check(Check),
    /// Show what a level holds, the figures of its tree, and how much of each limit it uses
    Info(Info),
    /// Take another compiler's arguments, as a copy or link of drova with its name does
    As(As),
    /// Print the script that completes drova's arguments in a shell
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print a manual page, for man
    Manual {
        /// The command to describe [default: drova itself]
        command: Option<String>,
    },
}

#[derive(Args)]
pub struct Demo {
    /// The folder to create and write into
    #[arg(default_value = "drova-demo")]
    pub dir: PathBuf,
}

#[derive(Args)]
pub struct Build {
    /// A .wad, .map, .obj, .gltf or .glb file
    pub level: PathBuf,
    /// The file to write, which is replaced only once the build has succeeded. A WAD needs it, and
    /// it may be the input [default: the name with .bsp or .drova]
    #[arg(long, short, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// What the tree should be good at; in a list such as size,depth each breaks the ties of the last
    #[arg(long, value_name = "LIST", default_value = "balanced", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(CRITERIA))]
    pub optimize: Vec<Criterion>,
    /// How hard to look for a good tree
    #[arg(long, default_value = "normal", ignore_case = true, value_parser = one_of(EFFORTS))]
    pub effort: Effort,
    /// Run drova check on the result
    #[arg(long)]
    pub check: bool,
    /// Build only this map, and copy the others
    #[arg(long, value_name = "NAME", help_heading = "WADs")]
    pub map: Option<String>,
    /// The engines to build for [default: the plainest format of the level's game that it fits]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(TARGETS))]
    pub target: Option<Target>,
    /// What to write as REJECT [default: keep]
    #[arg(long, ignore_case = true, value_parser = one_of(REJECTS))]
    #[arg(help_heading = "WADs")]
    pub reject: Option<Reject>,
    /// The format of the nodes [default: the plainest that the target reads and the map fits]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = one_of(NODE_FORMATS))]
    #[arg(help_heading = "WADs")]
    pub nodes: Option<NodeFormat>,
    /// Add GL nodes, on the same tree
    #[arg(long, help_heading = "WADs")]
    pub gl: bool,
    /// Take no tag or special of a line as a message to the builder
    #[arg(long, help_heading = "WADs")]
    pub no_tricks: bool,
    /// A folder to look in for texture WADs, before the map's own
    #[arg(long, value_name = "DIR", help_heading = "Brush maps")]
    pub wad_path: Vec<PathBuf>,
    /// Write a playable level even if it leaks
    #[arg(long, help_heading = "Brush maps")]
    pub allow_leak: bool,
    /// Replace only the entities of the old output, keeping its lighting and visible sets
    #[arg(long, help_heading = "Brush maps")]
    pub only_entities: bool,
    /// Leave out the layers that are marked omit-from-export
    #[arg(long, help_heading = "Brush maps")]
    pub omit_layers: bool,
    /// Which textures a Half-Life level holds: all, none, or those of one WAD. A Quake level holds all
    #[arg(long, value_name = "all|none|WAD", default_value = "none", help_heading = "Brush maps")]
    pub embed_textures: String,
    /// Which visible sets to work out
    #[arg(long, value_name = "MODE", default_value = "full", ignore_case = true)]
    #[arg(value_parser = one_of(QUALITIES), help_heading = "Brush maps")]
    pub vis: std::option::Option<Quality>,
    /// Whether sight passes the surface of a liquid [default: clear in Quake, opaque in Half-Life]
    #[arg(long, ignore_case = true, value_parser = one_of(LIQUIDS), help_heading = "Brush maps")]
    pub liquids: Option<Liquids>,
}

#[derive(Args)]
pub struct Vis {
    /// The .bsp file, which is replaced only once the sets are done
    pub level: PathBuf,
    /// Finish sooner, with sets that are a little larger
    #[arg(long)]
    pub fast: bool,
    /// Whether sight passes the surface of a liquid. The portals then come from the tree
    #[arg(long, ignore_case = true, value_parser = one_of(LIQUIDS))]
    pub liquids: Option<Liquids>,
}

#[derive(Args)]
pub struct Render {
    /// A .wad, .map, .obj, .gltf, .glb, .drova or .bsp file. One with no tree is compiled in memory
    pub level: PathBuf,
    /// The .png or .svg file to write
    #[arg(long, short, value_name = "PIC")]
    pub output: PathBuf,
    #[command(flatten)]
    pub looks: Looks,
    #[command(flatten)]
    pub aim: Aim,
    /// Draw the faces that look away from the eye as well
    #[arg(long)]
    pub back_faces: bool,
    /// The size of the picture, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// How hidden surfaces are removed
    #[arg(long, default_value = "spans", ignore_case = true, value_parser = one_of(METHODS))]
    pub method: Method,
    /// Visit every subtree, in view or not. Back faces are still dropped
    #[arg(long)]
    pub no_cull: bool,
    /// Ignore visible sets, in a level that has them
    #[arg(long)]
    pub no_pvs: bool,
    /// Turn a full circle in this many frames, for timing. The picture is the one looked at first
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub frames: u32,
}

#[cfg(feature = "window")]
#[derive(Args, Clone)]
pub struct View {
    /// A .wad, .map, .obj, .gltf, .glb, .drova or .bsp file. It is loaded again whenever it is saved
    pub level: PathBuf,
    #[command(flatten)]
    pub looks: Looks,
    #[command(flatten)]
    pub aim: Aim,
    /// The size of the window, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// Ignore visible sets, in a level that has them
    #[arg(long)]
    pub no_pvs: bool,
}

#[derive(Args)]
#[command(mut_arg("parallel", |parallel| parallel.hide(true)))]
pub struct Explain {
    /// A .wad, .map, .obj, .gltf, .glb, .drova or .bsp file. One with no tree is compiled in memory
    pub level: PathBuf,
    /// The .html page to write, or an .svg figure, which shows the eye if that is given
    #[arg(long, short, value_name = "PAGE")]
    pub output: PathBuf,
    /// Whose limits to show, and what to compile a .map file for [default: vanilla for a WAD, and a BSP's own format]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(TARGETS))]
    pub target: Option<Target>,
    #[command(flatten)]
    pub looks: Looks,
    #[command(flatten)]
    pub aim: Aim,
}

/// Where the camera is.
#[derive(Args, Clone)]
pub struct Aim {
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

/// Which level of a file to draw, and where its textures are.
#[derive(Args, Clone, Default)]
pub struct Looks {
    /// The map of a WAD to draw [default: the first]
    #[arg(long, value_name = "NAME")]
    pub map: Option<String>,
    /// The game's own WAD, for a Doom map's textures
    #[arg(long, value_name = "FILE")]
    pub iwad: Option<PathBuf>,
    /// Another WAD with textures; each overrides those before it
    #[arg(long, value_name = "FILE")]
    pub resource: Vec<PathBuf>,
    /// A folder to look in for a brush level's texture WADs, before the level's own
    #[arg(long, value_name = "DIR")]
    pub wad_path: Vec<PathBuf>,
    /// A palette.lmp to use in place of Quake's standard colours
    #[arg(long, value_name = "FILE")]
    pub palette: Option<PathBuf>,
    /// Leave out the layers of a .map file that are marked omit-from-export
    #[arg(long)]
    pub omit_layers: bool,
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
    /// What the tree should be good at
    #[arg(long, value_name = "LIST", default_value = "balanced", value_delimiter = ',')]
    #[arg(ignore_case = true, value_parser = one_of(CRITERIA), help_heading = AS_BUILT)]
    pub optimize: Vec<Criterion>,
    /// How hard to look for a good tree
    #[arg(long, default_value = "normal", ignore_case = true, value_parser = one_of(EFFORTS))]
    #[arg(help_heading = AS_BUILT)]
    pub effort: Effort,
    /// The engines to build for
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(TARGETS))]
    #[arg(help_heading = AS_BUILT)]
    pub target: Option<Target>,
    /// A folder to look in for texture WADs, before the map's own
    #[arg(long, value_name = "DIR", help_heading = AS_BUILT)]
    pub wad_path: Vec<PathBuf>,
    /// Leave out the layers that are marked omit-from-export
    #[arg(long, help_heading = AS_BUILT)]
    pub omit_layers: bool,
    /// Whether sight passes the surface of a liquid
    #[arg(long, ignore_case = true, value_parser = one_of(LIQUIDS), help_heading = AS_BUILT)]
    pub liquids: Option<Liquids>,
}

const AS_BUILT: &str = "As you give them to build";

#[derive(Args)]
pub struct Check {
    /// A .wad, .bsp or .drova file
    pub built: PathBuf,
    /// The .wad, .map or mesh that it was built from
    #[arg(long, value_name = "SRC")]
    pub source: Option<PathBuf>,
    /// The engines that must load it [default: any that reads its format]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(TARGETS))]
    pub target: Option<Target>,
    /// Check only this map of a WAD
    #[arg(long, value_name = "NAME")]
    pub map: Option<String>,
    /// A folder to look in for the maps that the source imports, before its own
    #[arg(long, value_name = "DIR", help_heading = AS_BUILT)]
    pub wad_path: Vec<PathBuf>,
    /// Leave out the layers that are marked omit-from-export
    #[arg(long, help_heading = AS_BUILT)]
    pub omit_layers: bool,
}

#[derive(Args)]
pub struct Info {
    /// A .wad, .map, .obj, .gltf, .glb, .drova or .bsp file
    pub level: PathBuf,
    /// Show only this map of a WAD
    #[arg(long, value_name = "NAME")]
    pub map: Option<String>,
    /// Whose limits to show, and what to compile a .map file for; naming vanilla also looks for views that overflow the engine [default: vanilla for a WAD, and a BSP's own format]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = one_of(TARGETS))]
    pub target: Option<Target>,
    /// Leave out the layers of a .map file that are marked omit-from-export
    #[arg(long)]
    pub omit_layers: bool,
}

#[derive(Args)]
pub struct As {
    /// zdbsp, zennode, ajbsp, elfbsp, qbsp, vis, hlcsg, hlbsp or hlvis, and then its arguments.
    /// With --help, it lists its flags
    #[arg(required = true, trailing_var_arg = true, value_name = "TOOL [ARGS]")]
    pub words: Vec<OsString>,
}

#[derive(Clone, Copy)]
pub enum Target {
    Doom(doom::Target),
    Quake(Format),
}

/// A name, what it stands for, and its help.
type Choices<T> = &'static [(&'static str, T, &'static str)];

const CRITERIA: Choices<Criterion> = &[
    (
        "balanced",
        Criterion::Balanced,
        "Few pieces, in a tree that is not much deeper than it need be",
    ),
    ("size", Criterion::Size, "The fewest pieces"),
    ("depth", Criterion::Depth, "The shortest longest path"),
    ("locality", Criterion::Locality, "Polygons that touch lie close in the tree"),
    (
        "input-order",
        Criterion::InputOrder,
        "Split on the polygons in file order, and on no other plane",
    ),
];

const AXES: Choices<Up> =
    &[("y", Up::Y, "Yaw 90 looks along -Z"), ("z", Up::Z, "Yaw 90 looks along +Y")];

const EFFORTS: Choices<Effort> = &[
    ("fast", Effort::Fast, "A slightly larger tree, a little sooner"),
    ("normal", Effort::Normal, "For every day"),
    ("best", Effort::Best, "The best tree, tens of times slower"),
];

const TARGETS: Choices<Target> = &[
    (
        "vanilla",
        Target::Doom(doom::Target::Vanilla),
        "The original engine; a map too big for it is refused",
    ),
    ("boom", Target::Doom(doom::Target::Boom), "Limit-removing ports; XNOD beyond 65,535 segs"),
    (
        "zdoom",
        Target::Doom(doom::Target::Zdoom),
        "Always XNOD, which keeps the fractions of split vertices",
    ),
    ("quake", Target::Quake(Format::Bsp29), "BSP29"),
    ("bsp2", Target::Quake(Format::Bsp2), "BSP2, for modern Quake engines"),
    ("halflife", Target::Quake(Format::Bsp30), "BSP30"),
];

const QUALITIES: Choices<Option<Quality>> = &[
    ("none", None, "No sets: everything is drawn from everywhere"),
    ("fast", Some(Quality::Fast), "A little larger, and sooner"),
    ("full", Some(Quality::Full), "The tightest"),
];

const LIQUIDS: Choices<Liquids> = &[
    ("clear", Liquids::Clear, "What is beyond is drawn"),
    ("opaque", Liquids::Opaque, "What is beyond is hidden"),
];

const REJECTS: Choices<Reject> = &[
    (
        "keep",
        Reject::Keep,
        "The map's own table; one is built if a binary map has none of the right size",
    ),
    ("zero", Reject::Zero, "Zeros, which reject nothing"),
    ("build", Reject::Build, "Every pair of sectors that walls hide from each other"),
];

const NODE_FORMATS: Choices<NodeFormat> = &[
    ("vanilla", NodeFormat::Vanilla, "The original"),
    ("deepbsp", NodeFormat::Deep, "The original with 32-bit indices"),
    ("xnod", NodeFormat::Xnod, "32-bit indices and fractional vertices"),
    ("znod", NodeFormat::Znod, "XNOD, compressed"),
    ("xgln", NodeFormat::Xgln, "ZDoom's GL nodes, alone"),
    ("zgln", NodeFormat::Zgln, "XGLN, compressed"),
    ("xgl2", NodeFormat::Xgl2, "XGLN for over 65,535 linedefs"),
    ("zgl2", NodeFormat::Zgl2, "XGL2, compressed"),
    ("xgl3", NodeFormat::Xgl3, "XGL2 with fractional partitions"),
    ("zgl3", NodeFormat::Zgl3, "XGL3, compressed"),
    ("gl2", NodeFormat::GlV2, "glBSP's version 2, beside normal nodes"),
    ("gl5", NodeFormat::GlV5, "glBSP's version 5, beside normal nodes"),
];

const METHODS: Choices<Method> = &[
    ("spans", Method::Spans, "Front to back, writing each pixel once"),
    ("painter", Method::Painter, "Back to front in the tree's order, with no depth buffer"),
    ("depth", Method::Depth, "With a depth buffer"),
];

fn one_of<T: Copy + Send + Sync>(choices: Choices<T>) -> impl TypedValueParser<Value = T> {
    let names = choices.iter().map(|&(name, _, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(names).map(move |given| {
        let choice = choices.iter().find(|(name, ..)| name.eq_ignore_ascii_case(&given));
        choice.expect("clap has checked the name").1
    })
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let number = |part: &str| part.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let all: Option<Vec<_>> = text.split(',').map(number).collect();
    all.and_then(|all| all.try_into().ok()).ok_or(format!("give {N} numbers with commas between"))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("give a number of seconds, such as 120")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| {
        Some([width.trim().parse().ok()?, height.trim().parse().ok()?])
    });
    sides.ok_or("give a width and a height, such as 1280x720")
}
