//! Fewer clusters in open space. Pillars, terrain and curves cut a hall into thousands of cells that
//! all see nearly the same, and the time of vis goes with the square of their number. So where vis
//! would be slow, a subtree becomes one cluster if a sample of viewers can hardly tell its cells apart.

use drova_formats::quake::Portals;
use drova_geom::area_vector;
use drova_report::{Cancelled, Progress};
use drova_tree::{Child, NodeId};
use drova_vis::Sampler;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Cells;
use crate::BrushContents;
use crate::compile::HullTree;
use crate::vis::for_flow;

/// Clips of portals. A vis with no more than this takes about a second, and is left as it is.
const QUICK_VIS: f64 = 30e6;
/// A level with fewer portals never needs more.
const FEW_PORTALS: usize = 1024;

/// How many cells are tried for the cost of vis, and how many are viewers.
const TRIALS: usize = 12;
const VIEWERS: usize = u128::BITS as usize;

/// Of a place that fewer viewers see, they tell too little.
const LEAST_VIEWERS: f64 = 16.0;

/// The most that merging adds to what is seen, as a share of that; and the most once vis is quick.
const MOST_LOSS: f64 = 0.02;
const SLIGHT_LOSS: f64 = 0.002;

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

/// Which nodes are merged, and what comes of it.
#[derive(Default)]
struct Merging {
    nodes: FxHashSet<NodeId>,
    clusters: usize,
    loss: f64,
}

/// The nodes under which all is to be one cluster.
pub(super) fn nodes_to_merge(
    tree: &HullTree,
    cells: &Cells,
    Portals { clusters, portals, .. }: &Portals,
    progress: Progress<'_>,
) -> Result<FxHashSet<NodeId>, Cancelled> {
    if portals.len() < FEW_PORTALS {
        return Ok(FxHashSet::default());
    }
    let sampler = Sampler::new(*clusters, &for_flow(portals), progress)?;
    let trials: Vec<_> = (0..TRIALS).map(|at| (2 * at + 1) * clusters / (2 * TRIALS)).collect();
    let clips: usize = sampler.look_from(&trials, progress)?.iter().map(|it| it.clips).sum();
    let work = (clips * clusters / TRIALS) as f64;
    if work <= QUICK_VIS {
        return Ok(FxHashSet::default());
    }

    // The area of its portals stands for how much there is in a cell, and how often players are there.
    let mut sizes = vec![0.0; *clusters];
    for portal in portals {
        portal
            .clusters
            .into_iter()
            .for_each(|at| sizes[at] += area_vector(&portal.corners).length());
    }
    let mut viewers = vec![0_u128; *clusters];
    for (viewer, sample) in sampler.look_from(&by_size(&sizes), progress)?.iter().enumerate() {
        sample.seen.ones().for_each(|cell| viewers[cell] |= 1 << viewer);
    }
    let groups = groups(tree, cells, |cluster| (viewers[cluster], sizes[cluster]));
    let seen = groups.last().map_or(0.0, |(_, whole)| whole.seen);

    let (mut best, enough) = (
        Merging { clusters: *clusters, ..Merging::default() },
        *clusters as f64 * (QUICK_VIS / work).sqrt(),
    );
    let least_price = seen * MOST_LOSS / (64 * clusters) as f64;
    for price in std::iter::successors(Some(least_price), |price| Some(price * 1.25)).take(64) {
        let merging = merge(tree, cells, &groups, price);
        let is_quick = best.clusters as f64 <= enough;
        if merging.loss > seen * if is_quick { SLIGHT_LOSS } else { MOST_LOSS } {
            break;
        }
        best = merging;
    }
    Ok(best.nodes)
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

/// The merging with the least sum of its loss and so much for each cluster.
fn merge(tree: &HullTree, cells: &Cells, groups: &[(Child, Group)], price: f64) -> Merging {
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
    let (clusters, loss) = best[&tree.root()];
    Merging { nodes, clusters, loss }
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
