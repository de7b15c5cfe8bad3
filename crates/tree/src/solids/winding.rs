//! Convex polygons that are cut exactly.

use drova_geom::{Bounds, DVec3, Side};
use smallvec::{SmallVec, smallvec};

use super::{PlaneId, Planes};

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

/// For each corner: 1 in front of a plane, 0 on it, and -1 behind.
type Signs = SmallVec<[i8; 16]>;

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
    /// What `plane` has within a box, given as the low and the high plane of each axis.
    pub fn within(planes: &Planes, plane: PlaneId, fence: &[[PlaneId; 2]; 3]) -> Option<Self> {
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

    /// Cuts away what is on the other side of `knife`, and says whether any area is left.
    #[inline]
    pub fn trim(&mut self, planes: &Planes, knife: PlaneId, side: Side) -> bool {
        if let Some(own) = self.clear_side(planes, knife) {
            return own == side;
        }
        let mut signs = Signs::new();
        match self.classify(planes, knife, &mut signs) {
            [true, true] => {
                let mut part = self.emptied();
                self.cut(planes, knife, &signs, |own, point, edge| {
                    if own == side {
                        part.push(point, edge)
                    }
                });
                *self = part;
                true
            }
            reached => !reached[!side],
        }
    }

    /// Places it against a plane, and cuts it if it crosses.
    #[inline]
    pub fn divide(&self, planes: &Planes, knife: PlaneId) -> Division {
        self.clear_side(planes, knife)
            .map_or_else(|| self.divide_exactly(planes, knife), Division::Wholly)
    }

    /// Whether it is wholly on one side of a plane, though it may touch. Quicker than [`Self::divide`].
    #[inline]
    pub fn keeps_to(&self, planes: &Planes, knife: PlaneId, side: Side) -> bool {
        let (unit, points, edges) =
            (planes.unit(knife).facing(side), &self.points[..], &self.edges[..]);
        let least = points
            .iter()
            .map(|&point| unit.height(point))
            .fold(f64::MAX, |a, b| if b < a { b } else { a });
        if least.abs() > Planes::DOUBT || knife == self.plane {
            return least > Planes::DOUBT;
        }
        let mut before = edges[edges.len() - 1];
        points.iter().zip(edges).all(|(&point, &after)| {
            let meeting = [self.plane, std::mem::replace(&mut before, after), after];
            unit.height(point) > Planes::DOUBT
                || meeting.contains(&knife)
                || planes.side_of_meet(knife, meeting, point) != Some(!side)
        })
    }

    /// The side that it is on, if no corner is near the plane.
    #[inline]
    fn clear_side(&self, planes: &Planes, knife: PlaneId) -> Option<Side> {
        let unit = planes.unit(knife);
        let (mut in_front, mut behind) = (true, true);
        for height in self.points.iter().map(|&point| unit.height(point)) {
            (in_front, behind) =
                (in_front & (height > Planes::DOUBT), behind & (height < -Planes::DOUBT));
        }
        (in_front | behind).then_some(Side::BOTH[usize::from(behind)])
    }

    fn divide_exactly(&self, planes: &Planes, knife: PlaneId) -> Division {
        let mut signs = Signs::new();
        match self.classify(planes, knife, &mut signs) {
            [true, true] => {
                let mut parts = Box::new([self.emptied(), self.emptied()]);
                self.cut(planes, knife, &signs, |side, point, edge| parts[side].push(point, edge));
                Division::Cut(parts)
            }
            [false, false] => Division::On,
            [_, behind] => Division::Wholly(Side::BOTH[usize::from(behind)]),
        }
    }

    /// Finds each corner's sign, and says whether any is in front, and any behind.
    #[inline]
    fn classify(&self, planes: &Planes, knife: PlaneId, signs: &mut Signs) -> [bool; 2] {
        if knife == self.plane {
            return [false; 2];
        }
        let (unit, points, edges) = (planes.unit(knife), &self.points[..], &self.edges[..]);
        *signs = if points.len() <= 16 {
            Signs::from_buf_and_len([0; 16], points.len())
        } else {
            smallvec![0; points.len()]
        };
        let (mut before, mut reached) = (edges[edges.len() - 1], [false; 2]);
        for ((sign, &point), &after) in signs.iter_mut().zip(points).zip(edges) {
            // Sides are too hard to predict to branch on.
            let height = unit.height(point);
            *sign = i8::from(height > Planes::DOUBT) - i8::from(height < -Planes::DOUBT);
            if (*sign == 0) & (before != knife) & (after != knife) {
                let side = planes.side_of_meet(knife, [self.plane, before, after], point);
                *sign = side.map_or(0, |side| [1, -1][side]);
            }
            (before, reached) = (after, [reached[0] | (*sign > 0), reached[1] | (*sign < 0)]);
        }
        reached
    }

    /// Gives `add` each corner of the part on each side, with the edge that follows it.
    #[inline]
    fn cut(
        &self,
        planes: &Planes,
        knife: PlaneId,
        signs: &[i8],
        mut add: impl FnMut(Side, DVec3, PlaneId),
    ) {
        for (at, (&point, &edge)) in self.points.iter().zip(&self.edges).enumerate() {
            let (own, next) = (signs[at], *signs.get(at + 1).unwrap_or(&signs[0]));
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
