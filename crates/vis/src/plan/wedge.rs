//! Sight out of one point.

use drova_geom::DVec2;

use super::{Plan, WALL};

/// The directions from one clockwise to another, at most half a turn on.
#[derive(Clone, Copy)]
pub(super) struct Wedge {
    pub first: DVec2,
    pub last: DVec2,
}

/// Whether `b` is clockwise from `a`, by less than half a turn.
#[inline]
fn precedes(a: DVec2, b: DVec2) -> bool {
    b.x * a.y > b.y * a.x
}

/// Half a turn, as [`Wedge::angle`] measures.
pub(super) const HALF_TURN: f64 = 2.0;

impl Wedge {
    /// Measured round a diamond, which takes no trigonometry. One that rounding has turned inside out has none.
    pub fn angle(self) -> f64 {
        let bearing = |way: DVec2| (1.0 - way.x / (way.x.abs() + way.y.abs())).copysign(-way.y);
        let angle = bearing(self.last) - bearing(self.first);
        let angle = if angle < 0.0 { angle + 2.0 * HALF_TURN } else { angle };
        if angle > 1.5 * HALF_TURN { 0.0 } else { angle }
    }

    /// In parts of at most a quarter turn, whose two sides cannot be mistaken for each other.
    pub fn quarters(self) -> impl Iterator<Item = Self> {
        let (middle, is_wide) = (-self.first.perp(), self.first.dot(self.last) < 0.0);
        let rest = is_wide.then_some(Self { first: middle, ..self });
        std::iter::once(Self { last: if is_wide { middle } else { self.last }, ..self }).chain(rest)
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let holds = |wedge: Self, way| !precedes(way, wedge.first) && precedes(way, wedge.last);
        let first = [(self, other.first), (other, self.first)]
            .into_iter()
            .find(|&(wedge, way)| holds(wedge, way))?
            .1;
        let last = if precedes(other.last, self.last) { other.last } else { self.last };
        precedes(first, last).then_some(Self { first, last })
    }
}

/// Part of a wedge, as it comes into a cell.
#[derive(Clone, Copy)]
struct Beam {
    wedge: Wedge,
    /// The edge that its last side comes in by.
    entry: u32,
    /// How many cells it has crossed.
    depth: usize,
}

/// Scratch memory: the beams of one wedge, in clockwise order around the one in hand.
///
/// A corner in open floor parts a beam, and the parts meet again in the cell behind it. The first
/// waits there for the second, or beams would multiply.
#[derive(Default)]
pub(super) struct Flow {
    waiting: Vec<Beam>,
    /// The nearest is last.
    ahead: Vec<Beam>,
}

impl Flow {
    /// Follows a wedge from `eye`, where edge `start` starts. `enter` gets each part that enters a group.
    #[inline]
    pub fn run(
        &mut self,
        plan: &Plan,
        (eye, start): (DVec2, u32),
        wedge: Wedge,
        mut enter: impl FnMut(u32, Wedge),
    ) {
        enter(plan.edge(start).group, wedge);
        self.cross(
            plan,
            eye,
            Beam { wedge, entry: plan.edge(start).previous, depth: 0 },
            &mut enter,
        );
        while let Some(beam) = self.next(plan, eye) {
            // A cell that rounding has turned inside out may lead a beam round in a ring.
            if beam.depth < plan.edges.len() {
                self.cross(plan, eye, beam, &mut enter);
            }
        }
    }

    /// The next beam that has nothing to wait for.
    #[inline]
    fn next(&mut self, plan: &Plan, eye: DVec2) -> Option<Beam> {
        loop {
            let earlier = self.waiting.last().copied();
            let adjoins =
                |beam: &mut Beam| earlier.is_none_or(|own| own.wedge.last == beam.wedge.first);
            let Some(mut beam) = self.ahead.pop_if(adjoins) else { return self.waiting.pop() };
            let entry = plan.edge(beam.entry);
            if let Some(first) = self.waiting.pop_if(|own| own.entry == entry.next) {
                beam.wedge.first = first.wedge.first;
            }
            let beside = plan.edge(entry.previous);
            let corner = beside.end - eye;
            if beside.twin == WALL
                || precedes(beam.wedge.last, corner)
                || !precedes(corner, plan.edge(beside.previous).end - eye)
            {
                return Some(beam);
            }
            self.waiting.push(beam);
        }
    }

    /// Shares a beam out among the far edges of its cell.
    #[inline]
    fn cross(&mut self, plan: &Plan, eye: DVec2, beam: Beam, enter: &mut impl FnMut(u32, Wedge)) {
        let (mut rest, mut edge) = (beam.wedge, plan.edge(plan.edge(beam.entry).previous));
        loop {
            let before = plan.edge(edge.previous);
            let corner = before.end - eye;
            if precedes(corner, rest.last) {
                let is_parted = precedes(rest.first, corner);
                let wedge = Wedge { first: if is_parted { corner } else { rest.first }, ..rest };
                if edge.twin != WALL {
                    self.ahead.push(Beam { wedge, entry: edge.twin, depth: beam.depth + 1 });
                    if plan.edge(edge.twin).group != edge.group {
                        enter(plan.edge(edge.twin).group, wedge);
                    }
                }
                if !is_parted {
                    return;
                }
                rest.last = corner;
            }
            if edge.previous == beam.entry {
                return;
            }
            edge = before;
        }
    }
}
