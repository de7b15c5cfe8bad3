//! Visible sets, as a walk needs them.

use drova_geom::DVec3;
use drova_tree::{Child, PolygonTree};
use fixedbitset::FixedBitSet;

/// Which pieces may be seen from each leaf of a scene's tree.
#[derive(Clone, Debug, PartialEq)]
pub struct VisibleSets {
    /// The sets, each of places among [`Self::cells`].
    #[doc(hidden)]
    pub rows: Vec<FixedBitSet>,
    /// For each leaf, its place among [`Self::rows`], if it has a set.
    #[doc(hidden)]
    pub row_of_leaf: Vec<Option<usize>>,
    /// For each cell, the places of its pieces.
    #[doc(hidden)]
    pub cells: Vec<Vec<u32>>,
    /// For each piece, the subtree that holds it; and for each subtree, the one above.
    holders: Vec<u32>,
    parents: Vec<u32>,
}

/// The pieces that may be seen from one place, and the subtrees that have any.
#[derive(Clone, Debug, Default)]
pub struct InSight {
    pieces: FixedBitSet,
    subtrees: FixedBitSet,
}

fn number(child: Child) -> usize {
    match child {
        Child::Node(node) => 2 * node.index(),
        Child::Leaf(leaf) => 2 * leaf.index() + 1,
    }
}

impl VisibleSets {
    /// Each leaf may have a row, which is a set of cells. Each cell lists the places of its pieces.
    #[doc(hidden)]
    pub fn new(
        tree: &PolygonTree,
        row_of_leaf: Vec<Option<usize>>,
        rows: Vec<FixedBitSet>,
        cells: Vec<Vec<u32>>,
    ) -> Self {
        let mut holders = vec![0; tree.pieces().len()];
        let mut parents = vec![number(tree.root()) as u32; 2 * tree.leaves().len()];
        for (child, _) in tree.descend() {
            holders[tree.places_at(child)].fill(number(child) as u32);
            if let Child::Node(node) = child {
                for below in tree[node].children {
                    parents[number(below)] = number(child) as u32;
                }
            }
        }
        Self { rows, row_of_leaf, cells, holders, parents }
    }

    /// Finds what is in sight of `eye`. Returns false if it has no set, as in solid.
    pub fn look(&self, tree: &PolygonTree, eye: DVec3, sight: &mut InSight) -> bool {
        let Some(row) = self.row_of_leaf[tree.leaf_at(eye).index()] else { return false };
        sight.pieces.clear();
        sight.pieces.grow(self.holders.len());
        sight.subtrees.clear();
        sight.subtrees.grow(self.parents.len());
        for &piece in self.rows[row].ones().flat_map(|cell| &self.cells[cell]) {
            sight.pieces.insert(piece as usize);
            let mut subtree = self.holders[piece as usize] as usize;
            while !sight.subtrees.put(subtree) {
                subtree = self.parents[subtree] as usize;
            }
        }
        true
    }
}

impl InSight {
    /// Whether the piece at a place may be seen.
    #[inline]
    pub fn has_piece(&self, place: usize) -> bool {
        self.pieces.contains(place)
    }

    /// Whether any piece of a subtree may be.
    #[inline]
    pub fn has_subtree(&self, child: Child) -> bool {
        self.subtrees.contains(number(child))
    }
}
