//! A level's records to a scene.

mod materials;
mod replay;

use std::collections::BTreeMap;
use std::sync::Arc;

use drova_formats::quake::{Bsp, Entity};
use drova_geom::DVec3;
use drova_report::Progress;
use drova_scene::{Collider, Impact, Scene, Start, VisibleSets};
use drova_tree::{BuildError, Child, Figures, Fragment, PolygonTree, Tree};
use drova_vis::FixedBitSet;

use self::materials::Materials;
use self::replay::{Replay, fragment};
use crate::light::styles::is_light;
use crate::runtime::blend::{blend, is_unseen};
use crate::{Assets, Error, Game, Level};

/// A level whose visible sets unpack to more is drawn without them.
const MAX_SET_BYTES: usize = 1 << 30;

/// The classes that a player starts at, best first.
const STARTS: [&[u8]; 4] =
    [b"info_player_start", b"info_player_deathmatch", b"info_player_coop", b"info_player_"];

/// The classes whose models stop nothing, besides those that are never seen.
const PASSABLE: [&[u8]; 10] = [
    b"func_illusionary",
    b"func_water",
    b"func_mortar_field",
    b"func_tankcontrols",
    b"func_traincontrols",
    b"func_vehiclecontrols",
    b"func_hostage_rescue",
    b"func_escapezone",
    b"func_vip_safetyzone",
    b"game_zone_player",
];

impl Level {
    /// The size and shape of the world's tree.
    pub fn figures(&self) -> Result<Figures, Error> {
        Ok(tree(&self.bsp, Vec::new())?.figures())
    }

    /// Where each point entity is, and whether it is a light.
    #[doc(hidden)]
    pub fn point_entities(&self) -> impl Iterator<Item = (DVec3, bool)> {
        let points = self.bsp.entities.iter().skip(1).filter(|entity| entity.model().is_none());
        points.filter_map(|entity| Some((entity.origin()?, is_light(entity))))
    }

    /// The level as a player first sees it on normal skill: the world in its own tree, with the
    /// models of its entities sorted into the leaves. A piece's source is its face.
    pub fn scene(&self, assets: &Assets<'_>) -> Result<Scene, Error> {
        let (bsp, mut maker) =
            (&self.bsp, Materials::new(self, self.load_textures(assets, |_| true)));
        let mut materials: Vec<_> = (0..bsp.faces.len()).map(|face| maker.material(face)).collect();
        let (mut loose, mut solids) = (Vec::new(), vec![(0, DVec3::ZERO)]);
        // Each model is drawn once, however many entities name it.
        let mut is_placed = vec![false; bsp.models.len()];
        for entity in
            bsp.entities.iter().filter(|it| flags(it) & self.game().entities.absent_flags == 0)
        {
            let number = entity.model().filter(|number| (1..bsp.models.len()).contains(number));
            let Some(number) = number else { continue };
            let origin = entity.origin().unwrap_or_default();
            solids.extend(is_solid(entity, self.game()).then_some((number, origin)));
            let Some(blend) = blend(entity).filter(|_| !is_placed[number]) else { continue };
            is_placed[number] = true;
            for face in bsp.models[number].faces.clone() {
                materials::place(&mut materials[face], origin, blend);
                loose.extend(fragment(bsp, face, origin));
            }
        }
        let mut scene = Scene::new(tree(bsp, loose)?, materials);
        (scene.start, scene.sets) = (start(bsp), sets(bsp, &scene.tree));
        scene.collider = Some(collider(self.clone(), solids));
        maker.finish(&mut scene);
        Ok(scene)
    }
}

fn flags(entity: &Entity) -> u32 {
    entity.number("spawnflags").unwrap_or(0.0) as u32
}

/// Whether its model stops a player, however it is drawn.
fn is_solid(entity: &Entity, game: &Game) -> bool {
    let is_waived = |&(class, flag): &(&str, u32)| {
        entity.class() == class.as_bytes() && flags(entity) & flag != 0
    };
    !(is_unseen(entity)
        || PASSABLE.contains(&entity.class())
        || game.entities.passable_flags.iter().any(is_waived))
}

/// The world's own tree, with more pieces. A piece's source and its material are both its face.
fn tree(bsp: &Bsp, loose: Vec<Fragment>) -> Result<PolygonTree, BuildError> {
    Tree::build(Replay::new(bsp, loose), Progress::default())
}

/// The brushes of some models, each at an origin.
fn collider(level: Level, solids: Vec<(usize, DVec3)>) -> Collider {
    Collider(Arc::new(move |shape, from, to| {
        let trace = |&(model, origin): &(usize, DVec3)| {
            level.brush_list(model)?.trace(shape, from - origin, to - origin)
        };
        solids.iter().filter_map(trace).reduce(Impact::first)
    }))
}

/// A cell is a stored leaf, with the faces that it marks and the parts of models that are in it.
/// Cell 0 is in every row, for the parts that are in no leaf of the world.
fn sets(bsp: &Bsp, tree: &PolygonTree) -> Option<VisibleSets> {
    if bsp.visibility.is_empty() {
        return None;
    }
    let (mut cells, mut place_of_face) =
        (vec![Vec::new(); bsp.leaves.len()], vec![None; bsp.faces.len()]);
    let (mut row_of_leaf, mut numbers) = (vec![None; tree.leaves().len()], BTreeMap::new());
    // The tree is the stored one, with more below its leaves.
    let mut pending = vec![(tree.root(), bsp.models[0].heads[0])];
    while let Some((child, stored)) = pending.pop() {
        let (node, leaf) = (usize::try_from(stored).ok(), usize::try_from(!stored).ok());
        for place in tree.places_at(child) {
            let face = tree.pieces()[place].surface().source as usize;
            match leaf {
                Some(leaf) if leaf > bsp.models[0].leaves => cells[0].push(place as u32),
                Some(leaf) => cells[leaf].push(place as u32),
                None => place_of_face[face] = Some(place as u32),
            }
        }
        let below = node.map_or([stored; 2], |node| bsp.nodes[node].children);
        match child {
            Child::Node(id) => pending.extend(tree[id].children.into_iter().zip(below)),
            Child::Leaf(id) => {
                let leaf = leaf.map(|at| &bsp.leaves[at]).filter(|leaf| leaf.contents.is_open());
                let (row, next) = (leaf.and_then(|leaf| bsp.row_of(leaf)), numbers.len());
                row_of_leaf[id.index()] = row.map(|row| *numbers.entry(row).or_insert(next));
            }
        }
    }
    for (cell, leaf) in cells.iter_mut().zip(&bsp.leaves) {
        cell.extend(bsp.marks(leaf).iter().filter_map(|&face| place_of_face[face]));
    }
    if numbers.len().saturating_mul(cells.len().div_ceil(8)) > MAX_SET_BYTES {
        return None;
    }
    let mut rows = vec![FixedBitSet::with_capacity(cells.len()); numbers.len()];
    numbers.into_iter().for_each(|(offset, row)| rows[row].extend(bsp.row(offset).chain([0])));
    Some(VisibleSets::new(tree, row_of_leaf, rows, cells))
}

fn start(bsp: &Bsp) -> Option<Start> {
    let first = |class| bsp.entities.iter().find(|entity| entity.class().starts_with(class));
    let player = STARTS.into_iter().find_map(first)?;
    let yaw = player.number("angle").or(player.numbers("angles").map(|[_, yaw]| yaw));
    let origin = player.origin().unwrap_or_default();
    Some(Start::new(origin + DVec3::Z * Game::of(bsp.format).eye_height, yaw.unwrap_or(0.0)))
}
