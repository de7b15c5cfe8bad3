//! Convex polygons that are cut exactly.

use drova_geom::{Bounds, DVec3, Side};
use smallvec::SmallVec;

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
        Self {
            plane: self.plane,
            points: SmallVec::from_slice(&self.points),
            edges: SmallVec::from_slice(&self.edges),
        }
    }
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
        let mut whole = Self { plane, points, edges: SmallVec::from_slice(&edges) };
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
        match self.divide(planes, knife) {
            Division::Wholly(own) => own == side,
            Division::On => true,
            Division::Cut(mut parts) => {
                std::mem::swap(self, &mut parts[side]);
                true
            }
        }
    }

    /// Places it against a plane, and cuts it if it crosses.
    #[inline]
    pub fn divide(&self, planes: &Planes, knife: PlaneId) -> Division {
        let unit = planes.unit(knife);
        let (mut in_front, mut behind) = (true, true);
        for height in self.points.iter().map(|&point| unit.height(point)) {
            (in_front, behind) =
                (in_front & (height > Planes::DOUBT), behind & (height < -Planes::DOUBT));
        }
        if in_front | behind {
            Division::Wholly(Side::BOTH[usize::from(behind)])
        } else {
            self.divide_exactly(planes, knife)
        }
    }

    fn divide_exactly(&self, planes: &Planes, knife: PlaneId) -> Division {
        if knife == self.plane {
            return Division::On;
        }
        let (unit, points, edges) = (planes.unit(knife), &self.points[..], &self.edges[..]);
        let (mut room, mut overflow) = ([None; 16], Vec::new());
        let sides = room.get_mut(..points.len()).unwrap_or_else(|| {
            overflow.resize(points.len(), None);
            &mut overflow
        });
        let (mut before, mut seen) = (edges[edges.len() - 1], [false; 2]);
        for ((side, &point), &after) in sides.iter_mut().zip(points).zip(edges) {
            let height = unit.height(point);
            if height.abs() > Planes::DOUBT {
                *side = Some(Side::BOTH[usize::from(height < 0.0)]);
            } else if before != knife && after != knife {
                *side = planes.side_of_meet(knife, [self.plane, before, after], point);
            }
            seen = [seen[0] | (*side == Some(Side::Front)), seen[1] | (*side == Some(Side::Back))];
            before = after;
        }
        match seen {
            [true, true] => Division::Cut(self.cut(planes, knife, sides)),
            [_, behind] => Division::Wholly(Side::BOTH[usize::from(behind)]),
        }
    }

    fn cut(&self, planes: &Planes, knife: PlaneId, sides: &[Option<Side>]) -> Box<[Self; 2]> {
        let empty = || Self { plane: self.plane, points: SmallVec::new(), edges: SmallVec::new() };
        let mut parts = Box::new([empty(), empty()]);
        let mut add = |side: Side, point, edge| {
            parts[side].points.push(point);
            parts[side].edges.push(edge);
        };
        for (at, (&point, &edge)) in self.points.iter().zip(&self.edges).enumerate() {
            match (sides[at], *sides.get(at + 1).unwrap_or(&sides[0])) {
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
