//! T-junctions: a vertex that lies on another face's edge is added to it, or the edge sparkles.

use drova_geom::{Bounds, BoxTree, DVec3, Plane, area_vector, edges};
use drova_report::Cancelled;
use drova_tree::Partition;
use smallvec::SmallVec;

use super::make::{DrawFace, ModelFaces};
use super::merge::{Outline, Vertices, corners};
use crate::compile::{HullTree, Job};
use crate::limits::{WARPED_EDGES, is_warped};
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
        let outlines = faces.iter().flat_map(|face| &face.outline).copied();
        let used = UsedVertices::new(&vertices.points, outlines);
        let mend = |face: &DrawFace| {
            job.silent.check()?;
            let plane = tree[face.node].partition.plane();
            let mut mended = used.with_junctions(&face.outline, plane);
            if mended.len() == face.outline.len() {
                return Ok((mended, None));
            }
            pinch(&mut mended, &vertices.points);
            vertices.unfold(&mut mended, plane.normal);
            let info = &job.source.texinfo.records[face.texinfo as usize];
            let may_grow = !info.is_special();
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
            faces.retain(|face| face.outline.len() >= 3);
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
    let (table, most) = (&job.source.texinfo, job.options.max_edges.unwrap_or(usize::MAX));
    let info = &table.records[face.texinfo as usize];
    let is_warped = table
        .names
        .get(info.texture)
        .is_some_and(|name| is_warped(job.game, name, info.is_special()));
    if is_warped { most.min(WARPED_EDGES - EDGES_OF_CUTS) } else { most }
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
        let near: SmallVec<[u32; 32]> = near.filter(|vertex| !outline.contains(vertex)).collect();
        let mut mended = Vec::with_capacity(outline.len() + near.len());
        for (start, end) in edges(outline) {
            let (from, to) = (point(start), point(end));
            let (way, length) = ((to - from).normalize(), from.distance(to));
            let along = |vertex: u32| (point(vertex) - from).dot(way);
            let is_on = |&vertex: &u32| {
                (VERTEX_SNAP..length - VERTEX_SNAP).contains(&along(vertex))
                    && (point(vertex) - from).cross(way).length() < 2.0 * VERTEX_SNAP
            };
            mended.push(start);
            let first = mended.len();
            mended.extend(near.iter().copied().filter(is_on));
            mended[first..].sort_by(|&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
        }
        mended
    }
}

/// A vertex that is on both sides of a needle pinches off its tip, which the faces around then cover.
fn pinch(outline: &mut Outline, points: &[DVec3]) {
    let area = |part: &[u32]| area_vector(&Vec::from_iter(corners(part, points))).length();
    let repeat = |outline: &[u32], at: usize| {
        Some(outline[..at].iter().position(|&earlier| earlier == outline[at])?..at)
    };
    while let Some(range) = (1..outline.len()).find_map(|at| repeat(outline, at)) {
        let part: Outline = outline.drain(range).collect();
        if area(&part) > area(outline) {
            *outline = part;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vertex_on_both_sides_of_a_needle_becomes_its_tip() {
        let points = [[0.0, 0.0], [100.0, 0.0], [0.0, 1.0], [99.0, 0.005]];
        let points = points.map(|[x, y]| DVec3::new(x, y, 0.0));
        let floor = Plane { normal: DVec3::Z, offset: 0.0 };
        let mut outline = UsedVertices::new(&points, 0..4).with_junctions(&vec![0, 1, 2], floor);
        pinch(&mut outline, &points);
        assert_eq!(outline, [0, 3, 2]);
    }
}
