//! Radiosity. All bounces but the last pass between whole patches, along links that are traced once.
//! The last gathers all that the patches have given off, at each of their samples.

use std::collections::BTreeSet;

use drova_report::{Cancelled, Progress};
use fixedbitset::FixedBitSet;
use glam::Vec3;
use rayon::prelude::*;

use crate::emitters::{Emitters, Gathering};
use crate::grid::Grid;
use crate::lanes::LANES;
use crate::layers::Received;
use crate::patches::{self, Patch};
use crate::{AreaLight, Job};

/// The share of its light that another patch passes to this one in a bounce.
struct Link {
    from: u32,
    share: Vec3,
}

/// One thread's memory.
struct Worker<'a> {
    job: Job<'a>,
    gathering: Gathering<'a>,
    seen: FixedBitSet,
    /// The light at the samples of each patch of the surface in hand.
    gathered: Vec<[Vec3; LANES]>,
}

/// Gives the patches as lights, for each style.
pub(crate) fn add(
    job: Job<'_>,
    received: &mut [Received],
    progress: Progress<'_>,
) -> Result<Vec<(u8, Emitters)>, Cancelled> {
    let (scene, bounce) = (job.scene, job.scene.bounce);
    if bounce.passes == 0 || !job.in_focus.contains(&true) {
        return Ok(Vec::new());
    }
    let surfaces = (0..scene.surfaces.len()).into_par_iter();
    let mut patches: Vec<_> = surfaces.flat_map_iter(|surface| patches::of(job, surface)).collect();
    let is_repeated = bounce.passes > 1;
    let progress = progress.part(1, 1 + usize::from(is_repeated));
    let links = if is_repeated { link(job, &patches, received, progress)? } else { Vec::new() };

    let layers = received.iter().flat_map(|each| &each.direct.all);
    let styles = layers.map(|layer| layer.style).filter(|&style| style == 0 || bounce.all_styles);
    let least = scene.tone.least_light();
    let of_style = |style| {
        (
            style,
            all_passes(direct_light(job, &patches, received, style), &links, bounce.passes, least),
        )
    };
    let light: Vec<_> = BTreeSet::from_iter(styles).into_iter().map(of_style).collect();
    drop(links);
    let emitters: Vec<_> =
        light.iter().map(|(style, light)| (*style, emitters(job, &patches, light))).collect();
    for (at, patch) in patches.iter_mut().enumerate() {
        patch.brightness = light.iter().map(|(_, light)| light[at].max_element()).sum();
    }

    let by_surface: Vec<_> = patches.chunk_by(|a, b| a.surface == b.surface).collect();
    received.par_iter_mut().zip(by_surface).try_for_each_init(
        || Worker::new(job),
        |worker, (received, own)| {
            for (style, emitters) in &emitters {
                worker.add_last_pass(own, emitters, *style, received, progress)?;
            }
            progress.part(own.len(), patches.len()).finish();
            Ok(())
        },
    )?;
    Ok(emitters)
}

impl Job<'_> {
    fn gathers_bounce(self, surface: usize) -> bool {
        self.in_focus[surface] && self.scene.surfaces[surface].shading.channels & 1 != 0
    }
}

/// The patches as area lights, when each gets so much light. A patch's number is its `owner`.
fn emitters(Job { scene, .. }: Job<'_>, patches: &[Patch], light: &[Vec3]) -> Emitters {
    let emitter = |(owner, (patch, light)): (usize, (&Patch, &Vec3))| {
        patch.emitter.map(|unit| AreaLight { power: unit.power * light, owner, ..unit })
    };
    let least = scene.tone.least_light();
    let lit =
        patches.iter().zip(light).enumerate().filter(|(_, (_, light))| light.max_element() > least);
    Emitters::new(lit.filter_map(emitter), scene.bounce.spread, &scene.visibility)
}

fn direct_light(job: Job<'_>, patches: &[Patch], received: &[Received], style: u8) -> Vec<Vec3> {
    let mean = |patch: &Patch| {
        let Received { direct, excess, .. } = &received[patch.surface];
        let size = job.scene.surfaces[patch.surface].lattice.size;
        let layers = [direct, excess].into_iter().filter_map(|layers| layers.get(style));
        layers.map(|luxels| patch.mean(size, |luxel| luxels[luxel])).sum()
    };
    patches.par_iter().map(mean).collect()
}

/// For each patch, those that it gets light from.
fn link(
    job: Job<'_>,
    patches: &[Patch],
    received: &[Received],
    progress: Progress<'_>,
) -> Result<Vec<Vec<Link>>, Cancelled> {
    let emitters = emitters(job, patches, &vec![Vec3::ONE; patches.len()]);
    let links = |worker: &mut Worker<'_>, (number, patch): (usize, &Patch)| {
        progress.check()?;
        progress.part(1, patches.len()).finish();
        let surface = &job.scene.surfaces[patch.surface];
        if surface.shading.reflectance == Vec3::ZERO || !job.gathers_bounce(patch.surface) {
            return Ok(Vec::new());
        }
        job.scene.visibility.seen_from(surface, &mut worker.seen);
        worker.gathering.gather(
            &emitters,
            &patch.gatherer(job, &worker.seen).numbered(number),
            job.quality.weak_transfer,
        );
        let dirt = patch.mean(surface.lattice.size, |luxel| {
            Vec3::splat(received[patch.surface].dirt_at(luxel))
        });
        let links = worker.gathering.transfers.iter().map(|transfer| {
            let from = &emitters.all[transfer.emitter];
            let mean = transfer.shares.0.iter().sum::<f32>() / LANES as f32;
            Link { from: from.owner as u32, share: from.power * transfer.tint * dirt * mean }
        });
        Ok(links.collect())
    };
    patches.par_iter().enumerate().map_init(|| Worker::new(job), links).collect()
}

/// All the light that each patch gets before the last pass.
fn all_passes(direct: Vec<Vec3>, links: &[Vec<Link>], passes: usize, least: f32) -> Vec<Vec3> {
    let (mut total, mut latest) = (direct.clone(), direct);
    for _ in 1..passes {
        let gather = |links: &Vec<Link>| {
            links.iter().map(|link| latest[link.from as usize] * link.share).sum()
        };
        latest = links.par_iter().map(gather).collect();
        // A scene that gives off more than it gets would pass any bound.
        total.iter_mut().zip(&mut latest).for_each(|(total, latest)| {
            *latest = latest.min(Vec3::splat(MOST_BOUNCED));
            *total += *latest;
        });
        if latest.iter().all(|light| light.max_element() < least) {
            break;
        }
    }
    total
}

/// The most light that one pass brings to a patch, which is far beyond white.
const MOST_BOUNCED: f32 = 1e6;

impl<'a> Worker<'a> {
    fn new(job: Job<'a>) -> Self {
        let seen = FixedBitSet::with_capacity(job.scene.visibility.sets.len());
        Self { job, gathering: Gathering::new(job.occluders), seen, gathered: Vec::new() }
    }

    fn add_last_pass(
        &mut self,
        patches: &[Patch],
        emitters: &Emitters,
        style: u8,
        received: &mut Received,
        progress: Progress<'_>,
    ) -> Result<(), Cancelled> {
        let surface = &self.job.scene.surfaces[patches[0].surface];
        if !self.job.gathers_bounce(patches[0].surface) {
            return Ok(());
        }
        self.job.scene.visibility.seen_from(surface, &mut self.seen);
        self.gathered.clear();
        for patch in patches {
            progress.check()?;
            let gatherer = patch.gatherer(self.job, &self.seen);
            let total = self.gathering.light(
                self.job,
                emitters,
                &gatherer,
                patch.brightness,
                patch.brightness,
            );
            self.gathered.push(std::array::from_fn(|lane| total.get(lane)));
        }
        if self.gathered.iter().flatten().all(|light| *light == Vec3::ZERO) {
            return Ok(());
        }

        let mut nearest = 0;
        for (luxel, at) in Grid::luxels(&surface.lattice).points().enumerate() {
            if patches[nearest].distance_to(at) > 0.0 {
                let distance = |&patch: &usize| patches[patch].distance_to(at).to_bits();
                nearest = (0..patches.len()).min_by_key(distance).unwrap_or(0);
            }
            let light =
                patches[nearest].interpolate(&self.gathered[nearest], at) * received.dirt_at(luxel);
            received.bounced.entry(style)[luxel] = light;
        }
        Ok(())
    }
}
