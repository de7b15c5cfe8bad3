//! Reading any builder's nodes.

use std::io::{Read, Seek};

use zerocopy::FromBytes;
use zerocopy::little_endian::{I16, I32, U16, U32};

use super::disk::{Coordinate, DEEP_MAGIC, DiskNode, ExtendedSeg, Index, PlainSeg, Subsector};
use super::{Child, Node, NodeFormat, Nodes, Seg};
use crate::doom::{Error, Level, MapLayout, check_index};
use crate::wad::Reader;

/// Compressed nodes may unpack to this many bytes, some ten times those of the largest real maps.
const MAX_UNPACKED: u64 = 1 << 28;

const CUT_SHORT: Error = Error::BadNodes("a lump is cut short");

impl Nodes {
    /// The nodes of a map, if it has any. They are then a tree, with every index in range.
    pub fn read(
        wad: &Reader<impl Read + Seek>,
        map: &MapLayout,
        level: &Level,
    ) -> Result<Option<Self>, Error> {
        let bytes = |name| map.lump(name).map_or(Ok(Vec::new()), |lump| wad.read::<u8>(lump));
        let (segs, subsectors, nodes) = (bytes("SEGS")?, bytes("SSECTORS")?, bytes("NODES")?);
        let mut tree = Self {
            format: NodeFormat::Vanilla,
            vertices: level.vertices.iter().map(|vertex| vertex.map(I16::fixed)).collect(),
            listed_vertices: level.vertices.len(),
            segs: Vec::new(),
            subsectors: Vec::new(),
            nodes: Vec::new(),
        };
        match (&nodes[..], &subsectors[..]) {
            ([b'X' | b'Z', b'N', b'O', b'D', ..], _) => tree.read_extended(&nodes)?,
            (_, [b'X' | b'Z', b'G', b'L', b'N' | b'2' | b'3', ..]) => {
                tree.read_extended(&subsectors)?
            }
            (_, []) => return Ok(None),
            _ => match nodes.strip_prefix(DEEP_MAGIC) {
                None => tree.read_plain::<U16>(&segs, &subsectors, &nodes)?,
                Some(nodes) => {
                    tree.format = NodeFormat::Deep;
                    tree.read_plain::<U32>(&segs, &subsectors, nodes)?;
                }
            },
        }
        tree.check(level)?;
        Ok(Some(tree))
    }

    fn read_plain<I: Index>(
        &mut self,
        segs: &[u8],
        subsectors: &[u8],
        nodes: &[u8],
    ) -> Result<(), Error> {
        self.segs.extend(records(segs)?.map(
            |PlainSeg::<I> { vertices, angle, linedef, side, offset }| Seg {
                vertices: vertices.map(I::into),
                linedef: Some(linedef.into()),
                is_back: side != 0,
                angle: angle.get(),
                offset: offset.get(),
            },
        ));
        self.subsectors.extend(records(subsectors)?.map(|Subsector::<I> { count, first }| {
            first.into()..first.into().saturating_add(count.into())
        }));
        self.nodes.extend(records::<DiskNode<I16, I>>(nodes)?.map(Node::from));
        Ok(())
    }

    fn read_extended(&mut self, lump: &[u8]) -> Result<(), Error> {
        let (magic, mut body) = lump.split_at(4);
        let mut unpacked = Vec::new();
        if magic[0] == b'Z' {
            let mut stream = flate2::bufread::ZlibDecoder::new(body).take(MAX_UNPACKED);
            stream.read_to_end(&mut unpacked).map_err(|_| Error::BadNodes("they do not unpack"))?;
            if stream.limit() == 0 {
                return Err(Error::BadNodes("they unpack to more than 256 MiB"));
            }
            body = &unpacked;
        }
        self.format = if magic[1] == b'G' { NodeFormat::ExtendedGl } else { NodeFormat::Extended };
        match magic[3] {
            b'3' => self.read_tables::<I32, U32>(body),
            b'2' => self.read_tables::<I16, U32>(body),
            _ => self.read_tables::<I16, U16>(body),
        }
    }

    fn read_tables<C: Coordinate, L: Index>(&mut self, mut rest: &[u8]) -> Result<(), Error> {
        self.listed_vertices = take_count(&mut rest)?;
        if self.listed_vertices > self.vertices.len() {
            return Err(Error::BadNodes("they count more vertices than VERTEXES holds"));
        }
        self.vertices.truncate(self.listed_vertices);
        self.vertices.extend(take_counted::<[I32; 2]>(&mut rest)?.map(|at| at.map(I32::get)));
        let mut next = 0_u32;
        for count in take_counted::<U32>(&mut rest)? {
            let end = next.saturating_add(count.get());
            self.subsectors.push(std::mem::replace(&mut next, end)..end);
        }
        self.segs.extend(take_counted(&mut rest)?.map(
            |ExtendedSeg::<L> { vertices, linedef, side }| Seg {
                vertices: vertices.map(U32::get),
                linedef: Some(linedef.into()).filter(|&linedef| linedef != L::NONE),
                is_back: side != 0,
                angle: 0,
                offset: 0,
            },
        ));
        self.nodes.extend(take_counted::<DiskNode<C, U32>>(&mut rest)?.map(Node::from));
        if self.format == NodeFormat::ExtendedGl {
            // A GL seg ends where the next of its subsector starts.
            for range in &self.subsectors {
                let segs =
                    self.segs.get_mut(range.start as usize..range.end as usize).ok_or(CUT_SHORT)?;
                for at in 0..segs.len() {
                    segs[at].vertices[1] = segs[(at + 1) % segs.len()].vertices[0];
                }
            }
        }
        Ok(())
    }

    fn check(&self, level: &Level) -> Result<(), Error> {
        for (number, seg) in self.segs.iter().enumerate() {
            for vertex in seg.vertices {
                check_index(("seg", number), ("vertex", vertex as usize), self.vertices.len())?;
            }
            if let Some(linedef) = seg.linedef {
                check_index(("seg", number), ("linedef", linedef as usize), level.linedefs.len())?;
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
            match child {
                Child::Subsector(index) => {
                    check_index(
                        ("node", number),
                        ("subsector", index as usize),
                        self.subsectors.len(),
                    )?;
                }
                Child::Node(index) => {
                    check_index(("node", number), ("node", index as usize), self.nodes.len())?;
                    if std::mem::replace(&mut reached[index as usize], true) {
                        return Err(Error::BadNodes("a node is reached twice"));
                    }
                }
            }
        }
        Ok(())
    }
}

fn records<T: FromBytes>(bytes: &[u8]) -> Result<impl Iterator<Item = T>, Error> {
    if !bytes.len().is_multiple_of(size_of::<T>()) {
        return Err(CUT_SHORT);
    }
    Ok(bytes.chunks_exact(size_of::<T>()).flat_map(T::read_from_bytes))
}

fn take_count(rest: &mut &[u8]) -> Result<usize, Error> {
    let count;
    (count, *rest) = U32::read_from_prefix(rest).map_err(|_| CUT_SHORT)?;
    Ok(count.get() as usize)
}

fn take_counted<'a, T: FromBytes>(
    rest: &mut &'a [u8],
) -> Result<impl Iterator<Item = T> + use<'a, T>, Error> {
    let size = take_count(rest)?.saturating_mul(size_of::<T>());
    records(rest.split_off(..size).ok_or(CUT_SHORT)?)
}
