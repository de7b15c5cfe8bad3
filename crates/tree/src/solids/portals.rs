//! The polygons through which one cell of a tree meets another.

use drova_geom::{Division, Side};
use drova_report::{Cancelled, Progress};
use rayon::prelude::*;

use super::{BoxPlanes, PlaneId, Planes, Splitter, Winding};
use crate::{Child, Node, NodeId, Tree};

/// Where two cells meet.
#[derive(Clone, Debug)]
pub struct Portal {
    /// The polygon.
    pub winding: Winding,
    /// The cells in front of its plane and behind. `None` is beyond the box.
    pub cells: [Option<Child>; 2],
}

/// Filters a winding down a subtree, and gives each part to `emit` with the cell that `side` of it
/// touches. A cell is a leaf, or a node that `is_cell` accepts.
pub fn filter_winding<T, L>(
    (tree, planes): (&Tree<Splitter, T, L>, &Planes),
    (mut child, mut winding): (Child, Winding),
    side: Side,
    is_cell: impl Fn(NodeId) -> bool,
    mut emit: impl FnMut(Child, Winding),
) {
    let mut pending = Vec::new();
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
                emit(child, winding);
                let Some(next) = pending.pop() else { return };
                (child, winding) = next;
            }
        }
    }
}

/// Every portal between cells that are wanted, within a box that is clear of all faces.
pub fn portals<T: Sync, L: Sync>(
    tree: &Tree<Splitter, T, L>,
    planes: &Planes,
    bounds: &BoxPlanes,
    is_cell: impl Fn(NodeId) -> bool + Sync,
    is_wanted: impl Fn(Child) -> bool + Sync,
    progress: Progress<'_>,
) -> Result<Vec<Portal>, Cancelled> {
    // Each node's region is a box, and a chain of the slanted planes above it.
    let mut slants: Vec<(PlaneId, Side, Option<usize>)> = Vec::new();
    let (mut divided, mut pending) = (Vec::new(), vec![(tree.root(), *bounds, None)]);
    while let Some((child, bounds, slant)) = pending.pop() {
        if let Child::Node(node) = child
            && !is_cell(node)
        {
            let (children, plane) = (tree[node].children, tree[node].partition.id);
            divided.extend(children.into_iter().all(&is_wanted).then_some((node, bounds, slant)));
            for side in Side::BOTH {
                let (mut bounds, mut slant) = (bounds, slant);
                if !planes.narrow(&mut bounds, plane, side) {
                    slants.push((plane, side, slant.replace(slants.len())));
                }
                pending.push((children[side], bounds, slant));
            }
        }
    }
    let on_node = |mut found: Vec<Portal>, &(node, bounds, slant): &(NodeId, BoxPlanes, _)| {
        progress.check()?;
        let Node { partition, children: [front, back], .. } = tree[node];
        let mut above =
            std::iter::successors(slant, |&at: &usize| slants[at].2).map(|at| slants[at]);
        if let Some(mut whole) = Winding::within(planes, partition.id, &bounds)
            && above.all(|(plane, side, _)| whole.trim(planes, plane, side))
        {
            filter_winding((tree, planes), (front, whole), Side::Front, &is_cell, |ahead, part| {
                if !is_wanted(ahead) {
                    return;
                }
                filter_winding(
                    (tree, planes),
                    (back, part),
                    Side::Back,
                    &is_cell,
                    |behind, winding| {
                        let cells = [Some(ahead), Some(behind)];
                        found.extend(is_wanted(behind).then_some(Portal { winding, cells }));
                    },
                );
            });
        }
        Ok(found)
    };
    let append = |mut all: Vec<_>, mut more| {
        all.append(&mut more);
        Ok(all)
    };
    let mut all = divided.par_iter().try_fold(Vec::new, on_node).try_reduce(Vec::new, append)?;
    for (&plane, inwards) in bounds.iter().flat_map(|ends| ends.iter().zip(Side::BOTH)) {
        progress.check()?;
        let whole = Winding::within(planes, plane, bounds).expect("a box has sides");
        filter_winding((tree, planes), (tree.root(), whole), inwards, &is_cell, |cell, winding| {
            let cells = Side::BOTH.map(|side| (side == inwards).then_some(cell));
            all.extend(is_wanted(cell).then_some(Portal { winding, cells }));
        });
    }
    Ok(all)
}
