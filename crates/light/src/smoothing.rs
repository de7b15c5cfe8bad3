//! Phong shading: normals that turn gradually across the surfaces of a curve.

use drova_geom::{Bounds, BoxTree, DVec3, Plane, centre, edges};
use fearless_simd::prelude::*;
use glam::{Vec3, Vec4};
use rayon::prelude::*;

use crate::Surface;
use crate::lanes::{Wide, equation};
use crate::outline::area;
use crate::tolerance::{LEAST_AREA, ON_EDGE, ON_SPOKE, PARALLEL};

/// Whether two surfaces are parts of one curve that meet at a corner.
pub(crate) fn are_smoothed(a: &Surface, b: &Surface) -> bool {
    let Some((own, other)) = a.shading.smoothing.zip(b.shading.smoothing) else { return false };
    own.group == other.group
        && a.normal.dot(b.normal) >= own.cosine.max(other.cosine)
        && a.outline.iter().any(|&corner| corner_at(b, corner).is_some())
}

fn corner_at(surface: &Surface, point: DVec3) -> Option<usize> {
    surface.outline.iter().position(|corner| corner.abs_diff_eq(point, ON_EDGE))
}

/// The normal at each corner of each surface, unless it is shaded flat.
pub fn corner_normals(surfaces: &[Surface]) -> Vec<Option<Vec<DVec3>>> {
    let bounds = |surface: &Surface| Bounds::around(surface.outline.iter().copied());
    let index = BoxTree::new(surfaces.iter().map(bounds));
    let normals = |(number, surface): (usize, &Surface)| {
        surface.shading.smoothing?;
        let near = index.touching(bounds(surface).grown(ON_EDGE)).filter(|&other| other != number);
        bent_normals(surface, near.map(|at| &surfaces[at]).filter(|it| it.model == surface.model))
    };
    surfaces.par_iter().enumerate().map(normals).collect()
}

/// The normals at a surface's corners, if some of those near it bend them.
fn bent_normals<'a>(
    surface: &'a Surface,
    near: impl Iterator<Item = &'a Surface>,
) -> Option<Vec<DVec3>> {
    let is_flat_in_middle = surface.shading.smoothing?.is_flat_in_middle;
    let weight = |each: &Surface| if is_flat_in_middle { 1.0 } else { area(&each.outline) };
    let smoothed = near.filter(|other| are_smoothed(surface, other));
    let curve: Vec<_> = smoothed.chain([surface]).map(|each| (each, weight(each))).collect();
    let normal_at = |&corner: &DVec3| {
        let parts =
            curve.iter().map(|&(each, weight)| each.normal * weight * angle_at(each, corner));
        parts.sum::<DVec3>().normalize_or(surface.normal)
    };
    let normals: Vec<_> =
        (curve.len() > 1).then(|| surface.outline.iter().map(normal_at))?.collect();
    normals.iter().any(|normal| normal.dot(surface.normal) <= PARALLEL).then_some(normals)
}

/// The normals over a surface. They are linear in each triangle of a fan round its middle.
pub(crate) struct Normals {
    middle: Vec3,
    /// For the two outer corners of each triangle: its weight at a point, and how its normal differs
    /// from the middle's.
    fan: Vec<[(Vec4, Vec3); 2]>,
    /// If not, they are left a little short between its corners.
    are_unit: bool,
}

impl Normals {
    pub fn new<'a>(surface: &'a Surface, near: impl Iterator<Item = &'a Surface>) -> Self {
        let is_flat_in_middle = surface.shading.smoothing.is_some_and(|it| it.is_flat_in_middle);
        let Some(normals) = bent_normals(surface, near) else {
            return Self { middle: surface.normal.as_vec3(), fan: Vec::new(), are_unit: true };
        };
        let hub = centre(&surface.outline);
        let middle = if is_flat_in_middle { surface.normal } else { centre(&normals) };
        let triangle = |((from, to), normals): ((DVec3, DVec3), (DVec3, DVec3))| {
            let (from, to) = (from - hub, to - hub);
            let size = from.cross(to).dot(surface.normal);
            let corner = |across: DVec3, normal: DVec3| {
                (equation(Plane::through(hub, across / size)), (normal - middle).as_vec3())
            };
            (size.abs() > LEAST_AREA).then(|| {
                [
                    corner(to.cross(surface.normal), normals.0),
                    corner(surface.normal.cross(from), normals.1),
                ]
            })
        };
        let fan = edges(&surface.outline).zip(edges(&normals)).filter_map(triangle).collect();
        Self { middle: middle.as_vec3(), fan, are_unit: is_flat_in_middle }
    }

    pub fn are_flat(&self) -> bool {
        self.fan.is_empty()
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, points: Wide<S>) -> Wide<S> {
        let middle = Wide::splat(simd, self.middle);
        let mut normals = middle;
        for &[(first, first_turn), (second, second_turn)] in &self.fan {
            let (first, second) = (points.height(first), points.height(second));
            let turn = Wide::scaled(first_turn, first) + Wide::scaled(second_turn, second);
            normals.replace(first.min(second).simd_ge(-ON_SPOKE), middle + turn);
        }
        if self.are_unit && !self.are_flat() {
            normals * normals.dot(normals).sqrt().max(0.5).recip()
        } else {
            normals
        }
    }
}

/// The angle of a surface's corner at a point, or zero if it has none there.
fn angle_at(surface: &Surface, point: DVec3) -> f64 {
    let Some(at) = corner_at(surface, point) else { return 0.0 };
    let count = surface.outline.len();
    let [before, after] = [count - 1, 1].map(|step| surface.outline[(at + step) % count] - point);
    libm::atan2(before.cross(after).length(), before.dot(after))
}
