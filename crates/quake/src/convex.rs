//! Convex polygons and solids in floating point. A plane that bounds one faces out of it.
//! They serve to study a compiled level, and decide nothing of its geometry.

use std::iter;

use drova_geom::{Bounds, DVec3, Plane, Side, area_vector, edges, greater, lesser};
use smallvec::SmallVec;

use crate::tolerance::{LEAST_SIDE_AREA, ON_PLANE, SLIVER};

/// A polygon is cut into at most this many parts in the search for a bare one.
const MAX_PARTS: usize = 4096;

/// Units. Dicing leaves no piece narrower than this.
const NARROWEST_PIECE: f64 = 8.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Polygon(pub SmallVec<[DVec3; 6]>);

/// The least and the greatest height of some points above a plane.
pub(crate) fn heights(plane: Plane<DVec3>, points: impl IntoIterator<Item = DVec3>) -> [f64; 2] {
    let heights = points.into_iter().map(|point| plane.height(point));
    heights.fold([f64::MAX, f64::MIN], |[low, high], at| [lesser(at, low), greater(at, high)])
}

/// A plane, moved to its front.
pub(crate) fn moved(plane: Plane<DVec3>, by: f64) -> Plane<DVec3> {
    Plane { offset: plane.offset + by, ..plane }
}

impl Polygon {
    pub fn corners(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.0.iter().copied()
    }

    pub fn centre(&self) -> DVec3 {
        drova_geom::centre(&self.0)
    }

    pub fn bounds(&self) -> Bounds<DVec3> {
        Bounds::around(self.corners())
    }

    /// Whether it is wider than about `width`, which is exact for a long strip.
    pub fn is_wider_than(&self, width: f64) -> bool {
        let perimeter: f64 = edges(&self.0).map(|(from, to)| from.distance(to)).sum();
        2.0 * area_vector(&self.0).length() > width * perimeter
    }

    /// The pieces of a polygon between the planes of a grid.
    pub fn dice(self, size: f64) -> impl Iterator<Item = Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                let polygon = pending.pop()?;
                let Bounds { min, max } = polygon.bounds();
                let middle = ((min + max) / (2.0 * size) + 0.5).floor() * size;
                let room = (max - middle).min(middle - min);
                let Some(axis) = (0..3).find(|&axis| room[axis] >= NARROWEST_PIECE) else {
                    return Some(polygon);
                };
                let cut = Plane { normal: DVec3::AXES[axis], offset: middle[axis] };
                pending.extend(
                    Side::BOTH.map(|side| Self(cut.facing(side).clip(&polygon.0).collect())),
                );
            }
        })
    }

    /// Cuts away what is in front of a plane.
    pub fn trim(&mut self, plane: Plane<DVec3>) {
        if self.corners().any(|corner| plane.height(corner) > 0.0) {
            self.0 = plane.facing(Side::Back).clip(&self.0).collect();
        }
    }

    /// What is behind all of some planes, if that has an area.
    pub fn within(mut self, planes: impl IntoIterator<Item = Plane<DVec3>>) -> Option<Self> {
        planes.into_iter().for_each(|plane| self.trim(plane));
        (area_vector(&self.0).length() > LEAST_SIDE_AREA).then_some(self)
    }

    /// A point of it that is in none of some convex regions, slivers aside. `region_at` gives the
    /// planes of any that holds a point.
    pub fn bare_point<R: Iterator<Item = Plane<DVec3>>>(
        self,
        mut region_at: impl FnMut(DVec3) -> Option<R>,
    ) -> Option<DVec3> {
        let mut parts: SmallVec<[_; 4]> = smallvec::smallvec![self];
        for _ in 0..MAX_PARTS {
            let mut part = iter::from_fn(|| parts.pop()).find(|part| part.is_wider_than(SLIVER))?;
            let Some(region) = region_at(part.centre()) else { return Some(part.centre()) };
            for plane in region {
                if part.corners().any(|corner| plane.height(corner) > ON_PLANE) {
                    parts.push(Self(plane.clip(&part.0).collect()));
                    part.trim(plane);
                }
            }
        }
        None
    }
}

/// A convex solid, as its sides. Each that a cut made runs anticlockwise, seen from outside.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cell {
    pub sides: Vec<(Plane<DVec3>, Polygon)>,
}

impl Cell {
    pub fn of_box(bounds: Bounds<DVec3>) -> Self {
        let side = |axis: usize, sign: f64| {
            let [out, across, up] = [0, 1, 2].map(|next| DVec3::AXES[(axis + next) % 3]);
            let corners = [-across - up, across - up, across + up, up - across]
                .map(|corner| bounds.corner_towards(corner + out * sign));
            (Plane::through(corners[0], out * sign), Polygon(corners.into_iter().collect()))
        };
        Self { sides: (0..3).flat_map(|axis| [side(axis, -1.0), side(axis, 1.0)]).collect() }
    }

    /// Each is here once for each side that it is on.
    pub fn corners(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.sides.iter().flat_map(|side| side.1.corners())
    }

    pub fn bounds(&self) -> Bounds<DVec3> {
        Bounds::around(self.corners())
    }

    pub fn centre(&self) -> DVec3 {
        self.corners().sum::<DVec3>() / self.corners().count() as f64
    }

    pub fn is_sliver(&self) -> bool {
        self.planes().any(|plane| heights(plane, self.corners())[0] > -SLIVER)
    }

    /// A square on a plane, larger than any section of the cell.
    pub fn square_on(&self, plane: Plane<DVec3>) -> Polygon {
        let (bounds, (across, up)) =
            (self.bounds(), plane.normal.normalize().any_orthonormal_pair());
        let rise = plane.height(bounds.centre()) / plane.normal.length_squared();
        let (middle, reach) =
            (bounds.centre() - plane.normal * rise, bounds.min.distance(bounds.max));
        Polygon([across, up, -across, -up].map(|way| middle + way * reach)[..].into())
    }

    pub fn planes(&self) -> impl Iterator<Item = Plane<DVec3>> {
        self.sides.iter().map(|&(plane, _)| plane)
    }

    /// What is behind a plane, if that is anything.
    pub fn behind(mut self, plane: Plane<DVec3>) -> Option<Self> {
        match heights(plane, self.corners()) {
            [_, high] if high < ON_PLANE => return Some(self),
            [low, _] if low > -ON_PLANE => return None,
            _ => {}
        }
        let mut lid = self.square_on(plane);
        self.sides.retain_mut(|(side, outline)| {
            lid.trim(*side);
            outline.trim(plane);
            outline.0.len() > 2
        });
        self.sides.extend((lid.0.len() > 2).then_some((plane, lid)));
        (self.sides.len() > 3).then_some(self)
    }

    /// What is behind all of some planes.
    pub fn within(self, mut planes: impl Iterator<Item = Plane<DVec3>>) -> Option<Self> {
        planes.try_fold(self, Self::behind)
    }
}
