//! The tolerances of plans and pages.

/// A sine: a polygon that leans less than this is a wall, as from above it looks like a line.
pub const WALL_LEAN: f64 = 0.005;
/// In pixels: a corner this near a partition was put there by a cut, and then rounded.
pub const ON_PARTITION: f64 = 1e-3;
/// In a level's units: the least size of a plan, so that a level with none has a scale too.
pub const MIN_SIZE: f64 = f64::EPSILON;
/// A share of the eye's height: a ray starts this far above a floor, so as not to hit it.
pub const ABOVE_FLOOR: f64 = 1.0 / 64.0;
/// In a brush level's units: a ray starts this far from a face, so as not to hit it.
pub const CLEAR_OF_FACE: f64 = 1.0 / 16.0;
