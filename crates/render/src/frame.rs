//! What a camera sees of a scene: polygons on the screen and their spans, front to back.

use std::ops::Range;

use drova_geom::{Bounds, DVec2};
use drova_scene::{InSight, Scene};
use drova_tree::{Child, Order};

use crate::coverage::Coverage;
use crate::raster::{self, BAND_HEIGHT, Rasteriser};
use crate::shade::{self, Shading};
use crate::viewport::{Gradient, Viewport};
use crate::{Method, Options};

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

/// A polygon on the screen.
pub(crate) struct ScreenPolygon {
    /// Its place among the tree's pieces.
    pub piece: usize,
    /// Its part of the frame's outlines.
    #[cfg(feature = "export")]
    outline: Range<usize>,
    pub nearness: Gradient,
    pub shading: Shading,
}

/// Some pixels of one row, for one polygon.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    /// Its index, or `u32::MAX` for the backdrop.
    pub polygon: u32,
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
    pub polygons: Vec<ScreenPolygon>,
    outlines: Vec<DVec2>,
    /// By bands of rows.
    pub spans: Vec<Vec<Span>>,
    sight: InSight,
    coverage: Coverage,
    rasteriser: Rasteriser,
}

impl Frame {
    /// Walks the tree, and projects and scans those of its pieces that are wanted. With no
    /// `method`, there are no spans.
    pub fn build(
        &mut self,
        scene: &Scene,
        viewport: &mut Viewport,
        (options, method): (&Options, Option<Method>),
        is_wanted: impl Fn(usize) -> bool,
    ) -> Statistics {
        let (tree, [width, height]) = (&scene.tree, viewport.size);
        self.polygons.clear();
        self.outlines.clear();
        self.spans.resize(height.div_ceil(BAND_HEIGHT), Vec::new());
        self.spans.iter_mut().for_each(Vec::clear);
        self.coverage.clear(width, height);
        let sets = scene.sets.as_ref().filter(|_| !options.no_pvs).zip(viewport.eye());
        let has_set = sets.is_some_and(|(sets, eye)| sets.look(tree, eye, &mut self.sight));
        let skips_covered = method == Some(Method::Spans) && !options.no_cull;

        let view = viewport.view(!options.no_cull);
        let view = if options.back_faces { view.with_back_faces() } else { view };
        let mut walk = tree.walk(&view, Order::FrontToBack);
        while !(skips_covered && self.coverage.is_full())
            && Some(self.polygons.len()) != options.most_polygons
        {
            let is_covered = |child| {
                viewport.extent(tree.bounds(child)).is_some_and(|on| self.covers(on, viewport))
            };
            let admits = |child: Child| {
                (!has_set || self.sight.has_subtree(child)) && !(skips_covered && is_covered(child))
            };
            let Some(piece) = walk.next_place(admits) else { break };
            if (!has_set || self.sight.has_piece(piece)) && is_wanted(piece) {
                self.add(scene, piece, viewport, (options, method));
            }
        }
        for row in (0..height).filter(|_| method.is_some()) {
            self.coverage
                .claim(row, 0..width, false, |run| push(&mut self.spans, u32::MAX, row, run));
        }
        let (nodes_visited, polygons_drawn) = (walk.nodes_visited(), self.polygons.len());
        Statistics { nodes_visited, polygons_drawn, pixels_written: 0 }
    }

    #[cfg(feature = "export")]
    pub fn outline(&self, polygon: &ScreenPolygon) -> &[DVec2] {
        &self.outlines[polygon.outline.clone()]
    }

    fn covers(&self, extent: Bounds<DVec2>, viewport: &Viewport) -> bool {
        let [columns, rows] = raster::pixels_in(extent, viewport.size);
        self.coverage.covers(columns, rows)
    }

    fn add(
        &mut self,
        scene: &Scene,
        piece: usize,
        viewport: &mut Viewport,
        (options, method): (&Options, Option<Method>),
    ) {
        let (fragment, first) = (&scene.tree.pieces()[piece], self.outlines.len());
        self.outlines.extend(viewport.outline(fragment.corners()));
        let outline = &self.outlines[first..];
        let is_spans = method == Some(Method::Spans);
        if outline.is_empty()
            || is_spans && self.covers(Bounds::around(outline.iter().copied()), viewport)
        {
            return self.outlines.truncate(first);
        }
        let nearness = viewport.nearness(fragment.plane());
        let shading = if options.colour_leaves {
            shade::leaf_shading(scene, fragment, viewport)
        } else {
            shade::shading(scene, fragment, (outline, nearness), viewport)
        };
        let (polygon, is_opaque, mut is_seen) =
            (self.polygons.len() as u32, shading.is_opaque(), !is_spans);
        if method.is_some() {
            for (row, columns) in self.rasteriser.scan(outline, viewport.size) {
                if is_spans {
                    self.coverage.claim(row, columns, is_opaque, |run| {
                        is_seen = true;
                        push(&mut self.spans, polygon, row, run);
                    });
                } else {
                    push(&mut self.spans, polygon, row, columns);
                }
            }
        }
        if is_seen {
            self.polygons.push(ScreenPolygon {
                piece,
                #[cfg(feature = "export")]
                outline: first..self.outlines.len(),
                nearness,
                shading,
            });
        }
    }
}

#[inline]
fn push(bands: &mut [Vec<Span>], polygon: u32, row: usize, columns: Range<usize>) {
    let columns = [columns.start as u16, columns.end as u16];
    bands[row / BAND_HEIGHT].push(Span { polygon, row: row as u16, columns });
}
