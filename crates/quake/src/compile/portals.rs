//! The portal pass: the clusters of the world, which are the leaves of its structure, and the
//! portals between them.

use drova_formats::quake::portals::{Portal, Portals};
use drova_geom::{Bounds, BoxTree, DVec3};
use drova_tree::{Child, NodeId, solids};
use rustc_hash::FxHashMap;

use super::{Brush, BrushSet, BrushSide, Job, MapSource, ModelTree, Seal, SideKind};
use crate::tolerance::{LEAST_PORTAL_AREA, PORTAL_GRID, VERTEX_SNAP};
use crate::{BrushContents, DetailLevel, Error, Liquids};

/// What the portals of the world give.
pub(crate) struct WorldPortals {
    /// For vis, unless the world leaks.
    pub clusters: Option<Portals>,
    /// The box of each leaf.
    pub leaf_bounds: Vec<Bounds<DVec3>>,
}

pub(super) fn between_leaves(
    job: Job<'_>,
    ModelTree { brush_set, tree }: &ModelTree,
) -> Result<Vec<solids::Portal>, Error> {
    let BrushSet { planes, outer_planes, .. } = brush_set;
    Ok(solids::portals(tree, planes, outer_planes, |_| false, |_| true, job.silent)?)
}

pub(super) fn make_portals(
    job: Job<'_>,
    world: &ModelTree,
    leaf_portals: Vec<solids::Portal>,
    seal: &Seal,
) -> Result<WorldPortals, Error> {
    let has_clusters = !matches!(seal, Seal::Leaks(_));
    let clusters = || has_clusters.then(|| clusters(job, world)).transpose();
    let (clusters, leaf_bounds) = rayon::join(clusters, || leaf_bounds(world, leaf_portals));
    Ok(WorldPortals { clusters: clusters?, leaf_bounds })
}

fn leaf_bounds(world: &ModelTree, leaf_portals: Vec<solids::Portal>) -> Vec<Bounds<DVec3>> {
    let mut boxes = vec![Bounds::empty(); world.tree.leaves().len()];
    for portal in leaf_portals {
        let bounds = portal.winding.bounds();
        for cell in portal.cells {
            if let Some(Child::Leaf(leaf)) = cell {
                boxes[leaf.index()] = boxes[leaf.index()].union(bounds);
            }
        }
    }
    boxes
}

fn clusters(job: Job<'_>, ModelTree { brush_set, tree }: &ModelTree) -> Result<Portals, Error> {
    let (source, liquids) = (job.source, job.options.liquids.unwrap_or(job.game.liquids));
    let is_cell =
        |node: NodeId| tree.pieces_at(Child::Node(node)).iter().all(|face| face.is_detail);
    // A cell is numbered unless it is all solid or detail.
    let (mut found, mut numbers) = (Portals::default(), FxHashMap::default());
    let mut current: Option<(Child, usize)> = None;
    for (child, depth) in tree.descend() {
        current = current.filter(|&(_, top)| depth > top);
        if current.is_none() && !matches!(child, Child::Node(node) if !is_cell(node)) {
            current = Some((child, depth));
        }
        let (Child::Leaf(leaf), Some((cell, _))) = (child, current) else { continue };
        let contents = tree[leaf].label;
        if contents.visible() != BrushContents::Solid {
            let next = numbers.len();
            let (number, _) =
                *numbers.entry(cell).or_insert((next, contents.at(DetailLevel::Structural)));
            found.leaves.extend(job.game.has_leaf(contents.visible()).then_some(number));
        }
    }
    // Sight may also pass a cell that is all detail, if that is glass or a grate.
    let glass = glass(source, brush_set);

    let first_leaf = |mut child| loop {
        match child {
            Child::Node(node) => child = tree[node].children[0],
            Child::Leaf(leaf) => break leaf,
        }
    };
    let is_open = |cell| !matches!(cell, Child::Leaf(leaf) if tree[leaf].label.seals());
    let lets_sight_through = |both: [BrushContents; 2]| {
        both[0] == both[1]
            || liquids == Liquids::Clear && !both.contains(&BrushContents::VisBlocker)
    };
    let (planes, outer) = (&brush_set.planes, &brush_set.outer_planes);
    for portal in solids::portals(tree, planes, outer, is_cell, is_open, job.silent)? {
        let solids::Portal { winding, cells: [Some(front), Some(back)] } = portal else { continue };
        for cell in [front, back] {
            if !numbers.contains_key(&cell) && glass.touching(winding.bounds()).next().is_some() {
                let structure = tree[first_leaf(cell)].label.at(DetailLevel::Structural);
                numbers.insert(cell, (numbers.len(), structure));
            }
        }
        if let [Some(front), Some(back)] = [front, back].map(|cell| numbers.get(&cell))
            && lets_sight_through([front.1, back.1])
            && winding.area() > LEAST_PORTAL_AREA
        {
            let rounded = |at: &DVec3| (at * PORTAL_GRID).round() / PORTAL_GRID + 0.0;
            let corners = winding.points().iter().map(rounded).collect();
            found.portals.push(Portal { corners, clusters: [front.0, back.0] });
        }
    }
    Ok(Portals { clusters: numbers.len(), ..found })
}

/// The boxes of the detail that may be seen through.
pub(super) fn glass(source: &MapSource, brush_set: &BrushSet) -> BoxTree<DVec3> {
    let glass = brush_set.brushes.iter().filter(|brush| is_glass(brush, source));
    BoxTree::new(glass.map(|brush| brush.bounds.grown(VERTEX_SNAP)))
}

/// Whether a brush is solid detail with a side that is not drawn, or is drawn with holes.
fn is_glass(brush: &Brush, source: &MapSource) -> bool {
    let is_clear = |side: &BrushSide| {
        let SideKind::Drawn(texinfo) = side.kind else { return true };
        let texture = source.texinfo.records[texinfo as usize].texture;
        source.textures.stored.get(texture).is_some_and(|texture| texture.name().starts_with(b"{"))
    };
    (brush.role.detail, brush.role.contents) == (DetailLevel::Detail, BrushContents::Solid)
        && brush.sides.iter().any(is_clear)
}
