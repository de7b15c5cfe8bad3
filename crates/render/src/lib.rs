//! A scene and a camera to pixels, in software.
//!
//! Internal to `drova`, which alone is stable.

mod camera;
mod coverage;
mod fill;
mod frame;
mod options;
mod picture;
mod raster;
mod renderer;
mod shade;
mod texturing;
mod tolerance;
#[cfg(feature = "export")]
mod vector;
mod viewport;

pub use camera::{Camera, Lens, Up};
pub use frame::Statistics;
pub use options::{Method, Options, Style};
pub use picture::Picture;
pub use renderer::Renderer;
#[cfg(feature = "export")]
pub use vector::Drawing;

/// Why nothing was drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The picture would have no pixels, or too many.
    #[error("a picture is from 1 to {max} pixels each way, not {0}x{1}", max = Picture::MAX_SIDE)]
    Size(u32, u32),
    /// No flat picture shows this angle.
    #[error("the field of view is from 1 to 179 degrees, not {0}")]
    FieldOfView(f64),
    /// A parallel lens has no width.
    #[error("a parallel view must have a width above zero, not {0}")]
    Width(f64),
    /// No two faces meet at this angle, or all do.
    #[error("a crease is from 1 to 180 degrees, not {0}")]
    Crease(f64),
}
