//! What can be seen through one octagon from another: sixteen separating planes, one to each lane.

use fearless_simd::{Simd, f32x8, f32x16, prelude::*};

use crate::GRAZE;
use crate::gate::Gate;
use crate::outline::Outline;

/// A plane that leans over further than this is all but the gate's own, and is left out.
const MAX_SLOPE: f32 = 256.0;

/// Part of a gate.
#[derive(Clone, Copy)]
pub(crate) struct Window<'a, S: Simd> {
    pub gate: &'a Gate,
    pub reach: f32x8<S>,
    pub octagon: Outline<S>,
}

impl<'a, S: Simd> Window<'a, S> {
    #[inline(always)]
    pub fn new(gate: &'a Gate, reach: f32x8<S>) -> Self {
        Self { gate, reach, octagon: gate.octagon(reach) }
    }

    /// For each edge, the plane through it that parts this window from `other`, as a normal and the
    /// height of this gate's origin. `toward` is the sign of the side of the gate that `other` is on,
    /// and `facing` that of the side of the planes.
    #[inline(always)]
    fn separators(&self, other: &Self, toward: f32, facing: f32) -> [f32x8<S>; 4] {
        let (simd, gate) = (self.reach.simd, self.gate);
        let [across, up] = gate.bearings(simd);
        // The other's corners, in this gate's coordinates.
        let ([u, v], origin) = (other.gate.axes, other.gate.seen_from(gate));
        let normal = gate.normal * toward;
        let [right, top] = gate.axes;
        let x = other.octagon.heights([right.dot(u), right.dot(v), right.dot(origin)]);
        let y = other.octagon.heights([top.dot(u), top.dot(v), top.dot(origin)]);
        let z = other.octagon.heights([normal.dot(u), normal.dot(v), normal.dot(origin)]);

        let (is_clear, far) = (z.simd_gt(GRAZE), f32x8::splat(simd, 1e9));
        let nearness = is_clear.select(f32x8::splat(simd, 1.0) / z, f32x8::splat(simd, 0.0));
        let (x_over, y_over, excused) =
            (x * nearness, y * nearness, is_clear.select(f32x8::splat(simd, 0.0), far));
        let mut slope = far;
        for at in 0..8 {
            let own =
                across * x_over[at] + up * y_over[at] - (self.reach * nearness[at] - excused[at]);
            slope = slope.min(own);
        }
        // Corners on the gate's plane or beyond it have no slope, but must still be in front.
        let mut is_sound = slope.simd_gt(-MAX_SLOPE) & slope.simd_lt(far);
        let mut rest = !is_clear.to_bitmask() & 0xFF;
        while rest != 0 {
            let at = rest.trailing_zeros() as usize % 8;
            let height = across * x[at] + up * y[at] - self.reach - slope * z[at];
            is_sound &= height.simd_ge((slope.abs() + 1.0) * -GRAZE);
            rest &= rest - 1;
        }
        let scale = f32x8::splat(simd, facing) / (slope.abs() * (1.0 / 16.0) + 1.0);
        let scale = is_sound.select(scale, f32x8::splat(simd, 0.0));
        let (across, up, slope) = (across * scale, up * scale, slope * scale);
        [
            across * right.x + up * top.x - slope * normal.x,
            across * right.y + up * top.y - slope * normal.y,
            across * right.z + up * top.z - slope * normal.z,
            is_sound.select(-self.reach * scale, far),
        ]
    }
}

pub(crate) struct Beam<'a, S: Simd> {
    pass: &'a Gate,
    sign: f32,
    leeway: f32,
    /// Inward normals, and the heights of the pass's origin.
    planes: [f32x16<S>; 4],
}

impl<'a, S: Simd> Beam<'a, S> {
    /// Each sign is that of the side of its gate that sight goes to.
    #[inline(always)]
    pub fn new(source: &Window<'_, S>, source_sign: f32, pass: &Window<'a, S>, sign: f32) -> Self {
        let [a, b, c, d] = pass.separators(source, -sign, -1.0);
        let [e, f, g, h] = source.separators(pass, source_sign, 1.0);
        let shift = pass.gate.seen_from(source.gate);
        let h = h + e * shift.x + f * shift.y + g * shift.z;
        Self {
            pass: pass.gate,
            sign,
            leeway: if source.gate.is_hairline { 2.0 * GRAZE } else { 0.0 },
            planes: [a.combine(e), b.combine(f), c.combine(g), d.combine(h)],
        }
    }

    /// The part of a gate that is in the beam.
    #[inline(always)]
    pub fn clip(&self, gate: &Gate, sign: f32) -> Option<Outline<S>> {
        let mut outline = gate.outline(self.planes[0].simd);
        let ([x, y, z, height], [u, v]) = (self.planes, gate.axes);
        let origin = gate.seen_from(self.pass);
        let a = x * u.x + y * u.y + z * u.z;
        let b = x * v.x + y * v.y + z * v.z;
        let c = x * origin.x
            + y * origin.y
            + z * origin.z
            + (height + gate.leeway(self.pass, self.sign * sign).max(self.leeway));
        let mut low = a * outline.x[0] + b * outline.y[0];
        let mut high = low;
        for at in 1..if outline.sides > 4 { 8 } else { 4 } {
            let own = a * outline.x[at] + b * outline.y[at];
            (low, high) = (low.min(own), high.max(own));
        }
        if !(high + c).simd_gt(GRAZE).all_true() {
            return None;
        }
        let mut cutting = (low + c).simd_lt(-GRAZE).to_bitmask();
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

    /// The kernel's plain twin: tries the plane through every edge of one and corner of the other.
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
    fn clip<S: Simd>(simd: S, [source, pass, target]: &[Gate; 3]) -> Option<[f32; 8]> {
        let [source, pass] =
            [source, pass].map(|gate| Window::new(gate, gate.whole.simd_into(simd)));
        Some(target.reach(&Beam::new(&source, 1.0, &pass, 1.0).clip(target, 1.0)?).into())
    }

    #[test]
    fn every_instruction_set_agrees_with_the_plain_twin() {
        let (mut rng, mut hidden) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..2000 {
            let polygons = [0.0, 300.0, 600.0].map(|z| {
                let [centre, tilt] =
                    [(); 2].map(|()| DVec3::new(rng.f64() - 0.5, rng.f64() - 0.5, 0.0));
                let (u, v) = (DVec3::Z + tilt).normalize().any_orthonormal_pair();
                let corners = [u + v, v - u, -u - v, u - v].into_iter().take(rng.usize(3..=4));
                corners
                    .map(|corner| corner * 50.0 + centre * 200.0 + DVec3::Z * z)
                    .collect::<Vec<_>>()
            });
            let gates = polygons.each_ref().map(|corners| Gate::new(corners).unwrap());
            let found = dispatch!(Level::new(), simd => clip(simd, &gates));
            assert_eq!(found, dispatch!(Level::baseline(), simd => clip(simd, &gates)));
            match (found, Gate::new(&plain_clip(&polygons))) {
                (Some(reach), Some(plain)) => {
                    let mut expected = gates[2].clone();
                    expected.whole = [f32::MIN; 8];
                    expected.take_in(&plain);
                    assert!(
                        reach
                            .iter()
                            .zip(expected.whole)
                            .all(|(own, plain)| (own - plain).abs() < 1.0),
                        "{polygons:?}"
                    );
                }
                (None, None) => hidden += 1,
                (found, plain) => assert!(
                    found.is_none() && plain.unwrap().whole.iter().any(|&reach| reach < 0.05)
                ),
            }
        }
        assert!((100..1900).contains(&hidden));
    }
}
