//! How finely to sample.

use drova_geom::DVec3;
use fearless_simd::Level;

use crate::Surface;

/// How finely to sample the light that varies slowly.
#[derive(Clone, Copy, Debug)]
pub struct Quality {
    /// Luxels between the samples of dirt, sky light and area lights.
    pub stride: f32,
    /// What the scene's size of a patch is multiplied by.
    pub patch_scale: f64,
    /// An emitter that makes less difference than so many levels is traced only by chance, and then
    /// counts for that much. Time goes with its inverse, and noise with its root.
    pub weak_light: f32,
    /// The same for the share of its light that a patch passes to another between bounces.
    pub weak_transfer: f32,
    /// The vector instructions to use. All give the same result.
    pub instructions: Level,
    /// With one, the result is a draft.
    pub focus: Option<Focus>,
}

/// The part of a draft that is lit well. The rest gets a rough sample of its direct light.
#[derive(Clone, Copy, Debug)]
pub struct Focus {
    /// It is the surfaces nearest to this place.
    pub eye: DVec3,
    /// Their share of all the surfaces.
    pub share: f64,
}

impl Quality {
    /// Final quality.
    pub fn full() -> Self {
        Self {
            stride: 1.0,
            patch_scale: 1.0,
            weak_light: 0.1,
            weak_transfer: 0.01,
            instructions: Level::new(),
            focus: None,
        }
    }

    /// Shadows are as sharp, but the light that varies slowly is coarser.
    pub fn fast() -> Self {
        Self { stride: 2.0, patch_scale: 1.5, weak_light: 0.5, weak_transfer: 0.03, ..Self::full() }
    }

    /// For what is out of focus, where every light is sampled as the sky is.
    pub(crate) fn rough(&self) -> Self {
        Self { stride: 2.0, weak_light: 4.0, ..*self }
    }

    /// For each surface, whether it is to be lit well.
    pub(crate) fn in_focus(&self, surfaces: &[Surface]) -> Vec<bool> {
        let Some(Focus { eye, share }) = self.focus else { return vec![true; surfaces.len()] };
        let distance = |&surface: &usize| {
            let corners = surfaces[surface].outline.iter();
            corners.map(|corner| corner.distance_squared(eye) as u64).min()
        };
        let mut nearest = Vec::from_iter(0..surfaces.len());
        nearest.sort_by_cached_key(distance);
        nearest.truncate((surfaces.len() as f64 * share) as usize);
        let mut in_focus = vec![false; surfaces.len()];
        nearest.into_iter().for_each(|surface| in_focus[surface] = true);
        in_focus
    }
}
