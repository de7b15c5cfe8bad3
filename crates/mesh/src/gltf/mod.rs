//! A glTF scene to polygons and materials.

mod accessor;
mod appearance;
mod base_map;
mod document;
mod pose;
mod prune;

use drova_tree::polygons::Polygon;
use glam::{DMat4, DVec2, DVec3, DVec4, Vec4};
use gltf::json::Value;

use self::accessor::Scale;
use self::base_map::base_map;
use self::document::{Document, blame, index, list};
use self::pose::Pose;
use crate::skin::Coat;
use crate::{Error, Mesh, Resolver, material};

/// The modes of a primitive that make triangles.
const TRIANGLES: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// A primitive.
#[derive(Clone)]
struct Part<'a> {
    source: &'a Value,
    positions: Vec<DVec3>,
    /// The vertices and the plain material of each, and what multiplies its texture and opacity.
    triangles: Vec<([usize; 3], u32, [f32; 4])>,
    /// Its texture, and where each vertex lies on it.
    coated: Option<(Coat, Vec<[f64; 2]>)>,
    two_sided: bool,
}

impl Mesh {
    /// Reads the default scene of a `.gltf` or `.glb` file, with each node's transform applied.
    pub fn from_gltf(bytes: &[u8], resolver: Resolver<'_>) -> Result<Self, Error> {
        let document = Document::open(bytes, resolver)?;
        let mut mesh = Self::new();
        let colours = document.json.materials().map(|own| appearance::flat(Some(&own), Vec4::ONE));
        mesh.materials.extend(colours.map(material));
        let (pose, meshes) = (Pose::of(&document)?, list(&document.rest["meshes"]));
        let parts = |mesh: usize| {
            let parts = list(&meshes[mesh]["primitives"]).iter();
            parts.map(|part| (part, triangle_count(&document, part))).filter(|part| part.1 > 0)
        };
        // Counted first, because a small file can hold very many instances.
        let size = |mesh| parts(mesh).map(|part| part.1).fold(0, usize::saturating_add);
        let sizes: Vec<_> = (0..meshes.len()).map(size).collect();
        let totals = pose.uses.iter().map(|used| sizes[used.mesh].saturating_mul(pose.count(used)));
        if totals.fold(0, usize::saturating_add) > Self::MAX_POLYGONS {
            return Err(Error::TooManyPolygons);
        }
        let mut shapes: Vec<Option<Vec<Part<'_>>>> = vec![None; meshes.len()];
        for used in pose.uses.iter().filter(|used| sizes[used.mesh] > 0) {
            let shape = match &mut shapes[used.mesh] {
                Some(shape) => shape,
                unread => {
                    let read = |(part, count)| mesh.read_part(&document, part, count, resolver);
                    unread.insert(parts(used.mesh).map(read).collect::<Result<_, _>>()?)
                }
            };
            let copies = pose.copies(used)?;
            for part in shape.iter() {
                let mut positions = part.positions.clone();
                pose.deform(used, part.source, &mut positions)?;
                for &copy in &copies {
                    mesh.push_part(part, &positions, copy, used.mesh)?;
                }
            }
        }
        mesh.finish()
    }

    fn push_part(
        &mut self,
        part: &Part<'_>,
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
                return Err(blame("meshes", mesh, fault));
            }
            let polygon = polygon.with_material(material).with_two_sides(part.two_sided);
            if let Some((coat, places)) = &part.coated {
                let places = vertices.map(|at| DVec2::from(places[at]));
                let coat = Coat { tint, opacity: opacity * coat.opacity, ..*coat };
                self.push_coated(polygon, &places, &coat)?;
            } else {
                self.polygons.push(polygon);
            }
        }
        Ok(())
    }

    fn read_part<'a>(
        &mut self,
        document: &Document,
        part: &'a Value,
        count: usize,
        resolver: Resolver<'_>,
    ) -> Result<Part<'a>, Error> {
        let attributes = &part["attributes"];
        let positions = document.read::<3>(&attributes["POSITION"], Scale::Whole, 1)?;
        let vertices = positions.len();
        let indices = read_indices(document, &part["indices"], vertices)?;
        let number = part
            .get("material")
            .map(|own| document.entry("materials", own))
            .transpose()?
            .map(|entry| entry.0);
        let material = number.and_then(|at| document.json.materials().nth(at));
        let mut coated = None;
        if let Some((material, map)) =
            material.as_ref().zip(number.and_then(|at| base_map(&document.rest, at)))
            && let Some(places) = attributes.get(&map.attribute)
        {
            let coat = appearance::coat(material, &map, document, resolver, &mut self.textures)?;
            coated = Some((coat, document.read(places, Scale::Unit, vertices)?));
        }
        let colours = attributes
            .get("COLOR_0")
            .map(|own| read_colours(document, own, vertices))
            .transpose()?;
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
            let colour = appearance::flat(material.as_ref(), tint);
            let plain = match mean {
                Some(_) if coated.is_none() => self.shade(colour),
                _ => number.map_or(0, |at| at as u32 + 1),
            };
            (three, plain, tint.with_w(colour[3]).into())
        });
        Ok(Part {
            source: part,
            positions: positions.into_iter().map(DVec3::from).collect(),
            triangles: triangles.collect(),
            coated,
            two_sided: material.is_some_and(|material| material.double_sided()),
        })
    }
}

fn mode(part: &Value) -> Option<usize> {
    part.get("mode").map_or(Some(TRIANGLES), index)
}

fn triangle_count(document: &Document, part: &Value) -> usize {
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
    document: &Document,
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
        is_sound.then_some(vertex as usize).ok_or_else(|| blame("accessors", number, fault()))
    };
    document.read(accessor, Scale::Whole, 1)?.into_iter().map(checked).collect()
}

fn read_colours(
    document: &Document,
    accessor: &Value,
    vertices: usize,
) -> Result<Vec<DVec4>, Error> {
    Ok(if document.entry("accessors", accessor)?.1["type"] == "VEC3" {
        let colours = document.read::<3>(accessor, Scale::Unit, vertices)?;
        colours.into_iter().map(|colour| DVec3::from(colour).extend(1.0)).collect()
    } else {
        document.read::<4>(accessor, Scale::Unit, vertices)?.into_iter().map(DVec4::from).collect()
    })
}
