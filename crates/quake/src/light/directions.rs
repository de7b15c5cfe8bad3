//! Directions, and even spreads of them for soft lights.

use drova_geom::DVec3;

/// The direction with a yaw and a pitch, in degrees. Pitch is positive upwards.
pub(super) fn from_angles(yaw: f64, pitch: f64) -> DVec3 {
    let [(y, x), (z, level)] = [yaw, pitch].map(|angle| libm::sincos(angle.to_radians()));
    DVec3::new(x * level, y * level, z)
}

/// The yaw and the pitch of a direction.
pub(super) fn to_angles(DVec3 { x, y, z }: DVec3) -> [f64; 2] {
    [libm::atan2(y, x), libm::atan2(z, libm::hypot(x, y))].map(f64::to_degrees)
}

pub(super) fn cosine(degrees: f32) -> f32 {
    libm::cosf(degrees.to_radians())
}

/// Points that fill the cube from -1 to 1 evenly, as a rank-1 lattice. `count` is a power of two.
pub(super) fn in_cube(count: usize) -> impl Iterator<Item = DVec3> {
    let place = move |step: usize| (2 * (step % count) + 1) as f64 / count as f64 - 1.0;
    (0..count).map(move |at| DVec3::new(place(at), place(at * 27), place(at * 7)))
}

/// Directions that cover a sphere evenly, along Fibonacci's spiral.
pub(super) fn on_sphere(count: usize) -> impl Iterator<Item = DVec3> {
    let golden_angle = 180.0 * (3.0 - 5f64.sqrt());
    let height = move |at: usize| (2 * at + 1) as f64 / count as f64 - 1.0;
    (0..count)
        .map(move |at| from_angles(at as f64 * golden_angle, libm::asin(height(at)).to_degrees()))
}
