//! The small BLOCKMAP, the one that demos depend on, and the lines that one may lack.

use std::collections::BTreeSet;

use drova::DVec2;
use drova::doom::Blockmap;

use super::engine::Engine;
use super::raw::words;
use super::{RawWad, Sketch, build, build_with, options};
use crate::program::Folder;

/// The corner of each block, and the lines that a port finds there.
fn blocks(map: &RawWad) -> Vec<(DVec2, BTreeSet<i32>)> {
    let words = map.records::<1>("BLOCKMAP").concat();
    let block = |at: i32| {
        let list = &words[words[4 + at as usize] as usize..];
        assert_eq!(list[0], 0, "GZDoom drops a lump in which a list starts otherwise");
        let corner = [words[0] + at % words[2] * 128, words[1] + at / words[2] * 128];
        let lines = list[1..].iter().copied().take_while(|&line| line != -1);
        (corner.map(f64::from).into(), lines.collect())
    };
    (0..words[2] * words[3]).map(block).collect()
}

#[test]
fn a_small_blockmap_has_each_line_where_it_is_and_no_other_that_could_stop_a_short_trace() {
    let source = Sketch::islands(&mut fastrand::Rng::with_seed(1), 6).wad();
    let small = build_with(&source, &options(|own| own.blockmap = Blockmap::Small)).0;
    assert!(small.lump("BLOCKMAP").len() * 10 < build(&source).lump("BLOCKMAP").len() * 9);
    let engine = Engine::load(&small);
    for (corner, listed) in blocks(&small) {
        // The original engine finds line 0 in every block of any lump.
        for (number, linedef) in (0..).zip(&engine.linedefs).skip(1) {
            let [from, to] = [0, 1].map(|end| engine.vertex(linedef[end]) - corner - 64.0);
            let nearest =
                (0..=256).map(|step| from.lerp(to, f64::from(step) / 256.0).abs().max_element());
            let nearest = nearest.fold(f64::MAX, f64::min);
            let reach = [[-80.0, -80.0], [-80.0, 80.0], [80.0, -80.0], [80.0, 80.0]];
            let sides = reach.map(|at| (to - from).perp_dot(DVec2::from(at) - from) > 0.0);
            assert!(nearest >= 64.0 || listed.contains(&number), "{number} {corner}");
            assert!(
                nearest < 70.0 || !listed.contains(&number) || sides == [sides[0]; 4],
                "{number} {corner}"
            );
        }
    }
}

#[test]
fn no_start_mark_of_a_small_blockmap_gives_linedef_0_to_a_block_that_it_points_at() {
    let mut map = Sketch::islands(&mut fastrand::Rng::with_seed(1), 4);
    for _ in 0..6 {
        map.lines.rotate_left(5);
        let small = build_with(&map.wad(), &options(|own| own.blockmap = Blockmap::Small)).0;
        for (corner, _) in blocks(&small).into_iter().filter(|(_, listed)| listed.contains(&0)) {
            let [from, to] = map.lines[0].0.map(|end| DVec2::from(end.map(f64::from)) - corner);
            let is_near = from.min(to).max_element() <= 129.0 && from.max(to).min_element() >= -1.0;
            let corners = [[0.0, 0.0], [0.0, 128.0], [128.0, 0.0], [128.0, 128.0]];
            let sides = corners.map(|at| (to - from).perp_dot(DVec2::from(at) - from) > 0.0);
            assert!(is_near || sides == [sides[0]; 4], "{:?} {corner}", map.lines[0]);
        }
    }
}

#[test]
fn a_blockmap_that_is_to_be_kept_is_built_if_there_is_none() {
    let bare = Sketch::room(64).wad();
    for source in [bare.clone(), bare.with("BLOCKMAP", b"")] {
        let folder = Folder::with("in.wad", source.bytes());
        folder.drova("build in.wad -o out.wad --target vanilla --blockmap keep --check").succeeds();
        assert!(!RawWad::parse(&folder.read("out.wad")).lump("BLOCKMAP").is_empty());
    }
}

#[test]
fn new_nodes_bring_the_warning_about_demos_whatever_becomes_of_blockmap() {
    let source = build(&Sketch::room(64).wad()).with("DEMO1", b"tics");
    let folder = Folder::with("in.wad", source.bytes());
    for line in ["build in.wad -o out.wad --blockmap keep", "as zokumbsp in.wad -o out.wad"] {
        folder.drova(line).ends(0, &["out of sync"]);
    }
}

/// One block at this corner, which lists these lines.
fn one_block(corner: i16, lines: &[i16]) -> Vec<u8> {
    words(&[&[corner, corner, 1, 1, 5, 0], lines, &[-1]].concat())
}

#[test]
fn a_wad_with_demos_keeps_a_blockmap_that_fits_and_is_told_of_the_risk() {
    let (own, stale) = (one_block(-70, &[3, 2, 1, 0]), one_block(-70, &[0, 1, 2]));
    for (old, demo, flags, is_kept, is_told) in [
        (&own, "DEMO2", "", true, true),
        (&stale, "DEMO2", "", false, true),
        (&own, "DEMOS", "", false, false),
        (&own, "DEMO2", "--blockmap build", false, true),
        (&stale, "DEMOS", "--blockmap keep", true, false),
    ] {
        let source = Sketch::room(40).wad().with("BLOCKMAP", old).with(demo, b"tics");
        let folder = Folder::with("in.wad", source.bytes());
        let run = folder.drova(&format!("build in.wad -o out.wad {flags}")).succeeds();
        let built = RawWad::parse(&folder.read("out.wad"));
        let found = (built.lump("BLOCKMAP") == *old, run.err.contains("out of sync"));
        assert_eq!(found, (is_kept, is_told), "{demo} {flags}");
    }
}

#[test]
fn a_line_may_be_left_out_only_if_nothing_could_meet_it() {
    // Lines 4 to 7 part two sectors of the same heights.
    let passes = |change: fn(&mut RawWad)| {
        let mut map = Sketch::room(40);
        map.square([0, 0], 8, [1, 0]);
        let mut wad = build(&map.wad());
        wad.lump_mut("SECTORS")[26] = 0;
        *wad.lump_mut("BLOCKMAP") = one_block(-48, &[0, 1, 2, 3]);
        change(&mut wad);
        Folder::with("in.wad", wad.bytes()).drova("check in.wad").status == 0
    };
    assert!(passes(|_| {}));
    assert!(!passes(|wad| wad.lump_mut("SECTORS")[26] = 8), "a step");
    assert!(!passes(|wad| wad.lump_mut("LINEDEFS")[5 * 14 + 4] |= 2), "it blocks monsters");
    assert!(!passes(|wad| wad.lump_mut("LINEDEFS")[5 * 14 + 6] = 52), "an exit");
    let lift = |wad: &mut RawWad| {
        wad.lump_mut("SECTORS")[26 + 24] = 7;
        wad.lump_mut("LINEDEFS")[6..10].copy_from_slice(&words(&[62, 7]));
    };
    assert!(!passes(lift), "a lift");
}

#[test]
fn no_blockmap_begins_with_the_mark_of_the_wide_format() {
    let [x, y] = [*b"XB", *b"M1"].map(|word| i32::from(i16::from_le_bytes(word)));
    for (blockmap, margin) in [(Blockmap::Build, 8), (Blockmap::Small, 0)] {
        let mut map = Sketch::default();
        map.square([x, y].map(|at| at + margin + 300), 300, [0, -1]);
        let (built, _) = build_with(&map.wad(), &options(|own| own.blockmap = blockmap));
        assert!(!built.lump("BLOCKMAP").starts_with(b"XBM1"));
    }
}
