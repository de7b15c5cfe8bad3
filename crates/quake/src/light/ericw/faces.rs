//! How each face takes light and stops it, by the keys of its entity and of its group.

use std::cell::RefCell;

use drova_formats::quake::bsp::Face;
use drova_geom::{DVec3, Vec3};
use drova_light::{Shading, Smoothing};
use drova_report::{Code, Diagnostic};
use drova_scene::Texture;

use super::lights::Template;
use super::world::World;
use crate::light::LightKeys;
use crate::light::directions::cosine;
use crate::light::face_keys::PHONG_ANGLE;
use crate::light::geometry::outline;
use crate::light::keys::Keys;
use crate::light::setup::{FaceSetup, ModelSetup, Request, Shadow, ShadowKind};
use crate::texture_names::is_sky;

/// What a face gives back of its light, unless its texture counts.
const GREY: f32 = 127.0 / 255.0;

/// The keys of the world or a brush entity. They count before those of a texinfo.
#[derive(Default)]
pub(super) struct ModelKeys {
    pub offset: DVec3,
    casts: Casts,
    minlight: Option<f32>,
    minlight_colour: Option<Vec3>,
    maxlight: Option<f32>,
    takes_dirt: Option<bool>,
    phong_angle: Option<f32>,
    alpha: Option<f32>,
    ignores_light: bool,
    channels: Option<u32>,
}

/// What a model casts shadows on.
#[derive(Clone, Copy, Default, PartialEq)]
enum Casts {
    #[default]
    Nothing,
    Itself,
    World,
    Everything,
}

pub(super) fn read_models<'a>(
    request: &Request<'_>,
    keys: impl Fn(usize) -> Keys<'a>,
) -> Vec<ModelKeys> {
    let read = |keys: Keys<'_>| {
        LightKeys::warn_of_unknown(keys, "");
        let is_on = |names| keys.flag(names) == Some(true);
        let channels = keys.whole("object_channel_mask").map(|mask| mask as u32);
        let casts = match () {
            () if is_on("shadow") || channels.is_some_and(|mask| mask != 1) => Casts::Everything,
            () if is_on("shadowself selfshadow") => Casts::Itself,
            () if is_on("shadowworldonly") => Casts::World,
            () => Casts::Nothing,
        };
        let phong_angle = keys.number("phong_angle").filter(|&angle| angle != 0.0);
        ModelKeys {
            offset: keys.vector("origin").unwrap_or_default(),
            casts,
            minlight: keys.number("minlight"),
            minlight_colour: keys.colour("minlight_color mincolor"),
            maxlight: keys.number("maxlight"),
            takes_dirt: keys.whole("dirt").map(|dirt| dirt != -1),
            phong_angle: phong_angle.or(is_on("phong").then_some(PHONG_ANGLE as f32)),
            // To engines, zero is opaque.
            alpha: keys.within("alpha", 0.0, 1.0).filter(|&alpha| alpha > 0.0),
            ignores_light: is_on("lightignore"),
            channels,
        }
    };
    let owners = request.model_owners().into_iter();
    let mut models: Vec<_> =
        owners.map(|owner| owner.map(&keys).map(read).unwrap_or_default()).collect();
    models[0].casts = Casts::Everything;
    models
}

/// A model is solid if it shades everything, and light passes none of its faces.
pub(super) fn model_setups(models: &[ModelKeys], faces: &[FaceSetup]) -> Vec<ModelSetup> {
    let setup = |model: &ModelKeys| ModelSetup {
        offset: model.offset,
        is_solid: model.casts == Casts::Everything,
    };
    let mut setups: Vec<_> = models.iter().map(setup).collect();
    for FaceSetup { model, shadow, .. } in faces {
        setups[*model].is_solid &= shadow.as_ref().is_some_and(Shadow::is_total);
    }
    setups
}

/// The textures whose colours or holes matter.
pub(super) fn load_textures(
    request: &Request<'_>,
    world: &World,
    models: &[ModelKeys],
    templates: &[Template],
) -> Vec<Option<Texture>> {
    let needs_all = world.bounce.passes > 0 && world.bounce_colour > 0.0
        || models.iter().any(|model| model.alpha.is_some() && model.casts != Casts::Nothing)
        || request.face_keys.iter().any(|keys| keys.light_alpha.is_some())
        || templates.iter().any(|template| template.is_area && template.is_white);
    (request.textures)(&|name| needs_all || name.starts_with(b"{"))
}

pub(super) fn read(
    request @ &Request { bsp, face_keys, .. }: &Request<'_>,
    world: &World,
    models: &[ModelKeys],
    textures: &[Option<Texture>],
    warnings: &RefCell<Vec<Diagnostic>>,
) -> Vec<FaceSetup> {
    let mut warned = Vec::new();
    let setup = |(number, model): (usize, usize)| {
        let face = &bsp.faces[number];
        let keys = &*face_keys[face.texinfo];
        for key in keys.unsupported().filter(|key| !warned.contains(key)).collect::<Vec<_>>() {
            let message = format!(
                "drova does not do what `{key}` asks of the light, on this face or any other"
            );
            let place = outline(bsp, face, models[model].offset).centre();
            warnings.borrow_mut().push(Diagnostic::warning(Code::UnknownKey, message).near(place));
            warned.push(key);
        }
        let reader =
            FaceReader { world, model: &models[model], keys, name: bsp.texture_name(face) };
        let shadow = reader.shadow(model);
        let is_lit = !bsp.texinfo[face.texinfo].is_special()
            && !crate::game::matches_any(reader.name, &["trigger", "skip"]);
        let bounces = shadow.as_ref().is_some_and(Shadow::is_total) && keys.no_bounce != Some(true);
        let colour =
            || Vec3::splat(GREY).lerp(texture_colour(request, textures, face), world.bounce_colour);
        let reflectance = if bounces { colour() * world.bounce_scale / 2.0 } else { Vec3::ZERO };
        FaceSetup {
            face: number,
            model,
            shading: is_lit.then(|| reader.shading(reflectance)),
            needs_lightmap: reader.is_liquid(),
            shadow,
        }
    };
    request.faces().map(setup).collect()
}

/// The mean colour of a face's texture, from 0 to 1.
pub(super) fn texture_colour(
    request: &Request<'_>,
    textures: &[Option<Texture>],
    face: &Face,
) -> Vec3 {
    let texture = textures.get(request.bsp.texinfo[face.texinfo].texture).and_then(Option::as_ref);
    let chosen = request.face_keys[face.texinfo].surflight_color.map(bytes_as_colour);
    chosen.or(texture.map(|texture| texture.colour().into())).unwrap_or(Vec3::splat(GREY))
}

fn bytes_as_colour(bytes: [u8; 3]) -> Vec3 {
    Vec3::from(bytes.map(f32::from)) / 255.0
}

struct FaceReader<'a> {
    world: &'a World,
    model: &'a ModelKeys,
    keys: &'a LightKeys,
    /// That of its texture.
    name: &'a [u8],
}

impl FaceReader<'_> {
    fn is_liquid(&self) -> bool {
        self.name.starts_with(b"*")
    }

    fn channels(&self) -> u32 {
        self.keys.object_channel_mask.map(|mask| mask as u32).or(self.model.channels).unwrap_or(1)
    }

    fn shadow(&self, model: usize) -> Option<Shadow> {
        let only_shades = match self.model.casts {
            _ if self.keys.no_shadow == Some(true) => return None,
            Casts::Nothing => return None,
            Casts::Itself => Some(model as u32),
            Casts::World => Some(0),
            Casts::Everything => None,
        };
        let alpha = self.keys.light_alpha.map(|alpha| alpha as f32).or(self.model.alpha);
        let kind = match alpha.filter(|&alpha| alpha < 1.0) {
            Some(alpha) => ShadowKind::Glass(alpha),
            None if self.name.starts_with(b"{") => ShadowKind::Fence,
            None if is_sky(self.name) => ShadowKind::Sky,
            None if self.is_liquid() && model == 0 => return None,
            None => ShadowKind::Opaque,
        };
        Some(Shadow { kind, channels: self.channels(), only_shades })
    }

    fn shading(&self, reflectance: Vec3) -> Shading {
        let Self { world, model, keys, .. } = self;
        let own =
            model.minlight.or(keys.minlight.map(|it| it as f32)).filter(|&it| it > world.minlight);
        let colour = keys.minlight_color.filter(|colour| *colour != [0; 3]).map(bytes_as_colour);
        let colour = model.minlight_colour.or(colour).unwrap_or(world.minlight_colour);
        let minlight = own.map_or(world.minlight_colour * world.minlight, |own| colour * own);
        let has_minlight = minlight.max_element() > 0.0 && keys.no_minlight != Some(true);
        let maxlight = model
            .maxlight
            .or(keys.maxlight.map(|it| it as f32))
            .into_iter()
            .chain([world.maxlight]);

        let group = keys.phong_group.unwrap_or(0);
        let angle =
            model.phong_angle.or(keys.phong_angle.map(|it| it as f32)).filter(|&it| it > 0.0);
        let angle =
            angle.or((group != 0).then_some(PHONG_ANGLE as f32)).filter(|_| world.allows_phong);
        let ignores_light = model.ignores_light || keys.light_ignore == Some(true);
        Shading {
            smoothing: angle.map(|angle| Smoothing {
                cosine: cosine(angle.min(180.0)).into(),
                group,
                is_flat_in_middle: false,
            }),
            is_two_sided: keys.light_twosided.unwrap_or(self.is_liquid())
                || model.alpha.is_some_and(|it| it < 1.0),
            takes_dirt: model.takes_dirt.unwrap_or(keys.no_dirt != Some(true)) && !self.is_liquid(),
            channels: if ignores_light { 0 } else { self.channels() },
            glow: Vec::new(),
            minlight: Vec::from_iter(has_minlight.then_some((0, minlight))),
            maxlight: { maxlight }
                .find(|&most| most > 0.0)
                .map_or(f32::INFINITY, |most| 2.0 * most),
            reflectance,
        }
    }
}
