//! A face to triangles. Many of its corners only mend T-junctions, and lie along its sides, so a
//! plain fan would have triangles with no area.

use drova_geom::{DVec3, area_vector};

use crate::tolerance::SLIVER;

/// Adds the triangles of a convex outline, whose corners are numbered from `first`. `left` is scratch
/// memory.
pub(super) fn add(outline: &[DVec3], first: u32, left: &mut Vec<usize>, indices: &mut Vec<u32>) {
    let mut add = |corners: [usize; 3]| indices.extend(corners.map(|at| first + at as u32));
    let (normal, mut rest) = area_vector(outline).normalize_and_length();
    left.clear();
    for next in 0..outline.len() {
        // Cuts off each corner that has an area, and leaves one.
        while let [.., before, corner] = left[..] {
            let [a, b, c] = [before, corner, next].map(|at| outline[at]);
            let area = (b - a).cross(c - a).dot(normal) / 2.0;
            if area.min(rest - area) <= SLIVER * a.distance(c) / 2.0 {
                break;
            }
            add([before, corner, next]);
            rest -= area;
            left.pop();
        }
        left.push(next);
    }
    left.windows(2).skip(1).for_each(|pair| add([left[0], pair[0], pair[1]]));
}
