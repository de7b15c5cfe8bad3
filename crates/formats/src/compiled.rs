//! The `.drova` file: a compiled mesh. `docs/drova-format.md` specifies it.

use std::io::{self, Write};
use std::ops::Range;

use zerocopy::little_endian::{F32, F64, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

/// The line ends show up a transfer that changed them.
const MAGIC: [u8; 8] = *b"DROVA\r\n\x1a";

/// The format that is written, and the newest that is read.
pub const VERSION: u32 = 1;

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The magic number is missing.
    #[error("this is not a compiled mesh: it does not begin with DROVA's magic number")]
    NotDrova,
    /// A later release wrote it.
    #[error("it is in format version {0}, and this drova reads up to {VERSION}")]
    Version(u32),
    /// The file is not as long as its header says.
    #[error("it is cut short or damaged: it has {length} bytes where its header needs {needed}")]
    Length {
        /// The length of the file.
        length: usize,
        /// The length that it should have.
        needed: u64,
    },
    /// A record makes no sense.
    #[error("it is damaged: {table} {index} {fault}")]
    Record {
        /// The kind of record.
        table: &'static str,
        /// Its number.
        index: usize,
        /// What is wrong with it.
        fault: &'static str,
    },
    /// Something has changed.
    #[error("it is damaged: the checksum at byte {0} does not match the bytes before it")]
    Checksum(usize),
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: U32,
    polygons: U32,
    /// Materials, nodes, pieces and corners.
    counts: [U32; 4],
}

/// Red, green and blue in sRGB, and opacity, each from 0 to 1.
pub type Material = [F32; 4];

/// A node. Each comes before its children.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Node {
    /// The unit normal and the offset.
    pub plane: [F64; 4],
    /// The nodes in front and behind. Zero is an empty leaf.
    pub children: [U32; 2],
    /// Where its pieces end. They start where those of the node before it end.
    pub pieces_end: U32,
}

/// A piece, on the plane of its node.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Piece {
    /// The polygon that it is part of.
    pub source: U32,
    /// Its material.
    pub material: U32,
    /// Where its corners end. They start where those of the piece before it end.
    pub corners_end: U32,
    /// 1 if it faces the back of its node.
    pub is_reversed: u8,
    /// 1 if it is seen from both sides.
    pub is_two_sided: u8,
}

/// A corner of a piece.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Corner {
    /// Where it is.
    pub at: [F64; 3],
    /// 1 if the edge to the next corner is part of the polygon's outline.
    pub is_original: u8,
}

/// The tables of a file.
#[derive(Clone, Copy, Debug)]
pub struct Tables<'a> {
    /// How many polygons the mesh had.
    pub polygons: u32,
    /// The materials.
    pub materials: &'a [Material],
    /// The nodes. The root is first.
    pub nodes: &'a [Node],
    /// The pieces.
    pub pieces: &'a [Piece],
    /// The corners.
    pub corners: &'a [Corner],
}

impl<'a> Tables<'a> {
    /// Reads a file. Its nodes are then a tree, with every index and number in range.
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        if !bytes.starts_with(&MAGIC) {
            return Err(Error::NotDrova);
        }
        let length = |needed| Error::Length { length: bytes.len(), needed };
        let (header, mut rest) =
            Header::ref_from_prefix(bytes).map_err(|_| length(size_of::<Header>() as u64))?;
        if header.version != VERSION {
            return Err(Error::Version(header.version.get()));
        }
        let sizes =
            [size_of::<Material>(), size_of::<Node>(), size_of::<Piece>(), size_of::<Corner>()];
        let body: u64 = header
            .counts
            .iter()
            .zip(sizes)
            .map(|(&count, size)| u64::from(count) * size as u64)
            .sum();
        if rest.len() as u64 != body + 4 {
            return Err(length(size_of::<Header>() as u64 + body + 4));
        }
        let tables = Self {
            polygons: header.polygons.get(),
            materials: take(&mut rest, header.counts[0]),
            nodes: take(&mut rest, header.counts[1]),
            pieces: take(&mut rest, header.counts[2]),
            corners: take(&mut rest, header.counts[3]),
        };
        tables.check()?;
        let summed = bytes.len() - 4;
        if rest == checksum([&bytes[..summed]]) { Ok(tables) } else { Err(Error::Checksum(summed)) }
    }

    /// Writes a file.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let counts =
            [self.materials.len(), self.nodes.len(), self.pieces.len(), self.corners.len()];
        let header = Header {
            magic: MAGIC,
            version: VERSION.into(),
            polygons: self.polygons.into(),
            counts: counts.map(|count| (count as u32).into()),
        };
        let parts = [
            header.as_bytes(),
            self.materials.as_bytes(),
            self.nodes.as_bytes(),
            self.pieces.as_bytes(),
            self.corners.as_bytes(),
        ];
        parts.into_iter().chain([&checksum(parts)[..]]).try_for_each(|part| out.write_all(part))
    }

    /// The pieces of a node.
    pub fn pieces_of(&self, node: usize) -> Range<usize> {
        share(self.nodes, node, |node| node.pieces_end)
    }

    /// The corners of a piece.
    pub fn corners_of(&self, piece: usize) -> Range<usize> {
        share(self.pieces, piece, |piece| piece.corners_end)
    }

    fn check(&self) -> Result<(), Error> {
        let is_finite = |numbers: &[F64]| numbers.iter().all(|number| number.get().is_finite());
        each("material", self.materials, "is not from 0 to 1", |_, material| {
            material.iter().all(|value| (0.0..=1.0).contains(&value.get()))
        })?;
        each("corner", self.corners, "is not a point", |_, corner| {
            is_finite(&corner.at) && corner.is_original < 2
        })?;
        each("piece", self.pieces, "has a field out of range", |index, piece| {
            let corners = self.corners_of(index);
            corners.len() >= 3
                && corners.end <= self.corners.len()
                && piece.source < self.polygons
                && (piece.material.get() as usize) < self.materials.len()
                && piece.is_reversed.max(piece.is_two_sided) < 2
        })?;
        each("node", self.nodes, "has no plane, or pieces out of range", |index, node| {
            let length: f64 = node.plane[..3].iter().map(|value| value.get().powi(2)).sum();
            let Range { start, end } = self.pieces_of(index);
            is_finite(&node.plane)
                && (length - 1.0).abs() < 1e-9
                && start <= end
                && end <= self.pieces.len()
        })?;
        // Numbered as they are met, the nodes can neither loop nor share a child.
        let mut expected = vec![0];
        each("node", self.nodes, "is not where the tree leads", |index, node| {
            let is_next = expected.pop() == Some(index);
            expected.extend(
                node.children
                    .iter()
                    .rev()
                    .map(|&child| child.get() as usize)
                    .filter(|&child| child > 0),
            );
            is_next && expected.is_empty() == (index + 1 == self.nodes.len())
        })
    }
}

fn take<'a, T: FromBytes + Immutable + KnownLayout + Unaligned>(
    rest: &mut &'a [u8],
    count: U32,
) -> &'a [T] {
    let table;
    (table, *rest) = <[T]>::ref_from_prefix_with_elems(rest, count.get() as usize)
        .expect("the length is checked");
    table
}

fn share<T>(owners: &[T], owner: usize, end: impl Fn(&T) -> U32) -> Range<usize> {
    let end = |owner: usize| end(&owners[owner]).get() as usize;
    owner.checked_sub(1).map_or(0, end)..end(owner)
}

fn each<T>(
    table: &'static str,
    records: &[T],
    fault: &'static str,
    mut is_sound: impl FnMut(usize, &T) -> bool,
) -> Result<(), Error> {
    let bad = records.iter().enumerate().position(|(index, record)| !is_sound(index, record));
    bad.map_or(Ok(()), |index| Err(Error::Record { table, index, fault }))
}

fn checksum<const N: usize>(parts: [&[u8]; N]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    parts.into_iter().for_each(|part| crc.update(part));
    crc.sum().to_le_bytes()
}
