//! The styles of switched lights, and what else a light tool has written into a level's entities.

use std::collections::BTreeMap;

use drova_formats::quake::{Bsp, Entity};
use drova_report::{Code, Diagnostic};

use crate::Game;
use crate::map::entities::class;
use crate::map::values;

/// Lights that can be switched are numbered from here.
const FIRST_SWITCHED_STYLE: usize = 32;
const MAX_SWITCHED_STYLES: usize = 32;

pub(crate) fn is_light(entity: &Entity) -> bool {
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

/// Hands out the styles that are switched.
#[derive(Default)]
struct Styles {
    named: BTreeMap<Vec<u8>, i64>,
    count: usize,
}

impl Styles {
    fn unnamed(&mut self) -> i64 {
        self.count += 1;
        (FIRST_SWITCHED_STYLE + self.count - 1) as i64
    }

    /// Entities that share a name are switched together, by one style.
    fn named(&mut self, entity: &Entity) -> Option<i64> {
        let name = switch_name(entity)?;
        let style = self.named.get(name).copied().unwrap_or_else(|| self.unnamed());
        self.named.insert(name.into(), style);
        Some(style)
    }

    /// Fails once they have run out, with the entity that took the last.
    fn check(&self, entity: usize) -> Result<(), Box<Diagnostic>> {
        if self.count <= MAX_SWITCHED_STYLES {
            return Ok(());
        }
        let message = format!(
            "engines can switch {MAX_SWITCHED_STYLES} sets of lights, and this starts one more; give some of them one `targetname`"
        );
        let mut fault = Diagnostic::error(Code::Limit, message);
        fault.entity = Some(entity);
        Err(fault.into())
    }
}

/// Numbers them as ericw-tools' `light` does. The game switches a model's shadow by its
/// `switchshadstyle`, and without one would switch all steady light.
pub(super) fn number_for_light(entities: &mut [Entity]) -> Result<(), Box<Diagnostic>> {
    let mut styles = Styles::default();
    for (number, entity) in entities.iter_mut().enumerate().skip(1) {
        if is_light(entity)
            && let Some(style) = styles.named(entity)
        {
            entity.set(b"style", style.to_string().as_bytes());
        }
        if entity.number("_switchableshadow") == Some(1.0) {
            let style = styles.named(entity).unwrap_or_else(|| styles.unnamed());
            entity.set(b"switchshadstyle", style.to_string().as_bytes());
        }
        styles.check(number)?;
    }
    Ok(())
}

/// Numbers them as `hlcsg` does. A brush entity that gives light asks for a style of its own with -1,
/// or with -2 if it starts off, and for that of its name with -3.
pub(crate) fn number_for_hlrad(entities: &mut [Entity]) -> Result<(), Box<Diagnostic>> {
    let mut styles = Styles::default();
    for (number, entity) in entities.iter_mut().enumerate().skip(1) {
        let asked = entity.number("style").unwrap_or(0.0) as i64;
        let borrows = entity.get("zhlt_usestyle").is_some_and(|name| !name.is_empty());
        let style = match asked {
            _ if is_light(entity) => styles.named(entity),
            -1 => Some(styles.unnamed()),
            -2 => Some(-styles.unnamed()),
            -3 => styles.named(entity).or(Some(0)),
            _ if asked != 0 && borrows => styles.named(entity),
            _ => None,
        };
        if let Some(style) = style {
            entity.set(b"style", style.to_string().as_bytes());
        }
        styles.check(number)?;
    }
    Ok(())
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
/// notes the scale of its lightmaps, and gilds their text.
pub(crate) fn keep_light_edits(entities: &mut [Entity], old: &Bsp) {
    if let Some(scale) = old.entities.first().and_then(|world| world.get("_lightmap_scale")) {
        entities[0].set(b"_lightmap_scale", scale);
    }
    if old.faces.iter().any(|face| face.lightmap.is_some()) || old.decoupled_lightmap(0).is_some() {
        gild(entities);
    }
}

/// Sets the top bit of the letters between two `\b`, which Quake shows in gold.
pub(super) fn gild(entities: &mut [Entity]) {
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
