use std::io;

use drova_formats::{doom, wad};
use drova_report::{Diagnostic, Limit};
use drova_tree::BuildError;

use crate::Target;

/// Why a WAD was not read or built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The WAD itself is unreadable.
    #[error(transparent)]
    Wad(#[from] wad::Error),
    /// It holds no map.
    #[error("it holds no map: no marker is followed by THINGS and LINEDEFS, or by TEXTMAP")]
    NoMaps,
    /// It does not hold the map that was asked for.
    #[error("it holds no map called {}; it has {}", wanted, present.join(", "))]
    NoSuchMap {
        /// The name asked for.
        wanted: String,
        /// The maps that it does hold.
        present: Vec<String>,
    },
    /// The output would be larger than a WAD can be.
    #[error("the output would take {0} bytes, and a WAD holds at most 2 GiB")]
    TooLarge(u64),
    /// One of its maps is at fault.
    #[error("{map}: {fault}")]
    Map {
        /// The map's name.
        map: String,
        /// What is wrong with it.
        fault: MapFault,
    },
    /// The output failed.
    #[error("cannot write the output: {0}")]
    Write(io::Error),
}

/// What is wrong with one map.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MapFault {
    /// Its lumps are unreadable.
    #[error(transparent)]
    Unreadable(#[from] doom::Error),
    /// It is in the text format.
    #[error("it is a UDMF map, and only binary maps can be read")]
    Udmf,
    /// It is too big for its target.
    #[error("it has {limit}; {}", remedy(*holder))]
    Limit {
        /// The first limit that it breaks.
        limit: Limit,
        /// A target that would hold it.
        holder: Option<Target>,
    },
    /// It has no tree.
    #[error(transparent)]
    Tree(#[from] BuildError),
}

fn remedy(holder: Option<Target>) -> String {
    holder.map_or("no binary map can hold that".into(), |target| {
        format!("--target {target} would hold it")
    })
}

impl MapFault {
    pub(crate) fn in_map(self, map: wad::Name) -> Error {
        Error::Map { map: map.to_string(), fault: self }
    }
}

impl Error {
    /// Whether the input was understood, and it is the level that is at fault.
    pub fn is_level_fault(&self) -> bool {
        matches!(
            self,
            Self::TooLarge(_) | Self::Map { fault: MapFault::Limit { .. } | MapFault::Tree(_), .. }
        )
    }
}

impl From<&Error> for Diagnostic {
    fn from(error: &Error) -> Self {
        let code = match error {
            _ if error.is_level_fault() => "limit",
            Error::NoMaps | Error::NoSuchMap { .. } => "no-map",
            Error::Map { fault: MapFault::Udmf, .. } => "udmf",
            Error::Write(_) => "cannot-write",
            _ => "unreadable",
        };
        Self::error(code, error)
    }
}
