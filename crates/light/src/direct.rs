//! Dirt, and the light that comes straight from a source.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use drova_geom::{Bounds, Plane};
use drova_report::{Cancelled, Progress};
use fearless_simd::{dispatch, f32x16, prelude::*};
use fixedbitset::FixedBitSet;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::dirt::DirtTracer;
use crate::emitters::{Emitters, Gatherer, Gathering};
use crate::grid::{Grid, Tile, lanes_of};
use crate::lanes::{Extent, LANES, Lanes, Mask, each_lane, equation, from_bits};
use crate::layers::{Layers, Received};
use crate::occluders::Receiver;
use crate::samples::Packet;
use crate::trace::{Rays, Sight};
use crate::{Job, Light, Role, Source, Surface};

/// Units. Where luxels are wider than this, soft light is sampled up to so many times across each.
const WIDEST_STEP: f32 = 72.0;
const MOST_STEPS: f32 = 6.0;

/// What the lights of one owner came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// How many packets of rays were traced to them, which is what their time goes with.
    pub packets: u64,
    /// Whether any of their light fell on a surface.
    pub is_seen: bool,
}

/// The scene's lights, sorted for finding those of a surface.
struct Sources {
    by_cell: Vec<Vec<usize>>,
    suns: Vec<usize>,
    /// For each style that has any.
    area_lights: Vec<(u8, Emitters)>,
    /// Less light than this shows nowhere.
    least: f32,
    usage: Vec<(AtomicU64, AtomicBool)>,
}

/// One thread's memory.
struct Worker<'a> {
    job: Job<'a>,
    sources: &'a Sources,
    gathering: Gathering<'a>,
    dirt: Option<DirtTracer<'a>>,
    /// For each light, the quad that last hid it.
    blockers: Vec<u32>,
    seen: FixedBitSet,
    /// The lights that may reach the surface in hand.
    near: Vec<NearLight>,
    packets: Vec<Packet>,
}

struct NearLight {
    number: usize,
    usage: Usage,
}

pub(crate) fn light(
    job: Job<'_>,
    progress: Progress<'_>,
) -> Result<(Vec<Received>, Vec<Usage>), Cancelled> {
    let (surfaces, sources) = (&job.scene.surfaces, Sources::new(job));
    let luxels = surfaces.iter().map(|surface| surface.lattice.len()).sum();
    let light = |worker: &mut Worker<'_>, number: usize| {
        let received = worker.light(number, progress)?;
        progress.part(surfaces[number].lattice.len(), luxels).finish();
        Ok(received)
    };
    let all = (0..surfaces.len()).into_par_iter();
    let received = all.map_init(|| Worker::new(job, &sources), light).collect::<Result<_, _>>()?;
    let usage = sources.usage.into_iter();
    let usage = usage.map(|(packets, is_seen)| Usage {
        packets: packets.into_inner(),
        is_seen: is_seen.into_inner(),
    });
    Ok((received, usage.collect()))
}

impl Sources {
    fn new(Job { scene, .. }: Job<'_>) -> Self {
        let (mut by_cell, mut suns) = (vec![Vec::new(); scene.visibility.sets.len()], Vec::new());
        for (number, light) in scene.lights.iter().enumerate() {
            match light.source {
                Source::Point { position, .. } => {
                    by_cell[(scene.visibility.cell_at)(position.as_dvec3())].push(number);
                }
                Source::Sun { .. } => suns.push(number),
            }
        }
        let mut styles: Vec<_> = scene.area_lights.iter().map(|light| light.style).collect();
        styles.sort_unstable();
        styles.dedup();
        let of_style = |style| {
            let lights = scene.area_lights.iter().copied().filter(|light| light.style == style);
            (style, Emitters::new(lights, scene.area_spread, &scene.visibility))
        };
        let area_lights = styles.into_iter().map(of_style).collect();
        Self {
            by_cell,
            suns,
            area_lights,
            least: scene.tone.least_light(),
            usage: (0..scene.owners).map(|_| <_>::default()).collect(),
        }
    }

    fn note(&self, owner: usize, Usage { packets, is_seen }: Usage) {
        self.usage[owner].0.fetch_add(packets, Relaxed);
        if is_seen {
            self.usage[owner].1.store(true, Relaxed);
        }
    }
}

impl<'a> Worker<'a> {
    fn new(job: Job<'a>, sources: &'a Sources) -> Self {
        Self {
            job,
            sources,
            gathering: Gathering::new(job.occluders),
            dirt: job.scene.dirt.map(|dirt| DirtTracer::new(dirt, job.occluders)),
            blockers: vec![u32::MAX; job.scene.lights.len()],
            seen: FixedBitSet::with_capacity(job.scene.visibility.sets.len()),
            near: Vec::new(),
            packets: Vec::new(),
        }
    }

    fn light(&mut self, number: usize, progress: Progress<'_>) -> Result<Received, Cancelled> {
        let surface = &self.job.scene.surfaces[number];
        let mut received = Received::new(surface.lattice.len());
        self.find_lights(number, surface);
        self.add_soft_light(number, &mut received, progress)?;
        if self.near.iter().any(|near| !self.job.scene.lights[near.number].source.is_diffuse()) {
            for tile in Grid::luxels(&surface.lattice).tiles() {
                progress.check()?;
                self.add_sharp_light(number, &tile, &mut received);
            }
        }
        for near in self.near.iter().filter(|near| near.usage.packets > 0) {
            self.sources.note(self.job.scene.lights[near.number].owner, near.usage);
        }
        Ok(received)
    }

    fn find_lights(&mut self, number: usize, surface: &Surface) {
        let (scene, sources) = (self.job.scene, self.sources);
        scene.visibility.seen_from(surface, &mut self.seen);
        let [_, across, down] = surface.frame();

        let bounds = Bounds::around(surface.outline.iter().copied().chain(surface.buried_at));
        let extent = Extent::of(bounds.grown(
            f64::from(1.0 + scene.sampling.footprint / 2.0) * (across.length() + down.length()),
        ));
        let plane = equation(Plane::through(surface.outline[0], surface.normal));
        let has_back = self.job.sampler.is_flat(number)
            && !surface.is_two_sided
            && surface.buried_at.is_none();
        let is_near = |&&light: &&usize| {
            let light = &scene.lights[light];
            light.channels & surface.channels != 0
                && (!has_back || light.source.faces(plane))
                && light.reaches(extent, sources.least)
        };
        let suns = sources.suns.iter().filter(|_| surface.sees_sky);
        let lights = self.seen.ones().flat_map(|cell| &sources.by_cell[cell]).chain(suns);
        let usage = Usage { packets: 0, is_seen: false };
        self.near.clear();
        self.near.extend(lights.filter(is_near).map(|&number| NearLight { number, usage }));
    }

    /// Dirt, diffuse suns and area lights, from a sample at each corner of the luxels.
    fn add_soft_light(
        &mut self,
        number: usize,
        received: &mut Received,
        progress: Progress<'_>,
    ) -> Result<(), Cancelled> {
        let Job { scene, sampler, quality, occluders } = self.job;
        let surface = &scene.surfaces[number];
        let mut dirt = self.dirt.as_mut().filter(|_| surface.takes_dirt);
        let area_lights =
            if surface.channels & 1 != 0 { &self.sources.area_lights[..] } else { &[] };
        let is_diffuse = |near: &NearLight| scene.lights[near.number].source.is_diffuse();
        if dirt.is_none() && area_lights.is_empty() && !self.near.iter().any(is_diffuse) {
            return Ok(());
        }
        dirt.iter_mut().for_each(|dirt| dirt.face(surface.normal));

        let [_, across, down] = surface.frame().map(|step| step.length() as f32);
        let per_luxel = (Vec2::new(across, down) / WIDEST_STEP).ceil().min(Vec2::splat(MOST_STEPS));
        let grid = Grid::corners(&surface.lattice, quality.stride / per_luxel);
        let mut weights = vec![1.0; grid.len()];
        let (mut shares, mut light) = (vec![1.0; grid.len()], Layers::new(grid.len()));
        let Surface { model, channels, is_two_sided, .. } = *surface;
        let mut guess = scene.tone.white() / 8.0;
        for tile in grid.tiles() {
            progress.check()?;
            self.packets.clear();
            let extent = sampler.place(number, [lanes_of(&tile)].into_iter(), &mut self.packets);
            let packet = &self.packets[0];
            for lane in each_lane(packet.moved).take_while(|&lane| lane < tile.len()) {
                weights[tile[lane].0] = scene.sampling.moved_weight;
            }
            if let Some(dirt) = &mut dirt {
                let found = dirt.shares(packet, extent, Receiver { model, channels });
                tile.iter().zip(found.0).for_each(|(&(point, _), share)| shares[point] = share);
            }
            for near in self.near.iter_mut().filter(|near| is_diffuse(near)) {
                let sun = &scene.lights[near.number];
                let receiver = Receiver { model, channels: sun.shadow_channels };
                let rays = Rays { from: &self.packets, extent, to: sun.source.target(), receiver };
                let mut sights = [Sight::new(Mask::MAX >> (LANES - tile.len()))];
                near.usage.packets += 1;
                if !self.gathering.tracer.trace(&rays, &mut sights, &mut self.blockers[near.number])
                {
                    continue;
                }
                near.usage.is_seen = true;
                let strength = dispatch!(occluders.instructions, simd => {
                    Lanes::store(sun.strength(simd, packet, is_two_sided))
                });
                let ([Sight { open, tinted, tint }], layer) = (sights, light.entry(sun.style));
                for lane in each_lane(open) {
                    let colour =
                        if tinted >> lane & 1 == 0 { sun.colour } else { sun.colour * tint };
                    let point = tile[lane].0;
                    layer[point] += colour
                        * (strength.0[lane] * if sun.takes_dirt { shares[point] } else { 1.0 });
                }
            }
            for (style, emitters) in area_lights {
                let (normal, is_flat) = (surface.normal.as_vec3(), sampler.is_flat(number));
                let (receiver, seen) = (Receiver { model, channels: 1 }, &self.seen);
                let gatherer =
                    Gatherer { packet, extent, normal, is_flat, is_two_sided, receiver, seen };
                let total = self.gathering.light(self.job, emitters, &gatherer, 0.0, guess);
                guess = total.get(0).max_element().max(guess / 4.0);
                let owner = |at: usize| emitters.all[self.gathering.transfers[at].emitter].owner;
                let all = 0..self.gathering.transfers.len();
                all.for_each(|at| {
                    self.sources.note(owner(at), Usage { packets: 1, is_seen: true })
                });
                if !self.gathering.transfers.is_empty() {
                    let layer = light.entry(*style);
                    for (lane, &(point, _)) in tile.iter().enumerate() {
                        layer[point] += total.get(lane) * shares[point];
                    }
                }
            }
        }

        if dirt.is_some() {
            received.dirt = grid.luxel_means(&surface.lattice, &shares, &weights).collect();
        }
        for layer in &light.all {
            let means = grid.luxel_means(&surface.lattice, &layer.luxels, &weights);
            received
                .direct
                .entry(layer.style)
                .iter_mut()
                .zip(means)
                .for_each(|(luxel, mean)| *luxel += mean);
        }
        Ok(())
    }

    /// Point lights and suns, from a packet for each luxel of a tile.
    fn add_sharp_light(&mut self, number: usize, tile: &Tile, received: &mut Received) {
        let (Job { scene, sampler, occluders, .. }, sources) = (self.job, self.sources);
        let surface = &scene.surfaces[number];
        self.packets.clear();
        let extent = sampler.place(
            number,
            tile.iter().map(|&(_, at)| within_luxel(at, scene.sampling.footprint)),
            &mut self.packets,
        );
        for near in &mut self.near {
            let light = &scene.lights[near.number];
            if light.source.is_diffuse() || !light.reaches(extent, sources.least) {
                continue;
            }
            let receiver = Receiver { model: surface.model, channels: light.shadow_channels };
            let rays = Rays { from: &self.packets, extent, to: light.source.target(), receiver };
            let sights = &mut [Sight::new(Mask::MAX); LANES][..tile.len()];
            near.usage.packets += tile.len() as u64;
            if self.gathering.tracer.trace(&rays, sights, &mut self.blockers[near.number]) {
                let ceiling = scene.tone.hot_sample() / light.colour.max_element();
                let lit = Lit {
                    light,
                    packets: &self.packets,
                    sights,
                    ceiling,
                    moved_weight: scene.sampling.moved_weight,
                    is_two_sided: surface.is_two_sided,
                };
                let means = dispatch!(occluders.instructions, simd => lit.means(simd));
                near.usage.is_seen |= means.add_to(received, light, tile);
            }
        }
    }
}

/// Four rows of four places in a luxel.
fn within_luxel(luxel: Vec2, footprint: f32) -> [Lanes; 2] {
    let offset = |step: usize| (step as f32 - 1.5) * footprint / 4.0;
    [
        Lanes::from_fn(|lane| luxel.x + offset(lane % 4)),
        Lanes::from_fn(|lane| luxel.y + offset(lane / 4)),
    ]
}

/// A tile's packets, and which of their samples a light is in sight of.
struct Lit<'a> {
    light: &'a Light,
    packets: &'a [Packet],
    sights: &'a [Sight],
    /// The greatest strength that a sample shows.
    ceiling: f32,
    moved_weight: f32,
    is_two_sided: bool,
}

/// For each luxel of a tile, the share of a light's colour that it shows, and the excess.
struct Means {
    shown: [Vec3; LANES],
    excess: [f32; LANES],
}

impl Lit<'_> {
    #[inline(always)]
    fn means<S: Simd>(&self, simd: S) -> Means {
        let (mut means, dark) =
            (Means { shown: [Vec3::ZERO; LANES], excess: [0.0; LANES] }, f32x16::splat(simd, 0.0));
        for (luxel, (packet, sight)) in self.packets.iter().zip(self.sights).enumerate().take(LANES)
        {
            if sight.open == 0 {
                continue;
            }
            let strength = self.light.strength(simd, packet, self.is_two_sided);
            let strength = from_bits(simd, sight.open).select(strength, dark);
            let total = LANES as f32 - (1.0 - self.moved_weight) * packet.moved.count_ones() as f32;
            let weight = f32x16::splat(simd, total.recip());
            let weight = from_bits(simd, packet.moved).select(weight * self.moved_weight, weight);
            let shown = strength.min(self.ceiling) * weight;
            means.shown[luxel] = Vec3::splat(shown.reduce_sum());
            if sight.tinted != 0 {
                means.shown[luxel] -= (1.0 - sight.tint)
                    * from_bits(simd, sight.tinted).select(shown, dark).reduce_sum();
            }
            if strength.simd_gt(self.ceiling).any_true() {
                means.excess[luxel] = (strength * weight - shown).reduce_sum();
            }
        }
        means
    }
}

impl Means {
    /// Says whether there was any light.
    fn add_to(&self, received: &mut Received, light: &Light, tile: &Tile) -> bool {
        if self.shown.iter().all(|shown| *shown == Vec3::ZERO) {
            return false;
        }
        let Received { direct, excess, floor, negative, dirt, .. } = received;
        let colour = |luxel: usize| {
            light.colour * dirt.get(luxel).filter(|_| light.takes_dirt).unwrap_or(&1.0)
        };
        let layers = match light.role {
            Role::Adds => direct,
            Role::Subtracts => negative,
            Role::Raises => floor,
        };
        let layer = layers.entry(light.style);
        for (&(luxel, _), shown) in tile.iter().zip(self.shown) {
            let (old, new) = (layer[luxel], colour(luxel) * shown);
            layer[luxel] = if light.role == Role::Raises { old.max(new) } else { old + new };
        }
        if light.role == Role::Adds && (light.bounce_scale != 1.0 || self.excess != [0.0; LANES]) {
            let layer = excess.entry(light.style);
            for ((&(luxel, _), shown), excess) in tile.iter().zip(self.shown).zip(self.excess) {
                layer[luxel] += colour(luxel) * ((shown + excess) * light.bounce_scale - shown);
            }
        }
        true
    }
}
