//! The brush that a mapper took to seal a leak, and which does not.

use drova_geom::{Bounds, DVec3};
use drova_tree::solids::Winding;

use super::flood::Flood;
use crate::compile::read::Model;
use crate::compile::{Brush, BrushSet, CsgFace, Job, MapSource, WORLD};
use crate::map::entities::class;
use crate::tolerance::HAIRLINE;
use crate::{BrushContents, Cover, CoverKind, DetailLevel, Error};

/// Units. A brush may be this far in front of a gap or behind it, as a door is within its frame.
const REACH: f64 = 24.0;

/// A gap's corners are tried this share of the way to its middle.
const INSET: f64 = 0.1;

/// If detail is all that keeps the start of a trail from the void: the detail brush by which the
/// trail gets out, and the leg that enters it.
pub(super) fn sealing_detail(
    job: Job<'_>,
    world: &BrushSet,
    faces: &[CsgFace],
    trail: &[DVec3],
) -> Result<Option<(Cover, usize)>, Error> {
    let is_detail = |brush: &&Brush| {
        brush.role.detail == DetailLevel::Detail && brush.role.seals_at(DetailLevel::Detail)
    };
    let mut crossings = Vec::new();
    for (leg, ends) in trail.windows(2).enumerate() {
        for brush in world.brushes.iter().filter(is_detail) {
            let entry = brush.entry(&world.planes, [ends[0], ends[1]]);
            crossings.extend(entry.map(|share| (leg, share, brush.role.line)));
        }
    }
    if crossings.is_empty() {
        return Ok(None);
    }
    let flood = Flood::of_world(job, world, faces, DetailLevel::Detail)?;
    let void = flood.ways_out();
    let is_enclosed = |point| flood.open_leaf(point).is_some_and(|leaf| void[leaf].is_none());
    crossings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let way_out = crossings.into_iter().rev().find_map(|(leg, share, line)| {
        let (from, to) = (trail[leg], trail[leg + 1]);
        let position = from.lerp(to, share);
        is_enclosed(position - (to - from).normalize_or_zero() * HAIRLINE)
            .then_some((Cover { kind: CoverKind::Detail, line, position }, leg))
    });
    Ok(way_out.filter(|_| is_enclosed(trail[0])))
}

/// A brush at `position` in a hole, if with others of its kind it covers the whole hole.
pub(super) fn of_hole(source: &MapSource, hole: &[&Winding], position: DVec3) -> Option<Cover> {
    let world = &source.models[WORLD].brush_set;
    let probe = |part: &Winding, point: DVec3| {
        let way = world.planes.unit(part.plane()).normal * REACH;
        [point - way, point + way]
    };
    let probes = hole.iter().flat_map(|&part| {
        part.points().iter().map(move |corner| probe(part, corner.lerp(part.centre(), INSET)))
    });
    let probes: Vec<_> = probes.collect();
    let region = Bounds::around(probes.iter().flatten().copied());
    let mut near = Vec::new();
    for (number, model) in source.models.iter().enumerate() {
        let region = Bounds { min: region.min - model.origin, max: region.max - model.origin };
        for brush in model.brush_set.brushes.iter().filter(|brush| brush.bounds.touches(&region)) {
            near.extend(kind_of(source, number, brush).map(|kind| (kind, model, brush)));
        }
    }
    near.sort_by(|a, b| a.0.cmp(&b.0));
    let meets = |(_, model, brush): &(CoverKind, &Model, &Brush), probe: [DVec3; 2]| {
        brush.entry(&model.brush_set.planes, probe.map(|end| end - model.origin)).is_some()
    };
    near.chunk_by(|a, b| a.0 == b.0).find_map(|alike| {
        let (kind, _, brush) = alike.iter().find(|each| meets(each, probe(hole[0], position)))?;
        let is_covered = probes.iter().all(|&probe| alike.iter().any(|each| meets(each, probe)));
        is_covered.then(|| Cover { kind: kind.clone(), line: brush.role.line, position })
    })
}

/// There is none for a brush that seals, or that is only a hint.
fn kind_of(source: &MapSource, model: usize, Brush { role, .. }: &Brush) -> Option<CoverKind> {
    if model != WORLD {
        let owner = source.entities.iter().find(|entity| entity.model() == Some(model))?;
        return Some(CoverKind::Entity(class(owner)));
    }
    match role.contents {
        BrushContents::Empty => (role.clip_hulls != 0).then_some(CoverKind::Clip),
        BrushContents::VisBlocker => Some(CoverKind::Entity("func_illusionary_visblocker".into())),
        contents if contents.is_liquid() => Some(CoverKind::Liquid),
        _ => (role.detail != DetailLevel::Structural).then_some(CoverKind::Detail),
    }
}
