//! What special classes and keys mean.

use drova_formats::quake::{Entity, MapEntity};
use drova_geom::DVec3;
use drova_report::{Code, Diagnostic};
use rustc_hash::FxHashSet;

use crate::{Error, Game};

/// The two names of the key that says whether an entity's liquids have lightmaps.
const LIT_LIQUID_KEYS: [&str; 2] = ["_litwater", "_splitturb"];

pub(crate) fn class(entity: &Entity) -> String {
    String::from_utf8_lossy(entity.class()).to_ascii_lowercase()
}

/// Whether an entity's brushes are part of the world.
pub(crate) fn is_world(entity: &Entity) -> bool {
    let class = class(entity);
    class.starts_with("func_detail")
        || ["worldspawn", "func_group", "func_illusionary_visblocker"].contains(&class.as_str())
}

/// Puts the worldspawn first, and gives it the keys of any others. Where they differ, its own stay.
pub(super) fn put_world_first(entities: &mut [MapEntity<'_>]) -> Result<Vec<Diagnostic>, Error> {
    let is_worldspawn = |entity: &MapEntity<'_>| class(&entity.keys) == "worldspawn";
    let world = entities.iter().position(is_worldspawn).ok_or(Error::NoWorld)?;
    entities[..=world].rotate_right(1);
    let (first, rest) = entities.split_at_mut(1);
    let (world, mut warnings) = (&mut first[0].keys, Vec::new());
    // Engines know no other spelling.
    world.set(b"classname", b"worldspawn");
    for other in rest.iter().filter(|entity| is_worldspawn(entity)) {
        for (key, value) in other.keys.pairs.iter().filter(|(key, _)| key != b"classname") {
            match world.pairs.iter_mut().find(|(name, _)| name == key) {
                None => world.pairs.push((key.clone(), value.clone())),
                Some((_, first)) if first == value => {}
                Some((_, first)) if key == b"wad" => first.extend([b";", &value[..]].concat()),
                Some(_) => {
                    let key = key.escape_ascii();
                    let message = format!(
                        "this second worldspawn has another `{key}`, and the first one's is used"
                    );
                    warnings
                        .push(Diagnostic::warning(Code::SecondWorld, message).on_line(other.line));
                }
            }
        }
    }
    Ok(warnings)
}

pub(crate) fn trim_keys(entities: &mut [MapEntity<'_>], game: &Game) {
    let is_padded = |keys: &Entity| keys.pairs.iter().any(|(key, _)| key.trim_ascii() != key);
    for MapEntity { keys, .. } in entities.iter_mut().filter(|_| game.entities.trims_keys) {
        if is_padded(keys) {
            for (key, value) in std::mem::take(&mut keys.pairs) {
                keys.set(key.trim_ascii(), &value);
            }
        }
    }
}

/// Some editors write numbers as the mapper's country does, and mappers type commas between them.
pub(super) fn mend_origin(entity: &mut MapEntity<'_>) -> Option<Diagnostic> {
    let written = entity.keys.get("origin").filter(|origin| origin.contains(&b','))?;
    let written = String::from_utf8_lossy(written).into_owned();
    let is_point = |text: &String| {
        text.split_whitespace().map(|word| word.parse::<f64>().is_ok()).eq([true; 3])
    };
    let mended = [" ", "."].map(|mark| written.replace(',', mark)).into_iter().find(is_point);
    let outcome = match &mended {
        Some(mended) => format!("it is read as `{mended}`"),
        None => "write three numbers with spaces between them".into(),
    };
    entity.keys.set(b"origin", mended.as_ref().unwrap_or(&written).as_bytes());
    let message = format!("the origin `{written}` has a comma, which engines misread; {outcome}");
    Some(Diagnostic::warning(Code::BadOrigin, message).on_line(entity.line))
}

/// The class that a Half-Life level gives to a light that only `hlrad` knows.
pub(crate) fn light_class(entity: &Entity) -> Option<&[u8]> {
    match entity.class() {
        b"light_surface" | b"light_shadow" | b"light_bounce" => {
            entity.get("convertto").filter(|class| !class.is_empty()).or(Some(b"light"))
        }
        _ => None,
    }
}

/// The name of the entity whose model this one takes.
pub(crate) fn used_model(entity: &Entity) -> Option<&[u8]> {
    entity.get("zhlt_usemodel").filter(|name| !name.is_empty())
}

/// Whether an entity names a model of the level, and it is not among so many.
pub(crate) fn lacks_model(entity: &Entity, models: usize) -> bool {
    entity.get("model").is_some_and(|name| name.starts_with(b"*"))
        && entity.model().is_none_or(|number| number >= models)
}

pub(crate) fn rotates(entity: &Entity) -> bool {
    class(entity).starts_with("rotate_")
}

/// The origin of the entity that a rotating one turns about.
pub(crate) fn rotation_target(entity: &Entity, all: &[MapEntity<'_>]) -> Option<DVec3> {
    let name = entity.get("target").filter(|_| rotates(entity))?;
    all.iter().find(|other| other.keys.get("targetname") == Some(name))?.keys.origin()
}

pub(crate) fn is_player(entity: &Entity) -> bool {
    class(entity).starts_with("info_player")
}

/// Where an entity stands, if that keeps the space around it from being filled.
pub(crate) fn flood_origin(MapEntity { keys, brushes, .. }: &MapEntity<'_>) -> Option<DVec3> {
    let is_point = brushes.is_empty()
        && !(is_world(keys) || used_model(keys).is_some() || class(keys) == "info_hullshape");
    let origin = keys.origin().filter(|&origin| origin != DVec3::ZERO || is_player(keys));
    origin.filter(|_| is_point && !keys.flag("_nofill"))
}

/// Where teleporters put a player. A destination itself may be sunk in the floor.
pub(crate) fn arrivals<'a>(
    all: &'a [MapEntity<'a>],
    rise: f64,
) -> impl Iterator<Item = (&'a MapEntity<'a>, DVec3)> {
    let teleporters = all.iter().filter(|entity| class(&entity.keys) == "trigger_teleport");
    let names: FxHashSet<_> = teleporters.filter_map(|entity| entity.keys.get("target")).collect();
    all.iter().filter_map(move |entity| {
        let is_destination = names.contains(entity.keys.get("targetname")?);
        Some((entity, flood_origin(entity).filter(|_| is_destination)? + DVec3::Z * rise))
    })
}

/// Where the faces of two groups coincide, those of the higher order are drawn.
pub(crate) fn chop_order(entity: &Entity) -> i32 {
    let order = entity.number("_chop_order").or(entity.number("zhlt_coplanarpriority"));
    order.map_or((entity.number("_chop") == Some(0.0)).into(), |order| order as i32)
}

/// Whether an entity's liquids have lightmaps, if it says.
pub(crate) fn lit_liquids(entity: &Entity) -> Option<bool> {
    LIT_LIQUID_KEYS.iter().find_map(|key| entity.number(key)).map(|value| value > 0.0)
}

/// Whether an entity's keys are flags for `hlcsg`.
pub(crate) fn holds_parameters(entity: &Entity) -> bool {
    class(entity) == "info_compile_parameters"
}

/// The key with which an entity asks for clipping hulls of other shapes than the game's.
pub(crate) fn custom_hull(entity: &Entity) -> Option<&'static str> {
    let keys: &[_] = match class(entity).as_str() {
        "info_hullshape" if !entity.flag("disabled") => &["defaulthulls"],
        _ if holds_parameters(entity) => &["hullfile"],
        _ => &["zhlt_hull1", "zhlt_hull2", "zhlt_hull3"],
    };
    keys.iter().copied().find(|key| entity.get(key).is_some_and(|text| !matches!(text, b"" | b"0")))
}
