//! T-junctions: a vertex that lies on another face's edge is added to it, or the edge sparkles.

use drova_geom::{DVec3, edges};

use super::merge::{Outline, SNAP};

/// The most edges that the original engines take on one face.
const MAX_EDGES: usize = 64;

/// So many vertices beside an edge lie in a long row, and are sooner searched along it.
const CROWD: usize = 4096;

/// The vertices in use, in order along each axis, with their places on it.
pub(super) struct Mender<'a> {
    points: &'a [DVec3],
    sorted: [(Vec<u32>, Vec<f64>); 3],
}

impl<'a> Mender<'a> {
    pub fn new(points: &'a [DVec3], mut used: Vec<u32>) -> Self {
        used.sort_unstable();
        used.dedup();
        let sorted = [0, 1, 2].map(|axis| {
            used.sort_by(|&a, &b| points[a as usize][axis].total_cmp(&points[b as usize][axis]));
            (used.clone(), used.iter().map(|&vertex| points[vertex as usize][axis]).collect())
        });
        Self { points, sorted }
    }

    /// The mended outline, in parts if it has grown too many edges.
    pub fn mend(&self, outline: &Outline) -> Vec<Outline> {
        let (mut done, mut pending) = (Vec::new(), vec![self.add_junctions(outline)]);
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

    fn add_junctions(&self, outline: &Outline) -> Outline {
        let point = |vertex: u32| self.points[vertex as usize];
        let mut mended = Vec::with_capacity(outline.len());
        for (start, end) in edges(outline) {
            let (from, to) = (point(start), point(end));
            let (low, high, way, length) = (
                from.min(to) - SNAP,
                from.max(to) + SNAP,
                (to - from).normalize(),
                from.distance(to),
            );
            let longest = way.abs().max_position();
            let slab = |next: usize| {
                let axis = (longest + next) % 3;
                let (vertices, places) = &self.sorted[axis];
                let [first, last] =
                    [low, high].map(|bound| places.partition_point(|&place| place < bound[axis]));
                &vertices[first..last]
            };
            let mut near = std::cmp::min_by_key(slab(1), slab(2), |slab| slab.len());
            if near.len() > CROWD {
                near = std::cmp::min_by_key(near, slab(0), |slab| slab.len());
            }
            let along = |vertex: u32| (point(vertex) - from).dot(way);
            let is_on = |&vertex: &u32| {
                (SNAP..length - SNAP).contains(&along(vertex))
                    && (point(vertex) - from).cross(way).length() < 2.0 * SNAP
                    && !outline.contains(&vertex)
            };
            mended.push(start);
            let first = mended.len();
            mended.extend(near.iter().copied().filter(is_on));
            mended[first..].sort_by(|&a, &b| along(a).total_cmp(&along(b)));
        }
        mended
    }
}
