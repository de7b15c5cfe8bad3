//! What `hlrad` takes from its command line, and from an `info_compile_parameters`.

use drova_formats::quake::Entity;
use drova_geom::Vec3;
use drova_light::{Bounce, Dirt, Sampling, Spread, Tone};

use crate::light::LightOptions;
use crate::light::ericw::DIRT;
use crate::light::keys::{Keys, is_among};
use crate::map::entities::holds_parameters;

/// Smaller patches take longer, and come no nearer to `hlrad`'s result.
const PATCH_SIZE: f64 = 128.0;

/// `hlrad` counts a sample that falls off its face only in a luxel that has no other, and then
/// takes it well inside the edge.
const MOVED_WEIGHT: f32 = 0.1;
const MOVED_INSET: f64 = 0.15;

pub(super) struct Settings {
    pub dirt: Option<Dirt>,
    pub bounce: Bounce,
    pub sampling: Sampling,
    pub tone: Tone,
    /// Light that every face has.
    pub ambient: Vec3,
    /// What the distance to a light is multiplied by, squared, unless it has a `_fade`.
    pub fade: f32,
    /// What the sky's diffuse light is multiplied by.
    pub sky: f32,
    /// The widest angle between two faces that are shaded as one curve, in degrees.
    pub smooth: f32,
    /// Whether that holds between faces with different textures too.
    pub smooths_textures: bool,
    pub has_opaque_entities: bool,
    /// A texel gives back this share of its colour, raised to this power.
    pub reflect_scale: f32,
    pub reflect_gamma: f32,
    pub has_textures: bool,
}

/// Those of the command line, after those of the entity that holds some; and that entity's number.
pub(super) fn flags(entities: &[Entity], options: &LightOptions) -> (usize, Entity) {
    let owner = entities.iter().rposition(holds_parameters);
    let pairs = owner.into_iter().flat_map(|at| &entities[at].pairs);
    // There, zero means the default.
    let is_set = |(key, value): &&(Vec<u8>, Vec<u8>)| {
        is_among(key, "bounce ambient smooth dscale circus")
            && value.iter().any(|it| (b'1'..=b'9').contains(it))
    };
    let pairs = pairs.filter(is_set).cloned().chain(options.as_entity().pairs).collect();
    (owner.unwrap_or(0), Entity { pairs })
}

impl Settings {
    pub fn read(keys: Keys<'_>) -> Self {
        let gamma = keys.within("gamma", 0.1, 4.0).unwrap_or(0.55);
        let scale = keys.within("scale", 1e-3, 1e3).unwrap_or(2.0);
        let is_rescaled = keys.number("dscale").is_some_and(|scale| scale != 1.0);
        keys.warn_of_unsupported(|key| {
            is_among(key, "circus") || is_rescaled && is_among(key, "dscale")
        });
        let usual_passes = if keys.flag("extra") == Some(false) { 8.0 } else { 12.0 };
        let passes = keys.within("bounce", 0.0, 100.0).unwrap_or(usual_passes) as usize;
        let smooth = keys.within("smooth", 0.0, 180.0).unwrap_or(50.0);
        Self {
            dirt: (keys.flag("dirt") == Some(true)).then_some(DIRT),
            bounce: Bounce {
                passes,
                all_styles: true,
                spread: Spread::Natural,
                patch_size: PATCH_SIZE,
            },
            sampling: Sampling {
                footprint: keys.within("blur", 1.0, 4.0).unwrap_or(1.5),
                moved_weight: MOVED_WEIGHT,
                moved_inset: MOVED_INSET,
            },
            tone: Tone {
                // Its curve is that of a white of 256.
                scale: scale * libm::powf(256.0 / 255.0, (1.0 - gamma) / gamma),
                exponent: gamma,
                brightest: keys
                    .number("limiter")
                    .filter(|&it| it >= 1.0)
                    .unwrap_or(255.0)
                    .min(255.0),
                styles_add_to_steady: true,
            },
            ambient: keys.vector("ambient").unwrap_or_default().as_vec3().max(Vec3::ZERO) * 128.0,
            fade: keys.within("fade", 1e-3, 1e3).unwrap_or(1.0),
            sky: keys.within("sky", 0.0, 1e3).unwrap_or(1.0),
            smooth,
            smooths_textures: keys.number("smooth2").is_some_and(|angle| angle != 0.0),
            has_opaque_entities: keys.flag("noopaque") != Some(true),
            reflect_scale: keys.within("texreflectscale", 0.0, 10.0).unwrap_or(0.7),
            reflect_gamma: keys.within("texreflectgamma", 0.1, 10.0).unwrap_or(1.76),
            has_textures: keys.flag("notextures") != Some(true),
        }
    }
}
