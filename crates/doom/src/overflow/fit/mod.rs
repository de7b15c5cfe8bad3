//! Fits a tree to the engine's tables, by growing again the subtrees that bad views see.
//!
//! A round goes down from the root. At each node it tries a few other partitions, each with a whole
//! new subtree, and keeps any that does less harm. Drawsegs add up, so a cut does the harm of the
//! views that see its wall. Visplanes and solid segs depend on the order of the whole frame, so the
//! views that are near a crash are counted again. Then a search finds the views that are worst now.

mod draft;
mod harm;
mod round;

use drova_formats::doom::nodes::{Child, Node, NodeFormat};
use drova_report::{Progress, Severity};
use drova_tree::walls::{Regrower, WallTree};
use drova_tree::{BuildError, Effort};

use self::draft::Draft;
use self::harm::{danger, excess, glitch, harm};
use self::round::Round;
use super::places::Places;
use super::search::Search;
use super::stage::Stage;
use super::{Sample, State, Survey, Table, load};
use crate::rounding::ExactTree;

/// Rounds stop once so many have left more than this share of the danger.
const PATIENCE: usize = 2;
const PROGRESS: f64 = 0.7;

/// A view that fills less than these shares of the tables is not counted again when the tree changes.
const WARM: [f64; 3] = [0.76, 0.92, 0.72];

/// A tree with the same walls, unless `exact` needs no change; and a survey of the one that is to be used.
pub(crate) fn fit(
    exact: ExactTree<'_>,
    regrower: &Regrower<'_>,
    effort: Effort,
    progress: Progress<'_>,
) -> Result<(Option<WallTree>, Survey), BuildError> {
    let Some((stage, obstacles)) = load(exact.level, &exact.round(NodeFormat::Vanilla)) else {
        return Ok((None, Survey::default()));
    };
    let places = &Places::new(&stage, obstacles);
    let mut samples = Search { stage: &stage, places, progress }.run();
    progress.check()?;
    if samples.iter().all(|own| harm(&stage, own) + glitch(&stage, own) == 0.0) {
        progress.finish();
        return Ok((None, Survey::new(&stage, &samples, Severity::Warning)));
    }
    let (rounds, trials) = match effort {
        Effort::Fast => (2, 2),
        Effort::Best => (16, 12),
        _ => (8, 4),
    };
    let mut draft = Draft::new(stage, exact.tree);
    let (mut best, mut idle) = (Attempt::of(&draft.stage, &samples), 0);
    for number in 0..rounds {
        samples.retain(|own| draft.stage.fills(own, WARM));
        let before = danger(&draft.stage, &samples);
        Round::new(&mut draft, exact, &samples, number, trials).run(regrower)?;
        let search = Search { stage: &draft.stage, places, progress };
        samples = search.recount(&samples);
        idle += usize::from(danger(&draft.stage, &samples) > before * PROGRESS);
        samples.extend(search.scatter(&samples, number + 1));
        samples.extend(search.climbs(&samples, &Table::CRASHES));
        let attempt = Attempt::of(&draft.stage, &samples);
        best = if attempt.worst_crash <= best.worst_crash { attempt } else { best };
        // A crash with doors open is worth a second round, and at the best effort any number.
        let cares = number == 0 || effort == Effort::Best;
        let crashes_later = || samples.iter().any(|own| excess(&draft.stage, own) > 0.0);
        if idle == PATIENCE || danger(&draft.stage, &samples) == 0.0 && !(cares && crashes_later())
        {
            break;
        }
    }
    (draft.stage.root, samples) = (best.root, best.samples);
    draft.stage.nodes = best.nodes;
    let search = Search { stage: &draft.stage, places, progress };
    samples.extend(search.climbs(&samples, &[Table::Drawsegs]));
    Ok((Some(draft.to_tree(progress)?), Survey::new(&draft.stage, &samples, Severity::Warning)))
}

/// The tree after some round. A later one may crash at a view that it did not watch.
struct Attempt {
    root: Child,
    nodes: Vec<Node>,
    samples: Vec<Sample>,
    /// As the map starts.
    worst_crash: f64,
}

impl Attempt {
    fn of(stage: &Stage<'_>, samples: &[Sample]) -> Self {
        let at_start = samples.iter().filter(|own| own.view.state == State::Start);
        let worst_crash = at_start.map(|own| excess(stage, own)).fold(0.0, f64::max);
        Self { root: stage.root, nodes: stage.nodes.clone(), samples: samples.into(), worst_crash }
    }
}
