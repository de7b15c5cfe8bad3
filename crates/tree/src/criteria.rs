//! What makes one tree better than another, and one splitter.

use std::fmt;
use std::sync::Arc;

use drova_geom::Tally;

/// How hard to look for a good tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Few candidates at each node.
    Fast,
    /// Enough candidates for a good tree.
    #[default]
    Normal,
    /// Tries the best candidates out in full. Tens of times slower.
    Best,
}

/// What a tree should be good at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Criterion {
    /// Few pieces, in a tree that is not much deeper than it need be.
    #[default]
    Balanced,
    /// The fewest pieces.
    Size,
    /// The shortest longest path.
    Depth,
    /// Pieces that touch lie close together in the tree.
    Locality,
    /// Split on the walls or polygons in the order given, and on no other plane.
    InputOrder,
}

/// A caller's own measure of a splitter, from estimates of what it would do. The lowest wins.
#[derive(Clone)]
pub struct Cost(pub(crate) Arc<dyn Fn(&Tally) -> f32 + Send + Sync>);

impl Cost {
    /// Wraps a function.
    pub fn new(cost: impl Fn(&Tally) -> f32 + Send + Sync + 'static) -> Self {
        Self(Arc::new(cost))
    }
}

impl fmt::Debug for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cost")
    }
}

/// How splitters are chosen.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Search {
    /// How hard to look.
    pub effort: Effort,
    /// What the tree should be good at; each breaks the ties of those before. None is balanced.
    pub criteria: Vec<Criterion>,
    /// Ranks splitters ahead of the criteria, which then only break its ties.
    pub cost: Option<Cost>,
    /// Walls or polygons, by index, to split on before any other and in this order. A piece keeps
    /// the rank of what it was cut from.
    pub splitter_order: Vec<usize>,
}

impl Search {
    pub(crate) fn first_criterion(&self) -> Criterion {
        self.criteria.first().copied().unwrap_or_default()
    }

    /// The place of each of `count` sources in the splitter order, or `u32::MAX`. Empty if there
    /// is no order.
    pub(crate) fn ranks(&self, count: usize) -> Vec<u32> {
        let given = self.splitter_order.len() as u32;
        let mut ranks = match self.first_criterion() {
            Criterion::InputOrder => (given..given + count as u32).collect(),
            _ if given > 0 => vec![u32::MAX; count],
            _ => Vec::new(),
        };
        for (rank, &source) in self.splitter_order.iter().enumerate().rev() {
            if let Some(slot) = ranks.get_mut(source) {
                *slot = rank as u32;
            }
        }
        ranks
    }
}

/// The weights that suit one kind of geometry.
pub(crate) struct Weights {
    /// What a node costs, in cuts, by each criterion. More gives shallower trees with more pieces.
    pub size_node: f32,
    pub balanced_node: f32,
    pub locality_node: f32,
    /// The progress made by putting a whole set on the splitter. An even split makes a quarter.
    pub on_progress: f32,
}

impl Weights {
    /// A polygon's own plane takes a node sooner or later. Other costs of a node are added per set.
    pub const POLYGONS: Self =
        Self { size_node: 0.02, balanced_node: 0.05, locality_node: 30.0, on_progress: 0.5 };
    /// A cut parts just one pair of neighbours, so shorter paths are worth few cuts.
    pub const WALLS: Self =
        Self { size_node: 0.25, balanced_node: 0.7, locality_node: 1.5, on_progress: 0.5 };
    /// A plane that is put off must be used again on each side, and formats limit nodes.
    pub const SOLIDS: Self =
        Self { size_node: 0.1, balanced_node: 0.3, locality_node: 8.0, on_progress: 3.0 };
}

/// What a cut adds to the larger side, when depth counts: its pieces tend to be cut again.
const DEPTH_CUT: f32 = 0.2;

impl Criterion {
    /// A guess at how badly a splitter serves the criterion. `source` is its wall or polygon.
    #[inline]
    pub(crate) fn cost(self, weights: &Weights, tally: &Tally, source: u32) -> f32 {
        match self {
            Self::Balanced => cuts_for_progress(tally, weights.balanced_node, weights),
            Self::Size => cuts_for_progress(tally, weights.size_node, weights),
            Self::Locality => cuts_for_progress(tally, weights.locality_node, weights),
            Self::Depth => tally.front.max(tally.back) + DEPTH_CUT * tally.cut,
            Self::InputOrder => source as f32,
        }
    }
}

/// Cuts per unit of progress, which is the share of pairs that the splitter parts.
#[inline]
fn cuts_for_progress(tally: &Tally, node: f32, weights: &Weights) -> f32 {
    let Tally { front, back, on, cut, grazed, .. } = *tally;
    let (front, back) = (front + on, back + on);
    let all = front + back;
    (cut + grazed + node) * all * all / (front * back + weights.on_progress * on * all)
}
