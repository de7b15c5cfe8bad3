//! The portals between the leaves of a stored tree: to stand in for a portal file, or to check one.

use drova_formats::quake::bsp::Bsp;
use drova_formats::quake::portals::{Portal, Portals};
use drova_geom::{Bounds, DVec3, Side};
use drova_report::Progress;
use drova_tree::solids::{self, Face, Planes, Splitter, Winding};
use drova_tree::{Child, Step, Tree, WorkingSet};
use rustc_hash::FxHashMap;

use super::Liquids;
use crate::Error;
use crate::level::plane;

const SOLID: i32 = -2;
const SKY: i32 = -6;

/// A portal file and a tree may differ by this much through rounding.
const DOUBT: f64 = 1.0;

pub(crate) fn is_open(contents: i32) -> bool {
    contents != SOLID && contents != SKY
}

/// The convex cells of the world, and where those that let sight through meet.
pub(super) struct Cells<'a> {
    bsp: &'a Bsp,
    /// The stored leaf of each.
    leaves: Vec<usize>,
    links: Vec<(Winding, [usize; 2])>,
}

impl<'a> Cells<'a> {
    pub fn of(bsp: &'a Bsp) -> Result<Self, Error> {
        let mut planes = Planes::default();
        let fence = [0, 1, 2]
            .map(|axis| [-1, 1].map(|end| planes.add_axial(axis, end * (Planes::RANGE - 1))));
        let add = |index| {
            let own = plane(bsp, index);
            let is_sound = own.normal.is_normalized() && own.offset.abs() < 1e7;
            is_sound.then(|| planes.add_near(own.normal * own.offset, own.normal))
        };
        let splitters: Vec<_> = (0..bsp.planes.len()).map(add).collect();
        if let Some(node) = bsp.nodes.iter().find(|node| splitters[node.plane].is_none()) {
            return Err(Error::BadPlane(node.plane));
        }
        let splitters: Vec<_> =
            splitters.iter().map(|own| own.map(|(id, side)| (planes.splitter(id), side))).collect();
        let replay = Replay { bsp, splitters: &splitters, child: bsp.models[0].heads[0] };
        let tree = Tree::build(replay, Progress::default())?;
        let leaves: Vec<_> = tree.leaves().iter().map(|leaf| leaf.label).collect();

        // Compilers give fences a solid leaf apart from the rock's, which is the first.
        let is_clear = |cell| match cell {
            Child::Leaf(leaf) => {
                tree[leaf].label != 0 && bsp.leaves[tree[leaf].label].contents != SKY
            }
            Child::Node(_) => true,
        };
        let mut links = Vec::new();
        for solids::Portal { winding, cells } in
            solids::portals(&tree, &planes, &fence, |_| false, is_clear)
        {
            match cells {
                [Some(Child::Leaf(front)), Some(Child::Leaf(back))] => {
                    links.push((winding, [front.index(), back.index()]))
                }
                [Some(Child::Leaf(leaf)), _] | [_, Some(Child::Leaf(leaf))]
                    if is_open(bsp.leaves[tree[leaf].label].contents) =>
                {
                    return Err(Error::Leaks);
                }
                _ => {}
            }
        }
        Ok(Self { bsp, leaves, links })
    }

    /// A cluster for each leaf of the world, and for each cell of a fence.
    pub fn portals(&self, liquids: Liquids) -> Result<Portals, Error> {
        let world = self.bsp.models[0].leaves;
        let (mut clusters, mut is_taken) = (world, vec![false; world]);
        let contents = |cell: usize| self.bsp.leaves[self.leaves[cell]].contents;
        let cluster = |(cell, &leaf): (usize, &usize)| match is_taken.get_mut(leaf.wrapping_sub(1))
        {
            _ if leaf == 0 || contents(cell) == SKY => Ok(usize::MAX),
            _ if contents(cell) == SOLID => {
                clusters += 1;
                Ok(clusters - 1)
            }
            Some(is_taken) if !*is_taken => {
                *is_taken = true;
                Ok(leaf - 1)
            }
            _ => Err(Error::SharedLeaf(leaf)),
        };
        let numbers = self.leaves.iter().enumerate().map(cluster).collect::<Result<Vec<_>, _>>()?;
        let conducts = |cells: [usize; 2]| {
            let [front, back] = cells.map(contents);
            liquids == Liquids::Clear || front == back || front == SOLID || back == SOLID
        };
        let portals =
            self.links.iter().filter(|(_, cells)| conducts(*cells)).map(|(winding, cells)| {
                Portal {
                    corners: winding.points().iter().map(|&point| point.into()).collect(),
                    clusters: cells.map(|cell| numbers[cell]),
                }
            });
        Ok(Portals { clusters, leaves: (0..world).collect(), portals: portals.collect() })
    }

    /// Accepts a portal file if, wherever two clusters meet in the tree, it has a portal there.
    /// Liquids and visblockers have none, so a few pairs may be missing altogether.
    pub fn vouch_for(&self, file: Portals) -> Result<Portals, Error> {
        let pair = |[a, b]: [usize; 2]| [a.min(b), a.max(b)];
        let mut listed = FxHashMap::default();
        for Portal { corners, clusters } in &file.portals {
            let all = listed.entry(pair(*clusters)).or_insert(Bounds::empty());
            *all = all.union(Bounds::around(corners.iter().map(|&corner| DVec3::from(corner))));
        }
        let (mut found, mut missing) = (0, Vec::new());
        for (winding, cells) in &self.links {
            let (leaves, bounds) = (cells.map(|cell| self.leaves[cell]), winding.bounds());
            let [Some(&front), Some(&back)] = leaves.map(|leaf| file.leaves.get(leaf - 1)) else {
                continue;
            };
            let [ahead, behind] = leaves.map(|leaf| self.bsp.leaves[leaf].contents);
            let is_wide = winding.area() > DOUBT * bounds.min.distance(bounds.max);
            if front == back || ahead != behind || !is_open(ahead) || !is_wide {
                continue;
            }
            match listed.get(&pair([front, back])).map(|own| own.grown(DOUBT)) {
                Some(own) if own.contains(bounds.min) && own.contains(bounds.max) => found += 1,
                Some(_) => return Err(Error::StalePortals(winding.centre().round())),
                None => missing.push(winding.centre().round()),
            }
        }
        let is_stale = missing.len() > found && !listed.is_empty();
        if is_stale { Err(Error::StalePortals(missing[0])) } else { Ok(file) }
    }
}

#[derive(Clone, Copy)]
struct Replay<'a> {
    bsp: &'a Bsp,
    /// For each plane, and the side of it that the stored plane faces.
    splitters: &'a [Option<(Splitter, Side)>],
    child: i32,
}

impl WorkingSet for Replay<'_> {
    type Partition = Splitter;
    type Piece = Face<(), ()>;
    type Label = usize;
    type Scratch = ();

    fn step(self, (): &mut (), _: &mut Vec<Self::Piece>) -> Step<Self> {
        let Ok(node) = usize::try_from(self.child).map(|node| &self.bsp.nodes[node]) else {
            return Step::Leaf(!self.child as usize);
        };
        let (splitter, side) = self.splitters[node.plane].expect("the planes of nodes are checked");
        Step::Node(splitter, [side, !side].map(|side| Self { child: node.children[side], ..self }))
    }
}
