//! The piece that three-dimensional trees hold.

use drova_geom::{DVec3, Plane};
use smallvec::SmallVec;

use crate::{Piece, Tree};

/// A tree of polygons in three dimensions.
pub type PolygonTree = Tree<Plane<DVec3>, Fragment>;

/// What a [`Fragment`] inherits from the polygon that it is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Surface {
    /// The index of that polygon.
    pub source: u32,
    /// The index of its material.
    pub material: u32,
    /// Whether it is seen from behind as well.
    pub two_sided: bool,
}

impl Surface {
    /// A surface that is seen from the front only.
    #[doc(hidden)]
    pub fn new(source: u32, material: u32) -> Self {
        Self { source, material, two_sided: false }
    }
}

/// A flat, convex part of a polygon. Its corners run anticlockwise, seen from the front.
#[derive(Clone, Debug, PartialEq)]
pub struct Fragment {
    corners: SmallVec<[DVec3; 4]>,
    original_edges: SmallVec<[bool; 16]>,
    plane: Plane<DVec3>,
    surface: Surface,
}

impl Fragment {
    /// A fragment on `plane`. With each corner comes whether the edge that starts there is original.
    #[doc(hidden)]
    pub fn new(
        corners: impl IntoIterator<Item = (DVec3, bool)>,
        plane: Plane<DVec3>,
        surface: Surface,
    ) -> Self {
        let (corners, original_edges) = corners.into_iter().unzip();
        Self { corners, original_edges, plane, surface }
    }

    /// The corners, in order.
    pub fn corners(&self) -> &[DVec3] {
        &self.corners
    }

    /// For each corner, whether the edge from it to the next is part of the polygon's outline, and
    /// was not made by a cut.
    pub fn original_edges(&self) -> &[bool] {
        &self.original_edges
    }

    /// The plane that it lies on.
    pub fn plane(&self) -> Plane<DVec3> {
        self.plane
    }

    /// Its polygon and material.
    pub fn surface(&self) -> Surface {
        self.surface
    }
}

impl Piece<DVec3> for Fragment {
    fn corners(&self) -> &[DVec3] {
        &self.corners
    }

    fn face(&self) -> Option<Plane<DVec3>> {
        (!self.surface.two_sided).then_some(self.plane)
    }

    #[inline]
    fn pierce(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        pierce(&self.corners, self.plane, origin, direction)
    }
}

/// [`Piece::pierce`] for a convex polygon that runs anticlockwise, seen from the front of `plane`.
#[inline]
pub(crate) fn pierce(
    corners: &[DVec3],
    plane: Plane<DVec3>,
    origin: DVec3,
    direction: DVec3,
) -> Option<f64> {
    // Both owners of an edge get the same turn, negated, so no ray slips between them.
    let approach = plane.normal.dot(direction);
    let mut from = *corners.last()? - origin;
    for corner in corners {
        let to = *corner - origin;
        if from.cross(to).dot(direction) * approach.signum() < 0.0 {
            return None;
        }
        from = to;
    }
    (approach != 0.0).then(|| -plane.height(origin) / approach)
}
