//! Each face against the sides of brushes that it lies on.

use drova_formats::quake::{Bsp, Miptex};
use drova_geom::{DVec3, DVec4};
use drova_report::{Code, Diagnostic};

use super::authored::{Brush, Side};
use super::fault::fault;
use super::source::ModelSource;
use crate::Contents;
use crate::face_index::Face;
use crate::texture_names::{is_sky, stands_for};
use crate::tolerance::{SLIVER, TEXEL_SLACK};

/// A corner is tried this share of the way to the middle of its face.
const INSET: f64 = 0.1;

pub(super) fn check(bsp: &Bsp, face: &Face, source: &ModelSource) -> Option<Diagnostic> {
    if !face.outline.is_wider_than(SLIVER) {
        return None;
    }
    let (normal, centre) = (face.plane.normal, face.outline.centre());
    let sides_at = |point| {
        let sides = source.sides_at(point, normal);
        sides.filter(|(brush, side)| brush.is_mirrored || side.plane.normal.dot(normal) > 0.0)
    };
    let corners = face.outline.corners().map(|corner| corner.lerp(centre, INSET));
    let Some(point) = corners.chain([centre]).find(|&point| sides_at(point).next().is_none())
    else {
        return wrongly_textured(bsp, face, source.origin, sides_at(centre));
    };
    Some(fault(Code::StrayFace, point, format!("face {} is on no side of a brush", face.number)))
}

/// Where sides coincide, any of them may be the one that is drawn.
fn wrongly_textured<'a>(
    bsp: &Bsp,
    Face { number, outline, .. }: &Face,
    origin: DVec3,
    sides: impl Iterator<Item = (&'a Brush, &'a Side)>,
) -> Option<Diagnostic> {
    let info = bsp.texinfo[bsp.faces[*number].texinfo];
    let name = bsp.textures.get(info.texture).map_or(&[][..], Miptex::name);
    let texel = |axis: [f32; 4], at: DVec3| DVec4::from(axis.map(f64::from)).dot(at.extend(1.0));
    let is_aligned = |(meant, built)| {
        let error = |at| (texel(meant, at + origin) - texel(built, at)).abs();
        outline.corners().all(|at| error(at) <= TEXEL_SLACK)
    };
    let is_meant =
        |axes: Option<[[f32; 4]; 2]>| axes.into_iter().flatten().zip(info.axes).all(is_aligned);
    let mut nearest = None;
    for (brush, side) in sides {
        // A compiler that cannot find a texture may leave out its name.
        let is_named = name.is_empty() || stands_for(name, &side.texture);
        // Engines project the sky for themselves, and compilers put it on any side of its brush.
        let is_sky = brush.contents == Contents::Sky && (is_named || is_sky(name));
        if is_sky || is_named && side.axes.into_iter().any(is_meant) {
            return None;
        }
        nearest = nearest.max(Some((is_named, side.line)));
    }
    let (is_named, line) = nearest?;
    let how =
        if is_named { "is aligned otherwise than on this side" } else { "is not this side's" };
    let message = format!("the texture `{}` of face {number} {how}", name.escape_ascii());
    Some(fault(Code::Texture, outline.centre(), message).on_line(line))
}
