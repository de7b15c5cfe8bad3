//! Quake and Half-Life levels.

mod compiled;
mod cracks;
mod defaults;
mod faces;
pub mod hard_cases;
mod hints;
mod hlcsg_entities;
mod in_memory;
pub mod leaks;
mod messages;
mod random;
pub mod rays;
mod real;
mod reuse;
pub mod sketch;
mod slides;
mod specials;
mod spellings;
mod strict_engines;
pub mod vis;

use drova::DVec3;
use drova::quake::{self, CheckOptions, Compiled, Contents, Format, Options};

use crate::check::assert_sound;

fn try_compile(map: impl AsRef<[u8]>, format: Format) -> Result<Compiled, quake::Error> {
    let mut options = Options::default();
    (options.target, options.vis) = (Some(format), None);
    let compiled = quake::compile(
        map.as_ref(),
        &|_| Err(std::io::ErrorKind::NotFound.into()),
        &options,
        Default::default(),
    )?;
    let mut wanted = CheckOptions::default();
    wanted.source = Some(map.as_ref());
    assert_sound(&quake::check(&compiled.level.to_bytes(), &wanted).unwrap());
    Ok(compiled)
}

fn compile(map: impl AsRef<[u8]>) -> Compiled {
    try_compile(map, Format::Bsp29).unwrap()
}

fn contents(compiled: &Compiled, hull: usize, point: impl Into<DVec3>) -> Contents {
    compiled.level.hull(0, hull).unwrap().contents_at(point.into())
}

fn used(compiled: &Compiled, name: &str) -> usize {
    compiled.level.limits(Format::Bsp29).iter().find(|limit| limit.name == name).unwrap().used
}

/// The bytes of a lump, by its place in the header.
pub fn lump(bsp: &[u8], place: usize) -> &[u8] {
    let [offset, length] = [4, 8]
        .map(|at| u32::from_le_bytes(bsp[at + 8 * place..][..4].try_into().unwrap()) as usize);
    &bsp[offset..][..length]
}

pub fn holds(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

fn codes(map: &str) -> Vec<&'static str> {
    compile(map)
        .warnings
        .iter()
        .map(|warning| warning.code)
        .filter(|&code| code != "missing-texture")
        .collect()
}
