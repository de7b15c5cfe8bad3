//! T-junctions: a vertex that lies on another face's edge is added to it, or the edge sparkles.

use drova_geom::{Bounds, BoxTree, DVec3, Plane, edges};
use drova_report::Cancelled;
use drova_tree::Partition;
use smallvec::SmallVec;

use super::make::{DrawFace, ModelFaces};
use super::merge::Outline;
use crate::compile::{HullTree, Job};
use crate::tolerance::{VERTEX_DRIFT, VERTEX_SNAP};
use rayon::prelude::*;

/// Engines cut a face that has no lightmap along the six sides of a box, and each cut may add an edge.
const EDGES_OF_CUTS: usize = 6;

pub(super) fn fix(
    job: Job<'_>,
    tree: &HullTree,
    model: ModelFaces,
) -> Result<ModelFaces, Cancelled> {
    let ModelFaces { points, faces } = model;
    let vertices = UsedVertices::new(&points, faces.iter().flat_map(|face| &face.outline).copied());
    let faces = faces.into_par_iter().filter(|_| !job.silent.is_cancelled());
    let fixed = faces.flat_map_iter(|face| {
        let whole = if job.options.fix_t_junctions {
            vertices.add_junctions(&face.outline, tree[face.node].partition.plane())
        } else {
            face.outline.clone()
        };
        let parts = vertices.split(whole, max_edges(job, &face)).into_iter();
        parts.map(move |outline| DrawFace { outline, leaves: face.leaves.clone(), ..face })
    });
    let faces = fixed.collect();
    job.silent.check().map(|()| ModelFaces { points, faces })
}

fn max_edges(job: Job<'_>, face: &DrawFace) -> usize {
    let is_special = job.source.texinfo.records[face.texinfo as usize].is_special();
    let warped = job.game.limits.warped_edges.filter(|_| is_special);
    let most = job.options.max_edges.unwrap_or(usize::MAX);
    warped.map_or(most, |edges| most.min(edges - EDGES_OF_CUTS))
}

struct UsedVertices<'a> {
    points: &'a [DVec3],
    tree: BoxTree<DVec3>,
}

impl<'a> UsedVertices<'a> {
    fn new(points: &'a [DVec3], used: impl Iterator<Item = u32>) -> Self {
        let mut boxes = vec![Bounds::empty(); points.len()];
        used.for_each(|vertex| boxes[vertex as usize] = Bounds::around([points[vertex as usize]]));
        Self { points, tree: BoxTree::new(boxes) }
    }

    /// The outline, in parts if it has too many edges.
    fn split(&self, outline: Outline, max_edges: usize) -> Vec<Outline> {
        let (mut done, mut pending) = (Vec::new(), vec![outline]);
        while let Some(whole) = pending.pop() {
            let (count, half) = (whole.len(), whole.len() / 2);
            // A chord must leave the outline at both its ends.
            let is_chord = |&first: &usize| {
                [(first, first + half), (first + half, first)].into_iter().all(|(from, to)| {
                    let [from, next, to] =
                        [from, from + 1, to].map(|at| self.points[whole[at % count] as usize]);
                    (next - from).cross((to - from).normalize()).length() > 4.0 * VERTEX_SNAP
                })
            };
            match (0..count).take_while(|_| count > max_edges).find(is_chord) {
                Some(first) => pending.extend(
                    [first..=first + half, first + half..=first + count]
                        .map(|part| part.map(|at| whole[at % count]).collect()),
                ),
                None => done.push(whole),
            }
        }
        done
    }

    fn add_junctions(&self, outline: &Outline, plane: Plane<DVec3>) -> Outline {
        let point = |vertex: u32| self.points[vertex as usize];
        let bounds = Bounds::around(outline.iter().copied().map(point)).grown(VERTEX_DRIFT);
        let is_near = |other: &Bounds<DVec3>| {
            other.touches(&bounds)
                && plane.height(other.corner_towards(plane.normal)) > -VERTEX_DRIFT
                && plane.height(other.corner_towards(-plane.normal)) < VERTEX_DRIFT
        };
        let near = self.tree.find(is_near).map(|vertex| vertex as u32);
        let near: SmallVec<[u32; 32]> = near.filter(|vertex| !outline.contains(vertex)).collect();
        let mut fixed = Vec::with_capacity(outline.len() + near.len());
        for (start, end) in edges(outline) {
            let (from, to) = (point(start), point(end));
            let (way, length) = ((to - from).normalize(), from.distance(to));
            let along = |vertex: u32| (point(vertex) - from).dot(way);
            let is_on = |&vertex: &u32| {
                (VERTEX_SNAP..length - VERTEX_SNAP).contains(&along(vertex))
                    && (point(vertex) - from).cross(way).length() < 2.0 * VERTEX_SNAP
            };
            fixed.push(start);
            let first = fixed.len();
            fixed.extend(near.iter().copied().filter(is_on));
            fixed[first..].sort_by(|&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
        }
        fixed
    }
}
