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

/// A grid of triangles that is closed both ways, from a point for each pair of shares of a turn.
pub fn closed_grid(counts: [u32; 2], point: impl Fn(f64, f64) -> DVec3) -> String {
    let [along, round] = counts;
    let cells = (0..along).flat_map(|u| (0..round).map(move |v| (u, v)));
    let vertices = cells.clone().map(|(u, v)| {
        let DVec3 { x, y, z } =
            point(TAU * f64::from(u) / f64::from(along), TAU * f64::from(v) / f64::from(round));
        format!("v {x} {y} {z}\n")
    });
    let faces = cells.map(|(u, v)| {
        let corners = [(u, v), (u, v + 1), (u + 1, v + 1), (u + 1, v)];
        let [a, b, c, d] = corners.map(|(u, v)| u % along * round + v % round + 1);
        format!("f {a} {b} {c}\nf {a} {c} {d}\n")
    });
    vertices.chain(faces).collect()
}

/// A tube that winds round a torus so many times each way.
pub fn knot([p, q]: [f64; 2], along: u32, round: u32) -> String {
    let centre = |t: f64| {
        let radius = 2.0 + (q * t).cos();
        DVec3::new(radius * (p * t).cos(), radius * (p * t).sin(), -(q * t).sin())
    };
    closed_grid([along, round], |t, turn| {
        let ahead = (centre(t + 1e-4) - centre(t)).normalize();
        let side = ahead.cross(DVec3::Z).normalize();
        centre(t) + (side * turn.cos() + ahead.cross(side) * turn.sin()) * 0.4
    })
}
