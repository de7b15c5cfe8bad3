//! What each game makes of special classes and keys, and of the textures on one brush together.

use drova_formats::quake::bsp::Format;
use drova_formats::quake::map::{Block, Brush};
use drova_formats::quake::{Entity, TextureWad};
use drova_geom::DVec3;
use drova_report::Diagnostic;

use super::Options;
use super::brush::Role;
use super::medium::{Fill, Layer};
use super::special::{EVERY_HULL, Marker, Special};
use crate::Error;

const UNSUPPORTED_KEYS: [&str; 6] =
    ["_noclipfaces", "zhlt_chopdown", "zhlt_chopup", "zhlt_hull1", "zhlt_hull2", "zhlt_hull3"];

/// The two names of the key that says whether an entity's liquids have lightmaps.
const LIT_LIQUID_KEYS: [&str; 2] = ["_litwater", "_splitturb"];

pub(super) fn class(entity: &Entity) -> String {
    String::from_utf8_lossy(entity.get("classname").unwrap_or_default()).to_ascii_lowercase()
}

/// Whether an entity's brushes are part of the world.
pub(super) fn is_world(entity: &Entity) -> bool {
    let class = class(entity);
    class.starts_with("func_detail")
        || ["worldspawn", "func_group", "func_illusionary_visblocker"].contains(&class.as_str())
}

pub(super) fn put_world_first(blocks: &mut [Block<'_>]) -> Result<(), Error> {
    let world = blocks.iter().position(|block| class(&block.entity) == "worldspawn");
    blocks[..=world.ok_or(Error::NoWorld)?].rotate_right(1);
    // Engines know no other spelling.
    blocks[0].entity.set(b"classname", b"worldspawn");
    Ok(())
}

/// Whether an entity takes the model of another.
pub(crate) fn is_borrower(entity: &Entity) -> bool {
    entity.get("zhlt_usemodel").is_some_and(|name| !name.is_empty())
}

pub(super) fn is_player(entity: &Entity) -> bool {
    class(entity).starts_with("info_player")
}

/// Where an entity stands, if that keeps the space around it from being filled.
pub(super) fn standpoint(Block { entity, brushes, .. }: &Block<'_>) -> Option<DVec3> {
    let is_point = brushes.is_empty()
        && !(is_world(entity) || is_borrower(entity) || class(entity) == "info_hullshape");
    let origin = DVec3::from(entity.numbers("origin")?);
    (is_point && !entity.flag("_nofill") && (origin != DVec3::ZERO || is_player(entity)))
        .then_some(origin)
}

/// What a brush marks, if that is all that it does.
pub(super) fn marker(brush: &Brush<'_>, format: Format) -> Option<Marker> {
    let mut specials = brush.sides.iter().map(|side| Special::of(side.texture, format));
    let first = specials.next()?;
    let Special::Marker(marker) = first else { return None };
    specials.all(|special| special == first).then_some(marker)
}

/// Where the faces of two groups coincide, those of the higher rank are drawn.
pub(super) fn rank(entity: &Entity) -> i32 {
    let rank = entity.numbers("_chop_order").or(entity.numbers("zhlt_coplanarpriority"));
    rank.map_or(0, |[rank]| rank as i32)
}

/// What a side would have its brush hold, and the clipping hulls that it would be solid in.
fn claim(special: Special) -> Option<(Fill, u8)> {
    match special {
        Special::Contents(Fill::Empty) => None,
        Special::Plain(fill)
        | Special::Unlit(fill)
        | Special::Unseen(fill)
        | Special::Contents(fill) => Some((fill, if fill.is_liquid() { 0 } else { EVERY_HULL })),
        Special::Clip(hulls) => Some((Fill::Empty, hulls)),
        _ => None,
    }
}

/// Whether the sides of a brush ask for different contents, and only their order decides.
pub(super) fn is_mixed(specials: &[Special], format: Format) -> bool {
    let mut fills = specials.iter().filter_map(|&special| Some(claim(special)?.0));
    overruling(specials, format).is_none()
        && fills.next().is_some_and(|first| fills.any(|fill| fill != first))
}

/// In Half-Life, the side that decides what a brush holds whatever the others say.
fn overruling(specials: &[Special], format: Format) -> Option<Special> {
    let rank = |special: &Special| match special {
        Special::Clip(_) => Some(0),
        Special::Contents(_) => Some(1),
        Special::Unlit(Fill::Sky) => Some(2),
        _ => None,
    };
    specials
        .iter()
        .copied()
        .filter(|special| format == Format::Bsp30 && rank(special).is_some())
        .min_by_key(rank)
}

pub(super) fn role(specials: &[Special], line: usize, entity: &Entity, format: Format) -> Role {
    let claims = || specials.iter().copied().filter_map(claim);
    let overruling = overruling(specials, format);
    let is_hollow = overruling == Some(Special::Contents(Fill::Empty));
    let is_ignored = specials.contains(&Special::Hint)
        || specials.iter().all(|&special| special == Special::Skip)
        || is_hollow && claims().next().is_none();
    let strongest = overruling.and_then(claim).or(claims().next());
    let (mut fill, mut blocks) =
        if is_ignored { (Fill::Empty, 0) } else { strongest.unwrap_or((Fill::Solid, EVERY_HULL)) };
    let class = class(entity);
    if !is_world(entity) && format != Format::Bsp30 && fill != Fill::Empty {
        (fill, blocks) =
            (if entity.flag("_mirrorinside") { fill } else { Fill::Solid }, EVERY_HULL);
    }
    let is_detail = match class.as_str() {
        "func_detail" | "func_group" if format == Format::Bsp30 => entity.flag("zhlt_detaillevel"),
        _ => class.starts_with("func_detail"),
    };
    let mut layer = if is_detail { Layer::Detail } else { Layer::Structure };
    match class.as_str() {
        _ if is_hollow && fill != Fill::Empty => {
            (layer, fill, blocks) = (Layer::Illusion, Fill::Solid, 0)
        }
        "func_detail_illusionary" => {
            (layer, blocks) =
                (if fill == Fill::Solid { Layer::Illusion } else { Layer::Detail }, 0);
        }
        "func_illusionary_visblocker" if fill != Fill::Empty => (fill, blocks) = (Fill::Mist, 0),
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
        line,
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

/// Drops the entities that are not wanted, and makes plain groups of detail if that is not.
pub(super) fn apply_classes(blocks: &mut Vec<Block<'_>>, options: &Options) {
    for start in options.omit_classes.iter().map(|start| start.to_ascii_lowercase()) {
        blocks.extract_if(1.., |block| class(&block.entity).starts_with(&start)).for_each(drop);
    }
    for Block { entity, .. } in blocks.iter_mut().filter(|_| options.no_detail) {
        if class(entity).starts_with("func_detail") {
            entity.set(b"classname", b"func_group");
        }
        entity.pairs.retain(|(key, _)| key != b"zhlt_detaillevel");
    }
}

pub(super) fn shuns_light(entity: &Entity) -> bool {
    LIT_LIQUID_KEYS.iter().find_map(|key| entity.numbers(key)).is_some_and(|[value]| value <= 0.0)
}

/// The special class and keys of an entity that have no effect here.
pub(super) fn unsupported(
    entity: &Entity,
    lit_liquids: bool,
) -> impl Iterator<Item = &'static str> {
    let is_set = |key: &&str| entity.get(key).is_some_and(|value| !matches!(value, b"" | b"0"));
    let is_ranked = entity.numbers("zhlt_clipnodedetaillevel").is_some_and(|[level]| level > 1.0);
    let others = [
        (class(entity) == "info_hullshape").then_some("info_hullshape"),
        is_ranked.then_some("zhlt_clipnodedetaillevel"),
    ];
    let idle = LIT_LIQUID_KEYS.into_iter().filter(move |_| !lit_liquids);
    UNSUPPORTED_KEYS.into_iter().chain(idle).filter(is_set).chain(others.into_iter().flatten())
}

/// In a value, engines take a backslash and the letter after it for one character.
pub(super) fn eaten_letters(block: &Block<'_>) -> Option<Diagnostic> {
    let is_eaten = |pair: &[u8]| pair[0] == b'\\' && !matches!(pair[1], b'n' | b'\\' | b'"');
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

/// The original engines end a string at any quote, and then lose their place among the entities.
pub(crate) fn inner_quote(entity: &Entity) -> Option<Diagnostic> {
    let (key, _) =
        entity.pairs.iter().find(|(key, value)| key.contains(&b'"') || value.contains(&b'"'))?;
    let message = format!(
        "`{}` holds a quote, which the original engine cannot parse even after a backslash; use '",
        key.escape_ascii()
    );
    Some(Diagnostic::warning("quote", message))
}
