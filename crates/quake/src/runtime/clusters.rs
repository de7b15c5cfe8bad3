//! The PVS, as the faces to draw from each place.

use std::collections::{BTreeMap, BTreeSet};

use drova_geom::DVec3;
use fixedbitset::FixedBitSet;

use crate::Level;

/// A level with more is made one cluster, as its sets would unpack to over 512 MB.
const MAX_CLUSTERS: usize = 1 << 16;

/// The open space of the world, in parts that each have one PVS.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clusters {
    /// A level without vis has just one.
    pub all: Vec<Cluster>,
    of_leaf: Vec<Option<usize>>,
}

/// The leaves that share a PVS.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Cluster {
    /// The numbers of the world's faces that border it, in order. A face may border several.
    pub faces: Vec<usize>,
    /// The clusters that may be seen from it, itself too.
    pub sees: FixedBitSet,
}

impl Clusters {
    /// The number of the cluster that holds a point of the level that they were made from. There is
    /// none in a wall.
    pub fn at(&self, level: &Level, point: DVec3) -> Option<usize> {
        *self.of_leaf.get(!level.world().leaf_at(point) as usize)?
    }
}

impl Level {
    /// Unpacks its PVS, for culling the faces of its [meshes](Self::meshes).
    pub fn clusters(&self) -> Clusters {
        let leaves = &self.bsp.leaves[..=self.bsp.world_leaves()];
        let rows = BTreeSet::from_iter((0..leaves.len()).map(|leaf| self.row_of_leaf(leaf)));
        let is_vast = rows.len() > MAX_CLUSTERS;
        let (mut numbers, mut of_leaf) = (BTreeMap::new(), vec![None; leaves.len()]);
        for leaf in (0..leaves.len()).filter(|&leaf| leaves[leaf].contents.is_open()) {
            let (row, next) = (self.row_of_leaf(leaf).filter(|_| !is_vast), numbers.len());
            of_leaf[leaf] = Some(*numbers.entry(row).or_insert(next));
        }
        let mut all = vec![Cluster::default(); numbers.len()];
        for (leaf, number) in leaves.iter().zip(&of_leaf) {
            number.inspect(|&number| all[number].faces.extend(self.bsp.marks(leaf)));
        }
        for (&row, &number) in &numbers {
            let Cluster { faces, sees } = &mut all[number];
            faces.sort_unstable();
            faces.dedup();
            sees.grow(numbers.len());
            match row {
                Some(row) => sees.extend(self.bsp.row(row).filter_map(|leaf| of_leaf[leaf])),
                None => sees.insert_range(..),
            }
            sees.insert(number);
        }
        Clusters { all, of_leaf }
    }
}
