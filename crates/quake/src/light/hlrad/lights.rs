//! Entities whose class starts with `light`.

use drova_geom::{DVec3, Vec3};
use drova_light::{Falloff, Light, Role, Source, Spot};
use drova_report::Code;

use super::settings::Settings;
use crate::Error;
use crate::light::directions::{cosine, from_angles, on_sphere};
use crate::light::keys::{Keys, Targets};
use crate::light::setup::{Origin, Request, Sources};
use crate::light::styles::is_light;
use crate::map::entities::class;

/// Those of the keys with a leading `_` that are read, or that `hlrad` does not read either.
const KNOWN: &str =
    "light fade falloff cone cone2 sky diffuse_light diffuse_light2 spread fake fast";

/// The suns that stand for a sky, all round; and those that stand for a sun with a `_spread`.
const SKY_SUNS: usize = 320;
const FAST_SKY_SUNS: usize = 96;
const SPREAD_SUNS: usize = 16;

/// The values of `angle` that mean straight up and straight down.
const UP: f32 = -1.0;
const DOWN: f32 = -2.0;

/// A brightness, a colour, or a colour and a brightness.
pub(super) fn intensity(numbers: &[f64]) -> Option<Vec3> {
    let colour = match *numbers {
        [grey] => DVec3::splat(grey),
        [red, green, blue] => DVec3::new(red, green, blue),
        [red, green, blue, brightness] => DVec3::new(red, green, blue) * brightness / 255.0,
        _ => return None,
    };
    Some(colour.as_vec3())
}

pub(super) fn intensity_of(keys: Keys<'_>, key: &str) -> Option<Vec3> {
    intensity(&keys.numbers(key, &[1, 3, 4])?)
}

/// One that starts off has the negative of its style.
pub(super) fn style_of(keys: Keys<'_>) -> u8 {
    keys.number("style").unwrap_or(0.0).abs().min(254.0) as u8
}

pub(super) fn read<'a>(
    request: &Request<'_>,
    settings: &Settings,
    all: impl Iterator<Item = Keys<'a>>,
    targets: &Targets,
) -> Result<Sources, Error> {
    let mut sources = Sources::default();
    for keys in all.filter(|keys| is_light(keys.entity) && keys.text("tex").is_none()) {
        // Quake's `light` key is another one here.
        let keys = Keys { needs_underscore: "light", ..keys };
        let class = keys
            .text("convertfrom")
            .map_or(class(keys.entity), |it| String::from_utf8_lossy(it).into());
        if matches!(&*class, "light_shadow" | "light_bounce") {
            keys.warn(
                Code::UnknownKey,
                format!("drova does not do what a `{class}` asks of the light"),
            );
            continue;
        }
        keys.warn_of_all_but(KNOWN);
        let colour = intensity_of(keys, "light").unwrap_or_default();
        let is_sun =
            class == "light_environment" || keys.flag("sky") == Some(true) && class == "light_spot";
        // One with a name may be there only to switch a style.
        if keys.text("light").is_none() && !is_sun && keys.text("targetname").is_none() {
            keys.warn(Code::IdleLight, "this light has no `_light`; give it one".into());
        }
        if keys.flag("fake") == Some(true) || colour == Vec3::ZERO && !is_sun {
            continue;
        }
        let origin = keys.vector("origin").unwrap_or_default();
        let target = targets
            .named_by(keys, "target")
            .map(|place| (place - origin).normalize_or(DVec3::NEG_Z));
        let axis = target.unwrap_or_else(|| aim(keys));
        let light = |source, colour: Vec3| Light {
            source,
            colour: colour.abs(),
            role: if colour.max_element() > 0.0 { Role::Adds } else { Role::Subtracts },
            style: style_of(keys),
            angle_scale: 1.0,
            takes_dirt: true,
            bounce_scale: 1.0,
            channels: 1,
            shadow_channels: 1,
            owner: keys.number,
        };
        let count = sources.lights.len();
        if is_sun {
            let sky = if request.options.is_fast() { FAST_SKY_SUNS } else { SKY_SUNS };
            let all = suns(keys, axis, colour).chain(sky_suns(keys, settings, axis, colour, sky));
            sources.lights.extend(
                all.filter(|it| it.1 != Vec3::ZERO).map(|(source, colour)| light(source, colour)),
            );
        } else {
            let is_spot = class == "light_spot" || keys.text("target").is_some();
            let fade =
                keys.number("fade").filter(|&fade| fade > 0.0).unwrap_or(settings.fade).max(1e-3);
            let falloff = Falloff::InverseSquare { unit: 1.0, offset: 0.0 };
            let source = Source::Point {
                position: origin.as_vec3(),
                falloff,
                spot: is_spot.then(|| spot(keys, axis)),
            };
            let colour = colour.clamp(Vec3::splat(-1e6), Vec3::splat(1e6));
            sources.lights.push(light(
                source,
                colour * colour.max_element() * colour.max_element() / (10.0 * fade),
            ));
        }
        if sources.lights.len() > count {
            sources
                .add_owner(keys.number, if is_sun { Origin::Sky } else { Origin::Point(origin) });
        }
        sources.check_count(keys.number)?;
    }
    Ok(sources)
}

/// The way that it shines. `angle` and `pitch` count before `angles`, unless they are zero.
fn aim(keys: Keys<'_>) -> DVec3 {
    let angles = keys.vector("angles").unwrap_or_default();
    let own = |key| keys.number(key).filter(|&angle| angle != 0.0);
    let pitch = own("pitch").map_or(angles.x, f64::from);
    match own("angle") {
        Some(UP) if pitch == 0.0 => DVec3::Z,
        Some(DOWN) if pitch == 0.0 => DVec3::NEG_Z,
        yaw => from_angles(yaw.map_or(angles.y, f64::from), pitch),
    }
}

fn spot(keys: Keys<'_>, axis: DVec3) -> Spot {
    let inner = keys.number("cone").filter(|&angle| angle != 0.0).unwrap_or(10.0);
    let outer = keys.number("cone2").unwrap_or(0.0).max(inner);
    Spot { axis: axis.as_vec3(), inner: cosine(inner), outer: cosine(outer), dims_off_axis: true }
}

/// The sun, or its copies within its `_spread`, which are densest in the middle.
fn suns(keys: Keys<'_>, axis: DVec3, colour: Vec3) -> impl Iterator<Item = (Source, Vec3)> {
    let rim = f64::from(cosine(keys.within("spread", 0.0, 180.0).unwrap_or(0.0)));
    let (copies, (across, down)) =
        (if rim < 1.0 { SPREAD_SUNS } else { 1 }, axis.any_orthonormal_pair());
    on_sphere(copies).map(move |point| {
        let along = rim + (1.0 - rim) * ((point.z + 1.0) / 2.0).sqrt();
        let aside = point.truncate().normalize_or_zero() * (1.0 - along * along).max(0.0).sqrt();
        let towards = -(axis * along + across * aside.x + down * aside.y).as_vec3();
        (Source::Sun { towards, is_diffuse: false }, colour / copies as f32)
    })
}

/// The sky has `_diffuse_light` round the sun, and `_diffuse_light2` across from it.
fn sky_suns(
    keys: Keys<'_>,
    settings: &Settings,
    axis: DVec3,
    sun: Vec3,
    count: usize,
) -> impl Iterator<Item = (Source, Vec3)> {
    let near = intensity_of(keys, "diffuse_light").unwrap_or(sun);
    let far = intensity_of(keys, "diffuse_light2").unwrap_or(near);
    let share = settings.sky / (2 * count) as f32;
    on_sphere(count).map(move |towards| {
        let colour = near.lerp(far, (1.0 + towards.dot(axis) as f32) / 2.0).max(Vec3::ZERO);
        (Source::Sun { towards: towards.as_vec3(), is_diffuse: true }, colour * share)
    })
}
