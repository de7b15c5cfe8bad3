//! Meshes, as OBJ text.

use std::f64::consts::{PI, TAU};

use drova::DVec3;

/// One face with vertices of its own, to six decimal places as modellers save them.
pub fn face(corners: impl IntoIterator<Item = impl Into<DVec3>>) -> String {
    let vertices: Vec<_> = corners
        .into_iter()
        .map(Into::into)
        .map(|DVec3 { x, y, z }| format!("v {x:.6} {y:.6} {z:.6}\n"))
        .collect();
    let indices: String = (1..=vertices.len()).rev().map(|back| format!(" -{back}")).collect();
    format!("{}f{indices}\n", vertices.concat())
}

/// A parallelogram that faces along `u × v`.
pub fn tile(centre: DVec3, u: DVec3, v: DVec3) -> String {
    face([centre - u - v, centre + u - v, centre + u + v, centre - u + v])
}

/// A box, by three right-handed half edges.
pub fn block(centre: DVec3, half: [DVec3; 3]) -> String {
    let sides = (0..3).map(|axis| [0, 1, 2].map(|next| half[(axis + next) % 3]));
    sides.map(|[out, u, v]| tile(centre + out, u, v) + &tile(centre - out, v, u)).collect()
}

/// Three axes at right angles, none of them near the world's.
pub fn tilted() -> [DVec3; 3] {
    let out = DVec3::new(0.3, 0.5, 0.8).normalize();
    let (u, v) = out.any_orthonormal_pair();
    [u, v, out]
}

/// A ball of `4 × rings²` triangles.
pub fn sphere(rings: u32, place: impl Fn(DVec3) -> DVec3) -> String {
    let point = |ring: u32, step: u32| {
        let (down, round) = (
            PI * f64::from(ring) / f64::from(rings),
            TAU * f64::from(step % (2 * rings)) / f64::from(2 * rings),
        );
        let DVec3 { x, y, z } =
            place(DVec3::new(down.sin() * round.cos(), down.sin() * round.sin(), down.cos()));
        format!("v {x} {y} {z}\n")
    };
    let cells = (0..rings).flat_map(|ring| (0..2 * rings).map(move |step| (ring, step)));
    cells
        .map(|(r, s)| {
            [
                point(r, s),
                point(r + 1, s),
                point(r + 1, s + 1),
                point(r, s + 1),
                "f -4 -3 -2\nf -4 -2 -1\n".into(),
            ]
            .concat()
        })
        .collect()
}
