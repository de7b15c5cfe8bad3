//! The portals that are left when some clusters become one.

use std::collections::BTreeMap;

use drova_formats::quake::portals::{Portal, Portals};
use drova_geom::{DVec2, DVec3, Plane, area_vector};
use drova_vis::FixedBitSet;

use crate::tolerance::ON_PORTAL_PLANE;

/// Clusters that each stand for one or more of a level's. A line of sight crosses their portals
/// wherever it crossed the old ones, so their sets hide nothing that can be seen.
pub(super) struct Joined {
    pub portals: Vec<Portal>,
    pub clusters: usize,
    /// For each of the level's clusters, its new one.
    pub numbers: Vec<usize>,
}

impl Joined {
    /// Joins the clusters on the two sides of each portal that `is_inner`.
    pub fn new(old: &Portals, is_inner: impl Fn([usize; 2]) -> bool) -> Self {
        let mut neighbours = vec![Vec::new(); old.clusters];
        for [front, back] in old.portals.iter().map(|it| it.clusters).filter(|&it| is_inner(it)) {
            neighbours[front].push(back);
            neighbours[back].push(front);
        }
        let (mut numbers, mut clusters) = (vec![None; old.clusters], 0);
        for first in 0..old.clusters {
            let mut pending = Vec::from_iter(numbers[first].is_none().then_some(first));
            clusters += pending.len();
            while let Some(cluster) = pending.pop() {
                numbers[cluster] = Some(clusters - 1);
                pending.append(&mut neighbours[cluster]);
            }
        }
        let numbers: Vec<_> = numbers.into_iter().flatten().collect();

        let mut between = BTreeMap::<_, Vec<&[DVec3]>>::new();
        for Portal { corners, clusters } in &old.portals {
            between.entry(clusters.map(|old| numbers[old])).or_default().push(corners);
        }
        let outer = between.into_iter().filter(|([front, back], _)| front != back);
        let portals = outer.flat_map(|(clusters, windings)| {
            one_on_each_plane(windings).into_iter().map(move |corners| Portal { corners, clusters })
        });
        Self { portals: portals.collect(), clusters, numbers }
    }

    /// The sets of the level's own clusters.
    pub fn old_sets(&self, sets: &[FixedBitSet]) -> Vec<FixedBitSet> {
        let expand = |set: &FixedBitSet| {
            let mut old = FixedBitSet::with_capacity(self.numbers.len());
            old.extend((0..self.numbers.len()).filter(|&cluster| set[self.numbers[cluster]]));
            old
        };
        let sets: Vec<_> = sets.iter().map(expand).collect();
        self.numbers.iter().map(|&new| sets[new].clone()).collect()
    }
}

fn one_on_each_plane(mut windings: Vec<&[DVec3]>) -> Vec<Vec<DVec3>> {
    // The largest has the truest plane.
    windings.sort_by_cached_key(|winding| area_vector(winding).length_squared().to_bits());
    let mut hulls = Vec::new();
    while let Some(largest) = windings.pop() {
        let plane = Plane::through(largest[0], area_vector(largest).normalize_or_zero());
        let is_coplanar = |other: &mut &[DVec3]| {
            area_vector(other).dot(plane.normal) > 0.0
                && other.iter().all(|&corner| plane.height(corner).abs() < ON_PORTAL_PLANE)
        };
        let others: Vec<_> = windings.extract_if(.., is_coplanar).flatten().copied().collect();
        hulls.push(match others[..] {
            [] => largest.into(),
            _ => convex_hull([largest, &others].concat(), plane.normal),
        });
    }
    hulls
}

/// Anticlockwise about the normal of the points' plane, by Andrew's monotone chain.
fn convex_hull(mut points: Vec<DVec3>, normal: DVec3) -> Vec<DVec3> {
    let (across, up) = normal.any_orthonormal_pair();
    let flat = |point: DVec3| DVec2::new(across.dot(point), up.dot(point));
    points.sort_by(|&a, &b| {
        let [a, b] = [a, b].map(flat);
        a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
    });
    let mut hull: Vec<DVec3> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && (flat(b) - flat(a)).perp_dot(flat(point) - flat(a)) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_windows_into_a_joined_cluster_become_one_that_faces_the_same_way() {
        for normal in [DVec3::X, -DVec3::Z, DVec3::new(1.0, -2.0, 3.0).normalize()] {
            let (u, v) = normal.any_orthonormal_pair();
            let window = |at: f64, clusters| {
                let corners = [DVec3::ZERO, u, u + v, v].map(|corner| corner + u * at);
                Portal { corners: corners.into(), clusters }
            };
            let portals = vec![window(0.0, [0, 1]), window(2.0, [0, 2]), window(9.0, [1, 2])];
            let old = Portals { clusters: 3, leaves: Vec::new(), portals };
            let joined = Joined::new(&old, |pair| pair == [1, 2]);
            let [Portal { corners, clusters: [0, 1] }] = &joined.portals[..] else { panic!() };
            assert!(
                area_vector(corners).abs_diff_eq(area_vector(&old.portals[0].corners) * 3.0, 1e-9)
            );
            assert_eq!(joined.numbers, [0, 1, 1]);
        }
    }
}
