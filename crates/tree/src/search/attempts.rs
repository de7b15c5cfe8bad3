//! Grows one or several whole trees, and keeps the best.

use drova_report::Progress;

use super::{SearchState, SearchWidth, SearchedSet, Splittable, TreeOf, TreeScore};
use crate::{BuildError, Criterion, Effort, Partition, Piece, Search, Tree};

/// The largest set for which trials hold trials of their own.
const TINY: usize = 24;

/// Two trees of a larger set may not fit in memory together, so only their scores are kept, and the
/// best is grown again.
const LARGE: usize = 1 << 19;

/// The trees that compete when a criterion is named, each by its criterion and its width. Depth and
/// locality are the most a matter of luck.
const RIVALS: [(Criterion, SearchWidth); 6] = [
    (Criterion::Balanced, SearchWidth::USUAL),
    (Criterion::Size, SearchWidth::WIDE),
    (Criterion::Depth, SearchWidth::USUAL),
    (Criterion::Depth, SearchWidth::WIDE),
    (Criterion::Locality, SearchWidth::USUAL),
    (Criterion::Locality, SearchWidth::WIDE),
];

/// The best tree that `search` finds for the set.
pub(crate) fn best_tree<S: Splittable>(
    set: S,
    search: &Search,
    progress: Progress<'_>,
) -> Result<TreeOf<S>, BuildError> {
    let attempts = search.attempts(set.size());
    let copies: Vec<_> =
        attempts[1..].iter().map(|_| set.duplicate(&mut S::Scratch::default())).collect();
    let trees = copies.into_iter().chain([set]).zip(&attempts);
    let trees =
        trees.map(|(set, &width)| grow(set, search, width, progress.part(1, attempts.len())));
    best_of(trees, |tree| search.score(tree), search, progress)
}

/// Like [`best_tree`], but a criterion that is named also judges the tree of every other criterion,
/// so none can beat it at its own measure. `set` gives the geometry, ready for a criterion.
pub(crate) fn best_tree_of_rivals<S: Splittable>(
    set: impl Fn(Criterion) -> S,
    search: &Search,
    progress: Progress<'_>,
) -> Result<TreeOf<S>, BuildError> {
    let own = search.first_criterion();
    let has_measure = matches!(own, Criterion::Size | Criterion::Depth | Criterion::Locality);
    if !has_measure || search.effort == Effort::Fast || search.cost.is_some() {
        return best_tree(set(own), search, progress);
    }
    let by = |criterion| Search { criteria: vec![criterion], ..search.clone() };
    let mut attempts = Vec::from(RIVALS.map(|(rival, width)| (by(rival), width)));
    let size = set(own).size();
    if search.effort == Effort::Best {
        attempts.insert(0, (search.clone(), search.attempts(size)[0]));
    } else if search.criteria.len() > 1 {
        attempts.insert(0, (search.clone(), SearchWidth::WIDE));
    }
    let grow = |(search, width): &(Search, SearchWidth), progress| {
        grow(set(search.first_criterion()), search, *width, progress)
    };
    if size <= LARGE {
        let trees = attempts.iter().map(|attempt| grow(attempt, progress.part(1, attempts.len())));
        return best_of(trees, |tree| search.score(tree), search, progress);
    }
    let progress = progress.part(1, attempts.len() + 1);
    let scores = attempts.iter().map(|it| Ok((it, search.score(&grow(it, progress)?))));
    grow(best_of(scores, |scored| scored.1, search, progress)?.0, progress)
}

fn grow<S: Splittable>(
    set: S,
    search: &Search,
    width: SearchWidth,
    progress: Progress<'_>,
) -> Result<TreeOf<S>, BuildError> {
    let state = SearchState { search, progress: &progress, width, free_depth: 0 };
    Tree::build(SearchedSet { set, state, forced: None }, progress)
}

/// The first of the best. A later tree that is too large merely loses.
fn best_of<T>(
    mut trees: impl Iterator<Item = Result<T, BuildError>>,
    score: impl Fn(&T) -> TreeScore,
    search: &Search,
    progress: Progress<'_>,
) -> Result<T, BuildError> {
    let mut best = trees.next().expect("there is always an attempt")?;
    let mut best_score = None;
    for tree in trees.filter(|tree| !matches!(tree, Err(BuildError::TooManyPieces))) {
        let tree = tree?;
        let to_beat = *best_score.get_or_insert_with(|| score(&best));
        progress.check()?;
        let score = score(&tree);
        if search.by_score(&score, &to_beat).is_lt() {
            (best, best_score) = (tree, Some(score));
        }
    }
    Ok(best)
}

impl Search {
    /// The width of search for each whole tree to build. One unlucky splitter can spoil a tree by a
    /// criterion that estimates miss, so a caller who names one gets the best of several trees.
    fn attempts(&self, size: usize) -> Vec<SearchWidth> {
        // Only the caller knows what a whole tree costs by their own measure.
        let has_own_cost = self.cost.is_some();
        match (self.effort, self.first_criterion()) {
            (Effort::Fast, _) | (_, Criterion::InputOrder) => vec![SearchWidth::guess(8)],
            (Effort::Normal, criterion) if has_own_cost || criterion == Criterion::Balanced => {
                vec![SearchWidth::USUAL]
            }
            (Effort::Normal, _) => SearchWidth::SEVERAL.into(),
            (Effort::Best, _) if has_own_cost => vec![SearchWidth::guess(512)],
            (Effort::Best, _) if size <= TINY => vec![SearchWidth::NESTED],
            (Effort::Best, Criterion::Balanced) => vec![SearchWidth::THOROUGH],
            (Effort::Best, _) => [&[SearchWidth::THOROUGH], &SearchWidth::SEVERAL[..]].concat(),
        }
    }

    /// Measures what the criteria ask about, as the rest may take as long as a build.
    fn score<P: Partition, T: Piece<P::Vector>, L>(&self, tree: &Tree<P, T, L>) -> TreeScore {
        let (pieces, nodes) = (tree.pieces().len(), tree.nodes().len());
        let depth = tree.descend().map(|(_, depth)| depth as u32).fold(0, u32::max);
        let mut score = TreeScore { pieces, nodes, depth, ..TreeScore::default() };
        if self.criteria.contains(&Criterion::Locality) {
            score.neighbour_distance = tree.figures().neighbour_distance;
        }
        score
    }
}
