//! The planes that keep a box from catching on the edges of a brush.

use drova_geom::{Bounds, DVec3, edges};

use crate::tolerance::{BEVEL_OVERHANG, LEAST_BEVEL_EDGE, SAME_BEVEL};

pub(crate) fn is_slanted(normal: DVec3) -> bool {
    normal.abs().max_element() < normal.abs().element_sum()
}

/// A point and the normal of each plane, beyond its own, at which a box can touch a brush: those
/// square to an axis, and those along an axis and an edge.
pub(crate) fn of<'a>(
    outlines: impl Iterator<Item = &'a [DVec3]> + Clone,
    bounds: Bounds<DVec3>,
    mut normals: Vec<DVec3>,
    with_edges: bool,
) -> Vec<(DVec3, DVec3)> {
    let mut found = Vec::new();
    // Most brushes are boxes.
    if !normals.iter().copied().any(is_slanted) {
        return found;
    }
    let mut offer = |point: DVec3, normal: DVec3| {
        if normals.iter().all(|known| !known.abs_diff_eq(normal, SAME_BEVEL))
            && outlines.clone().flatten().all(|&corner| normal.dot(corner - point) < BEVEL_OVERHANG)
        {
            normals.push(normal);
            found.push((point, normal));
        }
    };
    for axis in DVec3::AXES {
        offer(bounds.max, axis);
        offer(bounds.min, -axis);
    }
    for (from, to) in outlines.clone().filter(|_| with_edges).flat_map(edges) {
        for normal in DVec3::AXES.map(|axis| (to - from).cross(axis)) {
            if is_slanted(normal) && normal.length() > LEAST_BEVEL_EDGE {
                offer(from, normal.normalize());
                offer(from, -normal.normalize());
            }
        }
    }
    found
}
