//! The Quake and Half-Life front end: reads any compiler's BSP29, BSP2 or BSP30, turns it into a
//! scene, and traces through its hulls.

mod hull;
mod level;
mod limits;
mod scene;

use drova_formats::quake::bsp;
pub use drova_formats::quake::bsp::Format;
use drova_report::Diagnostic;
use drova_tree::BuildError;
pub use hull::{Contents, Hull, Impact};
pub use level::Level;

/// Why a level was not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is at fault.
    #[error(transparent)]
    Bsp(#[from] bsp::Error),
    /// Its tree is too large.
    #[error(transparent)]
    Tree(#[from] BuildError),
}

impl From<&Error> for Diagnostic {
    fn from(error: &Error) -> Self {
        Self::error("unreadable", error)
    }
}
