//! The clusters of the world, which are the leaves of its structure, and the portals between them.

use drova_formats::quake::portals::{Portal, Portals};
use drova_geom::BoxTree;
use drova_report::Progress;
use drova_tree::solids;
use drova_tree::{BuildError, Child, NodeId};
use rustc_hash::FxHashMap;

use super::brush::{Brush, Facet, Finish};
use super::hulls::BuiltHull;
use super::medium::{Fill, Layer};
use super::merge::SNAP;
use super::source::Source;
use crate::Liquids;

/// Other vis programs take a portal's plane from its first three corners, which a smaller one
/// would make nonsense of.
const LEAST_AREA: f64 = 0.001;

pub(super) fn portals(
    BuiltHull { body, tree }: &BuiltHull,
    source: &Source,
    liquids: Liquids,
) -> Result<Portals, BuildError> {
    let is_cell =
        |node: NodeId| tree.pieces_at(Child::Node(node)).iter().all(|face| face.is_detail);
    // A cell is numbered unless it is all rock or detail.
    let (mut found, mut numbers) = (Portals::default(), FxHashMap::default());
    let mut current: Option<(Child, usize)> = None;
    for (child, depth) in tree.descend() {
        current = current.filter(|&(_, top)| depth > top);
        if current.is_none() && !matches!(child, Child::Node(node) if !is_cell(node)) {
            current = Some((child, depth));
        }
        let (Child::Leaf(leaf), Some((cell, _))) = (child, current) else { continue };
        let medium = tree[leaf].label;
        if medium.fill() != Fill::Solid {
            let next = numbers.len();
            let (number, _) =
                *numbers.entry(cell).or_insert((next, medium.layer(Layer::Structure)));
            found.leaves.extend(medium.fill().has_leaf(source.format).then_some(number));
        }
    }
    // Sight may pass one that is all detail too, if that is glass or a grate.
    let glass = body.brushes.iter().filter(|brush| is_glass(brush, source));
    let glass = BoxTree::new(glass.map(|brush| brush.bounds.grown(SNAP)));

    let first_leaf = |mut child| loop {
        match child {
            Child::Node(node) => child = tree[node].children[0],
            Child::Leaf(leaf) => break leaf,
        }
    };
    let is_open = |cell| !matches!(cell, Child::Leaf(leaf) if tree[leaf].label.seals());
    let conducts = |fills: [Fill; 2]| {
        fills[0] == fills[1] || liquids == Liquids::Clear && !fills.contains(&Fill::Mist)
    };
    for solids::Portal { winding, cells } in
        solids::portals(tree, &body.planes, body.fence(), is_cell, is_open, Progress::default())?
    {
        let [Some(front), Some(back)] = cells else { continue };
        for cell in [front, back] {
            if !numbers.contains_key(&cell) && glass.touching(winding.bounds()).next().is_some() {
                let structure = tree[first_leaf(cell)].label.layer(Layer::Structure);
                numbers.insert(cell, (numbers.len(), structure));
            }
        }
        let [Some(front), Some(back)] = [front, back].map(|cell| numbers.get(&cell)) else {
            continue;
        };
        if conducts([front.1, back.1]) && winding.area() > LEAST_AREA {
            // Rounded as the file has them, so that the sets are the same with it and without.
            let corners =
                winding.points().iter().map(|&point| ((point * 1e6).round() / 1e6 + 0.0).into());
            found.portals.push(Portal { corners: corners.collect(), clusters: [front.0, back.0] });
        }
    }
    Ok(Portals { clusters: numbers.len(), ..found })
}

/// Whether a brush is solid detail with a side that is not drawn, or is drawn with holes.
fn is_glass(brush: &Brush, source: &Source) -> bool {
    let is_clear = |facet: &Facet| match facet.finish {
        Finish::Drawn(texinfo) => {
            let texture = source.textures.get(source.paints.texinfo[texinfo as usize].texture);
            texture.is_some_and(|texture| texture.name().starts_with(b"{"))
        }
        _ => true,
    };
    (brush.role.layer, brush.role.fill) == (Layer::Detail, Fill::Solid)
        && brush.facets.iter().any(is_clear)
}
