//! What each game makes of special textures, classes and keys.

use std::collections::BTreeMap;

use drova_formats::quake::bsp::Format;
use drova_formats::quake::map::{Block, Brush};
use drova_formats::quake::{Entity, TextureWad};
use drova_report::{Diagnostic, Limit};

use super::brush::Role;
use super::medium::{Fill, Layer};

const EVERY_HULL: u8 = 0b1110;

/// Half-Life's lights that can be switched are numbered from here.
const FIRST_SWITCHED_STYLE: usize = 32;
const MAX_SWITCHED_STYLES: usize = 32;

const UNSUPPORTED_CLASSES: [&str; 3] =
    ["misc_external_map", "func_illusionary_visblocker", "info_hullshape"];
const UNSUPPORTED_KEYS: [&str; 9] = [
    "_phong",
    "_noclipfaces",
    "_chop_order",
    "zhlt_usemodel",
    "zhlt_minsmaxs",
    "zhlt_transform",
    "zhlt_hull1",
    "zhlt_hull2",
    "zhlt_hull3",
];

/// What a texture's name asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Special {
    Plain,
    /// Drawn, with no lightmap.
    Unlit(Fill),
    /// Not drawn.
    Unseen(Fill),
    /// Not drawn, and with no say in what the brush holds.
    Null,
    Hint,
    /// Solid in these clipping hulls alone.
    Clip(u8),
    /// Solid in hull 0 alone.
    NoClip,
}

impl Special {
    /// `name` is in lower case.
    pub fn of(name: &[u8], format: Format) -> Self {
        let liquid = |rest: &[u8]| match rest {
            _ if rest.starts_with(b"lava") => Fill::Lava,
            _ if rest.starts_with(b"slime") => Fill::Slime,
            _ => Fill::Water,
        };
        match (name, format == Format::Bsp30) {
            (b"hint", _) => Self::Hint,
            (b"hintskip", _) | (b"skip", true) => Self::Unseen(Fill::Empty),
            (b"skip" | b"null" | b"bevel" | b"origin", _)
            | (b"aaatrigger" | b"solidhint" | b"bevelhint", true) => Self::Null,
            (b"clip", _) | (b"clipbevel", true) => Self::Clip(EVERY_HULL),
            ([b'c', b'l', b'i', b'p', b'h', b'u', b'l', b'l', hull @ b'1'..=b'3'], true) => {
                Self::Clip(1 << (hull - b'0'))
            }
            (b"noclip" | b"nullnoclip", true) => Self::NoClip,
            ([b'*', rest @ ..], false) | ([b'!', rest @ ..], true) if rest.ends_with(b"skip") => {
                Self::Unseen(liquid(rest))
            }
            ([b'*', rest @ ..], false) | ([b'!', rest @ ..], true) => Self::Unlit(liquid(rest)),
            ([b's', b'k', b'y', ..], _) | (b"env_sky", true) => Self::Unlit(Fill::Sky),
            (b"trigger", false) => Self::Unlit(Fill::Solid),
            _ => Self::Plain,
        }
    }

    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Plain | Self::Unlit(_))
    }
}

pub(super) fn class(entity: &Entity) -> String {
    String::from_utf8_lossy(entity.get("classname").unwrap_or_default()).to_ascii_lowercase()
}

/// Whether an entity's brushes are part of the world.
pub(super) fn is_world(entity: &Entity) -> bool {
    let class = class(entity);
    class.starts_with("func_detail")
        || ["worldspawn", "func_group", "func_illusionary_visblocker"].contains(&class.as_str())
}

pub(super) fn is_origin(brush: &Brush<'_>) -> bool {
    !brush.sides.is_empty()
        && brush.sides.iter().all(|side| side.texture.eq_ignore_ascii_case(b"origin"))
}

pub(super) fn role(brush: &Brush<'_>, entity: &Entity, format: Format) -> Role {
    let specials: Vec<_> = brush
        .sides
        .iter()
        .map(|side| Special::of(&side.texture.to_ascii_lowercase(), format))
        .collect();
    let fills = || {
        specials.iter().filter_map(|special| match *special {
            Special::Plain => Some((Fill::Solid, EVERY_HULL)),
            Special::Unlit(fill) | Special::Unseen(fill) if fill != Fill::Empty => {
                Some((fill, if fill.is_liquid() { 0 } else { EVERY_HULL }))
            }
            Special::Clip(hulls) => Some((Fill::Empty, hulls)),
            _ => None,
        })
    };
    let is_ignored = specials.contains(&Special::Hint)
        || specials.iter().all(|&special| special == Special::Unseen(Fill::Empty));
    let (mut fill, mut blocks) =
        match fills().find(|&(fill, _)| fill == Fill::Sky).or(fills().next()) {
            _ if is_ignored => (Fill::Empty, 0),
            first => first.unwrap_or((Fill::Solid, EVERY_HULL)),
        };
    let class = class(entity);
    if !is_world(entity) && format != Format::Bsp30 && fill != Fill::Empty {
        (fill, blocks) =
            (if entity.flag("_mirrorinside") { fill } else { Fill::Solid }, EVERY_HULL);
    }
    let mut layer = if class.starts_with("func_detail") { Layer::Detail } else { Layer::Structure };
    match class.as_str() {
        "func_detail_illusionary" | "func_illusionary_visblocker" => {
            (layer, blocks) =
                (if fill == Fill::Solid { Layer::Illusion } else { Layer::Detail }, 0);
        }
        "func_detail_fence" if fill == Fill::Solid => fill = Fill::Fence,
        _ => {}
    }
    if entity.flag("zhlt_noclip") || specials.contains(&Special::NoClip) {
        blocks = 0;
    }
    blocks &= entity.numbers("_hulls").map_or(EVERY_HULL, |[mask]| mask as u8);
    Role {
        layer,
        fill,
        blocks,
        is_mirrored: fill.is_liquid() || entity.flag("_mirrorinside"),
        line: brush.line,
    }
}

/// By the editor's `// Game:` header, and failing that by the kind of texture WAD.
pub(super) fn guess_format(map: &[u8], first_wad: Option<&TextureWad>) -> Format {
    let start = String::from_utf8_lossy(&map[..map.len().min(256)]).to_ascii_lowercase();
    match start.split_once("// game:").and_then(|(_, rest)| rest.lines().next()).map(str::trim) {
        Some("quake") => Format::Bsp29,
        Some("half-life" | "halflife") => Format::Bsp30,
        _ if first_wad.is_some_and(TextureWad::is_half_life) => Format::Bsp30,
        _ => Format::Bsp29,
    }
}

/// Drops the layers that are omitted from export, with all that is in them, or else warns of them.
pub(super) fn apply_layers(
    blocks: &mut Vec<Block<'_>>,
    omit: bool,
    warnings: &mut Vec<Diagnostic>,
) {
    let is_omitted = |block: &Block<'_>| {
        block.entity.flag("_tb_layer_omit_from_export") && class(&block.entity) != "worldspawn"
    };
    if !omit {
        return warnings.extend(blocks.iter().filter(|block| is_omitted(block)).map(|block| {
            let name = String::from_utf8_lossy(block.entity.get("_tb_name").unwrap_or_default());
            Diagnostic::warning("omitted-layer", format!("the layer `{name}` is marked omit-from-export, but is compiled; --omit-layers leaves it out")).on_line(block.line)
        }));
    }
    let mut dropped: Vec<_> = blocks.extract_if(1.., |block| is_omitted(block)).collect();
    while let Some(container) = dropped.pop() {
        let Some(id) = container.entity.get("_tb_id") else { continue };
        dropped.extend(blocks.extract_if(1.., |block| {
            ["_tb_layer", "_tb_group"].iter().any(|key| block.entity.get(key) == Some(id))
        }));
    }
}

pub(super) fn note_unsupported(block: &Block<'_>, warnings: &mut Vec<Diagnostic>) {
    let class = class(&block.entity);
    let keys = UNSUPPORTED_KEYS.into_iter().filter(|key| {
        block.entity.get(key).is_some_and(|value| !value.is_empty() && value != b"0")
    });
    for name in UNSUPPORTED_CLASSES.into_iter().filter(|&name| name == class).chain(keys) {
        let message = format!("{name} is not supported, here or later in the map");
        if warnings.iter().all(|warning| warning.message != message) {
            warnings.push(Diagnostic::warning("unsupported", message).on_line(block.line));
        }
    }
}

/// In a value, engines take a backslash and the letter after it for one character.
pub(super) fn eaten_letters(block: &Block<'_>) -> Option<Diagnostic> {
    let is_eaten = |pair: &[u8]| pair[0] == b'\\' && !matches!(pair[1], b'n' | b'\\');
    let is_for_tools = |key: &[u8]| key.starts_with(b"_") || key == b"wad";
    let (key, _) = block
        .entity
        .pairs
        .iter()
        .rfind(|(key, value)| !is_for_tools(key) && value.windows(2).any(is_eaten))?;
    let message = format!(
        "the engine will eat the letter after the backslash in `{}`; use /",
        key.escape_ascii()
    );
    Some(Diagnostic::warning("backslash", message).on_line(block.line))
}

/// Lights that share a name are switched together, by one style.
pub(super) fn number_light_styles(entities: &mut [Entity]) -> Limit {
    let mut names = Vec::new();
    for entity in entities.iter_mut().filter(|entity| class(entity).starts_with("light")) {
        let Some(name) = entity.get("targetname").filter(|name| !name.is_empty()).map(Vec::from)
        else {
            continue;
        };
        let place = names.iter().position(|known| *known == name).unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        });
        entity.set(b"style", (FIRST_SWITCHED_STYLE + place).to_string().as_bytes());
    }
    Limit::new("names of lights", names.len(), MAX_SWITCHED_STYLES)
}

/// A level's lightmaps were made for the styles that its named lights had then.
pub(super) fn keep_light_styles(entities: &mut [Entity], old: &[Entity]) {
    let name = |entity: &Entity| {
        entity.get("targetname").filter(|_| class(entity).starts_with("light")).map(Vec::from)
    };
    let styles: BTreeMap<_, _> =
        old.iter().filter_map(|entity| name(entity).zip(entity.get("style"))).collect();
    for entity in entities {
        if let Some(style) = name(entity).and_then(|name| styles.get(&name)) {
            entity.set(b"style", style);
        }
    }
}
