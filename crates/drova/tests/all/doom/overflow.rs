//! What the original engine must hold at once.

use std::process::Command;

use serde_json::Value;

use super::raw::{BUILT_LUMPS, words};
use super::sketch::NONE;
use super::{RawWad, Sketch, build};
use crate::program::{Folder, shared};

/// A room with rings of floor around the start, each with a light and a ceiling of its own.
pub fn rings(count: i32) -> Folder {
    let mut map = Sketch::room(2000);
    let mut half = 60.0_f64;
    for ring in 0..count {
        map.square([0, 0], half as i32, [ring + 1, if ring + 1 < count { ring + 2 } else { 0 }]);
        half = half * 1.02 + 2.0;
    }
    let mut wad = map.wad();
    for (number, sector) in wad.lump_mut("SECTORS").chunks_mut(26).enumerate() {
        sector[..4].copy_from_slice(&[0, 0, 96, 0]);
        sector[20] = 255 - number as u8;
    }
    wad.lump_mut("SIDEDEFS")
        .chunks_mut(30)
        .skip(1)
        .for_each(|side| side[20..22].copy_from_slice(b"-\0"));
    Folder::with("in.wad", build(&wad).bytes())
}

fn visplanes(folder: &Folder) -> u64 {
    let report = folder.json("info in.wad --target vanilla");
    let view = &report["levels"][0]["worst_views"][0];
    assert_eq!(view["name"], "visplanes");
    view["used"].as_u64().unwrap()
}

#[test]
fn an_empty_room_takes_two_visplanes_and_one_that_takes_too_many_is_named_with_a_view() {
    assert_eq!(visplanes(&rings(0)), 2);
    rings(70)
        .drova("info in.wad --target vanilla")
        .ends(0, &["vanilla-overflow", "visplanes", "--eye", "--look"]);
    assert_eq!(rings(70).drova("info in.wad").succeeds().err, "");
}

#[test]
#[ignore = "needs the judge, Freedoom and Chocolate Doom"]
fn a_map_is_flagged_if_it_stops_chocolate_doom_and_passed_once_it_is_cut_down() {
    for (count, overflows) in [(70, true), (30, true), (8, false)] {
        // The player starts at the view that is said to be worst.
        let folder = rings(count);
        let view =
            folder.json("info in.wad --target vanilla")["levels"][0]["worst_views"][0].take();
        let start = [&view["position"][0], &view["position"][1], &view["yaw"]]
            .map(|value| (value.as_f64().unwrap() as i16).to_le_bytes());
        let mut wad = RawWad::parse(&folder.read("in.wad"));
        wad.lump_mut("THINGS")[..6].copy_from_slice(start.as_flattened());
        folder.write("in.wad", wad.bytes());
        let run = folder.run(Command::new(shared("judge/play_doom.sh")).args([
            "chocolate-doom",
            "in.wad",
            "MAP01",
        ]));
        assert_eq!(
            (run.status != 0, run.out.contains("no more visplanes")),
            (overflows, overflows),
            "{}",
            run.out
        );
        assert_eq!(view["used"].as_u64().unwrap() > 128, overflows, "{count}");
    }
}

/// [`rings`], with a change to the record of one sector, and a switch that has this special for it.
fn with_sector(sector: usize, [floor, ceiling]: [i16; 2], special: i16) -> Folder {
    let mut wad = RawWad::parse(&rings(70).read("in.wad"));
    let record = &mut wad.lump_mut("SECTORS")[sector * 26..];
    record[..4].copy_from_slice(&words(&[floor, ceiling]));
    record[24] = 7;
    wad.lump_mut("LINEDEFS")[6..10].copy_from_slice(&words(&[special, 7]));
    Folder::with("in.wad", wad.bytes())
}

/// The most that any view takes of a table, in one state.
fn most(report: &Value, name: &str, state: &str) -> u64 {
    let views = report["levels"][0]["worst_views"].as_array().unwrap().iter();
    let own = views.filter(|view| view["name"] == name && view["state"] == state);
    own.map(|view| view["used"].as_u64().unwrap()).max().unwrap_or(0)
}

fn survey(folder: &Folder) -> Value {
    folder.json("info in.wad --target vanilla")
}

#[test]
fn what_a_door_or_a_lift_hides_is_counted_once_it_has_moved() {
    // The second ring shuts the player in.
    for (heights, special) in [([96, 96], 23), ([96, 96], 62), ([0, 0], 103)] {
        let folder = with_sector(2, heights, special);
        let eye = "info in.wad --eye 0,0 --look 45";
        assert!(most(&folder.json(eye), "visplanes", "start") < 10);
        assert!(most(&folder.json(&format!("{eye} --moved")), "visplanes", "moved") > 128);
        let moved = format!("2 from 0 to {}", if special == 103 { 92 } else { 96 });
        let run = folder.drova("info in.wad --eye 0,0 --look 45 --moved");
        run.ends(0, &["doors open and lifts down", "--moved", &moved]);
        let report = survey(&folder);
        assert!(most(&report, "visplanes", "start").max(most(&report, "visplanes", "moved")) > 128);
    }
}

#[test]
fn a_place_that_no_player_can_reach_is_left_out() {
    // A light switch moves nothing.
    let report = survey(&with_sector(2, [96, 96], 138));
    assert!((2..10).contains(&most(&report, "visplanes", "start")), "{report}");
    assert_eq!(report["diagnostics"], serde_json::json!([]));
    // A step of 24 units can be climbed, and one of 25 cannot.
    let reach = |floor: i16| {
        let mut map = Sketch::room(1000);
        map.square([0, 0], 64, [1, 0]);
        let mut wad = map.wad();
        wad.lump_mut("SECTORS")[..2].copy_from_slice(&words(&[8 + floor]));
        let wad = drova::doom::Wad::open(std::io::Cursor::new(wad.bytes())).unwrap();
        let places = wad.map_at(0).unwrap().survey().places;
        places.iter().map(|view| view.eye.x).fold(0.0, f64::max)
    };
    assert!(reach(24) > 900.0 && reach(25) < 64.0);
}

/// A row of bars across a room, which are doors.
fn bars(count: i32) -> Folder {
    let mut map = Sketch::room(1000);
    (0..count).for_each(|bar| map.square([800, 40 * bar - 20 * count], 8, [1, 0]));
    let mut wad = map.wad();
    wad.lump_mut("SECTORS")[26..30].fill(0);
    wad.lump_mut("SECTORS")[26 + 24] = 7;
    wad.lump_mut("LINEDEFS")[6..10].copy_from_slice(&words(&[103, 7]));
    Folder::with("in.wad", wad.bytes())
}

#[test]
fn shut_bars_take_a_solid_seg_each_and_a_crash_at_the_start_fails_check() {
    for (count, status) in [(10, 0), (40, 1)] {
        let folder = bars(count);
        folder.drova("build in.wad -o in.wad").succeeds();
        let report = folder.json("info in.wad --eye -900,0");
        // Two more stand off the sides of the screen.
        assert_eq!(most(&report, "solid segs", "start"), count as u64 + 2);
        assert!(most(&folder.json("info in.wad --eye -900,0 --moved"), "solid segs", "moved") < 5);
        assert_eq!(folder.drova("check in.wad --target vanilla").status, status);
        folder.drova("check in.wad --target vanilla --allow vanilla-overflow").succeeds();
        folder.drova("check in.wad").succeeds();
    }
}

#[test]
fn views_are_counted_despite_another_fault_unless_the_nodes_are_unusable() {
    let folder = rings(70);
    let mut wad = RawWad::parse(&folder.read("in.wad"));
    let check = |wad: &RawWad| {
        folder.write("in.wad", wad.bytes());
        folder.drova("check in.wad --target vanilla --allow limit --allow structure")
    };
    wad.lump_mut("BLOCKMAP").clear();
    check(&wad).ends(1, &["error[vanilla-overflow]"]);
    // The first partition loses its direction.
    wad.lump_mut("NODES")[4..8].fill(0);
    check(&wad).ends(0, &["no-views", "no usable nodes"]);
}

#[test]
fn each_warning_has_the_flags_that_show_its_view() {
    let folder = rings(70);
    let report = folder.json("build in.wad -o in.wad --target vanilla");
    let warnings = report["diagnostics"].as_array().unwrap();
    assert!(!warnings.is_empty());
    for warning in warnings {
        let (_, flags) = warning["message"].as_str().unwrap().split_once("see it with ").unwrap();
        let again = folder.json(&format!("info in.wad {flags}"));
        assert!(again["diagnostics"].as_array().unwrap().contains(warning), "{warning} {again}");
        assert!(warning["notes"][0].as_str().unwrap().contains("cost most"));
    }
    folder
        .drova("render in.wad -o view.png --size 8x8 --eye 0,0,41 --look 45,0 --moved")
        .succeeds();
    folder.drova("info in.wad --eye 9000,0").ends(2, &["outside the walls"]);
}

#[test]
fn too_many_drawsegs_are_a_glitch_and_no_fault() {
    // Each line has a texture in mid-air, and changes nothing else.
    let mut map = Sketch::room(1000);
    (0..300).for_each(|line| map.line([600 + line, 99], [600 + line, -99], [0, 0]));
    let folder = Folder::with("in.wad", build(&map.wad()).bytes());
    let run = folder.drova("check in.wad --target vanilla");
    run.ends(0, &["warning[vanilla-glitch]", "drawsegs", "undrawn"]);
    assert!(!run.err.contains("vanilla-overflow"));
}

#[test]
fn a_start_with_no_headroom_is_counted_and_a_map_with_no_start_says_so() {
    let mut wad = Sketch::room(256).wad();
    wad.lump_mut("SECTORS")[2..4].copy_from_slice(&words(&[30]));
    let report = survey(&Folder::with("in.wad", wad.bytes()));
    assert_eq!(
        report["levels"][0]["worst_views"][0]["position"],
        serde_json::json!([0.0, 0.0, 26.0])
    );
    wad.lump_mut("THINGS").clear();
    Folder::with("in.wad", wad.bytes())
        .drova("info in.wad --target vanilla")
        .ends(0, &["no-views", "start"]);
}

/// A hall of low, skewed platforms, whose walls a tree may cut more or less.
fn busy_hall() -> RawWad {
    let (mut map, mut rng) = (Sketch::room(1100), fastrand::Rng::with_seed(3));
    for at in 0..81 {
        let [x, y] = [at % 9, at / 9].map(|step| step * 200 - 800 + rng.i32(-30..30));
        let corners = [[-1, -1], [-1, 1], [1, 1], [1, -1]];
        let mut corners =
            corners.map(|[right, up]| [x + right * rng.i32(20..65), y + up * rng.i32(20..65)]);
        let is_pillar = at % 16 == 3;
        if is_pillar {
            corners.reverse();
        }
        map.outline(&corners, if is_pillar { [0, NONE] } else { [1 + at % 2, 0] });
    }
    map.wad()
}

#[test]
fn a_tree_for_vanilla_is_sound_and_repeatable_and_needs_less_in_its_worst_view() {
    let folder = Folder::with("in.wad", busy_hall().bytes());
    let worst = |flags: &str| {
        folder.drova(&format!("build in.wad -o out.wad {flags}")).succeeds();
        folder.drova("check out.wad --source in.wad").succeeds();
        let report = folder.json("info out.wad --target vanilla");
        (["visplanes", "drawsegs"].map(|name| most(&report, name, "start")), folder.read("out.wad"))
    };
    let [plain, fitted, alone] =
        ["", "--target vanilla", "--target vanilla --threads 1"].map(worst);
    assert!(plain.0[1] > 256 && fitted.0[1] < plain.0[1], "{:?} {:?}", plain.0, fitted.0);
    assert!(fitted.0[0] <= plain.0[0].max(128) && fitted == alone, "{:?} {:?}", plain.0, fitted.0);
}

#[test]
fn a_wad_that_says_it_is_vanilla_is_built_and_checked_as_that() {
    for (text, is_vanilla) in [("vanilla", true), ("\u{feff}Vanilla\r\n", true), ("boom", false)] {
        let wad = RawWad::parse(&rings(70).read("in.wad")).with("COMPLVL", text.as_bytes());
        let folder = Folder::with("in.wad", wad.bytes());
        let warns = |flags| {
            folder
                .drova(&format!("build in.wad -o out.wad {flags}"))
                .succeeds()
                .err
                .contains("visplanes")
        };
        assert_eq!(
            [warns("--nodes xnod"), warns("--target boom"), warns("")],
            [false, false, is_vanilla]
        );
        assert_eq!(folder.drova("check out.wad").status, i32::from(is_vanilla));
    }
}

#[test]
fn a_build_whose_nodes_overrule_complvl_is_not_checked_as_vanilla() {
    let folder = Folder::with("in.wad", Sketch::room(64).wad().with("COMPLVL", b"vanilla").bytes());
    folder.drova("build in.wad -o out.wad --nodes xnod --check").succeeds();
    folder.drova("check out.wad").ends(1, &["the original engine cannot read"]);
}

/// The last line that the judge of views prints.
fn judge(folder: &Folder, arguments: &str) -> Value {
    let mut judge = Command::new("/usr/bin/python3");
    judge.arg(shared("judge/doom_views.py")).args(arguments.split_whitespace());
    serde_json::from_str(folder.run(&mut judge).succeeds().out.lines().last().unwrap()).unwrap()
}

/// Asserts that the judge has the same counts for the worst views as the map starts.
fn assert_judge_agrees(folder: &Folder, report: &Value) {
    let views = report["levels"][0]["worst_views"].as_array().unwrap();
    for view in views.iter().filter(|view| view["state"] == "start").take(4) {
        let [x, y] = [0, 1].map(|axis| view["position"][axis].as_f64().unwrap());
        let theirs = judge(folder, &format!("in.wad --eye {x},{y} --look {}", view["yaw"]));
        assert_eq!(theirs[view["name"].as_str().unwrap()], view["used"], "{view}");
    }
}

#[test]
#[ignore = "needs the cases and the judge"]
fn the_hard_cases_are_counted_as_the_judge_counts_them() {
    let cases = [
        ("shut-bars", "solid segs", true),
        ("solid-seg-leak", "solid segs", true),
        ("lift-at-top", "visplanes", true),
        ("unreachable-ledge", "visplanes", false),
    ];
    for (name, table, overflows) in cases {
        let folder = Folder::with(
            "in.wad",
            std::fs::read(shared(&format!("cases/doom/{name}.wad"))).unwrap(),
        );
        folder.drova("build in.wad -o in.wad").succeeds();
        let report = survey(&folder);
        let warnings = report["diagnostics"].as_array().unwrap().iter();
        let mut warnings = warnings.map(|own| own["message"].as_str().unwrap());
        assert_eq!(
            warnings.any(|own| own.contains(table) && own.contains("starts")),
            overflows,
            "{name}"
        );
        assert_judge_agrees(&folder, &report);
    }
}

#[test]
#[ignore = "needs the corpus, xz and the judge"]
fn no_view_of_a_real_map_crashes_although_some_do_with_its_shipped_nodes() {
    let packed = shared("corpus/doom/freedoom-vanilla.wad.xz");
    let all = RawWad::parse(&Command::new("xz").arg("-dc").arg(packed).output().unwrap().stdout);
    let shipped = all.maps().find(|map| map.0[0].0 == "MAP03").unwrap();
    let folder = Folder::with("shipped.wad", shipped.bytes());
    folder.write("in.wad", shipped.without(&BUILT_LUMPS).bytes());
    folder.drova("build in.wad -o in.wad --target vanilla --check").succeeds();
    // The worst view is a narrow peak, some way from the worst of an even sample.
    folder.drova("check shipped.wad --target vanilla").ends(1, &["as the map starts", "visplanes"]);
    let verdict = judge(&folder, "in.wad --against shipped.wad");
    assert!(verdict["against"][0]["total"]["visplanes"]["over"].as_u64().unwrap() > 0);
    for table in ["visplanes", "drawsegs", "solid segs"] {
        assert_eq!(verdict["total"][table]["over"], 0, "{table}");
    }
    assert_judge_agrees(&folder, &survey(&folder));
}
