//! Tiny maps, as text.

use drova::DVec3;

/// A brush of any slant, by its middle and three right-handed half edges.
pub fn slab(centre: DVec3, half: [DVec3; 3], texture: &str) -> String {
    let sides = (0..3)
        .map(|axis| [0, 1, 2].map(|next| half[(axis + next) % 3]))
        .flat_map(|[out, u, v]| [[out, u, v], [-out, v, u]]);
    let side = |[out, u, v]: [DVec3; 3]| {
        let points = [-u - v, v - u, u - v]
            .map(|corner| centre + out + corner)
            .map(|DVec3 { x, y, z }| format!("( {x} {y} {z} ) "));
        format!("{}{texture} 0 0 0 1 1\n", points.concat())
    };
    format!("{{\n{}}}\n", sides.map(side).collect::<String>())
}

pub fn block(low: [f64; 3], high: [f64; 3], texture: &str) -> String {
    let (low, high) = (DVec3::from(low), DVec3::from(high));
    slab((low + high) / 2.0, DVec3::AXES.map(|axis| axis * (high - low) / 2.0), texture)
}

/// The six walls of a room that reaches 256 each way from `centre`. The first is at +X.
pub fn walls(centre: DVec3) -> Vec<String> {
    let wall = |out: DVec3| {
        slab(
            centre + out * 264.0,
            DVec3::AXES.map(|axis| axis * (272.0 - 264.0 * axis.dot(out).abs())),
            "brick",
        )
    };
    DVec3::AXES.into_iter().flat_map(|axis| [wall(axis), wall(-axis)]).collect()
}

pub fn entity(class: &str, rest: &str) -> String {
    format!("{{\n\"classname\" \"{class}\"\n{rest}}}\n")
}

pub fn keys(pairs: &[(&str, &str)]) -> String {
    pairs.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect()
}

pub fn with_world(map: &str, pairs: &[(&str, &str)]) -> String {
    map.replacen("\"worldspawn\"\n", &format!("\"worldspawn\"\n{}", keys(pairs)), 1)
}

pub fn player(DVec3 { x, y, z }: DVec3) -> String {
    entity("info_player_start", &format!("\"origin\" \"{x} {y} {z}\"\n"))
}

/// A sealed room with more brushes in it, and a player in a corner.
pub fn room(brushes: &str) -> String {
    entity("worldspawn", &(walls(DVec3::ZERO).concat() + brushes)) + &player(DVec3::splat(-180.0))
}
