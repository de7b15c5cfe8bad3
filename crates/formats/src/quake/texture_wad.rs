//! The WAD2 and WAD3 files that hold textures.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::Miptex;
use super::text::until_nul;

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    count: U32,
    directory: U32,
}

#[derive(FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Entry {
    offset: U32,
    stored_size: U32,
    size: U32,
    kind: [u8; 4],
    name: [u8; 16],
}

/// A kind of texture WAD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WadKind {
    /// Its textures use the game's palette.
    Wad2,
    /// Each has a palette of its own.
    Wad3,
}

impl WadKind {
    /// What starts its file, and what marks a texture in its directory.
    fn marks(self) -> ([u8; 4], u8) {
        match self {
            Self::Wad2 => (*b"WAD2", b'D'),
            Self::Wad3 => (*b"WAD3", b'C'),
        }
    }
}

/// The textures of a WAD, or some of them.
#[derive(Clone, Debug)]
pub struct TextureWad {
    /// Its kind.
    pub kind: WadKind,
    /// By their names in the directory, in lower case. Those may be a byte longer than their own.
    pub textures: BTreeMap<Vec<u8>, Miptex>,
}

impl TextureWad {
    /// Reads the directory, and each whole texture whose name is wanted. Gives `None` for a file with
    /// no WAD2 or WAD3 header.
    pub fn read(
        mut file: impl Read + Seek,
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> io::Result<Option<Self>> {
        let mut read = |offset: U32, length: u64| {
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(offset.into()))?;
            file.by_ref().take(length).read_to_end(&mut bytes).map(|_| bytes)
        };
        let start = read(U32::ZERO, size_of::<Header>() as u64)?;
        let Ok(header) = Header::read_from_bytes(&start) else { return Ok(None) };
        let mut kinds = [WadKind::Wad2, WadKind::Wad3].into_iter();
        let Some(kind) = kinds.find(|kind| kind.marks().0 == header.magic) else { return Ok(None) };

        let directory =
            read(header.directory, u64::from(header.count) * size_of::<Entry>() as u64)?;
        let entries = directory.chunks_exact(size_of::<Entry>()).flat_map(Entry::read_from_bytes);
        let mut textures = BTreeMap::new();
        // Of two with one name, the later counts.
        for entry in entries.rev() {
            let name = until_nul(&entry.name);
            if !is_wanted(name) || textures.contains_key(&name.to_ascii_lowercase()) {
                continue;
            }
            let Some(texture) = Miptex::new(read(entry.offset, entry.stored_size.into())?) else {
                continue;
            };
            // A directory is often in capitals, so the texture's own header has the true spelling.
            // But some tools leave another name there.
            let is_own = texture.name().eq_ignore_ascii_case(name);
            let spelling = if is_own { texture.name() } else { name }.to_vec();
            textures.insert(name.to_ascii_lowercase(), texture.renamed(&spelling));
        }
        Ok(Some(Self { kind, textures }))
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (magic, mark) = self.kind.marks();
        let (mut file, mut directory) = (vec![0; size_of::<Header>()], Vec::new());
        for (name, Miptex(bytes)) in &self.textures {
            let [offset, size] = [file.len(), bytes.len()].map(|number| U32::new(number as u32));
            let name = std::array::from_fn(|at| name.get(at).map_or(0, u8::to_ascii_uppercase));
            directory.push(Entry { offset, stored_size: size, size, kind: [mark, 0, 0, 0], name });
            file.extend(bytes);
        }
        let [count, start] = [directory.len(), file.len()].map(|number| U32::new(number as u32));
        let header = Header { magic, count, directory: start };
        file[..size_of::<Header>()].copy_from_slice(header.as_bytes());
        file.extend(directory.as_bytes());
        file
    }
}
