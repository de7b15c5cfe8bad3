//! The rooms of polyobjects stay whole.

use std::collections::BTreeSet;

use drova::doom::NodeFormat;
use drova::{Criterion, Diagnostic};

use super::engine::Engine;
use super::sketch::NONE;
use super::{RawWad, Sketch, build_with, options};
use crate::program::Folder;

const SQUARE: [[i32; 2]; 4] = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

/// Adds a small polyobject for each spot, drawn in a box far away. Gives the things, as place, number
/// and kind, and each one's first line.
fn add_polyobjects(
    map: &mut Sketch,
    spots: &[[i32; 2]],
    anchor: i32,
) -> (Vec<[i32; 4]>, Vec<usize>) {
    map.square([5000, 0], 1000, [0, NONE]);
    let polyobject = |(number, &[x, y]): (i32, &[i32; 2])| {
        let (first, drawn) = (map.lines.len(), 4100 + 100 * number);
        map.outline(&SQUARE.map(|[x, y]| [drawn + 8 * x, 8 * y]), [0, NONE]);
        ([[drawn, 0, number, anchor], [x, y, number, anchor + 1]], first)
    };
    let (things, firsts): (Vec<_>, _) = (1..).zip(spots).map(polyobject).unzip();
    (things.concat(), firsts)
}

/// A map in Doom's format and in Hexen's.
fn wads(mut map: Sketch, spots: &[[i32; 2]], anchor: i32) -> [RawWad; 2] {
    let (things, firsts) = add_polyobjects(&mut map, spots, anchor);
    let (doom, mut hexen) = (map.wad(), map.wad().with("BEHAVIOR", b"ACS\0"));
    let thing = |[x, y, number, kind]: [i32; 4]| {
        [0, x, y, 0, number, kind, 7, 0, 0, 0].map(|word| (word as i16).to_le_bytes())
    };
    *hexen.lump_mut("THINGS") = things.into_iter().flat_map(thing).flatten().collect();
    let line = |(at, line): (usize, &[u8])| {
        let action =
            firsts.iter().position(|&first| first == at).map_or([0; 2], |own| [1, own as u8 + 1]);
        [&line[..6], &action, &[0; 4], &line[10..]].concat()
    };
    *hexen.lump_mut("LINEDEFS") =
        doom.lump("LINEDEFS").chunks(14).enumerate().flat_map(line).collect();
    [doom, hexen]
}

/// A Hexen map's nodes, beside Doom's form of its lines.
fn build_hexen(map: Sketch, spots: &[[i32; 2]], anchor: i32) -> (Engine, Vec<Diagnostic>) {
    let [doom, hexen] = wads(map, spots, anchor);
    let (mut built, warnings) =
        build_with(&hexen, &options(|own| own.search.criteria = vec![Criterion::Depth]));
    *built.lump_mut("LINEDEFS") = doom.lump("LINEDEFS").into();
    (Engine::load(&built), warnings)
}

fn subsectors_of(engine: &Engine, sector: i32) -> usize {
    engine
        .subsectors
        .iter()
        .filter(|&&own| engine.sector_of_seg(&engine.segs_of(own)[0]) == sector)
        .count()
}

#[test]
fn a_convex_room_that_would_be_split_is_not() {
    // The shallowest tree starts by halving the map, through the middle of the room.
    let map = || {
        let mut map = Sketch::room(1000);
        map.outline(&[[-300, 0], [0, 300], [300, 0], [0, -300]], [1, 0]);
        let places = (-8..=8).flat_map(|x| (-8..=8).map(move |y| [100 * x, 100 * y]));
        for place in places.filter(|[x, y]: &[i32; 2]| x.abs() + y.abs() > 400) {
            map.square(place, 30, [2, 0]);
        }
        map
    };
    assert!(subsectors_of(&build_hexen(map(), &[], 3000).0, 1) > 1);
    for anchor in [3000, 9300] {
        let (engine, warnings) = build_hexen(map(), &[[20, -50]], anchor);
        assert_eq!((subsectors_of(&engine, 1), warnings), (1, vec![]));
    }
}

#[test]
fn a_room_that_must_be_split_is_warned_of_at_its_spot() {
    let mut map = Sketch::default();
    map.outline(&[[0, 0], [0, 400], [200, 400], [200, 200], [400, 200], [400, 0]], [0, NONE]);
    let (_, warnings) = build_hexen(map, &[[100, 100]], 3000);
    assert_eq!((warnings[0].code, warnings[0].position), ("polyobject", Some([100.0, 100.0, 0.0])));
}

#[test]
fn a_room_is_split_between_the_polyobjects_that_share_it() {
    let spots = [[-100, 0], [100, 0], [100, 150], [-99, -120]];
    let (engine, warnings) = build_hexen(Sketch::room(256), &spots, 3000);
    let homes = spots.map(|[x, y]| {
        let homes =
            SQUARE.map(|[dx, dy]| engine.subsector_at([x + 8 * dx, y + 8 * dy].map(f64::from)));
        assert_eq!(homes, [homes[0]; 4]);
        homes[0]
    });
    assert_eq!((BTreeSet::from(homes).len(), warnings), (4, vec![]));
}

#[test]
fn polyobjects_that_cannot_be_parted_or_are_too_many_are_refused() {
    let folder = Folder::with("in.wad", wads(Sketch::room(256), &[[9, 9]; 2], 3000)[1].bytes());
    folder.drova("build in.wad -o out.wad").ends(1, &["2 cannot be parted from polyobject 1"]);
    folder.drova("build in.wad -o out.wad --target zdoom").succeeds();
    let things = "thing { type = 9300; } thing { type = 9301; }".repeat(1025);
    folder.write("in.wad", RawWad::udmf(Sketch::room(256).text(1.0) + &things).bytes());
    folder.drova("build in.wad -o out.wad").ends(1, &["1025 polyobjects"]);
}

#[test]
fn a_udmf_map_has_polyobjects_and_an_imp_is_none() {
    let mut map = Sketch::default();
    map.outline(&[[0, 0], [0, 400], [200, 400], [200, 200], [400, 200], [400, 0]], [0, NONE]);
    let warnings = |things: &str| {
        let xgl3 = options(|own| own.nodes = Some(NodeFormat::Xgl3));
        build_with(&RawWad::udmf(map.text(1.001) + things), &xgl3).1.len()
    };
    assert_eq!(
        warnings(
            "thing { x = 99; y = 99; type = 9301; angle = 2; } thing { x = 0; y = 0; type = 9300; angle = 2; }"
        ),
        1
    );
    assert_eq!(warnings("thing { x = 99; y = 99; type = 3001; angle = 90; }"), 0);
}
