//! How bad a view is.

use crate::overflow::stage::Stage;
use crate::overflow::{Counts, Sample, State, Table};

/// A view does harm from this far below each limit, as some view close by is likely to be worse.
const MARGINS: Counts = [12, 24, 6];

/// A view as the map starts is worth another round once it is this far into a margin.
const DANGER: f64 = 0.8;

/// The harm of a crash, where that of a view which just fits is 1.
const CRASH: f64 = 4.0;

/// Every door is seldom open at once, so a view in that state counts for this much of another.
const MOVED: f64 = 0.1;

fn weight(state: State) -> f64 {
    if state == State::Start { 1.0 } else { MOVED }
}

/// How far into its margin a count is: 1 at the limit. Once things have moved, less care is taken.
fn depth(stage: &Stage<'_>, &Sample { view, counts }: &Sample, table: Table) -> f64 {
    let margin = if view.state == State::Start { MARGINS[table] } else { MARGINS[table] / 3 };
    f64::from(counts[table].saturating_sub(stage.limits[table] - margin)) / f64::from(margin)
}

/// How near a view is to a crash.
pub(super) fn harm(stage: &Stage<'_>, sample: &Sample) -> f64 {
    let of = |table| match depth(stage, sample, table) {
        depth @ ..=1.0 => depth * depth,
        depth => CRASH + 2.0 * depth,
    };
    weight(sample.view.state) * (of(Table::Visplanes) + of(Table::SolidSegs))
}

/// How many margins a view is past a crash.
pub(super) fn excess(stage: &Stage<'_>, sample: &Sample) -> f64 {
    Table::CRASHES.map(|table| depth(stage, sample, table) - 1.0).into_iter().fold(0.0, f64::max)
}

/// The harm of the views that are worth another round.
pub(super) fn danger(stage: &Stage<'_>, samples: &[Sample]) -> f64 {
    let at_start = samples.iter().filter(|own| own.view.state == State::Start);
    let is_near =
        |own: &&Sample| Table::CRASHES.iter().any(|&table| depth(stage, own, table) > DANGER);
    at_start.filter(is_near).map(|own| harm(stage, own)).sum()
}

/// How much a drawseg less is worth to a view. One that is far over the limit cannot be saved.
pub(super) fn glitch(stage: &Stage<'_>, sample: &Sample) -> f64 {
    weight(sample.view.state)
        * match depth(stage, sample, Table::Drawsegs) {
            depth @ ..=2.0 => depth.min(1.0),
            _ => 0.3,
        }
}
