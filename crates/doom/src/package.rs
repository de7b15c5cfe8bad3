//! The WADs of maps inside a PK3.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use drova_formats::doom::MapLayout;
use drova_formats::pk3::{self, Archive};
use drova_formats::wad::{Lump, Name, PWAD, Writer};
use drova_report::Progress;
use rayon::prelude::*;

use crate::wad::is_demo;
use crate::{Error, Options, Report, Wad};

/// What lumps are read from: a WAD itself, or the WADs of a PK3 joined into one.
pub(crate) enum Source<R> {
    Wad(R),
    Joined(Cursor<Vec<u8>>),
}

pub(crate) struct Package {
    bytes: Vec<u8>,
    /// Each WAD that holds a map, with the number of its entry.
    members: Vec<(usize, Wad<Cursor<Vec<u8>>>)>,
    /// The entries at the root that tell how maps are to be built.
    notices: Vec<(Name, Vec<u8>)>,
}

impl<R: Read> Read for Source<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Wad(wad) => wad.read(buffer),
            Self::Joined(joined) => joined.read(buffer),
        }
    }
}

impl<R: Seek> Seek for Source<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match self {
            Self::Wad(wad) => wad.seek(to),
            Self::Joined(joined) => joined.seek(to),
        }
    }
}

impl Package {
    /// Ports load the WADs in `maps`, each as the map that the file is named after, and those at the root.
    pub fn open(bytes: Vec<u8>) -> Result<Self, Error> {
        let (mut members, mut notices, mut unpacked) = (Vec::new(), Vec::new(), 0);
        for (number, entry) in Archive::open(&bytes)?.entries.iter().enumerate() {
            let path = entry.path();
            let (folder, file) = path.rsplit_once('/').unwrap_or(("", &path));
            let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
            let (name, is_map) = (Name::new(stem), folder.eq_ignore_ascii_case("maps"));
            let is_wad = extension.eq_ignore_ascii_case("wad") && (is_map || folder.is_empty());
            let is_notice = folder.is_empty() && (name.is("COMPLVL") || is_demo(name));
            if !(is_wad || is_notice) || file.starts_with('.') {
                continue;
            }
            unpacked += entry.size();
            if unpacked > pk3::MAX_BYTES {
                return Err(pk3::Error::TooLarge.into());
            }
            let data = entry.unpack()?.into_owned();
            if !is_wad {
                notices.push((name, data));
                continue;
            }
            match Wad::of_lumps(Source::Wad(Cursor::new(data))) {
                Err(Error::NoMaps) if !is_map => {}
                Err(cause) => return Err(Error::Entry { path, cause: cause.into() }),
                Ok(mut wad) => {
                    wad.maps[0].name = if is_map { name } else { wad.maps[0].name };
                    members.push((number, wad));
                }
            }
        }
        Ok(Self { bytes, members, notices })
    }

    /// One WAD with all their lumps.
    pub fn join(&self) -> Result<Cursor<Vec<u8>>, Error> {
        let (mut joined, mut directory, mut buffer) =
            (Cursor::new(Vec::new()), Vec::new(), Vec::new());
        let mut writer = Writer::new(&mut joined, PWAD).map_err(Error::Write)?;
        let too_large = |_| Error::from(pk3::Error::TooLarge);
        for (name, data) in &self.notices {
            directory.push(writer.put(*name, data).map_err(too_large)?);
        }
        for (_, Wad { reader, .. }) in &self.members {
            for &lump in reader.lumps() {
                let data = reader.read_into(lump, &mut buffer)?;
                directory.push(writer.put(lump.name, data).map_err(too_large)?);
            }
        }
        writer.finish(&directory).map_err(too_large)?;
        Ok(joined)
    }

    /// Each member's maps, in the `directory` of the joined WAD and by the names that the game knows.
    pub fn maps(&self, directory: &[Lump]) -> Vec<MapLayout> {
        let (mut maps, mut first) = (Vec::new(), self.notices.len());
        for (_, wad) in &self.members {
            maps.extend(wad.maps.iter().map(|map| map.within(directory, first)));
            first += wad.reader.lumps().len();
        }
        maps
    }

    /// Writes the PK3 with the maps at these places among [`Self::maps`] built. Every other entry is copied.
    pub fn build(
        &self,
        out: impl Write,
        places: &[usize],
        has_demos: bool,
        options: &Options,
        progress: Progress<'_>,
    ) -> Result<Report, Error> {
        let mut count = 0;
        let chosen = self.members.iter().map(|(number, wad)| {
            let first = count;
            count += wad.maps.len();
            let maps = (0..wad.maps.len()).filter(|at| places.contains(&(first + at)));
            (*number, wad, first, Vec::from_iter(maps))
        });
        let chosen: Vec<_> = chosen.filter(|(.., maps)| !maps.is_empty()).collect();
        let built = chosen.par_iter().with_max_len(1).map(|(number, wad, first, maps)| {
            let (mut bytes, share) = (Cursor::new(Vec::new()), progress.part(1, chosen.len()));
            let mut report = wad.build_maps(&mut bytes, maps, has_demos, options, share)?;
            report.maps.iter_mut().for_each(|map| map.index += first);
            Ok((*number, bytes.into_inner(), report))
        });
        // In two steps, so that it is always the first bad map that is reported.
        let built: Vec<_> = built.collect::<Vec<_>>().into_iter().collect::<Result<_, Error>>()?;
        let replacement =
            |number| Some(&built[built.binary_search_by_key(&number, |own| own.0).ok()?].1[..]);
        Archive::open(&self.bytes)?
            .write(io::BufWriter::new(out), replacement)
            .map_err(Error::Write)?;
        let mut whole = Report::default();
        for (.., mut report) in built {
            whole.maps.append(&mut report.maps);
            whole.warnings.append(&mut report.warnings);
        }
        Ok(whole)
    }
}

/// Whether [`Map::scene`](crate::Map::scene) has any use for the file at this path of a PK3.
pub fn is_resource(path: &str) -> bool {
    drova_formats::doom::Pictures::uses(path)
}

/// A PK3 of a folder's files, each with its path.
pub fn pack_resources(files: &[(String, Vec<u8>)]) -> Result<Vec<u8>, Error> {
    Ok(pk3::pack(files)?)
}
