//! The structural brushes that slow vis down for nothing.
//!
//! The work that a portal gives vis grows with what is seen through it. A portal lies on the plane
//! of some brush's side, so its work is put down to the nearest brush that has such a side.

use drova_formats::quake::portals::Portal;
use drova_geom::{Bounds, DVec3, IVec3, Plane, area_vector};
use rustc_hash::FxHashMap;

use super::cells::Cells;
use crate::compile::experiments::{BrushRef, StructuralBrush};
use crate::convex::moved;

const MOST_NAMED: usize = 20;

/// A brush hides little if the cells around it see, on average, this share of what they see together.
const ALIKE: f64 = 0.6;

/// A structural brush that could be detail.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CostlyBrush {
    /// Its line.
    pub line: usize,
    /// Its middle.
    pub position: DVec3,
    /// How many portals its sides make.
    pub portals: usize,
    /// An estimate of their share in the work of vis, from 0 to 1.
    pub share: f64,
}

pub(super) fn costliest(cells: &Cells, solids: &[StructuralBrush]) -> Vec<(BrushRef, CostlyBrush)> {
    let mut on_plane = FxHashMap::<_, Vec<usize>>::default();
    for (index, solid) in solids.iter().enumerate() {
        solid.planes.iter().for_each(|&plane| on_plane.entry(key(plane)).or_default().push(index));
    }
    // For each brush, its work and its portals.
    let (mut costs, mut total) = (vec![(0, 0); solids.len()], 0);
    for Portal { corners, clusters } in &cells.portals {
        let work: usize = clusters.iter().map(|&cell| cells.all[cell].sees.len()).sum();
        total += work;
        let plane = Plane::through(corners[0], area_vector(corners).normalize());
        let middle = Bounds::around(corners.iter().copied()).centre();
        let distance = |&&solid: &&usize| {
            let Bounds { min, max } = solids[solid].brush.bounds;
            middle.clamp(min, max).distance_squared(middle).to_bits()
        };
        let candidates = on_plane.get(&key(plane)).into_iter().flatten();
        if let Some(&solid) = candidates.min_by_key(distance) {
            costs[solid] = (costs[solid].0 + work, costs[solid].1 + 1);
        }
    }

    let mut costly: Vec<_> =
        solids.iter().zip(costs).filter(|(solid, (work, _))| !solid.seals && *work > 0).collect();
    costly.sort_by_key(|&(_, cost)| std::cmp::Reverse(cost));
    let named = costly.into_iter().filter(|(solid, _)| hides_little(cells, solid)).take(MOST_NAMED);
    let named = named.map(|(&StructuralBrush { brush, .. }, (work, portals))| {
        let (position, share) = (brush.bounds.centre(), work as f64 / total as f64);
        (brush, CostlyBrush { line: brush.line, position, portals, share })
    });
    named.collect()
}

/// The same for a plane that is rounded a little, or turned round.
fn key(Plane { normal, offset }: Plane<DVec3>) -> (IVec3, i32) {
    let (normal, offset) = ((normal * 100.0).round().as_ivec3(), offset.round() as i32);
    if normal.to_array() > [0; 3] { (normal, offset) } else { (-normal, -offset) }
}

fn hides_little(cells: &Cells, solid: &StructuralBrush) -> bool {
    let grown = || solid.planes.iter().map(|&plane| moved(plane, 1.0));
    let around = (0..cells.all.len()).filter(|&cell| {
        let shape = &cells.all[cell].shape;
        shape.bounds().touches(&solid.brush.bounds.grown(1.0))
            && shape.sides.iter().any(|(_, side)| side.clone().within(grown()).is_some())
    });
    let views: Vec<_> = around.map(|cell| cells.faces_in_view(cell)).collect();
    let together = views.iter().cloned().reduce(|all, view| &all | &view).unwrap_or_default();
    let apart: usize = views.iter().map(|view| view.count_ones(..)).sum();
    apart as f64 >= ALIKE * (views.len() * together.count_ones(..)) as f64
}
