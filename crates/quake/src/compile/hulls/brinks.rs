//! Brinks: edges at which a sliding player is stopped dead though the way is clear.
//!
//! A trace stops short of each plane that it crosses, and asks the subtree beyond the plane what is
//! at that point, which lies outside the subtree. A solid leaf that only the plane ends thus seems to
//! reach past it. Where one of the leaf's faces slants up to the plane, it seems to rise into open
//! air. Repeating the plane just above the leaf ends the leaf there, and changes no contents.

use drova_geom::{DVec3, Plane, Side, edges};
use drova_report::{Cancelled, Progress};
use drova_tree::{Child, LeafId, NodeId, Partition};

use crate::compile::{CsgFace, HullTree};
use crate::contents::BrushContents::Solid;
use crate::tolerance::{BRINK_CLEARANCE, CORNER_ROUNDING, EDGE_END, SQUARE_FACES};

/// How many units short of a plane the engines stop a trace.
const DIST_EPSILON: f64 = 1.0 / 32.0;

/// A solid leaf, and the node above it whose plane it must be told again.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Brink {
    pub leaf: LeafId,
    pub node: NodeId,
    /// The side of that plane that the leaf is on.
    pub side: Side,
}

pub(super) fn find(tree: &HullTree, progress: Progress<'_>) -> Result<Vec<Brink>, Cancelled> {
    let mut search = Search { tree, found: Vec::new(), pending: Vec::new(), near: Vec::new() };
    // Each node above the present one, the side of it that leads here, and its plane facing that side.
    let mut path: Vec<(NodeId, Side, Plane<DVec3>)> = Vec::new();
    let mut pending = vec![(tree.root(), 0, None)];
    while let Some((child, depth, step)) = pending.pop() {
        let Child::Node(node) = child else { continue };
        progress.check()?;
        path.truncate(depth);
        path.extend(step);
        let (plane, faces) = (tree[node].partition.plane(), tree.pieces_at(child));
        let step = |side| Some((node, side, plane.facing(side)));
        pending.extend(Side::BOTH.map(|side| (tree[node].children[side], path.len(), step(side))));
        for &(above, side, end) in &path {
            if (SQUARE_FACES..1.0 - SQUARE_FACES).contains(&end.normal.dot(plane.normal).abs()) {
                let reaches =
                    |face: &&CsgFace| face.winding.points().iter().any(|&at| is_on(end, at));
                faces.iter().filter(reaches).for_each(|face| search.face(face, plane, above, side));
            }
        }
    }
    search.found.sort_unstable_by_key(|brink| (brink.leaf.index(), brink.node.index()));
    search.found.dedup();
    Ok(search.found)
}

/// Whether a corner that is not behind a plane is on it.
fn is_on(plane: Plane<DVec3>, corner: DVec3) -> bool {
    plane.height(corner) < CORNER_ROUNDING
}

struct Search<'a> {
    tree: &'a HullTree,
    found: Vec<Brink>,
    pending: Vec<(Child, [DVec3; 2])>,
    near: Vec<(Child, [f64; 2])>,
}

impl Search<'_> {
    /// Looks at each edge of a face on `plane` that lies on the plane of a node above it.
    fn face(&mut self, face: &CsgFace, plane: Plane<DVec3>, node: NodeId, side: Side) {
        let end = self.tree[node].partition.plane().facing(side);
        for (from, to) in
            edges(face.winding.points()).filter(|edge| is_on(end, edge.0) && is_on(end, edge.1))
        {
            let solid = Side::BOTH[usize::from(face.contents[Side::Front].visible() != Solid)];
            // A player gets there by sliding on what adjoins the edge from the other side.
            let inset = (to - from).clamp_length_max(2.0 * EDGE_END) / 2.0;
            let before = self.tree[node].children[!side];
            if self.near_solid(before, [from + inset, to - inset], CORNER_ROUNDING).next().is_none()
            {
                continue;
            }
            let along = end.normal.reject_from_normalized(plane.normal);
            // To where the face would reach if it ran on as far as a trace stops short.
            let shift = plane.facing(solid).normal * CORNER_ROUNDING / 8.0
                - along * DIST_EPSILON / along.length_squared();
            self.edge([from + shift, to + shift], node, side);
        }
    }

    /// Notes each leaf beyond a node that claims a part of a line, if a player could pass there.
    fn edge(&mut self, line: [DVec3; 2], node: NodeId, side: Side) {
        let tree = self.tree;
        self.pending.push((tree[node].children[side], line));
        while let Some((child, ends @ [from, to])) = self.pending.pop() {
            match child {
                Child::Leaf(leaf) => {
                    if tree[leaf].label.visible() == Solid && self.has_clear_part(ends) {
                        self.found.push(Brink { leaf, node, side });
                    }
                }
                Child::Node(below) => {
                    let [start, stop] = ends.map(|end| tree[below].partition.plane().height(end));
                    let [near, far] =
                        [start, stop].map(|at| tree[below].children[usize::from(at < 0.0)]);
                    if near == far {
                        self.pending.push((near, ends));
                    } else {
                        let crossing = from.lerp(to, start / (start - stop));
                        self.pending.extend([(near, [from, crossing]), (far, [crossing, to])]);
                    }
                }
            }
        }
    }

    /// Whether some part of a line is as far from everything solid as a sliding player is.
    fn has_clear_part(&mut self, line: [DVec3; 2]) -> bool {
        let reach = DIST_EPSILON * BRINK_CLEARANCE;
        let mut blocked: Vec<_> = self.near_solid(self.tree.root(), line, reach).collect();
        blocked.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let covered = |far: f64, &[from, to]: &[f64; 2]| (from <= far).then_some(far.max(to));
        blocked.iter().try_fold(0.0, covered).is_none_or(|far| far < 1.0)
    }

    /// The stretches of a line, as shares of it, within about `reach` of the solid leaves of a subtree.
    fn near_solid(
        &mut self,
        top: Child,
        line: [DVec3; 2],
        reach: f64,
    ) -> impl Iterator<Item = [f64; 2]> {
        let Self { tree, near, .. } = self;
        near.clear();
        near.push((top, [0.0, 1.0]));
        std::iter::from_fn(move || {
            loop {
                let (child, stretch @ [from, to]) = near.pop()?;
                let node = match child {
                    Child::Leaf(leaf) if tree[leaf].label.visible() == Solid => {
                        return Some(stretch);
                    }
                    Child::Leaf(_) => continue,
                    Child::Node(node) => &tree[node],
                };
                let heights = line.map(|end| node.partition.plane().height(end));
                for (child, sign) in node.children.into_iter().zip([1.0, -1.0]) {
                    let [start, stop] = heights.map(|height| height * sign + reach);
                    let crossing = || start / (start - stop);
                    match stretch.map(|share| start + (stop - start) * share > 0.0) {
                        [true, true] => near.push((child, stretch)),
                        [true, false] => near.push((child, [from, crossing()])),
                        [false, true] => near.push((child, [crossing(), to])),
                        [false, false] => {}
                    }
                }
            }
        })
    }
}
