//! Colours the spans of one band of rows, back to front.

use std::ops::Range;

use drova_scene::{Blend, Scene, Texture};
use fearless_simd::{Simd, prelude::*, u8x64, u32x16};

use crate::frame::{ScreenPolygon, Span};
use crate::shade::{self, Shading};
use crate::texturing::{self, Chunk, LANES, RUN, RowGradient, columns, mix};
use crate::viewport::{Gradient, Viewport};

pub(crate) struct Band<'a> {
    pub scene: &'a Scene,
    pub viewport: &'a Viewport,
    pub top: usize,
    pub pixels: &'a mut [u32],
    /// For each pixel, the nearness of what is there. Empty unless there is a depth buffer.
    pub depths: &'a mut [f64],
}

/// One row of a band, and what is to be drawn on it.
struct SpanWriter<'a> {
    pixels: &'a mut [u32],
    columns: Range<usize>,
    blend: Blend,
    has_holes: bool,
    /// The row of the depth buffer, and the nearness at its start and from pixel to pixel.
    depth: Option<(&'a mut [f64], [f64; 2])>,
}

impl Band<'_> {
    /// Returns how many pixels the polygons wrote.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, polygons: &[ScreenPolygon], spans: &[Span]) -> usize {
        let (scene, width, rays) = (self.scene, self.viewport.size[0], self.viewport.rays());
        let (mut written, mut colours, mut lights) = (0, [[0; LANES]; RUN], [[0; LANES]; RUN]);
        // Spans hop from row to row, which no prefetcher follows. This brings the band into the cache.
        self.pixels.fill(0);
        for span in spans.iter().rev() {
            let (polygon, row) = (polygons.get(span.polygon as usize), usize::from(span.row));
            let line = (row - self.top) * width..(row - self.top + 1) * width;
            let depth = self.depths.get_mut(line.clone()).zip(polygon).map(|(depths, polygon)| {
                let Gradient { at_origin, slope } = polygon.nearness;
                (depths, [at_origin + slope.y * row as f64, slope.x])
            });
            let mut writer = SpanWriter {
                pixels: &mut self.pixels[line],
                columns: span.columns(),
                blend: Blend::Solid,
                has_holes: false,
                depth,
            };
            let shading = polygon.map_or(&Shading::Backdrop, |polygon| &polygon.shading);
            let gradients = row_gradients(
                if let Shading::Textured(own) = shading { &own.gradients } else { &rays },
                row,
            );
            let chunks = writer.columns.start / LANES..writer.columns.end.div_ceil(LANES);
            for chunk in chunks.clone().step_by(RUN) {
                let (first, run) = (chunk * LANES, &mut colours[..RUN.min(chunks.end - chunk)]);
                match (shading, scene.sky) {
                    (Shading::Textured(own), _) => {
                        (writer.blend, writer.has_holes) = (own.blend, own.has_holes);
                        own.colours(simd, (scene, &mut lights), gradients, first, run);
                    }
                    (&Shading::Flat(colour, blend), _) => {
                        writer.blend = blend;
                        run.fill([colour; LANES]);
                    }
                    (Shading::Backdrop, Some(sky)) => {
                        texturing::sky(simd, scene, sky, gradients, first, run)
                    }
                    (Shading::Backdrop, None) => {
                        run.fill([shade::backdrop(scene.setting, self.viewport, row); LANES])
                    }
                }
                written += writer.draw(simd, first, run) * usize::from(polygon.is_some());
            }
        }
        written
    }
}

#[inline(always)]
fn row_gradients([a, b, c]: &[Gradient; 3], row: usize) -> [RowGradient; 3] {
    [RowGradient::new(a, row), RowGradient::new(b, row), RowGradient::new(c, row)]
}

impl SpanWriter<'_> {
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
                *chunk =
                    blend_pixels(u32x16::simd_from(simd, *chunk), new, is_drawn, self.blend).into();
            } else {
                spare[..rest.len()].copy_from_slice(rest);
                spare =
                    blend_pixels(u32x16::simd_from(simd, spare), new, is_drawn, self.blend).into();
                rest.copy_from_slice(&spare[..rest.len()]);
            }
        }
        written
    }

    /// The lanes, of those given, at which nothing opaque is nearer.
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
fn blend_pixels<S: Simd>(
    old: u32x16<S>,
    new: u32x16<S>,
    is_drawn: fearless_simd::mask32x16<S>,
    blend: Blend,
) -> u32x16<S> {
    let (simd, black) = (old.simd, u32x16::splat(old.simd, 0));
    let blended = match blend {
        Blend::Translucent(opacity) => mix(old, new, u32x16::splat(simd, (opacity * 256.0) as u32)),
        Blend::Additive(strength) => {
            let light: u8x64<S> =
                mix(black, new, u32x16::splat(simd, (strength * 256.0) as u32)).bitcast();
            light.saturating_add(old.bitcast::<u8x64<S>>()).bitcast()
        }
        _ => new & !Texture::SOLID,
    };
    is_drawn.select(blended, old)
}
