//! Colours the spans of one band of rows, back to front.

use std::ops::Range;

use drova_scene::{Blend, Scene, Texture};
use fearless_simd::{Simd, prelude::*, u8x64, u32x16};

use crate::frame::{Shape, Span};
use crate::project::{Linear, Projection};
use crate::shade::{self, Paint};
use crate::texturing::{self, Along, Chunk, LANES, RUN, columns, mix};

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
        let (mut written, mut colours, mut lights) = (0, [[0; LANES]; RUN], [[0; LANES]; RUN]);
        // Spans hop from row to row, which no prefetcher follows. This brings the band into the cache.
        self.pixels.fill(0);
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
            let paint = shape.map_or(&Paint::Backdrop, |shape| &shape.paint);
            let terms =
                along(if let Paint::Textured(own) = paint { &own.terms } else { &rays }, row);
            let chunks = stroke.columns.start / LANES..stroke.columns.end.div_ceil(LANES);
            for chunk in chunks.clone().step_by(RUN) {
                let (first, run) = (chunk * LANES, &mut colours[..RUN.min(chunks.end - chunk)]);
                match (paint, scene.sky) {
                    (Paint::Textured(own), _) => {
                        (stroke.blend, stroke.has_holes) = (own.blend, own.has_holes);
                        own.colours(simd, (scene, &mut lights), terms, first, run);
                    }
                    (&Paint::Flat(colour, blend), _) => {
                        stroke.blend = blend;
                        run.fill([colour; LANES]);
                    }
                    (Paint::Backdrop, Some(sky)) => {
                        texturing::sky(simd, scene, sky, terms, first, run)
                    }
                    (Paint::Backdrop, None) => {
                        run.fill([shade::backdrop(scene.setting, self.projection, row); LANES])
                    }
                }
                written += stroke.draw(simd, first, run) * usize::from(shape.is_some());
            }
        }
        written
    }
}

#[inline(always)]
fn along([a, b, c]: &[Linear; 3], row: usize) -> [Along; 3] {
    [Along::new(a, row), Along::new(b, row), Along::new(c, row)]
}

impl Stroke<'_> {
    /// Draws its part of a run of pixels from `first` on, and returns how many that was.
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, first: usize, run: &[Chunk]) -> usize {
        let (start, end) =
            (self.columns.start.max(first), self.columns.end.min(first + run.len() * LANES));
        let mut written = if self.depth.is_some() { 0 } else { end - start };
        let is_plain = self.blend == Blend::Solid && !self.has_holes && self.depth.is_none();
        for (first, &new) in (first..).step_by(LANES).zip(run) {
            let (new, places) = (u32x16::simd_from(simd, new), columns(simd, first));
            if is_plain && first >= start && first + LANES <= end {
                (new & !Texture::SOLID).store_slice(&mut self.pixels[first..first + LANES]);
                continue;
            }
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
