//! Leaks name their gap.

use drova::DVec3;
use drova::quake::{Contents, CoverKind};

use super::sketch::{block, entity, player, room, walls};
use super::{compile, contents};
use crate::program::Folder;

/// A room with baffles in it, whose far wall has an upright slit that starts at y = 100.
pub fn slit(width: f64) -> String {
    let halves = block([256.0, -272.0, -272.0], [272.0, 100.0, 272.0], "a")
        + &block([256.0, 100.0 + width, -272.0], [272.0; 3], "a");
    let baffles = [(-100.0, -256.0), (0.0, -200.0), (100.0, -256.0)]
        .map(|(x, y)| block([x, y, -256.0], [x + 8.0, y + 456.0, 256.0], "b"));
    entity("worldspawn", &(halves + &walls(DVec3::ZERO)[1..].concat() + &baffles.concat()))
        + &player(DVec3::splat(-180.0))
}

#[test]
fn a_half_unit_slit_is_placed_and_measured_and_the_old_level_stays() {
    let folder = Folder::with("a.map", slit(0.5));
    folder.write("a.bsp", "old");
    folder.write("a.prt", "old");
    let run = folder.drova("build a.map --json");
    run.ends(1, &["0.5 units wide"]);
    let output: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let gap = &output["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .find(|diagnostic| diagnostic["code"] == "leak")
        .unwrap()["gap"];
    let position = DVec3::from([0, 1, 2].map(|axis| gap["position"][axis].as_f64().unwrap()));
    assert!(
        position.distance(DVec3::new(264.0, 100.25, 0.0)) <= 8.0 && gap["width"] == 0.5,
        "{gap}"
    );
    assert!([3, 11].iter().all(|&line| gap["lines"].as_array().unwrap().contains(&line.into())));
    assert!(folder.read("a.bsp") == b"old" && folder.read("a.prt") == b"old");

    let compiled = compile(slit(0.5));
    for dot in String::from_utf8(folder.read("a.pts")).unwrap().lines() {
        let mut numbers = dot.split(' ').map(|number| number.parse().unwrap());
        assert_eq!(
            contents(&compiled, 0, [(); 3].map(|()| numbers.next().unwrap())),
            Contents::Empty,
            "{dot}"
        );
    }
    folder.drova("build a.map --allow-leak").ends(0, &["warning[leak]"]);
    folder.write("a.map", slit(0.0));
    folder.drova("build a.map").succeeds();
    assert!(folder.path("a.prt").exists() && !folder.path("a.pts").exists());
}

#[test]
fn a_hairline_crack_is_no_leak() {
    let compiled = compile(slit(0.005));
    assert!(compiled.portals.is_ok());
    assert_eq!(
        [200.0, 300.0].map(|x| contents(&compiled, 0, [x, 100.002, 0.0])),
        [Contents::Empty, Contents::Solid]
    );
}

#[test]
fn a_hole_covered_only_by_detail_or_a_door_names_that_brush() {
    for class in ["func_detail", "func_door"] {
        let map =
            slit(16.0) + &entity(class, &block([250.0, 90.0, -260.0], [280.0, 130.0, 260.0], "c"));
        let line = slit(16.0).lines().count() + 3;
        assert_eq!(compile(map).portals.unwrap_err().gap.unwrap().cover, Some(line), "{class}");
    }
}

/// A room with no ceiling.
fn pit() -> String {
    let mut walls = walls(DVec3::ZERO);
    walls.remove(4);
    entity("worldspawn", &walls.concat()) + &player(DVec3::splat(-180.0))
}

#[test]
fn only_a_brush_that_covers_the_gap_is_blamed_and_its_kind_is_told() {
    let cover = |class, half: f64, [low, high]: [f64; 2], texture| {
        let brush = block([-half, -half, low], [half, half, high], texture);
        let leak = compile(pit() + &entity(class, &brush)).portals.unwrap_err();
        leak.cover.map(|cover| cover.kind)
    };
    let (top, door) = ([256.0, 272.0], CoverKind::Entity("func_door".into()));
    assert_eq!(cover("trigger_once", 256.0, [160.0, 200.0], "trigger"), None);
    assert_eq!(cover("func_detail", 32.0, top, "a"), None);
    assert_eq!(cover("func_door", 256.0, top, "a"), Some(door));
    assert_eq!(cover("func_group", 256.0, top, "clip"), Some(CoverKind::Clip));
    assert_eq!(cover("func_group", 256.0, top, "*water"), Some(CoverKind::Liquid));
}

#[test]
fn the_detail_that_fails_to_seal_is_named_however_far_it_is_from_the_gap() {
    let pillar = entity("func_detail", &block([-170.0; 3], [-20.0; 3], "a"));
    let lid = entity("func_detail", &block([-256.0, -256.0, 99.0], [256.0, 256.0, 120.0], "a"));
    let leak = compile(pit() + &pillar + &lid).portals.unwrap_err();
    assert_eq!(leak.cover.unwrap().line, (pit() + &pillar).lines().count() + 3);

    let hut = entity("worldspawn", &walls(DVec3::ZERO)[5])
        + &entity("func_detail", &walls(DVec3::ZERO)[..5].concat());
    let folder = Folder::with("a.map", hut + &player(DVec3::ZERO));
    folder.drova("build a.map").ends(1, &["the detail brush on line"]);
}

#[test]
fn a_leak_is_told_in_a_few_short_lines() {
    let bar = |at: i32| {
        let z = f64::from(at) * 16.0;
        block([256.0, 100.0, z], [272.0, 104.0, z + 16.0], "a")
    };
    let door = entity("func_door", &block([250.0, 90.0, -260.0], [280.0, 130.0, 260.0], "c"));
    let map = slit(12.0) + &entity("func_group", &(-16..16).map(bar).collect::<String>()) + &door;
    let run = Folder::with("a.map", map).drova("build a.map");
    let lines: Vec<_> = run.err.lines().skip_while(|line| !line.contains("[leak]")).collect();
    let wanted = ["8 units wide (at ", " more", "the func_door brush", "wrote the pointfile a.pts"];
    assert_eq!(lines.len(), wanted.len(), "{}", run.err);
    for (line, words) in lines.into_iter().zip(wanted) {
        assert!(line.contains(words) && line.len() < 130, "{line}");
    }
}

#[test]
fn sky_seals_even_in_detail() {
    for class in ["func_detail", "func_detail_wall", "func_detail_illusionary"] {
        let sky = walls(DVec3::ZERO)[4].replace("brick", "sky1");
        assert!(compile(pit() + &entity(class, &sky)).portals.is_ok(), "{class}");
    }
}

#[test]
fn an_entity_on_the_outer_face_of_a_wall_is_no_leak_unless_it_is_a_player() {
    for origin in ["272 0 9", "-272 0 9", "0 272 272"] {
        let is_sealed = |class| {
            compile(room("") + &entity(class, &format!("\"origin\" \"{origin}\""))).portals.is_ok()
        };
        assert_eq!(["light", "info_player_coop"].map(is_sealed), [true, false], "{origin}");
    }
}

#[test]
fn an_entity_out_in_the_void_is_called_that() {
    let map = room("") + &entity("light", "\"origin\" \"400 0 0\"\n");
    Folder::with("a.map", map).drova("build a.map").ends(1, &["light on line 56", "void"]);
}

#[test]
fn a_slit_all_round_a_wall_is_placed_on_the_slit() {
    let plug = block([256.0, -255.5, -255.5], [272.0, 255.5, 255.5], "a");
    let map =
        entity("worldspawn", &(plug + &walls(DVec3::ZERO)[1..].concat())) + &player(DVec3::ZERO);
    let gap = compile(map).portals.unwrap_err().gap.unwrap();
    assert_eq!((gap.width, gap.position.y.abs().max(gap.position.z.abs())), (0.5, 255.75));
}

#[test]
fn a_narrow_door_between_two_entities_is_not_blamed_for_a_wide_hole() {
    let map = slit(128.0) + &entity("light", "\"origin\" \"200 -100 0\"\n");
    let gap = compile(map).portals.unwrap_err().gap.unwrap();
    assert!(gap.width == 128.0 && gap.position.x >= 256.0, "{gap:?}");
}

#[test]
fn a_room_is_open_in_every_hull_wherever_its_entity_stands() {
    let far = DVec3::X * 1024.0;
    for origin in ["1024 0 -256", "1280 0 0", "1280 -256 256", "1024 0 -248"] {
        let guest = entity("info_teleport_destination", &format!("\"origin\" \"{origin}\"\n"));
        let sealed = room(&walls(far).concat()) + &guest;
        let leaking = sealed.clone() + &player(DVec3::splat(-900.0));
        for compiled in [sealed, leaking].map(compile) {
            let found = [0, 1, 2].map(|hull| contents(&compiled, hull, far));
            assert_eq!(found, [Contents::Empty; 3], "{origin}");
        }
    }
    assert_eq!(contents(&compile(room(&walls(far).concat())), 1, far), Contents::Solid);
}
