//! A glTF scene to polygons and materials.

mod accessor;
mod document;
mod glb;
mod material;
mod scene;

use drova_tree::polygons::Polygon;
use glam::{DMat4, DVec2, DVec3, DVec4, Vec4};
use gltf::json::Value;

use self::accessor::Scale;
use self::document::{Document, fault_in, index, list};
use self::material::Material;
use self::scene::Scene;
use super::MeshBuilder;
use super::mapping::FaceTexture;
use crate::error::MAX_POLYGONS;
use crate::{Error, Mesh, Resolver};

/// The modes of a primitive that make triangles.
const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

#[derive(Clone)]
struct Primitive<'a> {
    json: &'a Value,
    positions: Vec<DVec3>,
    /// For each: its vertices, its plain material, and the factors of its texture and opacity.
    triangles: Vec<([usize; 3], u32, [f32; 4])>,
    /// Its texture, and where each vertex lies on it.
    textured: Option<(FaceTexture, Vec<[f64; 2]>)>,
    two_sided: bool,
}

impl Mesh {
    /// Reads the default scene of a `.gltf` or `.glb` file, with each node's transform applied.
    pub fn from_gltf(bytes: &[u8], resolver: Resolver<'_>) -> Result<Self, Error> {
        let document = Document::open(bytes, resolver)?;
        let mut mesh = MeshBuilder::new();
        for material in list(&document.json["materials"]) {
            mesh.colours.push(Material::read(material)?.colour(Vec4::ONE));
        }
        let (scene, meshes) = (Scene::of(&document)?, list(&document.json["meshes"]));
        let parts = |mesh: usize| {
            let parts = list(&meshes[mesh]["primitives"]).iter();
            parts.map(|part| (part, triangle_count(&document, part))).filter(|part| part.1 > 0)
        };
        // Counted first, because a small file can hold very many instances.
        let size = |mesh| parts(mesh).map(|part| part.1).fold(0, usize::saturating_add);
        let sizes: Vec<_> = (0..meshes.len()).map(size).collect();
        let totals = scene.mesh_nodes.iter().map(|own| sizes[own.mesh].saturating_mul(own.count));
        if totals.fold(0, usize::saturating_add) > MAX_POLYGONS {
            return Err(Error::TooManyPolygons);
        }
        let mut shapes: Vec<Option<Vec<Primitive<'_>>>> = vec![None; meshes.len()];
        for node in scene.mesh_nodes.iter().filter(|node| sizes[node.mesh] > 0) {
            let shape = match &mut shapes[node.mesh] {
                Some(shape) => shape,
                unread => {
                    let read = |(part, count)| mesh.read_primitive(&document, part, count);
                    unread.insert(parts(node.mesh).map(read).collect::<Result<_, _>>()?)
                }
            };
            let copies = scene.copies(node)?;
            for part in shape.iter() {
                let mut positions = part.positions.clone();
                scene.deform(node, part.json, &mut positions)?;
                for &copy in &copies {
                    mesh.push_primitive(part, &positions, copy, node.mesh)?;
                }
            }
        }
        mesh.finish()
    }
}

impl<'d> MeshBuilder<'d> {
    fn push_primitive(
        &mut self,
        part: &Primitive<'_>,
        positions: &[DVec3],
        transform: DMat4,
        mesh: usize,
    ) -> Result<(), Error> {
        // A mirror turns each outline round, and the format says to turn it back.
        let order = if transform.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        for &(vertices, material, [tint @ .., opacity]) in &part.triangles {
            let vertices = order.map(|at| vertices[at]);
            let polygon =
                Polygon::new(vertices.map(|at| transform.transform_point3(positions[at])));
            if !polygon.is_in_range() {
                let fault = "a position is not a finite number, or is out of range";
                return Err(fault_in("meshes", mesh, fault));
            }
            let polygon = polygon.with_material(material).with_two_sides(part.two_sided);
            if let Some((texture, uvs)) = &part.textured {
                let uvs = vertices.map(|at| DVec2::from(uvs[at]));
                let texture = FaceTexture { tint, opacity, ..*texture };
                self.push_textured(polygon, &uvs, &texture)?;
            } else {
                self.polygons.push(polygon);
            }
        }
        Ok(())
    }

    fn read_primitive<'a>(
        &mut self,
        document: &'d Document<'_>,
        part: &'a Value,
        count: usize,
    ) -> Result<Primitive<'a>, Error> {
        let attributes = &part["attributes"];
        let positions = document.read::<3>(&attributes["POSITION"], Scale::Whole, 1)?;
        let vertices = positions.len();
        let indices = read_indices(document, &part["indices"], vertices)?;
        let entry = part.get("material").map(|own| document.entry("materials", own)).transpose()?;
        let json = entry.map_or(&Value::Null, |entry| entry.1);
        let material = Material::read(json)?;
        self.undrawn.extend(material::undrawn(json).map(Into::into));
        let textured = match material.texture(attributes, document, &mut self.textures)? {
            Some((texture, uvs)) => Some((texture, document.read(uvs, Scale::Unit, vertices)?)),
            None => None,
        };
        let colours = attributes.get("COLOR_0").map(|own| read_colours(document, own, vertices));
        let colours = colours.transpose()?;
        let mode = mode(part);
        let triangles = (0..count).map(|at| {
            let corners = match mode {
                Some(STRIP) => [at, at + 1 + at % 2, at + 2 - at % 2],
                Some(FAN) => [at + 1, at + 2, 0],
                _ => [3 * at, 3 * at + 1, 3 * at + 2],
            };
            let three = corners.map(|corner| indices[corner]);
            let mean =
                colours.as_ref().map(|all| three.iter().map(|&at| all[at]).sum::<DVec4>() / 3.0);
            let tint = mean.map_or(Vec4::ONE, |mean| mean.as_vec4());
            let colour = material.colour(tint);
            let plain = match mean {
                Some(_) if textured.is_none() => self.vertex_colour(colour),
                _ => entry.map_or(0, |(at, _)| at as u32 + 1),
            };
            (three, plain, tint.with_w(colour[3]).into())
        });
        let (positions, triangles) =
            (positions.into_iter().map(DVec3::from).collect(), triangles.collect());
        Ok(Primitive { json: part, positions, triangles, textured, two_sided: material.two_sided })
    }
}

fn mode(part: &Value) -> Option<usize> {
    part.get("mode").map_or(Some(TRIANGLES), index)
}

fn triangle_count(document: &Document<'_>, part: &Value) -> usize {
    let Some(positions) = part["attributes"].get("POSITION") else { return 0 };
    let corners =
        document.count(part.get("indices").filter(|own| !own.is_null()).unwrap_or(positions));
    match mode(part) {
        Some(mode) if mode < TRIANGLES => 0,
        Some(STRIP | FAN) => corners.saturating_sub(2),
        _ => corners / 3,
    }
}

/// The vertex at each corner, in range.
fn read_indices(
    document: &Document<'_>,
    accessor: &Value,
    vertices: usize,
) -> Result<Vec<usize>, Error> {
    if accessor.is_null() {
        return Ok((0..vertices).collect());
    }
    let (number, _) = document.entry("accessors", accessor)?;
    let checked = |[vertex]: [f64; 1]| {
        let fault = || format!("it names vertex {vertex}, but there are only {vertices}");
        let is_sound = (0.0..vertices as f64).contains(&vertex);
        is_sound.then_some(vertex as usize).ok_or_else(|| fault_in("accessors", number, fault()))
    };
    document.read(accessor, Scale::Whole, 1)?.into_iter().map(checked).collect()
}

fn read_colours(
    document: &Document<'_>,
    accessor: &Value,
    vertices: usize,
) -> Result<Vec<DVec4>, Error> {
    if document.entry("accessors", accessor)?.1["type"] != "VEC3" {
        let colours = document.read(accessor, Scale::Unit, vertices)?;
        return Ok(colours.into_iter().map(DVec4::from).collect());
    }
    let colours = document.read(accessor, Scale::Unit, vertices)?;
    Ok(colours.into_iter().map(|colour| DVec3::from(colour).extend(1.0)).collect())
}
