//! Finding maps in a directory, where nothing but the order of names marks them out.

use std::io::{Read, Seek};
use std::ops::Range;

use zerocopy::{FromBytes, IntoBytes};

use super::Error;
use crate::wad::{Lump, Name, Reader};

/// The lumps of a binary map, in the order that engines count on. The last two are Hexen's.
pub const MAP_LUMPS: [&str; 12] = [
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP", "BEHAVIOR", "SCRIPTS",
];

/// A map's lumps may lie this many others apart. One that is further off only has the same name.
const MAX_STRAYS: usize = 64;

/// The bytes of a linedef in Doom's format, and of a sector.
pub(super) const DOOM_LINEDEF: usize = 14;
pub(super) const SECTOR: usize = 26;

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
#[derive(Clone, Debug, Default)]
pub struct MapLayout {
    /// The name of its marker.
    pub name: Name,
    /// The entries after the marker that make up the map.
    pub entries: Range<usize>,
    /// Those of them that only lie among its lumps.
    strays: Vec<usize>,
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

    /// Its entries, without any stray lumps among them.
    pub fn own_entries(&self) -> impl Iterator<Item = usize> {
        self.entries.clone().filter(|at| !self.strays.contains(at))
    }

    /// The same map in a `directory` that has all the lumps of its WAD, from the entry `first` on.
    pub fn within(&self, directory: &[Lump], first: usize) -> Self {
        let shifted = |entries: &[usize]| entries.iter().map(|at| first + at).collect();
        let held = self.own_entries().chain(self.gl_entries.iter().copied());
        Self {
            name: self.name,
            entries: first + self.entries.start..first + self.entries.end,
            strays: shifted(&self.strays),
            gl_entries: shifted(&self.gl_entries),
            lumps: held.map(|at| directory[first + at]).collect(),
        }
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
        Some(lump.size() / SECTOR)
    }

    /// The bytes of a lump, or none if the map lacks it.
    pub fn bytes(&self, wad: &Reader<impl Read + Seek>, name: &str) -> Result<Vec<u8>, Error> {
        Ok(self.lump(name).map_or(Ok(Vec::new()), |lump| wad.read(lump))?)
    }

    /// The records of a lump that the map must have.
    pub(super) fn read<T: FromBytes + IntoBytes + Clone>(
        &self,
        wad: &Reader<impl Read + Seek>,
        name: &'static str,
    ) -> Result<Vec<T>, Error> {
        let lump = self.lump(name).ok_or(Error::MissingLump(name))?;
        let (size, record) = (lump.size(), size_of::<T>());
        if !size.is_multiple_of(record) {
            return Err(Error::PartRecord { lump: name, size, record });
        }
        Ok(wad.read(lump)?)
    }
}

/// Every map in a directory, whatever it is called.
pub fn find_maps(directory: &[Lump]) -> Vec<MapLayout> {
    let mut maps: Vec<MapLayout> = Vec::new();
    let mut gl_owner = 0;
    for (at, lump) in directory.iter().enumerate() {
        let rest = &directory[at + 1..];
        if let Some(map) = maps.last_mut().filter(|map| map.entries.contains(&at)) {
            if directory[map.entries.start].name.is("TEXTMAP") || kind_of(lump).is_some() {
                map.lumps.push(*lump);
                continue;
            }
            map.strays.push(at);
        } else if !is_gl(lump)
            && let length @ 1.. = map_length(rest).max(length_after_strays(lump, rest))
        {
            let (name, entries) = (lump.name, at + 1..at + 1 + length);
            gl_owner = maps.len();
            maps.push(MapLayout { name, entries, ..MapLayout::default() });
            continue;
        }
        if is_gl_marker(lump, rest) {
            // GL nodes may follow another map than their own.
            let is_named = |map: &MapLayout| gl_marker(&map.name).0.is(&lump.name.to_string());
            gl_owner = maps.iter().rposition(is_named).unwrap_or(maps.len().saturating_sub(1));
        } else if !is_gl(lump) {
            continue;
        }
        if let Some(map) = maps.get_mut(gl_owner) {
            map.gl_entries.push(at);
            map.lumps.push(*lump);
        }
    }
    maps
}

/// Its place among [`MAP_LUMPS`].
fn kind_of(lump: &Lump) -> Option<usize> {
    MAP_LUMPS.iter().position(|name| lump.name.is(name))
}

/// How many of the lumps after a marker make up a map; zero if it is no marker.
fn map_length(lumps: &[Lump]) -> usize {
    if lumps.first().is_some_and(|lump| lump.name.is("TEXTMAP")) {
        let next =
            lumps[1..].iter().position(|lump| lump.name.is("ENDMAP") || lump.name.is("TEXTMAP"));
        return next.filter(|&at| lumps[at + 1].name.is("ENDMAP")).map_or(1, |at| at + 2);
    }
    let mut seen = [None; MAP_LUMPS.len()];
    let mut length = take_new(lumps, &mut seen);
    while let [Some(_things), linedefs, ..] = seen {
        let is_elsewhere =
            |lump: &Lump| lump.name.is("TEXTMAP") || lump.name.bytes().ends_with(b"_START");
        let near = lumps[length..].iter().take(MAX_STRAYS + 1);
        let gap = near.take_while(|own| !is_elsewhere(own)).position(|own| kind_of(own).is_some());
        let Some(gap) = gap else { break };
        let run = &lumps[length + gap..];
        let count = take_new(run, &mut seen);
        // A lump that comes again is the next map's, and scripts are no part of one in Doom's format.
        let is_doom = linedefs.is_some_and(|own| own.size().is_multiple_of(DOOM_LINEDEF));
        let is_script = run[0].name.is("BEHAVIOR") || run[0].name.is("SCRIPTS");
        if run.get(count).and_then(kind_of).is_some() || is_doom && is_script {
            break;
        }
        length += gap + count;
    }
    // One lump alone may be anything that happens to have the name, and tables alone are leftovers.
    let [things, linedefs, ..] = seen;
    if length > 1 && things.or(linedefs).is_some() { length } else { 0 }
}

/// The same for a marker that the game looks for, with lumps between it and its map.
fn length_after_strays(marker: &Lump, lumps: &[Lump]) -> usize {
    let (b"MAP" | [b'E', b'1'..=b'9', b'M'], [b'0'..=b'9', ..]) =
        marker.name.bytes().split_at_checked(3).unwrap_or_default()
    else {
        return 0;
    };
    let is_stray = |lump: &&Lump| lump.size() > 0 && kind_of(lump).is_none();
    let strays = lumps.iter().take(MAX_STRAYS).take_while(is_stray).count();
    let is_map = marker.size() == 0 && lumps.get(strays).is_some_and(|own| own.name.is("THINGS"));
    if is_map { strays + map_length(&lumps[strays..]) } else { 0 }
}

/// How many lumps, from the first, are a map's and not yet `seen`.
fn take_new(lumps: &[Lump], seen: &mut [Option<Lump>]) -> usize {
    let is_new = |lump: &&Lump| kind_of(lump).is_some_and(|at| seen[at].replace(**lump).is_none());
    lumps.iter().take_while(is_new).count()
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
