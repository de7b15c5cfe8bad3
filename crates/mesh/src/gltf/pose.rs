//! Where a glTF scene puts its meshes: nodes, instances, morph targets and joints.

use glam::{DMat4, DQuat, DVec3, Mat4};
use gltf::json::Value;

use super::accessor::Scale;
use super::document::{Document, blame, index, list};
use crate::Error;

/// A node of the scene that shows a mesh.
pub(super) struct Use<'a> {
    pub node: &'a Value,
    pub mesh: usize,
    transform: DMat4,
}

/// The default scene.
pub(super) struct Pose<'a> {
    document: &'a Document,
    /// Parents first.
    pub uses: Vec<Use<'a>>,
    /// The place in the world of each node that is in the scene.
    transforms: Vec<Option<DMat4>>,
}

impl<'a> Pose<'a> {
    pub fn of(document: &'a Document) -> Result<Self, Error> {
        let Document { json, rest, .. } = document;
        let mut pose =
            Self { document, uses: Vec::new(), transforms: vec![None; json.nodes().len()] };
        let Some(scene) = json.default_scene().or_else(|| json.scenes().next()) else {
            let bare = |mesh| Use { node: &Value::Null, mesh, transform: DMat4::IDENTITY };
            pose.uses.extend((0..list(&rest["meshes"]).len()).map(bare));
            return Ok(pose);
        };
        let mut pending: Vec<_> = scene.nodes().map(|node| (node, DMat4::IDENTITY, true)).collect();
        pending.reverse();
        while let Some((own, parent, shows)) = pending.pop() {
            let transform = parent * Mat4::from_cols_array_2d(&own.transform().matrix()).as_dmat4();
            if pose.transforms[own.index()].replace(transform).is_some() {
                return Err(blame(
                    "nodes",
                    own.index(),
                    "it has two parents, or is its own ancestor",
                ));
            }
            let node = &rest["nodes"][own.index()];
            let shows = shows && node["extensions"]["KHR_node_visibility"]["visible"] != false;
            if shows && !node["mesh"].is_null() {
                pose.uses.push(Use {
                    node,
                    mesh: document.entry("meshes", &node["mesh"])?.0,
                    transform,
                });
            }
            let first_child = pending.len();
            pending.extend(own.children().map(|child| (child, transform, shows)));
            pending[first_child..].reverse();
        }
        Ok(pose)
    }

    /// How many copies of its mesh a node shows.
    pub fn count(&self, used: &Use<'_>) -> usize {
        let first = instancing(used).as_object().and_then(|lists| lists.values().next());
        first.map_or(1, |accessor| self.document.count(accessor))
    }

    /// The place of each copy. That of a skinned mesh is up to its joints alone.
    pub fn copies(&self, used: &Use<'_>) -> Result<Vec<DMat4>, Error> {
        fn column<const N: usize>(
            pose: &Pose<'_>,
            used: &Use<'_>,
            key: &str,
            default: [f64; N],
        ) -> Result<Vec<[f64; N]>, Error> {
            let count = pose.count(used);
            instancing(used).get(key).map_or_else(
                || Ok(vec![default; count]),
                |own| pose.document.read(own, Scale::Unit, count),
            )
        }
        let base = if used.node["skin"].is_null() { used.transform } else { DMat4::IDENTITY };
        if instancing(used).is_null() {
            return Ok(vec![base]);
        }
        let scales = column(self, used, "SCALE", [1.0; 3])?;
        let turns = column(self, used, "ROTATION", DQuat::IDENTITY.to_array())?;
        let shifts = column(self, used, "TRANSLATION", [0.0; 3])?;
        let copy = |at: usize| {
            let turn = DQuat::from_array(turns[at]).normalize();
            base * DMat4::from_scale_rotation_translation(
                scales[at].into(),
                turn,
                shifts[at].into(),
            )
        };
        Ok((0..self.count(used)).map(copy).collect())
    }

    /// Moves a primitive's vertices by its morph targets, and then by its joints.
    pub fn deform(
        &self,
        used: &Use<'_>,
        part: &Value,
        positions: &mut [DVec3],
    ) -> Result<(), Error> {
        let (document, count) = (self.document, positions.len());
        let weights =
            used.node.get("weights").unwrap_or(&document.rest["meshes"][used.mesh]["weights"]);
        for (target, weight) in list(&part["targets"]).iter().zip(list(weights)) {
            if let Some(shifts) = target.get("POSITION")
                && let Some(weight) = weight.as_f64().filter(|&weight| weight != 0.0)
            {
                let shifts = document.read(shifts, Scale::Whole, count)?;
                positions
                    .iter_mut()
                    .zip(shifts)
                    .for_each(|(at, by)| *at += DVec3::from(by) * weight);
            }
        }
        if used.node["skin"].is_null() {
            return Ok(());
        }
        let (skin, joints) = self.joints(&used.node["skin"])?;
        let (attributes, mut sums) = (&part["attributes"], vec![(DVec3::ZERO, 0.0); count]);
        for (set, numbers) in
            (0..).map_while(|set| Some((set, attributes.get(format!("JOINTS_{set}"))?)))
        {
            let numbers = document.read::<4>(numbers, Scale::Whole, count)?;
            let weights =
                document.read::<4>(&attributes[format!("WEIGHTS_{set}")], Scale::Unit, count)?;
            let pulls = numbers.as_flattened().iter().zip(weights.as_flattened()).take(4 * count);
            for (at, (&joint, &weight)) in pulls.enumerate().filter(|(_, pull)| *pull.1 != 0.0) {
                let joint = joints
                    .get(joint as usize)
                    .ok_or_else(|| blame("skins", skin, format!("it has no joint {joint}")))?;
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

fn instancing<'a>(used: &Use<'a>) -> &'a Value {
    &used.node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]
}
