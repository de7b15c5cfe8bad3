//! Where the side of a brush is, and how its texture lies on it.

use drova_formats::quake::map::{self, MapEntity, Projection};
use drova_geom::DVec3;

use crate::runtime::PLACEHOLDER_SIZE;
use crate::tolerance::{EDGE_ON_TEXTURE, IN_LINE, LEAST_TEXTURE_AREA, PROJECTION_TIE};

/// More texels than this to the unit would subdivide a wall without end.
const MAX_DENSITY: f64 = 256.0;

/// A side's points, anticlockwise, if they are in range and not in a line.
pub(crate) fn points(side: &map::Side<'_>, origin: DVec3) -> Option<[DVec3; 3]> {
    let written @ [a, b, c] = [0, 2, 1].map(|at| DVec3::from(side.points[at]));
    let reach = (b - a).abs().max((c - a).abs()).max_element();
    let is_spread = (b - a).cross(c - a).abs().max_element() > IN_LINE * reach;
    let points = written.map(|point| point - origin);
    let is_in_range = points.iter().all(|point| point.abs().cmple(DVec3::splat(1e6)).all());
    (is_spread && is_in_range).then_some(points)
}

/// The two texture axes of a side, for a model whose origin is at `origin`. `Err` holds plain ones,
/// for a projection that makes no sense.
pub(crate) fn axes(
    side: &map::Side<'_>,
    normal: DVec3,
    origin: DVec3,
) -> Result<[[f32; 4]; 2], [[f32; 4]; 2]> {
    let pack = |directions: [DVec3; 2], shift: [f64; 2]| {
        let axis = |at: usize| directions[at].extend(shift[at] + directions[at].dot(origin));
        [0, 1].map(|at| (axis(at).as_vec4() + 0.0).to_array())
    };
    let (directions, shift) = directions(side, normal);
    let [a, b, c] = side.points.map(DVec3::from);
    let (facing, own) = (directions[0].cross(directions[1]), (b - a).cross(c - a));
    let is_sound = facing.length() > LEAST_TEXTURE_AREA
        && facing.dot(own).abs() >= EDGE_ON_TEXTURE * facing.length() * own.length()
        && directions.iter().all(|direction| direction.length() <= MAX_DENSITY)
        && shift.iter().all(|shift| shift.abs() < 1e7);
    let plain = || pack(standard_directions(normal, 0.0), [0.0; 2]);
    is_sound.then(|| pack(directions, shift)).ok_or_else(plain)
}

/// How many texels across and down a unit along each axis makes, and the texel at the origin.
pub(super) fn directions(side: &map::Side<'_>, normal: DVec3) -> ([DVec3; 2], [f64; 2]) {
    let scaled = |axes: [DVec3; 2], scale: [f64; 2]| {
        [0, 1].map(|at| axes[at] / if scale[at] == 0.0 { 1.0 } else { scale[at] })
    };
    match side.projection {
        Projection::Standard { shift, rotation, scale } => {
            (scaled(standard_directions(normal, rotation), scale), shift)
        }
        Projection::Valve { axes, shift, scale } => (scaled(axes.map(DVec3::from), scale), shift),
        Projection::Matrix(rows) => {
            let normal = own_normal(side);
            let level = DVec3::Z.cross(normal);
            let level = if level.length() < PROJECTION_TIE { DVec3::Y } else { level.normalize() };
            let down = level.cross(normal);
            (rows.map(|[a, b, _]| level * a + down * b), rows.map(|[.., shift]| shift))
        }
        Projection::Points(ends) => {
            let first = DVec3::from(side.points[0]);
            let [across, up] = ends.map(|end| (DVec3::from(side.points[end]) - first) / 128.0);
            let facing = across.cross(up);
            let axes = [up, across].map(|edge| edge.cross(facing) / facing.length_squared());
            (axes, axes.map(|axis| -axis.dot(first)))
        }
    }
}

pub(super) fn own_normal(side: &map::Side<'_>) -> DVec3 {
    let [a, b, c] = side.points.map(DVec3::from);
    (c - a).cross(b - a).normalize()
}

/// Has the projections of brush primitives count texels, as all others do.
pub(crate) fn scale_primitives(
    entities: &mut [MapEntity<'_>],
    size_of: impl Fn(&[u8]) -> Option<[u32; 2]>,
) {
    let brushes = entities.iter_mut().flat_map(|entity| &mut entity.brushes);
    for side in brushes.filter(|brush| brush.is_primitive).flat_map(|brush| &mut brush.sides) {
        let size = size_of(&side.texture).unwrap_or(PLACEHOLDER_SIZE).map(f64::from);
        let (axes, shift) = directions(side, own_normal(side));
        side.projection = Projection::Valve {
            axes: [0, 1].map(|at| (axes[at] * size[at]).into()),
            shift: [0, 1].map(|at| shift[at] * size[at]),
            scale: [1.0; 2],
        };
    }
}

/// Exact at right angles, and the same on every system.
pub(super) fn sin_cos(degrees: f64) -> (f64, f64) {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    if degrees % 90.0 == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

/// Projected along the axis that the side faces most. Near a tie, floors win, and then walls that
/// face along X, as in the editors.
fn standard_directions(normal: DVec3, rotation: f64) -> [DVec3; 2] {
    let facing = normal.abs();
    let choices = [(2, DVec3::X, DVec3::Y), (0, DVec3::Y, DVec3::Z), (1, DVec3::X, DVec3::Z)];
    let faces_most =
        |&(axis, ..): &(usize, _, _)| facing[axis] > facing.max_element() - PROJECTION_TIE;
    let (_, s, t) = choices.into_iter().find(faces_most).unwrap_or(choices[0]);
    let (sin, cos) = sin_cos(rotation);
    [s * cos + t * sin, s * sin - t * cos]
}
