//! Fewer clusters in open space. Pillars, terrain and curves cut a hall into thousands of cells that
//! all see nearly the same, and the time of vis goes with the square of their number. So where vis
//! would be slow, a subtree becomes one cluster if a sample of viewers can hardly tell its cells apart.

use drova_formats::quake::{Bsp, Portals};
use drova_report::{Cancelled, Progress};
use drova_vis::{Sample, Sampler};

use super::cluster_tree::{Branch, ClusterTree};
use super::join::Joined;
use super::{Forecast, for_flow};

/// Clips of portals. A vis with no more than this takes about two seconds, and is left as it is.
const QUICK_VIS: usize = 60_000_000;
/// The same for a level that sees over nine tenths of itself, and so needs few viewers.
const QUICK_OPEN_VIS: usize = 12_000_000;
/// A level with fewer portals never needs more.
const FEW_PORTALS: usize = 1024;

/// There are enough viewers that a typical place is seen by so many, up to one for each bit of a mask.
const VIEWERS_OF_A_PLACE: f64 = 24.0;
/// Of a place that fewer see, they tell too little.
const LEAST_VIEWERS: f64 = 16.0;

/// How much visibility is given up to save time.
struct Terms {
    /// What being rid of a cluster is worth, as a share of what a mean one adds to all that is seen.
    /// They are tried in turn.
    prices: [f64; 3],
    /// The viewers may see so many times what they did.
    most_seen: f64,
}

const USUAL: Terms = Terms { prices: [0.03, 0.004, 0.0005], most_seen: 1.01 };
/// For a level that hides under [`LITTLE_HIDDEN`] from a viewer, so that no engine would notice.
const LENIENT: Terms = Terms { prices: [0.25, 0.1, 0.02], most_seen: 1.2 };
/// In faces and clusters.
const LITTLE_HIDDEN: f64 = 600.0;

/// What decides which clusters are joined, besides their portals.
#[derive(PartialEq)]
pub(super) struct Layout {
    /// The children of each node of the [`ClusterTree`].
    nodes: Vec<[Branch; 2]>,
    /// How much each cluster matters, as a thing to see and as a place to be: one, and its share of
    /// each face. Its volume would make the sky count for most.
    sizes: Vec<f64>,
}

/// The clusters under a node.
#[derive(Clone, Copy)]
struct Group {
    /// The viewers that see any, as bits.
    viewers: u128,
    /// Their sizes; and those times how many viewers see each.
    size: f64,
    seen: f64,
    /// At best, the sum of how much more is seen and of the price of the clusters that are left.
    cost: f64,
    /// Whether that is as one cluster.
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
    pub fn of(bsp: &Bsp, portals: &Portals) -> Self {
        let leaves = || bsp.leaves[1..].iter().zip(&portals.leaves);
        let (mut holders, mut sizes) = (vec![0.0; bsp.faces.len()], vec![1.0; portals.clusters]);
        leaves().flat_map(|(leaf, _)| bsp.marks(leaf)).for_each(|&face| holders[face] += 1.0);
        for (leaf, &cluster) in leaves() {
            sizes[cluster] += bsp.marks(leaf).iter().map(|&face| 1.0 / holders[face]).sum::<f64>();
        }
        let nodes = ClusterTree::new(bsp, &portals.leaves).nodes.into_iter();
        Self { nodes: nodes.map(|(_, children)| children).collect(), sizes }
    }

    /// Fewer clusters, if the viewers can do with any fewer. Each cluster sees about this `share`.
    pub fn join(
        &self,
        old: &Portals,
        share: f64,
        progress: Progress<'_>,
    ) -> Result<Option<Joined>, Cancelled> {
        let look = |clusters, portals: &[_], places: &[usize]| {
            Sampler::new(clusters, &for_flow(portals), progress)?.look_from(places, progress)
        };
        let places =
            by_size(&self.sizes, (VIEWERS_OF_A_PLACE / share).min(u128::BITS.into()) as usize);
        let mut viewers = vec![0_u128; old.clusters];
        let samples = look(old.clusters, &old.portals, &places)?;
        for (viewer, sample) in samples.iter().enumerate() {
            sample.seen.ones().for_each(|cluster| viewers[cluster] |= 1 << viewer);
        }
        let seen = size_seen(&samples, &self.sizes);
        let hidden = self.sizes.iter().sum::<f64>() - seen / places.len() as f64;
        let Terms { prices, most_seen } = if hidden < LITTLE_HIDDEN { LENIENT } else { USUAL };
        // An estimate leaves out that what is in a cluster hides nothing, so each is tried.
        for price in prices.map(|price| price * seen / old.clusters as f64) {
            let tops = self.tops(&self.groups(&viewers, price));
            let new = Joined::new(old, |[front, back]| tops[front] == tops[back]);
            if new.clusters == old.clusters {
                break;
            }
            let mut sizes = vec![0.0; new.clusters];
            new.numbers.iter().zip(&self.sizes).for_each(|(&new, size)| sizes[new] += size);
            let places: Vec<_> = places.iter().map(|&old| new.numbers[old]).collect();
            if size_seen(&look(new.clusters, &new.portals, &places)?, &sizes) <= seen * most_seen {
                return Ok(Some(new));
            }
        }
        Ok(None)
    }

    /// One for each node, when a cluster has this price.
    fn groups(&self, viewers: &[u128], price: f64) -> Vec<Group> {
        let mut groups = Vec::<Group>::new();
        for children in &self.nodes {
            let [a, b] = children.map(|child| match child {
                Branch::Node(node) => groups[node],
                Branch::Cluster(cluster) => {
                    let (viewers, size) = (viewers[cluster], self.sizes[cluster]);
                    let seen = size * f64::from(viewers.count_ones());
                    Group { viewers, size, seen, cost: price, is_whole: true }
                }
            });
            let (viewers, size, seen) = (a.viewers | b.viewers, a.size + b.size, a.seen + b.seen);
            let (apart, whole) =
                (a.cost + b.cost, size * f64::from(viewers.count_ones()) - seen + price);
            let is_whole = seen >= size * LEAST_VIEWERS && whole < apart;
            groups.push(Group {
                viewers,
                size,
                seen,
                cost: if is_whole { whole } else { apart },
                is_whole,
            });
        }
        groups
    }

    /// For each cluster, the highest branch above it that is to be whole.
    fn tops(&self, groups: &[Group]) -> Vec<Branch> {
        let mut of_clusters: Vec<_> = (0..self.sizes.len()).map(Branch::Cluster).collect();
        let mut of_nodes = vec![None; groups.len()];
        for (node, (children, group)) in self.nodes.iter().zip(groups).enumerate().rev() {
            let Some(top) = of_nodes[node].or(group.is_whole.then_some(node)) else { continue };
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

/// The size of all that some viewers see.
fn size_seen(samples: &[Sample], sizes: &[f64]) -> f64 {
    samples.iter().flat_map(|sample| sample.seen.ones()).map(|cluster| sizes[cluster]).sum()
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
