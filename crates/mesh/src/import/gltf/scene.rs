//! Where a glTF scene puts its meshes: nodes, instances, morph targets and joints.

use std::iter::zip;

use glam::{DMat4, DQuat, DVec3, Mat4};
use gltf::json::Value;
use gltf::scene::Transform;

use super::accessor::Scale;
use super::document::{Document, fault_in, index, list, parse};
use crate::Error;

/// A node of the scene that shows a mesh.
pub(super) struct MeshNode<'a> {
    pub json: &'a Value,
    pub mesh: usize,
    /// How many copies it shows.
    pub count: usize,
    transform: DMat4,
}

/// The default scene.
pub(super) struct Scene<'a> {
    document: &'a Document<'a>,
    /// Parents first.
    pub mesh_nodes: Vec<MeshNode<'a>>,
    /// The place in the world of each node that is in the scene.
    transforms: Vec<Option<DMat4>>,
}

impl<'a> Scene<'a> {
    pub fn of(document: &'a Document<'a>) -> Result<Self, Error> {
        let json = &document.json;
        let transforms = vec![None; list(&json["nodes"]).len()];
        let mut scene = Self { document, mesh_nodes: Vec::new(), transforms };
        let named =
            json.get("scene").filter(|own| !own.is_null()).map(|own| document.entry("scenes", own));
        let Some(default) = named.transpose()?.map(|entry| entry.1).or(json["scenes"].get(0))
        else {
            let bare =
                |mesh| MeshNode { json: &Value::Null, mesh, count: 1, transform: DMat4::IDENTITY };
            scene.mesh_nodes.extend((0..list(&json["meshes"]).len()).map(bare));
            return Ok(scene);
        };
        let roots = list(&default["nodes"]).iter().rev();
        let mut pending: Vec<_> = roots.map(|node| (node, DMat4::IDENTITY, true)).collect();
        while let Some((reference, parent, shows)) = pending.pop() {
            let (number, node) = document.entry("nodes", reference)?;
            let transform = parent * local_transform(node)?.as_dmat4();
            if scene.transforms[number].replace(transform).is_some() {
                let fault = "it has two parents, or is its own ancestor";
                return Err(fault_in("nodes", number, fault));
            }
            let shows = shows && node["extensions"]["KHR_node_visibility"]["visible"] != false;
            if shows && !node["mesh"].is_null() {
                let (mesh, _) = document.entry("meshes", &node["mesh"])?;
                let first = instancing(node).as_object().and_then(|lists| lists.values().next());
                let count = first.map_or(1, |accessor| document.count(accessor));
                scene.mesh_nodes.push(MeshNode { json: node, mesh, count, transform });
            }
            let children = list(&node["children"]).iter().rev();
            pending.extend(children.map(|child| (child, transform, shows)));
        }
        Ok(scene)
    }

    /// The place of each copy. That of a skinned mesh is up to its joints alone.
    pub fn copies(&self, node: &MeshNode<'_>) -> Result<Vec<DMat4>, Error> {
        let base = if node.json["skin"].is_null() { node.transform } else { DMat4::IDENTITY };
        if instancing(node.json).is_null() {
            return Ok(vec![base]);
        }
        let (document, count) = (self.document, node.count);
        let column = |key| instancing(node.json).get(key);
        let triples =
            |key| column(key).map(|own| document.read(own, Scale::Unit, count)).transpose();
        let (scales, shifts) = (triples("SCALE")?, triples("TRANSLATION")?);
        let turns =
            column("ROTATION").map(|own| document.read(own, Scale::Unit, count)).transpose()?;
        let copy = |at: usize| {
            let scale = scales.as_ref().map_or(DVec3::ONE, |all| all[at].into());
            let turn = turns.as_ref().map_or(DQuat::IDENTITY, |all| DQuat::from_array(all[at]));
            let shift = shifts.as_ref().map_or(DVec3::ZERO, |all| all[at].into());
            base * DMat4::from_scale_rotation_translation(scale, turn.normalize(), shift)
        };
        Ok((0..count).map(copy).collect())
    }

    /// Moves a primitive's vertices by its morph targets, and then by its joints.
    pub fn deform(
        &self,
        node: &MeshNode<'_>,
        part: &Value,
        positions: &mut [DVec3],
    ) -> Result<(), Error> {
        let (document, count) = (self.document, positions.len());
        let weights =
            node.json.get("weights").unwrap_or(&document.json["meshes"][node.mesh]["weights"]);
        for (target, weight) in list(&part["targets"]).iter().zip(list(weights)) {
            if let Some(shifts) = target.get("POSITION")
                && let Some(weight) = weight.as_f64().filter(|&weight| weight != 0.0)
            {
                let shifts = document.read(shifts, Scale::Whole, count)?;
                zip(&mut *positions, shifts).for_each(|(at, by)| *at += DVec3::from(by) * weight);
            }
        }
        if node.json["skin"].is_null() {
            return Ok(());
        }
        let (skin, joints) = self.joints(&node.json["skin"])?;
        let (attributes, mut sums) = (&part["attributes"], vec![(DVec3::ZERO, 0.0); count]);
        for set in 0.. {
            let Some(numbers) = attributes.get(format!("JOINTS_{set}")) else { break };
            let numbers = document.read::<4>(numbers, Scale::Whole, count)?;
            let weights =
                document.read::<4>(&attributes[format!("WEIGHTS_{set}")], Scale::Unit, count)?;
            let pulls = numbers.as_flattened().iter().zip(weights.as_flattened()).take(4 * count);
            for (at, (&joint, &weight)) in pulls.enumerate().filter(|(_, pull)| *pull.1 != 0.0) {
                let missing = || fault_in("skins", skin, format!("it has no joint {joint}"));
                let joint = joints.get(joint as usize).ok_or_else(missing)?;
                sums[at / 4].0 += joint.transform_point3(positions[at / 4]) * weight;
                sums[at / 4].1 += weight;
            }
        }
        let moved = positions.iter_mut().zip(sums).filter(|(_, (_, weight))| *weight != 0.0);
        moved.for_each(|(at, (sum, weight))| *at = sum / weight);
        Ok(())
    }

    /// A skin's number, and what each of its joints does to a vertex.
    fn joints(&self, skin: &Value) -> Result<(usize, Vec<DMat4>), Error> {
        let (number, skin) = self.document.entry("skins", skin)?;
        let nodes = list(&skin["joints"]);
        let binds = match skin.get("inverseBindMatrices") {
            Some(binds) => self.document.read(binds, Scale::Whole, nodes.len())?,
            None => vec![DMat4::IDENTITY.to_cols_array(); nodes.len()],
        };
        // A joint that is not in the scene stays as it was bound.
        let joint = |(node, bind): (&Value, [f64; 16])| {
            let place = index(node).and_then(|node| *self.transforms.get(node)?);
            place.map_or(DMat4::IDENTITY, |place| place * DMat4::from_cols_array(&bind))
        };
        Ok((number, nodes.iter().zip(binds).map(joint).collect()))
    }
}

fn local_transform(node: &Value) -> Result<Mat4, Error> {
    let translation = parse(&node["translation"], [0.0; 3])?;
    let rotation = parse(&node["rotation"], [0.0, 0.0, 0.0, 1.0])?;
    let parts =
        Transform::Decomposed { translation, rotation, scale: parse(&node["scale"], [1.0; 3])? };
    let composed = Mat4::from_cols_array_2d(&parts.matrix()).to_cols_array();
    Ok(Mat4::from_cols_array(&parse(&node["matrix"], composed)?))
}

fn instancing(node: &Value) -> &Value {
    &node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]
}
