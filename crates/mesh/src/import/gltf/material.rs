//! A glTF material: its base colour, and its base colour texture.

use glam::{DAffine2, DVec2, Vec4};
use gltf::json::Value;
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;

use super::document::{Document, index, list, parse, unescaped, unreadable};
use crate::Error;
use crate::import::mapping::{FaceTexture, Wrap};
use crate::import::srgb;
use crate::import::textures::{Factors, ImageFile, TexturePlan};

const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

/// A sampler's `wrapS` and `wrapT`, unless it repeats.
const CLAMP_TO_EDGE: usize = 33_071;
const MIRRORED_REPEAT: usize = 33_648;

pub(super) struct Material<'a> {
    factor: Vec4,
    mode: AlphaMode,
    cutoff: f32,
    pub two_sided: bool,
    /// Its `baseColorTexture`, in which a fault costs the texture and not the file.
    info: &'a Value,
}

impl<'a> Material<'a> {
    /// Null gives the default material.
    pub fn read(json: &'a Value) -> Result<Self, Error> {
        let old = &json["extensions"][SPECULAR_GLOSSINESS];
        let [factor, info] = match old {
            Value::Object(_) => ["diffuseFactor", "diffuseTexture"].map(|key| &old[key]),
            _ => ["baseColorFactor", "baseColorTexture"]
                .map(|key| &json["pbrMetallicRoughness"][key]),
        };
        let Checked::Valid(mode) = parse(&json["alphaMode"], Checked::default())? else {
            return Err(unreadable("a material's alphaMode is not OPAQUE, MASK or BLEND"));
        };
        let (factor, cutoff) = (parse(factor, [1.0; 4])?.into(), parse(&json["alphaCutoff"], 0.5)?);
        Ok(Self { factor, mode, cutoff, two_sided: parse(&json["doubleSided"], false)?, info })
    }

    /// Its colour and opacity where there is no texture, times the colour of some vertices.
    pub fn colour(&self, tint: Vec4) -> [f32; 4] {
        let [red, green, blue, alpha] = (self.factor * tint).to_array();
        let opacity = match self.mode {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Mask => f32::from(alpha >= self.cutoff),
            AlphaMode::Blend => alpha,
        };
        [srgb::encode(red), srgb::encode(green), srgb::encode(blue), opacity]
    }

    /// Its texture, and the accessor among `attributes` of the coordinates on it, if it has both.
    pub fn texture<'p, 'd>(
        &self,
        attributes: &'p Value,
        document: &'d Document<'_>,
        textures: &mut TexturePlan<'d>,
    ) -> Result<Option<(FaceTexture, &'p Value)>, Error> {
        let (root, moved) = (&document.json, &self.info["extensions"]["KHR_texture_transform"]);
        let set = index(&moved["texCoord"]).or(index(&self.info["texCoord"])).unwrap_or(0);
        let uvs = attributes.get(format!("TEXCOORD_{set}"));
        let Some((number, uvs)) = index(&self.info["index"]).zip(uvs) else { return Ok(None) };
        let texture = &root["textures"][number];
        let sampler = index(&texture["sampler"]).map_or(&Value::Null, |at| &root["samplers"][at]);
        let wraps = ["wrapS", "wrapT"].map(|key| match index(&sampler[key]) {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        let cutoff = match self.mode {
            AlphaMode::Opaque => Some(0.0),
            AlphaMode::Mask => Some(self.cutoff / self.factor.w),
            AlphaMode::Blend => None,
        };
        let (name, image) = image_of(root, number);
        let factors = Factors { tint: self.factor.truncate().into(), cutoff };
        let index =
            textures.plan([Some(ImageFile::new(name, || document.image(image))), None], factors)?;
        let texture = FaceTexture::new(index, uv_transform(moved), wraps);
        Ok(Some((FaceTexture { two_sided: self.two_sided, ..texture }, uvs)))
    }
}

/// The names of what a material states, and is not drawn, and would make a difference.
pub(super) fn undrawn(json: &Value) -> impl Iterator<Item = &str> {
    fn fields(json: &Value) -> impl Iterator<Item = (&String, &Value)> {
        json.as_object().into_iter().flatten()
    }
    let extensions = &json["extensions"];
    let parts = [json, &json["pbrMetallicRoughness"], &extensions[SPECULAR_GLOSSINESS]];
    let is_undrawn = |(key, value): &(&String, &Value)| match key.as_str() {
        "baseColorTexture" | "diffuseTexture" => false,
        "emissiveFactor" | "specularFactor" => list(value).iter().any(|level| *level != 0.0),
        "metallicFactor" => *value != 0.0,
        "roughnessFactor" => *value != 1.0,
        key => key.ends_with("Texture") && !value.is_null(),
    };
    let others = fields(extensions).filter(|(name, _)| *name != SPECULAR_GLOSSINESS);
    parts.into_iter().flat_map(fields).filter(is_undrawn).chain(others).map(|(key, _)| key.as_str())
}

/// What to call a texture's image, which is its file or else its place in the document; and the image.
fn image_of(root: &Value, number: usize) -> (String, &Value) {
    let texture = &root["textures"][number];
    // An extension names the image of a texture that has no PNG or JPEG form.
    let extensions = texture["extensions"].as_object().into_iter().flat_map(|all| all.values());
    let source = [texture].into_iter().chain(extensions).find_map(|own| index(&own["source"]));
    let Some(at) = source else { return (format!("textures[{number}]"), &Value::Null) };
    let image = &root["images"][at];
    let file = image["uri"].as_str().filter(|uri| !uri.starts_with("data:"));
    (file.map_or_else(|| format!("images[{at}]"), |file| unescaped(file).into()), image)
}

fn uv_transform(json: &Value) -> DAffine2 {
    let pair =
        |key: &str, default| [0, 1].map(|at: usize| json[key][at].as_f64().unwrap_or(default));
    let (sin, cos) = libm::sincos(json["rotation"].as_f64().unwrap_or(0.0));
    DAffine2::from_cols_array_2d(&[[cos, -sin], [sin, cos], pair("offset", 0.0)])
        * DAffine2::from_scale(DVec2::from(pair("scale", 1.0)))
}
