//! Triangles for a GPU.

use std::collections::BTreeMap;
use std::ops::Range;

use drova_geom::{DVec2, DVec3, DVec4, Vec3};

use super::textures::size_of;
use super::{Atlas, Face, triangles};
use crate::{Error, Level};

/// All that a GPU needs to draw a level, but for its [materials](Level::materials).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Meshes {
    /// For each model, a mesh for each material that it has.
    pub models: Vec<Vec<Mesh>>,
    /// Their lightmaps.
    pub atlas: Atlas,
}

/// The faces of one model that have one material, in the model's coordinates, with Z up.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Its place among [`Level::materials`].
    pub material: usize,
    /// For each vertex.
    pub positions: Vec<[f32; 3]>,
    /// Of unit length. They are smooth if the level was lit with normals, and else flat.
    pub normals: Vec<[f32; 3]>,
    /// In whole textures, from the top left.
    pub texture_uvs: Vec<[f32; 2]>,
    /// In the atlas, likewise.
    pub lightmap_uvs: Vec<[f32; 2]>,
    /// Three for each triangle, anticlockwise from its front.
    pub indices: Vec<u32>,
    /// The number of each of its faces, in order, and that face's part of the indices.
    pub faces: Vec<(usize, Range<u32>)>,
}

/// What all the meshes of a level are made from.
struct Mesher<'a> {
    level: &'a Level,
    /// For each face, how it lies in the atlas.
    projections: Vec<[DVec4; 2]>,
    /// For each corner of each face, or empty; and where each face's start.
    normals: Vec<[f32; 3]>,
    first_corners: Vec<usize>,
    outline: Vec<DVec3>,
    spare: Vec<usize>,
}

impl Level {
    /// Every face of every model, sky and tool faces too. It fails only if the atlas would be over
    /// 16,384 pixels across, or 67 million in all.
    pub fn meshes(&self) -> Result<Meshes, Error> {
        let (atlas, projections) = Atlas::new(self)?;
        let counts = self.bsp.faces.iter().map(|face| face.edges.len());
        let starts = counts.scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count)));
        let mut mesher = Mesher {
            level: self,
            projections,
            normals: self.bsp.corner_normals().unwrap_or_default(),
            first_corners: starts.collect(),
            outline: Vec::new(),
            spare: Vec::new(),
        };
        let models = self.models().map(|model| mesher.meshes(model.faces)).collect();
        Ok(Meshes { models, atlas })
    }
}

impl Mesher<'_> {
    fn meshes(&mut self, faces: Range<usize>) -> Vec<Mesh> {
        let mut meshes = BTreeMap::new();
        for number in faces {
            if let Some(face) = self.level.face(number).filter(|it| it.record.edges.len() > 2) {
                let new = || Mesh { material: face.material(), ..Mesh::default() };
                self.add_face(number, face, meshes.entry(face.material()).or_insert_with(new));
            }
        }
        meshes.into_values().collect()
    }

    fn add_face(&mut self, number: usize, face: Face<'_>, mesh: &mut Mesh) {
        self.outline.clear();
        self.outline.extend(face.corners());
        let (outline, start) = (&self.outline, mesh.indices.len() as u32);
        triangles::add(outline, mesh.positions.len() as u32, &mut self.spare, &mut mesh.indices);
        mesh.faces.push((number, start..mesh.indices.len() as u32));
        mesh.positions.extend(outline.iter().map(|corner| corner.as_vec3().to_array()));

        let flat = face.plane().normal.as_vec3().normalize_or(Vec3::Z);
        let unit = |&normal: &[f32; 3]| Vec3::from(normal).normalize_or(flat).to_array();
        match self.normals.get(self.first_corners[number]..).and_then(|it| it.get(..outline.len()))
        {
            Some(smooth) => mesh.normals.extend(smooth.iter().rev().map(unit)),
            None => mesh.normals.resize(mesh.positions.len(), flat.into()),
        }

        let (size, axes) = (size_of(&self.level.bsp, mesh.material), face.texture_axes());
        mesh.texture_uvs
            .extend(projected(outline, [0, 1].map(|at| axes[at] / f64::from(size[at]))));
        mesh.lightmap_uvs.extend(projected(outline, self.projections[number]));
    }
}

fn projected(outline: &[DVec3], axes: [DVec4; 2]) -> impl Iterator<Item = [f32; 2]> {
    outline.iter().map(move |corner| {
        let place = DVec2::from(axes.map(|axis| axis.dot(corner.extend(1.0)))).as_vec2();
        if place.is_finite() { place.into() } else { [0.0; 2] }
    })
}
