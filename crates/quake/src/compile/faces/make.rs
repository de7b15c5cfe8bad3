//! The drawn faces of one model, from its tree.

use std::collections::BTreeMap;

use drova_geom::{Bounds, DVec3, Side, edges};
use drova_report::{Cancelled, Limit};
use drova_tree::{Child, NodeId, Partition};

use super::merge::{Outline, Vertices, corners};
use crate::Error;
use crate::compile::{FaceTexture, HullTree, Job, ModelTree};
use crate::contents::{BrushContents, DetailLevel::Structural};
use crate::tolerance::VERTEX_SNAP;
use rayon::prelude::*;

/// Full-size lightmaps. Each is a face, and a tiny scale on one wall could ask for billions.
const MAX_LIGHTMAPS: usize = 1 << 19;

pub(crate) struct DrawFace {
    pub node: NodeId,
    /// The side of the node that sees it, and what is there.
    pub side: Side,
    pub contents: BrushContents,
    pub texinfo: u32,
    pub outline: Outline,
    /// The leaves that it is seen from.
    pub leaves: Vec<usize>,
}

impl DrawFace {
    pub fn with_outline(&self, outline: Outline) -> Self {
        Self { outline, leaves: self.leaves.clone(), ..*self }
    }
}

pub(crate) struct ModelFaces {
    pub vertices: Vertices,
    /// In the order of their nodes.
    pub faces: Vec<DrawFace>,
}

/// Refuses a level whose faces would be cut too small, before any is cut.
pub(super) fn check_lightmaps(job: Job<'_>, trees: &[ModelTree]) -> Result<(), Error> {
    let Some(subdivide) = job.options.subdivide else { return Ok(()) };
    let texinfo = &job.source.texinfo.records;
    let (mut total, mut worst) = (0.0, (0.0, DVec3::ZERO));
    for face in trees.iter().flat_map(|model| model.tree.pieces()) {
        let info = face.data.map(|texture| &texinfo[texture.texinfo as usize]);
        let Some(info) = info.filter(|info| !info.is_special()) else { continue };
        let step = f64::from(subdivide.max(16));
        let [s, t] = info.vectors().map(|axis| axis.truncate() / step);
        let (mut area, mut length) = (0.0, 0.0);
        for (from, to) in edges(face.winding.points()) {
            area += (s.dot(from) * t.dot(to) - s.dot(to) * t.dot(from)) / 2.0;
            length += s.dot(to - from).abs().max(t.dot(to - from).abs()) / 2.0;
        }
        // A sliver has no area, but is still cut along its length.
        let count = area.abs().max(length - 2.0);
        total += count;
        if count > worst.0 {
            worst = (count, face.winding.bounds().centre());
        }
    }
    let limit = Limit::new("lightmaps", total as usize, MAX_LIGHTMAPS);
    if limit.is_broken() { Err(Error::Lightmaps { limit, worst: worst.1 }) } else { Ok(()) }
}

pub(super) fn faces_of(job: Job<'_>, tree: &HullTree) -> Result<ModelFaces, Cancelled> {
    let (mut vertices, mut faces) = (Vertices::new(job.options.subdivide), Vec::new());
    for (child, _) in tree.descend() {
        let Child::Node(node) = child else { continue };
        job.silent.check()?;
        // Faces that may be merged: those that are seen, and those that detail covers.
        let mut groups = BTreeMap::<_, [Vec<Outline>; 2]>::new();
        for face in tree.pieces_at(child) {
            let Some(FaceTexture { texinfo, seen_from, covered }) = face.data else { continue };
            let seen = Side::BOTH.into_iter().filter(|&side| seen_from[side]);
            let seen = seen.map(|side| (side, face.contents[side].visible(), 0));
            let covered = covered.map(|side| (side, face.contents[side].at(Structural), 1));
            for (side, contents, list) in seen.chain(covered) {
                let outline = vertices.outline(face.winding.points());
                groups.entry((side, contents, texinfo)).or_default()[list].extend(outline);
            }
        }
        groups.retain(|_, [seen, _]| !seen.is_empty());
        for ((side, contents, texinfo), [seen, covered]) in groups {
            let info = job.source.texinfo.records[texinfo as usize];
            let normal = tree[node].partition.plane().normal;
            let mut shape = |outlines| match vertices.merge(outlines, normal, None) {
                merged if info.is_special() => merged,
                merged => vertices.fit(merged, normal, info.vectors()),
            };
            // A wall that runs on behind detail often takes fewer faces than one cut round it.
            let may_run_on = !covered.is_empty() && seen.len() > 1;
            let whole = may_run_on.then(|| shape([&seen[..], &covered].concat()));
            let cut = shape(seen);
            let is_seen = |outline: &Outline| {
                let corners = corners(outline, &vertices.points).collect();
                !leaves_touching(tree, tree[node].children[side], corners, VERTEX_SNAP).is_empty()
            };
            let whole = whole.map(|whole| whole.into_iter().filter(is_seen).collect::<Vec<_>>());
            for outline in whole.filter(|whole| whole.len() < cut.len()).unwrap_or(cut) {
                faces.push(DrawFace { node, side, contents, texinfo, outline, leaves: Vec::new() });
            }
        }
    }
    let mark = |face: &mut DrawFace| {
        job.silent.check().map(|()| face.leaves = leaves_seeing(tree, face, &vertices.points))
    };
    faces.par_iter_mut().try_for_each(mark)?;
    // Those of a hollow that was filled look into no leaf.
    faces.retain(|face| !face.leaves.is_empty() || face.contents == BrushContents::Fence);
    Ok(ModelFaces { vertices, faces })
}

fn leaves_seeing(tree: &HullTree, face: &DrawFace, points: &[DVec3]) -> Vec<usize> {
    let corners: Vec<_> = corners(&face.outline, points).collect();
    if face.contents != BrushContents::Fence {
        return leaves_touching(tree, tree[face.node].children[face.side], corners, VERTEX_SNAP);
    }
    // What shows through a `func_detail_fence` is seen from the nearest open leaves around it.
    let bounds = Bounds::around(corners);
    let reaches = [8.0, 64.0, 512.0].map(|margin| margin + bounds.min.distance(bounds.centre()));
    let within = |reach| leaves_touching(tree, tree.root(), vec![bounds.centre()], reach);
    reaches.into_iter().map(within).find(|leaves| !leaves.is_empty()).unwrap_or_default()
}

/// The open leaves of a subtree that a polygon is in. Within `margin` of a partition it is in both sides.
fn leaves_touching(tree: &HullTree, top: Child, corners: Vec<DVec3>, margin: f64) -> Vec<usize> {
    let (mut leaves, mut pending) = (Vec::new(), vec![(top, corners)]);
    while let Some((child, corners)) = pending.pop() {
        let node = match child {
            Child::Node(node) => &tree[node],
            Child::Leaf(leaf) => {
                let is_open = tree[leaf].label.visible() < BrushContents::Fence;
                leaves.extend(is_open.then_some(leaf.index()));
                continue;
            }
        };
        let planes = Side::BOTH.map(|side| node.partition.plane().facing(side));
        let reaches = planes.map(|plane| corners.iter().any(|&at| plane.height(at) > margin));
        for side in Side::BOTH.into_iter().filter(|&side| reaches[side] || !reaches[!side]) {
            let part = if reaches[!side] {
                planes[side].clip(&corners).collect()
            } else {
                corners.clone()
            };
            pending.push((node.children[side], part));
        }
    }
    leaves
}
