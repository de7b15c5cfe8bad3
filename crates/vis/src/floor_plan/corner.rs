//! The sight lines that touch one corner.

use drova_geom::DVec2;

use super::wedge::{HALF_TURN, Wedge, WedgeFlow};
use super::{FloorPlan, SeenPairs, WALL};

/// One cell's share of the directions from a corner.
#[derive(Clone, Copy)]
struct FanCell {
    /// The cell's edge that starts at the corner.
    edge: u32,
    group: u32,
    wedge: Wedge,
    angle: f64,
}

/// A group that is seen between two angles.
struct SeenGroup {
    group: u32,
    angles: [f64; 2],
}

/// Memory that one thread reuses from corner to corner.
#[derive(Default)]
pub(super) struct CornerFlow {
    /// The cells around the corner, clockwise: from wall to wall, or all the way round.
    fan: Vec<FanCell>,
    flow: WedgeFlow,
    seen_groups: [Vec<SeenGroup>; 2],
}

impl CornerFlow {
    /// Flows out of the corner where an edge starts. Of the edges at one corner, only one does so.
    pub fn run(&mut self, plan: &FloorPlan, start: u32, pairs: &SeenPairs) {
        let Some(eye) = self.list_fan(plan, start) else { return };
        let is_walled = plan.edge(start).twin == WALL;
        let mut passed = 0;
        for run in self.fan.chunk_by(|a, b| a.group == b.group) {
            passed += run.len();
            let (Wedge { first, last }, angle) = whole_wedge(run);
            // Past these directions a line that turns would still cross the group.
            let (cells, limit) = match is_walled {
                true => (&self.fan[passed..], -last),
                false if angle < HALF_TURN => (&self.fan[..], -first),
                false => continue,
            };
            for (edge, wedge) in parts(cells, Wedge { first: last, last: limit }) {
                self.flow.run(plan, (eye, edge), wedge, |seen, _| pairs.add(run[0].group, seen));
            }
        }
        if is_walled && whole_wedge(&self.fan).1 > HALF_TURN {
            self.look_past_wall(plan, eye, pairs);
        }
    }

    /// Lists the cells around a corner and returns it, if `start` is its first edge: the wall, or
    /// else the lowest-numbered edge between two groups.
    fn list_fan(&mut self, plan: &FloorPlan, start: u32) -> Option<DVec2> {
        let is_border = |edge: u32| {
            let edge = plan.edge(edge);
            edge.twin == WALL || plan.edge(edge.twin).group != edge.group
        };
        let (is_walled, mut edge) = (plan.edge(start).twin == WALL, start);
        let eye = is_border(start).then(|| plan.edge(plan.edge(start).previous).end)?;
        self.fan.clear();
        loop {
            let (own, before) = (plan.edge(edge), plan.edge(plan.edge(edge).previous));
            let wedge = Wedge { first: own.end - eye, last: plan.edge(before.previous).end - eye };
            self.fan.push(FanCell { edge, group: own.group, wedge, angle: wedge.angle() });
            edge = before.twin;
            if edge == WALL || edge == start {
                return (is_walled == (edge == WALL)).then_some(eye);
            } else if !is_walled && edge < start && is_border(edge) {
                return None;
            }
        }
    }

    /// On a line that touches a wall's corner, all that is ahead sees all that is behind.
    fn look_past_wall(&mut self, plan: &FloorPlan, eye: DVec2, pairs: &SeenPairs) {
        let Wedge { first, last } = whole_wedge(&self.fan).0;
        for (seen_groups, sign) in self.seen_groups.iter_mut().zip([1.0, -1.0]) {
            seen_groups.clear();
            let mut sight = |group, wedge: Wedge| {
                let angles =
                    [wedge.first, wedge.last].map(|ray| Wedge { first, last: ray * sign }.angle());
                seen_groups.push(SeenGroup { group, angles });
            };
            for (edge, wedge) in parts(&self.fan, Wedge { first: first * sign, last: -last * sign })
            {
                self.flow.run(plan, (eye, edge), wedge, &mut sight);
            }
            // Joined, a group's ranges of angle make far fewer pairs.
            seen_groups.sort_unstable_by_key(|own| (own.group, own.angles[0].abs().to_bits()));
            seen_groups.dedup_by(|next, own| {
                let is_joined = next.group == own.group && next.angles[0] <= own.angles[1];
                if is_joined {
                    own.angles[1] = own.angles[1].max(next.angles[1]);
                }
                is_joined
            });
            seen_groups.sort_unstable_by(|a, b| a.angles[0].total_cmp(&b.angles[0]));
        }
        let [mut these, mut those] = self.seen_groups.each_ref().map(Vec::as_slice);
        while let (Some(this), Some(that)) = (these.first(), those.first()) {
            if that.angles[0] < this.angles[0] {
                (these, those) = (those, these);
                continue;
            }
            let opposite = those.iter().take_while(|other| other.angles[0] < this.angles[1]);
            opposite.for_each(|other| pairs.add(this.group, other.group));
            these = &these[1..];
        }
    }
}

/// The wedge that some neighbouring cells of a fan fill, and its angle.
fn whole_wedge(cells: &[FanCell]) -> (Wedge, f64) {
    let wedge = Wedge { first: cells[0].wedge.first, last: cells[cells.len() - 1].wedge.last };
    (wedge, cells.iter().map(|cell| cell.angle).sum())
}

/// Each cell's part of a wedge, with its edge.
fn parts(cells: &[FanCell], wedge: Wedge) -> impl Iterator<Item = (u32, Wedge)> {
    wedge.quarters().flat_map(move |quarter| {
        let open = cells.iter().filter(|cell| cell.angle > 0.0);
        open.filter_map(move |cell| Some((cell.edge, quarter.overlap(cell.wedge)?)))
    })
}
