//! A level's tree without its solid or its detail, so that each leaf is a cluster.

use drova_formats::quake::Bsp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Branch {
    Node(usize),
    Cluster(usize),
}

pub(crate) struct ClusterTree<'a> {
    bsp: &'a Bsp,
    /// The cluster of each leaf of the world but the solid one.
    clusters: &'a [usize],
    /// What is left of each of the level's nodes.
    branches: Vec<Option<Branch>>,
    /// The plane and the children of each node, which come before it.
    pub nodes: Vec<(usize, [Branch; 2])>,
}

impl<'a> ClusterTree<'a> {
    pub fn new(bsp: &'a Bsp, clusters: &'a [usize]) -> Self {
        let branches = vec![None; bsp.nodes.len()];
        let mut tree = Self { bsp, clusters, branches, nodes: Vec::new() };
        // Compilers write parents before their children.
        for (index, node) in bsp.nodes.iter().enumerate().rev() {
            tree.branches[index] = match node.children.map(|child| tree.branch(child)) {
                [Some(front), Some(back)] if front != back => {
                    tree.nodes.push((node.plane, [front, back]));
                    Some(Branch::Node(tree.nodes.len() - 1))
                }
                [front, back] => front.or(back),
            };
        }
        tree
    }

    /// That of an open leaf of the world.
    pub fn cluster_of(&self, leaf: usize) -> Option<usize> {
        let cluster = self.clusters.get(leaf.checked_sub(1)?)?;
        self.bsp.leaves[leaf].contents.is_open().then_some(*cluster)
    }

    /// What is left of a child of one of the level's nodes.
    pub fn branch(&self, child: i32) -> Option<Branch> {
        match usize::try_from(child) {
            Ok(node) => self.branches[node],
            Err(_) => self.cluster_of(!child as usize).map(Branch::Cluster),
        }
    }
}
