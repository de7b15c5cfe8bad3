//! Dirt, and the light that comes straight from a source.

pub(crate) mod probes;
mod reach;
mod sharp;
mod soft;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use drova_geom::{Bounds, Plane};
use drova_report::{Cancelled, Progress};
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

pub use self::reach::{Reach, reach};
use crate::cache::Reuse;
use crate::dirt::DirtTracer;
use crate::emitters::{Emitters, Gathering};
use crate::grid::Grid;
use crate::lanes::{Extent, equation};
use crate::layers::{Layers, Received};
use crate::samples::Packet;
use crate::{AreaLight, Job, Light, Quality, Role, Scene, Source};

/// Out of focus, one diffuse sun stands for so many.
const ROUGH_SKY: usize = 7;

/// What the lights of one owner came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// For each style that has any. The `owner` of each is its place in `usage`.
    area_lights: Vec<(u8, Emitters)>,
    /// Less light than this shows nowhere.
    least: f32,
    /// The quality of what is out of focus.
    rough: Quality,
    /// For each light, and then each area light.
    usage: Vec<(AtomicU64, AtomicBool)>,
}

/// One thread's memory.
struct Worker<'a> {
    job: Job<'a>,
    sources: &'a Sources,
    /// Whether the surface in hand is.
    is_in_focus: bool,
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

/// With the usage of each light, and then of each area light.
pub(crate) fn light(
    job: Job<'_>,
    reuse: Option<&Reuse<'_>>,
    progress: Progress<'_>,
) -> Result<(Vec<Received>, Vec<Usage>), Cancelled> {
    let (surfaces, sources) = (&job.scene.surfaces, Sources::new(job));
    let luxels = surfaces.iter().map(|surface| surface.lattice.len()).sum();
    let light = |worker: &mut Worker<'_>, number: usize| {
        let len = surfaces[number].lattice.len();
        let mut received = match reuse.filter(|reuse| !reaches_any(job, number, reuse)) {
            Some(reuse) => reuse.received[number].clone(),
            None => worker.light(number, progress)?,
        };
        // What is out of focus goes on showing the old bounce.
        let old = reuse.filter(|_| !job.in_focus[number]).map(|reuse| &reuse.received[number]);
        received.bounced = old.map_or(Layers::new(len), |old| old.bounced.clone());
        progress.part(len, luxels).finish();
        Ok(received)
    };
    let all = (0..surfaces.len()).into_par_iter();
    let received = all.map_init(|| Worker::new(job, &sources), light).collect::<Result<_, _>>()?;
    let usage = sources.into_usage().into_iter().enumerate();
    let usage = usage.map(|(light, new)| reuse.and_then(|reuse| reuse.usage[light]).unwrap_or(new));
    Ok((received, usage.collect()))
}

pub(crate) fn usage_by_owner(scene: &Scene<'_>, by_light: &[Usage]) -> Vec<Usage> {
    let mut usage = vec![Usage::default(); scene.owners];
    let owners = scene.lights.iter().map(|light| light.owner);
    for (owner, own) in owners.chain(scene.area_lights.iter().map(|it| it.owner)).zip(by_light) {
        usage[owner].packets += own.packets;
        usage[owner].is_seen |= own.is_seen;
    }
    usage
}

/// Whether any of the lights that have changed may reach a surface.
fn reaches_any(job: Job<'_>, number: usize, Reuse { changed, .. }: &Reuse<'_>) -> bool {
    let (surface, sets) = (&job.scene.surfaces[number], &job.scene.visibility.sets);
    let sees = |cell: usize| surface.cells.iter().any(|&own| sets[own][cell]);
    let mut in_sight =
        changed.iter().filter(|(_, cell)| cell.map_or(surface.sees_sky, sees)).peekable();
    in_sight.peek().is_some() && in_sight.map(|(light, _)| light).any(reach_test(job, number))
}

/// Whether a light is strong enough for a surface, and in front of it.
fn reach_test(Job { scene, sampler, .. }: Job<'_>, number: usize) -> impl Fn(&Light) -> bool {
    let surface = &scene.surfaces[number];
    let [_, across, down] = surface.frame();
    let bounds = Bounds::around(surface.outline.iter().copied().chain(surface.buried_at));
    let margin =
        f64::from(1.0 + scene.sampling.footprint / 2.0) * (across.length() + down.length());
    let (extent, least) = (Extent::of(bounds.grown(margin)), scene.tone.least_light());
    let plane = equation(Plane::through(surface.outline[0], surface.normal));
    let has_back =
        sampler.is_flat(number) && !surface.shading.is_two_sided && surface.buried_at.is_none();
    move |light| {
        light.channels & surface.shading.channels != 0
            && (!has_back || light.source.faces(plane))
            && light.reaches(extent, least)
    }
}

impl Sources {
    fn new(Job { scene, quality, .. }: Job<'_>) -> Self {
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
            let all = scene.area_lights.iter().zip(scene.lights.len()..);
            let all = all.map(|(&light, owner)| AreaLight { owner, ..light });
            let lights = all.filter(|light| light.style == style);
            (style, Emitters::new(lights, scene.area_spread, &scene.visibility))
        };
        let area_lights = styles.into_iter().map(of_style).collect();
        Self {
            by_cell,
            suns,
            area_lights,
            least: scene.tone.least_light(),
            rough: quality.rough(),
            usage: (0..scene.lights.len() + scene.area_lights.len())
                .map(|_| <_>::default())
                .collect(),
        }
    }

    fn into_usage(self) -> Vec<Usage> {
        let usage = self.usage.into_iter().map(|(packets, is_seen)| Usage {
            packets: packets.into_inner(),
            is_seen: is_seen.into_inner(),
        });
        usage.collect()
    }

    fn note(&self, light: usize, Usage { packets, is_seen }: Usage) {
        self.usage[light].0.fetch_add(packets, Relaxed);
        if is_seen {
            self.usage[light].1.store(true, Relaxed);
        }
    }
}

impl<'a> Worker<'a> {
    fn new(job: Job<'a>, sources: &'a Sources) -> Self {
        Self {
            job,
            sources,
            is_in_focus: true,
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
        self.is_in_focus = self.job.in_focus[number];
        self.find_lights(number);
        self.add_soft_light(number, &mut received, progress)?;
        if self
            .near
            .iter()
            .any(|near| !is_soft(&self.job.scene.lights[near.number], self.is_in_focus))
        {
            for tile in Grid::luxels(&surface.lattice).tiles() {
                progress.check()?;
                self.add_sharp_light(number, &tile, &mut received);
            }
        }
        for near in self.near.iter().filter(|near| near.usage.packets > 0) {
            self.sources.note(near.number, near.usage);
        }
        Ok(received)
    }

    fn find_lights(&mut self, number: usize) {
        let (scene, sources) = (self.job.scene, self.sources);
        let (surface, reaches) = (&scene.surfaces[number], reach_test(self.job, number));
        scene.visibility.seen_from(surface, &mut self.seen);
        let is_taken = |sun: usize| {
            self.is_in_focus
                || !scene.lights[sun].source.is_diffuse()
                || sun.is_multiple_of(ROUGH_SKY)
        };
        let suns = sources.suns.iter().filter(|&&sun| surface.sees_sky && is_taken(sun));
        let lights = self.seen.ones().flat_map(|cell| &sources.by_cell[cell]).chain(suns);
        let near = lights.filter(|&&light| reaches(&scene.lights[light]));
        self.near.clear();
        self.near.extend(near.map(|&number| NearLight { number, usage: Usage::default() }));
    }
}

/// Whether a light is sampled only at the corners of the luxels.
fn is_soft(light: &Light, is_in_focus: bool) -> bool {
    light.source.is_diffuse() || !is_in_focus && light.role == Role::Adds
}
