//! How to draw.

use crate::Camera;

/// How hidden surfaces are removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Walk front to back, write each pixel once, and skip what is already covered.
    #[default]
    Spans,
    /// Paint back to front in the tree's order, with no depth buffer.
    Painter,
    /// Keep the nearest surface at each pixel, whatever the order.
    Depth,
}

/// What a vector picture holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Filled and outlined polygons in painter's order, each in one colour.
    #[default]
    Shaded,
    /// Only the visible parts of silhouettes, creases and borders, as strokes.
    Lines,
}

/// How to draw.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How hidden surfaces are removed.
    pub method: Method,
    /// Visits every subtree, in view or not. Back faces are still dropped.
    pub no_cull: bool,
    /// Draws the faces that look away from the eye as well.
    pub back_faces: bool,
    /// Ignores the scene's visible sets.
    pub no_pvs: bool,
    /// Gives each leaf's polygons a colour of their own.
    pub colour_leaves: bool,
    /// Draws a line round each piece.
    pub outlines: bool,
    /// Draws only what this other camera would.
    pub frozen: Option<Camera>,
    /// Stops after so many polygons, front to back.
    pub most_polygons: Option<usize>,
    /// What a vector picture holds. It makes no difference to pixels.
    pub style: Style,
    /// For [`Style::Lines`]: a surface that bends by more degrees than this has a line. `None` is 35.
    pub crease: Option<f64>,
}
