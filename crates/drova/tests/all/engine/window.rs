//! The real window, on a display of its own.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::manual::examples;
use crate::program::{Folder, Running, wait_until};
use crate::quake::sketch::{block, room};

fn start_display() -> (Running, String) {
    let xvfb = Command::new("Xvfb")
        .args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "640x400x24"])
        .stdout(Stdio::piped())
        .spawn();
    let mut xvfb = Running(xvfb.unwrap());
    let display = format!(
        ":{}",
        BufReader::new(xvfb.0.stdout.take().unwrap()).lines().next().unwrap().unwrap()
    );
    (xvfb, display)
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_suggests_render() {
    let mut view = Command::new(env!("CARGO_BIN_EXE_drova"));
    view.args(["view", "m.map"]).env_remove("DISPLAY");
    Folder::with("m.map", room("")).run(&mut view).ends(2, &["no display", "drova render"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn keys_move_and_change_the_picture_and_a_save_is_shown_unless_it_is_broken() {
    let folder = Folder::with("m.map", room(""));
    let (_xvfb, display) = start_display();
    let command = |program: &str, arguments: &str| {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).env("DISPLAY", &display).current_dir(folder.path(""));
        command
    };
    let view = command(
        env!("CARGO_BIN_EXE_drova"),
        "view m.map --size 640x400 --eye -180,-180,-209.9 --json",
    )
    .stdout(Stdio::piped())
    .spawn();
    let mut view = Running(view.unwrap());
    let xdotool = |arguments: &str| _ = folder.run(&mut command("xdotool", arguments)).succeeds();
    let screen = |part: &str| {
        command("import", &format!("-window root -crop {part} -depth 8 rgb:-"))
            .output()
            .unwrap()
            .stdout
    };
    let (middle, message) = (|| screen("640x200+0+100"), || screen("640x11+0+378"));

    xdotool("search --sync --onlyvisible --name drova windowfocus --sync mousemove 300 200");
    wait_until(|| middle().iter().any(|&byte| byte > 0));
    for key in ["1", "2", "3", "4"] {
        let before = middle();
        xdotool(&format!("key {key}"));
        // A portal's rim may miss this part of the picture.
        wait_until(|| key == "3" || middle() != before);
    }
    xdotool("key 1 key 2 key 4 key p");
    wait_until(|| folder.path("drova-shot-1.png").exists());

    let (empty, note) = (middle(), message());
    folder.write("m.map", "{ oops");
    wait_until(|| message() != note);
    let kept = middle();
    folder.write("draft", room(&block([0.0, -256.0, -256.0], [16.0, 0.0, 0.0], "crate")));
    std::fs::rename(folder.path("draft"), folder.path("m.map")).unwrap();
    wait_until(|| middle() != kept && middle() != empty);

    xdotool("keydown w");
    wait_until(|| {
        let before = middle();
        std::thread::sleep(Duration::from_millis(700));
        middle() == before
    });
    xdotool("keyup w search --name drova windowsize --sync 400 300");
    xdotool("key Escape");
    let report: Value = serde_json::from_reader(view.0.stdout.take().unwrap()).unwrap();
    // Stopped by the new wall, with the camera as it was before the save.
    assert!(
        (report["eye"][0].as_f64().unwrap() + 16.0).abs() < 0.1 && report["eye"][1] == -180.0,
        "{report}"
    );
    assert!(view.0.wait().unwrap().success());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn each_view_in_the_manual_opens_a_window_that_escape_closes() {
    let mut lines = examples::commands("drova view");
    lines.dedup();
    assert!(!lines.is_empty());
    for line in lines {
        let (folder, (_xvfb, display)) = (examples::files(), start_display());
        let mut view = Command::new(env!("CARGO_BIN_EXE_drova"));
        view.arg("view").args(line.split_whitespace()).current_dir(folder.path(""));
        let mut view =
            Running(view.env("DISPLAY", &display).stdout(Stdio::null()).spawn().unwrap());
        let keys =
            "search --onlyvisible --name drova windowfocus mousemove 9 9 key --window 0 Escape";
        wait_until(|| {
            folder.run(Command::new("xdotool").args(keys.split(' ')).env("DISPLAY", &display));
            view.0.try_wait().unwrap().is_some()
        });
        assert!(view.0.wait().unwrap().success(), "{line}");
    }
}
