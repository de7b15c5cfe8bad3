//! Finding maps in a directory, where nothing but the order of names marks them out.

use std::io::{Read, Seek};
use std::ops::Range;

use zerocopy::{FromBytes, IntoBytes};

use super::Error;
use super::binary::DiskSector;
use crate::wad::{Lump, Name, Reader};

/// The lumps of a binary map, in the order that engines count on. The last two are Hexen's.
pub const MAP_LUMPS: [&str; 12] = [
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP", "BEHAVIOR", "SCRIPTS",
];

const GL_LUMPS: [&str; 5] = ["GL_VERT", "GL_SEGS", "GL_SSECT", "GL_NODES", "GL_PVS"];

/// How a map is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MapFormat {
    /// The binary format of Doom, Heretic and Strife.
    #[default]
    Doom,
    /// Hexen's binary format, told by its BEHAVIOR lump.
    Hexen,
    /// The text format.
    Udmf,
}

/// Where one map is in a directory.
#[derive(Clone, Debug)]
pub struct MapLayout {
    /// The name of its marker.
    pub name: Name,
    /// The entries after the marker that make up the map.
    pub entries: Range<usize>,
    /// The entries that hold GL nodes for it, their markers included.
    pub gl_entries: Vec<usize>,
    /// Those of both kinds of entry.
    lumps: Vec<Lump>,
}

impl MapLayout {
    /// The map's lump of this name.
    pub fn lump(&self, name: &str) -> Option<Lump> {
        self.lumps.iter().copied().find(|lump| lump.name.is(name))
    }

    /// How the map is stored.
    pub fn format(&self) -> MapFormat {
        match (self.lump("TEXTMAP"), self.lump("BEHAVIOR")) {
            (Some(_), _) => MapFormat::Udmf,
            (None, Some(_)) => MapFormat::Hexen,
            (None, None) => MapFormat::Doom,
        }
    }

    /// How many sectors a binary map has.
    pub fn sectors(&self) -> Option<usize> {
        let lump = self.lump("SECTORS").filter(|_| self.format() != MapFormat::Udmf)?;
        Some(lump.size() / size_of::<DiskSector>())
    }

    /// How many bytes its REJECT needs.
    pub fn reject_size(&self) -> Option<usize> {
        self.sectors().map(super::reject_size)
    }

    /// The records of a lump that the map must have.
    pub(super) fn read<T: FromBytes + IntoBytes + Clone>(
        &self,
        wad: &Reader<impl Read + Seek>,
        name: &'static str,
    ) -> Result<Vec<T>, Error> {
        let lump = self.lump(name).ok_or(Error::MissingLump(name))?;
        if !lump.size().is_multiple_of(size_of::<T>()) {
            return Err(Error::PartRecord {
                lump: name,
                size: lump.size(),
                record: size_of::<T>(),
            });
        }
        Ok(wad.read(lump)?)
    }

    /// The same, each in another form.
    pub(super) fn convert<T: FromBytes + IntoBytes + Clone, U>(
        &self,
        wad: &Reader<impl Read + Seek>,
        name: &'static str,
        convert: impl FnMut(T) -> U,
    ) -> Result<Vec<U>, Error> {
        Ok(self.read(wad, name)?.into_iter().map(convert).collect())
    }
}

/// Every map in a directory, whatever it is called.
pub fn find_maps(directory: &[Lump]) -> Vec<MapLayout> {
    let mut maps: Vec<MapLayout> = Vec::new();
    let mut at = 0;
    while let Some(lump) = directory.get(at) {
        let rest = &directory[at + 1..];
        let length = map_length(rest);
        if length > 0 {
            let entries = at + 1..at + 1 + length;
            let lumps = rest[..length].to_vec();
            maps.push(MapLayout { name: lump.name, entries, gl_entries: Vec::new(), lumps });
        } else if let Some(map) = maps.last_mut()
            && (is_gl(lump) || is_gl_marker(lump, rest))
        {
            map.gl_entries.push(at);
            map.lumps.push(*lump);
        }
        at += 1 + length;
    }
    maps
}

/// How many of the lumps after a marker make up a map; zero if it is no marker.
fn map_length(lumps: &[Lump]) -> usize {
    if lumps.first().is_some_and(|lump| lump.name.is("TEXTMAP")) {
        let next =
            lumps[1..].iter().position(|lump| lump.name.is("ENDMAP") || lump.name.is("TEXTMAP"));
        return next.filter(|&at| lumps[at + 1].name.is("ENDMAP")).map_or(1, |at| at + 2);
    }
    let mut seen = [false; MAP_LUMPS.len()];
    let mut is_new = |lump: &&Lump| {
        let known = MAP_LUMPS.iter().position(|name| lump.name.is(name));
        known.is_some_and(|kind| !std::mem::replace(&mut seen[kind], true))
    };
    // One lump alone may be anything that happens to have the name.
    Some(lumps.iter().take_while(&mut is_new).count()).filter(|&length| length > 1).unwrap_or(0)
}

/// The name and the text of the marker before a map's GL lumps.
pub fn gl_marker(map: &Name) -> (Name, Vec<u8>) {
    match map.bytes().to_ascii_uppercase() {
        short if short.len() <= 5 => (b"GL_".iter().copied().chain(short).collect(), Vec::new()),
        long => (Name::new("GL_LEVEL"), [b"LEVEL=", &long[..], b"\n"].concat()),
    }
}

fn is_gl(lump: &Lump) -> bool {
    GL_LUMPS.iter().any(|name| lump.name.is(name))
}

fn is_gl_marker(lump: &Lump, rest: &[Lump]) -> bool {
    lump.name.bytes().get(..3).is_some_and(|prefix| prefix.eq_ignore_ascii_case(b"GL_"))
        && rest.first().is_some_and(is_gl)
}
