//! The built-in brush level: a cloister in the evening sun.

mod brushes;
mod textures;

use std::f64::consts::PI;

use drova_geom::{DVec2, DVec3};

use self::brushes::{block, entity, prism};
pub use self::textures::demo_textures;

/// The file that the map takes its textures from.
pub const DEMO_WAD: &str = "cloister-textures.wad";

/// The walk runs along X, behind a row of so many arches, each this far from the last.
const BAYS: i32 = 6;
const BAY: f64 = 160.0;
const LENGTH: f64 = BAYS as f64 * BAY;
/// How wide the walk is, and the court beside it.
const WALK: f64 = 176.0;
const COURT: f64 = 640.0;
/// The heights of the columns, the walk's ceiling, the walls and the sky.
const COLUMN: f64 = 128.0;
const CEILING: f64 = 232.0;
const WALL: f64 = 272.0;
const SKY: f64 = 448.0;

/// The text of its `.map` file.
pub fn demo_map() -> String {
    let world = [
        ("message", "The Cloister"),
        ("wad", DEMO_WAD),
        ("_sunlight", "300"),
        ("_sunlight_color", "255 206 140"),
        ("_sunlight_mangle", "72 -26 0"),
        ("_sunlight_penumbra", "1"),
        ("_sunlight2", "190"),
        ("_sunlight2_color", "150 180 255"),
        ("_anglescale", "0.7"),
        ("_bounce", "3"),
        ("_dirt", "1"),
        ("_dirtscale", "0.8"),
    ];
    let start = [("origin", "24 112 40"), ("angle", "-17")];
    let mut entities = vec![
        entity("worldspawn", &world, &(shell() + &pool())),
        entity("func_detail", &[], &arcade()),
        entity("func_detail", &[("_phong", "1")], &columns()),
        entity("info_player_start", &start, ""),
    ];
    let lamp = |x: f64, y: f64, z: f64, light: &str, colour: &str| {
        let origin = format!("{x} {y} {z}");
        let keys = [
            ("origin", &*origin),
            ("light", light),
            ("_color", colour),
            ("delay", "5"),
            ("wait", "1.5"),
        ];
        entity("light", &keys, "")
    };
    entities.push(lamp(LENGTH + 96.0, WALK / 2.0, 96.0, "700", "60 150 255"));
    for y in [-160.0, -480.0] {
        entities.push(lamp(LENGTH + 20.0, y, 120.0, "420", "255 130 40"));
    }
    format!("// Game: Quake\n{}", entities.concat())
}

/// The floors, the walls and the sky, which seal the level.
fn shell() -> String {
    let (far, back) = (LENGTH + 192.0, WALK + 16.0);
    let (left, right) = (WALK / 2.0 - 40.0, WALK / 2.0 + 40.0);
    let mut blocks = vec![
        ([-16.0, -COURT - 16.0, -64.0], [far + 16.0, back, -48.0], "tiles"),
        ([0.0, -32.0, -48.0], [far, WALK, 0.0], "tiles"),
        ([-16.0, -COURT, -48.0], [0.0, WALK, WALL], "bricks"),
        ([-16.0, -COURT - 16.0, -48.0], [far + 16.0, -COURT, 160.0], "bricks"),
        ([-16.0, WALK, -48.0], [far + 16.0, back, WALL], "stucco"),
        ([0.0, -24.0, CEILING], [far, WALK, WALL], "wood"),
        // The far wall has a doorway at the end of the walk, and two niches.
        ([far, -COURT, -48.0], [far + 16.0, WALK, WALL], "stucco"),
        ([LENGTH, right, 0.0], [LENGTH + 32.0, WALK, CEILING], "bricks"),
        ([LENGTH, left, 144.0], [LENGTH + 32.0, right, CEILING], "bricks"),
        ([LENGTH, -128.0, -48.0], [LENGTH + 32.0, left, WALL], "bricks"),
        ([LENGTH, -448.0, -48.0], [LENGTH + 40.0, -192.0, WALL], "bricks"),
        ([LENGTH, -COURT, -48.0], [LENGTH + 40.0, -512.0, WALL], "bricks"),
        ([LENGTH + 32.0, -COURT, -48.0], [far, -16.0, WALL], "stucco"),
        ([-16.0, -COURT - 16.0, SKY], [far + 16.0, back, SKY + 16.0], "sky1"),
        ([-16.0, -COURT - 16.0, 160.0], [far + 16.0, -COURT, SKY], "sky1"),
        ([-16.0, WALK, WALL], [far + 16.0, back, SKY], "sky1"),
        ([-16.0, -COURT, WALL], [0.0, WALK, SKY], "sky1"),
        ([far, -COURT, WALL], [far + 16.0, WALK, SKY], "sky1"),
    ];
    for y in [-192.0, -512.0] {
        blocks.push(([LENGTH, y, -48.0], [LENGTH + 32.0, y + 64.0, 64.0], "bricks"));
        blocks.push(([LENGTH, y, 176.0], [LENGTH + 32.0, y + 64.0, WALL], "bricks"));
    }
    blocks.into_iter().map(|(low, high, texture)| block(low, high, texture)).collect()
}

/// The lawn, and the water in the middle of it.
fn pool() -> String {
    let ([x, y], [to_x, to_y]) = ([320.0, -416.0], [736.0, -160.0]);
    let frame = |margin: f64, [outer_low, outer_high]: [[f64; 2]; 2], top: f64, texture| {
        let ([x, y], [to_x, to_y]) = ([x - margin, y - margin], [to_x + margin, to_y + margin]);
        block([outer_low[0], outer_low[1], -48.0], [x, outer_high[1], top], texture)
            + &block([to_x, outer_low[1], -48.0], [outer_high[0], outer_high[1], top], texture)
            + &block([x, outer_low[1], -48.0], [to_x, y, top], texture)
            + &block([x, to_y, -48.0], [to_x, outer_high[1], top], texture)
    };
    frame(16.0, [[0.0, -COURT], [LENGTH, -32.0]], -16.0, "grass")
        + &frame(0.0, [[x - 16.0, y - 16.0], [to_x + 16.0, to_y + 16.0]], -4.0, "marble")
        + &block([x, y, -48.0], [to_x, to_y, -14.0], "*water")
}

fn column_places() -> impl Iterator<Item = f64> {
    (0..=BAYS).map(|bay| f64::from(bay) * BAY)
}

/// So many points round a circle from +X, to the nearest unit.
fn circle(radius: f64, sides: i32) -> impl Iterator<Item = DVec2> {
    let point = move |side| libm::sincos(2.0 * PI * f64::from(side) / f64::from(sides));
    (0..sides).map(point).map(move |(y, x)| (DVec2::new(x, y) * radius).round())
}

fn columns() -> String {
    let column = |x: f64| {
        let foot: Vec<_> = circle(14.0, 8).map(|at| DVec3::new(x + at.x, at.y, 12.0)).collect();
        prism(&foot, DVec3::Z * (COLUMN - 24.0), "marble")
    };
    column_places().map(column).collect()
}

/// What the columns stand on and carry, and the beams above the walk.
fn arcade() -> String {
    let (mut brushes, radius) = (String::new(), BAY / 2.0 - 16.0);
    for x in column_places() {
        brushes += &block([x - 20.0, -20.0, 0.0], [x + 20.0, 20.0, 12.0], "marble");
        brushes += &block([x - 20.0, -20.0, COLUMN - 12.0], [x + 20.0, 20.0, COLUMN], "marble");
        brushes += &block([x - 16.0, -16.0, COLUMN], [x + 16.0, 16.0, CEILING], "stucco");
        brushes += &block([x - 8.0, 16.0, CEILING - 20.0], [x + 8.0, WALK, CEILING], "wood");
    }
    let arch: Vec<_> = circle(radius, 20).take(11).collect();
    for middle in column_places().skip(1).map(|x| x - BAY / 2.0) {
        for stone in arch.windows(2) {
            let corner = |x: f64, z: f64| DVec3::new(middle + x, -16.0, z);
            let [from, to] = [stone[0], stone[1]];
            let face = [
                corner(from.x, COLUMN + from.y),
                corner(to.x, COLUMN + to.y),
                corner(to.x, CEILING),
                corner(from.x, CEILING),
            ];
            brushes += &prism(&face, DVec3::Y * 32.0, "stucco");
        }
    }
    brushes
}
