//! A compiled level, in a form that is the same for BSP29, BSP2 and BSP30.

mod check;
mod disk;
mod read;

use std::fmt;
use std::ops::Range;

use super::Entity;

/// A way to store a compiled level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Quake's own, with 16-bit indices.
    Bsp29,
    /// Quake's with 32-bit indices, for modern engines.
    Bsp2,
    /// Half-Life's.
    Bsp30,
}

impl Format {
    /// How many hulls a model has, counting the one for points.
    pub fn hulls(self) -> usize {
        if self == Self::Bsp30 { 4 } else { 3 }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bsp29 => "BSP29",
            Self::Bsp2 => "BSP2",
            Self::Bsp30 => "BSP30",
        })
    }
}

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The header is missing or is another game's.
    #[error(
        "this is not a Quake or Half-Life level: it does not begin with a BSP29, BSP2 or BSP30 header"
    )]
    NotABsp,
    /// A lump is not all there.
    #[error("its {0} lump reaches outside the file, or stops in the middle of a record")]
    BadLump(&'static str),
    /// A record makes no sense.
    #[error("{table} {index} {fault}")]
    Record {
        /// The kind of record.
        table: &'static str,
        /// Its number.
        index: usize,
        /// What is wrong with it.
        fault: &'static str,
    },
}

/// A partition. A child from zero up is a node. Below zero it is leaf `-1 - child` or, in a
/// clipping hull, the contents there.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its plane.
    pub plane: usize,
    /// What is in front and behind.
    pub children: [i32; 2],
    /// The faces on it. A clipping hull has none.
    pub faces: Range<usize>,
}

/// A polygon.
#[derive(Clone, Debug)]
pub struct Face {
    /// Its plane.
    pub plane: usize,
    /// Whether it looks at the back of that plane.
    pub is_back: bool,
    /// Its part of [`Bsp::surfedges`]. They run clockwise, seen from its front.
    pub edges: Range<usize>,
    /// Its place in [`Bsp::texinfo`].
    pub texinfo: usize,
}

/// The world, or a brush entity.
#[derive(Clone, Debug)]
pub struct Model {
    /// The top of each hull, as a child. The first is in the nodes, the others in the clipnodes.
    pub heads: [i32; 4],
    /// Its faces.
    pub faces: Range<usize>,
}

/// The tables of a compiled level.
#[derive(Clone, Debug)]
pub struct Bsp {
    /// How it was stored.
    pub format: Format,
    /// The entities.
    pub entities: Vec<Entity>,
    /// Each plane's normal and offset.
    pub planes: Vec<[f32; 4]>,
    /// The name of each texture. It is empty for one that the compiler did not find.
    pub textures: Vec<String>,
    /// The texture of each projection.
    pub texinfo: Vec<usize>,
    /// The vertices.
    pub vertices: Vec<[f32; 3]>,
    /// The two vertices of each edge.
    pub edges: Vec<[usize; 2]>,
    /// Edges of faces. A negative one is run backwards.
    pub surfedges: Vec<i32>,
    /// The faces.
    pub faces: Vec<Face>,
    /// How many times leaves name a face.
    pub marksurfaces: usize,
    /// The nodes of every model's hull 0.
    pub nodes: Vec<Node>,
    /// The contents of each leaf.
    pub leaves: Vec<i32>,
    /// The nodes of every clipping hull.
    pub clipnodes: Vec<Node>,
    /// The models. The world is first.
    pub models: Vec<Model>,
}

impl Bsp {
    /// The vertex at which each edge of a face starts.
    pub fn corners(&self, face: &Face) -> impl DoubleEndedIterator<Item = [f32; 3]> {
        let start = |&edge: &i32| self.edges[edge.unsigned_abs() as usize][usize::from(edge < 0)];
        self.surfedges[face.edges.clone()].iter().map(move |edge| self.vertices[start(edge)])
    }
}
