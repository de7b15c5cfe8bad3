//! The two kinds of material that a mesh has.

use drova_geom::DVec4;
use drova_scene::{Blend, Light, Material, Skin};

/// From red, green and blue in sRGB, and opacity.
pub(crate) fn plain(channels: [f32; 4]) -> Material {
    match channels.map(|channel| channel.clamp(0.0, 1.0)) {
        [red, green, blue, 1.0] => Material::Matte([red, green, blue]),
        [red, green, blue, opacity] => Material::Translucent([red, green, blue], opacity),
    }
}

pub(crate) fn textured(texture: usize, axes: [DVec4; 2], opacity: f32) -> Material {
    let mut skin = Skin::new(texture, axes, Light::Setting);
    if opacity < 1.0 {
        skin.blend = Blend::Translucent(opacity.max(0.0));
    }
    Material::Textured(skin)
}
