//! Small maps of kinds that have broken other compilers.

use drova::DVec3;
use drova::quake::{Contents, Format};

use super::sketch::{block, entity, player, room, slab, walls};
use super::{codes, compile, contents, holds, lump, try_compile, used};
use crate::program::Folder;

#[test]
fn entities_that_would_stop_an_engine_are_refused_with_their_line() {
    for (keys, status) in [("\"model\" \"*7\"\n", 1), ("\"message\" \"a\0b\"\n", 2)] {
        let folder = Folder::with("m.map", entity("light", keys) + &room(""));
        folder.drova("build m.map").ends(status, &["m.map:"]);
    }
}

#[test]
fn a_borrowed_model_an_empty_entity_and_a_brush_at_the_limit_pass_check() {
    let door = entity("func_door", &block([0.0; 3], [32.0; 3], "brick"));
    compile(room("") + &entity("func_wall", "\"model\" \"*1\"\n") + "{\n}\n" + &door);
    let cube = block([64.0; 3], [96.0; 3], "brick");
    let wedge = cube.replace(
        "( 64 64 64 ) ( 64 64 96 ) ( 96 64 64 )",
        "( 64 64 64 ) ( 64 64 96 ) ( 96 -65536 64 )",
    );
    assert!(wedge.contains("65536"));
    try_compile(room(&wedge), Format::Bsp2).unwrap();
}

#[test]
fn a_hint_makes_a_portal_on_its_plane_even_under_water_and_changes_no_contents() {
    let water = block([-256.0; 3], [256.0, 256.0, 100.0], "*water");
    let hint = block([-256.0, -256.0, -37.0], [256.0, 256.0, 0.0], "hintskip")
        .replacen("hintskip", "Hint", 6)
        .replacen("Hint", "skip", 5);
    let compiled = compile(room(&(water + &hint)));
    let portals = compiled.portals.as_ref().unwrap();
    // The room is halved too, so the hint has a portal in each half.
    assert_eq!(portals.lines().filter(|line| line.matches(" -37)").count() == 4).count(), 2);
    assert_eq!(
        [-50.0, -20.0, 120.0].map(|z| contents(&compiled, 0, [0.0, 0.0, z])),
        [Contents::Water, Contents::Water, Contents::Empty]
    );
    assert_eq!(contents(&compiled, 1, [0.0, 0.0, -20.0]), Contents::Empty);
}

#[test]
fn detail_is_solid_but_makes_no_portal_and_an_illusion_is_only_drawn() {
    let with = |class| compile(room("") + &entity(class, &block([0.0; 3], [32.0; 3], "crate")));
    for (class, fill) in [
        ("func_detail", Contents::Solid),
        ("func_detail_fence", Contents::Solid),
        ("func_detail_illusionary", Contents::Empty),
    ] {
        let compiled = with(class);
        assert!(
            compiled.portals.as_ref().unwrap().starts_with("PRT2\n")
                && !compiled.portals.as_ref().unwrap().contains('(')
        );
        assert_eq!([0, 1].map(|hull| contents(&compiled, hull, [9.0; 3])), [fill; 2]);
        assert_eq!(used(&compiled, "faces"), used(&compile(room("")), "faces") + 6);
    }
}

#[test]
fn a_models_box_covers_its_clip_brush_and_a_box_slides_along_both() {
    let brushes =
        block([0.0; 3], [64.0; 3], "clip") + &block([64.0, 0.0, 0.0], [128.0, 64.0, 64.0], "metal");
    let level = compile(room("") + &entity("func_wall", &brushes)).level;
    let bounds = lump(&level.to_bytes(), 14)[64..88].to_vec();
    assert_eq!(bounds, [1_f32, 1.0, 1.0, 127.0, 63.0, 63.0].map(f32::to_le_bytes).concat());
    let trace = |hull, y| {
        level
            .hull(1, hull)
            .unwrap()
            .trace(DVec3::new(-99.0, y, 32.0), DVec3::new(222.0, y, 32.0))
            .map(|impact| (impact.fraction * 321.0).round())
    };
    assert_eq!([trace(1, 80.01), trace(1, 79.0), trace(0, 32.0)], [None, Some(83.0), Some(163.0)]);
}

#[test]
fn an_origin_brush_moves_its_model_and_is_gone() {
    let brushes = block([96.0; 3], [104.0; 3], "ORIGIN")
        + &block([120.0, 90.0, 90.0], [140.0, 110.0, 110.0], "metal");
    let level = compile(room("") + &entity("func_door", &brushes)).level;
    assert!(holds(lump(&level.to_bytes(), 0), b"\"origin\" \"100 100 100\""));
    assert_eq!(
        [0.0, 30.0].map(|x| level.hull(1, 0).unwrap().contents_at(DVec3::X * x)),
        [Contents::Empty, Contents::Solid]
    );
}

#[test]
fn a_world_with_no_brush_is_refused_but_one_held_in_a_layer_compiles_and_finds_its_wad() {
    let world = entity("worldspawn", "\"wad\" \"gone.wad\"\n") + &player(DVec3::ONE);
    Folder::with("a.map", &world).drova("build a.map").ends(2, &["no brush"]);
    let layer = "\"_tb_type\" \"_tb_layer\"\n\"_tb_name\" \"Old\"\n\"_tb_id\" \"2\"\n\"_tb_layer_omit_from_export\" \"1\"\n"
        .to_owned()
        + &walls(DVec3::ZERO).concat();
    let folder = Folder::with("a.map", world + &entity("func_group", &layer));
    folder.drova("build a.map --omit-layers=false").ends(0, &["gone.wad", "`Old`"]);
    folder.drova("build a.map").ends(2, &["no brush"]);
}

#[test]
fn senseless_texture_axes_are_reset_with_a_warning() {
    for axes in
        ["[ 0 0 0 0 ] [ 0 0 0 0 ]", "[ 0 1 0 0 ] [ 0 -1 0 0 ]", "[ nan 1 0 0 ] [ 0 0 1 nan ]"]
    {
        let map = room("").replacen("brick 0 0", &format!("brick {axes}"), 2);
        assert_eq!(codes(&map), ["bad-texture-axes"; 2]);
        assert!(compile(map).level.to_bytes() == compile(room("")).level.to_bytes());
    }
}

#[test]
fn an_open_brush_is_skipped_with_its_line_and_nearly_equal_planes_do_no_harm() {
    let cube = block([0.0; 3], [32.0; 3], "crate");
    let first_side = cube.lines().nth(1).unwrap();
    let compiled = compile(room(&cube.replace(first_side, "")));
    let warning = compiled.warnings.iter().find(|warning| warning.code == "bad-brush").unwrap();
    assert!(warning.line == Some(51) && warning.position.is_some());
    for nudged in ["32.0001", "31.99"] {
        let map = room(&cube.replace(
            first_side,
            &format!("{first_side}\n{}", first_side.replacen("32", nudged, 1)),
        ));
        assert_eq!((codes(&map), contents(&compile(&map), 0, [9.0; 3])), (vec![], Contents::Solid));
    }
}

#[test]
fn t_junctions_are_mended_in_a_brush_entity() {
    let brushes = block([0.0; 3], [64.0, 64.0, 16.0], "a")
        + &block([0.0, 0.0, 16.0], [24.0, 64.0, 40.0], "b");
    let bytes = compile(room("") + &entity("func_wall", &brushes)).level.to_bytes();
    // In a closed, mended surface every edge is run once each way.
    let surfedges =
        lump(&bytes, 13).chunks(4).map(|word| i32::from_le_bytes(word.try_into().unwrap()));
    assert_eq!(surfedges.clone().count(), 2 * (lump(&bytes, 12).len() / 4 - 1));
    assert_eq!(surfedges.sum::<i32>(), 0);
}

#[test]
fn values_keep_their_bytes() {
    let values: [&[u8]; 4] = [
        br#""_a" "some\path\""#,
        br#""b" "one\ntwo""#,
        b"\"message\" \"\x80\xe9\xff\"",
        br#""c" "{ // }""#,
    ];
    let map = [room("").as_bytes(), b"{\n\"classname\" \"misc\"\n", &values.join(&b'\n'), b"\n}"]
        .concat();
    let compiled = compile(map);
    assert!(values.iter().all(|pair| holds(lump(&compiled.level.to_bytes(), 0), pair)));
}

/// A WAD of 16 by 16 textures, each filled with the second letter of its name.
pub fn wad(magic: &[u8], names: &[&str]) -> Vec<u8> {
    let words = |numbers: &[usize]| {
        numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect::<Vec<_>>()
    };
    let name = |name: &str| format!("{name:\0<16}").into_bytes();
    let textures = names.iter().flat_map(|own| {
        [name(own), words(&[16, 16, 40, 296, 360, 376]), vec![own.as_bytes()[1]; 340]].concat()
    });
    let directory = names
        .iter()
        .enumerate()
        .flat_map(|(at, own)| [words(&[12 + 380 * at, 380, 380, 0x44]), name(own)].concat());
    [
        magic.into(),
        words(&[names.len(), 12 + 380 * names.len()]),
        textures.chain(directory).collect(),
    ]
    .concat()
}

#[test]
fn every_frame_of_an_animation_is_taken_from_a_wad_found_by_its_bare_name() {
    let map = room("").replacen("brick", "+0Slip", 2).replacen(
        "\"classname\"",
        "\"wad\" \"E:\\maps\\Art.WAD\"\n\"classname\"",
        1,
    );
    let folder = Folder::with("a.map", map);
    std::fs::create_dir(folder.path("wads")).unwrap();
    folder.write("wads/art.wad", wad(b"WAD2", &["BRICK", "+0slip", "+1slip", "+aslip", "+1other"]));
    assert_eq!(folder.drova("build a.map --wad-path wads").succeeds().err, "");
    let bsp = folder.read("a.bsp");
    let is_held = |name: &str| holds(lump(&bsp, 2), name.as_bytes());
    assert_eq!(
        ["BRICK", "RRRR", "+1slip", "+aslip", "+1other"].map(is_held),
        [true, true, true, true, false]
    );

    folder.write("wads/art.wad", wad(b"WAD3", &["BRICK", "+0slip"]));
    for (flag, is_embedded) in
        [("", false), ("--embed-textures all", true), ("--embed-textures art.wad", true)]
    {
        assert!(
            folder
                .drova(&format!("build a.map --wad-path wads {flag}"))
                .succeeds()
                .out
                .contains("BSP30")
        );
        assert_eq!(holds(lump(&folder.read("a.bsp"), 2), b"RRRR"), is_embedded);
        assert_eq!(holds(&folder.read("a.wa_"), b"RRRR"), !is_embedded);
    }
}

#[test]
fn a_missing_texture_keeps_its_name() {
    let compiled = compile(room(""));
    assert!(
        compiled.warnings[0].message.contains("brick")
            && holds(lump(&compiled.level.to_bytes(), 2), b"brick\0")
    );
}

#[test]
fn half_lifes_named_lights_get_styles_from_32() {
    let lights =
        ["a", "b", "a"].map(|name| entity("light", &format!("\"targetname\" \"{name}\"\n")));
    let bytes = try_compile(room("") + &lights.concat(), Format::Bsp30).unwrap().level.to_bytes();
    let styles = str::from_utf8(lump(&bytes, 0))
        .unwrap()
        .lines()
        .filter_map(|line| line.strip_prefix("\"style\" "));
    assert!(styles.eq(["\"32\"", "\"33\"", "\"32\""]));
}

#[test]
fn only_entities_keeps_every_other_lump_and_the_styles_of_lights() {
    let light = |rest| entity("light", &format!("\"targetname\" \"lamp\"\n{rest}"));
    let mut old = compile(room("") + &light("\"style\" \"35\"\n")).level.to_bytes();
    let offset = (old.len() as u32 + 40).to_le_bytes();
    old.extend([&b"BSPX\x01\0\0\0"[..], &[b'N'; 24], &offset, b"\x04\0\0\0glow"].concat());
    let folder = Folder::with("a.bsp", &old);
    folder.write("a.map", room("") + &light("") + &entity("monster_dog", ""));
    folder.drova("build a.map --only-entities").succeeds();
    let new = folder.read("a.bsp");
    assert!(holds(lump(&new, 0), b"monster_dog") && holds(lump(&new, 0), b"\"35\""));
    assert!((1..15).all(|place| lump(&new, place) == lump(&old, place)));
    assert_eq!(
        &new[u32::from_le_bytes(new[new.len() - 12..][..4].try_into().unwrap()) as usize..],
        b"glow"
    );
    folder.write("a.map", room("") + &entity("func_wall", &block([0.0; 3], [8.0; 3], "a")));
    folder.drova("build a.map --only-entities").ends(2, &["full build"]);
}

#[test]
fn a_map_that_outgrows_bsp29_becomes_bsp2_unless_a_target_is_named() {
    let far = DVec3::X * 40_000.0;
    let folder = Folder::with("a.map", entity("worldspawn", &walls(far).concat()) + &player(far));
    folder.drova("build a.map --target quake").ends(1, &["units from the origin", "--target bsp2"]);
    folder.drova("build a.map").ends(0, &["warning[bsp2]"]);
    assert!(folder.read("a.bsp").starts_with(b"BSP2"));
}

#[test]
fn no_face_has_more_edges_than_the_original_engine_takes() {
    let tooth = |at: u32| {
        block(
            [f64::from(at) * 2.0, 0.0, 0.0],
            [f64::from(at) * 2.0 + 2.0, 8.0, 8.0],
            ["a", "b"][at as usize % 2],
        )
    };
    let comb =
        (0..80).map(tooth).collect::<String>() + &block([0.0, 8.0, 0.0], [160.0, 99.0, 8.0], "c");
    let bytes = compile(room(&comb)).level.to_bytes();
    assert!((33..=64).contains(&lump(&bytes, 7).chunks(20).map(|face| face[8]).max().unwrap()));
}

#[test]
fn a_mirrored_liquid_entity_is_still_felt_and_an_entity_of_only_an_origin_is_warned_of() {
    let pool = format!("\"_mirrorinside\" \"1\"\n{}", block([0.0; 3], [64.0; 3], "*water"));
    let level = compile(room("") + &entity("func_wall", &pool)).level;
    assert_eq!(level.hull(1, 1).unwrap().contents_at(DVec3::splat(9.0)), Contents::Solid);
    assert_eq!(
        codes(&(room("") + &entity("func_door", &block([0.0; 3], [8.0; 3], "origin")))),
        ["bad-brush"]
    );
}

#[test]
fn detail_that_stands_on_a_floor_does_not_cut_it_up() {
    let compiled = compile(
        room("")
            + &entity(
                "func_detail_wall",
                &block([40.0, 40.0, -256.0], [72.0, 72.0, -224.0], "crate"),
            ),
    );
    assert_eq!(used(&compiled, "faces"), used(&compile(room("")), "faces") + 5);
}

#[test]
fn a_brush_that_touches_the_walls_only_along_its_edges_parts_the_inside_from_pockets() {
    let half = [[128.0, 0.0, 128.0], [0.0, 256.0, 0.0], [-128.0, 0.0, 128.0]].map(DVec3::from);
    let compiled = compile(room(&slab(DVec3::ZERO, half, "stone")));
    let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
    assert_eq!(
        corners.map(|[x, z]| contents(&compiled, 0, [x * 200.0, 0.0, z * 200.0])),
        [Contents::Empty, Contents::Solid, Contents::Solid, Contents::Solid]
    );
}
