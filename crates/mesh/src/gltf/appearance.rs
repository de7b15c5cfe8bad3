//! How a glTF material looks.

use glam::Vec4;
use gltf::material::AlphaMode;

use super::base_map::BaseMap;
use super::document::Document;
use crate::skin::Coat;
use crate::textures::{Dye, Textures};
use crate::{Error, Resolver, srgb};

/// Its colour and opacity where there is no texture, times the colour of some vertices.
pub(super) fn flat(source: Option<&gltf::Material<'_>>, tint: Vec4) -> [f32; 4] {
    let factor = source.map_or([1.0; 4], |own| own.pbr_metallic_roughness().base_color_factor());
    let [red, green, blue, alpha] = (Vec4::from(factor) * tint).to_array();
    let opacity = source.map_or(1.0, |source| match source.alpha_mode() {
        AlphaMode::Opaque => 1.0,
        AlphaMode::Mask => f32::from(alpha >= cutoff(source)),
        AlphaMode::Blend => alpha,
    });
    [srgb::encode(red), srgb::encode(green), srgb::encode(blue), opacity]
}

/// Its texture.
pub(super) fn coat(
    source: &gltf::Material<'_>,
    map: &BaseMap<'_>,
    document: &Document,
    resolver: Resolver<'_>,
    textures: &mut Textures,
) -> Result<Coat, Error> {
    let [tint @ .., alpha] = source.pbr_metallic_roughness().base_color_factor();
    let cutoff = match source.alpha_mode() {
        AlphaMode::Opaque => Some(0.0),
        AlphaMode::Mask => Some(cutoff(source) / alpha),
        AlphaMode::Blend => None,
    };
    let fetch = || document.read_image(map.image, resolver);
    let (texture, opacity) =
        textures.place([Some((&map.name, &fetch)), None], Dye { tint, cutoff })?;
    let (transform, wraps, two_sided) = (map.transform, map.wraps, source.double_sided());
    Ok(Coat { texture, transform, opacity, wraps, tint: [1.0; 3], two_sided })
}

fn cutoff(source: &gltf::Material<'_>) -> f32 {
    source.alpha_cutoff().unwrap_or(0.5)
}
