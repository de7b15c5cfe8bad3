//! The mesh front end: reads OBJ and glTF, compiles them, and stores the result as `.drova`.
//!
//! Internal to `drova`, which alone is stable.

mod check;
mod error;
mod gltf;
mod lost;
mod model;
mod obj;
mod skin;
mod srgb;
mod stored_looks;
mod textures;

use std::collections::HashMap;

pub use drova_formats::compiled::Error as CompiledError;
pub use drova_formats::wavefront::{Error as ObjError, Fault as ObjFault};
use drova_report::{Diagnostic, Progress};
use drova_scene::{Material, Scene};
use drova_tree::polygons::{self, Options, Polygon};

pub use self::check::check;
pub use self::error::Error;
pub use self::model::Model;
use self::textures::Textures;

/// Gives the bytes of a file that a mesh names, such as its materials or an image.
pub type Resolver<'a> = &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>;

/// The colour of a polygon that has no material.
const CLAY: [f32; 3] = [0.86, 0.72, 0.56];

/// The polygons of a file, in its own coordinates and order.
#[derive(Clone, Debug)]
pub struct Mesh {
    polygons: Vec<Polygon>,
    /// The first is for polygons that name none. Skins come after all the plain colours.
    materials: Vec<Material>,
    /// While reading: each textured polygon with its skin, and the material of each vertex colour.
    skins: Vec<(usize, Material)>,
    shades: HashMap<[u8; 4], u32>,
    /// The line of each polygon of an OBJ file.
    lines: Vec<usize>,
    textures: Textures,
    warnings: Vec<Diagnostic>,
}

impl Mesh {
    /// The most polygons in a mesh, counting each instance.
    pub(crate) const MAX_POLYGONS: usize = 1 << 22;

    /// The most texels in all of a mesh's textures: 32 of the largest.
    pub(crate) const MAX_TEXELS: usize = 1 << 29;

    fn new() -> Self {
        Self {
            polygons: Vec::new(),
            materials: vec![Material::Matte(CLAY)],
            skins: Vec::new(),
            shades: HashMap::new(),
            lines: Vec::new(),
            textures: Textures::default(),
            warnings: Vec::new(),
        }
    }

    /// The plain material of a colour that vertices give.
    fn shade(&mut self, channels: [f32; 4]) -> u32 {
        let levels = channels.map(|channel| (channel * 255.0 + 0.5) as u8);
        *self.shades.entry(levels).or_insert_with(|| {
            self.materials.push(material(levels.map(|level| f32::from(level) / 255.0)));
            self.materials.len() as u32 - 1
        })
    }

    fn finish(mut self) -> Result<Self, Error> {
        for (at, skin) in std::mem::take(&mut self.skins) {
            self.polygons[at] =
                self.polygons[at].clone().with_material(self.materials.len() as u32);
            self.materials.push(skin);
        }
        if !self.textures.missing.is_empty() {
            let names = self.textures.missing.join(", ");
            let message = format!(
                "these images are missing or damaged, and get stand-ins: {names}; put them beside the mesh"
            );
            self.warnings.push(Diagnostic::warning("missing-texture", message));
        }
        if self.polygons.is_empty() { Err(Error::Empty) } else { Ok(self) }
    }

    /// The polygons. A piece's source is an index into these. A face whose texture coordinates are
    /// not affine is here as triangles.
    pub fn polygons(&self) -> &[Polygon] {
        &self.polygons
    }

    /// What was noticed while reading.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Builds the tree.
    pub fn compile(&self, options: &Options, progress: Progress<'_>) -> Result<Model, Error> {
        let mut tree = polygons::build(&self.polygons, options, progress)?;
        let lost = lost::lost(&tree, self.polygons.len());
        if !lost.is_empty() {
            self.refuse_real_loss(&lost)?;
            if let Some(polygons) = self.without_strays(&lost) {
                tree = polygons::build(&polygons, options, progress)?;
            }
        }
        if tree.pieces().is_empty() {
            return Err(Error::Empty);
        }
        let mut scene = Scene::new(tree, self.materials.clone());
        scene.textures = self.textures.list.clone();
        scene.missing_textures = self.textures.missing.clone();
        Ok(Model::new(scene, self.polygons.len() as u32))
    }
}

/// From red, green and blue in sRGB, and opacity.
fn material(channels: [f32; 4]) -> Material {
    match channels.map(|channel| channel.clamp(0.0, 1.0)) {
        [red, green, blue, 1.0] => Material::Matte([red, green, blue]),
        [red, green, blue, opacity] => Material::Translucent([red, green, blue], opacity),
    }
}
