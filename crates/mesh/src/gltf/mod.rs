//! A glTF scene to polygons and materials.

mod document;
mod prune;

use drova_geom::DVec3;
use drova_report::Diagnostic;
use drova_scene::Material;
use drova_tree::polygons::Polygon;
use glam::{DMat4, Mat4, Vec3};
use gltf::material::AlphaMode;
use gltf::mesh::Mode;

use self::document::{Document, fault};
use crate::{Error, Mesh, Resolver, material};

impl Mesh {
    /// Reads the default scene of a `.gltf` or `.glb` file, with each node's transform applied.
    pub fn from_gltf(bytes: &[u8], resolver: Resolver<'_>) -> Result<Self, Error> {
        let document = Document::open(bytes, resolver)?;
        let mut mesh = Self::new();
        if document.has_instances {
            let message = "EXT_mesh_gpu_instancing is not read, so each such node is drawn once; export without it";
            mesh.warnings.push(Diagnostic::warning("unknown-statement", message));
        }
        mesh.materials.extend(document.json.materials().map(|material| appearance(&material)));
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
                unread => unread.insert(read_shape(&document, &instance)?),
            };
            // A mirror turns each outline round, and the format says to turn it back.
            let order = if transform.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            for &Triangle { corners, material, two_sided } in shape.iter() {
                let polygon = Polygon::new(order.map(|at| transform.transform_point3(corners[at])));
                if !polygon.is_in_range() {
                    return Err(fault(
                        "meshes",
                        instance.index(),
                        "a position is not a finite number, or is out of range",
                    ));
                }
                mesh.polygons.push(polygon.with_material(material).with_two_sides(two_sided));
            }
        }
        mesh.unless_empty()
    }
}

#[derive(Clone, Copy)]
struct Triangle {
    corners: [DVec3; 3],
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
            return Err(fault("nodes", node.index(), "it has two parents, or is its own ancestor"));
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

fn read_shape(document: &Document, mesh: &gltf::Mesh<'_>) -> Result<Vec<Triangle>, Error> {
    let mut triangles = Vec::new();
    for part in mesh.primitives().filter(|part| triangle_count(part) > 0) {
        let (positions, indices) = document.read_part(&part)?;
        let material = part.material().index().map_or(0, |index| index as u32 + 1);
        let two_sided = part.material().double_sided();
        triangles.extend((0..triangle_count(&part)).map(|at| {
            let corners = match part.mode() {
                Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
                Mode::TriangleFan => [at + 1, at + 2, 0],
                _ => [3 * at, 3 * at + 1, 3 * at + 2],
            };
            let corners =
                corners.map(|corner| Vec3::from(positions[indices[corner] as usize]).as_dvec3());
            Triangle { corners, material, two_sided }
        }));
    }
    Ok(triangles)
}

fn appearance(source: &gltf::Material<'_>) -> Material {
    let [red, green, blue, alpha] = source.pbr_metallic_roughness().base_color_factor();
    let opacity = match source.alpha_mode() {
        AlphaMode::Opaque => 1.0,
        AlphaMode::Mask => f32::from(alpha >= source.alpha_cutoff().unwrap_or(0.5)),
        AlphaMode::Blend => alpha,
    };
    let srgb = |linear: f32| {
        if linear <= 0.003_130_8 {
            12.92 * linear
        } else {
            1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055
        }
    };
    material([srgb(red), srgb(green), srgb(blue), opacity])
}
