//! The search for new hints: estimate, propose a batch, build it, and keep what the build confirms.

use drova_geom::IVec3;
use rustc_hash::FxHashSet;

use super::cells::Cell;
use super::confirm::Comparison;
use super::estimate;
use super::group::Group;
use super::propose::{self, Prices, Proposal};
use super::rectangle::Rectangle;
use super::study::{Builds, Cost, Study, Trial};
use crate::tolerance::NEGLIGIBLE_FACES;
use rayon::prelude::*;

/// The first prices, in units of the faces in view over the number of cells, so that large and small
/// levels are hinted alike.
const PRICES: Prices = Prices { hint: 0.3, cut: 0.15 };

/// A smaller level is treated as if it had this many cells, and this many portals.
const SMALLEST: usize = 100;

/// Prices fall to this share after each batch, so the hints that hide most come first.
const DISCOUNT: f64 = 0.6;

/// They fall so many times. Each fall adds half as many hints again, for about 3% of the faces.
const DISCOUNTS: usize = 4;

/// The search ends once there are so many times the portals, which slows vis about tenfold.
const MOST_GROWTH: usize = 3;

/// A map with new hints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggestion {
    /// The bytes of the old map, and then a group that holds the hints, if there are any.
    pub map: Vec<u8>,
    /// How many there are.
    pub hints: usize,
    /// What it costs with them.
    pub cost: Cost,
}

struct Search<'a> {
    builds: &'a Builds<'a>,
    prices: Prices,
    discounts_left: usize,
    /// It is halved whenever a batch breaks a limit.
    largest_batch: usize,
    kept: Vec<Rectangle>,
    /// The build with those, unless there are none.
    best: Option<Trial>,
    /// The cells in which the estimate has proved wrong, by their places.
    refuted: FxHashSet<IVec3>,
}

impl Study<'_> {
    /// Searches for new hints. Item `n` is the best map after `n` tries, each of which puts a batch
    /// of hints to the test. It ends when no hint is left that is worth trying.
    pub fn suggest(&self) -> impl Iterator<Item = Suggestion> {
        let group = Group::new(self.map, self.builds.source.game);
        let suggestion = move |search: &Search<'_>| Suggestion {
            map: group.with(&search.kept),
            hints: search.kept.len(),
            cost: search.cost(),
        };
        let mut search = Search::new(&self.builds);
        let untried = suggestion(&search);
        let tried = std::iter::from_fn(move || search.try_more().then(|| suggestion(&search)));
        std::iter::once(untried).chain(tried)
    }
}

/// It identifies a cell from one build to the next.
fn place(cell: &Cell) -> IVec3 {
    cell.shape.centre().round().as_ivec3()
}

impl<'a> Search<'a> {
    fn new(builds: &'a Builds<'a>) -> Self {
        let (original, cells) = (builds.cost_of(&builds.original), builds.original.cells.all.len());
        Self {
            builds,
            prices: PRICES.times(original.faces_in_view / cells.max(SMALLEST) as f64),
            discounts_left: DISCOUNTS,
            largest_batch: usize::MAX,
            kept: Vec::new(),
            best: None,
            refuted: FxHashSet::default(),
        }
    }

    /// Puts another batch to the test, and says whether there was one.
    fn try_more(&mut self) -> bool {
        self.propose().map(|batch| self.test(batch)).is_some()
    }

    fn cost(&self) -> Cost {
        self.builds.cost_of(self.best())
    }

    fn best(&self) -> &Trial {
        self.best.as_ref().unwrap_or(&self.builds.original)
    }

    /// The next batch, unless the search is at an end.
    fn propose(&mut self) -> Option<Vec<Proposal>> {
        let Trial { level, cells } = self.best.as_ref().unwrap_or(&self.builds.original);
        let at_first = self.builds.original.cells.portals.len().max(SMALLEST);
        if cells.portals.len() >= MOST_GROWTH * at_first {
            return None;
        }
        let gains = estimate::gains(
            &level.bsp,
            cells,
            &self.builds.choosing_eyes,
            None,
            self.builds.progress,
        )
        .ok()?;
        let may_seed = |cell: usize| !self.refuted.contains(&place(&cells.all[cell]));
        loop {
            let mut batch = propose::batch(cells, &gains, may_seed, self.prices);
            batch.truncate(self.largest_batch);
            if self.discounts_left > 0 {
                self.discounts_left -= 1;
                self.prices = self.prices.times(DISCOUNT);
            } else if batch.is_empty() {
                return None;
            }
            if !batch.is_empty() {
                return Some(batch);
            }
        }
    }

    fn test(&mut self, batch: Vec<Proposal>) {
        let Some(trial) = self.build(&batch) else {
            self.largest_batch = batch.len() / 2;
            return;
        };
        let Trial { cells, .. } = self.best.as_ref().unwrap_or(&self.builds.original);
        let comparison = Comparison::new(cells, &trial.cells, &self.builds.measuring_eyes);
        let (mut confirmed, mut failed): (Vec<_>, Vec<_>) =
            batch.into_par_iter().partition(|hint| comparison.gain(&hint.cuts) > NEGLIGIBLE_FACES);
        let trial = if failed.is_empty() { Some(trial) } else { self.build(&confirmed) };

        let faces = |trial: &Trial| self.builds.cost_of(trial).faces_in_view;
        let better = trial.filter(|trial| faces(trial) < faces(self.best()));
        if better.is_none() {
            failed.append(&mut confirmed);
        }
        self.refuted.extend(failed.iter().map(|hint| place(&cells.all[hint.seed])));
        self.kept.extend(confirmed.iter().map(|hint| hint.rectangle));
        self.best = better.or(self.best.take());
    }

    fn build(&self, more: &[Proposal]) -> Option<Trial> {
        let hints = self.kept.iter().copied().chain(more.iter().map(|hint| hint.rectangle));
        self.builds.with_hints(&Vec::from_iter(hints))
    }
}
