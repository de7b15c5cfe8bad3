//! What stops QuakeSpasm or Xash3D is not written, and `check` finds it in any compiler's level.

use drova::DVec3;
use drova::quake::{self, Format};
use drova_formats::quake::Bsp;

use super::hard_cases::wad;
use super::sketch::{block, entity, keys, player, room, walls, with_world};
use super::{compile, lump, try_compile};
use crate::damage::set_lump;
use crate::program::Folder;

fn big_trigger() -> String {
    room("") + &entity("trigger_once", &block([-2500.0, -8.0, -8.0], [2500.0, 8.0, 8.0], "trigger"))
}

/// A pool whose edge meets those of many tiles.
fn pool() -> String {
    let tile = |at: i32| {
        let x = f64::from(at * 4 - 256);
        block([x, 0.0, -256.0], [x + 4.0, 64.0, -200.0], ["brick", "tile"][at as usize % 2])
    };
    room(
        &((0..59).map(tile).collect::<String>()
            + &block([-256.0; 3], [256.0, 0.0, -200.0], "*water")),
    )
}

fn patched(mut bsp: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bsp.windows(old.len()).position(|part| part == old).unwrap();
    bsp[at..][..new.len()].copy_from_slice(new);
    bsp
}

fn faults(bsp: &[u8]) -> String {
    let found = quake::check(bsp, &Default::default()).unwrap();
    found.iter().filter(|it| it.is_fault()).map(|it| format!("{it}\n")).collect()
}

/// The level of a map whose faces were left whole, with each flagged special.
fn flagged_whole(map: &str) -> Vec<u8> {
    let folder = Folder::with("a.map", map);
    folder.drova("as qbsp -nosubdivide a").ends(0, &["texels across a lit face"]);
    flagged(folder.read("a.bsp"))
}

fn flagged(mut bsp: Vec<u8>) -> Vec<u8> {
    let mut texinfo = lump(&bsp, 6).to_vec();
    texinfo.chunks_mut(40).for_each(|record| record[36] = 1);
    set_lump(&mut bsp, 6, &texinfo);
    bsp
}

#[test]
fn a_trigger_is_subdivided_and_check_does_not_trust_its_flag() {
    let bsp = compile(big_trigger()).level.to_bytes();
    assert!(lump(&bsp, 6).chunks(40).all(|texinfo| texinfo[36] == 0));
    assert!(faults(&flagged_whole(&big_trigger())).contains("[extent]"));
}

#[test]
fn a_liquids_face_has_few_enough_edges_to_be_warped() {
    let most_edges = |bsp: &[u8]| {
        let bsp = Bsp::read(bsp).unwrap();
        let liquid = bsp.faces.iter().filter(|face| bsp.texture_name(face) == b"*water");
        liquid.map(|face| face.edges.len()).max().unwrap()
    };
    assert!((30..=54).contains(&most_edges(&compile(pool()).level.to_bytes())));

    // A lit face may have more, so this is made of one.
    let folder = Folder::with("a.map", pool());
    folder.drova("as qbsp -nosubdivide a").succeeds();
    let bsp = folder.read("a.bsp");
    assert!(most_edges(&bsp) > 60 && faults(&bsp).is_empty());
    assert!(faults(&flagged(bsp)).contains("edges, and the limit is 60"));
}

#[test]
fn a_face_of_sky_has_few_enough_edges_to_be_clipped() {
    let bsp = Bsp::read(&compile(pool().replace("*water", "sky1")).level.to_bytes()).unwrap();
    let sky = bsp.faces.iter().filter(|face| bsp.texture_name(face) == b"sky1");
    assert!((30..=54).contains(&sky.map(|face| face.edges.len()).max().unwrap()));
}

#[test]
fn half_lifes_lit_water_has_few_enough_edges_and_only_hull_1_starts_at_clipnode_zero() {
    let level = try_compile(pool().replace("*water", "!water"), Format::Bsp30).unwrap().level;
    let bsp = Bsp::read(&level.to_bytes()).unwrap();
    let water = bsp.faces.iter().filter(|face| bsp.texture_name(face) == b"!water");
    assert!((30..=54).contains(&water.map(|face| face.edges.len()).max().unwrap()));
    assert!(bsp.models[0].heads[2..].iter().all(|&head| head > 0));
}

#[test]
fn a_key_or_value_that_starts_with_a_closing_brace_is_refused_on_its_line() {
    for pair in [("message", "} pit"), ("}", "1")] {
        let folder = Folder::with("a.map", with_world(&room(""), &[pair]));
        for game in ["quake", "halflife"] {
            folder.drova(&format!("build a.map --target {game}")).ends(1, &["[brace]: a.map:3:"]);
        }
    }
    let bsp = compile(with_world(&room(""), &[("message", "{ pit }")])).level.to_bytes();
    assert!(faults(&patched(bsp, b"{ pit", b"}")).contains("[brace]"));
}

#[test]
fn a_value_that_is_too_long_for_engines_is_warned_of_on_its_line() {
    for (key, most) in [("message", 1023), ("angle", 31)] {
        let map = |length| with_world(&room(""), &[(key, &"1".repeat(length))]);
        let folder = Folder::with("a.map", map(most));
        folder.drova("build a.map --check --deny-warnings=long-value").succeeds();
        folder.write("a.map", map(most + 1));
        folder.drova("build a.map").ends(0, &["[long-value]: a.map:3:"]);
        folder.drova("check a.bsp").ends(0, &["[long-value]"]);
    }
}

#[test]
fn a_start_beyond_the_default_protocol_is_warned_of_and_is_in_info() {
    let far = DVec3::X * 5000.0;
    let folder = Folder::with("a.map", entity("worldspawn", &walls(far).concat()) + &player(far));
    folder.drova("build a.map").ends(0, &["a.map:52: entity 1:", "sv_protocol 999"]);
    let limits = folder.json("info a.bsp")["levels"][0]["engine_limits"].take();
    assert!(limits.as_array().unwrap().iter().any(|it| it["used"] == 5000 && it["max"] == 4096));
}

#[test]
fn check_names_a_texture_that_engines_cannot_load() {
    let map = with_world(&room(&block([0.0; 3], [8.0; 3], "+0lamp")), &[("wad", "art.wad")]);
    let folder = Folder::with("a.map", map);
    folder.write("art.wad", wad(b"WAD2", &["brick", "+0lamp", "+1lamp", "+Alamp"]));
    folder.drova("build a.map --check").succeeds();
    for (old, new, words) in [
        (&b"+1lamp"[..], &b"+2"[..], "`+2lamp` lacks the frame"),
        (b"+0lamp", b"+B", "`+1lamp` lacks the frame"),
        (b"+1lamp", b"+s", "`+slamp` names no frame"),
        (b"brick\0", b"brick\0\0\0\0\0\0\0\0\0\0\0\x08", "`brick` is"),
    ] {
        let found = faults(&patched(folder.read("a.bsp"), old, new));
        assert!(found.contains(words) && found.lines().count() == 1, "{found}");
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs QuakeSpasm and the judge"]
fn quakespasm_plays_our_levels_and_stops_at_one_that_check_fails() {
    let play = |bsp: Vec<u8>| {
        let mut script =
            std::process::Command::new(crate::program::shared("judge/play_quakespasm.sh"));
        Folder::with("a.bsp", bsp).run(script.arg("a.bsp").env("PLAY_SECONDS", "300"))
    };
    let cube = |x: f64, texture| block([x, 0.0, 0.0], [x + 16.0; 3], texture);
    let map = pool()
        + &big_trigger()[room("").len()..]
        + &entity("func_wall", &(cube(0.0, "+2lamp") + &cube(32.0, "sky1") + &cube(64.0, "{vine")))
        + &entity("func_wall", &cube(96.0, "clip"))
        + &entity("info_notnull", &keys(&[("message", r#"a \"quote\" {}"#)]));
    for format in [Format::Bsp29, Format::Bsp2] {
        play(try_compile(&map, format).unwrap().level.to_bytes()).succeeds();
    }
    assert_eq!(play(flagged_whole(&big_trigger())).status, 1);
}
