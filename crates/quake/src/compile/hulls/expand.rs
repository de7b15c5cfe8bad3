//! Each brush grown by a mover's box, so that the mover can be traced as a point.

use drova_geom::{DVec3, GridPlane, IVec3};
use drova_report::Cancelled;

use crate::compile::{Brush, BrushSet, BrushSide, ClipType, Job, SideKind};
use crate::map::role::Role;
use crate::{BrushContents, DetailLevel};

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
    let (drawn, options, mut brush_set) =
        (&job.source.models[model].brush_set, job.options, BrushSet::new());
    let mover = job.game.clip_hulls[hull - 1].map(IVec3::from);
    let reach = |normal| reach(normal, mover, options.clip_type);
    let bevels_edges = !matches!(options.clip_type, ClipType::Smallest | ClipType::Legacy);
    let moved = |plane: GridPlane| plane.moved(reach(plane.normal().as_dvec3()));
    let blockers = || drawn.brushes.iter().filter(|brush| brush.role.clip_hulls >> hull & 1 == 1);
    // Exact planes go in first, so that bevels are welded to them and not the other way round.
    let add_side = |side: &BrushSide| {
        let plane = drawn.planes.exact(side.winding.plane()).facing(side.outside);
        brush_set.planes.add(if side.kind == SideKind::Bevel { plane } else { moved(plane) })
    };
    let moved_sides: Vec<_> = blockers().flat_map(|brush| &brush.sides).map(add_side).collect();
    let (mut moved_sides, mut sides) = (moved_sides.into_iter(), Vec::new());
    let hidden = |(plane, outside)| (plane, outside, SideKind::Hidden);
    for brush in blockers() {
        job.silent.check()?;
        sides.clear();
        sides.extend(moved_sides.by_ref().take(brush.sides.len()).map(hidden));
        let normals = brush.sides.iter().map(|side| side.plane(&drawn.planes).normal).collect();
        for (point, normal) in bevels(brush, normals, bevels_edges) {
            sides.push(hidden(brush_set.planes.add_near(point + reach(normal).as_dvec3(), normal)));
        }
        // Sky stops no mover, but it still seals.
        let is_open = options.no_sky_clip && brush.role.contents == BrushContents::Sky;
        let contents = if is_open { BrushContents::Sky } else { BrushContents::Solid };
        let role = Role { detail: DetailLevel::Structural, contents, ..brush.role };
        brush_set.brushes.extend(brush_set.shape(&sides, role));
    }
    Ok(brush_set)
}

/// Those of a brush whose sides have these normals.
pub(crate) fn bevels(brush: &Brush, normals: Vec<DVec3>, with_edges: bool) -> Vec<(DVec3, DVec3)> {
    let outlines = brush.sides.iter().map(|side| side.winding.points());
    crate::bevels::of(outlines, brush.bounds, normals, with_edges)
}
