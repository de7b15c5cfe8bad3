//! The flood from the entities, through the portals of a quick tree of the structure.

use drova_geom::{DVec3, IVec3, Side};
use drova_tree::solids::{self, Face, Portal, SolidTree, Winding};
use drova_tree::{Child, Effort, LeafId, Search};

use crate::compile::{BrushSet, CsgFace, Job};
use crate::tolerance::HAIRLINE;
use crate::{Error, LeafContents};

/// The open space of a level's structure, as a graph. Its vertices are the leaves and, last, the
/// void beyond the outer planes.
pub(crate) struct Flood<'a> {
    pub brush_set: &'a BrushSet,
    pub tree: SolidTree<bool, ()>,
    /// The portals between open leaves, and the vertices at their front and back.
    pub portals: Vec<(Winding, [usize; 2])>,
    /// For each vertex, its portals.
    pub exits: Vec<Vec<usize>>,
    /// The open leaf of each entity, if it is in one.
    pub seeds: Vec<Option<usize>>,
    /// The vertices to fill, unless the level leaks.
    pub outside: Option<Vec<bool>>,
}

impl<'a> Flood<'a> {
    pub fn from_entities(
        job: Job<'_>,
        brush_set: &'a BrushSet,
        faces: &[CsgFace],
    ) -> Result<Self, Error> {
        let walls = faces.iter().filter_map(|Face { winding, contents, .. }| {
            let contents @ [front, back] = contents.map(LeafContents::seals);
            (front != back).then(|| Face {
                winding: winding.clone(),
                contents,
                is_detail: false,
                data: (),
            })
        });
        let mut search = Search::default();
        search.effort = Effort::Fast;
        let tree = solids::build(&brush_set.planes, walls.collect(), false, &search, job.silent)?;

        let void = tree.leaves().len();
        let vertex = |cell| match cell {
            Some(Child::Leaf(leaf)) => (!tree[leaf].label).then_some(leaf.index()),
            _ => Some(void),
        };
        let (outer, is_open) = (&brush_set.outer_planes, |cell| vertex(Some(cell)).is_some());
        let portals =
            solids::portals(&tree, &brush_set.planes, outer, |_| false, is_open, job.silent)?;
        let link = |Portal { winding, cells: [front, back] }| {
            Some((winding, [vertex(front)?, vertex(back)?]))
        };
        let portals: Vec<_> = portals.into_iter().filter_map(link).collect();
        let mut exits = vec![Vec::new(); void + 1];
        for (portal, (_, ends)) in portals.iter().enumerate() {
            ends.iter().for_each(|&end| exits[end].push(portal));
        }
        // An entity that rests on a surface counts as on its open side.
        let corner = |bits: i32| 1 - 2 * (IVec3::new(bits, bits >> 1, bits >> 2) & 1);
        let nudges = || [IVec3::ZERO].into_iter().chain((0..8).map(corner));
        let open_leaf = |point| vertex(Some(Child::Leaf(tree.leaf_at(point))));
        let seed = |at: DVec3| nudges().find_map(|by| open_leaf(at + by.as_dvec3() * HAIRLINE));
        let seeds = job.source.occupants.iter().map(|occupant| seed(occupant.origin)).collect();
        let mut flood = Self { brush_set, tree, portals, exits, seeds, outside: None };
        flood.outside = flood.find_outside();
        Ok(flood)
    }

    /// Keeps all of a clipping hull that lies in the level's rooms. Entities cannot show those, as
    /// most stand nearer to a wall than a mover can, and a teleporter may lead anywhere. A level
    /// that leaks has no rooms, so all that is shut off from the void is kept.
    pub fn keep(&mut self, inside: Option<&Inside>) {
        let void = self.spread([self.void()], |portal, _| self.is_wide(portal));
        let beside = |face: &Face<bool, ()>| {
            let plane = self.brush_set.planes.unit(face.winding.plane());
            let open = Side::BOTH[usize::from(face.contents[Side::Front])];
            let point = face.winding.centre() + plane.facing(open).normal * HAIRLINE;
            let leaf = self.tree.leaf_at(point);
            let is_kept = || inside.map_or(void[leaf.index()].is_none(), |all| all.holds(point));
            (!self.tree[leaf].label && is_kept()).then_some(Some(leaf.index()))
        };
        let seeds: Vec<_> = self.tree.pieces().iter().filter_map(beside).collect();
        self.seeds.extend(seeds);
        self.outside = self.find_outside();
    }

    pub fn into_inside(self) -> Option<Inside> {
        Some(Inside { outside: self.outside?, tree: self.tree })
    }

    pub fn void(&self) -> usize {
        self.exits.len() - 1
    }

    pub fn is_wide(&self, portal: usize) -> bool {
        let (winding, _) = &self.portals[portal];
        let bounds = winding.bounds();
        winding.area() > HAIRLINE * bounds.min.distance(bounds.max)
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

    fn find_outside(&self) -> Option<Vec<bool>> {
        let seeds = || self.seeds.iter().flatten().copied();
        seeds().next()?;
        let inside = self.spread(seeds(), |_, _| true);
        if inside[self.void()].is_none() {
            return Some(inside.iter().map(Option::is_none).collect());
        }
        // From the void now, so that a sliver of open air with only hairline portals stays open.
        let outside = self.spread([self.void()], |portal, _| self.is_wide(portal));
        let is_sealed = seeds().all(|seed| outside[seed].is_none());
        is_sealed.then(|| outside.iter().map(Option::is_some).collect())
    }

    /// Whether a leaf is open, but to be filled.
    pub fn is_outside(&self, leaf: LeafId) -> bool {
        !self.tree[leaf].label && self.outside.as_ref().is_some_and(|outside| outside[leaf.index()])
    }
}

/// The space that the fill of hull 0 leaves open.
pub(crate) struct Inside {
    tree: SolidTree<bool, ()>,
    outside: Vec<bool>,
}

impl Inside {
    fn holds(&self, point: DVec3) -> bool {
        let leaf = self.tree.leaf_at(point);
        !self.tree[leaf].label && !self.outside[leaf.index()]
    }
}
