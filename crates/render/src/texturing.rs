//! The kernel that colours pixels from a texture, sixteen at a time.
//!
//! A pixel's colour depends on its shape and its place alone, and not on where its span starts, so
//! every method and every instruction set gives the same picture.

use std::f32::consts::{FRAC_PI_2, PI};

use drova_scene::{Blend, Texture};
use fearless_simd::{Simd, f32x16, prelude::*, u32x16};

use crate::project::Linear;

pub(crate) const LANES: usize = 16;

/// The light that leaves a colour as it is.
pub(crate) const UNIT_LIGHT: f32 = 128.0;

/// A texture on a shape.
#[derive(Clone, Copy)]
pub(crate) struct Texturing {
    pub texture: usize,
    /// Across and down in whole textures, each times the divisor; and the divisor.
    pub terms: [Linear; 3],
    /// The least and the most that the divisor is on the shape.
    pub divisors: [f32; 2],
    /// The texels that a pixel covers, times the cube of the divisor.
    pub footprint: f32,
    pub lighting: Lighting,
    pub blend: Blend,
    pub has_holes: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Lighting {
    Even(u32),
    /// Doom's: this far away, and brighter close by.
    Fading(f32),
    /// Across and down: the luxels to a whole texture, the luxel at its corner, and the last luxel.
    Baked {
        offset: usize,
        scale: [f32; 2],
        shift: [f32; 2],
        last: [f32; 2],
    },
}

/// A [`Linear`] along one row.
#[derive(Clone, Copy)]
pub(crate) struct Along(f32, f32);

impl Along {
    #[inline(always)]
    pub fn new(linear: &Linear, row: usize) -> Self {
        Self((linear.at_origin + linear.slope.y * row as f64) as f32, linear.slope.x as f32)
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

#[inline(always)]
fn gather<S: Simd>(table: &[u32], places: u32x16<S>) -> u32x16<S> {
    let last = table.len().checked_sub(1).expect("no table is empty");
    let mut found: [u32; LANES] = places.into();
    for place in &mut found {
        *place = table[last.min(*place as usize)];
    }
    found.simd_into(places.simd)
}

/// The texels of a mip level, at places measured in whole textures.
#[inline(always)]
fn sample<S: Simd>(texture: &Texture, level: usize, u: f32x16<S>, v: f32x16<S>) -> u32x16<S> {
    let ([width, height], texels) = texture.level(level);
    let (width, height) = (width as i32 as f32, height as i32 as f32);
    let column = ((u - u.floor()) * width).floor().min(width - 1.0);
    let row = ((v - v.floor()) * height).floor().min(height - 1.0);
    gather(texels, whole(row * width + column))
}

/// From `a` towards `b` by a share out of 256. Red and blue are far enough apart to go together.
#[inline(always)]
pub(crate) fn mix<S: Simd>(a: u32x16<S>, b: u32x16<S>, share: u32x16<S>) -> u32x16<S> {
    let rest = u32x16::splat(a.simd, 256) - share;
    ((((a & 0xFF00FF) * rest + (b & 0xFF00FF) * share) >> 8) & 0xFF00FF)
        | ((((a & 0xFF00) * rest + (b & 0xFF00) * share) >> 8) & 0xFF00)
}

/// Each channel times its light, as far as white.
#[inline(always)]
fn lit<S: Simd>(texels: u32x16<S>, [red, green, blue]: [u32x16<S>; 3]) -> u32x16<S> {
    (texels & Texture::SOLID)
        | (((((texels >> 16) & 0xFF) * red) >> 7).min(0xFF) << 16)
        | (((((texels >> 8) & 0xFF) * green) >> 7).min(0xFF) << 8)
        | (((texels & 0xFF) * blue) >> 7).min(0xFF)
}

impl Texturing {
    /// The lit texels of the pixels of a row from `first` on.
    #[inline(always)]
    pub fn colours<S: Simd>(
        &self,
        simd: S,
        (texture, luxels): (&Texture, &[u32]),
        [u, v, divisor]: [Along; 3],
        first: usize,
    ) -> u32x16<S> {
        let (columns, [least, most]) = (columns(simd, first), self.divisors);
        let nearness = divisor.at(columns).max(least);
        let distance = f32x16::splat(simd, 1.0) / nearness;
        let (u, v) = (u.at(columns) * distance, v.at(columns) * distance);
        // Each mip level covers four times the texels, so it is half the exponent of the footprint.
        let middle = nearness[LANES / 2].min(most);
        let exponent = (self.footprint / (middle * middle * middle)).to_bits() >> 23;
        let texels = sample(texture, exponent.saturating_sub(127) as usize / 2, u, v);
        match self.lighting {
            Lighting::Even(light) => lit(texels, [u32x16::splat(simd, light); 3]),
            Lighting::Fading(far) => {
                // A thirty-second brighter for each 1/1280 of nearness, up to 23 of them.
                let light = ((nearness * 40.0).min(23.5 / 32.0) + far).max(1.0 / 32.0).min(1.0);
                mix(u32x16::splat(simd, 0), texels, whole(light * 256.0))
                    | (texels & Texture::SOLID)
            }
            Lighting::Baked { offset, scale, shift, last } => {
                let across = (u * scale[0] + shift[0]).max(0.0).min(last[0]);
                let down = (v * scale[1] + shift[1]).max(0.0).min(last[1]);
                let (left, top, luxels) = (across.floor(), down.floor(), &luxels[offset..]);
                let (upper, right) =
                    (whole(top * (last[0] + 1.0) + left), whole((across - left) * 256.0));
                let lower = upper + (last[0] as u32 + 1);
                let light = mix(
                    mix(gather(luxels, upper), gather(luxels, upper + 1), right),
                    mix(gather(luxels, lower), gather(luxels, lower + 1), right),
                    whole((down - top) * 256.0),
                );
                let shaded = lit(texels, [light >> 16, (light >> 8) & 0xFF, light & 0xFF]);
                (texels & Texture::SOLID).simd_eq(Texture::GLOW).select(texels, shaded)
            }
        }
    }
}

/// Doom's sky, in the directions `[x, y, z]`. The horizon is 100 texels down.
#[inline(always)]
pub(crate) fn cylinder<S: Simd>(
    texture: &Texture,
    [x, y, z]: [Along; 3],
    columns: f32x16<S>,
) -> u32x16<S> {
    let (x, y, z, [width, height]) = (x.at(columns), y.at(columns), z.at(columns), texture.size());
    let (short, long) = (x.abs().min(y.abs()), x.abs().max(y.abs()).max(1e-9));
    // An arctangent that is good to a third of a texel.
    let ratio = short / long;
    let angle = ratio * (((ratio - 1.0) * (ratio * -0.0663 - 0.2447)) + PI / 4.0);
    let angle = y.abs().simd_gt(x.abs()).select(-angle + FRAC_PI_2, angle);
    let angle = x.simd_lt(0.0).select(-angle + PI, angle).copysign(y);
    let down =
        (z * -160.0 / (x * x + y * y).max(1e-9).sqrt() + 100.0).max(0.0).min(height as f32 - 0.5);
    sample(texture, 0, angle * (512.0 / PI / width as f32), down * (1.0 / height as f32))
}

/// Quake's sky, in the directions `[x, y, z]`.
#[inline(always)]
pub(crate) fn dome<S: Simd>(
    texture: &Texture,
    [x, y, z]: [Along; 3],
    columns: f32x16<S>,
) -> u32x16<S> {
    let (x, y, z) = (x.at(columns), y.at(columns), z.at(columns) * 3.0);
    let scale = f32x16::splat(x.simd, 378.0 / 128.0) / (x * x + y * y + z * z).sqrt();
    sample(texture, 0, x * scale, y * scale)
}
