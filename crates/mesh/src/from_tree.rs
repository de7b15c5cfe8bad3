//! A tree that was built in memory, as a model that can be saved.

use drova_scene::{Material, Scene};
use drova_tree::{Child, PolygonTree};

use crate::error::MAX_POLYGONS;
use crate::{Error, Model};

const GREY: Material = Material::Matte([0.75; 3]);

impl Model {
    /// Takes a tree from `polygons::build`, so that it can be written and read back exactly. Its
    /// pieces keep their numbers, and each material is grey.
    pub fn from_tree(tree: PolygonTree) -> Result<Self, Error> {
        let is_stored = |(child, _)| {
            tree.pieces_at(child).iter().all(|piece| {
                let Child::Node(node) = child else { return false };
                [piece.plane().normal, -piece.plane().normal].contains(&tree[node].partition.normal)
            })
        };
        let surfaces = || tree.pieces().iter().map(|piece| piece.surface());
        let [polygons, materials] =
            [surfaces().map(|it| it.source).max(), surfaces().map(|it| it.material).max()]
                .map(|last| last.map_or(0, |last| (last as usize).saturating_add(1)));
        if polygons.max(materials) > MAX_POLYGONS || !tree.descend().all(is_stored) {
            return Err(Error::NotStorable);
        }
        Ok(Self::new(Scene::new(tree, vec![GREY; materials]), polygons as u32))
    }
}
