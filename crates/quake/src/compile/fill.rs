//! The outside fill: space that no entity can reach becomes rock, and the faces there go.

use drova_geom::{DVec3, Side};
use drova_report::Progress;
use drova_tree::solids::{self, Face, Portal, SolidTree, Winding};
use drova_tree::{BuildError, Child, Effort, LeafId, Search};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::brush::Body;
use super::csg::Boundary;
use super::medium::Medium;
use super::source::Occupant;

/// Where a level would otherwise leak, an opening narrower than this is a flaw of rounding.
const HAIRLINE: f64 = 0.01;

/// The open space of a level's structure, as a graph. The last vertex is the void beyond the fence.
pub(super) struct Sealing<'a> {
    pub body: &'a Body,
    pub tree: SolidTree<bool, ()>,
    /// The portals between open leaves, and the vertices at their front and back.
    pub links: Vec<(Winding, [usize; 2])>,
    /// For each vertex, its links.
    pub exits: Vec<Vec<usize>>,
    /// The open leaf of each seed, if it is in one.
    pub seeds: Vec<Option<usize>>,
    /// The vertices to fill, unless the level leaks.
    outside: Option<Vec<bool>>,
}

impl<'a> Sealing<'a> {
    pub fn find(
        body: &'a Body,
        faces: &[Boundary],
        seeds: &[Occupant],
    ) -> Result<Self, BuildError> {
        let walls = faces
            .iter()
            .map(|face| (face, face.contents.map(Medium::seals)))
            .filter(|(_, [front, back])| front != back);
        let walls = walls.map(|(face, media)| Face {
            winding: face.winding.clone(),
            contents: media,
            is_detail: false,
            data: (),
        });
        let mut search = Search::default();
        search.effort = Effort::Fast;
        let tree =
            solids::build(&body.planes, walls.collect(), false, &search, Progress::default())?;

        let void = tree.leaves().len();
        let vertex = |cell| match cell {
            Some(Child::Leaf(leaf)) => (!tree[leaf].label).then_some(leaf.index()),
            _ => Some(void),
        };
        let portals = solids::portals(
            &tree,
            &body.planes,
            body.fence(),
            |_| false,
            |cell| vertex(Some(cell)).is_some(),
            Progress::default(),
        )?
        .into_iter();
        let links: Vec<_> = portals
            .filter_map(|Portal { winding, cells }| {
                Some((winding, [vertex(cells[0])?, vertex(cells[1])?]))
            })
            .collect();
        let mut exits = vec![Vec::new(); void + 1];
        for (link, (_, ends)) in links.iter().enumerate() {
            ends.iter().for_each(|&end| exits[end].push(link));
        }
        // An entity that rests on a surface counts as on its open side.
        let corner = |bits: u32| {
            DVec3::from(
                [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { HAIRLINE } else { -HAIRLINE }),
            )
        };
        let nudges: Vec<_> = [DVec3::ZERO].into_iter().chain((0..8).map(corner)).collect();
        let seeds = seeds
            .iter()
            .map(|seed| {
                nudges
                    .iter()
                    .find_map(|&nudge| vertex(Some(Child::Leaf(tree.leaf_at(seed.origin + nudge)))))
            })
            .collect();
        let mut sealing = Self { body, tree, links, exits, seeds, outside: None };
        sealing.outside = sealing.find_outside();
        Ok(sealing)
    }

    /// Keeps all of a clipping hull that lies in the level's rooms. Entities cannot show those, as
    /// most stand nearer to a wall than a mover can, and a teleporter may lead anywhere. A level
    /// that leaks has no rooms, so all that is shut off from the void is kept.
    pub fn keep(&mut self, rooms: Option<&Rooms>) {
        let void = self.flood([self.void()], |link, _| self.is_wide(link));
        let beside = |face: &Face<bool, ()>| {
            let plane = self.body.planes.unit(face.winding.plane());
            let open = Side::BOTH[usize::from(face.contents[Side::Front])];
            let point = face.winding.centre() + plane.facing(open).normal * HAIRLINE;
            let leaf = self.tree.leaf_at(point);
            let is_kept = || rooms.map_or(void[leaf.index()].is_none(), |own| own.hold(point));
            (!self.tree[leaf].label && is_kept()).then_some(Some(leaf.index()))
        };
        let seeds: Vec<_> = self.tree.pieces().iter().filter_map(beside).collect();
        self.seeds.extend(seeds);
        self.outside = self.find_outside();
    }

    pub fn into_rooms(self) -> Option<Rooms> {
        Some(Rooms { outside: self.outside?, tree: self.tree })
    }

    pub fn void(&self) -> usize {
        self.exits.len() - 1
    }

    pub fn is_wide(&self, link: usize) -> bool {
        let (winding, _) = &self.links[link];
        let bounds = winding.bounds();
        winding.area() > HAIRLINE * bounds.min.distance(bounds.max)
    }

    /// For each vertex, the link by which a breadth-first flood first reached it. A start has `usize::MAX`.
    pub fn flood(
        &self,
        starts: impl IntoIterator<Item = usize>,
        passes: impl Fn(usize, usize) -> bool,
    ) -> Vec<Option<usize>> {
        let mut reached = vec![None; self.exits.len()];
        let mut queue: std::collections::VecDeque<_> = starts.into_iter().collect();
        queue.iter().for_each(|&start| reached[start] = Some(usize::MAX));
        while let Some(here) = queue.pop_front() {
            for &link in &self.exits[here] {
                let there = self.across(link, here);
                if reached[there].is_none() && passes(link, here) {
                    reached[there] = Some(link);
                    queue.push_back(there);
                }
            }
        }
        reached
    }

    pub fn across(&self, link: usize, from: usize) -> usize {
        self.links[link].1.iter().sum::<usize>() - from
    }

    fn find_outside(&self) -> Option<Vec<bool>> {
        let seeds = || self.seeds.iter().flatten().copied();
        seeds().next()?;
        let inside = self.flood(seeds(), |_, _| true);
        if inside[self.void()].is_none() {
            return Some(inside.iter().map(Option::is_none).collect());
        }
        // From the void now, so that a sliver of open air with only hairline portals stays open.
        let outside = self.flood([self.void()], |link, _| self.is_wide(link));
        seeds()
            .all(|seed| outside[seed].is_none())
            .then(|| outside.iter().map(Option::is_some).collect())
    }

    pub fn is_sealed(&self) -> bool {
        self.outside.is_some()
    }

    /// Whether a leaf is open, but to be filled.
    pub fn is_outside(&self, leaf: LeafId) -> bool {
        !self.tree[leaf].label && self.outside.as_ref().is_some_and(|outside| outside[leaf.index()])
    }

    /// The boundary once the outside is rock.
    pub fn fill(&self, mut faces: Vec<Boundary>) -> Vec<Boundary> {
        let Some(outside) = &self.outside else { return faces };
        let plugs =
            self.links.iter().filter(|(_, [front, back])| outside[*front] != outside[*back]).map(
                |(winding, ends)| {
                    let media =
                        ends.map(|end| if outside[end] { Medium::ROCK } else { Medium::default() });
                    Face { winding: winding.clone(), contents: media, is_detail: false, data: None }
                },
            );
        let zones = Zones::new(&self.tree, outside);
        let verdicts: Vec<_> = faces.par_iter().map(|face| self.sort_out(face, &zones)).collect();
        let mut parts = Vec::new();
        let mut verdicts = verdicts.into_iter();
        faces.retain_mut(|face| match verdicts.next().expect("each face has a verdict") {
            Beside::Whole(is_outside) => !is_outside || fill_beside(face),
            Beside::Parts(own) => {
                for (winding, is_outside) in own {
                    let mut part = Face { winding, ..*face };
                    parts.extend((!is_outside || fill_beside(&mut part)).then_some(part));
                }
                false
            }
        });
        faces.extend(parts.into_iter().chain(plugs));
        faces
    }

    fn sort_out(&self, face: &Boundary, zones: &Zones<'_>) -> Beside {
        let Some(open) = Side::BOTH.into_iter().find(|&side| !face.contents[side].seals()) else {
            return Beside::Whole(false);
        };
        let (mut parts, whole) =
            (SmallVec::<[_; 2]>::new(), (self.tree.root(), face.winding.clone()));
        let is_cell = |node| zones.of(Child::Node(node)) != [true; 2];
        solids::filter_winding(
            (&self.tree, &self.body.planes),
            whole,
            open,
            is_cell,
            |cell, part| parts.push((part, zones.of(cell)[1])),
        );
        if parts.iter().all(|part| part.1 == parts[0].1) {
            Beside::Whole(parts[0].1)
        } else {
            Beside::Parts(parts.into_vec())
        }
    }
}

/// The space that the fill of hull 0 leaves open.
pub(super) struct Rooms {
    tree: SolidTree<bool, ()>,
    outside: Vec<bool>,
}

impl Rooms {
    fn hold(&self, point: DVec3) -> bool {
        let leaf = self.tree.leaf_at(point);
        !self.tree[leaf].label && !self.outside[leaf.index()]
    }
}

/// For each subtree, whether it has open space inside the level, and outside.
struct Zones<'a> {
    tree: &'a SolidTree<bool, ()>,
    outside: &'a [bool],
    nodes: Vec<[bool; 2]>,
}

impl<'a> Zones<'a> {
    fn new(tree: &'a SolidTree<bool, ()>, outside: &'a [bool]) -> Self {
        let mut zones = Self { tree, outside, nodes: vec![[false; 2]; tree.nodes().len()] };
        for (at, node) in tree.nodes().iter().enumerate().rev() {
            let [front, back] = node.children.map(|child| zones.of(child));
            zones.nodes[at] = [front[0] | back[0], front[1] | back[1]];
        }
        zones
    }

    fn of(&self, child: Child) -> [bool; 2] {
        match child {
            Child::Node(node) => self.nodes[node.index()],
            Child::Leaf(leaf) => [false, true].map(|is_outside| {
                !self.tree[leaf].label && self.outside[leaf.index()] == is_outside
            }),
        }
    }
}

/// Whether the open side of a face is outside.
enum Beside {
    Whole(bool),
    /// It runs through a hairline crack, or past the edge of a brush that only touches it.
    Parts(Vec<(Winding, bool)>),
}

/// Puts rock on the open sides of a face, and says whether it still parts anything.
fn fill_beside(face: &mut Boundary) -> bool {
    face.contents = face.contents.map(|medium| if medium.seals() { medium } else { Medium::ROCK });
    (face.is_detail, face.data) = (false, None);
    face.contents[0] != face.contents[1]
}
