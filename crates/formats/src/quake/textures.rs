//! Textures, as WADs and levels store them.

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::text::until_nul;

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
#[derive(Clone, Debug, PartialEq)]
pub struct Miptex(pub(super) Vec<u8>);

impl Miptex {
    /// The most bytes in a name.
    pub const MAX_NAME: usize = 15;

    /// The texture that some bytes are, if all its pixels are there.
    pub(super) fn new(bytes: Vec<u8>) -> Option<Self> {
        Header::ref_from_prefix(&bytes).ok()?.0.fits(bytes.len()).then_some(Self(bytes))
    }

    /// Its name. It is empty for one that a compiler left out.
    pub fn name(&self) -> &[u8] {
        until_nul(self.0.get(..16).unwrap_or_default())
    }

    /// Whether it is a slot that a compiler left empty.
    pub fn is_blank(&self) -> bool {
        self.0.is_empty()
    }

    /// Its width and height, unless it is blank.
    pub fn size(&self) -> Option<[u32; 2]> {
        Some(Header::ref_from_prefix(&self.0).ok()?.0.size.map(U32::get))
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
    pub fn chequer(name: &[u8], size: [u32; 2]) -> Self {
        Self::from_fn(name, size, chequer_colour)
    }

    /// Whether it is such a chequer, and so stands for a picture that was not found.
    pub fn is_chequer(&self) -> bool {
        self.pixels().is_some_and(|([width, _], pixels)| {
            (0..).zip(pixels).all(|(at, &pixel)| pixel == chequer_colour(at % width, at / width))
        })
    }

    /// One for Quake's palette, from the colour at each texel.
    pub fn from_fn(
        name: &[u8],
        [width, height]: [u32; 2],
        colour: impl Fn(u32, u32) -> u8 + Copy,
    ) -> Self {
        let (mut pixels, mut levels) = (Vec::new(), [U32::ZERO; 4]);
        for (level, start) in levels.iter_mut().enumerate() {
            *start = ((size_of::<Header>() + pixels.len()) as u32).into();
            let row = |y: u32| (0..width >> level).map(move |x| colour(x << level, y << level));
            let end = pixels.len() + ((width as usize * height as usize) >> (2 * level));
            pixels.extend((0..height >> level).flat_map(row));
            // Engines count a level by its area, which for odd sides is more than its rows.
            pixels.resize(end, 0);
        }
        let header = Header { name: pad(name), size: [width.into(), height.into()], levels };
        Self([header.as_bytes(), &pixels].concat())
    }

    /// Just a name and a size, which tell an engine to look for the picture elsewhere.
    pub fn external(name: &[u8], size: [u32; 2]) -> Self {
        let header = Header { name: pad(name), size: size.map(U32::new), levels: [U32::ZERO; 4] };
        Self(header.as_bytes().into())
    }

    /// The same picture under another name.
    #[must_use]
    pub fn renamed(mut self, name: &[u8]) -> Self {
        self.0[..16].copy_from_slice(&pad(name));
        self
    }

    /// Just its name and size.
    #[must_use]
    pub fn without_pixels(&self) -> Self {
        Self::external(self.name(), self.size().unwrap_or_default())
    }
}

fn chequer_colour(x: u32, y: u32) -> u8 {
    4 + 4 * (((x ^ y) >> 4) & 1) as u8
}

fn pad(name: &[u8]) -> [u8; 16] {
    std::array::from_fn(|at| name.get(at).copied().filter(|_| at < Miptex::MAX_NAME).unwrap_or(0))
}
