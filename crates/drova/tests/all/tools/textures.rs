//! Which textures a level holds, and under what names.

use super::with_wads;
use crate::program::Folder;
use crate::quake::hard_cases::wad;
use crate::quake::sketch::{block, room};
use crate::quake::{holds, lump};

/// A room of `brick`, with a cube of each texture.
fn map(wads: &str, textures: &[&str]) -> String {
    let cube = |(at, name): (i32, &&str)| {
        let x = f64::from(at) * 32.0;
        block([x, 0.0, 0.0], [x + 16.0, 16.0, 16.0], name)
    };
    with_wads(room(&(0..).zip(textures).map(cube).collect::<String>()), wads)
}

#[derive(Debug)]
struct Stored {
    name: String,
    size: [usize; 2],
    first_pixel: Option<u8>,
}

fn stored(bsp: &[u8]) -> Vec<Stored> {
    let all = lump(bsp, 2);
    let word = |at: usize| u32::from_le_bytes(all[at..][..4].try_into().unwrap()) as usize;
    let texture = |start: usize| Stored {
        name: String::from_utf8_lossy(&all[start..][..16]).trim_end_matches('\0').into(),
        size: [word(start + 16), word(start + 20)],
        first_pixel: (word(start + 24) > 0).then(|| all[start + word(start + 24)]),
    };
    (1..=word(0)).map(|number| texture(word(4 * number))).collect()
}

impl Folder {
    fn textures_after(&self, line: &str) -> Vec<Stored> {
        self.drova(line).succeeds();
        stored(&self.read("a.bsp"))
    }

    fn names_after(&self, line: &str) -> String {
        let names = self.textures_after(line).into_iter().map(|texture| texture.name);
        names.collect::<Vec<_>>().join(" ")
    }
}

/// A WAD whose directory is in capitals, as Wally and id's tools write it.
fn capital_wad(magic: &[u8], names: &[&str]) -> Vec<u8> {
    let mut file = wad(magic, names);
    let entries = file.rchunks_mut(32).take(names.len());
    entries.for_each(|entry| entry[16..].make_ascii_uppercase());
    file
}

#[test]
fn a_texture_is_spelt_as_in_its_own_header() {
    let folder = Folder::with("a.map", map("art.wad", &["SKY4", "SCROLLBELT"]));
    for (magic, line) in [(b"WAD2", "build a.map"), (b"WAD3", "as hlcsg a")] {
        folder.write("art.wad", capital_wad(magic, &["Brick", "sky4", "scrollbelt"]));
        assert_eq!(folder.names_after(line), "Brick sky4 scrollbelt");
    }
}

#[test]
fn the_sky_and_the_frames_of_an_animation_are_spelt_as_engines_compare_them() {
    let folder = Folder::with("a.map", map("art.wad", &["sky4", "+0fan"]));
    folder.write("art.wad", wad(b"WAD2", &["brick", "SKY4", "+0Fan", "+1FAN", "+Afan"]));
    assert_eq!(folder.names_after("build a.map"), "brick sky4 +0Fan +1Fan +AFan");
}

#[test]
fn a_header_with_another_name_is_overruled_by_the_directory() {
    let mut art = wad(b"WAD2", &["brick"]);
    art[12..17].copy_from_slice(b"other");
    let folder = Folder::with("a.map", map("art.wad", &[]));
    folder.write("art.wad", art);
    assert_eq!(folder.names_after("build a.map"), "brick");
}

#[test]
fn of_two_wads_with_one_name_the_last_wins_in_quake_and_the_first_in_half_life() {
    let folder = Folder::with("a.map", map("first.wad;last.wad", &[]));
    for (magic, pixel) in [(b"WAD2", b'R'), (b"WAD3", b'r')] {
        folder.write("first.wad", wad(magic, &["brick"]));
        folder.write("last.wad", wad(magic, &["BRICK"]));
        let textures = folder.textures_after("build a.map --embed-textures all");
        assert_eq!(textures[0].first_pixel, Some(pixel));
    }
}

#[test]
fn no_frame_is_stored_without_all_those_before_it() {
    let folder = Folder::with("a.map", map("art.wad", &["+2lost", "+blost"]));
    folder.write("art.wad", wad(b"WAD2", &["brick"]));
    assert_eq!(folder.names_after("build a.map"), "brick +2lost +blost +0lost +1lost +alost");

    for (magic, mark) in [(b"WAD2", '+'), (b"WAD3", '-')] {
        let [first, gap, last, odd] = ['0', '1', '2', 'x'].map(|frame| format!("{mark}{frame}fan"));
        folder.write("a.map", map("art.wad", &[&first]));
        folder.write("art.wad", wad(magic, &["brick", &first, &last, &odd]));
        folder.drova("build a.map").ends(0, &["repeats another", &gap]);
        let textures = stored(&folder.read("a.bsp"));
        assert!(textures.iter().map(|texture| &texture.name).skip(1).eq([&first, &gap, &last]));
        assert_eq!(textures[2].first_pixel, Some(b'0'));
    }
}

#[test]
fn a_name_that_engines_take_for_a_frame_and_that_is_none_is_refused_with_its_line() {
    for (name, target, status) in
        [("+lever", "quake", 1), ("+", "quake", 1), ("-tile", "halflife", 1), ("-tile", "quake", 0)]
    {
        let words: &[_] = if status == 1 { &["bad-frame", "a.map:53", name] } else { &[] };
        let folder = Folder::with("a.map", map("", &[name]));
        folder.drova(&format!("build a.map --target {target}")).ends(status, words);
    }
}

#[test]
fn a_texture_of_an_odd_size_is_named_by_the_build_and_by_the_check() {
    let mut art = wad(b"WAD2", &["brick"]);
    art[28] = 8;
    let folder = Folder::with("a.map", map("art.wad", &[]));
    folder.write("art.wad", art);
    folder.drova("build a.map").ends(0, &["`brick`", "16"]);
    assert!(folder.drova("check a.bsp").err.contains("`brick`"));
}

#[test]
fn a_half_life_level_names_only_the_wads_that_players_need() {
    let folder = Folder::with("a.map", map("wads/art.wad;idle.wad;hidden.wad;lost.wad", &[]));
    std::fs::create_dir(folder.path("wads")).unwrap();
    for (name, texture) in [("wads/art", "brick"), ("idle", "wood"), ("hidden", "brick")] {
        folder.write(&format!("{name}.wad"), wad(b"WAD3", &[texture]));
    }
    for (flags, key) in [
        ("", "wads/art.wad;lost.wad;"),
        ("--only-entities", "wads/art.wad;lost.wad;"),
        ("--embed-textures art", "lost.wad;"),
    ] {
        folder.drova(&format!("build a.map --target halflife --check {flags}")).succeeds();
        assert!(holds(&folder.read("a.bsp"), format!("\"wad\" \"{key}\"").as_bytes()), "{flags}");
    }
}

fn png([width, height]: [u32; 2]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, width, height).write_header().unwrap();
    writer.write_image_data(&vec![0; (width * height) as usize]).unwrap();
    writer.finish().unwrap();
    file
}

#[test]
fn a_loose_image_gives_a_texture_its_size_and_keeps_the_spelling_of_the_map() {
    let folder = Folder::with("a.map", map("art.wad", &["Tile", "*pond", "+0fan"]));
    folder.write("art.wad", wad(b"WAD2", &["brick"]));
    std::fs::create_dir_all(folder.path("game/textures")).unwrap();
    for (name, width) in [("brick", 48), ("Tile", 128), ("#pond", 80), ("+1fan", 96)] {
        folder.write(&format!("game/textures/{name}.png"), png([width, 32]));
    }
    let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 96, 0, 16, 0, 8, 0];
    folder.write("game/textures/+0fan.tga", [&header[..], &[0; 96 * 16]].concat());

    let loose = [[128, 32], [80, 32], [96, 16], [96, 32]];
    for (line, brick, has_pixels) in [
        ("build a.map --check --texture-path game", [16, 16], true),
        ("build a.map --texture-path game/textures", [16, 16], true),
        ("as qbsp -path game -notex a", [48, 32], false),
    ] {
        assert_eq!(folder.drova(line).succeeds().err, "");
        let textures = stored(&folder.read("a.bsp"));
        assert!(textures.iter().map(|it| it.size).eq([brick].into_iter().chain(loose)), "{line}");
        assert!(textures.iter().all(|texture| texture.first_pixel.is_some() == has_pixels));
        assert_eq!(textures[1].name, "Tile");
    }
    folder.write("game/textures/Tile.png", "no image");
    folder.drova("build a.map --texture-path game").ends(0, &["missing-texture", "tile"]);
}

#[test]
fn a_loose_image_is_found_in_a_folder_within_the_texture_path() {
    let folder = Folder::with("a.map", map("art.wad", &["cave/moss"]));
    folder.write("art.wad", wad(b"WAD2", &["brick"]));
    std::fs::create_dir_all(folder.path("game/textures/cave")).unwrap();
    folder.write("game/textures/cave/moss.png", png([128, 32]));
    for path in ["game", "game/textures"] {
        let textures = folder.textures_after(&format!("build a.map --texture-path {path}"));
        assert_eq!(textures[1].size, [128, 32], "{path}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_wad_that_is_larger_than_the_memory_gives_the_same_level_as_a_small_one() {
    use std::process::Command;

    let import = "\"_external_map\" \"part.map\"\n\"_external_map_classname\" \"func_wall\"\n";
    let importer = crate::quake::sketch::entity("misc_external_map", import);
    let folder = Folder::with("a.map", map("art.wad", &["+0fan"]) + &importer);
    folder.write("part.map", map("", &["wood"]));
    let art = capital_wad(b"WAD2", &["brick", "idle", "+0fan", "+1fan", "wood"]);
    folder.write("art.wad", art);
    assert_eq!(folder.names_after("build a.map"), "brick +0fan wood +1fan");
    let small = folder.read("a.bsp");

    let file = std::fs::File::options().write(true).open(folder.path("art.wad"));
    file.unwrap().set_len(2 << 30).unwrap();
    let script = "ulimit -v 1000000 && \"$0\" build a.map --threads 1";
    folder.run(Command::new("sh").args(["-c", script, env!("CARGO_BIN_EXE_drova")])).succeeds();
    assert!(folder.read("a.bsp") == small);
}

#[test]
fn a_brush_primitive_lays_its_texture_by_its_size() {
    // A texture of 16 by 16 repeats every 32 units across and every 8 down, shifted by a quarter.
    let matrix = "( ( 0.03125 0 0.25 ) ( 0 0.125 0 ) ) brick 0 0 0";
    let sides = block([0.0; 3], [16.0; 3], "brick").replace("brick 0 0 0 1 1", matrix);
    let primitive = format!("{{\nbrushDef\n{sides}}}\n");
    let map = room(&(primitive + &block([0.0; 3], [0.0; 3], "brick")));
    let folder = Folder::with("a.map", with_wads(map, "art.wad"));
    folder.write("art.wad", wad(b"WAD2", &["brick"]));
    folder.drova("build a.map --check").ends(0, &["entity 0, brush 7:", "no volume"]);
    let bsp = folder.read("a.bsp");
    let top = [0.0, 0.5, 0.0, 4.0, 2.0, 0.0, 0.0, 0.0];
    let facing_y = [-0.5, 0.0, 0.0, 4.0, 0.0, 0.0, -2.0, 0.0];
    for axes in [top, facing_y] {
        assert!(holds(lump(&bsp, 6), axes.map(f32::to_le_bytes).as_flattened()), "{axes:?}");
    }
}

#[test]
fn qbsp_falls_back_on_the_wad_that_is_named_after_the_map() {
    let folder = Folder::with("a.map", map("art.wad", &[]));
    folder.write("a.wad", wad(b"WAD2", &["brick"]));
    assert_eq!(folder.textures_after("as qbsp a")[0].size, [16, 16]);
    folder.write("art.wad", wad(b"WAD2", &["tile"]));
    assert_eq!(folder.textures_after("as qbsp a")[0].size, [64, 64]);
}
