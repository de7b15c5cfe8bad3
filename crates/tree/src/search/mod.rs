//! Choosing splitters, for any kind of geometry.
//!
//! Candidates are ranked by a guess at their cost. With more effort, the best few are each grown
//! into a whole subtree and judged by the result: the pilot method of Duin and Voß.

mod attempts;

use std::cmp::Ordering;

use drova_geom::Tally;
use drova_report::{Cancelled, Progress};

pub(crate) use self::attempts::{best_tree, best_tree_of_rivals};
use crate::build::MAX_PIECES;
use crate::criteria::Weights;
use crate::figures::neighbour_distance;
use crate::subtree::{Pending, Subtree};
use crate::{BuildError, Criterion, Partition, Piece, Search, Step, Tree, WorkingSet};

/// How far the search at each node goes.
#[derive(Clone, Copy)]
struct SearchWidth {
    /// How many candidates are tallied.
    breadth: u16,
    /// How many of the best are grown in full, and how far each of those searches.
    trials: Option<(u16, &'static SearchWidth)>,
}

impl SearchWidth {
    const THOROUGH: Self = Self { breadth: 512, trials: Some((6, &Self::guess(16))) };
    const NESTED: Self = Self {
        breadth: 512,
        trials: Some((16, &Self { breadth: 64, trials: Some((16, &Self::guess(16))) })),
    };
    const USUAL: Self = Self::guess(32);
    const WIDE: Self = Self::guess(128);
    const SEVERAL: [Self; 3] = [Self::USUAL, Self::guess(64), Self::WIDE];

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

/// The walls, polygons or faces in one convex region, which leave the choice of splitter to a search.
pub(crate) trait Splittable: Sized + Send {
    const WEIGHTS: Weights;

    type Splitter: Copy + Send;
    type Partition: Partition;
    type Piece: Piece<<Self::Partition as Partition>::Vector>;
    type Label: Send;
    type Scratch: Default;

    /// A guess at how badly a candidate serves a criterion.
    #[inline]
    fn guess(criterion: Criterion, candidate: &Candidate<Self::Splitter>) -> f32 {
        criterion.cost(&Self::WEIGHTS, &candidate.tally, candidate.source)
    }

    fn size(&self) -> usize;

    /// As [`WorkingSet::room`].
    fn room(&self) -> usize {
        usize::MAX
    }

    fn duplicate(&self, scratch: &mut Self::Scratch) -> Self;

    /// Returns a splitter if there is no choice. Otherwise adds about `breadth` candidates, or
    /// none if the set is ready to be a leaf.
    fn find_splitters(
        &mut self,
        breadth: usize,
        scratch: &mut Self::Scratch,
        candidates: &mut Vec<Candidate<Self::Splitter>>,
    ) -> Option<Self::Splitter>;

    fn divide(
        self,
        splitter: Self::Splitter,
        scratch: &mut Self::Scratch,
        stored: &mut Vec<Self::Piece>,
    ) -> (Self::Partition, [Self; 2]);

    fn into_leaf(self, scratch: &mut Self::Scratch, stored: &mut Vec<Self::Piece>) -> Self::Label;
}

/// `count` places spread evenly over `0..len`, or all of them if there are no more.
pub(crate) fn sample(len: usize, count: usize) -> impl Iterator<Item = usize> + Clone {
    let stride = if len > count { ((len as u64) << 16) / count.max(1) as u64 } else { 1 << 16 };
    (0..count.min(len) as u64).map(move |pick| ((pick * stride + stride / 2) >> 16) as usize)
}

/// Keeps a [`sample`] of a list.
pub(crate) fn keep_sample<T: Copy>(list: &mut Vec<T>, count: usize) {
    sample(list.len(), count).enumerate().for_each(|(pick, at)| list[pick] = list[at]);
    list.truncate(count);
}

/// The splitters that a set might have, the most promising first.
pub(crate) fn shortlist<S: Splittable>(set: &mut S, search: &Search) -> Vec<S::Splitter> {
    let (breadth, mut candidates) = (SearchWidth::WIDE.breadth.into(), Vec::new());
    if let Some(forced) = set.find_splitters(breadth, &mut S::Scratch::default(), &mut candidates) {
        return vec![forced];
    }
    let cost = |candidate: &Candidate<_>| search.guess::<S>(candidate);
    candidates.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    candidates.dedup_by_key(|candidate| candidate.tally);
    candidates.into_iter().map(|candidate| candidate.splitter).collect()
}

/// A tree that starts with this splitter, and goes on by guesses.
pub(crate) fn tree_from<S: Splittable>(
    set: S,
    first: S::Splitter,
    search: &Search,
    progress: Progress<'_>,
) -> Result<TreeOf<S>, BuildError> {
    let width = SearchWidth::USUAL;
    let state = SearchState { search, progress: &progress, width, free_depth: 0 };
    Tree::build(SearchedSet { set, state, forced: Some(first) }, progress)
}

type TreeOf<S> =
    Tree<<S as Splittable>::Partition, <S as Splittable>::Piece, <S as Splittable>::Label>;

/// A [`Splittable`], and how to search it.
struct SearchedSet<'a, S: Splittable> {
    set: S,
    state: SearchState<'a>,
    /// The splitter that is on trial here.
    forced: Option<S::Splitter>,
}

#[derive(Clone, Copy)]
struct SearchState<'a> {
    search: &'a Search,
    progress: &'a Progress<'a>,
    width: SearchWidth,
    /// A depth that the whole tree is expected to need anyway, counted from here.
    free_depth: u32,
}

struct SearchScratch<'a, S: Splittable> {
    set: S::Scratch,
    candidates: Vec<Candidate<S::Splitter>>,
    trial: Subtree<SearchedSet<'a, S>>,
}

impl<S: Splittable> Default for SearchScratch<'_, S> {
    fn default() -> Self {
        Self { set: S::Scratch::default(), candidates: Vec::new(), trial: Subtree::default() }
    }
}

/// What came of a trial, or of a whole build.
#[derive(Clone, Copy, Default)]
struct TreeScore {
    source: u32,
    pieces: usize,
    nodes: usize,
    depth: u32,
    neighbour_distance: f64,
}

impl Search {
    /// A guess at what a splitter costs.
    #[inline]
    fn guess<S: Splittable>(&self, candidate: &Candidate<S::Splitter>) -> f32 {
        match &self.cost {
            Some(cost) => cost.0(&candidate.tally),
            None => S::guess(self.first_criterion(), candidate),
        }
    }

    /// Orders candidates that cost the same, best first.
    #[inline(never)]
    fn by_criteria<S: Splittable>(
        &self,
        a: &Candidate<S::Splitter>,
        b: &Candidate<S::Splitter>,
    ) -> Ordering {
        let by = |criterion: &Criterion| {
            let [a, b] = [a, b].map(|own| S::guess(*criterion, own));
            a.total_cmp(&b)
        };
        self.criteria.iter().map(by).fold(Ordering::Equal, Ordering::then)
    }

    /// Orders scores, best first.
    fn by_score(&self, a: &TreeScore, b: &TreeScore) -> Ordering {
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

impl<'a, S: Splittable> SearchedSet<'a, S> {
    fn choose(&mut self, scratch: &mut SearchScratch<'a, S>) -> Option<S::Splitter> {
        let SearchState { search, width: SearchWidth { breadth, trials }, .. } = self.state;
        scratch.candidates.clear();
        let forced =
            self.set.find_splitters(breadth.into(), &mut scratch.set, &mut scratch.candidates);
        if forced.is_some() {
            return forced;
        }
        let cost = |candidate: &Candidate<_>| search.guess::<S>(candidate);
        let by_guess = |(own, a): (f32, &_), (other, b): (f32, &_)| {
            own.total_cmp(&other).then_with(|| search.by_criteria::<S>(a, b))
        };
        let Some((trials, &width)) = trials.filter(|_| scratch.candidates.len() > 1) else {
            let costed = scratch.candidates.iter().map(|candidate| (cost(candidate), candidate));
            return Some(costed.min_by(|&a, &b| by_guess(a, b))?.1.splitter);
        };
        let mut shortlist = std::mem::take(&mut scratch.candidates);
        shortlist.sort_by(|a, b| by_guess((cost(a), a), (cost(b), b)));
        if shortlist.len() > trials.into() {
            // Equal tallies usually mean the same plane.
            shortlist.dedup_by_key(|candidate| candidate.tally);
            shortlist.truncate(trials.into());
        }
        let splitter = self.best_on_trial(&shortlist, width, scratch);
        scratch.candidates = shortlist;
        splitter
    }

    /// `None` if the job is cancelled, when nothing will read the tree.
    fn best_on_trial(
        &mut self,
        shortlist: &[Candidate<S::Splitter>],
        width: SearchWidth,
        scratch: &mut SearchScratch<'a, S>,
    ) -> Option<S::Splitter> {
        let search = self.state.search;
        let counts_pieces =
            matches!(search.first_criterion(), Criterion::Balanced | Criterion::Size);
        let mut best: Option<(TreeScore, S::Splitter)> = None;
        for candidate in shortlist {
            let budget = best.filter(|_| counts_pieces).map_or(MAX_PIECES, |(best, _)| best.pieces);
            let score = self.try_out(candidate, width, budget, scratch).ok()?;
            if best.is_none_or(|(best, _)| search.by_score(&score, &best).is_lt()) {
                best = Some((score, candidate.splitter));
            }
        }
        let (score, splitter) = best?;
        self.state.free_depth = score.depth;
        Some(splitter)
    }

    /// Grows a subtree from a candidate, giving up beyond `budget` pieces.
    fn try_out(
        &self,
        candidate: &Candidate<S::Splitter>,
        width: SearchWidth,
        budget: usize,
        scratch: &mut SearchScratch<'a, S>,
    ) -> Result<TreeScore, Cancelled> {
        let (mut trial, state) =
            (std::mem::take(&mut scratch.trial), SearchState { width, ..self.state });
        let set = self.set.duplicate(&mut scratch.set);
        trial.restart(Self { set, state, forced: Some(candidate.splitter) });
        let fits = |trial: &Subtree<Self>| trial.pieces.len() <= budget;
        trial.grow(scratch, fits, *state.progress, |_, back| Pending::Set(back))?;
        let (source, pieces, nodes) =
            (candidate.source, trial.pieces.len(), trial.records.len() / 2);
        let mut score = TreeScore { source, pieces, nodes, ..TreeScore::default() };
        if state.search.criteria.contains(&Criterion::Depth) {
            score.depth = trial.holders().map(|(at, _)| at as u32).fold(state.free_depth, u32::max);
        }
        if state.search.criteria.contains(&Criterion::Locality) {
            score.neighbour_distance = neighbour_distance(trial.holders());
        }
        scratch.trial = trial;
        Ok(score)
    }
}

impl<'a, S: Splittable> WorkingSet for SearchedSet<'a, S> {
    type Partition = S::Partition;
    type Piece = S::Piece;
    type Label = S::Label;
    type Scratch = SearchScratch<'a, S>;

    fn size(&self) -> usize {
        self.set.size()
    }

    fn room(&self) -> usize {
        self.set.room()
    }

    fn step(mut self, scratch: &mut Self::Scratch, stored: &mut Vec<S::Piece>) -> Step<Self> {
        let Some(splitter) = self.forced.or_else(|| self.choose(scratch)) else {
            return Step::Leaf(self.set.into_leaf(&mut scratch.set, stored));
        };
        let state =
            SearchState { free_depth: self.state.free_depth.saturating_sub(1), ..self.state };
        let (partition, [front, back]) = self.set.divide(splitter, &mut scratch.set, stored);
        let child = |set| Self { set, state, forced: None };
        Step::Node(partition, [child(front), child(back)])
    }
}
