//! The records of the node formats. `I` is the width of an index, `N` that of a count, and
//! `C` that of a coordinate.

use zerocopy::little_endian::{I16, I32, U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::{Child, Node};
use crate::doom::{NONE, UNIT};

pub const DEEP_MAGIC: &[u8] = b"xNd4\0\0\0\0";
pub const GL_V2_MAGIC: &[u8] = b"gNd2";
pub const GL_V5_MAGIC: &[u8] = b"gNd5";

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C, packed)]
pub struct PlainSeg<I> {
    pub vertices: [I; 2],
    pub angle: U16,
    pub linedef: U16,
    pub side: U16,
    pub offset: U16,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C, packed)]
pub struct Subsector<N, I> {
    pub count: N,
    pub first: I,
}

/// The top bit of a vertex says that it is in GL_VERT.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C, packed)]
pub struct GlSeg<I> {
    pub vertices: [I; 2],
    pub linedef: U16,
    pub side: U16,
    pub partner: I,
}

/// In the GL forms, the second vertex gives way to a partner seg.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C, packed)]
pub struct ExtendedSeg<I> {
    pub vertices: [U32; 2],
    pub linedef: I,
    pub side: u8,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable)]
#[repr(C, packed)]
pub struct DiskNode<C, I> {
    origin: [C; 2],
    direction: [C; 2],
    boxes: [[I16; 4]; 2],
    children: [I; 2],
}

pub trait Index: 'static + Copy + FromBytes + IntoBytes + Immutable + Into<u32> {
    /// Marks a child as a subsector.
    const TOP_BIT: u32 = 1 << (8 * size_of::<Self>() - 1);

    /// All ones stay all ones, which stand for no index.
    fn narrow(index: u32) -> Self;

    fn or_none(self) -> u32 {
        if self.into() == Self::narrow(NONE).into() { NONE } else { self.into() }
    }
}

impl Index for U16 {
    fn narrow(index: u32) -> Self {
        Self::new(index as u16)
    }
}

impl Index for U32 {
    fn narrow(index: u32) -> Self {
        Self::new(index)
    }
}

pub trait Coordinate: 'static + Copy + FromBytes + IntoBytes + Immutable {
    fn fixed(self) -> i32;

    fn from_fixed(fixed: i32) -> Self;
}

impl Coordinate for I16 {
    fn fixed(self) -> i32 {
        i32::from(self) * UNIT
    }

    fn from_fixed(fixed: i32) -> Self {
        Self::new((fixed / UNIT) as i16)
    }
}

impl Coordinate for I32 {
    fn fixed(self) -> i32 {
        self.get()
    }

    fn from_fixed(fixed: i32) -> Self {
        Self::new(fixed)
    }
}

impl<C: Coordinate, I: Index> From<DiskNode<C, I>> for Node {
    fn from(DiskNode { origin, direction, boxes, children }: DiskNode<C, I>) -> Self {
        Self {
            origin: origin.map(C::fixed),
            direction: direction.map(C::fixed),
            boxes: boxes.map(|edges| edges.map(I16::get)),
            children: children.map(|child| match child.into() {
                node if node < I::TOP_BIT => Child::Node(node),
                subsector => Child::Subsector(subsector - I::TOP_BIT),
            }),
        }
    }
}

impl<C: Coordinate, I: Index> From<&Node> for DiskNode<C, I> {
    fn from(node: &Node) -> Self {
        Self {
            origin: node.origin.map(C::from_fixed),
            direction: node.direction.map(C::from_fixed),
            boxes: node.boxes.map(|edges| edges.map(I16::new)),
            children: node.children.map(|child| match child {
                Child::Node(node) => I::narrow(node),
                Child::Subsector(subsector) => I::narrow(subsector | I::TOP_BIT),
            }),
        }
    }
}
