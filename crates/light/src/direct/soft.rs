//! Dirt, diffuse suns and area lights, from a sample at each corner of the luxels. What is out of
//! focus gets its other lights here too.

use drova_report::{Cancelled, Progress};
use fearless_simd::dispatch;
use glam::Vec2;

use super::{ROUGH_SKY, Usage, Worker, is_soft};
use crate::emitters::Gatherer;
use crate::grid::{Grid, Tile, lanes_of};
use crate::lanes::{Extent, LANES, Lanes, Mask, each_lane};
use crate::layers::{Layers, Received};
use crate::occluders::Receiver;
use crate::trace::{Rays, Sight};
use crate::{Job, Shading, Surface};

/// Units. Where luxels are wider than this, soft light is sampled up to so many times across each.
const WIDEST_STEP: f32 = 72.0;
const MOST_STEPS: f32 = 6.0;

/// What has been found at each sample of a surface.
struct Samples {
    /// What it counts for in its luxels.
    weights: Vec<f32>,
    /// The share of light that dirt leaves.
    shares: Vec<f32>,
    light: Layers,
    /// The area light at the last tile, which the next will have about as much of.
    guess: f32,
}

impl Worker<'_> {
    pub(super) fn add_soft_light(
        &mut self,
        number: usize,
        received: &mut Received,
        progress: Progress<'_>,
    ) -> Result<(), Cancelled> {
        let Job { scene, sampler, quality, .. } = self.job;
        let quality = if self.is_in_focus { quality } else { &self.sources.rough };
        let surface @ Surface { lattice, model, shading: Shading { channels, .. }, .. } =
            &scene.surfaces[number];
        let has_dirt = self.dirt.is_some() && surface.shading.takes_dirt && self.is_in_focus;
        let has_area_lights = channels & 1 != 0 && !self.sources.area_lights.is_empty();
        let has_lights =
            self.near.iter().any(|near| is_soft(&scene.lights[near.number], self.is_in_focus));
        if !(has_dirt || has_area_lights || has_lights) {
            return Ok(());
        }
        self.dirt.iter_mut().for_each(|dirt| dirt.face(surface.normal));

        let [_, across, down] = surface.frame().map(|step| step.length() as f32);
        let per_luxel = (Vec2::new(across, down) / WIDEST_STEP).ceil().min(Vec2::splat(MOST_STEPS));
        let grid = Grid::corners(lattice, quality.stride / per_luxel);
        let mut samples = Samples {
            weights: vec![1.0; grid.len()],
            shares: vec![1.0; grid.len()],
            light: Layers::new(grid.len()),
            guess: scene.tone.white() / 8.0,
        };
        for tile in grid.tiles() {
            progress.check()?;
            self.packets.clear();
            let extent = sampler.place(number, [lanes_of(&tile)].into_iter(), &mut self.packets);
            for lane in each_lane(self.packets[0].moved).take_while(|&lane| lane < tile.len()) {
                samples.weights[tile[lane].0] = scene.sampling.moved_weight;
            }
            if let Some(dirt) = self.dirt.as_mut().filter(|_| has_dirt) {
                let receiver = Receiver { model: *model, channels: *channels };
                let found = dirt.shares(&self.packets[0], extent, receiver);
                tile.iter().zip(found.0).for_each(|(&(at, _), share)| samples.shares[at] = share);
            }
            self.add_soft_lights(surface, &tile, extent, &mut samples);
            if has_area_lights {
                self.add_area_light(
                    Job { quality, ..self.job },
                    number,
                    &tile,
                    extent,
                    &mut samples,
                );
            }
        }

        if has_dirt {
            received.dirt = grid.luxel_means(lattice, &samples.shares, &samples.weights).collect();
        }
        for layer in &samples.light.all {
            let means = grid.luxel_means(lattice, &layer.luxels, &samples.weights);
            let luxels = received.direct.entry(layer.style);
            luxels.iter_mut().zip(means).for_each(|(luxel, mean)| *luxel += mean);
        }
        Ok(())
    }

    fn add_soft_lights(
        &mut self,
        surface: &Surface,
        tile: &Tile,
        extent: Extent,
        samples: &mut Samples,
    ) {
        let Job { scene, occluders, .. } = self.job;
        for near in &mut self.near {
            let light = &scene.lights[near.number];
            if !is_soft(light, self.is_in_focus) || !light.reaches(extent, self.sources.least) {
                continue;
            }
            let receiver = Receiver { model: surface.model, channels: light.shadow_channels };
            let rays = Rays { from: &self.packets, extent, to: light.source.target(), receiver };
            let mut sights = [Sight::new(Mask::MAX >> (LANES - tile.len()))];
            near.usage.packets += 1;
            if !self.gathering.tracer.trace(&rays, &mut sights, &mut self.blockers[near.number]) {
                continue;
            }
            near.usage.is_seen = true;
            let strength = dispatch!(occluders.instructions, simd => {
                Lanes::store(light.strength(simd, &self.packets[0], surface.shading.is_two_sided))
            });
            let ([sight], layer) = (sights, samples.light.entry(light.style));
            let is_thinned = !self.is_in_focus && light.source.is_diffuse();
            let whole = light.colour * if is_thinned { ROUGH_SKY as f32 } else { 1.0 };
            for lane in each_lane(sight.open) {
                let colour = sight.filtered(lane, whole);
                let (at, _) = tile[lane];
                let share = if light.takes_dirt { samples.shares[at] } else { 1.0 };
                layer[at] += colour * (strength.0[lane] * share);
            }
        }
    }

    fn add_area_light(
        &mut self,
        job: Job<'_>,
        number: usize,
        tile: &Tile,
        extent: Extent,
        samples: &mut Samples,
    ) {
        let gatherer = Gatherer::new(job, number, &self.packets[0], extent, &self.seen);
        for (style, emitters) in &self.sources.area_lights {
            let total = self.gathering.light(job, emitters, &gatherer, 0.0, samples.guess);
            samples.guess = total.get(0).max_element().max(samples.guess / 4.0);
            for transfer in &self.gathering.transfers {
                let owner = emitters.all[transfer.emitter].owner;
                self.sources.note(owner, Usage { packets: 1, is_seen: true });
            }
            if !self.gathering.transfers.is_empty() {
                let layer = samples.light.entry(*style);
                for (lane, &(at, _)) in tile.iter().enumerate() {
                    layer[at] += total.get(lane) * samples.shares[at];
                }
            }
        }
    }
}
