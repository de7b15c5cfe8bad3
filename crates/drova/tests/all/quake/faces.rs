//! Which faces are drawn, and where they are cut.

use drova::DVec3;
use drova::quake::{Compiled, Contents, Format};

use super::rays::Raw;
use super::sketch::{block, entity, room};
use super::{codes, compile, contents, try_compile, used};
use crate::program::Folder;

fn cube(texture: &str) -> String {
    block([0.0; 3], [64.0; 3], texture)
}

/// How many more faces a level has than the bare room.
fn added_faces(compiled: &Compiled) -> usize {
    used(compiled, "faces") - used(&compile(room("")), "faces")
}

#[test]
fn mirrorinside_gives_a_brush_entity_inward_faces_and_takes_those_of_a_liquid() {
    let faces = |class, texture, keys: &str| {
        added_faces(&compile(room("") + &entity(class, &(keys.to_owned() + &cube(texture)))))
    };
    let keys = ["", "\"_mirrorinside\" \"0\"", "\"_mirrorinside\" \"1\""];
    assert_eq!(keys.map(|keys| faces("func_illusionary", "{ivy", keys)), [6, 6, 12]);
    assert_eq!(keys.map(|keys| faces("func_group", "*water", keys)), [12, 6, 12]);
}

#[test]
fn noclipfaces_keeps_the_faces_of_a_brush_that_is_inside_another() {
    for class in ["func_detail_illusionary", "func_wall"] {
        let faces = |value| {
            let brushes = cube("{ivy") + &block([16.0; 3], [32.0; 3], "{ivy");
            let keys = format!("\"_noclipfaces\" \"{value}\"");
            added_faces(&compile(room("") + &entity(class, &(keys + &brushes))))
        };
        assert_eq!([0, 1].map(faces), [6, 12], "{class}");
    }
}

#[test]
fn hulls_chooses_the_hulls_of_a_model_and_zero_is_all_of_them() {
    let solid = |mask| {
        let door = entity("func_door", &format!("\"_hulls\" \"{mask}\"{}", cube("door")));
        let level = compile(room("") + &door).level;
        let at = |hull| level.hull(1, hull).unwrap().contents_at(DVec3::splat(9.0));
        [0, 1, 2].map(|hull| at(hull) == Contents::Solid)
    };
    assert_eq!([0, 5, 2].map(solid), [[true; 3], [true, false, true], [false, true, false]]);
}

#[test]
fn detail_splits_the_floor_that_it_stands_on_unless_it_is_a_wall_or_half_lifes() {
    let runs_under = |format, class, keys: &str| {
        let post = block([40.0, 40.0, -256.0], [72.0, 72.0, -224.0], "crate");
        let map = room("") + &entity(class, &(keys.to_owned() + &post));
        let scene = try_compile(map, format).unwrap().level.scene(&Default::default()).unwrap();
        scene.tree.first_hit(DVec3::new(50.0, 51.0, -250.0), -DVec3::Z).is_some()
    };
    let quake = ["func_detail", "func_detail_wall"];
    assert_eq!(quake.map(|class| runs_under(Format::Bsp29, class, "")), [false, true]);
    let keys = [0, 1].map(|by| format!("\"zhlt_detaillevel\" \"1\" \"zhlt_chopdown\" \"{by}\""));
    assert_eq!(keys.map(|keys| runs_under(Format::Bsp30, "func_detail", &keys)), [true, false]);
}

#[test]
fn a_hollow_in_detail_is_filled_unless_an_entity_is_in_it_or_it_is_seen_through_glass() {
    let hollow = |lid: &str| {
        let side = |axis: usize, at: f64| {
            let (mut low, mut high) = ([0.0; 3], [64.0; 3]);
            (low[axis], high[axis]) = (at, at + 8.0);
            block(low, high, if (axis, at) == (2, 56.0) { lid } else { "crate" })
        };
        let sides = (0..3).flat_map(|axis| [0.0, 56.0].map(|at| side(axis, at)));
        room("") + &entity("func_detail", &sides.collect::<String>())
    };
    let filled = compile(hollow("crate"));
    assert_eq!((contents(&filled, 0, [32.0; 3]), added_faces(&filled)), (Contents::Solid, 6));
    for map in [hollow("{bars"), hollow("crate") + &entity("light", "\"origin\" \"9 9 8\"")] {
        assert_eq!(contents(&compile(map), 0, [32.0; 3]), Contents::Empty);
    }
}

#[test]
fn vis_takes_the_portal_file_of_a_visblocker_and_hides_each_side_from_the_other() {
    let curtain = block([0.0, -256.0, -256.0], [8.0, 256.0, 256.0], "curtain");
    let folder = Folder::with("a.map", room("") + &entity("func_illusionary_visblocker", &curtain));
    folder.drova("as qbsp a").succeeds();
    folder.drova("as vis a").succeeds();
    let bytes = folder.read("a.bsp");
    let sees = |x: f64| Raw(&bytes).sees([-99.0, 1.0, 1.0], [x, 1.0, 1.0]);
    assert_eq!([-50.0, 99.0].map(sees), [true, false]);
}

#[test]
fn a_junction_just_outside_a_face_does_not_take_it_past_the_size_of_a_lightmap() {
    // The top of the slab is as long as a lightmap can be, and the post overhangs its end.
    let slab = block([-128.0, 0.0, 0.0], [128.0, 64.0, 16.0], "a");
    let post = block([128.0, 16.0, 0.0], [160.0, 32.0, 15.985], "b")
        + &block([128.015, 40.0, 0.0], [160.0, 48.0, 16.0], "b");
    let bytes = compile(room(&(slab + &post))).level.to_bytes();
    let found = drova::quake::check(&bytes, &Default::default()).unwrap();
    assert!(found.iter().all(|finding| finding.code != "extent"), "{found:?}");
}

#[test]
fn copies_of_a_brush_are_skipped_with_one_warning_and_the_last_gives_the_texture() {
    let map = room(&(cube("brick").repeat(3000) + &cube("last")));
    assert_eq!(codes(&map), ["duplicate-brush"]);
    let [many, one] = [map, room(&cube("last"))].map(compile);
    assert!(many.level.to_bytes() == one.level.to_bytes());
    let warning = many.warnings.iter().find(|warning| warning.code == "duplicate-brush").unwrap();
    assert!(warning.line == Some(51) && warning.message.contains("3000 brushes"), "{warning}");
    assert_eq!(codes(&room(&(cube("*water") + &cube("clip")))), [""; 0]);
}

#[test]
fn a_fence_that_keeps_its_faces_lets_the_fence_that_it_touches_keep_one_too() {
    let faces = |keys: &str| {
        let near =
            entity("func_detail_fence", &(keys.to_owned() + &block([0.0; 3], [64.0; 3], "{a")));
        let far = entity("func_detail_fence", &block([64.0, 0.0, 0.0], [128.0, 64.0, 64.0], "{b"));
        compile(room("") + &near + &far).level.world_faces()
    };
    assert_eq!(faces("\"_noclipfaces\" \"1\"\n"), faces("") + 2);
}

#[test]
fn a_brush_entity_of_water_that_is_drawn_from_inside_is_still_solid() {
    let pool = "\"_mirrorinside\" \"1\"\n".to_owned() + &block([0.0; 3], [64.0; 3], "*water");
    let level = compile(room("") + &entity("func_wall", &pool)).level;
    assert_eq!(level.hull(1, 0).unwrap().contents_at([32.0; 3].into()), Contents::Solid);
}
