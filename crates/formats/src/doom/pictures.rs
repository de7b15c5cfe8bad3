//! The pictures of some WADs and PK3s: flats, and wall textures that may be composed of patches.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use super::picture::{Palette, Picture, long, short};
use crate::pk3::{self, Archive, Entry};
use crate::wad::{self, Reader};

/// The lumps that say how textures are coloured and composed.
const TABLES: [&[u8]; 4] = [b"PLAYPAL", b"PNAMES", b"TEXTURE1", b"TEXTURE2"];

/// Why a file of pictures could not be read.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub enum ResourceError {
    /// It is no PK3, or the fault is in a WAD inside it.
    Wad(#[from] wad::Error),
    /// It is a PK3.
    Pk3(#[from] pk3::Error),
}

/// An index of some WADs and PK3s. Of two things with one name, it has the later.
#[derive(Default)]
pub struct Pictures<'a> {
    lumps: BTreeMap<Vec<u8>, Data<'a>>,
    flats: BTreeMap<Vec<u8>, Data<'a>>,
    textures: BTreeMap<Vec<u8>, Texture<'a>>,
    palette: Option<Palette>,
    /// How many bytes have been unpacked to make the index.
    unpacked: u64,
}

#[derive(Clone)]
enum Data<'a> {
    Plain(Cow<'a, [u8]>),
    Packed(Entry<'a>),
}

enum Texture<'a> {
    Whole(Data<'a>),
    /// By the record at this place in a list.
    Composed(Arc<TextureList>, usize),
}

struct TextureList {
    records: Vec<u8>,
    /// The PNAMES that it counts in.
    patches: Vec<u8>,
    /// Where a record has its count of patches, and how long each of those is.
    layout: (usize, usize),
}

const DOOM_LAYOUT: (usize, usize) = (20, 10);
const STRIFE_LAYOUT: (usize, usize) = (16, 6);

/// Where a lump stands, between markers or in a folder.
#[derive(Clone, Copy, PartialEq)]
enum Namespace {
    Global,
    Flats,
    Textures,
}

/// What an entry of a PK3 is to the index.
enum Role {
    Lump(Namespace, Vec<u8>),
    Wad,
}

fn key(name: &[u8]) -> Vec<u8> {
    name.iter().take(8).take_while(|&&byte| byte != 0).map(u8::to_ascii_uppercase).collect()
}

fn role(path: &str) -> Option<Role> {
    let path = path.to_ascii_lowercase();
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", &path));
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let name = key(stem.as_bytes());
    let namespace = match folders.split('/').next()? {
        _ if file.starts_with('.') || file.is_empty() => return None,
        "" if extension == "wad" => return Some(Role::Wad),
        "" if TABLES.contains(&&name[..]) => Namespace::Global,
        "patches" => Namespace::Global,
        "flats" => Namespace::Flats,
        "textures" => Namespace::Textures,
        _ => return None,
    };
    Some(Role::Lump(namespace, name))
}

impl Data<'_> {
    fn bytes(&self) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::Plain(bytes) => Some(bytes[..].into()),
            Self::Packed(entry) => entry.unpack().ok(),
        }
    }
}

impl<'a> Pictures<'a> {
    /// Whether the index has any use for the file at this path of a PK3.
    pub fn uses(path: &str) -> bool {
        role(path).is_some()
    }

    /// Indexes the bytes of each WAD or PK3 in turn.
    pub fn new(files: &[&'a [u8]]) -> Result<Self, ResourceError> {
        let mut all = Self::default();
        for &file in files {
            if pk3::is_pk3(file) { all.add_pk3(file) } else { all.add_wad(file, Cow::from) }?;
        }
        let palette = all.lumps.get(&b"PLAYPAL"[..]).and_then(Data::bytes);
        all.palette = palette.and_then(|bytes| bytes.as_chunks().0.first_chunk().copied());
        Ok(all)
    }

    fn add_wad<'b>(
        &mut self,
        file: &'b [u8],
        keep: fn(&'b [u8]) -> Cow<'a, [u8]>,
    ) -> Result<(), ResourceError> {
        let mut namespace = Namespace::Global;
        for lump in Reader::open(Cursor::new(file))?.lumps() {
            let name = key(lump.name.bytes());
            match &name[..] {
                b"F_START" | b"FF_START" => namespace = Namespace::Flats,
                b"TX_START" => namespace = Namespace::Textures,
                b"F_END" | b"FF_END" | b"TX_END" => namespace = Namespace::Global,
                _ => {
                    let bytes = keep(lump.within(file).unwrap_or_default());
                    if let Cow::Owned(copy) = &bytes {
                        self.count_unpacked(copy.len() as u64)?;
                    }
                    self.add(namespace, name, Data::Plain(bytes));
                }
            }
        }
        self.add_lists();
        Ok(())
    }

    /// As in ZDoom, the WADs at its root come after it, and a picture has its whole path for a second name.
    fn add_pk3(&mut self, file: &'a [u8]) -> Result<(), ResourceError> {
        let mut wads = Vec::new();
        for entry in Archive::open(file)?.entries {
            match role(&entry.path()) {
                Some(Role::Lump(namespace, name)) => {
                    self.add(namespace, name, Data::Packed(entry));
                    self.add(
                        namespace,
                        entry.path().to_ascii_uppercase().into(),
                        Data::Packed(entry),
                    );
                }
                Some(Role::Wad) => wads.push(entry),
                None => {}
            }
        }
        self.add_lists();
        wads.into_iter().try_for_each(|entry| {
            self.count_unpacked(entry.size())?;
            self.add_wad(&entry.unpack()?, |bytes| bytes.to_vec().into())
        })
    }

    fn count_unpacked(&mut self, bytes: u64) -> Result<(), pk3::Error> {
        self.unpacked += bytes;
        if self.unpacked > pk3::MAX_BYTES { Err(pk3::Error::TooLarge) } else { Ok(()) }
    }

    fn add(&mut self, namespace: Namespace, name: Vec<u8>, data: Data<'a>) {
        match namespace {
            Namespace::Global => _ = self.lumps.insert(name, data),
            Namespace::Flats => _ = self.flats.insert(name, data),
            Namespace::Textures => _ = self.textures.insert(name, Texture::Whole(data)),
        }
    }

    /// Takes in the texture lists of the last file.
    fn add_lists(&mut self) {
        for name in [b"TEXTURE1", b"TEXTURE2"] {
            let Some(records) = self.lumps.remove(&name[..]) else { continue };
            let [records, patches] = [Some(&records), self.lumps.get(&b"PNAMES"[..])]
                .map(|data| data.and_then(Data::bytes).unwrap_or_default().into_owned());
            let count = long(&records, 0).unwrap_or(0);
            let offsets: Vec<_> = (0..count).map_while(|at| long(&records, 4 + 4 * at)).collect();
            let list =
                Arc::new(TextureList { layout: layout_of(&records, &offsets), records, patches });
            // Within one list, the engine takes the first of a name.
            self.textures.extend(offsets.into_iter().rev().filter_map(|offset| {
                Some((key(list.records.get(offset..)?), Texture::Composed(list.clone(), offset)))
            }));
        }
    }

    /// A floor or ceiling, unless it is missing or damaged.
    pub fn flat(&self, name: &[u8]) -> Option<Picture> {
        let bytes = self.flats.get(&name.to_ascii_uppercase())?.bytes()?;
        Picture::from_image(&bytes).or_else(|| Picture::from_flat(&bytes, self.palette.as_ref()?))
    }

    /// A wall's texture, unless it or a patch of it is missing or damaged.
    pub fn texture(&self, name: &[u8]) -> Option<Picture> {
        match self.textures.get(&name.to_ascii_uppercase())? {
            Texture::Whole(data) => self.patch(data),
            Texture::Composed(list, offset) => self.compose(list, &list.records[*offset..]),
        }
    }

    fn patch(&self, data: &Data<'_>) -> Option<Picture> {
        let bytes = data.bytes()?;
        Picture::from_image(&bytes).or_else(|| Picture::from_patch(&bytes, self.palette.as_ref()?))
    }

    fn compose(&self, list: &TextureList, record: &[u8]) -> Option<Picture> {
        let (count_at, patch_size) = list.layout;
        let mut picture = Picture::blank([short(record, 12)?, short(record, 14)?])?;
        let count = short(record, count_at)? as u8;
        for at in (0..count).map(|patch| count_at + 2 + patch_size * usize::from(patch)) {
            let name = list.patches.get(4 + 8 * usize::from(short(record, at + 4)? as u16)..)?;
            let (left, top) = (short(record, at)?, short(record, at + 2)?);
            // The original engine draws a lone patch straight from its lump. Ports move one down, but not up.
            let origin = [left, if count == 1 { top.max(0) } else { top }].map(isize::from);
            let bytes = self.lumps.get(&key(name))?.bytes()?;
            match Picture::from_image(&bytes) {
                Some(image) => picture.paste_image(&image, origin),
                None => picture.paste_patch(&bytes, origin, self.palette.as_ref()?)?,
            }
        }
        Some(picture)
    }
}

/// Nothing marks a list as Strife's but that its records are too short to be Doom's.
fn layout_of(records: &[u8], offsets: &[usize]) -> (usize, usize) {
    let mut ends = Vec::from_iter(offsets.iter().copied().chain([records.len()]));
    ends.sort_unstable();
    let fitting = |(count_at, patch_size): (usize, usize)| {
        let end = |start: usize| {
            Some(
                start
                    + count_at
                    + 2
                    + patch_size * short(records, start + count_at)?.max(0) as usize,
            )
        };
        ends.windows(2).filter(|pair| end(pair[0]) == Some(pair[1])).count()
    };
    if fitting(STRIFE_LAYOUT) > fitting(DOOM_LAYOUT) { STRIFE_LAYOUT } else { DOOM_LAYOUT }
}
