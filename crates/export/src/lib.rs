//! Levels as binary glTF, for game engines and modelling programs.
//!
//! Internal to `drova`, which alone is stable.

mod brushes;
mod document;
mod frame;
mod material;
mod polygons;

use std::ops::RangeInclusive;

use drova_report::{Code, Diagnostic};

pub use self::brushes::level;
pub use self::polygons::{map, scene};

/// How to export a level.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How many of the level's units make a metre. With none it is 32 in a game's level, and 1 in a mesh.
    pub units_per_metre: Option<f64>,
    /// Whether Z is up in the level, and is to become glTF's Y. With none it is, except in a mesh.
    pub is_z_up: Option<bool>,
}

impl Options {
    /// What `units_per_metre` may be.
    pub const SCALES: RangeInclusive<f64> = 1e-6..=1e6;
}

/// An exported level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// The bytes of a `.glb` file.
    pub bytes: Vec<u8>,
    /// The names of the textures that were not found, and have placeholders.
    pub missing_textures: Vec<String>,
}

/// Why a level was not exported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scale is outside [`Options::SCALES`].
    #[error("{0} units to the metre is not from a millionth to a million")]
    Scale(f64),
    /// It does not fit the format.
    #[error("it is too large for a .glb file, which holds 4 GB, and 32-bit coordinates")]
    TooLarge,
    /// A brush level is at fault.
    #[error(transparent)]
    Quake(#[from] drova_quake::Error),
    /// A Doom map is.
    #[error(transparent)]
    Doom(#[from] drova_doom::Error),
}

impl From<&Error> for Diagnostic {
    fn from(error: &Error) -> Self {
        match error {
            Error::Scale(_) => Self::error(Code::Usage, error),
            Error::TooLarge => Self::error(Code::Limit, error),
            Error::Quake(cause) => cause.into(),
            Error::Doom(cause) => cause.into(),
        }
    }
}
