//! `build --light`, `drova light` and `drova as light`, with their files and messages.

use drova::quake::{self, Assets, Level, LightOptions, Options};

use super::{FLOOR, assert_near, floor, hall, lamp, pairs};
use crate::program::Folder;
use crate::quake::sketch::{block, entity, room, walls};
use crate::quake::{holds, lump};

fn coloured() -> Folder {
    let lamps = lamp("_color=1 0.5 0") + &lamp("targetname=a, origin=99 0 0");
    Folder::with("a.map", hall("brick", "_bounce=2, _dirt=1, message=\\bgold\\b", "") + &lamps)
}

impl Folder {
    #[track_caller]
    fn files_after(&self, line: &str) -> (Vec<u8>, Option<Vec<u8>>) {
        self.drova(line).succeeds();
        (self.read("a.bsp"), std::fs::read(self.path("a.lit")).ok())
    }
}

#[test]
fn lighting_in_a_build_or_after_it_or_twice_or_in_the_library_gives_the_same_files() {
    let folder = coloured();
    let built = folder.files_after("build a.map --threads 1");
    let (bare, lit) = folder.files_after("build a.map --light none");
    assert!(built.1.is_some() && lit.is_none() && lump(&bare, 8).is_empty());
    for line in ["light a.bsp --threads 3", "light a.bsp", "as light a.map"] {
        assert!(folder.files_after(line) == built, "{line}");
    }

    let assets = Assets::default();
    let compiled = quake::compile(
        &folder.read("a.map"),
        assets.resolver,
        &Options::default(),
        Default::default(),
    );
    assert!(compiled.unwrap().level.to_bytes() == bare);
    let mut level = Level::read(&bare).unwrap();
    assert!(level.light(&assets, &LightOptions::default(), Default::default()).unwrap().is_lit);
    assert!((level.to_bytes(), level.lit_file()) == built);
}

#[test]
fn a_lit_file_goes_when_its_level_has_no_colour_any_more() {
    let folder = coloured();
    for line in ["as qbsp a", "build a.map"] {
        assert!(
            folder.files_after("as qbsp a").1.is_none()
                && folder.files_after("light a.bsp").1.is_some()
        );
        if line.starts_with("build") {
            folder.write("a.map", room("") + &lamp(""));
        }
        assert!(folder.files_after(line).1.is_none(), "{line}");
    }
    assert!(folder.files_after("as light -lit a").1.is_some());
}

#[test]
fn a_failure_leaves_the_level_and_its_lit_file_as_they_were() {
    let folder = coloured();
    let before = folder.files_after("build a.map");
    folder.write("a.map", room("") + &lamp("_color=0 0 1, light=bright"));
    folder.drova("build a.map --deny-warnings=bad-value").ends(1, &["[bad-value]"]);
    assert!(folder.files_after("info a.bsp") == before);
}

#[test]
fn a_level_with_no_light_stays_unlit_and_one_with_only_lost_lights_is_black_and_says_so() {
    let folder = Folder::with("a.map", room(""));
    assert!(lump(&folder.files_after("build a.map").0, 8).is_empty());
    folder.drova("light a.bsp").ends(0, &["[no-light]"]);

    let cube = block([-32.0; 3], [32.0; 3], "brick");
    folder.write("a.map", room(&cube) + &lamp("origin=0 0 0") + &lamp("light=9"));
    folder.drova("build a.map").ends(
        0,
        &["[light-in-wall]", "entity 2", "[idle-light]", "entity 3", "every face is black"],
    );
    assert!(!lump(&folder.read("a.bsp"), 8).is_empty());
}

#[test]
fn a_bad_key_is_named_with_its_entity_and_the_level_is_lit_all_the_same() {
    for (keys, words) in [
        ("light=nan", "[bad-value]"),
        ("wait=inf", "`wait` is `inf`"),
        ("_color=1 x", "not 3 numbers"),
        ("target=nobody", "[missing-target]"),
        ("_project_texture=a", "[unknown-key]"),
        ("dirtgain=2", "[unknown-key]"),
        ("style=-4", "counts as 0"),
    ] {
        let folder = Folder::with("a.map", room("") + &lamp(keys));
        folder.drova("build a.map").ends(0, &["a.map:56: entity 2", words]);
        assert_near(folder.lightmaps_after("light a.bsp").at(FLOOR), 86.0);
    }
}

#[test]
fn a_misspelt_or_bad_key_of_the_world_or_of_a_group_is_named() {
    let detail = entity(
        "func_detail",
        &(pairs("_phong=a, _shadwo=1") + &block([0.0; 3], [8.0; 3], "brick")),
    );
    let folder =
        Folder::with("a.map", hall("brick", "_sunlihgt=9, _fog=1", "") + &detail + &lamp(""));
    let run = folder.drova("build a.map");
    run.ends(0, &["`_sunlihgt`", "entity 2: `_phong` is `a`", "`_shadwo`"]);
    assert!(!run.err.contains("_fog"));
}

#[test]
fn a_thirty_third_switched_light_is_named_in_either_game() {
    let lamps: String = (0..33).map(|name| lamp(&format!("targetname={name}"))).collect();
    let folder = Folder::with("a.map", room("") + &lamps);
    for game in ["quake", "halflife"] {
        folder
            .drova(&format!("build a.map --target {game}"))
            .ends(1, &["entity 34", "one `targetname`"]);
    }
}

#[test]
#[cfg(unix)]
fn lighting_through_a_link_keeps_the_colours_of_the_real_level() {
    let folder = coloured();
    let before = folder.files_after("build a.map");
    std::os::unix::fs::symlink("a.bsp", folder.path("link.bsp")).unwrap();
    assert!(folder.files_after("light link.bsp") == before && folder.path("link.lit").exists());
}

#[test]
fn too_many_lights_and_a_face_too_large_for_a_lightmap_are_refused_with_their_place() {
    let folder = Folder::with("a.map", room("") + &lamp("_deviance=1").repeat(32_000));
    folder.drova("build a.map").ends(1, &["over 500000 lights", "entity 31252"]);

    folder.write("a.map", room("").replace(" 1 1\n", " 0.02 0.02\n") + &lamp(""));
    folder.drova("as qbsp -nosubdivide a").succeeds();
    folder.drova("light a.bsp").ends(1, &["1601 luxels across", "(at 256, 0, 0)"]);
}

#[test]
fn a_level_that_leaks_or_has_no_vis_is_lit() {
    let open = entity("worldspawn", &walls(Default::default())[1..].concat());
    for (map, flag) in [(open, "--allow-leak"), (room(""), "--vis none")] {
        let folder = Folder::with("a.map", map + &lamp(""));
        assert_near(folder.lightmaps_after(&format!("build a.map {flag}")).at(FLOOR), 86.0);
    }
}

#[test]
fn flags_count_before_worldspawn_and_are_not_stored() {
    let folder =
        Folder::with("a.map", hall("brick", "_bounce=15, _minlight=30", "") + &lamp("delay=2"));
    let corner = |line| folder.lightmaps_after(line).at(floor(240.0, 240.0));
    let [many, once] = ["build a.map", "light a.bsp --bounce 1"].map(corner);
    assert!(many > once + 5.0 && corner("light a.bsp --bounce 1 --dirt") < once - 5.0);
    assert_eq!(corner("as light -extra4 -bounce a"), once);
    assert_eq!(corner("as light -bounce 0 -minlight 100 a"), 50.0);
    assert_near(corner("light a.bsp --fast"), many);
    assert!(
        !holds(lump(&folder.read("a.bsp"), 0), b"_dirt") && folder.path("a-light.log").exists()
    );
    folder.drova("as light -bspxlux a").ends(1, &["-bspxlux"]);
}

#[test]
fn the_costliest_light_is_numbered_as_in_the_editor() {
    let group = entity("func_group", &(pairs("_tb_name=g") + &block([0.0; 3], [8.0; 3], "brick")));
    let folder =
        Folder::with("a.map", room("") + &group + &lamp("") + &lamp("_deviance=8, delay=2"));
    let costliest = folder.json("build a.map")["costliest_lights"][0].take();
    assert!(costliest["entity"] == 4 && costliest["share"].as_f64().unwrap() > 0.9, "{costliest}");
}

#[test]
fn a_picture_has_the_colours_of_the_lit_file_unless_that_is_another_levels() {
    let folder = coloured();
    let picture = |name: &str| {
        let run = folder.drova(&format!("render {name} -o a.png --size 64x48")).succeeds();
        (folder.read("a.png"), run.err)
    };
    let lit = folder.files_after("build a.map").1.unwrap();
    let (in_colour, _) = picture("a.bsp");
    assert!(picture("a.map").0 == in_colour);
    folder.write("a.lit", &lit[..lit.len() - 3]);
    let (grey, warnings) = picture("a.bsp");
    assert!(grey != in_colour && warnings.contains("[stale-lit]"));
}
