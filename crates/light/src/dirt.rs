//! Ambient occlusion, from how far 48 rays get. Their directions are the same all over a surface, so
//! whether one meets a quad comes down to four comparisons with numbers that belong to the sample.

use std::f64::consts::TAU;

use drova_geom::DVec3;
use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::Vec3;

use crate::lanes::{Extent, LANES, Lanes, Mask, Points, bits, each_lane, from_bits};
use crate::occluders::{Occluders, Quad, Receiver, edge};
use crate::samples::Packet;
use crate::tolerance::TINY;
use crate::{Dirt, Mapping, Material};

/// Each has a ray in each lane.
const RINGS: usize = 3;

/// One thread's memory for dirt.
pub(crate) struct DirtTracer<'a> {
    dirt: Dirt,
    occluders: &'a Occluders<'a>,
    /// The rays about the Z axis, and about the normal of the surface in hand.
    upright: [[DVec3; LANES]; RINGS],
    rays: [Points; RINGS],
    /// The box that those stay in, about their start.
    reach: Extent,
    pending: Vec<u32>,
    near: Vec<u32>,
}

impl<'a> DirtTracer<'a> {
    pub fn new(dirt: Dirt, occluders: &'a Occluders<'a>) -> Self {
        let ray = |ring: usize, lane: usize| {
            let (out, up) =
                libm::sincos(dirt.angle.to_radians() * (ring as f64 + 0.5) / RINGS as f64);
            let (y, x) = libm::sincos(TAU * lane as f64 / LANES as f64);
            DVec3::new(x * out, y * out, up)
        };
        let upright = std::array::from_fn(|ring| std::array::from_fn(|lane| ray(ring, lane)));
        let (rays, reach, pending, near) = Default::default();
        Self { dirt, occluders, upright, rays, reach, pending, near }
    }

    /// Turns the rays to a surface.
    pub fn face(&mut self, normal: DVec3) {
        let (across, down) = normal.any_orthonormal_pair();
        let (mut low, mut high) = (Vec3::ZERO, Vec3::ZERO);
        for (ring, rays) in self.upright.iter().zip(&mut self.rays) {
            for (lane, ray) in ring.iter().enumerate() {
                let ray = (across * ray.x + down * ray.y + normal * ray.z).as_vec3();
                rays.set(lane, ray);
                (low, high) = (low.min(ray), high.max(ray));
            }
        }
        self.reach = Extent::between(low * self.dirt.depth, high * self.dirt.depth);
    }

    /// The share of light that is left at each sample of a packet, which is in this box.
    pub fn shares(&mut self, packet: &Packet, extent: Extent, receiver: Receiver) -> Lanes {
        let Extent { centre, half } = self.reach;
        let region = Extent { centre: extent.centre + centre, half: extent.half + half };
        self.occluders.near(region, &mut self.pending, &mut self.near);
        let open =
            dispatch!(self.occluders.instructions, simd => self.openness(simd, packet, receiver));
        let Dirt { gain, scale, .. } = self.dirt;
        Lanes(open.0.map(|open| {
            let occlusion = (1.0 - open).max(0.0);
            let occlusion = if gain == 1.0 { occlusion } else { libm::powf(occlusion, gain) };
            1.0 - (occlusion * scale).min(1.0)
        }))
    }

    /// The mean length of each sample's rays, as a share of the depth.
    #[inline(always)]
    fn openness<S: Simd>(&self, simd: S, packet: &Packet, receiver: Receiver) -> Lanes {
        let depth = self.dirt.depth;
        let mut lengths = [[Lanes([depth; LANES]); RINGS]; LANES];
        for &quad in &self.near {
            let quad = &self.occluders.quads[quad as usize];
            let fence = match self.occluders.material(quad) {
                _ if !quad.shades(receiver) => continue,
                Material::Sky | Material::Glass(..) | Material::Filter(_) => continue,
                Material::Fence(mapping) => Some(mapping),
                Material::Opaque => None,
            };
            self.shorten(simd, quad, fence, packet, &mut lengths);
        }
        let mut open = Lanes::default();
        for (open, [first, second, third]) in open.0.iter_mut().zip(&lengths) {
            let sum = (first.load(simd) + second.load(simd) + third.load(simd)).reduce_sum();
            *open = sum / (depth * (RINGS * LANES) as f32);
        }
        open
    }

    /// Ends at a quad the rays that meet its front.
    #[inline(always)]
    fn shorten<S: Simd>(
        &self,
        simd: S,
        quad: &Quad,
        fence: Option<&Mapping>,
        packet: &Packet,
        lengths: &mut [[Lanes; RINGS]; LANES],
    ) {
        let (points, zero) = (packet.position.load(simd), f32x16::splat(simd, 0.0));
        let above = points.height(quad.plane);
        let (mut outside, mut furthest) = ([zero; 4], zero);
        for (side, outside) in outside.iter_mut().enumerate() {
            *outside = points.height(edge(&quad.edges, side));
            furthest = furthest.max(*outside);
        }
        let is_near =
            (above * above + furthest * furthest).simd_lt(self.dirt.depth * self.dirt.depth);
        let samples = bits(is_near & above.simd_gt(0.0));
        if samples == 0 {
            return;
        }
        // For each unit of height that a ray loses: how far it goes, and how far out past each edge.
        let (mut run, mut drift) = ([zero; RINGS], [[zero; 4]; RINGS]);
        for ring in 0..RINGS {
            let rays = self.rays[ring].load(simd);
            run[ring] = rays.along(-quad.plane.truncate()).max(TINY).recip();
            for (side, drift) in drift[ring].iter_mut().enumerate() {
                *drift = rays.along(edge(&quad.edges, side).truncate()) * run[ring];
            }
        }
        let (mut room, inverse) = ([Lanes::default(); 4], -above.max(TINY).recip());
        for side in 0..4 {
            room[side] = Lanes::store(outside[side] * inverse);
        }
        let (above, never) = (Lanes::store(above), f32x16::splat(simd, f32::INFINITY));
        for sample in each_lane(samples) {
            for ring in 0..RINGS {
                let (old, new) = (lengths[sample][ring].load(simd), run[ring] * above.0[sample]);
                let mut meets = new.simd_lt(old);
                for side in 0..4 {
                    meets &= drift[ring][side].simd_le(room[side].0[sample]);
                }
                if let Some(mapping) = fence {
                    let (from, new) = (packet.position.get(sample), Lanes::store(new));
                    meets =
                        from_bits(simd, self.solid_texels(mapping, from, ring, &new, bits(meets)));
                }
                // Choosing between `new` and `old` compiles to a masked store, which is several times
                // slower on AMD's processors with AVX2.
                lengths[sample][ring] = Lanes::store(old.min(meets.select(new, never)));
            }
        }
    }

    /// Those of some rays of a ring that do not end in a hole.
    #[inline(never)]
    fn solid_texels(
        &self,
        fence: &Mapping,
        from: Vec3,
        ring: usize,
        lengths: &Lanes,
        rays: Mask,
    ) -> Mask {
        let end = |ray: usize| from + self.rays[ring].get(ray) * lengths.0[ray];
        let solid = each_lane(rays).filter(|&ray| self.occluders.texel(fence, end(ray)).is_some());
        solid.fold(0, |all, ray| all | 1 << ray)
    }
}
