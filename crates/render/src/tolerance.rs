//! The tolerances of drawing.

/// In pixels: the view is shifted by this. Levels are full of edges that would otherwise run
/// exactly through pixel centres, and there rounding could give a pixel to neither neighbour.
pub const VIEW_SHIFT: [f64; 2] = [0.000_314_159, 0.000_271_828];
/// In pixels: a box on the screen grows by this, as the corners in it are rounded differently.
pub const BOX_MARGIN: f64 = 0.01;
/// A share of a polygon's size: a point this far in front of it is in the leaf that it faces.
pub const LEAF_PROBE: f64 = 1e-4;
/// In a scene's units: the narrowest parallel view, so that a scene with no size has one too.
pub const MIN_WIDTH: f64 = 1e-60;
/// In lengths of a sky ray, or their square. It keeps one that points straight up from giving NaN.
pub const MIN_DIVISOR: f32 = 1e-9;

/// In pixels of a vector picture, unless they say otherwise.
#[cfg(feature = "export")]
pub mod vector {
    /// Edges this near each other are one edge, but for our own rounding.
    pub const HAIR: f64 = 1e-5;
    /// A gap this narrow is from the rounding of a file, and no line shows it.
    pub const CRACK: f64 = 1.0 / 64.0;
    /// Surfaces that are no further apart than this, square to them, have no step between them.
    pub const STEP: f64 = 8.0 * CRACK;
    /// Lines that are this near, and whose angle has no larger a sine, are one line to a pen.
    pub const DOUBLE: f64 = 4.0 * CRACK;
    pub const DOUBLE_SINE: f64 = 1.0 / 16.0;
    /// Ends that are this near are joined. A line stops short where another meets it at a slant.
    pub const JOINT: f64 = 16.0 * CRACK;
    /// A stroke that is no larger would be a blot, and is left out.
    pub const SPECK: f64 = 1.0;
}
