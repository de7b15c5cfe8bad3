//! Lightmaps. The levels that are wanted come from each game's formulas, worked by hand.

mod brushes;
mod command;
mod edges;
mod half_life;
mod lightmaps;
mod lights;
mod real;

use drova::DVec3;

use self::lightmaps::Lightmaps;
use crate::program::Folder;
use crate::quake::sketch::{entity, keys, player, walls};

/// The middle of the floor of [`crate::quake::sketch::room`], which reaches 256 each way.
const FLOOR: [f64; 3] = [0.0, 0.0, -256.0];

fn floor(x: f64, y: f64) -> [f64; 3] {
    [x, y, -256.0]
}

/// Some keys, as `key=value, key=value`.
fn pairs(text: &str) -> String {
    keys(&text.split(", ").filter_map(|pair| pair.split_once('=')).collect::<Vec<_>>())
}

/// A light that is 128 above the samples of the floor, unless it has an `origin`.
fn lamp(keys: &str) -> String {
    let origin = if keys.contains("origin") { "" } else { "origin=0 0 -127" };
    entity("light", &(pairs(origin) + &pairs(keys)))
}

/// That room, with keys for worldspawn and more brushes. Its ceiling has another texture.
fn hall(ceiling: &str, keys: &str, brushes: &str) -> String {
    let mut walls = walls(DVec3::ZERO);
    walls[4] = walls[4].replace("brick", ceiling);
    entity("worldspawn", &(pairs(keys) + &walls.concat() + brushes)) + &player(DVec3::splat(-180.0))
}

impl Folder {
    /// Those of `a.bsp` after a command, which must succeed.
    #[track_caller]
    fn lightmaps_after(&self, line: &str) -> Lightmaps {
        self.drova(line).succeeds();
        Lightmaps::new(&self.read("a.bsp"), std::fs::read(self.path("a.lit")).ok())
    }
}

#[track_caller]
fn lit(map: &str) -> Lightmaps {
    Folder::with("a.map", map).lightmaps_after("build a.map --check")
}

/// Within two levels, or 2%.
#[track_caller]
fn assert_near(got: f64, wanted: f64) {
    assert!((got - wanted).abs() <= (wanted * 0.02).max(2.0), "{got} is not {wanted}");
}
