//! Doom maps. The tests write and read WADs with their own code, not the product's.

mod bad_input;
mod blockmap;
mod cancel;
mod engine;
mod formats;
mod hard_cases;
mod lumps;
mod old_reject;
pub mod overflow;
mod polyobjects;
mod ports;
mod projects;
pub mod raw;
mod real;
mod reject;
pub mod sketch;
mod tricks;
mod udmf;

use std::io::{Cursor, Read, Seek};

use drova::doom::{CheckOptions, Options, Wad};
use drova::{Diagnostic, Progress};

use self::raw::RawWad;
pub use self::sketch::Sketch;
use crate::check::assert_sound;

fn build_with(source: &RawWad, options: &Options) -> (RawWad, Vec<Diagnostic>) {
    let mut out = Cursor::new(Vec::new());
    let source = Wad::open(Cursor::new(source.bytes())).unwrap();
    let report = source.build(&mut out, options, Progress::default()).unwrap();
    let built = RawWad::parse(out.get_ref());
    let wad = Wad::open(out).unwrap();
    for map in &report.maps {
        assert_eq!(wad.map_at(map.index).unwrap().validate(0.71), Ok(()), "{}", map.name);
    }
    assert_passes_check(&wad, &source, options, &report.warnings);
    (built, report.warnings)
}

/// `check` may reject only a fault of the source that the build warned of.
#[track_caller]
pub fn assert_passes_check<R: Read + Seek + Send>(
    built: &Wad<R>,
    source: &Wad<R>,
    options: &Options,
    warnings: &[Diagnostic],
) {
    let mut wanted = CheckOptions::default();
    wanted.only_map = options.only_maps.first().cloned();
    (wanted.target, wanted.tricks) = (options.target, options.tricks);
    let mut found = built.check(Some(source), &wanted).unwrap();
    found.retain(|own| {
        own.code != "missing-side" || !warnings.contains(&own.clone().into_warning())
    });
    assert_sound(&found);
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

pub fn build(source: &RawWad) -> RawWad {
    build_with(source, &Options::default()).0
}

/// A map that builds with a warning.
pub fn faulty_wad(name: &str) -> Vec<u8> {
    let mut map = Sketch::room(256);
    map.line([9, 9], [9, 9], [0, 0]);
    let mut wad = map.wad();
    wad.0[0].0 = name.into();
    wad.bytes()
}
