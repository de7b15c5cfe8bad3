//! Special textures, classes and keys.

use drova::DVec3;
use drova::quake::{Compiled, Contents, Format};
use serde_json::{Value, json};

use super::sketch::{block, entity, room};
use super::{codes, compile, contents, holds, lump, try_compile, used};
use crate::program::Folder;

fn cube(texture: &str) -> String {
    block([0.0; 3], [64.0; 3], texture)
}

fn half_life(map: String) -> Compiled {
    try_compile(map, Format::Bsp30).unwrap()
}

fn side_file(compiled: &Compiled, extension: &str) -> Option<Value> {
    let file = compiled.side_files.iter().find(|file| file.extension == extension)?;
    Some(serde_json::from_slice(file.bytes.as_ref()?).unwrap())
}

/// The axes of each texinfo.
fn projections(compiled: &Compiled) -> Vec<[f32; 8]> {
    let bytes = compiled.level.to_bytes();
    let number =
        |record: &[u8], at: usize| f32::from_le_bytes(record[4 * at..][..4].try_into().unwrap());
    lump(&bytes, 6).chunks(40).map(|record| std::array::from_fn(|at| number(record, at))).collect()
}

#[test]
fn lighting_keys_of_a_group_reach_light_and_keep_its_faces_apart() {
    let with = |keys: &str| {
        let beside = block([64.0, 0.0, 0.0], [128.0, 64.0, 64.0], "crate");
        compile(room(&cube("crate")) + &entity("func_group", &(keys.to_owned() + &beside)))
    };
    let (plain, keyed) =
        (with(""), with("\"_phong\" \"1\" \"_mincolor\" \"1 0 0.2\" \"_dirt\" \"-1\""));
    assert_eq!(used(&keyed, "faces"), used(&plain, "faces") + 4);
    assert_eq!(side_file(&plain, "texinfo.json"), None);
    let file = side_file(&keyed, "texinfo.json").unwrap();
    let expected = json!({ "phong_angle": 89.0, "no_dirt": true, "minlight_color": [255, 0, 51] });
    assert!(file.as_object().unwrap().values().eq([&expected; 3]), "{file}");
}

#[test]
fn light_is_told_that_a_fence_is_not_rock() {
    let compiled = compile(room("") + &entity("func_detail_fence", &cube("{bars")));
    let file = side_file(&compiled, "content.json").unwrap();
    assert_eq!(file.as_array().unwrap().len(), used(&compiled, "leaves"));
    assert_eq!(
        file[super::rays::Raw(&compiled.level.to_bytes()).leaf_at([9.0; 3])],
        json!(["WINDOW"])
    );
    assert_eq!(contents(&compiled, 0, [9.0; 3]), Contents::Solid);
}

#[test]
fn an_external_map_is_scaled_turned_and_moved_and_a_missing_one_names_its_line() {
    let keys = r#""_external_map" "Part.map" "_external_map_classname" "func_group"
        "_external_map_scale" "2 1 -1" "_external_map_angle" "90" "origin" "10 20 30""#;
    let folder = Folder::with("m.map", entity("misc_external_map", keys) + &room(""));
    folder.drova("build m.map").ends(2, &["m.map:1", "Part.map"]);
    folder.write("part.map", entity("worldspawn", &cube("crate")));
    folder.drova("build m.map").succeeds();
    let level = drova::quake::Level::read(&folder.read("m.bsp")).unwrap();
    let is_solid =
        |at: [f64; 3]| level.hull(0, 0).unwrap().contents_at(at.into()) == Contents::Solid;
    assert!(is_solid([9.0, 21.0, 29.0]) && is_solid([-53.0, 147.0, -33.0]));
    assert!(!is_solid([11.0, 21.0, 29.0]) && !is_solid([-53.0, 149.0, -33.0]));
}

#[test]
fn a_visblocker_is_walked_through_but_has_no_portal() {
    let wall = block([0.0, -256.0, -256.0], [8.0, 256.0, 256.0], "curtain");
    let compiled = compile(room("") + &entity("func_illusionary_visblocker", &wall));
    let corners = compiled.portals.as_ref().unwrap().split('(').skip(1);
    let on_curtain = |at: &&str| at.starts_with("0 ") || at.starts_with("8 ");
    assert!(corners.clone().count() == 4 && corners.filter(on_curtain).count() <= 2);
    assert_eq!([0, 1].map(|hull| contents(&compiled, hull, [4.0; 3])), [Contents::Empty; 2]);
}

#[test]
fn a_chop_order_beats_the_later_brush() {
    let first = |keys: &str| entity("func_group", &(keys.to_owned() + &cube("first")));
    let texture = |keys| {
        let bytes = compile(room("") + &first(keys) + &entity("func_group", &cube("second")))
            .level
            .to_bytes();
        let (textures, stored) =
            (lump(&bytes, 2), lump(&bytes, 6).chunks(40).map(|record| record[32]).max());
        let offset = u32::from_le_bytes(
            textures[4 + 4 * usize::from(stored.unwrap())..][..4].try_into().unwrap(),
        );
        textures[offset as usize]
    };
    assert_eq!(["", "\"_chop_order\" \"1\"", "\"_chop\" \"0\""].map(texture), *b"sff");
}

#[test]
fn a_bevel_side_is_not_moved_out_in_the_hulls() {
    let compiled = compile(room(&cube("crate").replacen("crate", "BEVEL", 1)));
    let found = [66.0, -2.0].map(|x| contents(&compiled, 1, [x, 32.0, 32.0]));
    assert_eq!(found, [Contents::Empty, Contents::Solid]);
}

#[test]
fn half_lifes_tool_textures_go_by_the_start_of_their_names() {
    let found = |first: &str, rest: &str| {
        let compiled = half_life(room(&cube(rest).replacen(rest, first, 1)));
        [0, 1].map(|hull| contents(&compiled, hull, [32.0; 3]))
    };
    assert_eq!(found("CLIP2", "CLIP2"), [Contents::Empty, Contents::Solid]);
    assert_eq!(found("CONTENTWATER", "crate"), [Contents::Water, Contents::Empty]);
    assert_eq!(found("SKIP", "crate"), [Contents::Empty; 2]);
    assert_eq!(found("*water", "*water"), [Contents::Solid; 2]);
    for (texture, number) in [("!cur_180", -11), ("@glass", -15)] {
        let bytes = half_life(room(&cube(texture))).level.to_bytes();
        assert!(lump(&bytes, 10).chunks(28).any(|leaf| leaf[..4] == i32::to_le_bytes(number)));
    }
}

#[test]
fn half_lifes_detail_of_level_0_is_structure() {
    let portals = |level| {
        let keys = format!("\"zhlt_detaillevel\" \"{level}\"");
        let compiled = half_life(room("") + &entity("func_detail", &(keys + &cube("crate"))));
        compiled.portals.unwrap().matches('(').count()
    };
    assert!(portals(0) > 0 && portals(1) == 0);
}

#[test]
fn half_lifes_entities_borrow_scale_and_bound_their_models() {
    let lender = r#""targetname" "a" "zhlt_transform" "2 0 0 8""#.to_owned() + &cube("crate");
    let map = room("")
        + &entity("func_wall", &("\"zhlt_usemodel\" \"a\"".to_owned() + &cube("ORIGIN")))
        + &entity("func_wall", &(lender + &block([-9.0; 3], [70.0; 3], "BOUNDINGBOX")));
    let compiled = half_life(map);
    let bytes = compiled.level.to_bytes();
    assert!(holds(&bytes, b"\"origin\" \"32 32 32\"\n\"model\" \"*1\"\n}\n\0"));
    assert_eq!(lump(&bytes, 14)[64..][..12], [-18.0, -18.0, -10.0].map(f32::to_le_bytes).concat());
    let found = [7.0, 135.0]
        .map(|z| compiled.level.hull(1, 0).unwrap().contents_at(DVec3::new(127.0, 1.0, z)));
    assert_eq!(found, [Contents::Empty, Contents::Solid]);
}

#[test]
fn quarks_comment_lays_the_texture_by_the_sides_points() {
    let quark = |comment| projections(&compile(room(&cube("crate").replacen("1 1\n", comment, 1))));
    // The first side is at +X, with its second point 64 above the first and its third 64 along Y.
    assert!(quark("1 1 //TX1\n").contains(&[0.0, 2.0, 0.0, 0.0, 0.0, 0.0, -2.0, 0.0]));
    assert!(quark("1 1 //TX2\n").contains(&[0.0, 0.0, 2.0, 0.0, 0.0, -2.0, 0.0, 0.0]));
}

#[test]
fn a_wall_within_rounding_of_45_degrees_is_projected_along_x() {
    for slant in [0.0, 1e-6, -1e-6] {
        let half =
            [DVec3::new(32.0, 32.0 + slant, 0.0), DVec3::new(-32.0, 32.0, 0.0), DVec3::Z * 32.0];
        let slab = super::sketch::slab(DVec3::ZERO, half, "crate").replace("crate 0", "crate 7");
        let own = projections(&compile(room(&slab)))
            .into_iter()
            .filter(|axes| axes[3] == 7.0 && axes[6] != 0.0);
        assert!(own.map(|axes| [axes[0], axes[1]]).eq([[0.0, 1.0]]), "{slant}");
    }
}

#[test]
fn what_is_ignored_or_doubtful_is_warned_of() {
    assert_eq!(codes(&room(&cube("region"))), ["unsupported"]);
    assert_eq!(codes(&room(&cube("origin"))), ["bad-brush"]);
    assert_eq!(codes(&room(&cube("*water").replacen("*water", "crate", 1))), ["mixed-contents"]);
}

#[test]
fn half_lifes_engine_limits_are_warned_of() {
    let compiled =
        half_life(room("") + &entity("light", "\"origin\" \"5000 0 0\" \"_nofill\" \"1\""));
    assert!(compiled.warnings.iter().any(|warning| warning.code == "engine-limit"));
    let pages =
        compiled.level.engine_limits().into_iter().find(|limit| limit.name.contains("pages"));
    assert_eq!(pages.unwrap().used, 1);
}

#[test]
fn in_a_mixed_brush_quake_takes_the_first_side_and_half_life_its_sky_or_clip() {
    let found = |format, rest: &str| {
        let compiled = try_compile(room(&cube(rest).replacen(rest, "crate", 1)), format).unwrap();
        let is_warned = compiled.warnings.iter().any(|warning| warning.code == "mixed-contents");
        (contents(&compiled, 0, [32.0; 3]), is_warned)
    };
    assert_eq!(
        ["sky1", "clip"].map(|rest| found(Format::Bsp29, rest)),
        [(Contents::Solid, true); 2]
    );
    assert_eq!(
        ["sky", "clip"].map(|rest| found(Format::Bsp30, rest)),
        [(Contents::Sky, false), (Contents::Empty, false)]
    );
}

#[test]
fn only_entities_refuses_models_that_change_places_and_gives_a_new_light_a_free_style() {
    let [door, trigger] = [
        entity("func_door", &cube("door")),
        entity("trigger_once", &block([-16.0; 3], [80.0; 3], "null")),
    ];
    let light =
        |name| entity("light", &format!("\"targetname\" \"{name}\" \"origin\" \"-9 -9 -99\""));
    let folder = Folder::with("m.map", room("") + &door + &trigger + &light("a"));
    folder.drova("build m.map --target halflife").succeeds();
    folder.write("m.map", room("") + &trigger + &door);
    folder.drova("build m.map --only-entities").ends(2, &["full build"]);
    folder.write("m.map", room("") + &door + &trigger + &light("b") + &light("a"));
    folder.drova("build m.map --only-entities").succeeds();
    assert!(holds(&folder.read("m.bsp"), b"\"style\" \"33\"\n}\n{\n\"classname\" \"light\"\n\"targetname\" \"a\"\n\"origin\" \"-9 -9 -99\"\n\"style\" \"32\""));
}
