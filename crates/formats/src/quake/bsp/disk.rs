//! The records on disk. `I` is the width of an index, and `B` that of a side of a box.

use zerocopy::FromBytes;
use zerocopy::little_endian::{F32, I32, U32};

#[derive(FromBytes)]
#[repr(C)]
pub struct Header {
    pub version: [u8; 4],
    /// The offset and the length of each lump.
    pub lumps: [[U32; 2]; 15],
}

#[derive(FromBytes)]
#[repr(C)]
pub struct Plane {
    pub equation: [F32; 4],
    /// From 0 to 2 if it is square to that axis.
    pub axis: I32,
}

#[derive(FromBytes)]
#[repr(C)]
pub struct Texinfo {
    pub axes: [[F32; 4]; 2],
    pub texture: U32,
    pub flags: U32,
}

#[derive(FromBytes)]
#[repr(C, packed)]
pub struct Face<I> {
    pub plane: I,
    pub side: I,
    pub first_edge: U32,
    pub edge_count: I,
    pub texinfo: I,
    pub styles: [u8; 4],
    pub lightmap: I32,
}

#[derive(FromBytes)]
#[repr(C, packed)]
pub struct Node<I, B> {
    pub plane: U32,
    pub children: [I; 2],
    pub bounds: [B; 6],
    pub faces: [I; 2],
}

#[derive(FromBytes)]
#[repr(C, packed)]
pub struct Clipnode<I> {
    pub plane: U32,
    pub children: [I; 2],
}

#[derive(FromBytes)]
#[repr(C, packed)]
pub struct Leaf<I, B> {
    pub contents: I32,
    pub visibility: I32,
    pub bounds: [B; 6],
    pub marksurfaces: [I; 2],
    pub ambient: [u8; 4],
}

#[derive(FromBytes)]
#[repr(C)]
pub struct Model {
    pub bounds: [F32; 6],
    origin: [F32; 3],
    pub heads: [I32; 4],
    pub visible_leaves: U32,
    pub faces: [U32; 2],
}
