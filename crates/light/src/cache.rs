//! The last bake, for a scene that is lit again and again while its lights are edited.

use drova_report::{Cancelled, Progress};

use crate::layers::Received;
use crate::{AreaLight, Baked, Light, Quality, Scene, Source, Usage, Visibility};

/// Spares a bake the direct light of each surface that no changed light reaches. The result is the
/// same to the last bit. One cache serves one quality.
#[derive(Default)]
pub struct Cache(Option<Kept>);

pub(crate) struct Kept {
    scene: Scene<'static>,
    lights: Placed<Light>,
    area_lights: Placed<AreaLight>,
    received: Vec<Received>,
    /// For each light, and then each area light.
    usage: Vec<Usage>,
}

/// Lights with their cells, and without their owners, which any new entity may renumber.
type Placed<T> = Vec<(T, Option<usize>)>;

/// What is still true of the last bake.
pub(crate) struct Reuse<'a> {
    pub received: &'a [Received],
    /// The lights that have come or gone, and their cells.
    pub changed: Placed<Light>,
    /// For each light and then each area light, unless it is new.
    pub usage: Vec<Option<Usage>>,
}

impl Cache {
    /// As [`crate::bake`]. A draft shows what is kept, and leaves it as it is.
    pub fn bake(
        &mut self,
        scene: Scene<'_>,
        quality: &Quality,
        progress: Progress<'_>,
    ) -> Result<Baked, Cancelled> {
        crate::bake_with(scene, quality, Some(self), progress)
    }

    pub(crate) fn reuse(&self, scene: &Scene<'_>) -> Option<Reuse<'_>> {
        let kept = self.0.as_ref().filter(|kept| kept.fits(scene))?;
        let (old, new) = (&kept.lights, placed_lights(scene));
        let places = places_in(old, &new);
        let mut gone: Vec<_> = old.iter().map(Some).collect();
        places.iter().flatten().for_each(|&place| gone[place] = None);
        let come = new.iter().zip(&places).filter(|(_, place)| place.is_none());
        let changed = come.map(|(light, _)| light).chain(gone.into_iter().flatten());
        let places = places.iter().copied().chain((old.len()..kept.usage.len()).map(Some));
        Some(Reuse {
            received: &kept.received,
            changed: changed.copied().collect(),
            usage: places.map(|place| Some(kept.usage[place?])).collect(),
        })
    }

    pub(crate) fn keep(&mut self, scene: Scene<'_>, received: Vec<Received>, usage: Vec<Usage>) {
        let (lights, area_lights) = (placed_lights(&scene), placed_area_lights(&scene));
        let visibility = Visibility { sets: scene.visibility.sets, cell_at: &|_| 0 };
        let scene = Scene { visibility, lights: Vec::new(), area_lights: Vec::new(), ..scene };
        self.0 = Some(Kept { scene, lights, area_lights, received, usage });
    }
}

impl Kept {
    /// Whether all that direct light depends on is the same, but for the point lights and suns.
    fn fits(&self, new: &Scene<'_>) -> bool {
        let Scene {
            surfaces,
            occluders,
            textures,
            area_spread,
            dirt,
            sampling,
            tone,
            visibility,
            probes: _,
            lights: _,
            area_lights: _,
            owners: _,
            bounce: _,
        } = &self.scene;
        (surfaces, occluders, textures) == (&new.surfaces, &new.occluders, &new.textures)
            && (area_spread, dirt, sampling) == (&new.area_spread, &new.dirt, &new.sampling)
            && (tone, &visibility.sets) == (&new.tone, &new.visibility.sets)
            && self.area_lights == placed_area_lights(new)
    }
}

fn placed_lights(Scene { lights, visibility, .. }: &Scene<'_>) -> Placed<Light> {
    let cell = |light: &Light| match light.source {
        Source::Point { position, .. } => Some((visibility.cell_at)(position.as_dvec3())),
        Source::Sun { .. } => None,
    };
    lights.iter().map(|light| (Light { owner: 0, ..*light }, cell(light))).collect()
}

fn placed_area_lights(Scene { area_lights, visibility, .. }: &Scene<'_>) -> Placed<AreaLight> {
    let cell = |light: &AreaLight| Some((visibility.cell_at)(light.position.as_dvec3()));
    area_lights.iter().map(|light| (AreaLight { owner: 0, ..*light }, cell(light))).collect()
}

/// For each new item, its place among the old, if it is unchanged. Those keep their order, in which
/// their light is summed. It finds one run that was added or taken away, or any number of edits.
fn places_in<T: PartialEq>(old: &[T], new: &[T]) -> Vec<Option<usize>> {
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let (old_head, new_head) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    let in_head = |(at, item)| (old_head.get(at) == Some(item)).then_some(at);
    new_head.iter().enumerate().map(in_head).chain((old_head.len()..old.len()).map(Some)).collect()
}
