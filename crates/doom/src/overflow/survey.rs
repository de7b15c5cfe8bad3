//! What a search found, as figures and as diagnostics.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use drova_formats::doom::nodes::Child;
use drova_report::{Code, Diagnostic, Limit, Severity};

use super::frame::{Event, Frame};
use super::search::summits;
use super::stage::Stage;
use super::{Sample, State, Survey, Table, View, Viewpoint};

/// The most places that are named for each table and state.
const MOST_PLACES: usize = 8;

/// How many of the sectors that cost most are named.
const BLAMED: usize = 4;

impl Sample {
    fn viewpoint(&self, stage: &Stage<'_>, table: Table) -> Viewpoint {
        let View { place, height, yaw, state } = self.view;
        let [used, max] = [self.counts, stage.limits].map(|counts| counts[table] as usize);
        let (limit, eye) = (Limit::new(table.name(), used, max), place.extend(height).as_dvec3());
        Viewpoint { limit, eye, yaw: yaw.rem_euclid(360.0), state }
    }
}

impl Survey {
    /// Of a map in which no view could be counted.
    pub(super) fn empty(reason: &str) -> Self {
        let warning =
            Diagnostic::warning(Code::NoViews, format!("no view is counted, as {reason}"));
        Self { warnings: vec![warning], ..Self::default() }
    }

    /// `crash` is how grave a crash is as the map starts.
    pub(super) fn new(stage: &Stage<'_>, samples: &[Sample], crash: Severity) -> Self {
        if samples.is_empty() {
            return Self::empty("it has no player start within its walls; add one");
        }
        let mut survey = Self::default();
        for table in Table::ALL {
            for sample in worst(stage, samples, table) {
                let viewpoint = sample.viewpoint(stage, table);
                survey.worst.push(viewpoint);
                let is_broken = viewpoint.limit.is_broken();
                survey.warnings.extend(is_broken.then(|| describe(stage, sample, table, crash)));
            }
            let mut by_place = BTreeMap::new();
            for sample in samples {
                let worst = by_place.entry(sample.view.place.to_array()).or_insert(sample);
                *worst = if sample.counts[table] > worst.counts[table] { sample } else { worst };
            }
            survey.places.extend(by_place.values().map(|own| own.viewpoint(stage, table)));
        }
        survey
    }
}

/// The worst view as the map starts, and other places that are over. Then the same once things have
/// moved, of those views that this makes worse.
fn worst(stage: &Stage<'_>, samples: &[Sample], table: Table) -> Vec<Sample> {
    let (limit, mut found) = (stage.limits[table], Vec::<Sample>::new());
    for state in State::ALL {
        let before = found.clone();
        let summits = summits(samples, table, state).take(MOST_PLACES).enumerate();
        let notable = summits.take_while(|(rank, own)| *rank == 0 || own.counts[table] > limit);
        found.extend(notable.map(|(_, own)| own).filter(|own| {
            let is_over = own.counts[table] > limit;
            let mut rivals = before.iter().filter(|old| !is_over || old.view.is_near(&own.view));
            rivals.all(|old| old.counts[table] < own.counts[table])
        }));
    }
    found
}

fn describe(stage: &Stage<'_>, sample: Sample, table: Table, crash: Severity) -> Diagnostic {
    let view @ Viewpoint { limit, eye, state, .. } = sample.viewpoint(stage, table);
    let (costs, moved) = causes(stage, sample.view, table);
    let (code, outcome) = match table {
        Table::Drawsegs => (Code::VanillaGlitch, "leaves far walls undrawn"),
        Table::Visplanes | Table::SolidSegs => (Code::VanillaOverflow, "crashes"),
    };
    let when = match state {
        State::Start => "as the map starts",
        State::Moved => "with doors open and lifts down",
    };
    let flags = view.flags();
    let message = format!(
        "{when}, a view has {limit}, so the original engine {outcome}; see it with {flags}"
    );
    let mut found = Diagnostic::warning(code, message).at(eye);
    if table != Table::Drawsegs && state == State::Start {
        found.severity = crash;
    }
    let costs = costs.iter().take(BLAMED).map(|(sector, cost)| match table {
        // These merge as the view fills, so what the sectors take adds up to more than is ever held.
        Table::SolidSegs => sector.to_string(),
        Table::Visplanes | Table::Drawsegs => format!("{sector} takes {cost}"),
    });
    found.notes.push(format!("the sectors that cost most: {}", Vec::from_iter(costs).join(", ")));
    if state == State::Moved && !moved.is_empty() {
        let heights = moved.into_iter().map(|sector| {
            let [floor, ceiling] = stage.rooms(state)[sector as usize].heights;
            format!("{sector} from {floor} to {ceiling}")
        });
        let heights = Vec::from_iter(heights).join(", ");
        found.notes.push(format!("the sectors that have moved, floor to ceiling: {heights}"));
    }
    found
}

/// How many entries of a table each sector takes, the most first; and the movers that are in view.
fn causes(stage: &Stage<'_>, view: View, table: Table) -> (Vec<(u32, u32)>, BTreeSet<u32>) {
    let (mut costs, mut moved, mut sector) = (BTreeMap::new(), BTreeSet::new(), 0);
    Frame::default().follow(stage, view, |event| match event {
        Event::Enters(Child::Subsector(index)) => {
            let subsector = &stage.subsectors[index as usize];
            sector = subsector.sector.unwrap_or(sector);
            moved.extend(stage.sectors_shown(subsector).filter(|&own| stage.has_moved(own)));
        }
        Event::Takes(taken) if taken == table => *costs.entry(sector).or_insert(0) += 1,
        _ => {}
    });
    let mut costs = Vec::from_iter(costs);
    costs.sort_by_key(|&(_, cost)| Reverse(cost));
    (costs, moved)
}
