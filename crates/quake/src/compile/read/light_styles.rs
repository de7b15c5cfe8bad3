//! The styles of switched lights, and what else a light tool has written into a level's entities.

use std::collections::BTreeMap;

use drova_formats::quake::{Bsp, Entity};
use drova_report::Limit;

use crate::Game;
use crate::map::entities::class;
use crate::map::values;

/// Half-Life's lights that can be switched are numbered from here.
const FIRST_SWITCHED_STYLE: usize = 32;
const MAX_SWITCHED_STYLES: usize = 32;

fn is_light(entity: &Entity) -> bool {
    class(entity).starts_with("light")
}

/// The name by which an entity is switched, with the lights that share it.
fn switch_name(entity: &Entity) -> Option<&[u8]> {
    let name = |key| entity.get(key).filter(|name| !name.is_empty());
    match name("zhlt_usestyle") {
        Some(borrowed) => Some(borrowed).filter(|name| !name.eq_ignore_ascii_case(b"null")),
        None => name("targetname"),
    }
}

/// Lights that share a name are switched together, by one style. A brush entity that gives light asks
/// for a style of its own with -1, or with -2 if it starts off, and for that of its name with -3.
pub(super) fn number(entities: &mut [Entity]) -> Limit {
    let (mut named, mut count) = (BTreeMap::new(), 0);
    let mut new_style = || {
        count += 1;
        (FIRST_SWITCHED_STYLE + count - 1) as i64
    };
    for entity in entities.iter_mut().skip(1) {
        let asked = entity.number("style").unwrap_or(0.0) as i64;
        let borrows = entity.get("zhlt_usestyle").is_some_and(|name| !name.is_empty());
        let mut by_name = || {
            let name = switch_name(entity)?.to_vec();
            Some(*named.entry(name).or_insert_with(&mut new_style))
        };
        let style = match asked {
            _ if is_light(entity) => by_name(),
            -1 => Some(new_style()),
            -2 => Some(-new_style()),
            -3 => by_name().or(Some(0)),
            _ if asked != 0 && borrows => by_name(),
            _ => None,
        };
        if let Some(style) = style {
            entity.set(b"style", style.to_string().as_bytes());
        }
    }
    Limit::new("styles of switched lights", count, MAX_SWITCHED_STYLES)
}

/// A level's lightmaps were made for the styles that its named lights, its glowing models and its
/// models' shadows had then. Any new name of a light gets a style that they do not use.
pub(crate) fn keep(entities: &mut [Entity], old: &[Entity], game: &Game) {
    let model_key = if game.entities.rewrites_for_hlrad { "style" } else { "switchshadstyle" };
    let slot = |entity: &Entity| {
        let (key, owner) = if is_light(entity) {
            ("style", switch_name(entity))
        } else {
            (model_key, entity.get("model").filter(|name| name.starts_with(b"*")))
        };
        Some((key, owner?.to_vec()))
    };
    let switched = |entity: &Entity, key| {
        let style = entity.number(key).map(|style| style.abs() as usize);
        style.filter(|&style| style >= FIRST_SWITCHED_STYLE || key != "style")
    };
    let known = |entity: &Entity| {
        let (key, owner) = slot(entity)?;
        Some(((key, owner), switched(entity, key)?))
    };
    let mut styles: BTreeMap<_, _> = old.iter().filter_map(known).collect();
    for entity in entities {
        let Some(slot @ (key, _)) = slot(entity) else { continue };
        let free = (FIRST_SWITCHED_STYLE..).find(|style| styles.values().all(|used| used != style));
        let new = switched(entity, key).and(free).filter(|_| key == "style");
        if key == "style" && new.is_none() && !is_light(entity) {
            continue;
        }
        if let Some(style) = styles.get(&slot).copied().or(new) {
            let starts_off = !is_light(entity) && entity.number(key).is_some_and(|own| own < 0.0);
            entity.set(
                key.as_bytes(),
                format!("{}{style}", if starts_off { "-" } else { "" }).as_bytes(),
            );
            styles.insert(slot, style);
        }
    }
}

/// Does again what ericw-tools' `light` did to the entities of `old`, apart from their styles: it
/// notes the scale of its lightmaps, and sets the top bit of the letters between two `\b`.
pub(crate) fn keep_light_edits(entities: &mut [Entity], old: &Bsp) {
    if let Some(scale) = old.entities.first().and_then(|world| world.get("_lightmap_scale")) {
        entities[0].set(b"_lightmap_scale", scale);
    }
    if old.faces.iter().all(|face| face.lightmap.is_none()) {
        return;
    }
    let pairs = entities.iter_mut().flat_map(|entity| &mut entity.pairs);
    for (_, value) in pairs.filter(|(key, _)| !values::is_for_tools(key)) {
        let (text, mut gold) = (std::mem::take(value), 0);
        let mut letters = text.into_iter().peekable();
        while let Some(letter) = letters.next() {
            if letter == b'\\' && letters.next_if_eq(&b'b').is_some() {
                gold ^= 0x80;
            } else {
                value.push(letter | gold);
            }
        }
    }
}
