//! The base colour textures of a glTF document. They are read from its JSON, so that a fault in one
//! costs that texture and not the file.

use glam::{DAffine2, DVec2};
use gltf::json::Value;

/// A material's `baseColorTexture`.
pub(super) struct BaseMap {
    /// What to call its image: the file, or else its place in the document.
    pub name: String,
    pub source: Option<ImageSource>,
    /// The attribute that holds its coordinates.
    pub attribute: String,
    pub transform: DAffine2,
}

pub(super) enum ImageSource {
    /// The `uri` of this image.
    Uri(usize),
    View(usize),
}

/// One for each material that has one.
pub(super) fn base_maps(root: &Value) -> Vec<Option<BaseMap>> {
    let materials = root["materials"].as_array().into_iter().flatten();
    materials.map(|material| base_map(root, material)).collect()
}

/// The `uri` of each image. They are moved, because one may hold the whole image.
pub(super) fn take_uris(root: &mut Value) -> Vec<Value> {
    let images = super::prune::items(root, "images");
    images.map(|image| image.get_mut("uri").map(Value::take).unwrap_or_default()).collect()
}

pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

fn base_map(root: &Value, material: &Value) -> Option<BaseMap> {
    let info = &material["pbrMetallicRoughness"]["baseColorTexture"];
    let texture = index(&info["index"])?;
    let (name, source) = match index(&root["textures"][texture]["source"]) {
        Some(at) => image(&root["images"][at], at),
        None => (format!("textures[{texture}]"), None),
    };
    let moved = &info["extensions"]["KHR_texture_transform"];
    let set = index(&moved["texCoord"]).or(index(&info["texCoord"])).unwrap_or(0);
    let pair = |key: &str, default| {
        DVec2::from([0, 1].map(|at: usize| moved[key][at].as_f64().unwrap_or(default)))
    };
    let (sin, cos) = libm::sincos(moved["rotation"].as_f64().unwrap_or(0.0));
    let turn = DAffine2::from_cols([cos, -sin].into(), [sin, cos].into(), pair("offset", 0.0));
    let transform = turn * DAffine2::from_scale(pair("scale", 1.0));
    Some(BaseMap { name, source, attribute: format!("TEXCOORD_{set}"), transform })
}

fn image(image: &Value, at: usize) -> (String, Option<ImageSource>) {
    let uri = image["uri"].as_str();
    let name = match uri.filter(|uri| !uri.starts_with("data:")) {
        Some(file) => percent_encoding::percent_decode_str(file).decode_utf8_lossy().into(),
        None => format!("images[{at}]"),
    };
    (name, uri.map(|_| ImageSource::Uri(at)).or(index(&image["bufferView"]).map(ImageSource::View)))
}
