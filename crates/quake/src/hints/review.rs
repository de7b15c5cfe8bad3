//! What a map's own hints do, and what making some of it detail would.

use std::fmt;

use drova_geom::DVec3;
use drova_report::{Code, Diagnostic};

use super::detail::{self, CostlyBrush};
use super::study::{Builds, Cost, Study, Trial};
use crate::Error;
use crate::tolerance::NEGLIGIBLE_FACES;

/// Together, the brushes that are offered as detail may add this share to the faces in view.
const MOST_LOSS: f64 = 0.05;

/// What is known of a map's brushes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// Every hint brush of the world, in the order of their lines.
    pub hints: Vec<Hint>,
    /// The structural brushes that cost vis most, hide little and seal nothing, the worst first.
    /// They are only candidates while there is no `with_detail`.
    pub could_be_detail: Vec<CostlyBrush>,
    /// What the map costs with all of those as detail, once that has been built.
    pub with_detail: Option<Cost>,
}

/// A hint brush.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hint {
    /// Its line.
    pub line: usize,
    /// Its middle.
    pub position: DVec3,
    /// How many more faces are in view without it, and what that amounts to, once that has been built.
    pub effect: Option<(f64, Verdict)>,
}

/// What a hint does for the faces in view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// There are fewer.
    Helps,
    /// There are as many.
    DoesNothing,
    /// There are more.
    Harms,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Helps => "helps",
            Self::DoesNothing => "does nothing",
            Self::Harms => "does harm",
        })
    }
}

impl Hint {
    /// A warning, if the map would be as good without it.
    pub fn warning(&self) -> Option<Diagnostic> {
        let warning = match self.effect? {
            (_, Verdict::Helps) => return None,
            (_, Verdict::DoesNothing) => {
                let message =
                    "the hint hides nothing that is not hidden without it; move it or delete it";
                Diagnostic::warning(Code::IdleHint, message)
            }
            (hidden, Verdict::Harms) => {
                let more = -hidden;
                let message =
                    format!("the hint puts {more:.2} more faces in view on average; delete it");
                Diagnostic::warning(Code::HarmfulHint, message)
            }
        };
        Some(warning.on_line(self.line).at(self.position))
    }
}

impl Study<'_> {
    /// Weighs the map's own brushes. Item `n` is what is known after `n` tries, of one build each.
    pub fn review(&self) -> Result<impl Iterator<Item = Review>, Error> {
        let builds @ Builds { source, original, .. } = &self.builds;
        let costly = detail::costliest(&original.cells, &source.structural_brushes()?);
        let mut hints = source.hints();
        hints.sort_by_key(|brush| brush.line);
        let unmeasured = hints.iter().map(|brush| Hint {
            line: brush.line,
            position: brush.bounds.centre(),
            effect: None,
        });
        let could_be_detail = costly.iter().map(|&(_, named)| named).collect();
        let mut review = Review { hints: unmeasured.collect(), could_be_detail, with_detail: None };

        let cost_of = |trial: Trial| builds.cost_of(&trial);
        let faces = self.cost().faces_in_view;
        let effect = move |without: Cost| match without.faces_in_view - faces {
            hidden if hidden.abs() <= NEGLIGIBLE_FACES => (hidden, Verdict::DoesNothing),
            hidden => (hidden, if hidden > 0.0 { Verdict::Helps } else { Verdict::Harms }),
        };
        let (untried, mut hints) = (review.clone(), hints.into_iter().enumerate());
        // All are tried together, and only if that shows too much, each with those that have passed.
        let mut batches = Vec::from_iter((!costly.is_empty()).then_some(0..costly.len()));
        let mut passed = Vec::new();
        let tried = std::iter::from_fn(move || {
            if let Some((at, hint)) = hints.next() {
                review.hints[at].effect =
                    builds.after(|it| it.without(hint)).map(cost_of).map(effect);
                return Some(review.clone());
            }
            let batch = batches.pop()?;
            let chosen = [&passed[..], &costly[batch.clone()]].concat();
            let brushes: Vec<_> = chosen.iter().map(|&(brush, _)| brush).collect();
            let cost = builds.after(|it| it.with_detail(&brushes)).map(cost_of);
            if cost.is_some_and(|cost| cost.faces_in_view <= faces * (1.0 + MOST_LOSS)) {
                (passed, review.with_detail) = (chosen, cost);
            } else if batch.len() > 1 {
                batches.extend(batch.rev().map(|at| at..at + 1));
            }
            review.could_be_detail = passed.iter().map(|&(_, named)| named).collect();
            Some(review.clone())
        });
        Ok(std::iter::once(untried).chain(tried))
    }
}
