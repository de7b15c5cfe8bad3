//! The tolerances of the flows in three dimensions. The flow over a floor plan has none.

/// In map units. Sight that gets no further past an edge only grazes it, and is not followed.
pub const ON_EPSILON: f32 = 1.0 / 128.0;
/// In map units. Clipping with [`ON_EPSILON`] could lose all of a portal or cell this thin.
pub const SLIVER_WIDTH: f32 = 8.0 * ON_EPSILON;
/// In map units. Planes move out by this much at such a portal or cell, so that sight crosses it.
pub const SLIVER_MARGIN: f32 = 2.0 * ON_EPSILON;
/// A cosine. Portals this near to parallel may be the two sides of a thin cell.
pub const PARALLEL: f32 = 0.999;
/// In map units. Portals this near one plane may be one source, as clipping cannot part them.
pub const COPLANAR: f32 = ON_EPSILON / 2.0;
/// A cosine, of about 10°. Closer sides of an octagon would make the corner between uncertain.
pub const DISTINCT_NORMALS: f64 = 0.985;
/// In map units. A shorter side of an octagon is a corner, but for rounding.
pub const SHORTEST_EDGE: f32 = ON_EPSILON / 4.0;
/// Rise over run. A separator that leans further is all but the portal's plane, and is left out.
pub const MAX_SLOPE: f32 = 256.0;
/// In half square map units. Two octagons whose union adds no more than this are not worth parting.
pub const MERGE_AREA: f32 = 1.0;
/// In map units. It keeps a corner that is its own neighbour from dividing zero by zero.
pub const MIN_DIVISOR: f32 = 1.0 / (1_u64 << 63) as f32;
