//! What each game makes of special classes and keys, and of the textures on one brush together.

use drova_formats::quake::Entity;
use drova_formats::quake::bsp::Format;
use drova_formats::quake::map::{Block, Brush};
use drova_geom::DVec3;
use drova_report::Diagnostic;

use super::brush::Role;
use super::medium::{Fill, Layer};
use super::special::{EVERY_HULL, Marker, Special};
use super::{ClipType, Options, StandIn};
use crate::Error;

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

/// Puts the worldspawn first, and gives it the keys of any others. Where they differ, its own stay.
pub(super) fn put_world_first(blocks: &mut [Block<'_>]) -> Result<Vec<Diagnostic>, Error> {
    let is_worldspawn = |block: &Block<'_>| class(&block.entity) == "worldspawn";
    let world = blocks.iter().position(is_worldspawn).ok_or(Error::NoWorld)?;
    blocks[..=world].rotate_right(1);
    let (first, rest) = blocks.split_at_mut(1);
    let (world, mut warnings) = (&mut first[0].entity, Vec::new());
    // Engines know no other spelling.
    world.set(b"classname", b"worldspawn");
    for other in rest.iter().filter(|block| is_worldspawn(block)) {
        for (key, value) in other.entity.pairs.iter().filter(|(key, _)| key != b"classname") {
            match world.pairs.iter_mut().find(|(own, _)| own == key) {
                None => world.pairs.push((key.clone(), value.clone())),
                Some((_, own)) if own == value => {}
                Some((_, own)) if key == b"wad" => own.extend([b";", &value[..]].concat()),
                Some(_) => {
                    let message = format!(
                        "this second worldspawn has another `{}`, and the first one's is used",
                        key.escape_ascii()
                    );
                    warnings.push(Diagnostic::warning("second-world", message).on_line(other.line));
                }
            }
        }
    }
    Ok(warnings)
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
        keeps_faces: entity.flag("_noclipfaces"),
        line,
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

/// Whether an entity's liquids have lightmaps, if it says.
pub(super) fn lit_liquids(entity: &Entity) -> Option<bool> {
    LIT_LIQUID_KEYS.iter().find_map(|key| entity.numbers(key)).map(|[value]| value > 0.0)
}

/// The key with which an entity asks for clipping hulls of other shapes than the game's.
pub(super) fn custom_hull(entity: &Entity) -> Option<&'static str> {
    let keys: &[_] = match class(entity).as_str() {
        "info_hullshape" if !entity.flag("disabled") => &["defaulthulls"],
        "info_compile_parameters" => &["hullfile"],
        _ => &["zhlt_hull1", "zhlt_hull2", "zhlt_hull3"],
    };
    keys.iter().copied().find(|key| entity.get(key).is_some_and(|own| !matches!(own, b"" | b"0")))
}

/// The options, as an `info_compile_parameters` changes them. It holds flags for `hlcsg`.
pub(super) fn with_parameters(options: &Options, entities: &[Entity]) -> Options {
    use ClipType::{Legacy, Normalized, Precise, Simple, Smallest};
    let mut options = options.clone();
    let parameters = entities.iter().rfind(|entity| class(entity) == "info_compile_parameters");
    if let Some(entity) = parameters.filter(|_| options.stand_in == Some(StandIn::Hlcsg)) {
        let number = entity.numbers("cliptype").map_or(0, |[number]| number as usize);
        options.clip_type = [Smallest, Normalized, Simple, Precise, Legacy][number.min(4)];
        options.no_sky_clip = entity.flag("noskyclip");
        options.omit_hulls.extend((1..=3).filter(|_| entity.flag("nocliphull")));
    }
    options
}
