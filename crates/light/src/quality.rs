//! How finely to sample.

use fearless_simd::Level;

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
        }
    }

    /// Shadows are as sharp, but the light that varies slowly is coarser.
    pub fn fast() -> Self {
        Self { stride: 2.0, patch_scale: 1.5, weak_light: 0.5, weak_transfer: 0.03, ..Self::full() }
    }
}
