//! A clipping hull as it is stored: planes and contents, with none of the faces that it was built from.

use drova_formats::quake::ContentsCode;
use drova_geom::{DVec3, Plane};
use drova_tree::{Child, Partition};

use super::brinks::Brink;
use crate::compile::HullTree;

/// A child is the place of an earlier node or, below zero, the code of some contents.
pub(crate) struct ClipHull {
    pub nodes: Vec<(Plane<DVec3>, [i32; 2])>,
    pub head: i32,
}

impl ClipHull {
    pub(super) fn new(tree: &HullTree, brinks: &[Brink]) -> Self {
        let (mut hull, mut done) =
            (Self { nodes: Vec::new(), head: 0 }, vec![0; tree.nodes().len()]);
        let mut leaves = Vec::from_iter(tree.leaves().iter().map(|it| it.label.visible().code().0));
        for Brink { leaf, node, side } in brinks {
            let mut children = [ContentsCode::EMPTY.0; 2];
            children[*side] = leaves[leaf.index()];
            leaves[leaf.index()] = hull.add(tree[*node].partition.plane(), children);
        }
        let number = |done: &[i32], child: Child| match child {
            Child::Node(node) => done[node.index()],
            Child::Leaf(leaf) => leaves[leaf.index()],
        };
        for (index, node) in tree.nodes().iter().enumerate().rev() {
            let children = node.children.map(|child| number(&done, child));
            done[index] = hull.add(node.partition.plane(), children);
        }
        Self { head: number(&done, tree.root()), ..hull }
    }

    fn add(&mut self, plane: Plane<DVec3>, children: [i32; 2]) -> i32 {
        self.nodes.push((plane, children));
        self.nodes.len() as i32 - 1
    }
}
