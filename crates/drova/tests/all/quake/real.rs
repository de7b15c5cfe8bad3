//! Real maps, before the judge.

use std::process::Command;

use super::rays::Raw;
use super::sketch::{block, entity, room};
use crate::program::{Folder, corpus, sample, shared};

#[test]
#[ignore = "needs the corpus and the judge"]
fn real_maps_pass_the_judge_sealed_and_give_the_same_bytes_on_any_number_of_threads() {
    let maps = [
        "quake/id/dm4",
        "quake/id/e1m1",
        "quake/spirit/spirit1dm3",
        "quake/librequake/lqdm1",
        "quake/librequake/lq_e0m7",
        "quake/librequake/lq_e1m2",
        "halflife/loop",
        "halflife/bunker-defense",
        "halflife/nzp_warehouse2",
        "halflife/nzp_xmas2",
    ];
    for name in sample(maps) {
        let (folder, map) = (Folder::new(), shared(&format!("corpus/{name}.map")));
        for threads in ["1", "3"] {
            let mut build = Command::new(env!("CARGO_BIN_EXE_drova"));
            folder
                .run(build.arg("build").arg(&map).arg("--omit-layers=false").args([
                    "-o",
                    &format!("{threads}.bsp"),
                    "--threads",
                    threads,
                ]))
                .succeeds();
        }
        assert!(
            folder.read("1.bsp") == folder.read("3.bsp")
                && folder.read("1.prt") == folder.read("3.prt"),
            "{name}"
        );
        let mut check = Command::new(env!("CARGO_BIN_EXE_drova"));
        folder
            .run(check.args(["check", "1.bsp", "--omit-layers=false", "--source"]).arg(&map))
            .succeeds();
        let mut judge = Command::new("/usr/bin/python3");
        let run = folder
            .run(
                judge
                    .arg(shared("judge/quake_bsp.py"))
                    .args(["1.bsp", "--json", "--map"])
                    .arg(&map),
            )
            .succeeds();
        let verdict: serde_json::Value =
            serde_json::from_str(run.out.lines().next().unwrap()).unwrap();
        assert!(
            verdict["figures"]["sealed"] == true
                && verdict["figures"]["has_vis"] == true
                && verdict["figures"]["t_junctions"] == 0,
            "{name}"
        );
        assert_eq!(verdict["checks"]["hull1_bevel_snag"]["failed"], 0, "{name}");
        let mut judge = Command::new("/usr/bin/python3");
        let run = folder.run(judge.arg(shared("judge/quake_slides.py")).arg("1.bsp")).succeeds();
        let slides: serde_json::Value = serde_json::from_str(&run.out).unwrap();
        assert!(slides["false_stops"].as_u64().unwrap() <= 5, "{name}: {slides}");
        if name.starts_with("quake") {
            let mut engine = Command::new(shared("judge/play_quakespasm.sh"));
            folder.run(engine.arg("1.bsp").env("PLAY_SECONDS", "300")).succeeds();
        }
    }
}

#[test]
#[ignore = "needs the corpus and the judge"]
fn no_ray_joins_a_hidden_pair_in_a_real_map_or_an_open_one() {
    let (folder, mut maker) = (Folder::new(), Command::new("/usr/bin/python3"));
    let open = ["pillars_400", "terrain_500", "sphere_500", "spiral_200"];
    folder.run(maker.arg(shared("judge/make_open_maps.py")).arg(".").args(open)).succeeds();
    let mut maps = [corpus("halflife", "map"), corpus("quake", "map")].concat();
    // One leaks, and one is too large for the formats that the rays read.
    maps.retain(|path| !path.ends_with("dogjam_rabbit.map") && !path.ends_with("lq_quad.map"));
    maps.extend(open.map(|name| folder.path(&format!("{name}.map"))));
    maps.push(shared("cases/brush/boulder_of_40_turned_cubes.map"));
    for path in sample(maps) {
        let mut build = Command::new(env!("CARGO_BIN_EXE_drova"));
        folder.run(build.args(["build", "--light", "none", "-o", "m.bsp"]).arg(&path)).succeeds();
        assert_eq!(Raw(&folder.read("m.bsp")).missing_pairs(1_000_000), [[0; 2]; 0], "{path:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_real_map_gives_a_level_that_check_passes_and_info_opens() {
    let folder = Folder::new();
    for path in sample([corpus("halflife", "map"), corpus("quake", "map")].concat()) {
        // One map leaks in every compiler. The test above has visible sets and light.
        let leak = if path.ends_with("dogjam_rabbit.map") { " --allow-leak" } else { "" };
        for words in
            [&format!("build --vis none --light none -o m.bsp{leak}"), "check m.bsp --source"]
        {
            let mut drova = Command::new(env!("CARGO_BIN_EXE_drova"));
            folder.run(drova.args(words.split(' ')).arg(&path)).succeeds();
        }
        folder.drova("check m.bsp").succeeds();
        folder.drova("info m.bsp").succeeds();
    }
}

#[test]
#[ignore = "needs the judge"]
fn a_level_with_a_fence_passes_the_judge() {
    let folder = Folder::with(
        "m.map",
        room("") + &entity("func_detail_fence", &block([0.0; 3], [64.0; 3], "{bars")),
    );
    folder.drova("build m.map").succeeds();
    let mut judge = Command::new("/usr/bin/python3");
    folder
        .run(judge.arg(shared("judge/quake_bsp.py")).args(["m.bsp", "--map", "m.map"]))
        .succeeds();
}

#[test]
#[ignore = "needs the judge"]
fn a_hint_hides_one_arm_of_a_corridor_from_the_other() {
    let folder = Folder::new();
    let python = |script| {
        let mut command = Command::new("/usr/bin/python3");
        command.arg(shared(script));
        command
    };
    folder.run(python("judge/make_maps.py").arg(".")).succeeds();
    folder.drova("build corridor_hint.map").succeeds();
    // The map's header says what must be hidden, and the judge holds it to that.
    let judged = folder.run(python("judge/quake_bsp.py").args([
        "corridor_hint.bsp",
        "--map",
        "corridor_hint.map",
        "--json",
    ]));
    assert!(judged.succeeds().out.contains(r#""has_vis": true"#));
}
