//! All that the author wrote in each record, as a number that survives renumbering.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{Read, Seek};
use std::ops::Range;

use super::layout::{DOOM_LINEDEF, SECTOR};
use super::textmap::scan::Scanner;
use super::{Error, MapFormat, MapLayout};
use crate::wad::Reader;

/// For each record of a map, a hash of its fields, without those that name other records.
#[derive(Clone, Debug, Default)]
pub struct Digest {
    /// Of each thing.
    pub things: Vec<u64>,
    /// Of each linedef.
    pub linedefs: Vec<u64>,
    /// Of each sidedef.
    pub sidedefs: Vec<u64>,
    /// Of each sector.
    pub sectors: Vec<u64>,
}

impl Digest {
    /// Reads a map. Its tables match those of the map's [`Level`](super::Level).
    pub fn read(wad: &Reader<impl Read + Seek>, map: &MapLayout) -> Result<Self, Error> {
        let (thing, linedef) = match map.format() {
            MapFormat::Doom => (10, DOOM_LINEDEF),
            MapFormat::Hexen => (20, 16),
            MapFormat::Udmf => return Self::of_text(&map.read(wad, "TEXTMAP")?),
        };
        let table = |name, size, fields: Range<usize>| -> Result<_, Error> {
            let bytes = map.read::<u8>(wad, name)?;
            Ok(bytes.chunks_exact(size).map(|record| hash(&record[fields.clone()])).collect())
        };
        Ok(Self {
            things: table("THINGS", thing, 0..thing)?,
            linedefs: table("LINEDEFS", linedef, 4..linedef - 4)?,
            sidedefs: table("SIDEDEFS", 30, 0..28)?,
            sectors: table("SECTORS", SECTOR, 0..SECTOR)?,
        })
    }

    fn of_text(text: &[u8]) -> Result<Self, Error> {
        let (mut scanner, mut digest) = (Scanner::new(text), Self::default());
        while let Some((name, _)) = scanner.block()? {
            // A sum, as fields come in any order.
            let mut sum = 0_u64;
            while let Some((key, value)) = scanner.field()? {
                sum = sum.wrapping_add(match (key.bytes(), value.number(), value.truth()) {
                    (b"v1" | b"v2" | b"sidefront" | b"sideback" | b"sector", ..) => 0,
                    (key, None, None) => hash((key, value.text)),
                    (key, number, truth) => hash((key, number.map(f64::to_bits), truth)),
                });
            }
            match name.bytes() {
                b"thing" => digest.things.push(sum),
                b"linedef" => digest.linedefs.push(sum),
                b"sidedef" => digest.sidedefs.push(sum),
                b"sector" => digest.sectors.push(sum),
                _ => {}
            }
        }
        Ok(digest)
    }
}

fn hash(fields: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(fields)
}
