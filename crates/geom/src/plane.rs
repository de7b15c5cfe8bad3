use crate::{Side, Vector};

/// Each corner of an outline with the one after it.
#[inline]
pub fn edges<T: Copy>(outline: &[T]) -> impl Iterator<Item = (T, T)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// A plane in floating point, or a line where `V` has two dimensions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane<V> {
    /// Points to the front. It may have any length.
    pub normal: V,
    /// `normal · p` for any point `p` on the plane.
    pub offset: f64,
}

impl<V: Vector> Plane<V> {
    /// The plane through `point` that faces along `normal`.
    pub fn through(point: V, normal: V) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// How far in front `point` is, times the length of the normal.
    pub fn height(&self, point: V) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The same plane, with what was its `side` as its front.
    #[must_use]
    pub fn facing(self, side: Side) -> Self {
        match side {
            Side::Front => self,
            Side::Back => Self { normal: -self.normal, offset: -self.offset },
        }
    }

    /// Cuts away the part of a convex winding that is behind the plane. `spare` is scratch memory.
    #[inline]
    #[doc(hidden)]
    pub fn trim(&self, winding: &mut Vec<V>, spare: &mut Vec<V>) {
        if winding.iter().any(|&corner| self.height(corner) < 0.0) {
            spare.clear();
            spare.extend(self.clip(winding));
            std::mem::swap(winding, spare);
        }
    }

    /// The corners of the part of a convex winding that is not behind the plane.
    #[doc(hidden)]
    pub fn clip<'a>(&'a self, winding: &'a [V]) -> impl Iterator<Item = V> + 'a {
        edges(winding).flat_map(|(from, to)| {
            let (start, end) = (self.height(from), self.height(to));
            // Always from the front end, so that two windings that share an edge agree on the cut.
            let crossing = if start > 0.0 && end < 0.0 {
                Some(from + (to - from) * (start / (start - end)))
            } else if start < 0.0 && end > 0.0 {
                Some(to + (from - to) * (end / (end - start)))
            } else {
                None
            };
            (start >= 0.0).then_some(from).into_iter().chain(crossing)
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn clipping_keeps_corners_on_the_plane_and_cuts_crossing_edges() {
        let square = [dvec2(0.0, 0.0), dvec2(4.0, 0.0), dvec2(4.0, 4.0), dvec2(0.0, 4.0)];
        let plane = Plane::through(dvec2(0.0, 0.0), dvec2(1.0, -2.0));
        let clipped: Vec<_> = plane.clip(&square).collect();
        assert_eq!(clipped, [dvec2(0.0, 0.0), dvec2(4.0, 0.0), dvec2(4.0, 2.0)]);
    }
}
