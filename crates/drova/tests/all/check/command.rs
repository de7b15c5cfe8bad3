//! Exit statuses and what is printed.

use std::process::Command;

use drova::DVec3;

use crate::doom::raw::RawWad;
use crate::doom::sketch::Sketch;
use crate::mesh::shapes;
use crate::program::{Folder, shared};
use crate::quake::sketch::{block, entity, player, room, walls};

/// With a source of each kind, and what `build --check` makes of it.
fn built() -> Folder {
    let folder = Folder::with("in.wad", Sketch::platforms(2, 64).wad().bytes());
    folder.write("m.map", room(""));
    folder.write("m.obj", shapes::block(DVec3::ZERO, shapes::tilted()));
    for source in ["in.wad -o m.wad", "m.map", "m.obj"] {
        let run = folder.drova(&format!("build {source} --check")).succeeds();
        assert!(run.out.contains("Found no fault in m."), "{}", run.out);
    }
    folder
}

#[test]
fn a_damaged_file_exits_1_if_its_header_is_known_and_2_if_not() {
    let folder = built();
    for (name, source) in [("m.wad", "in.wad"), ("m.bsp", "m.map"), ("m.drova", "m.obj")] {
        assert_eq!(folder.json(&format!("check {name} --source {source}"))["faults"], 0);
        let (good, check) = (folder.read(name), format!("check {name}"));
        folder.drova(&check).succeeds();
        folder.write(name, &good[..good.len() / 2]);
        folder.drova(&check).ends(1, &["[structure]", name, "1 fault"]);
        folder.write(name, [b"????", &good[4..]].concat());
        folder.drova(&check).ends(2, &["[unreadable]", name]);
    }
}

#[test]
fn arguments_that_do_not_fit_the_file_exit_2() {
    let folder = built();
    folder.write("bad.map", "{ nonsense");
    for (arguments, word) in [
        ("m.map", "--source"),
        ("m.bsp --source in.wad", "this kind"),
        ("m.bsp --source m.bsp", "this kind"),
        ("m.bsp --source bad.map", "bad.map:1"),
        ("m.bsp --target boom", "for a WAD"),
        ("m.drova --map MAP01", "for a WAD"),
        ("m.wad --target quake", "another kind"),
        ("m.wad --map E1M1 --source in.wad", "m.wad: it holds no map called E1M1"),
        ("m.wad --source gone.wad", "gone.wad"),
    ] {
        folder.drova(&format!("check {arguments}")).ends(2, &[word]);
    }
}

#[test]
fn a_fault_names_the_line_of_the_source_and_is_the_same_on_any_number_of_threads() {
    let folder = built();
    folder.write("new.map", room(&block([0.0; 3], [64.0; 3], "brick")));
    let [one, three] = [1, 3].map(|threads| {
        folder.drova(&format!("check m.bsp --source new.map --json --threads {threads}"))
    });
    one.ends(
        1,
        &["[not-solid]: new.map:51: entity 0, brush 6: hull 0 is open inside this brush (at 32, 32, 32)", "3 faults"],
    );
    assert_eq!(one.out, three.out);
}

#[test]
fn a_wad_that_is_built_in_place_is_checked_against_what_it_was() {
    let folder = built();
    let mut wad = RawWad::parse(&folder.read("m.wad"));
    wad.lump_mut("REJECT").fill(0xFF);
    folder.write("m.wad", wad.bytes());
    folder.drova("check m.wad").ends(1, &["error[hidden]"]);
    folder.drova("build m.wad -o m.wad --check").ends(0, &["warning[hidden]", "source's own"]);
    assert_eq!(folder.drova("build m.wad -o m.wad --reject build --check").succeeds().err, "");
}

#[test]
fn a_leaking_level_passes_with_a_warning() {
    let open = entity("worldspawn", &walls(DVec3::ZERO)[1..].concat()) + &player(DVec3::ONE);
    let folder = Folder::with("m.map", open);
    let run = folder.drova("build m.map --allow-leak --check").succeeds();
    assert_eq!(run.err.matches("[leak]").count(), 1);
    folder.drova("check m.bsp").ends(0, &["warning[leak]"]);
}

#[test]
#[ignore = "needs the corpus, Freedoom and ZDBSP"]
fn the_known_faults_of_other_builders_are_found() {
    let (folder, source) = (Folder::new(), shared("corpus/doom/vgpdm20.wad"));
    folder.run(Command::new("zdbsp").args(["-R", "-o", "peer.wad"]).arg(source)).succeeds();
    folder.drova("check peer.wad").ends(1, &["the front of linedef 1774 have no seg", "1 fault"]);
    folder
        .drova("check /usr/share/games/doom/freedoom2.wad --map MAP27")
        .ends(1, &["hides sector 224 from sector 195"]);
}

#[test]
fn a_quote_that_another_compiler_left_in_a_value_is_a_warning() {
    let map = room("").replacen("{\n", "{\n\"message\" \"say \\\"hi\\\" now\"\n", 1);
    let folder = Folder::with("m.map", map);
    assert!(!folder.drova("build m.map --check").succeeds().err.contains("[quote]"));
    let mut bsp = folder.read("m.bsp");
    let at = bsp.windows(4).position(|text| text == b"'hi'").unwrap();
    bsp[at..][..4].copy_from_slice(br#"\"hi"#);
    folder.write("m.bsp", bsp);
    folder.drova("check m.bsp --source m.map").ends(0, &["warning[quote]", "`message`"]);
}
