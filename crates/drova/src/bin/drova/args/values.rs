//! What may follow a flag: names to choose from, and numbers.

use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args};
use drova::Criterion::{Balanced, Depth, InputOrder, Locality, Size};
use drova::doom::Reject::{Auto, Build, Keep, Zero};
use drova::doom::Target::{Boom, Vanilla, Zdoom};
use drova::doom::{self, Blockmap, NodeFormat, Reject};
use drova::quake::{Format, Liquids};
use drova::render::{Method, Style, Up};
use drova::vis::Quality;
use drova::{Criterion, Effort};
use drova_report::Code;

use self::Target::{Doom, Quake};

#[derive(Clone, Copy)]
pub enum Target {
    Doom(doom::Target),
    Quake(Format),
}

// The flag of every command that reads a `.map` file.
#[derive(Args, Clone, Copy)]
pub struct Layers {
    /// Leave out the layers that are marked omit-from-export, as TrenchBroom's export does
    #[arg(long, value_name = "BOOL", action = ArgAction::Set, help_heading = "Brush maps")]
    #[arg(num_args = 0..=1, require_equals = true, ignore_case = true)]
    #[arg(default_value = "true", default_missing_value = "true")]
    pub omit_layers: bool,
}

impl Default for Layers {
    fn default() -> Self {
        Self { omit_layers: true }
    }
}

#[derive(Args, Clone, Copy)]
pub struct Seal {
    /// Where the map would leak, gaps up to this wide are shut, with a warning
    #[arg(long, value_name = "UNITS", value_parser = gap_width, help_heading = "Brush maps")]
    #[arg(default_value_t = drova::quake::Options::default().seal)]
    pub seal: f64,
}

/// A name, its value, and its help.
type Choices<T> = &'static [(&'static str, T, &'static str)];

pub const CRITERIA: Choices<Criterion> = &[
    ("balanced", Balanced, "Few pieces, in a tree that is not much deeper than it need be"),
    ("size", Size, "The fewest pieces"),
    ("depth", Depth, "The shortest longest path"),
    ("locality", Locality, "Polygons that touch lie close in the tree"),
    ("input-order", InputOrder, "Split on the polygons in file order, and on no other plane"),
];

pub const AXES: Choices<Up> =
    &[("y", Up::Y, "Yaw 90 looks along -Z"), ("z", Up::Z, "Yaw 90 looks along +Y")];

pub const EFFORTS: Choices<Effort> = &[
    ("fast", Effort::Fast, "A slightly larger tree, a little sooner"),
    ("normal", Effort::Normal, "For every day"),
    ("best", Effort::Best, "The best tree, tens of times slower; a brush map gets hints too"),
];

pub const TARGETS: Choices<Target> = &[
    (
        "vanilla",
        Doom(Vanilla),
        "The original engine, with a tree that keeps each view within its limits",
    ),
    ("boom", Doom(Boom), "Limit-removing ports; XNOD beyond 65,535 segs"),
    ("zdoom", Doom(Zdoom), "Always XNOD, which keeps the fractions of split vertices"),
    ("quake", Quake(Format::Bsp29), "BSP29"),
    ("bsp2", Quake(Format::Bsp2), "BSP2, for modern Quake engines"),
    ("halflife", Quake(Format::Bsp30), "BSP30"),
];

pub const QUALITIES: Choices<Option<Quality>> = &[
    ("none", None, "No sets: everything is drawn from everywhere"),
    ("fast", Some(Quality::Fast), "In a bounded time, but larger where much is in view"),
    ("full", Some(Quality::Full), "The tightest"),
];

pub const LIGHTINGS: Choices<Option<Quality>> = &[
    ("none", None, "No lightmaps: engines show everything at full brightness"),
    ("fast", Some(Quality::Fast), "For huge maps: coarser dirt, sky light and bounce"),
    ("full", Some(Quality::Full), "Final quality"),
];

pub const LIQUIDS: Choices<Liquids> = &[
    ("clear", Liquids::Clear, "What is beyond is drawn"),
    ("opaque", Liquids::Opaque, "What is beyond is hidden"),
];

pub const REJECTS: Choices<Reject> = &[
    ("auto", Auto, "The map's own table, unless it no longer fits the lines"),
    ("keep", Keep, "The map's own table; one is built if a binary map has none of the right size"),
    ("zero", Zero, "Zeros, which reject nothing"),
    ("build", Build, "Every pair of sectors that walls hide from each other"),
];

pub const BLOCKMAPS: Choices<Blockmap> = &[
    (
        "auto",
        Blockmap::Auto,
        "A new one; but in a WAD that holds demos, the map's own if it still fits",
    ),
    (
        "keep",
        Blockmap::Keep,
        "The map's own, whether it fits or not; one is built if a binary map has none",
    ),
    ("build", Blockmap::Build, "A new one"),
    ("small", Blockmap::Small, "The shortest that can be found, with the same collisions"),
];

pub const NODE_FORMATS: Choices<NodeFormat> = &[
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

pub const METHODS: Choices<Method> = &[
    ("spans", Method::Spans, "Front to back, writing each pixel once"),
    ("painter", Method::Painter, "Back to front in the tree's order, with no depth buffer"),
    ("depth", Method::Depth, "With a depth buffer"),
];

pub const STYLES: Choices<Style> = &[
    ("shaded", Style::Shaded, "Filled polygons"),
    ("lines", Style::Lines, "Only the visible silhouettes, creases and borders, as strokes"),
];

pub fn one_of<T: Copy + Send + Sync>(choices: Choices<T>) -> impl TypedValueParser<Value = T> {
    let names = choices.iter().map(|&(name, _, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(names).map(move |given| {
        let choice = choices.iter().find(|(name, ..)| name.eq_ignore_ascii_case(&given));
        choice.expect("clap has checked the name").1
    })
}

/// The code of a diagnostic.
pub fn code() -> PossibleValuesParser {
    PossibleValuesParser::new(Code::NAMES)
}

pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let number = |part: &str| part.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let all: Option<Vec<_>> = text.split(',').map(number).collect();
    all.and_then(|all| all.try_into().ok()).ok_or(format!("give {N} numbers with commas between"))
}

/// A place in a Doom map, and perhaps a height.
pub fn place(text: &str) -> Result<([i16; 2], Option<i16>), &'static str> {
    let whole = |number: f64| i16::try_from(number.round() as i64).ok();
    let flat = numbers(text).ok().and_then(|[x, y]| Some(([whole(x)?, whole(y)?], None)));
    let raised =
        || numbers(text).ok().and_then(|[x, y, z]| Some(([whole(x)?, whole(y)?], Some(whole(z)?))));
    flat.or_else(raised).ok_or("give X,Y or X,Y,Z, each from -32768 to 32767")
}

/// The original engine cannot look up or down.
pub fn yaw(text: &str) -> Result<f64, &'static str> {
    let level = || numbers(text).ok().and_then(|[yaw, pitch]| (pitch == 0.0).then_some(yaw));
    numbers(text).ok().map(|[yaw]| yaw).or_else(level).ok_or("give degrees, such as 90 or 90,0")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("give a number of seconds, such as 120")
}

pub fn scale(text: &str) -> Result<f64, &'static str> {
    let units = text.parse().ok().filter(|units| drova::export::Options::SCALES.contains(units));
    units.ok_or("give a number of units from a millionth to a million, such as 32")
}

fn gap_width(text: &str) -> Result<f64, String> {
    let most = drova::quake::Options::MAX_SEAL;
    let width = text.parse().ok().filter(|width| (0.0..=most).contains(width));
    width.ok_or(format!("give a number of units from 0 to {most}, such as 0.25"))
}

pub fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = text.split_once(['x', 'X']).and_then(|(width, height)| {
        Some([width.trim().parse().ok()?, height.trim().parse().ok()?])
    });
    sides.ok_or("give a width and a height, such as 1280x720")
}
