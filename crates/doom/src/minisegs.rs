//! Closes each leaf of a tree: its segs in clockwise order, minisegs between, and a partner for each.
//!
//! A leaf's floor is its cell, less what is behind its segs. Edges that face each other are then
//! cut wherever either has a corner, so that they match one to one.

use std::ops::Range;

use drova_formats::doom::NONE;
use drova_geom::{DVec2, IVec2, Line, Side};
use drova_tree::Child;
use drova_tree::walls::{Seg, WallTree};
use rayon::prelude::*;

use crate::cell::{Cell, CellEdge, coincide};
use crate::tolerance::{ROUNDING_GAP, TINY_SEG};
use crate::walls::Walls;

/// A seg or a miniseg.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// In fixed point.
    pub ends: [IVec2; 2],
    /// Its wall and its side of that, unless it is a miniseg.
    pub face: Option<(u32, Side)>,
    /// The edge that runs the other way, or [`NONE`].
    pub partner: u32,
}

pub(crate) struct ClosedSubsectors {
    pub edges: Vec<Edge>,
    /// The edges of each leaf. The first is a seg.
    pub leaves: Vec<Range<u32>>,
}

/// Which edges may be the partners of a wall's segs.
pub(crate) enum Partners {
    None,
    /// Those of its other face.
    OwnWall,
    /// Any on the same partition, as for a miniseg.
    Any,
}

/// An end of an edge that may have a partner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EdgeEnd {
    /// The node, or the wall counted on from the nodes, that it shares with any partner.
    line_id: u32,
    rank: i64,
    /// Twice the number of the edge, plus one at its end.
    end: u32,
}

struct SubsectorCloser<'a, F> {
    tree: &'a WallTree,
    walls: &'a Walls,
    partners: F,
    edges: Vec<Edge>,
    edge_ends: Vec<EdgeEnd>,
    /// The segs on one edge: their ends and their faces.
    on_edge: Vec<([IVec2; 2], (u32, Side))>,
}

pub(crate) fn close(
    tree: &WallTree,
    walls: &Walls,
    partners: impl Fn(usize) -> Partners,
) -> ClosedSubsectors {
    let (edges, edge_ends) = (Vec::with_capacity(2 * tree.pieces().len()), Vec::new());
    let mut closer =
        SubsectorCloser { tree, walls, partners, edges, edge_ends, on_edge: Vec::new() };
    let (mut pending, mut ends) = (Vec::new(), Vec::with_capacity(tree.leaves().len()));
    if !tree.pieces().is_empty() {
        pending.push((tree.root(), Cell::around(tree.bounds(tree.root()))));
    }
    while let Some((child, cell)) = pending.pop() {
        let Child::Node(node) = child else {
            closer.trace(cell, tree.pieces_at(child));
            ends.push(closer.edges.len());
            continue;
        };
        for (side, mut half) in [(Side::Back, cell.clone()), (Side::Front, cell)] {
            half.trim(CellEdge {
                line: tree[node].partition.facing(side),
                node: node.index() as u32,
            });
            pending.push((tree[node].children[side], half));
        }
    }
    pair(&closer.edges, &ends, closer.edge_ends)
}

/// A number that grows along a line. Rounding can make two equal, but cannot swap them.
fn rank(line: &Line, point: IVec2) -> i64 {
    let (way, along) =
        (line.direction().abs(), point.as_i64vec2() * line.direction().signum().as_i64vec2());
    if way.x >= way.y { (along.x << 31) + along.y } else { (along.y << 31) + along.x }
}

impl<F: Fn(usize) -> Partners> SubsectorCloser<'_, F> {
    fn trace(&mut self, mut cell: Cell, segs: &[Seg]) {
        let walls = self.walls;
        segs.iter().for_each(|seg| cell.trim(CellEdge { line: walls.line(seg), node: NONE }));
        if cell.has_area() {
            let corner = |a: &CellEdge, b: &CellEdge| walls.fixed(a.line.crossing(&b.line));
            let mut from = corner(&cell.0[cell.0.len() - 1], &cell.0[0]);
            for (edge, next) in drova_geom::edges(&cell.0) {
                let to = corner(&edge, &next);
                self.follow(edge, [std::mem::replace(&mut from, to), to], segs);
            }
        } else {
            // A seg that was set apart from another sector's: out along it, and straight back.
            let (line, node) =
                (walls.line(&segs[0]), cell.0.first().map_or(NONE, |edge| edge.node));
            let ends = segs.iter().flat_map(Seg::ends).map(|end: DVec2| walls.fixed(end));
            let along = |&end: &IVec2| rank(&line, end);
            let [from, to] = [ends.clone().min_by_key(along), ends.max_by_key(along)]
                .map(|end| end.expect("a leaf has segs"));
            self.follow(CellEdge { line, node }, [from, to], segs);
            self.add(&line, node, [to, from], None);
        }
    }

    /// Adds the segs on an edge, and minisegs in the gaps. Of segs that overlap, the first is kept.
    ///
    /// GZDoom drops GL nodes in which a side lacks part of its length, so those keep them all: a
    /// miniseg goes back to the start of each later one.
    fn follow(
        &mut self,
        CellEdge { line, node }: CellEdge,
        [mut at, end]: [IVec2; 2],
        segs: &[Seg],
    ) {
        let (walls, mut on_edge) = (self.walls, std::mem::take(&mut self.on_edge));
        let own = segs.iter().filter(|seg| coincide(&line, &walls.line(seg)));
        let ends = |seg: &Seg| seg.ends().map(|end| walls.fixed(end));
        let face = |seg: &Seg| (seg.wall() as u32, seg.side());
        on_edge.extend(own.map(|seg| (ends(seg), face(seg))));
        on_edge.sort_unstable_by_key(|&([from, _], face)| (rank(&line, from), face));
        // Engines take a subsector's sector from a seg, even if rounding leaves it no length.
        let is_tiny = |[from, to]: [IVec2; 2]| from.chebyshev_distance(to) <= TINY_SEG;
        for ([from, to], face) in on_edge.drain(..) {
            if rank(&line, from) > rank(&line, at) {
                self.add(&line, node, [std::mem::replace(&mut at, from), from], None);
            }
            let is_covered = rank(&line, to) <= rank(&line, at);
            let overlap = from.chebyshev_distance(if is_covered { to } else { at });
            if overlap > ROUNDING_GAP
                && matches!((self.partners)(face.0 as usize), Partners::OwnWall)
            {
                self.add(&line, NONE, [at, from], None);
                self.add(&line, node, [from, to], Some(face));
                at = if is_covered { at } else { to };
                self.add(&line, NONE, [to, at], None);
            } else if !is_covered {
                self.add(&line, node, [std::mem::replace(&mut at, to), to], Some(face));
            } else if segs.iter().map(ends).all(is_tiny) {
                self.add(&line, node, [at; 2], Some(face));
            }
        }
        self.add(&line, node, [at, end], None);
        self.on_edge = on_edge;
    }

    fn add(&mut self, line: &Line, node: u32, ends: [IVec2; 2], face: Option<(u32, Side)>) {
        let line_id = match face.map(|(wall, _)| (wall, (self.partners)(wall as usize))) {
            None if ends[0] == ends[1] => return,
            None | Some((_, Partners::Any)) => node,
            Some((wall, Partners::OwnWall)) => self.tree.nodes().len() as u32 + wall,
            Some((_, Partners::None)) => NONE,
        };
        if line_id != NONE {
            // Both sides must count the same way.
            let sign = if line.direction().to_array() > [0, 0] { 1 } else { -1 };
            let first = 2 * self.edges.len() as u32;
            let stop = |(end, point)| EdgeEnd { line_id, rank: sign * rank(line, point), end };
            self.edge_ends.extend((first..).zip(ends).map(stop));
        }
        self.edges.push(Edge { ends, face, partner: NONE });
    }
}

/// Cuts each edge wherever another on its line ends, and makes partners of those between the same two.
fn pair(whole: &[Edge], leaf_ends: &[usize], mut edge_ends: Vec<EdgeEnd>) -> ClosedSubsectors {
    edge_ends.par_sort_unstable();
    let (mut places, mut points) = (vec![[0_usize; 2]; whole.len()], Vec::new());
    for same in edge_ends.chunk_by(|a, b| (a.line_id, a.rank) == (b.line_id, b.rank)) {
        let numbers = same.iter().map(|own| own.end as usize);
        numbers.for_each(|end| places[end / 2][end % 2] = points.len());
        points.push(whole[same[0].end as usize / 2].ends[same[0].end as usize % 2]);
    }
    // For the stretch after each point, an edge each way that has no partner yet.
    let mut unpaired = vec![[NONE; 2]; points.len()];
    let mut edges: Vec<Edge> = Vec::with_capacity(whole.len() * 5 / 4);
    let (mut leaves, mut first) = (Vec::with_capacity(leaf_ends.len()), 0);
    for &end in leaf_ends {
        let (start, own) = (edges.len() as u32, std::mem::replace(&mut first, end)..end);
        let lead = own.clone().find(|&at| whole[at].face.is_some()).expect("a leaf has segs");
        for number in (lead..own.end).chain(own.start..lead) {
            let [mut at, last] = places[number];
            if at == last {
                edges.push(whole[number]);
            }
            while at != last {
                let (next, way) = if at < last { (at + 1, 0) } else { (at - 1, 1) };
                let waiting = &mut unpaired[at.min(next)];
                let (own, partner) =
                    (edges.len() as u32, std::mem::replace(&mut waiting[1 - way], NONE));
                match edges.get_mut(partner as usize) {
                    Some(partner) => partner.partner = own,
                    None => waiting[way] = own,
                }
                edges.push(Edge { ends: [points[at], points[next]], partner, ..whole[number] });
                at = next;
            }
        }
        leaves.push(start..edges.len() as u32);
    }
    ClosedSubsectors { edges, leaves }
}
