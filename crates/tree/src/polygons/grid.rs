//! The integer grid that a model is snapped to, and how flat a polygon is on it.

use drova_geom::{Bounds, DVec3, GridPlane, IVec3, Plane};

use crate::tolerance::{FLAT_SHARE, MAX_FLAT, MIN_FLAT, MIN_STEP};

/// A hint's normal is rounded to whole numbers of about this size.
const HINT_NORMAL: f64 = (1_u64 << 40) as f64;

pub(super) struct Grid {
    origin: DVec3,
    /// A power of two, so that whole numbers, halves and quarters stay exact.
    step: f64,
}

impl Grid {
    pub fn around(bounds: Bounds<DVec3>) -> Self {
        let reach = ((bounds.max - bounds.min) / 2.0).max_element();
        // The origin may be half a step off the centre, and a corner half a step further out.
        let least = (reach / f64::from(GridPlane::RANGE - 1)).max(MIN_STEP);
        let step = 2.0 * f64::from_bits(least.to_bits() & f64::INFINITY.to_bits());
        Self { origin: (bounds.centre() / step).round() * step, step }
    }

    pub fn snap(&self, point: DVec3) -> IVec3 {
        let steps = (point - self.origin) / self.step;
        let range = IVec3::splat(GridPlane::RANGE);
        (steps + steps.signum() * 0.5).as_ivec3().clamp(-range, range)
    }

    /// The nearest plane on the grid, unless `plane` misses the grid or is no plane.
    pub fn snap_plane(&self, plane: Plane<DVec3>) -> Option<GridPlane> {
        let normal = plane.normal / plane.normal.abs().max_element();
        let height = plane.height(self.origin) / plane.normal.abs().element_sum();
        // Of the plane's points, the one that is nearest the origin along the worst axis.
        let point = self.origin
            - DVec3::select(normal.cmpeq(DVec3::ZERO), normal, normal.signum()) * height;
        let within = height.abs() / self.step < f64::from(GridPlane::RANGE) && normal.is_finite();
        within
            .then(|| GridPlane::new(self.snap(point), (normal * HINT_NORMAL).round().as_i64vec3()))
    }

    pub fn to_world(&self, point: DVec3) -> DVec3 {
        self.origin + point * self.step
    }

    pub fn plane_to_world(&self, Plane { normal, offset }: Plane<DVec3>) -> Plane<DVec3> {
        Plane { normal, offset: offset * self.step + normal.dot(self.origin) }
    }
}

/// How far these corners may be off a plane that they count as on.
pub(super) fn tolerance(corners: impl Iterator<Item = IVec3>) -> f64 {
    let (low, high) =
        corners.fold((IVec3::MAX, IVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
    (f64::from((high - low).max_element()) * FLAT_SHARE).clamp(MIN_FLAT, MAX_FLAT)
}

/// How far the corners must move to be on a plane, along the axis that it faces most.
pub(super) fn deviation(plane: &GridPlane, corners: impl Iterator<Item = IVec3>) -> f64 {
    match corners.map(|at| plane.height(at).abs()).max() {
        None | Some(0) => 0.0,
        Some(height) => height as f64 / width(plane) as f64,
    }
}

/// Twice the area of the triangle that made a plane, seen along the axis that it faces most.
pub(super) fn width(plane: &GridPlane) -> i64 {
    plane.normal().abs().max_element()
}
