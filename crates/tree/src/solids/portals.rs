//! The polygons through which one cell of a tree meets another.

use drova_geom::Side;
use rayon::prelude::*;

use super::{Division, Fence, PlaneId, Planes, Splitter, Winding};
use crate::{Child, NodeId, Tree};

/// Where two cells meet.
#[derive(Clone, Debug)]
pub struct Portal {
    /// The polygon.
    pub winding: Winding,
    /// The cells in front of its plane and behind. `None` is beyond the fence.
    pub cells: [Option<Child>; 2],
}

/// Drops a winding down a subtree, and gives each part to `land` with the cell that `side` of it
/// touches. A cell is a leaf, or a node that `is_cell` accepts.
pub fn sink<T, L>(
    (tree, planes): (&Tree<Splitter, T, L>, &Planes),
    (top, winding): (Child, Winding),
    side: Side,
    is_cell: impl Fn(NodeId) -> bool,
    mut land: impl FnMut(Child, Winding),
) {
    let (mut pending, mut child, mut winding) = (Vec::new(), top, winding);
    loop {
        match child {
            Child::Node(node) if !is_cell(node) => {
                let children = tree[node].children;
                child = match winding.divide(planes, tree[node].partition.id) {
                    Division::Wholly(own) => children[own],
                    Division::On => children[side],
                    Division::Cut(parts) => {
                        let [front, back] = *parts;
                        pending.push((children[Side::Back], back));
                        winding = front;
                        children[Side::Front]
                    }
                };
            }
            _ => {
                land(child, winding);
                let Some(next) = pending.pop() else { return };
                (child, winding) = next;
            }
        }
    }
}

/// Every portal between cells that are wanted, within a fence that is clear of all faces.
pub fn portals<T: Sync, L: Sync>(
    tree: &Tree<Splitter, T, L>,
    planes: &Planes,
    fence: &Fence,
    is_cell: impl Fn(NodeId) -> bool + Sync,
    is_wanted: impl Fn(Child) -> bool + Sync,
) -> Vec<Portal> {
    // Each node's region is a fence, and a chain of the slanted planes above it.
    let mut slants: Vec<(PlaneId, Side, Option<usize>)> = Vec::new();
    let (mut divided, mut pending) = (Vec::new(), vec![(tree.root(), *fence, None)]);
    while let Some((child, fence, slant)) = pending.pop() {
        if let Child::Node(node) = child
            && !is_cell(node)
        {
            let (children, plane) = (tree[node].children, tree[node].partition.id);
            divided.extend(children.into_iter().all(&is_wanted).then_some((node, fence, slant)));
            for side in Side::BOTH {
                let (mut fence, mut slant) = (fence, slant);
                if !planes.narrow(&mut fence, plane, side) {
                    slants.push((plane, side, slant.replace(slants.len())));
                }
                pending.push((children[side], fence, slant));
            }
        }
    }
    let on_node = |mut found: Vec<Portal>,
                   &(node, fence, slant): &(NodeId, Fence, Option<usize>)| {
        let mut above = std::iter::successors(slant, |&at| slants[at].2).map(|at| slants[at]);
        let whole =
            Winding::within(planes, tree[node].partition.id, &fence).and_then(|mut rest| {
                above.all(|(plane, side, _)| rest.trim(planes, plane, side)).then_some(rest)
            });
        let [front, back] = tree[node].children;
        if let Some(whole) = whole {
            sink((tree, planes), (front, whole), Side::Front, &is_cell, |ahead, part| {
                if !is_wanted(ahead) {
                    return;
                }
                sink((tree, planes), (back, part), Side::Back, &is_cell, |behind, winding| {
                    found.extend(
                        is_wanted(behind)
                            .then_some(Portal { winding, cells: [Some(ahead), Some(behind)] }),
                    );
                });
            });
        }
        found
    };
    let mut all =
        divided.par_iter().fold(Vec::new, on_node).reduce(Vec::new, |mut all, mut more| {
            all.append(&mut more);
            all
        });
    for (&plane, inwards) in fence.iter().flat_map(|ends| ends.iter().zip(Side::BOTH)) {
        let whole =
            Winding::within(planes, plane, fence).expect("a side of the fence is within it");
        sink((tree, planes), (tree.root(), whole), inwards, &is_cell, |cell, winding| {
            let cells = Side::BOTH.map(|side| (side == inwards).then_some(cell));
            all.extend(is_wanted(cell).then_some(Portal { winding, cells }));
        });
    }
    all
}
