//! What light tools need from the compiler: the styles of switched lights, and the keys of groups
//! and detail, which are gone from the level's entities.

use std::collections::BTreeMap;

use drova_formats::quake::Entity;
use drova_formats::quake::bsp::Bsp;
use drova_report::Limit;
use serde_json::{Map, Value, json};

use super::meaning::class;
use super::values;

/// Half-Life's lights that can be switched are numbered from here.
const FIRST_SWITCHED_STYLE: usize = 32;
const MAX_SWITCHED_STYLES: usize = 32;

/// `_phong` with no angle smooths every corner that is blunter than square.
const PHONG_ANGLE: f64 = 89.0;

/// How a face is lit, in the words of ericw-tools' `.texinfo.json`.
pub(super) type Keys = Map<String, Value>;

/// The keys that an entity gives to each of its faces.
pub(super) fn keys(entity: &Entity, world: &Entity) -> Keys {
    let own = |key: &str| entity.numbers(key).map(|[number]| number);
    let inherited = |key: &str| own(key).or(world.numbers(key).map(|[number]| number));
    let is = |key, value: f64| (own(key) == Some(value)).then_some(json!(true));
    let flag = |key| own(key).map(|number| json!(number != 0.0));
    let whole = |key| own(key).map(|number| json!(number as i32));
    let within = |key, most: f64| own(key).map(|number| json!(number.clamp(0.0, most)));
    // Editors write colours up to 1 or up to 255.
    let colour = |key| {
        let parts: [f64; 3] = entity.numbers(key)?;
        let scale = if parts.iter().all(|&part| part <= 1.0) { 255.0 } else { 1.0 };
        Some(json!(parts.map(|part| (part * scale) as u8)))
    };
    let phong = inherited("_phong_angle")
        .filter(|&angle| angle != 0.0)
        .or(inherited("_phong").filter(|&flag| flag != 0.0).map(|_| PHONG_ANGLE));
    let is_illusion = class(entity) == "func_detail_illusionary" && own("_shadow") != Some(1.0);
    let target = entity.get("_surflight_targetname").map(String::from_utf8_lossy);
    let all = [
        ("phong_angle", phong.map(|angle| json!(angle.clamp(0.0, 360.0)))),
        ("phong_angle_concave", within("_phong_angle_concave", 360.0)),
        ("phong_group", whole("_phong_group")),
        ("no_dirt", is("_dirt", -1.0)),
        ("no_bounce", is("_bounce", -1.0)),
        ("no_shadow", is("_shadow", -1.0).or(is_illusion.then_some(json!(true)))),
        ("no_minlight", is("_minlight", -1.0)),
        ("light_ignore", is("_lightignore", 1.0)),
        ("noambient", flag("_noambient")),
        ("minlight", within("_minlight", f64::MAX)),
        ("minlight_color", colour("_mincolor").or(colour("_minlight_color"))),
        ("maxlight", within("_maxlight", 510.0)),
        ("lightcolorscale", within("_lightcolorscale", 1.0)),
        ("light_alpha", within("_light_alpha", 1.0)),
        ("light_twosided", flag("_light_twosided")),
        ("world_units_per_luxel", own("_world_units_per_luxel").map(Value::from)),
        ("object_channel_mask", whole("_object_channel_mask")),
        ("surflight_rescale", flag("_surflight_rescale")),
        ("surflight_color", colour("_surflight_color")),
        ("surflight_style", whole("_surflight_style").filter(|style| style != 0)),
        ("surflight_group", whole("_surflight_group")),
        ("surflight_targetname", target.map(Value::from)),
        ("surflight_minlight_scale", inherited("_surflight_minlight_scale").map(Value::from)),
        ("surflight_atten", inherited("_surflight_atten").map(Value::from)),
    ];
    all.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect()
}

/// The textures of an entity that take no minimum light.
pub(super) fn unlit_textures(entity: &Entity) -> impl Iterator<Item = &[u8]> {
    let pairs = entity.pairs.iter().filter(|(key, _)| key.starts_with(b"_minlight_exclude"));
    pairs.map(|(_, texture)| &texture[..])
}

/// The `.texinfo.json` file for the keys of each texinfo, unless none has any.
pub(super) fn texinfo_file<'a>(keys: impl Iterator<Item = &'a Keys>) -> Option<Vec<u8>> {
    let listed = keys.enumerate().filter(|(_, keys)| !keys.is_empty());
    let file: Keys = listed.map(|(at, keys)| (at.to_string(), keys.clone().into())).collect();
    (!file.is_empty()).then(|| Value::from(file).to_string().into())
}

/// The `.content.json` file, which tells `light` that solid leaves after the first are fences.
pub(super) fn content_file(contents: impl Iterator<Item = i32> + Clone) -> Option<Vec<u8>> {
    let names = |(leaf, contents)| match contents {
        -2 if leaf > 0 => json!(["WINDOW"]),
        -2 => json!(["SOLID"]),
        -3 => json!(["WATER"]),
        -4 => json!(["SLIME"]),
        -5 => json!(["LAVA"]),
        -6 => json!(["SKY"]),
        _ => json!([]),
    };
    let has_fences = contents.clone().skip(1).any(|contents| contents == -2);
    has_fences.then(|| contents.enumerate().map(names).collect::<Value>().to_string().into())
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

/// A level's lightmaps were made for the styles that its named lights and its models' shadows had
/// then. Any new name of a light gets a style that they do not use.
pub(super) fn keep_light_styles(entities: &mut [Entity], old: &[Entity]) {
    let slot = |entity: &Entity| {
        let (key, owner) = if class(entity).starts_with("light") {
            ("style", entity.get("targetname"))
        } else {
            ("switchshadstyle", entity.get("model").filter(|name| name.starts_with(b"*")))
        };
        Some((key, owner.filter(|owner| !owner.is_empty())?.to_vec()))
    };
    let switched = |entity: &Entity, key| {
        let style = entity.numbers(key).map(|[style]| style as usize);
        style.filter(|&style| style >= FIRST_SWITCHED_STYLE || key != "style")
    };
    let known = |entity: &Entity| {
        slot(entity)
            .and_then(|slot| Some((switched(entity, slot.0)?, slot)))
            .map(|(style, slot)| (slot, style))
    };
    let mut styles: BTreeMap<_, _> = old.iter().filter_map(known).collect();
    for entity in entities {
        let Some(slot @ (key, _)) = slot(entity) else { continue };
        let free = (FIRST_SWITCHED_STYLE..).find(|style| styles.values().all(|used| used != style));
        if let Some(style) = styles
            .get(&slot)
            .copied()
            .or(switched(entity, key).and(free).filter(|_| key == "style"))
        {
            entity.set(key.as_bytes(), style.to_string().as_bytes());
            styles.insert(slot, style);
        }
    }
}

/// Does again what ericw-tools' `light` did to the entities of `old`, apart from their styles: it
/// notes the scale of its lightmaps, and sets the top bit of the letters between two `\b`.
pub(super) fn keep_light_edits(entities: &mut [Entity], old: &Bsp) {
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
