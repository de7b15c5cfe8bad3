//! The files that other programs read beside a level.

use drova_formats::quake::{ContentsCode, TextureWad};
use drova_geom::DVec3;
use serde_json::{Map, Value, json};

use crate::compile::{MapSource, StandIn};
use crate::{Game, Level};

/// Engines draw a pointfile as dots, so they are this many units apart.
const DOT_SPACING: f64 = 4.0;

/// A file that belongs beside a level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SideFile {
    /// What takes the place of `bsp` in its name.
    pub extension: &'static str,
    /// `None` if this level has no such file, so that an old one would mislead.
    pub bytes: Option<Vec<u8>>,
}

pub(super) fn for_light_tools(level: &Level, source: MapSource) -> Vec<SideFile> {
    let (rules, textures) = (&source.game.wads, source.textures.left_out);
    let wad =
        rules.are_loaded_by_engine.then(|| TextureWad { kind: rules.kind, textures }.to_bytes());
    // `qbsp` always writes both, and scripts that tidy up after it stop if one is not there.
    let is_qbsp = source.options.stand_in == Some(StandIn::Qbsp);
    let has_keys = level.light_keys.iter().any(|keys| **keys != Default::default());
    let has_fences = level.bsp.leaves[1..].iter().any(|leaf| leaf.contents == ContentsCode::SOLID);
    let files = [
        ("texinfo.json", (is_qbsp || has_keys).then(|| texinfo(level))),
        ("content.json", (is_qbsp || has_fences).then(|| contents(level))),
        ("wa_", wad),
        ("lit", level.lit_file()),
    ];
    files.map(|(extension, bytes)| SideFile { extension, bytes }).into()
}

/// The light keys of each texinfo that has any.
fn texinfo(level: &Level) -> Vec<u8> {
    let mut file = Map::new();
    for (texinfo, keys) in level.light_keys.iter().enumerate() {
        if **keys != Default::default()
            && let Value::Object(mut keys) = json!(**keys)
        {
            keys.retain(|_, value| !value.is_null());
            file.insert(texinfo.to_string(), keys.into());
        }
    }
    Value::from(file).to_string().into()
}

/// Tells `light` that solid leaves after the first are of `func_detail_fence`.
fn contents(level: &Level) -> Vec<u8> {
    let contents = level.bsp.leaves.iter().map(|leaf| leaf.contents);
    let names = |(leaf, contents)| match contents {
        ContentsCode::SOLID if leaf > 0 => json!(["WINDOW"]),
        ContentsCode::SOLID => json!(["SOLID"]),
        ContentsCode::WATER => json!(["WATER"]),
        ContentsCode::SLIME => json!(["SLIME"]),
        ContentsCode::LAVA => json!(["LAVA"]),
        ContentsCode::SKY => json!(["SKY"]),
        _ => json!([]),
    };
    contents.enumerate().map(names).collect::<Value>().to_string().into()
}

/// A leak's trail as dots, and as lines.
pub(super) fn pointfiles(trail: &[DVec3], game: &Game) -> [SideFile; 2] {
    let text = |DVec3 { x, y, z }| format!("{x:.3} {y:.3} {z:.3}");
    let dots = trail.windows(2).flat_map(|leg| {
        let steps = (leg[0].distance(leg[1]) / DOT_SPACING).clamp(1.0, 4096.0) as u32;
        let shares = (0..=steps).map(move |step| f64::from(step) / f64::from(steps));
        shares.map(|share| text(leg[0].lerp(leg[1], share)) + "\n")
    });
    let lines = trail.windows(2).map(|leg| format!("{} - {}\n", text(leg[0]), text(leg[1])));
    let file = |extension, is_wanted: bool, text: String| SideFile {
        extension,
        bytes: (is_wanted && !trail.is_empty()).then_some(text.into()),
    };
    [file("pts", true, dots.collect()), file("lin", game.has_line_pointfile, lines.collect())]
}
