//! A glTF material: its base colour, and its base colour texture.

use glam::{DAffine2, DVec2, Vec4};
use gltf::json::Value;
use gltf::json::material::AlphaMode;
use gltf::json::validation::Checked;

use super::document::{Document, index, parse, unescaped, unreadable};
use crate::Error;
use crate::import::mapping::{FaceTexture, Wrap};
use crate::import::srgb;
use crate::import::textures::{Factors, Textures};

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
        let old = &json["extensions"]["KHR_materials_pbrSpecularGlossiness"];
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
    pub fn texture<'p>(
        &self,
        attributes: &'p Value,
        document: &Document<'_>,
        textures: &mut Textures,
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
        let (index, opacity) =
            textures.load([Some((&name, &|| document.image(image))), None], factors)?;
        let (transform, tint, two_sided) = (uv_transform(moved), [1.0; 3], self.two_sided);
        Ok(Some((FaceTexture { index, transform, opacity, wraps, tint, two_sided }, uvs)))
    }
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
