//! Level files: bytes to records and back. Nothing here knows any geometry.
//!
//! Internal to `drova`, which alone is stable.

pub mod compiled;
pub mod doom;
pub mod quake;
pub mod wad;
pub mod wavefront;
