//! The light at points in the open, for what moves. Each source counts for as much as it gives the
//! side of a small cube that faces it best. There is no dirt there, and no least light.

use drova_geom::{Bounds, DVec3};
use drova_report::{Cancelled, Progress};
use fearless_simd::{dispatch, prelude::*};
use glam::Vec3;
use rayon::prelude::*;

use super::{Sources, Worker};
use crate::emitters::{Emitters, Gatherer, Transfer};
use crate::lanes::{Extent, LANES, Lanes, Mask, Wide, each_lane};
use crate::layers::Layers;
use crate::occluders::Receiver;
use crate::samples::Packet;
use crate::tolerance::NEAREST_LIGHT;
use crate::trace::{Rays, Sight};
use crate::{Job, Layer, Role};

/// The model of a probe, which is none of the scene's.
const NO_MODEL: u32 = u32::MAX;

/// For each group of the scene's probes, a layer for each style that reaches it.
pub(crate) fn light(
    job @ Job { scene, .. }: Job<'_>,
    bounced: &[(u8, Emitters)],
    progress: Progress<'_>,
) -> Result<Vec<Vec<Layer>>, Cancelled> {
    if scene.probes.is_empty() {
        return Ok(Vec::new());
    }
    let sources = Sources::new(job);
    let most = scene.surfaces.iter().map(|it| it.shading.maxlight).reduce(f32::max);
    let light = |worker: &mut Worker<'_>, group: &Vec<DVec3>| {
        progress.check()?;
        let mut layers = worker.light_probes(group, bounced);
        scene.tone.apply(&mut layers, most.unwrap_or(f32::INFINITY));
        Ok(layers.all)
    };
    scene.probes.par_iter().map_init(|| Worker::new(job, &sources), light).collect()
}

/// Up to a packet of probes.
struct Probes {
    packet: Packet,
    extent: Extent,
    /// Their places in their group.
    places: std::ops::Range<usize>,
}

impl Worker<'_> {
    fn light_probes(&mut self, group: &[DVec3], bounced: &[(u8, Emitters)]) -> Layers {
        let (visibility, mut layers) = (&self.job.scene.visibility, Layers::new(group.len()));
        for (first, points) in (0..).step_by(LANES).zip(group.chunks(LANES)) {
            let mut packet = Packet::default();
            self.seen.clear();
            for (lane, &point) in points.iter().cycle().take(LANES).enumerate() {
                packet.position.set(lane, point.as_vec3());
                self.seen.union_with(&visibility.sets[(visibility.cell_at)(point)]);
            }
            let extent = Extent::of(Bounds::around(points.iter().copied()));
            let probes = Probes { packet, extent, places: first..first + points.len() };
            for (style, emitters) in self.sources.area_lights.iter().chain(bounced) {
                self.add_emitters(&probes, emitters, *style, &mut layers);
            }
            self.add_points_and_suns(&probes, &mut layers);
        }
        let luxels = layers.all.iter_mut().flat_map(|layer| &mut layer.luxels);
        luxels.for_each(|light| *light = light.max(Vec3::ZERO));
        layers
    }

    fn add_points_and_suns(
        &mut self,
        Probes { packet, extent, places }: &Probes,
        layers: &mut Layers,
    ) {
        let (Job { scene, occluders, .. }, sources) = (self.job, self.sources);
        let points = self.seen.ones().flat_map(|cell| &sources.by_cell[cell]);
        for &number in points.chain(&sources.suns) {
            let light = &scene.lights[number];
            let colour = match light.role {
                _ if light.channels & 1 == 0 || !light.reaches(*extent, sources.least) => continue,
                Role::Raises => continue,
                Role::Adds => light.colour,
                Role::Subtracts => -light.colour,
            };
            let receiver = Receiver { model: NO_MODEL, channels: light.shadow_channels };
            let from = std::slice::from_ref(packet);
            let rays = Rays { from, extent: *extent, to: light.source.target(), receiver };
            let mut sights = [Sight::new(Mask::MAX >> (LANES - places.len()))];
            if !self.gathering.tracer.trace(&rays, &mut sights, &mut self.blockers[number]) {
                continue;
            }
            let strength = dispatch!(occluders.instructions, simd => {
                let [x, y, z] = Vec3::AXES.map(|axis| Wide::splat(simd, axis).store());
                let along = |normal| light.strength(simd, &Packet { normal, ..*packet }, true);
                Lanes::store(along(x).max(along(y)).max(along(z)))
            });
            let ([sight], layer) = (sights, layers.entry(light.style));
            for lane in each_lane(sight.open) {
                layer[places.start + lane] += sight.filtered(lane, colour) * strength.0[lane];
            }
        }
    }

    fn add_emitters(&mut self, probes: &Probes, all: &Emitters, style: u8, layers: &mut Layers) {
        let (Job { scene, quality, occluders, .. }, packet) = (self.job, &probes.packet);
        let gatherer = Gatherer::in_the_open(packet, probes.extent, NO_MODEL, &self.seen);
        let step = scene.tone.step_at(scene.tone.white() / 8.0);
        self.gathering.gather(all, &gatherer, step * quality.weak_light);
        if self.gathering.transfers.is_empty() {
            return;
        }
        let total = dispatch!(occluders.instructions, simd => {
            let mut total = Wide::splat(simd, Vec3::ZERO);
            for Transfer { emitter, shares, tint } in &self.gathering.transfers {
                let emitter = &all.all[*emitter];
                let way = Wide::splat(simd, emitter.position) - packet.position.load(simd);
                let (parts, length) = (way.abs(), way.dot(way).sqrt().max(NEAREST_LIGHT));
                let cosine = parts.x.max(parts.y).max(parts.z) / length;
                total = total + Wide::scaled(emitter.power * tint, shares.load(simd) * cosine);
            }
            total.store()
        });
        let lights = layers.entry(style)[probes.places.clone()].iter_mut();
        lights.enumerate().for_each(|(lane, light)| *light += total.get(lane));
    }
}
