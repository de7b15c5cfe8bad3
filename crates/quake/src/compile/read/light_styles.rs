//! The styles of switched lights, and what else a light tool has written into a level's entities.

use std::collections::BTreeMap;

use drova_formats::quake::{Bsp, Entity};
use drova_report::Limit;

use crate::map::entities::class;
use crate::map::values;

/// Half-Life's lights that can be switched are numbered from here.
const FIRST_SWITCHED_STYLE: usize = 32;
const MAX_SWITCHED_STYLES: usize = 32;

/// Lights that share a name are switched together, by one style.
pub(super) fn number(entities: &mut [Entity]) -> Limit {
    let mut names = Vec::<Vec<u8>>::new();
    for entity in entities.iter_mut().filter(|entity| class(entity).starts_with("light")) {
        let Some(name @ [_, ..]) = entity.get("targetname") else { continue };
        let place = names.iter().position(|known| *known == name).unwrap_or_else(|| {
            names.push(name.to_vec());
            names.len() - 1
        });
        entity.set(b"style", (FIRST_SWITCHED_STYLE + place).to_string().as_bytes());
    }
    Limit::new("names of lights", names.len(), MAX_SWITCHED_STYLES)
}

/// A level's lightmaps were made for the styles that its named lights and its models' shadows had
/// then. Any new name of a light gets a style that they do not use.
pub(crate) fn keep(entities: &mut [Entity], old: &[Entity]) {
    let slot = |entity: &Entity| {
        let (key, owner) = if class(entity).starts_with("light") {
            ("style", entity.get("targetname"))
        } else {
            ("switchshadstyle", entity.get("model").filter(|name| name.starts_with(b"*")))
        };
        Some((key, owner.filter(|owner| !owner.is_empty())?.to_vec()))
    };
    let switched = |entity: &Entity, key| {
        let style = entity.number(key).map(|style| style as usize);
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
        if let Some(style) = styles.get(&slot).copied().or(new) {
            entity.set(key.as_bytes(), style.to_string().as_bytes());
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
