//! A level's records to a scene.

mod materials;
mod palette;
mod replay;
mod textures;

use std::collections::BTreeMap;

use drova_formats::quake::{Bsp, Entity};
use drova_geom::DVec3;
use drova_report::Progress;
use drova_scene::{Blend, Scene, Start, VisibleSets};
use drova_tree::{BuildError, Child, PolygonTree, Tree};
use drova_vis::FixedBitSet;

use self::materials::Materials;
use self::palette::standard_palette;
use self::replay::{Replay, fragment};
use crate::{Game, Resolver};

/// A level whose visible sets unpack to more is drawn without them.
const MAX_SET_BYTES: usize = 1 << 30;

/// The classes that a player starts at, best first.
const STARTS: [&[u8]; 4] =
    [b"info_player_start", b"info_player_deathmatch", b"info_player_coop", b"info_player_"];

/// The starts of the classes whose models the game does not draw.
const UNSEEN: [&[u8]; 7] = [
    b"trigger_",
    b"func_ladder",
    b"func_monsterclip",
    b"func_friction",
    b"func_buyzone",
    b"func_bomb_target",
    b"env_bubbles",
];

/// What a level needs from outside to look as it does in its game.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Assets<'a> {
    /// Gives the WADs that hold the textures which it only names.
    pub resolver: Resolver<'a>,
    /// Quake's colours.
    pub palette: [u8; 768],
}

impl Default for Assets<'_> {
    fn default() -> Self {
        let resolver = &|_: &str| Err(std::io::ErrorKind::NotFound.into());
        Self { resolver, palette: standard_palette() }
    }
}

/// The world's own tree. A piece's source and its material are both its face.
pub(crate) fn world_tree(bsp: &Bsp) -> Result<PolygonTree, BuildError> {
    Tree::build(Replay::new(bsp, Vec::new()), Progress::default())
}

/// `colours` has three bytes for each of the level's grey luxels.
pub(crate) fn of(
    bsp: &Bsp,
    colours: Option<&[u8]>,
    textures: Vec<Option<drova_scene::Texture>>,
) -> Result<Scene, BuildError> {
    let (game, mut maker, mut loose) =
        (Game::of(bsp.format), Materials::new(bsp, colours, textures), Vec::new());
    let mut materials: Vec<_> = bsp.faces.iter().map(|face| maker.material(face)).collect();
    // Each model is drawn once, however many entities name it.
    let mut is_placed = vec![false; bsp.models.len()];
    is_placed[0] = true;
    for entity in bsp.entities.iter() {
        let number = entity.model().filter(|&number| is_placed.get(number) == Some(&false));
        let (Some(number), Some(blend)) = (number, blend(entity, game)) else { continue };
        is_placed[number] = true;
        let origin = entity.origin().unwrap_or_default();
        for face in bsp.models[number].faces.clone() {
            materials::place(&mut materials[face], origin, blend);
            loose.extend(fragment(bsp, face, origin));
        }
    }
    let mut scene =
        Scene::new(Tree::build(Replay::new(bsp, loose), Progress::default())?, materials);
    (scene.start, scene.sets) = (start(bsp), sets(bsp, &scene.tree));
    maker.finish(&mut scene);
    Ok(scene)
}

/// How an entity's model is drawn, if it is: by Half-Life's `rendermode`, or the `alpha` of Quake's ports.
fn blend(entity: &Entity, game: &Game) -> Option<Blend> {
    let number = |key| entity.number(key).unwrap_or(0.0) as f32;
    let (amount, alpha) = ((number("renderamt") / 255.0).clamp(0.0, 1.0), number("alpha"));
    match number("rendermode") as u8 {
        _ if UNSEEN.iter().any(|start| entity.class().starts_with(start)) => None,
        _ if number("spawnflags") as u32 & game.entities.absent_flags != 0 => None,
        0 if alpha > 0.0 && alpha < 1.0 => Some(Blend::Translucent(alpha)),
        0 => Some(Blend::Solid),
        _ if amount == 0.0 => None,
        3 | 5 => Some(Blend::Additive(amount)),
        1 | 2 if amount < 1.0 => Some(Blend::Translucent(amount)),
        _ => Some(Blend::Solid),
    }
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
