//! Every tolerance of the Doom front end. Lengths are in map units, unless they say otherwise.

use drova_formats::doom::UNIT;

/// How far a builder may misplace a seg or the edge of a box. Rounding a split costs up to 0.71,
/// and some builders split the rounded seg again.
pub(crate) const SEG_SLACK: f64 = 4.0;
/// No builder is known to put a seg further than this from its place, so the map has been edited.
pub(crate) const STALE_SEG: f64 = 10.0;
/// One rounding moves an end of a seg along its linedef by less than this.
pub(crate) const SEG_ROUNDING: f64 = 1.0;
/// The furthest that any builder's roundings move a split vertex along its linedef.
pub(crate) const SPLIT_DRIFT: f64 = 1.5;
/// GL vertices have fractions, and builders join those that are closer than this.
pub(crate) const GL_VERTEX_SLACK: f64 = 1.0 / 8.0;
/// Builders round a line as they follow it, so this near an edge either block will do.
pub(crate) const BLOCK_EDGE_SLACK: f64 = 1.0;
/// Lines that are closer than this run together.
pub(crate) const LINE_OVERLAP: f64 = 1.0 / 64.0;
/// A test ray starts this far in front of its side, to be clear of lines that run together.
pub(crate) const RAY_CLEARANCE: f64 = 2.0 * LINE_OVERLAP;
/// A point that was worked out in `f64` is on a line or a vertex that is this near.
pub(crate) const ON_EPSILON: f64 = 1e-6;
/// In fixed point: a gap in a sector's outline that is narrower than this comes of rounding.
pub(crate) const ROUNDING_GAP: u32 = UNIT as u32 / 256;
/// In fixed point: rounding may leave a seg this short with no length, or turn it round.
pub(crate) const TINY_SEG: u32 = 4;
