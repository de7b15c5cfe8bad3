//! What a camera sees of a scene: shapes on the screen, back to front.

use std::ops::Range;

use drova_geom::DVec2;
use drova_scene::Scene;
use drova_tree::{Fragment, Order};

use crate::project::{Nearness, Projection};
use crate::shade::{self, Paint};
use crate::{Options, Statistics, raster};

/// A polygon on the screen.
pub(crate) struct Shape {
    /// Its part of the frame's outlines.
    pub outline: Range<usize>,
    pub rows: Range<usize>,
    pub nearness: Nearness,
    pub paint: Paint,
}

#[derive(Default)]
pub(crate) struct Frame {
    pub shapes: Vec<Shape>,
    pub outlines: Vec<DVec2>,
}

impl Frame {
    /// Walks the tree and projects what it gives. `note` is told the fragment of each shape.
    pub fn compose(
        &mut self,
        scene: &Scene,
        projection: &mut Projection,
        options: &Options,
        mut note: impl FnMut(&Fragment, &mut Projection),
    ) -> Statistics {
        let view = projection.view(!options.no_cull);
        let view = if options.back_faces { view.with_back_faces() } else { view };
        let mut walk = scene.tree.walk(&view, Order::BackToFront);
        self.shapes.clear();
        self.outlines.clear();
        for fragment in &mut walk {
            let first = self.outlines.len();
            self.outlines.extend(projection.outline(fragment.corners()));
            if self.outlines.len() > first {
                let material = scene.materials.get(fragment.surface().material as usize);
                self.shapes.push(Shape {
                    outline: first..self.outlines.len(),
                    rows: raster::rows_of(&self.outlines[first..]),
                    nearness: projection.nearness(fragment.plane()),
                    paint: shade::paint(
                        material,
                        projection.seen_normal(fragment.plane()),
                        scene.setting,
                        projection,
                    ),
                });
                note(fragment, projection);
            }
        }
        Statistics {
            nodes_visited: walk.nodes_visited(),
            polygons_drawn: self.shapes.len(),
            pixels_written: 0,
        }
    }
}
