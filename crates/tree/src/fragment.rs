//! The piece that three-dimensional trees hold.

use drova_geom::{DVec3, Plane};
use smallvec::SmallVec;

use crate::{Piece, Tree};

/// A tree of polygons in three dimensions.
pub type PolygonTree = Tree<Plane<DVec3>, Fragment>;

/// A flat, convex part of a polygon. Its corners run anticlockwise, seen from the front.
#[derive(Clone, Debug, PartialEq)]
pub struct Fragment {
    corners: SmallVec<[DVec3; 4]>,
    plane: Plane<DVec3>,
    material: u32,
}

impl Fragment {
    /// A fragment with one face, whose corners lie on `plane`.
    pub fn new(
        corners: impl IntoIterator<Item = DVec3>,
        plane: Plane<DVec3>,
        material: u32,
    ) -> Self {
        Self { corners: corners.into_iter().collect(), plane, material }
    }

    /// The plane that it lies on.
    pub fn plane(&self) -> Plane<DVec3> {
        self.plane
    }

    /// The index of its material.
    pub fn material(&self) -> usize {
        self.material as usize
    }
}

impl Piece<DVec3> for Fragment {
    fn corners(&self) -> &[DVec3] {
        &self.corners
    }

    fn face(&self) -> Option<Plane<DVec3>> {
        Some(self.plane)
    }
}
