//! Lays a texture on a polygon, as an affine map from position to texel.

use drova_geom::{DVec2, DVec3, DVec4};
use drova_scene::{Blend, Light, Material, Skin};
use drova_tree::polygons::Polygon;
use earcut::Earcut;
use glam::DAffine2;

use crate::{Error, Mesh};

/// How far a corner may be off the map, in whole textures: a quarter of a texel of the largest.
const TOLERANCE: f64 = 1.0 / 16_384.0;

/// A material's texture.
#[derive(Clone, Copy)]
pub(crate) struct Coat {
    pub texture: usize,
    /// From the file's coordinates to whole textures, across and down.
    pub transform: DAffine2,
    pub opacity: f32,
    /// Whether the file wants it to repeat, as it will.
    pub repeats: bool,
}

/// A position, and its place on the texture.
type Pin = (DVec3, DVec2);

impl Mesh {
    /// Adds a polygon whose corners have these texture coordinates, as triangles if one map does
    /// not fit them all. What no map fits keeps the polygon's own material.
    pub(crate) fn push_coated(
        &mut self,
        (polygon, two_sided): (Polygon, bool),
        places: &[DVec2],
        coat: &Coat,
    ) -> Result<(), Error> {
        let places = places.iter().map(|&place| coat.transform.transform_point2(place));
        let pins: Vec<Pin> = polygon.corners().iter().copied().zip(places).collect();
        // Exporters overshoot the edge of an image by a little.
        let is_outside = |(_, place): &Pin| (*place - 0.5).abs().max_element() > 0.51;
        if !coat.repeats && pins.iter().any(is_outside) {
            self.simplify("an image that is clamped or mirrored is repeated instead");
        }
        let size = self.textures.list[coat.texture].size();
        let mut push = |polygon: Polygon, axes| {
            self.skins.push((self.polygons.len(), skin(coat.texture, axes, coat.opacity)));
            self.polygons.push(polygon);
        };
        match widest(&pins).and_then(fit) {
            Some(map) if pins.len() == 3 || pins.iter().all(|pin| is_on(map, pin)) => {
                push(polygon, in_texels(map, size))
            }
            Some(_) => {
                for triangle in triangles(&pins) {
                    if let Some(map) = fit(triangle) {
                        let part = Polygon::new(triangle.map(|(at, _)| at));
                        push(part.with_two_sides(two_sided), in_texels(map, size));
                    }
                }
            }
            None => self.polygons.push(polygon),
        }
        if self.polygons.len() > Self::MAX_POLYGONS { Err(Error::TooManyPolygons) } else { Ok(()) }
    }
}

pub(crate) fn skin(texture: usize, axes: [DVec4; 2], opacity: f32) -> Material {
    let mut skin = Skin::new(texture, axes, Light::Setting);
    if opacity < 1.0 {
        skin.blend = Blend::Translucent(opacity.max(0.0));
    }
    Material::Textured(skin)
}

/// Twice the area, along the normal.
fn area([(a, _), (b, _), (c, _)]: [Pin; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// Three corners that are far apart, so that rounding in the file matters least.
fn widest(pins: &[Pin]) -> Option<[Pin; 3]> {
    let best = |score: &dyn Fn(Pin) -> f64| {
        pins.iter().copied().max_by(|&a, &b| score(a).total_cmp(&score(b)))
    };
    let a = *pins.first()?;
    let b = best(&|b| b.0.distance_squared(a.0))?;
    Some([a, b, best(&|c| area([a, b, c]).length_squared())?])
}

/// The map through three corners that does not change along their normal, if they have an area.
/// It is never inverted, so their places may be in a line or all the same.
fn fit(triangle: [Pin; 3]) -> Option<[DVec4; 2]> {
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

fn is_on(map: [DVec4; 2], &(at, place): &Pin) -> bool {
    DVec2::from(map.map(|axis| axis.dot(at.extend(1.0)))).abs_diff_eq(place, TOLERANCE)
}

fn in_texels(map: [DVec4; 2], size: [u32; 2]) -> [DVec4; 2] {
    [0, 1].map(|at| {
        let axis = map[at] * f64::from(size[at]);
        // A constant on the edge between two texels would flicker from one to the other.
        if axis.truncate() == DVec3::ZERO { DVec4::W * (axis.w.floor() + 0.5) } else { axis }
    })
}

/// Triangles that cover an outline and face the way it does: a fan, unless that folds over and ears do not.
fn triangles(pins: &[Pin]) -> Vec<[Pin; 3]> {
    let fan: Vec<_> = pins[1..].windows(2).map(|edge| [pins[0], edge[0], edge[1]]).collect();
    let normal: DVec3 = fan.iter().copied().map(area).sum();
    let is_folded = |triangle: [Pin; 3]| area(triangle).dot(normal) <= 0.0;
    if normal == DVec3::ZERO || !fan.iter().copied().any(is_folded) {
        return fan;
    }
    let facing = normal.abs().max_position();
    let flat = pins.iter().map(|(at, _)| [at[(facing + 1) % 3], at[(facing + 2) % 3]]);
    let mut ears: Vec<u32> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut ears);
    let ears = ears.as_chunks::<3>().0.iter().map(|ear| ear.map(|at| pins[at as usize]));
    let ears: Vec<_> =
        ears.map(|[a, b, c]| if is_folded([a, b, c]) { [a, c, b] } else { [a, b, c] }).collect();
    // A part of a warped outline that is seen edge on gets no ear.
    let covered: DVec3 = ears.iter().copied().map(area).sum();
    if covered.distance(normal) <= normal.length() / 1024.0 { ears } else { fan }
}
