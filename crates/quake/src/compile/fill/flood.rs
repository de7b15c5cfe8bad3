//! The flood from the entities, through the portals of a quick tree of the structure.

use drova_geom::{DVec3, IVec3, Side};
use drova_tree::solids::{self, Face, Planes, Portal, SolidTree, Winding};
use drova_tree::{Child, Effort, LeafId, Partition, Search};
use rayon::prelude::*;

use super::cracks::{Gauge, is_thin};
use crate::compile::{BrushSet, CsgFace, Job};
use crate::tolerance::HAIRLINE;
use crate::{DetailLevel, Error};

/// A face of the flood's tree, with whether each side of it seals.
pub(super) type Wall = Face<bool, ()>;

/// The open space of a level's structure, as a graph. Its vertices are the leaves and, last, the
/// void beyond the outer planes.
pub(crate) struct Flood<'a> {
    pub brush_set: &'a BrushSet,
    pub tree: SolidTree<bool, ()>,
    /// The portals between open leaves, and the vertices at their front and back.
    pub portals: Vec<(Winding, [usize; 2])>,
    /// For each portal, whether it is across a crack, and so keeps the void out.
    pub is_shut: Vec<bool>,
    /// For each vertex, its portals.
    pub exits: Vec<Vec<usize>>,
    /// The open leaf of each entity, if it is in one.
    pub seeds: Vec<Option<usize>>,
    /// The vertices to fill, unless the level leaks.
    pub outside: Option<Vec<bool>>,
}

impl<'a> Flood<'a> {
    /// The flood of hull 0, where the brushes of `level` and above seal. Cracks are looked for only
    /// if the exact flood gets out, as most maps have none.
    pub fn of_world(
        job: Job<'_>,
        brush_set: &'a BrushSet,
        faces: &[CsgFace],
        level: DetailLevel,
    ) -> Result<Self, Error> {
        let mut exact =
            Self::new(job, brush_set, &brush_set.planes, walls(faces, level).collect())?;
        exact.outside = exact.find_outside(&exact.ways_out());
        if exact.outside.is_some() || exact.seeds.iter().all(Option::is_none) {
            return Ok(exact);
        }
        let gauge = Gauge::new(job, brush_set, level);
        let (planes, mut all) = gauge.flanges(&exact.tree, job.silent)?;
        drop(exact);
        // Of the faces on one node, the last says what is on each side.
        all.extend(walls(faces, level));
        let mut flood = Self::new(job, brush_set, &planes, all)?;
        let portals = flood.portals.par_iter();
        flood.is_shut = portals.map(|(winding, _)| gauge.crack(winding).is_some()).collect();
        let void = flood.ways_out();
        flood.drop_seeds_on_outer_faces(job, &void);
        flood.outside = flood.find_outside(&void);
        Ok(flood)
    }

    /// Keeps all of a clipping hull that lies in the level's rooms. Entities cannot show those, as
    /// most stand nearer to a wall than a mover can, and a teleporter may lead anywhere. A level
    /// that leaks has no rooms, so all that is shut off from the void is kept.
    pub fn of_clip_hull(
        job: Job<'_>,
        brush_set: &'a BrushSet,
        faces: &[CsgFace],
        inside: Option<&Inside>,
    ) -> Result<Self, Error> {
        let walls = walls(faces, DetailLevel::Structural).collect();
        let mut flood = Self::new(job, brush_set, &brush_set.planes, walls)?;
        flood.is_shut = flood.portals.iter().map(|portal| is_thin(&portal.0, HAIRLINE)).collect();
        let void = flood.ways_out();
        // A leaf is all in a room or all out of one, so one point beside one of its walls tells.
        let (tree, mut is_in_room) = (&flood.tree, vec![None; flood.exits.len()]);
        for (child, _) in tree.descend() {
            let Child::Node(node) = child else { continue };
            for face in tree.pieces_at(child) {
                let open = Side::BOTH[usize::from(face.contents[Side::Front])];
                let plane = tree[node].partition.plane().facing(open);
                let point = face.winding.centre() + plane.normal * HAIRLINE;
                let leaf = tree.leaf_below(tree[node].children[open], point);
                if !tree[leaf].label && is_in_room[leaf.index()].is_none() {
                    let is_shut_off = Some(void[leaf.index()].is_none());
                    is_in_room[leaf.index()] = inside.map_or(is_shut_off, |all| all.holds(point));
                }
            }
        }
        let rooms = (0..is_in_room.len()).filter(|&leaf| is_in_room[leaf] == Some(true));
        flood.seeds.extend(rooms.map(Some));
        flood.outside = flood.find_outside(&void);
        Ok(flood)
    }

    /// The graph, with nothing shut and nothing flooded. `planes` has those of the brushes, and any
    /// others that the edges of the walls are on.
    fn new(
        job: Job<'_>,
        brush_set: &'a BrushSet,
        planes: &Planes,
        walls: Vec<Wall>,
    ) -> Result<Self, Error> {
        let mut search = Search::default();
        search.effort = Effort::Fast;
        let tree = solids::build(planes, walls, false, &search, job.silent)?;

        let void = tree.leaves().len();
        let vertex = |cell| match cell {
            Some(Child::Leaf(leaf)) => (!tree[leaf].label).then_some(leaf.index()),
            _ => Some(void),
        };
        let (outer, is_open) = (&brush_set.outer_planes, |cell| vertex(Some(cell)).is_some());
        let portals = solids::portals(&tree, planes, outer, |_| false, is_open, job.silent)?;
        let link = |Portal { winding, cells: [front, back] }| {
            Some((winding, [vertex(front)?, vertex(back)?]))
        };
        let portals: Vec<_> = portals.into_iter().filter_map(link).collect();
        let mut exits = vec![Vec::new(); void + 1];
        for (portal, (_, ends)) in portals.iter().enumerate() {
            ends.iter().for_each(|&end| exits[end].push(portal));
        }
        let open_leaf = |point| vertex(Some(Child::Leaf(tree.leaf_at(point))));
        let occupants = job.source.occupants.iter();
        let seeds = occupants.map(|occupant| around(occupant.origin).find_map(open_leaf)).collect();
        let is_shut = vec![false; portals.len()];
        Ok(Self { brush_set, tree, portals, is_shut, exits, seeds, outside: None })
    }

    /// An entity that lies on the outer face of a wall was meant to be in that wall.
    fn drop_seeds_on_outer_faces(&mut self, job: Job<'_>, void: &[Option<usize>]) {
        let kept = job.source.occupants.iter().zip(&self.seeds).map(|(occupant, seed)| {
            let is_on_face = around(occupant.origin).any(|point| self.open_leaf(point).is_none());
            seed.filter(|&leaf| void[leaf].is_none() || !is_on_face || occupant.is_player())
        });
        let kept: Vec<_> = kept.collect();
        if kept.iter().any(Option::is_some) {
            self.seeds = kept;
        }
    }

    pub fn into_inside(self) -> Option<Inside> {
        Some(Inside { outside: self.outside?, tree: self.tree })
    }

    pub fn void(&self) -> usize {
        self.exits.len() - 1
    }

    /// The vertex that a point is in, unless it is in a wall.
    pub fn open_leaf(&self, point: DVec3) -> Option<usize> {
        let leaf = self.tree.leaf_at(point);
        (!self.tree[leaf].label).then_some(leaf.index())
    }

    /// For each vertex that the void reaches, the first portal on its way there.
    pub fn ways_out(&self) -> Vec<Option<usize>> {
        self.spread([self.void()], |portal, _| !self.is_shut[portal])
    }

    /// For each vertex, the portal by which a breadth-first flood first reached it. A start has `usize::MAX`.
    pub fn spread(
        &self,
        starts: impl IntoIterator<Item = usize>,
        passes: impl Fn(usize, usize) -> bool,
    ) -> Vec<Option<usize>> {
        let mut reached = vec![None; self.exits.len()];
        let mut queue: std::collections::VecDeque<_> = starts.into_iter().collect();
        queue.iter().for_each(|&start| reached[start] = Some(usize::MAX));
        while let Some(here) = queue.pop_front() {
            for &portal in &self.exits[here] {
                let there = self.across(portal, here);
                if reached[there].is_none() && passes(portal, here) {
                    reached[there] = Some(portal);
                    queue.push_back(there);
                }
            }
        }
        reached
    }

    pub fn across(&self, portal: usize, from: usize) -> usize {
        self.portals[portal].1.iter().sum::<usize>() - from
    }

    /// A crack stops only the void, so it is shut at its outer end, and no sliver of a room is lost.
    fn find_outside(&self, void: &[Option<usize>]) -> Option<Vec<bool>> {
        let seeds = || self.seeds.iter().flatten().copied();
        if seeds().next().is_none() || seeds().any(|seed| void[seed].is_some()) {
            return None;
        }
        let inside = self.spread(seeds(), |portal, from| void[self.across(portal, from)].is_none());
        Some(inside.iter().map(Option::is_none).collect())
    }

    /// The portals between the inside and the outside, each with its side that is inside.
    pub fn plugs(&self) -> impl Iterator<Item = (&Winding, Side)> {
        self.portals.iter().filter_map(|(winding, ends)| {
            let outside = self.outside.as_ref()?;
            let [front, back] = ends.map(|end| outside[end]);
            (front != back).then_some((winding, Side::BOTH[usize::from(front)]))
        })
    }

    /// Whether a leaf is open, but to be filled.
    pub fn is_outside(&self, leaf: LeafId) -> bool {
        !self.tree[leaf].label && self.outside.as_ref().is_some_and(|outside| outside[leaf.index()])
    }
}

fn walls(faces: &[CsgFace], level: DetailLevel) -> impl Iterator<Item = Wall> {
    faces.iter().filter_map(move |Face { winding, contents, .. }| {
        let contents @ [front, back] = contents.map(|contents| contents.seals_at(level));
        (front != back).then(|| Face {
            winding: winding.clone(),
            contents,
            is_detail: false,
            data: (),
        })
    })
}

/// An entity's origin and the points just round it, as one that rests on a surface is on both sides.
pub(crate) fn around(origin: DVec3) -> impl Iterator<Item = DVec3> {
    let corner = |bits: i32| 1 - 2 * (IVec3::new(bits, bits >> 1, bits >> 2) & 1);
    let nudges = [IVec3::ZERO].into_iter().chain((0..8).map(corner));
    nudges.map(move |by| origin + by.as_dvec3() * HAIRLINE)
}

/// The space that the fill of hull 0 leaves open.
pub(crate) struct Inside {
    tree: SolidTree<bool, ()>,
    outside: Vec<bool>,
}

impl Inside {
    /// There is no telling of a point in a wall.
    fn holds(&self, point: DVec3) -> Option<bool> {
        let leaf = self.tree.leaf_at(point);
        (!self.tree[leaf].label).then(|| !self.outside[leaf.index()])
    }
}
