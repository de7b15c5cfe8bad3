//! A compiled level in neutral form. Front ends make scenes; the renderer knows nothing else.

use drova_geom::DVec3;
use drova_tree::PolygonTree;

/// A level that is ready to be drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Its polygons, in a tree.
    pub tree: PolygonTree,
    /// What the polygons' material numbers stand for.
    pub materials: Vec<Material>,
    /// Where a visitor begins, if the level says.
    pub start: Option<Start>,
}

impl Scene {
    /// A scene with no start.
    pub fn new(tree: PolygonTree, materials: Vec<Material>) -> Self {
        Self { tree, materials, start: None }
    }
}

/// How a polygon looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Material {
    /// One colour: red, green and blue in sRGB, from 0 to 1.
    Matte([f32; 3]),
    /// The sky shows through it, and nothing of the level does.
    Sky,
}

/// A place to stand and a way to look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    /// Where the eye is.
    pub eye: DVec3,
    /// Degrees anticlockwise from +X.
    pub yaw: f64,
}
