//! The `.drova` file: a compiled mesh. `docs/drova-format.md` specifies it.

mod images;
mod picture;

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;
use zerocopy::little_endian::{F32, F64, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use self::images::{Images, Texture};
pub use self::picture::Picture;
use crate::tolerance::UNIT_NORMAL_SLACK;

/// The line ends show up a transfer that changed them.
const MAGIC: [u8; 8] = *b"DROVA\r\n\x1a";

/// The format that is written. All before it are read too.
pub const VERSION: u32 = 3;

/// The most texels each way in a texture.
pub const MAX_SIDE: u32 = 4096;

/// The most texels in all the textures: 32 of the largest.
pub const MAX_TEXELS: usize = 1 << 29;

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

/// What version 1 lacks: the counts of skins, textures, units of images and bytes of names.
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
#[derive(Clone, Debug)]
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
    pub pictures: Vec<Picture<'a>>,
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
        let version = header.version.get();
        let more: MoreCounts = match version {
            1 => Default::default(),
            2..=VERSION => {
                let needed = (size_of::<Header>() + size_of::<MoreCounts>()) as u64;
                let more;
                (more, rest) = MoreCounts::read_from_prefix(rest).map_err(|_| length(needed))?;
                more
            }
            other => return Err(Error::Version(other)),
        };
        let is_bare = version == 2;
        let sizes = [
            size_of::<Material>(),
            size_of::<Node>(),
            size_of::<Piece>(),
            size_of::<Corner>(),
            size_of::<Skin>(),
            size_of::<Texture>(),
            Images::unit(is_bare),
            size_of::<u8>(),
        ];
        let counts = header.counts.iter().chain(&more);
        let counts: Vec<_> = counts.map(|count| count.get() as usize).collect();
        let body: u64 =
            counts.iter().zip(sizes).map(|(&count, size)| count as u64 * size as u64).sum();
        if rest.len() as u64 != body + 4 {
            return Err(length((bytes.len() - rest.len()) as u64 + body + 4));
        }
        let (materials, nodes) = (take(&mut rest, counts[0]), take(&mut rest, counts[1]));
        let (pieces, corners) = (take(&mut rest, counts[2]), take(&mut rest, counts[3]));
        let (skins, textures) = (take(&mut rest, counts[4]), take(&mut rest, counts[5]));
        let images =
            Images { textures, bytes: take(&mut rest, counts[6] * Images::unit(is_bare)), is_bare };
        let (polygons, names) = (header.polygons.get(), take(&mut rest, counts[7]));
        let tables = Self {
            polygons,
            materials,
            nodes,
            pieces,
            corners,
            skins,
            pictures: Vec::new(),
            names,
        };
        tables.check(textures.len())?;
        images.check()?;
        let summed = bytes.len() - 4;
        if rest != checksum(&[&bytes[..summed]]) {
            return Err(Error::Checksum(summed));
        }
        Ok(Self { pictures: images.decode()?, ..tables })
    }

    /// Writes a file.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let images =
            self.pictures.par_iter().map(Picture::to_png).collect::<io::Result<Vec<_>>>()?;
        let (mut textures, mut end) = (Vec::new(), 0);
        for (picture, image) in self.pictures.iter().zip(&images) {
            end += image.len();
            textures.push(Texture {
                size: picture.size.map(Into::into),
                image_end: (end as u32).into(),
            });
        }
        let counts =
            [self.materials.len(), self.nodes.len(), self.pieces.len(), self.corners.len()];
        let more = [self.skins.len(), textures.len(), end, self.names.len()];
        let [counts, more] = [counts, more].map(|own| own.map(|count| U32::new(count as u32)));
        let header = Header {
            magic: MAGIC,
            version: VERSION.into(),
            polygons: self.polygons.into(),
            counts,
        };
        let mut parts = vec![
            header.as_bytes(),
            more.as_bytes(),
            self.materials.as_bytes(),
            self.nodes.as_bytes(),
            self.pieces.as_bytes(),
            self.corners.as_bytes(),
            self.skins.as_bytes(),
            textures.as_bytes(),
        ];
        parts.extend(images.iter().map(Vec::as_slice).chain([self.names]));
        parts.iter().try_for_each(|part| out.write_all(part))?;
        out.write_all(&checksum(&parts))
    }

    /// The pieces of a node.
    pub fn pieces_of(&self, node: usize) -> Range<usize> {
        range_of(self.nodes, node, |node| node.pieces_end)
    }

    /// The corners of a piece.
    pub fn corners_of(&self, piece: usize) -> Range<usize> {
        range_of(self.pieces, piece, |piece| piece.corners_end)
    }

    fn check(&self, textures: usize) -> Result<(), Error> {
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
                && (skin.texture.get() as usize) < textures
                && (0.0..=1.0).contains(&skin.opacity.get())
        })
    }
}

fn is_finite(numbers: &[F64]) -> bool {
    numbers.iter().all(|number| number.get().is_finite())
}

fn take<'a, T: FromBytes + Immutable + KnownLayout + Unaligned>(
    rest: &mut &'a [u8],
    count: usize,
) -> &'a [T] {
    let table;
    (table, *rest) = <[T]>::ref_from_prefix_with_elems(rest, count).expect("the length is checked");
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

fn checksum(parts: &[&[u8]]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    parts.iter().for_each(|part| crc.update(part));
    crc.sum().to_le_bytes()
}
