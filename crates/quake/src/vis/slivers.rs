//! Leaves that are only a flaw of rounding, left where several planes all but meet. Some or all of
//! their portals are too small to be listed, so flows miss them. An eye can still be in one, and
//! would see little or nothing, so each sees what the leaves around it see.

use drova_formats::quake::{Bsp, Portals};
use drova_vis::FixedBitSet;
use rayon::prelude::*;

use super::cluster_tree::ClusterTree;
use super::parents::Parents;
use crate::convex::{Cell, Polygon, moved};
use crate::tolerance::{MODEL_BOX_ROUNDING, NUDGE, SLIVER};
use crate::{Hull, hull_brushes, records};

/// Units. How far from a sliver to look, in turn, for leaves that are not slivers too.
const REACHES: [f64; 3] = [SLIVER, 4.0 * SLIVER, 16.0 * SLIVER];

/// A cluster that is all slivers.
pub(super) struct Sliver {
    cluster: usize,
    /// The nearest open clusters that are not.
    around: Vec<usize>,
}

impl Sliver {
    /// Gives it the sets of the clusters around, and puts it in the set of each that it then sees.
    pub fn borrow_sets(&self, sets: &mut [FixedBitSet]) {
        let mut seen = sets[self.cluster].clone();
        self.around.iter().for_each(|&other| seen.union_with(&sets[other]));
        seen.ones().for_each(|other| sets[other].insert(self.cluster));
        sets[self.cluster] = seen;
    }
}

pub(super) fn find(bsp: &Bsp, portals: &Portals) -> Vec<Sliver> {
    let mut has_wide_portal = vec![false; portals.clusters];
    for portal in &portals.portals {
        let [front, back] = portal.clusters;
        if !(has_wide_portal[front] && has_wide_portal[back])
            && Polygon(portal.corners[..].into()).is_wider_than(SLIVER)
        {
            (has_wide_portal[front], has_wide_portal[back]) = (true, true);
        }
    }
    let tree = ClusterTree::new(bsp, &portals.leaves);
    let cluster_of = |leaf| tree.cluster_of(leaf);
    let open = (1..=portals.leaves.len()).filter_map(|leaf| Some((cluster_of(leaf)?, leaf)));
    let mut suspects: Vec<_> = open.filter(|&(cluster, _)| !has_wide_portal[cluster]).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    suspects.sort_unstable();
    let shapes = LeafShapes::of(bsp);
    let slivers: Vec<_> = suspects
        .par_chunk_by(|a, b| a.0 == b.0)
        .filter(|members| members.iter().all(|&(_, leaf)| shapes.is_sliver(leaf)))
        .collect();
    // If one borrowed from another, sets would spread along a row of them.
    let lends = |cluster: &usize| slivers.binary_search_by_key(cluster, |it| it[0].0).is_err();
    let with_lenders = |members: &&[(usize, usize)]| {
        let within = |reach| {
            let leaves = members.iter().flat_map(|&(_, leaf)| shapes.leaves_around(leaf, reach));
            Vec::from_iter(leaves.filter_map(cluster_of).filter(lends))
        };
        let around = REACHES.into_iter().map(within).find(|around| !around.is_empty())?;
        Some(Sliver { cluster: members[0].0, around })
    };
    slivers.par_iter().filter_map(with_lenders).collect()
}

/// The world's leaves as an engine finds them, by the rounded planes that are stored.
pub(super) struct LeafShapes<'a> {
    bsp: &'a Bsp,
    parents: Parents,
}

impl<'a> LeafShapes<'a> {
    pub fn of(bsp: &'a Bsp) -> Self {
        Self { bsp, parents: Parents::of(bsp) }
    }

    pub fn is_sliver(&self, leaf: usize) -> bool {
        self.grown(leaf, NUDGE).is_some_and(|cell| cell.is_sliver())
    }

    fn grown(&self, leaf: usize, by: f64) -> Option<Cell> {
        let world = records::bounds(self.bsp.models[0].bounds).grown(MODEL_BOX_ROUNDING);
        Cell::of_box(world).within(self.parents.planes(leaf).map(|plane| moved(plane, by)))
    }

    fn leaves_around(&self, leaf: usize, reach: f64) -> impl Iterator<Item = usize> {
        let hull = Hull::new(self.bsp, 0, 0).expect("the world has a tree");
        let cells = move |region| hull_brushes::cells_within(hull, region, |_| true);
        self.grown(leaf, reach).into_iter().flat_map(cells).map(|(child, _)| !child as usize)
    }
}
