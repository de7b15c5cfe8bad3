//! The tolerances of trees. Those in `f32` only steer the search, or pass over what is clear.

use drova_geom::{GridPlane, MEET_ERROR, Margins};

/// A share of a tree's size: how far a ray allows for a piece to overhang a partition. A polygon
/// tree's worst overhang, twice [`MAX_FLAT`] out of 2^26 steps, is half of this.
pub const OVERHANG: f64 = 1.0 / 65536.0;

/// A share of the walls' extent: the error of a height in `f32`, which gathers under eight
/// roundings, each of 2^-24 of at most twice the extent.
pub const WALL_HEIGHT_ERROR: f32 = 1.0 / (1 << 20) as f32;

/// In a model's units: the finest step of its grid, so that a model with no size has one too.
pub const MIN_STEP: f64 = 1e-60;
/// In grid steps: a corner this near a plane always counts as on it. It covers snapping.
pub const MIN_FLAT: f64 = 2.0;
/// In grid steps: one further off never does. It covers `f32` and six decimal places.
pub const MAX_FLAT: f64 = 256.0;
/// Between those, the limit is this share of the polygon's size, so that small detail is left alone.
pub const FLAT_SHARE: f64 = 1.0 / 1024.0;
/// In multiples of that limit: a plane may tilt to take in a polygon that is this far off it.
pub const MAX_MISFIT: f64 = 8.0;
/// In grid steps: the error of a polygon's height in `f32`. It gathers under sixteen roundings,
/// each of 2^-24 of at most twice the range, and the polygon may be off its own plane as well.
pub const POLYGON_HEIGHT_ERROR: f32 = (GridPlane::RANGE >> 19) as f32 + MAX_FLAT as f32;
/// In grid steps. It is the usual error and not the worst, because a cut that the search misses
/// costs more than one that it wrongly expects.
pub const POLYGON_MARGINS: Margins = Margins { on: 16.0, sliver: 0.0 };

/// On each axis of a unit normal: planes of solids that differ by less may be one, rounded.
pub const WELD_NORMAL: f64 = 2e-5;
/// In map units: they are, if the old one also passes this near the new one's point.
pub const WELD_DISTANCE: f64 = 2e-3;
/// On each axis of a unit normal: less than this is rounding, and is made zero.
pub const ZERO_NORMAL: f64 = WELD_NORMAL / 16.0;
/// In map units: the error of a winding's points, whose range is a 512th of the grid's.
pub const WINDING_ERROR: f64 = MEET_ERROR / 512.0;
/// In map units: the error of a face's height in `f32`, anywhere in range.
pub const FACE_HEIGHT_ERROR: f32 = 0.25;
/// In map units. The first covers `f32` in any real level; the search avoids parts under the second.
pub const FACE_MARGINS: Margins = Margins { on: 1.0 / 256.0, sliver: 0.5 };
