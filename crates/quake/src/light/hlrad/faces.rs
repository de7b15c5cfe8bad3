//! How each face takes light and stops it.

use std::cell::RefCell;
use std::f32::consts::PI;

use drova_geom::Vec3;
use drova_light::{Shading, Smoothing};
use drova_report::{Code, Diagnostic};
use drova_scene::Texture;
use rayon::prelude::*;

use super::lights::style_of;
use super::settings::Settings;
use crate::light::directions::cosine;
use crate::light::keys::{Keys, Targets, is_among, leading_numbers};
use crate::light::setup::{FaceSetup, ModelSetup, Request, Shadow, ShadowKind};
use crate::map::entities::class;
use crate::texture_names::is_sky;

/// The keys of any entity that `hlrad` knows, and drova does not.
const UNSUPPORTED: &str = "zhlt_studioshadow zhlt_embedlightmap zhlt_copylight zhlt_stylecoring";

/// The entities that tell it things texture by texture, and that drova does not read.
const UNSUPPORTED_CLASSES: [&str; 4] =
    ["info_translucent", "info_angularfade", "info_chopscale", "info_smoothvalue"];

/// Bits of `zhlt_lightflags`: it casts shadows; and light enters it even so.
const OPAQUE: i32 = 2;
const NON_SOLID: i32 = 8;

/// The colour of a texture that is missing.
const GREY: u32 = 0xFF80_8080;

#[derive(Default)]
pub(super) struct ModelKeys {
    pub setup: ModelSetup,
    /// The number of its entity.
    pub owner: usize,
    /// That of its texture lights.
    pub style: u8,
    is_opaque: bool,
    /// What it lets through, if it is opaque but not wholly.
    tint: Option<Vec3>,
    minlight: f32,
}

pub(super) fn read_models<'a>(
    request: &Request<'_>,
    keys: impl Fn(usize) -> Keys<'a>,
    targets: &Targets,
) -> Vec<ModelKeys> {
    for keys in (0..request.bsp.entities.len()).map(&keys) {
        keys.warn_of_unsupported(|key| is_among(key, UNSUPPORTED));
        if let Some(class) = UNSUPPORTED_CLASSES.iter().find(|&&name| name == class(keys.entity)) {
            keys.warn(
                Code::UnknownKey,
                format!("drova does not do what an `{class}` asks of the light"),
            );
        }
    }
    let read = |keys: Keys<'_>| {
        let flags = keys.whole("zhlt_lightflags").unwrap_or(0);
        let tint =
            keys.numbers("zhlt_customshadow", &[1, 3]).and_then(|it| super::lights::intensity(&it));
        let tint =
            tint.map(|tint| tint.clamp(Vec3::ZERO, Vec3::ONE)).filter(|tint| *tint != Vec3::ZERO);
        let elsewhere = targets.named_by(keys, "light_origin").zip(keys.vector("model_center"));
        let offset =
            elsewhere.map(|(place, middle)| place - middle).or_else(|| keys.vector("origin"));
        let is_opaque = flags & OPAQUE != 0;
        let is_solid = is_opaque && flags & NON_SOLID == 0 && tint.is_none();
        ModelKeys {
            setup: ModelSetup { offset: offset.unwrap_or_default(), is_solid },
            owner: keys.number,
            style: style_of(keys),
            is_opaque,
            tint,
            minlight: keys.within("minlight", 0.0, 1.0).unwrap_or(0.0),
        }
    };
    let mut owners = request.model_owners();
    owners[0] = (!request.bsp.entities.is_empty()).then_some(0);
    let mut models: Vec<_> =
        owners.into_iter().map(|owner| owner.map(&keys).map(read).unwrap_or_default()).collect();
    (models[0].setup, models[0].is_opaque, models[0].tint) = (ModelSetup::default(), true, None);
    models
}

/// The share of light that a texel gives back.
pub(super) fn reflectivity(settings: &Settings, level: f32) -> f32 {
    settings.reflect_scale * libm::powf(level / 255.0, settings.reflect_gamma)
}

/// The same for each texture as a whole. It warns of those that are missing if `is_needed`.
pub(super) fn reflectivities(
    request: &Request<'_>,
    settings: &Settings,
    textures: &[Option<Texture>],
    is_needed: bool,
    warnings: &RefCell<Vec<Diagnostic>>,
) -> Vec<Vec3> {
    let bsp = request.bsp;
    let mut is_lit = vec![false; textures.len()];
    for info in
        bsp.faces.iter().map(|face| &bsp.texinfo[face.texinfo]).filter(|info| !info.is_special())
    {
        is_lit[info.texture.min(bsp.textures.len())] = true;
    }
    let missing = bsp
        .textures
        .iter()
        .zip(textures)
        .zip(is_lit)
        .filter(|((_, found), is_lit)| *is_lit && found.is_none());
    let names: Vec<_> =
        missing.map(|((stored, _), _)| stored.name().escape_ascii().to_string()).collect();
    if is_needed && settings.has_textures && !names.is_empty() {
        let message = format!(
            "these textures are in no WAD that was found, so they bounce light and give it off as if they were grey; try --wad-path: {}",
            names.join(" ")
        );
        warnings.borrow_mut().push(Diagnostic::warning(Code::MissingTexture, message));
    }
    let table: [f32; 256] = std::array::from_fn(|level| reflectivity(settings, level as f32));
    let mean = |texture: &Option<Texture>| {
        let texels = texture
            .as_ref()
            .filter(|_| settings.has_textures)
            .map_or(&[GREY][..], Texture::picture);
        let solid = texels.iter().map(|texel| texel.to_be_bytes()).filter(|texel| texel[0] != 0);
        let sum: Vec3 =
            solid.map(|[_, colour @ ..]| Vec3::from(colour.map(|it| table[usize::from(it)]))).sum();
        sum / texels.len() as f32
    };
    textures.par_iter().map(mean).collect()
}

pub(super) fn read(
    request @ &Request { bsp, .. }: &Request<'_>,
    settings: &Settings,
    models: &[ModelKeys],
    reflectivities: &[Vec3],
) -> Vec<FaceSetup> {
    let minlights: Vec<_> =
        bsp.textures.iter().map(|texture| texture_minlight(request, texture.name())).collect();
    let cosine = f64::from(cosine(settings.smooth));
    let setup = |(number, model): (usize, usize)| {
        let (face, keys) = (&bsp.faces[number], &models[model]);
        let (info, name) = (&bsp.texinfo[face.texinfo], bsp.texture_name(face));
        let is_opaque = keys.is_opaque && (model == 0 || settings.has_opaque_entities);
        let kind = match keys.tint {
            _ if !is_opaque => None,
            _ if model == 0 && is_sky(name) => Some(ShadowKind::Sky),
            // Even the surface of a liquid, so maps have lights of their own under water.
            _ if model == 0 => request.space.parts_contents(face).then_some(ShadowKind::Opaque),
            Some(tint) => Some(ShadowKind::Filter(tint)),
            None if name.starts_with(b"{") => Some(ShadowKind::Fence),
            None => Some(ShadowKind::Opaque),
        };
        let opacity =
            f32::from(is_opaque) * (1.0 - keys.tint.map_or(0.0, |tint| tint.element_sum() / 3.0));
        let minlight =
            minlights.get(info.texture).copied().flatten().unwrap_or(keys.minlight * 255.0);
        let group = if settings.smooths_textures { 0 } else { info.texture as i32 };
        let shading = Shading {
            smoothing: (settings.smooth > 0.0).then_some(Smoothing {
                cosine,
                group,
                is_flat_in_middle: true,
            }),
            is_two_sided: false,
            takes_dirt: true,
            channels: 1,
            glow: Vec::from_iter((settings.ambient != Vec3::ZERO).then_some((0, settings.ambient))),
            minlight: Vec::from_iter(
                (minlight > 0.0).then_some((0, Vec3::splat(minlight / settings.tone.scale))),
            ),
            maxlight: f32::INFINITY,
            reflectance: reflectivities[info.texture.min(bsp.textures.len())] * opacity / PI,
        };
        let shadow = kind.map(|kind| Shadow { kind, channels: 1, only_shades: None });
        FaceSetup {
            face: number,
            model,
            shading: (!info.is_special()).then_some(shading),
            needs_lightmap: true,
            shadow,
        }
    };
    request.faces().map(setup).collect()
}

/// From 0 to 255: by an `info_minlights`, or by a name such as `%128`.
fn texture_minlight(request: &Request<'_>, name: &[u8]) -> Option<f32> {
    let lists = request
        .bsp
        .entities
        .iter()
        .filter(|entity| entity.class().eq_ignore_ascii_case(b"info_minlights"));
    let listed =
        lists.flat_map(|entity| &entity.pairs).rfind(|(key, _)| key.eq_ignore_ascii_case(name));
    let listed = listed.and_then(|(_, value)| Some(leading_numbers(value).0.first()? * 255.0));
    let named = || match name.strip_prefix(b"%")? {
        [] => Some(255.0),
        rest => leading_numbers(rest).0.first().copied(),
    };
    listed.or_else(named).map(|level| level.clamp(0.0, 255.0) as f32)
}
