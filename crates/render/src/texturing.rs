//! The kernel that colours pixels from a texture, sixteen at a time.
//!
//! A pixel's colour depends on its polygon and its place alone, and not on where its span starts, so
//! every method and every instruction set gives the same picture.

use std::f32::consts::{FRAC_PI_2, PI};

use drova_scene::{Blend, Scene, Sky, Texture};
use fearless_simd::{Simd, f32x16, prelude::*, u16x32, u32x16};

use crate::tolerance::MIN_DIVISOR;
use crate::viewport::Gradient;

pub(crate) const LANES: usize = 16;

/// A value for each of sixteen pixels, from a column that is a multiple of that.
pub(crate) type Chunk = [u32; LANES];

/// How many chunks go through each stage together. Short loops keep the processor busier than one
/// long one, where each step waits for the last.
pub(crate) const RUN: usize = 16;

/// The light that leaves a colour as it is.
pub(crate) const UNIT_LIGHT: f32 = 128.0;

/// A texture on a polygon.
#[derive(Clone, Copy)]
pub(crate) struct Texturing {
    pub texture: usize,
    /// Across and down in whole textures, each over z; and one over z, which is their divisor.
    pub gradients: [Gradient; 3],
    /// The least and the most that the divisor is on the polygon.
    pub divisors: [f32; 2],
    /// The texels that a pixel covers, times the cube of the divisor.
    pub footprint: f32,
    pub lighting: SurfaceLight,
    pub blend: Blend,
    pub has_holes: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum SurfaceLight {
    Even(u32),
    /// Doom's: this much light far away, and more close by.
    Fading(f32),
    /// Across and down: the luxel as factors of whole textures each way and a constant; and the last.
    Baked {
        offset: usize,
        axes: [[f32; 3]; 2],
        last: [f32; 2],
    },
}

/// A [`Gradient`] along one row.
#[derive(Clone, Copy)]
pub(crate) struct RowGradient(f32, f32);

impl RowGradient {
    #[inline(always)]
    pub fn new(gradient: &Gradient, row: usize) -> Self {
        Self((gradient.at_origin + gradient.slope.y * row as f64) as f32, gradient.slope.x as f32)
    }

    #[inline(always)]
    fn at<S: Simd>(self, columns: f32x16<S>) -> f32x16<S> {
        columns * self.1 + self.0
    }
}

#[inline(always)]
pub(crate) fn columns<S: Simd>(simd: S, first: usize) -> f32x16<S> {
    let steps = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
    f32x16::simd_from(simd, steps) + first as i32 as f32
}

#[inline(always)]
fn whole<S: Simd>(numbers: f32x16<S>) -> u32x16<S> {
    numbers.to_int::<fearless_simd::i32x16<S>>().bitcast()
}

/// Replaces each place with what a table has there. Inlined, it would become gather instructions,
/// which are several times slower on processors that are patched against Downfall.
#[inline(never)]
fn gather(table: &[u32], places: &mut [Chunk]) {
    for chunk in places {
        for place in chunk {
            *place = table[*place as usize];
        }
    }
}

/// A lightmap at points that are measured in 256ths of a luxel.
#[inline(always)]
fn light<S: Simd>(luxels: &[u32], width: u32, across: u32x16<S>, down: u32x16<S>) -> Chunk {
    let (simd, last) = (across.simd, luxels.len() as u32 - 1);
    let corner = (down >> 8) * width + (across >> 8);
    let mut corners = [corner, corner + 1, corner + width, corner + width + 1];
    // Luxels are large, so most chunks lie between the same four.
    if corner.simd_eq(corner[0]).all_true() {
        for (at, step) in [0, 1, width, width + 1].into_iter().enumerate() {
            corners[at] =
                u32x16::splat(simd, luxels[corner[0].saturating_add(step).min(last) as usize]);
        }
    } else {
        let mut found = [[0; LANES]; 4];
        for (chunk, places) in found.iter_mut().zip(corners) {
            *chunk = places.min(last).into();
        }
        gather(luxels, &mut found);
        for (values, chunk) in corners.iter_mut().zip(found) {
            *values = chunk.simd_into(simd);
        }
    }
    let [a, b, c, d] = corners;
    mix(mix(a, b, across & 0xFF), mix(c, d, across & 0xFF), down & 0xFF).into()
}

/// The places of the texels of a mip level, at points measured in whole textures.
#[inline(always)]
fn places<S: Simd>(([width, height], start): ([u32; 2], u32), u: f32x16<S>, v: f32x16<S>) -> Chunk {
    let column = whole((u - u.floor()) * width as i32 as f32).min(width - 1);
    let row = whole((v - v.floor()) * height as i32 as f32).min(height - 1);
    (row * width + column + start).into()
}

/// From `a` towards `b` by a share out of 256. Two channels go together, a 16-bit lane each.
#[inline(always)]
pub(crate) fn mix<S: Simd>(a: u32x16<S>, b: u32x16<S>, share: u32x16<S>) -> u32x16<S> {
    let (a, b, share): (u16x32<S>, u16x32<S>, u16x32<S>) =
        (a.bitcast(), b.bitcast(), (share | (share << 16)).bitcast());
    let rest = u16x32::splat(a.simd, 256) - share;
    let mixed = (((a & 0xFF) * rest + (b & 0xFF) * share) >> 8)
        | (((a >> 8) * rest + (b >> 8) * share) & 0xFF00);
    mixed.bitcast::<u32x16<S>>() & 0xFF_FFFF
}

/// Each channel times that of the light, as far as white.
#[inline(always)]
fn lit<S: Simd>(texels: u32x16<S>, light: u32x16<S>) -> u32x16<S> {
    let (texels, light): (u16x32<S>, u16x32<S>) =
        (texels.bitcast(), (light | (UNIT_LIGHT as u32) << 24).bitcast());
    let even = (((texels & 0xFF) * (light & 0xFF)) >> 7).min(0xFF);
    (even | ((((texels >> 8) * (light >> 8)) >> 7).min(0xFF) << 8)).bitcast()
}

impl Texturing {
    /// The mip level at a column. Each covers four times the texels of the last, and a float's bits
    /// are nearly its logarithm.
    #[inline(always)]
    fn level(&self, divisor: RowGradient, column: usize) -> usize {
        let bits = |number: f32| number.to_bits() as i32;
        let own = bits(divisor.1 * column as i32 as f32 + divisor.0);
        let own = own.min(bits(self.divisors[1])).max(bits(self.divisors[0]));
        (((bits(self.footprint) >> 2) - 3 * (own >> 2) + (254 << 21)) >> 22).max(0) as usize
    }

    /// The lit texels of a run of pixels from `first` on.
    #[inline(always)]
    pub fn colours<S: Simd>(
        &self,
        simd: S,
        (scene, lights): (&Scene, &mut [Chunk; RUN]),
        [u, v, divisor]: [RowGradient; 3],
        first: usize,
        run: &mut [Chunk],
    ) {
        let texture = &scene.textures[self.texture];
        let level_at = |at: usize| self.level(divisor, first + at * LANES + LANES / 2);
        let (mut start, last_level) = (0, level_at(run.len() - 1));
        while start < run.len() {
            // Most runs are of one level throughout.
            let level = level_at(start);
            let end = if level == last_level { run.len() } else { start + 1 };
            let (mip, mut columns) = (texture.level(level), columns(simd, first + start * LANES));
            for (chunk, lights) in run[start..end].iter_mut().zip(&mut lights[start..]) {
                let distance = f32x16::splat(simd, 1.0) / divisor.at(columns).max(self.divisors[0]);
                let (u, v) = (u.at(columns) * distance, v.at(columns) * distance);
                *chunk = places(mip, u, v);
                if let SurfaceLight::Baked { offset, axes: [s, t], last } = self.lighting {
                    let across = whole((u * s[0] + v * s[1] + s[2]).max(0.0).min(last[0]) * 256.0);
                    let down = whole((u * t[0] + v * t[1] + t[2]).max(0.0).min(last[1]) * 256.0);
                    *lights = light(&scene.luxels[offset..], last[0] as u32 + 1, across, down);
                }
                columns += LANES as f32;
            }
            start = end;
        }
        gather(texture.texels(), run);
        match self.lighting {
            SurfaceLight::Even(light) => {
                let light = u32x16::splat(simd, light.min(0xFF) * 0x01_0101);
                for chunk in run {
                    *chunk = lit((*chunk).simd_into(simd), light).into();
                }
            }
            SurfaceLight::Fading(far) => {
                for (at, chunk) in run.iter_mut().enumerate() {
                    // A thirty-second brighter for each 1/1280 of nearness, up to 23 of them.
                    let near =
                        (divisor.at(columns(simd, first + at * LANES)) * 40.0).min(23.5 / 32.0);
                    let (light, texels) =
                        ((near + far).max(1.0 / 32.0).min(1.0), u32x16::simd_from(simd, *chunk));
                    *chunk = (mix(u32x16::splat(simd, 0), texels, whole(light * 256.0))
                        | (texels & Texture::SOLID))
                        .into();
                }
            }
            SurfaceLight::Baked { .. } => {
                for (chunk, &light) in run.iter_mut().zip(&*lights) {
                    let texels = u32x16::simd_from(simd, *chunk);
                    let glows = (texels & Texture::SOLID).simd_eq(Texture::GLOW);
                    *chunk = glows.select(texels, lit(texels, light.simd_into(simd))).into();
                }
            }
        }
    }
}

/// The texels of the sky, for a run of pixels from `first` on that look along `rays`.
#[inline(always)]
pub(crate) fn sky<S: Simd>(
    simd: S,
    scene: &Scene,
    sky: Sky,
    rays: [RowGradient; 3],
    first: usize,
    run: &mut [Chunk],
) {
    let Some(texture) = scene.textures.get(sky.texture()) else { return };
    for (at, chunk) in run.iter_mut().enumerate() {
        let columns = columns(simd, first + at * LANES);
        *chunk = match sky {
            Sky::Dome(_) => dome(texture, rays, columns),
            _ => cylinder(texture, rays, columns),
        };
    }
    gather(texture.texels(), run);
}

/// Doom's sky, in the directions `[x, y, z]`. The horizon is 100 texels down.
#[inline(always)]
fn cylinder<S: Simd>(texture: &Texture, [x, y, z]: [RowGradient; 3], columns: f32x16<S>) -> Chunk {
    let (x, y, z, [width, height]) = (x.at(columns), y.at(columns), z.at(columns), texture.size());
    let (short, long) = (x.abs().min(y.abs()), x.abs().max(y.abs()).max(MIN_DIVISOR));
    // An arctangent that is good to a third of a texel.
    let ratio = short / long;
    let angle = ratio * (((ratio - 1.0) * (ratio * -0.0663 - 0.2447)) + PI / 4.0);
    let angle = y.abs().simd_gt(x.abs()).select(-angle + FRAC_PI_2, angle);
    let angle = x.simd_lt(0.0).select(-angle + PI, angle).copysign(y);
    let down = (z * -160.0 / (x * x + y * y).max(MIN_DIVISOR).sqrt() + 100.0)
        .max(0.0)
        .min(height as f32 - 0.5);
    places(texture.level(0), angle * (512.0 / PI / width as f32), down * (1.0 / height as f32))
}

/// Quake's sky, in the directions `[x, y, z]`.
#[inline(always)]
fn dome<S: Simd>(texture: &Texture, [x, y, z]: [RowGradient; 3], columns: f32x16<S>) -> Chunk {
    let (x, y, z) = (x.at(columns), y.at(columns), z.at(columns) * 3.0);
    let scale = f32x16::splat(x.simd, 378.0 / 128.0) / (x * x + y * y + z * z).sqrt();
    places(texture.level(0), x * scale, y * scale)
}
