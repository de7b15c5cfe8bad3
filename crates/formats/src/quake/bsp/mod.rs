//! The `.bsp` file: BSP29, BSP2 and BSP30.

mod brush_list;
mod contents;
mod engine_faults;
mod layout;
mod light_grid;
mod lightmaps;
mod normals;
mod read;
mod rows;
mod tables;
mod texture_names;
mod validate;
mod write;

use std::fmt;

pub use self::brush_list::Brush;
pub use self::contents::{Contents, ContentsCode};
pub use self::light_grid::{GridFrame, GridSample, LightGrid};
pub use self::lightmaps::LightmapPlace;
pub use self::tables::{Bsp, BspxLump, Face, Leaf, Model, Node, Plane, SOLID_LEAF, Texinfo};
pub use self::validate::MAX_TEXTURES;

/// A way to store a compiled level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Quake's own, with 16-bit indices.
    Bsp29,
    /// Quake's with 32-bit indices, for modern engines.
    Bsp2,
    /// Half-Life's.
    Bsp30,
}

impl Format {
    const ALL: [Self; 3] = [Self::Bsp29, Self::Bsp2, Self::Bsp30];

    fn version(self) -> [u8; 4] {
        match self {
            Self::Bsp29 => [29, 0, 0, 0],
            Self::Bsp2 => *b"BSP2",
            Self::Bsp30 => [30, 0, 0, 0],
        }
    }

    /// Whether its indices take 32 bits.
    #[doc(hidden)]
    pub fn is_wide(self) -> bool {
        self == Self::Bsp2
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bsp29 => "BSP29",
            Self::Bsp2 => "BSP2",
            Self::Bsp30 => "BSP30",
        })
    }
}

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The header is missing or is another game's.
    #[error(
        "this is not a Quake or Half-Life level: it does not begin with a BSP29, BSP2 or BSP30 header"
    )]
    NotABsp,
    /// A lump is not all there.
    #[error("its {0} lump reaches outside the file, or stops in the middle of a record")]
    BadLump(&'static str),
    /// A record makes no sense.
    #[error("{table} {index} {fault}")]
    #[non_exhaustive]
    Record {
        /// The kind of record.
        table: &'static str,
        /// Its number.
        index: usize,
        /// What is wrong with it.
        fault: &'static str,
    },
}
