//! Trees of solids, built from the faces where contents change, with the contents in each leaf.
//!
//! Every corner is the meeting of three [`Planes`], so sides are decided exactly.

mod planes;
mod portals;
mod set;
mod winding;

use drova_geom::{DVec3, Plane};
use drova_report::Progress;

pub use self::planes::{BoxPlanes, PlaneId, Planes};
pub use self::portals::{Portal, filter_winding, portals};
use self::set::FaceSet;
pub use self::winding::Winding;
use crate::search::best_tree;
use crate::{BuildError, Partition, Piece, Search, Tree};

/// A tree of faces that carry a `T`, with contents `M` in each leaf.
pub type SolidTree<M, T> = Tree<Splitter, Face<M, T>, M>;

/// A partition, and which of the planes it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Splitter {
    /// Its place among the planes.
    pub id: PlaneId,
    plane: Plane<DVec3>,
}

impl Partition for Splitter {
    type Vector = DVec3;

    fn plane(&self) -> Plane<DVec3> {
        self.plane
    }
}

/// Part of a boundary. Every change of contents must have one.
#[derive(Clone, Debug)]
pub struct Face<M, T> {
    /// Where it is.
    pub winding: Winding,
    /// What is in front of its plane, and behind.
    pub contents: [M; 2],
    /// Whether it may divide space only once nothing but detail is left there.
    pub is_detail: bool,
    /// The caller's own.
    pub data: T,
}

impl<M: Send + Sync, T: Send + Sync> Piece<DVec3> for Face<M, T> {
    fn corners(&self) -> &[DVec3] {
        self.winding.points()
    }

    fn face(&self) -> Option<Plane<DVec3>> {
        None
    }

    fn pierce(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let corners = self.corners();
        let normal =
            corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum();
        crate::fragment::pierce(corners, Plane::through(corners[0], normal), origin, direction)
    }
}

/// Divides space until each leaf has the same contents throughout. With no faces, those are
/// `otherwise`.
pub fn build<M: Copy + Send + Sync, T: Clone + Send + Sync>(
    planes: &Planes,
    faces: Vec<Face<M, T>>,
    otherwise: M,
    search: &Search,
    progress: Progress<'_>,
) -> Result<SolidTree<M, T>, BuildError> {
    best_tree(FaceSet::new(planes, faces, otherwise, search), search, progress)
}
