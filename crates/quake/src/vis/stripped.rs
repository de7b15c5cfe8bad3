//! The leaves of each cluster, for a portal file that `hlvis` has stripped of them.
//!
//! A cluster is a subtree, and they are numbered in the tree's order. So each is a largest subtree
//! that the portals of just one cluster look into.

use drova_formats::quake::Portals;
use drova_formats::quake::bsp::{Bsp, SOLID_LEAF};
use drova_geom::{area_vector, centre};

use crate::records::plane;
use crate::tolerance::{ON_PORTAL_PLANE, SAME_STORED_NORMAL};

/// The clusters whose portals look into a subtree.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    None,
    One(usize),
    Many,
}

/// The file with its leaves, unless it does not fit the tree.
pub(super) fn restore(bsp: &Bsp, file: Portals) -> Option<Portals> {
    let (head, count) = (bsp.models[0].heads[0], bsp.world_leaves());
    let slot =
        |child: i32| usize::try_from(child).unwrap_or_else(|_| bsp.nodes.len() + !child as usize);
    let node = |child: i32| bsp.nodes.get(usize::try_from(child).ok()?);
    let mut claims = vec![Claim::None; bsp.nodes.len() + bsp.leaves.len()];
    let mut has_portal = vec![false; file.clusters];
    for portal in &file.portals {
        let middle = centre(&portal.corners);
        let normal = area_vector(&portal.corners).normalize_or_zero();
        for (cluster, way) in portal.clusters.into_iter().zip([normal, -normal]) {
            has_portal[cluster] = true;
            let below = |&child: &i32| {
                let (node, plane) = node(child).map(|node| (node, plane(bsp, node.plane)))?;
                let (height, rise) = (plane.height(middle), plane.normal.dot(way));
                let is_on = height.abs() < ON_PORTAL_PLANE && rise.abs() > SAME_STORED_NORMAL;
                Some(node.children[usize::from(if is_on { rise } else { height } < 0.0)])
            };
            for child in std::iter::successors(Some(head), below) {
                let claim = &mut claims[slot(child)];
                let is_sole = [Claim::None, Claim::One(cluster)].contains(claim);
                *claim = if is_sole { Claim::One(cluster) } else { Claim::Many };
            }
        }
    }

    let (mut leaves, mut next) = (vec![None; count], 0);
    // Each subtree still to come, and its cluster if that is known.
    let mut pending = vec![(head, None)];
    while let Some((child, known)) = pending.pop() {
        if child == SOLID_LEAF {
            continue;
        }
        let cluster = match (known, claims[slot(child)]) {
            (Some(cluster), _) => Some(cluster),
            (None, Claim::Many) => None,
            (None, Claim::One(cluster)) if cluster >= next => Some(cluster),
            (None, Claim::None) if has_portal.get(next) == Some(&false) => Some(next),
            _ => return None,
        };
        next = cluster.map_or(next, |cluster| cluster + 1);
        match node(child) {
            Some(node) => pending.extend(node.children.map(|child| (child, cluster)).iter().rev()),
            None => *leaves.get_mut(!child as usize - 1)? = cluster,
        }
    }
    Some(Portals { leaves: leaves.into_iter().collect::<Option<_>>()?, ..file })
}
