//! The level's entities, and those of its map.

use drova_formats::quake::Entity;
use drova_formats::quake::bsp::Bsp;
use drova_geom::DVec3;
use drova_report::Diagnostic;
use rustc_hash::FxHashMap;

use super::source::pivot;
use crate::compile::intent::{Part, is_borrower, shipped};

/// Some compilers round a model's origin to whole units.
const ROUNDING: f64 = 1.0;

/// Entities that are messages to a compiler, which may drop them.
const TOOL_CLASSES: [&[u8]; 3] = [b"info_compile_parameters", b"info_hullshape", b"info_sunlight"];

/// Keys that compilers write, whatever the entity.
const TOOL_KEYS: [&[u8]; 4] = [b"origin", b"wad", b"compiler", b"mapversion"];

fn class(entity: &Entity) -> &[u8] {
    entity.get("classname").unwrap_or_default()
}

fn origin(entity: &Entity) -> Option<DVec3> {
    entity.numbers("origin").map(DVec3::from)
}

/// `Some(None)` for a name that starts with a star and goes on with no number.
fn model(entity: &Entity) -> Option<Option<usize>> {
    let digits = entity.get("model")?.strip_prefix(b"*")?;
    Some(str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()))
}

/// Whether an entity names a model of the level, and it is not among so many.
pub(crate) fn lacks_model(entity: &Entity, models: usize) -> bool {
    model(entity).is_some_and(|number| number.is_none_or(|number| number >= models))
}

fn about(entity: &Entity, code: &'static str, how: impl std::fmt::Display) -> Diagnostic {
    let mut fault = Diagnostic::error(code, format_args!("{} {how}", class(entity).escape_ascii()));
    fault.position = entity.numbers("origin");
    fault
}

pub(super) fn check(bsp: &Bsp) -> Vec<Diagnostic> {
    let is_headless = bsp.entities.first().is_none_or(|own| class(own) != b"worldspawn");
    let headless = Diagnostic::error("entity", "the first entity is not a worldspawn");
    let lost = bsp.entities.iter().filter(|entity| lacks_model(entity, bsp.models.len()));
    let lost = lost.map(|entity| about(entity, "entity", "names a model that does not exist"));
    // Engines end a string at any quote, and then lose their place among the entities.
    let quotes = bsp.entities.iter().filter_map(|entity| {
        let has_quote =
            |(key, value): &&(Vec<u8>, Vec<u8>)| key.contains(&b'"') || value.contains(&b'"');
        let key = entity.pairs.iter().find(has_quote)?.0.escape_ascii();
        let how = format_args!("has a quote in `{key}`, which the original engine cannot parse");
        Some(about(entity, "quote", how).into_warning())
    });
    is_headless.then_some(headless).into_iter().chain(lost).chain(quotes).collect()
}

/// Finds each entity of the map in the level, and gives the origin of each model after the world.
/// There are none if the models are not the map's.
pub(super) fn compare(parts: &[Part], bsp: &Bsp, found: &mut Vec<Diagnostic>) -> Vec<DVec3> {
    let wanted = parts.iter().filter(|part| part.is_model).count();
    if wanted + 1 != bsp.models.len() {
        let count = bsp.models.len() - 1;
        let message = format!("it has {count} brush entities, and the source has {wanted}");
        found.push(Diagnostic::error("changed", message));
    }
    let models = (1..).zip(parts.iter().filter(|part| part.is_model));
    let mut users = FxHashMap::<_, Vec<_>>::default();
    for (number, entity) in bsp.entities.iter().filter_map(|own| Some((model(own)??, own))) {
        users.entry(number).or_default().push(entity);
    }
    let origins = models.filter(|_| wanted + 1 == bsp.models.len()).map(|(number, part)| {
        let owner = users.get(&number).into_iter().flatten().find(|user| keeps(user, part));
        let (built, meant) = (owner.and_then(|owner| origin(owner)), turns_about(part, parts));
        let is_placed = |place: DVec3| built.unwrap_or_default().abs_diff_eq(place, ROUNDING);
        if owner.is_none() {
            found.push(changed(part, "has changed, or lost its model"));
        } else if !meant.or(origin(&part.entity)).is_none_or(is_placed) {
            found.push(changed(part, "has the wrong origin"));
        }
        meant.map_or(DVec3::ZERO, |meant| built.filter(|_| is_placed(meant)).unwrap_or(meant))
    });
    let origins = origins.collect();
    found.extend(lost_points(parts, bsp));
    origins
}

/// The worldspawn and the point entities that the level lacks.
fn lost_points(parts: &[Part], bsp: &Bsp) -> Vec<Diagnostic> {
    // One that borrows a model gets its origin from a brush.
    let place = |entity: &Entity| {
        let origin = origin(entity).filter(|_| entity.get("zhlt_usemodel").is_none());
        origin.unwrap_or_default().round().as_ivec3()
    };
    let mut unclaimed = FxHashMap::<_, Vec<_>>::default();
    for entity in bsp.entities.iter().rev() {
        unclaimed.entry((class(entity), place(entity))).or_default().push(entity);
    }
    // No game spawns an entity that has no class.
    let is_dropped = |class: &[u8]| class.is_empty() || TOOL_CLASSES.contains(&class);
    let points = parts.iter().enumerate().filter(|&(index, part)| {
        index == 0 || !(part.is_world || part.is_model || is_dropped(class(&part.entity)))
    });
    let lost = points.filter(|(_, part @ Part { entity, .. })| {
        let claimed = unclaimed.get_mut(&(class(entity), place(entity))).and_then(|others| {
            Some(others.remove(others.iter().rposition(|other| keeps(other, part))?))
        });
        claimed.is_none()
    });
    lost.map(|(_, part)| changed(part, "is missing or has changed")).collect()
}

fn changed(part: &Part, how: &str) -> Diagnostic {
    about(&part.entity, "changed", format_args!("of the source {how}")).on_line(part.line)
}

/// Whether a built entity has all that the game would read of the source's.
fn keeps(built: &Entity, Part { entity: source, is_model, .. }: &Part) -> bool {
    // Half-Life's compilers rewrite the aim of a light, and keep a name on only one of those that share it.
    class(source).starts_with(b"light")
        || source.pairs.iter().all(|pair @ (key, value)| {
            let is_for_tools = match &key[..] {
                b"model" => *is_model || is_borrower(source),
                // In Half-Life, this asks the compiler for the style of a switched texture light.
                b"style" => value.starts_with(b"-"),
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

/// Where a model's coordinates start, if the map moves them.
fn turns_about(part: &Part, parts: &[Part]) -> Option<DVec3> {
    pivot(&part.origin_brushes).or_else(|| {
        let name =
            part.entity.get("target").filter(|_| class(&part.entity).starts_with(b"rotate_"))?;
        origin(&parts.iter().find(|other| other.entity.get("targetname") == Some(name))?.entity)
    })
}
