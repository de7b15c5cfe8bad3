//! Fewer clusters in open space. Pillars, terrain and curves cut a hall into thousands of cells that
//! all see nearly the same, and the time of vis goes with the square of their number. So where vis
//! would be slow, a subtree becomes one cluster if a sample of viewers can hardly tell its cells apart.

use drova_formats::quake::Portals;
use drova_report::{Cancelled, Progress};
use drova_tree::{Child, NodeId};
use drova_vis::Sampler;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Cells;
use crate::compile::HullTree;
use crate::compile::faces::DrawFace;
use crate::vis::for_flow;
use crate::{BrushContents, Error};

/// Clips of portals. A vis with no more than this takes about two seconds, and is left as it is.
const QUICK_VIS: usize = 60_000_000;
/// A level with fewer portals never needs more.
const FEW_PORTALS: usize = 1024;

/// How many cells are tried for the cost of vis, and how many are viewers.
const TRIALS: usize = 12;
const VIEWERS: usize = u128::BITS as usize;

/// Of a place that fewer viewers see, they tell too little.
const LEAST_VIEWERS: f64 = 16.0;

/// What being rid of a cluster is worth, as a share of what a mean one adds to all that is seen. They
/// are tried in turn, until the viewers see no more than so many times what they did.
const PRICES: [f64; 3] = [0.03, 0.004, 0.0005];
const MOST_SEEN: f64 = 1.01;

/// The open cells under a node.
#[derive(Clone, Copy, Default)]
struct Group {
    /// The viewers that see any, as bits.
    viewers: u128,
    /// Their sizes; and those times how many viewers see each.
    size: f64,
    seen: f64,
    contents: Option<BrushContents>,
    is_mixed: bool,
}

/// Fewer clusters than those that are `found`, or else those. `join` gives the clusters when all that is
/// under some nodes is one.
pub(super) fn fewer_clusters(
    (tree, faces): (&HullTree, &[DrawFace]),
    (found, cells): (Portals, Cells),
    join: impl Fn(&FxHashSet<NodeId>) -> Result<Portals, Error>,
    progress: Progress<'_>,
) -> Result<Portals, Error> {
    if found.portals.len() < FEW_PORTALS {
        return Ok(found);
    }
    let (sampler, count) = (sampler_of(&found, progress)?, found.clusters);
    let trials: Vec<_> = (0..TRIALS).map(|at| (2 * at + 1) * count / (2 * TRIALS)).collect();
    let clips: usize = sampler.look_from(&trials, progress)?.iter().map(|it| it.clips).sum();
    if clips * count / TRIALS <= QUICK_VIS {
        return Ok(found);
    }

    let sizes = sizes(tree, faces, &cells);
    let (places, mut viewers) = (by_size(&sizes), vec![0_u128; count]);
    for (viewer, sample) in sampler.look_from(&places, progress)?.iter().enumerate() {
        sample.seen.ones().for_each(|cell| viewers[cell] |= 1 << viewer);
    }
    let groups = groups(tree, &cells, |cluster| (viewers[cluster], sizes[cluster]));
    let seen = groups.last().map_or(0.0, |(_, whole)| whole.seen);
    // A merging's own estimate leaves out that what is in a cluster hides nothing, so each is tried.
    for price in PRICES.map(|price| price * seen / count as f64) {
        let nodes = merge(tree, &cells, &groups, price);
        let joined = join(&nodes)?;
        if nodes.is_empty()
            || seen_in(&joined, &found, &places, &sizes, progress)? <= seen * MOST_SEEN
        {
            return Ok(joined);
        }
    }
    Ok(found)
}

fn sampler_of(portals: &Portals, progress: Progress<'_>) -> Result<Sampler, Cancelled> {
    Sampler::new(portals.clusters, &for_flow(&portals.portals), progress)
}

/// How much all the viewers see of the new clusters. Their `places` and the `sizes` are of the old.
fn seen_in(
    new: &Portals,
    old: &Portals,
    places: &[usize],
    sizes: &[f64],
    progress: Progress<'_>,
) -> Result<f64, Cancelled> {
    // One that is all glass has no leaf, and counts as the first.
    let (mut renumbered, mut new_sizes) = (vec![0; old.clusters], vec![0.0; new.clusters]);
    old.leaves.iter().zip(&new.leaves).for_each(|(&old, &new)| renumbered[old] = new);
    renumbered.iter().zip(sizes).for_each(|(&new, size)| new_sizes[new] += size);
    let places: Vec<_> = places.iter().map(|&old| renumbered[old]).collect();
    let samples = sampler_of(new, progress)?.look_from(&places, progress)?;
    Ok(samples.iter().flat_map(|sample| sample.seen.ones()).map(|cluster| new_sizes[cluster]).sum())
}

/// How much each cluster matters, as a thing to see and as a place to be: one, and its share of each
/// face. Its volume would make the sky count for most.
fn sizes(tree: &HullTree, faces: &[DrawFace], cells: &Cells) -> Vec<f64> {
    let (mut of_leaves, mut sizes) = (vec![0.0; tree.leaves().len()], vec![1.0; cells.len()]);
    for DrawFace { leaves, .. } in faces {
        leaves.iter().for_each(|&leaf| of_leaves[leaf] += 1.0 / leaves.len() as f64);
    }
    for (&top, &(cluster, _)) in cells {
        let mut pending = vec![top];
        while let Some(child) = pending.pop() {
            match child {
                Child::Node(node) => pending.extend(tree[node].children),
                Child::Leaf(leaf) => sizes[cluster] += of_leaves[leaf.index()],
            }
        }
    }
    sizes
}

/// The viewers' cells. One that is twice the size is chosen twice as often.
fn by_size(sizes: &[f64]) -> Vec<usize> {
    let add = |total: &mut f64, size: &f64| {
        *total += size;
        Some(*total)
    };
    let totals: Vec<_> = sizes.iter().scan(0.0, add).collect();
    let step = totals[totals.len() - 1] / VIEWERS as f64;
    (0..VIEWERS)
        .map(|at| totals.partition_point(|&total| total < (at as f64 + 0.5) * step))
        .collect()
}

/// One for each cell and each node above those, with the children of a node before it.
fn groups(
    tree: &HullTree,
    cells: &Cells,
    figures: impl Fn(usize) -> (u128, f64),
) -> Vec<(Child, Group)> {
    let (mut order, mut pending) = (Vec::new(), vec![tree.root()]);
    while let Some(child) = pending.pop() {
        order.push(child);
        if let (Child::Node(node), false) = (child, cells.contains_key(&child)) {
            pending.extend(tree[node].children);
        }
    }
    let mut known = FxHashMap::<Child, Group>::default();
    let group = |child: Child| {
        let group = match (child, cells.get(&child)) {
            (_, Some(&(cluster, contents))) => {
                let (viewers, size) = figures(cluster);
                let seen = size * f64::from(viewers.count_ones());
                Group { viewers, size, seen, contents: Some(contents), is_mixed: false }
            }
            (Child::Node(node), None) => {
                Group::join(tree[node].children.map(|child| known[&child]))
            }
            (Child::Leaf(_), None) => Group::default(),
        };
        known.insert(child, group);
        (child, group)
    };
    order.into_iter().rev().map(group).collect()
}

/// The nodes to merge, for the least sum of the loss and so much for each cluster.
fn merge(
    tree: &HullTree,
    cells: &Cells,
    groups: &[(Child, Group)],
    price: f64,
) -> FxHashSet<NodeId> {
    let (mut nodes, mut best) = (FxHashSet::default(), FxHashMap::<Child, (usize, f64)>::default());
    for &(child, group) in groups {
        let mut outcome = (usize::from(group.contents.is_some()), 0.0);
        if let (Child::Node(node), false) = (child, cells.contains_key(&child)) {
            let [a, b] = tree[node].children.map(|child| best[&child]);
            outcome = (a.0 + b.0, a.1 + b.1);
            if let Some(loss) =
                group.loss().filter(|loss| loss + price < outcome.1 + price * outcome.0 as f64)
            {
                outcome = (1, loss);
                nodes.insert(node);
            }
        }
        best.insert(child, outcome);
    }
    nodes
}

impl Group {
    fn join([a, b]: [Self; 2]) -> Self {
        Self {
            viewers: a.viewers | b.viewers,
            size: a.size + b.size,
            seen: a.seen + b.seen,
            contents: a.contents.or(b.contents),
            is_mixed: a.is_mixed
                || b.is_mixed
                || a.contents.zip(b.contents).is_some_and(|(a, b)| a != b),
        }
    }

    /// How much more is seen once it is one cluster, if it may be.
    fn loss(&self) -> Option<f64> {
        let is_open = !self.is_mixed && self.size > 0.0 && self.seen >= self.size * LEAST_VIEWERS;
        is_open.then(|| self.size * f64::from(self.viewers.count_ones()) - self.seen)
    }
}
