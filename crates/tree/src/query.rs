//! Questions about a tree. They prune by boxes, which hold the pieces as they were rounded, so
//! each gives the answer that trying every piece would.

use drova_geom::{Bounds, Plane, Side, Vector};
use smallvec::{SmallVec, smallvec};

use crate::{Child, Partition, Piece, Tree};

/// Boxes count as this much longer along a ray, to cover rounding.
const PADDING: f64 = 1.0 + 1e-9;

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
        let slowness = direction.recip();
        let mut nearest = None;
        let mut pending: SmallVec<[Child; 64]> = smallvec![self.root()];
        while let Some(child) = pending.pop() {
            let (enter, leave) = self.bounds(child).span(origin, slowness);
            if enter.max(0.0) > leave.min(limit) * PADDING {
                continue;
            }
            if let Child::Node(node) = child {
                let (plane, children) = (self[node].partition.plane(), self[node].children);
                let (height, approach) = (plane.height(origin), plane.normal.dot(direction));
                let near =
                    if height + approach * enter.max(0.0) < 0.0 { Side::Back } else { Side::Front };
                pending.push(children[!near]);
                pending.push(children[near]);
                let crossing = -height / approach;
                if crossing * PADDING < enter || crossing > leave.min(limit) * PADDING {
                    continue;
                }
            }
            for piece in self.pieces_at(child).iter().rev() {
                if let Some(distance) =
                    piece.pierce(origin, direction).filter(|&at| at > 0.0 && at < limit)
                {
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
