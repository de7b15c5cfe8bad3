//! Levels as a game's data. The `qbsp` crate is the independent reader.

mod collision;
mod extensions;
mod meshes;
mod queries;
mod reading;

use drova::DVec3;
use drova::quake::{self, Level, LightOptions, Options};
use qbsp::{BspData, BspParseInput};

use crate::quake::sketch::{block, entity, keys, room};

pub fn no_files(_: &str) -> std::io::Result<Vec<u8>> {
    Err(std::io::ErrorKind::NotFound.into())
}

/// A map's level as it is read back from its file, with any colours in it.
pub fn compiled(map: impl AsRef<[u8]>, change: impl Fn(&mut Options)) -> Level {
    let mut options = Options::default();
    change(&mut options);
    options.light.iter_mut().for_each(|light| light.embed_colour = true);
    let compiled = quake::compile(map.as_ref(), &no_files, &options, Default::default()).unwrap();
    Level::read(&compiled.level.to_bytes()).unwrap()
}

pub fn lit(map: &str, change: impl Fn(&mut LightOptions)) -> Level {
    compiled(map, |options| change(options.light.insert(LightOptions::default())))
}

pub fn point_entity(class: &str, pairs: &[(&str, &str)]) -> String {
    entity(class, &keys(pairs))
}

/// A room with a pillar, a steady orange light, and one of style 5.
pub fn hall() -> String {
    room(&block([40.0, -32.0, -256.0], [104.0, 32.0, -100.0], "pillar"))
        + &point_entity("light", &[("origin", "-64 0 -127"), ("_color", "1 0.5 0.25")])
        + &point_entity("light", &[("origin", "150 150 -200"), ("style", "5"), ("light", "150")])
}

fn peer(level: &Level) -> BspData {
    let input = BspParseInput { bsp: &level.to_bytes(), lit: None, settings: Default::default() };
    BspData::parse(input).unwrap()
}

fn widened(vector: impl Into<[f32; 3]>) -> DVec3 {
    vector.into().map(f64::from).into()
}

/// A point that is up to so far from the origin along each axis.
fn any(rng: &mut fastrand::Rng, reach: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| rng.f64() * 2.0 - 1.0)) * reach
}
