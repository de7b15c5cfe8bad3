//! Questions about a tree: rays, sight lines and boxes.

use drova_geom::{Bounds, Plane, Side, Vector, greater, lesser};
use smallvec::{SmallVec, smallvec};

use crate::tolerance::OVERHANG;
use crate::{Child, Partition, Piece, Tree};

/// Where a ray meets a piece.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<'a, T> {
    /// The piece.
    pub piece: &'a T,
    /// How far along the ray, in lengths of its direction.
    pub distance: f64,
}

impl<P: Partition, T: Piece<P::Vector>, L> Tree<P, T, L> {
    /// The first piece that a ray meets, from either side. Of coplanar pieces it is the one that
    /// is drawn on top. A piece that holds `origin` is not met.
    pub fn first_hit(&self, origin: P::Vector, direction: P::Vector) -> Option<Hit<'_, T>> {
        self.cast(origin, direction, f64::INFINITY, false)
    }

    /// Whether no piece lies between two points. One that just holds either point does not count.
    pub fn line_of_sight(&self, from: P::Vector, to: P::Vector) -> bool {
        self.cast(from, to - from, 1.0, true).is_none()
    }

    fn cast(
        &self,
        origin: P::Vector,
        direction: P::Vector,
        mut limit: f64,
        any: bool,
    ) -> Option<Hit<'_, T>> {
        let Bounds { min, max } = self.bounds(self.root());
        let (margin, inverse) = ((max - min).fold(0.0, f64::max) * OVERHANG, direction.recip());
        let padding = margin * inverse.fold(f64::INFINITY, |least, at| least.min(at.abs()));
        let mut nearest = None;
        // Each subtree, with the stretch of the ray that its partitions leave it.
        let mut pending: SmallVec<[_; 32]> = smallvec![(self.root(), 0.0, limit)];
        while let Some((child, from, to)) = pending.pop() {
            let (enter, leave) = self.bounds(child).clip_ray(origin, inverse);
            let (from, to) =
                (greater(enter - padding, from), lesser(leave + padding, lesser(to, limit)));
            if from > to {
                continue;
            }
            if let Child::Node(node) = child {
                let (plane, children) = (self[node].partition.plane(), self[node].children);
                let (height, approach) = (plane.height(origin), plane.normal.dot(direction));
                let thickness = margin * plane.normal.fold(0.0, |sum, at| sum + at.abs());
                // When the ray reaches the thickened plane, and when it has passed it.
                let near = if approach.is_sign_negative() { Side::Front } else { Side::Back };
                let lead = [thickness, -thickness][near];
                let reach = greater((lead - height) / approach, from);
                let pass = lesser((-lead - height) / approach, to);
                if reach <= to {
                    pending.push((children[!near], reach, to));
                }
                if from <= pass {
                    pending.push((children[near], from, pass));
                }
                if reach > pass {
                    continue;
                }
            }
            for piece in self.pieces_at(child).iter().rev() {
                let hit = piece.pierce(origin, direction);
                if let Some(distance) = hit.filter(|&at| at > 0.0 && at < limit) {
                    (nearest, limit) = (Some(Hit { piece, distance }), distance);
                    if any {
                        return nearest;
                    }
                }
            }
        }
        nearest
    }

    /// The pieces that have a point in `region`.
    pub fn pieces_within(&self, region: Bounds<P::Vector>) -> impl Iterator<Item = &T> {
        let mut pending = vec![self.root()];
        let holders = std::iter::from_fn(move || {
            let child = std::iter::from_fn(|| pending.pop())
                .find(|&child| self.bounds(child).touches(&region))?;
            if let Child::Node(node) = child {
                pending.extend(self[node].children);
            }
            Some(child)
        });
        let (mut winding, mut spare) = (Vec::new(), Vec::new());
        holders.flat_map(|child| self.pieces_at(child)).filter(move |piece| {
            piece.corners().clone_into(&mut winding);
            for &axis in P::Vector::AXES {
                Plane::through(region.min, axis).trim(&mut winding, &mut spare);
                Plane::through(region.max, -axis).trim(&mut winding, &mut spare);
            }
            !winding.is_empty()
        })
    }
}
