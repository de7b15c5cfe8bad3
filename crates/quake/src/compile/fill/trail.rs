//! The way out of a level that leaks.

use drova_geom::DVec3;

use super::flood::Flood;
use super::{cover, gap};
use crate::compile::{CsgFace, Job};
use crate::{Error, Gap, Leak};

pub(super) fn explain(job: Job<'_>, flood: &Flood<'_>, faces: &[CsgFace]) -> Result<Leak, Error> {
    let (occupants, way_out) = (&job.source.occupants, flood.ways_out());
    let placed = occupants.iter().zip(&flood.seeds).filter_map(|(who, &leaf)| Some((who, leaf?)));
    let (mut leaking, sealed): (Vec<_>, Vec<_>) =
        placed.partition(|&(_, leaf)| way_out[leaf].is_some());
    leaking.sort_by_key(|(occupant, _)| !occupant.is_player());
    // Indoors, nearly every way that one looks ends at a wall, and none does if the rest is sealed.
    let most_escapes = if sealed.is_empty() { 2 } else { 0 };
    let (indoors, strays): (Vec<_>, Vec<_>) = leaking.into_iter().partition(|(occupant, _)| {
        let ways = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let escapes = ways.filter(|&way| flood.tree.first_hit(occupant.origin, way).is_none());
        escapes.count() <= most_escapes
    });
    let Some(&(occupant, leaf)) = indoors.first().or(strays.first()) else {
        return Ok(Leak { trail: Vec::new(), gap: None, entity: None, cover: None });
    };

    let (mut path, mut passed, mut here) = (Vec::new(), Vec::new(), leaf);
    while let Some(portal) = way_out[here].filter(|_| here != flood.void()) {
        path.push(portal);
        passed.push(here);
        here = flood.across(portal, here);
    }
    let steps = path.iter().map(|&portal| flood.portals[portal].0.centre());
    let trail: Vec<_> = [occupant.origin].into_iter().chain(steps).collect();
    let detail = cover::sealing_detail(job, flood.brush_set, faces, &trail)?;
    // From all the entities indoors, or a narrow door between two of them would be blamed. Nor is
    // the hole on this side of the detail that was meant to seal it.
    let mut leaves: Vec<_> = indoors.iter().map(|&(_, leaf)| leaf).collect();
    let entities = leaves.len();
    leaves.extend(detail.iter().flat_map(|&(_, leg)| &passed[..=leg]));
    let mut counts = vec![leaves.len(), entities, entities.min(1)];
    counts.dedup();
    let hole =
        counts.into_iter().find_map(|count| gap::find(flood, &leaves[..count], &path, job.silent));
    let gap = hole.as_ref().map(|hole| gap::measure(flood.brush_set, hole));
    let over_hole = || cover::of_hole(job.source, hole.as_ref()?, gap.as_ref()?.position);
    let cover = detail.map(|(cover, _)| cover).or_else(over_hole);
    let gap = gap.map(|gap| Gap { cover: cover.as_ref().map(|cover| cover.line), ..gap });
    Ok(Leak { trail, gap, entity: Some((occupant.class.clone(), occupant.line)), cover })
}
