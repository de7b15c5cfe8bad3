//! What a renderer needs of each face: a flat, convex outline, on its node and inside its boxes.

use drova_formats::quake::Bsp;
use drova_geom::{Bounds, DVec3, area_vector, edges};
use drova_report::{Code, Diagnostic, Limit};

use super::fault::fault;
use crate::face_index::{Face, Faces};
use crate::records::{bounds, nodes_of, plane};
use crate::tolerance::{BOX_SLACK, SLACK, SLIVER};
use crate::{Game, limits};

/// The most texels across a lit face in the original engines.
const EXTENT: usize = 256;

pub(super) fn misshapen(bsp: &Bsp, face: &Face) -> Option<Diagnostic> {
    let Face { number, plane, outline, .. } = face;
    let surfedges = &bsp.surfedges[bsp.faces[*number].edges.clone()];
    let end = |edge: i32| bsp.edges[edge.unsigned_abs() as usize][usize::from(edge >= 0)];
    let ends = surfedges.iter().map(|&edge| DVec3::from(bsp.vertices[end(edge)].map(f64::from)));
    let mut joints = ends.zip(edges(&outline.0));
    let mut turns = edges(&outline.0).zip(outline.corners().cycle().skip(2));
    let is_dent = |((before, corner), after): ((DVec3, DVec3), DVec3)| {
        (corner - before).cross(after - before).dot(plane.normal) > SLACK * before.distance(after)
    };
    let how = if surfedges.len() < 3 {
        "has fewer than three edges"
    } else if joints.any(|(end, (_, next))| !end.abs_diff_eq(next, SLIVER)) {
        "has edges that do not join up"
    } else if outline.corners().any(|corner| plane.height(corner).abs() > SLACK) {
        "has a corner off its plane"
    } else if area_vector(&outline.0).dot(plane.normal) > 0.0 && outline.is_wider_than(SLIVER) {
        "runs the wrong way round"
    } else if turns.any(is_dent) {
        "is concave"
    } else {
        return None;
    };
    let fault = Diagnostic::error(Code::BadFace, format_args!("face {number} {how}"));
    Some(if surfedges.is_empty() { fault } else { fault.near(outline.centre()) })
}

pub(super) fn oversized(bsp: &Bsp, Face { number, outline, .. }: &Face) -> Option<Diagnostic> {
    let record = &bsp.faces[*number];
    let (extent, is_flagged) =
        (limits::extent(bsp, record), bsp.texinfo[record.texinfo].is_special());
    let (game, limit) =
        (Game::of(bsp.format), Limit::new("edges", record.edges.len(), limits::WARPED_EDGES));
    if limit.is_broken() && limits::is_warped(game, bsp.texture_name(record), is_flagged) {
        let message =
            format!("face {number} is of liquid or sky, and has {limit} in QuakeSpasm and Xash3D");
        return Some(fault(Code::BadFace, outline.centre(), message));
    }
    // Quake's engines light a trigger, even if its compiler has flagged it special.
    if extent <= EXTENT || is_flagged && !limits::is_on_a_page(bsp, record) {
        return None;
    }
    let most = game.limits.extent;
    let (who, limit) = if extent > most {
        ("no engine lights over", most)
    } else {
        ("the original engine lights", EXTENT)
    };
    let message = format!("face {number} is {extent} texels across, and {who} {limit}");
    let fault = fault(Code::Extent, outline.centre(), message);
    Some(if extent > most { fault } else { fault.into_warning() })
}

pub(super) fn outside_model(bsp: &Bsp, faces: &Faces) -> Option<Diagnostic> {
    let stored = bounds(bsp.models[faces.model].bounds).grown(BOX_SLACK);
    faces.all.iter().find_map(|Face { number, outline, .. }| {
        let corner = outline.corners().find(|&corner| !stored.contains(corner))?;
        Some(fault(Code::Bounds, corner, format_args!("face {number} is outside the model's box")))
    })
}

/// A face is drawn when the walk passes its node. In the world, each box on the way must be in view.
pub(super) fn against_nodes(bsp: &Bsp, faces: &Faces) -> Vec<Diagnostic> {
    let first = bsp.models[faces.model].faces.start;
    let (mut found, mut is_listed) = (Vec::new(), vec![false; faces.all.len()]);
    // For each node still to come, the room that the boxes above it leave.
    let mut rooms = vec![Bounds { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY }];
    for number in nodes_of(bsp, faces.model) {
        let (node, mut room) = (&bsp.nodes[number], rooms.pop().expect("its parent left one"));
        let (partition, stored) = (plane(bsp, node.plane), bounds(node.bounds).grown(BOX_SLACK));
        if faces.model == 0 {
            room = Bounds { min: room.min.max(stored.min), max: room.max.min(stored.max) };
        }
        rooms.extend(node.children.iter().filter(|&&child| child >= 0).map(|_| room));
        for listed in node.faces.clone() {
            let Some(face) = faces.all.get(listed.wrapping_sub(first)) else {
                let message =
                    format!("node {number} lists face {listed}, which is another model's");
                found.push(fault(Code::Structure, stored.centre(), message));
                break;
            };
            is_listed[listed - first] = true;
            let is_turned = partition.normal.dot(plane(bsp, bsp.faces[listed].plane).normal) < 0.0;
            found.extend(face.outline.corners().find_map(|corner| {
                let (code, how) = if is_turned || partition.height(corner).abs() > SLACK {
                    (Code::BadFace, "is not on the plane of")
                } else if !room.contains(corner) {
                    (Code::Bounds, "is outside a box at or above")
                } else {
                    return None;
                };
                Some(fault(code, corner, format_args!("face {listed} {how} node {number}")))
            }));
        }
    }
    for (Face { number, outline, .. }, is_listed) in faces.all.iter().zip(is_listed) {
        if !is_listed && !outline.0.is_empty() {
            found.push(fault(
                Code::BadFace,
                outline.centre(),
                format!("face {number} is on no node"),
            ));
        }
    }
    found
}
