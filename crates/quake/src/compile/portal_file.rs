//! The `.prt` file: the portals between clusters, for a vis program. A cluster is a leaf of the
//! structure, which detail may divide further.

use std::fmt::Write;

use drova_formats::quake::bsp::Format;
use drova_tree::solids::{self, Portal};
use drova_tree::{Child, NodeId};
use rustc_hash::FxHashMap;

use super::BuiltHull;
use super::medium::{Fill, Layer};

pub(super) fn write(BuiltHull { body, tree, .. }: &BuiltHull, format: Format) -> String {
    let is_cell =
        |node: NodeId| tree.pieces_at(Child::Node(node)).iter().all(|face| face.is_detail);
    // For each cluster, how many of its leaves are stored. Only those that let sight through are numbered.
    let (mut sizes, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut current: Option<(Child, usize, bool)> = None;
    for (child, depth) in tree.descend() {
        current = current.filter(|&(_, top, _)| depth > top);
        if current.is_none() && !matches!(child, Child::Node(node) if !is_cell(node)) {
            current = Some((child, depth, false));
        }
        if let (Child::Leaf(leaf), Some((cell, _, is_listed))) = (child, &mut current)
            && tree[leaf].label.fill().contents() != Fill::Solid.contents()
        {
            if !std::mem::replace(is_listed, true) {
                numbers.extend((!tree[leaf].label.seals()).then_some((*cell, sizes.len())));
                sizes.push(0);
            }
            *sizes.last_mut().expect("the cluster is listed") += 1_usize;
        }
    }

    let is_open = |cell| !matches!(cell, Child::Leaf(leaf) if tree[leaf].label.seals());
    let (mut lines, mut count) = (String::new(), 0);
    for Portal { winding, cells } in
        solids::portals(tree, &body.planes, body.fence(), is_cell, is_open)
    {
        let [Some(front), Some(back)] = cells.map(|cell| numbers.get(&cell?)) else { continue };
        let is_mist = |mut cell| loop {
            match cell {
                Child::Node(node) => cell = tree[node].children[0],
                Child::Leaf(leaf) => break tree[leaf].label.layer(Layer::Structure) == Fill::Mist,
            }
        };
        if cells[0].map(is_mist) != cells[1].map(is_mist) {
            continue;
        }
        // Vis takes the plane from the first three points, which a sliver would make nonsense of.
        if winding.area() > 0.01 {
            count += 1;
            _ = write!(lines, "{} {front} {back}", winding.points().len());
            for [x, y, z] in winding
                .points()
                .iter()
                .rev()
                .map(|point| point.to_array().map(|at| (at * 1e6).round() / 1e6 + 0.0))
            {
                _ = write!(lines, " ({x} {y} {z})");
            }
            lines.push('\n');
        }
    }
    let (clusters, leaves) = (sizes.len(), sizes.iter().sum::<usize>());
    if format == Format::Bsp30 {
        let sizes: String = sizes.iter().map(|size| format!("{size}\n")).collect();
        return format!("{clusters}\n{count}\n{sizes}{lines}");
    }
    if clusters == leaves {
        return format!("PRT1\n{leaves}\n{count}\n{lines}");
    }
    let mut next = 0..leaves;
    for size in sizes {
        next.by_ref().take(size).for_each(|leaf| _ = write!(lines, "{leaf} "));
        lines += "-1\n";
    }
    format!("PRT2\n{leaves}\n{clusters}\n{count}\n{lines}")
}
