//! From the light that a surface has received to the levels of its lightmap.

use glam::Vec3;
use rayon::prelude::*;

use crate::layers::{Layers, Received};
use crate::{Layer, Scene, Surface};

/// The brightest level.
pub(crate) const WHITE: f32 = 255.0;

/// How light becomes a level from 0 to 255.
#[derive(Clone, Copy, Debug)]
pub struct Tone {
    /// What it is multiplied by.
    pub scale: f32,
    /// The power that its share of white is then raised to.
    pub exponent: f32,
    /// The share of a luxel that each of its neighbours then gets, up to a third.
    pub blur: f32,
}

impl Tone {
    /// The most that one light gives one sample. More would turn a whole luxel white.
    pub(crate) fn hot_sample(&self) -> f32 {
        4.0 * WHITE / self.scale
    }

    fn level(&self, light: Vec3) -> Vec3 {
        let mut level = light * self.scale;
        if self.exponent != 1.0 {
            level = level.map(|part| WHITE * libm::powf(part / WHITE, self.exponent));
        }
        at_most(level, WHITE)
    }
}

/// Dims a colour, and keeps its hue.
fn at_most(colour: Vec3, most: f32) -> Vec3 {
    if colour.max_element() > most { colour * (most / colour.max_element()) } else { colour }
}

pub(crate) fn map(scene: &Scene<'_>, received: Vec<Received>) -> Vec<Vec<Layer>> {
    let map = |(surface, received): (&Surface, Received)| {
        let mut layers = combine(scene, surface, received).all;
        for Layer { luxels, .. } in &mut layers {
            luxels.iter_mut().for_each(|it| *it = scene.tone.level(at_most(*it, surface.maxlight)));
            if scene.tone.blur > 0.0 {
                blur(luxels, surface.lattice.size, scene.tone.blur);
            }
        }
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
    let dirt = if scene.dirt.is_some_and(|dirt| dirt.darkens_minlight) { &dirt[..] } else { &[] };
    for &(style, least) in &surface.minlight {
        for (at, luxel) in light.entry(style).iter_mut().enumerate() {
            *luxel = luxel.max(least * dirt.get(at).unwrap_or(&1.0));
        }
    }
    apply(&mut light, negative, |light, negative| (light - negative).max(Vec3::ZERO));
    light
}

fn blur(luxels: &mut [Vec3], [width, height]: [usize; 2], share: f32) {
    for (step, count) in [(1, width), (width, height)] {
        let sharp = luxels.to_vec();
        for (at, luxel) in luxels.iter_mut().enumerate() {
            let place = at / step % count;
            let before = sharp[if place > 0 { at - step } else { at }];
            let after = sharp[if place + 1 < count { at + step } else { at }];
            *luxel += (before + after - 2.0 * *luxel) * share;
        }
    }
}
