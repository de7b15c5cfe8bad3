use std::fmt::Debug;
use std::ops::{Add, Mul, Neg, Sub};

use glam::{DVec2, DVec3};

/// As long as a polygon's area, towards the side from which it runs anticlockwise. However it is
/// cut up, those of its pieces add up to its own.
pub fn area_vector(polygon: &[DVec3]) -> DVec3 {
    let wedge = |edge: &[DVec3]| (edge[0] - polygon[0]).cross(edge[1] - polygon[0]) / 2.0;
    polygon.windows(2).map(wedge).sum()
}

/// The mean of some points.
#[inline]
pub fn centre(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}

/// The middle of a convex polygon's area.
pub fn centroid(polygon: &[DVec3]) -> DVec3 {
    let (first, mut sum, mut total) = (polygon[0], DVec3::ZERO, 0.0);
    for edge in polygon.windows(2) {
        let area = (edge[0] - first).cross(edge[1] - first).length();
        (sum, total) = (sum + (first + edge[0] + edge[1]) * area / 3.0, total + area);
    }
    if total > 0.0 { sum / total } else { first }
}

/// Like `max`, but one instruction. It gives `bound` if `value` is NaN.
#[inline(always)]
pub fn greater<T: PartialOrd>(value: T, bound: T) -> T {
    if value > bound { value } else { bound }
}

/// The same for `min`.
#[inline(always)]
pub fn lesser<T: PartialOrd>(value: T, bound: T) -> T {
    if value < bound { value } else { bound }
}

/// Keeps [`Vector`] to this crate's types, so that it can gain methods.
pub trait Sealed {}

/// A point or direction in two or three dimensions, so that one piece of code serves both.
pub trait Vector:
    Sealed
    + Copy
    + Debug
    + PartialEq
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<f64, Output = Self>
    + Mul<Output = Self>
    + 'static
{
    /// Positive infinity on every axis.
    const INFINITY: Self;

    /// The unit vector along each axis.
    const AXES: &[Self];

    /// One over each coordinate.
    #[doc(hidden)]
    fn recip(self) -> Self;
    /// Folds the coordinates into one number.
    #[doc(hidden)]
    fn fold(self, start: f64, step: impl FnMut(f64, f64) -> f64) -> f64;
    /// The dot product.
    fn dot(self, other: Self) -> f64;
    /// The lesser of the two on each axis.
    fn min(self, other: Self) -> Self;
    /// The greater of the two on each axis.
    fn max(self, other: Self) -> Self;
    /// On each axis, `positive` where this vector is above zero and `otherwise` elsewhere.
    #[doc(hidden)]
    fn choose(self, positive: Self, otherwise: Self) -> Self;
    /// Whether no coordinate is greater than the other's.
    #[doc(hidden)]
    fn at_most(self, other: Self) -> bool;
    /// The coordinates, padded with zero.
    fn to_3d(self) -> DVec3;
}

macro_rules! impl_vector {
    ($vector:ty, $to_3d:expr) => {
        impl Sealed for $vector {}

        impl Vector for $vector {
            const INFINITY: Self = Self::INFINITY;
            const AXES: &[Self] = &Self::AXES;

            #[inline]
            fn recip(self) -> Self {
                self.recip()
            }

            #[inline]
            fn fold(self, start: f64, step: impl FnMut(f64, f64) -> f64) -> f64 {
                self.to_array().into_iter().fold(start, step)
            }

            #[inline]
            fn dot(self, other: Self) -> f64 {
                self.dot(other)
            }

            #[inline]
            fn min(self, other: Self) -> Self {
                self.min(other)
            }

            #[inline]
            fn max(self, other: Self) -> Self {
                self.max(other)
            }

            #[inline]
            fn choose(self, positive: Self, otherwise: Self) -> Self {
                Self::select(self.cmpgt(Self::ZERO), positive, otherwise)
            }

            #[inline]
            fn at_most(self, other: Self) -> bool {
                self.cmple(other).all()
            }

            #[inline]
            fn to_3d(self) -> DVec3 {
                $to_3d(self)
            }
        }
    };
}

impl_vector!(DVec2, |point: DVec2| point.extend(0.0));
impl_vector!(DVec3, std::convert::identity);
