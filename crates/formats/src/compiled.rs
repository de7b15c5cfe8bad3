//! The `.drova` file: a compiled mesh. `docs/drova-format.md` specifies it.

use std::io::{self, Write};
use std::ops::Range;

use zerocopy::little_endian::{F32, F64, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::tolerance::UNIT_NORMAL_SLACK;

/// The line ends show up a transfer that changed them.
const MAGIC: [u8; 8] = *b"DROVA\r\n\x1a";

/// The newest format. A mesh without textures is written in version 1.
pub const VERSION: u32 = 2;

/// The most texels each way in a texture.
pub const MAX_SIDE: u32 = 4096;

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
    #[non_exhaustive]
    Length {
        /// The length of the file.
        length: usize,
        /// The length that it should have.
        needed: u64,
    },
    /// A record makes no sense.
    #[error("it is damaged: {table} {index} {fault}")]
    #[non_exhaustive]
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

/// What version 2 adds to the header: the counts of skins, textures, texels and bytes of names.
type MoreCounts = [U32; 4];

/// A texture as it lies on a polygon. Skins are numbered as materials, after the others.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Skin {
    /// The texel across, and the texel down, as factors of x, y and z and a constant.
    pub axes: [[F64; 4]; 2],
    /// Its texture.
    pub texture: U32,
    /// From 0 to 1.
    pub opacity: F32,
}

/// The size of a picture, and where it is kept.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Texture {
    /// Its width and height.
    pub size: [U32; 2],
    /// Where its texels end. They start where those of the texture before it end.
    pub texels_end: U32,
}

/// `0xFFRRGGBB`, or 0 for a hole.
pub type Texel = U32;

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
    /// The skins.
    pub skins: &'a [Skin],
    /// The textures.
    pub textures: &'a [Texture],
    /// The texels, row by row from the top.
    pub texels: &'a [Texel],
    /// The names of the images that were missing, in UTF-8, each followed by a zero.
    pub names: &'a [u8],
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
        let more: MoreCounts = match header.version.get() {
            1 => Default::default(),
            VERSION => {
                let needed = (size_of::<Header>() + size_of::<MoreCounts>()) as u64;
                let more;
                (more, rest) = MoreCounts::read_from_prefix(rest).map_err(|_| length(needed))?;
                more
            }
            other => return Err(Error::Version(other)),
        };
        let sizes = [
            size_of::<Material>(),
            size_of::<Node>(),
            size_of::<Piece>(),
            size_of::<Corner>(),
            size_of::<Skin>(),
            size_of::<Texture>(),
            size_of::<Texel>(),
            size_of::<u8>(),
        ];
        let counts = header.counts.iter().chain(&more);
        let body: u64 =
            counts.zip(sizes).map(|(&count, size)| u64::from(count) * size as u64).sum();
        if rest.len() as u64 != body + 4 {
            return Err(length((bytes.len() - rest.len()) as u64 + body + 4));
        }
        let tables = Self {
            polygons: header.polygons.get(),
            materials: take(&mut rest, header.counts[0]),
            nodes: take(&mut rest, header.counts[1]),
            pieces: take(&mut rest, header.counts[2]),
            corners: take(&mut rest, header.counts[3]),
            skins: take(&mut rest, more[0]),
            textures: take(&mut rest, more[1]),
            texels: take(&mut rest, more[2]),
            names: take(&mut rest, more[3]),
        };
        tables.check()?;
        let summed = bytes.len() - 4;
        if rest == checksum([&bytes[..summed]]) { Ok(tables) } else { Err(Error::Checksum(summed)) }
    }

    /// Writes a file.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let counts =
            [self.materials.len(), self.nodes.len(), self.pieces.len(), self.corners.len()];
        let more: MoreCounts =
            [self.skins.len(), self.textures.len(), self.texels.len(), self.names.len()]
                .map(|count| (count as u32).into());
        let (version, more) =
            if more == MoreCounts::default() { (1, &[][..]) } else { (VERSION, more.as_bytes()) };
        let header = Header {
            magic: MAGIC,
            version: version.into(),
            polygons: self.polygons.into(),
            counts: counts.map(|count| (count as u32).into()),
        };
        let parts = [
            header.as_bytes(),
            more,
            self.materials.as_bytes(),
            self.nodes.as_bytes(),
            self.pieces.as_bytes(),
            self.corners.as_bytes(),
            self.skins.as_bytes(),
            self.textures.as_bytes(),
            self.texels.as_bytes(),
            self.names,
        ];
        parts.into_iter().chain([&checksum(parts)[..]]).try_for_each(|part| out.write_all(part))
    }

    /// The pieces of a node.
    pub fn pieces_of(&self, node: usize) -> Range<usize> {
        range_of(self.nodes, node, |node| node.pieces_end)
    }

    /// The corners of a piece.
    pub fn corners_of(&self, piece: usize) -> Range<usize> {
        range_of(self.pieces, piece, |piece| piece.corners_end)
    }

    /// The texels of a texture.
    pub fn texels_of(&self, texture: usize) -> Range<usize> {
        range_of(self.textures, texture, |texture| texture.texels_end)
    }

    fn check(&self) -> Result<(), Error> {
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
                && (piece.material.get() as usize) < self.materials.len() + self.skins.len()
                && piece.is_reversed.max(piece.is_two_sided) < 2
        })?;
        each("node", self.nodes, "has no plane, or pieces out of range", |index, node| {
            let length: f64 = node.plane[..3].iter().map(|value| value.get().powi(2)).sum();
            let Range { start, end } = self.pieces_of(index);
            is_finite(&node.plane)
                && (length - 1.0).abs() < UNIT_NORMAL_SLACK
                && start <= end
                && end <= self.pieces.len()
        })?;
        // Numbered as they are met, the nodes can neither loop nor share a child.
        let mut expected = vec![0];
        each("node", self.nodes, "is not where the tree leads", |index, node| {
            let is_next = expected.pop() == Some(index);
            let children = node.children.map(|child| child.get() as usize);
            expected.extend(children.into_iter().rev().filter(|&child| child > 0));
            is_next && expected.is_empty() == (index + 1 == self.nodes.len())
        })?;
        each("skin", self.skins, "has a field out of range", |_, skin| {
            is_finite(skin.axes.as_flattened())
                && (skin.texture.get() as usize) < self.textures.len()
                && (0.0..=1.0).contains(&skin.opacity.get())
        })?;
        let fault = "has a size that does not suit its texels";
        each("texture", self.textures, fault, |index, texture| {
            let (size @ [width, height], texels) =
                (texture.size.map(u32::from), self.texels_of(index));
            size.iter().all(|side| (1..=MAX_SIDE).contains(side))
                && texels.len() == (width * height) as usize
                && texels.end <= self.texels.len()
        })?;
        each("texel", self.texels, "is neither solid nor a hole", |_, texel| {
            matches!(texel.get(), 0 | 0xFF00_0000..)
        })
    }
}

fn is_finite(numbers: &[F64]) -> bool {
    numbers.iter().all(|number| number.get().is_finite())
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

fn range_of<T>(owners: &[T], owner: usize, end: impl Fn(&T) -> U32) -> Range<usize> {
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
