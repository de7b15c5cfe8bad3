//! Convex polygons that are cut exactly.

use drova_geom::{Bounds, DVec3, Division, Side, centre, greater, lesser};
use smallvec::SmallVec;

use super::{BoxPlanes, PlaneId, Planes};
use crate::tolerance::WINDING_ERROR;

/// A convex polygon with an area. Its corners run anticlockwise, seen from the front of its plane.
#[derive(Debug, PartialEq)]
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

impl Winding {
    /// The base winding of `plane`: all of it that is within a box.
    pub fn within(planes: &Planes, plane: PlaneId, bounds: &BoxPlanes) -> Option<Self> {
        let axis = planes.unit(plane).normal.abs().max_position();
        let [[left, right], [bottom, top], [near, far]] =
            [1, 2, 0].map(|next| bounds[(axis + next) % 3]);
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
        centre(&self.points)
    }

    /// Its area.
    pub fn area(&self) -> f64 {
        let area = |edge: &[DVec3]| {
            (edge[0] - self.points[0]).cross(edge[1] - self.points[0]).length() / 2.0
        };
        self.points.windows(2).map(area).sum()
    }

    /// Whether any of it is in front of a plane, and whether any is behind.
    #[inline]
    pub fn reaches(&self, planes: &Planes, splitter: PlaneId) -> [bool; 2] {
        if splitter == self.plane {
            return [false; 2];
        }
        let (unit, mut low, mut high) = (planes.unit(splitter), f64::MAX, f64::MIN);
        let mut note = |&point: &DVec3| {
            let height = unit.height(point);
            (low, high) = (lesser(height, low), greater(height, high));
        };
        // The loop unrolls for the usual four corners.
        match <&[_; 4]>::try_from(self.points()) {
            Ok(four) => four.iter().for_each(&mut note),
            Err(_) => self.points.iter().for_each(&mut note),
        }
        let reached = [high > WINDING_ERROR, low < -WINDING_ERROR];
        let is_clear = lesser(low.abs(), high.abs()) > WINDING_ERROR;
        // One with an edge on the plane cannot cross it.
        if is_clear || reached != [false; 2] && self.edges.contains(&splitter) {
            return reached;
        }
        self.reaches_exactly(planes, splitter)
    }

    #[inline(never)]
    fn reaches_exactly(&self, planes: &Planes, splitter: PlaneId) -> [bool; 2] {
        let note = |[front, back]: [bool; 2], sign| [front | (sign > 0), back | (sign < 0)];
        self.signs(planes, splitter).fold([false; 2], note)
    }

    /// Cuts away what is on the other side of `splitter`, and says whether any area is left.
    #[inline]
    pub fn trim(&mut self, planes: &Planes, splitter: PlaneId, side: Side) -> bool {
        let reached = self.reaches(planes, splitter);
        if reached == [true; 2] {
            let mut part = self.emptied();
            self.cut(planes, splitter, |own, point, edge| {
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
    pub fn divide(&self, planes: &Planes, splitter: PlaneId) -> Division<Box<[Self; 2]>> {
        match self.reaches(planes, splitter) {
            [true, true] => {
                let mut parts = Box::new([self.emptied(), self.emptied()]);
                self.cut(planes, splitter, |side, point, edge| parts[side].push(point, edge));
                Division::Cut(parts)
            }
            [false, false] => Division::On,
            [_, behind] => Division::Wholly(Side::BOTH[usize::from(behind)]),
        }
    }

    /// For each corner: 1 in front of a plane, 0 on it, and -1 behind.
    #[inline]
    fn signs(&self, planes: &Planes, splitter: PlaneId) -> impl Iterator<Item = i8> {
        let (unit, mut last) = (planes.unit(splitter), self.edges[self.edges.len() - 1]);
        self.points.iter().zip(&self.edges[..]).map(move |(&point, &after)| {
            // Sides are too hard to predict to branch on.
            let (height, before) = (unit.height(point), std::mem::replace(&mut last, after));
            let sign = i8::from(height > WINDING_ERROR) - i8::from(height < -WINDING_ERROR);
            if (sign != 0) | (before == splitter) | (after == splitter) {
                return sign;
            }
            let side = planes.side_of_meet(splitter, [self.plane, before, after], point);
            side.map_or(0, |side| [1, -1][side])
        })
    }

    /// Gives `add` each corner of the part on each side, with the edge that follows it.
    #[inline(never)]
    fn cut(&self, planes: &Planes, splitter: PlaneId, mut add: impl FnMut(Side, DVec3, PlaneId)) {
        let mut signs = self.signs(planes, splitter);
        let first = signs.next().expect("a winding has corners");
        let mut next = first;
        for (&point, &edge) in self.points.iter().zip(&self.edges[..]) {
            let own = std::mem::replace(&mut next, signs.next().unwrap_or(first));
            // A convex outline that crosses a plane has no edge on it.
            let side = Side::BOTH[usize::from(if own == 0 { next } else { own } < 0)];
            add(side, point, edge);
            if own == 0 {
                add(!side, point, splitter);
            } else if next == -own {
                let crossing = planes.meet([self.plane, edge, splitter]);
                add(side, crossing, splitter);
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
