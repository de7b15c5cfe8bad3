//! Every tolerance of the mesh front end, with its unit and its reason.

/// In the file's units: the rounding of a file that has four decimal places.
pub(crate) const DECIMAL_ROUNDING: f64 = 1e-4;

/// As a share of a coordinate: the rounding of a few steps in `f32`, and of a few in `f64`.
pub(crate) const F32_ROUNDING: f64 = 8.0 * f32::EPSILON as f64;
pub(crate) const F64_ROUNDING: f64 = 8.0 * f64::EPSILON;

/// A width or an area under this share of the whole is as nothing beside it.
pub(crate) const NEGLIGIBLE: f64 = 1.0 / 1024.0;

/// As a share of the mesh's size: how far `check` lets a piece stray, twice what a build allows itself.
pub(crate) const CHECK_SLACK: f64 = 1.0 / 65536.0;

/// In whole images.
#[cfg(feature = "import")]
pub(crate) mod uv {
    /// How far a corner may be off its face's affine map: a quarter of a texel of the largest image.
    pub const MISFIT: f64 = 1.0 / 16_384.0;
    /// A corner this far past the edge of an image counts as on it, as exporters overshoot.
    pub const OVERSHOOT: f64 = 1.0 / 1024.0;
    /// The last coordinate that is on an image: 1 is on its next repeat.
    pub const FAR_EDGE: f64 = 1.0 - 1e-9;
}
