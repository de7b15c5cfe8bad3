//! Points and moves against one hull.

use drova_formats::quake::bsp::{Bsp, ContentsCode, Node};
use drova_geom::{Bounds, DVec3, Side};
use drova_scene::Impact;
use smallvec::{SmallVec, smallvec};

use crate::records::plane;
use crate::{BrushList, Contents, Game};

/// How many of the planes above one leaf a move may cross before it needs the heap.
pub(crate) const MAX_CROSSINGS: usize = 64;

/// The space that is open to one size of mover. Its subtrees may be shared, so it is no `Tree`.
#[derive(Clone, Copy, Debug)]
pub struct Hull<'a> {
    pub(crate) bsp: &'a Bsp,
    pub(crate) head: i32,
    is_for_points: bool,
    /// What stands in for a clipping hull that the level lacks, and the mover's box.
    brushes: Option<(&'a BrushList, Bounds<DVec3>)>,
}

impl<'a> Hull<'a> {
    pub(crate) fn new(bsp: &'a Bsp, model: usize, hull: usize) -> Option<Self> {
        let head = *bsp.models.get(model)?.heads[..Game::of(bsp.format).hulls()].get(hull)?;
        let hull = Self { bsp, head, is_for_points: hull == 0, brushes: None };
        (head < 0 || hull.node(head).is_some()).then_some(hull)
    }

    pub(crate) fn of_brushes(bsp: &'a Bsp, list: &'a BrushList, mover: Bounds<DVec3>) -> Self {
        let head = ContentsCode::EMPTY.0;
        Self { bsp, head, is_for_points: false, brushes: Some((list, mover)) }
    }

    pub(crate) fn node(&self, child: i32) -> Option<&'a Node> {
        let nodes = if self.is_for_points { &self.bsp.nodes } else { &self.bsp.clipnodes };
        nodes.get(usize::try_from(child).ok()?)
    }

    pub(crate) fn contents(&self, leaf: i32) -> Contents {
        let stored = self.is_for_points.then(|| self.bsp.leaves[!leaf as usize].contents);
        stored.unwrap_or(ContentsCode(leaf)).kind()
    }

    /// What is at a point. One on a plane counts as in front of it, as in the game.
    pub fn contents_at(&self, point: DVec3) -> Contents {
        let in_brush = self.brushes.and_then(|(list, mover)| list.trace(mover, point, point));
        if in_brush.is_some() { Contents::Solid } else { self.contents(self.leaf_at(point)) }
    }

    pub(crate) fn leaf_at(&self, point: DVec3) -> i32 {
        let mut child = self.head;
        while let Some(node) = self.node(child) {
            child = node.children[usize::from(plane(self.bsp, node.plane).height(point) < 0.0)];
        }
        child
    }

    /// Where a straight move first enters solid, if it does.
    pub fn trace(&self, from: DVec3, to: DVec3) -> Option<Impact> {
        if let Some((list, mover)) = self.brushes {
            return list.trace(mover, from, to);
        }
        self.first_leaf(from, to, |contents| contents == Contents::Solid)
    }

    /// Where a straight move first enters a leaf whose contents pass a test.
    pub(crate) fn first_leaf(
        &self,
        from: DVec3,
        to: DVec3,
        stops: impl Fn(Contents) -> bool,
    ) -> Option<Impact> {
        // Each subtree still to come, with how the move enters it and where it leaves.
        let mut pending: SmallVec<[_; MAX_CROSSINGS]> =
            smallvec![(self.head, Impact::new(0.0, None), 1.0)];
        while let Some((mut child, entry, mut exit)) = pending.pop() {
            while let Some(node) = self.node(child) {
                let plane = plane(self.bsp, node.plane);
                let (start, end) = (plane.height(from), plane.height(to));
                let [near, far] = [start, end].map(|height| Side::BOTH[usize::from(height < 0.0)]);
                child = node.children[near];
                if near == far {
                    continue;
                }
                let fraction = start / (start - end);
                let is_reached = fraction < exit || fraction == 1.0 && exit == 1.0;
                if is_reached && fraction <= entry.fraction && entry.normal.is_some() {
                    child = node.children[far];
                } else if is_reached {
                    let impact = Impact::new(fraction, Some(plane.facing(near).normal));
                    pending.push((node.children[far], impact, exit));
                    exit = fraction;
                }
            }
            if stops(self.contents(child)) {
                return Some(entry);
            }
        }
        None
    }
}
