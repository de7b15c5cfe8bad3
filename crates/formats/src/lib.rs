//! Level files: bytes to records and back. Nothing here knows any geometry.
//!
//! Internal to `drova`, which alone is stable.

pub mod compiled;
pub mod doom;
pub mod quake;
pub mod wad;
pub mod wavefront;

/// Gives the bytes of a file that a source names, such as a texture WAD, a prefab or an image.
pub type Resolver<'a> = &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>;
