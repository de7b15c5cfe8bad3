//! Point lights and suns, from a packet of samples in each luxel.

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::{Vec2, Vec3};

use super::{Worker, is_soft};
use crate::grid::Tile;
use crate::lanes::{LANES, Lanes, Mask, from_bits};
use crate::layers::Received;
use crate::occluders::Receiver;
use crate::samples::Packet;
use crate::trace::{Rays, Sight};
use crate::{Job, Light, Role};

impl Worker<'_> {
    pub(super) fn add_sharp_light(&mut self, number: usize, tile: &Tile, received: &mut Received) {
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
            if is_soft(light, self.is_in_focus) || !light.reaches(extent, sources.least) {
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
                    is_two_sided: surface.shading.is_two_sided,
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
