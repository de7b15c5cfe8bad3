//! A level's stored numbers, as geometry.

use drova_formats::quake::bsp::{Bsp, Face};
use drova_geom::{Bounds, DVec3, DVec4, Plane, Side};

pub(crate) fn bounds(stored: [f32; 6]) -> Bounds<DVec3> {
    let stored = stored.map(f64::from);
    Bounds { min: DVec3::from_slice(&stored), max: DVec3::from_slice(&stored[3..]) }
}

#[inline]
pub(crate) fn plane(bsp: &Bsp, index: usize) -> Plane<DVec3> {
    equation(bsp.planes[index].equation)
}

pub(crate) fn equation(stored: [f32; 4]) -> Plane<DVec3> {
    let equation = DVec4::from(stored.map(f64::from));
    Plane { normal: equation.truncate(), offset: equation.w }
}

/// It faces the way that the face looks.
pub(crate) fn face_plane(bsp: &Bsp, face: &Face) -> Plane<DVec3> {
    plane(bsp, face.plane).facing(Side::BOTH[face.side.min(1)])
}

/// The nodes of a model's hull 0, each after its parent.
#[cfg(feature = "build")]
pub(crate) fn nodes_of(bsp: &Bsp, model: usize) -> impl Iterator<Item = usize> {
    let mut pending = Vec::from_iter(usize::try_from(bsp.models[model].heads[0]));
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(bsp.nodes[node].children.into_iter().flat_map(usize::try_from));
        Some(node)
    })
}
