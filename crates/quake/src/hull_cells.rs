//! A hull of the world as a tree of exact planes, so that its cells have portals.

use drova_formats::quake::bsp::{Bsp, ContentsCode, Node};
use drova_geom::DVec3;
use drova_report::Progress;
use drova_tree::solids::{self, Face, Planes, Portal, Splitter, Winding};
use drova_tree::{Child, Step, Tree, WorkingSet};

use crate::records::plane;
use crate::{Error, Level};

impl Level {
    /// The outlines of the portals between the world's open leaves.
    pub fn portals(&self) -> Result<Vec<Vec<DVec3>>, Error> {
        let is_open = |child: i32| self.bsp.leaves[!child as usize].contents.is_open();
        Ok(HullCells::of(&self.bsp, 0, is_open, Progress::default())?.outlines(|_, _| true))
    }

    /// The outlines of the polygons that part solid from open in a clipping hull of the world.
    pub fn hull_surface(&self, hull: usize) -> Result<Vec<Vec<DVec3>>, Error> {
        if !(1..self.game().hulls()).contains(&hull) || !self.has_clip_hulls() {
            return Ok(Vec::new());
        }
        let is_solid = |child| ContentsCode(child) == ContentsCode::SOLID;
        let cells = HullCells::of(&self.bsp, hull, |_| true, Progress::default())?;
        Ok(cells.outlines(|front, back| is_solid(front) != is_solid(back)))
    }
}

/// The convex cells of one hull.
pub(crate) struct HullCells {
    /// Each cell, as the child that it is in the file.
    pub cells: Vec<i32>,
    /// Where two cells meet, the front one first. `None` is the void, far beyond the level.
    pub portals: Vec<(Winding, [Option<usize>; 2])>,
}

impl HullCells {
    /// With the portals between those cells that are wanted.
    pub fn of(
        bsp: &Bsp,
        hull: usize,
        is_wanted: impl Fn(i32) -> bool + Sync,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        let mut planes = Planes::default();
        let outer = [0, 1, 2]
            .map(|axis| [-1, 1].map(|end| planes.add_axial(axis, end * (Planes::RANGE - 1))));
        let nodes = if hull == 0 { &bsp.nodes } else { &bsp.clipnodes };
        let add = |node: &Node| {
            let stored = plane(bsp, node.plane);
            if !stored.normal.is_normalized() || !(-1e7..1e7).contains(&stored.offset) {
                return Err(Error::BadPlane(node.plane));
            }
            let (id, side) = planes.add_near(stored.normal * stored.offset, stored.normal);
            Ok((planes.splitter(id), [side, !side].map(|side| node.children[side])))
        };
        let nodes = nodes.iter().map(add).collect::<Result<Vec<_>, _>>()?;
        let tree =
            Tree::build(Replay { nodes: &nodes, child: bsp.models[0].heads[hull] }, progress)?;
        let number = |cell| if let Child::Leaf(leaf) = cell { Some(leaf.index()) } else { None };
        let cells: Vec<_> = tree.leaves().iter().map(|leaf| leaf.label).collect();
        let is_wanted = |cell| number(cell).is_none_or(|cell| is_wanted(cells[cell]));
        let portals = solids::portals(&tree, &planes, &outer, |_| false, is_wanted, progress)?;
        let link = |Portal { winding, cells }| (winding, cells.map(|cell| number(cell?)));
        Ok(Self { cells, portals: portals.into_iter().map(link).collect() })
    }

    /// The outlines of the portals whose two cells pass a test.
    pub fn outlines(self, is_shown: impl Fn(i32, i32) -> bool) -> Vec<Vec<DVec3>> {
        let outline = |(winding, [front, back]): (Winding, [Option<usize>; 2])| {
            is_shown(self.cells[front?], self.cells[back?]).then(|| winding.points().into())
        };
        self.portals.into_iter().filter_map(outline).collect()
    }
}

/// The build loop, with every choice already made.
#[derive(Clone, Copy)]
struct Replay<'a> {
    nodes: &'a [(Splitter, [i32; 2])],
    child: i32,
}

impl WorkingSet for Replay<'_> {
    type Partition = Splitter;
    type Piece = Face<(), ()>;
    type Label = i32;
    type Scratch = ();

    fn step(self, (): &mut (), _: &mut Vec<Self::Piece>) -> Step<Self> {
        let node = usize::try_from(self.child).ok().and_then(|node| self.nodes.get(node));
        let Some(&(splitter, children)) = node else { return Step::Leaf(self.child) };
        Step::Node(splitter, children.map(|child| Self { child, ..self }))
    }
}
