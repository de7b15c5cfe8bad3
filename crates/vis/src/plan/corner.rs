//! The sight lines that touch one corner.

use drova_geom::DVec2;

use super::wedge::{Flow, HALF_TURN, Wedge};
use super::{Pairs, Plan, WALL};

/// One cell's share of the directions from a corner.
#[derive(Clone, Copy)]
struct Blade {
    /// The cell's edge that starts at the corner.
    edge: u32,
    group: u32,
    wedge: Wedge,
    angle: f64,
}

/// A group that is seen between two angles.
struct Sighting {
    group: u32,
    angles: [f64; 2],
}

/// Scratch memory.
#[derive(Default)]
pub(super) struct Lookout {
    /// The cells around the corner, clockwise: from wall to wall, or all the way round.
    fan: Vec<Blade>,
    flow: Flow,
    sightings: [Vec<Sighting>; 2],
}

impl Lookout {
    /// Looks from the corner where an edge starts, if it is the one edge that speaks for that corner.
    pub fn survey(&mut self, plan: &Plan, start: u32, pairs: &Pairs) {
        let Some(eye) = self.open_fan(plan, start) else { return };
        let is_walled = plan.edge(start).twin == WALL;
        let mut passed = 0;
        for run in self.fan.chunk_by(|a, b| a.group == b.group) {
            passed += run.len();
            let (Wedge { first, last }, angle) = span(run);
            // Past these directions a line that turns would still cross the group.
            let (blades, limit) = match is_walled {
                true => (&self.fan[passed..], -last),
                false if angle < HALF_TURN => (&self.fan[..], -first),
                false => continue,
            };
            for (edge, wedge) in parts(blades, Wedge { first: last, last: limit }) {
                self.flow.run(plan, (eye, edge), wedge, |seen, _| pairs.add(run[0].group, seen));
            }
        }
        if is_walled && span(&self.fan).1 > HALF_TURN {
            self.look_past_wall(plan, eye, pairs);
        }
    }

    /// A fan between walls starts at the first. Any other starts at its lowest edge between groups.
    fn open_fan(&mut self, plan: &Plan, start: u32) -> Option<DVec2> {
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
            self.fan.push(Blade { edge, group: own.group, wedge, angle: wedge.angle() });
            edge = before.twin;
            if edge == WALL || edge == start {
                return (is_walled == (edge == WALL)).then_some(eye);
            } else if !is_walled && edge < start && is_border(edge) {
                return None;
            }
        }
    }

    /// On a line that touches a wall's corner, all that is ahead sees all that is behind.
    fn look_past_wall(&mut self, plan: &Plan, eye: DVec2, pairs: &Pairs) {
        let Wedge { first, last } = span(&self.fan).0;
        for (sightings, sign) in self.sightings.iter_mut().zip([1.0, -1.0]) {
            sightings.clear();
            let mut sight = |group, wedge: Wedge| {
                let angles =
                    [wedge.first, wedge.last].map(|way| Wedge { first, last: way * sign }.angle());
                sightings.push(Sighting { group, angles });
            };
            for (edge, wedge) in parts(&self.fan, Wedge { first: first * sign, last: -last * sign })
            {
                self.flow.run(plan, (eye, edge), wedge, &mut sight);
            }
            // Joined, a group's sightings make far fewer pairs.
            sightings.sort_unstable_by_key(|own| (own.group, own.angles[0].abs().to_bits()));
            sightings.dedup_by(|next, own| {
                let is_joined = next.group == own.group && next.angles[0] <= own.angles[1];
                if is_joined {
                    own.angles[1] = own.angles[1].max(next.angles[1]);
                }
                is_joined
            });
            sightings.sort_unstable_by(|a, b| a.angles[0].total_cmp(&b.angles[0]));
        }
        let [mut these, mut those] = self.sightings.each_ref().map(Vec::as_slice);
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

/// The sides of some neighbouring blades, and the angle between.
fn span(blades: &[Blade]) -> (Wedge, f64) {
    let wedge = Wedge { first: blades[0].wedge.first, last: blades[blades.len() - 1].wedge.last };
    (wedge, blades.iter().map(|blade| blade.angle).sum())
}

/// Each blade's part of a wedge, with its edge.
fn parts(blades: &[Blade], wedge: Wedge) -> impl Iterator<Item = (u32, Wedge)> {
    wedge.quarters().flat_map(move |quarter| {
        let open = blades.iter().filter(|blade| blade.angle > 0.0);
        open.filter_map(move |blade| Some((blade.edge, quarter.overlap(blade.wedge)?)))
    })
}
