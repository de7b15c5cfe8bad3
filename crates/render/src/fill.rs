//! Colours the spans of one band of rows, back to front.

use std::ops::Range;

use drova_scene::{Blend, Scene, Sky, Texture};
use fearless_simd::{Simd, prelude::*, u8x64, u32x16};

use crate::frame::{Shape, Span};
use crate::project::{Linear, Projection};
use crate::shade::{self, Paint};
use crate::texturing::{self, Along, LANES, columns, mix};

pub(crate) struct Band<'a> {
    pub scene: &'a Scene,
    pub projection: &'a Projection,
    pub top: usize,
    pub pixels: &'a mut [u32],
    /// For each pixel, the nearness of what is there. Empty unless there is a depth buffer.
    pub depths: &'a mut [f64],
}

/// One row of a band, and what is to be drawn on it.
struct Stroke<'a> {
    pixels: &'a mut [u32],
    columns: Range<usize>,
    blend: Blend,
    has_holes: bool,
    /// The row of the depth buffer, and the nearness at its start and from pixel to pixel.
    depth: Option<(&'a mut [f64], [f64; 2])>,
}

impl Band<'_> {
    /// Returns how many pixels the shapes wrote.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, shapes: &[Shape], spans: &[Span]) -> usize {
        let (scene, width, rays) = (self.scene, self.projection.size[0], self.projection.rays());
        let mut written = 0;
        for span in spans.iter().rev() {
            let (shape, row) = (shapes.get(span.shape as usize), usize::from(span.row));
            let line = (row - self.top) * width..(row - self.top + 1) * width;
            let depth = self.depths.get_mut(line.clone()).zip(shape).map(|(depths, shape)| {
                let Linear { at_origin, slope } = shape.nearness;
                (depths, [at_origin + slope.y * row as f64, slope.x])
            });
            let mut stroke = Stroke {
                pixels: &mut self.pixels[line],
                columns: span.columns(),
                blend: Blend::Solid,
                has_holes: false,
                depth,
            };
            let count = match (shape.map_or(&Paint::Backdrop, |shape| &shape.paint), scene.sky) {
                (Paint::Textured(own), _) => {
                    let (tables, terms) =
                        ((&scene.textures[own.texture], &scene.luxels[..]), along(&own.terms, row));
                    (stroke.blend, stroke.has_holes) = (own.blend, own.has_holes);
                    stroke.draw(
                        simd,
                        #[inline(always)]
                        |first| own.colours(simd, tables, terms, first),
                    )
                }
                (&Paint::Flat(colour, blend), _) => {
                    stroke.blend = blend;
                    stroke.draw(
                        simd,
                        #[inline(always)]
                        |_| u32x16::splat(simd, colour),
                    )
                }
                (Paint::Backdrop, Some(Sky::Cylinder(texture))) => {
                    let (texture, rays) = (&scene.textures[texture], along(&rays, row));
                    stroke.draw(
                        simd,
                        #[inline(always)]
                        |first| texturing::cylinder(texture, rays, columns(simd, first)),
                    )
                }
                (Paint::Backdrop, Some(Sky::Dome(texture))) => {
                    let (texture, rays) = (&scene.textures[texture], along(&rays, row));
                    stroke.draw(
                        simd,
                        #[inline(always)]
                        |first| texturing::dome(texture, rays, columns(simd, first)),
                    )
                }
                (Paint::Backdrop, _) => {
                    let colour = shade::backdrop(scene.setting, self.projection, row);
                    stroke.draw(
                        simd,
                        #[inline(always)]
                        |_| u32x16::splat(simd, colour),
                    )
                }
            };
            written += usize::from(shape.is_some()) * count;
        }
        written
    }
}

#[inline(always)]
fn along([a, b, c]: &[Linear; 3], row: usize) -> [Along; 3] {
    [Along::new(a, row), Along::new(b, row), Along::new(c, row)]
}

impl Stroke<'_> {
    /// `colours` gives those of sixteen pixels, from a column that is a multiple of that.
    #[inline(always)]
    fn draw<S: Simd>(mut self, simd: S, colours: impl Fn(usize) -> u32x16<S>) -> usize {
        let Range { start, end } = self.columns;
        let mut written = if self.depth.is_some() { 0 } else { end - start };
        for first in (start / LANES..end.div_ceil(LANES)).map(|chunk| chunk * LANES) {
            let (new, places) = (colours(first), columns(simd, first));
            let mut is_drawn =
                places.simd_ge(start as i32 as f32) & places.simd_lt(end as i32 as f32);
            if self.has_holes {
                is_drawn &= (new & Texture::SOLID).simd_ne(Texture::HOLE);
            }
            if self.depth.is_some() {
                let nearer = self.nearer(first, is_drawn.to_bitmask());
                written += nearer.count_ones() as usize;
                is_drawn = SimdMask::from_bitmask(simd, nearer);
            }
            // The last pixels of a row may not fill the lanes.
            let (rest, mut spare) = (&mut self.pixels[first..], [0; LANES]);
            if let Some(chunk) = rest.first_chunk_mut() {
                *chunk = lay(u32x16::simd_from(simd, *chunk), new, is_drawn, self.blend).into();
            } else {
                spare[..rest.len()].copy_from_slice(rest);
                spare = lay(u32x16::simd_from(simd, spare), new, is_drawn, self.blend).into();
                rest.copy_from_slice(&spare[..rest.len()]);
            }
        }
        written
    }

    /// Those of some lanes at which nothing opaque is nearer.
    fn nearer(&mut self, first: usize, lanes: u64) -> u64 {
        let Some((depths, [at_start, slope])) = &mut self.depth else { return lanes };
        let mut kept = 0;
        for lane in (0..LANES).filter(|lane| lanes >> lane & 1 == 1) {
            let nearness = *at_start + *slope * f64::from((first + lane) as i32);
            if nearness >= depths[first + lane] {
                kept |= 1 << lane;
                if self.blend == Blend::Solid {
                    depths[first + lane] = nearness;
                }
            }
        }
        kept
    }
}

#[inline(always)]
fn lay<S: Simd>(
    old: u32x16<S>,
    new: u32x16<S>,
    is_drawn: fearless_simd::mask32x16<S>,
    blend: Blend,
) -> u32x16<S> {
    let (simd, black) = (old.simd, u32x16::splat(old.simd, 0));
    let laid = match blend {
        Blend::Translucent(opacity) => mix(old, new, u32x16::splat(simd, (opacity * 256.0) as u32)),
        Blend::Additive(strength) => {
            let light: u8x64<S> =
                mix(black, new, u32x16::splat(simd, (strength * 256.0) as u32)).bitcast();
            light.saturating_add(old.bitcast::<u8x64<S>>()).bitcast()
        }
        _ => new & !Texture::SOLID,
    };
    is_drawn.select(laid, old)
}
