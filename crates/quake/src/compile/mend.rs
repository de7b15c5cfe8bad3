//! T-junctions: a vertex that lies on another face's edge is added to it, or the edge sparkles.

use drova_geom::{Bounds, BoxTree, DVec3, Plane, edges};
use smallvec::SmallVec;

use super::merge::{Outline, SNAP};

/// The most edges that the original engines take on one face.
const MAX_EDGES: usize = 64;

/// Snapping and welding leave a vertex much nearer than this to its face's plane.
const REACH: f64 = 0.25;

/// The vertices in use.
pub(super) struct Mender<'a> {
    points: &'a [DVec3],
    tree: BoxTree<DVec3>,
}

impl<'a> Mender<'a> {
    pub fn new(points: &'a [DVec3], used: impl Iterator<Item = u32>) -> Self {
        let mut boxes = vec![Bounds::empty(); points.len()];
        used.for_each(|vertex| boxes[vertex as usize] = Bounds::around([points[vertex as usize]]));
        Self { points, tree: BoxTree::new(boxes) }
    }

    /// The mended outline, in parts if it has grown too many edges.
    pub fn mend(&self, outline: &Outline, plane: Plane<DVec3>) -> Vec<Outline> {
        let (mut done, mut pending) = (Vec::new(), vec![self.add_junctions(outline, plane)]);
        while let Some(whole) = pending.pop() {
            let (count, half) = (whole.len(), whole.len() / 2);
            // A chord must leave the outline at both its ends.
            let is_chord = |&first: &usize| {
                [first, first + half].into_iter().zip([first + half, first]).all(|(from, to)| {
                    let [from, next, to] =
                        [from, from + 1, to].map(|at| self.points[whole[at % count] as usize]);
                    (next - from).cross((to - from).normalize()).length() > 4.0 * SNAP
                })
            };
            match (0..count).take_while(|_| count > MAX_EDGES).find(is_chord) {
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
        let bounds = Bounds::around(outline.iter().copied().map(point)).grown(REACH);
        let is_near = |other: &Bounds<DVec3>| {
            other.touches(&bounds)
                && plane.height(other.corner_towards(plane.normal)) > -REACH
                && plane.height(other.corner_towards(-plane.normal)) < REACH
        };
        let near = self.tree.find(is_near).map(|vertex| vertex as u32);
        let near: SmallVec<[u32; 32]> = near.filter(|vertex| !outline.contains(vertex)).collect();
        let mut mended = Vec::with_capacity(outline.len() + near.len());
        for (start, end) in edges(outline) {
            let (from, to) = (point(start), point(end));
            let (way, length) = ((to - from).normalize(), from.distance(to));
            let along = |vertex: u32| (point(vertex) - from).dot(way);
            let is_on = |&vertex: &u32| {
                (SNAP..length - SNAP).contains(&along(vertex))
                    && (point(vertex) - from).cross(way).length() < 2.0 * SNAP
            };
            mended.push(start);
            let first = mended.len();
            mended.extend(near.iter().copied().filter(is_on));
            mended[first..].sort_by(|&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
        }
        mended
    }
}
