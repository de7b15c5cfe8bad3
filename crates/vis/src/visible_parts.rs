//! Not only which cells may be seen from a cell, but which part of each.

use std::collections::BTreeMap;

use drova_geom::{DVec3, Vec3};
use drova_report::{Cancelled, Progress};
use fearless_simd::{Level, SimdInto, dispatch};
use rayon::prelude::*;

use crate::Portal;
use crate::flat_winding::{FlatWinding, Octagon};
use crate::flow::PortalFlow;
use crate::graph::PortalGraph;

/// The part of one cell that may be seen from another.
#[derive(Clone, Debug)]
pub struct VisiblePart {
    /// The cell that is seen.
    pub cell: usize,
    /// The part is within the convex hull of these.
    pub points: Vec<Vec3>,
}

/// Calls `look`, from any thread, with each of the cells of `eyes` and the parts of the others that it may see.
///
/// `sides` has each cell's outlines, which run anticlockwise seen from outside.
///
/// # Panics
///
/// If a portal names a cell that there is not.
pub fn visible_parts(
    sides: &[&[Vec<DVec3>]],
    portals: &[Portal],
    eyes: &[usize],
    progress: Progress<'_>,
    look: impl Fn(usize, &[VisiblePart]) + Sync,
) -> Result<(), Cancelled> {
    // Sight enters a cell by a portal and ends on a side, so each side is a portal to a dead end.
    let (cells, mut all, mut owners) =
        (sides.len(), portals.to_vec(), Vec::from_iter(0..sides.len()));
    for (cell, outlines) in sides.iter().enumerate() {
        for outline in *outlines {
            all.push(Portal::new(outline.iter().copied(), [owners.len(), cell]));
            owners.push(cell);
        }
    }
    // Portals come first, so they have the same numbers in both graphs.
    let open = PortalGraph::new(cells, portals, progress)?;
    let walled = PortalGraph::new(owners.len(), &all, progress)?;
    let level = Level::new();
    let look_from = |flow: &mut PortalFlow<'_>, eye: usize| {
        let mut hulls = BTreeMap::<_, Octagon>::new();
        for source in open.sources(&[eye]) {
            for &(portal, area) in flow.portals_reached(level, &source) {
                for &octagon in area.all() {
                    let hull = hulls.entry((owners[walled.end(portal)], portal)).or_insert(octagon);
                    *hull = std::array::from_fn(|at| hull[at].max(octagon[at]));
                }
            }
        }
        progress.check()?;
        let mut seen: Vec<VisiblePart> = Vec::new();
        for ((cell, portal), hull) in hulls.into_iter().filter(|&((cell, _), _)| cell != eye) {
            let points = corners(level, walled.winding(portal), hull);
            match seen.last_mut().filter(|last| last.cell == cell) {
                Some(last) => last.points.extend(points),
                None => seen.push(VisiblePart { cell, points: points.into() }),
            }
        }
        look(eye, &seen);
        progress.part(1, eyes.len()).finish();
        Ok(())
    };
    let eyes = eyes.par_iter().copied().with_max_len(16);
    eyes.try_for_each_init(|| PortalFlow::new(&walled, progress), look_from)
}

fn corners(level: Level, winding: &FlatWinding, octagon: Octagon) -> [Vec3; 8] {
    let [xs, ys]: [[f32; 8]; 2] = dispatch!(level, simd => {
        let corners = winding.corners_of(octagon.simd_into(simd));
        [corners.x.into(), corners.y.into()]
    });
    std::array::from_fn(|at| {
        winding.anchor + (winding.origin + winding.axes[0] * xs[at] + winding.axes[1] * ys[at])
    })
}

#[cfg(test)]
mod tests {
    use std::sync::OnceLock;

    use drova_geom::Bounds;

    use super::*;

    /// A square across the X axis, which faces along it.
    fn square(x: f64, half: f64) -> Vec<DVec3> {
        let corners = [[-half, -half], [half, -half], [half, half], [-half, half]];
        corners.map(|[y, z]| DVec3::new(x, y, z)).into()
    }

    #[test]
    fn two_windows_in_a_row_show_a_frustum_of_the_room_beyond() {
        let portals =
            [Portal::new(square(0.0, 8.0), [1, 0]), Portal::new(square(64.0, 8.0), [2, 1])];
        let (sides, reached) = ([&[][..], &[], &[square(192.0, 500.0)]], OnceLock::new());
        let look = |eye, seen: &[VisiblePart]| {
            if eye == 0 {
                assert_eq!(Vec::from_iter(seen.iter().map(|part| part.cell)), [1, 2]);
                reached.set(Bounds::around(seen[1].points.iter().map(|at| at.as_dvec3()))).unwrap();
            }
        };
        visible_parts(&sides, &portals, &[0, 1, 2], Progress::default(), look).unwrap();
        let Bounds { min, max } = reached.into_inner().unwrap();
        assert!(min.abs_diff_eq(DVec3::new(64.0, -40.0, -40.0), 0.1), "{min}");
        assert!(max.abs_diff_eq(DVec3::new(192.0, 40.0, 40.0), 0.1), "{max}");
    }
}
