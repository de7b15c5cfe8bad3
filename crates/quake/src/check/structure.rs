//! What engines take for granted about the trees.

use drova_formats::quake::bsp::{Bsp, Node, SOLID_LEAF};
use drova_report::{Code, Diagnostic};

use super::fault::fault;
use crate::{Contents, Hull, records};

/// The first fault of each kind, in so many hulls.
pub(super) fn check(bsp: &Bsp, hulls: usize) -> Vec<Diagnostic> {
    let heads = bsp.models.iter().map(|model| model.heads[0]);
    let clip_heads = bsp.models.iter().flat_map(|model| &model.heads[1..hulls]).copied();
    let checks = [
        (!bsp.leaves.first().is_some_and(|leaf| leaf.contents.kind() == Contents::Solid))
            .then(|| Diagnostic::error(Code::Structure, "leaf 0 is not solid")),
        headless_model(bsp, hulls),
        stray_node("node", &bsp.nodes, heads.collect()),
        stray_node("clipnode", &bsp.clipnodes, clip_heads.collect()),
        stray_leaf(bsp),
        shared_model(bsp),
    ];
    checks.into_iter().flatten().collect()
}

fn headless_model(bsp: &Bsp, hulls: usize) -> Option<Diagnostic> {
    let mut hulls =
        (0..bsp.models.len()).flat_map(|model| (1..hulls).map(move |hull| (model, hull)));
    let (model, hull) = hulls.find(|&(model, hull)| Hull::new(bsp, model, hull).is_none())?;
    let message = format!("hull {hull} of model {model} starts at a clipnode that does not exist");
    Some(fault(Code::Structure, records::bounds(bsp.models[model].bounds).centre(), message))
}

/// Quake stops at a node that is numbered below the head of its hull. One that is in no hull has
/// been cut off.
fn stray_node(kind: &str, nodes: &[Node], mut heads: Vec<i32>) -> Option<Diagnostic> {
    let stray =
        |node, how: &str| Some(Diagnostic::error(Code::Structure, format!("{kind} {node} {how}")));
    let (mut is_reached, mut pending) = (vec![false; nodes.len()], Vec::new());
    // From the highest head down, what has been reached already is known to be high enough.
    heads.sort_unstable();
    let heads = heads.into_iter().rev().flat_map(usize::try_from);
    for head in heads.filter(|&head| head < nodes.len()) {
        pending.push(head);
        while let Some(node) = pending.pop() {
            if node < head {
                let how = format!("is numbered below {head}, the head of its hull");
                return stray(node, &how);
            } else if !std::mem::replace(&mut is_reached[node], true) {
                pending.extend(nodes[node].children.into_iter().flat_map(usize::try_from));
            }
        }
    }
    stray(is_reached.iter().position(|&is_reached| !is_reached)?, "is in no hull")
}

/// Each leaf of the world has one parent, and a bit in the visible sets.
fn stray_leaf(bsp: &Bsp) -> Option<Diagnostic> {
    let (count, mut is_reached) = (bsp.models[0].leaves, vec![false; bsp.leaves.len()]);
    if count >= bsp.leaves.len() {
        let message = format!("the world counts {count} leaves, which is more than there are");
        return Some(Diagnostic::error(Code::Structure, message));
    }
    let children = records::nodes_of(bsp, 0).flat_map(|node| bsp.nodes[node].children);
    children.filter(|&child| child < SOLID_LEAF).map(|child| !child as usize).find_map(|leaf| {
        let how = match std::mem::replace(&mut is_reached[leaf], true) {
            true => "is in the world's tree twice",
            false if leaf > count => "is beyond the world's count, so it is never drawn",
            false => return None,
        };
        let place = records::bounds(bsp.leaves[leaf].bounds).centre();
        Some(fault(Code::Structure, place, format_args!("leaf {leaf} {how}")))
    })
}

/// Sharing would make a small file stand for a vast level.
fn shared_model(bsp: &Bsp) -> Option<Diagnostic> {
    let (mut nodes, mut faces) = (0, 0);
    let model = (0..bsp.models.len()).find(|&model| {
        nodes += records::nodes_of(bsp, model).count();
        faces += bsp.models[model].faces.len();
        nodes > bsp.nodes.len() || faces > bsp.faces.len()
    })?;
    let message = format!("model {model}, or one before it, shares its nodes or faces");
    Some(fault(Code::Structure, records::bounds(bsp.models[model].bounds).centre(), message))
}
