//! The polygons through which one cell of a tree meets another.

use drova_geom::Side;
use rayon::prelude::*;

use super::{Division, PlaneId, Planes, Splitter, Winding};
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

/// Every portal between cells that are wanted, within a fence of low and high axial planes that is
/// clear of all faces.
pub fn portals<T: Sync, L: Sync>(
    tree: &Tree<Splitter, T, L>,
    planes: &Planes,
    fence: &[[PlaneId; 2]; 3],
    is_cell: impl Fn(NodeId) -> bool + Sync,
    is_wanted: impl Fn(Child) -> bool + Sync,
) -> Vec<Portal> {
    let (mut parents, mut divided, mut pending) =
        (vec![None; tree.nodes().len()], Vec::new(), vec![(tree.root(), None)]);
    while let Some((child, parent)) = pending.pop() {
        if let Child::Node(node) = child
            && !is_cell(node)
        {
            parents[node.index()] = parent;
            divided.extend(tree[node].children.into_iter().all(&is_wanted).then_some(node));
            pending.extend(Side::BOTH.map(|side| (tree[node].children[side], Some((node, side)))));
        }
    }
    let on_node = |&node: &NodeId| {
        let mut ancestors =
            std::iter::successors(parents[node.index()], |(above, _)| parents[above.index()]);
        let whole = Winding::within(planes, tree[node].partition.id, fence).and_then(|mut rest| {
            ancestors
                .all(|(above, side)| rest.trim(planes, tree[above].partition.id, side))
                .then_some(rest)
        });
        let ([front, back], mut found) = (tree[node].children, Vec::new());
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
    let mut all: Vec<_> = divided.par_iter().flat_map_iter(on_node).collect();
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
