//! The hole behind a leak. It is the least area that parts the entities from the void: a minimum
//! cut of the portals.

use drova_geom::{DVec3, edges};
use drova_report::Progress;
use drova_tree::solids::Winding;

use super::flood::Flood;
use crate::compile::{Brush, BrushSet};
use crate::tolerance::{GAP_BORDER, GAP_SEAM, LEAST_FLOW, PARALLEL, WELDED_NORMAL};
use crate::{DetailLevel, Gap};

/// The part of the minimum cut that `path` crosses, by Edmonds and Karp's method, its largest
/// portal first. There is none if the cut reaches the outer planes, or if the job is cancelled.
pub(super) fn find<'a>(
    flood: &'a Flood<'_>,
    leaves: &[usize],
    path: &[usize],
    progress: Progress<'_>,
) -> Option<Vec<&'a Winding>> {
    let (portals, winding) = (0..flood.portals.len(), |portal: usize| &flood.portals[portal].0);
    // What more each portal can carry from its front, and from its back.
    let capacity = |portal| winding(portal).area() * f64::from(!flood.is_shut[portal]);
    let mut room: Vec<_> = portals.clone().map(|portal| [capacity(portal); 2]).collect();
    let end = |portal: usize, from: usize| usize::from(flood.portals[portal].1[0] != from);
    let inside = loop {
        progress.check().ok()?;
        let spare = |portal: usize, from| room[portal][end(portal, from)];
        let reached =
            flood.spread(leaves.to_vec(), |portal, from| spare(portal, from) > LEAST_FLOW);
        let step_back = |to: usize| {
            let portal = reached[to].filter(|&portal| portal != usize::MAX)?;
            Some((portal, flood.across(portal, to)))
        };
        let steps = std::iter::successors(step_back(flood.void()), |&(_, from)| step_back(from));
        let steps: Vec<_> = steps.collect();
        let flow = steps.iter().map(|&(portal, from)| spare(portal, from)).reduce(f64::min);
        let Some(flow) = flow else { break reached };
        for (portal, from) in steps {
            room[portal][end(portal, from)] -= flow;
            room[portal][1 - end(portal, from)] += flow;
        }
    };
    let is_cut = |&portal: &usize| {
        let [front, back] = flood.portals[portal].1.map(|end| inside[end].is_some());
        front != back && !flood.is_shut[portal]
    };
    let crossed = path.iter().copied().find(is_cut)?;
    if portals.clone().filter(is_cut).any(|portal| flood.portals[portal].1.contains(&flood.void()))
    {
        return None;
    }
    let mut rest: Vec<_> = portals.filter(|at| is_cut(at) && *at != crossed).map(winding).collect();
    let (mut hole, mut region) = (vec![winding(crossed)], winding(crossed).bounds());
    while let Some(at) =
        rest.iter().position(|part| part.bounds().grown(GAP_BORDER).touches(&region))
    {
        region = region.union(rest[at].bounds());
        hole.push(rest.swap_remove(at));
    }
    hole.sort_by(|a, b| b.area().total_cmp(&a.area()));
    Some(hole)
}

/// How far a line through `point` stays within flat parts that face along `normal`.
fn chord(parts: &[&Winding], normal: DVec3, point: DVec3, way: DVec3) -> f64 {
    let stretch = |part: &&Winding| {
        edges(part.points()).try_fold((f64::MIN, f64::MAX), |(low, high), (from, to)| {
            let inwards = normal.cross(to - from).normalize_or_zero();
            let (depth, rate) = (inwards.dot(point - from) + GAP_SEAM, inwards.dot(way));
            match rate {
                _ if rate >= PARALLEL => Some((low.max(-depth / rate), high)),
                _ if rate < -PARALLEL => Some((low, high.min(-depth / rate))),
                _ => (depth >= 0.0).then_some((low, high)),
            }
        })
    };
    let mut rest: Vec<_> =
        parts.iter().filter_map(stretch).filter(|(low, high)| low <= high).collect();
    let mut whole = (0.0, 0.0);
    while let Some(at) = rest.iter().position(|&(low, high)| low <= whole.1 && high >= whole.0) {
        let (low, high) = rest.swap_remove(at);
        whole = (low.min(whole.0), high.max(whole.1));
    }
    whole.1 - whole.0
}

pub(super) fn measure(world: &BrushSet, hole: &[&Winding]) -> Gap {
    // In a map that is off the grid, the brushes of one wall each have a plane of their own.
    let plane = world.planes.unit(hole[0].plane());
    let is_flat = |part: &&Winding| {
        world.planes.unit(part.plane()).normal.abs_diff_eq(plane.normal, WELDED_NORMAL)
            && plane.height(part.centre()).abs() < GAP_BORDER
    };
    let (flat, normal) = (Vec::from_iter(hole.iter().copied().filter(is_flat)), plane.normal);
    let width_at = |point| {
        let borders = flat.iter().flat_map(|part| edges(part.points()));
        let ways = borders.filter_map(|(from, to)| normal.cross(to - from).try_normalize());
        ways.map(|way| chord(&flat, normal, point, way)).fold(f64::INFINITY, f64::min)
    };
    let area: f64 = flat.iter().map(|part| part.area()).sum();
    let middle = flat.iter().map(|part| part.centre() * part.area()).sum::<DVec3>() / area;
    let position = if width_at(middle) > 0.0 { middle } else { hole[0].centre() };

    let borders = |brush: &&Brush| {
        let is_near = |&corner: &DVec3| {
            brush.bounds.grown(GAP_BORDER).contains(corner)
                && brush.height(&world.planes, corner) < GAP_BORDER
        };
        brush.role.seals_at(DetailLevel::Structural)
            && hole.iter().flat_map(|part| part.points()).any(is_near)
    };
    let around = world.brushes.iter().filter(borders);
    let round = |value: f64| (value * 1000.0).round() / 1000.0;
    Gap {
        position: position.map(round),
        width: round(width_at(position)),
        lines: around.map(|brush| brush.role.line).collect(),
        cover: None,
    }
}
