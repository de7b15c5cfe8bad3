//! A glTF scene to polygons and materials.

mod appearance;
mod base_map;
mod document;
mod prune;

use drova_geom::DVec3;
use drova_report::Diagnostic;
use drova_tree::polygons::Polygon;
use glam::{DMat4, DVec2, Mat4, Vec2, Vec3};
use gltf::mesh::Mode;

use self::document::{Document, blame};
use crate::skin::Coat;
use crate::textures::Textures;
use crate::{Error, Mesh, Resolver};

impl Mesh {
    /// Reads the default scene of a `.gltf` or `.glb` file, with each node's transform applied.
    pub fn from_gltf(bytes: &[u8], resolver: Resolver<'_>) -> Result<Self, Error> {
        let document = Document::open(bytes, resolver)?;
        let mut mesh = Self::new();
        if document.has_instances {
            let message = "EXT_mesh_gpu_instancing is not read, so each such node is drawn once; export without it";
            mesh.warnings.push(Diagnostic::warning("unknown-statement", message));
        }
        mesh.materials
            .extend(document.json.materials().map(|material| appearance::flat(&material)));
        let instances = instances(&document.json)?;
        // Counted first, because a small file can hold very many instances.
        let sizes: Vec<_> = document
            .json
            .meshes()
            .map(|mesh| {
                mesh.primitives().map(|part| triangle_count(&part)).fold(0, usize::saturating_add)
            })
            .collect();
        if instances
            .iter()
            .map(|(instance, _)| sizes[instance.index()])
            .fold(0, usize::saturating_add)
            > Self::MAX_POLYGONS
        {
            return Err(Error::TooManyPolygons);
        }
        let mut shapes = vec![None; sizes.len()];
        for (instance, transform) in instances {
            let shape = match &mut shapes[instance.index()] {
                Some(shape) => shape,
                unread => {
                    unread.insert(read_shape(&document, &instance, resolver, &mut mesh.textures)?)
                }
            };
            // A mirror turns each outline round, and the format says to turn it back.
            let order = if transform.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            for part in shape.iter() {
                for (index, corners) in part.triangles.iter().enumerate() {
                    let polygon =
                        Polygon::new(order.map(|at| transform.transform_point3(corners[at])));
                    if !polygon.is_in_range() {
                        return Err(blame(
                            "meshes",
                            instance.index(),
                            "a position is not a finite number, or is out of range",
                        ));
                    }
                    let polygon =
                        polygon.with_material(part.material).with_two_sides(part.two_sided);
                    if let Some((coat, places)) = &part.coated {
                        let places = order.map(|at| places[index][at]);
                        mesh.push_coated((polygon, part.two_sided), &places, coat)?;
                    } else {
                        mesh.polygons.push(polygon);
                    }
                }
            }
        }
        mesh.unless_empty()
    }
}

/// A primitive.
#[derive(Clone)]
struct Part {
    triangles: Vec<[DVec3; 3]>,
    /// Its texture, and where each triangle lies on it.
    coated: Option<(Coat, Vec<[DVec2; 3]>)>,
    material: u32,
    two_sided: bool,
}

/// Each use of a mesh, with its place in the world, parents first.
fn instances(json: &gltf::Document) -> Result<Vec<(gltf::Mesh<'_>, DMat4)>, Error> {
    let Some(scene) = json.default_scene().or_else(|| json.scenes().next()) else {
        return Ok(json.meshes().map(|mesh| (mesh, DMat4::IDENTITY)).collect());
    };
    let (mut instances, mut visited) = (Vec::new(), vec![false; json.nodes().len()]);
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, DMat4::IDENTITY)).collect();
    pending.reverse();
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut visited[node.index()], true) {
            return Err(blame("nodes", node.index(), "it has two parents, or is its own ancestor"));
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
        instances.extend(node.mesh().map(|mesh| (mesh, transform)));
        let first_child = pending.len();
        pending.extend(node.children().map(|child| (child, transform)));
        pending[first_child..].reverse();
    }
    Ok(instances)
}

fn triangle_count(part: &gltf::Primitive<'_>) -> usize {
    let corners = part
        .indices()
        .or_else(|| part.get(&gltf::Semantic::Positions))
        .map_or(0, |list| list.count());
    match part.mode() {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        _ => 0,
    }
}

fn read_shape(
    document: &Document,
    mesh: &gltf::Mesh<'_>,
    resolver: Resolver<'_>,
    textures: &mut Textures,
) -> Result<Vec<Part>, Error> {
    let mut parts = Vec::new();
    for part in mesh.primitives().filter(|part| triangle_count(part) > 0) {
        let (positions, indices) = document.read_part(&part)?;
        let vertices = (0..triangle_count(&part)).map(|at| {
            let corners = match part.mode() {
                Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
                Mode::TriangleFan => [at + 1, at + 2, 0],
                _ => [3 * at, 3 * at + 1, 3 * at + 2],
            };
            corners.map(|corner| indices[corner] as usize)
        });
        let material = part.material();
        let coated = match document.read_places(&part, positions.len())? {
            Some(places) => {
                appearance::coat(&material, document, resolver, textures)?.map(|coat| {
                    let place = |vertex: usize| Vec2::from(places[vertex]).as_dvec2();
                    (coat, vertices.clone().map(|three| three.map(place)).collect())
                })
            }
            None => None,
        };
        let position = |vertex: usize| Vec3::from(positions[vertex]).as_dvec3();
        parts.push(Part {
            triangles: vertices.map(|three| three.map(position)).collect(),
            coated,
            material: material.index().map_or(0, |index| index as u32 + 1),
            two_sided: material.double_sided(),
        });
    }
    Ok(parts)
}
