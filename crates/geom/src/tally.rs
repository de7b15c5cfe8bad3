//! The kernel that ranks splitters: many planes against many shapes, a plane to each lane.
//!
//! It uses only operations that IEEE 754 defines to the last bit, in a fixed order, so every
//! instruction set gives the same tallies.

use fearless_simd::{Level, Simd, dispatch, prelude::*};

/// The widest vector, in `f32` lanes.
const LANES: usize = 16;

/// What a plane would do to a set of shapes, by weight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// Shapes that reach in front of it, cut ones included.
    pub front: f32,
    /// Shapes that reach behind it, cut ones included.
    pub back: f32,
    /// Shapes that lie on it.
    pub on: f32,
    /// Shapes that it cuts.
    pub cut: f32,
    /// Shapes that it cuts and leaves a sliver of.
    pub grazed: f32,
}

/// The distances by which a [`Tally`] is judged.
#[derive(Clone, Copy, Debug)]
pub struct Margins {
    /// A corner this near a plane counts as on it. It must cover the rounding of `f32`.
    pub on: f32,
    /// A part that reaches no further than this from a plane is a sliver.
    pub sliver: f32,
}

/// Planes in `D` dimensions to be tallied together. Reuse one to keep its memory.
#[derive(Clone, Debug)]
pub struct TallyPlanes<const D: usize> {
    batches: Vec<Batch<D>>,
    len: usize,
    level: Level,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Batch<const D: usize> {
    normal: [[f32; LANES]; D],
    offset: [f32; LANES],
    /// In front, behind, cut and grazed.
    sums: [[f32; LANES]; 4],
}

impl<const D: usize> Default for TallyPlanes<D> {
    fn default() -> Self {
        Self { batches: Vec::new(), len: 0, level: Level::new() }
    }
}

impl<const D: usize> TallyPlanes<D> {
    /// Forgets every plane.
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds the plane `normal · p = offset`, whose normal has unit length.
    #[inline]
    pub fn push(&mut self, normal: [f32; D], offset: f32) {
        if self.len == self.batches.len() * LANES {
            let zeros = [0.0; LANES];
            self.batches.push(Batch { normal: [zeros; D], offset: zeros, sums: [zeros; 4] });
        }
        let (batch, lane) = (&mut self.batches[self.len / LANES], self.len % LANES);
        for (lanes, value) in batch.normal.iter_mut().zip(normal) {
            lanes[lane] = value;
        }
        batch.offset[lane] = offset;
        self.len += 1;
    }

    /// Tallies each plane, in order, against convex shapes given as corners and a weight.
    #[inline]
    pub fn tally<'a>(
        &mut self,
        shapes: impl Iterator<Item = (&'a [[f32; D]], f32)> + Clone,
        margins: Margins,
    ) -> impl Iterator<Item = Tally> {
        let all = dispatch!(self.level, simd => self.sum(simd, shapes, margins));
        (0..self.len).map(move |plane| {
            let [front, back, cut, grazed] =
                self.batches[plane / LANES].sums.each_ref().map(|lanes| lanes[plane % LANES]);
            Tally { front, back, on: all - front - back + cut, cut, grazed }
        })
    }

    /// Returns the weight of all the shapes.
    #[inline(always)]
    fn sum<'a, S: Simd>(
        &mut self,
        simd: S,
        shapes: impl Iterator<Item = (&'a [[f32; D]], f32)> + Clone,
        Margins { on, sliver }: Margins,
    ) -> f32 {
        let mut all = 0.0;
        for first in (0..self.len).step_by(S::f32s::LEN) {
            let batch = &mut self.batches[first / LANES];
            let lanes = first % LANES..first % LANES + S::f32s::LEN;
            let zero = S::f32s::splat(simd, 0.0);
            let mut normal = [zero; D];
            for (vector, axis) in normal.iter_mut().zip(&batch.normal) {
                *vector = S::f32s::from_slice(simd, &axis[lanes.clone()]);
            }
            let offset = S::f32s::from_slice(simd, &batch.offset[lanes.clone()]);
            let [mut front, mut back, mut cut, mut grazed] = [zero; 4];
            all = 0.0;
            for (corners, weight) in shapes.clone() {
                all += weight;
                let mut low = project::<S, D>(&normal, &corners[0]);
                let mut high = low;
                for corner in &corners[1..] {
                    let along = project::<S, D>(&normal, corner);
                    (low, high) = (low.min(along), high.max(along));
                }
                let (ahead, behind) = (high - offset, offset - low);
                let lesser = ahead.min(behind);
                front = ahead.simd_gt(on).select(front + weight, front);
                back = behind.simd_gt(on).select(back + weight, back);
                cut = lesser.simd_gt(on).select(cut + weight, cut);
                grazed =
                    (lesser.simd_gt(on) & lesser.simd_le(sliver)).select(grazed + weight, grazed);
            }
            for (sum, out) in [front, back, cut, grazed].iter().zip(&mut batch.sums) {
                sum.store_slice(&mut out[lanes.clone()]);
            }
        }
        all
    }
}

#[inline(always)]
fn project<S: Simd, const D: usize>(normal: &[S::f32s; D], corner: &[f32; D]) -> S::f32s {
    let mut along = normal[0] * corner[0];
    for axis in 1..D {
        along += normal[axis] * corner[axis];
    }
    along
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARGINS: Margins = Margins { on: 0.5, sliver: 1.0 };

    /// The same tally, without vectors.
    fn plain_tally([a, b, c, offset]: [f32; 4], shapes: &[(Vec<[f32; 3]>, f32)]) -> Tally {
        let mut tally = Tally::default();
        for (corners, weight) in shapes {
            let heights = corners.iter().map(|[x, y, z]| a * x + b * y + c * z - offset);
            let ahead = heights.clone().fold(f32::MIN, f32::max);
            let behind = -heights.fold(f32::MAX, f32::min);
            let cut = ahead > MARGINS.on && behind > MARGINS.on;
            tally.front += weight * f32::from(ahead > MARGINS.on);
            tally.back += weight * f32::from(behind > MARGINS.on);
            tally.on += weight * f32::from(ahead.max(behind) <= MARGINS.on);
            tally.cut += weight * f32::from(cut);
            tally.grazed += weight * f32::from(cut && ahead.min(behind) <= MARGINS.sliver);
        }
        tally
    }

    #[test]
    fn every_instruction_set_agrees_with_scalar_code() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut number = || rng.f32() * 6.0 - 3.0;
        let planes: Vec<[f32; 4]> = (0..37).map(|_| [(); 4].map(|()| number())).collect();
        let shapes: Vec<(Vec<_>, f32)> = (0..500)
            .map(|i| {
                ((0..2 + i % 5).map(|_| [(); 3].map(|()| number())).collect(), (1 + i % 3) as f32)
            })
            .collect();
        let expected: Vec<_> = planes.iter().map(|&plane| plain_tally(plane, &shapes)).collect();
        let best = Level::new();
        let levels = [Level::baseline(), best].into_iter();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = levels
            .chain(best.as_sse4_2().map(Level::Sse4_2))
            .chain(best.as_avx2().map(Level::Avx2));
        for level in levels {
            let mut candidates = TallyPlanes { level, ..TallyPlanes::default() };
            planes.iter().for_each(|&[a, b, c, offset]| candidates.push([a, b, c], offset));
            let shapes = shapes.iter().map(|(corners, weight)| (&corners[..], *weight));
            assert!(candidates.tally(shapes, MARGINS).eq(expected.clone()), "{level:?}");
        }
    }
}
