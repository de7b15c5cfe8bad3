//! Sight out of one point.

use drova_geom::DVec2;

use super::{FloorPlan, WALL};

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
    /// A pseudo-angle, which takes no trigonometry. It is zero if rounding has turned the wedge over.
    pub fn angle(self) -> f64 {
        let heading = |ray: DVec2| (1.0 - ray.x / (ray.x.abs() + ray.y.abs())).copysign(-ray.y);
        let angle = heading(self.last) - heading(self.first);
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
        let holds = |wedge: Self, ray| !precedes(ray, wedge.first) && precedes(ray, wedge.last);
        let first = if holds(self, other.first) {
            other.first
        } else {
            holds(other, self.first).then_some(self.first)?
        };
        let last = if precedes(other.last, self.last) { other.last } else { self.last };
        precedes(first, last).then_some(Self { first, last })
    }
}

/// Part of a wedge, as it comes into a cell.
#[derive(Clone, Copy)]
struct WedgePart {
    wedge: Wedge,
    /// The edge that its last side comes in by.
    entry: u32,
    /// How many cells it has crossed.
    depth: usize,
}

/// Scratch memory: the parts of one wedge, in clockwise order around the one in hand.
///
/// A corner in open floor splits a part in two, which meet again in the cell behind it. The first
/// waits there for the second, or parts would multiply.
#[derive(Default)]
pub(super) struct WedgeFlow {
    waiting: Vec<WedgePart>,
    /// The nearest is last.
    ahead: Vec<WedgePart>,
}

impl WedgeFlow {
    /// Follows a wedge from `eye`, where edge `start` starts. `enter` gets each part that enters a group.
    #[inline]
    pub fn run(
        &mut self,
        plan: &FloorPlan,
        (eye, start): (DVec2, u32),
        wedge: Wedge,
        mut enter: impl FnMut(u32, Wedge),
    ) {
        enter(plan.edge(start).group, wedge);
        let first = WedgePart { wedge, entry: plan.edge(start).previous, depth: 0 };
        self.cross(plan, eye, first, &mut enter);
        while let Some(part) = self.next(plan, eye) {
            // A cell that rounding has turned inside out may lead a part round in a ring.
            if part.depth < plan.edges.len() {
                self.cross(plan, eye, part, &mut enter);
            }
        }
    }

    /// The next part that has nothing to wait for.
    #[inline]
    fn next(&mut self, plan: &FloorPlan, eye: DVec2) -> Option<WedgePart> {
        loop {
            let earlier = self.waiting.last().copied();
            let adjoins =
                |part: &mut WedgePart| earlier.is_none_or(|own| own.wedge.last == part.wedge.first);
            let Some(mut part) = self.ahead.pop_if(adjoins) else { return self.waiting.pop() };
            let entry = plan.edge(part.entry);
            if let Some(first) = self.waiting.pop_if(|own| own.entry == entry.next) {
                part.wedge.first = first.wedge.first;
            }
            let beside = plan.edge(entry.previous);
            let corner = beside.end - eye;
            if beside.twin == WALL
                || precedes(part.wedge.last, corner)
                || !precedes(corner, plan.edge(beside.previous).end - eye)
            {
                return Some(part);
            }
            self.waiting.push(part);
        }
    }

    /// Shares a part out among the far edges of its cell.
    #[inline]
    fn cross(
        &mut self,
        plan: &FloorPlan,
        eye: DVec2,
        part: WedgePart,
        enter: &mut impl FnMut(u32, Wedge),
    ) {
        let (mut rest, mut edge) = (part.wedge, plan.edge(plan.edge(part.entry).previous));
        loop {
            let before = plan.edge(edge.previous);
            let corner = before.end - eye;
            if precedes(corner, rest.last) {
                let is_parted = precedes(rest.first, corner);
                let wedge = Wedge { first: if is_parted { corner } else { rest.first }, ..rest };
                if edge.twin != WALL {
                    self.ahead.push(WedgePart { wedge, entry: edge.twin, depth: part.depth + 1 });
                    if plan.edge(edge.twin).group != edge.group {
                        enter(plan.edge(edge.twin).group, wedge);
                    }
                }
                if !is_parted {
                    return;
                }
                rest.last = corner;
            }
            if edge.previous == part.entry {
                return;
            }
            edge = before;
        }
    }
}
