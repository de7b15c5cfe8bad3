use std::io;

use drova_formats::doom::nodes::NodeFormat;
use drova_formats::{doom, pk3, wad};
use drova_report::{Code, Diagnostic, Limit};
use drova_tree::BuildError;

use crate::Target;

/// Why a WAD was not read or built.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The WAD itself is unreadable.
    #[error(transparent)]
    Wad(#[from] wad::Error),
    /// The PK3 itself is unreadable.
    #[error(transparent)]
    Pk3(#[from] pk3::Error),
    /// A WAD inside the PK3 is unreadable.
    #[error("{path}: {cause}")]
    #[non_exhaustive]
    Entry {
        /// Where it is in the PK3.
        path: String,
        /// What is wrong with it.
        cause: Box<Self>,
    },
    /// It holds no map.
    #[error(
        "it holds no map: no marker is followed by THINGS and LINEDEFS, or by TEXTMAP; in a PK3, maps are WADs in the folder maps"
    )]
    NoMaps,
    /// It does not hold the map that was asked for.
    #[error("it holds no map called {}; it has {}", wanted, present.join(", "))]
    #[non_exhaustive]
    NoSuchMap {
        /// The name asked for.
        wanted: String,
        /// The maps that it does hold.
        present: Vec<String>,
    },
    /// The ends of a range of maps differ in their leading letters.
    #[error(
        "{0} is no map's name, and no range, as its ends start with different letters; write both names in full, as in MAP04-MAP07"
    )]
    BadRange(String),
    /// The output would be larger than a WAD can be.
    #[error("the output would take {0} bytes, and a WAD holds at most 2 GiB")]
    TooLarge(u64),
    /// One of its maps is at fault.
    #[error("{map}: {fault}")]
    #[non_exhaustive]
    Map {
        /// The map's name.
        map: String,
        /// What is wrong with it.
        fault: MapFault,
    },
    /// The output failed.
    #[error("cannot write the output: {0}")]
    Write(io::Error),
    /// The caller cancelled the build, through its `Progress`.
    #[error("cancelled")]
    Cancelled,
}

/// What is wrong with one map.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MapFault {
    /// Its lumps are unreadable.
    #[error(transparent)]
    Unreadable(#[from] doom::Error),
    /// It is in the text format, which has no place for these nodes.
    #[error(
        "a UDMF map cannot have {0} nodes; convert it to Doom format in your editor, or give --target zdoom or --nodes xgl3"
    )]
    Udmf(NodeFormat),
    /// It is too big for the format that was asked for.
    #[error("it has {limit} for {format} nodes; {holder} nodes would hold it")]
    #[non_exhaustive]
    Format {
        /// The first limit that it breaks.
        limit: Limit,
        /// The format.
        format: NodeFormat,
        /// One that would hold it.
        holder: NodeFormat,
    },
    /// It is too big for its target.
    #[error("it has {limit}; {}", holder.map_or("no target can hold that".into(), remedy))]
    #[non_exhaustive]
    Limit {
        /// The first limit that it breaks.
        limit: Limit,
        /// A target that would hold it.
        holder: Option<Target>,
    },
    /// The engine that it is for would stop at it, for this cause and at this place.
    #[error("{}", .0.message)]
    Unplayable(Box<Diagnostic>),
    /// It has no tree.
    #[error(transparent)]
    Tree(#[from] BuildError),
}

fn remedy(holder: Target) -> String {
    format!("--target {holder} would hold it")
}

impl MapFault {
    pub(crate) fn in_map(self, map: wad::Name) -> Error {
        match self {
            Self::Tree(BuildError::Cancelled) => Error::Cancelled,
            fault => Error::Map { map: map.to_string(), fault },
        }
    }
}

/// Starts a diagnostic's message with the name of its map.
pub(crate) fn in_map(name: wad::Name, mut found: Diagnostic) -> Diagnostic {
    found.message.insert_str(0, &format!("{name}: "));
    found
}

impl Error {
    /// Whether the input was understood, and it is the level that is at fault.
    pub fn is_level_fault(&self) -> bool {
        match self {
            Self::Map { fault: MapFault::Unreadable(fault), .. } => {
                matches!(fault, doom::Error::VertexOutOfRange { .. })
            }
            _ => matches!(self, Self::Map { .. } | Self::TooLarge(_)),
        }
    }
}

impl From<doom::ResourceError> for Error {
    fn from(error: doom::ResourceError) -> Self {
        match error {
            doom::ResourceError::Wad(cause) => cause.into(),
            doom::ResourceError::Pk3(cause) => cause.into(),
        }
    }
}

impl From<&Error> for Diagnostic {
    fn from(error: &Error) -> Self {
        let fault = if let Error::Map { fault, .. } = error { Some(fault) } else { None };
        match (error, fault) {
            (_, Some(MapFault::Unplayable(cause))) => {
                let mut diagnostic = (**cause).clone();
                diagnostic.message = error.to_string();
                diagnostic
            }
            (_, Some(MapFault::Unreadable(doom::Error::Text { line, .. }))) => {
                Self::error(Code::Syntax, error).on_line(*line)
            }
            (_, Some(MapFault::Unreadable(doom::Error::VertexOutOfRange { line, place, .. }))) => {
                let [x, y] = place.map(|at| at.clamp(-1e9, 1e9));
                Self::error(Code::Limit, error).on_line(*line).at([x, y, 0.0])
            }
            _ if error.is_level_fault() => Self::error(Code::Limit, error),
            (Error::NoMaps | Error::NoSuchMap { .. } | Error::BadRange(_), _) => {
                Self::error(Code::NoMap, error)
            }
            (Error::Write(_), _) => Self::error(Code::CannotWrite, error),
            _ => Self::error(Code::Unreadable, error),
        }
    }
}
