//! Closes each leaf of a tree: its segs in clockwise order, minisegs between, and a twin for each.
//!
//! A leaf's floor is its cell, less what is behind its segs. Edges that face each other are then
//! cut wherever either has a corner, so that they match one to one.

use std::ops::Range;

use drova_formats::doom::NONE;
use drova_geom::{DVec2, IVec2, Line, Side};
use drova_tree::Child;
use drova_tree::walls::{Seg, WallTree};
use rayon::prelude::*;

use crate::cell::{Cell, Rim, coincide};
use crate::linedefs::Walls;

/// A seg or a miniseg.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    /// In fixed point.
    pub ends: [IVec2; 2],
    /// Its wall and its side of that, unless it is a miniseg.
    pub face: Option<(u32, Side)>,
    /// The edge that runs the other way, or [`NONE`].
    pub twin: u32,
}

pub(crate) struct Outlines {
    pub edges: Vec<Edge>,
    /// The edges of each leaf. The first is a seg.
    pub leaves: Vec<Range<u32>>,
}

/// Which edges may be the twins of a wall's segs.
pub(crate) enum Twins {
    None,
    /// Those of its other face.
    OwnWall,
    /// Any on the same partition, as for a miniseg.
    Any,
}

/// An end of an edge that may have a twin.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stop {
    /// The node, or the wall counted on from the nodes, that it shares with any twin.
    carrier: u32,
    rank: i64,
    /// Twice the number of the edge, plus one at its end.
    end: u32,
}

struct Tracer<'a, F> {
    tree: &'a WallTree,
    walls: &'a Walls,
    twins: F,
    edges: Vec<Edge>,
    stops: Vec<Stop>,
    /// The segs on one rim: their ends and their faces.
    on_rim: Vec<([IVec2; 2], (u32, Side))>,
}

pub(crate) fn close(tree: &WallTree, walls: &Walls, twins: impl Fn(usize) -> Twins) -> Outlines {
    let (edges, stops) = (Vec::with_capacity(2 * tree.pieces().len()), Vec::new());
    let mut tracer = Tracer { tree, walls, twins, edges, stops, on_rim: Vec::new() };
    let (mut pending, mut ends) = (Vec::new(), Vec::with_capacity(tree.leaves().len()));
    if !tree.pieces().is_empty() {
        pending.push((tree.root(), Cell::around(tree.bounds(tree.root()))));
    }
    while let Some((child, cell)) = pending.pop() {
        let Child::Node(node) = child else {
            tracer.trace(cell, tree.pieces_at(child));
            ends.push(tracer.edges.len());
            continue;
        };
        for (side, mut half) in [(Side::Back, cell.clone()), (Side::Front, cell)] {
            half.trim(Rim { line: tree[node].partition.facing(side), node: node.index() as u32 });
            pending.push((tree[node].children[side], half));
        }
    }
    pair(&tracer.edges, &ends, tracer.stops)
}

/// A number that grows along a line. Rounding can make two equal, but cannot swap them.
fn rank(line: &Line, point: IVec2) -> i64 {
    let (way, along) =
        (line.direction().abs(), point.as_i64vec2() * line.direction().signum().as_i64vec2());
    if way.x >= way.y { (along.x << 31) + along.y } else { (along.y << 31) + along.x }
}

impl<F: Fn(usize) -> Twins> Tracer<'_, F> {
    fn trace(&mut self, mut cell: Cell, segs: &[Seg]) {
        let walls = self.walls;
        segs.iter().for_each(|seg| cell.trim(Rim { line: walls.line(seg), node: NONE }));
        if cell.has_area() {
            let corner = |a: &Rim, b: &Rim| walls.fixed(a.line.crossing(&b.line));
            let mut from = corner(&cell.0[cell.0.len() - 1], &cell.0[0]);
            for (rim, next) in drova_geom::edges(&cell.0) {
                let to = corner(&rim, &next);
                self.follow(rim, [std::mem::replace(&mut from, to), to], segs);
            }
        } else {
            // A seg that was set apart from another sector's: out along it, and straight back.
            let (line, node) = (walls.line(&segs[0]), cell.0.first().map_or(NONE, |rim| rim.node));
            let ends = segs.iter().flat_map(Seg::ends).map(|end: DVec2| walls.fixed(end));
            let along = |&end: &IVec2| rank(&line, end);
            let [from, to] = [ends.clone().min_by_key(along), ends.max_by_key(along)]
                .map(|end| end.expect("a leaf has segs"));
            self.follow(Rim { line, node }, [from, to], segs);
            self.add(&line, node, [to, from], None);
        }
    }

    /// Adds the segs on a rim, and minisegs in the gaps. Of segs that overlap, the first is kept.
    fn follow(&mut self, Rim { line, node }: Rim, [mut at, end]: [IVec2; 2], segs: &[Seg]) {
        let (walls, mut on_rim) = (self.walls, std::mem::take(&mut self.on_rim));
        let own = segs.iter().filter(|seg| coincide(&line, &walls.line(seg)));
        on_rim.extend(
            own.map(|seg| {
                (seg.ends().map(|end| walls.fixed(end)), (seg.wall() as u32, seg.side()))
            }),
        );
        on_rim.sort_unstable_by_key(|&([from, _], face)| (rank(&line, from), face));
        // Engines take a subsector's sector from a seg, even if rounding leaves it no length.
        let is_dust = |seg: &Seg| {
            let [from, to] = seg.ends().map(|end| walls.fixed(end));
            from.chebyshev_distance(to) <= 4
        };
        for ([from, to], face) in on_rim.drain(..) {
            if rank(&line, from) > rank(&line, at) {
                self.add(&line, node, [std::mem::replace(&mut at, from), from], None);
            }
            if rank(&line, to) > rank(&line, at) {
                self.add(&line, node, [std::mem::replace(&mut at, to), to], Some(face));
            } else if segs.iter().all(is_dust) {
                self.add(&line, node, [at; 2], Some(face));
            }
        }
        self.add(&line, node, [at, end], None);
        self.on_rim = on_rim;
    }

    fn add(&mut self, line: &Line, node: u32, ends: [IVec2; 2], face: Option<(u32, Side)>) {
        let carrier = match face.map(|(wall, _)| (wall, (self.twins)(wall as usize))) {
            None if ends[0] == ends[1] => return,
            None | Some((_, Twins::Any)) => node,
            Some((wall, Twins::OwnWall)) => self.tree.nodes().len() as u32 + wall,
            Some((_, Twins::None)) => NONE,
        };
        if carrier != NONE {
            // Both sides must count the same way.
            let sign = if line.direction().to_array() > [0, 0] { 1 } else { -1 };
            let first = 2 * self.edges.len() as u32;
            let stop = |(end, point)| Stop { carrier, rank: sign * rank(line, point), end };
            self.stops.extend((first..).zip(ends).map(stop));
        }
        self.edges.push(Edge { ends, face, twin: NONE });
    }
}

/// Cuts each edge at the stops of its carrier, and makes twins of those between the same two.
fn pair(whole: &[Edge], leaf_ends: &[usize], mut stops: Vec<Stop>) -> Outlines {
    stops.par_sort_unstable();
    let (mut places, mut points) = (vec![[0_usize; 2]; whole.len()], Vec::new());
    for same in stops.chunk_by(|a, b| (a.carrier, a.rank) == (b.carrier, b.rank)) {
        same.iter()
            .for_each(|stop| places[stop.end as usize / 2][stop.end as usize % 2] = points.len());
        points.push(whole[same[0].end as usize / 2].ends[same[0].end as usize % 2]);
    }
    // For the stretch after each point, an edge each way that has no twin yet.
    let mut lonely = vec![[NONE; 2]; points.len()];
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
                let waiting = &mut lonely[at.min(next)];
                let (own, twin) =
                    (edges.len() as u32, std::mem::replace(&mut waiting[1 - way], NONE));
                match edges.get_mut(twin as usize) {
                    Some(twin) => twin.twin = own,
                    None => waiting[way] = own,
                }
                edges.push(Edge { ends: [points[at], points[next]], twin, ..whole[number] });
                at = next;
            }
        }
        leaves.push(start..edges.len() as u32);
    }
    Outlines { edges, leaves }
}
