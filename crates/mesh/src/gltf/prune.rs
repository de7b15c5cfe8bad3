//! Cuts a glTF document down to its shapes and colours. The `gltf` crate refuses much that is legal
//! in the rest, and a fault there is no reason to refuse the shapes.

use gltf::json::Value;

use super::base_map::{self, BaseMap};
use super::document::blame;
use crate::Error;

/// Extensions that leave the shapes alone, and so need not be understood.
const COSMETIC: [&str; 4] = ["_materials_", "_texture_", "_lights_", "_animation_"];

/// The coordinates that a primitive's base map uses become its `TEXCOORD_0`.
pub(super) fn prune(root: &mut Value, base_maps: &[Option<BaseMap>]) -> Result<(), Error> {
    let is_cosmetic = |name: &Value| {
        name.as_str().is_some_and(|name| COSMETIC.iter().any(|kind| name.contains(kind)))
    };
    if let Some((index, name)) =
        items(root, "extensionsRequired").enumerate().find(|(_, name)| !is_cosmetic(name))
    {
        return Err(blame(
            "extensionsRequired",
            index,
            format!("{name} is not read; export without it"),
        ));
    }
    keep(
        root,
        &[
            "asset",
            "scene",
            "scenes",
            "nodes",
            "meshes",
            "materials",
            "accessors",
            "bufferViews",
            "buffers",
        ],
    );
    items(root, "scenes").for_each(|scene| supply(scene, "nodes", Value::Array(Vec::new())));
    items(root, "nodes").for_each(|node| {
        keep(node, &["children", "mesh", "matrix", "translation", "rotation", "scale"])
    });
    for material in items(root, "materials") {
        keep(material, &["doubleSided", "alphaMode", "alphaCutoff", "pbrMetallicRoughness"]);
        material
            .get_mut("pbrMetallicRoughness")
            .into_iter()
            .for_each(|model| keep(model, &["baseColorFactor"]));
    }

    let mut used = vec![false; items(root, "accessors").count()];
    for (index, mesh) in items(root, "meshes").enumerate() {
        if let Some(Value::Array(parts)) = mesh.get_mut("primitives") {
            parts.retain(|part| part.pointer("/attributes/POSITION").is_some());
        }
        for part in items(mesh, "primitives") {
            keep(part, &["attributes", "indices", "material", "mode"]);
            let places = base_map::index(&part["material"])
                .and_then(|material| base_maps.get(material)?.as_ref())
                .and_then(|map| part["attributes"].get(&map.attribute).cloned());
            keep(&mut part["attributes"], &["POSITION"]);
            if let Some(places) = places {
                supply(&mut part["attributes"], "TEXCOORD_0", places);
            }
            for accessor in ["/attributes/POSITION", "/attributes/TEXCOORD_0", "/indices"]
                .into_iter()
                .filter_map(|path| part.pointer(path))
            {
                let slot = accessor.as_u64().and_then(|at| used.get_mut(usize::try_from(at).ok()?));
                *slot.ok_or_else(|| {
                    blame("meshes", index, format!("there is no accessor {accessor}"))
                })? = true;
            }
        }
    }
    // The others become copies of one that is used, so that nothing is renumbered.
    let filler = used
        .iter()
        .position(|&used| used)
        .map(|at| root["accessors"][at].clone())
        .ok_or(Error::Empty)?;
    for (accessor, used) in items(root, "accessors").zip(used) {
        if !used {
            accessor.clone_from(&filler);
        }
        for bound in ["min", "max"] {
            supply(accessor, bound, [0; 3].into());
        }
    }
    Ok(())
}

pub(super) fn items<'a>(
    object: &'a mut Value,
    key: &str,
) -> impl Iterator<Item = &'a mut Value> + use<'a> {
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
