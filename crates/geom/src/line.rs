//! Exact side tests in two dimensions.
//!
//! A point is either on the integer grid or the crossing of two lines that are. No point is ever
//! built from another, so the precision needed does not grow with the depth of a tree.

use glam::{DVec2, I64Vec2, IVec2};

use crate::{Plane, Side};

/// The endless line through two grid points. Its front is on the right, going from first to second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    from: IVec2,
    to: IVec2,
}

impl Line {
    /// The largest coordinate. It keeps a cross product in 63 bits, and a product of two in 126.
    pub const RANGE: i32 = (1 << 30) - 1;

    /// The line, unless the points are equal or beyond [`Self::RANGE`].
    #[inline]
    pub fn new(from: IVec2, to: IVec2) -> Option<Self> {
        let in_range =
            from.min(to).min_element() >= -Self::RANGE && from.max(to).max_element() <= Self::RANGE;
        (in_range && from != to).then_some(Self { from, to })
    }

    /// The two points that define the line.
    #[inline]
    pub fn points(&self) -> [IVec2; 2] {
        [self.from, self.to]
    }

    /// From the first point to the second.
    #[inline]
    pub fn direction(&self) -> IVec2 {
        self.to - self.from
    }

    /// The same line, with what was its `side` as its front.
    #[inline]
    #[must_use]
    pub fn facing(self, side: Side) -> Self {
        let points = self.points();
        Self { from: points[side], to: points[!side] }
    }

    /// Whether the two lines point less than a right angle apart.
    #[inline]
    #[doc(hidden)]
    pub fn runs_with(&self, other: &Self) -> bool {
        self.direction().as_i64vec2().dot(other.direction().as_i64vec2()) > 0
    }

    /// How far to the right a grid point within [`Self::RANGE`] is, times the line's length.
    #[inline]
    pub fn height(&self, point: IVec2) -> i64 {
        I64Vec2::from(point - self.from).perp_dot(self.direction().into())
    }

    /// The side that a floating-point position is on, exactly.
    #[inline]
    pub fn side_of(&self, point: DVec2) -> Option<Side> {
        let [from, to, point] = [self.from.as_dvec2(), self.to.as_dvec2(), point]
            .map(|DVec2 { x, y }| robust::Coord { x, y });
        Side::of(robust::orient2d(to, from, point))
    }

    /// The side on which two lines, which are not parallel, cross.
    #[inline]
    #[doc(hidden)]
    pub fn side_of_crossing(&self, a: &Self, b: &Self) -> Option<Side> {
        // Heights above both `b` and `self` change linearly along `a`.
        let [b0, b1] = a.points().map(|point| i128::from(b.height(point)));
        let [s0, s1] = a.points().map(|point| i128::from(self.height(point)));
        Side::of((b0 * s1 - b1 * s0) * (b0 - b1).signum())
    }

    /// Where this line crosses another that is not parallel to it, rounded.
    #[inline]
    #[doc(hidden)]
    pub fn crossing(&self, other: &Self) -> DVec2 {
        let approach = I64Vec2::from(other.direction()).perp_dot(self.direction().into());
        // Dividing last makes a crossing on the grid come out exact.
        let travel = self.direction().as_dvec2() * other.height(self.from) as f64;
        self.from.as_dvec2() + travel / approach as f64
    }

    /// The line in floating point.
    #[inline]
    pub fn plane(&self) -> Plane<DVec2> {
        Plane::through(self.from.as_dvec2(), -self.direction().as_dvec2().perp())
    }
}

#[cfg(test)]
mod tests {
    use glam::{dvec2, ivec2};
    use num_bigint::BigInt;

    use super::*;

    /// `[a, b, c]` such that `ax + by + c` is positive on the right.
    fn equation(line: &Line) -> [BigInt; 3] {
        let [[x0, y0], [x1, y1]] = line.points().map(|point| point.to_array().map(BigInt::from));
        [&y1 - &y0, &x0 - &x1, x1 * y0 - x0 * y1]
    }

    #[test]
    fn the_front_is_on_the_right() {
        let north = Line::new(ivec2(0, 0), ivec2(0, 5)).unwrap();
        assert_eq!(north.height(ivec2(2, 9)), 10);
        assert_eq!(north.plane().height(dvec2(2.0, 9.0)), 10.0);
        assert_eq!(north.side_of(dvec2(1e-200, 3.0)), Some(Side::Front));
        assert_eq!(north.side_of(dvec2(0.0, -7.5)), None);
    }

    #[test]
    fn crossings_agree_with_big_integers_up_to_the_edge_of_the_range() {
        let mut rng = fastrand::Rng::with_seed(1);
        let values = [0, 1, 2, Line::RANGE / 3, Line::RANGE - 1, Line::RANGE];
        let mut coordinate = || rng.choice(values).unwrap() * rng.choice([-1, 1]).unwrap();
        let mut point = || ivec2(coordinate(), coordinate());
        let mut exactly_on = 0;
        for _ in 0..50_000 {
            let [Some(a), Some(b), Some(line)] = [(); 3].map(|()| Line::new(point(), point()))
            else {
                continue;
            };
            let ([a0, a1, a2], [b0, b1, b2]) = (equation(&a), equation(&b));
            let (x, y, w) = (&a1 * &b2 - &a2 * &b1, &a2 * &b0 - &a0 * &b2, a0 * b1 - a1 * b0);
            if w != BigInt::ZERO {
                let [l0, l1, l2] = equation(&line);
                let expected = Side::of((l0 * x + l1 * y + l2 * &w) * w);
                assert_eq!(line.side_of_crossing(&a, &b), expected, "{a:?} {b:?} {line:?}");
                exactly_on += usize::from(expected.is_none());
            }
        }
        assert!(exactly_on > 10);
    }
}
