//! Where in a map the things are that each limit counts.

use std::collections::BTreeMap;

use drova_formats::doom::nodes::{Nodes, Seg};
use drova_formats::doom::{Level, NONE};
use drova_geom::{DVec2, DVec3};
use drova_report::Limit;
use drova_tree::Child;

use crate::blockmap::BLOCK;
use crate::map_tree::{MapTree, unfix};

pub(crate) fn of(limit: &Limit, level: &Level, nodes: &Nodes, tree: &MapTree) -> Vec<(DVec3, f64)> {
    let lines = level.linedefs.iter().map(|linedef| {
        let [from, to] = level.points_of(linedef).map(DVec2::from);
        (linedef, from.midpoint(to), to - from)
    });
    let vertex = |at: u32| unfix(nodes.vertices[at as usize]);
    let middle = |seg: &Seg| vertex(seg.vertices[0]).midpoint(vertex(seg.vertices[1]));
    let subtrees = |are_nodes: bool| {
        let all = tree.descend().map(|(child, _)| child);
        let chosen = all.filter(move |child| matches!(child, Child::Node(_)) == are_nodes);
        chosen.map(|child| tree.bounds(child)).filter(|at| !at.is_empty()).map(|at| at.centre())
    };
    let places: Vec<DVec2> = match limit.name {
        "linedefs" => lines.map(|(_, at, _)| at).collect(),
        "sidedefs" => one_of_each(lines.flat_map(|(linedef, at, _)| {
            linedef.sidedefs.map(|side| (side != NONE).then_some((side, at)))
        })),
        "sectors" => one_of_each(lines.flat_map(|(linedef, at, _)| {
            level.sectors_of(linedef).map(|sector| Some((sector?, at)))
        })),
        "segs" => nodes.segs.iter().map(middle).collect(),
        "vertices" => nodes.vertices.iter().copied().map(unfix).collect(),
        "subsectors" => subtrees(false).collect(),
        "nodes" => subtrees(true).collect(),
        // A line takes a word in each block that it crosses, which on average is this many.
        "BLOCKMAP words" => {
            let blocks = |run: DVec2| 1.0 + run.abs().element_sum() / BLOCK as f64;
            return lines.map(|(_, at, run)| (at.extend(0.0), blocks(run))).collect();
        }
        _ => Vec::new(),
    };
    places.into_iter().map(|at| (at.extend(0.0), 1.0)).collect()
}

/// One place for each record, however many lines share it.
fn one_of_each(uses: impl Iterator<Item = Option<(u32, DVec2)>>) -> Vec<DVec2> {
    uses.flatten().collect::<BTreeMap<_, _>>().into_values().collect()
}
