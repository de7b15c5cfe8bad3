//! Damaged WADs get a message with a place, and the old output stays.

use std::io::Cursor;

use drova::doom::{Options, Reject, Target, Wad};
use drova::render::{Camera, Renderer};

use super::{RawWad, Sketch, build, build_with, options};
use crate::program::Folder;

#[track_caller]
fn assert_refused(bytes: &[u8], words: &[&str]) {
    let folder = Folder::with("in.wad", bytes);
    folder.drova("build in.wad -o in.wad").ends(2, words);
    assert!(folder.read("in.wad") == bytes && folder.file_count() == 1);
}

fn damaged(lump: &str, damage: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut wad = Sketch::room(64).wad();
    damage(wad.lump_mut(lump));
    wad.bytes()
}

#[test]
fn a_truncated_or_foreign_file_is_refused() {
    let bytes = Sketch::room(64).wad().bytes();
    assert_refused(&bytes[..bytes.len() - 5], &["in.wad", "cut short"]);
    assert_refused(b"", &["not a Doom WAD"]);
    assert_refused(b"WAD2\0\0\0\0\x0c\0\0\0", &["not a Doom WAD"]);
    assert_refused(&RawWad(Vec::new()).with("PLAYPAL", b"x").bytes(), &["no map"]);
}

#[test]
fn a_lump_outside_the_file_is_named_with_its_map() {
    let mut bytes = Sketch::room(64).wad().bytes();
    let last_offset = bytes.len() - 16;
    bytes[last_offset + 2] = 1;
    assert_refused(&bytes, &["MAP01", "SECTORS", "outside"]);
}

#[test]
fn an_index_out_of_range_is_named_with_its_linedef() {
    assert_refused(
        &damaged("LINEDEFS", |lump| lump[14 * 2] = 77),
        &["MAP01", "linedef 2", "vertex 77"],
    );
    assert_refused(&damaged("LINEDEFS", |lump| lump[14 * 3 + 10] = 5), &["linedef 3", "sidedef 5"]);
    assert_refused(&damaged("SIDEDEFS", |lump| lump[28] = 9), &["linedef 0", "sector 9"]);
}

#[test]
fn a_missing_or_ragged_lump_is_named() {
    assert_refused(&damaged("SIDEDEFS", |lump| lump.push(0)), &["MAP01", "SIDEDEFS"]);
    assert_refused(&Sketch::room(64).wad().without(&["VERTEXES"]).bytes(), &["MAP01", "VERTEXES"]);
}

#[test]
fn nodes_that_loop_are_refused_for_drawing_and_mended_by_a_build() {
    let mut wad = build(&Sketch::platforms(2, 40).wad());
    let root = wad.lump("NODES").len() / 28 - 1;
    wad.lump_mut("NODES")[24..26].copy_from_slice(&[root as u8, 0]);
    let folder = Folder::with("in.wad", wad.bytes());
    folder.drova("render in.wad -o a.png").ends(2, &["MAP01", "rebuild"]);
    folder.drova("build in.wad -o in.wad").succeeds();
    folder.drova("render in.wad -o a.png --size 8x8").succeeds();
}

#[test]
fn random_damage_is_built_or_refused_and_never_panics() {
    let source = Sketch::platforms(2, 40).wad();
    let mut zdoom = Options::default();
    zdoom.target = Some(Target::Zdoom);
    let gl = options(|own| (own.gl, own.reject) = (true, Reject::Build));
    let text = RawWad::udmf(Sketch::platforms(2, 40).text(0.31));
    let seeds = [build_with(&source, &gl).0, build_with(&source, &zdoom).0, build(&text)]
        .map(|wad| wad.bytes());
    let (mut rng, mut renderer) = (fastrand::Rng::with_seed(7), Renderer::new(16, 16).unwrap());
    let mut drawn = 0;
    for round in 0..3000 {
        let mut bytes = seeds[round % 3].clone();
        for _ in 0..rng.usize(1..6) {
            let at = rng.usize(..bytes.len());
            bytes[at] = [0, 1, 0x7F, 0x80, 0xFF, rng.u8(..), rng.u8(b'0'..=b'9')][rng.usize(..7)];
        }
        let Ok(wad) = Wad::open(Cursor::new(bytes)) else { continue };
        let mut out = Cursor::new(Vec::new());
        if let Ok(report) = wad.build(&mut out, &gl, Default::default()) {
            let built = Wad::open(out).unwrap();
            assert!(report.maps.iter().all(|map| built.map_at(map.index).is_ok()), "round {round}");
        }
        if let Ok(scene) = wad.map_at(0).and_then(|map| map.scene(&[])) {
            drawn += usize::from(
                renderer.draw(&scene, &Camera::at_start(&scene), &Default::default()).is_ok(),
            );
        }
    }
    assert!((300..2900).contains(&drawn), "{drawn}");
}
