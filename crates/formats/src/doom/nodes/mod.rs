//! The tree of a map, in a form that is the same for every node format.

mod disk;
mod read;
mod write;

use std::ops::Range;

pub use write::NodeLumps;

/// One map unit, in the 16.16 fixed point of [`Nodes`].
pub const UNIT: i32 = 1 << 16;

/// A way to store nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeFormat {
    /// The original: 16-bit indices and whole-number vertices.
    Vanilla,
    /// DeePBSP's: 32-bit indices and whole-number vertices.
    Deep,
    /// ZDoom's XNOD, or ZNOD when compressed: 32-bit indices and fractional vertices.
    Extended,
    /// ZDoom's XGLN, XGL2 or XGL3, or their compressed forms: closed subsectors too.
    ExtendedGl,
}

impl std::fmt::Display for NodeFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Vanilla => "vanilla",
            Self::Deep => "DeePBSP",
            Self::Extended => "XNOD",
            Self::ExtendedGl => "extended GL",
        })
    }
}

/// Part of one side of a linedef.
#[derive(Clone, Copy, Debug)]
pub struct Seg {
    /// The start and the end.
    pub vertices: [u32; 2],
    /// `None` for a miniseg, which only closes a GL subsector.
    pub linedef: Option<u32>,
    /// Whether it runs against its linedef.
    pub is_back: bool,
    /// Its direction, in 65,536ths of a turn. Zero in formats that leave it to the engine.
    pub angle: u16,
    /// How far along the linedef's side it starts. Zero in those formats too.
    pub offset: u16,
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
    /// How many of those, from the first, are in the VERTEXES lump.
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
