//! The rasteriser: a convex outline to runs of pixels.
//!
//! A pixel belongs to the outline that holds its centre, left and top edges included, so
//! neighbours neither overlap nor leave a crack.

use std::ops::Range;

use drova_geom::{Bounds, DVec2, edges, greater, lesser};

/// How many rows are drawn together, on one thread.
pub(crate) const BAND_HEIGHT: usize = 32;

/// The first pixel at or after `position`.
#[inline]
fn first_pixel(position: f64) -> usize {
    let below = position as u32;
    below as usize + usize::from(f64::from(below) < position)
}

/// The columns and the rows of a picture whose centres are in a box.
#[inline]
pub(crate) fn pixels_in(Bounds { min, max }: Bounds<DVec2>, size: [usize; 2]) -> [Range<usize>; 2] {
    [0, 1].map(|axis| first_pixel(min[axis])..first_pixel(max[axis]).min(size[axis]))
}

#[derive(Default)]
pub(crate) struct Rasteriser {
    /// For each row, where the outline starts and ends.
    extents: Vec<[f64; 2]>,
}

impl Rasteriser {
    /// Each row of a picture that `outline` touches, and the columns that it covers.
    #[inline]
    pub fn scan(
        &mut self,
        outline: &[DVec2],
        size: [usize; 2],
    ) -> impl Iterator<Item = (usize, Range<usize>)> {
        let [_, rows] = pixels_in(Bounds::around(outline.iter().copied()), size);
        self.extents.clear();
        self.extents.resize(rows.len(), [f64::INFINITY, 0.0]);
        for (a, b) in edges(outline) {
            // Always downwards, so that both owners of an edge find the same crossings.
            let (top, bottom) = if a.y < b.y { (a, b) } else { (b, a) };
            let (slope, first) = ((bottom.x - top.x) / (bottom.y - top.y), first_pixel(top.y));
            let above_bottom = self.extents.iter_mut().take(first_pixel(bottom.y) - rows.start);
            let crossed = above_bottom.skip(first - rows.start);
            for (row, [left, right]) in (first as i32..).zip(crossed) {
                let x = top.x + (f64::from(row) - top.y) * slope;
                (*left, *right) = (lesser(x, *left), greater(x, *right));
            }
        }
        let columns =
            move |&[left, right]: &[f64; 2]| first_pixel(left)..first_pixel(right).min(size[0]);
        rows.zip(self.extents.iter().map(columns)).filter(|(_, columns)| !columns.is_empty())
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
            for (row, columns) in Rasteriser::default().scan(&triangle, [20; 2]) {
                hits[row][columns].iter_mut().for_each(|hit| *hit += 1);
            }
        }
        assert_eq!(hits, [[1; 20]; 20]);
    }

    #[test]
    fn a_triangle_covers_the_pixels_whose_centres_are_inside_its_three_edges() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let triangle = [(); 3].map(|()| DVec2::new(rng.f64(), rng.f64()) * 30.0);
            let mut covered = [[false; 32]; 32];
            for (row, columns) in Rasteriser::default().scan(&triangle, [32; 2]) {
                covered[row][columns].fill(true);
            }
            for (x, y) in (0..32).flat_map(|x| (0..32).map(move |y| (x, y))) {
                let [a, b, c] = triangle.map(|corner| corner - DVec2::new(x as f64, y as f64));
                let turns = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)].map(|turn| turn > 0.0);
                assert_eq!(covered[y][x], turns == [turns[0]; 3]);
            }
        }
    }
}
