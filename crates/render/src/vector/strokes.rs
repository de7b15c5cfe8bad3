//! Joins segments end to end, so that a pen is seldom lifted.

use drova_geom::{Bounds, BoxTree, DVec2};

use crate::tolerance::vector::{CRACK, JOINT, SPECK};

/// Where very many ends meet, each is tried with only this many, so that time stays linear.
const MAX_PARTNERS: usize = 32;

/// One movement of a pen.
pub(super) struct Stroke {
    pub points: Vec<DVec2>,
    /// Whether it goes on from its last point to its first.
    pub is_closed: bool,
}

/// End `2n` is the start of segment `n`, and `2n + 1` is its finish.
pub(super) fn join(segments: &[[DVec2; 2]]) -> Vec<Stroke> {
    let (ends, partners) = (segments.as_flattened(), partners(segments.as_flattened()));
    let (mut is_drawn, mut strokes) = (vec![false; segments.len()], Vec::new());
    // What is left after the strokes that have a loose end is loops.
    let loose = (0..ends.len()).filter(|&end| partners[end].is_none());
    for first in loose.chain(0..ends.len()) {
        let (mut next, mut points) = (Some(first), Vec::new());
        while let Some(start) = next.filter(|start| !is_drawn[start / 2]) {
            is_drawn[start / 2] = true;
            points.push(
                partners[start].map_or(ends[start], |other| ends[start].midpoint(ends[other])),
            );
            next = partners[start ^ 1];
            points.extend(next.is_none().then(|| ends[start ^ 1]));
        }
        let Bounds { min, max } = Bounds::around(points.iter().copied());
        if (max - min).max_element() > SPECK {
            strokes.push(straightened(points, next.is_some()));
        }
    }
    strokes
}

/// The end that each is joined to. Ends that coincide go first, or a stroke would leap over very
/// short segments.
fn partners(ends: &[DVec2]) -> Vec<Option<usize>> {
    let mut partners = vec![None; ends.len()];
    for reach in [JOINT / 1024.0, JOINT / 16.0, JOINT] {
        let loose: Vec<_> = (0..ends.len()).filter(|&end| partners[end].is_none()).collect();
        for [end, other] in joints(ends, &loose, reach) {
            if partners[end].is_none() && partners[other].is_none() {
                (partners[end], partners[other]) = (Some(other), Some(end));
            }
        }
    }
    partners
}

/// The pairs of `loose` ends that are within reach of each other, the straightest first.
fn joints(ends: &[DVec2], loose: &[usize], reach: f64) -> Vec<[usize; 2]> {
    let boxes = BoxTree::new(loose.iter().map(|&end| Bounds::around([ends[end]]).grown(reach)));
    let mut joints = Vec::new();
    for &end in loose {
        let near = boxes.holding(ends[end]).map(|place| loose[place]);
        joints.extend(
            near.filter(|other| other / 2 > end / 2).take(MAX_PARTNERS).map(|other| [end, other]),
        );
    }
    let heading = |end: usize| (ends[end] - ends[end ^ 1]).normalize_or_zero();
    let bend = |&[end, other]: &[usize; 2]| heading(end).dot(heading(other));
    joints.sort_by(|a, b| bend(a).total_cmp(&bend(b)));
    joints
}

/// Leaves out the points that cuts made in straight lines, by the method of Douglas and Peucker.
pub(super) fn straightened(mut points: Vec<DVec2>, is_closed: bool) -> Stroke {
    if is_closed {
        // The point furthest from any other is a true corner.
        let corner = furthest(&points, |point| point.distance_squared(points[0])).0;
        points.rotate_left(corner);
        points.push(points[0]);
    }
    let (mut kept, mut start, mut ends) = (vec![points[0]], 0, vec![points.len() - 1]);
    while let Some(&end) = ends.last() {
        let (from, run) = (points[start], points[end] - points[start]);
        let (place, distance) = furthest(&points[start + 1..end], |point| {
            let share = (point - from).dot(run) / run.length_squared().max(f64::MIN_POSITIVE);
            point.distance(from + run * share.clamp(0.0, 1.0))
        });
        if distance > CRACK {
            ends.push(start + 1 + place);
        } else {
            kept.push(points[end]);
            start = end;
            ends.pop();
        }
    }
    kept.truncate(kept.len() - usize::from(is_closed));
    Stroke { points: kept, is_closed }
}

/// The place and the distance of the furthest point.
fn furthest(points: &[DVec2], distance: impl Fn(DVec2) -> f64) -> (usize, f64) {
    let distances = points.iter().copied().map(distance).enumerate();
    distances.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0))
}
