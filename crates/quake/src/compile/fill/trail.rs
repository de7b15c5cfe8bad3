//! The way out of a level that leaks.

use drova_geom::DVec3;

use super::flood::Flood;
use super::gap;
use crate::Leak;
use crate::compile::{Job, MapSource};

pub(super) fn explain(job: Job<'_>, flood: &Flood<'_>) -> Leak {
    let MapSource { occupants, models, .. } = job.source;
    let way_out = flood.spread([flood.void()], |portal, _| flood.is_wide(portal));
    let placed = occupants.iter().zip(&flood.seeds).filter_map(|(who, &leaf)| Some((who, leaf?)));
    let (mut leaking, sealed): (Vec<_>, Vec<_>) =
        placed.partition(|&(_, leaf)| way_out[leaf].is_some());
    leaking.sort_by_key(|(occupant, _)| !occupant.class.starts_with("info_player"));
    // Indoors, nearly every way that one looks ends at a wall, and none does if the rest is sealed.
    let most_escapes = if sealed.is_empty() { 2 } else { 0 };
    let (indoors, strays): (Vec<_>, Vec<_>) = leaking.into_iter().partition(|(occupant, _)| {
        let ways = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let escapes = ways.filter(|&way| flood.tree.first_hit(occupant.origin, way).is_none());
        escapes.count() <= most_escapes
    });
    let Some(&(occupant, leaf)) = indoors.first().or(strays.first()) else {
        return Leak { trail: Vec::new(), gap: None, entity: None };
    };

    let (mut path, mut here) = (Vec::new(), leaf);
    while let Some(portal) = way_out[here].filter(|_| here != flood.void()) {
        path.push(portal);
        here = flood.across(portal, here);
    }
    let steps = path.iter().map(|&portal| flood.portals[portal].0.centre());
    let trail: Vec<_> = [occupant.origin].into_iter().chain(steps).collect();
    // From all the entities indoors, or a narrow door between two of them would be blamed.
    let leaves: Vec<_> = indoors.iter().map(|&(_, leaf)| leaf).collect();
    let find = |leaves| gap::find(flood, leaves, &path, job.silent);
    let hole = find(&leaves).or_else(|| find(leaves.get(..1)?));
    let gap = hole.map(|hole| gap::measure(flood.brush_set, &hole, &trail, models));
    Leak { trail, gap, entity: Some((occupant.class.clone(), occupant.line)) }
}
