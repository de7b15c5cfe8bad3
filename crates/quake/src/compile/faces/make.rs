//! The drawn faces of one model, from its tree.

use std::collections::BTreeMap;

use drova_geom::{Bounds, DVec3, DVec4, Side, edges};
use drova_report::{Cancelled, Limit};
use drova_tree::{Child, NodeId, Partition};
use rayon::prelude::*;

use super::merge::{Outline, Vertices};
use crate::Error;
use crate::compile::job::Job;
use crate::compile::tree::ModelTree;
use crate::contents::{BrushContents, DetailLevel};
use crate::tolerance::VERTEX_SNAP;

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

pub(crate) struct ModelFaces {
    pub points: Vec<DVec3>,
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
        let [s, t] = info.axes.map(|axis| DVec4::from(axis.map(f64::from)).truncate() / step);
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

pub(super) fn faces_of(job: Job<'_>, model: &ModelTree) -> Result<ModelFaces, Cancelled> {
    let (mut vertices, mut faces) = (Vertices::new(job.options.subdivide), Vec::new());
    for (child, _) in model.tree.descend() {
        let Child::Node(node) = child else { continue };
        job.silent.check()?;
        let mut groups = BTreeMap::<_, [Vec<Outline>; 2]>::new();
        for (face, texture) in
            model.tree.pieces_at(child).iter().filter_map(|face| Some((face, face.data?)))
        {
            let seen = Side::BOTH
                .into_iter()
                .filter(|&side| texture.seen_from[side])
                .map(|side| (side, face.contents[side].visible(), 0));
            let covered = texture
                .covered
                .map(|side| (side, face.contents[side].at(DetailLevel::Structural), 1));
            for (side, contents, list) in seen.chain(covered) {
                groups.entry((side, contents, texture.texinfo)).or_default()[list]
                    .extend(vertices.outline(face.winding.points().iter().copied()));
            }
        }
        for ((side, contents, number), [seen, covered]) in
            groups.into_iter().filter(|(_, [seen, _])| !seen.is_empty())
        {
            let texinfo = job.source.texinfo.records[number as usize];
            let normal = model.tree[node].partition.plane().normal;
            let mut shape = |outlines| {
                let merged = vertices.merge(outlines, normal, None);
                if texinfo.is_special() {
                    merged
                } else {
                    vertices.fit(merged, normal, texinfo.axes)
                }
            };
            // A wall that runs on behind detail often takes fewer faces than one cut round it.
            let whole = (!covered.is_empty() && seen.len() > 1)
                .then(|| shape([&seen[..], &covered].concat()));
            let cut = shape(seen);
            let is_seen = |outline: &Outline| {
                let corners =
                    outline.iter().map(|&vertex| vertices.points[vertex as usize]).collect();
                !leaves_touching(model, model.tree[node].children[side], corners, VERTEX_SNAP)
                    .is_empty()
            };
            let whole = whole.map(|whole| whole.into_iter().filter(is_seen).collect::<Vec<_>>());
            let outlines = whole.filter(|whole| whole.len() < cut.len()).unwrap_or(cut);
            faces.extend(outlines.into_iter().map(|outline| DrawFace {
                node,
                side,
                contents,
                texinfo: number,
                outline,
                leaves: Vec::new(),
            }));
        }
    }
    let points = vertices.points;
    faces.par_iter_mut().for_each(|face| face.leaves = leaves_seeing(model, face, &points));
    Ok(ModelFaces { points, faces })
}

fn leaves_seeing(model: &ModelTree, face: &DrawFace, points: &[DVec3]) -> Vec<usize> {
    let corners: Vec<_> = face.outline.iter().map(|&vertex| points[vertex as usize]).collect();
    if face.contents != BrushContents::Fence {
        return leaves_touching(
            model,
            model.tree[face.node].children[face.side],
            corners,
            VERTEX_SNAP,
        );
    }
    // What shows through a fence is seen from the nearest open leaves around it.
    let bounds = Bounds::around(corners);
    let reaches = [8.0, 64.0, 512.0].map(|margin| margin + bounds.min.distance(bounds.centre()));
    let within = |reach| leaves_touching(model, model.tree.root(), vec![bounds.centre()], reach);
    reaches.into_iter().map(within).find(|leaves| !leaves.is_empty()).unwrap_or_default()
}

/// The open leaves of a subtree that a polygon is in. Within `margin` of a partition it is in both sides.
fn leaves_touching(
    ModelTree { tree, .. }: &ModelTree,
    top: Child,
    corners: Vec<DVec3>,
    margin: f64,
) -> Vec<usize> {
    let (mut leaves, mut pending) = (Vec::new(), vec![(top, corners)]);
    while let Some((child, corners)) = pending.pop() {
        match child {
            Child::Leaf(leaf) => leaves.extend(
                (tree[leaf].label.visible() < BrushContents::Fence).then_some(leaf.index()),
            ),
            Child::Node(node) => {
                let planes = Side::BOTH.map(|side| tree[node].partition.plane().facing(side));
                let reach = planes.map(|plane| {
                    corners.iter().map(|&corner| plane.height(corner)).fold(f64::MIN, f64::max)
                });
                let is_on = reach[0].max(reach[1]) <= margin;
                for side in Side::BOTH.into_iter().filter(|&side| is_on || reach[side] > margin) {
                    let is_cut = !is_on && reach[!side] > margin;
                    pending.push((
                        tree[node].children[side],
                        if is_cut {
                            planes[side].clip(&corners).collect()
                        } else {
                            corners.clone()
                        },
                    ));
                }
            }
        }
    }
    leaves
}
