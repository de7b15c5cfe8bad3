//! Keeps a pen from going over one line twice, as along a face that is seen nearly edge-on.

use std::cmp::Reverse;

use drova_geom::{Bounds, BoxTree, DVec2};

use super::overlay::Edge;
use crate::tolerance::vector::{DOUBLE, DOUBLE_SINE};

/// The segments, less the parts that run just beside a longer one.
pub(super) fn without_doubles(segments: &[[DVec2; 2]]) -> Vec<[DVec2; 2]> {
    let boxes = BoxTree::new(segments.iter().map(|&ends| Bounds::around(ends).grown(DOUBLE)));
    let heading = |[from, to]: [DVec2; 2]| (to - from).normalize_or_zero();
    let mut order = Vec::from_iter(0..segments.len());
    order.sort_by_key(|&at| Reverse(segments[at][0].distance_squared(segments[at][1]).to_bits()));
    let (mut kept, mut parts_of) = (Vec::<[DVec2; 2]>::new(), vec![0..0; segments.len()]);
    let mut edge = Edge::default();
    for number in order {
        let (ends, first) = (segments[number], kept.len());
        edge.restart(ends.into(), 1.0);
        for other in boxes.touching(Bounds::around(ends)) {
            for &part in &kept[parts_of[other].clone()] {
                if heading(part).perp_dot(heading(ends)).abs() < DOUBLE_SINE
                    && let Some(beside) = edge.meets(&part, -DOUBLE..=DOUBLE)
                {
                    edge.cover(beside, drop);
                }
            }
        }
        kept.extend(edge.open().iter().map(|part| part.map(|along| edge.at(along, 0.0))));
        parts_of[number] = first..kept.len();
    }
    // In the order that they came in, which keeps neighbours together.
    parts_of.into_iter().flatten().map(|part| kept[part]).collect()
}
