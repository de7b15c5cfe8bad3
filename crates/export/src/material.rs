//! Materials and their images.

use std::collections::BTreeMap;

use drova_quake::Atlas;
use drova_scene::srgb::decode as linear;
use drova_scene::{Blend, Texture};
use png::ColorType;
use serde_json::{Value, json};

use crate::document::{Document, Image};

/// OpenGL's numbers for filters, and for a texture that does not repeat.
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const CLAMP_TO_EDGE: u32 = 33_071;

/// The level of a lightmap that leaves a colour as it is.
const NORMAL_LIGHT: f32 = 128.0;

/// How some triangles look.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Look {
    /// Its place among the level's.
    texture: Option<usize>,
    /// The bits of its red, green and blue in sRGB, and of its opacity.
    colour: [u32; 4],
    pub is_two_sided: bool,
    /// Whether it is meant to have holes, even if its picture has none.
    pub is_fence: bool,
}

impl Look {
    pub fn plain([red, green, blue]: [f32; 3], opacity: f32) -> Self {
        let colour = [red, green, blue, opacity]
            .map(|part| if part > 0.0 { part.min(1.0).to_bits() } else { 0 });
        Self { texture: None, colour, is_two_sided: false, is_fence: false }
    }

    /// glTF has no way to add light, so that is blended too.
    pub fn textured(texture: usize, blend: Blend) -> Self {
        let opacity = match blend {
            Blend::Translucent(opacity) => opacity,
            Blend::Additive(strength) => strength / 2.0,
            _ => 1.0,
        };
        Self { texture: Some(texture), ..Self::plain([1.0; 3], opacity) }
    }
}

/// Adds each material and each image to a document once.
pub(crate) struct Materials<'a> {
    /// The name and the picture of each of the level's textures.
    textures: Vec<(String, &'a Texture)>,
    /// What each material starts as.
    common: Value,
    sampler: Option<usize>,
    known: BTreeMap<Look, usize>,
    /// For a texture of the level, that of the document, and that of its texels that glow.
    added: BTreeMap<usize, (usize, Option<usize>)>,
}

impl<'a> Materials<'a> {
    pub fn new(textures: Vec<(String, &'a Texture)>) -> Self {
        let (sampler, known, added) = Default::default();
        Self { textures, common: json!({}), sampler, known, added }
    }

    /// Lights every material by an atlas. glTF has no lightmap of its own, so it is there twice: in
    /// grey as occlusion, which all importers read, and whole in Mozilla's extension.
    pub fn light_by(&mut self, Atlas { size, pixels, .. }: &Atlas, document: &mut Document) {
        let clamped = json!({ "magFilter": LINEAR, "minFilter": LINEAR, "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE });
        let sampler = document.add("samplers", clamped);
        let mut add = |name: &str, channels, pixels| {
            document
                .add_texture(Image { name: name.into(), size: *size, channels, pixels }, sampler)
        };
        let shares: [u8; 256] =
            std::array::from_fn(|level| (linear(level as f32 / NORMAL_LIGHT) * 255.0 + 0.5) as u8);
        let grey = pixels
            .iter()
            .map(|&[red, green, blue, _]| shares[usize::from(red.max(green).max(blue))]);
        let occlusion = add("lightmap as occlusion", ColorType::Grayscale, grey.collect());
        let colours = pixels.iter().flat_map(|&[colour @ .., _]| colour);
        let (lightmap, intensity) = (
            add("lightmap", ColorType::Rgb, colours.collect()),
            linear(NORMAL_LIGHT / 255.0).recip(),
        );
        document.add("extensionsUsed", "MOZ_lightmap".into());
        document.add("extensionsUsed", "KHR_materials_specular".into());
        self.common = json!({
            "occlusionTexture": { "index": occlusion, "texCoord": 1 },
            "extensions": {
                "MOZ_lightmap": { "index": lightmap, "texCoord": 1, "intensity": intensity },
                // A sheen would turn its shadows grey.
                "KHR_materials_specular": { "specularFactor": 0 },
            },
        });
    }

    /// The number of a material.
    pub fn of(&mut self, look: Look, document: &mut Document) -> usize {
        if let Some(&known) = self.known.get(&look) {
            return known;
        }
        let [red, green, blue, opacity] = look.colour.map(f32::from_bits);
        let factor = [linear(red), linear(green), linear(blue), opacity];
        let mut material = self.common.clone();
        material["pbrMetallicRoughness"] =
            json!({ "baseColorFactor": factor, "metallicFactor": 0 });
        material["doubleSided"] = look.is_two_sided.into();
        if let Some(texture) = look.texture {
            let (picture, glow) = self.textures_of(texture, document);
            material["name"] = self.textures[texture].0.clone().into();
            material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": picture });
            if let Some(glow) = glow {
                material["emissiveTexture"] = json!({ "index": glow });
                material["emissiveFactor"] = json!([1, 1, 1]);
            }
        }
        let has_holes = look.texture.is_some_and(|texture| self.textures[texture].1.has_holes());
        material["alphaMode"] = match () {
            () if opacity < 1.0 => "BLEND",
            () if has_holes || look.is_fence => "MASK",
            () => "OPAQUE",
        }
        .into();
        *self.known.entry(look).or_insert(document.add("materials", material))
    }

    fn textures_of(&mut self, number: usize, document: &mut Document) -> (usize, Option<usize>) {
        let (name, texture) = &self.textures[number];
        let repeating = json!({ "magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR });
        let sampler = *self.sampler.get_or_insert_with(|| document.add("samplers", repeating));
        let mut add = |name, pixels| {
            let image = Image { name, size: texture.size(), channels: ColorType::Rgba, pixels };
            document.add_texture(image, sampler)
        };
        *self.added.entry(number).or_insert_with(|| {
            let glows = |texel: &u32| texel & Texture::SOLID == Texture::GLOW;
            let glow =
                |texel: &u32| (if glows(texel) { texel << 8 } else { 0 } | 0xFF).to_be_bytes();
            let (picture, texels) =
                (add(name.clone(), texture.to_rgba()), texture.picture().iter());
            let has_glow = texels.clone().any(glows);
            (
                picture,
                has_glow.then(|| add(format!("{name} glow"), texels.flat_map(glow).collect())),
            )
        })
    }
}
