//! The ordered walk: nothing on the far side of a partition can hide anything on the near side.

use drova_geom::Side;

use crate::view::Unsettled;
use crate::{Child, NodeId, Partition, Piece, Tree, View};

/// The order in which a [`Walk`] gives pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The painter's order: each piece comes after all that it can hide.
    BackToFront,
    /// The exact reverse.
    FrontToBack,
}

/// An iterator over the pieces that a view may see, made by [`Tree::walk`].
pub struct Walk<'a, P: Partition, T, L> {
    tree: &'a Tree<P, T, L>,
    view: &'a View<P::Vector>,
    order: Order,
    pending: Vec<Task>,
    pieces: std::slice::Iter<'a, T>,
    nodes_visited: usize,
}

#[derive(Clone, Copy)]
enum Task {
    Enter(Child, Unsettled),
    GivePieces(Child),
}

impl<P: Partition, T: Piece<P::Vector>, L> Tree<P, T, L> {
    /// The pieces that `view` may see, in drawing order, with no sorting.
    pub fn walk<'a>(&'a self, view: &'a View<P::Vector>, order: Order) -> Walk<'a, P, T, L> {
        let pending = vec![Task::Enter(self.root(), view.every_side())];
        Walk { tree: self, view, order, pending, pieces: [].iter(), nodes_visited: 0 }
    }
}

impl<P: Partition, T, L> Walk<'_, P, T, L> {
    /// How many nodes the walk has entered so far.
    pub fn nodes_visited(&self) -> usize {
        self.nodes_visited
    }

    fn enter(&mut self, id: NodeId, unsettled: Unsettled) {
        self.nodes_visited += 1;
        let node = &self.tree[id];
        let eye = self.view.side_of_eye(&node.partition);
        let side = eye.unwrap_or(Side::Front);
        let [near, far] = [side, !side].map(|side| Task::Enter(node.children[side], unsettled));
        if eye.is_some() && !self.view.looks_across(node.partition.plane(), side) {
            return self.pending.push(near);
        }
        let own = Task::GivePieces(Child::Node(id));
        // The last in is the first out.
        self.pending.extend(match self.order {
            Order::BackToFront => [near, own, far],
            Order::FrontToBack => [far, own, near],
        });
    }
}

impl<'a, P: Partition, T: Piece<P::Vector>, L> Iterator for Walk<'a, P, T, L> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        loop {
            let shown = |piece: &&T| self.view.shows(piece.face());
            let piece = match self.order {
                Order::BackToFront => self.pieces.find(shown),
                Order::FrontToBack => self.pieces.rfind(shown),
            };
            if piece.is_some() {
                return piece;
            }
            match self.pending.pop()? {
                Task::GivePieces(child) => self.pieces = self.tree.pieces_at(child).iter(),
                Task::Enter(child, unsettled) => {
                    match (child, self.view.admit(&self.tree.bounds(child), unsettled)) {
                        (_, None) => {}
                        (Child::Node(node), Some(unsettled)) => self.enter(node, unsettled),
                        (Child::Leaf(_), Some(_)) => self.pending.push(Task::GivePieces(child)),
                    }
                }
            }
        }
    }
}
