//! What a game asks of a level: all that it holds, meshes to draw, and the questions of each frame.

mod atlas;
pub(crate) mod blend;
mod clusters;
mod entity;
mod light;
pub(crate) mod lightmap;
pub(crate) mod loose_images;
mod meshes;
mod palette;
pub(crate) mod textures;
mod triangles;

use std::ops::Range;

use drova_formats::quake::{Bsp, bsp};
use drova_geom::{Bounds, DVec3, DVec4, Plane};

pub use self::atlas::Atlas;
pub use self::clusters::{Cluster, Clusters};
pub use self::entity::{Entity, KeyError};
pub use self::meshes::{Mesh, Meshes};
pub(crate) use self::textures::PLACEHOLDER_SIZE;
pub use self::textures::{Assets, Material, MaterialKind};
use crate::{Contents, Hull, Level, records};

/// The world, or the brushes of an entity, about that entity's origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// Its box, as the game has it.
    pub bounds: Bounds<DVec3>,
    /// The numbers of its faces.
    pub faces: Range<usize>,
}

/// A convex polygon of a model.
#[derive(Clone, Copy)]
pub struct Face<'a> {
    bsp: &'a Bsp,
    record: &'a bsp::Face,
}

impl<'a> Face<'a> {
    /// Anticlockwise, seen from its front.
    pub fn corners(self) -> impl Iterator<Item = DVec3> + 'a {
        self.bsp.corners(self.record).rev()
    }

    /// It faces the side that the face is seen from.
    pub fn plane(self) -> Plane<DVec3> {
        records::face_plane(self.bsp, self.record)
    }

    /// Its place among [`Level::materials`].
    pub fn material(self) -> usize {
        self.bsp.texinfo[self.record.texinfo].texture.min(self.bsp.textures.len())
    }

    /// The texel across, and the texel down, as factors of x, y and z and a constant.
    pub fn texture_axes(self) -> [DVec4; 2] {
        self.bsp.texinfo[self.record.texinfo].vectors()
    }

    /// The style of each of its lightmaps.
    pub fn styles(self) -> &'a [u8] {
        self.record.styles.split(|&style| style == u8::MAX).next().unwrap_or_default()
    }
}

impl Level {
    /// A model, by its number. Model 0 is the world.
    pub fn model(&self, number: usize) -> Option<Model> {
        let bsp::Model { bounds, faces, .. } = self.bsp.models.get(number)?;
        let bounds = records::bounds(*bounds).grown(self.game().model_padding);
        Some(Model { bounds, faces: faces.clone() })
    }

    /// Each model in turn.
    pub fn models(&self) -> impl Iterator<Item = Model> {
        (0..).map_while(|number| self.model(number))
    }

    /// A face, by its number.
    pub fn face(&self, number: usize) -> Option<Face<'_>> {
        Some(Face { bsp: &self.bsp, record: self.bsp.faces.get(number)? })
    }

    /// The name and the bytes of each BSPX lump. One whose name is no text is left out.
    pub fn bspx_lumps(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let lumps = self.bsp.bspx.iter();
        lumps.filter_map(|lump| Some((str::from_utf8(lump.name()).ok()?, &lump.bytes[..])))
    }

    /// What the world has at a point.
    pub fn contents_at(&self, point: DVec3) -> Contents {
        self.world().contents_at(point)
    }

    /// Whether the PVS lets one point see another. It is quick, and errs towards yes. A point that
    /// has no set, as in a wall or in a level without vis, sees all.
    pub fn in_pvs(&self, eye: DVec3, target: DVec3) -> bool {
        let [eye, target] = [eye, target].map(|point| !self.world().leaf_at(point) as usize);
        let is_in = |row| self.bsp.row(row).find(|&leaf| leaf >= target) == Some(target);
        eye == target || self.row_of_leaf(eye).is_none_or(is_in)
    }

    /// Whether no solid and no sky of the world lies between two points. Liquids, clip brushes and
    /// entities hide nothing.
    pub fn line_of_sight(&self, eye: DVec3, target: DVec3) -> bool {
        self.world().first_leaf(eye, target, Contents::is_opaque).is_none()
    }

    fn world(&self) -> Hull<'_> {
        Hull::new(&self.bsp, 0, 0).expect("a valid level has a world")
    }

    fn row_of_leaf(&self, leaf: usize) -> Option<usize> {
        self.bsp.row_of(Some(&self.bsp.leaves[leaf]).filter(|leaf| leaf.contents.is_open())?)
    }
}

/// Quake's text is in no standard encoding, so what is not UTF-8 is read as Latin-1, which loses no byte.
fn text_of(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Into::into)
}
