//! Writing nodes. The caller has checked that they fit the format.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use zerocopy::little_endian::{I16, I32, U16, U32};
use zerocopy::{Immutable, IntoBytes};

use super::disk::{
    Coordinate, DEEP_MAGIC, DiskNode, ExtendedSeg, GL_V2_MAGIC, GL_V5_MAGIC, GlSeg, Index,
    PlainSeg, Subsector,
};
use super::{NodeFormat, Nodes};
use crate::doom::{MapFormat, lump};

type Lumps = Vec<(&'static str, Vec<u8>)>;

impl Nodes {
    /// The lumps that hold the tree in a map of this format, each with its name.
    pub fn to_lumps(&self, map: MapFormat) -> Lumps {
        let extended = match self.format {
            NodeFormat::Vanilla => return self.to_plain::<U16>(&[]),
            NodeFormat::Deep => return self.to_plain::<U32>(DEEP_MAGIC),
            NodeFormat::GlV2 => return self.to_gl::<U16>(GL_V2_MAGIC),
            NodeFormat::GlV5 => return self.to_gl::<U32>(GL_V5_MAGIC),
            NodeFormat::Xgl3 | NodeFormat::Zgl3 => self.to_extended::<I32, U32>(),
            NodeFormat::Xgl2 | NodeFormat::Zgl2 => self.to_extended::<I16, U32>(),
            _ => self.to_extended::<I16, U16>(),
        };
        let name = match map {
            MapFormat::Udmf => "ZNODES",
            _ if self.format.is_gl() => "SSECTORS",
            _ => "NODES",
        };
        vec![(name, extended)]
    }

    /// VERTEXES.
    pub fn vertex_lump(&self) -> Vec<u8> {
        lump(&self.vertices[..self.listed_vertices], |at| at.map(I16::from_fixed))
    }

    fn to_plain<I: Index>(&self, magic: &[u8]) -> Lumps {
        let segs = lump(&self.segs, |seg| PlainSeg {
            vertices: seg.vertices.map(I::narrow),
            angle: seg.angle.into(),
            linedef: U16::narrow(seg.linedef),
            side: u16::from(seg.is_back).into(),
            offset: seg.offset.into(),
        });
        let (subsectors, nodes) = self.tree_lumps::<U16, I>();
        vec![("SEGS", segs), ("SSECTORS", subsectors), ("NODES", [magic, &nodes].concat())]
    }

    fn to_gl<I: Index>(&self, magic: &[u8]) -> Lumps {
        let added = lump(&self.vertices[self.listed_vertices..], |at| at.map(I32::new));
        let added = [magic, &added].concat();
        let vertex = |index: u32| {
            let added = index.checked_sub(self.listed_vertices as u32);
            I::narrow(added.map_or(index, |added| added | I::TOP_BIT))
        };
        let segs = lump(&self.segs, |seg| GlSeg {
            vertices: seg.vertices.map(vertex),
            linedef: U16::narrow(seg.linedef),
            side: u16::from(seg.is_back).into(),
            partner: I::narrow(seg.partner),
        });
        let (subsectors, nodes) = self.tree_lumps::<I, I>();
        vec![("GL_VERT", added), ("GL_SEGS", segs), ("GL_SSECT", subsectors), ("GL_NODES", nodes)]
    }

    fn tree_lumps<N: Index, I: Index>(&self) -> (Vec<u8>, Vec<u8>) {
        let subsectors = lump(&self.subsectors, |segs| Subsector {
            count: N::narrow(segs.end - segs.start),
            first: I::narrow(segs.start),
        });
        (subsectors, lump(&self.nodes, DiskNode::<I16, I>::from))
    }

    fn to_extended<C: Coordinate, L: Index>(&self) -> Vec<u8> {
        let mut out = Vec::from(self.format.name());
        out.extend((self.listed_vertices as u32).to_le_bytes());
        append_counted(&mut out, &self.vertices[self.listed_vertices..], |at| at.map(I32::new));
        append_counted(&mut out, &self.subsectors, |segs| U32::new(segs.end - segs.start));
        let is_gl = self.format.is_gl();
        append_counted(&mut out, &self.segs, |seg| ExtendedSeg {
            vertices: [seg.vertices[0], if is_gl { seg.partner } else { seg.vertices[1] }]
                .map(U32::new),
            linedef: L::narrow(seg.linedef),
            side: seg.is_back.into(),
        });
        append_counted(&mut out, &self.nodes, DiskNode::<C, U32>::from);
        if !self.format.is_compressed() {
            return out;
        }
        // Higher levels take several times as long as the whole tree, and save a few percent.
        let mut packer = ZlibEncoder::new(Vec::from(&out[..4]), Compression::new(2));
        packer.write_all(&out[4..]).and_then(|()| packer.finish()).expect("memory takes any write")
    }
}

fn append_counted<'a, T, R: IntoBytes + Immutable>(
    out: &mut Vec<u8>,
    items: &'a [T],
    record: impl Fn(&'a T) -> R,
) {
    out.extend((items.len() as u32).to_le_bytes());
    out.extend(lump(items, record));
}
