//! Fills a frame's shapes into a picture, in bands of rows on all threads.

use drova_scene::{Scene, Setting};
use rayon::prelude::*;

use crate::frame::Frame;
use crate::project::{Nearness, Projection};
use crate::raster::{self, BAND_HEIGHT};
use crate::shade::{self, Paint};
use crate::{Camera, Error, Picture};

/// How hidden surfaces are removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Paint back to front in the tree's order, with no depth buffer.
    #[default]
    Painter,
    /// Keep the nearest surface at each pixel, whatever the order.
    Depth,
}

/// How to draw.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How hidden surfaces are removed.
    pub method: Method,
    /// Visits every subtree, in view or not. Back faces are still dropped.
    pub no_cull: bool,
    /// Draws the faces that look away from the eye as well.
    pub back_faces: bool,
}

/// The work that one frame took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Nodes that the walk entered.
    pub nodes_visited: usize,
    /// Polygons that reached the screen.
    pub polygons_drawn: usize,
    /// Pixels written by polygons, counting each time.
    pub pixels_written: usize,
}

/// Draws frames of one size, keeping its memory from each to the next.
pub struct Renderer {
    picture: Picture,
    frame: Frame,
}

impl Renderer {
    /// A renderer for pictures of this size.
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        Ok(Self { picture: Picture::new(width, height)?, frame: Frame::default() })
    }

    /// The last frame drawn.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// Draws one frame.
    pub fn draw(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        options: &Options,
    ) -> Result<Statistics, Error> {
        let mut projection = Projection::new(camera, self.picture.size())?;
        let statistics = self.frame.compose(scene, &mut projection, options, |_, _| ());
        Ok(Statistics {
            pixels_written: self.fill(scene.setting, &projection, options.method),
            ..statistics
        })
    }

    fn fill(&mut self, setting: Setting, projection: &Projection, method: Method) -> usize {
        let (width, height, Frame { shapes, outlines }) =
            (self.picture.width as usize, self.picture.height, &self.frame);
        let bands = self.picture.pixels.par_chunks_mut(width * BAND_HEIGHT).enumerate();
        let filled = bands.map_init(Vec::new, |depths, (band, pixels)| {
            let top = band * BAND_HEIGHT;
            let bottom = top + pixels.len() / width;
            let backdrop: [u32; BAND_HEIGHT] =
                std::array::from_fn(|row| shade::backdrop(setting, projection, top + row, height));
            pixels.chunks_mut(width).zip(backdrop).for_each(|(row, colour)| row.fill(colour));
            if method == Method::Depth {
                depths.clear();
                depths.resize(pixels.len(), f64::NEG_INFINITY);
            }
            let mut written = 0;
            for shape in
                shapes.iter().filter(|shape| shape.rows.start < bottom && shape.rows.end > top)
            {
                let rows = shape.rows.start.max(top)..shape.rows.end.min(bottom);
                raster::scan(&outlines[shape.outline.clone()], rows, width, |row, columns| {
                    let ink = match shape.paint {
                        Paint::Opaque(colour) => (colour, None),
                        Paint::Translucent(colour, opacity) => (colour, Some(opacity)),
                        Paint::Backdrop => (backdrop[row - top], None),
                    };
                    let run =
                        (row - top) * width + columns.start..(row - top) * width + columns.end;
                    written += match method {
                        Method::Painter => fill_all(&mut pixels[run], ink),
                        Method::Depth => {
                            let run = pixels[run.clone()].iter_mut().zip(&mut depths[run]);
                            fill_nearer(run, shape.nearness, [columns.start, row], ink)
                        }
                    };
                });
            }
            written
        });
        filled.sum()
    }
}

/// A colour, and its opacity if it is translucent.
type Ink = (u32, Option<u32>);

fn fill_all(run: &mut [u32], (colour, opacity): Ink) -> usize {
    match opacity {
        None => run.fill(colour),
        Some(opacity) => {
            run.iter_mut().for_each(|pixel| *pixel = shade::blend(*pixel, colour, opacity))
        }
    }
    run.len()
}

/// Fills those of a run of pixels from `[column, row]` at which nothing opaque is nearer.
fn fill_nearer<'a>(
    run: impl Iterator<Item = (&'a mut u32, &'a mut f64)>,
    Nearness { at_origin, slope }: Nearness,
    [column, row]: [usize; 2],
    (colour, opacity): Ink,
) -> usize {
    let at_row = at_origin + slope.y * row as f64;
    let mut written = 0;
    for (column, (pixel, depth)) in (column as i32..).zip(run) {
        let nearness = at_row + slope.x * f64::from(column);
        if nearness >= *depth {
            match opacity {
                None => (*pixel, *depth) = (colour, nearness),
                Some(opacity) => *pixel = shade::blend(*pixel, colour, opacity),
            }
            written += 1;
        }
    }
    written
}
