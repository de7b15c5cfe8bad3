//! `LIGHTGRID_OCTREE`, the BSPX lump that holds the light at the points of a grid, for lighting
//! what moves. An octree leaves out the parts that are in walls.

use drova_geom::{DVec3, IVec3};
use zerocopy::little_endian::{F32, I32, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::Bsp;
use super::read::take;

/// The flags of a child that is a leaf, and of one that is all in walls.
const LEAF: u32 = 1 << 31;
const MISSING: u32 = 1 << 30;

/// The count of styles at a point that is in a wall.
const IN_WALL: u8 = u8::MAX;

/// Each level halves a side, so a tree that is deeper than this loops.
const MAX_DEPTH: usize = 32;

/// A part with no more points than this is not worth dividing.
const SMALL_PART: usize = 256;

/// A style, and the red, green and blue of its light.
pub type GridSample = [u8; 4];

#[derive(Clone, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Header {
    spacing: [F32; 3],
    size: [I32; 3],
    origin: [F32; 3],
    /// The most that a point has.
    styles: u8,
    root: U32,
}

#[derive(Clone, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Node {
    middle: [I32; 3],
    children: [U32; 8],
}

/// A box of points. In the lump, their samples follow it.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
struct Part {
    first: [I32; 3],
    size: [I32; 3],
}

/// Where the points of a grid are.
#[derive(Clone, Copy, Debug)]
pub struct GridFrame {
    /// The first.
    pub origin: DVec3,
    /// How far apart they are along each axis.
    pub spacing: DVec3,
    /// How many there are along each.
    pub size: IVec3,
}

/// A grid that has been read.
#[derive(Clone, Debug)]
pub struct LightGrid {
    /// Where its points are.
    pub frame: GridFrame,
    root: u32,
    nodes: Vec<Node>,
    /// With where the samples of each of its points start in the lump.
    leaves: Vec<(Part, Vec<u32>)>,
    lump: Vec<u8>,
}

fn vector(stored: [I32; 3]) -> IVec3 {
    stored.map(I32::get).into()
}

fn stored(vector: IVec3) -> [I32; 3] {
    vector.to_array().map(I32::new)
}

fn octant(point: IVec3, middle: IVec3) -> usize {
    (0..3).fold(0, |octant, axis| 2 * octant + usize::from(point[axis] >= middle[axis]))
}

impl Part {
    fn count(self) -> usize {
        self.size.iter().fold(1, |all, side| all.saturating_mul(side.get().max(0) as usize))
    }

    /// A point's place among its own, which run along x and then y.
    fn place_of(self, point: IVec3) -> Option<usize> {
        let (at, size) = (point.saturating_sub(vector(self.first)), vector(self.size));
        let is_within = at.min_element() >= 0 && at.cmplt(size).all();
        let along = |place, axis: usize| place * size[axis] as usize + at[axis] as usize;
        is_within.then(|| (0..3).rev().fold(0, along))
    }
}

impl LightGrid {
    /// The lump's name.
    pub const LUMP: &str = "LIGHTGRID_OCTREE";

    /// The samples of a point, unless it is in a wall or beyond the grid.
    pub fn samples(&self, point: IVec3) -> Option<&[GridSample]> {
        let below = |child: &u32| {
            let node = self.nodes.get(*child as usize)?;
            Some(node.children[octant(point, vector(node.middle))].get())
        };
        let last = std::iter::successors(Some(self.root), below).take(MAX_DEPTH).last()?;
        let (part, starts) = self.leaves.get((last ^ LEAF) as usize)?;
        let (&count, rest) = self.lump[starts[part.place_of(point)?] as usize..].split_first()?;
        (count != IN_WALL).then(|| &rest.as_chunks().0[..count.into()])
    }
}

impl Bsp {
    /// Its light grid, if it has the lump and that is whole.
    pub fn light_grid(&self) -> Option<LightGrid> {
        let lump = self.bspx(LightGrid::LUMP)?;
        let rest = &mut &*lump;
        let Header { spacing, size, origin, root, .. } = take(rest)?;
        let nodes = (0..take::<U32>(rest)?.get()).map(|_| take(rest)).collect::<Option<_>>()?;
        let leaves = (0..take::<U32>(rest)?.get()).map(|_| {
            let part: Part = take(rest)?;
            let starts = (0..part.count()).map(|_| {
                let (start, count) = (lump.len() - rest.len(), take::<u8>(rest)?);
                let samples = if count == IN_WALL { 0 } else { usize::from(count) };
                rest.split_off(..samples * size_of::<GridSample>()).map(|_| start as u32)
            });
            Some((part, starts.collect::<Option<_>>()?))
        });
        let leaves = leaves.collect::<Option<_>>()?;
        let [origin, spacing] = [origin, spacing].map(|it| it.map(f64::from).into());
        let frame = GridFrame { origin, spacing, size: vector(size) };
        Some(LightGrid { frame, root: root.get(), nodes, leaves, lump: lump.into() })
    }

    /// Adds the lump, from the samples of each point that is in no wall.
    pub fn add_light_grid(&mut self, frame: GridFrame, points: &mut [(IVec3, &[GridSample])]) {
        let styles = points.iter().map(|(_, samples)| samples.len() as u8).max().unwrap_or(0);
        let mut tree = Octree::default();
        let root = tree.add(IVec3::ZERO, frame.size, points).into();
        let [origin, spacing] =
            [frame.origin, frame.spacing].map(|it| it.as_vec3().to_array().map(F32::new));
        let header = Header { spacing, size: stored(frame.size), origin, styles, root };
        let [nodes, leaves] = [tree.nodes.len() as u32, tree.leaves].map(u32::to_le_bytes);
        let parts = [header.as_bytes(), &nodes, tree.nodes.as_bytes(), &leaves, &tree.leaf_bytes];
        self.add_bspx(LightGrid::LUMP, parts.concat());
    }
}

/// A tree that is being written.
#[derive(Default)]
struct Octree {
    nodes: Vec<Node>,
    leaves: u32,
    leaf_bytes: Vec<u8>,
}

impl Octree {
    /// Adds the points from `first` up to `end`, and gives the child that stands for them.
    fn add(&mut self, first: IVec3, end: IVec3, mut points: &mut [(IVec3, &[GridSample])]) -> u32 {
        let part = Part { first: stored(first), size: stored(end - first) };
        if points.is_empty() {
            return MISSING;
        } else if part.count() <= SMALL_PART.max(2 * points.len()) {
            return self.add_leaf(part, points);
        }
        let middle = (first + end) / 2;
        points.sort_unstable_by_key(|&(point, _)| octant(point, middle));
        let children = std::array::from_fn(|number| {
            let count = points.partition_point(|&(point, _)| octant(point, middle) == number);
            let is_upper = [4, 2, 1].map(|bit| number & bit != 0).into();
            let [first, end] =
                [(middle, first), (end, middle)].map(|(a, b)| IVec3::select(is_upper, a, b));
            self.add(first, end, points.split_off_mut(..count).unwrap_or_default()).into()
        });
        self.nodes.push(Node { middle: stored(middle), children });
        self.nodes.len() as u32 - 1
    }

    fn add_leaf(&mut self, part: Part, points: &mut [(IVec3, &[GridSample])]) -> u32 {
        points.sort_unstable_by_key(|&(point, _)| part.place_of(point));
        self.leaf_bytes.extend(part.as_bytes());
        let mut points = points.iter().peekable();
        for place in 0..part.count() {
            let own = points.next_if(|&&(point, _)| part.place_of(point) == Some(place));
            self.leaf_bytes.push(own.map_or(IN_WALL, |(_, samples)| samples.len() as u8));
            self.leaf_bytes.extend(own.map_or(&[][..], |(_, samples)| samples.as_flattened()));
        }
        self.leaves += 1;
        LEAF | (self.leaves - 1)
    }
}
