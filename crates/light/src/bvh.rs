//! A bounding volume hierarchy over flat items, with a child in each vector lane.

use drova_geom::{Bounds, DVec3, Vec3};
use fearless_simd::{f32x16, prelude::*};
use glam::Vec4;

use crate::lanes::{Extent, LANES, Lanes, Mask, Points, Wide, bits, each_lane};
use crate::tolerance::TINY;

/// The places along an axis at which a split is tried.
const BINS: usize = 16;
/// Nodes over more items than this build their children on other threads.
const PARALLEL_ITEMS: usize = 2048;

#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub bounds: Bounds<DVec3>,
    pub plane: Vec4,
    pub id: u32,
}

/// The root is first.
pub(crate) struct Bvh(Vec<Node>);

#[derive(Clone, Default)]
pub(crate) struct Node {
    low: Points,
    high: Points,
    /// The plane of each child that is an item, and zero for the others.
    normal: Points,
    offset: Lanes,
    /// An item's id, or how many nodes after this one a child is.
    children: [u32; LANES],
    filled: Mask,
    items: Mask,
}

impl Bvh {
    pub fn new(mut items: Vec<Item>) -> Self {
        Self(build(&mut items))
    }

    /// Starts a search. `pending` is scratch memory.
    #[inline(always)]
    pub fn search<'a>(&'a self, pending: &'a mut Vec<u32>) -> Search<'a> {
        pending.clear();
        pending.push(0);
        Search { nodes: &self.0, pending, node: &self.0[0], found: 0 }
    }
}

fn bounds_of(items: &[Item]) -> Bounds<DVec3> {
    items.iter().fold(Bounds::empty(), |all, item| all.union(item.bounds))
}

/// How likely a ray is to meet a box, times what it then costs.
fn cost(bounds: Bounds<DVec3>, count: usize) -> f64 {
    let DVec3 { x, y, z } = (bounds.max - bounds.min).max(DVec3::ZERO);
    (x * y + y * z + z * x) * count as f64
}

fn build(items: &mut [Item]) -> Vec<Node> {
    let (mut node, count) = (Node::default(), items.len());
    let groups = if count <= LANES {
        items.chunks_mut(1).map(|item| (item[0].bounds, item)).collect()
    } else {
        group(items)
    };
    let mut inner = Vec::new();
    for (lane, (bounds, group)) in groups.into_iter().enumerate() {
        node.low.set(lane, bounds.min.as_vec3());
        node.high.set(lane, bounds.max.as_vec3());
        node.filled |= 1 << lane;
        if let [Item { plane, id, .. }] = *group {
            node.normal.set(lane, plane.truncate());
            (node.offset.0[lane], node.children[lane]) = (plane.w, id);
            node.items |= 1 << lane;
        } else {
            inner.push(group);
        }
    }
    let subtrees: Vec<_> = if count > PARALLEL_ITEMS {
        use rayon::prelude::*;
        inner.into_par_iter().map(build).collect()
    } else {
        inner.into_iter().map(build).collect()
    };
    let mut size = 1;
    for (lane, subtree) in each_lane(node.filled & !node.items).zip(&subtrees) {
        node.children[lane] = size;
        size += subtree.len() as u32;
    }
    [node].into_iter().chain(subtrees.into_iter().flatten()).collect()
}

/// Splits the dearest group until there is one for each lane, or each fits a node.
fn group(items: &mut [Item]) -> Vec<(Bounds<DVec3>, &mut [Item])> {
    let mut groups = vec![(bounds_of(items), items)];
    while groups.len() < LANES {
        let large = (0..groups.len()).filter(|&at| groups[at].1.len() > LANES);
        let dearest = large.max_by_key(|&at| cost(groups[at].0, groups[at].1.len()).to_bits());
        let Some(dearest) = dearest else { break };
        let (_, all) = groups.swap_remove(dearest);
        let (axis, count) = best_split(all);
        let place = |item: &Item| item.bounds.min[axis] + item.bounds.max[axis];
        all.select_nth_unstable_by(count, |a, b| {
            place(a).total_cmp(&place(b)).then(a.id.cmp(&b.id))
        });
        let (low, high) = all.split_at_mut(count);
        groups.extend([low, high].map(|half| (bounds_of(half), half)));
    }
    groups
}

/// An axis and how many items go below the split, by the surface area heuristic. Neither side gets
/// under an eighth, which bounds the depth.
fn best_split(items: &[Item]) -> (usize, usize) {
    let centres = Bounds::around(items.iter().map(|item| item.bounds.centre()));
    let size = centres.max - centres.min;
    let scale = (BINS as f64 - 0.5) / size.max(DVec3::splat(TINY.into()));
    let mut bins = [[(Bounds::empty(), 0); BINS]; 3];
    for item in items {
        let place = (item.bounds.centre() - centres.min) * scale;
        for axis in 0..3 {
            let (bounds, count) = &mut bins[axis][place[axis] as usize % BINS];
            (*bounds, *count) = (item.bounds.union(*bounds), *count + 1);
        }
    }
    let mut best = (f64::INFINITY, size.max_position(), items.len() / 2);
    for (axis, bins) in bins.iter().enumerate() {
        let [mut below, mut above] = [*bins; 2];
        let join =
            |a: (Bounds<DVec3>, usize), b: (Bounds<DVec3>, usize)| (a.0.union(b.0), a.1 + b.1);
        (1..BINS).for_each(|at| below[at] = join(below[at - 1], below[at]));
        (1..BINS).rev().for_each(|at| above[at - 1] = join(above[at - 1], above[at]));
        for (low, high) in below.iter().zip(&above[1..]) {
            let total = cost(low.0, low.1) + cost(high.0, high.1);
            if total < best.0 && 8 * low.1.min(high.1) >= items.len() {
                best = (total, axis, low.1);
            }
        }
    }
    (best.1, best.2)
}

/// A region, which says which of a node's children may be in it.
pub(crate) trait Region {
    fn touches<S: Simd>(&self, simd: S, node: &Node) -> Mask;
}

impl Region for Extent {
    #[inline(always)]
    fn touches<S: Simd>(&self, simd: S, node: &Node) -> Mask {
        let [low, high] = self.corners();
        let overlap = node.high.load(simd).min(Wide::splat(simd, high))
            - node.low.load(simd).max(Wide::splat(simd, low));
        bits(overlap.x.min(overlap.y).min(overlap.z).simd_ge(0.0))
    }
}

/// The space that the rays from a box to a light may pass through: Haines and Wallace's shaft.
pub(crate) struct Shaft {
    from: Extent,
    /// A point, or with a `w` of zero a direction.
    to: Vec4,
    /// For the box's low and its high corner: where it starts, one over how far it moves, and
    /// infinity if it must move to reach a child, or its negative if it moves past one.
    sweep: [[Vec3; 3]; 2],
}

impl Shaft {
    /// Rays along a direction are so many units long.
    #[inline(always)]
    pub fn new(from: Extent, to: Vec4, length: f32) -> Self {
        let sweep = |start: Vec3, sign: f32| {
            let way = if to.w == 0.0 { to.truncate() * length } else { to.truncate() - start };
            let inverse = way.abs().max(Vec3::splat(TINY)).copysign(way).recip();
            [start, inverse, Vec3::INFINITY.copysign(inverse * sign)]
        };
        let [low, high] = from.corners();
        Self { from, to, sweep: [sweep(low, -1.0), sweep(high, 1.0)] }
    }
}

impl Region for Shaft {
    #[inline(always)]
    fn touches<S: Simd>(&self, simd: S, node: &Node) -> Mask {
        let (mut enter, mut leave) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        for (corner, far_side) in [(0, &node.high), (1, &node.low)] {
            let [start, inverse, limit] = &self.sweep[corner];
            for axis in 0..3 {
                let share = (far_side.axis(axis).load(simd) - start[axis]) * inverse[axis];
                enter = enter.max(share.min(limit[axis]));
                leave = leave.min(share.max(limit[axis]));
            }
        }
        // An item stops a ray only if some of the box is across its plane from the light.
        let (normal, offset) = (node.normal.load(simd), node.offset.load(simd));
        let light = normal.along(self.to.truncate()) + offset * self.to.w;
        let middle = normal.along(self.from.centre) + offset;
        let towards_light = light.simd_lt(0.0).select(-middle, middle);
        bits(enter.simd_le(leave) & towards_light.simd_le(normal.abs().along(self.from.half)))
    }
}

/// A search for the items in a region, which can be left at any one.
pub(crate) struct Search<'a> {
    nodes: &'a [Node],
    pending: &'a mut Vec<u32>,
    node: &'a Node,
    found: Mask,
}

impl Search<'_> {
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S, region: &impl Region) -> Option<u32> {
        while self.found == 0 {
            let at = self.pending.pop()?;
            self.node = &self.nodes[at as usize];
            let touched = region.touches(simd, self.node) & self.node.filled;
            self.found = touched & self.node.items;
            for lane in each_lane(touched & !self.node.items) {
                self.pending.push(at + self.node.children[lane]);
            }
        }
        let lane = self.found.trailing_zeros() as usize % LANES;
        self.found &= self.found - 1;
        Some(self.node.children[lane])
    }
}
