//! The visible parts of silhouettes, creases and borders.
//!
//! An edge of a piece is a line wherever nothing in front touches it, and the first thing outside it
//! does not carry the surface on. That needs no table of neighbours, so cuts, diagonals and
//! T-junctions vanish, surfaces that pass through each other meet in a line, and of the two pieces
//! beside a line only the front one draws it.

use drova_geom::{DVec2, DVec3, Plane};
use drova_scene::Scene;
use rayon::prelude::*;

use super::overlay::{Edge, Interval, Overlay, Trace, is_thinner};
use crate::frame::{Frame, ScreenPolygon};
use crate::shade::Shading;
use crate::tolerance::vector::{CRACK, HAIR, STEP};
use crate::viewport::Viewport;

struct Surfaces<'a> {
    overlay: Overlay<'a>,
    /// With unit normals towards the eye. The sky has none.
    planes: Vec<Option<Plane<DVec3>>>,
    viewport: &'a Viewport,
    /// The cosine of the least angle that is a crease.
    crease: f64,
}

/// The segments to draw. Every polygon hides what is behind it, however clear it is.
pub(super) fn seen(
    scene: &Scene,
    frame: &Frame,
    viewport: &Viewport,
    crease: f64,
) -> Vec<[DVec2; 2]> {
    let plane = |polygon: &ScreenPolygon| {
        let is_sky = matches!(polygon.shading, Shading::Backdrop);
        (!is_sky).then(|| viewport.seen_plane(scene.tree.pieces()[polygon.piece].plane()))
    };
    let planes = frame.polygons.par_iter().map(plane).collect();
    let crease = libm::cos(crease.to_radians());
    let mut surfaces = Surfaces { overlay: Overlay::new(frame), planes, viewport, crease };
    let pieces = (0..frame.polygons.len()).into_par_iter();
    let strays: Vec<_> = pieces.clone().filter(|&piece| surfaces.is_stray(piece)).collect();
    strays.into_iter().for_each(|piece| surfaces.overlay.remove(piece));
    let add = |(mut trace, mut segments): (Trace, Vec<_>), piece| {
        surfaces.add_lines(piece, &mut trace, &mut segments);
        (trace, segments)
    };
    let runs = pieces.fold(Default::default, add);
    runs.flat_map_iter(|(_, segments)| segments).collect()
}

impl Surfaces<'_> {
    /// Whether a piece is a sliver that is not in the midst of a surface. Rounding makes them: of a
    /// wall that is edge-on, of one that just pokes through another, and of corners that are in line.
    fn is_stray(&self, piece: usize) -> bool {
        let outline = self.overlay.outline(piece);
        if outline.is_empty() || !is_thinner(outline, CRACK) {
            return false;
        }
        let side = Edge::longest_of(outline);
        let middle = side.open()[0][1] / 2.0;
        let goes_on = |outside: f64| {
            self.overlay.near(&[side.at(middle, outside)]).any(|other| {
                let met = side.meets(self.overlay.outline(other), outside..=outside);
                met.is_some_and(|[from, to]| (from..=to).contains(&middle))
                    && self.joins([piece, other], &side, [middle; 2])
            })
        };
        !(goes_on(CRACK) && goes_on(-CRACK))
    }

    /// Within a crack of an edge, what carries the surface on and what does not count in different
    /// places, so that of a row of slivers exactly one draws the line.
    fn add_lines(&self, piece: usize, trace: &mut Trace, segments: &mut Vec<[DVec2; 2]>) {
        self.overlay.trace(piece, trace, |edge, other| {
            let outline = self.overlay.outline(other);
            let near = edge.meets(outline, -CRACK..=CRACK).filter(|&near| edge.is_open_in(near));
            let hidden = match near {
                Some(near) if self.joins([piece, other], edge, near) => {
                    edge.meets(outline, -HAIR..=CRACK)
                }
                near => near,
            };
            hidden.inspect(|&hidden| edge.cover(hidden, drop));
        });
        for edge in &mut trace.edges {
            let ends = |edge: &Edge, part: Interval| part.map(|along| edge.at(along, 0.0));
            let is_on_screen =
                |&[from, to]: &Interval| self.viewport.shows(edge.at(from.midpoint(to), CRACK));
            if !edge.open().iter().any(is_on_screen) {
                continue;
            }
            let mut drawn = Vec::new();
            for &other in &trace.behind {
                let outline = self.overlay.outline(other);
                let Some(near) =
                    edge.meets(outline, HAIR..=CRACK).filter(|&near| edge.is_open_in(near))
                else {
                    continue;
                };
                if self.joins([piece, other], edge, near) {
                    edge.cover(near, drop);
                } else if let Some(beyond) = edge.meets(outline, CRACK..=CRACK) {
                    edge.cover(beyond, |part| drawn.push(part));
                }
                if !edge.is_open() {
                    break;
                }
            }
            drawn.extend(edge.open().iter().filter(|_| self.planes[piece].is_some()));
            segments.extend(united(drawn).into_iter().map(|part| ends(edge, part)));
        }
    }

    /// Whether two pieces are one surface, with neither a crease nor a step, along part of an edge.
    fn joins(&self, pieces: [usize; 2], edge: &Edge, [from, to]: Interval) -> bool {
        let planes = pieces.map(|piece| self.planes[piece]);
        let [Some(own), Some(other)] = planes else { return planes == [None; 2] };
        let (first, last) = (edge.open()[0][0], edge.open()[edge.open().len() - 1][1]);
        let is_level = |along| self.viewport.gap(edge.at(along, 0.0), [own, other]) < STEP;
        own.normal.dot(other.normal) >= self.crease
            && is_level(from.max(first))
            && is_level(to.min(last))
    }
}

/// Intervals in order, with those that touch made one.
fn united(mut intervals: Vec<Interval>) -> Vec<Interval> {
    intervals.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    intervals.dedup_by(|next, last| {
        let touches = next[0] - last[1] < CRACK;
        last[1] = if touches { next[1] } else { last[1] };
        touches
    });
    intervals
}
