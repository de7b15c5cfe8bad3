//! `drova build --watch`.

use std::fs;
use std::process::{Command, Stdio};

use super::textured_mesh;
use crate::program::{Folder, Running, wait_until};
use crate::quake::hard_cases::wad;
use crate::quake::sketch::{block, entity, keys, room, with_world};

impl Folder {
    /// It prints its diagnostics to `log`.
    fn watch(&self, line: &str) -> Running {
        let (mut command, log) =
            (Command::new(env!("CARGO_BIN_EXE_drova")), fs::File::create(self.path("log")));
        command.args(line.split(' ')).arg("--watch").current_dir(self.path(""));
        Running(command.stdout(Stdio::null()).stderr(log.unwrap()).spawn().unwrap())
    }

    /// Waits until a file is what a fresh build of a source gives.
    #[track_caller]
    fn catches_up(&self, source: &str, output: &str) {
        self.drova(&format!("build {source} -o fresh-{output}")).succeeds();
        let fresh = self.read(&format!("fresh-{output}"));
        wait_until(|| fs::read(self.path(output)).is_ok_and(|bytes| bytes == fresh));
    }

    #[track_caller]
    fn logs(&self, words: &str) {
        wait_until(|| String::from_utf8_lossy(&self.read("log")).contains(words));
    }
}

fn map(pillar_x: f64, light_x: i32) -> String {
    let pillar = block([pillar_x, 0.0, -256.0], [pillar_x + 64.0, 256.0, 256.0], "brick");
    let light = entity("light", &keys(&[("origin", &format!("{light_x} -99 0"))]));
    with_world(&room(&pillar), &[("wad", "art.wad")]) + &light
}

#[test]
fn each_save_gives_the_bytes_of_a_fresh_build_and_a_broken_one_keeps_the_last() {
    let folder = Folder::with("a.map", map(0.0, 0));
    let _watching = folder.watch("build a.map");
    for text in [map(0.0, 0), map(0.0, 99), map(-128.0, 99)] {
        folder.write("a.map", text);
        folder.catches_up("a.map", "a.bsp");
    }
    let last = folder.read("a.bsp");
    folder.write("a.map", "{ oops");
    folder.logs("error[unreadable]");
    assert!(folder.read("a.bsp") == last);
    (1..20).for_each(|light_x| folder.write("a.map", map(0.0, light_x)));
    folder.catches_up("a.map", "a.bsp");
}

#[test]
fn no_save_is_missed_of_a_new_wad_or_through_a_link_or_in_a_folder_that_was_made_again() {
    let folder = Folder::new();
    let make = |light_x| {
        fs::create_dir_all(folder.path("maps/new")).unwrap();
        folder.write("maps/new/real.map", map(0.0, light_x));
    };
    make(0);
    std::os::unix::fs::symlink("maps/new/real.map", folder.path("a.map")).unwrap();
    let _watching = folder.watch("build a.map");
    folder.catches_up("a.map", "a.bsp");
    folder.write("ART.WAD", wad(b"WAD2", &["brick"]));
    folder.catches_up("a.map", "a.bsp");
    make(50);
    folder.catches_up("a.map", "a.bsp");
    fs::rename(folder.path("maps"), folder.path("old")).unwrap();
    make(70);
    folder.catches_up("a.map", "a.bsp");
    fs::remove_dir_all(folder.path("maps")).unwrap();
    folder.logs("error[unreadable]");
    for light_x in [99, 120] {
        make(light_x);
        folder.catches_up("a.map", "a.bsp");
    }
}

#[test]
fn a_save_of_a_material_file_builds_its_mesh() {
    let folder = textured_mesh("../art/skin.png");
    let _watching = folder.watch("build model/a.obj -o a.drova");
    folder.catches_up("model/a.obj", "a.drova");
    folder.write("model/a.mtl", "newmtl a\nKd 1 0 0\n");
    folder.catches_up("model/a.obj", "a.drova");
}

#[test]
fn a_wad_is_not_watched_in_place() {
    let folder = Folder::with("a.wad", drova::doom::demo_wad());
    folder.drova("build a.wad -o a.wad --watch").ends(2, &["another file"]);
}
