//! Cuts out of a glTF document what the `gltf` crate is to read. It refuses much that is legal in
//! the rest, and a fault there is no reason to refuse the shapes.

use gltf::json::Value;

use super::document::{blame, list};
use crate::Error;

/// Parts of the names of extensions that are read, or that leave the shapes alone.
const HARMLESS: [&str; 6] =
    ["_materials_", "_texture_", "_lights_", "_animation_", "_node_", "_gpu_instancing"];

/// Makes each diffuse colour and texture of the specular-glossiness extension the base one.
pub(super) fn take_base_colours(root: &mut Value) {
    for material in items(root, "materials") {
        let old = &material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
        if old.is_object() {
            let keys =
                [("baseColorFactor", "diffuseFactor"), ("baseColorTexture", "diffuseTexture")];
            let new =
                keys.iter().filter_map(|&(new, old_key)| Some((new, old.get(old_key)?.clone())));
            material["pbrMetallicRoughness"] = new.collect();
        }
    }
}

/// The buffers are moved, because one may hold the whole mesh.
pub(super) fn prune(root: &mut Value) -> Result<Value, Error> {
    let is_harmless = |name: &Value| {
        name.as_str().is_some_and(|name| HARMLESS.iter().any(|kind| name.contains(kind)))
    };
    let required = list(&root["extensionsRequired"]);
    if let Some(at) = required.iter().position(|name| !is_harmless(name)) {
        let fault = format!("{} is not read; export without it", required[at]);
        return Err(blame("extensionsRequired", at, fault));
    }
    let buffers = root.get_mut("buffers").map(|buffers| ("buffers", buffers.take()));
    let tables = ["asset", "scene", "scenes", "nodes", "materials", "bufferViews"];
    let copies = tables.into_iter().filter_map(|key| Some((key, root.get(key)?.clone())));
    let mut part: Value = copies.chain(buffers).collect();
    items(&mut part, "scenes").for_each(|scene| supply(scene, "nodes", Value::Array(Vec::new())));
    items(&mut part, "nodes")
        .for_each(|node| keep(node, &["children", "matrix", "translation", "rotation", "scale"]));
    for material in items(&mut part, "materials") {
        keep(material, &["doubleSided", "alphaMode", "alphaCutoff", "pbrMetallicRoughness"]);
        material
            .get_mut("pbrMetallicRoughness")
            .into_iter()
            .for_each(|model| keep(model, &["baseColorFactor"]));
    }
    Ok(part)
}

fn items<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn keep(object: &mut Value, keys: &[&str]) {
    if let Value::Object(object) = object {
        object.retain(|key, _| keys.contains(&key.as_str()));
    }
}

fn supply(object: &mut Value, key: &str, default: Value) {
    if let Value::Object(object) = object {
        object.entry(key).or_insert(default);
    }
}
