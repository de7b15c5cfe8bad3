//! Where in a level the things are that each limit counts.

use std::collections::HashSet;
use std::hash::Hash;

use drova_formats::quake::Entity;
use drova_formats::quake::bsp::{Bsp, Model, Node, SOLID_LEAF};
use drova_geom::{Bounds, DVec3, Plane, Side};
use drova_report::Limit;

use crate::records::{bounds, plane};
use crate::{Level, limits};

impl Level {
    /// Each thing that counts towards one of [`Self::limits`] or [`Self::engine_limits`]: where it
    /// is, and for how much. What is shared counts where it is first used.
    pub fn users_of(&self, limit: &Limit) -> Vec<(DVec3, f64)> {
        let bsp = &self.bsp;
        let models = placed_models(bsp);
        let models = &models[..if limit.name.ends_with("of the world") { 1 } else { models.len() }];
        let faces = || {
            let owned =
                models.iter().map(|&(model, origin)| (&bsp.faces[model.faces.clone()], origin));
            owned.flat_map(|(faces, origin)| faces.iter().map(move |face| (face, origin)))
        };
        let middle = |face| Bounds::around(bsp.corners(face)).centre();
        let middles = || faces().map(|(face, origin)| (face, origin + middle(face)));
        let corners = faces().flat_map(|(face, origin)| {
            bsp.corners(face).map(move |at| (at.to_array().map(f64::to_bits), origin + at))
        });
        let nodes = || descend(bsp, models, &bsp.nodes, 0..1).into_iter();
        let clipnodes = || descend(bsp, models, &bsp.clipnodes, 1..self.game().hulls()).into_iter();
        let by_plane = |(node, at, origin): (&Node, DVec3, DVec3)| (node.plane, origin + at);
        let placed = |stored, origin: DVec3| origin + bounds(stored).centre();
        let leaves = || {
            let children = nodes().flat_map(|(node, _, at)| node.children.map(|child| (child, at)));
            let open = first_uses(children.filter(|&(child, _)| child < SOLID_LEAF));
            let open = open.map(|(child, origin)| (&bsp.leaves[!child as usize], origin));
            open.map(|(leaf, origin)| (leaf, placed(leaf.bounds, origin)))
        };
        match limit.name {
            "planes" => {
                let of_faces = middles().map(|(face, at)| (face.plane, at));
                ones(first_uses(of_faces.chain(nodes().chain(clipnodes()).map(by_plane))))
            }
            "vertices" => ones(first_uses(corners)),
            "faces" | "faces of the world" => ones(middles()),
            "texinfo" => ones(first_uses(middles().map(|(face, at)| (face.texinfo, at)))),
            "nodes" => ones(nodes().map(by_plane)),
            "clipnodes" => ones(clipnodes().map(by_plane)),
            "leaves" | "leaves of the world" => ones(leaves()),
            "marksurfaces" => leaves().map(|(leaf, at)| (at, leaf.marks.len() as f64)).collect(),
            "models" => models.iter().map(|&(model, at)| (placed(model.bounds, at), 1.0)).collect(),
            "pages of lightmaps" => {
                let lit = middles().filter(|(face, _)| limits::is_on_a_page(bsp, face));
                let luxels = |face| bsp.lightmap_extent(face).map(|(_, size)| size as f64);
                lit.map(|(face, at)| (at, luxels(face).into_iter().product())).collect()
            }
            "units from the origin" => furthest(corners.map(|(_, at)| at)),
            "units to an entity" => furthest(bsp.entities.iter().filter_map(Entity::origin)),
            _ => Vec::new(),
        }
    }
}

fn ones<T>(things: impl Iterator<Item = (T, DVec3)>) -> Vec<(DVec3, f64)> {
    things.map(|(_, at)| (at, 1.0)).collect()
}

fn first_uses<T: Copy + Eq + Hash>(
    uses: impl Iterator<Item = (T, DVec3)>,
) -> impl Iterator<Item = (T, DVec3)> {
    let mut known = HashSet::new();
    uses.filter(move |&(thing, _)| known.insert(thing))
}

fn furthest(points: impl Iterator<Item = DVec3>) -> Vec<(DVec3, f64)> {
    let furthest = points.max_by(|a, b| a.abs().max_element().total_cmp(&b.abs().max_element()));
    furthest.map(|at| (at, 1.0)).into_iter().collect()
}

/// Each model, and the origin of the entity that names it.
fn placed_models(bsp: &Bsp) -> Vec<(&Model, DVec3)> {
    let mut models: Vec<_> = bsp.models.iter().map(|model| (model, DVec3::ZERO)).collect();
    for entity in bsp.entities.iter() {
        if let Some((_, origin)) = entity.model().and_then(|at| models.get_mut(at)) {
            *origin = entity.origin().unwrap_or_default();
        }
    }
    models
}

/// Each node of some hulls once, with the middle of the box that the nodes above leave it and the
/// origin of its model. Clipnodes store no box.
fn descend<'a>(
    bsp: &Bsp,
    models: &[(&Model, DVec3)],
    nodes: &'a [Node],
    hulls: std::ops::Range<usize>,
) -> Vec<(&'a Node, DVec3, DVec3)> {
    let heads = models.iter().flat_map(|&(model, origin)| {
        hulls.clone().map(move |hull| (model.heads[hull], bounds(model.bounds), origin))
    });
    let (mut pending, mut known, mut found) = (Vec::from_iter(heads), HashSet::new(), Vec::new());
    while let Some((child, region, origin)) = pending.pop() {
        let node = usize::try_from(child).ok().and_then(|node| nodes.get(node));
        if let Some(node) = node.filter(|_| known.insert(child)) {
            let halves = Side::BOTH.map(|side| shrink(region, plane(bsp, node.plane).facing(side)));
            pending.extend(Side::BOTH.map(|side| (node.children[side], halves[side], origin)));
            let [front, back] = halves;
            found.push((node, front.min.max(back.min).midpoint(front.max.min(back.max)), origin));
        }
    }
    found
}

/// The box around the part of a box that is in front of a plane.
fn shrink(mut region: Bounds<DVec3>, plane: Plane<DVec3>) -> Bounds<DVec3> {
    let furthest = region.corner_towards(plane.normal);
    let reach = furthest - plane.height(furthest).max(0.0) / plane.normal;
    for axis in 0..3 {
        if plane.normal[axis] > 0.0 {
            region.min[axis] = region.min[axis].max(reach[axis]);
        } else if plane.normal[axis] < 0.0 {
            region.max[axis] = region.max[axis].min(reach[axis]);
        }
    }
    region
}
