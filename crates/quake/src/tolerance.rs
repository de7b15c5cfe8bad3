//! Every tolerance of this crate. Sides of planes are decided exactly; these are for the rounding in
//! a map on the way in, and in a level on the way out.

// Reading a map.

/// Units. Editors round a plane's points, so one this near the grid was meant to be on it.
pub(crate) const NEAR_GRID: f64 = 1e-3;
/// Units. Points this near to one line may fall on it when their model is moved to its origin.
pub(crate) const IN_LINE: f64 = 1e-9;
/// Texels to the unit, squared. Texture axes that span less are parallel, and map no texture.
pub(crate) const LEAST_TEXTURE_AREA: f64 = 1e-12;
/// A cosine. A texture that faces its side less squarely is edge on, and light tools cannot light it.
pub(crate) const EDGE_ON_TEXTURE: f64 = 1e-4;
/// Parts of a unit normal. A side this near to facing two axes alike is projected as editors do.
pub(crate) const PROJECTION_TIE: f64 = 1e-7;

// CSG, the fill and the clipping hulls.

/// Units. A winding's corners are rounded, so its box may be this much too small or too large.
pub(crate) const CORNER_ROUNDING: f64 = 1e-3;
/// Units. Where a level would otherwise leak, a narrower opening is a flaw of rounding.
pub(crate) const HAIRLINE: f64 = 0.01;
/// Units. Gaps up to this wide are shut by default. SDHLT takes points within 0.04 of a plane to be
/// on it, and ericw-tools drops a portal whose edges are under 0.2.
pub(crate) const SEAL: f64 = 0.2;
/// A ratio. A portal that crosses a crack at a slant may be so many times as wide as the crack.
pub(crate) const SLANT_ACROSS_CRACK: f64 = 2.0;
/// Units. A brush this near the rim of a leak's gap is named as bordering it.
pub(crate) const GAP_BORDER: f64 = 0.1;
/// Square units. A portal with less capacity left is full, so that the minimum cut ends.
pub(crate) const LEAST_FLOW: f64 = 1e-6;
/// Units. Parts of a gap overlap by this, so that a line across them is not broken at their seams.
pub(crate) const GAP_SEAM: f64 = 1e-6;
/// A sine. A line that leans less to an edge of a gap runs along it.
pub(crate) const PARALLEL: f64 = 1e-9;
/// Units. A bevel must have its whole brush behind it, but for the rounding of corners.
pub(crate) const BEVEL_OVERHANG: f64 = 1e-4;
/// Parts of a unit normal. A bevel this like another plane of its brush would add nothing.
pub(crate) const SAME_BEVEL: f64 = 1e-5;
/// Units. An edge that strays less from an axis gives no reliable normal for a bevel along it.
pub(crate) const LEAST_BEVEL_EDGE: f64 = 1e-2;
/// A cosine. Faces this near to square, or to parallel, make no brink where they meet.
pub(crate) const SQUARE_FACES: f64 = 1e-4;
/// Units. What meets an edge only this near its end does not run along it.
pub(crate) const EDGE_END: f64 = 0.05;
/// A share of the gap that engines keep from a wall. Their `f32` may leave a sliding player this near.
pub(crate) const BRINK_CLEARANCE: f64 = 0.9;

// Faces and portals.

/// Units. Engines store `f32`, so points this near each other, a whole number or an edge are on it.
pub(crate) const VERTEX_SNAP: f64 = 0.01;
/// Units. Snapping and welding leave a vertex much nearer than this to its face's plane.
pub(crate) const VERTEX_DRIFT: f64 = 0.25;
/// Texels. Engines round a lightmap's extent in different precisions, and may differ by this.
pub(crate) const TEXEL_ROUNDING: f64 = 0.05;
/// Square units. Other vis programs take a portal's plane from its first three corners, which a
/// smaller one would make nonsense of.
pub(crate) const LEAST_PORTAL_AREA: f64 = 0.001;
/// Steps to the unit. A portal's corners are rounded as its file has them, so that the PVS is the
/// same with the file and without.
pub(crate) const PORTAL_GRID: f64 = 1e6;

// Compiled levels.

/// Units. A stored vertex is this near its plane, in a level's floats.
pub(crate) const ON_STORED_PLANE: f64 = 0.02;
/// Units. A listed portal is this near its plane. With more, a thin cluster would be stepped over.
pub(crate) const ON_PORTAL_PLANE: f64 = 0.002;
/// A cosine. A listed portal that faces so nearly along a node's normal may lie on that node.
pub(crate) const SAME_STORED_NORMAL: f64 = 0.9999;
/// Units. A portal file and a tree may differ by this, as other compilers round their windings.
pub(crate) const PORTAL_ROUNDING: f64 = 1.0;
/// Units. Compilers pad and round a model's box differently, by up to this.
pub(crate) const MODEL_BOX_ROUNDING: f64 = 2.0;
/// A cosine. A face that leans further from a wall than this does not cover it.
pub(crate) const COVERING_FACE: f64 = 0.9;
/// Units. What reaches less far across a plane is not cut by it.
pub(crate) const ON_PLANE: f64 = 1e-3;
/// Units. A cell's surface is moved out by this, so that it lies in the cells around.
pub(crate) const NUDGE: f64 = 4.0 * ON_PLANE;
/// Units. What is thinner is a flaw of rounding, in which nobody stands and through which nothing moves.
pub(crate) const SLIVER: f64 = 0.05;

// Light.

/// Units. A light or a sample this near a wall counts as in it.
pub(crate) const NEAR_SOLID: f64 = 0.1;

// The search for hints, which decides nothing in a build.

/// Units. The estimate is in `f32`, so what reaches no further past a cut does not cross it.
pub(crate) const CUT_OVERHANG: f32 = 1.0 / 64.0;
/// Square units. A smaller side of a cell is a flaw of rounding.
pub(crate) const LEAST_SIDE_AREA: f64 = 0.01;
/// Steps of a hint's lattice. A span that ends this near a step takes it in.
pub(crate) const LATTICE_ROUNDING: f64 = 1e-3;
/// Faces in view. A smaller change in the mean is none.
pub(crate) const NEGLIGIBLE_FACES: f64 = 0.005;

// `check`, which works in floating point on any compiler's level.

/// Units. A level may differ from its map by this, as compilers weld planes and round vertices.
pub(crate) const SLACK: f64 = 0.5;
/// Units. Boxes are stored in whole units, and those of Quake's models a unit too small.
pub(crate) const BOX_SLACK: f64 = 1.0 + SLACK;
/// Units. A gap between faces that is narrower than twice this is a crack, and no hole.
pub(crate) const CRACK: f64 = SLACK / 2.0;
/// Units. Some compilers round a model's origin to whole ones.
pub(crate) const ORIGIN_SLACK: f64 = 1.0;
/// Texels. A texture may be this far from where the map puts it, as its axes are stored in `f32`.
pub(crate) const TEXEL_SLACK: f64 = 0.5;
/// Parts of a unit normal. Welding a plane may change them by this.
pub(crate) const WELDED_NORMAL: f64 = 1e-3;
/// Parts of a unit normal. Planes of a grown brush that are this alike are one.
pub(crate) const SAME_NORMAL: f64 = 1e-6;
/// A cosine. A face that leans further from a brush's side is not on it.
pub(crate) const FACE_ON_SIDE: f64 = 0.99;
