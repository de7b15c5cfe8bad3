//! The classes and keys that Half-Life's compilers rewrite, for `hlrad` and for the game.

use drova_formats::quake::Entity;
use drova_geom::DVec3;

use crate::map::entities::light_class;

/// `hlrad` knows a `light_surface` by its `_tex`, so one with none gets a name that no texture has.
const NO_TEXTURE: [u8; 16] = [b' '; 16];

pub(super) fn rewrite(entities: &mut Vec<Entity>) {
    // An empty `targetname` would be a name, and a door that has one waits to be triggered.
    entities.iter_mut().for_each(|entity| entity.pairs.retain(|(_, value)| !value.is_empty()));
    for index in 0..entities.len() {
        if matches!(entities[index].class(), b"info_sunlight" | b"light_environment") {
            let [pitch, yaw, roll] =
                aim(&entities[index], entities).map(|angle| angle as f32 + 0.0);
            entities[index].set(b"angles", format!("{pitch} {yaw} {roll}").as_bytes());
            entities[index].pairs.retain(|(key, _)| key != b"pitch");
        }
        convert(&mut entities[index]);
    }
    // The game lights its models by the last sun of all.
    let suns: Vec<_> =
        entities.extract_if(.., |entity| entity.class() == b"info_sunlight").collect();
    for mut sun in suns {
        sun.set(b"classname", b"light_environment");
        sun.set(b"_fake", b"1");
        entities.push(sun);
    }
}

/// The game reads a sun's `angles` alone.
fn aim(sun: &Entity, all: &[Entity]) -> [f64; 3] {
    let place = |entity: &Entity| entity.origin().unwrap_or_default();
    let target = sun
        .get("target")
        .and_then(|name| all.iter().find(|other| other.get("targetname") == Some(name)));
    if let Some(way @ DVec3 { x, y, z }) =
        target.and_then(|it| (place(it) - place(sun)).try_normalize())
    {
        let [pitch, yaw] = [libm::atan2(z, way.truncate().length()), libm::atan2(y, x)];
        return [pitch.to_degrees(), yaw.to_degrees().rem_euclid(360.0), 0.0];
    }
    let [pitch, yaw, roll] = sun.numbers("angles").unwrap_or_default();
    [sun.number("pitch").filter(|&own| own != 0.0).unwrap_or(pitch), yaw, roll]
}

/// Gives a light a class that the game can spawn, and a key by which `hlrad` tells what it was.
fn convert(entity: &mut Entity) {
    let Some(new) = light_class(entity).map(Vec::from) else { return };
    let old = entity.class().to_vec();
    if old != b"light_surface" {
        entity.set(b"convertfrom", &old);
    } else if entity.get("_tex").is_none() {
        entity.set(b"_tex", &NO_TEXTURE);
    }
    entity.set(b"classname", &new);
    entity.pairs.retain(|(key, _)| key != b"convertto");
}
