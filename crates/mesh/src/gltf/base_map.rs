//! The base colour textures of a glTF document. They are read from its JSON, so that a fault in one
//! costs that texture and not the file.

use glam::{DAffine2, DVec2};
use gltf::json::Value;

use super::document::{index, unescaped};
use crate::skin::Wrap;

/// A sampler's `wrapS` and `wrapT`, unless it repeats.
const CLAMP_TO_EDGE: usize = 33_071;
const MIRRORED_REPEAT: usize = 33_648;

/// A material's `baseColorTexture`.
pub(super) struct BaseMap<'a> {
    /// What to call its image: the file, or else its place in the document.
    pub name: String,
    pub image: &'a Value,
    /// The attribute that holds its coordinates.
    pub attribute: String,
    pub transform: DAffine2,
    pub wraps: [Wrap; 2],
}

pub(super) fn base_map(root: &Value, material: usize) -> Option<BaseMap<'_>> {
    let info = &root["materials"][material]["pbrMetallicRoughness"]["baseColorTexture"];
    let number = index(&info["index"])?;
    let texture = &root["textures"][number];
    // An extension names the image of a texture that has no PNG or JPEG form.
    let extensions = texture["extensions"].as_object().into_iter().flat_map(|all| all.values());
    let source = [texture].into_iter().chain(extensions).find_map(|own| index(&own["source"]));
    let image = source.map_or(&Value::Null, |at| &root["images"][at]);
    let name = match (image["uri"].as_str().filter(|uri| !uri.starts_with("data:")), source) {
        (Some(file), _) => unescaped(file).into(),
        (None, Some(at)) => format!("images[{at}]"),
        (None, None) => format!("textures[{number}]"),
    };
    let sampler = index(&texture["sampler"]).map_or(&Value::Null, |at| &root["samplers"][at]);
    let wraps = ["wrapS", "wrapT"].map(|key| match index(&sampler[key]) {
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let moved = &info["extensions"]["KHR_texture_transform"];
    let set = index(&moved["texCoord"]).or(index(&info["texCoord"])).unwrap_or(0);
    let pair = |key: &str, default| {
        DVec2::from([0, 1].map(|at: usize| moved[key][at].as_f64().unwrap_or(default)))
    };
    let (sin, cos) = libm::sincos(moved["rotation"].as_f64().unwrap_or(0.0));
    let turn = DAffine2::from_cols([cos, -sin].into(), [sin, cos].into(), pair("offset", 0.0));
    let transform = turn * DAffine2::from_scale(pair("scale", 1.0));
    Some(BaseMap { name, image, attribute: format!("TEXCOORD_{set}"), transform, wraps })
}
