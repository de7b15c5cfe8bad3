//! A kill or a full disk in mid-write leaves all the old files.

use std::process::Command;

use drova::DVec3;

use super::{Files, files};
use crate::mesh::shapes::{block, tilted};
use crate::program::Folder;
use crate::quake::sketch::{entity, player, room, walls};

/// The unit of `ulimit -f`.
const BLOCK: usize = 512;

const COMMANDS: [&str; 13] = [
    "build in.wad -o in.wad",
    "build in.wad -o in.wad --json",
    "build a.map --target halflife",
    "build a.map --only-entities",
    "build leak.map --allow-leak --target halflife -o a.bsp",
    "build a.obj",
    "vis a.bsp",
    "render in.wad --size 64x48 -o a.png",
    "render in.wad --size 64x48 -o a.svg",
    "explain a.obj -o a.html",
    "hints a.map --suggest --tries 1 -o a.map",
    "as qbsp a.map",
    "as zdbsp in.wad -o in.wad",
];

/// Passing the limit on file size kills the process or, with the signal ignored, fails the write.
fn run(old: &Files, command: &str, limit: &str) -> (i32, Files) {
    let folder = Folder::new();
    old.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    let script = format!("ulimit -c 0; {limit} exec \"$0\" --threads 1 {command}");
    let run = folder.run(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_drova")]));
    (run.status, files(&folder))
}

#[test]
fn the_old_files_all_stay_after_a_kill_or_a_full_disk() {
    let folder = Folder::with("in.wad", drova::doom::demo_wad());
    folder.write("a.map", room(""));
    let open = entity("worldspawn", &walls(DVec3::ZERO)[1..].concat());
    folder.write("leak.map", open + &player(DVec3::ZERO));
    folder.write("a.obj", block(DVec3::ZERO, tilted()));
    ["a.drova", "a.png", "a.svg", "a.html"].iter().for_each(|name| folder.write(name, "old"));
    folder.drova("build a.map --vis none").succeeds();
    let old = files(&folder);

    for command in COMMANDS {
        let (status, new) = run(&old, command, "");
        assert_eq!(status, 0, "{command}");
        let written = new.iter().filter(|&(name, bytes)| old.get(name) != Some(bytes));
        let written = written.filter(|(name, _)| !name.ends_with(".log"));
        let last = written.map(|(_, bytes)| (bytes.len() - 1) / BLOCK).max().unwrap_or(0);
        for (blocks, is_kill) in [(0, true), (last / 2, false), (last, true), (last, false)] {
            let trap = if is_kill { "" } else { "trap '' XFSZ;" };
            let (status, mut left) = run(&old, command, &format!("{trap} ulimit -f {blocks};"));
            assert!(status != 0 && (status == -1) == is_kill, "{command}: {status}");
            left.retain(|name, _| !(is_kill && name.starts_with(".drova")));
            left.retain(|name, _| !name.ends_with(".log") && !name.ends_with(".err"));
            assert!(left == old, "{command}: {:?}", left.keys());
        }
    }
}
