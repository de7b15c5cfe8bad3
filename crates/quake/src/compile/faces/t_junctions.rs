//! T-junctions: a vertex that lies on another face's edge is added to it, or the edge sparkles.

use drova_geom::{Bounds, BoxTree, DVec3, Plane, edges};
use drova_report::Cancelled;
use drova_tree::Partition;
use smallvec::SmallVec;

use super::make::{DrawFace, ModelFaces};
use super::merge::{Outline, Vertices};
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
    let ModelFaces { mut vertices, mut faces } = model;
    if job.options.fix_t_junctions {
        add_junctions(job, tree, &mut vertices, &mut faces)?;
    }
    let mut fixed = Vec::with_capacity(faces.len());
    for face in faces {
        let most = max_edges(job, &face);
        if face.outline.len() <= most {
            fixed.push(face);
        } else {
            let parts = with_few_edges(face.outline.clone(), most, &vertices.points);
            fixed.extend(parts.into_iter().map(|outline| face.with_outline(outline)));
        }
    }
    Ok(ModelFaces { vertices, faces: fixed })
}

/// A junction may be a little outside its face, and take it past the size of a lightmap. Such a face
/// is cut, which makes new junctions.
fn add_junctions(
    job: Job<'_>,
    tree: &HullTree,
    vertices: &mut Vertices,
    faces: &mut Vec<DrawFace>,
) -> Result<(), Cancelled> {
    loop {
        let corners = faces.iter().flat_map(|face| &face.outline).copied();
        let used = UsedVertices::new(&vertices.points, corners);
        let mend = |face: &DrawFace| {
            job.silent.check()?;
            let plane = tree[face.node].partition.plane();
            let mut mended = used.with_junctions(&face.outline, plane);
            if mended.len() > face.outline.len() && vertices.fold(&mended, plane.normal).is_some() {
                mended.clone_from(&face.outline);
            }
            let info = &job.source.texinfo.records[face.texinfo as usize];
            let may_grow = mended.len() > face.outline.len() && !info.is_special();
            let cut = may_grow.then(|| vertices.split_plane(&mended, info.vectors())).flatten();
            Ok((mended, cut))
        };
        let mended = faces.par_iter().map(mend).collect::<Result<Vec<_>, _>>()?;
        for (at, (_, cut)) in mended.iter().enumerate() {
            let halves = cut.map(|cut| vertices.cut(&faces[at].outline, cut));
            if let Some([Some(front), Some(back)]) = halves {
                faces[at].outline = front;
                faces.push(faces[at].with_outline(back));
            }
        }
        if faces.len() == mended.len() {
            faces.iter_mut().zip(mended).for_each(|(face, (outline, _))| face.outline = outline);
            return Ok(());
        }
        faces.sort_by_key(|face| face.node.index());
    }
}

/// An outline, in parts if it has too many edges.
fn with_few_edges(outline: Outline, most: usize, points: &[DVec3]) -> Vec<Outline> {
    let (mut done, mut pending) = (Vec::new(), vec![outline]);
    while let Some(whole) = pending.pop() {
        let (count, half) = (whole.len(), whole.len() / 2);
        // A chord must leave the outline at both its ends.
        let is_chord = |&first: &usize| {
            [(first, first + half), (first + half, first)].into_iter().all(|(from, to)| {
                let [from, next, to] =
                    [from, from + 1, to].map(|at| points[whole[at % count] as usize]);
                (next - from).cross((to - from).normalize()).length() > 4.0 * VERTEX_SNAP
            })
        };
        match (0..count).take_while(|_| count > most).find(is_chord) {
            Some(first) => pending.extend(
                [first..=first + half, first + half..=first + count]
                    .map(|part| part.map(|at| whole[at % count]).collect()),
            ),
            None => done.push(whole),
        }
    }
    done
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

    fn with_junctions(&self, outline: &Outline, plane: Plane<DVec3>) -> Outline {
        let point = |vertex: u32| self.points[vertex as usize];
        let bounds = Bounds::around(outline.iter().copied().map(point)).grown(VERTEX_DRIFT);
        let is_near = |other: &Bounds<DVec3>| {
            other.touches(&bounds)
                && plane.height(other.corner_towards(plane.normal)) > -VERTEX_DRIFT
                && plane.height(other.corner_towards(-plane.normal)) < VERTEX_DRIFT
        };
        let near = self.tree.find(is_near).map(|vertex| vertex as u32);
        // In a sliver a vertex is near two edges, and on both it would fold the outline over.
        let nearest_edge = |vertex: u32| {
            let on = edges(outline).enumerate().filter_map(|(edge, (start, end))| {
                let (span, offset) = (point(end) - point(start), point(vertex) - point(start));
                let (length, way) = (span.length(), span.normalize());
                let (along, aside) = (offset.dot(way), offset.cross(way).length());
                ((VERTEX_SNAP..length - VERTEX_SNAP).contains(&along) && aside < 2.0 * VERTEX_SNAP)
                    .then_some((edge, along, aside))
            });
            on.min_by(|a, b| a.2.total_cmp(&b.2)).map(|(edge, along, _)| (edge, along, vertex))
        };
        let mut all = SmallVec::<[_; 32]>::new();
        for vertex in near.filter(|vertex| !outline.contains(vertex)) {
            all.extend(nearest_edge(vertex));
        }
        if all.is_empty() {
            return outline.clone();
        }
        all.extend(outline.iter().enumerate().map(|(edge, &vertex)| (edge, 0.0, vertex)));
        all.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        all.into_iter().map(|(.., vertex)| vertex).collect()
    }
}
