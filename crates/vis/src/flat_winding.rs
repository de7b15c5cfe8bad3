//! A portal's winding in two-dimensional coordinates of its own, and octagons that bound its parts.

use std::array::from_fn;
use std::cmp::Reverse;

use drova_geom::{DVec2, DVec3, Vec3, centre, edges};
use fearless_simd::{Simd, f32x8, prelude::*};

use crate::simd_winding::SimdWinding;
use crate::tolerance::{DISTINCT_NORMALS, ON_EPSILON, PARALLEL, SLIVER_MARGIN, SLIVER_WIDTH};

/// A convex part of a winding, as the offset of its side along each of the eight edge normals.
pub(crate) type Octagon = [f32; 8];

#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct FlatWinding {
    /// The corners, in flat coordinates. The last is repeated to fill the lanes.
    corners: [[f32; 8]; 2],
    /// The outward normals of its octagons, anticlockwise. They include its longest edges' own.
    edge_normals: [[f32; 8]; 2],
    /// For x and for y, the factors that turn two neighbouring offsets into the corner between.
    weights: [[[f32; 8]; 2]; 2],
    pub whole: Octagon,
    /// A whole-numbered point close by. Differences of two are exact, however far out they are.
    pub anchor: Vec3,
    /// From the anchor to the flat origin.
    pub origin: Vec3,
    pub axes: [Vec3; 2],
    /// Towards the front.
    pub normal: Vec3,
    sides: usize,
    pub is_sliver: bool,
}

impl FlatWinding {
    /// `None` if the polygon has no area.
    pub fn new(points: &[DVec3]) -> Option<Self> {
        let centre = centre(points);
        let normal: DVec3 = edges(points).map(|(a, b)| (a - centre).cross(b - centre)).sum();
        let normal = normal.try_normalize()?;
        let across = DVec3::AXES[normal.abs().min_position()].cross(normal).normalize();
        let axes = [across, normal.cross(across)];
        let flatten = |&point: &DVec3| DVec2::from(axes.map(|axis| axis.dot(point - centre)));
        let flat: Vec<_> = points.iter().map(flatten).collect();
        let edge_normals = edge_normals(&flat);
        let offsets =
            edge_normals.map(|out| flat.iter().map(|&at| out.dot(at)).fold(f64::MIN, f64::max));
        let weights: [[DVec2; 2]; 8] = from_fn(|at| {
            let (own, next) = (edge_normals[at], edge_normals[(at + 1) % 8]);
            [-next.perp(), own.perp()].map(|weight| weight / own.perp_dot(next))
        });
        let corners: [DVec2; 8] = from_fn(|at| match flat.len() {
            ..=8 => flat[at.min(flat.len() - 1)],
            _ => weights[at][0] * offsets[at] + weights[at][1] * offsets[(at + 1) % 8],
        });
        let lanes = |all: [DVec2; 8]| [0, 1].map(|axis| all.map(|each| each[axis] as f32));
        Some(Self {
            corners: lanes(corners),
            edge_normals: lanes(edge_normals),
            weights: [0, 1].map(|axis| [0, 1].map(|term| weights.map(|at| at[term][axis] as f32))),
            whole: offsets.map(|offset| offset as f32),
            anchor: centre.round().as_vec3(),
            origin: (centre - centre.round()).as_vec3(),
            axes: axes.map(|axis| axis.as_vec3()),
            normal: normal.as_vec3(),
            sides: flat.len().min(8),
            is_sliver: offsets.iter().any(|&offset| offset < f64::from(SLIVER_WIDTH) / 2.0),
        })
    }

    /// Its flat origin, measured from that of `other`.
    #[inline(always)]
    pub fn origin_in(&self, other: &Self) -> Vec3 {
        (self.anchor - other.anchor) + (self.origin - other.origin)
    }

    /// Its key in a queue that takes the nearest to a source first. The low half is `index`.
    #[inline(always)]
    pub fn queue_key(&self, source: &Self, index: u32) -> Reverse<u64> {
        let distance = self.origin_in(source).length_squared();
        Reverse(u64::from(distance.to_bits()) << 32 | u64::from(index))
    }

    /// Its corners in the flat coordinates of `other`, and their heights over it.
    pub fn corners_in(&self, other: &Self) -> impl Iterator<Item = Vec3> + use<> {
        let ([xs, ys], [u, v], origin) = (self.corners, self.axes, self.origin_in(other));
        let frame = [other.axes[0], other.axes[1], other.normal];
        (0..self.sides)
            .map(move |at| frame.map(|axis| axis.dot(origin + u * xs[at] + v * ys[at])).into())
    }

    /// Widens [`Self::whole`] to hold another winding on its plane.
    pub fn widen(&mut self, other: &Self) {
        for corner in other.corners_in(self) {
            let [xs, ys] = self.edge_normals;
            self.whole = from_fn(|at| self.whole[at].max(xs[at] * corner.x + ys[at] * corner.y));
        }
    }

    #[inline(always)]
    pub fn is_filled_by<S: Simd>(&self, octagon: f32x8<S>) -> bool {
        (octagon + ON_EPSILON).simd_ge(f32x8::simd_from(octagon.simd, self.whole)).all_true()
    }

    /// Terms that add up to twice the area of an octagon.
    #[inline(always)]
    pub fn area_terms<S: Simd>(&self, octagon: f32x8<S>) -> f32x8<S> {
        let SimdWinding { x, y, .. } = self.corners_of(octagon);
        x * y.rotate_elements_left::<1>() - y * x.rotate_elements_left::<1>()
    }

    /// How far to move planes out, if either portal or the cell between them is a sliver.
    /// `sign` is positive if sight goes the same way along both normals.
    #[inline(always)]
    pub fn margin(&self, other: &Self, sign: f32) -> f32 {
        let is_thin_cell = (self.normal.dot(other.normal) * sign > PARALLEL)
            & (other.normal.dot(self.origin_in(other)).abs() < SLIVER_WIDTH);
        if is_thin_cell | self.is_sliver | other.is_sliver { SLIVER_MARGIN } else { 0.0 }
    }

    /// The height in front of `other`, as factors of this winding's x and y, and a constant.
    #[inline(always)]
    pub fn height_over(&self, other: &Self) -> Vec3 {
        let [x, y] = self.axes;
        Vec3::new(other.normal.dot(x), other.normal.dot(y), other.normal.dot(self.origin_in(other)))
    }

    #[inline(always)]
    pub fn outline<S: Simd>(&self, simd: S) -> SimdWinding<S> {
        let [x, y] = self.corners;
        SimdWinding { x: x.simd_into(simd), y: y.simd_into(simd), sides: self.sides }
    }

    #[inline(always)]
    pub fn edge_normals<S: Simd>(&self, simd: S) -> [f32x8<S>; 2] {
        [self.edge_normals[0].simd_into(simd), self.edge_normals[1].simd_into(simd)]
    }

    /// The least octagon that holds a part.
    #[inline(always)]
    pub fn octagon_around<S: Simd>(&self, outline: &SimdWinding<S>) -> f32x8<S> {
        let [across, up] = self.edge_normals(outline.x.simd);
        let mut octagon = across * outline.x[0] + up * outline.y[0];
        for corner in 1..8 {
            octagon = octagon.max(across * outline.x[corner] + up * outline.y[corner]);
        }
        octagon
    }

    #[inline(always)]
    pub fn corners_of<S: Simd>(&self, octagon: f32x8<S>) -> SimdWinding<S> {
        let (simd, next) = (octagon.simd, octagon.rotate_elements_left::<1>());
        let [[a, b], [c, d]] = &self.weights;
        SimdWinding {
            x: octagon * f32x8::from_slice(simd, a) + next * f32x8::from_slice(simd, b),
            y: octagon * f32x8::from_slice(simd, c) + next * f32x8::from_slice(simd, d),
            sides: 8,
        }
    }
}

/// The normals of the longest edges, with the widest gaps between them halved until there are eight.
fn edge_normals(flat: &[DVec2]) -> [DVec2; 8] {
    let mut normals: Vec<_> = edges(flat).map(|(from, to)| (from - to).perp()).collect();
    normals.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    let mut chosen: Vec<DVec2> = Vec::with_capacity(8);
    for normal in normals.into_iter().filter_map(DVec2::try_normalize) {
        if chosen.len() < 6 && chosen.iter().all(|known| known.dot(normal) < DISTINCT_NORMALS) {
            chosen.push(normal);
        }
    }
    // A pseudo-angle: it grows with the angle from one to the other, from 0 to 4.
    let angle = |from: DVec2, to: DVec2| {
        if from.perp_dot(to) > 0.0 { 1.0 - from.dot(to) } else { 3.0 + from.dot(to) }
    };
    let first = chosen[0];
    chosen[1..].sort_by(|&a, &b| angle(first, a).total_cmp(&angle(first, b)));
    while chosen.len() < 8 {
        let gaps = edges(&chosen).enumerate();
        let widest = gaps.max_by(|(_, a), (_, b)| angle(a.0, a.1).total_cmp(&angle(b.0, b.1)));
        let (at, (from, to)) = widest.expect("there is a normal");
        chosen.insert(at + 1, (from - to).perp().try_normalize().unwrap_or(-from));
    }
    from_fn(|at| chosen[at])
}
