//! What Half-Life's compilers do to entities and textures, for `hlrad` and the game.

use std::collections::BTreeMap;

use drova::quake::Format;

use super::sketch::{block, entity, keys, room};
use super::{lump, try_compile};
use crate::program::Folder;

fn cube(texture: &str) -> String {
    block([0.0; 3], [64.0, 32.0, 17.0], texture)
}

fn point(class: &str, pairs: &[(&str, &str)]) -> String {
    entity(class, &keys(pairs))
}

fn wall(pairs: &[(&str, &str)]) -> String {
    entity("func_wall", &(keys(pairs) + &cube("lamp")))
}

fn built(map: String) -> Vec<u8> {
    try_compile(map, Format::Bsp30).unwrap().level.to_bytes()
}

/// Some keys of each entity after those of the room, with `-` for one that it lacks.
fn values(bsp: &[u8], wanted: &str) -> Vec<String> {
    let of_entity = |text: &str| {
        let strings: Vec<_> = text.split('"').skip(1).step_by(2).collect();
        let pairs: BTreeMap<_, _> = strings.chunks(2).map(|pair| (pair[0], pair[1])).collect();
        Vec::from_iter(wanted.split(' ').map(|key| *pairs.get(key).unwrap_or(&"-"))).join("|")
    };
    String::from_utf8_lossy(lump(bsp, 0)).split('{').skip(3).map(of_entity).collect()
}

#[test]
fn lights_get_classes_that_the_game_knows() {
    let map = room("")
        + &point("info_sunlight", &[("angles", "0 30 0"), ("pitch", "-60")])
        + &point("light_surface", &[("convertto", "light_spot"), ("_tex", "lamp")])
        + &point("light_bounce", &[])
        + &point("light_environment", &[("origin", "0 0 8"), ("target", "aim")])
        + &point("info_target", &[("origin", "0 -8 0"), ("targetname", "aim")]);
    assert_eq!(
        values(&built(map), "classname convertfrom convertto angles pitch _fake"),
        [
            "light_spot|-|-|-|-|-",
            "light|light_bounce|-|-|-|-",
            "light_environment|-|-|-45 270 0|-|-",
            "info_target|-|-|-|-|-",
            "light_environment|-|-|-60 30 0|-|1",
        ]
    );
}

#[test]
fn an_empty_value_is_dropped_and_a_light_origin_gets_the_models_centre() {
    let map = room("") + &wall(&[("targetname", ""), ("light_origin", "spot")]);
    assert_eq!(values(&built(map.clone()), "targetname model_center"), ["-|32 16 8"]);
    let quake = try_compile(map, Format::Bsp29).unwrap().level.to_bytes();
    assert_eq!(values(&quake, "targetname model_center"), ["|-"]);
}

#[test]
fn glowing_models_get_styles_which_an_update_of_the_entities_keeps() {
    let rest = wall(&[("style", "-1")])
        + &wall(&[("style", "-2")])
        + &wall(&[("style", "-3"), ("targetname", "a")])
        + &wall(&[("style", "-3")])
        + &wall(&[("style", "5")])
        + &point("light", &[("targetname", "a")])
        + &point("light", &[("targetname", "b"), ("zhlt_usestyle", "a")]);
    let styles = ["32", "-33", "34", "0", "5", "34", "34"];
    let folder = Folder::with("a.bsp", built(room("") + &rest));
    assert_eq!(values(&folder.read("a.bsp"), "style"), styles);

    folder.write("a.map", room("") + &point("light", &[("targetname", "new")]) + &rest);
    folder.drova("build a.map --only-entities").succeeds();
    assert_eq!(values(&folder.read("a.bsp"), "style"), [&["35"], &styles[..]].concat());
}

#[test]
fn a_liquid_is_not_flagged_special_so_that_it_can_give_light() {
    let bsp = built(room(&cube("!toxic")));
    assert!(lump(&bsp, 6).chunks(40).all(|texinfo| texinfo[36] == 0));
}

#[test]
fn a_hidden_face_is_kept_and_no_leaf_marks_it() {
    let counts = |texture| {
        let bsp = built(room(&cube(texture)));
        let mut marked: Vec<_> = lump(&bsp, 11).chunks(2).collect();
        marked.sort();
        marked.dedup();
        (lump(&bsp, 7).len() / 20, marked.len())
    };
    let (faces, marked) = counts("black");
    assert_eq!((marked, counts("black_Hidden")), (faces, (faces, faces - 6)));
}

#[test]
fn a_hidden_face_is_not_in_the_scene() {
    let pieces = |texture| {
        let level = drova::quake::Level::read(&built(room(&cube(texture)))).unwrap();
        level.scene(&Default::default()).unwrap().tree.pieces().len()
    };
    assert_eq!(pieces("black_hidden"), pieces("black") - 6);
}
