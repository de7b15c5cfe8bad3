//! Runs beside an editor, and beside each other.

use std::fs::File;
use std::process::{Child, Command, Stdio};

use super::files;
use crate::doom::Sketch;
use crate::program::Folder;
use crate::quake::sketch::{block, room};

fn start(folder: &Folder, line: &str) -> Child {
    let mut drova = Command::new(env!("CARGO_BIN_EXE_drova"));
    drova.args(line.split(' ')).current_dir(folder.path("")).stdout(Stdio::null());
    drova.stderr(Stdio::null()).spawn().unwrap()
}

/// The status of a run that is held just before its commit while `meanwhile` is done.
fn held(folder: &Folder, line: &str, meanwhile: impl FnOnce(&mut Child)) -> Option<i32> {
    let lock = File::open(folder.path("")).unwrap();
    lock.lock().unwrap();
    let mut run = start(folder, line);
    let is_draft = |entry: std::fs::DirEntry| entry.file_name().as_encoded_bytes()[0] == b'.';
    while !folder.path("").read_dir().unwrap().flatten().any(is_draft) {
        assert!(run.try_wait().unwrap().is_none(), "{line}");
        std::thread::yield_now();
    }
    meanwhile(&mut run);
    lock.unlock().unwrap();
    run.wait().unwrap().code()
}

fn two_maps() -> Vec<u8> {
    let (mut wad, mut second) = (Sketch::room(256).wad(), Sketch::room(512).wad());
    second.0[0].0 = "MAP02".into();
    wad.0.extend(second.0);
    wad.bytes()
}

#[test]
fn a_save_during_a_run_is_never_replaced() {
    for (name, line) in [
        ("a.map", "hints a.map --suggest --tries 1 -o a.map"),
        ("in.wad", "build in.wad -o in.wad"),
        ("in.wad", "as ajbsp -b in.wad"),
        ("a.bsp", "vis a.bsp"),
        ("a.bsp", "build a.map --only-entities"),
    ] {
        let folder = Folder::with("a.map", room(""));
        folder.write("in.wad", two_maps());
        folder.drova("build a.map").succeeds();
        let mut expected = files(&folder);
        let saved = expected.get_mut(name).unwrap();
        saved.push(b'\n');
        let status = held(&folder, line, |_| folder.write(name, saved));
        assert!(status >= Some(2) && files(&folder) == expected, "{line}: {status:?}");
    }
}

#[test]
fn an_interrupted_build_leaves_the_old_level_and_its_portals() {
    let folder = Folder::with("a.map", room(""));
    ["a.bsp", "a.prt"].iter().for_each(|name| folder.write(name, "old"));
    assert_eq!(held(&folder, "build a.map", |run| run.kill().unwrap()), None);
    assert_eq!(["a.bsp", "a.prt"].map(|name| folder.read(name)), [b"old"; 2]);
}

#[test]
fn two_builds_to_one_level_leave_the_files_of_one_of_them() {
    let folder = Folder::with("a.map", room(&block([0.0; 3], [64.0; 3], "a")));
    folder.write("b.map", room(&block([-99.0; 3], [32.0; 3], "b")));
    let lines = ["build a.map -o z.bsp", "build b.map -o z.bsp"];
    let alone = lines.map(|line| (folder.drova(line).succeeds(), files(&folder)).1);
    assert!(alone[0]["z.prt"] != alone[1]["z.prt"]);
    for _ in 0..200 {
        let runs = lines.map(|line| start(&folder, line));
        assert!(runs.map(|mut run| run.wait().unwrap().success()) == [true; 2]);
        assert!(alone.contains(&files(&folder)));
    }
}

#[test]
fn two_builds_of_one_wad_in_place_lose_no_finished_map() {
    let (folder, maps) = (Folder::new(), ["MAP01", "MAP02"]);
    for _ in 0..200 {
        folder.write("in.wad", two_maps());
        let runs = maps.map(|map| start(&folder, &format!("build in.wad -o in.wad --map {map}")));
        let statuses = runs.map(|mut run| run.wait().unwrap().code().unwrap());
        let wad = drova::doom::Wad::open(File::open(folder.path("in.wad")).unwrap()).unwrap();
        let built = maps.map(|map| wad.map(map).unwrap().stored_format().is_some());
        assert_eq!(statuses, built.map(|is_built| if is_built { 0 } else { 2 }));
        assert!(built.contains(&true));
    }
}
