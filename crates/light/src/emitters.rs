//! Gathers light from many small faces: area lights, and the patches that bounce light.
//!
//! Most of them give a packet very little. Each of those is traced only with a chance in
//! proportion to what it might give, and then counts for that much more. The dice are thrown once
//! for each emitter, so packets that are close together choose alike and no noise shows between them.

use std::ops::Range;

use fearless_simd::{dispatch, f32x16, prelude::*};
use fixedbitset::FixedBitSet;
use glam::Vec3;

use crate::area::{least_cosine, softened};
use crate::lanes::{Extent, LANES, Lanes, Points, Wide, bits, each_lane, from_bits};
use crate::occluders::{Occluders, Receiver};
use crate::samples::Packet;
use crate::tolerance::NEAREST_LIGHT;
use crate::trace::{Rays, Sight, Tracer};
use crate::{AreaLight, Job, Spread, Visibility};

/// 2^32 over the golden ratio, whose multiples spread evenly over any run of emitters.
const GOLDEN: u32 = 0x9E37_79B9;
/// The same from the root of two, for gatherers.
const ROOT_TWO: u32 = 0x6A09_E667;

/// Area lights, by the cells that they are in.
pub(crate) struct Emitters {
    pub all: Vec<AreaLight>,
    spread: Spread,
    batches: Vec<Batch>,
    by_cell: Vec<Range<usize>>,
}

/// Spare lanes have no power.
#[derive(Default)]
struct Batch {
    position: Points,
    normal: Points,
    power: Lanes,
    /// How far its light comes from its middle.
    radius: Lanes,
    /// From 0 to 1. It is traced if its chance is above this.
    dice: Lanes,
    first: usize,
}

/// A packet that gathers light.
pub(crate) struct Gatherer<'a> {
    packet: &'a Packet,
    extent: Extent,
    /// The way that its surface faces.
    normal: Vec3,
    is_flat: bool,
    is_two_sided: bool,
    receiver: Receiver,
    /// The cells that it may see.
    seen: &'a FixedBitSet,
    /// What is added to the dice, from 0 to 1.
    shift: f32,
}

/// The share of an emitter's power that each sample of a packet gets.
pub(crate) struct Transfer {
    pub emitter: usize,
    pub shares: Lanes,
    /// What glass leaves of it.
    pub tint: Vec3,
}

/// One thread's memory for gathering.
pub(crate) struct Gathering<'a> {
    pub tracer: Tracer<'a>,
    /// Each emitter to trace, and how many it stands for.
    chosen: Vec<(usize, f32)>,
    pub transfers: Vec<Transfer>,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        job: Job<'_>,
        number: usize,
        packet: &'a Packet,
        extent: Extent,
        seen: &'a FixedBitSet,
    ) -> Self {
        let surface = &job.scene.surfaces[number];
        Self {
            packet,
            extent,
            normal: surface.normal.as_vec3(),
            is_flat: job.sampler.is_flat(number),
            is_two_sided: surface.shading.is_two_sided,
            receiver: Receiver { model: surface.model, channels: 1 },
            seen,
            shift: 0.0,
        }
    }

    /// One that takes light from every side.
    pub fn in_the_open(
        packet: &'a Packet,
        extent: Extent,
        model: u32,
        seen: &'a FixedBitSet,
    ) -> Self {
        let (normal, receiver) = (Vec3::ZERO, Receiver { model, channels: 1 });
        Self {
            packet,
            extent,
            normal,
            is_flat: false,
            is_two_sided: true,
            receiver,
            seen,
            shift: 0.0,
        }
    }

    /// With dice of its own. Over many bounces, an emitter that all chose alike would gain or lose light.
    pub fn numbered(self, number: usize) -> Self {
        Self { shift: (number as u32).wrapping_mul(ROOT_TWO) as f32 / u32::MAX as f32, ..self }
    }
}

impl Emitters {
    pub fn new(
        lights: impl Iterator<Item = AreaLight>,
        spread: Spread,
        visibility: &Visibility<'_>,
    ) -> Self {
        let lights = lights.filter(|light| light.power.max_element() > 0.0);
        let mut lights: Vec<_> =
            lights.map(|light| ((visibility.cell_at)(light.position.as_dvec3()), light)).collect();
        lights.sort_by_key(|&(cell, _)| cell);
        let (mut batches, mut by_cell, mut first) =
            (Vec::new(), vec![0..0; visibility.sets.len()], 0);
        for in_cell in lights.chunk_by(|a, b| a.0 == b.0) {
            by_cell[in_cell[0].0] = batches.len()..batches.len() + in_cell.len().div_ceil(LANES);
            for some in in_cell.chunks(LANES) {
                let mut batch = Batch { first, ..Batch::default() };
                for (lane, (_, light)) in some.iter().enumerate() {
                    batch.position.set(lane, light.position);
                    batch.normal.set(lane, light.normal);
                    batch.power.0[lane] = light.power.max_element();
                    batch.radius.0[lane] = light.radius(spread);
                    let dice = ((first + lane + 1) as u32).wrapping_mul(GOLDEN);
                    batch.dice.0[lane] = dice as f32 / u32::MAX as f32;
                }
                batches.push(batch);
                first += some.len();
            }
        }
        Self { all: lights.into_iter().map(|(_, light)| light).collect(), spread, batches, by_cell }
    }

    #[inline(always)]
    fn choose<S: Simd>(
        &self,
        simd: S,
        gatherer: &Gatherer<'_>,
        weak: f32,
        chosen: &mut Vec<(usize, f32)>,
    ) {
        let (Extent { centre, half }, (nearest, angle_scale)) =
            (gatherer.extent, self.spread.as_point());
        let (radius, bend) = (half.length(), if gatherer.is_flat { 0.0 } else { 0.5 });
        // The middle of a slanted surface's box need not be on it.
        let sample = gatherer.packet.position.get(0);
        let sunk = if gatherer.is_flat { gatherer.normal.dot(centre - sample) } else { 0.0 };
        chosen.clear();
        for cell in gatherer.seen.ones() {
            for batch in &self.batches[self.by_cell[cell].clone()] {
                let way = batch.position.load(simd) - Wide::splat(simd, centre);
                let (normal, distance) = (batch.normal.load(simd), way.dot(way).sqrt());
                let (inverse, size) =
                    (distance.max(NEAREST_LIGHT).recip(), batch.radius.load(simd));
                let leaving = (normal.abs().along(half) - normal.dot(way)) * inverse;
                let mut arriving = (way.along(gatherer.normal) + sunk + size) * inverse + bend;
                if gatherer.is_two_sided {
                    arriving = f32x16::splat(simd, 1.0);
                }
                let near = (distance - size - radius * 0.5).max(nearest);
                let cosines = softened(leaving.min(1.0), angle_scale)
                    * softened(arriving.min(1.0), angle_scale);
                let chance = batch.power.load(simd) * cosines / (near * near * weak);
                let dice = batch.dice.load(simd) + gatherer.shift;
                let is_chosen = chance.simd_gt(dice.simd_gt(1.0).select(dice - 1.0, dice))
                    & leaving.min(arriving).simd_gt(least_cosine(angle_scale));
                let chance = Lanes::store(chance);
                for lane in each_lane(bits(is_chosen)) {
                    chosen.push((batch.first + lane, chance.0[lane].min(1.0).recip()));
                }
            }
        }
    }
}

impl<'a> Gathering<'a> {
    pub fn new(occluders: &'a Occluders<'a>) -> Self {
        Self { tracer: Tracer::new(occluders), chosen: Vec::new(), transfers: Vec::new() }
    }

    /// The light at each sample of a packet, which has `known` light besides. Where the tone curve is
    /// steep in the dark, it starts from a guess at the total, and looks again if that was too high.
    pub fn light(
        &mut self,
        job: Job<'_>,
        emitters: &Emitters,
        gatherer: &Gatherer<'_>,
        known: f32,
        guess: f32,
    ) -> Points {
        let mut step = job.scene.tone.step_at(guess);
        loop {
            self.gather(emitters, gatherer, step * job.quality.weak_light);
            let total = self.total(emitters);
            let mean =
                (0..LANES).map(|lane| total.get(lane).max_element()).sum::<f32>() / LANES as f32;
            let finer = job.scene.tone.step_at(known + mean);
            if finer > step / 2.0 {
                return total;
            }
            step = finer.max(step / 4.0);
        }
    }

    /// Makes [`Self::transfers`] those of the emitters that light a packet. Those that give less than
    /// `weak` are traced only by chance.
    pub fn gather(&mut self, emitters: &Emitters, gatherer: &Gatherer<'_>, weak: f32) {
        dispatch!(self.tracer.occluders.instructions, simd => self.gather_with(simd, emitters, gatherer, weak));
    }

    #[inline(always)]
    fn gather_with<S: Simd>(
        &mut self,
        simd: S,
        emitters: &Emitters,
        gatherer: &Gatherer<'_>,
        weak: f32,
    ) {
        emitters.choose(simd, gatherer, weak, &mut self.chosen);
        self.transfers.clear();
        let Gatherer { packet, extent, receiver, .. } = *gatherer;
        let mut blocker = u32::MAX;
        for &(emitter, count) in &self.chosen {
            let light = &emitters.all[emitter];
            let (shares, facing) =
                light.shares(simd, emitters.spread, (packet, extent), gatherer.is_two_sided);
            let rays = Rays {
                from: std::slice::from_ref(packet),
                extent,
                to: light.position.extend(1.0),
                receiver,
            };
            let mut sights = [Sight::new(facing)];
            if facing != 0 && self.tracer.trace_with(simd, &rays, &mut sights, &mut blocker) {
                let [Sight { open, tinted, tint }] = sights;
                let shares = from_bits(simd, open).select(shares * count, f32x16::splat(simd, 0.0));
                let behind_glass = (open & tinted).count_ones() as f32 / open.count_ones() as f32;
                let tint = Vec3::ONE.lerp(tint, behind_glass);
                self.transfers.push(Transfer { emitter, shares: Lanes::store(shares), tint });
            }
        }
    }

    /// The light that the transfers bring to each sample.
    fn total(&self, emitters: &Emitters) -> Points {
        dispatch!(self.tracer.occluders.instructions, simd => {
            let mut total = Wide::splat(simd, Vec3::ZERO);
            for Transfer { emitter, shares, tint } in &self.transfers {
                total = total + Wide::scaled(emitters.all[*emitter].power * tint, shares.load(simd));
            }
            total.store()
        })
    }
}
