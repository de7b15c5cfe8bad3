//! How a glTF material looks.

use drova_scene::Material;
use gltf::material::AlphaMode;

use super::document::Document;
use crate::skin::Coat;
use crate::textures::{Dye, Textures};
use crate::{Error, Resolver, material, srgb};

/// Its colour where there is no texture.
pub(super) fn flat(source: &gltf::Material<'_>) -> Material {
    let [red, green, blue, alpha] = source.pbr_metallic_roughness().base_color_factor();
    let opacity = match source.alpha_mode() {
        AlphaMode::Opaque => 1.0,
        AlphaMode::Mask => f32::from(alpha >= cutoff(source)),
        AlphaMode::Blend => alpha,
    };
    material([srgb::encode(red), srgb::encode(green), srgb::encode(blue), opacity])
}

/// Its texture, if it has one.
pub(super) fn coat(
    source: &gltf::Material<'_>,
    document: &Document,
    resolver: Resolver<'_>,
    textures: &mut Textures,
) -> Result<Option<Coat>, Error> {
    let Some(map) = source.index().and_then(|at| document.base_maps.get(at)?.as_ref()) else {
        return Ok(None);
    };
    let [tint @ .., alpha] = source.pbr_metallic_roughness().base_color_factor();
    let (cutoff, opacity) = match source.alpha_mode() {
        AlphaMode::Opaque => (0.0, 1.0),
        AlphaMode::Mask => (cutoff(source) / alpha, 1.0),
        // A skin has one opacity, so each texel is either there or not.
        AlphaMode::Blend => (cutoff(source), alpha),
    };
    let fetch = || document.read_image(map.source.as_ref()?, resolver);
    let texture = textures.place(&map.name, Dye { tint, cutoff }, fetch)?;
    Ok(Some(Coat { texture, transform: map.transform, opacity }))
}

fn cutoff(source: &gltf::Material<'_>) -> f32 {
    source.alpha_cutoff().unwrap_or(0.5)
}
