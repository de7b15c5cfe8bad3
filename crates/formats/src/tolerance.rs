//! Every tolerance of the file formats.

/// How far the squared length of a stored normal may be from 1: well over the rounding of `f64`.
pub(crate) const UNIT_NORMAL_SLACK: f64 = 1e-9;
