//! The drawn faces of one model, from its tree.

use std::collections::BTreeMap;

use drova_formats::quake::bsp::Texinfo;
use drova_geom::{Bounds, DVec3, DVec4, Side, edges};
use drova_report::Limit;
use drova_tree::{Child, NodeId, Partition};
use rayon::prelude::*;

use super::hulls::BuiltHull;
use super::medium::{Fill, Layer};
use super::mend::Mender;
use super::merge::{Outline, SNAP, Vertices};
use super::paint::SPECIAL;
use crate::Error;

/// Full-size lightmaps. Each is a face, and a tiny scale on one wall could ask for billions.
const MAX_LIGHTMAPS: usize = 1 << 19;

pub(super) struct Surface {
    pub node: NodeId,
    /// The side of the node that sees it, and what is there.
    pub side: Side,
    pub fill: Fill,
    pub texinfo: u32,
    pub outline: Outline,
    /// The leaves that it is seen from.
    pub leaves: Vec<usize>,
}

/// Refuses a level whose faces would be cut too small, before any is cut.
pub(super) fn check_lightmaps(
    hulls: &[BuiltHull],
    texinfo: &[Texinfo],
    subdivide: u16,
) -> Result<(), Error> {
    let (mut total, mut worst) = (0.0, (0.0, DVec3::ZERO));
    for face in hulls.iter().flat_map(|hull| hull.tree.pieces()) {
        let info = face.data.map(|skin| &texinfo[skin.texinfo as usize]);
        let Some(info) = info.filter(|info| info.flags & SPECIAL == 0) else { continue };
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

/// The vertices, and the surfaces in the order of their nodes.
pub(super) fn of(
    hull: &BuiltHull,
    texinfo: &[Texinfo],
    subdivide: Option<u16>,
) -> (Vec<DVec3>, Vec<Surface>) {
    let (mut vertices, mut surfaces) = (Vertices::new(subdivide), Vec::new());
    for (child, _) in hull.tree.descend() {
        let Child::Node(node) = child else { continue };
        let mut groups = BTreeMap::<_, [Vec<Outline>; 2]>::new();
        for (face, skin) in
            hull.tree.pieces_at(child).iter().filter_map(|face| Some((face, face.data?)))
        {
            let seen = Side::BOTH
                .into_iter()
                .filter(|&side| skin.seen_from[side])
                .map(|side| (side, face.contents[side].fill(), 0));
            let covered =
                skin.covered.map(|side| (side, face.contents[side].layer(Layer::Structure), 1));
            for (side, fill, list) in seen.chain(covered) {
                groups.entry((side, fill, skin.texinfo)).or_default()[list]
                    .extend(vertices.outline(face.winding.points().iter().copied()));
            }
        }
        for ((side, fill, number), [seen, covered]) in
            groups.into_iter().filter(|(_, [seen, _])| !seen.is_empty())
        {
            let Texinfo { axes, flags, .. } = texinfo[number as usize];
            let normal = hull.tree[node].partition.plane().normal;
            let mut shape = |outlines| {
                let merged = vertices.merge(outlines, normal, None);
                if flags & SPECIAL == 0 { vertices.fit(merged, normal, axes) } else { merged }
            };
            // A wall that runs on behind detail often takes fewer faces than one cut round it.
            let whole = (!covered.is_empty() && seen.len() > 1)
                .then(|| shape([&seen[..], &covered].concat()));
            let cut = shape(seen);
            let is_seen = |outline: &Outline| {
                let corners =
                    outline.iter().map(|&vertex| vertices.points[vertex as usize]).collect();
                !leaves_touching(hull, hull.tree[node].children[side], corners, SNAP).is_empty()
            };
            let whole = whole.map(|whole| whole.into_iter().filter(is_seen).collect::<Vec<_>>());
            let outlines = whole.filter(|whole| whole.len() < cut.len()).unwrap_or(cut);
            surfaces.extend(outlines.into_iter().map(|outline| Surface {
                node,
                side,
                fill,
                texinfo: number,
                outline,
                leaves: Vec::new(),
            }));
        }
    }
    let points = vertices.points;
    let mender =
        Mender::new(&points, surfaces.iter().flat_map(|surface| &surface.outline).copied());
    let finish = |surface: Surface| {
        let corners: Vec<_> =
            surface.outline.iter().map(|&vertex| points[vertex as usize]).collect();
        let leaves = if surface.fill == Fill::Fence {
            // What shows through a fence is seen from the nearest open leaves around it.
            let bounds = Bounds::around(corners);
            let reaches =
                [8.0, 64.0, 512.0].map(|margin| margin + bounds.min.distance(bounds.centre()));
            let mut found = reaches
                .into_iter()
                .map(|reach| leaves_touching(hull, hull.tree.root(), vec![bounds.centre()], reach));
            found.find(|leaves| !leaves.is_empty()).unwrap_or_default()
        } else {
            leaves_touching(hull, hull.tree[surface.node].children[surface.side], corners, SNAP)
        };
        let plane = hull.tree[surface.node].partition.plane();
        mender.mend(&surface.outline, plane).into_iter().map(move |outline| Surface {
            outline,
            leaves: leaves.clone(),
            ..surface
        })
    };
    let surfaces = surfaces.into_par_iter().flat_map_iter(finish).collect();
    (points, surfaces)
}

/// The open leaves of a subtree that a polygon is in. Within `margin` of a partition it is in both sides.
fn leaves_touching(
    BuiltHull { tree, .. }: &BuiltHull,
    top: Child,
    corners: Vec<DVec3>,
    margin: f64,
) -> Vec<usize> {
    let (mut leaves, mut pending) = (Vec::new(), vec![(top, corners)]);
    while let Some((child, corners)) = pending.pop() {
        match child {
            Child::Leaf(leaf) => {
                leaves.extend((tree[leaf].label.fill() < Fill::Fence).then_some(leaf.index()))
            }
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
