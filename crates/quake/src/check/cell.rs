//! Convex polygons and solids in floating point. A plane that bounds one faces out of it.

use drova_geom::{Bounds, DVec3, Plane, Side, edges};
use smallvec::SmallVec;

use crate::tolerance::{ON_PLANE, SLIVER};

/// A polygon is cut into at most this many parts in the search for a bare one.
const MAX_PARTS: usize = 4096;

#[derive(Clone, Debug, Default)]
pub(super) struct Polygon(pub SmallVec<[DVec3; 6]>);

/// The least and the greatest height of some points above a plane.
pub(super) fn heights(plane: Plane<DVec3>, points: impl IntoIterator<Item = DVec3>) -> [f64; 2] {
    points
        .into_iter()
        .map(|point| plane.height(point))
        .fold([f64::MAX, f64::MIN], |[low, high], at| {
            [if at < low { at } else { low }, if at > high { at } else { high }]
        })
}

/// A plane, moved to its front.
pub(super) fn moved(plane: Plane<DVec3>, by: f64) -> Plane<DVec3> {
    Plane { offset: plane.offset + by, ..plane }
}

impl Polygon {
    pub fn corners(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.0.iter().copied()
    }

    pub fn centre(&self) -> DVec3 {
        self.corners().sum::<DVec3>() / self.0.len() as f64
    }

    pub fn bounds(&self) -> Bounds<DVec3> {
        Bounds::around(self.corners())
    }

    /// Its area, along the normal from which it runs anticlockwise.
    pub fn area(&self) -> DVec3 {
        edges(&self.0).map(|(from, to)| (from - self.0[0]).cross(to - self.0[0])).sum::<DVec3>()
            / 2.0
    }

    pub fn perimeter(&self) -> f64 {
        edges(&self.0).map(|(from, to)| from.distance(to)).sum()
    }

    /// Whether it is wider than about `width`, which is exact for a long strip.
    pub fn is_wider_than(&self, width: f64) -> bool {
        2.0 * self.area().length() > width * self.perimeter()
    }

    /// Cuts away what is in front of a plane.
    pub fn trim(&mut self, plane: Plane<DVec3>) {
        if self.corners().any(|corner| plane.height(corner) > 0.0) {
            self.0 = plane.facing(Side::Back).clip(&self.0).collect();
        }
    }

    /// A point of it that is in none of some convex regions, slivers aside. `region_at` gives the
    /// planes of any that holds a point.
    pub fn bare_point<R: Iterator<Item = Plane<DVec3>>>(
        self,
        mut region_at: impl FnMut(DVec3) -> Option<R>,
    ) -> Option<DVec3> {
        let mut parts: SmallVec<[_; 4]> = smallvec::smallvec![self];
        for _ in 0..MAX_PARTS {
            let mut part =
                std::iter::from_fn(|| parts.pop()).find(|own| own.is_wider_than(SLIVER))?;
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

/// A convex solid, as its facets.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub facets: Vec<(Plane<DVec3>, Polygon)>,
}

impl Cell {
    pub fn of_box(bounds: Bounds<DVec3>) -> Self {
        let facet = |axis: usize, sign: f64| {
            let [out, across, up] = [0, 1, 2].map(|next| DVec3::AXES[(axis + next) % 3]);
            let corners = [-across - up, across - up, across + up, up - across]
                .map(|corner| bounds.corner_towards(corner + out * sign));
            (Plane::through(corners[0], out * sign), Polygon(corners.into_iter().collect()))
        };
        Self { facets: (0..3).flat_map(|axis| [facet(axis, -1.0), facet(axis, 1.0)]).collect() }
    }

    /// Each is here once for each facet that it is on.
    pub fn corners(&self) -> impl Iterator<Item = DVec3> + Clone {
        self.facets.iter().flat_map(|facet| facet.1.corners())
    }

    pub fn bounds(&self) -> Bounds<DVec3> {
        Bounds::around(self.corners())
    }

    pub fn centre(&self) -> DVec3 {
        self.corners().sum::<DVec3>() / self.corners().count() as f64
    }

    pub fn is_sliver(&self) -> bool {
        self.facets.iter().any(|&(plane, _)| heights(plane, self.corners())[0] > -SLIVER)
    }

    /// What is behind a plane, if that is anything.
    pub fn behind(mut self, plane: Plane<DVec3>) -> Option<Self> {
        match heights(plane, self.corners()) {
            [_, high] if high < ON_PLANE => return Some(self),
            [low, _] if low > -ON_PLANE => return None,
            _ => {}
        }
        let (bounds, (across, up)) =
            (self.bounds(), plane.normal.normalize().any_orthonormal_pair());
        let middle = bounds.centre() - plane.normal * plane.height(bounds.centre());
        let reach = bounds.min.distance(bounds.max);
        let mut lid =
            Polygon([across, up, -across, -up].map(|way| middle + way * reach)[..].into());
        self.facets.retain_mut(|(own, outline)| {
            lid.trim(*own);
            outline.trim(plane);
            outline.0.len() > 2
        });
        self.facets.extend((lid.0.len() > 2).then_some((plane, lid)));
        (self.facets.len() > 3).then_some(self)
    }

    /// What is behind all of some planes.
    pub fn within(self, mut planes: impl Iterator<Item = Plane<DVec3>>) -> Option<Self> {
        planes.try_fold(self, Self::behind)
    }
}
