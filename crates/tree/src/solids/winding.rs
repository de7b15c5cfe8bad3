//! Convex polygons that are cut exactly.

use drova_geom::{Bounds, DVec3, Side};
use smallvec::SmallVec;

use super::{PlaneId, Planes};

/// A convex polygon with an area. Its corners run anticlockwise, seen from the front of its plane.
#[derive(Clone, Debug)]
pub struct Winding {
    plane: PlaneId,
    /// Rounded. Truly each is where the plane meets those of the edges before and after it.
    points: SmallVec<[DVec3; 5]>,
    edges: SmallVec<[PlaneId; 6]>,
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
    /// What `plane` has within a box, given as the low and the high plane of each axis.
    pub fn within(planes: &Planes, plane: PlaneId, fence: &[[PlaneId; 2]; 3]) -> Option<Self> {
        let axis = planes.unit(plane).normal.abs().max_position();
        let [[left, right], [bottom, top], [near, far]] =
            [1, 2, 0].map(|next| fence[(axis + next) % 3]);
        let edges = [bottom, right, top, left];
        let points =
            (0..4).map(|at| planes.meet([plane, edges[(at + 3) % 4], edges[at]])).collect();
        Self { plane, points, edges: edges.into_iter().collect() }
            .keep(planes, near, Side::Front)?
            .keep(planes, far, Side::Back)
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

    /// The part that is not on the other side of `knife`, if it has an area.
    pub fn keep(self, planes: &Planes, knife: PlaneId, side: Side) -> Option<Self> {
        match self.divide(planes, knife) {
            Division::Wholly(own) => (own == side).then_some(self),
            Division::On => Some(self),
            Division::Cut(parts) => parts.into_iter().nth(side as usize),
        }
    }

    /// Places it against a plane, and cuts it if it crosses.
    pub fn divide(&self, planes: &Planes, knife: PlaneId) -> Division {
        if knife == self.plane {
            return Division::On;
        }
        let (unit, count) = (planes.unit(knife), self.points.len());
        let side_of = |at: usize| {
            let height = unit.height(self.points[at]);
            if height.abs() > Planes::DOUBT {
                return Side::of(height);
            }
            let edges = [self.edges[if at == 0 { count - 1 } else { at - 1 }], self.edges[at]];
            if edges.contains(&knife) {
                return None;
            }
            planes
                .exact(knife)
                .side_of_meet(&[self.plane, edges[0], edges[1]].map(|id| planes.exact(id)))
        };
        let (mut sides, mut seen) = (SmallVec::<[Option<Side>; 16]>::new(), [false; 2]);
        for side in (0..count).map(side_of) {
            sides.push(side);
            side.into_iter().for_each(|side| seen[side] = true);
        }
        match seen {
            [true, true] => Division::Cut(self.cut(planes, knife, &sides)),
            [_, behind] => Division::Wholly(Side::BOTH[usize::from(behind)]),
        }
    }

    fn cut(&self, planes: &Planes, knife: PlaneId, sides: &[Option<Side>]) -> Box<[Self; 2]> {
        let mut parts = Box::new([(); 2].map(|()| Self {
            plane: self.plane,
            points: SmallVec::new(),
            edges: SmallVec::new(),
        }));
        let mut add = |side: Side, point, edge| {
            parts[side].points.push(point);
            parts[side].edges.push(edge);
        };
        for (at, (&point, &edge)) in self.points.iter().zip(&self.edges).enumerate() {
            match (sides[at], sides[(at + 1) % sides.len()]) {
                (None, next) => {
                    let next =
                        next.expect("a convex outline that crosses a plane has no edge on it");
                    add(next, point, edge);
                    add(!next, point, knife);
                }
                (Some(side), next) => {
                    add(side, point, edge);
                    if next == Some(!side) {
                        let crossing = planes.meet([self.plane, edge, knife]);
                        add(side, crossing, knife);
                        add(!side, crossing, edge);
                    }
                }
            }
        }
        parts
    }
}
