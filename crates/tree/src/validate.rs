//! The validator: what must hold of any tree for a walk to be right.

use drova_geom::{Bounds, Side, Vector};

use crate::{Child, NodeId, Partition, Piece, Tree};

/// Something wrong with a tree.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A piece reaches across a partition above it, or off the partition that it is stored on.
    #[error("a piece of {holder:?} is {distance} on the wrong side of {node:?}")]
    #[non_exhaustive]
    WrongSide {
        /// Where the piece is stored.
        holder: Child,
        /// The node whose partition it breaks.
        node: NodeId,
        /// How far it reaches.
        distance: f64,
    },
    /// A box misses a piece, or a box, that is below it.
    #[error("the box of {0:?} is too small")]
    SmallBounds(Child),
}

impl<P: Partition, T: Piece<P::Vector>, L> Tree<P, T, L> {
    /// Checks every piece against every partition and box above it. Corners are rounded, so each
    /// may stray by `slack`.
    pub fn validate(&self, slack: f64) -> Result<(), Fault> {
        let mut ancestors: Vec<NodeId> = Vec::new();
        for (holder, depth) in self.descend() {
            ancestors.truncate(depth);
            self.check_bounds(holder)?;
            let check = |node: NodeId, side: Side| {
                let plane = self[node].partition.plane().facing(side);
                let corners = self.pieces_at(holder).iter().flat_map(Piece::corners);
                let behind = corners.fold(0.0, |most: f64, &at| most.max(-plane.height(at)));
                let distance = behind / plane.normal.dot(plane.normal).sqrt();
                (distance <= slack).then_some(()).ok_or(Fault::WrongSide { holder, node, distance })
            };
            let mut below = holder;
            for &node in ancestors.iter().rev() {
                let in_front = self[node].children[Side::Front] == below;
                check(node, if in_front { Side::Front } else { Side::Back })?;
                below = Child::Node(node);
            }
            if let Child::Node(node) = holder {
                Side::BOTH.into_iter().try_for_each(|side| check(node, side))?;
                ancestors.push(node);
            }
        }
        Ok(())
    }

    fn check_bounds(&self, child: Child) -> Result<(), Fault> {
        let corners = self.pieces_at(child).iter().flat_map(Piece::corners);
        let mut needed = Bounds::around(corners.copied());
        if let Child::Node(node) = child {
            needed = self[node].children.iter().fold(needed, |all, &c| all.union(self.bounds(c)));
        }
        let bounds = self.bounds(child);
        if bounds.union(needed) == bounds { Ok(()) } else { Err(Fault::SmallBounds(child)) }
    }
}

#[cfg(test)]
mod tests {
    use drova_geom::IVec2;

    use super::*;
    use crate::walls::{self, Wall, WallTree};

    fn cross() -> WallTree {
        let arms = [IVec2::X, IVec2::Y].map(|arm| Wall::two_faced(-4 * arm, 4 * arm));
        let tree = walls::build(&arms, &walls::Options::default(), Default::default()).unwrap();
        assert_eq!(tree.validate(0.0), Ok(()));
        tree
    }

    #[test]
    fn swapped_children_are_caught() {
        let mut tree = cross();
        tree.nodes[0].children.reverse();
        assert!(matches!(tree.validate(0.5), Err(Fault::WrongSide { distance: 4.0, .. })));
    }

    #[test]
    fn a_shrunken_box_is_caught() {
        let mut tree = cross();
        tree.nodes[0].bounds.max.x -= 1.0;
        assert_eq!(tree.validate(0.5), Err(Fault::SmallBounds(tree.root())));
    }
}
