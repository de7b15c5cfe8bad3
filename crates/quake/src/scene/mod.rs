//! A level's records to a scene.

mod looks;
mod palette;
mod replay;

use std::collections::BTreeMap;

use drova_formats::quake::Entity;
use drova_formats::quake::bsp::{Bsp, Format};
use drova_geom::{DVec3, Side};
use drova_report::Progress;
use drova_scene::{Blend, Scene, Start, VisibleSets};
use drova_tree::{BuildError, Child, Fragment, PolygonTree, Surface, Tree};
use drova_vis::FixedBitSet;

use self::looks::Looks;
use self::palette::standard_palette;
use self::replay::Replay;
use crate::Resolver;
use crate::level::plane;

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

/// Quake's flag for an entity that is not there on normal skill.
const NOT_ON_NORMAL: u32 = 512;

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
        Self {
            resolver: &|_| Err(std::io::ErrorKind::NotFound.into()),
            palette: standard_palette(),
        }
    }
}

/// The world's own tree. A piece's source and its material are both its face.
pub(crate) fn world_tree(bsp: &Bsp) -> Result<PolygonTree, BuildError> {
    Tree::build(Replay::new(bsp, Vec::new()), Progress::default())
}

pub(crate) fn of(bsp: &Bsp, assets: &Assets<'_>) -> Result<Scene, BuildError> {
    let (mut looks, mut loose) = (Looks::new(bsp, assets), Vec::new());
    let mut materials: Vec<_> = bsp.faces.iter().map(|face| looks.material(face)).collect();
    // Each model is drawn once, however many entities name it.
    let mut is_placed = vec![false; bsp.models.len()];
    is_placed[0] = true;
    for entity in &bsp.entities {
        let Some((number, blend)) = model_of(entity)
            .filter(|&number| is_placed.get(number) == Some(&false))
            .zip(blend(entity, bsp.format))
        else {
            continue;
        };
        is_placed[number] = true;
        let origin = DVec3::from(entity.numbers("origin").unwrap_or_default());
        for face in bsp.models[number].faces.clone() {
            looks::place(&mut materials[face], origin, blend);
            loose.extend(fragment(bsp, face, origin));
        }
    }
    let mut scene =
        Scene::new(Tree::build(Replay::new(bsp, loose), Progress::default())?, materials);
    (scene.start, scene.sets) = (start(bsp), sets(bsp, &scene.tree));
    looks.finish(&mut scene);
    Ok(scene)
}

/// The number of the model that an entity names, if that is one of the level's own.
pub(crate) fn model_of(entity: &Entity) -> Option<usize> {
    str::from_utf8(entity.get("model")?.strip_prefix(b"*")?).ok()?.parse().ok()
}

/// `None` for a face that has shrunk to one edge or two, as some compilers leave them.
fn fragment(bsp: &Bsp, index: usize, origin: DVec3) -> Option<Fragment> {
    let face = Some(&bsp.faces[index]).filter(|face| face.edges.len() >= 3)?;
    let corners = bsp.corners(face).rev().map(|at| (origin + DVec3::from(at.map(f64::from)), true));
    let mut plane = plane(bsp, face.plane).facing(Side::BOTH[usize::from(face.is_back)]);
    plane.offset += plane.normal.dot(origin);
    Some(Fragment::new(corners, plane, Surface::new(index as u32, index as u32)))
}

/// How an entity's model is drawn, if it is: by Half-Life's `rendermode`, or the `alpha` of Quake's ports.
fn blend(entity: &Entity, format: Format) -> Option<Blend> {
    let class = entity.get("classname").unwrap_or_default();
    let number = |key| entity.numbers(key).map_or(0.0, |[number]| number as f32);
    let (amount, alpha) = ((number("renderamt") / 255.0).clamp(0.0, 1.0), number("alpha"));
    match number("rendermode") as u8 {
        _ if UNSEEN.iter().any(|start| class.starts_with(start)) => None,
        _ if format != Format::Bsp30 && number("spawnflags") as u32 & NOT_ON_NORMAL != 0 => None,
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
            match leaf {
                Some(leaf) => {
                    cells[if leaf > bsp.models[0].leaves { 0 } else { leaf }].push(place as u32)
                }
                None => {
                    place_of_face[tree.pieces()[place].surface().source as usize] =
                        Some(place as u32)
                }
            }
        }
        match child {
            Child::Node(own) => pending.extend(
                tree[own]
                    .children
                    .into_iter()
                    .zip(node.map_or([stored; 2], |node| bsp.nodes[node].children)),
            ),
            Child::Leaf(own) => {
                let leaf = leaf
                    .map(|leaf| &bsp.leaves[leaf])
                    .filter(|leaf| crate::vis::is_open(leaf.contents));
                let next = numbers.len();
                row_of_leaf[own.index()] =
                    leaf.and_then(|leaf| leaf.row).map(|row| *numbers.entry(row).or_insert(next));
            }
        }
    }
    for (cell, leaf) in cells.iter_mut().zip(&bsp.leaves) {
        cell.extend(
            bsp.marksurfaces[leaf.marks.clone()].iter().filter_map(|&face| place_of_face[face]),
        );
    }
    if numbers.len().saturating_mul(cells.len().div_ceil(8)) > MAX_SET_BYTES {
        return None;
    }
    let mut rows = vec![FixedBitSet::with_capacity(cells.len()); numbers.len()];
    numbers.into_iter().for_each(|(offset, row)| rows[row].extend(bsp.row(offset).chain([0])));
    Some(VisibleSets::new(tree, row_of_leaf, rows, cells))
}

pub(crate) fn eye_height(format: Format) -> f64 {
    if format == Format::Bsp30 { 28.0 } else { 22.0 }
}

fn start(bsp: &Bsp) -> Option<Start> {
    let is_a =
        |entity: &Entity, class| entity.get("classname").is_some_and(|own| own.starts_with(class));
    let player = STARTS
        .into_iter()
        .find_map(|class| bsp.entities.iter().find(|entity| is_a(entity, class)))?;

    let yaw =
        player.numbers("angle").map(|[yaw]| yaw).or(player.numbers("angles").map(|[_, yaw]| yaw));
    let origin = DVec3::from(player.numbers("origin").unwrap_or_default());
    Some(Start::new(origin + DVec3::Z * eye_height(bsp.format), yaw.unwrap_or(0.0)))
}
