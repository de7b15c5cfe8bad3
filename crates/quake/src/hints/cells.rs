//! A built level as vis sees it: convex cells, the faces of each, and which see which.

use drova_formats::quake::bsp::{Bsp, Leaf};
use drova_formats::quake::portals::{Portal, Portals};
use drova_geom::{Bounds, DVec3, Plane, Side};
use drova_vis::FixedBitSet;

use crate::convex;
use crate::records::plane;
use crate::vis::cluster_tree::{Branch, ClusterTree};
use rayon::prelude::*;

/// Further than any brush is from the origin.
const FAR: f64 = 262_144.0;

/// A cluster. One that holds no open leaf has nothing in any field.
#[derive(Default)]
pub(super) struct Cell {
    pub shape: convex::Cell,
    /// Those that are drawn if it is seen, in order.
    pub faces: Vec<usize>,
    /// The cells in its visible set, in order.
    pub sees: Vec<usize>,
}

pub(super) struct Cells {
    pub all: Vec<Cell>,
    pub portals: Vec<Portal>,
    /// How many faces the world has.
    pub faces: usize,
    /// The level's tree without its solid or its detail, children first.
    cell_nodes: Vec<CellNode>,
    root: Option<Branch>,
}

type CellNode = (Plane<DVec3>, [Branch; 2]);

/// For each of so many cells, facing out of it, the planes above the first node that has some of it
/// on both sides.
fn bounding_planes(bsp: &Bsp, tree: &ClusterTree<'_>, cells: usize) -> Vec<Vec<Plane<DVec3>>> {
    let (mut bounding_planes, mut pending) = (vec![Vec::new(); cells], vec![(0, Vec::new())]);
    while let Some((child, planes)) = pending.pop() {
        let node = usize::try_from(child).ok().map(|node| &bsp.nodes[node]);
        let divider =
            node.filter(|node| tree.branch(node.children[0]) != tree.branch(node.children[1]));
        if let Some(node) = divider {
            for side in Side::BOTH {
                let outwards = plane(bsp, node.plane).facing(!side);
                pending.push((node.children[side], [&planes[..], &[outwards]].concat()));
            }
        } else if let Some(Branch::Cluster(cell)) = tree.branch(child) {
            bounding_planes[cell] = planes;
        }
    }
    bounding_planes
}

impl Cells {
    pub fn new(bsp: &Bsp, Portals { clusters, leaves, portals }: Portals) -> Self {
        let (tree, mut members) =
            (ClusterTree::new(bsp, &leaves), vec![Vec::<&Leaf>::new(); clusters]);
        for leaf in 1..=leaves.len() {
            tree.cluster_of(leaf)
                .into_iter()
                .for_each(|cell| members[cell].push(&bsp.leaves[leaf]));
        }
        let space = convex::Cell::of_box(Bounds::around([DVec3::ZERO]).grown(FAR));
        let cell = |(members, planes): (Vec<&Leaf>, Vec<Plane<DVec3>>)| {
            let row = members.first().and_then(|leaf| bsp.row_of(leaf)).map(|row| bsp.row(row));
            // The last planes are the nearest, and cut away the most.
            let shape =
                members.first().and_then(|_| space.clone().within(planes.into_iter().rev()));
            Cell {
                shape: shape.unwrap_or_default(),
                faces: distinct(members.iter().flat_map(|leaf| bsp.marks(leaf)).copied()),
                sees: distinct(row.into_iter().flatten().filter_map(|leaf| tree.cluster_of(leaf))),
            }
        };
        let all = members.into_par_iter().zip(bounding_planes(bsp, &tree, clusters)).map(cell);
        let (faces, root) = (bsp.models[0].faces.len(), tree.branch(0));
        let cell_nodes = tree.nodes.iter().map(|&(at, children)| (plane(bsp, at), children));
        Self { all: all.collect(), portals, faces, cell_nodes: cell_nodes.collect(), root }
    }

    /// The cell that a point is in, or one beside the solid that it is in.
    pub fn at(&self, point: DVec3) -> Option<usize> {
        let mut branch = self.root?;
        loop {
            match branch {
                Branch::Cluster(cell) => return Some(cell),
                Branch::Node(node) => {
                    let (plane, branches) = self.cell_nodes[node];
                    branch = branches[usize::from(plane.height(point) < 0.0)];
                }
            }
        }
    }

    /// For each cell, the points that are in it.
    pub fn sort(&self, points: &[DVec3]) -> Vec<Vec<DVec3>> {
        let mut sorted = vec![Vec::new(); self.all.len()];
        for &point in points {
            self.at(point).into_iter().for_each(|cell| sorted[cell].push(point));
        }
        sorted
    }

    /// The faces of some cells, once for each cell that has them.
    pub fn faces_of(&self, cells: &[usize]) -> impl Iterator<Item = usize> {
        cells.iter().flat_map(|&cell| &self.all[cell].faces).copied()
    }

    pub fn faces_in_view(&self, cell: usize) -> FixedBitSet {
        let mut faces = FixedBitSet::with_capacity(self.faces);
        faces.extend(self.faces_of(&self.all[cell].sees));
        faces
    }
}

/// In order, and each once.
pub(super) fn distinct(numbers: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
