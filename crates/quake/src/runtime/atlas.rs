//! All the lightmaps of a level, packed into one picture.

use std::cmp::Reverse;

use drova_geom::{DVec2, DVec4};
use drova_report::{Code, Diagnostic, Limit};

use super::lightmap::{Lightmap, NORMAL};
use crate::{Error, Level};

/// The most pixels each way that GPUs take, and the most in all.
const MAX_SIDE: usize = 16_384;
const MAX_PIXELS: usize = 1 << 26;

/// The pixels for faces with no lightmap: those that are dark, and those that take no light.
const DARK: [usize; 2] = [0, 0];
const UNLIT: [usize; 2] = [1, 0];

/// The lightmaps of a level, in one picture. Sample it with a linear filter and no mipmaps, and
/// multiply the texture's sRGB colour by twice the result.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Atlas {
    /// Its width and its height.
    pub size: [u32; 2],
    /// Red, green, blue and 255, row by row. 128 leaves a colour as it is.
    pub pixels: Vec<[u8; 4]>,
    /// The lightmaps that have a style other than 0.
    styled: Vec<Chart>,
}

/// Where a face's lightmap is in the atlas.
#[derive(Clone, Copy, Debug)]
struct Chart {
    face: usize,
    corner: [usize; 2],
    size: [usize; 2],
}

impl Atlas {
    /// With how each face lies in it: its two coordinates, as factors of x, y and z and a constant.
    pub(super) fn new(level: &Level) -> Result<(Self, Vec<[DVec4; 2]>), Error> {
        let maps: Vec<_> = (0..level.bsp.faces.len()).map(|face| level.lightmap(face)).collect();
        let sized = |(face, map): (usize, &Option<Lightmap<'_>>)| {
            Some(Chart { face, corner: [0; 2], size: map.as_ref()?.size })
        };
        let mut charts: Vec<_> = maps.iter().enumerate().filter_map(sized).collect();
        let size = pack(&mut charts)?;
        let pixels = vec![[0, 0, 0, u8::MAX]; size[0] * size[1]];
        let mut atlas = Self { size: size.map(|side| side as u32), pixels, styled: Vec::new() };
        atlas.pixels[UNLIT[0]][..3].fill(NORMAL);

        let scale = DVec2::from(size.map(|side| side as f64)).recip();
        let placed = |axes: [DVec4; 2], corner: [usize; 2]| {
            [0, 1].map(|at| (axes[at] + DVec4::W * (corner[at] as f64 + 0.5)) * scale[at])
        };
        let is_lit = level.is_lit();
        let plain = level.bsp.faces.iter().map(|face| {
            let is_dark = is_lit && !level.bsp.texinfo[face.texinfo].is_special();
            placed([DVec4::ZERO; 2], if is_dark { DARK } else { UNLIT })
        });
        let mut projections: Vec<_> = plain.collect();
        for chart in charts {
            let map = maps[chart.face].as_ref().expect("each chart is of a lightmap");
            projections[chart.face] = placed(map.axes, chart.corner);
            paint(&mut atlas.pixels, size[0], chart, map, |_| 1.0);
            atlas.styled.extend((map.styles != [0]).then_some(chart));
        }
        Ok((atlas, projections))
    }

    /// Switches lights or makes them flicker, by the `brightness` of each style of the level that
    /// it was made from. All start at 1, and style 0 stays there. It allocates nothing.
    pub fn set_styles(&mut self, level: &Level, brightness: impl Fn(u8) -> f32) {
        let brightness = |style| if style == 0 { 1.0 } else { brightness(style) };
        for &chart in &self.styled {
            if let Some(map) = level.lightmap(chart.face).filter(|map| map.size == chart.size) {
                paint(&mut self.pixels, self.size[0] as usize, chart, &map, brightness);
            }
        }
    }
}

/// Gives each chart its corner, at whichever of a few widths wastes least. Returns the size of the whole.
fn pack(charts: &mut [Chart]) -> Result<[usize; 2], Error> {
    charts.sort_unstable_by_key(|chart| (Reverse(chart.size[1]), chart.face));
    let area = charts.iter().fold(0_usize, |sum, it| sum.saturating_add(it.size[0] * it.size[1]));
    let tried = (8..16).map(|eighths| area.isqrt() * eighths / 8);
    let best =
        tried.min_by_key(|&most| shelve(charts, most).into_iter().fold(1, usize::saturating_mul));
    let [width, height] = shelve(charts, best.unwrap_or(0));
    let limits = [
        Limit::new("luxels across", width.max(height), MAX_SIDE),
        Limit::new("luxels", width.saturating_mul(height), MAX_PIXELS),
    ];
    limits.into_iter().find(Limit::is_broken).map_or(Ok([width, height]), |limit| {
        let message = format!("its lightmap atlas has {limit}; light it with larger luxels");
        Err(Error::Source(Diagnostic::error(Code::Limit, message).into()))
    })
}

/// Lays the charts in rows that are at most so wide, unless one alone is wider.
fn shelve(charts: &mut [Chart], most: usize) -> [usize; 2] {
    let [mut x, mut top] = [UNLIT[0] + 1, 0];
    let mut whole = [x, 1];
    for Chart { corner, size, .. } in charts {
        if x + size[0] > most {
            (x, top) = (0, whole[1]);
        }
        (*corner, x) = ([x, top], x + size[0]);
        whole = [whole[0].max(x), whole[1].max(top + size[1])];
    }
    whole
}

fn paint(
    pixels: &mut [[u8; 4]],
    width: usize,
    Chart { corner: [left, top], size, .. }: Chart,
    map: &Lightmap<'_>,
    brightness: impl Fn(u8) -> f32,
) {
    let weights = map.weights(brightness);
    let rows = pixels.get_mut(top * width + left..).unwrap_or_default().chunks_mut(width.max(1));
    for (y, row) in rows.take(size[1]).enumerate() {
        for (x, pixel) in row.iter_mut().take(size[0]).enumerate() {
            pixel[..3].copy_from_slice(&map.luxel(y * size[0] + x, weights));
        }
    }
}
