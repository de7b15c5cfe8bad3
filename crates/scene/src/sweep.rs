//! A moving box against the polygons of a tree, by separating axes.

use drova_geom::{Bounds, DVec3, edges};
use drova_tree::{Fragment, PolygonTree};

use crate::Impact;
use crate::tolerance::TOUCH;

/// Where a box that reaches `half` each way from its middle first meets the front of a polygon. It may
/// leave one that it starts deep in, but go no deeper.
pub fn sweep(tree: &PolygonTree, half: DVec3, from: DVec3, to: DVec3) -> Option<Impact> {
    let region = Bounds::around([from - half, from + half, to - half, to + half]);
    let impacts =
        tree.pieces_within(region).filter_map(|piece| sweep_piece(piece, half, from, to - from));
    impacts.min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}

fn sweep_piece(piece: &Fragment, half: DVec3, from: DVec3, by: DVec3) -> Option<Impact> {
    let (corners, touch) = (piece.corners(), half.max_element() * TOUCH);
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
    let (plane, is_in_front) = (piece.plane(), piece.plane().height(from) >= 0.0);
    let is_seen = is_in_front || piece.surface().two_sided;
    if entry.normal.is_none() {
        let normal = plane.normal.normalize() * if is_in_front { 1.0 } else { -1.0 };
        return (is_seen && normal.dot(by) < -touch)
            .then_some(Impact { fraction: 0.0, normal: Some(normal) });
    }
    (entry.fraction < exit && (is_seen || plane.normal.dot(by) <= 0.0))
        .then(|| Impact { fraction: entry.fraction.max(0.0), ..entry })
}
