//! Suns, and the domes of suns that stand for the sky.

use drova_geom::{DVec3, Vec3};
use drova_light::{Light, Role, Source};

use super::world::World;
use crate::light::directions::{from_angles, in_cube, to_angles};
use crate::light::keys::Keys;
use crate::light::setup::{Origin, Sources};

/// A dome has a sun at its top, and rings of so many at these heights, in degrees.
const RING: usize = 16;
const RING_HEIGHTS: [f64; 4] = [9.0, 27.0, 45.0, 63.0];

/// Degrees. A sun with a penumbra this wide needs more copies, but fewer samples for each.
const WIDE_PENUMBRA: f32 = 8.0;

/// The direction that a yaw and a pitch give.
pub(super) fn mangle(keys: Keys<'_>, names: &str) -> Option<DVec3> {
    let angles = keys.numbers(names, &[1, 2])?;
    Some(from_angles(angles[0], angles.get(1).copied().unwrap_or(0.0)))
}

/// Adds those that worldspawn asks for.
pub(super) fn add_world(world: &World, keys: Keys<'_>, sources: &mut Sources) {
    let count = sources.lights.len();
    let light = |value: &str, colour: &str, dirt: &str| {
        let value = keys.number(value).filter(|&value| value != 0.0)?;
        Some(Light {
            source: Source::Sun { towards: Vec3::Z, is_diffuse: false },
            colour: keys.colour(colour).unwrap_or(Vec3::ONE) * value.abs(),
            role: if value < 0.0 { Role::Subtracts } else { Role::Adds },
            style: 0,
            angle_scale: world.angle_scale,
            takes_dirt: keys.whole(dirt).filter(|&it| it != 0).map_or(world.has_dirt, |it| it > 0),
            bounce_scale: 1.0,
            channels: 1,
            shadow_channels: 1,
            owner: 0,
        })
    };
    let penumbra = keys.within("sunlight_penumbra", 0.0, 180.0).unwrap_or(0.0);
    let suns = [
        ("sunlight sun_light", "sunlight_color sun_color", "sunlight_mangle sun_mangle sun_angle"),
        ("sun2", "sun2_color", "sun2_mangle"),
    ];
    for (value, colour, way) in suns {
        if let Some(sun) = light(value, colour, "sunlight_dirt") {
            add_sun(world, sun, mangle(keys, way).unwrap_or(DVec3::NEG_Z), penumbra, sources);
        }
    }
    let domes = [
        ("sunlight2", "sunlight2_color sunlight_color2", 1.0),
        ("sunlight3", "sunlight3_color sunlight_color3", -1.0),
    ];
    for (value, colour, up) in domes {
        light(value, colour, "sunlight2_dirt")
            .into_iter()
            .for_each(|dome| add_dome(dome, up, sources));
    }
    if sources.lights.len() > count {
        sources.add_owner(0, Origin::Sky);
    }
}

/// Adds a sun that shines one way, or its copies within so many degrees of yaw and of pitch.
pub(super) fn add_sun(world: &World, sun: Light, way: DVec3, penumbra: f32, sources: &mut Sources) {
    let [yaw, pitch] = to_angles(way.normalize_or(DVec3::NEG_Z));
    let is_wide = penumbra >= if world.is_fast { f32::MIN_POSITIVE } else { WIDE_PENUMBRA };
    let is_diffuse = is_wide && sun.role == Role::Adds;
    let copies = match penumbra {
        0.0 => 1,
        _ if is_diffuse => 4 * world.copies,
        _ => world.copies,
    };
    sources.lights.extend(in_cube(copies).map(|offset| {
        let offset = offset * f64::from(penumbra);
        let towards = -from_angles(yaw + offset.x, pitch + offset.y).as_vec3();
        Light {
            source: Source::Sun { towards, is_diffuse },
            colour: sun.colour / copies as f32,
            ..sun
        }
    }));
}

/// Adds the dome above, or with an `up` of -1 that below. A dome is never negative.
pub(super) fn add_dome(dome: Light, up: f64, sources: &mut Sources) {
    let step = 360.0 / RING as f64;
    let rings = RING_HEIGHTS.iter().enumerate().flat_map(|(ring, &height)| {
        let turn = ring as f64 / RING_HEIGHTS.len() as f64;
        (0..RING).map(move |at| from_angles((at as f64 + turn) * step, height * up))
    });
    let colour = dome.colour / (RING * RING_HEIGHTS.len() + 1) as f32;
    let sun = |way: DVec3| Light {
        source: Source::Sun { towards: way.as_vec3(), is_diffuse: true },
        colour,
        ..dome
    };
    sources
        .lights
        .extend(rings.chain([DVec3::Z * up]).map(sun).filter(|_| dome.role == Role::Adds));
}
