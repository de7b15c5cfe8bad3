//! The stored tree: its shape, its partitions and its boxes.

use std::ops::Range;

use drova_formats::doom::UNIT;
use drova_formats::doom::nodes::{Child, Node, Nodes};
use drova_geom::{Bounds, DVec2, IVec2, Plane, Side};
use drova_report::{Code, Diagnostic};

use super::line_map::{Line, LineMap, fault};
use crate::map_tree::unfix;
use crate::tolerance::SEG_SLACK;

/// A seg that lies on a linedef.
#[derive(Clone, Copy)]
pub(super) struct Wall<'a> {
    pub seg: usize,
    pub ends: [DVec2; 2],
    pub linedef: usize,
    pub line: &'a Line,
    pub side: Side,
}

/// Nodes that make one tree, in which no subsector or seg has two places.
pub(super) struct StoredTree<'a> {
    pub drawn: &'a LineMap<'a>,
    pub nodes: &'a Nodes,
    /// Each node and subsector, after its parent, with its depth and its side of that parent.
    order: Vec<(Child, usize, Side)>,
}

impl<'a> StoredTree<'a> {
    pub fn new(drawn: &'a LineMap<'a>, nodes: &'a Nodes) -> Result<Self, Box<Diagnostic>> {
        let mut built = Self { drawn, nodes, order: Vec::new() };
        let mut is_reached = vec![false; nodes.subsectors.len()];
        let mut is_owned = vec![false; nodes.segs.len()];
        let mut pending = vec![(nodes.root(), 0, Side::Front)];
        while let Some(visit @ (child, depth, _)) = pending.pop() {
            built.order.push(visit);
            match child {
                Child::Node(index) => {
                    let node = &nodes.nodes[index as usize];
                    if node.direction == [0; 2] {
                        let message = format!("the partition of node {index} has no direction");
                        return Err(fault(Code::Structure, unfix(node.origin), message).into());
                    }
                    pending.extend(Side::BOTH.map(|side| (node.children[side], depth + 1, side)));
                }
                Child::Subsector(index) => {
                    let (index, mut segs) = (index as usize, built.segs_of(index as usize));
                    let mark = |mark: &mut bool| std::mem::replace(mark, true);
                    if segs.is_empty() {
                        return Err(built.bad_subsector(index, "has no segs"));
                    } else if mark(&mut is_reached[index]) {
                        return Err(built.bad_subsector(index, "is in the tree twice"));
                    } else if segs.any(|seg| mark(&mut is_owned[seg])) {
                        return Err(built.bad_subsector(index, "shares a seg with another"));
                    }
                }
            }
        }
        match is_reached.iter().position(|&is_reached| !is_reached) {
            Some(index) => Err(built.bad_subsector(index, "is not in the tree")),
            None => Ok(built),
        }
    }

    fn bad_subsector(&self, subsector: usize, how: &str) -> Box<Diagnostic> {
        let mut fault = Diagnostic::error(Code::Structure, format!("subsector {subsector} {how}"));
        if let Some(seg) = self.segs_of(subsector).next() {
            fault = fault.near(self.ends_of(seg)[0].extend(0.0));
        }
        fault.into()
    }

    pub fn segs_of(&self, subsector: usize) -> Range<usize> {
        let Range { start, end } = self.nodes.subsectors[subsector];
        start as usize..end as usize
    }

    pub fn ends_of(&self, seg: usize) -> [DVec2; 2] {
        self.nodes.segs[seg].vertices.map(|vertex| unfix(self.nodes.vertices[vertex as usize]))
    }

    pub fn walls_of(&self, subsector: usize) -> impl Iterator<Item = Wall<'a>> + Clone {
        self.segs_of(subsector).filter_map(|seg| {
            let record = &self.nodes.segs[seg];
            let (linedef, side) = (record.linedef()?, Side::BOTH[usize::from(record.is_back)]);
            let (ends, line) = (self.ends_of(seg), &self.drawn.lines[linedef]);
            Some(Wall { seg, ends, linedef, line, side })
        })
    }

    /// The subsector that an engine finds for a point.
    pub fn subsector_at(&self, point: DVec2) -> usize {
        let point = (point * f64::from(UNIT)).round().as_i64vec2();
        let mut child = self.nodes.root();
        loop {
            match child {
                Child::Subsector(index) => return index as usize,
                Child::Node(index) => {
                    let Node { origin, direction, children, .. } = self.nodes.nodes[index as usize];
                    let offset = point - IVec2::from(origin).as_i64vec2();
                    // The older engines compare two products that have lost their fractions.
                    let is_exact = self.nodes.format.is_gl() || direction.contains(&0);
                    let lost_bits = if is_exact { 0 } else { 32 };
                    let [left, right] = [(direction[1], offset.x), (direction[0], offset.y)]
                        .map(|(a, b)| (i128::from(a) * i128::from(b)) >> lost_bits);
                    child = children[usize::from(right >= left)];
                }
            }
        }
    }

    /// Each wall must be on its own side of every partition above it, and in every box.
    pub fn check_partitions(&self) -> Vec<Diagnostic> {
        let (mut found, mut above) = (Vec::new(), Vec::<(u32, Plane<DVec2>)>::new());
        // For each node above, its side that leads here and its box for that side.
        let mut turns: Vec<(Side, Bounds<DVec2>)> = Vec::new();
        for &(child, depth, side) in &self.order {
            above.truncate(depth);
            turns.truncate(depth.saturating_sub(1));
            turns.extend(above.last().map(|&(parent, _)| {
                let sides = self.nodes.nodes[parent as usize].boxes[side];
                let [top, bottom, left, right] = sides.map(f64::from);
                (side, Bounds { min: DVec2::new(left, bottom), max: DVec2::new(right, top) })
            }));
            let subsector = match child {
                Child::Subsector(index) => index as usize,
                Child::Node(index) => {
                    let Node { origin, direction, .. } = self.nodes.nodes[index as usize];
                    let normal = -unfix(direction).perp().normalize();
                    above.push((index, Plane::through(unfix(origin), normal)));
                    continue;
                }
            };
            let ends = self.walls_of(subsector).flat_map(|wall| wall.ends.map(|end| (wall, end)));
            found.extend({ ends }.find_map(|(Wall { seg, linedef, .. }, end)| {
                above.iter().zip(&turns).find_map(|(&(node, plane), &(side, bounds))| {
                    let behind = -plane.facing(side).height(end);
                    let (code, how) = if behind > SEG_SLACK {
                        (Code::WrongSide, format!("{behind:.1} units across the partition"))
                    } else if !bounds.grown(SEG_SLACK).contains(end) {
                        (Code::Bounds, "outside the box".into())
                    } else {
                        return None;
                    };
                    let message = format!("seg {seg} of linedef {linedef} is {how} of node {node}");
                    Some(fault(code, end, message))
                })
            }));
        }
        found
    }
}
