//! What a camera sees of a scene: shapes on the screen and their spans, front to back.

use std::ops::Range;

use drova_geom::{Bounds, DVec2};
use drova_scene::{InSight, Scene};
use drova_tree::{Child, Order};

use crate::coverage::Coverage;
use crate::project::{Linear, Projection};
use crate::raster::{self, BAND_HEIGHT, Rasteriser};
use crate::shade::{self, Paint};
use crate::{Method, Options, Statistics};

/// A polygon on the screen.
pub(crate) struct Shape {
    /// Its place among the tree's pieces.
    pub piece: usize,
    /// Its part of the frame's outlines.
    pub outline: Range<usize>,
    pub nearness: Linear,
    pub paint: Paint,
}

/// Some pixels of one row, for one shape.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    /// One that there is not stands for the backdrop.
    pub shape: u32,
    pub row: u16,
    columns: [u16; 2],
}

impl Span {
    pub fn columns(self) -> Range<usize> {
        self.columns[0].into()..self.columns[1].into()
    }
}

#[derive(Default)]
pub(crate) struct Frame {
    pub shapes: Vec<Shape>,
    pub outlines: Vec<DVec2>,
    /// By bands of rows.
    pub spans: Vec<Vec<Span>>,
    sight: InSight,
    coverage: Coverage,
    rasteriser: Rasteriser,
}

impl Frame {
    /// Walks the tree, and projects and scans those of its pieces that are wanted. With no
    /// `method`, there are no spans.
    pub fn compose(
        &mut self,
        scene: &Scene,
        projection: &mut Projection,
        (options, method): (&Options, Option<Method>),
        is_wanted: impl Fn(usize) -> bool,
    ) -> Statistics {
        let (tree, [width, height]) = (&scene.tree, projection.size);
        self.shapes.clear();
        self.outlines.clear();
        self.spans.resize(height.div_ceil(BAND_HEIGHT), Vec::new());
        self.spans.iter_mut().for_each(Vec::clear);
        self.coverage.clear(width, height);
        let sets = scene.sets.as_ref().filter(|_| !options.no_pvs).zip(projection.eye());
        let has_set = sets.is_some_and(|(sets, eye)| sets.look(tree, eye, &mut self.sight));
        let skips_covered = method == Some(Method::Spans) && !options.no_cull;

        let view = projection.view(!options.no_cull);
        let view = if options.back_faces { view.with_back_faces() } else { view };
        let mut walk = tree.walk(&view, Order::FrontToBack);
        while !(skips_covered && self.coverage.is_full())
            && Some(self.shapes.len()) != options.most_polygons
        {
            let is_covered = |child| {
                projection
                    .extent(tree.bounds(child))
                    .is_some_and(|extent| self.covers(extent, projection))
            };
            let admits = |child: Child| {
                (!has_set || self.sight.has_subtree(child)) && !(skips_covered && is_covered(child))
            };
            let Some(piece) = walk.next_place(admits) else { break };
            if (!has_set || self.sight.has_piece(piece)) && is_wanted(piece) {
                self.add(scene, piece, projection, (options, method));
            }
        }
        for row in (0..height).filter(|_| method.is_some()) {
            self.coverage
                .claim(row, 0..width, false, |run| push(&mut self.spans, u32::MAX, row, run));
        }
        Statistics {
            nodes_visited: walk.nodes_visited(),
            polygons_drawn: self.shapes.len(),
            pixels_written: 0,
        }
    }

    fn covers(&self, extent: Bounds<DVec2>, projection: &Projection) -> bool {
        let [columns, rows] = raster::pixels_in(extent, projection.size);
        self.coverage.covers(columns, rows)
    }

    fn add(
        &mut self,
        scene: &Scene,
        piece: usize,
        projection: &mut Projection,
        (options, method): (&Options, Option<Method>),
    ) {
        let (fragment, first) = (&scene.tree.pieces()[piece], self.outlines.len());
        self.outlines.extend(projection.outline(fragment.corners()));
        let outline = &self.outlines[first..];
        let is_spans = method == Some(Method::Spans);
        if outline.is_empty()
            || is_spans && self.covers(Bounds::around(outline.iter().copied()), projection)
        {
            return self.outlines.truncate(first);
        }
        let nearness = projection.nearness(fragment.plane());
        let paint = if options.colour_leaves {
            shade::leaf_paint(scene, fragment, projection)
        } else {
            shade::paint(scene, fragment, (outline, nearness), projection)
        };
        let (shape, is_opaque, mut is_seen) =
            (self.shapes.len() as u32, paint.is_opaque(), !is_spans);
        if method.is_some() {
            for (row, columns) in self.rasteriser.scan(outline, projection.size) {
                if is_spans {
                    self.coverage.claim(row, columns, is_opaque, |run| {
                        is_seen = true;
                        push(&mut self.spans, shape, row, run);
                    });
                } else {
                    push(&mut self.spans, shape, row, columns);
                }
            }
        }
        if is_seen {
            self.shapes.push(Shape { piece, outline: first..self.outlines.len(), nearness, paint });
        }
    }
}

#[inline]
fn push(bands: &mut [Vec<Span>], shape: u32, row: usize, columns: Range<usize>) {
    bands[row / BAND_HEIGHT].push(Span {
        shape,
        row: row as u16,
        columns: [columns.start as u16, columns.end as u16],
    });
}
