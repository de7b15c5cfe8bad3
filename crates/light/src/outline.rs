//! Convex polygons, whose corners may run either way round.

use drova_geom::{DVec3, Plane, Side, area_vector, centre, edges};
use smallvec::SmallVec;

use crate::tolerance::{LEAST_AREA, ON_EDGE};

pub(crate) type Outline = SmallVec<[DVec3; 6]>;

pub(crate) fn area(outline: &[DVec3]) -> f64 {
    area_vector(outline).length()
}

/// How far a point is from the line through two others.
pub(crate) fn off_line(point: DVec3, (from, to): (DVec3, DVec3)) -> f64 {
    (point - from).cross((to - from).normalize_or_zero()).length()
}

/// Without the corners that lie along an edge, whose lines rounding could turn any way. It is
/// empty if no area is left.
pub(crate) fn simplified(outline: &[DVec3]) -> Outline {
    let mut kept = Outline::new();
    for (at, &corner) in outline.iter().enumerate() {
        let before = kept.last().copied().unwrap_or(outline[outline.len() - 1]);
        let after = outline.get(at + 1).or(kept.first()).copied().unwrap_or(corner);
        if off_line(corner, (before, after)) > ON_EDGE {
            kept.push(corner);
        }
    }
    if area(&kept) > LEAST_AREA { kept } else { Outline::new() }
}

/// A plane along each edge, square to the polygon and facing out of it.
pub(crate) fn edge_planes(outline: &[DVec3]) -> impl Iterator<Item = Plane<DVec3>> {
    let normal = area_vector(outline);
    edges(outline)
        .map(move |(from, to)| Plane::through(from, (to - from).cross(normal).normalize_or_zero()))
}

/// What is behind all of some planes.
pub(crate) fn behind(outline: &[DVec3], planes: impl IntoIterator<Item = Plane<DVec3>>) -> Outline {
    let clip = |rest: Outline, plane: Plane<DVec3>| plane.facing(Side::Back).clip(&rest).collect();
    planes.into_iter().fold(outline.into(), clip)
}

/// With each edge moved in by `margin`. One that is too thin for that is halved instead.
pub(crate) fn inset(outline: &[DVec3], margin: f64) -> Outline {
    let moved = edge_planes(outline).map(|edge| Plane { offset: edge.offset - margin, ..edge });
    Some(simplified(&behind(outline, moved))).filter(|inner| !inner.is_empty()).unwrap_or_else(
        || {
            let middle = centre(outline);
            outline.iter().map(|corner| corner.midpoint(middle)).collect()
        },
    )
}

/// The stretch that two edges have in common, if they run opposite ways.
pub(crate) fn overlap((from, to): (DVec3, DVec3), other: (DVec3, DVec3)) -> Option<[DVec3; 2]> {
    let run = to - from;
    if run.dot(other.1 - other.0) >= 0.0 {
        return None;
    }
    let shares = [other.1, other.0]
        .map(|end| ((end - from).dot(run) / run.length_squared()).clamp(0.0, 1.0));
    let ends = shares.map(|share| from + run * share);
    let is_shared = !ends[0].abs_diff_eq(ends[1], ON_EDGE)
        && ends.iter().all(|&end| off_line(end, other) < ON_EDGE);
    is_shared.then_some(ends)
}
