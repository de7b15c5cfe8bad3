//! OBJ and glTF files to a [`Mesh`].

mod gltf;
mod mapping;
mod obj;
mod srgb;
mod textures;

use std::collections::HashMap;

use drova_report::{Code, Diagnostic};
use drova_scene::Material;
use drova_tree::polygons::Polygon;

use self::textures::Textures;
use crate::{Error, Mesh, materials};

/// The colour and opacity of a polygon that has no material.
const CLAY: [f32; 4] = [0.86, 0.72, 0.56, 1.0];

/// A mesh while it is being read.
#[derive(Default)]
struct MeshBuilder {
    polygons: Vec<Polygon>,
    lines: Vec<usize>,
    /// The plain materials: red, green and blue in sRGB, and opacity.
    colours: Vec<[f32; 4]>,
    /// Where among those each colour that vertices give is.
    vertex_colours: HashMap<[u8; 4], u32>,
    /// Each textured polygon, with its skin.
    skins: Vec<(usize, Material)>,
    textures: Textures,
    warnings: Vec<Diagnostic>,
}

impl MeshBuilder {
    /// The plain material of a colour that vertices give.
    fn vertex_colour(&mut self, channels: [f32; 4]) -> u32 {
        let levels = channels.map(|channel| (channel * 255.0 + 0.5) as u8);
        *self.vertex_colours.entry(levels).or_insert_with(|| {
            self.colours.push(levels.map(|level| f32::from(level) / 255.0));
            self.colours.len() as u32 - 1
        })
    }

    fn finish(self) -> Result<Mesh, Error> {
        let Self { mut polygons, lines, colours, skins, textures, mut warnings, .. } = self;
        let mut materials: Vec<_> = colours.into_iter().map(materials::plain).collect();
        for (at, skin) in skins {
            polygons[at] = polygons[at].clone().with_material(materials.len() as u32);
            materials.push(skin);
        }
        let Textures { list: textures, missing: missing_textures, .. } = textures;
        if !missing_textures.is_empty() {
            let names = missing_textures.join(", ");
            let message = format!(
                "these images are missing or damaged, and get placeholders: {names}; put them beside the mesh"
            );
            warnings.push(Diagnostic::warning(Code::MissingTexture, message));
        }
        let mesh = Mesh { polygons, lines, materials, textures, missing_textures, warnings };
        if mesh.polygons.is_empty() { Err(Error::Empty) } else { Ok(mesh) }
    }
}
