//! Area lights, and how much of their light falls on a sample.

use std::f32::consts::{FRAC_1_PI, PI};

use drova_geom::{DVec3, Vec3, edges};
use fearless_simd::{f32x16, prelude::*};

use crate::lanes::{Extent, Mask, Wide, bits};
use crate::outline::area;
use crate::samples::Packet;
use crate::tolerance::{GRAZING, NEAREST_LIGHT, SAMPLE_LIFT, TINY};

/// Within so many times its radius, the shape of an emitter matters.
const NEAR: f32 = 2.5;

/// A small face that gives light from its front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AreaLight {
    /// Its middle, a little off the face.
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
    /// Half of each side of a rectangle with its area and about its shape.
    pub(crate) half_sides: [Vec3; 2],
    /// The light that it gives head on, times the square of the distance.
    pub(crate) power: Vec3,
    pub(crate) style: u8,
    pub(crate) owner: usize,
}

/// How the light of an [`AreaLight`] spreads: by the cosine at each end, over the square of the
/// distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spread {
    /// From all over it, as in nature.
    Natural,
    /// From its middle.
    Point {
        /// Nearer than this, it gets no stronger.
        nearest: f32,
        /// How much each cosine matters, from 0 to 1.
        angle_scale: f32,
    },
}

impl Spread {
    /// The `nearest` and the `angle_scale` that are right from far away.
    pub(crate) fn as_point(self) -> (f32, f32) {
        match self {
            Self::Natural => (1.0, 1.0),
            Self::Point { nearest, angle_scale } => (nearest, angle_scale),
        }
    }
}

impl AreaLight {
    /// A convex polygon, each square unit of which has this power. It lights the layer of its
    /// `style`, and its cost counts to its `owner`.
    pub fn new(outline: &[DVec3], normal: DVec3, radiance: Vec3, style: u8, owner: usize) -> Self {
        let runs = edges(outline).map(|(from, to)| to - from);
        let along = runs
            .max_by_key(|run| run.length_squared().to_bits())
            .unwrap_or_default()
            .normalize_or_zero();
        let heights = outline.iter().map(|corner| corner.dot(along));
        let length = heights.clone().fold(f64::MIN, f64::max) - heights.fold(f64::MAX, f64::min);
        let (area, length) = (area(outline), length.max(NEAREST_LIGHT.into()));
        Self {
            position: (drova_geom::centroid(outline) + normal * SAMPLE_LIFT).as_vec3(),
            normal: normal.as_vec3(),
            half_sides: [along * length, normal.cross(along) * area / length]
                .map(|side| (side / 2.0).as_vec3()),
            power: radiance * area as f32,
            style,
            owner,
        }
    }

    /// How far from its middle its light may come from.
    pub(crate) fn radius(&self, spread: Spread) -> f32 {
        if matches!(spread, Spread::Natural) {
            (self.half_sides[0] + self.half_sides[1]).length()
        } else {
            0.0
        }
    }

    /// The share of its power that each sample of a packet in a box gets if nothing is in the way,
    /// and the samples that get any.
    #[inline(always)]
    pub(crate) fn shares<S: Simd>(
        &self,
        simd: S,
        spread: Spread,
        (packet, extent): (&Packet, Extent),
        is_two_sided: bool,
    ) -> (f32x16<S>, Mask) {
        let (way, normal) = (
            Wide::splat(simd, self.position) - packet.position.load(simd),
            packet.normal.load(simd),
        );
        let [across, down] = self.half_sides.map(Vec3::length_squared);
        let (area, is_natural) = (4.0 * (across * down).sqrt(), matches!(spread, Spread::Natural));
        if is_natural
            && !is_two_sided
            && extent.squared_distance(self.position) < NEAR * NEAR * (across + down)
        {
            let way = way - Wide::splat(simd, self.normal * SAMPLE_LIFT as f32);
            let shares = self.projected_angle(simd, way, normal) * area.max(TINY).recip();
            return (shares, bits(shares.min(way.along(-self.normal)).simd_gt(0.0)));
        }
        let ((nearest, angle_scale), squared) = (spread.as_point(), way.dot(way));
        let inverse = squared.sqrt().max(NEAREST_LIGHT).recip();
        let leaving = way.along(-self.normal) * inverse;
        let arriving =
            if is_two_sided { f32x16::splat(simd, 1.0) } else { way.dot(normal) * inverse };
        let cosines = softened(leaving, angle_scale) * softened(arriving, angle_scale);
        // A disc of its area is nearer the truth than a point.
        let disc = if is_natural { area * FRAC_1_PI } else { 0.0 };
        (
            cosines / (squared.max(nearest * nearest) + disc),
            bits(leaving.min(arriving).simd_gt(least_cosine(angle_scale))),
        )
    }

    /// Lambert's formula for the solid angle of its rectangle, weighted by the cosine at a sample.
    /// A corner that is below the sample's horizon is raised to it.
    #[inline(always)]
    fn projected_angle<S: Simd>(&self, simd: S, to_middle: Wide<S>, normal: Wide<S>) -> f32x16<S> {
        let ([a, b], mut corners) = (self.half_sides, [to_middle; 4]);
        for (corner, offset) in corners.iter_mut().zip([a + b, a - b, -a - b, b - a]) {
            let way = to_middle + Wide::splat(simd, offset);
            let way = way - normal * way.dot(normal).min(0.0);
            *corner = way * way.dot(way).sqrt().max(NEAREST_LIGHT).recip();
        }
        let mut sum = f32x16::splat(simd, 0.0);
        for at in 0..4 {
            let (from, to) = (corners[at], corners[(at + 1) % 4]);
            sum += from.cross(to).dot(normal) * angle_over_sine(from.dot(to));
        }
        sum.max(0.0) * 0.5
    }
}

/// Light that the angles do not wholly decide also runs along the plane of its own face.
#[inline(always)]
pub(crate) fn least_cosine(angle_scale: f32) -> f32 {
    if angle_scale < 1.0 { -GRAZING } else { 0.0 }
}

#[inline(always)]
pub(crate) fn softened<S: Simd>(cosine: f32x16<S>, angle_scale: f32) -> f32x16<S> {
    cosine * angle_scale + (1.0 - angle_scale)
}

/// From the angle's cosine, by formula 4.4.45 of Abramowitz and Stegun.
#[inline(always)]
fn angle_over_sine<S: Simd>(cosine: f32x16<S>) -> f32x16<S> {
    let x = cosine.abs().min(1.0 - 1e-6);
    let acute = ((x * -0.018_729_3 + 0.074_261) * x - 0.212_114_4) * x + 1.570_728_8;
    let obtuse = (-x + 1.0).sqrt().recip() * PI - acute;
    cosine.simd_lt(0.0).select(obtuse, acute) / (x + 1.0).sqrt()
}
