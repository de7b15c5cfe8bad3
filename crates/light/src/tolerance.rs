//! Every tolerance of this crate.

/// Units. Samples stand this far off their surface, so that it does not shade them.
pub const SAMPLE_LIFT: f64 = 1.0;
/// Units. Samples keep this far inside an edge, so that rounding does not put them in a wall.
pub(crate) const SAMPLE_INSET: f64 = 0.25;
/// Units. Occluders are grown by this, so that no ray passes between two that meet.
pub(crate) const OCCLUDER_OVERLAP: f64 = 0.02;
/// Units. Corners this near each other are one, and one this near an edge or a plane is on it.
pub(crate) const ON_EDGE: f64 = 0.05;
/// Square units. A smaller polygon is a flaw of rounding.
pub(crate) const LEAST_AREA: f64 = 0.01;
/// A cosine. Surfaces that face so nearly the same way are parallel.
pub(crate) const PARALLEL: f64 = 0.9999;
/// A cosine. Light from this far behind a wall still grazes it.
pub(crate) const GRAZING: f32 = 0.01;
/// Units. A sample is taken to be no nearer than this to a light, which would be infinite there.
pub(crate) const NEAREST_LIGHT: f32 = 0.1;
/// Levels. A light that makes less difference than this to a place is not traced there.
pub(crate) const LEAST_LEVEL: f32 = 0.01;
/// Units along a ray, or one over them. It stands for zero where a division follows.
pub(crate) const TINY: f32 = 1e-12;
/// A corner's weight. A point this far outside a triangle of a fan is still in it.
pub(crate) const ON_SPOKE: f32 = 0.01;
