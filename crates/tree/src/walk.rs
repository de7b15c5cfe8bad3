//! The ordered walk: nothing on the far side of a partition can hide anything on the near side.

use std::ops::Range;

use drova_geom::Side;

use crate::view::ClipFlags;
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
    places: Range<usize>,
    nodes_visited: usize,
}

#[derive(Clone, Copy)]
enum Task {
    Enter(Child, ClipFlags),
    GivePieces(Child),
}

impl<P: Partition, T: Piece<P::Vector>, L> Tree<P, T, L> {
    /// The pieces that `view` may see, in drawing order, with no sorting.
    pub fn walk<'a>(&'a self, view: &'a View<P::Vector>, order: Order) -> Walk<'a, P, T, L> {
        let pending = vec![Task::Enter(self.root(), view.every_side())];
        Walk { tree: self, view, order, pending, places: 0..0, nodes_visited: 0 }
    }
}

impl<P: Partition, T, L> Walk<'_, P, T, L> {
    /// How many nodes the walk has entered so far.
    pub fn nodes_visited(&self) -> usize {
        self.nodes_visited
    }

    fn enter(&mut self, id: NodeId, clip_flags: ClipFlags) {
        self.nodes_visited += 1;
        let node = &self.tree[id];
        let eye = self.view.side_of_eye(&node.partition);
        let side = eye.unwrap_or(Side::Front);
        let [near, far] = [side, !side].map(|side| Task::Enter(node.children[side], clip_flags));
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

impl<P: Partition, T: Piece<P::Vector>, L> Walk<'_, P, T, L> {
    /// The place of the next piece among [`Tree::pieces`]. Each subtree in view is put to `admits`
    /// as its turn comes, and skipped if it is refused.
    #[inline]
    pub fn next_place(&mut self, mut admits: impl FnMut(Child) -> bool) -> Option<usize> {
        loop {
            let shown = |&place: &usize| self.view.shows(self.tree.pieces[place].face());
            let place = match self.order {
                Order::BackToFront => self.places.find(shown),
                Order::FrontToBack => self.places.rfind(shown),
            };
            if place.is_some() {
                return place;
            }
            match self.pending.pop()? {
                Task::GivePieces(child) => self.places = self.tree.places_at(child),
                Task::Enter(child, clip_flags) => {
                    let clip_flags = self.view.clip_box(&self.tree.bounds(child), clip_flags);
                    match (child, clip_flags.filter(|_| admits(child))) {
                        (_, None) => {}
                        (Child::Node(node), Some(clip_flags)) => self.enter(node, clip_flags),
                        (Child::Leaf(_), Some(_)) => self.pending.push(Task::GivePieces(child)),
                    }
                }
            }
        }
    }
}

impl<'a, P: Partition, T: Piece<P::Vector>, L> Iterator for Walk<'a, P, T, L> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        self.next_place(|_| true).map(|place| &self.tree.pieces[place])
    }
}
