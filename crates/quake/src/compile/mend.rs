//! T-junctions: a vertex that lies on another face's edge is added to it, or the edge sparkles.

use drova_geom::{DVec3, edges};

use super::merge::{Outline, SNAP};

/// The most edges that the original engines take on one face.
const MAX_EDGES: usize = 64;

/// So many vertices beside an edge lie in a long row, and are sooner searched along it.
const CROWD: usize = 4096;

/// Roughly where a vertex is, and its number.
type Rough = ([f32; 3], u32);

/// The vertices in use, in order along each axis.
pub(super) struct Mender<'a> {
    points: &'a [DVec3],
    sorted: [Vec<Rough>; 3],
}

impl<'a> Mender<'a> {
    pub fn new(points: &'a [DVec3], mut used: Vec<u32>) -> Self {
        used.sort_unstable();
        used.dedup();
        let mut rough: Vec<_> =
            used.iter().map(|&vertex| (points[vertex as usize].as_vec3().into(), vertex)).collect();
        let sorted = [0, 1, 2].map(|axis| {
            rough.sort_unstable_by(|a: &Rough, b| {
                a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1))
            });
            rough.clone()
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
            let (way, length) = ((to - from).normalize(), from.distance(to));
            let [low, high] =
                [from.min(to) - 2.0 * SNAP, from.max(to) + 2.0 * SNAP].map(|at| at.as_vec3());
            let longest = way.abs().max_position();
            let slab = |next: usize| {
                let (axis, sorted) = ((longest + next) % 3, &self.sorted[(longest + next) % 3]);
                let first = sorted.partition_point(|own| own.0[axis] < low[axis]);
                &sorted[first..sorted.partition_point(|own| own.0[axis] <= high[axis])]
            };
            let mut thinnest = std::cmp::min_by_key(slab(1), slab(2), |slab| slab.len());
            if thinnest.len() > CROWD {
                thinnest = std::cmp::min_by_key(thinnest, slab(0), |slab| slab.len());
            }
            let is_near = |(at, _): &&Rough| {
                (0..3).fold(true, |is_near, axis| {
                    is_near & (low[axis] <= at[axis]) & (at[axis] <= high[axis])
                })
            };
            let along = |vertex: u32| (point(vertex) - from).dot(way);
            let is_on = |&vertex: &u32| {
                (SNAP..length - SNAP).contains(&along(vertex))
                    && (point(vertex) - from).cross(way).length() < 2.0 * SNAP
                    && !outline.contains(&vertex)
            };
            mended.push(start);
            let first = mended.len();
            mended.extend(thinnest.iter().filter(is_near).map(|own| own.1).filter(is_on));
            mended[first..].sort_by(|&a, &b| along(a).total_cmp(&along(b)));
        }
        mended
    }
}
