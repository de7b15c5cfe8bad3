//! The tree and what it is made of.

use std::ops::{Index, Range};

use drova_geom::{Bounds, DVec2, Line, Plane, Side, Vector};

/// Keeps [`Partition`] and [`Piece`] to this crate's types, so that they can gain methods.
pub trait Sealed {}

impl Sealed for Line {}
impl<V> Sealed for Plane<V> {}

/// What divides a node's space in two: a line or a plane.
pub trait Partition: Sealed + Copy + Send + Sync {
    /// A point of that space.
    type Vector: Vector;

    /// The partition in floating point.
    fn plane(&self) -> Plane<Self::Vector>;

    /// The side that `point` is on.
    fn side_of(&self, point: Self::Vector) -> Option<Side> {
        Side::of(self.plane().height(point))
    }
}

impl Partition for Line {
    type Vector = DVec2;

    fn plane(&self) -> Plane<DVec2> {
        self.plane()
    }

    fn side_of(&self, point: DVec2) -> Option<Side> {
        self.side_of(point)
    }
}

impl<V: Vector> Partition for Plane<V> {
    type Vector = V;

    fn plane(&self) -> Self {
        *self
    }
}

/// What a tree holds: a flat, convex part of a wall or polygon.
pub trait Piece<V>: Sealed + Send + Sync {
    /// The corners, in order.
    fn corners(&self) -> &[V];

    /// The plane that the piece can be seen from the front of; `None` if it has two faces.
    fn face(&self) -> Option<Plane<V>>;

    /// Where an endless line passes through the piece, in lengths of its direction from `origin`.
    fn pierce(&self, origin: V, direction: V) -> Option<f64>;
}

/// Names a [`Node`] of one tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(crate) u32);

/// Names a [`Leaf`] of one tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LeafId(pub(crate) u32);

impl NodeId {
    /// The place in [`Tree::nodes`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl LeafId {
    /// The place in [`Tree::leaves`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The top of a subtree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Child {
    /// Space that is divided further.
    Node(NodeId),
    /// Space that is not.
    Leaf(LeafId),
}

/// A division of space in two.
#[derive(Clone, Debug, PartialEq)]
pub struct Node<P: Partition> {
    /// What divides it.
    pub partition: P,
    /// The subtrees in front and behind.
    pub children: [Child; 2],
    pub(crate) bounds: Bounds<P::Vector>,
    pub(crate) pieces: Range<u32>,
}

/// A convex region that is not divided.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaf<P: Partition, L> {
    /// What the builder knows about the region.
    pub label: L,
    pub(crate) bounds: Bounds<P::Vector>,
    pub(crate) pieces: Range<u32>,
}

/// A tree with partitions `P`, pieces `T` in its nodes and leaves, and a label `L` on each leaf.
///
/// Nodes, leaves and pieces are each numbered in the order: a node, its front, its back.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree<P: Partition, T, L = ()> {
    pub(crate) nodes: Vec<Node<P>>,
    pub(crate) leaves: Vec<Leaf<P, L>>,
    pub(crate) pieces: Vec<T>,
}

impl<P: Partition, T, L> Tree<P, T, L> {
    /// The top of the tree.
    pub fn root(&self) -> Child {
        if self.nodes.is_empty() { Child::Leaf(LeafId(0)) } else { Child::Node(NodeId(0)) }
    }

    /// Every node, parents before their children.
    pub fn nodes(&self) -> &[Node<P>] {
        &self.nodes
    }

    /// Every leaf. There is one more than there are nodes.
    pub fn leaves(&self) -> &[Leaf<P, L>] {
        &self.leaves
    }

    /// The label of every leaf, to be changed.
    #[doc(hidden)]
    pub fn labels_mut(&mut self) -> impl Iterator<Item = &mut L> {
        self.leaves.iter_mut().map(|leaf| &mut leaf.label)
    }

    /// Every piece.
    pub fn pieces(&self) -> &[T] {
        &self.pieces
    }

    /// The pieces in a leaf, or on a node's partition.
    pub fn pieces_at(&self, child: Child) -> &[T] {
        &self.pieces[self.places_at(child)]
    }

    /// Their places among [`Self::pieces`].
    pub fn places_at(&self, child: Child) -> Range<usize> {
        let range = match child {
            Child::Node(node) => &self[node].pieces,
            Child::Leaf(leaf) => &self[leaf].pieces,
        };
        range.start as usize..range.end as usize
    }

    /// The pieces of each leaf in turn.
    #[doc(hidden)]
    pub fn leaf_pieces(&self) -> impl Iterator<Item = &[T]> {
        (0..self.leaves.len() as u32).map(|leaf| self.pieces_at(Child::Leaf(LeafId(leaf))))
    }

    /// The box around every piece of a subtree.
    pub fn bounds(&self, child: Child) -> Bounds<P::Vector> {
        match child {
            Child::Node(node) => self[node].bounds,
            Child::Leaf(leaf) => self[leaf].bounds,
        }
    }

    /// The leaf that holds `point`. A point on a partition counts as in front of it.
    pub fn leaf_at(&self, point: P::Vector) -> LeafId {
        self.leaf_below(self.root(), point)
    }

    /// The same, within a subtree.
    #[doc(hidden)]
    pub fn leaf_below(&self, mut child: Child, point: P::Vector) -> LeafId {
        loop {
            let node = match child {
                Child::Leaf(leaf) => return leaf,
                Child::Node(node) => &self[node],
            };
            child = node.children[node.partition.side_of(point).unwrap_or(Side::Front)];
        }
    }

    /// Every node and leaf in the order of their numbering, with the count of nodes above each.
    pub fn descend(&self) -> impl Iterator<Item = (Child, usize)> {
        let mut pending = vec![(self.root(), 0)];
        std::iter::from_fn(move || {
            let (child, depth) = pending.pop()?;
            if let Child::Node(node) = child {
                let [front, back] = self[node].children;
                pending.extend([(back, depth + 1), (front, depth + 1)]);
            }
            Some((child, depth))
        })
    }
}

impl<P: Partition, T, L> Index<NodeId> for Tree<P, T, L> {
    type Output = Node<P>;

    fn index(&self, node: NodeId) -> &Node<P> {
        &self.nodes[node.index()]
    }
}

impl<P: Partition, T, L> Index<LeafId> for Tree<P, T, L> {
    type Output = Leaf<P, L>;

    fn index(&self, leaf: LeafId) -> &Leaf<P, L> {
        &self.leaves[leaf.index()]
    }
}
