//! One pass down the tree, which keeps each new subtree that does less harm than the old.

use std::cmp::Reverse;

use drova_formats::doom::nodes::{Child, NodeFormat};
use drova_geom::IVec2;
use drova_tree::BuildError;
use drova_tree::walls::{Region, Regrower};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::draft::{Draft, Slot};
use super::harm::{glitch, harm};
use crate::overflow::frame::{Event, Frame};
use crate::overflow::stage::Stage;
use crate::overflow::{Sample, View};
use crate::rounding::ExactTree;

/// A subtree of fewer walls than this gains too little to be worth a trial.
const SMALLEST: usize = 8;

/// The harm of one more drawseg in every view that is near that limit, and of any cut at all.
const DRAWSEG: f64 = 1.0;
const CUT: f64 = 1e-4;

/// The most views that are kept from a crash in one round.
const WATCHED: usize = 48;

/// The most views whose walls are kept from cuts.
const TRACED: usize = 600;

/// The emphasis of the wall that most views see.
const EMPHASIS: f64 = 24.0;

/// A view that is near a crash.
struct Watched {
    view: View,
    harm: f64,
    /// The nodes that its frame comes to.
    nodes: Vec<u32>,
}

pub(super) struct Round<'a, 'b> {
    draft: &'b mut Draft<'a>,
    exact: ExactTree<'b>,
    /// The most harmful first.
    watched: Vec<Watched>,
    /// For each linedef, the harm of a cut in it.
    heat: Vec<f64>,
    /// How many partitions are tried at each node.
    trials: usize,
    /// Only the first round looks at subtrees that no watched view sees.
    is_first: bool,
    frame: Frame,
    rng: fastrand::Rng,
}

impl<'a, 'b> Round<'a, 'b> {
    pub fn new(
        draft: &'b mut Draft<'a>,
        exact: ExactTree<'b>,
        samples: &[Sample],
        number: u64,
        trials: usize,
    ) -> Self {
        let (watched, heat) = (watch(&draft.stage, samples), heat(&draft.stage, samples));
        let (frame, rng) = (Frame::default(), fastrand::Rng::with_seed(number));
        Self { draft, exact, watched, heat, trials, is_first: number == 0, frame, rng }
    }

    pub fn run(mut self, regrower: &Regrower<'_>) -> Result<(), BuildError> {
        let (hottest, linedefs) =
            (self.heat.iter().copied().fold(CUT, f64::max), &self.exact.walls.linedefs);
        // A wall that parts polyobjects has no linedef.
        let heat = |wall: usize| linedefs.get(wall).map_or(0.0, |&own| self.heat[own as usize]);
        let whole = regrower.whole(|wall| (EMPHASIS * heat(wall) / hottest).ceil() as u8);
        let mut pending = vec![(None, whole, Vec::from_iter(0..self.watched.len()))];
        while let Some((slot, mut region, mut viewers)) = pending.pop() {
            let Child::Node(node) = *self.draft.child(slot) else { continue };
            viewers.retain(|&viewer| self.watched[viewer].nodes.contains(&node));
            let (cuts, has_seen_cut) = self.cuts(Child::Node(node));
            let matters = !viewers.is_empty() || self.is_first && has_seen_cut;
            if !matters || region.size() < SMALLEST || region.is_convex() {
                continue;
            }
            self.improve(slot, &mut region, &viewers, cuts)?;
            let Child::Node(node) = *self.draft.child(slot) else { continue };
            let halves = region.divide(&self.draft.partitions[node as usize]);
            let halves = halves.into_iter().enumerate();
            pending.extend(halves.map(|(side, half)| (Some((node, side)), half, viewers.clone())));
        }
        Ok(())
    }

    /// The harm of the cuts in a subtree, and whether a bad view sees any of them.
    fn cuts(&self, root: Child) -> (f64, bool) {
        let (stage, mut pending, mut total) = (&self.draft.stage, vec![root], (0.0, false));
        while let Some(child) = pending.pop() {
            match child {
                Child::Node(index) => pending.extend(stage.nodes[index as usize].children),
                Child::Subsector(index) => {
                    let segs = stage.segs_of(&stage.subsectors[index as usize]).iter();
                    for seg in segs.filter(|seg| seg.is_cut) {
                        let heat = self.heat[seg.linedef as usize];
                        total = (total.0 + CUT + heat, total.1 || heat > 0.0);
                    }
                }
            }
        }
        total
    }

    /// Tries other subtrees in a slot, whose cuts do so much harm.
    fn improve(
        &mut self,
        slot: Slot,
        region: &mut Region<'_>,
        viewers: &[usize],
        mut cuts: f64,
    ) -> Result<(), BuildError> {
        let mut partitions = region.partitions();
        partitions.truncate(3 * self.trials);
        // Each round tries others, as the last has made its choice among some.
        partitions.get_mut(1..).into_iter().for_each(|rest| self.rng.shuffle(rest));
        partitions.truncate(self.trials);
        let grown = partitions.par_iter().map(|partition| {
            let tree = region.grow(partition)?;
            Ok((ExactTree { tree: &tree, ..self.exact }.round(NodeFormat::Vanilla), tree))
        });
        for (nodes, tree) in grown.collect::<Result<Vec<_>, BuildError>>()? {
            let (checkpoint, new) = (self.draft.stage.checkpoint(), self.draft.stage.add(&nodes));
            let (old, (new_cuts, _)) =
                (std::mem::replace(self.draft.child(slot), new), self.cuts(new));
            if self.is_better(viewers, new_cuts - cuts) {
                self.draft.add_exact(&tree);
                cuts = new_cuts;
                for &viewer in viewers {
                    let view = self.watched[viewer].view;
                    self.watched[viewer] = Watched::new(&self.draft.stage, view, &mut self.frame);
                }
            } else {
                *self.draft.child(slot) = old;
                self.draft.stage.roll_back(checkpoint);
            }
        }
        Ok(())
    }

    /// Whether the stage now does less harm, given the change in that of its cuts. Most trials fail, so
    /// one that has gained nothing on the first few views gets no more.
    fn is_better(&mut self, viewers: &[usize], mut change: f64) -> bool {
        for (count, &viewer) in (1_usize..).zip(viewers) {
            let Watched { view, harm: before, .. } = self.watched[viewer];
            let counts = self.frame.count(&self.draft.stage, view);
            change += harm(&self.draft.stage, &Sample { view, counts }) - before;
            if count >= 2 && count.is_power_of_two() && change >= 0.0 {
                return false;
            }
        }
        change < -CUT / 2.0
    }
}

/// The views that do most harm. One counts for less for each like it that is worse, so that even the
/// first few are of several kinds.
fn watch(stage: &Stage<'_>, samples: &[Sample]) -> Vec<Watched> {
    let mut harmful: Vec<_> = samples.iter().map(|own| (harm(stage, own), own.view)).collect();
    harmful.retain(|&(harm, _)| harm > 0.0);
    harmful.sort_by_key(|&(harm, _)| Reverse(harm.to_bits()));
    let (mut kinds, mut frame) = (FxHashMap::<(IVec2, i32), f64>::default(), Frame::default());
    for (harm, view) in &mut harmful {
        let worse = kinds.entry((view.place >> 6, view.yaw as i32 >> 4)).or_default();
        *worse += 1.0;
        *harm /= *worse;
    }
    harmful.sort_by_key(|&(harm, _)| Reverse(harm.to_bits()));
    let chosen = harmful.into_iter().take(WATCHED);
    chosen.map(|(_, view)| Watched::new(stage, view, &mut frame)).collect()
}

/// For each linedef, the harm of a cut in it.
fn heat(stage: &Stage<'_>, samples: &[Sample]) -> Vec<f64> {
    let glitches: Vec<_> = samples.iter().filter(|own| glitch(stage, own) > 0.0).collect();
    let traced = glitches.iter().step_by(glitches.len().div_ceil(TRACED).max(1));
    let (mut heat, mut frame) = (vec![0.0; stage.level.linedefs.len()], Frame::default());
    let (share, mut last_seen) = (DRAWSEG / traced.len() as f64, vec![usize::MAX; heat.len()]);
    for (number, sample) in traced.enumerate() {
        frame.follow(stage, sample.view, |event| {
            if let Event::Draws(linedef) = event
                && std::mem::replace(&mut last_seen[linedef as usize], number) != number
            {
                heat[linedef as usize] += share * glitch(stage, sample);
            }
        });
    }
    heat
}

impl Watched {
    fn new(stage: &Stage<'_>, view: View, frame: &mut Frame) -> Self {
        let mut nodes = Vec::new();
        let counts = frame.follow(stage, view, |event| {
            if let Event::Enters(Child::Node(node)) = event {
                nodes.push(node);
            }
        });
        Self { view, harm: harm(stage, &Sample { view, counts }), nodes }
    }
}
