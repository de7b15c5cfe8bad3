//! Binary maps with nodes in each format and textures of their own, and UDMF maps.

use std::io::Cursor;

use drova::doom::{self, NodeFormat, Options, Reject, Wad};
use fastrand::Rng;

use super::{Files, Target, any_search, draw, mutate, one_in, pick};
use crate::doom::assert_passes_check;
use crate::doom::raw::{RawWad, words};
use crate::doom::sketch::{NONE, Sketch};

pub const WAD: Target = Target {
    name: "WAD",
    share: 5,
    seeds: binary_seeds,
    damage: |rng, files| damage(rng, files.edit("in.wad")),
    run,
    command: "build in.wad --gl --reject build -o in.wad",
};

pub const UDMF: Target = Target { name: "UDMF", share: 3, seeds: text_seeds, ..WAD };

const FORMATS: [NodeFormat; 9] = {
    use NodeFormat::*;
    [Vanilla, Deep, Xnod, Znod, GlV2, GlV5, Xgln, Zgl2, Xgl3]
};

const PHRASES: &[&str] = &[
    "vertex { x = %; y = %; }",
    "linedef { v1 = %; v2 = %; sidefront = %; }",
    "linedef { v1 = %; v2 = %; sidefront = 0; sideback = 1; special = %; arg0 = %; }",
    "linedef { v1 = %; v2 = %; sidefront = 0; special = 1; arg0 = 1; }",
    "thing { x = %; y = %; angle = 1; type = 9300; } thing { x = %; y = %; angle = 1; type = 9301; }",
    "sidedef { sector = %; offsetx = %; offsety = %; texturemiddle = \"\\\"\"; }",
    "sector { heightfloor = %; heightceiling = %; lightlevel = %; textureceiling = \"F_SKY1\"; }",
    "/* é",
];

/// A room with a platform and a pillar, both askew.
fn sketch() -> Sketch {
    let mut map = Sketch::room(128);
    map.outline(&[[-90, -70], [-60, 33], [-11, -50]], [1, 0]);
    map.outline(&[[20, 10], [97, 31], [45, 80]], [0, NONE]);
    map
}

/// With a polyobject, whose first line is the pillar's.
fn hexen(doom: &RawWad) -> RawWad {
    let mut wad = doom.clone().with("BEHAVIOR", b"ACS\0");
    let thing = |[x, y, kind]: [i16; 3]| words(&[0, x, y, 0, 1, kind, 7, 0, 0, 0]);
    *wad.lump_mut("THINGS") = [[0, 0, 1], [50, 40, 3000], [-50, -30, 3001]].map(thing).concat();
    let line = |(number, line): (usize, &[u8])| {
        [&line[..6], &[u8::from(number == 7); 2], &[0; 4], &line[10..]].concat()
    };
    *wad.lump_mut("LINEDEFS") =
        doom.lump("LINEDEFS").chunks(14).enumerate().flat_map(line).collect();
    wad
}

fn built(source: &RawWad, format: NodeFormat) -> Vec<u8> {
    let (mut options, mut out) = (Options::default(), Cursor::new(Vec::new()));
    options.nodes = Some(format);
    let source = Wad::open(Cursor::new(source.bytes())).unwrap();
    source.build(&mut out, &options, Default::default()).unwrap();
    out.into_inner()
}

/// The source stays whole, to check against.
fn with_source(wad: Vec<u8>) -> Files {
    Files([("in.wad", wad.clone()), ("source.wad", wad)].into())
}

fn binary_seeds() -> Vec<Files> {
    let mut tricks = sketch().wad();
    let specials = [[48, 3], [1048, 902], [1080, 902], [1084, 997], [1087, 0], [0, 999]];
    for (line, special) in tricks.lump_mut("LINEDEFS").chunks_mut(14).zip(specials) {
        line[6..10].copy_from_slice(&words(&special));
    }
    let plain = sketch().wad().with_textures();
    let bare = [hexen(&sketch().wad()).bytes(), tricks.bytes()];
    let wads = FORMATS.map(|format| built(&plain, format)).into_iter().chain(bare);
    wads.map(with_source).collect()
}

fn text_seeds() -> Vec<Files> {
    let [small, large] = [0.31, 250.0].map(|scale| RawWad::udmf(sketch().text(scale)));
    let wads = [small.bytes(), large.bytes(), built(&small, NodeFormat::Xgl3)];
    wads.map(with_source).into()
}

fn damage(rng: &mut Rng, bytes: &mut Vec<u8>) {
    if Wad::open(Cursor::new(&bytes)).is_err() {
        return;
    }
    if one_in(rng, 24) {
        return mutate::binary(rng, bytes);
    }
    let mut wad = RawWad::parse(bytes);
    if one_in(rng, 24) {
        mutate::shuffle(rng, &mut wad.0);
    } else {
        let filled: Vec<_> = wad.0.iter_mut().filter(|(_, lump)| !lump.is_empty()).collect();
        match rng.choice(filled) {
            Some((name, lump)) if name == "TEXTMAP" => mutate::text(rng, lump, PHRASES),
            Some((_, lump)) => mutate::binary(rng, lump),
            None => {}
        }
    }
    *bytes = wad.bytes();
}

fn run(rng: &mut Rng, files: &Files) -> Option<()> {
    let bytes = &files.0["in.wad"];
    let wad = Wad::open(Cursor::new(bytes.clone())).ok()?;
    if one_in(rng, 4) {
        let source = Wad::open(Cursor::new(files.0["source.wad"].clone())).unwrap();
        let [built, source] = if one_in(rng, 4) { [source, wad] } else { [wad, source] };
        return built.check(rng.bool().then_some(&source), &Default::default()).ok().map(drop);
    }
    if one_in(rng, 2) {
        let (mut options, mut out) = (Options::default(), Cursor::new(Vec::new()));
        (options.search, options.gl) = (any_search(rng), rng.bool());
        options.reject = *pick(rng, &[Reject::Auto, Reject::Keep, Reject::Build]);
        options.tricks = rng.bool();
        options.nodes = one_in(rng, 3).then(|| *pick(rng, &FORMATS));
        options.target =
            (options.nodes.is_none() && one_in(rng, 4)).then_some(doom::Target::Vanilla);
        let report = wad.build(&mut out, &options, Default::default()).ok()?;
        let built = Wad::open(out).unwrap();
        report.maps.iter().for_each(|map| drop(built.map_at(map.index).unwrap()));
        assert_passes_check(&built, &wad, &options, &report.warnings);
        return Some(());
    }
    let map = wad.map_at(0).ok()?;
    map.figures();
    map.limits(doom::Target::Vanilla).iter().for_each(|limit| drop(map.users_of(limit)));
    if one_in(rng, 512) {
        map.worst_views();
    }
    draw(rng, &map.scene(&[bytes]).ok()?)
}
