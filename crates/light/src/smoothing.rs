//! Phong shading: normals that turn gradually across the surfaces of a curve.

use drova_geom::{DVec3, Plane, centre, edges};
use fearless_simd::prelude::*;
use glam::{Vec3, Vec4};

use crate::Surface;
use crate::lanes::{Wide, equation};
use crate::outline::area;
use crate::tolerance::{LEAST_AREA, ON_EDGE, ON_SPOKE};

/// Whether two surfaces are parts of one curve that meet at a corner.
pub(crate) fn are_smoothed(a: &Surface, b: &Surface) -> bool {
    let Some((own, other)) = a.smoothing.zip(b.smoothing) else { return false };
    own.group == other.group
        && a.normal.dot(b.normal) >= own.cosine.max(other.cosine)
        && a.outline.iter().any(|&corner| corner_at(b, corner).is_some())
}

fn corner_at(surface: &Surface, point: DVec3) -> Option<usize> {
    surface.outline.iter().position(|corner| corner.abs_diff_eq(point, ON_EDGE))
}

/// The normals over a surface. They are linear in each triangle of a fan round its middle, and are
/// left a little short between its corners.
pub(crate) struct Normals {
    middle: Vec3,
    /// For the two outer corners of each triangle: its weight at a point, and how its normal differs
    /// from the middle's.
    fan: Vec<[(Vec4, Vec3); 2]>,
}

impl Normals {
    pub fn new<'a>(surface: &'a Surface, near: impl Iterator<Item = &'a Surface>) -> Self {
        let smoothed = near.filter(|other| are_smoothed(surface, other));
        let mut curve: Vec<_> = smoothed.map(|other| (other, area(&other.outline))).collect();
        if curve.is_empty() {
            return Self { middle: surface.normal.as_vec3(), fan: Vec::new() };
        }
        curve.push((surface, area(&surface.outline)));
        let normal_at = |&corner: &DVec3| {
            let parts =
                curve.iter().map(|&(each, area)| each.normal * area * angle_at(each, corner));
            parts.sum::<DVec3>().normalize_or(surface.normal)
        };
        let normals: Vec<_> = surface.outline.iter().map(normal_at).collect();
        let (hub, middle) = (centre(&surface.outline), centre(&normals));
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
        Self { middle: middle.as_vec3(), fan }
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
        normals
    }
}

/// The angle of a surface's corner at a point, or zero if it has none there.
fn angle_at(surface: &Surface, point: DVec3) -> f64 {
    let Some(at) = corner_at(surface, point) else { return 0.0 };
    let count = surface.outline.len();
    let [before, after] = [count - 1, 1].map(|step| surface.outline[(at + step) % count] - point);
    libm::atan2(before.cross(after).length(), before.dot(after))
}
