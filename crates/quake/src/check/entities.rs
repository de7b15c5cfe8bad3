//! The level's entities, and those of its map.

use drova_formats::quake::{Bsp, Entity, MapEntity};
use drova_geom::DVec3;
use drova_report::{Code, Diagnostic};
use rustc_hash::FxHashMap;

use super::authored::is_model;
use crate::map::entities::{is_world, lacks_model, light_class, used_model};
use crate::map::values::{shipped, unparsable};
use crate::tolerance::ORIGIN_SLACK;

/// Entities that are messages to a compiler, which may drop them.
const TOOL_CLASSES: [&[u8]; 3] = [b"info_compile_parameters", b"info_hullshape", b"info_sunlight"];

/// Keys that compilers write, whatever the entity.
const TOOL_KEYS: [&[u8]; 5] = [b"origin", b"model_center", b"wad", b"compiler", b"mapversion"];

fn about(entity: &Entity, code: Code, how: impl std::fmt::Display) -> Diagnostic {
    let mut fault =
        Diagnostic::error(code, format_args!("{} {how}", entity.class().escape_ascii()));
    fault.position = entity.numbers("origin");
    fault
}

pub(super) fn check(bsp: &Bsp) -> Vec<Diagnostic> {
    let is_headless = bsp.entities.first().is_none_or(|first| first.class() != b"worldspawn");
    let headless = Diagnostic::error(Code::Entity, "the first entity is not a worldspawn");
    let lost = bsp.entities.iter().filter(|entity| lacks_model(entity, bsp.models.len()));
    let lost = lost.map(|entity| about(entity, Code::Entity, "names a model that does not exist"));
    // Engines end a string at any quote, and then lose their place among the entities.
    let quotes = bsp.entities.iter().filter_map(|entity| {
        let has_quote =
            |(key, value): &&(Vec<u8>, Vec<u8>)| key.contains(&b'"') || value.contains(&b'"');
        let key = entity.pairs.iter().find(has_quote)?.0.escape_ascii();
        let how = format_args!("has a quote in `{key}`, which the original engine cannot parse");
        Some(about(entity, Code::Quote, how).into_warning())
    });
    let unparsable = bsp.entities.iter().flat_map(|entity| {
        entity.pairs.iter().filter_map(|(key, value)| {
            let mut fault = unparsable(key, value)?;
            fault.message.insert_str(0, &format!("{}: ", entity.class().escape_ascii()));
            fault.position = entity.numbers("origin");
            Some(fault)
        })
    });
    is_headless
        .then_some(headless)
        .into_iter()
        .chain(lost)
        .chain(quotes)
        .chain(unparsable)
        .collect()
}

/// Finds each entity of the map in the level, and gives the origin of each model after the world.
/// There are none if the models are not the map's.
pub(super) fn compare(
    map: &[MapEntity<'_>],
    pivot: impl Fn(&MapEntity<'_>) -> Option<DVec3>,
    bsp: &Bsp,
    found: &mut Vec<Diagnostic>,
) -> Vec<DVec3> {
    let wanted = map.iter().filter(|authored| is_model(authored)).count();
    if wanted + 1 != bsp.models.len() {
        let count = bsp.models.len() - 1;
        let message = format!("it has {count} brush entities, and the source has {wanted}");
        found.push(Diagnostic::error(Code::Changed, message));
    }
    let models = (1..).zip(map.iter().filter(|authored| is_model(authored)));
    let mut owners = FxHashMap::<_, Vec<_>>::default();
    for (number, entity) in bsp.entities.iter().filter_map(|it| Some((it.model()?, it))) {
        owners.entry(number).or_default().push(entity);
    }
    let origins = models.filter(|_| wanted + 1 == bsp.models.len()).map(|(number, authored)| {
        let owner = owners.get(&number).into_iter().flatten().find(|built| keeps(built, authored));
        let (built, meant) = (owner.and_then(|owner| owner.origin()), pivot(authored));
        let is_placed = |place: DVec3| built.unwrap_or_default().abs_diff_eq(place, ORIGIN_SLACK);
        if owner.is_none() {
            found.push(changed(authored, "has changed, or lost its model"));
        } else if !meant.or(authored.keys.origin()).is_none_or(is_placed) {
            found.push(changed(authored, "has the wrong origin"));
        }
        meant.map_or(DVec3::ZERO, |meant| built.filter(|_| is_placed(meant)).unwrap_or(meant))
    });
    let origins = origins.collect();
    found.extend(lost_points(map, bsp));
    origins
}

/// The worldspawn and the point entities that the level lacks.
fn lost_points(map: &[MapEntity<'_>], bsp: &Bsp) -> Vec<Diagnostic> {
    // One that borrows a model gets its origin from a brush.
    let place = |entity: &Entity| {
        let origin = entity.origin().filter(|_| entity.get("zhlt_usemodel").is_none());
        origin.unwrap_or_default().round().as_ivec3()
    };
    let mut unclaimed = FxHashMap::<_, Vec<_>>::default();
    for entity in bsp.entities.iter().rev() {
        unclaimed.entry((entity.class(), place(entity))).or_default().push(entity);
    }
    // No game spawns an entity that has no class.
    let is_dropped = |class: &[u8]| class.is_empty() || TOOL_CLASSES.contains(&class);
    let is_point = |authored: &MapEntity<'_>| {
        !(is_world(&authored.keys) || is_model(authored) || is_dropped(authored.keys.class()))
    };
    let points = map.iter().take(1).chain(map.iter().skip(1).filter(|authored| is_point(authored)));
    let lost = points.filter(|authored @ MapEntity { keys: entity, .. }| {
        let mut classes = [entity.class()].into_iter().chain(light_class(entity));
        let claimed = classes.find_map(|class| {
            let others = unclaimed.get_mut(&(class, place(entity)))?;
            Some(others.remove(others.iter().rposition(|other| keeps(other, authored))?))
        });
        claimed.is_none()
    });
    lost.map(|authored| changed(authored, "is missing or has changed")).collect()
}

fn changed(authored: &MapEntity<'_>, how: &str) -> Diagnostic {
    about(&authored.keys, Code::Changed, format_args!("of the source {how}")).on_line(authored.line)
}

/// Whether a built entity has all that the game would read of the source's.
fn keeps(built: &Entity, authored @ MapEntity { keys: source, .. }: &MapEntity<'_>) -> bool {
    // Half-Life's compilers rewrite the aim of a light, and keep a name on only one of those that share it.
    source.class().starts_with(b"light")
        || source.pairs.iter().all(|pair @ (key, value)| {
            let is_for_tools = match &key[..] {
                b"model" => is_model(authored) || used_model(source).is_some(),
                // In Half-Life, this asks the compiler for the style of a switched texture light.
                b"style" => value.starts_with(b"-") || source.get("zhlt_usestyle").is_some(),
                key => {
                    key.starts_with(b"_") || key.starts_with(b"zhlt_") || TOOL_KEYS.contains(&key)
                }
            };
            // Compilers differ on escapes and on encodings.
            let is_plain = value.is_ascii() && !value.contains(&b'\\');
            is_for_tools
                || value.is_empty()
                || !is_plain
                || built.pairs.contains(pair)
                || shipped(key, value).is_none_or(|pair| built.pairs.contains(&pair))
        })
}
