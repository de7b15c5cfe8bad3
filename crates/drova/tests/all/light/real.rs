//! Real levels, against the light that their usual tools gave them.

use std::process::Command;

use serde_json::Value;

use crate::program::{Folder, sample, shared};

/// Lights a copy of each reference, and holds it to the most error, far points and change of brightness.
fn assert_alike(names: &[&str], flags: &str, [error, far, brightness]: [f64; 3]) {
    let (folder, names) = (Folder::new(), sample(names).collect::<Vec<_>>());
    let mut tar = Command::new("tar");
    tar.arg("-xf").arg(shared("baselines/lit-references.tar.xz")).arg("--wildcards");
    folder.run(tar.args(names.iter().map(|name| format!("*{name}.*")))).succeeds();
    folder.write(
        "placeholder.wad",
        std::fs::read(shared("corpus/halflife/placeholder.wad")).unwrap(),
    );
    for name in names {
        folder.drova(&format!("light {name}.bsp -o ours.bsp {flags} --wad-path .")).succeeds();
        let mut judge = Command::new("/usr/bin/python3");
        judge.arg(shared("judge/quake_light.py")).args([
            "ours.bsp",
            "--against",
            &format!("{name}.bsp"),
        ]);
        let figures: Value = serde_json::from_str(&folder.run(&mut judge).succeeds().out).unwrap();
        let figure = |key: &str| figures[key].as_f64().unwrap();
        assert!(
            figure("mean_error") <= (error * figure("reference_mean")).max(0.5)
                && figure("far_percent") <= far
                && (figure("brightness") - 1.0).abs() <= brightness,
            "{name}: {figures}"
        );
    }
}

#[test]
#[ignore = "needs the references and the judge"]
fn quake_levels_look_as_they_do_under_ericw_tools() {
    let maps = ["lqdm1", "dm4", "lq_e0m7", "spirit1dm3", "e1m1", "e2m2", "lq_e1m2", "lq_e1m1"];
    let names = maps.map(|map| format!("final/{map}"));
    assert_alike(&names.each_ref().map(|it| &it[..]), "--bounce 1 --dirt", [0.04, 0.5, 0.03]);
    assert_alike(&["own/lq_e0m7", "own/lq_e1m1"], "", [0.04, 0.5, 0.03]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs QuakeSpasm and the judge"]
fn quakespasm_plays_the_demo_with_its_lit_file() {
    let (folder, mut script) = (Folder::new(), Command::new(shared("judge/play_quakespasm.sh")));
    folder.drova("demo .").succeeds();
    assert!(folder.path("cloister.lit").exists());
    folder.run(script.arg("cloister.bsp").env("PLAY_SECONDS", "300")).succeeds();
}

#[test]
#[ignore = "needs the references and the judge"]
fn half_life_levels_look_as_they_do_under_hlrad() {
    assert_alike(&["final/nzp_warehouse2", "final/loop", "final/nzp_xmas2"], "", [0.07, 1.5, 0.05]);
}
