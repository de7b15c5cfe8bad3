//! Whose light falls straight on each surface, and how strongly.

use std::collections::BTreeMap;

use drova_report::{Cancelled, Progress};
use fearless_simd::dispatch;
use glam::Vec3;
use rayon::prelude::*;

use super::{Sources, Usage, Worker, usage_by_owner};
use crate::emitters::Gatherer;
use crate::grid::{Grid, lanes_of};
use crate::lanes::{Extent, LANES, Lanes, Mask, each_lane};
use crate::occluders::{Occluders, Receiver};
use crate::samples::Sampler;
use crate::trace::{Rays, Sight};
use crate::{Job, Quality, Scene};

/// What a bake's direct light is made of.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// For each surface, the owners whose light shows on it, each with the highest level that it
    /// would give by itself.
    pub surfaces: Vec<Vec<(usize, u8)>>,
    /// For each owner, as in a bake.
    pub usage: Vec<Usage>,
}

/// For each owner, its light at the samples of one packet.
type Arrivals = BTreeMap<usize, [Vec3; LANES]>;

/// Lights a scene without dirt or bounces, and keeps each owner's light apart.
pub fn reach(
    mut scene: Scene<'_>,
    quality: &Quality,
    progress: Progress<'_>,
) -> Result<Reach, Cancelled> {
    scene.dirt = None;
    let scene = &scene;
    let occluders = &Occluders::new(scene, quality.instructions);
    let in_focus = &quality.in_focus(&scene.surfaces);
    let sampler = &Sampler::new(&scene.surfaces, in_focus, scene.sampling, occluders);
    let job = Job { scene, quality, occluders, sampler, in_focus };
    let (sources, count) = (Sources::new(job), scene.surfaces.len());
    let survey = |worker: &mut Worker<'_>, number: usize| {
        // This counts the rays of a real bake, and finds the few lights that are worth measuring.
        worker.light(number, progress)?;
        progress.part(1, count).finish();
        Ok(worker.peaks(number))
    };
    let all = (0..count).into_par_iter();
    let surfaces = all.map_init(|| Worker::new(job, &sources), survey).collect::<Result<_, _>>()?;
    Ok(Reach { surfaces, usage: usage_by_owner(scene, &sources.into_usage()) })
}

impl Worker<'_> {
    /// Takes one sample in each luxel of the surface that was just lit.
    fn peaks(&mut self, number: usize) -> Vec<(usize, u8)> {
        let Job { scene, sampler, .. } = self.job;
        let mut peaks = BTreeMap::<_, Vec3>::new();
        for tile in Grid::luxels(&scene.surfaces[number].lattice).tiles() {
            self.packets.clear();
            let extent = sampler.place(number, [lanes_of(&tile)].into_iter(), &mut self.packets);
            let mut arrivals = Arrivals::new();
            self.add_lights(number, extent, &mut arrivals);
            self.add_area_lights(number, extent, &mut arrivals);
            for (owner, samples) in arrivals {
                let peak = peaks.entry(owner).or_default();
                *peak = samples.into_iter().fold(*peak, Vec3::max);
            }
        }
        let level = |light| scene.tone.level(light).max_element().round() as u8;
        let levels = peaks.into_iter().map(|(owner, peak)| (owner, level(peak)));
        levels.filter(|&(_, level)| level > 0).collect()
    }

    fn add_lights(&mut self, number: usize, extent: Extent, arrivals: &mut Arrivals) {
        let Job { scene, occluders, .. } = self.job;
        let surface = &scene.surfaces[number];
        for near in self.near.iter().filter(|near| near.usage.is_seen) {
            let light = &scene.lights[near.number];
            let receiver = Receiver { model: surface.model, channels: light.shadow_channels };
            let rays = Rays { from: &self.packets, extent, to: light.source.target(), receiver };
            let mut sights = [Sight::new(Mask::MAX)];
            if !self.gathering.tracer.trace(&rays, &mut sights, &mut self.blockers[near.number]) {
                continue;
            }
            let strength = dispatch!(occluders.instructions, simd => {
                Lanes::store(light.strength(simd, &self.packets[0], surface.shading.is_two_sided))
            });
            let ([sight], samples) = (sights, arrivals.entry(light.owner).or_default());
            for lane in each_lane(sight.open) {
                samples[lane] += sight.filtered(lane, light.colour) * strength.0[lane];
            }
        }
    }

    fn add_area_lights(&mut self, number: usize, extent: Extent, arrivals: &mut Arrivals) {
        let Job { scene, quality, .. } = self.job;
        if scene.surfaces[number].shading.channels & 1 == 0 {
            return;
        }
        let gatherer = Gatherer::new(self.job, number, &self.packets[0], extent, &self.seen);
        let weak = scene.tone.step_at(scene.tone.white() / 8.0) * quality.weak_light;
        for (_, emitters) in &self.sources.area_lights {
            self.gathering.gather(emitters, &gatherer, weak);
            for transfer in &self.gathering.transfers {
                let light = &emitters.all[transfer.emitter];
                let owner = scene.area_lights[light.owner - scene.lights.len()].owner;
                let samples = arrivals.entry(owner).or_default();
                for (sample, share) in samples.iter_mut().zip(transfer.shares.0) {
                    *sample += light.power * transfer.tint * share;
                }
            }
        }
    }
}
