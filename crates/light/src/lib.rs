//! Bakes lightmaps: surfaces, lights and occluders in, luxels out. It knows no game and no file.
//!
//! Each kind of light is sampled only as finely as it varies:
//!
//! | What | Where it is sampled |
//! |---|---|
//! | Point lights and suns | 16 times in each luxel |
//! | Dirt, sky light and area lights | once at each corner of a luxel |
//! | Bounced light | 16 times on each patch, which is many luxels across |
//!
//! Sixteen samples make a packet, and a packet's rays to one light are traced together, one to each
//! vector lane. Only operations that IEEE 754 defines to the last bit are used, in a fixed order,
//! so every instruction set and any number of threads give the same luxels.
//!
//! Internal to `drova`, which alone is stable.

mod area;
mod bounce;
mod bvh;
mod cache;
mod direct;
mod dirt;
mod emitters;
mod grid;
mod islands;
mod lanes;
mod layers;
mod lights;
mod occluders;
mod outline;
mod patches;
mod quality;
mod samples;
mod scene;
mod seams;
mod smoothing;
mod tolerance;
mod tone;
mod trace;

use drova_report::{Cancelled, Progress};
pub use fixedbitset::FixedBitSet;

pub use self::area::{AreaLight, Spread};
pub use self::cache::Cache;
pub use self::direct::{Reach, Usage, reach};
pub use self::layers::Layer;
pub use self::lights::{Falloff, Light, Role, Source, Spot};
use self::occluders::Occluders;
pub use self::occluders::{Mapping, Material, Occluder, Texture};
pub use self::quality::{Focus, Quality};
use self::samples::Sampler;
pub use self::scene::{
    Bounce, Dirt, Lattice, Sampling, Scene, Shading, Smoothing, Surface, Visibility,
};
pub use self::smoothing::corner_normals;
pub use self::tolerance::SAMPLE_LIFT;
pub use self::tone::Tone;

/// A lit scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Baked {
    /// For each surface, a layer for each style that reaches it, from 0 to 255.
    pub lightmaps: Vec<Vec<Layer>>,
    /// The same for each group of probes.
    pub probes: Vec<Vec<Layer>>,
    /// For each owner of lights, what they cost and whether they lit anything.
    pub usage: Vec<Usage>,
}

/// What every pass is given.
#[derive(Clone, Copy)]
struct Job<'a> {
    scene: &'a Scene<'a>,
    quality: &'a Quality,
    occluders: &'a Occluders<'a>,
    sampler: &'a Sampler<'a>,
    /// For each surface.
    in_focus: &'a [bool],
}

/// Lights every surface of a scene.
pub fn bake(
    scene: Scene<'_>,
    quality: &Quality,
    progress: Progress<'_>,
) -> Result<Baked, Cancelled> {
    bake_with(scene, quality, None, progress)
}

fn bake_with(
    mut scene: Scene<'_>,
    quality: &Quality,
    cache: Option<&mut Cache>,
    progress: Progress<'_>,
) -> Result<Baked, Cancelled> {
    let wholes = islands::split(&mut scene.surfaces);
    let [direct_share, bounce_share] = shares(&scene, progress);
    let in_focus = &quality.in_focus(&scene.surfaces);
    let (occluders, reuse) = rayon::join(
        || Occluders::new(&scene, quality.instructions),
        || cache.as_ref()?.reuse(&scene),
    );
    let sampler = Sampler::new(&scene.surfaces, in_focus, scene.sampling, &occluders);
    let job = Job { scene: &scene, quality, occluders: &occluders, sampler: &sampler, in_focus };

    let (mut received, usage) = direct::light(job, reuse.as_ref(), direct_share)?;
    let bounced = bounce::add(job, &mut received, bounce_share)?;
    let probes = direct::probes::light(job, &bounced, progress)?;
    progress.check()?;
    let to_keep = cache.filter(|_| quality.focus.is_none()).map(|cache| (cache, received.clone()));
    let mut lightmaps = tone::map(&scene, received);
    seams::stitch(&scene.surfaces, &sampler, &mut lightmaps);
    let lightmaps = islands::join(&wholes, &scene.surfaces, lightmaps);
    let baked = Baked { lightmaps, probes, usage: direct::usage_by_owner(&scene, &usage) };
    if let Some((cache, received)) = to_keep {
        cache.keep(scene, received, usage);
    }
    Ok(baked)
}

/// How the time is shared between direct and bounced light, as measured on real levels.
fn shares<'a>(scene: &Scene<'_>, progress: Progress<'a>) -> [Progress<'a>; 2] {
    let has_sky = scene.lights.iter().any(|light| light.source.is_sun());
    let direct = 1 + usize::from(scene.dirt.is_some()) + usize::from(has_sky);
    let bounce = 3 * scene.bounce.passes.min(2);
    [direct, bounce].map(|share| progress.part(share, direct + bounce))
}
