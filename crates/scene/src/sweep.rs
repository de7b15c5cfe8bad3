//! A moving box against the polygons of a tree, by separating axes.

use drova_geom::{Bounds, DVec3, edges};
use drova_tree::{Fragment, PolygonTree};

use crate::Impact;

/// Where a box that reaches `half` each way from its middle first meets the front of a polygon. Any
/// that it starts deep in is passed through.
pub fn sweep(tree: &PolygonTree, half: DVec3, from: DVec3, to: DVec3) -> Option<Impact> {
    let region = Bounds::around([from - half, from + half, to - half, to + half]);
    let impacts = tree.pieces_within(region).filter_map(|piece| meet(piece, half, from, to - from));
    impacts.min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}

fn meet(piece: &Fragment, half: DVec3, from: DVec3, by: DVec3) -> Option<Impact> {
    let (corners, touch) = (piece.corners(), half.max_element() * 1e-6);
    let bevels = edges(corners).flat_map(|(a, b)| DVec3::AXES.map(|axis| (b - a).cross(axis)));
    let axes = [piece.plane().normal].into_iter().chain(DVec3::AXES).chain(bevels);
    let (mut entry, mut exit) = (Impact { fraction: f64::NEG_INFINITY, normal: None }, 1.0_f64);
    for axis in axes.filter_map(DVec3::try_normalize).flat_map(|axis| [axis, -axis]) {
        let top = corners.iter().map(|&corner| axis.dot(corner - from)).fold(f64::MIN, f64::max);
        let (gap, closing) = (-top - half.dot(axis.abs()), -axis.dot(by));
        if gap > -touch && closing <= 0.0 {
            return None;
        } else if gap > -touch && gap / closing > entry.fraction {
            entry = Impact { fraction: gap / closing, normal: Some(axis) };
        } else if closing < 0.0 {
            exit = exit.min(gap / closing);
        }
    }
    let is_from_behind = !piece.surface().two_sided
        && piece.plane().height(from) < 0.0
        && piece.plane().normal.dot(by) > 0.0;
    (entry.normal.is_some() && entry.fraction < exit && !is_from_behind)
        .then(|| Impact { fraction: entry.fraction.max(0.0), ..entry })
}
