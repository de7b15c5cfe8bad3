//! Not only which cells may be seen from a cell, but which part of each.

use std::collections::BTreeMap;

use drova_geom::{DVec3, Vec3};
use fearless_simd::{Level, SimdInto, dispatch};
use rayon::prelude::*;

use crate::flow::Flow;
use crate::gate::{Gate, Reach};
use crate::graph::Graph;
use crate::{Portal, Quality};

/// The part of one cell that may be seen from another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Glimpse {
    /// The cell that is seen.
    pub cell: usize,
    /// The part is within the convex hull of these.
    pub points: Vec<Vec3>,
}

/// Calls `look`, from any thread, with each cell and its glimpses of the others.
///
/// `sides` has each cell's outlines, which run anticlockwise seen from outside.
///
/// # Panics
///
/// If a portal names a cell that there is not.
pub fn glimpses(
    sides: &[&[Vec<DVec3>]],
    portals: &[Portal],
    look: impl Fn(usize, &[Glimpse]) + Sync,
) {
    // Sight enters a cell by a portal and ends on a side, so each side is a portal to a dead end.
    let (cells, mut all, mut owners) =
        (sides.len(), portals.to_vec(), Vec::from_iter(0..sides.len()));
    for (cell, outlines) in sides.iter().enumerate() {
        for outline in *outlines {
            all.push(Portal::new(outline.iter().copied(), [owners.len(), cell]));
            owners.push(cell);
        }
    }
    // Portals come first, so their ways have the same numbers in both graphs.
    let (open, walled) = (Graph::new(cells, portals), Graph::new(owners.len(), &all));
    let level = Level::new();
    let look_from = |flow: &mut Flow, eye: usize| {
        let mut lit = BTreeMap::<_, Reach>::new();
        for source in open.sources(eye, Quality::Fast) {
            _ = flow.run(level, &walled, &source);
            for (way, patch) in flow.patches() {
                let hull = lit.entry((owners[walled.end(way)], way)).or_insert(patch);
                *hull = std::array::from_fn(|at| hull[at].max(patch[at]));
            }
        }
        let mut seen: Vec<Glimpse> = Vec::new();
        for ((cell, way), hull) in lit.into_iter().filter(|&((cell, _), _)| cell != eye) {
            let points = corners(level, walled.gate(way), hull);
            match seen.last_mut().filter(|last| last.cell == cell) {
                Some(last) => last.points.extend(points),
                None => seen.push(Glimpse { cell, points: points.into() }),
            }
        }
        look(eye, &seen);
    };
    (0..cells).into_par_iter().with_max_len(16).for_each_init(|| Flow::new(&walled), look_from);
}

fn corners(level: Level, gate: &Gate, patch: Reach) -> [Vec3; 8] {
    let [xs, ys]: [[f32; 8]; 2] = dispatch!(level, simd => {
        let octagon = gate.octagon(patch.simd_into(simd));
        [octagon.x.into(), octagon.y.into()]
    });
    std::array::from_fn(|at| {
        gate.anchor + (gate.lift + gate.axes[0] * xs[at] + gate.axes[1] * ys[at])
    })
}

#[cfg(test)]
mod tests {
    use std::sync::OnceLock;

    use drova_geom::Bounds;

    use super::*;

    /// A square across the X axis, which faces along it.
    fn square(x: f64, half: f64) -> Vec<DVec3> {
        [[-half, -half], [half, -half], [half, half], [-half, half]]
            .map(|[y, z]| DVec3::new(x, y, z))
            .into()
    }

    #[test]
    fn two_windows_in_a_row_light_a_frustum_of_the_room_beyond() {
        let portals =
            [Portal::new(square(0.0, 8.0), [1, 0]), Portal::new(square(64.0, 8.0), [2, 1])];
        let lit = OnceLock::new();
        glimpses(&[&[], &[], &[square(192.0, 500.0)]], &portals, |eye, seen| {
            if eye == 0 {
                assert_eq!(Vec::from_iter(seen.iter().map(|glimpse| glimpse.cell)), [1, 2]);
                lit.set(Bounds::around(seen[1].points.iter().map(|at| at.as_dvec3()))).unwrap();
            }
        });
        let Bounds { min, max } = lit.into_inner().unwrap();
        assert!(min.abs_diff_eq(DVec3::new(64.0, -40.0, -40.0), 0.1), "{min}");
        assert!(max.abs_diff_eq(DVec3::new(192.0, 40.0, 40.0), 0.1), "{max}");
    }
}
