//! Reading any builder's nodes.

use std::io::{Read, Seek};

use zerocopy::little_endian::{I16, I32, U16, U32};
use zerocopy::{FromBytes, Immutable};

use super::disk::{
    Coordinate, DEEP_MAGIC, DiskNode, ExtendedSeg, GL_V2_MAGIC, GL_V5_MAGIC, GlSeg, Index,
    PlainSeg, Subsector,
};
use super::{Child, GL_V3_MAGIC, Node, NodeFormat, Nodes, Seg};
use crate::doom::{Error, Level, MapLayout, NONE, check_index};
use crate::wad::Reader;

/// Compressed nodes may unpack to this many bytes, some ten times those of the largest real maps.
const MAX_UNPACKED: u64 = 1 << 28;

const CUT_SHORT: Error = Error::BadNodes("a lump is cut short");

fn extended_format(lump: &[u8]) -> Option<NodeFormat> {
    NodeFormat::EXTENDED.into_iter().find(|format| lump.starts_with(format.name().as_bytes()))
}

impl Nodes {
    /// The formats of a map's nodes, damaged or not, but for the original's and glBSP's.
    pub fn wide_formats(
        wad: &Reader<impl Read + Seek>,
        map: &MapLayout,
    ) -> Result<Vec<NodeFormat>, Error> {
        let mut formats = Vec::new();
        for lump in ["SSECTORS", "NODES", "ZNODES"].into_iter().filter_map(|name| map.lump(name)) {
            let head = wad.read::<u8>(lump.head(DEEP_MAGIC.len() as u32))?;
            let deep = (head == DEEP_MAGIC).then_some(NodeFormat::Deep);
            formats.extend(extended_format(&head).or(deep));
        }
        Ok(formats)
    }

    /// Each tree that a map holds, normal nodes before GL nodes, with every index in range.
    pub fn read_all(
        wad: &Reader<impl Read + Seek>,
        map: &MapLayout,
        level: &Level,
    ) -> Result<Vec<Self>, Error> {
        let bytes = |name| map.bytes(wad, name);
        let blank = |format| Self {
            format,
            vertices: level.vertices.clone(),
            listed_vertices: level.vertices.len(),
            segs: Vec::new(),
            subsectors: Vec::new(),
            nodes: Vec::new(),
        };
        let (nodes, subsectors, mut trees) = (bytes("NODES")?, bytes("SSECTORS")?, Vec::new());
        for lump in [&nodes, &subsectors, &bytes("ZNODES")?] {
            if let Some(format) = extended_format(lump) {
                trees.push(blank(format).read_extended(&lump[4..])?);
            }
        }
        if trees.is_empty() && !subsectors.is_empty() {
            let segs = bytes("SEGS")?;
            trees.push(match nodes.strip_prefix(DEEP_MAGIC) {
                None => blank(NodeFormat::Vanilla).read_plain::<U16>([&segs, &subsectors, &nodes]),
                Some(own) => blank(NodeFormat::Deep).read_plain::<U32>([&segs, &subsectors, own]),
            }?);
        }
        let gl = [bytes("GL_SEGS")?, bytes("GL_SSECT")?, bytes("GL_NODES")?];
        match bytes("GL_VERT")?.split_at_checked(4) {
            // Version 3 keeps the mark of version 2 here. Nothing writes it, and it is passed over.
            Some((GL_V2_MAGIC, added)) if !gl[0].starts_with(GL_V3_MAGIC) => {
                trees.push(blank(NodeFormat::GlV2).read_gl::<U16>(added, &gl)?);
            }
            Some((GL_V5_MAGIC, added)) => {
                trees.push(blank(NodeFormat::GlV5).read_gl::<U32>(added, &gl)?);
            }
            _ => {}
        }
        trees.retain(|tree| !(tree.subsectors.is_empty() && tree.nodes.is_empty()));
        trees.iter().try_for_each(|tree| tree.check(level))?;
        Ok(trees)
    }

    fn read_gl<I: Index>(mut self, added: &[u8], lumps: &[Vec<u8>; 3]) -> Result<Self, Error> {
        let [segs, subsectors, nodes] = lumps;
        self.vertices.extend(records::<[I32; 2]>(added)?.map(|at| at.map(I32::get)));
        let vertex = |index: I| {
            let added = index.into().checked_sub(I::TOP_BIT);
            added.map_or(index.into(), |added| added + self.listed_vertices as u32)
        };
        self.segs.extend(records(segs)?.map(|GlSeg::<I> { vertices, linedef, side, partner }| {
            let seg = Seg::new(vertices.map(vertex), linedef.or_none(), side != 0);
            Seg { partner: partner.or_none(), ..seg }
        }));
        self.read_tree::<I, I>(subsectors, nodes)
    }

    fn read_plain<I: Index>(
        mut self,
        [segs, subsectors, nodes]: [&[u8]; 3],
    ) -> Result<Self, Error> {
        self.segs.extend(records(segs)?.map(|own: PlainSeg<I>| {
            let seg = Seg::new(own.vertices.map(I::into), own.linedef.into(), own.side != 0);
            Seg { angle: own.angle.get(), offset: own.offset.get(), ..seg }
        }));
        self.read_tree::<U16, I>(subsectors, nodes)
    }

    fn read_tree<N: Index, I: Index>(mut self, leaves: &[u8], nodes: &[u8]) -> Result<Self, Error> {
        self.subsectors.extend(records(leaves)?.map(|Subsector::<N, I> { count, first }| {
            first.into()..first.into().saturating_add(count.into())
        }));
        self.nodes.extend(records::<DiskNode<I16, I>>(nodes)?.map(Node::from));
        Ok(self)
    }

    fn read_extended(mut self, lump: &[u8]) -> Result<Self, Error> {
        let (mut body, mut unpacked) = (lump, Vec::new());
        if self.format.is_compressed() {
            let mut stream = flate2::bufread::ZlibDecoder::new(body).take(MAX_UNPACKED);
            stream.read_to_end(&mut unpacked).map_err(|_| Error::BadNodes("they do not unpack"))?;
            if stream.limit() == 0 {
                return Err(Error::BadNodes("they unpack to more than 256 MiB"));
            }
            body = &unpacked;
        }
        match self.format {
            NodeFormat::Xgl3 | NodeFormat::Zgl3 => self.read_tables::<I32, U32>(body),
            NodeFormat::Xgl2 | NodeFormat::Zgl2 => self.read_tables::<I16, U32>(body),
            _ => self.read_tables::<I16, U16>(body),
        }?;
        Ok(self)
    }

    fn read_tables<C: Coordinate, L: Index>(&mut self, mut rest: &[u8]) -> Result<(), Error> {
        self.listed_vertices = take_count(&mut rest)?;
        if self.listed_vertices > self.vertices.len() {
            return Err(Error::BadNodes("they count more vertices than the map has"));
        }
        self.vertices.truncate(self.listed_vertices);
        self.vertices.extend(take_counted::<[I32; 2]>(&mut rest)?.map(|at| at.map(I32::get)));
        let mut next = 0_u32;
        for count in take_counted::<U32>(&mut rest)? {
            let end = next.saturating_add(count.get());
            self.subsectors.push(std::mem::replace(&mut next, end)..end);
        }
        self.segs.extend(take_counted(&mut rest)?.map(|own: ExtendedSeg<L>| {
            Seg::new(own.vertices.map(U32::get), own.linedef.or_none(), own.side != 0)
        }));
        self.nodes.extend(take_counted::<DiskNode<C, U32>>(&mut rest)?.map(Node::from));
        if self.format.is_gl() {
            // A GL seg ends where the next of its subsector starts.
            for range in &self.subsectors {
                let segs =
                    self.segs.get_mut(range.start as usize..range.end as usize).ok_or(CUT_SHORT)?;
                for at in 0..segs.len() {
                    segs[at].partner = segs[at].vertices[1];
                    segs[at].vertices[1] = segs[(at + 1) % segs.len()].vertices[0];
                }
            }
        }
        Ok(())
    }

    fn check(&self, level: &Level) -> Result<(), Error> {
        for (number, seg) in self.segs.iter().enumerate() {
            let (owner, highest) = (("seg", number), seg.vertices[0].max(seg.vertices[1]));
            check_index(owner, ("vertex", highest as usize), self.vertices.len())?;
            if let Some(linedef) = seg.linedef() {
                check_index(owner, ("linedef", linedef), level.linedefs.len())?;
            }
            if seg.partner != NONE {
                check_index(owner, ("partner seg", seg.partner as usize), self.segs.len())?;
            }
        }
        for (number, segs) in self.subsectors.iter().enumerate() {
            let last = (segs.end as usize).saturating_sub(1);
            check_index(("subsector", number), ("seg", last), self.segs.len())?;
        }
        // With no node reached twice, the root included, what hangs from the root is a tree.
        let mut reached = vec![false; self.nodes.len()];
        let links =
            self.nodes.iter().enumerate().flat_map(|(n, node)| node.children.map(|c| (n, c)));
        for (number, child) in links.chain([(0, self.root())]) {
            let (target, index, count) = match child {
                Child::Subsector(index) => ("subsector", index as usize, self.subsectors.len()),
                Child::Node(index) => ("node", index as usize, self.nodes.len()),
            };
            check_index(("node", number), (target, index), count)?;
            if matches!(child, Child::Node(_)) && std::mem::replace(&mut reached[index], true) {
                return Err(Error::BadNodes("a node is reached twice"));
            }
        }
        Ok(())
    }
}

fn records<'a, T: FromBytes + Immutable + Copy + 'a>(
    bytes: &'a [u8],
) -> Result<impl Iterator<Item = T>, Error> {
    Ok(<[T]>::ref_from_bytes(bytes).map_err(|_| CUT_SHORT)?.iter().copied())
}

fn take_count(rest: &mut &[u8]) -> Result<usize, Error> {
    let count;
    (count, *rest) = U32::read_from_prefix(rest).map_err(|_| CUT_SHORT)?;
    Ok(count.get() as usize)
}

fn take_counted<'a, T: FromBytes + Immutable + Copy + 'a>(
    rest: &mut &'a [u8],
) -> Result<impl Iterator<Item = T> + use<'a, T>, Error> {
    let size = take_count(rest)?.saturating_mul(size_of::<T>());
    records(rest.split_off(..size).ok_or(CUT_SHORT)?)
}
