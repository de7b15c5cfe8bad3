use crate::{Vector, greater, lesser};

/// An axis-aligned box, edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<V> {
    /// The lowest corner.
    pub min: V,
    /// The highest corner.
    pub max: V,
}

impl<V: Vector> Bounds<V> {
    /// The box that holds nothing.
    pub fn empty() -> Self {
        Self { min: V::INFINITY, max: -V::INFINITY }
    }

    /// The smallest box that holds all of `points`.
    #[inline]
    pub fn around(points: impl IntoIterator<Item = V>) -> Self {
        points.into_iter().fold(Self::empty(), |all, at| all.union(Self { min: at, max: at }))
    }

    /// The smallest box that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box with `margin` added all round.
    #[inline]
    #[must_use]
    pub fn grown(self, margin: f64) -> Self {
        let reach = V::AXES[1..].iter().fold(V::AXES[0], |sum, &axis| sum + axis) * margin;
        Self { min: self.min - reach, max: self.max + reach }
    }

    /// Whether the box holds nothing.
    pub fn is_empty(&self) -> bool {
        !self.min.at_most(self.max)
    }

    /// Whether `point` is in the box.
    pub fn contains(&self, point: V) -> bool {
        self.min.at_most(point) && point.at_most(self.max)
    }

    /// Whether the two boxes have a point in common.
    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        self.min.max(other.min).at_most(self.max.min(other.max))
    }

    /// How far along an endless line it enters the box, and leaves. `inverse` is one over each
    /// coordinate of its direction. It misses if it leaves before it enters.
    #[inline]
    #[doc(hidden)]
    pub fn clip_ray(&self, origin: V, inverse: V) -> (f64, f64) {
        let near = (self.corner_towards(-inverse) - origin) * inverse;
        let far = (self.corner_towards(inverse) - origin) * inverse;
        // A line along a side of the box gives NaN there, which limits nothing.
        let enter = near.fold(f64::NEG_INFINITY, |most, at| greater(at, most));
        (enter, far.fold(f64::INFINITY, |least, at| lesser(at, least)))
    }

    /// The corner that lies furthest in `direction`.
    #[doc(hidden)]
    pub fn corner_towards(&self, direction: V) -> V {
        direction.choose(self.max, self.min)
    }

    /// The middle of the box.
    pub fn centre(&self) -> V {
        (self.min + self.max) * 0.5
    }
}
