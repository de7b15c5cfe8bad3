//! Writing nodes. The caller has checked that they fit the format.

use zerocopy::little_endian::{I16, I32, U16, U32};
use zerocopy::{Immutable, IntoBytes};

use super::disk::{DiskNode, ExtendedSeg, Index, PlainSeg, Subsector, whole};
use super::{Nodes, Seg};

/// The lumps that hold a tree.
#[derive(Clone, Debug, Default)]
pub struct NodeLumps {
    /// VERTEXES.
    pub vertices: Vec<u8>,
    /// SEGS.
    pub segs: Vec<u8>,
    /// SSECTORS.
    pub subsectors: Vec<u8>,
    /// NODES.
    pub nodes: Vec<u8>,
}

impl Nodes {
    /// The lumps of the original format.
    pub fn to_vanilla(&self) -> NodeLumps {
        let mut lumps = self.with_vertices();
        append(&mut lumps.segs, &self.segs, |seg| PlainSeg {
            vertices: seg.vertices.map(U16::narrow),
            angle: seg.angle.into(),
            linedef: linedef(seg),
            side: u16::from(seg.is_back).into(),
            offset: seg.offset.into(),
        });
        append(&mut lumps.subsectors, &self.subsectors, |segs| Subsector {
            count: U16::narrow(segs.end - segs.start),
            first: U16::narrow(segs.start),
        });
        append(&mut lumps.nodes, &self.nodes, DiskNode::<I16, U16>::from);
        lumps
    }

    /// The lumps of XNOD, which keeps everything in NODES.
    pub fn to_xnod(&self) -> NodeLumps {
        let mut lumps = self.with_vertices();
        let out = &mut lumps.nodes;
        out.extend(b"XNOD");
        out.extend((self.listed_vertices as u32).to_le_bytes());
        append_counted(out, &self.vertices[self.listed_vertices..], |vertex| vertex.map(I32::new));
        append_counted(out, &self.subsectors, |segs| U32::new(segs.end - segs.start));
        append_counted(out, &self.segs, |seg| ExtendedSeg {
            vertices: seg.vertices.map(U32::new),
            linedef: linedef(seg),
            side: seg.is_back.into(),
        });
        append_counted(out, &self.nodes, DiskNode::<I16, U32>::from);
        lumps
    }

    fn with_vertices(&self) -> NodeLumps {
        let mut lumps = NodeLumps::default();
        append(&mut lumps.vertices, &self.vertices[..self.listed_vertices], |at| at.map(whole));
        lumps
    }
}

fn linedef(seg: &Seg) -> U16 {
    U16::narrow(seg.linedef.unwrap_or(U16::NONE))
}

fn append<'a, T, R: IntoBytes + Immutable>(
    out: &mut Vec<u8>,
    items: &'a [T],
    record: impl Fn(&'a T) -> R,
) {
    out.reserve(items.len() * size_of::<R>());
    items.iter().for_each(|item| out.extend_from_slice(record(item).as_bytes()));
}

fn append_counted<'a, T, R: IntoBytes + Immutable>(
    out: &mut Vec<u8>,
    items: &'a [T],
    record: impl Fn(&'a T) -> R,
) {
    out.extend((items.len() as u32).to_le_bytes());
    append(out, items, record);
}
