//! Choosing splitters, for any kind of geometry.
//!
//! Candidates are ranked by cuts made per unit of progress. With more effort, the best few are
//! each grown into a whole subtree and judged by the result: the pilot method of Duin and Voß.

use drova_geom::Tally;

use crate::build::{Branch, MAX_PIECES};
use crate::{Step, WorkingSet};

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

/// How splitters are chosen.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Search {
    /// How hard to look.
    pub effort: Effort,
    /// Walls, by index, to split on before any other and in this order. A piece keeps the rank of
    /// the wall it was cut from.
    pub splitter_order: Vec<usize>,
}

impl Search {
    /// The place of each of `count` sources in the splitter order, or `u32::MAX`. Empty if there
    /// is no order.
    pub(crate) fn ranks(&self, count: usize) -> Vec<u32> {
        let mut ranks = vec![u32::MAX; if self.splitter_order.is_empty() { 0 } else { count }];
        for (rank, &source) in self.splitter_order.iter().enumerate().rev() {
            if let Some(slot) = ranks.get_mut(source) {
                *slot = rank as u32;
            }
        }
        ranks
    }
}

/// A splitter that would make progress, and what it would do.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    /// Means something to the [`Soup`] alone.
    pub splitter: u32,
    pub tally: Tally,
    /// The weight of what lies on the splitter.
    pub on: f32,
}

/// What a node costs, in cuts. More gives shallower trees with more pieces.
const NODE_COST: f32 = 0.7;

/// The progress made by putting a whole set on the splitter. An even split makes a quarter.
const ON_PROGRESS: f32 = 0.5;

/// The candidates tallied at each node of a trial: one vector of them.
const TRIAL_BREADTH: u16 = 16;

impl Candidate {
    /// Cuts per unit of progress. Progress is the share of pairs that the splitter parts.
    #[inline]
    fn cost(&self) -> f32 {
        let Tally { front, back, cut, grazed, .. } = self.tally;
        let (front, back) = (front + self.on, back + self.on);
        let all = front + back;
        (cut + grazed + NODE_COST) * all * all / (front * back + ON_PROGRESS * self.on * all)
    }
}

/// Loose walls or polygons in one convex region, which leave the choice of splitter to a search.
pub(crate) trait Soup: Sized + Send {
    type Partition: crate::Partition;
    type Piece: crate::Piece<<Self::Partition as crate::Partition>::Vector>;
    type Label: Send;
    type Scratch: Default;

    fn size(&self) -> usize;

    fn duplicate(&self, scratch: &mut Self::Scratch) -> Self;

    /// Offers about `breadth` candidates, or none if the soup is ready to be a leaf.
    fn survey(&mut self, breadth: usize, scratch: &mut Self::Scratch, offers: &mut Vec<Candidate>);

    fn divide(
        self,
        splitter: u32,
        scratch: &mut Self::Scratch,
        settled: &mut Vec<Self::Piece>,
    ) -> (Self::Partition, [Self; 2]);

    fn into_leaf(self, scratch: &mut Self::Scratch, settled: &mut Vec<Self::Piece>) -> Self::Label;
}

/// A [`Soup`] and the effort to spend on it.
pub(crate) struct Seeker<S> {
    soup: S,
    /// How many candidates are tallied at each node.
    breadth: u16,
    /// How many of the best are grown in full.
    trials: u16,
}

pub(crate) struct Workspace<S: Soup> {
    soup: S::Scratch,
    offers: Vec<Candidate>,
    trial: Branch<Seeker<S>>,
}

impl<S: Soup> Default for Workspace<S> {
    fn default() -> Self {
        Self { soup: S::Scratch::default(), offers: Vec::new(), trial: Branch::default() }
    }
}

impl<S: Soup> Seeker<S> {
    pub fn new(soup: S, search: &Search) -> Self {
        let (breadth, trials) = match search.effort {
            Effort::Fast => (8, 1),
            Effort::Normal => (32, 1),
            Effort::Best => (512, 6),
        };
        Self { soup, breadth, trials }
    }

    fn choose(&mut self, work: &mut Workspace<S>) -> Option<u32> {
        work.offers.clear();
        self.soup.survey(self.breadth.into(), &mut work.soup, &mut work.offers);
        if self.trials == 1 || work.offers.len() < 2 {
            let costs = work.offers.iter().map(|offer| (offer.cost().to_bits(), offer.splitter));
            return costs.min().map(|(_, splitter)| splitter);
        }
        let mut shortlist = std::mem::take(&mut work.offers);
        shortlist.sort_by_cached_key(|offer| offer.cost().to_bits());
        // Equal tallies nearly always mean the same plane.
        shortlist.dedup_by_key(|offer| offer.tally);
        let (mut best, mut fewest) = (shortlist[0].splitter, MAX_PIECES);
        for offer in shortlist.iter().take(self.trials.into()) {
            let pieces = self.try_out(offer.splitter, fewest, work);
            if pieces < fewest {
                (best, fewest) = (offer.splitter, pieces);
            }
        }
        work.offers = shortlist;
        Some(best)
    }

    /// The pieces in a subtree grown quickly from `splitter`, or some number above `budget`.
    fn try_out(&self, splitter: u32, budget: usize, work: &mut Workspace<S>) -> usize {
        let mut trial = std::mem::take(&mut work.trial);
        trial.pieces.clear();
        let soup = self.soup.duplicate(&mut work.soup);
        let (_, halves) = soup.divide(splitter, &mut work.soup, &mut trial.pieces);
        let mut pieces = trial.pieces.len();
        for soup in halves {
            let quick = Self { soup, breadth: TRIAL_BREADTH, trials: 1 };
            trial.grow(quick, work, budget.saturating_sub(pieces), |_, back| Ok(back));
            pieces += trial.pieces.len();
        }
        work.trial = trial;
        pieces
    }
}

impl<S: Soup> WorkingSet for Seeker<S> {
    type Partition = S::Partition;
    type Piece = S::Piece;
    type Label = S::Label;
    type Scratch = Workspace<S>;

    fn size(&self) -> usize {
        self.soup.size()
    }

    fn step(mut self, work: &mut Workspace<S>, settled: &mut Vec<S::Piece>) -> Step<Self> {
        let Some(splitter) = self.choose(work) else {
            return Step::Leaf(self.soup.into_leaf(&mut work.soup, settled));
        };
        let Self { soup, breadth, trials } = self;
        let (partition, halves) = soup.divide(splitter, &mut work.soup, settled);
        Step::Node(partition, halves.map(|soup| Self { soup, breadth, trials }))
    }
}
