//! How far floating point is trusted. Beyond these limits, integers decide.

/// A volume, of three unit normals. Planes that span less meet at a point that `f64` gets wrong.
pub(crate) const WELL_CONDITIONED: f64 = 1.0 / 4096.0;

/// In grid steps: how far rounding may move the point where three grid planes meet, or that
/// point's height above a unit plane.
pub const MEET_ERROR: f64 = 1.0 / 64.0;
