//! A level that is ready to be drawn.

use drova_geom::DVec3;
use drova_tree::PolygonTree;

use crate::{Collider, Material, Sky, Texture, VisibleSets};

/// A level that is ready to be drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Its polygons, in a tree.
    pub tree: PolygonTree,
    /// What the polygons' material numbers stand for.
    pub materials: Vec<Material>,
    /// The textures that materials name.
    pub textures: Vec<Texture>,
    /// Their names, if the level gives any.
    pub texture_names: Vec<String>,
    /// The names of those that are placeholders.
    pub missing_textures: Vec<String>,
    /// Every lightmap, as `0x00RRGGBB`, where 128 leaves a colour as it is.
    pub luxels: Vec<u32>,
    /// With none, the setting has a plain one.
    pub sky: Option<Sky>,
    /// What may be seen from where, if the level says.
    pub sets: Option<VisibleSets>,
    /// Where a visitor begins, if the level says.
    pub start: Option<Start>,
    /// What lights it, and what lies behind it.
    pub setting: Setting,
    /// What [`crate::sweep`] meets, if that is not its polygons.
    #[doc(hidden)]
    pub collider: Option<Collider>,
}

impl Scene {
    /// A scene out of doors, with no start.
    pub fn new(tree: PolygonTree, materials: Vec<Material>) -> Self {
        Self {
            tree,
            materials,
            textures: Vec::new(),
            texture_names: Vec::new(),
            missing_textures: Vec::new(),
            luxels: Vec::new(),
            sky: None,
            sets: None,
            start: None,
            setting: Setting::Outdoors,
            collider: None,
        }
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

/// A place to stand and a way to look.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Start {
    /// Where the eye is.
    pub eye: DVec3,
    /// Degrees anticlockwise from +X.
    pub yaw: f64,
}

impl Start {
    /// One that looks level.
    pub fn new(eye: DVec3, yaw: f64) -> Self {
        Self { eye, yaw }
    }
}
