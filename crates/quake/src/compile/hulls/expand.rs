//! Each brush grown by a mover's box, so that the mover can be traced as a point.

use drova_geom::{DVec3, GridPlane, IVec3, edges};
use drova_report::Cancelled;

use crate::compile::brush::{Brush, BrushSet, BrushSide, SideKind};
use crate::compile::job::Job;
use crate::compile::options::ClipType;
use crate::contents::{BrushContents, DetailLevel};
use crate::map::role::Role;
use crate::tolerance::{BEVEL_OVERHANG, LEAST_BEVEL_EDGE, SAME_BEVEL};

/// A slope can be walked if its normal rises more than this.
const WALKABLE: f64 = 0.7;

/// How far a plane that faces this way is moved.
fn reach(normal: DVec3, [low, high]: [IVec3; 2], clip_type: ClipType) -> IVec3 {
    let corner = -IVec3::select(normal.cmpgt(DVec3::ZERO), low, high);
    match clip_type {
        ClipType::Precise if normal.normalize().z > WALKABLE => corner * IVec3::Z,
        ClipType::Normalized | ClipType::Legacy => {
            (corner.as_dvec3() * normal.normalize().abs()).round().as_ivec3()
        }
        _ => corner,
    }
}

pub(super) fn grow(job: Job<'_>, model: usize, hull: usize) -> Result<BrushSet, Cancelled> {
    let (model, options, mut set) = (&job.source.models[model].set, job.options, BrushSet::new());
    let mover = job.game.clip_hulls[hull - 1].map(IVec3::from);
    let reach = |normal| reach(normal, mover, options.clip_type);
    let bevels_edges = !matches!(options.clip_type, ClipType::Smallest | ClipType::Legacy);
    let moved = |plane: GridPlane| plane.moved(reach(plane.normal().as_dvec3()));
    let blockers = || model.brushes.iter().filter(|brush| brush.role.clip_hulls >> hull & 1 == 1);
    // Exact planes go in first, so that bevels are welded to them and not the other way round.
    let own_side = |brush_side: &BrushSide| {
        let plane = model.planes.exact(brush_side.winding.plane()).facing(brush_side.outside);
        set.planes.add(if brush_side.kind == SideKind::Bevel { plane } else { moved(plane) })
    };
    let own_sides: Vec<_> = blockers().flat_map(|brush| &brush.sides).map(own_side).collect();
    let (mut own_sides, mut sides) = (own_sides.into_iter(), Vec::new());
    let hidden = |(plane, outside)| (plane, outside, SideKind::Hidden);
    for brush in blockers() {
        job.silent.check()?;
        sides.clear();
        sides.extend(own_sides.by_ref().take(brush.sides.len()).map(hidden));
        let normals =
            brush.sides.iter().map(|brush_side| brush_side.plane(&model.planes).normal).collect();
        for (point, normal) in bevels(brush, normals, bevels_edges) {
            sides.push(hidden(set.planes.add_near(point + reach(normal).as_dvec3(), normal)));
        }
        // Sky stops no mover, but it still seals.
        let is_open = options.no_sky_clip && brush.role.contents == BrushContents::Sky;
        let contents = if is_open { BrushContents::Sky } else { BrushContents::Solid };
        set.brushes.extend(
            set.shape(&sides, Role { detail: DetailLevel::Structural, contents, ..brush.role }),
        );
    }
    Ok(set)
}

/// A point and the normal of each plane, beyond its own, at which a box can touch a brush: those
/// square to an axis, and those along an axis and an edge.
fn bevels(brush: &Brush, mut normals: Vec<DVec3>, with_edges: bool) -> Vec<(DVec3, DVec3)> {
    let mut found = Vec::new();
    let mut offer = |point: DVec3, normal: DVec3| {
        if normals.iter().all(|known| !known.abs_diff_eq(normal, SAME_BEVEL))
            && brush.corners().all(|corner| normal.dot(corner - point) < BEVEL_OVERHANG)
        {
            normals.push(normal);
            found.push((point, normal));
        }
    };
    for axis in DVec3::AXES {
        offer(brush.bounds.max, axis);
        offer(brush.bounds.min, -axis);
    }
    for points in
        brush.sides.iter().filter(|_| with_edges).map(|brush_side| brush_side.winding.points())
    {
        for (from, to) in edges(points) {
            let across = DVec3::AXES.into_iter().map(|axis| (to - from).cross(axis));
            across
                .filter(|normal| {
                    normal.length() > LEAST_BEVEL_EDGE
                        && normal.abs().max_element() < normal.abs().element_sum()
                })
                .flat_map(|normal| [normal, -normal])
                .for_each(|normal| offer(from, normal.normalize()));
        }
    }
    found
}
