//! The rasteriser: a convex outline to runs of pixels.
//!
//! A pixel belongs to the outline that holds its centre, left and top edges included, so
//! neighbours neither overlap nor leave a crack.

use std::ops::Range;

use drova_geom::{DVec2, edges};

/// How many rows are drawn together, on one thread.
pub(crate) const BAND_HEIGHT: usize = 32;

/// The first pixel at or after `position`.
#[inline]
fn first_pixel(position: f64) -> usize {
    let below = position as u32;
    below as usize + usize::from(f64::from(below) < position)
}

/// The rows that an outline may touch.
pub(crate) fn rows_of(outline: &[DVec2]) -> Range<usize> {
    let rows = outline.iter().map(|corner| first_pixel(corner.y));
    rows.clone().min().unwrap_or(0)..rows.max().unwrap_or(0)
}

/// Calls `fill` with each of `rows`, at most a band of them, and the columns that `outline` covers.
#[inline]
pub(crate) fn scan(
    outline: &[DVec2],
    rows: Range<usize>,
    width: usize,
    mut fill: impl FnMut(usize, Range<usize>),
) {
    let mut extents = [(f64::INFINITY, 0.0); BAND_HEIGHT];
    for (a, b) in edges(outline) {
        // Always downwards, so that both owners of an edge find the same crossings.
        let (top, bottom) = if a.y < b.y { (a, b) } else { (b, a) };
        let slope = (bottom.x - top.x) / (bottom.y - top.y);
        for row in first_pixel(top.y).max(rows.start)..first_pixel(bottom.y).min(rows.end) {
            let x = top.x + (row as f64 - top.y) * slope;
            let (left, right) = &mut extents[row - rows.start];
            (*left, *right) = (x.min(*left), x.max(*right));
        }
    }
    for (row, (left, right)) in rows.zip(extents) {
        let columns = first_pixel(left)..first_pixel(right).min(width);
        if !columns.is_empty() {
            fill(row, columns);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fan_covers_every_pixel_once_even_with_edges_through_pixel_centres() {
        let rim = [[-1, -1], [9, -1], [20, -1], [20, 13], [20, 20], [-1, 20], [-1, 9]];
        let rim = rim.map(|corner| DVec2::from(corner.map(f64::from)));
        let mut hits = [[0; 20]; 20];
        for (index, &corner) in rim.iter().enumerate() {
            let triangle = [DVec2::splat(9.0), corner, rim[(index + 1) % rim.len()]];
            scan(&triangle, rows_of(&triangle), 20, |row, columns| {
                hits[row][columns].iter_mut().for_each(|hit| *hit += 1);
            });
        }
        assert_eq!(hits, [[1; 20]; 20]);
    }

    #[test]
    fn a_triangle_covers_the_pixels_whose_centres_are_inside_its_three_edges() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let triangle = [(); 3].map(|()| DVec2::new(rng.f64(), rng.f64()) * 30.0);
            let mut covered = [[false; 32]; 32];
            scan(&triangle, rows_of(&triangle), 32, |row, columns| {
                covered[row][columns].fill(true)
            });
            for (x, y) in (0..32).flat_map(|x| (0..32).map(move |y| (x, y))) {
                let [a, b, c] = triangle.map(|corner| corner - DVec2::new(x as f64, y as f64));
                let turns = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)].map(|turn| turn > 0.0);
                assert_eq!(covered[y][x], turns == [turns[0]; 3]);
            }
        }
    }
}
