//! A level's stored numbers, as geometry.

use drova_formats::quake::bsp::{Bsp, Face};
use drova_geom::{Bounds, DVec3, DVec4, Plane, Side};

pub(crate) fn point(at: [f32; 3]) -> DVec3 {
    at.map(f64::from).into()
}

pub(crate) fn bounds([a, b, c, d, e, f]: [f32; 6]) -> Bounds<DVec3> {
    Bounds { min: point([a, b, c]), max: point([d, e, f]) }
}

pub(crate) fn plane(bsp: &Bsp, index: usize) -> Plane<DVec3> {
    let equation = DVec4::from(bsp.planes[index].equation.map(f64::from));
    Plane { normal: equation.truncate(), offset: equation.w }
}

/// It faces the way that the face looks.
pub(crate) fn face_plane(bsp: &Bsp, face: &Face) -> Plane<DVec3> {
    plane(bsp, face.plane).facing(Side::BOTH[face.side.min(1)])
}

/// As long as a polygon's area, towards the side from which it runs anticlockwise.
pub(crate) fn area_vector(polygon: &[DVec3]) -> DVec3 {
    let wedge = |edge: &[DVec3]| (edge[0] - polygon[0]).cross(edge[1] - polygon[0]) / 2.0;
    polygon.windows(2).map(wedge).sum()
}
