//! Dirt, and the light that comes straight from a source.

mod reach;
mod sharp;
mod soft;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use drova_geom::{Bounds, Plane};
use drova_report::{Cancelled, Progress};
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

pub use self::reach::{Reach, reach};
use crate::dirt::DirtTracer;
use crate::emitters::{Emitters, Gathering};
use crate::grid::Grid;
use crate::lanes::{Extent, equation};
use crate::layers::Received;
use crate::samples::Packet;
use crate::{Job, Source, Surface};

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
    Ok((received, sources.into_usage()))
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

    fn into_usage(self) -> Vec<Usage> {
        let usage = self.usage.into_iter().map(|(packets, is_seen)| Usage {
            packets: packets.into_inner(),
            is_seen: is_seen.into_inner(),
        });
        usage.collect()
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
            && !surface.shading.is_two_sided
            && surface.buried_at.is_none();
        let is_near = |&&light: &&usize| {
            let light = &scene.lights[light];
            light.channels & surface.shading.channels != 0
                && (!has_back || light.source.faces(plane))
                && light.reaches(extent, sources.least)
        };
        let suns = sources.suns.iter().filter(|_| surface.sees_sky);
        let lights = self.seen.ones().flat_map(|cell| &sources.by_cell[cell]).chain(suns);
        let usage = Usage { packets: 0, is_seen: false };
        self.near.clear();
        self.near.extend(lights.filter(is_near).map(|&number| NearLight { number, usage }));
    }
}
