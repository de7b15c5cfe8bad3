//! STL and PLY faces to polygons and materials.

use drova_formats::facets::{Face, Facets};
use drova_tree::polygons::Polygon;
use glam::{Vec2, Vec4};

use super::MeshBuilder;
use super::mapping::{FaceTexture, V_UPWARDS, Wrap};
use super::textures::{Factors, ImageFile};
use crate::error::MAX_POLYGONS;
use crate::{Error, Mesh, Resolver};

impl Mesh {
    /// Reads an STL file, in text or binary.
    pub fn from_stl(bytes: &[u8]) -> Result<Self, Error> {
        let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
        Self::from_facets(Facets::from_stl(bytes, MAX_POLYGONS)?, &no_files)
    }

    /// Reads a PLY file, in text or binary, with its textures.
    pub fn from_ply(bytes: &[u8], resolver: Resolver<'_>) -> Result<Self, Error> {
        Self::from_facets(Facets::from_ply(bytes, MAX_POLYGONS)?, resolver)
    }

    fn from_facets(facets: Facets, resolver: Resolver<'_>) -> Result<Self, Error> {
        let (mut mesh, mut textures) = (MeshBuilder::new(), vec![None; facets.images.len()]);
        mesh.undrawn.extend(facets.has_materials.then(|| "element material".into()));
        mesh.polygons.reserve(facets.faces.len());
        for face in &facets.faces {
            let corners = facets.corners[face.corners.clone()].iter();
            let polygon = Polygon::new(corners.map(|&vertex| facets.vertices[vertex as usize]));
            if !polygon.is_in_range() {
                return Err(Error::Facets(face.too_large()));
            }
            let material = colour(&facets, face).map_or(0, |own| mesh.vertex_colour(own.into()));
            let polygon = polygon.with_material(material);
            match face.image.map(|image| image as usize).filter(|&image| image < textures.len()) {
                Some(image) => {
                    let texture = match &mut textures[image] {
                        Some(texture) => texture,
                        unread => unread.insert(mesh.ply_texture(&facets.images[image], resolver)?),
                    };
                    let uvs = facets.uvs[face.corners.clone()].iter();
                    let uvs: Vec<_> = uvs.map(|&uv| Vec2::from(uv).as_dvec2()).collect();
                    mesh.push_textured(polygon, &uvs, texture)?;
                }
                None => mesh.polygons.push(polygon),
            }
            face.place.line().inspect(|&line| mesh.lines.resize(mesh.polygons.len(), line));
        }
        mesh.finish()
    }
}

impl<'a> MeshBuilder<'a> {
    fn ply_texture(&mut self, name: &str, resolver: Resolver<'a>) -> Result<FaceTexture, Error> {
        let path = name.replace('\\', "/");
        let file = ImageFile::new(path.clone(), move || resolver(&path).ok());
        let factors = Factors { tint: [1.0; 3], cutoff: None };
        let index = self.textures.plan([Some(file), None], factors)?;
        Ok(FaceTexture::new(index, V_UPWARDS, [Wrap::Repeat; 2]))
    }
}

/// A face's own colour, or else the mean of its vertices'.
fn colour(facets: &Facets, face: &Face) -> Option<Vec4> {
    let corners = &facets.corners[face.corners.clone()];
    let colours =
        corners.iter().map(|&at| facets.colours.get(at as usize).copied().map(Vec4::from));
    let mean = || Some(colours.sum::<Option<Vec4>>()? / corners.len() as f32);
    face.colour.map(Vec4::from).or_else(mean)
}
