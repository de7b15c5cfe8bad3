//! A mesh as it was read, and the passes that compile it.

use drova_report::{Diagnostic, Progress};
use drova_scene::{Material, Scene, Texture};
use drova_tree::polygons::{self, Options, Polygon};

use crate::error::{MAX_BULK, TEXELS_IN_BULK};
use crate::{Error, Model, degenerate};

/// The polygons of a file, in its own coordinates and order.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) polygons: Vec<Polygon>,
    /// The line of each polygon of a text file.
    pub(crate) lines: Vec<usize>,
    /// The first is for polygons that name none. Skins come after all the plain colours.
    pub(crate) materials: Vec<Material>,
    pub(crate) textures: Vec<Texture>,
    pub(crate) missing_textures: Vec<String>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Mesh {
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
        let texels = self.textures.iter().map(|texture| texture.picture().len()).sum();
        let mut options = options.clone();
        options.room = Some(room(self.polygons.len() + self.materials.len(), texels)?);
        let mut tree = polygons::build(&self.polygons, &options, progress)?;
        let lost = degenerate::find(&tree, self.polygons.len());
        if !lost.is_empty() {
            degenerate::refuse_real(&self.polygons, &self.lines, &lost)?;
            if let Some(polygons) = degenerate::without_outliers(&self.polygons, &lost) {
                drop(tree);
                tree = polygons::build(&polygons, &options, progress.silent())?;
            }
        }
        if tree.pieces().is_empty() {
            return Err(Error::Empty);
        }
        let mut scene = Scene::new(tree, self.materials.clone());
        scene.textures = self.textures.clone();
        scene.missing_textures = self.missing_textures.clone();
        Ok(Model::new(scene, self.polygons.len() as u32))
    }
}

/// How many pieces and nodes fit beside so many polygons and materials, and so many texels.
pub(crate) fn room(records: usize, texels: usize) -> Result<usize, Error> {
    MAX_BULK.checked_sub(records + texels / TEXELS_IN_BULK).ok_or(Error::TooLarge)
}
