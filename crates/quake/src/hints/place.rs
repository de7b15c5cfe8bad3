//! Hints for a compile at the best effort. They are placed in memory, and never in the map's text.

use std::borrow::Cow;

use drova_report::{Cancelled, Progress};
use drova_tree::Effort;

use super::search::Search;
use super::study::Builds;
use crate::compile::MapSource;

/// A try takes time that grows with the square of the portals. The search stops before the sum of
/// those squares passes this, which is some twenty seconds on one core.
const WORK: usize = 400_000_000;
const MOST_TRIES: usize = 8;

/// A source with the hints that hide most, if its options ask for the best. One that does not build,
/// or leaks, is left for its compile to explain.
pub(crate) fn for_effort<'a>(
    source: &'a MapSource,
    progress: Progress<'_>,
) -> Result<Cow<'a, MapSource>, Cancelled> {
    let is_best = source.options.search.effort == Effort::Best;
    let builds = is_best.then(|| Builds::new(source.clone(), progress.silent()).ok()).flatten();
    let Some((builds, _)) = builds else { return progress.check().map(|()| Cow::Borrowed(source)) };
    let (mut search, mut work) = (Search::new(&builds), 0);
    for _ in 0..MOST_TRIES {
        work += search.cost().portals.pow(2);
        if work <= WORK && !search.try_more() {
            work = WORK;
        }
        progress.check()?;
        progress.part(1, MOST_TRIES).finish();
    }
    Ok(Cow::Owned(source.clone().with_hints(search.kept.iter().map(|hint| hint.sides()))))
}
