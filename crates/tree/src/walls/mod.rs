//! Trees of walls in two dimensions, with convex leaves.

mod input;
mod kept;
mod regrow;
mod set;
mod span;

use drova_geom::{DVec2, IVec2, Line, Plane, Side};
use drova_report::Progress;

use self::input::WallInput;
pub use self::regrow::{Region, Regrower};
use self::set::SpanSet;
use crate::search::best_tree;
use crate::{BuildError, Piece, Search, Tree};

/// A tree of walls. Each leaf is labelled with the region that its segs face, if it has segs.
pub type WallTree = Tree<Line, Seg, Option<u32>>;

/// A wall between two grid points. Its front is on the right, going from the first to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wall {
    ends: [IVec2; 2],
    regions: [Option<u32>; 2],
}

impl Wall {
    /// A wall that is seen from its front only.
    pub fn one_faced(from: IVec2, to: IVec2) -> Self {
        Self::between(from, to, [Some(0), None])
    }

    /// A wall that is seen from both sides.
    pub fn two_faced(from: IVec2, to: IVec2) -> Self {
        Self::between(from, to, [Some(0); 2])
    }

    /// A wall with a face on each side that has a region, such as a Doom sector.
    pub fn between(from: IVec2, to: IVec2, regions: [Option<u32>; 2]) -> Self {
        Self { ends: [from, to], regions }
    }

    /// Its start and its end.
    pub fn ends(&self) -> [IVec2; 2] {
        self.ends
    }
}

/// One face of part of a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seg {
    ends: [DVec2; 2],
    wall: u32,
    side: Side,
}

impl Seg {
    /// The seg from one end to the other, on the given side of a wall.
    #[doc(hidden)]
    pub fn new(ends: [DVec2; 2], wall: u32, side: Side) -> Self {
        Self { ends, wall, side }
    }

    /// The start and the end. The face is on the right.
    pub fn ends(&self) -> [DVec2; 2] {
        self.ends
    }

    /// The index of the wall that it is part of.
    pub fn wall(&self) -> usize {
        self.wall as usize
    }

    /// Which face of that wall it is.
    pub fn side(&self) -> Side {
        self.side
    }
}

impl Piece<DVec2> for Seg {
    fn corners(&self) -> &[DVec2] {
        &self.ends
    }

    fn face(&self) -> Option<Plane<DVec2>> {
        let [from, to] = self.ends;
        Some(Plane::through(from, (from - to).perp()))
    }

    fn pierce(&self, origin: DVec2, direction: DVec2) -> Option<f64> {
        let [from, to] = self.ends.map(|end| end - origin);
        let (first, second) = (direction.perp_dot(from), direction.perp_dot(to));
        (first != second && first * second <= 0.0).then(|| from.perp_dot(to) / (second - first))
    }
}

/// What becomes of walls that lie on a partition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnPartition {
    /// They are stored in the node.
    #[default]
    Stay,
    /// Each face goes down the side that it looks at, as Doom's format needs. Every leaf then has
    /// segs, and all of them face one region.
    Descend,
}

/// How to build a [`WallTree`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What becomes of walls that lie on a partition.
    pub on_partition: OnPartition,
    /// How splitters are chosen.
    pub search: Search,
    /// Shapes, each given by its corners, that no partition is to pass through if another will do.
    pub keep_whole: Vec<Vec<IVec2>>,
    /// Points that are to have a leaf each. Where no other wall parts two, the line of a wall with
    /// no face does, if it leaves segs on both sides.
    #[doc(hidden)]
    pub keep_apart: Vec<IVec2>,
    /// A cut that leaves less than this many grid steps of a wall is avoided, as it would not
    /// survive rounding.
    pub sliver: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            on_partition: OnPartition::default(),
            search: Search::default(),
            keep_whole: Vec::new(),
            keep_apart: Vec::new(),
            sliver: 1.0,
        }
    }
}

/// Divides `walls` until none in a leaf can hide another. Every partition is the line of a wall.
pub fn build(
    walls: &[Wall],
    options: &Options,
    progress: Progress<'_>,
) -> Result<WallTree, BuildError> {
    let input = WallInput::new(walls, options, progress)?;
    best_tree(SpanSet::new(&input), &options.search, progress)
}
