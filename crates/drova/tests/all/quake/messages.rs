//! What a mapper is told, and the flags that make warnings faults or pass over them.

use serde_json::{Value, json};

use super::lump;
use super::sketch::{block, entity, keys, room, with_world};
use crate::program::Folder;

fn cube(texture: &str) -> String {
    block([0.0; 3], [64.0; 3], texture)
}

fn flat() -> String {
    block([0.0; 3], [64.0, 64.0, 0.001], "{vine")
}

fn places(folder: &Folder, arguments: &str, code: &str) -> Vec<Value> {
    let json: Value =
        serde_json::from_str(&folder.drova(&format!("{arguments} --json")).out).unwrap();
    let own = json["diagnostics"].as_array().unwrap().iter().filter(|it| it["code"] == code);
    own.map(|it| json!([it["entity"], it["brush"]])).collect()
}

#[test]
fn entities_and_brushes_are_numbered_as_in_the_file_even_after_an_omitted_layer() {
    let layer = keys(&[("_tb_type", "_tb_layer"), ("_tb_layer_omit_from_export", "1")]);
    let map = room(&flat())
        + &entity("func_group", &(layer + &cube("crate")))
        + &entity("func_wall", &(keys(&[("message", "{")]) + &cube("{vine") + "// {\n" + &flat()));
    let folder = Folder::with("a.map", map.replace('\n', "\r\n"));
    for command in ["build a.map", "hints a.map", "as qbsp a", "info a.map"] {
        folder.drova(command).ends(0, &["a.map:51: entity 0, brush 6: ", ": entity 3, brush 1: "]);
    }
    assert_eq!(places(&folder, "build a.map", "bad-brush"), [json!([0, 6]), json!([3, 1])]);

    folder.write("a.map", room("") + &entity("func_wall", &keys(&[("model", "*9")])));
    assert_eq!(places(&folder, "build a.map", "missing-model"), [json!([2, null])]);
    folder.write("a.map", room(&flat()).replace('\n', " "));
    assert_eq!(places(&folder, "build a.map", "bad-brush"), [json!([null, null])]);
}

#[test]
fn many_of_a_kind_share_one_line_and_json_has_them_all() {
    let folder = Folder::with("a.map", room(&flat().repeat(30)));
    let run = folder.drova("build a.map");
    run.ends(0, &["a.map:51: ", "and 29 more like it, on lines 59, 67, "]);
    assert_eq!(run.err.matches("bad-brush").count(), 1);
    assert_eq!(places(&folder, "build a.map", "bad-brush").len(), 30);
}

#[test]
fn only_the_first_few_warnings_of_a_code_are_printed() {
    let light = |at| entity("light", &format!("\"origin\" \"{at},5 0 0\"\n"));
    let run = Folder::with("a.map", room("") + &(0..8).map(light).collect::<String>())
        .drova("build a.map");
    run.ends(0, &["and 3 more of [bad-origin]"]);
    assert_eq!(run.err.matches("warning[bad-origin]").count(), 5);
}

#[test]
fn another_games_map_is_named_and_never_compiled() {
    let flagged =
        |texture: &str| room("").replace("brick", texture).replace(" 1 1\n", " 1 1 0 0 0\n");
    let patch = "{\npatchDef2\n{\ncommon/caulk\n( 3 3 0 0 0 )\n}\n}\n";
    for (map, game) in [
        (format!("// Game: Quake 2\r\n{}", room("")), "a Quake II map"),
        (flagged("e1u1/floor"), "a Quake II map"),
        (format!("// Game: Quake 3\n{}", room(patch)), "a Quake III map"),
        (format!("// Game: Generic\n{}", flagged("e1u1/floor")), "a Quake II map"),
        (room("").replace("brick", "e1u1/a") + &entity("func_areaportal", ""), "a Quake II map"),
        (room("") + &entity("monster_archer", ""), "a Hexen II map"),
        (room(patch), "a Quake III map"),
        (flagged("common/caulk"), "a Quake III map"),
        (format!("// Game: Hexen 2\n{}", room("")), "a Hexen II map"),
        (room("") + &entity("item_mana_blue", ""), "a Hexen II map"),
    ] {
        let folder = Folder::with("a.map", map);
        folder.drova("build a.map --target quake").ends(2, &["other-game", game]);
        folder.drova("as qbsp a").ends(1, &[game]);
        assert!(!folder.path("a.bsp").exists());
    }
    for map in [
        flagged("brick"),
        with_world(&flagged("art/brick"), &[("wad", "art.wad")]),
        format!("// Game: My game\n// Format: Quake2\n{}", flagged("art/brick")),
    ] {
        Folder::with("a.map", map).drova("build a.map").succeeds();
    }
}

#[test]
fn an_editors_own_file_and_utf_16_are_named() {
    for (name, editor) in [("a.rmf", "Hammer"), ("a.JMF", "J.A.C.K."), ("a.qkm", "QuArK")] {
        let folder = Folder::with(name, [0; 64]);
        for (command, status) in [("build -o a.bsp", 2), ("info", 2), ("as hlcsg", 1)] {
            folder
                .drova(&format!("{command} {name}"))
                .ends(status, &[editor, "export it as a .map"]);
        }
    }
    let map = format!("\u{feff}{}", room(""));
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = map.encode_utf16().flat_map(order).collect();
        Folder::with("a.map", bytes).drova("build a.map").ends(2, &["UTF-16"]);
    }
}

#[test]
fn a_denied_warning_fails_that_level_alone_and_its_old_output_stays() {
    let folder = Folder::with("a.map", room(&flat()));
    folder.write("b.map", room(""));
    folder.write("a.bsp", "old");
    for command in
        ["build --deny-warnings a.map", "build a.map b.map --deny-warnings=leak,bad-brush"]
    {
        folder.drova(command).ends(1, &["error[bad-brush]", "denied-warnings"]);
        assert_eq!(folder.read("a.bsp"), b"old");
    }
    assert!(folder.path("b.bsp").exists() && !folder.path("a.prt").exists());
    folder.drova("hints a.map --suggest -o c.map --deny-warnings").ends(1, &[]);
    assert!(!folder.path("c.map").exists());
    folder.drova("build a.map --deny-warnings=bad-brash").ends(2, &["bad-brash"]);
    folder.drova("build a.map --deny-warnings=leak").ends(0, &["warning[bad-brush]"]);
}

#[test]
fn check_passes_over_only_the_codes_that_are_allowed() {
    let folder = Folder::with("a.map", room(""));
    folder.drova("build a.map").succeeds();
    folder.write("a.map", room(&cube("crate")) + &entity("info_null", ""));
    let run = folder.drova("check a.bsp --source a.map --allow not-solid");
    run.ends(1, &["[changed]"]);
    assert!(!run.err.contains("not-solid"));
    folder.drova("check --allow not-solid,changed a.bsp --source a.map").succeeds();
}

#[test]
fn build_makes_lit_liquids_if_asked() {
    let folder = Folder::with("a.map", room(&cube("*water")));
    let unlit = |flag| {
        folder.drova(&format!("build a.map {flag}")).succeeds();
        lump(&folder.read("a.bsp"), 6).chunks(40).filter(|texinfo| texinfo[36] == 1).count()
    };
    assert_eq!(["", "--lit-liquids"].map(unlit), [3, 0]);
}
