//! A compiled level in neutral form. Front ends make scenes; the renderer knows nothing else.

mod stand_in;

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
    /// What lights it, and what lies behind it.
    pub setting: Setting,
}

impl Scene {
    /// A scene out of doors, with no start.
    pub fn new(tree: PolygonTree, materials: Vec<Material>) -> Self {
        Self { tree, materials, start: None, setting: Setting::Outdoors }
    }

    /// The middle of the box around it.
    pub fn middle(&self) -> DVec3 {
        let bounds = self.tree.bounds(self.tree.root());
        if bounds.is_empty() { DVec3::ZERO } else { bounds.centre() }
    }
}

/// What lights a scene, and what lies behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// A fixed sun and a sky, for a level that is seen from within. Z is up.
    Outdoors,
    /// Lamps that move with the camera and a plain cloth, for a model that is seen from without.
    Studio,
}

/// How a polygon looks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Material {
    /// One colour: red, green and blue in sRGB, from 0 to 1.
    Matte([f32; 3]),
    /// Such a colour, blended over what is behind with an opacity from 0 to 1.
    Translucent([f32; 3], f32),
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
