//! The faces of one model: their shapes, their nodes and boxes, and the sides that they came from.

use drova_formats::quake::Miptex;
use drova_formats::quake::bsp::{Bsp, Format};
use drova_geom::{Bounds, BoxTree, DVec3, DVec4, Plane, Side, edges};
use drova_report::Diagnostic;
use rayon::prelude::*;

use super::cell::{Polygon, SLIVER, heights};
use super::source::Body;
use super::structure::{nodes_of, unpack};
use super::{SLACK, fault};
use crate::compile::intent;
use crate::level::plane;

/// Boxes are stored in whole units, and Quake's models are stored a unit too small.
pub(super) const BOX_SLACK: f64 = 1.0 + SLACK;

/// A texture may be this many texels from where the map puts it.
const TEXEL_SLACK: f64 = 0.5;

/// An edge that is shorter than this, in units, has no direction to speak of once it is rounded.
const SHORT_EDGE: f64 = 1.0;

/// The most texels across a lit face in the original engines, and in any of Quake's.
const EXTENT: usize = 256;
const PORT_EXTENT: usize = 2000;

pub(super) struct Face {
    pub number: usize,
    /// It faces the side that the face is seen from.
    pub plane: Plane<DVec3>,
    /// Clockwise, seen from there.
    pub outline: Polygon,
}

impl Face {
    /// A plane through each edge that faces away from the face, with the ends of that edge.
    fn rims(&self) -> impl Iterator<Item = (Plane<DVec3>, [DVec3; 2])> {
        edges(&self.outline.0).filter_map(|(from, to)| {
            let normal = self.plane.normal.cross(to - from).try_normalize()?;
            Some((Plane::through(from, normal), [from, to]))
        })
    }

    /// The same planes, each moved out until it has the whole face behind it, and then by `margin`.
    pub fn fence(&self, margin: f64) -> impl Iterator<Item = Plane<DVec3>> {
        self.rims().map(move |(rim, _)| Plane {
            offset: rim.offset + heights(rim, self.outline.corners())[1] + margin,
            ..rim
        })
    }
}

pub(super) struct Faces<'a> {
    bsp: &'a Bsp,
    pub model: usize,
    all: Vec<Face>,
    pub bounds: Bounds<DVec3>,
    near: BoxTree<DVec3>,
}

impl<'a> Faces<'a> {
    pub fn of(bsp: &'a Bsp, model: usize) -> Self {
        let face = |number: usize| {
            let own = &bsp.faces[number];
            let outline = Polygon(bsp.corners(own).map(|at| at.map(f64::from).into()).collect());
            let plane = plane(bsp, own.plane).facing(Side::BOTH[usize::from(own.is_back)]);
            Face { number, plane, outline }
        };
        let all: Vec<_> = bsp.models[model].faces.clone().map(face).collect();
        let boxes = all.iter().map(|face| face.outline.bounds().grown(SLACK));
        let bounds = boxes.clone().fold(Bounds::empty(), Bounds::union);
        Self { bsp, model, near: BoxTree::new(boxes), all, bounds }
    }

    /// The faces that a point is on, or within `margin` of the edge of.
    pub fn at(&self, point: DVec3, margin: f64) -> impl Iterator<Item = &Face> {
        self.near.holding(point).map(|at| &self.all[at]).filter(move |face| {
            face.plane.height(point).abs() <= SLACK
                && face.fence(margin).all(|rim| rim.height(point) <= 0.0)
        })
    }

    pub fn check(&self, body: Option<&Body>) -> Vec<Diagnostic> {
        let of_face = |face: &Face| {
            let against = |body| self.stranger(face, body).or_else(|| self.mispainted(face, body));
            self.misshapen(face).or_else(|| body.and_then(against)).or_else(|| self.oversized(face))
        };
        let mut found: Vec<_> = self.all.par_iter().filter_map(of_face).collect();
        found.extend(self.against_nodes());
        let stored = unpack(self.bsp.models[self.model].bounds).grown(BOX_SLACK);
        let outlier = self.all.iter().flat_map(|face| face.outline.corners());
        let outlier = { outlier }.find(|&corner| !stored.contains(corner));
        found.extend(
            outlier.map(|corner| fault("bounds", corner, "a face is outside the model's box")),
        );
        found
    }

    fn misshapen(&self, face: &Face) -> Option<Diagnostic> {
        let (bsp, Face { number, plane, outline }) = (self.bsp, face);
        let surfedges = &bsp.surfedges[bsp.faces[*number].edges.clone()];
        let end = |edge: i32| bsp.edges[edge.unsigned_abs() as usize][usize::from(edge >= 0)];
        let ends = surfedges.iter().map(|&edge| bsp.vertices[end(edge)].map(f64::from).into());
        let is_dent = |(rim, [from, to]): (Plane<DVec3>, [DVec3; 2])| {
            let [_, high] = heights(rim, outline.corners());
            // A rounded end turns a short edge, and with it what is far along its line.
            high > SLACK
                && high * from.distance(to).min(SHORT_EDGE * 64.0) > SLIVER * outline.perimeter()
        };
        let how = if surfedges.len() < 3 {
            "has fewer than three edges"
        } else if !edges(&outline.0)
            .map(|(_, to)| to)
            .zip(ends)
            .all(|(to, end)| to.abs_diff_eq(end, SLIVER))
        {
            "has edges that do not join up"
        } else if outline.corners().any(|corner| plane.height(corner).abs() > SLACK) {
            "has a corner off its plane"
        } else if outline.area().dot(plane.normal) > 0.0 {
            outline.is_wider_than(SLIVER).then_some("runs the wrong way round")?
        } else if outline.is_wider_than(SLIVER) && face.rims().any(is_dent) {
            "is concave"
        } else {
            return None;
        };
        let place = outline.0.first().map_or(self.bounds.centre(), |_| outline.centre());
        Some(fault("bad-face", place, format_args!("face {number} {how}")))
    }

    fn oversized(&self, face: &Face) -> Option<Diagnostic> {
        let (record, number) = (&self.bsp.faces[face.number], face.number);
        let [across, down] = self.bsp.lightmap_extent(record).map(|(_, luxels)| 16 * (luxels - 1));
        let (extent, is_lit) = (across.max(down), self.bsp.texinfo[record.texinfo].flags & 1 == 0);
        let most = if self.bsp.format == Format::Bsp30 { 2 * EXTENT } else { PORT_EXTENT };
        let message = format_args!(
            "face {number} is {extent} texels across, and the original engine lights {EXTENT}"
        );
        let fault =
            (is_lit && extent > EXTENT).then(|| fault("extent", face.outline.centre(), message))?;
        Some(if extent > most { fault } else { fault.into_warning() })
    }

    /// Any part of a face must lie on a side that faces its way, or is seen from inside.
    fn stranger(&self, face: &Face, body: &Body) -> Option<Diagnostic> {
        let centre = face.outline.centre();
        let points = face.outline.corners().map(|corner| corner.lerp(centre, 0.1));
        let point = [centre]
            .into_iter()
            .chain(points)
            .find(|&point| sides_under(face, body, point).next().is_none())?;
        let message = format_args!("face {} is on no side of a brush", face.number);
        face.outline.is_wider_than(SLIVER).then(|| fault("stray-face", point, message))
    }

    /// Where sides coincide, any of them may be the one that is drawn.
    fn mispainted(&self, face: &Face, body: &Body) -> Option<Diagnostic> {
        let (info, centre) =
            (self.bsp.texinfo[self.bsp.faces[face.number].texinfo], face.outline.centre());
        // A compiler that cannot find a texture may leave out its name.
        let name = self.bsp.textures.get(info.texture).map_or(&[][..], Miptex::name);
        let is_named = |side: &&intent::Side| {
            name.is_empty()
                || name
                    .eq_ignore_ascii_case(&side.texture[..side.texture.len().min(Miptex::MAX_NAME)])
        };
        let texel =
            |axis: [f32; 4], point: DVec3| DVec4::from(axis.map(f64::from)).dot(point.extend(1.0));
        let is_aligned = |side: &intent::Side| {
            side.axes.into_iter().flatten().zip(info.axes).all(|(meant, built)| {
                let mut corners = face.outline.corners();
                corners.all(|at| {
                    (texel(meant, at + body.origin) - texel(built, at)).abs() <= TEXEL_SLACK
                })
            })
        };
        let named = || sides_under(face, body, centre).filter(is_named);
        if named().any(is_aligned) || !face.outline.is_wider_than(SLIVER) {
            return None;
        }
        let (side, how) = match named().next() {
            Some(side) => (side, "aligned otherwise than its side's"),
            None => (sides_under(face, body, centre).next()?, "which is not its side's"),
        };
        let message =
            format!("face {} has the texture {}, {how}", face.number, name.escape_ascii());
        Some(fault("texture", centre, message).on_line(side.line))
    }

    /// A face is drawn when the walk passes its node, if the boxes on the way are in view.
    fn against_nodes(&self) -> Vec<Diagnostic> {
        let (bsp, first) = (self.bsp, self.bsp.models[self.model].faces.start);
        let (mut found, mut is_listed) = (Vec::new(), vec![false; self.all.len()]);
        // For each node still to come, the room that the boxes above it leave.
        let mut rooms = vec![Bounds { min: -DVec3::INFINITY, max: DVec3::INFINITY }];
        for number in nodes_of(bsp, self.model) {
            let (node, own) =
                (&bsp.nodes[number], unpack(bsp.nodes[number].bounds).grown(BOX_SLACK));
            let above = rooms.pop().expect("each node has left one for each child");
            let room = Bounds { min: above.min.max(own.min), max: above.max.min(own.max) };
            rooms.extend(node.children.iter().filter(|&&child| child >= 0).map(|_| room));
            for listed in node.faces.clone() {
                let Some(face) = self.all.get(listed.wrapping_sub(first)) else {
                    let message = format!("node {number} lists face {listed} of another model");
                    found.push(fault("structure", own.centre(), message));
                    break;
                };
                is_listed[listed - first] = true;
                let (partition, mut corners) = (plane(bsp, node.plane), face.outline.corners());
                let is_turned =
                    partition.normal.dot(plane(bsp, bsp.faces[listed].plane).normal) < 0.0;
                found.extend(corners.find_map(|corner| {
                    let (code, how) = if is_turned || partition.height(corner).abs() > SLACK {
                        ("bad-face", "is not on the plane of")
                    } else if self.model == 0 && !room.contains(corner) {
                        ("bounds", "is outside a box at or above")
                    } else {
                        return None;
                    };
                    Some(fault(code, corner, format_args!("face {listed} {how} node {number}")))
                }));
            }
        }
        let unlisted = self
            .all
            .iter()
            .zip(is_listed)
            .filter(|(face, is_listed)| !is_listed && face.outline.0.len() > 2);
        found.extend(unlisted.map(|(face, _)| {
            fault(
                "bad-face",
                face.outline.centre(),
                format_args!("face {} is on no node", face.number),
            )
        }));
        found
    }
}

fn sides_under<'a>(
    face: &Face,
    body: &'a Body,
    point: DVec3,
) -> impl Iterator<Item = &'a intent::Side> + use<'a> {
    let normal = face.plane.normal;
    let sides = body.sides_at(point, normal);
    sides
        .filter(move |(brush, side)| {
            brush.is_mirrored || brush.is_mixed || side.plane.normal.dot(normal) > 0.0
        })
        .map(|(_, side)| side)
}
