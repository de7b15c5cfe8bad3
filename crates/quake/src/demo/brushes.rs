//! Entities and brushes, as the text of a `.map` file.

use drova_geom::{DVec3, centre, edges};

pub(super) fn entity(class: &str, keys: &[(&str, &str)], brushes: &str) -> String {
    let pairs = [("classname", class)].into_iter().chain(keys.iter().copied());
    let pairs: String = pairs.map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n{pairs}{brushes}}}\n")
}

/// The brush that a convex polygon sweeps out along a line.
pub(super) fn prism(base: &[DVec3], sweep: DVec3, texture: &str) -> String {
    let middle = centre(base) + sweep / 2.0;
    let ends = [DVec3::ZERO, sweep].map(|offset| [0, 1, 2].map(|at| base[at] + offset));
    let sides = edges(base).map(|(from, to)| [from, to, to + sweep]).chain(ends);
    let side = |[a, b, c]: [DVec3; 3]| {
        let is_clockwise = (a - b).cross(c - b).dot(b - middle) > 0.0;
        let points = if is_clockwise { [a, b, c] } else { [c, b, a] };
        let points = points.map(|DVec3 { x, y, z }| format!("( {x} {y} {z} ) "));
        format!("{}{texture} 0 0 0 0.5 0.5\n", points.concat())
    };
    format!("{{\n{}}}\n", sides.map(side).collect::<String>())
}

pub(super) fn block([x, y, z]: [f64; 3], [to_x, to_y, to_z]: [f64; 3], texture: &str) -> String {
    let base = [[x, y, z], [to_x, y, z], [to_x, to_y, z], [x, to_y, z]].map(DVec3::from);
    prism(&base, DVec3::Z * (to_z - z), texture)
}
