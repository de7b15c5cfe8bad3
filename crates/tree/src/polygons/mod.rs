//! Trees of polygons in three dimensions, with every polygon in a node.

mod convex;
mod grid;
mod input;
mod part;
mod set;
mod splitter;
mod weld;

use drova_geom::{DVec3, Plane};
use drova_report::Progress;
use smallvec::SmallVec;

use self::input::PolygonInput;
use self::set::PolygonSet;
use crate::search::best_tree_of_rivals;
use crate::{BuildError, PolygonTree, Search};

/// A polygon of any shape: concave, warped or without area.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon {
    corners: SmallVec<[DVec3; 3]>,
    material: u32,
    two_sided: bool,
}

impl Polygon {
    /// The most corners that a polygon may have.
    pub const MAX_CORNERS: usize = 1 << 16;

    /// The largest coordinate.
    pub const RANGE: f64 = 1e30;

    /// A polygon of material 0 that is seen from its front, where its corners run anticlockwise.
    pub fn new(corners: impl IntoIterator<Item = impl Into<DVec3>>) -> Self {
        Self {
            corners: corners.into_iter().map(Into::into).collect(),
            material: 0,
            two_sided: false,
        }
    }

    /// Gives it a material, which its fragments inherit.
    #[must_use]
    pub fn with_material(self, material: u32) -> Self {
        Self { material, ..self }
    }

    /// Says whether it is seen from behind as well.
    #[must_use]
    pub fn with_two_sides(self, two_sided: bool) -> Self {
        Self { two_sided, ..self }
    }

    /// Whether it is within [`Self::MAX_CORNERS`] and [`Self::RANGE`], as a build requires.
    #[doc(hidden)]
    pub fn is_in_range(&self) -> bool {
        let in_range = |corner: &DVec3| corner.abs().cmple(DVec3::splat(Self::RANGE)).all();
        self.corners.len() <= Self::MAX_CORNERS && self.corners.iter().all(in_range)
    }

    /// The corners, in order.
    pub fn corners(&self) -> &[DVec3] {
        &self.corners
    }
}

/// How to build a [`PolygonTree`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How splitters are chosen.
    pub search: Search,
    /// Planes to cut first, in this order, wherever there are polygons on both sides.
    pub hints: Vec<Plane<DVec3>>,
    /// The most pieces and nodes together.
    #[doc(hidden)]
    pub room: Option<usize>,
}

/// Divides `polygons` until each is in a node. Coplanar ones share it, the later on top.
///
/// Corners are first moved to the nearest point of a grid with 2^26 to 2^27 steps across the
/// model. A polygon that is flat, or coplanar with another, but for the last digits of its
/// coordinates is taken to be so, and may overhang a partition by as much as it is off its plane.
/// Everything else is decided exactly.
pub fn build(
    polygons: &[Polygon],
    options: &Options,
    progress: Progress<'_>,
) -> Result<PolygonTree, BuildError> {
    let input = PolygonInput::new(polygons, options, progress)?;
    best_tree_of_rivals(|criterion| PolygonSet::new(&input, criterion), &options.search, progress)
}
