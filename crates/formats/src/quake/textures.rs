//! Textures, and the WAD2 and WAD3 files that hold them.

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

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

/// A texture as a WAD or a level stores it: a header, then its pixels at four sizes.
#[derive(Clone, Debug)]
pub struct Miptex(pub(super) Vec<u8>);

impl Miptex {
    /// The most bytes in a name.
    pub const MAX_NAME: usize = 15;

    /// Its name. It is empty for one that a compiler left out.
    pub fn name(&self) -> &[u8] {
        super::until_nul(self.0.get(..16).unwrap_or_default())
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
        Header::ref_from_prefix(&self.0).is_ok_and(|(Header { size, levels, .. }, _)| {
            let [width, height] = size.map(u64::from);
            let is_held = |(level, start): (u32, &U32)| {
                u64::from(*start) + ((width * height) >> (2 * level)) <= self.0.len() as u64
            };
            [width, height].iter().all(|&side| side > 0 && side % 16 == 0)
                && (levels[0] == 0 || (0..).zip(levels).all(is_held))
        })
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
        Self(
            [
                Header { name: pad(name), size: [width.into(), height.into()], levels }.as_bytes(),
                &pixels,
            ]
            .concat(),
        )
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
            let [offset, size] =
                [12 + data.len(), texture.0.len()].map(|number| U32::new(number as u32));
            directory.push(Entry {
                offset,
                stored_size: size,
                size,
                kind: *b"C\0\0\0",
                name: pad(&texture.name().to_ascii_uppercase()),
            });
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
        let directory =
            <[U32; 2]>::read_from_prefix(&self.0[4..]).ok().and_then(|([count, offset], _)| {
                Some(
                    self.0
                        .get(offset.get() as usize..)?
                        .chunks_exact(size_of::<Entry>())
                        .take(count.get() as usize),
                )
            });
        directory.into_iter().flatten().filter_map(|record| {
            let entry = Entry::read_from_bytes(record).ok()?;
            let bytes = self
                .0
                .get(entry.offset.get() as usize..)?
                .get(..entry.stored_size.get() as usize)?;
            let (header, _) = Header::ref_from_prefix(bytes).ok()?;
            let area = u64::from(header.size[0]) * u64::from(header.size[1]);
            let is_whole = area > 0
                && (0..4).all(|level| {
                    u64::from(header.levels[level]) + (area >> (2 * level)) <= bytes.len() as u64
                });
            let name = super::until_nul(&record[16..]);
            // Some tools leave another name in the texture's own header.
            is_whole.then_some((name, move || Miptex([&pad(name), &bytes[16..]].concat())))
        })
    }
}
