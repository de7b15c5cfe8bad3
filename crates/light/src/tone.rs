//! From the light that a surface has received to the levels of its lightmap.

use glam::Vec3;
use rayon::prelude::*;

use crate::layers::{Layers, Received};
use crate::tolerance::LEAST_LEVEL;
use crate::{Layer, Scene, Surface};

/// The brightest level.
pub(crate) const WHITE: f32 = 255.0;

/// Levels. No difference shows where it is darker than this.
const DARKEST: f32 = 4.0;

/// How light becomes a level from 0 to 255.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    /// What it is multiplied by.
    pub scale: f32,
    /// The power that its share of white is then raised to.
    pub exponent: f32,
    /// The highest level. A brighter colour is dimmed to it, and keeps its hue.
    pub brightest: f32,
    /// Whether another style holds what it adds to the levels of style 0, and not its own levels.
    /// Under a curve, the two differ.
    pub styles_add_to_steady: bool,
}

impl Tone {
    /// The most that one light gives one sample. More would turn a whole luxel white.
    pub(crate) fn hot_sample(&self) -> f32 {
        4.0 * self.white()
    }

    pub(crate) fn level(&self, light: Vec3) -> Vec3 {
        let mut level = light * self.scale;
        if self.exponent != 1.0 {
            level = level.map(|part| WHITE * libm::powf(part / WHITE, self.exponent));
        }
        at_most(level, self.brightest)
    }

    /// Turns light into levels, once it has been held to a most.
    pub(crate) fn apply(&self, layers: &mut Layers, most: f32) {
        let level = |light| self.level(at_most(light, most));
        let is_relative = self.styles_add_to_steady && layers.all.len() > 1;
        let steady = layers.get(0).filter(|_| is_relative).map(<[_]>::to_vec);
        for Layer { style, luxels } in &mut layers.all {
            match steady.as_ref().filter(|_| *style != 0) {
                Some(steady) => luxels.iter_mut().zip(steady).for_each(|(luxel, &steady)| {
                    *luxel = (level(steady + *luxel) - level(steady)).max(Vec3::ZERO);
                }),
                None => luxels.iter_mut().for_each(|luxel| *luxel = level(*luxel)),
            }
        }
    }

    /// The light that shows as white.
    pub(crate) fn white(&self) -> f32 {
        WHITE / self.scale
    }

    /// How much more light makes one level's difference where there is this much already.
    pub(crate) fn step_at(&self, light: f32) -> f32 {
        if self.exponent == 1.0 {
            return self.scale.recip();
        }
        let darkest = libm::powf(DARKEST / WHITE, self.exponent.recip());
        let share = (light / self.white()).max(darkest).min(1.0);
        libm::powf(share, 1.0 - self.exponent) / (self.exponent * self.scale)
    }

    /// Less light than this shows nowhere.
    pub(crate) fn least_light(&self) -> f32 {
        LEAST_LEVEL * self.step_at(0.0).min(self.step_at(self.white()))
    }
}

/// Dims a colour, and keeps its hue.
fn at_most(colour: Vec3, most: f32) -> Vec3 {
    if colour.max_element() > most { colour * (most / colour.max_element()) } else { colour }
}

pub(crate) fn map(scene: &Scene<'_>, received: Vec<Received>) -> Vec<Layers> {
    let map = |(surface, received): (&Surface, Received)| {
        let mut layers = combine(scene, surface, received);
        scene.tone.apply(&mut layers, surface.shading.maxlight);
        layers
    };
    scene.surfaces.par_iter().zip(received).map(map).collect()
}

fn combine(scene: &Scene<'_>, surface: &Surface, received: Received) -> Layers {
    let Received { direct: mut light, floor, bounced, negative, dirt, .. } = received;
    let apply = |light: &mut Layers, others: Layers, join: fn(Vec3, Vec3) -> Vec3| {
        for other in others.all {
            let pairs = light.entry(other.style).iter_mut().zip(other.luxels);
            pairs.for_each(|(luxel, other)| *luxel = join(*luxel, other));
        }
    };
    apply(&mut light, floor, Vec3::max);
    apply(&mut light, bounced, |light, bounced| light + bounced);
    for &(style, glow) in &surface.shading.glow {
        light.entry(style).iter_mut().for_each(|luxel| *luxel += glow);
    }
    let dirt = if scene.dirt.is_some_and(|dirt| dirt.darkens_minlight) { &dirt[..] } else { &[] };
    for &(style, least) in &surface.shading.minlight {
        for (at, luxel) in light.entry(style).iter_mut().enumerate() {
            *luxel = luxel.max(least * dirt.get(at).unwrap_or(&1.0));
        }
    }
    apply(&mut light, negative, |light, negative| (light - negative).max(Vec3::ZERO));
    light
}
