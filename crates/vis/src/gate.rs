//! A portal as the kernels want it: with flat coordinates of its own, and eight bearings.

use std::cmp::Reverse;

use drova_geom::{DVec2, DVec3, Vec3, edges};
use fearless_simd::{Simd, f32x8, prelude::*};

use crate::GRAZE;
use crate::outline::Outline;

/// Bearings closer than about 10° would make the corner between them uncertain.
const DISTINCT: f64 = 0.985;

const HAIRLINE: f32 = 8.0 * GRAZE;

/// A convex part of a gate, as how far it reaches along each bearing.
pub(crate) type Reach = [f32; 8];

#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Gate {
    /// The corners, in flat coordinates. The last is repeated to fill the lanes.
    corners: [[f32; 8]; 2],
    /// Outward directions that run anticlockwise, and take in those of its longest edges.
    bearings: [[f32; 8]; 2],
    /// For x and for y, what a bearing's reach and the next one's add to the corner between them.
    weights: [[[f32; 8]; 2]; 2],
    pub whole: Reach,
    /// A whole-numbered place close by. Differences of two are exact, however far out they are.
    pub anchor: Vec3,
    /// From the anchor to the flat origin.
    pub lift: Vec3,
    pub axes: [Vec3; 2],
    /// Towards the front.
    pub normal: Vec3,
    sides: usize,
    pub is_hairline: bool,
}

impl Gate {
    /// `None` if the polygon has no area.
    pub fn new(points: &[DVec3]) -> Option<Self> {
        let centre = points.iter().sum::<DVec3>() / points.len() as f64;
        let normal: DVec3 = edges(points).map(|(a, b)| (a - centre).cross(b - centre)).sum();
        let normal = normal.try_normalize()?;
        let across = DVec3::AXES[normal.abs().min_position()].cross(normal).normalize();
        let axes = [across, normal.cross(across)];
        let flat: Vec<_> = points
            .iter()
            .map(|&point| DVec2::from(axes.map(|axis| axis.dot(point - centre))))
            .collect();
        let bearings = bearings(&flat);
        let reach = bearings.map(|way| flat.iter().map(|&at| way.dot(at)).fold(f64::MIN, f64::max));
        let weights: [[DVec2; 2]; 8] = std::array::from_fn(|at| {
            let (own, next) = (bearings[at], bearings[(at + 1) % 8]);
            [-next.perp(), own.perp()].map(|weight| weight / own.perp_dot(next))
        });
        let corners: [DVec2; 8] = std::array::from_fn(|at| match flat.len() {
            ..=8 => flat[at.min(flat.len() - 1)],
            _ => weights[at][0] * reach[at] + weights[at][1] * reach[(at + 1) % 8],
        });
        let lanes = |all: [DVec2; 8]| [0, 1].map(|axis| all.map(|each| each[axis] as f32));
        Some(Self {
            corners: lanes(corners),
            bearings: lanes(bearings),
            weights: [0, 1].map(|axis| [0, 1].map(|term| weights.map(|at| at[term][axis] as f32))),
            whole: reach.map(|reach| reach as f32),
            anchor: centre.round().as_vec3(),
            lift: (centre - centre.round()).as_vec3(),
            axes: axes.map(|axis| axis.as_vec3()),
            normal: normal.as_vec3(),
            sides: flat.len().min(8),
            is_hairline: reach.iter().any(|&reach| reach < f64::from(HAIRLINE) / 2.0),
        })
    }

    /// Its flat origin, measured from that of `other`.
    #[inline(always)]
    pub fn seen_from(&self, other: &Self) -> Vec3 {
        (self.anchor - other.anchor) + (self.lift - other.lift)
    }

    /// Its key in a queue that takes the nearest to a source first. The low half is `place`.
    #[inline(always)]
    pub fn turn(&self, source: &Self, place: u32) -> Reverse<u64> {
        let distance = self.seen_from(source).length_squared();
        Reverse(u64::from(distance.to_bits()) << 32 | u64::from(place))
    }

    /// Its corners in the flat coordinates of `other`, and their heights over it.
    pub fn corners_in(&self, other: &Self) -> impl Iterator<Item = Vec3> + use<> {
        let ([xs, ys], [u, v], origin) = (self.corners, self.axes, self.seen_from(other));
        let frame = [other.axes[0], other.axes[1], other.normal];
        (0..self.sides)
            .map(move |at| frame.map(|axis| axis.dot(origin + u * xs[at] + v * ys[at])).into())
    }

    /// Widens its whole to hold another gate on its plane.
    pub fn take_in(&mut self, other: &Self) {
        for corner in other.corners_in(self) {
            for (at, reach) in self.whole.iter_mut().enumerate() {
                *reach =
                    reach.max(self.bearings[0][at] * corner.x + self.bearings[1][at] * corner.y);
            }
        }
    }

    #[inline(always)]
    pub fn is_filled_by<S: Simd>(&self, reach: f32x8<S>) -> bool {
        (reach + GRAZE).simd_ge(f32x8::simd_from(reach.simd, self.whole)).all_true()
    }

    /// Terms that add up to twice the area of an octagon.
    #[inline(always)]
    pub fn wedges<S: Simd>(&self, reach: f32x8<S>) -> f32x8<S> {
        let Outline { x, y, .. } = self.octagon(reach);
        x * y.rotate_elements_left::<1>() - y * x.rotate_elements_left::<1>()
    }

    /// A cell or a portal may be thinner than a graze. Sight crosses it even so, given this leeway.
    /// `sign` is positive if sight goes the same way along both normals.
    #[inline(always)]
    pub fn leeway(&self, other: &Self, sign: f32) -> f32 {
        let is_flush = (self.normal.dot(other.normal) * sign > 0.999)
            & (other.normal.dot(self.seen_from(other)).abs() < HAIRLINE);
        if is_flush | self.is_hairline | other.is_hairline { 2.0 * GRAZE } else { 0.0 }
    }

    /// The height in front of `other`, as factors of this gate's x and y, and a constant.
    #[inline(always)]
    pub fn height_over(&self, other: &Self) -> Vec3 {
        let [x, y] = self.axes;
        Vec3::new(other.normal.dot(x), other.normal.dot(y), other.normal.dot(self.seen_from(other)))
    }

    #[inline(always)]
    pub fn outline<S: Simd>(&self, simd: S) -> Outline<S> {
        let [x, y] = self.corners;
        Outline { x: x.simd_into(simd), y: y.simd_into(simd), sides: self.sides }
    }

    #[inline(always)]
    pub fn bearings<S: Simd>(&self, simd: S) -> [f32x8<S>; 2] {
        [self.bearings[0].simd_into(simd), self.bearings[1].simd_into(simd)]
    }

    /// The least octagon that holds an outline.
    #[inline(always)]
    pub fn reach<S: Simd>(&self, outline: &Outline<S>) -> f32x8<S> {
        let [across, up] = self.bearings(outline.x.simd);
        let mut reach = across * outline.x[0] + up * outline.y[0];
        for corner in 1..8 {
            reach = reach.max(across * outline.x[corner] + up * outline.y[corner]);
        }
        reach
    }

    #[inline(always)]
    pub fn octagon<S: Simd>(&self, reach: f32x8<S>) -> Outline<S> {
        let (simd, next) = (reach.simd, reach.rotate_elements_left::<1>());
        let [[a, b], [c, d]] = &self.weights;
        Outline {
            x: reach * f32x8::from_slice(simd, a) + next * f32x8::from_slice(simd, b),
            y: reach * f32x8::from_slice(simd, c) + next * f32x8::from_slice(simd, d),
            sides: 8,
        }
    }
}

/// The normals of the longest edges, with the widest gaps between them halved until there are eight.
fn bearings(flat: &[DVec2]) -> [DVec2; 8] {
    let mut normals: Vec<_> = edges(flat).map(|(from, to)| (from - to).perp()).collect();
    normals.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    let mut chosen: Vec<DVec2> = Vec::with_capacity(8);
    for normal in normals.into_iter().filter_map(DVec2::try_normalize) {
        if chosen.len() < 6 && chosen.iter().all(|known| known.dot(normal) < DISTINCT) {
            chosen.push(normal);
        }
    }
    // This grows with the angle from one to the other, from 0 to 4.
    let turn = |from: DVec2, to: DVec2| {
        if from.perp_dot(to) > 0.0 { 1.0 - from.dot(to) } else { 3.0 + from.dot(to) }
    };
    let first = chosen[0];
    chosen[1..].sort_by(|&a, &b| turn(first, a).total_cmp(&turn(first, b)));
    while chosen.len() < 8 {
        let gaps = edges(&chosen).enumerate();
        let widest = gaps.max_by(|(_, a), (_, b)| turn(a.0, a.1).total_cmp(&turn(b.0, b.1)));
        let (at, (from, to)) = widest.expect("there is a bearing");
        chosen.insert(at + 1, (from - to).perp().try_normalize().unwrap_or(-from));
    }
    std::array::from_fn(|at| chosen[at])
}
