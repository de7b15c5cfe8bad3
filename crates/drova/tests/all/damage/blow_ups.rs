//! Small files that stand for vast levels.

use drova::quake::Level;

use super::quake::{levels, set_lump};
use crate::program::Folder;
use crate::quake::lump;
use crate::quake::sketch::{entity, room};

/// The fault of a BSP29 level once some of its lumps, by their places, are replaced.
fn fault_with(lumps: impl FnOnce(&[u8]) -> Vec<(usize, Vec<u8>)>) -> String {
    let mut bsp = levels()[0].read("in.bsp").unwrap();
    lumps(&bsp).into_iter().for_each(|(place, own)| set_lump(&mut bsp, place, &own));
    Level::read(&bsp).unwrap_err().to_string()
}

#[test]
fn a_texture_scale_that_would_make_a_million_faces_is_refused_with_a_place() {
    let folder = Folder::with("a.map", room("").replace(" 1 1\n", " 0.004 0.004\n"));
    folder.drova("build a.map").ends(1, &["lightmaps", "524288", "larger scale", "256"]);
}

#[test]
fn an_entity_with_too_many_keys_is_refused_at_the_first_of_them() {
    let keys: String = (0..4096).map(|key| format!("\"{key}\" \"\"\n")).collect();
    let folder = Folder::with("a.map", entity("worldspawn", &keys));
    folder.drova("build a.map").ends(2, &["a.map:4098:", "keys"]);
}

#[test]
fn leaves_that_all_mark_one_long_list_are_refused() {
    let fault = fault_with(|bsp| {
        let leaf = [&lump(bsp, 10)[..20], &[0, 0, 0xFF, 0xFF, 0, 0, 0, 0]].concat();
        vec![(10, leaf.repeat(1000)), (11, vec![0; 2 * 0xFFFF])]
    });
    assert_eq!(fault, "leaf 17 shares too many marksurfaces");
}

#[test]
fn models_that_all_hold_the_same_faces_are_refused() {
    let fault = fault_with(|bsp| vec![(14, lump(bsp, 14)[..64].repeat(200_000))]);
    assert!(fault.ends_with("shares too many faces"), "{fault}");
}

#[test]
fn a_long_list_of_absent_textures_is_refused() {
    let list = [&20_000_u32.to_le_bytes()[..], &[0xFF; 4 * 20_000]].concat();
    assert_eq!(fault_with(|_| vec![(2, list)]), "texture 16384 is beyond the limit on textures");
}
