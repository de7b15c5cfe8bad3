//! `drova hints`.

use std::path::Path;
use std::process::Command;

use drova::DVec3;
use serde_json::Value;

use super::rays::Raw;
use super::sketch::{block, entity, player, room, walls};
use crate::program::{Folder, shared};

/// A corridor in the shape of an L.
fn corner() -> String {
    room(&block([-128.0, -128.0, -256.0], [256.0; 3], "brick"))
}

/// A hint across the whole room.
fn hint_at(x: f64) -> String {
    block([x - 8.0, -256.0, -256.0], [x, 256.0, 256.0], "hintskip").replacen("hintskip", "hint", 1)
}

/// The line on which a part of a map starts.
fn line_of(map: &str, part: &str) -> usize {
    map[..map.find(part).unwrap()].lines().count() + 1
}

fn column<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

fn faces(cost: &Value) -> f64 {
    cost["faces_in_view"].as_f64().unwrap()
}

/// What `--suggest` adds to a map, which must be all that it changes, and must hide what it says.
fn added_to(map: &str) -> String {
    let folder = Folder::with("m.map", map);
    let report = folder.json("hints m.map --suggest -o out.map --tries 1");
    assert!(faces(&report["after"]) < faces(&report["before"]));
    let review = folder.json("hints out.map");
    assert!((faces(&review["before"]) / faces(&report["after"]) - 1.0).abs() < 0.01);
    assert!(column(&review["hints"], "verdict").iter().all(|&verdict| verdict == "helps"));
    assert_eq!(column(&review["hints"], "line").len(), report["hints_added"]);
    String::from_utf8(folder.read("out.map")).unwrap().strip_prefix(map).unwrap().into()
}

#[test]
fn suggestions_hide_one_arm_of_a_corridor_from_the_other_and_nothing_that_is_in_sight() {
    let folder = Folder::with("m.map", corner());
    let ends_see_each_other = || {
        folder.drova("build m.map").succeeds();
        let bytes = folder.read("m.bsp");
        assert_eq!(Raw(&bytes).missing_pairs(10_000), [[0; 2]; 0]);
        Raw(&bytes).sees([200.0, -192.0, -210.0], [-192.0, 200.0, -210.0])
    };
    assert!(ends_see_each_other());
    folder.drova("hints m.map --suggest -o m.map").succeeds();
    assert!(!ends_see_each_other());
}

#[test]
fn the_best_effort_hides_one_arm_of_a_corridor_and_leaves_the_source_alone() {
    let folder = Folder::with("m.map", corner());
    folder.drova("build m.map --effort best --check").succeeds();
    let bytes = folder.read("m.bsp");
    assert_eq!(Raw(&bytes).missing_pairs(10_000), [[0; 2]; 0]);
    assert!(!Raw(&bytes).sees([200.0, -192.0, -210.0], [-192.0, 200.0, -210.0]));
    assert!(folder.read("m.map") == corner().as_bytes());
    for line in ["build m.map --effort best --vis none --threads 1", "vis m.bsp"] {
        folder.drova(line).succeeds();
    }
    assert!(folder.read("m.bsp") == bytes);
}

#[test]
fn the_group_is_written_in_the_manner_of_the_map() {
    let group = added_to(&corner());
    let keys = "\"_tb_type\" \"_tb_group\"\n\"_tb_name\" \"drova hints\"\n\"_tb_id\" \"1\"\n{\n";
    assert!(group.starts_with(&format!("{{\n\"classname\" \"func_group\"\n{keys}")), "{group}");
    assert!(group.contains(") hint 0 0 0 1 1\n") && group.contains(") hintskip 0 0 0 1 1\n"));
    assert!(!group.contains('.'), "{group}");

    let layer = entity("func_group", "\"_tb_type\" \"_tb_layer\"\n\"_tb_id\" \"7\"\n");
    let valve = corner().replace("brick 0 0", "brick [ 1 2 0 0 ] [ 0 1 2 0 ]");
    let map = format!("\u{feff}// Game: Half-Life\n{valve}{layer}// no line end");
    let group = added_to(&map.replace('\n', "\r\n"));
    assert!(group.starts_with("\r\n{\r\n") && !group.replace("\r\n", "").contains('\n'));
    assert!(["\"_tb_id\" \"8\"", ") HINT [ ", ") SKIP [ "].iter().all(|part| group.contains(part)));
}

#[test]
fn the_group_goes_before_an_end_of_file_mark() {
    let folder = Folder::with("m.map", corner() + "\x1a");
    folder.drova("hints m.map --suggest -o out.map --tries 1").succeeds();
    let out = String::from_utf8(folder.read("out.map")).unwrap();
    assert!(out.starts_with(&(corner() + "{\n")) && out.ends_with("}\n\x1a"));
}

#[test]
fn the_tries_that_a_timed_search_names_repeat_it_on_any_number_of_threads() {
    let pillar = |x: f64, y: f64| block([x, y, -256.0], [x + 90.0, y + 130.0, 256.0], "brick");
    let map = room(&(pillar(-100.0, -170.0) + &pillar(-30.0, 40.0) + &pillar(100.0, -60.0)));
    let folder = Folder::with("m.map", &map);
    for time in ["0", "0.2"] {
        let said =
            folder.drova(&format!("hints m.map --suggest -o a.map --time {time} --threads 3"));
        let said = said.succeeds().out;
        let tries = said.split_once("--tries ").unwrap().1.split(' ').next().unwrap();
        folder
            .drova(&format!("hints m.map --suggest -o b.map --tries {tries} --threads 1"))
            .succeeds();
        assert!(folder.read("a.map") == folder.read("b.map"), "{said}");
    }
    let [one, three] = [1, 3].map(|threads| {
        folder
            .drova(&format!("hints m.map --suggest -o c.map --tries 2 --threads {threads}"))
            .succeeds();
        folder.read("c.map")
    });
    assert!(one == three && one.len() > map.len());
}

#[test]
fn a_map_with_nothing_to_hide_is_copied() {
    let cupboard = block([-256.0, -256.0, -170.0], [256.0; 3], "brick")
        + &block([-170.0, -256.0, -256.0], [256.0; 3], "brick")
        + &block([-256.0; 3], [256.0, 256.0, -190.0], "brick");
    for map in [room(""), room(&cupboard)] {
        let folder = Folder::with("m.map", &map);
        let report = folder.json("hints m.map --suggest -o out.map");
        assert!(report["hints_added"] == 0 && faces(&report["after"]) > 0.0);
        assert_eq!(folder.read("out.map"), map.as_bytes());
    }
}

#[test]
fn hints_that_do_nothing_or_split_detail_are_named_by_their_lines() {
    let (idle, harmful) = (hint_at(-100.0), hint_at(32.0));
    let map = room(&(idle.clone() + &harmful))
        + &entity("func_detail", &block([0.0; 3], [64.0; 3], "crate"));
    let folder = Folder::with("m.map", &map);
    let report = folder.json("hints m.map");
    assert_eq!(column(&report["hints"], "line"), [line_of(&map, &idle), line_of(&map, &harmful)]);
    assert_eq!(column(&report["hints"], "verdict"), ["does nothing", "does harm"]);
    assert_eq!(column(&report["hints"], "faces_hidden"), [0.0, -4.0]);
    let place = format!("harmful-hint]: m.map:{}", line_of(&map, &harmful));
    folder.drova("hints m.map").ends(0, &["idle-hint", &place]);

    let report = folder.json("hints m.map --tries 1");
    assert_eq!(column(&report["hints"], "verdict"), ["does nothing", "not measured"]);
}

#[test]
fn a_pillar_could_be_detail_but_not_one_that_runs_out_through_the_roof() {
    let inner = block([0.0, 0.0, -256.0], [32.0, 32.0, 256.0], "brick");
    let map = room(&(block([-100.0, 100.0, -256.0], [-68.0, 132.0, 400.0], "brick") + &inner));
    let report = Folder::with("m.map", &map).json("hints m.map");
    assert_eq!(column(&report["could_be_detail"], "line"), [line_of(&map, &inner)]);
    assert!(
        report["with_detail"]["portals"].as_u64().unwrap()
            < report["before"]["portals"].as_u64().unwrap()
    );
}

#[test]
fn a_brush_that_hides_much_is_not_named_as_detail() {
    let pillar = block([200.0, -200.0, -256.0], [208.0, -192.0, 256.0], "brick");
    let occluder = block([-8.0, -200.0, -256.0], [8.0, 256.0, 256.0], "brick");
    let map = room(&(occluder.clone() + &pillar));
    let folder = Folder::with("m.map", &map);
    let lines = |report: &Value| {
        let named = column(&report["could_be_detail"], "line");
        [&occluder, &pillar].map(|brush| named.contains(&&line_of(&map, brush).into()))
    };
    assert_eq!(lines(&folder.json("hints m.map --tries 0")), [true, true]);
    assert_eq!(lines(&folder.json("hints m.map")), [false, true]);
}

#[test]
fn suggestions_replace_no_file_of_another_kind() {
    let folder = Folder::with("m.map", corner());
    folder.write("m.bsp", "mine");
    folder.drova("hints m.map --suggest -o m.bsp").ends(2, &["end its name in .map"]);
    assert_eq!(folder.read("m.bsp"), b"mine");
}

#[test]
fn a_leak_is_reported_with_its_gap_and_nothing_is_written() {
    let map =
        entity("worldspawn", &walls(DVec3::ZERO)[1..].concat()) + &player(DVec3::splat(-180.0));
    let folder = Folder::with("m.map", map);
    folder.drova("hints m.map").ends(1, &["leak"]);
    let run = folder.drova("hints m.map --suggest -o out.map --json");
    let report: Value = serde_json::from_str(&run.out).unwrap();
    let leak = report["diagnostics"].as_array().unwrap().last().unwrap();
    assert!(run.status == 1 && leak["code"] == "leak" && leak["gap"]["width"].is_number());
    assert_eq!(folder.file_count(), 1);
}

#[test]
fn flags_that_do_not_fit_together_are_refused() {
    let folder = Folder::with("m.map", corner());
    folder.drova("hints m.map --suggest").ends(2, &["--output"]);
    folder.drova("hints m.map -o out.map").ends(2, &["--suggest"]);
    folder.drova("hints m.map --time 1 --tries 1").ends(2, &["--tries"]);
    folder.drova("hints m.map --time=-1").ends(2, &["seconds"]);
    folder.drova("hints m.bsp").ends(2, &[".map"]);
    folder.drova("hints m.map --suggest -o no/out.map").ends(2, &["cannot-write"]);
}

/// The judge's faces in view for a map with suggested hints, over those for a rival. It must pass.
fn judged_ratio(folder: &Folder, map: &Path, tries: &str, rival: &Path) -> f64 {
    let drova = |command: &str, map: &Path, flags: &str| {
        let mut drova = Command::new(env!("CARGO_BIN_EXE_drova"));
        folder.run(drova.arg(command).arg(map).args(flags.split_whitespace())).succeeds();
    };
    drova("hints", map, &format!("--suggest -o out.map {tries}"));
    drova("build", rival, "-o rival.bsp");
    folder.drova("build out.map").succeeds();
    let mut judge = Command::new("/usr/bin/python3");
    let flags = ["out.bsp", "--map", "out.map", "--against", "rival.bsp", "--json"];
    let run = folder.run(judge.arg(shared("judge/quake_bsp.py")).args(flags)).succeeds();
    let verdict: Value = serde_json::from_str(run.out.lines().next().unwrap()).unwrap();
    verdict["against"]["pvs_faces"]["ratio"].as_f64().unwrap()
}

#[test]
#[ignore = "needs the judge"]
fn suggestions_do_as_well_as_the_known_hint_for_a_corridor() {
    let folder = Folder::new();
    folder
        .run(Command::new("/usr/bin/python3").arg(shared("judge/make_maps.py")).arg("."))
        .succeeds();
    let ratio = judged_ratio(&folder, "corridor.map".as_ref(), "", "corridor_hint.map".as_ref());
    assert!(ratio <= 1.0, "{ratio}");
}

#[test]
#[ignore = "needs the corpus and the judge"]
fn two_tries_hide_a_tenth_of_a_real_map_from_the_judge() {
    let map = shared("corpus/quake/id/dm4.map");
    let ratio = judged_ratio(&Folder::new(), &map, "--tries 2", &map);
    assert!(ratio <= 0.9, "{ratio}");
}
