//! What the trees and the PVS of a level say about light: where it cannot be, and where it cannot go.

use drova_formats::quake::bsp::{Bsp, Contents, Face, SOLID_LEAF};
use drova_geom::{Bounds, DVec3, Plane, Side};
use drova_light::FixedBitSet;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::convex::{Polygon, heights};
use crate::records::{face_plane, plane};
use crate::texture_names::is_sky;
use crate::tolerance::NEAR_SOLID;

/// The cell of all places whose PVS is unknown. It sees every cell, and is seen by each.
const ANYWHERE: usize = 0;

/// A polygon that the tree cuts more often than this on the way down is taken to be in the open.
const MAX_CUTS: usize = 128;

pub(crate) struct Space<'a> {
    bsp: &'a Bsp,
    /// For each leaf. Those that share a row of the PVS are one cell.
    cells: Vec<usize>,
    pub sets: Vec<FixedBitSet>,
    /// The cells that a sky face borders.
    sky: FixedBitSet,
}

impl<'a> Space<'a> {
    pub fn new(bsp: &'a Bsp) -> Result<Self, Error> {
        if let Some(bad) = (0..bsp.planes.len()).find(|&at| !plane(bsp, at).normal.is_normalized())
        {
            return Err(Error::BadPlane(bad));
        }
        let (mut cells, mut rows, mut known) =
            (vec![ANYWHERE; bsp.leaves.len()], Vec::new(), FxHashMap::default());
        let is_air = |leaf: usize| bsp.leaves[leaf].contents.kind() == Contents::Empty;
        for (number, leaf) in bsp.leaves.iter().enumerate().take(bsp.world_leaves() + 1).skip(1) {
            // Light crosses the surface of a liquid even where sight does not.
            let row = bsp.row_of(leaf).filter(|&row| is_air(number) || bsp.row(row).any(is_air));
            if let Some(row) = row {
                cells[number] = *known.entry(row).or_insert_with(|| {
                    rows.push(row);
                    rows.len()
                });
            }
        }
        let count = rows.len() + 1;
        let set = |cells: &mut dyn Iterator<Item = usize>| {
            let mut set = FixedBitSet::with_capacity(count);
            cells.for_each(|cell| set.insert(cell));
            set
        };
        let seen = |&row: &usize| set(&mut bsp.row(row).map(|leaf| cells[leaf]).chain([ANYWHERE]));
        let sets =
            rayon::iter::once(set(&mut (0..count))).chain(rows.par_iter().map(seen)).collect();
        let has_sky = |&leaf: &usize| {
            bsp.marks(&bsp.leaves[leaf])
                .iter()
                .any(|&face| is_sky(bsp.texture_name(&bsp.faces[face])))
        };
        let sky = set(&mut (0..bsp.leaves.len()).filter(has_sky).map(|leaf| cells[leaf]));
        Ok(Self { bsp, cells, sets, sky })
    }

    fn leaf_at(&self, point: DVec3) -> usize {
        let world = crate::Hull::new(self.bsp, 0, 0).expect("a valid level has a world");
        !world.leaf_at(point) as usize
    }

    pub fn cell_at(&self, point: DVec3) -> usize {
        self.cells[self.leaf_at(point)]
    }

    pub fn contents_at(&self, point: DVec3) -> Contents {
        self.bsp.leaves[self.leaf_at(point)].contents.kind()
    }

    /// Whether a face of the world has solid or sky behind it.
    pub fn is_before_wall(&self, face: &Face) -> bool {
        self.contents_off(face, -NEAR_SOLID).is_opaque()
    }

    /// Whether it has that, or other contents behind it than before it.
    pub fn parts_contents(&self, face: &Face) -> bool {
        let behind = self.contents_off(face, -NEAR_SOLID);
        behind.is_opaque() || behind != self.contents_off(face, NEAR_SOLID)
    }

    fn contents_off(&self, face: &Face, height: f64) -> Contents {
        let middle = self.bsp.corners(face).sum::<DVec3>() / face.edges.len() as f64;
        self.contents_at(middle + face_plane(self.bsp, face).normal * height)
    }

    pub fn sees_sky(&self, cells: &[usize]) -> bool {
        cells.iter().any(|&cell| !self.sets[cell].is_disjoint(&self.sky))
    }

    /// Any other solid leaf is a fence's, which light enters.
    fn is_wall(&self, child: i32) -> bool {
        child == SOLID_LEAF || self.bsp.leaves[!child as usize].contents.kind() == Contents::Sky
    }

    /// Whether a point is in a wall of the world, or on one.
    pub fn is_in_wall(&self, point: DVec3) -> bool {
        self.has_leaf_at(|plane| [plane.height(point); 2], |leaf| self.is_wall(leaf))
    }

    /// Whether some of a box may be in no wall.
    pub fn has_air_in(&self, region: Bounds<DVec3>) -> bool {
        let heights = |plane: Plane<DVec3>| {
            [-plane.normal, plane.normal].map(|way| plane.height(region.corner_towards(way)))
        };
        self.has_leaf_at(heights, |leaf| !self.is_wall(leaf))
    }

    /// Whether a leaf that passes a test is at a shape, which is known by its least and its greatest
    /// height above a plane.
    fn has_leaf_at(
        &self,
        heights: impl Fn(Plane<DVec3>) -> [f64; 2],
        passes: impl Fn(i32) -> bool,
    ) -> bool {
        let mut pending: smallvec::SmallVec<[_; 32]> =
            smallvec::smallvec![self.bsp.models[0].heads[0]];
        while let Some(child) = pending.pop() {
            match usize::try_from(child).map(|node| &self.bsp.nodes[node]) {
                Ok(node) => {
                    let [low, high] = heights(plane(self.bsp, node.plane));
                    pending.extend((high >= -NEAR_SOLID).then_some(node.children[0]));
                    pending.extend((low <= NEAR_SOLID).then_some(node.children[1]));
                }
                Err(_) if passes(child) => return true,
                Err(_) => {}
            }
        }
        false
    }

    /// Adds the parts of a polygon that are outside a model's walls, and the cells that they are in.
    /// The polygon is in the model's coordinates.
    pub fn open_parts(
        &self,
        model: usize,
        polygon: Polygon,
        parts: &mut Vec<Polygon>,
        cells: &mut Vec<usize>,
    ) {
        self.clip(self.bsp.models[model].heads[0], polygon, 0, parts, cells);
    }

    /// Says whether all of it is open, in which case it is added whole.
    fn clip(
        &self,
        mut child: i32,
        polygon: Polygon,
        cuts: usize,
        parts: &mut Vec<Polygon>,
        cells: &mut Vec<usize>,
    ) -> bool {
        while let Some(node) = usize::try_from(child).ok().filter(|_| cuts < MAX_CUTS) {
            let node = &self.bsp.nodes[node];
            let plane = plane(self.bsp, node.plane);
            match heights(plane, polygon.corners()) {
                [low, high] if low > -NEAR_SOLID && high > -low => child = node.children[0],
                [_, high] if high < NEAR_SOLID => child = node.children[1],
                _ => {
                    let first = parts.len();
                    let are_open = Side::BOTH.map(|side| {
                        let part = Polygon(plane.facing(side).clip(&polygon.0).collect());
                        self.clip(node.children[side], part, cuts + 1, parts, cells)
                    });
                    if are_open == [true; 2] {
                        parts.splice(first.., [polygon]);
                    }
                    return are_open == [true; 2];
                }
            }
        }
        let is_open = child >= 0 || !self.is_wall(child);
        if is_open {
            parts.push(polygon);
            cells.push(if child >= 0 { ANYWHERE } else { self.cells[!child as usize] });
        }
        is_open
    }
}
