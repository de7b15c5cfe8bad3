//! Choosing splitters, for any kind of geometry.
//!
//! Candidates are ranked by a guess at their cost. With more effort, the best few are each grown
//! into a whole subtree and judged by the result: the pilot method of Duin and Voß.

use std::cmp::Ordering;

use drova_geom::Tally;
use drova_report::Progress;

use crate::build::{Branch, MAX_PIECES};

use crate::criteria::Rates;
use crate::figures::neighbour_distance;
use crate::{BuildError, Criterion, Effort, Figures, Search, Step, Tree, WorkingSet};

/// The largest soup for which trials hold trials of their own.
const TINY: usize = 24;

/// How far the search at each node goes.
#[derive(Clone, Copy)]
struct Reach {
    /// How many candidates are tallied.
    breadth: u16,
    /// How many of the best are grown in full, and how far each of those searches.
    trials: Option<(u16, &'static Reach)>,
}

impl Reach {
    const THOROUGH: Self = Self { breadth: 512, trials: Some((6, &Self::guess(16))) };
    const NESTED: Self = Self {
        breadth: 512,
        trials: Some((16, &Self { breadth: 64, trials: Some((16, &Self::guess(16))) })),
    };
    const SEVERAL: [Self; 3] = [Self::guess(32), Self::guess(64), Self::guess(128)];

    const fn guess(breadth: u16) -> Self {
        Self { breadth, trials: None }
    }
}

/// A splitter that would make progress, and what it would do.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<S> {
    pub splitter: S,
    /// The wall or polygon that it comes from, or `u32::MAX`.
    pub source: u32,
    pub tally: Tally,
}

/// Loose walls or polygons in one convex region, which leave the choice of splitter to a search.
pub(crate) trait Soup: Sized + Send {
    const RATES: Rates;

    type Splitter: Copy;
    type Partition: crate::Partition;
    type Piece: crate::Piece<<Self::Partition as crate::Partition>::Vector>;
    type Label: Send;
    type Scratch: Default;

    fn size(&self) -> usize;

    fn duplicate(&self, scratch: &mut Self::Scratch) -> Self;

    /// Returns a splitter if there is no choice. Otherwise offers about `breadth` candidates, or
    /// none if the soup is ready to be a leaf.
    fn survey(
        &mut self,
        breadth: usize,
        scratch: &mut Self::Scratch,
        offers: &mut Vec<Candidate<Self::Splitter>>,
    ) -> Option<Self::Splitter>;

    fn divide(
        self,
        splitter: Self::Splitter,
        scratch: &mut Self::Scratch,
        settled: &mut Vec<Self::Piece>,
    ) -> (Self::Partition, [Self; 2]);

    fn into_leaf(self, scratch: &mut Self::Scratch, settled: &mut Vec<Self::Piece>) -> Self::Label;
}

/// `count` places spread evenly over `0..len`, or all of them if there are no more.
pub(crate) fn sample(len: usize, count: usize) -> impl Iterator<Item = usize> + Clone {
    let stride = if len > count { ((len as u64) << 16) / count.max(1) as u64 } else { 1 << 16 };
    (0..count.min(len) as u64).map(move |pick| ((pick * stride + stride / 2) >> 16) as usize)
}

/// The best tree that `search` finds for the soup.
pub(crate) fn best_tree<S: Soup>(
    soup: S,
    search: &Search,
    progress: Progress<'_>,
) -> Result<SoupTree<S>, BuildError> {
    let attempts = search.attempts(soup.size());
    let copies: Vec<_> =
        attempts[1..].iter().map(|_| soup.duplicate(&mut S::Scratch::default())).collect();
    let mut trees = copies.into_iter().chain([soup]).zip(&attempts).map(|(soup, &reach)| {
        let pace = Pace { search, reach, free_depth: 0 };
        Tree::build(Seeker { soup, pace }, progress.part(1, attempts.len()))
    });
    let mut best = trees.next().expect("there is always an attempt")?;
    let mut figures = None;
    for tree in trees {
        let tree = tree?;
        let outcome = Outcome::from(tree.figures());
        if search.by_outcome(&outcome, figures.get_or_insert_with(|| best.figures().into())).is_lt()
        {
            (best, figures) = (tree, Some(outcome));
        }
    }
    Ok(best)
}

type SoupTree<S> = Tree<<S as Soup>::Partition, <S as Soup>::Piece, <S as Soup>::Label>;

/// A [`Soup`], and how to search it.
struct Seeker<'a, S> {
    soup: S,
    pace: Pace<'a>,
}

#[derive(Clone, Copy)]
struct Pace<'a> {
    search: &'a Search,
    reach: Reach,
    /// A depth that the whole tree is expected to need anyway, counted from here.
    free_depth: u32,
}

struct Workspace<'a, S: Soup> {
    soup: S::Scratch,
    offers: Vec<Candidate<S::Splitter>>,
    trial: Branch<Seeker<'a, S>>,
}

impl<S: Soup> Default for Workspace<'_, S> {
    fn default() -> Self {
        Self { soup: S::Scratch::default(), offers: Vec::new(), trial: Branch::default() }
    }
}

/// What came of a trial, or of a whole build.
#[derive(Clone, Copy)]
struct Outcome {
    source: u32,
    pieces: usize,
    nodes: usize,
    depth: u32,
    neighbour_distance: f64,
}

impl From<Figures> for Outcome {
    fn from(Figures { pieces, nodes, max_depth, neighbour_distance, .. }: Figures) -> Self {
        Self { source: 0, pieces, nodes, depth: max_depth as u32, neighbour_distance }
    }
}

impl Search {
    /// The reach of each whole tree to build. One unlucky splitter can spoil a measure that guesses
    /// do not see, so a caller who names one gets the best of several trees.
    fn attempts(&self, size: usize) -> Vec<Reach> {
        // Only the caller knows what a whole tree costs by their own measure.
        let has_own_cost = self.cost.is_some();
        match (self.effort, self.first_criterion()) {
            (Effort::Fast, _) | (_, Criterion::InputOrder) => vec![Reach::guess(8)],
            (Effort::Normal, criterion) if has_own_cost || criterion == Criterion::Balanced => {
                vec![Reach::guess(32)]
            }
            (Effort::Normal, _) => Reach::SEVERAL.into(),
            (Effort::Best, _) if has_own_cost => vec![Reach::guess(512)],
            (Effort::Best, _) if size <= TINY => vec![Reach::NESTED],
            (Effort::Best, Criterion::Balanced) => vec![Reach::THOROUGH],
            (Effort::Best, _) => [&[Reach::THOROUGH], &Reach::SEVERAL[..]].concat(),
        }
    }

    /// Orders candidates by guesswork, best first.
    #[inline(always)]
    fn by_guess<S: Soup>(
        &self,
        (cost, a): (f32, &Candidate<S::Splitter>),
        (other, b): (f32, &Candidate<S::Splitter>),
    ) -> Ordering {
        cost.total_cmp(&other).then_with(|| self.by_criteria::<S>(a, b))
    }

    #[inline(never)]
    fn by_criteria<S: Soup>(
        &self,
        a: &Candidate<S::Splitter>,
        b: &Candidate<S::Splitter>,
    ) -> Ordering {
        let by = |criterion: &Criterion| {
            criterion.cost(&S::RATES, &a.tally, a.source).total_cmp(&criterion.cost(
                &S::RATES,
                &b.tally,
                b.source,
            ))
        };
        self.criteria.iter().map(by).fold(Ordering::Equal, Ordering::then)
    }

    /// Orders outcomes, best first.
    fn by_outcome(&self, a: &Outcome, b: &Outcome) -> Ordering {
        let by = |criterion: &Criterion| match criterion {
            Criterion::Balanced | Criterion::Size => a.pieces.cmp(&b.pieces),
            Criterion::Depth => a.depth.cmp(&b.depth),
            Criterion::Locality => a.neighbour_distance.total_cmp(&b.neighbour_distance),
            Criterion::InputOrder => a.source.cmp(&b.source),
        };
        let order = self.criteria.iter().map(by).fold(Ordering::Equal, Ordering::then);
        order.then((a.pieces, a.nodes).cmp(&(b.pieces, b.nodes)))
    }
}

impl<'a, S: Soup> Seeker<'a, S> {
    fn choose(&mut self, work: &mut Workspace<'a, S>) -> Option<S::Splitter> {
        let Pace { search, reach: Reach { breadth, trials }, .. } = self.pace;
        work.offers.clear();
        let forced = self.soup.survey(breadth.into(), &mut work.soup, &mut work.offers);
        if forced.is_some() {
            return forced;
        }
        let criterion = search.first_criterion();
        let cost = |offer: &Candidate<_>| match &search.cost {
            Some(cost) => cost.0(&offer.tally),
            None => criterion.cost(&S::RATES, &offer.tally, offer.source),
        };
        let Some((trials, &reach)) = trials.filter(|_| work.offers.len() > 1) else {
            let costed = work.offers.iter().map(|offer| (cost(offer), offer));
            return costed
                .min_by(|&a, &b| search.by_guess::<S>(a, b))
                .map(|(_, offer)| offer.splitter);
        };
        let mut shortlist = std::mem::take(&mut work.offers);
        shortlist.sort_by(|a, b| search.by_guess::<S>((cost(a), a), (cost(b), b)));
        if shortlist.len() > trials.into() {
            // Equal tallies usually mean the same plane.
            shortlist.dedup_by_key(|offer| offer.tally);
            shortlist.truncate(trials.into());
        }
        let splitter = self.best_on_trial(&shortlist, reach, work);
        work.offers = shortlist;
        splitter
    }

    fn best_on_trial(
        &mut self,
        shortlist: &[Candidate<S::Splitter>],
        reach: Reach,
        work: &mut Workspace<'a, S>,
    ) -> Option<S::Splitter> {
        let search = self.pace.search;
        let counts_pieces =
            matches!(search.first_criterion(), Criterion::Balanced | Criterion::Size);
        let mut best: Option<(Outcome, S::Splitter)> = None;
        for offer in shortlist {
            let budget = best.filter(|_| counts_pieces).map_or(MAX_PIECES, |(best, _)| best.pieces);
            let outcome = self.try_out(offer, reach, budget, work);
            if best.is_none_or(|(best, _)| search.by_outcome(&outcome, &best).is_lt()) {
                best = Some((outcome, offer.splitter));
            }
        }
        let (outcome, splitter) = best?;
        self.pace.free_depth = outcome.depth;
        Some(splitter)
    }

    /// Grows a subtree from a candidate, giving up beyond `budget` pieces.
    fn try_out(
        &self,
        offer: &Candidate<S::Splitter>,
        reach: Reach,
        budget: usize,
        work: &mut Workspace<'a, S>,
    ) -> Outcome {
        let mut trial = std::mem::take(&mut work.trial);
        let pace = Pace { reach, ..self.pace };
        let quick = Self { soup: self.soup.duplicate(&mut work.soup), pace };
        trial.restart(|settled| quick.divide(offer.splitter, work, settled));
        trial.grow(work, budget, |_, back| Ok(back));
        let needs = |criterion| self.pace.search.criteria.contains(&criterion);
        let depths = || trial.holders().map(|(depth, _)| depth as u32);
        let outcome = Outcome {
            source: offer.source,
            pieces: trial.pieces.len(),
            nodes: trial.len() / 2,
            depth: if needs(Criterion::Depth) {
                depths().fold(pace.free_depth, u32::max)
            } else {
                0
            },
            neighbour_distance: if needs(Criterion::Locality) {
                neighbour_distance(trial.holders())
            } else {
                0.0
            },
        };
        work.trial = trial;
        outcome
    }

    fn divide(
        self,
        splitter: S::Splitter,
        work: &mut Workspace<'a, S>,
        settled: &mut Vec<S::Piece>,
    ) -> Step<Self> {
        let pace = Pace { free_depth: self.pace.free_depth.saturating_sub(1), ..self.pace };
        let (partition, [front, back]) = self.soup.divide(splitter, &mut work.soup, settled);
        Step::Node(partition, [Self { soup: front, pace }, Self { soup: back, pace }])
    }
}

impl<'a, S: Soup> WorkingSet for Seeker<'a, S> {
    type Partition = S::Partition;
    type Piece = S::Piece;
    type Label = S::Label;
    type Scratch = Workspace<'a, S>;

    fn size(&self) -> usize {
        self.soup.size()
    }

    fn step(mut self, work: &mut Self::Scratch, settled: &mut Vec<S::Piece>) -> Step<Self> {
        match self.choose(work) {
            Some(splitter) => self.divide(splitter, work, settled),
            None => Step::Leaf(self.soup.into_leaf(&mut work.soup, settled)),
        }
    }
}
