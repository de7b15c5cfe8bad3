//! Where a player may come to stand.

use drova_formats::doom::{Level, Linedef, Sector, Thing};
use drova_geom::{Bounds, DVec2, DVec3};
use drova_tree::{Child, Piece};

use crate::map_tree::{MapTree, position};
use crate::movers::crossings;
use crate::scene::EYE_HEIGHT;

const PLAYER_HEIGHT: i32 = 56;
const PLAYER_RADIUS: f64 = 16.0;
const HIGHEST_STEP: i32 = 24;

/// Places are tried this far apart, or further in a map that would have too many.
const SPACING: f64 = 48.0;
const MOST_PLACES: f64 = 16384.0;

pub(super) struct WalkableArea<'a> {
    level: &'a Level,
    tree: &'a MapTree,
    is_reached: Vec<bool>,
}

/// A sector with a tag may move to any height.
fn can_enter(from: &Sector, to: &Sector) -> bool {
    let [low, high, step] =
        [from.floor.max(to.floor), from.ceiling.min(to.ceiling), from.floor].map(i32::from);
    from.tag != 0 || to.tag != 0 || high - low >= PLAYER_HEIGHT && low - step <= HIGHEST_STEP
}

impl<'a> WalkableArea<'a> {
    /// Any sector with a thing in it is taken to be reached somehow, and the rest on foot.
    pub fn new(level: &'a Level, tree: &'a MapTree) -> Self {
        let mut onward = vec![Vec::new(); level.sectors.len()];
        let open = level.linedefs.iter().filter(|own| own.flags & Linedef::BLOCKING == 0);
        for [from, to] in open.flat_map(|linedef| crossings(level, linedef)) {
            onward[from].extend(can_enter(&level.sectors[from], &level.sectors[to]).then_some(to));
        }
        let held =
            level.things.iter().filter_map(|thing| tree[tree.leaf_at(position(thing))].label);
        let mut pending: Vec<_> = held.map(|sector| sector as usize).collect();
        let mut is_reached = vec![level.things.is_empty(); level.sectors.len()];
        while let Some(sector) = pending.pop() {
            is_reached[sector] = true;
            pending.append(&mut onward[sector]);
        }
        Self { level, tree, is_reached }
    }

    /// Player 1's starts, and a grid over the map.
    pub fn eyes(&self) -> impl Iterator<Item = DVec3> {
        let Bounds { min, max } = self.tree.bounds(self.tree.root());
        let extent = (max - min).max(DVec2::ZERO);
        let spacing = (extent.element_product() / MOST_PLACES).sqrt().max(SPACING).round();
        let [columns, rows] = (extent / spacing).ceil().to_array().map(|count| count as u32);
        let cells = (0..rows).flat_map(move |y| (0..columns).map(move |x| [x, y].map(f64::from)));
        let grid = cells.map(move |cell| (min + (DVec2::from(cell) + 0.4) * spacing).round());
        let starts = self.level.things.iter().filter(|thing| thing.kind == Thing::PLAYER_ONE);
        starts.map(position).chain(grid).filter_map(|place| self.eye_at(place))
    }

    /// The eye of a player who stands at a place, if one can.
    pub fn eye_at(&self, place: DVec2) -> Option<DVec3> {
        let leaf = self.tree.leaf_at(place);
        let number = self.tree[leaf].label.filter(|&own| self.is_reached[own as usize])? as usize;
        let is_clear = self.tree.pieces_at(Child::Leaf(leaf)).iter().all(|seg| {
            let is_solid = self.level.sectors_of(&self.level.linedefs[seg.wall()]).contains(&None);
            let room = if is_solid { PLAYER_RADIUS } else { 0.0 };
            seg.face().is_some_and(|line| line.height(place) >= room * line.normal.length())
        });
        let Sector { floor, ceiling, .. } = self.level.sectors[number];
        (is_clear && i32::from(ceiling) - i32::from(floor) >= PLAYER_HEIGHT)
            .then(|| place.extend(f64::from(floor) + EYE_HEIGHT))
    }
}
