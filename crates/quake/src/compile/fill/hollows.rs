//! Hollows that detail closes in, and that no entity is in, become solid detail.

use drova_tree::Child;
use drova_tree::solids::Portal;

use super::Seal;
use super::flood::around;
use crate::DetailLevel;
use crate::compile::portals::glass;
use crate::compile::{Job, ModelTree};

/// `portals` are those between the leaves of the world.
pub(crate) fn fill_hollows(job: Job<'_>, world: &mut ModelTree, portals: &[Portal], seal: &Seal) {
    let ModelTree { brush_set, tree } = world;
    let has_detail = brush_set.brushes.iter().any(|brush| brush.role.detail == DetailLevel::Detail);
    if !(job.options.fill_detail && has_detail && matches!(seal, Seal::Sealed(..))) {
        return;
    }
    let is_open: Vec<_> =
        tree.leaves().iter().map(|leaf| !leaf.label.visible().is_opaque()).collect();
    let places = job.source.occupants.iter().flat_map(|occupant| around(occupant.origin));
    let mut pending: Vec<_> = places.map(|place| tree.leaf_at(place).index()).collect();
    if !pending.iter().any(|&leaf| is_open[leaf]) {
        return;
    }
    let (glass, mut neighbours) = (glass(job.source, brush_set), vec![Vec::new(); is_open.len()]);
    for Portal { winding, cells } in portals {
        let [Some(Child::Leaf(front)), Some(Child::Leaf(back))] = cells else { continue };
        let [front, back] = [front.index(), back.index()];
        if is_open[front] && is_open[back] {
            neighbours[front].push(back);
            neighbours[back].push(front);
        } else if is_open[front] != is_open[back]
            && glass.touching(winding.bounds()).next().is_some()
        {
            // What is behind glass is seen, though it cannot be reached.
            pending.extend([front, back]);
        }
    }
    let mut is_hollow = is_open;
    while let Some(leaf) = pending.pop() {
        if std::mem::take(&mut is_hollow[leaf]) {
            pending.append(&mut neighbours[leaf]);
        }
    }
    for (label, _) in tree.labels_mut().zip(is_hollow).filter(|&(_, is_hollow)| is_hollow) {
        *label = label.with_solid_detail();
    }
}
