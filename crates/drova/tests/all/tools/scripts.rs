//! What the build scripts of projects ask of the brush compilers.

use std::process::Command;

use drova::quake::Contents::{Empty, Solid, Water};
use drova::quake::Level;

use super::{contents, with_wads};
use crate::program::Folder;
use crate::quake::hard_cases::wad;
use crate::quake::leaks::slit;
use crate::quake::sketch::{block, entity, room};
use crate::quake::{holds, lump};

fn edge_counts(bsp: &[u8]) -> Vec<u8> {
    lump(bsp, 7).chunks(20).map(|face| face[8]).collect()
}

#[test]
fn the_output_and_the_log_hold_the_lines_that_scripts_search_for() {
    let folder = Folder::with("a.map", slit(8.0));
    for (line, words) in [
        ("qbsp a", "WARNING: unable to find texture brick\n"),
        ("qbsp a", "Leak file written to a.pts"),
        ("qbsp -leaktest a", "WARNING: Reached occupant"),
        ("hlcsg a", "LEAK in hull 0"),
        ("hlbsp a -leakonly", "LEAK in hull 0"),
    ] {
        let out = folder.tool(line).out;
        assert!(out.contains(words) && holds(&folder.read("a.log"), words.as_bytes()), "{line}");
    }
    folder.write("a.map", with_wads(room(""), "art.wad"));
    folder.write("art.wad", wad(b"WAD2", &["brick"]));
    assert!(!folder.tool("qbsp a").succeeds().out.contains("WARNING"));
}

#[test]
fn qbsp_always_leaves_the_files_that_scripts_delete_after_it() {
    let folder = Folder::with("a.map", room(""));
    folder.tool("qbsp a").succeeds();
    assert!(folder.read("a.texinfo.json") == b"{}" && folder.has("a.content.json"));
}

#[test]
fn flags_that_tune_the_arithmetic_of_the_old_tools_change_nothing() {
    let folder = Folder::with("a.map", room(""));
    let flags = "-oldaxis -worldextent 65536 -epsilon 0.01 -tjunc rotate -maxedges 64";
    assert!(folder.level_after(&format!("qbsp {flags} a")) == folder.level_after("qbsp a"));
}

#[test]
fn t_junctions_can_be_left_and_faces_held_to_a_number_of_edges() {
    let step = |x: f64| block([x, -256.0, -256.0], [x + 2.0, -250.0, -250.0], "stone");
    let steps: String = (0..40).map(|at| step(f64::from(at) * 4.0)).collect();
    let folder = Folder::with("a.map", room(&steps));
    let most = |line: &str| edge_counts(&folder.level_after(line)).into_iter().max().unwrap();
    assert!(most("qbsp -maxedges 0 a") > 64 && (33..=64).contains(&most("qbsp a")));
    assert_eq!(["qbsp -maxedges 3 a", "qbsp -maxedges 5 a"].map(most), [3, 5]);
    assert_eq!(["qbsp -tjunc none a", "qbsp -notjunc a", "hlcsg -notjunc a"].map(most), [4; 3]);
    folder.tool("qbsp -maxedges 3 a").succeeds();
    folder.drova("check a.bsp --source a.map").succeeds();
}

#[test]
fn bmodelcontents_lets_a_brush_entity_hold_water() {
    let pool = entity("func_door", &block([0.0; 3], [64.0; 3], "*water"));
    let folder = Folder::with("a.map", room("") + &pool);
    let probe = |flags| {
        let level = Level::read(&folder.level_after(&format!("qbsp {flags} a"))).unwrap();
        [0, 1].map(|hull| level.hull(1, hull).unwrap().contents_at([32.0; 3].into()))
    };
    assert_eq!(["", "-bmodelcontents"].map(probe), [[Solid, Solid], [Water, Empty]]);
}

#[test]
fn an_added_map_gives_its_brushes_and_entities_and_not_the_keys_of_its_world() {
    let folder = Folder::with("a.map", room("") + "// no line end");
    let world = format!("\"sky\" \"dusk\"\n{}", block([0.0; 3], [64.0; 3], "stone"));
    let more = entity("worldspawn", &world) + &entity("item_health", "");
    folder.write("more.map", format!("\u{feff}{more}"));
    for flags in ["", "-onlyents"] {
        let bsp = folder.level_after(&format!("qbsp {flags} -add more.map a"));
        assert_eq!(contents(&bsp, 0, [32.0; 3]), Solid);
        assert!(holds(lump(&bsp, 0), b"item_health") && !holds(lump(&bsp, 0), b"dusk"));
    }
    folder.tool("qbsp -add lost.map a").ends(1, &["lost.map"]);
}

#[test]
fn a_list_of_wads_takes_the_place_of_the_wad_key() {
    let map = with_wads(room(&block([0.0; 3], [64.0; 3], "metal")), "lost.wad");
    let folder = Folder::with("a.map", map);
    folder.write("my art.wad", wad(b"WAD3", &["BRICK"]));
    folder.write("mine.wad", wad(b"WAD3", &["METAL"]));
    let list = "// \"ours\"\r\n\"C:\\game\\my art.wad\"\r\ninclude mine.wad\r\n";
    folder.write("list.cfg", list);
    folder.write("wad.cfg", format!("other\n{{\nlost.wad\n}}\nMod\n{{\n{list}}}\n"));
    for lines in [
        "hlcsg a -wadcfgfile list.cfg",
        "hlcsg a -wadcfgfile wad.cfg -wadconfig mod; hlbsp a -subdivide 112",
    ] {
        let bsp = folder.level_after(lines);
        assert!(holds(lump(&bsp, 0), b"\"wad\" \"my art.wad;\""), "{lines}");
        assert_eq!([b"RRRR", b"EEEE"].map(|pixels| holds(lump(&bsp, 2), pixels)), [false, true]);
    }
    folder.tool("hlcsg a -wadcfgfile wad.cfg -wadconfig tfc").ends(1, &["no group named `tfc`"]);
    folder.tool("hlcsg a -wadcfgfile wad.cfg").ends(1, &["-wadconfig"]);
    folder.tool("hlcsg a -wadcfgfile list.cfg -wadconfig mod").ends(1, &["braces"]);

    let named = "\"wadcfgfile\" \"wad.cfg\"\n\"wadconfig\" \"mod\"\n";
    let map = String::from_utf8(folder.read("a.map")).unwrap();
    folder.write("b.map", map + &entity("info_compile_parameters", named));
    folder.tool("hlcsg b -wadconfig other").succeeds();
    assert!(holds(lump(&folder.read("b.bsp"), 0), b"\"wad\" \"my art.wad;\""));

    std::fs::create_dir(folder.path("tools")).unwrap();
    let program = folder.path(&format!("tools/hlcsg{}", std::env::consts::EXE_SUFFIX));
    #[cfg(unix)]
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_drova"), &program).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(env!("CARGO_BIN_EXE_drova"), &program).unwrap();
    std::fs::rename(folder.path("wad.cfg"), folder.path("tools/wad.cfg")).unwrap();
    folder.run(Command::new(program).args(["a", "-wadconfig", "mod"])).succeeds();
}

#[test]
fn valves_names_for_the_stages_work_as_sdhlts_do() {
    let folder = Folder::with("a.map", room(""));
    let valves = folder.level_after("QCSG.EXE -v a; qbsp2 -subdivide 112 a; vis a");
    assert!(valves == folder.level_after("hlcsg a; hlbsp -subdivide 112 a; hlvis a"));
}
