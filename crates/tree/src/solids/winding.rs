//! Convex polygons that are cut exactly.

use drova_geom::{Bounds, DVec3, Side};
use smallvec::SmallVec;

use super::{Fence, PlaneId, Planes};

/// A convex polygon with an area. Its corners run anticlockwise, seen from the front of its plane.
#[derive(Debug)]
pub struct Winding {
    plane: PlaneId,
    /// Rounded. Truly each is where the plane meets those of the edges before and after it.
    points: SmallVec<[DVec3; 4]>,
    edges: SmallVec<[PlaneId; 4]>,
}

// The derived one copies point by point.
impl Clone for Winding {
    fn clone(&self) -> Self {
        Self { plane: self.plane, points: copied(&self.points), edges: copied(&self.edges) }
    }
}

/// Most windings have four corners, and a copy of known length needs no call.
#[inline]
fn copied<T: Copy>(items: &[T]) -> SmallVec<[T; 4]> {
    items.try_into().map_or_else(|_| SmallVec::from_slice(items), SmallVec::from_buf)
}

/// Where a winding is, against a plane.
pub enum Division {
    /// All on one side, though it may touch.
    Wholly(Side),
    /// On it.
    On,
    /// Across it, in these parts.
    Cut(Box<[Winding; 2]>),
}

impl Winding {
    /// What `plane` has within a fence.
    pub fn within(planes: &Planes, plane: PlaneId, fence: &Fence) -> Option<Self> {
        let axis = planes.unit(plane).normal.abs().max_position();
        let [[left, right], [bottom, top], [near, far]] =
            [1, 2, 0].map(|next| fence[(axis + next) % 3]);
        let edges = [bottom, right, top, left];
        let points = [0, 1, 2, 3].map(|at| planes.meet([plane, edges[(at + 3) % 4], edges[at]]));
        let mut whole = Self { plane, points: points.into(), edges: edges.into() };
        (whole.trim(planes, near, Side::Front) && whole.trim(planes, far, Side::Back))
            .then_some(whole)
    }

    /// The plane that it is on.
    pub fn plane(&self) -> PlaneId {
        self.plane
    }

    /// The corners.
    pub fn points(&self) -> &[DVec3] {
        &self.points
    }

    /// The box around it.
    pub fn bounds(&self) -> Bounds<DVec3> {
        Bounds::around(self.points.iter().copied())
    }

    /// The mean of its corners.
    pub fn centre(&self) -> DVec3 {
        self.points.iter().sum::<DVec3>() / self.points.len() as f64
    }

    /// Its area.
    pub fn area(&self) -> f64 {
        let first = self.points[0];
        self.points
            .windows(2)
            .map(|edge| (edge[0] - first).cross(edge[1] - first).length() / 2.0)
            .sum()
    }

    /// Whether any of it is in front of a plane, and whether any is behind.
    #[inline]
    pub fn reaches(&self, planes: &Planes, knife: PlaneId) -> [bool; 2] {
        let (unit, mut low, mut high) = (planes.unit(knife), f64::MAX, f64::MIN);
        for height in self.points.iter().map(|&point| unit.height(point)) {
            // Unlike `min` and `max`, these are one instruction each.
            low = if height < low { height } else { low };
            high = if height > high { height } else { high };
        }
        let mut reached = [high > Planes::DOUBT, low < -Planes::DOUBT];
        if (low.abs() <= Planes::DOUBT || high.abs() <= Planes::DOUBT) && knife != self.plane {
            for sign in self.signs(planes, knife) {
                reached = [reached[0] | (sign > 0), reached[1] | (sign < 0)];
            }
        }
        reached
    }

    /// Cuts away what is on the other side of `knife`, and says whether any area is left.
    #[inline]
    pub fn trim(&mut self, planes: &Planes, knife: PlaneId, side: Side) -> bool {
        let reached = self.reaches(planes, knife);
        if reached == [true; 2] {
            let mut part = self.emptied();
            self.cut(planes, knife, |own, point, edge| {
                if own == side {
                    part.push(point, edge)
                }
            });
            *self = part;
        }
        reached[side] || !reached[!side]
    }

    /// Places it against a plane, and cuts it if it crosses.
    #[inline]
    pub fn divide(&self, planes: &Planes, knife: PlaneId) -> Division {
        match self.reaches(planes, knife) {
            [true, true] => {
                let mut parts = Box::new([self.emptied(), self.emptied()]);
                self.cut(planes, knife, |side, point, edge| parts[side].push(point, edge));
                Division::Cut(parts)
            }
            [false, false] => Division::On,
            [_, behind] => Division::Wholly(Side::BOTH[usize::from(behind)]),
        }
    }

    /// For each corner: 1 in front of a plane, 0 on it, and -1 behind.
    #[inline]
    fn signs(&self, planes: &Planes, knife: PlaneId) -> impl Iterator<Item = i8> {
        let (unit, mut last) = (planes.unit(knife), self.edges[self.edges.len() - 1]);
        self.points.iter().zip(&self.edges[..]).map(move |(&point, &after)| {
            // Sides are too hard to predict to branch on.
            let (height, before) = (unit.height(point), std::mem::replace(&mut last, after));
            let sign = i8::from(height > Planes::DOUBT) - i8::from(height < -Planes::DOUBT);
            if (sign != 0) | (before == knife) | (after == knife) {
                return sign;
            }
            let side = planes.side_of_meet(knife, [self.plane, before, after], point);
            side.map_or(0, |side| [1, -1][side])
        })
    }

    /// Gives `add` each corner of the part on each side, with the edge that follows it.
    #[inline(never)]
    fn cut(&self, planes: &Planes, knife: PlaneId, mut add: impl FnMut(Side, DVec3, PlaneId)) {
        let mut signs = self.signs(planes, knife);
        let first = signs.next().expect("a winding has corners");
        let mut next = first;
        for (&point, &edge) in self.points.iter().zip(&self.edges[..]) {
            let own = std::mem::replace(&mut next, signs.next().unwrap_or(first));
            // A convex outline that crosses a plane has no edge on it.
            let side = Side::BOTH[usize::from(if own == 0 { next } else { own } < 0)];
            add(side, point, edge);
            if own == 0 {
                add(!side, point, knife);
            } else if next == -own {
                let crossing = planes.meet([self.plane, edge, knife]);
                add(side, crossing, knife);
                add(!side, crossing, edge);
            }
        }
    }

    #[inline]
    fn emptied(&self) -> Self {
        Self { plane: self.plane, points: SmallVec::new(), edges: SmallVec::new() }
    }

    #[inline]
    fn push(&mut self, point: DVec3, edge: PlaneId) {
        self.points.push(point);
        self.edges.push(edge);
    }
}
