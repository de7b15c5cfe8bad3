//! Which game a map is for, when nobody has said.

use drova_formats::quake::bsp::Format;
use drova_formats::quake::map::Block;

use super::meaning::class;
use super::wads::Wad;
use crate::Error;

/// What the maps of one game hold, and those of the other do not. All are in lower case.
struct Signs {
    /// How their names start.
    textures: &'static [&'static str],
    classes: &'static [&'static str],
    keys: &'static [&'static str],
    /// The whole name of a texture WAD, or of a folder on the way to it.
    places: &'static [&'static str],
}

const QUAKE: Signs = Signs {
    textures: &["*"],
    classes: &[
        "func_detail_",
        "item_armor1",
        "item_artifact_",
        "light_flame",
        "light_fluoro",
        "light_torch",
    ],
    keys: &["worldtype"],
    places: &["id1"],
};

const HALF_LIFE: Signs = Signs {
    textures: &["!", "aaatrigger", "~", "+0~"],
    classes: &["light_environment", "light_spot", "multi_manager", "info_texlights", "item_suit"],
    keys: &["zhlt_", "rendermode", "maxrange"],
    places: &["half-life", "valve", "cstrike", "halflife.wad", "zhlt.wad", "sdhlt.wad"],
};

/// By the editor's `// Game:` header, then by the kind of texture WAD, then by what the map holds.
pub(super) fn format(map: &[u8], blocks: &[Block<'_>], wads: &[Wad]) -> Result<Format, Error> {
    let start = String::from_utf8_lossy(&map[..map.len().min(256)]).to_ascii_lowercase();
    let header = start.split_once("// game:").and_then(|(_, rest)| rest.lines().next());
    let is_half_life = match (header.map(str::trim), wads.first()) {
        (Some("quake"), _) => false,
        (Some("half-life" | "halflife"), _) => true,
        (_, Some(wad)) => wad.file.is_half_life(),
        _ => {
            match (HALF_LIFE.first(blocks).or_else(|| coloured_light(blocks)), QUAKE.first(blocks))
            {
                (Some(half_life), Some(quake)) => {
                    return Err(Error::UnknownGame { quake, half_life });
                }
                (half_life, _) => half_life.is_some(),
            }
        }
    };
    Ok(if is_half_life { Format::Bsp30 } else { Format::Bsp29 })
}

/// Half-Life's lights have their colour and their brightness in one key.
fn coloured_light(blocks: &[Block<'_>]) -> Option<usize> {
    Some(blocks.iter().find(|block| block.entity.numbers::<4>("_light").is_some())?.line)
}

impl Signs {
    /// The line of the first.
    fn first(&self, blocks: &[Block<'_>]) -> Option<usize> {
        let is_among = |name: &[u8], starts: &[&str]| {
            starts.iter().any(|start| super::special::starts_with(name, start))
        };
        blocks.iter().find_map(|Block { entity, brushes, line }| {
            let wads = entity.wads().join("/").to_ascii_lowercase();
            let is_sign = is_among(class(entity).as_bytes(), self.classes)
                || entity.pairs.iter().any(|(key, _)| is_among(key, self.keys))
                || wads.split(['/', '\\']).any(|name| self.places.contains(&name));
            let mut sides = brushes.iter().flat_map(|brush| &brush.sides);
            let side = sides.find(|side| is_among(side.texture, self.textures));
            side.map(|side| side.line).or(is_sign.then_some(*line))
        })
    }
}
