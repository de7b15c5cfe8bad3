//! Damaged WADs get a message with a place, and the old output stays.

use super::{RawWad, Sketch, build};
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
