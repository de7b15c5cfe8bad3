//! Doom, Hexen and UDMF maps inside a WAD.

mod binary;
mod digest;
mod layout;
mod level;
pub mod nodes;
mod picture;
mod pictures;
mod textmap;
mod things;

pub use digest::Digest;
pub use layout::{MAP_LUMPS, MapFormat, MapLayout, find_maps, gl_marker};
pub use level::{Level, Linedef, NONE, Sector, Sidedef, TextureName, Thing, UNIT};
pub use picture::Picture;
pub use pictures::{Pictures, ResourceError};
pub use things::{Fields, ThingLump};

use std::io::{Read, Seek};

use zerocopy::{Immutable, IntoBytes};

use crate::wad::{self, Reader};

impl Level {
    /// Reads a map. Every index that a linedef leads to is then in range, or [`NONE`].
    pub fn read(wad: &Reader<impl Read + Seek>, map: &MapLayout) -> Result<Self, Error> {
        if map.format() != MapFormat::Udmf {
            return binary::read(wad, map);
        }
        map.lump("ENDMAP").ok_or(Error::MissingLump("ENDMAP"))?;
        textmap::read(&map.read(wad, "TEXTMAP")?)
    }
}

/// Why a map could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The WAD around it could not be read.
    #[error(transparent)]
    Wad(#[from] wad::Error),
    /// A lump that only an editor can make is not there.
    #[error("it has no {0} lump")]
    MissingLump(&'static str),
    /// A lump stops in the middle of a record.
    #[error(
        "{lump} is cut short or is another game's: {size} bytes do not make {record}-byte records"
    )]
    #[non_exhaustive]
    PartRecord {
        /// The lump.
        lump: &'static str,
        /// Its length in bytes.
        size: usize,
        /// The length of one record.
        record: usize,
    },
    /// A record names another that does not exist.
    #[error("{owner} {number} names {target} {index}, but there are only {count}")]
    #[non_exhaustive]
    BadIndex {
        /// The kind of record at fault.
        owner: &'static str,
        /// Its number.
        number: usize,
        /// The kind of record that it names.
        target: &'static str,
        /// The number that it gives.
        index: usize,
        /// How many of those there are.
        count: usize,
    },
    /// TEXTMAP breaks its grammar, or says what cannot be.
    #[error("TEXTMAP line {line}: expected {expected} in `{excerpt}`")]
    #[non_exhaustive]
    Text {
        /// The line, counted from 1.
        line: usize,
        /// What should have been there.
        expected: &'static str,
        /// The part of the line around the fault.
        excerpt: String,
    },
    /// A vertex of TEXTMAP is further out than any nodes can hold.
    #[error("TEXTMAP line {line}: vertex {number} is outside -32768 to 32767; move it in")]
    #[non_exhaustive]
    VertexOutOfRange {
        /// Its number.
        number: usize,
        /// The line where its block starts.
        line: usize,
        /// Where it is.
        place: [f64; 2],
    },
    /// The nodes cannot be decoded, or are no tree.
    #[error("its nodes are damaged: {0}; rebuild them")]
    BadNodes(&'static str),
}

/// Checks that record `number` of kind `owner` may name record `index` of `count` of kind `target`.
fn check_index(
    (owner, number): (&'static str, usize),
    (target, index): (&'static str, usize),
    count: usize,
) -> Result<(), Error> {
    let fault = || Error::BadIndex { owner, number, target, index, count };
    if index < count { Ok(()) } else { Err(fault()) }
}

/// The bytes of one record for each item.
fn lump<'a, T, R: IntoBytes + Immutable>(items: &'a [T], record: impl Fn(&'a T) -> R) -> Vec<u8> {
    items.iter().map(record).collect::<Vec<_>>().as_bytes().into()
}

/// The bytes of a REJECT for so many sectors: a bit for each pair.
pub fn reject_size(sectors: usize) -> usize {
    sectors.saturating_mul(sectors).div_ceil(8)
}
