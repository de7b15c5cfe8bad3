//! A tree whose subtrees can be swapped for others.

use drova_formats::doom::nodes::Child;
use drova_geom::Line;
use drova_report::Progress;
use drova_tree::walls::{Seg, WallTree};
use drova_tree::{BuildError, Step, Tree, WorkingSet};

use crate::overflow::stage::Stage;

/// The tree as the engine has it, and as it was before rounding. The two share their numbering.
pub(super) struct Draft<'a> {
    pub stage: Stage<'a>,
    pub partitions: Vec<Line>,
    leaves: Vec<(Option<u32>, Vec<Seg>)>,
}

/// A node and one of its sides, or `None` for the root.
pub(super) type Slot = Option<(u32, usize)>;

impl<'a> Draft<'a> {
    /// `stage` holds the rounded form of `tree`, and no more.
    pub fn new(stage: Stage<'a>, tree: &WallTree) -> Self {
        let mut draft = Self { stage, partitions: Vec::new(), leaves: Vec::new() };
        draft.add_exact(tree);
        draft
    }

    pub fn to_tree(&self, progress: Progress<'_>) -> Result<WallTree, BuildError> {
        Tree::build(DraftSubtree { draft: self, at: self.stage.root }, progress)
    }

    /// Notes the tree whose rounded form the stage was last given.
    pub fn add_exact(&mut self, tree: &WallTree) {
        self.partitions.extend(tree.nodes().iter().rev().map(|node| node.partition));
        let leaves = tree.leaves().iter().zip(tree.leaf_pieces());
        self.leaves.extend(leaves.map(|(leaf, segs)| (leaf.label, segs.to_vec())));
    }

    pub fn child(&mut self, slot: Slot) -> &mut Child {
        match slot {
            None => &mut self.stage.root,
            Some((node, side)) => &mut self.stage.nodes[node as usize].children[side],
        }
    }
}

/// A draft goes through the build loop, with every choice already made.
struct DraftSubtree<'a> {
    draft: &'a Draft<'a>,
    at: Child,
}

impl WorkingSet for DraftSubtree<'_> {
    type Partition = Line;
    type Piece = Seg;
    type Label = Option<u32>;
    type Scratch = ();

    fn step(self, (): &mut (), stored: &mut Vec<Seg>) -> Step<Self> {
        match self.at {
            Child::Node(index) => {
                let children = self.draft.stage.nodes[index as usize].children;
                Step::Node(
                    self.draft.partitions[index as usize],
                    children.map(|at| Self { at, ..self }),
                )
            }
            Child::Subsector(index) => {
                let (sector, segs) = &self.draft.leaves[index as usize];
                stored.extend(segs);
                Step::Leaf(*sector)
            }
        }
    }
}
