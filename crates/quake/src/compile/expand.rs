//! Clipping hulls: each brush grown by a mover's box, so that the mover can be traced as a point.

use drova_formats::quake::bsp::Format;
use drova_geom::{DVec3, GridPlane, IVec3, edges};

use super::brush::{Body, Brush, Facet, Finish, Role};
use super::medium::{Fill, Layer};
use super::{ClipType, Options};

/// A bevel must have the whole brush behind it, to within this.
const TOUCH: f64 = 1e-4;

/// A slope can be walked if its normal rises more than this.
const WALKABLE: f64 = 0.7;

/// The low and high corners of the box of hulls 1 and up.
pub(super) fn mover(format: Format, hull: usize) -> [IVec3; 2] {
    let [half, low, high] = match format {
        Format::Bsp30 => [[16, -36, 36], [32, -32, 32], [16, -18, 18]][hull - 1],
        _ => [[16, -24, 32], [32, -24, 64]][hull - 1],
    };
    [IVec3::new(-half, -half, low), IVec3::new(half, half, high)]
}

pub(super) fn for_hull(model: &Body, format: Format, hull: usize, options: &Options) -> Body {
    let mut body = match hull {
        0 => model.clone(),
        _ if options.omit_hulls.contains(&hull) => Body::new(),
        _ => grow(model, mover(format, hull), hull, options),
    };
    body.close();
    body
}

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

fn grow(model: &Body, mover: [IVec3; 2], hull: usize, options: &Options) -> Body {
    let mut body = Body::new();
    let reach = |normal| reach(normal, mover, options.clip_type);
    let bevels_edges = !matches!(options.clip_type, ClipType::Smallest | ClipType::Legacy);
    let moved = |plane: GridPlane| plane.moved(reach(plane.normal().as_dvec3()));
    let blockers = || model.brushes.iter().filter(|brush| brush.role.blocks >> hull & 1 == 1);
    // Exact planes go in first, so that bevels are welded to them and not the other way round.
    let own_side = |facet: &Facet| {
        let plane = model.planes.exact(facet.winding.plane()).facing(facet.outside);
        body.planes.add(if facet.finish == Finish::Bevel { plane } else { moved(plane) })
    };
    let own_sides: Vec<_> = blockers().flat_map(|brush| &brush.facets).map(own_side).collect();
    let (mut own_sides, mut sides) = (own_sides.into_iter(), Vec::new());
    let hidden = |(plane, outside)| (plane, outside, Finish::Hidden);
    for brush in blockers() {
        sides.clear();
        sides.extend(own_sides.by_ref().take(brush.facets.len()).map(hidden));
        let normals = brush.facets.iter().map(|facet| facet.plane(&model.planes).normal).collect();
        for (point, normal) in bevels(brush, normals, bevels_edges) {
            sides.push(hidden(body.planes.add_near(point + reach(normal).as_dvec3(), normal)));
        }
        // Sky stops no mover, but it still seals.
        let is_open = options.no_sky_clip && brush.role.fill == Fill::Sky;
        let fill = if is_open { Fill::Sky } else { Fill::Solid };
        body.brushes
            .extend(body.shape(&sides, Role { layer: Layer::Structure, fill, ..brush.role }));
    }
    body
}

/// A point and the normal of each plane, beyond its own, at which a box can touch a brush: those
/// square to an axis, and those along an axis and an edge.
fn bevels(brush: &Brush, mut normals: Vec<DVec3>, with_edges: bool) -> Vec<(DVec3, DVec3)> {
    let mut found = Vec::new();
    let mut offer = |point: DVec3, normal: DVec3| {
        if normals.iter().all(|known| !known.abs_diff_eq(normal, 1e-5))
            && brush.corners().all(|corner| normal.dot(corner - point) < TOUCH)
        {
            normals.push(normal);
            found.push((point, normal));
        }
    };
    for axis in DVec3::AXES {
        offer(brush.bounds.max, axis);
        offer(brush.bounds.min, -axis);
    }
    for points in brush.facets.iter().filter(|_| with_edges).map(|facet| facet.winding.points()) {
        for (from, to) in edges(points) {
            let across = DVec3::AXES.into_iter().map(|axis| (to - from).cross(axis));
            across
                .filter(|normal| {
                    normal.length() > 1e-2
                        && normal.abs().max_element() < normal.abs().element_sum()
                })
                .flat_map(|normal| [normal, -normal])
                .for_each(|normal| offer(from, normal.normalize()));
        }
    }
    found
}
