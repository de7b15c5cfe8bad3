//! With no flags, a level is right and holds nothing private, or the map is refused.

use drova::DVec3;
use drova::quake::{Contents, Error, Format, Level};

use super::hard_cases::wad;
use super::sketch::{block, entity, keys, player, room, walls, with_world};
use super::{codes, compile, holds, lump, try_compile};
use crate::program::Folder;

/// A small cube on the X axis.
fn cube(x: f64, texture: &str) -> String {
    block([x - 8.0, -8.0, -8.0], [x + 8.0, 8.0, 8.0], texture)
}

fn layer(id: &str, is_omitted: &str, rest: &str) -> String {
    let own =
        [("_tb_type", "_tb_layer"), ("_tb_id", id), ("_tb_layer_omit_from_export", is_omitted)];
    entity("func_group", &(keys(&own) + rest))
}

fn group(id: &str, within: (&str, &str), rest: &str) -> String {
    entity("func_group", &(keys(&[("_tb_type", "_tb_group"), ("_tb_id", id), within]) + rest))
}

fn entities(bsp: &[u8]) -> String {
    String::from_utf8_lossy(lump(bsp, 0)).into()
}

fn contents_along<const N: usize>(bsp: &[u8], places: [f64; N]) -> [Contents; N] {
    let level = Level::read(bsp).unwrap();
    places.map(|x| level.hull(0, 0).unwrap().contents_at(DVec3::X * x))
}

/// What a level holds for one key of an entity.
fn shipped(key: &str, value: &str) -> Option<String> {
    let map = room("") + &entity("info_notnull", &keys(&[(key, value)]));
    let text = entities(&compile(map).level.to_bytes());
    let (_, rest) = text.split_once("info_notnull")?.1.split_once(&format!("\"{key}\" \""))?;
    Some(rest.split_once("\"\n")?.0.into())
}

/// The code and the line of the fault for which a map is refused.
fn refusal(map: &str, format: Format) -> (&'static str, Option<usize>) {
    match try_compile(map, format) {
        Err(Error::Source(fault)) => (fault.code, fault.line),
        other => panic!("{:?}", other.map(|compiled| compiled.warnings)),
    }
}

#[test]
fn a_path_of_the_authors_is_cut_to_its_files_name() {
    for folder in
        [r"C:\Users\ann b\", "d:/w/", "/home/ann/", "/srv/ann/art/", r"\\nas\ann\", "~/", "~ann/"]
    {
        for key in ["model", "_project", "message"] {
            assert_eq!(shipped(key, &format!("{folder}hum.wav")).unwrap(), "hum.wav", "{folder}");
        }
    }
    assert_eq!(shipped("_note", "made from /home/ann/a.map").unwrap(), "made from a.map");
    assert_eq!(shipped("_folder", "/home/ann"), None);
    assert_eq!(shipped("_tb_def", "external:/home/ann/a.fgd"), None);
    let map = room("") + &entity("misc_model", &keys(&[("model", "/home/ann/a.mdl")]));
    assert_eq!(codes(&map), ["absolute-path"]);
}

#[test]
fn a_path_of_the_authors_is_found_among_other_text() {
    for (key, value, cut) in [
        ("message", "/home/ann/notes.txt", "notes.txt"),
        ("sky", r"D:\ann\env\night_", "night_"),
        ("_from", "a.wad,/mnt/ann.wad", "a.wad,ann.wad"),
        ("_from", "external:/projects/ann/x.fgd", "external:x.fgd"),
        ("wad", "../../home/ann/z.wad", "z.wad"),
    ] {
        assert_eq!(shipped(key, value).unwrap(), cut);
    }
}

#[test]
fn a_room_is_kept_whose_teleport_destination_is_sunk_in_the_floor() {
    let far = DVec3::X * 1024.0;
    let trigger = entity("trigger_teleport", &(keys(&[("target", "t")]) + &cube(0.0, "trigger")));
    let destination = keys(&[("targetname", "t"), ("origin", "1024 0 -257")]);
    let map =
        room(&walls(far).concat()) + &trigger + &entity("info_teleport_destination", &destination);
    for format in [Format::Bsp29, Format::Bsp30] {
        let level = try_compile(&map, format).unwrap().level;
        assert_eq!(
            [0, 1].map(|at| level.hull(0, at).unwrap().contents_at(far)),
            [Contents::Empty; 2]
        );
    }
}

#[test]
fn a_games_path_and_a_message_are_no_paths_of_the_authors() {
    for (key, value) in [
        ("noise", "/sound/amb/hum.wav"),
        ("noise", "/amb/hum.wav"),
        ("message", "/home/ is where/the/heart is"),
        ("message", "run c:/dos/run.exe"),
        ("noise", "/ambience/cave/drip.wav"),
        ("deathtype", r"fell\ninto example.com"),
        ("wad", "../../gfx/base.wad"),
        ("_site", "https://example.org/ann/maps.html"),
    ] {
        assert_eq!(shipped(key, value).unwrap(), value);
    }
}

#[test]
fn no_command_ships_the_folders_of_wads_or_of_external_maps() {
    let part = [("_external_map", "/home/ann/part.map"), ("_external_map_classname", "func_wall")];
    let wads = r"Z:\ann\art.wad;/ann/art.wad";
    let map = with_world(&room(""), &[("wad", wads), ("_wad", wads)]);
    let folder = Folder::with("a.map", map + &entity("misc_external_map", &keys(&part)));
    folder.write("part.map", entity("worldspawn", &cube(0.0, "brick")));
    folder.write("art.wad", wad(b"WAD3", &["brick"]));
    for command in [
        "build a.map --check",
        "build a.map --only-entities",
        "as qbsp a",
        "as qbsp -onlyents a",
        "as hlcsg a",
        "as hlcsg -onlyents a",
    ] {
        folder.drova(command).succeeds();
        let bsp = folder.read("a.bsp");
        assert!(!holds(&bsp, b"ann") && holds(&bsp, b"\"wad\" \"art.wad;"), "{command}");
    }
    assert!(holds(&folder.read("a.wa_"), b"BRICK"));
}

#[test]
fn quotes_and_backslashes_are_written_as_engines_read_them() {
    for (key, value, expected) in [
        ("message", r#"say \"go\" now"#, "say 'go' now"),
        ("noise", r"night\\bell\owl.wav", "night/bell/owl.wav"),
        ("message", r"new\bell.WAV", "new/bell.WAV"),
        ("sky", r"sets\night_", "sets/night_"),
        ("message", r"the \bkey\b\nsee a.org", r"the \bkey\b\nsee a.org"),
        ("message", r"up\down\\left", r"up\\down\\left"),
    ] {
        assert_eq!(shipped(key, value).unwrap(), expected);
    }
}

#[test]
fn an_omitted_layer_is_left_out_with_its_groups_and_entities_except_by_a_stand_in() {
    let gone = [
        ("_external_map", "part.map"),
        ("_external_map_classname", "func_wall"),
        ("_tb_layer", "1"),
    ];
    let map = room("")
        + &layer("1", "1", &cube(0.0, "brick"))
        + &group("3", ("_tb_group", "2"), &cube(32.0, "brick"))
        + &group("2", ("_tb_layer", "1"), "")
        + &entity("info_notnull", &keys(&[("message", "secret"), ("_tb_group", "3")]))
        + &entity("misc_external_map", &keys(&gone))
        // Older maps give a group the same number as a layer.
        + &group("1", ("_tb_name", "kept"), "")
        + &group("4", ("_tb_group", "1"), &cube(64.0, "brick"));
    let folder = Folder::with("a.map", map);
    let built = |command| {
        folder.drova(command).succeeds();
        let bsp = folder.read("a.bsp");
        let is_solid = contents_along(&bsp, [0.0, 32.0, 64.0]).map(|own| own == Contents::Solid);
        (is_solid, holds(&bsp, b"secret"))
    };
    for command in [
        "build a.map",
        "build --omit-layers a.map",
        "build a.map --only-entities",
        "check a.bsp --source a.map",
        "info a.map",
        "render a.map -o a.png --size 8x8",
        "explain a.map -o a.html",
        "hints a.map",
    ] {
        assert_eq!(built(command), ([false, false, true], false), "{command}");
    }
    folder.write("part.map", entity("worldspawn", &cube(128.0, "brick")));
    for command in ["build a.map --omit-layers=false --check", "as qbsp a", "as hlcsg a"] {
        assert_eq!(built(command), ([true; 3], true), "{command}");
    }
    folder.drova("check a.bsp --source a.map").ends(1, &[]);
}

#[test]
fn the_default_layer_is_omitted_but_for_the_worlds_keys_and_so_in_an_external_map() {
    let world = |rest: &str| {
        let own = keys(&[("_tb_layer_omit_from_export", "1"), ("message", "Title")]);
        entity("worldspawn", &(own + rest))
    };
    let part = [
        ("_external_map", "part.map"),
        ("_external_map_classname", "func_group"),
        ("_tb_layer", "7"),
    ];
    let map = world(&cube(0.0, "brick"))
        + &entity("light", "")
        + &layer("7", "0", &walls(DVec3::ZERO).concat())
        + &player(DVec3::splat(-99.0)).replace('}', "\"_tb_layer\" \"7\"\n}")
        + &entity("misc_external_map", &keys(&part));
    let folder = Folder::with("a.map", map);
    let layers = layer("1", "1", &cube(64.0, "brick")) + &layer("2", "0", &cube(96.0, "brick"));
    folder.write("part.map", world(&cube(32.0, "brick")) + &layers);
    folder.drova("build a.map --check").succeeds();
    let bsp = folder.read("a.bsp");
    let is_solid = contents_along(&bsp, [0.0, 32.0, 64.0, 96.0]).map(|own| own == Contents::Solid);
    assert_eq!(is_solid, [false, false, false, true]);
    assert!(holds(&bsp, b"Title") && !holds(&bsp, b"\"light\""));
}

#[test]
fn without_its_wads_a_maps_game_is_told_by_what_it_holds() {
    let build = |map: String| Folder::with("a.map", map).drova("build a.map --vis none");
    let lost = |map: String| with_world(&map, &[("wad", "lost.wad")]);
    for (map, format) in [
        (room(""), "BSP29"),
        (lost(room("")), "BSP29"),
        (lost(room(&cube(0.0, "*water"))), "BSP29"),
        (lost(room(&cube(0.0, "!pond"))), "BSP30"),
        (lost(room("") + &entity("light", &keys(&[("_light", "255 255 128 200")]))), "BSP30"),
        (room("") + &entity("monster_scientist", ""), "BSP30"),
        (format!("// Game: Counter-Strike 1.6\n{}", room("")), "BSP30"),
        (with_world(&room(""), &[("wad", r"\games\Valve\lost.wad")]), "BSP30"),
    ] {
        assert!(build(map).succeeds().out.contains(format));
    }
    build(room(&(cube(0.0, "!pond") + &cube(32.0, "*water")))).ends(2, &["--target"]);
    let spot = entity("light_spot", "");
    build(room("") + &entity("monster_ogre", "") + &spot).ends(2, &["--target"]);

    let folder = Folder::with("a.map", with_world(&room(""), &[("wad", "lost.wad;q.wad")]) + &spot);
    folder.write("q.wad", wad(b"WAD2", &["brick"]));
    folder.drova("build a.map").ends(2, &["--target"]);
}

#[test]
fn textures_that_are_needed_and_not_found_stop_the_build() {
    let map = with_world(&room(&cube(0.0, "!pond")), &[("wad", "art.wad")]);
    let folder = Folder::with("a.map", map);
    folder.drova("as hlcsg a").ends(1, &["art.wad"]);
    folder.drova("build a.map --embed-textures art").ends(1, &["art.wad"]);
    folder.drova("build a.map --embed-textures all").ends(1, &["brick"]);
    folder.write("art.wad", wad(b"WAD3", &["brick"]));
    folder.drova("as hlcsg a").ends(1, &["!pond"]);
    folder.drova("build a.map --embed-textures other").ends(1, &["`other`"]);
    assert!(!folder.path("a.bsp").exists());
    folder.drova("as qbsp -hlbsp a").ends(0, &["!pond"]);
    folder.drova("as hlcsg -onlyents a").succeeds();
}

#[test]
fn a_map_that_cannot_be_built_as_it_is_meant_is_refused_with_the_line() {
    let after_room = Some(room("").lines().count() + 1);
    let refused = |class, rest: &str| refusal(&(room("") + &entity(class, rest)), Format::Bsp30);
    let borrower = keys(&[("zhlt_usemodel", "me"), ("targetname", "me")]);
    assert_eq!(refused("func_wall", &borrower), ("missing-model", after_room));
    let shaped = keys(&[("zhlt_hull1", "round")]) + &cube(0.0, "brick");
    assert_eq!(refused("func_wall", &shaped), ("unsupported", after_room));

    let in_room = Some(51);
    let mixed = cube(0.0, "brick").replacen("brick", "!pond", 1);
    assert_eq!(refusal(&room(&mixed), Format::Bsp30), ("mixed-contents", in_room));
    let plain = cube(0.0, "brick");
    let side = plain.lines().nth(1).unwrap();
    let many_sided = plain.replace(side, &format!("{side}\n").repeat(1020));
    for brush in [many_sided, cube(70e3, "brick"), cube(2e5, "brick"), cube(2e6, "brick")] {
        assert_eq!(refusal(&room(&brush), Format::Bsp2), ("limit", in_room));
    }
    Folder::with("a.map", room(&plain.replace(side, "")))
        .drova("as hlcsg a")
        .ends(1, &["a.map:51", "open"]);
}

#[test]
fn long_names_of_textures_stay_apart_and_keep_their_own_pixels_and_frames() {
    let names = [
        "weathered_stone1",
        "weathered_stone2",
        "weathered_stone",
        "+0weathered_sign",
        "+0weathered_sig",
    ];
    let cubes = (0..).zip(names).map(|(at, name)| cube(f64::from(at) * 32.0, name));
    let map = with_world(&room(&cubes.collect::<String>()), &[("wad", "art.wad")]);
    let folder = Folder::with("a.map", map);
    folder.write(
        "art.wad",
        wad(b"WAD3", &["weathered_stone2", "+0weathered_sign", "+1weathered_sign"]),
    );
    folder.drova("build a.map --check").ends(0, &["long-name", names[0], names[1]]);
    let bsp = folder.read("a.bsp");
    let stored = [
        "weathered_stone",
        "weathered_sto~1",
        "weathered_sto~2",
        "+0weathered_s~3",
        "+1weathered_s~3",
    ];
    assert!(stored.iter().all(|name| holds(lump(&bsp, 2), format!("{name}\0").as_bytes())));
    // The engine would look in vain for the new name in its WADs.
    assert!(holds(lump(&bsp, 2), b"eeee"));
}

#[test]
fn only_entities_keeps_what_the_light_stage_added() {
    let map = |door: &[(&str, &str)], text| {
        room("")
            + &entity("func_door", &(keys(door) + &cube(0.0, "brick")))
            + &entity("trigger_relay", &keys(&[("message", text)]))
    };
    let lit = map(&[("_switchableshadow", "1"), ("switchshadstyle", "33")], "");
    let mut bsp = compile(with_world(&lit, &[("_lightmap_scale", "8")])).level.to_bytes();
    // Lighting starts at the first face, and the planes' bytes will do for it.
    let first_face = u32::from_le_bytes(bsp[4 + 8 * 7..][..4].try_into().unwrap()) as usize;
    bsp[first_face + 16..][..4].fill(0);
    bsp.copy_within(4 + 8..4 + 16, 4 + 8 * 8);
    let folder = Folder::with("a.bsp", bsp);
    folder.write("a.map", map(&[("_switchableshadow", "1"), ("speed", "9")], r"a\bb\bc"));
    folder.drova("build a.map --only-entities").succeeds();
    let bsp = folder.read("a.bsp");
    let text = entities(&bsp);
    for pair in [("switchshadstyle", "33"), ("_lightmap_scale", "8"), ("speed", "9")] {
        assert!(text.contains(&keys(&[pair])), "{text}");
    }
    assert!(holds(&bsp, b"\"a\xe2c\""));
}

#[test]
fn a_second_worldspawn_adds_its_keys_to_the_first() {
    let first = with_world(&room(""), &[("message", "One")]);
    let map = first.clone() + &entity("worldspawn", &keys(&[("sounds", "4")]));
    assert!(codes(&map).is_empty() && holds(&compile(map).level.to_bytes(), b"\"sounds\" \"4\""));
    assert_eq!(
        codes(&(first + &entity("worldspawn", &keys(&[("message", "Two")])))),
        ["second-world"]
    );
}

#[test]
fn an_entity_may_ask_for_lit_liquids() {
    let lit_sides = |value| {
        let pool = entity("func_group", &(keys(&[("_litwater", value)]) + &cube(64.0, "*water")));
        let bsp = compile(room(&cube(0.0, "*water")) + &pool).level.to_bytes();
        lump(&bsp, 6).chunks(40).filter(|texinfo| texinfo[32] == 1 && texinfo[36] == 0).count()
    };
    assert_eq!(["0", "1"].map(lit_sides), [0, 3]);
}

#[test]
fn noclipfaces_keeps_the_faces_between_brushes_that_are_seen_into() {
    for (class, texture) in [
        ("func_detail_illusionary", "{vine"),
        ("func_detail_fence", "{vine"),
        ("func_group", "*water"),
    ] {
        let faces = |value| {
            let cubes = cube(0.0, texture) + &cube(16.0, texture);
            let compiled =
                compile(room("") + &entity(class, &(keys(&[("_noclipfaces", value)]) + &cubes)));
            let bsp = compiled.level.to_bytes();
            let between = [1.0, 0.0, 0.0, 8.0].map(f32::to_le_bytes).concat();
            let plane = lump(&bsp, 1).chunks(20).position(|plane| plane.starts_with(&between));
            let faces = lump(&bsp, 7).chunks(20).filter(|face| Some(face[0].into()) == plane);
            faces.map(|face| face[2]).collect::<Vec<_>>()
        };
        // One looks each way.
        assert_eq!(["0", "1"].map(faces), [vec![], vec![0, 1]], "{class}");
    }
}

#[test]
fn the_stand_ins_obey_their_tools_settings() {
    let parameters = entity("info_compile_parameters", &keys(&[("nocliphull", "1")]));
    let folder = Folder::with("a.map", room(&cube(0.0, "brick")) + &parameters);
    folder.drova("as hlcsg a").succeeds();
    let level = Level::read(&folder.read("a.bsp")).unwrap();
    assert_eq!(level.hull(0, 1).unwrap().contents_at(DVec3::ZERO), Contents::Empty);
    folder.write("qbsp.ini", "-wadpath \"my wads\" // -hlbsp\r\n-bsp2\r\n");
    folder.drova("as qbsp a").succeeds();
    assert!(folder.read("a.bsp").starts_with(b"BSP2"));
}
