//! Lays a texture on a polygon, as an affine map from position to texel.

use drova_geom::{DVec2, DVec3, DVec4, edges};
use drova_scene::{Material, Texture};
use drova_tree::polygons::Polygon;
use earcut::Earcut;
use glam::DAffine2;

use super::MeshBuilder;
use crate::error::MAX_POLYGONS;
use crate::tolerance::NEGLIGIBLE;
use crate::tolerance::uv::{FAR_EDGE, MISFIT, OVERSHOOT};
use crate::{Error, materials};

/// For files whose `v` runs up the image. A constant `v` of 0 must stay on the bottom row.
pub(crate) const V_UPWARDS: DAffine2 =
    DAffine2::from_cols(DVec2::X, DVec2::NEG_Y, DVec2::new(0.0, FAR_EDGE));

/// What lies past the edge of an image.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// A face's texture.
#[derive(Clone, Copy)]
pub(crate) struct FaceTexture {
    /// Among the mesh's textures.
    pub index: usize,
    /// From the file's coordinates to whole textures, across and down.
    pub transform: DAffine2,
    /// Times the texture's own.
    pub opacity: f32,
    /// Across and down.
    pub wraps: [Wrap; 2],
    /// The mean of its vertex colours, in linear light.
    pub tint: [f32; 3],
    pub two_sided: bool,
}

impl FaceTexture {
    /// One that is opaque, has no tint and is seen from the front.
    pub fn new(index: usize, transform: DAffine2, wraps: [Wrap; 2]) -> Self {
        Self { index, transform, opacity: 1.0, wraps, tint: [1.0; 3], two_sided: false }
    }
}

/// How a texture that is not made yet will lie on a polygon.
pub(crate) struct PlannedSkin {
    texture: usize,
    /// From a position to whole textures.
    map: [DVec4; 2],
    opacity: f32,
}

impl PlannedSkin {
    /// Each of the `textures` comes with its opacity.
    pub fn material(&self, textures: &[(Texture, f32)]) -> Material {
        let (texture, opacity) = &textures[self.texture];
        let axes = in_texels(self.map, texture.size().map(f64::from));
        materials::textured(self.texture, axes, self.opacity * opacity)
    }
}

/// A position, and its texture coordinates.
type Vertex = (DVec3, DVec2);

impl MeshBuilder<'_> {
    /// Adds a polygon whose corners have these texture coordinates, as triangles if one map does
    /// not fit them all. What no map fits keeps the polygon's own material.
    pub(crate) fn push_textured(
        &mut self,
        polygon: Polygon,
        uvs: &[DVec2],
        texture: &FaceTexture,
    ) -> Result<(), Error> {
        let uvs = uvs.iter().map(|&uv| texture.transform.transform_point2(uv));
        let outline: Vec<Vertex> = polygon.corners().iter().copied().zip(uvs).collect();
        let overshoots = |axis: usize| {
            outline.iter().any(|vertex| (vertex.1[axis] - 0.5).abs() > 0.5 + OVERSHOOT)
        };
        let [mirrors, clamps] = [Wrap::Mirror, Wrap::Clamp]
            .map(|wrap| [0, 1].map(|axis| texture.wraps[axis] == wrap && overshoots(axis)));
        let index = self.textures.variant(texture.index, texture.tint, mirrors)?;
        let mut push = |polygon: Polygon, map: [DVec4; 2]| {
            let map = [0, 1].map(|axis| map[axis] / if mirrors[axis] { 2.0 } else { 1.0 });
            let skin = PlannedSkin { texture: index, map, opacity: texture.opacity };
            self.skins.push((self.polygons.len(), skin));
            self.polygons.push(polygon.with_two_sides(texture.two_sided));
        };
        let fits = |map| outline.len() == 3 || outline.iter().all(|vertex| is_on(map, vertex));
        match widest(&outline).and_then(fit) {
            Some(map) if clamps == [false; 2] && fits(map) => push(polygon, map),
            Some(_) => {
                let mut parts = triangles(&outline);
                for axis in (0..2).filter(|&axis| clamps[axis]) {
                    parts = parts.iter().flat_map(|part| clamped(part, axis)).collect();
                }
                for (part, map) in parts.into_iter().filter_map(|part| Some((part, fit(part)?))) {
                    push(Polygon::new(part.map(|(at, _)| at)), map);
                }
            }
            None => self.polygons.push(polygon),
        }
        if self.polygons.len() > MAX_POLYGONS { Err(Error::TooManyPolygons) } else { Ok(()) }
    }
}

/// Twice the area, along the normal.
fn area([(a, _), (b, _), (c, _)]: [Vertex; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// Three corners that are far apart, so that rounding in the file matters least.
fn widest(outline: &[Vertex]) -> Option<[Vertex; 3]> {
    let best = |score: &dyn Fn(Vertex) -> f64| {
        outline.iter().copied().max_by(|&a, &b| score(a).total_cmp(&score(b)))
    };
    let a = *outline.first()?;
    let b = best(&|b| b.0.distance_squared(a.0))?;
    Some([a, b, best(&|c| area([a, b, c]).length_squared())?])
}

/// The map through three corners that does not change along their normal, if they have an area.
/// It is never inverted, so their coordinates may be in a line or all the same.
fn fit(triangle: [Vertex; 3]) -> Option<[DVec4; 2]> {
    let [(a, start), (b, second), (c, third)] = triangle;
    let normal = area(triangle);
    let duals = [(c - a).cross(normal), normal.cross(b - a)];
    let [to_second, to_third] = duals.map(|dual| dual / normal.length_squared());
    let map = [0, 1].map(|axis| {
        let slope = to_second * (second - start)[axis] + to_third * (third - start)[axis];
        slope.extend(start[axis] - slope.dot(a))
    });
    // With room to be multiplied by the size of a texture.
    map.iter().all(|axis| axis.length_squared().is_finite()).then_some(map)
}

fn is_on(map: [DVec4; 2], &(at, uv): &Vertex) -> bool {
    DVec2::from(map.map(|axis| axis.dot(at.extend(1.0)))).abs_diff_eq(uv, MISFIT)
}

fn in_texels(map: [DVec4; 2], size: [f64; 2]) -> [DVec4; 2] {
    [0, 1].map(|at| {
        let axis = map[at] * size[at];
        // A constant on the edge between two texels would flicker from one to the other.
        if axis.truncate() == DVec3::ZERO { DVec4::W * (axis.w.floor() + 0.5) } else { axis }
    })
}

/// A triangle, cut where it leaves its image along an axis. What lies beyond takes the edge's texels.
fn clamped(triangle: &[Vertex; 3], axis: usize) -> impl Iterator<Item = [Vertex; 3]> + use<> {
    let [before, rest] = split(triangle, |vertex| vertex.1[axis]);
    let [within, after] = split(&rest, |vertex| vertex.1[axis] - 1.0);
    let bands = [(before, 0.0, 0.0), (within, 0.0, FAR_EDGE), (after, FAR_EDGE, FAR_EDGE)];
    bands.into_iter().filter(|band| band.0.len() > 2).flat_map(move |(mut outline, low, high)| {
        outline.iter_mut().for_each(|vertex| vertex.1[axis] = vertex.1[axis].clamp(low, high));
        triangles(&outline)
    })
}

/// The parts of a convex outline where `height` is below zero, and above.
fn split(outline: &[Vertex], height: impl Fn(&Vertex) -> f64) -> [Vec<Vertex>; 2] {
    let height =
        |vertex: &Vertex| Some(height(vertex)).filter(|own| own.abs() > OVERSHOOT).unwrap_or(0.0);
    let [mut below, mut above] = [Vec::new(), Vec::new()];
    for (from, to) in edges(outline) {
        let (start, end) = (height(&from), height(&to));
        let share = (start * end < 0.0).then(|| start / (start - end));
        let cut = share.map(|share| (from.0.lerp(to.0, share), from.1.lerp(to.1, share)));
        below.extend((start <= 0.0).then_some(from).into_iter().chain(cut));
        above.extend((start >= 0.0).then_some(from).into_iter().chain(cut));
    }
    // An outline that lies all along the edge belongs to one part only.
    below.retain(|_| outline.iter().any(|vertex| height(vertex) < 0.0));
    [below, above]
}

/// Triangles that cover an outline and face the way it does: a fan, unless that folds over and ears do not.
fn triangles(outline: &[Vertex]) -> Vec<[Vertex; 3]> {
    let fan: Vec<_> = outline[1..].windows(2).map(|edge| [outline[0], edge[0], edge[1]]).collect();
    let normal: DVec3 = fan.iter().copied().map(area).sum();
    let is_folded = |triangle: [Vertex; 3]| area(triangle).dot(normal) <= 0.0;
    if normal == DVec3::ZERO || !fan.iter().copied().any(is_folded) {
        return fan;
    }
    let facing = normal.abs().max_position();
    let flat = outline.iter().map(|(at, _)| [at[(facing + 1) % 3], at[(facing + 2) % 3]]);
    let mut ears: Vec<u32> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut ears);
    let ears = ears.as_chunks::<3>().0.iter().map(|ear| ear.map(|at| outline[at as usize]));
    let ears: Vec<_> =
        ears.map(|[a, b, c]| if is_folded([a, b, c]) { [a, c, b] } else { [a, b, c] }).collect();
    // A part of a warped outline that is seen edge on gets no ear.
    let covered: DVec3 = ears.iter().copied().map(area).sum();
    if covered.distance(normal) <= normal.length() * NEGLIGIBLE { ears } else { fan }
}
