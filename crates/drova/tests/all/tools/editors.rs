//! The editors' own command lines, and the set-ups in the manual, given to copies of the program.

use std::process::Command;

use serde_json::Value;

use super::MANUAL;
use super::nodes::formats;
use crate::doom::raw::RawWad;
use crate::doom::sketch::Sketch;
use crate::program::Folder;
use crate::quake::lump;
use crate::quake::sketch::{entity, keys, room};

/// A folder of copies of the program.
struct Programs(Folder);

impl Programs {
    fn named(names: &[&str]) -> Self {
        // Beside the program, so that a link can spare the copying.
        let folder = Folder::within(env!("CARGO_TARGET_TMPDIR"));
        for name in names {
            std::fs::hard_link(env!("CARGO_BIN_EXE_drova"), folder.path(name)).unwrap();
        }
        Self(folder)
    }

    /// Runs one as an editor would, with no input. It must end well and say nothing that alarms one.
    #[track_caller]
    fn replay(&self, name: &str, line: &str, folder: &Folder) {
        let (mut words, mut is_quoted) = (vec![String::new()], false);
        for letter in line.chars() {
            match letter {
                '"' => is_quoted = !is_quoted,
                ' ' if !is_quoted => words.push(String::new()),
                _ => words.last_mut().unwrap().push(letter),
            }
        }
        words.retain(|word| !word.is_empty());
        let run =
            folder.run(Command::new(self.0.path(name)).args(words).env("CLICOLOR_FORCE", "1"));
        let run = run.succeeds();
        let text = run.out + &run.err;
        assert!(!text.to_lowercase().contains("error") && !text.contains('\x1b'), "{line}: {text}");
    }
}

/// A block of the manual, by its language.
fn block(language: &str) -> &'static str {
    MANUAL.split("```").find_map(|part| part.strip_prefix(language)).unwrap()
}

/// Each draws a warning, which names the file.
fn binary_and_udmf() -> [RawWad; 2] {
    let mut map = Sketch::platforms(2, 200);
    map.line([9, 9], [9, 9], [0, 0]);
    [map.wad(), RawWad::udmf(map.text(1.0))]
}

#[track_caller]
fn assert_built(old: &RawWad, new: &[u8]) {
    let new = RawWad::parse(new);
    assert_ne!(formats(&new), "");
    assert!(old.0.iter().all(|(name, data)| new.lump(name).starts_with(data)));
}

#[test]
fn ultimate_doom_builder_runs_its_own_presets_and_ours() {
    let stock = [
        ("ZenNode.exe", "%FI -o %FI"),
        ("ZenNode.exe", "-n3 -nq -rz %FI -o %FI"),
        ("ZDBSP.EXE", "-c -o%FO %FI"),
        ("ZDBSP.EXE", "-R -o%FO %FI"),
        ("ZDBSP.EXE", "-c -X -o%FO %FI"),
        ("ZDBSP.EXE", "-R -X -o%FO %FI"),
        ("ZDBSP.EXE", "-z -o%FO %FI"),
        ("ZDBSP.EXE", "-z -X -o%FO %FI"),
        ("ZDBSP.EXE", "-z -X -s016 -p128 -d032 -G -5 -o%FO %FI"),
        ("elfbsp.exe", "%FI --output %FO"),
        ("elfbsp.exe", "%FI --fast --output %FO"),
        ("elfbsp.exe", "%FI --polyobj --output %FO"),
        ("elfbsp.exe", "%FI --fast --polyobj --output %FO"),
    ];
    let ours = block("cfg")
        .split("parameters = \"")
        .skip(1)
        .map(|rest| ("drova.exe", rest.split('"').next().unwrap()));
    assert_eq!(ours.clone().count(), 2);
    let programs = Programs::named(&["ZenNode.exe", "ZDBSP.EXE", "elfbsp.exe", "drova.exe"]);
    for (program, line) in stock.into_iter().chain(ours) {
        for wad in binary_and_udmf() {
            let folder = Folder::with("terror1.tmp", wad.bytes());
            programs.replay(
                program,
                &line.replace("%FI", "terror1.tmp").replace("%FO", "ERROR2.tmp"),
                &folder,
            );
            assert_built(
                &wad,
                &folder.read(if line.contains("%FO") { "ERROR2.tmp" } else { "terror1.tmp" }),
            );
        }
    }
}

#[test]
fn slade_runs_zdbsp_and_zennode_with_each_box_ticked_and_with_all() {
    let zdbsp = "--no-prune,--gl,--gl-matching,--gl-only,--compress,--compress-normal,--empty-blockmap,\
                 --empty-reject,--zero-reject,--no-reject,--extended,--comments";
    let programs = Programs::named(&["zdbsp", "ZenNode"]);
    for (program, line, boxes) in [
        ("zdbsp", "$o $f --output=$f", zdbsp),
        ("ZenNode", "$o $f -o $f", "-rz,-n3,-ni,-n2 -nu -rf -bc"),
    ] {
        for ticked in boxes.split(',').chain(["", &boxes.replace(',', " ")]) {
            for wad in binary_and_udmf() {
                let folder = Folder::with("my errors.wad", wad.bytes());
                let file = format!("\"{}\"", folder.path("my errors.wad").display());
                programs.replay(program, &line.replace("$o", ticked).replace("$f", &file), &folder);
                assert_built(&wad, &folder.read("my errors.wad"));
                assert_eq!(folder.file_count(), 1);
            }
        }
    }
}

fn lit_room() -> String {
    room("") + &entity("light", &keys(&[("origin", "0 0 0"), ("_light", "400")]))
}

#[test]
fn trenchbroom_runs_the_profile_in_the_manual() {
    let profiles: Value = serde_json::from_str(block("json")).unwrap();
    let (programs, folder) =
        (Programs::named(&["qbsp.exe", "vis.exe", "light.exe"]), Folder::new());
    for task in profiles["profiles"][0]["tasks"].as_array().unwrap() {
        let field = |key: &str| {
            task[key].as_str().unwrap_or_default().replace("${MAP_BASE_NAME}", "night terror v1.2")
        };
        match (&field("type")[..], &field("tool")[..]) {
            ("export", _) => folder.write(&field("target"), lit_room()),
            ("tool", "${qbsp}") => programs.replay("qbsp.exe", &field("parameters"), &folder),
            ("tool", "${vis}") => programs.replay("vis.exe", &field("parameters"), &folder),
            ("tool", "${light}") => programs.replay("light.exe", &field("parameters"), &folder),
            _ => {}
        }
    }
    let bsp = folder.read("night terror v1.2.bsp");
    assert!(!lump(&bsp, 4).is_empty() && !lump(&bsp, 8).is_empty());
}

#[test]
fn jack_and_hammer_find_a_level_after_each_step() {
    let slots = [
        ("$csg_exe", "sdHLCSG_x64.exe"),
        ("$bsp_exe", "hlbsp.exe"),
        ("$vis_exe", "hlvis.exe"),
        ("$light_exe", "hlrad.exe"),
    ];
    let (programs, elsewhere) = (Programs::named(&slots.map(|slot| slot.1)), Folder::new());
    for name in ["$bspdir/$file", "$bspdir\\$file"] {
        let folder = Folder::with("night terror.map", lit_room());
        for (step, (slot, program)) in slots.into_iter().enumerate() {
            let line = block("text").lines().find_map(|line| line.strip_prefix(slot)).unwrap();
            let line = line.replace("$bspdir/$file", name).replace("$file", "night terror");
            programs.replay(
                program,
                &line.replace("$bspdir", folder.path("").to_str().unwrap()),
                &elsewhere,
            );
            let bsp = folder.read("night terror.bsp");
            let [has_vis, has_light] = [4, 8].map(|place| !lump(&bsp, place).is_empty());
            assert_eq!((bsp[0], has_vis, has_light), (30, step >= 2, step == 3));
        }
        assert!(folder.has("night terror.wa_") && elsewhere.file_count() == 0);
    }
}
