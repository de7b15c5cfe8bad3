//! Hints for a compile at the best effort. They are placed in memory, and never in the map's text.
//!
//! No mapper has to live with these, so they are not confirmed one by one, and no round needs a vis.

use std::borrow::Cow;

use drova_report::{Cancelled, Progress};
use drova_tree::Effort;

use super::estimate::{self, Gains, Sample};
use super::propose::{self, Prices};
use super::rectangle::Rectangle;
use super::study::{Builds, Trial};
use crate::compile::MapSource;
use crate::vis::Forecast;

/// Many small rounds hide more than a few large ones, as the cells that matter are cut in each.
const MOST_ROUNDS: usize = 8;
/// The share of the cells whose best cut pays for a hint of its own in a round.
const CUT_SHARE: f64 = 0.12;
/// As shares of the least gain of those, which is to leave a profit. A price on the hint favours long
/// ones, which add fewer portals.
const PRICES: Prices = Prices { hint: 0.48, cut: 0.48 };
/// Faces in view. A cut that hides less is not worth a leaf.
const LEAST_GAIN: f64 = 0.005;
/// Sight flows from so many cells in each round. All of them would hide 3% more, in four times the time.
const VIEWERS: usize = 256;
/// Clips of portals. No round starts once vis would need more, which is some seconds' worth.
const MOST_CLIPS: usize = 60_000_000;

/// A source with the hints that hide most, if its options ask for the best. One that does not build,
/// or leaks, is left for its compile to explain.
pub(crate) fn for_effort<'a>(
    source: &'a MapSource,
    progress: Progress<'_>,
) -> Result<Cow<'a, MapSource>, Cancelled> {
    let is_best = source.options.search.effort == Effort::Best;
    let builds = is_best.then(|| Builds::new(source.clone(), None, progress.silent()).ok());
    let Some((builds, _)) = builds.flatten() else {
        return progress.check().map(|()| Cow::Borrowed(source));
    };
    let mut rounds = rounds(&builds, progress)?;
    while !rounds.is_empty() && builds.with_hints(&rounds.concat()).is_none() {
        progress.check()?;
        rounds.pop();
    }
    Ok(Cow::Owned(source.clone().with_hints(rounds.concat().into_iter().map(Rectangle::sides))))
}

/// The hints of each.
fn rounds(builds: &Builds<'_>, progress: Progress<'_>) -> Result<Vec<Vec<Rectangle>>, Cancelled> {
    let mut rounds = Vec::<Vec<Rectangle>>::new();
    for round in 0..MOST_ROUNDS {
        let hints = rounds.concat().into_iter().map(Rectangle::sides);
        let rebuilt =
            (round > 0).then(|| builds.after(|it| it.with_hints(hints).without_clip_hulls()));
        let Some(Trial { level, cells }) =
            rebuilt.as_ref().map_or(Some(&builds.original), Option::as_ref)
        else {
            break;
        };
        if Forecast::of(cells.all.len(), &cells.portals, builds.progress)?.clips > MOST_CLIPS {
            break;
        }
        let sample = Some(Sample { size: VIEWERS, number: round });
        let eyes = &builds.choosing_eyes;
        let gains = estimate::gains(&level.bsp, cells, eyes, sample, builds.progress)?;
        let batch = propose::batch(cells, &gains, |_| true, prices(&gains));
        if batch.is_empty() {
            break;
        }
        rounds.push(Vec::from_iter(batch.iter().map(|hint| hint.rectangle)));
        progress.part(1, MOST_ROUNDS).finish();
    }
    progress.check().map(|()| rounds)
}

/// Those at which the right share of the cells is worth a cut.
fn prices(gains: &[Gains]) -> Prices {
    let best = |cell: &Gains| cell.peaks().map(|(gain, _)| gain).fold(0.0, f32::max);
    let mut best: Vec<_> = gains.iter().map(best).collect();
    best.sort_by(|a, b| b.total_cmp(a));
    let least = best.get((best.len() as f64 * CUT_SHARE) as usize).copied().unwrap_or(0.0);
    PRICES.times(f64::from(least).max(LEAST_GAIN))
}
