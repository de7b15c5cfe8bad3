//! The tolerances of moving through a level.

/// In game units, as in Quake: a move stops this far short of what it meets.
pub const DIST_EPSILON: f64 = 1.0 / 32.0;
/// A factor: a slide turns a little away from a surface, or rounding would meet it again.
pub const OVERCLIP: f64 = 1.001;
/// A share of a stride: a step up that gains less over a level move may gain only by rounding.
pub const STEP_GAIN: f64 = 1e-3;
/// A share of a mover's size: one that is no deeper in a polygon is there by rounding, and touches it.
pub const TOUCH: f64 = 1e-6;
