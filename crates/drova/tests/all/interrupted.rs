//! A kill or a full disk in mid-write leaves each file old or new.

use std::collections::BTreeMap;
use std::process::Command;

use drova::DVec3;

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

type Files = BTreeMap<String, Vec<u8>>;

fn files(folder: &Folder) -> Files {
    let entries = folder.path("").read_dir().unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.map(|name| (name.clone(), folder.read(&name))).collect()
}

/// Passing the limit on file size kills the process or, with the signal ignored, fails the write.
fn run(old: &Files, command: &str, limit: &str) -> (i32, Files) {
    let folder = Folder::new();
    old.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    let script = format!("ulimit -c 0; {limit} exec \"$0\" --threads 1 {command}");
    let run = folder.run(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_drova")]));
    (run.status, files(&folder))
}

#[test]
fn every_output_is_old_or_new_after_a_kill_or_a_full_disk() {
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
        let last = written.map(|(_, bytes)| (bytes.len() - 1) / BLOCK).max().unwrap_or(0);
        for (blocks, is_kill) in [(0, true), (last / 2, false), (last, true), (last, false)] {
            let trap = if is_kill { "" } else { "trap '' XFSZ;" };
            let (status, left) = run(&old, command, &format!("{trap} ulimit -f {blocks};"));
            assert!(status != 0 && (status == -1) == is_kill, "{command}: {status}");
            // A build starts by removing the portals of the last.
            assert!(old.keys().all(|name| name == "a.prt" || left.contains_key(name)), "{command}");
            for (name, bytes) in &left {
                let is_whole = [&old, &new].iter().any(|files| files.get(name) == Some(bytes));
                let is_draft = is_kill && name.starts_with(".drova");
                assert!(is_whole || is_draft || name.ends_with(".log"), "{command}: {name}");
            }
        }
    }
}
