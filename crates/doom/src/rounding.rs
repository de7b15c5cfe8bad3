//! The exact tree to records. Split vertices are rounded here, once; partitions never are.

use std::f64::consts::TAU;
use std::ops::Range;

use drova_formats::doom::nodes::{self, NodeFormat, Nodes};
use drova_formats::doom::{Level, MapFormat, NONE, UNIT};
use drova_geom::{DVec2, I64Vec2, IVec2, Line, Side};
use drova_tree::Child;
use drova_tree::walls::WallTree;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::minisegs::{self, Edge, Partners};
use crate::tricks::Tricks;
use crate::walls::{Walls, floor, lowest_terms};

/// A short direction is stretched towards this length. The engine truncates its products with the
/// direction to whole numbers, so it misplaces points by up to one part in the length.
const LONG: i32 = 1 << 14;

/// A map and its exact tree.
#[derive(Clone, Copy)]
pub(crate) struct ExactTree<'a> {
    pub level: &'a Level,
    pub walls: &'a Walls,
    pub tree: &'a WallTree,
    pub tricks: &'a Tricks,
    /// Whether the segs of an open subsector are put in order round it.
    pub in_rings: bool,
}

impl ExactTree<'_> {
    /// The records of a format. Those of one GL format do for any.
    pub fn round(&self, format: NodeFormat) -> Nodes {
        let Self { level, walls, tree, .. } = *self;
        let is_whole = format.has_angles();
        let (edges, subsectors) = if format.is_gl() {
            let outlines = minisegs::close(tree, walls, |_| Partners::OwnWall);
            (outlines.edges, outlines.leaves)
        } else {
            self.open_edges(is_whole)
        };
        let mut vertices = level.vertices[..authored(level)].to_vec();
        let segs = || {
            let mut segs: Vec<_> = edges.par_iter().map(|own| self.seg(own, is_whole)).collect();
            add_split_vertices(&mut segs, &edges, &mut vertices, format.is_gl());
            segs
        };
        let (mut segs, nodes) = rayon::join(segs, || self.nodes(&edges, &subsectors));
        if format == NodeFormat::GlV2 {
            avoid_gl_v3_mark(
                &mut segs[..subsectors.first().map_or(0, |own| own.len())],
                &mut vertices,
            );
        }
        let listed_vertices = if is_whole { vertices.len() } else { authored(level) };
        Nodes { format, listed_vertices, vertices, segs, subsectors, nodes }
    }

    /// The tree's own segs. Only the one leaf of a map with no walls is empty, and that makes no subsector.
    fn open_edges(&self, is_whole: bool) -> (Vec<Edge>, Vec<Range<u32>>) {
        let whole = |point: DVec2| IVec2::from(point.to_array().map(|at| floor(at + 0.5))) * UNIT;
        let round = |point| if is_whole { whole(point) } else { self.walls.fixed(point) };
        let edges = self.tree.pieces().par_iter().map(|piece| Edge {
            ends: piece.ends().map(round),
            face: Some((piece.wall() as u32, piece.side())),
            partner: NONE,
        });
        let mut end = 0;
        let ranges = self.tree.leaf_pieces().filter(|pieces| !pieces.is_empty()).map(|pieces| {
            end += pieces.len() as u32;
            end - pieces.len() as u32..end
        });
        let (mut edges, ranges): (Vec<_>, Vec<_>) = (edges.collect(), ranges.collect());
        for range in ranges.iter().filter(|_| self.in_rings) {
            self.make_ring(&mut edges[range.start as usize..range.end as usize]);
        }
        (edges, ranges)
    }

    /// Sorts a subsector's edges clockwise, from the start of a run of solid walls. The original engine
    /// then draws each beside the last, and needs no further entry in its list of solid segs.
    fn make_ring(&self, edges: &mut [Edge]) {
        let face = |edge: &Edge| edge.face.expect("an open subsector has no minisegs");
        let direction = |edge: &Edge| {
            let (wall, side) = face(edge);
            let ends = self.walls.walls[wall as usize].ends();
            (ends[!side] - ends[side]).as_i64vec2()
        };
        edges.sort_by(|a, b| {
            let [own, other] = [a, b].map(direction);
            let half = |way: I64Vec2| way.to_array() < [0, 0];
            let along = |edge: &Edge| (edge.ends[0] >> 16_i32).as_i64vec2().dot(own);
            let turn = || own.perp_dot(other).cmp(&0);
            half(own).cmp(&half(other)).then_with(turn).then_with(|| along(a).cmp(&along(b)))
        });
        let is_solid = |edge: &Edge| {
            self.level
                .sectors_of(self.walls.linedef(self.level, face(edge).0 as usize))
                .contains(&None)
        };
        let ends_run = |(own, next): (Edge, Edge)| own.ends[1] != next.ends[0] || !is_solid(&own);
        let last = drova_geom::edges(edges).position(ends_run);
        edges.rotate_left(last.map_or(0, |last| last + 1));
    }

    /// An end that is not one of its linedef's has no number yet.
    fn seg(&self, edge: &Edge, has_angle: bool) -> nodes::Seg {
        let mut seg =
            nodes::Seg { partner: edge.partner, ..nodes::Seg::new([NONE; 2], NONE, false) };
        let Some((wall, side)) = edge.face else { return seg };
        (seg.linedef, seg.is_back) = (self.walls.linedefs[wall as usize], side == Side::Back);
        let linedef = &self.level.linedefs[seg.linedef as usize];
        let own = [side, !side].map(|end| linedef.vertices[end]);
        let [start, end] = own.map(|vertex| IVec2::from(self.level.vertices[vertex as usize]));
        seg.vertices = edge.ends.map(|point| match point {
            _ if point == start => own[0],
            _ if point == end => own[1],
            _ => NONE,
        });
        if has_angle {
            // From the linedef, so that a rounded end does not turn the wall.
            let angle = angle(end / UNIT - start / UNIT);
            seg.angle = self.tricks.angle(linedef, side, angle).unwrap_or(angle);
            seg.offset = ((edge.ends[0] / UNIT - start / UNIT).as_dvec2().length() + 0.5) as u16;
        }
        seg
    }

    /// A point on a partition. NODES begins with that of its first node, which must not spell the mark of
    /// another format.
    fn origin(&self, partition: &Line, is_first: bool) -> IVec2 {
        let [from, to] = partition.points().map(|point| point.as_dvec2());
        let is_mark = |point: &IVec2| {
            NodeFormat::is_mark(lump_start((point >> 16_i32).to_array()).as_flattened())
        };
        let mut points = (0..).map(|steps| self.walls.fixed(from + (to - from) * f64::from(steps)));
        points.find(|point| !is_first || !is_mark(point)).expect("there are only a few marks")
    }

    /// Children come before their parents.
    fn nodes(&self, edges: &[Edge], subsectors: &[Range<u32>]) -> Vec<nodes::Node> {
        let mut records: Vec<nodes::Node> = Vec::with_capacity(self.tree.nodes().len());
        for node in self.tree.nodes().iter().rev() {
            let place = |node: drova_tree::NodeId| self.tree.nodes().len() - 1 - node.index();
            let boxes = node.children.map(|child| match child {
                Child::Node(node) => records[place(node)].boxes.into_iter().fold(NO_BOX, union),
                Child::Leaf(leaf) => {
                    let Range { start, end } = subsectors[leaf.index()];
                    let ends =
                        edges[start as usize..end as usize].iter().flat_map(|edge| edge.ends);
                    ends.map(box_around).fold(NO_BOX, union)
                }
            });
            let children = node.children.map(|child| match child {
                Child::Node(node) => nodes::Child::Node(place(node) as u32),
                Child::Leaf(leaf) => nodes::Child::Subsector(leaf.index() as u32),
            });
            let origin = self.origin(&node.partition, records.is_empty()).into();
            let direction = long_direction(&node.partition).into();
            records.push(nodes::Node { origin, direction, boxes, children });
        }
        records
    }
}

/// The first bytes of a lump that begins with these two words.
fn lump_start(words: [i32; 2]) -> [[u8; 2]; 2] {
    words.map(|word| (word as u16).to_le_bytes())
}

/// GL_SEGS begins with the vertices of its first seg. If they spell the mark of another version, the
/// first subsector gets a copy of one.
fn avoid_gl_v3_mark(first_subsector: &mut [nodes::Seg], vertices: &mut Vec<[i32; 2]>) {
    let [first, .., last] = first_subsector else { return };
    if lump_start(first.vertices.map(|vertex| vertex as i32)).as_flattened() == nodes::GL_V3_MAGIC {
        vertices.push(vertices[first.vertices[0] as usize]);
        [first.vertices[0], last.vertices[1]] = [vertices.len() as u32 - 1; 2];
    }
}

/// How many vertices are the author's. In a binary map, whatever follows the last of any linedef
/// was added by the last build.
fn authored(level: &Level) -> usize {
    let last = level.linedefs.iter().flat_map(|linedef| linedef.vertices).max();
    last.filter(|_| level.format != MapFormat::Udmf)
        .map_or(level.vertices.len(), |last| last as usize + 1)
}

/// Adds a vertex for each place where a seg was cut. A miniseg may end at one of the author's too.
fn add_split_vertices(
    segs: &mut [nodes::Seg],
    edges: &[Edge],
    vertices: &mut Vec<[i32; 2]>,
    has_minisegs: bool,
) {
    let mut known = FxHashMap::with_capacity_and_hasher(segs.len() / 4, Default::default());
    for (seg, edge) in segs.iter().zip(edges).filter(|_| has_minisegs) {
        if seg.vertices[0] != NONE {
            known.entry(edge.ends[0]).or_insert(seg.vertices[0]);
        }
    }
    for (seg, edge) in segs.iter_mut().zip(edges) {
        let ends = seg.vertices.iter_mut().zip(edge.ends);
        for (vertex, point) in ends.filter(|(vertex, _)| **vertex == NONE) {
            *vertex = *known.entry(point).or_insert_with(|| {
                vertices.push(point.into());
                vertices.len() as u32 - 1
            });
        }
    }
}

/// The top, bottom, left and right of nothing.
const NO_BOX: [i16; 4] = [i16::MIN, i16::MAX, i16::MAX, i16::MIN];

fn box_around(point: IVec2) -> [i16; 4] {
    let (low, high) = (point >> 16_i32, point.saturating_add(IVec2::splat(UNIT - 1)) >> 16_i32);
    [high.y, low.y, low.x, high.x].map(|edge| edge as i16)
}

fn union(a: [i16; 4], b: [i16; 4]) -> [i16; 4] {
    [a[0].max(b[0]), a[1].min(b[1]), a[2].min(b[2]), a[3].max(b[3])]
}

/// In 65,536ths of a turn. `libm` gives the same bits on every platform.
pub(crate) fn angle(direction: IVec2) -> u16 {
    match direction.signum().to_array() {
        [1, 0] => 0,
        [0, 1] => 0x4000,
        [-1, 0] => 0x8000,
        [0, -1] => 0xC000,
        _ => floor(libm::atan2(direction.y.into(), direction.x.into()) * (65536.0 / TAU) + 0.5)
            as u16,
    }
}

/// A line's direction exactly, in fixed point: long, and in whole units if 16 bits can hold that.
fn long_direction(line: &Line) -> IVec2 {
    let is_short = |direction: IVec2| direction.abs().max_element() <= i16::MAX.into();
    let exact = Some(line.direction()).filter(|&own| is_short(own));
    let exact = exact.unwrap_or_else(|| lowest_terms(line.direction()));
    let stretched = |length: i32| exact * (length / exact.abs().max_element()).max(1);
    if is_short(exact) { stretched(LONG) * UNIT } else { stretched(LONG * UNIT) }
}
