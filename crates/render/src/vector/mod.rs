//! Vector pictures. The tree's order is what makes them possible: they have no depth buffer, and
//! what hides what is decided on the screen alone, at no particular resolution.

mod doubles;
mod faces;
mod lines;
mod overlay;
mod paint;
mod strokes;
mod svg;

use std::fmt;

use self::faces::Face;
use self::strokes::Stroke;
use crate::frame::Frame;
use crate::viewport::Viewport;
use crate::{Camera, Error, Options, Picture, Statistics, Style, shade};
use drova_scene::Scene;

/// How many colours stand for the backdrop's gradient.
const STOPS: u32 = 16;

/// Above the 30 degrees between the sides of a twelve-sided pipe, and below a chamfer's 45.
const CREASE: f64 = 35.0;

/// An SVG picture of what can be seen, in the [`Style`] of its options. Its text is the file.
pub struct Drawing {
    size: [u32; 2],
    content: Content,
    statistics: Statistics,
}

enum Content {
    /// The colours of the backdrop from the top down, and the faces from back to front.
    Shaded(Vec<u32>, Vec<Face>),
    Lines(Vec<Stroke>),
}

impl Drawing {
    /// Draws a scene. [`Options::method`] makes no difference.
    pub fn new(
        scene: &Scene,
        camera: &Camera,
        options: &Options,
        size: [u32; 2],
    ) -> Result<Self, Error> {
        Picture::check_size(size)?;
        let crease = options.crease.unwrap_or(CREASE);
        if !(1.0..=180.0).contains(&crease) {
            return Err(Error::Crease(crease));
        }
        let (mut viewport, mut frame) = (Viewport::new(camera, size)?, Frame::default());
        let mut statistics = frame.build(scene, &mut viewport, (options, None), |_| true);
        let content = match options.style {
            Style::Shaded => {
                let faces = faces::seen(scene, &frame, &viewport);
                statistics.polygons_drawn = faces.len();
                let row = |stop| (stop * size[1] / STOPS) as usize;
                let stops =
                    (0..=STOPS).map(|stop| shade::backdrop(scene.setting, &viewport, row(stop)));
                Content::Shaded(stops.collect(), faces)
            }
            Style::Lines => {
                let segments = lines::seen(scene, &frame, &viewport, crease);
                Content::Lines(strokes::join(&doubles::without_doubles(&segments)))
            }
        };
        Ok(Self { size, content, statistics })
    }

    /// The work that it took. It writes no pixels.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }
}

impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.content {
            Content::Shaded(backdrop, faces) => svg::shaded(f, self.size, backdrop, faces),
            Content::Lines(strokes) => svg::lines(f, self.size, strokes),
        }
    }
}
