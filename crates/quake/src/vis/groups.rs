//! Clusters that flow as one. Pillars, terrain and curves cut a hall into thousands of cells that all
//! see nearly the same, and in most of which no player stands. So where vis would be slow, a subtree
//! is one source if a sample of viewers can hardly tell its cells apart, or nobody looks from them.

use drova_formats::quake::Portals;
use drova_report::{Cancelled, Progress};
use drova_vis::Sampler;

use super::cluster_tree::{Branch, ClusterTree};
use super::{Forecast, eyes, for_flow};
use crate::Level;

/// Clips of portals. A vis with no more than this takes about two seconds, and is left as it is.
const QUICK_VIS: usize = 60_000_000;
/// The same for a level that sees over nine tenths of itself, and so needs few viewers.
const QUICK_OPEN_VIS: usize = 12_000_000;
/// A level with fewer portals never needs more.
const FEW_PORTALS: usize = 1024;

/// There are enough viewers that a typical place is seen by so many, up to one for each bit of a mask.
const VIEWERS_OF_A_PLACE: f64 = 24.0;

/// How many clips are worth one face less in view. Fewer is quicker, and hides less.
const CLIPS_FOR_A_FACE: f64 = 750_000.0;

/// The share of all looking that is not by a player on foot, but by one who flies, or by a camera.
const OFF_THE_FLOOR: f64 = 0.05;

/// What decides which clusters flow as one, besides their portals.
#[derive(PartialEq)]
pub(super) struct Layout {
    /// The children of each node of the [`ClusterTree`].
    nodes: Vec<[Branch; 2]>,
    /// How much each cluster matters as a thing to see: one, and its share of each face.
    sizes: Vec<f64>,
    /// The share of all looking that is from each.
    uses: Vec<f64>,
}

/// The clusters under a node.
#[derive(Clone, Copy)]
struct Subtree {
    /// The viewers that see any, as bits. Sight is mutual, so they stand for what the clusters see.
    viewers: u128,
    /// Their uses; and those times how many viewers see each.
    used: f64,
    seen: f64,
    /// At best, the sum of how much more is seen and of the price of the flows that are left.
    cost: f64,
    /// Whether that is as one group.
    is_whole: bool,
}

/// If vis would be slow, the share of the clusters that each sees.
pub(super) fn slow_share(
    portals: &Portals,
    progress: Progress<'_>,
) -> Result<Option<f64>, Cancelled> {
    if portals.portals.len() < FEW_PORTALS {
        return Ok(None);
    }
    let Forecast { clips, share_seen } =
        Forecast::of(portals.clusters, &portals.portals, progress)?;
    let quick = if share_seen > 0.9 { QUICK_OPEN_VIS } else { QUICK_VIS };
    Ok((clips > quick).then_some(share_seen))
}

impl Layout {
    pub fn of(level @ Level { bsp, .. }: &Level, portals: &Portals) -> Self {
        let leaves = || bsp.leaves[1..].iter().zip(&portals.leaves);
        let (mut holders, mut sizes) = (vec![0.0; bsp.faces.len()], vec![1.0; portals.clusters]);
        leaves().flat_map(|(leaf, _)| bsp.marks(leaf)).for_each(|&face| holders[face] += 1.0);
        for (leaf, &cluster) in leaves() {
            sizes[cluster] += bsp.marks(leaf).iter().map(|&face| 1.0 / holders[face]).sum::<f64>();
        }
        let (tree, whole) = (ClusterTree::new(bsp, &portals.leaves), sizes.iter().sum::<f64>());
        let mut uses: Vec<_> = sizes.iter().map(|size| OFF_THE_FLOOR * size / whole).collect();
        let ([eyes], hull) =
            (eyes::samples(level), level.hull(0, 0).expect("the world has a tree"));
        for cluster in eyes.iter().filter_map(|&eye| tree.cluster_of(!hull.leaf_at(eye) as usize)) {
            uses[cluster] += (1.0 - OFF_THE_FLOOR) / eyes.len() as f64;
        }
        Self { nodes: tree.nodes.into_iter().map(|(_, children)| children).collect(), sizes, uses }
    }

    /// Every cluster, in a group. Each sees about this `share`. The most used come last, as a flow
    /// is the tighter for each that went before it.
    pub fn groups(
        &self,
        portals: &Portals,
        share: f64,
        progress: Progress<'_>,
    ) -> Result<Vec<Vec<usize>>, Cancelled> {
        let count = (VIEWERS_OF_A_PLACE / share).min(u128::BITS.into()) as usize;
        let sampler = Sampler::new(portals.clusters, &for_flow(&portals.portals), progress)?;
        let samples = sampler.look_from(&by_size(&self.sizes, count), progress)?;
        let mut viewers = vec![0_u128; portals.clusters];
        for (viewer, sample) in samples.iter().enumerate() {
            sample.seen.ones().for_each(|cluster| viewers[cluster] |= 1 << viewer);
        }
        // The clips of a mean flow, over the faces that a viewer stands for.
        let clips: usize = samples.iter().map(|sample| sample.clips).sum();
        let price = clips as f64 / CLIPS_FOR_A_FACE / self.sizes.iter().sum::<f64>();
        let tops = self.tops(&self.subtrees(&viewers, price));
        let mut clusters = Vec::from_iter(0..portals.clusters);
        clusters.sort_by_key(|&cluster| tops[cluster]);
        let mut groups: Vec<_> =
            clusters.chunk_by(|&a, &b| tops[a] == tops[b]).map(Vec::from).collect();
        let used = |group: &Vec<usize>| group.iter().map(|&it| self.uses[it]).sum::<f64>();
        groups.sort_by_cached_key(|group| used(group).to_bits());
        Ok(groups)
    }

    /// One for each node, when a flow has this price.
    fn subtrees(&self, viewers: &[u128], price: f64) -> Vec<Subtree> {
        let mut subtrees = Vec::<Subtree>::new();
        for children in &self.nodes {
            let [a, b] = children.map(|child| match child {
                Branch::Node(node) => subtrees[node],
                Branch::Cluster(cluster) => {
                    let (viewers, used) = (viewers[cluster], self.uses[cluster]);
                    let seen = used * f64::from(viewers.count_ones());
                    Subtree { viewers, used, seen, cost: price, is_whole: true }
                }
            });
            let (viewers, used, seen) = (a.viewers | b.viewers, a.used + b.used, a.seen + b.seen);
            let (apart, whole) =
                (a.cost + b.cost, used * f64::from(viewers.count_ones()) - seen + price);
            let (cost, is_whole) = (whole.min(apart), whole < apart);
            subtrees.push(Subtree { viewers, used, seen, cost, is_whole });
        }
        subtrees
    }

    /// For each cluster, the highest branch above it that is to be whole.
    fn tops(&self, subtrees: &[Subtree]) -> Vec<Branch> {
        let mut of_clusters: Vec<_> = (0..self.sizes.len()).map(Branch::Cluster).collect();
        let mut of_nodes = vec![None; subtrees.len()];
        for (node, (children, subtree)) in self.nodes.iter().zip(subtrees).enumerate().rev() {
            let Some(top) = of_nodes[node].or(subtree.is_whole.then_some(node)) else { continue };
            for &child in children {
                match child {
                    Branch::Node(child) => of_nodes[child] = Some(top),
                    Branch::Cluster(child) => of_clusters[child] = Branch::Node(top),
                }
            }
        }
        of_clusters
    }
}

/// The viewers' cells. One that is twice the size is chosen twice as often.
fn by_size(sizes: &[f64], viewers: usize) -> Vec<usize> {
    let add = |total: &mut f64, size: &f64| {
        *total += size;
        Some(*total)
    };
    let totals: Vec<_> = sizes.iter().scan(0.0, add).collect();
    let step = totals[totals.len() - 1] / viewers as f64;
    (0..viewers)
        .map(|at| totals.partition_point(|&total| total < (at as f64 + 0.5) * step))
        .collect()
}
