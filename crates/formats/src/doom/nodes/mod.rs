//! The tree of a map, in a form that is the same for every node format.

pub(super) mod disk;
mod format;
mod read;
mod write;

use std::ops::Range;

pub use self::format::NodeFormat;
use super::NONE;

/// How GL_SEGS begins in glBSP's version 3.
pub const GL_V3_MAGIC: &[u8] = b"gNd3";

/// Part of one side of a linedef.
#[derive(Clone, Copy, Debug)]
pub struct Seg {
    /// The start and the end.
    pub vertices: [u32; 2],
    /// [`NONE`] for a miniseg, which only closes a GL subsector.
    pub linedef: u32,
    /// In GL nodes, the seg that runs the other way in the next subsector; or [`NONE`].
    pub partner: u32,
    /// Whether it runs against its linedef.
    pub is_back: bool,
    /// Its direction, in 65,536ths of a turn. Zero in formats that leave it to the engine.
    pub angle: u16,
    /// How far along the linedef's side it starts. Zero in those formats too.
    pub offset: u16,
}

impl Seg {
    /// One with no partner, angle or offset.
    #[inline]
    pub fn new(vertices: [u32; 2], linedef: u32, is_back: bool) -> Self {
        Self { vertices, linedef, partner: NONE, is_back, angle: 0, offset: 0 }
    }

    /// Its linedef, unless it is a miniseg.
    #[inline]
    pub fn linedef(&self) -> Option<usize> {
        (self.linedef != NONE).then_some(self.linedef as usize)
    }
}

/// What is on one side of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Child {
    /// The node with this number.
    Node(u32),
    /// The subsector with this number.
    Subsector(u32),
}

/// A partition and what is on each side of it, right first.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// A point on the partition, in fixed point.
    pub origin: [i32; 2],
    /// Its direction, in fixed point.
    pub direction: [i32; 2],
    /// The top, bottom, left and right of each child.
    pub boxes: [[i16; 4]; 2],
    /// The children.
    pub children: [Child; 2],
}

/// Segs, subsectors and nodes.
#[derive(Clone, Debug)]
pub struct Nodes {
    /// How they are, or are to be, stored.
    pub format: NodeFormat,
    /// Every vertex that segs may name, in fixed point.
    pub vertices: Vec<[i32; 2]>,
    /// How many of those, from the first, are in VERTEXES or TEXTMAP.
    pub listed_vertices: usize,
    /// The segs.
    pub segs: Vec<Seg>,
    /// The segs of each subsector.
    pub subsectors: Vec<Range<u32>>,
    /// The nodes. The root is last.
    pub nodes: Vec<Node>,
}

impl Nodes {
    /// The last node or, in a map with none, the only subsector.
    pub fn root(&self) -> Child {
        (self.nodes.len() as u32).checked_sub(1).map_or(Child::Subsector(0), Child::Node)
    }
}
