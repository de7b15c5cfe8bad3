//! A frame: walk the tree, project what it gives, and fill bands of rows on all threads.

use std::ops::Range;

use drova_geom::DVec2;
use drova_scene::{Material, Scene};
use drova_tree::{Order, Piece, View};
use rayon::prelude::*;

use crate::project::{Nearness, Projection};
use crate::raster::{self, BAND_HEIGHT};
use crate::{Camera, Error, Picture, shade};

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
    shapes: Vec<Shape>,
    outlines: Vec<DVec2>,
}

/// A polygon on the screen.
struct Shape {
    outline: Range<usize>,
    rows: Range<usize>,
    nearness: Nearness,
    /// `None` shows the sky.
    colour: Option<u32>,
}

impl Renderer {
    /// A renderer for pictures of this size.
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        Ok(Self { picture: Picture::new(width, height)?, shapes: Vec::new(), outlines: Vec::new() })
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
        let view = if options.no_cull { View::all_round(camera.eye) } else { projection.frustum() };
        let mut walk = scene.tree.walk(&view, Order::BackToFront);
        self.shapes.clear();
        self.outlines.clear();
        for fragment in &mut walk {
            let first = self.outlines.len();
            self.outlines.extend(projection.outline(fragment.corners()));
            if self.outlines.len() > first {
                self.shapes.push(Shape {
                    outline: first..self.outlines.len(),
                    rows: raster::rows_of(&self.outlines[first..]),
                    nearness: projection.nearness(fragment.plane()),
                    colour: match scene.materials.get(fragment.material()) {
                        Some(&Material::Matte(colour)) => {
                            Some(shade::matte(colour, fragment.plane().normal))
                        }
                        _ => None,
                    },
                });
            }
        }
        let pixels_written = self.fill(&projection, options.method);
        Ok(Statistics {
            nodes_visited: walk.nodes_visited(),
            polygons_drawn: self.shapes.len(),
            pixels_written,
        })
    }

    fn fill(&mut self, projection: &Projection, method: Method) -> usize {
        let width = self.picture.width as usize;
        let bands = self.picture.pixels.par_chunks_mut(width * BAND_HEIGHT).enumerate();
        let filled = bands.map_init(Vec::new, |depths, (band, pixels)| {
            let top = band * BAND_HEIGHT;
            let bottom = top + pixels.len() / width;
            let sky: [u32; BAND_HEIGHT] =
                std::array::from_fn(|row| shade::sky(projection.elevation(top + row)));
            pixels.chunks_mut(width).zip(sky).for_each(|(row, sky)| row.fill(sky));
            if method == Method::Depth {
                depths.clear();
                depths.resize(pixels.len(), f32::NEG_INFINITY);
            }
            let mut written = 0;
            for shape in
                self.shapes.iter().filter(|shape| shape.rows.start < bottom && shape.rows.end > top)
            {
                let rows = shape.rows.start.max(top)..shape.rows.end.min(bottom);
                raster::scan(&self.outlines[shape.outline.clone()], rows, width, |row, columns| {
                    let colour = shape.colour.unwrap_or(sky[row - top]);
                    let run =
                        (row - top) * width + columns.start..(row - top) * width + columns.end;
                    written += match method {
                        Method::Painter => {
                            pixels[run].fill(colour);
                            columns.len()
                        }
                        Method::Depth => {
                            let run = pixels[run.clone()].iter_mut().zip(&mut depths[run]);
                            fill_nearer(run, shape.nearness, [columns.start, row], colour)
                        }
                    };
                });
            }
            written
        });
        filled.sum()
    }
}

/// Fills those of a run of pixels from `[column, row]` at which nothing is nearer.
fn fill_nearer<'a>(
    run: impl Iterator<Item = (&'a mut u32, &'a mut f32)>,
    Nearness { at_origin, slope }: Nearness,
    [column, row]: [usize; 2],
    colour: u32,
) -> usize {
    let at_row = at_origin + slope.y * row as f64;
    let mut written = 0;
    for (column, (pixel, depth)) in (column as i32..).zip(run) {
        let nearness = (at_row + slope.x * f64::from(column)) as f32;
        if nearness >= *depth {
            (*pixel, *depth) = (colour, nearness);
            written += 1;
        }
    }
    written
}
