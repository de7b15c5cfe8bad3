//! Entities whose class starts with `light`.

use drova_formats::quake::Entity;
use drova_geom::{DVec3, Vec3};
use drova_light::{Falloff, Light, Role, Source, Spot};
use drova_report::Code;

use super::sky;
use super::world::World;
use crate::Error;
use crate::light::directions::{cosine, in_cube};
use crate::light::keys::{Keys, Targets, as_colour, is_among};
use crate::light::setup::{Origin, Request, Sources};
use crate::light::space::Space;
use crate::light::styles::is_light;

/// Those of the keys with a leading `_` that are read, or that editors keep for themselves.
const KNOWN: &str = "light color wait delay angle softangle cone mangle style anglescale anglesense \
    dirt deviance samples falloff bouncescale sun sunlight2 sunlight3 surface surface_offset \
    surface_spotlight surface_radiosity surflight_group surflight_minlight_scale light_channel_mask \
    shadow_channel_mask nonudge nostaticlight nofill comment note";

/// Those that ericw-tools knows even without their `_`, and drova does not.
const UNSUPPORTED: &str = "dirtscale dirtgain dirt_off_radius dirt_on_radius bleed suntexture project_texture \
    project_mangle project_fov surflight_atten";

/// The names that `delay` may have in place of its numbers.
const FORMULAS: [&str; 6] = ["linear", "inverse", "inverse2", "infinite", "localmin", "inverse2a"];

/// The distance at which the inverse formulas give a light's own value.
const UNIT: f32 = 128.0;

/// How far a light is moved to get it out of a wall.
const NUDGE: f64 = 2.0;

/// A light that can be put anywhere.
pub(super) struct Lamp {
    /// With no source yet.
    pub light: Light,
    falloff: Falloff,
    /// The cosines of a spot's inner and outer angles.
    cone: [f32; 2],
    target: Option<DVec3>,
    mangle: Option<DVec3>,
    /// How far its copies are spread.
    deviance: f32,
    /// What its copies add up to, in multiples of itself.
    total: f32,
    may_nudge: bool,
}

/// A light that is copied onto each face with some texture.
pub(super) struct Template {
    pub lamp: Lamp,
    pub texture: Vec<u8>,
    pub group: i32,
    /// How far off the face each copy is.
    pub offset: f64,
    /// Whether each shines along its face's normal.
    pub is_spot: bool,
    /// Whether the whole face glows instead.
    pub is_area: bool,
    /// Whether it has no colour of its own. A face that glows then gives its texture's.
    pub is_white: bool,
    /// The share of its light that such a face shows itself.
    pub own_light: f32,
}

pub(super) fn read<'a>(
    request: &Request<'_>,
    world: &World,
    all: impl Iterator<Item = Keys<'a>>,
    entities: &[Entity],
) -> Result<(Sources, Vec<Template>), Error> {
    let (mut sources, mut templates, targets) =
        (Sources::default(), Vec::new(), Targets::new(entities));
    for keys in all.filter(|keys| is_light(keys.entity)) {
        keys.warn_of_all_but(KNOWN);
        keys.warn_of_unsupported(|key| !key.starts_with(b"_") && is_among(key, UNSUPPORTED));
        let Some(lamp) = Lamp::read(keys, world, &targets) else { continue };
        let origin = keys.vector("origin").unwrap_or_default();
        let mut from = Origin::Sky;
        if let Some(texture) = keys.text("surface") {
            templates.push(Template::read(keys, world, lamp, texture));
            from = Origin::Faces;
        } else if keys.flag("sun") == Some(true) {
            let way = lamp.target.map(|target| target - origin).or(lamp.mangle).unwrap_or(-origin);
            sky::add_sun(world, lamp.light, way, lamp.deviance, &mut sources);
        } else if let Some(up) = [("sunlight2", 1.0), ("sunlight3", -1.0)]
            .iter()
            .find(|it| keys.flag(it.0) == Some(true))
        {
            sky::add_dome(lamp.light, up.1, &mut sources);
        } else {
            lamp.place(origin, None, world, request.space, &mut sources);
            from = Origin::Point(origin);
        }
        sources.add_owner(keys.number, from);
        sources.check_count(keys.number)?;
    }
    Ok((sources, templates))
}

impl Lamp {
    /// `None` if it is off.
    fn read(keys: Keys<'_>, world: &World, targets: &Targets) -> Option<Self> {
        let numbers = keys.numbers("light", &[1, 3, 4]).unwrap_or_default();
        let value = if let [value] | [_, _, _, value] = numbers[..] { value as f32 } else { 300.0 };
        let implied = numbers.first_chunk().map(|&colour| as_colour(colour.into()));
        let colour = keys.colour("color").or(implied).unwrap_or(Vec3::ONE) * value.abs();
        let formula = formula(keys)?;
        if colour == Vec3::ZERO && value != 0.0 {
            keys.warn(Code::IdleLight, "this light is black; give it a colour".into());
        }
        if colour == Vec3::ZERO || keys.flag("nostaticlight") == Some(true) {
            return None;
        }
        let scale = keys.number("wait").filter(|&wait| wait > 0.0).unwrap_or(1.0).max(1e-6)
            * world.distance_scale;
        let unit = UNIT / scale;
        let falloff = match formula {
            0 => Falloff::Linear {
                range: keys
                    .number("falloff")
                    .filter(|&it| it > 0.0)
                    .unwrap_or(value.abs() / scale)
                    .max(1e-3),
            },
            1 => Falloff::Inverse { unit },
            2 => Falloff::InverseSquare { unit, offset: 0.0 },
            5 => Falloff::InverseSquare { unit, offset: unit },
            _ => Falloff::None,
        };
        let is_minlight = formula == 4;
        let outer = keys.number("cone").map(|half| 2.0 * half).or_else(|| keys.number("angle"));
        let outer = outer.filter(|&angle| angle != 0.0).unwrap_or(40.0);
        let inner =
            keys.number("softangle").filter(|&angle| angle > 0.0 && angle < outer).unwrap_or(outer);
        let samples = keys.number("samples").filter(|&count| count >= 1.0).unwrap_or(16.0).floor();
        let deviance =
            keys.within("deviance", 0.0, f32::MAX).filter(|_| samples > 1.0).unwrap_or(0.0);
        let channels = keys.whole("light_channel_mask").unwrap_or(1) as u32;
        let angle_scale =
            keys.number("anglescale anglesense").filter(|it| (0.0..=1.0).contains(it));
        let light = Light {
            source: Source::Sun { towards: Vec3::Z, is_diffuse: false },
            colour,
            role: if value < 0.0 {
                Role::Subtracts
            } else if is_minlight {
                Role::Raises
            } else {
                Role::Adds
            },
            style: keys.within("style", 0.0, 254.0).unwrap_or(0.0) as u8,
            angle_scale: if is_minlight { 0.0 } else { angle_scale.unwrap_or(world.angle_scale) },
            takes_dirt: keys
                .whole("dirt")
                .filter(|&it| it != 0)
                .map_or(world.has_dirt, |it| it > 0),
            bounce_scale: keys.within("bouncescale", 0.0, 100.0).unwrap_or(1.0),
            channels,
            shadow_channels: keys.whole("shadow_channel_mask").map_or(channels, |mask| mask as u32),
            owner: keys.number,
        };
        Some(Self {
            light,
            falloff,
            cone: [inner, outer].map(|angle| cosine(angle / 2.0)),
            target: targets.named_by(keys, "target").filter(|_| !is_minlight),
            mangle: sky::mangle(keys, "mangle").filter(|_| !is_minlight),
            deviance,
            // Each copy of a linear light has all of its value.
            total: if formula == 0 { samples } else { 1.0 },
            may_nudge: keys.flag("nonudge") != Some(true)
                && light.channels == 1
                && light.shadow_channels == 1,
        })
    }

    /// Adds it at a place, or its copies round there. `axis` makes it a spot.
    pub fn place(
        &self,
        origin: DVec3,
        axis: Option<DVec3>,
        world: &World,
        space: &Space<'_>,
        sources: &mut Sources,
    ) {
        let is_soft = self.deviance > 0.0;
        let copies = if is_soft { world.copies } else { 1 };
        let share = if is_soft && self.light.role != Role::Raises {
            self.total / copies as f32
        } else {
            1.0
        };
        for offset in in_cube(copies) {
            let place = origin + offset * f64::from(self.deviance);
            let axis = self
                .target
                .map(|target| (target - place).normalize_or(DVec3::NEG_Z))
                .or(axis)
                .or(self.mangle);
            let spot = axis.map(|axis| Spot {
                axis: axis.as_vec3(),
                inner: self.cone[0],
                outer: self.cone[1],
                dims_off_axis: false,
            });
            let nudges =
                DVec3::AXES.into_iter().flat_map(|axis| [-axis, axis]).filter(|_| self.may_nudge);
            let mut places = [place].into_iter().chain(nudges.map(|way| place + way * NUDGE));
            let position =
                places.find(|&place| !space.is_in_wall(place)).unwrap_or(place).as_vec3();
            let source = Source::Point { position, falloff: self.falloff, spot };
            sources.lights.push(Light { source, colour: self.light.colour * share, ..self.light });
        }
    }
}

/// The number of its `delay`, unless there is no such formula.
fn formula(keys: Keys<'_>) -> Option<usize> {
    let named = keys.text("delay").and_then(|text| {
        FORMULAS.iter().position(|name| text.eq_ignore_ascii_case(name.as_bytes()))
    });
    let number = named.map_or_else(|| keys.whole("delay").unwrap_or(0), |number| number as i32);
    let formula = usize::try_from(number).ok().filter(|&number| number < FORMULAS.len());
    if formula.is_none() {
        keys.warn(
            Code::BadValue,
            format!("`delay` is {number}, which is not from 0 to 5, so the light is off"),
        );
    }
    formula
}

impl Template {
    fn read(keys: Keys<'_>, world: &World, lamp: Lamp, texture: &[u8]) -> Self {
        let is_area = keys.flag("surface_radiosity").unwrap_or(world.surfaces_are_areas);
        if is_area && keys.flag("surface_spotlight") == Some(false) {
            let message = "with radiosity, a face shines only from its front, so `_surface_spotlight` 0 is left out";
            keys.warn(Code::UnknownKey, message.into());
        }
        Self {
            lamp,
            texture: texture.into(),
            group: keys.whole("surflight_group").unwrap_or(0),
            offset: keys.number("surface_offset").filter(|&it| it != 0.0).unwrap_or(2.0).into(),
            is_spot: keys.flag("surface_spotlight") == Some(true),
            is_area,
            is_white: keys.text("color").is_none(),
            own_light: keys.within("surflight_minlight_scale", 0.0, 510.0).unwrap_or(1.0),
        }
    }
}
