//! The exact tree to records. Split vertices are rounded here, once; partitions never are.

use std::f64::consts::TAU;
use std::ops::Range;

use drova_formats::doom::Level;
use drova_formats::doom::nodes::{self, NodeFormat, Nodes, UNIT};
use drova_geom::{DVec2, IVec2, Line, Side};
use drova_tree::walls::{Seg, WallTree};
use drova_tree::{Child, Node};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::linedefs::lowest_terms;

/// A short direction is stretched towards this length. The engine truncates its products with the
/// direction to whole numbers, so it misplaces points by up to one part in the length.
const LONG: i32 = 1 << 14;

/// Stands for a split vertex that has no number yet.
const UNNUMBERED: u32 = u32::MAX;

/// The records for `tree`, whose walls come from `linedefs`.
pub(crate) fn round(tree: &WallTree, level: &Level, linedefs: &[u32], format: NodeFormat) -> Nodes {
    let mut vertices = Vertices::new(level, format);
    let authored = vertices.all.len();
    let segs =
        tree.pieces().par_iter().map(|piece| vertices.seg(piece, level, linedefs[piece.wall()]));
    let mut segs: Vec<_> = segs.collect();
    let ((), (nodes, subsectors)) = rayon::join(
        || vertices.number_cuts(&mut segs, tree.pieces()),
        || {
            (
                tree.nodes().par_iter().rev().map(|node| node_record(tree, node)).collect(),
                subsectors(tree),
            )
        },
    );
    let listed_vertices = if format == NodeFormat::Vanilla { vertices.all.len() } else { authored };
    Nodes { format, listed_vertices, vertices: vertices.all, segs, subsectors, nodes }
}

/// Only the one leaf of a map with no walls is empty, and that makes no subsector.
fn subsectors(tree: &WallTree) -> Vec<Range<u32>> {
    let mut end = 0;
    let ranges = tree.leaf_pieces().filter(|pieces| !pieces.is_empty()).map(|pieces| {
        end += pieces.len() as u32;
        end - pieces.len() as u32..end
    });
    ranges.collect()
}

/// The author's vertices, and after them one for each place where a seg was cut.
struct Vertices {
    all: Vec<[i32; 2]>,

    is_vanilla: bool,
}

impl Vertices {
    fn new(level: &Level, format: NodeFormat) -> Self {
        // Whatever follows the last vertex of any linedef was added by the last build.
        let used = level.linedefs.iter().flat_map(|linedef| linedef.vertices).map(usize::from);
        let authored = &level.vertices[..used.max().map_or(level.vertices.len(), |last| last + 1)];
        Self {
            all: authored.iter().map(|vertex| vertex.map(|at| i32::from(at) * UNIT)).collect(),

            is_vanilla: format == NodeFormat::Vanilla,
        }
    }

    fn number_cuts(&mut self, segs: &mut [nodes::Seg], pieces: &[Seg]) {
        let mut cuts = FxHashMap::with_capacity_and_hasher(self.all.len() / 4, Default::default());
        for (seg, piece) in segs.iter_mut().zip(pieces) {
            for end in 0..2 {
                if seg.vertices[end] == UNNUMBERED {
                    let point = self.round(piece.ends()[end]);
                    seg.vertices[end] = *cuts.entry(point).or_insert_with(|| {
                        self.all.push(point.into());
                        self.all.len() as u32 - 1
                    });
                }
            }
        }
    }

    fn seg(&self, piece: &Seg, level: &Level, number: u32) -> nodes::Seg {
        let (linedef, side) = (&level.linedefs[number as usize], piece.side());
        let own = [side, !side].map(|end| u32::from(linedef.vertices[end]));
        let [start, end] = own.map(|vertex| IVec2::from(self.all[vertex as usize]));
        let rounded = piece.ends().map(|point| self.round(point));
        let vertices = rounded.map(|point| match point {
            _ if point == start => own[0],
            _ if point == end => own[1],
            _ => UNNUMBERED,
        });
        let mut seg = nodes::Seg {
            vertices,
            linedef: Some(number),
            is_back: side == Side::Back,
            angle: 0,
            offset: 0,
        };
        if self.is_vanilla {
            // From the linedef, so that a rounded end does not turn the wall.
            seg.angle = angle(end / UNIT - start / UNIT);
            seg.offset = ((rounded[0] / UNIT - start / UNIT).as_dvec2().length() + 0.5) as u16;
        }
        seg
    }

    /// To the nearest point that the format holds, in fixed point.
    fn round(&self, point: DVec2) -> IVec2 {
        let steps = if self.is_vanilla { 1 } else { UNIT };
        IVec2::from(point.to_array().map(|at| floor(at * f64::from(steps) + 0.5))) * (UNIT / steps)
    }
}

/// Quicker than the library's, which is a call on the plainest x86-64.
fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated - i32::from(f64::from(truncated) > value)
}

/// In 65,536ths of a turn. `libm` gives the same bits on every platform.
fn angle(direction: IVec2) -> u16 {
    match direction.signum().to_array() {
        [1, 0] => 0,
        [0, 1] => 0x4000,
        [-1, 0] => 0x8000,
        [0, -1] => 0xC000,
        _ => floor(libm::atan2(direction.y.into(), direction.x.into()) * (65536.0 / TAU) + 0.5)
            as u16,
    }
}

fn node_record(tree: &WallTree, node: &Node<Line>) -> nodes::Node {
    let last = tree.nodes().len() - 1;
    nodes::Node {
        origin: (node.partition.points()[0] * UNIT).into(),
        direction: (long_direction(node.partition.direction()) * UNIT).into(),
        boxes: node.children.map(|child| {
            let bounds = tree.bounds(child);
            [-floor(-bounds.max.y), floor(bounds.min.y), floor(bounds.min.x), -floor(-bounds.max.x)]
                .map(|edge| edge as i16)
        }),
        children: node.children.map(|child| match child {
            Child::Node(node) => nodes::Child::Node((last - node.index()) as u32),
            Child::Leaf(leaf) => nodes::Child::Subsector(leaf.index() as u32),
        }),
    }
}

/// The same direction exactly, long but within 16 bits.
fn long_direction(mut direction: IVec2) -> IVec2 {
    if direction.abs().max_element() > i16::MAX.into() {
        direction = lowest_terms(direction);
    }
    direction * (LONG / direction.abs().max_element()).max(1)
}
