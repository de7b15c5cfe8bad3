//! Textures, and the WAD2 and WAD3 files that hold them.

use std::collections::BTreeMap;

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::text::until_nul;

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Entry {
    offset: U32,
    stored_size: U32,
    size: U32,
    kind: [u8; 4],
    name: [u8; 16],
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    name: [u8; 16],
    size: [U32; 2],
    /// Where each of the four levels starts. Zero if the engine must look in a WAD.
    levels: [U32; 4],
}

impl Header {
    /// Whether all four sizes of its pixels lie within so many bytes.
    fn fits(&self, length: usize) -> bool {
        let area = u64::from(self.size[0]) * u64::from(self.size[1]);
        let end = |level: usize| u64::from(self.levels[level]) + (area >> (2 * level));
        area > 0 && (0..4).all(|level| end(level) <= length as u64)
    }
}

/// A texture as a WAD or a level stores it: a header, then its pixels at four sizes.
#[derive(Clone, Debug)]
pub struct Miptex(pub(super) Vec<u8>);

impl Miptex {
    /// The most bytes in a name.
    pub const MAX_NAME: usize = 15;

    /// Its name. It is empty for one that a compiler left out.
    pub fn name(&self) -> &[u8] {
        until_nul(self.0.get(..16).unwrap_or_default())
    }

    /// Its width and height and its pixels, if it holds them all.
    pub fn pixels(&self) -> Option<([u32; 2], &[u8])> {
        let (Header { size, levels, .. }, _) = Header::ref_from_prefix(&self.0).ok()?;
        let rest = self.0.get(levels[0].get() as usize..).filter(|_| levels[0] != 0)?;
        let size = size.map(U32::get);
        Some((size, rest.get(..(size[0] as usize).checked_mul(size[1] as usize)?)?))
    }

    /// Whether its sides are multiples of 16, and it holds all four sizes of its pixels or none.
    pub fn is_whole(&self) -> bool {
        let Ok((header, _)) = Header::ref_from_prefix(&self.0) else { return false };
        header.size.iter().all(|side| side.get() > 0 && side.get() % 16 == 0)
            && (header.levels[0] == 0 || header.fits(self.0.len()))
    }

    /// The colours that follow the pixels of one of Half-Life's.
    pub fn palette(&self) -> Option<&[u8; 768]> {
        let ((header, _), (_, pixels)) = (Header::ref_from_prefix(&self.0).ok()?, self.pixels()?);
        self.0.get(header.levels[3].get() as usize + pixels.len() / 64 + 2..)?.first_chunk()
    }

    /// A grey chequer of this size, for Quake's palette.
    pub fn chequer(name: &[u8], [width, height]: [u32; 2]) -> Self {
        let (mut pixels, mut levels) = (Vec::new(), [U32::ZERO; 4]);
        for (level, start) in levels.iter_mut().enumerate() {
            *start = ((size_of::<Header>() + pixels.len()) as u32).into();
            let row = |y: u32| {
                (0..width >> level).map(move |x| 4 + 4 * (((x ^ y) << level >> 4) & 1) as u8)
            };
            pixels.extend((0..height >> level).flat_map(row));
        }
        let header = Header { name: pad(name), size: [width.into(), height.into()], levels };
        Self([header.as_bytes(), &pixels].concat())
    }

    /// The same picture under another name.
    #[must_use]
    pub fn renamed(mut self, name: &[u8]) -> Self {
        self.0[..16].copy_from_slice(&pad(name));
        self
    }

    /// Just the name and size, which tell Half-Life to look in its WADs.
    #[must_use]
    pub fn without_pixels(mut self) -> Self {
        self.0.truncate(size_of::<Header>());
        self.0[24..].fill(0);
        self
    }
}

fn pad(name: &[u8]) -> [u8; 16] {
    std::array::from_fn(|at| name.get(at).copied().filter(|_| at < Miptex::MAX_NAME).unwrap_or(0))
}

/// A kind of texture WAD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WadKind {
    /// Its textures use the game's palette.
    Wad2,
    /// Each has a palette of its own.
    Wad3,
}

/// A file of textures.
#[derive(Clone, Debug)]
pub struct TextureWad(Vec<u8>);

impl TextureWad {
    /// The file, if it has a WAD2 or WAD3 header.
    pub fn new(bytes: Vec<u8>) -> Option<Self> {
        matches!(bytes[..], [b'W', b'A', b'D', b'2' | b'3', _, _, _, _, _, _, _, _, ..])
            .then_some(Self(bytes))
    }

    /// The bytes of a WAD3 file that holds these textures.
    pub fn write_wad3(textures: &[Miptex]) -> Vec<u8> {
        let (mut data, mut directory) = (Vec::new(), Vec::new());
        for texture in textures {
            let [offset, size] = [12 + data.len(), texture.0.len()].map(|at| U32::new(at as u32));
            let name = pad(&texture.name().to_ascii_uppercase());
            directory.push(Entry { offset, stored_size: size, size, kind: *b"C\0\0\0", name });
            data.extend(&texture.0);
        }
        let header = [textures.len(), 12 + data.len()].map(|number| U32::new(number as u32));
        [b"WAD3", header.as_bytes(), &data, directory.as_bytes()].concat()
    }

    /// Its kind.
    pub fn kind(&self) -> WadKind {
        if self.0[3] == b'3' { WadKind::Wad3 } else { WadKind::Wad2 }
    }

    /// The name and the bytes of each texture that is whole.
    pub fn textures(&self) -> impl Iterator<Item = (&[u8], impl Fn() -> Miptex)> {
        let [count, offset] = <[U32; 2]>::read_from_prefix(&self.0[4..]).unwrap_or_default().0;
        let directory = self.0.get(offset.get() as usize..).unwrap_or_default();
        directory.chunks_exact(size_of::<Entry>()).take(count.get() as usize).filter_map(|record| {
            let Entry { offset, stored_size, .. } = Entry::read_from_bytes(record).ok()?;
            let bytes = self.0.get(offset.get() as usize..)?.get(..stored_size.get() as usize)?;
            let is_whole = Header::ref_from_prefix(bytes).ok()?.0.fits(bytes.len());
            let name = until_nul(&record[16..]);
            // Some tools leave another name in the texture's own header.
            is_whole.then_some((name, move || Miptex([&pad(name), &bytes[16..]].concat())))
        })
    }

    /// The textures of the WADs of one kind, by lower-case name, each with its WAD's tag. The first
    /// WAD that has a name wins.
    pub fn by_name<'a, T: Copy>(
        wads: impl DoubleEndedIterator<Item = (&'a Self, T)>,
        kind: WadKind,
    ) -> BTreeMap<Vec<u8>, (impl Fn() -> Miptex, T)> {
        let textures = wads.rev().filter(|(wad, _)| wad.kind() == kind).flat_map(|(wad, tag)| {
            wad.textures().map(move |(name, load)| (name.to_ascii_lowercase(), (load, tag)))
        });
        textures.collect()
    }
}
