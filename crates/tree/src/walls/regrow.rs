//! Growing parts of a tree again, for a caller who judges a subtree by more than its shape.

use drova_geom::Line;
use drova_report::Progress;

use super::input::WallInput;
use super::set::{Scratch, SpanSet};
use super::{Options, Wall, WallTree};
use crate::BuildError;
use crate::search::{Splittable, shortlist, tree_from};

/// Walls, ready to be divided many times.
pub struct Regrower<'a>(WallInput<'a>);

/// What is left of the walls below some node.
pub struct Region<'a> {
    input: &'a WallInput<'a>,
    set: SpanSet<'a>,
}

impl<'a> Regrower<'a> {
    /// Takes what [`build`](super::build) takes.
    pub fn new(
        walls: &'a [Wall],
        options: &'a Options,
        progress: Progress<'a>,
    ) -> Result<Self, BuildError> {
        WallInput::new(walls, options, progress).map(Self)
    }

    /// The root's region. The more `emphasis` a wall has, up to 100, the less it is cut.
    pub fn whole(&self, emphasis: impl Fn(usize) -> u8) -> Region<'_> {
        let mut set = SpanSet::new(&self.0);
        set.emphasise(|wall| emphasis(wall).min(100));
        Region { input: &self.0, set }
    }
}

impl Region<'_> {
    /// How many parts of walls it holds.
    pub fn size(&self) -> usize {
        self.set.size()
    }

    /// Whether no wall in it hides another, which leaves no choice of partition.
    pub fn is_convex(&mut self) -> bool {
        self.set.is_convex()
    }

    /// The partitions that it might have, the most promising first.
    pub fn partitions(&mut self) -> Vec<Line> {
        let faces = shortlist(&mut self.set, &self.input.options.search);
        faces.into_iter().map(|face| self.input.line(face)).collect()
    }

    /// A subtree that has one of its partitions at the root.
    pub fn grow(&self, partition: &Line) -> Result<WallTree, BuildError> {
        let (set, first) =
            (self.set.duplicate(&mut Scratch::default()), self.set.face_on(partition));
        tree_from(set, first, &self.input.options.search, self.input.progress.silent())
    }

    /// The front and the back of the partition that some tree has here. It is not convex.
    pub fn divide(self, partition: &Line) -> [Self; 2] {
        let (face, Self { input, set }) = (self.set.face_on(partition), self);
        set.divide(face, &mut Scratch::default(), &mut Vec::new()).1.map(|set| Self { input, set })
    }
}
