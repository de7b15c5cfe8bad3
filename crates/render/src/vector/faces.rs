//! The faces of a shaded picture: those that can be seen, and whole wherever the order allows.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use drova_geom::{DVec2, edges};
use drova_scene::Scene;
use drova_tree::Fragment;
use rayon::prelude::*;

use super::overlay::{Overlay, Trace, overlap, perimeter, signed_area};
use super::paint::Paint;
use super::strokes::straightened;
use crate::frame::Frame;
use crate::tolerance::vector::{CRACK, HAIR};
use crate::viewport::Viewport;

/// A polygon to fill, and those of its edges to stroke that no cut made.
pub(super) struct Face {
    pub outline: Vec<DVec2>,
    pub edges: Vec<[DVec2; 2]>,
    pub paint: Paint,
}

/// A frame's polygons, numbered from the front.
struct Pieces<'a> {
    fragments: Vec<&'a Fragment>,
    overlay: Overlay<'a>,
    is_seen: Vec<bool>,
    viewport: &'a Viewport,
}

/// The faces to paint, from back to front.
pub(super) fn seen(scene: &Scene, frame: &Frame, viewport: &Viewport) -> Vec<Face> {
    let fragments: Vec<_> =
        frame.polygons.iter().map(|own| &scene.tree.pieces()[own.piece]).collect();
    let face_of = |piece: usize| {
        let (surface, normal) = (fragments[piece].surface(), fragments[piece].plane().normal);
        (surface.source, surface.material, (normal + 0.0).to_array().map(f64::to_bits))
    };
    let mut order: Vec<_> = (0..fragments.len()).collect();
    order.par_sort_by_cached_key(|&piece| face_of(piece));
    let groups: Vec<_> = order.chunk_by(|&a, &b| face_of(a) == face_of(b)).collect();
    let paint = |group: &&[usize]| {
        let pieces = group.iter().map(|&piece| fragments[piece]);
        Paint::of(scene, pieces, frame.polygons[group[0]].shading, viewport)
    };
    let paints: Vec<_> = groups.par_iter().map(paint).collect();
    let mut opacities = vec![0.0; fragments.len()];
    for (group, paint) in groups.iter().zip(&paints) {
        group.iter().for_each(|&piece| opacities[piece] = paint.opacity());
    }

    let overlay = Overlay::new(frame);
    let pieces = Pieces { is_seen: find_seen(&overlay, &opacities), fragments, overlay, viewport };
    let faces = groups
        .into_par_iter()
        .zip(paints)
        .flat_map_iter(|(group, paint)| pieces.faces(group, paint));
    let mut faces: Vec<_> = faces.filter(|(_, face)| face.paint.opacity() > 0.0).collect();
    faces.par_sort_unstable_by_key(|&(place, _)| std::cmp::Reverse(place));
    faces.into_iter().map(|(_, face)| face).collect()
}

/// A piece is seen if some of its edge is, or if it shows beside an edge that is.
fn find_seen(overlay: &Overlay<'_>, opacities: &[f32]) -> Vec<bool> {
    let is_seen: Vec<_> = opacities.iter().map(|_| AtomicBool::new(false)).collect();
    (0..opacities.len()).into_par_iter().for_each_init(Trace::default, |trace, piece| {
        overlay.trace(piece, trace, |edge, other| {
            if opacities[other] == 1.0
                && let Some(hidden) = edge.meets(overlay.outline(other), -HAIR..=HAIR)
            {
                edge.cover(hidden, drop);
            }
        });
        for edge in trace.edges.iter_mut().filter(|edge| edge.is_open()) {
            is_seen[piece].store(true, Relaxed);
            for &other in &trace.behind {
                let beyond = edge.meets(overlay.outline(other), HAIR..=HAIR);
                let Some(beyond) = beyond.filter(|&beyond| edge.is_open_in(beyond)) else {
                    continue;
                };
                is_seen[other].store(true, Relaxed);
                if opacities[other] == 1.0 {
                    edge.cover(beyond, drop);
                }
                if !edge.is_open() {
                    break;
                }
            }
        }
    });
    is_seen.into_iter().map(AtomicBool::into_inner).collect()
}

impl Pieces<'_> {
    /// What to paint for the pieces of one face, each with its place from the front.
    fn faces(&self, group: &[usize], paint: Paint) -> Vec<(usize, Face)> {
        let seen = group.iter().filter(|&&piece| self.is_seen[piece]);
        let Some(&first) = seen.clone().next() else { return Vec::new() };
        let face = |pieces: &[usize], outline: Vec<DVec2>| Face {
            edges: match paint {
                Paint::Backdrop => Vec::new(),
                Paint::Colour(..) => self.original_edges(pieces, &outline),
            },
            outline,
            paint,
        };
        match self.whole(group, first) {
            Some(outline) => vec![(first, face(group, outline))],
            None => seen
                .map(|&piece| (piece, face(&[piece], self.overlay.outline(piece).into())))
                .collect(),
        }
    }

    /// The outline of all the pieces, if it is convex and can be painted in the place of the `first`
    /// that is seen: when nothing that lies over one of the others would then be painted before it.
    fn whole(&self, group: &[usize], first: usize) -> Option<Vec<DVec2>> {
        let outlines = group.iter().map(|&piece| self.overlay.outline(piece));
        let must_wait = |&piece: &usize| {
            let outline = self.overlay.outline(piece);
            let mut between =
                self.overlay.near(outline).filter(|other| (first + 1..piece).contains(other));
            between
                .any(|other| self.is_seen[other] && overlap(outline, self.overlay.outline(other)))
        };
        if group.len() == 1 || group.iter().any(must_wait) {
            return None;
        }
        let hull = hull(outlines.clone().flatten().copied().collect());
        let area: f64 = outlines.map(|outline| signed_area(outline).abs()).sum();
        let misfit = (signed_area(&hull).abs() - area).abs();
        (hull.len() > 2 && misfit <= CRACK * perimeter(&hull)).then_some(hull)
    }

    /// The edges of an outline along which some pieces have edges that no cut made.
    fn original_edges(&self, pieces: &[usize], outline: &[DVec2]) -> Vec<[DVec2; 2]> {
        let is_original = |&(from, to): &(DVec2, DVec2)| {
            let ends = [from, to];
            pieces.iter().map(|&piece| self.fragments[piece]).any(|fragment| {
                let own = edges(fragment.corners()).zip(fragment.original_edges());
                own.filter(|own| *own.1)
                    .any(|((a, b), _)| self.viewport.is_along([a, b], ends, 2.0 * CRACK))
            })
        };
        edges(outline).filter(is_original).map(Into::into).collect()
    }
}

/// The convex hull by Andrew's chains, without the corners that cuts made in its sides.
fn hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &next in &points {
            while matches!(hull[start..], [.., a, b] if DVec2::perp_dot(b - a, next - a) <= 0.0) {
                hull.pop();
            }
            hull.push(next);
        }
        hull.pop();
        points.reverse();
    }
    straightened(hull, true).points
}
