//! OBJ, glTF, STL and PLY files to a [`Mesh`].

mod facets;
mod gltf;
mod images;
mod mapping;
mod obj;
mod textures;

use std::collections::{BTreeSet, HashMap};

use drova_report::{Code, Diagnostic};
use drova_scene::srgb;
use drova_tree::polygons::Polygon;

use self::mapping::PlannedSkin;
use self::textures::{TexturePlan, Textures};
use crate::mesh::room;
use crate::{Error, Mesh, materials};

/// The colour and opacity of a polygon that has no material.
const CLAY: [f32; 4] = [0.86, 0.72, 0.56, 1.0];

/// A mesh while it is being read.
#[derive(Default)]
struct MeshBuilder<'a> {
    polygons: Vec<Polygon>,
    lines: Vec<usize>,
    /// The plain materials: red, green and blue in sRGB, and opacity.
    colours: Vec<[f32; 4]>,
    /// Where among those each colour that vertices give is.
    vertex_colours: HashMap<[u8; 4], u32>,
    /// Each textured polygon, with its skin.
    skins: Vec<(usize, PlannedSkin)>,
    textures: TexturePlan<'a>,
    /// What the materials in use have that is not drawn, as their file calls it.
    undrawn: BTreeSet<String>,
    warnings: Vec<Diagnostic>,
}

impl MeshBuilder<'_> {
    fn new() -> Self {
        Self { colours: vec![CLAY], ..Self::default() }
    }

    /// The plain material of a colour that vertices give.
    fn vertex_colour(&mut self, channels: [f32; 4]) -> u32 {
        let levels = channels.map(|channel| (channel * 255.0 + 0.5) as u8);
        *self.vertex_colours.entry(levels).or_insert_with(|| {
            self.colours.push(levels.map(|level| f32::from(level) / 255.0));
            self.colours.len() as u32 - 1
        })
    }

    fn finish(self) -> Result<Mesh, Error> {
        let Self { mut polygons, lines, colours, skins, textures, undrawn, mut warnings, .. } =
            self;
        // Each polygon will have a piece. What cannot fit is refused before any image is decoded.
        room(2 * polygons.len() + colours.len() + skins.len(), textures.texels)?;
        let Textures { list: textures, missing: missing_textures, .. } = textures.make()?;
        let mut materials: Vec<_> = colours.into_iter().map(materials::plain).collect();
        for (at, skin) in skins {
            polygons[at] = polygons[at].clone().with_material(materials.len() as u32);
            materials.push(skin.material(&textures));
        }
        if !missing_textures.is_empty() {
            let names = missing_textures.join(", ");
            let message = format!(
                "these images are missing or damaged, and get placeholders: {names}; put them beside the mesh"
            );
            warnings.push(Diagnostic::warning(Code::MissingTexture, message));
        }
        if !undrawn.is_empty() {
            let names = Vec::from_iter(undrawn).join(", ");
            let message = format!("these parts of its materials are not drawn: {names}");
            warnings.push(Diagnostic::warning(Code::UndrawnMaterial, message));
        }
        let textures = textures.into_iter().map(|(texture, _)| texture).collect();
        let mesh = Mesh { polygons, lines, materials, textures, missing_textures, warnings };
        if mesh.polygons.is_empty() { Err(Error::Empty) } else { Ok(mesh) }
    }
}
