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

/// Scratch memory: the parts of a wedge that are yet to be followed, each with its next edge.
#[derive(Default)]
pub(super) struct Flow(Vec<(u32, Wedge)>);

impl Flow {
    /// Follows a wedge from `eye`, where edge `start` starts. `enter` gets each part that enters
    /// a group, in clockwise order of their first sides.
    #[inline]
    pub fn run(
        &mut self,
        plan: &Plan,
        (eye, start): (DVec2, u32),
        wedge: Wedge,
        mut enter: impl FnMut(u32, Wedge),
    ) {
        enter(plan.edge(start).group, wedge);
        self.0.push((start, wedge));
        while let Some((mut at, mut wedge)) = self.0.pop() {
            // No ray meets an edge twice, unless rounding has turned a cell inside out.
            for _ in 0..plan.edges.len() {
                let edge = plan.edge(at);
                let corner = edge.end - eye;
                if !precedes(wedge.first, corner) {
                    at = edge.next;
                    continue;
                }
                if precedes(corner, wedge.last) {
                    self.0.push((edge.next, Wedge { first: corner, ..wedge }));
                    wedge.last = corner;
                }
                if edge.twin == WALL {
                    break;
                }
                let beyond = plan.edge(edge.twin);
                if beyond.group != edge.group {
                    enter(beyond.group, wedge);
                }
                at = beyond.next;
            }
        }
    }
}
