//! An open WAD and the maps in it.

use std::io::{self, Read, Seek, SeekFrom};

use drova_formats::doom::{self, MapLayout, Pictures};
use drova_formats::pk3;
use drova_formats::wad::{Name, Reader};

use crate::package::{Package, Source};
use crate::{Error, Map, MapFault, Target, WadError, selection};

/// A WAD that holds at least one map, or a PK3 of such WADs.
pub struct Wad<R> {
    pub(crate) reader: Reader<Source<R>>,
    pub(crate) maps: Vec<MapLayout>,
    pub(crate) package: Option<Package>,
}

impl<R: Read + Seek> Wad<R> {
    /// Reads the directory and finds the maps. The lumps of a WAD are read when they are needed, and a PK3
    /// is read at once.
    pub fn open(mut source: R) -> Result<Self, Error> {
        let Some(bytes) = read_pk3(&mut source).map_err(WadError::from)? else {
            return Self::of_lumps(Source::Wad(source));
        };
        let package = Package::open(bytes?)?;
        let reader = Reader::open(Source::Joined(package.join()?))?;
        let maps = package.maps(reader.lumps());
        if maps.is_empty() {
            return Err(Error::NoMaps);
        }
        Ok(Self { reader, maps, package: Some(package) })
    }

    pub(crate) fn of_lumps(source: Source<R>) -> Result<Self, Error> {
        let reader = Reader::open(source)?;
        let maps = doom::find_maps(reader.lumps());
        for map in &maps {
            let mut lumps = reader.lumps()[map.entries.clone()].iter();
            let checked = lumps.try_for_each(|&lump| reader.check(lump));
            checked.map_err(|error| MapFault::Unreadable(error.into()).in_map(map.name))?;
        }
        reader.lumps().iter().try_for_each(|&lump| reader.check(lump))?;
        if maps.is_empty() {
            return Err(Error::NoMaps);
        }
        Ok(Self { reader, maps, package: None })
    }

    /// The names of the maps, in order.
    pub fn map_names(&self) -> impl Iterator<Item = String> {
        self.maps.iter().map(|map| map.name.to_string())
    }

    /// Where the map of this name, in any case, is among the maps. Of two, it is the later, as in
    /// the game.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        self.maps.iter().rposition(|map| map.name.is(name)).ok_or_else(|| self.missing(name))
    }

    /// The places of some maps, in order; or of all if no map is `wanted`. Each entry is a name, a range
    /// such as `MAP04-MAP07`, or several with commas between.
    pub fn select(&self, wanted: &[String]) -> Result<Vec<usize>, Error> {
        selection::select(&Vec::from_iter(self.map_names()), wanted)
    }

    /// The target that a COMPLVL lump names, if that is the original engine.
    pub fn declared_target(&self) -> Result<Option<Target>, Error> {
        let last = self.reader.lumps().iter().rfind(|lump| lump.name.is("COMPLVL"));
        let text = last.map(|lump| self.reader.read::<u8>(lump.head(64))).transpose()?;
        let text = String::from_utf8_lossy(text.as_deref().unwrap_or_default());
        let word = text.trim_matches(|letter: char| !letter.is_ascii_alphanumeric());
        Ok(word.eq_ignore_ascii_case("vanilla").then_some(Target::Vanilla))
    }

    /// The name that a map has in the directory. In a PK3, the game goes by its file's.
    pub(crate) fn marker_of(&self, map: &MapLayout) -> Name {
        self.reader.lumps()[map.entries.start - 1].name
    }

    /// Whether it has a recording that the game plays by itself.
    pub(crate) fn has_demos(&self) -> bool {
        self.reader.lumps().iter().any(|lump| lump.size() > 0 && is_demo(lump.name))
    }

    /// Reads the map of this name.
    pub fn map(&self, name: &str) -> Result<Map, Error> {
        self.map_at(self.find(name)?)
    }

    /// Reads the map at this place among the maps.
    pub fn map_at(&self, index: usize) -> Result<Map, Error> {
        let layout = self.maps.get(index).ok_or_else(|| self.missing(&format!("#{index}")))?;
        Map::read(&self.reader, layout).map_err(|fault| fault.in_map(layout.name))
    }

    /// The failure to find a map of this name.
    #[doc(hidden)]
    pub fn missing(&self, name: &str) -> Error {
        Error::NoSuchMap { wanted: name.into(), present: self.map_names().collect() }
    }
}

/// The bytes of a source, if it is a PK3.
fn read_pk3(source: &mut (impl Read + Seek)) -> io::Result<Option<Result<Vec<u8>, pk3::Error>>> {
    let (length, mut bytes) = (source.seek(SeekFrom::End(0))?, Vec::new());
    source.rewind()?;
    source.take(4).read_to_end(&mut bytes)?;
    Ok(match pk3::is_pk3(&bytes) {
        false => None,
        true if length > pk3::MAX_BYTES => Some(Err(pk3::Error::TooLarge)),
        true => Some(source.read_to_end(&mut bytes).map(|_| Ok(bytes))?),
    })
}

pub(crate) fn is_demo(name: Name) -> bool {
    matches!(name.bytes(), [start @ .., b'0'..=b'9'] if start.eq_ignore_ascii_case(b"DEMO"))
}

/// Checks that some bytes are a WAD or a PK3, with maps or without.
pub fn check_resource(bytes: &[u8]) -> Result<(), Error> {
    Ok(Pictures::new(&[bytes]).map(drop)?)
}
