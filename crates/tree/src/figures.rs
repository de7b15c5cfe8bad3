//! The measures by which trees are compared.

use drova_geom::Vector;
use rayon::slice::ParallelSliceMut;

use crate::{Child, Partition, Piece, Tree};

/// At a corner that very many pieces share, each is paired with only this many others, so that
/// the hub of a fan does not take quadratic time.
const MAX_NEIGHBOURS: usize = 32;

/// The size and shape of a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figures {
    /// Pieces, after splitting.
    pub pieces: usize,
    /// Nodes.
    pub nodes: usize,
    /// Leaves, empty ones included.
    pub leaves: usize,
    /// The nodes on the longest path from the root.
    pub max_depth: usize,
    /// The nodes on the path from the root to a leaf, averaged over the leaves.
    pub mean_depth: f64,
    /// The mean number of tree edges between two pieces that touch, by sharing a corner.
    pub neighbour_distance: f64,
}

impl<P: Partition, T: Piece<P::Vector>, L> Tree<P, T, L> {
    /// Measures the tree.
    pub fn figures(&self) -> Figures {
        let depths = self.descend().filter(|(child, _)| matches!(child, Child::Leaf(_)));
        let (max_depth, total) = depths.fold((0, 0), |(max, sum), (_, d)| (d.max(max), sum + d));
        Figures {
            pieces: self.pieces.len(),
            nodes: self.nodes.len(),
            leaves: self.leaves.len(),
            max_depth,
            mean_depth: total as f64 / self.leaves.len() as f64,
            neighbour_distance: neighbour_distance(
                self.descend().map(|(child, depth)| (depth, self.pieces_at(child))),
            ),
        }
    }
}

/// [`Figures::neighbour_distance`], from the depth and pieces of each node and leaf in order.
pub(crate) fn neighbour_distance<'a, V: Vector, T: Piece<V> + 'a>(
    holders: impl Iterator<Item = (usize, &'a [T])>,
) -> f64 {
    let mut ancestry = Ancestry::default();
    let (mut corners, mut holder_of) = (Vec::new(), Vec::new());
    for (depth, pieces) in holders {
        let holder = ancestry.push(depth);
        for piece in pieces {
            // Adding zero gives both zeros the same bits.
            let bits =
                piece.corners().iter().map(|at| (at.to_3d() + 0.0).to_array().map(f64::to_bits));
            corners.extend(bits.map(|bits| (bits, holder_of.len() as u32)));
            holder_of.push(holder);
        }
    }
    corners.par_sort_unstable();
    corners.dedup();
    let mut pairs = Vec::new();
    for sharers in corners.chunk_by(|a, b| a.0 == b.0) {
        for (rank, &(_, a)) in sharers.iter().enumerate() {
            let later = sharers[rank + 1..].iter().take(MAX_NEIGHBOURS);
            pairs.extend(later.map(|&(_, b)| u64::from(a) << 32 | u64::from(b)));
        }
    }
    pairs.par_sort_unstable();
    pairs.dedup();
    let distance = |pair: &u64| {
        ancestry.distance(holder_of[(pair >> 32) as usize], holder_of[*pair as u32 as usize])
    };
    pairs.iter().map(distance).map(u64::from).sum::<u64>() as f64 / pairs.len().max(1) as f64
}

/// Distances in a tree whose members are numbered parent first, in logarithmic time however deep
/// it is. The jumps are those of Myers, "An applicative random-access stack" (1983).
#[derive(Default)]
struct Ancestry {
    members: Vec<Links>,
    path: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Links {
    depth: u32,
    parent: u32,
    jump: u32,
}

impl Ancestry {
    /// Adds the next member, and returns its number.
    fn push(&mut self, depth: usize) -> u32 {
        self.path.truncate(depth);
        let parent = self.path.last().copied().unwrap_or(0);
        let jump = self.members.get(parent as usize).map_or(0, |above| {
            let once = self.member(above.jump);
            let even = above.depth - once.depth == once.depth - self.member(once.jump).depth;
            if even { once.jump } else { parent }
        });
        let number = self.members.len() as u32;
        self.members.push(Links { depth: depth as u32, parent, jump });
        self.path.push(number);
        number
    }

    fn member(&self, number: u32) -> Links {
        self.members[number as usize]
    }

    /// The edges between two members. Their common ancestor is the later one's first that is not
    /// numbered after the earlier one.
    fn distance(&self, earlier: u32, later: u32) -> u32 {
        let mut common = later;
        while common > earlier {
            let Links { parent, jump, .. } = self.member(common);
            common = if jump > earlier { jump } else { parent };
        }
        self.member(earlier).depth + self.member(later).depth - 2 * self.member(common).depth
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_agree_with_comparing_whole_paths() {
        let mut rng = fastrand::Rng::with_seed(3);
        let (mut ancestry, mut paths) = (Ancestry::default(), Vec::new());
        let mut depth = 0;
        for _ in 0..300 {
            ancestry.push(depth);
            paths.push(ancestry.path.clone());
            depth = if rng.u8(..8) == 0 { rng.usize(depth / 2..=depth) + 1 } else { depth + 1 };
        }
        for (later, b) in paths.iter().enumerate() {
            for (earlier, a) in paths[..=later].iter().enumerate() {
                let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
                let expected = (a.len() + b.len() - 2 * shared) as u32;
                assert_eq!(ancestry.distance(earlier as u32, later as u32), expected);
            }
        }
    }
}
