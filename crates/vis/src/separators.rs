//! The separators of a source and a pass, which bound what the one sees through the other.
//! There are sixteen, one to each lane.

use fearless_simd::{Simd, f32x8, f32x16, mask32x8, prelude::*};

use crate::flat_winding::FlatWinding;
use crate::simd_winding::SimdWinding;
use crate::tolerance::{MAX_SLOPE, ON_EPSILON, SHORTEST_EDGE, SLIVER_MARGIN};

/// A source or a pass: the part of a portal that is in an octagon.
#[derive(Clone, Copy)]
pub(crate) struct PortalPart<'a, S: Simd> {
    pub winding: &'a FlatWinding,
    pub octagon: f32x8<S>,
    pub corners: SimdWinding<S>,
}

impl<'a, S: Simd> PortalPart<'a, S> {
    #[inline(always)]
    pub fn new(winding: &'a FlatWinding, octagon: f32x8<S>) -> Self {
        Self { winding, octagon, corners: winding.corners_of(octagon) }
    }

    /// Which sides of the octagon are edges. A plane through one that has shrunk to a corner would
    /// cut away nothing that the others leave, and each cut is slow. A sliver needs even its shortest.
    #[inline(always)]
    fn edges(&self) -> mask32x8<S> {
        let SimdWinding { x, y, .. } = self.corners;
        let [across, up] = [x - x.rotate_elements_right::<1>(), y - y.rotate_elements_right::<1>()];
        (across.abs() + up.abs()).simd_ge(if self.winding.is_sliver { 0.0 } else { SHORTEST_EDGE })
    }

    /// For each edge, the plane through it that parts this from `other`: its normal, and the height
    /// of this portal's origin above it. `toward` is the sign of the side of this portal that `other`
    /// is on, and `facing` that of the side of the planes.
    #[inline(always)]
    fn separators(&self, other: &Self, toward: f32, facing: f32) -> [f32x8<S>; 4] {
        let (simd, winding) = (self.octagon.simd, self.winding);
        let [across, up] = winding.edge_normals(simd);
        // The other's corners, in this portal's coordinates.
        let ([u, v], origin) = (other.winding.axes, other.winding.origin_in(winding));
        let normal = winding.normal * toward;
        let [right, top] = winding.axes;
        let x = other.corners.heights([right.dot(u), right.dot(v), right.dot(origin)]);
        let y = other.corners.heights([top.dot(u), top.dot(v), top.dot(origin)]);
        let z = other.corners.heights([normal.dot(u), normal.dot(v), normal.dot(origin)]);

        let (is_clear, far) = (z.simd_gt(ON_EPSILON), f32x8::splat(simd, 1e9));
        let inverse_z = is_clear.select(f32x8::splat(simd, 1.0) / z, f32x8::splat(simd, 0.0));
        let (x_over, y_over, penalty) =
            (x * inverse_z, y * inverse_z, is_clear.select(f32x8::splat(simd, 0.0), far));
        let mut slope = far;
        for at in 0..8 {
            let own = across * x_over[at] + up * y_over[at]
                - (self.octagon * inverse_z[at] - penalty[at]);
            slope = slope.min(own);
        }
        // Corners on the portal's plane or beyond it have no slope, but must still be in front.
        let mut is_valid = self.edges() & slope.simd_gt(-MAX_SLOPE) & slope.simd_lt(far);
        let mut rest = !is_clear.to_bitmask() & 0xFF;
        while rest != 0 {
            let at = rest.trailing_zeros() as usize % 8;
            let height = across * x[at] + up * y[at] - self.octagon - slope * z[at];
            is_valid &= height.simd_ge((slope.abs() + 1.0) * -ON_EPSILON);
            rest &= rest - 1;
        }
        let scale = f32x8::splat(simd, facing) / (slope.abs() * (1.0 / 16.0) + 1.0);
        let scale = is_valid.select(scale, f32x8::splat(simd, 0.0));
        let (across, up, slope) = (across * scale, up * scale, slope * scale);
        [
            across * right.x + up * top.x - slope * normal.x,
            across * right.y + up * top.y - slope * normal.y,
            across * right.z + up * top.z - slope * normal.z,
            is_valid.select(-self.octagon * scale, far),
        ]
    }
}

pub(crate) struct Separators<'a, S: Simd> {
    pass: &'a FlatWinding,
    sign: f32,
    margin: f32,
    /// Inward normals, and the heights of the pass's origin.
    planes: [f32x16<S>; 4],
}

impl<'a, S: Simd> Separators<'a, S> {
    /// Each sign is that of the side of its portal that sight goes to.
    #[inline(always)]
    pub fn new(
        source: &PortalPart<'_, S>,
        source_sign: f32,
        pass: &PortalPart<'a, S>,
        sign: f32,
    ) -> Self {
        let [a, b, c, d] = pass.separators(source, -sign, -1.0);
        let [e, f, g, h] = source.separators(pass, source_sign, 1.0);
        let shift = pass.winding.origin_in(source.winding);
        let h = h + e * shift.x + f * shift.y + g * shift.z;
        Self {
            pass: pass.winding,
            sign,
            margin: if source.winding.is_sliver { SLIVER_MARGIN } else { 0.0 },
            planes: [a.combine(e), b.combine(f), c.combine(g), d.combine(h)],
        }
    }

    /// The part of a target that is inside all the separators.
    #[inline(always)]
    pub fn clip(&self, winding: &FlatWinding, sign: f32) -> Option<SimdWinding<S>> {
        let mut outline = winding.outline(self.planes[0].simd);
        let ([x, y, z, height], [u, v]) = (self.planes, winding.axes);
        let origin = winding.origin_in(self.pass);
        let a = x * u.x + y * u.y + z * u.z;
        let b = x * v.x + y * v.y + z * v.z;
        let c = x * origin.x
            + y * origin.y
            + z * origin.z
            + (height + winding.margin(self.pass, self.sign * sign).max(self.margin));
        let mut low = a * outline.x[0] + b * outline.y[0];
        let mut high = low;
        for at in 1..if outline.sides > 4 { 8 } else { 4 } {
            let own = a * outline.x[at] + b * outline.y[at];
            (low, high) = (low.min(own), high.max(own));
        }
        if !(high + c).simd_gt(ON_EPSILON).all_true() {
            return None;
        }
        let mut cutting = (low + c).simd_lt(-ON_EPSILON).to_bitmask();
        while cutting != 0 {
            let at = cutting.trailing_zeros() as usize % 16;
            outline = outline.clip([a[at], b[at], c[at]])?;
            cutting &= cutting - 1;
        }
        Some(outline)
    }
}

#[cfg(test)]
mod tests {
    use drova_geom::{DVec3, Plane, Side, edges};
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// Without vectors: tries the plane through every edge of one and corner of the other.
    fn plain_clip([source, pass, target]: &[Vec<DVec3>; 3]) -> Vec<DVec3> {
        let mut rest = target.clone();
        for (own, other) in [(source, pass), (pass, source)] {
            for ((a, b), &c) in edges(own).flat_map(|edge| other.iter().map(move |c| (edge, c))) {
                let plane = Plane::through(a, (b - a).cross(c - a).normalize());
                for plane in Side::BOTH.map(|side| plane.facing(side)) {
                    if source.iter().all(|&at| plane.height(at) < 1e-6)
                        && pass.iter().all(|&at| plane.height(at) > -1e-6)
                    {
                        rest = plane.clip(&rest).collect();
                    }
                }
            }
        }
        rest
    }

    #[inline(always)]
    fn clip<S: Simd>(simd: S, [source, pass, target]: &[FlatWinding; 3]) -> Option<[f32; 8]> {
        let [source, pass] =
            [source, pass].map(|winding| PortalPart::new(winding, winding.whole.simd_into(simd)));
        let part = Separators::new(&source, 1.0, &pass, 1.0).clip(target, 1.0)?;
        Some(target.octagon_around(&part).into())
    }

    #[test]
    fn every_instruction_set_agrees_with_scalar_code() {
        let (mut rng, mut hidden) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..2000 {
            let polygons = [0.0, 300.0, 600.0].map(|z| {
                let [centre, tilt] =
                    [(); 2].map(|()| DVec3::new(rng.f64() - 0.5, rng.f64() - 0.5, 0.0));
                let (u, v) = (DVec3::Z + tilt).normalize().any_orthonormal_pair();
                let corners = [u + v, v - u, -u - v, u - v].into_iter().take(rng.usize(3..=4));
                Vec::from_iter(corners.map(|at| at * 50.0 + centre * 200.0 + DVec3::Z * z))
            });
            let windings = polygons.each_ref().map(|corners| FlatWinding::new(corners).unwrap());
            let found = dispatch!(Level::new(), simd => clip(simd, &windings));
            assert_eq!(found, dispatch!(Level::baseline(), simd => clip(simd, &windings)));
            match (found, FlatWinding::new(&plain_clip(&polygons))) {
                (Some(octagon), Some(plain)) => {
                    let mut expected = windings[2].clone();
                    expected.whole = [f32::MIN; 8];
                    expected.widen(&plain);
                    let mut sides = octagon.iter().zip(expected.whole);
                    assert!(sides.all(|(own, plain)| (own - plain).abs() < 1.0), "{polygons:?}");
                }
                (None, None) => hidden += 1,
                (found, plain) => assert!(
                    found.is_none() && plain.unwrap().whole.iter().any(|&offset| offset < 0.05)
                ),
            }
        }
        assert!((100..1900).contains(&hidden));
    }
}
