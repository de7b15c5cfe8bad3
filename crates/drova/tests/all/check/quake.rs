//! Damaged levels.

use std::sync::LazyLock;

use drova::quake::{self, CheckOptions, Format, Options};
use drova::{DVec3, Diagnostic};
use drova_formats::quake::bsp::{Bsp, ContentsCode, Node};

use super::{assert_caught, assert_sound, scrambled};
use crate::quake::sketch::{block, entity, room, slab, walls};

/// A room with a pillar, a pool and a door.
static MAP: LazyLock<String> = LazyLock::new(|| {
    let pillar = block([-32.0, -32.0, -256.0], [32.0, 32.0, 256.0], "stone");
    let pool = block([128.0, 128.0, -256.0], [256.0, 256.0, -128.0], "*water");
    let door = block([-200.0, 100.0, 0.0], [-100.0, 108.0, 64.0], "wood");
    room(&(pillar + &pool)) + &entity("func_door", &format!("\"speed\" \"5\"\n{door}"))
});

fn compile(map: &str, format: Format) -> Bsp {
    let (mut options, resolver) =
        (Options::default(), |_: &str| Err(std::io::ErrorKind::NotFound.into()));
    options.target = Some(format);
    let compiled = quake::compile(map.as_bytes(), &resolver, &options, Default::default());
    Bsp::read(&compiled.unwrap().level.to_bytes()).unwrap()
}

fn check(file: &[u8], map: Option<&str>) -> Vec<Diagnostic> {
    let mut options = CheckOptions::default();
    options.source = map.map(str::as_bytes);
    quake::check(file, &options).unwrap()
}

/// What is done, and the code and some words of the fault that it makes.
type Case = (fn(&mut Bsp), &'static str, &'static str);

fn assert_each_is_caught(cases: &[Case], map: Option<&str>) {
    let good = compile(&MAP, Format::Bsp29);
    for (damage, code, words) in cases {
        let mut bsp = good.clone();
        damage(&mut bsp);
        assert_caught(&check(&bsp.to_bytes(), map), code, words);
    }
}

/// The node that face 0 is on.
fn first_wall(bsp: &mut Bsp) -> &mut Node {
    bsp.nodes.iter_mut().find(|node| node.faces.contains(&0)).unwrap()
}

fn set_key(bsp: &mut Bsp, entity: usize, key: &str, value: &str) {
    let mut entities = bsp.entities.to_vec();
    entities[entity].set(key.as_bytes(), value.as_bytes());
    bsp.entities = entities.into();
}

/// Moves the wall of a clipping hull that is at this X.
fn move_wall(bsp: &mut Bsp, x: f32, by: f32) {
    bsp.planes
        .iter_mut()
        .map(|plane| &mut plane.equation)
        .find(|plane| **plane == [1.0, 0.0, 0.0, x])
        .unwrap()[3] += by;
}

fn first_corner(bsp: &mut Bsp) -> &mut [f32; 3] {
    let corner = bsp.corners(&bsp.faces[0]).next().unwrap().as_vec3().to_array();
    bsp.vertices.iter_mut().find(|own| **own == corner).unwrap()
}

fn dent(bsp: &mut Bsp) {
    let corners: Vec<_> = bsp.corners(&bsp.faces[0]).collect();
    let centre = corners.iter().sum::<DVec3>() / corners.len() as f64;
    *first_corner(bsp) = corners[0].lerp(centre, 1.4).as_vec3().into();
}

fn turn_round(bsp: &mut Bsp) {
    let edges = &mut bsp.surfedges[bsp.faces[0].edges.clone()];
    edges.reverse();
    edges.iter_mut().for_each(|edge| *edge = -*edge);
}

/// Takes the last leaf out of the set of each other.
fn thin_sets(bsp: &mut Bsp) {
    let count = bsp.models[0].leaves;
    let mut row = vec![0; count.div_ceil(8)];
    (0..count - 1).for_each(|bit| row[bit / 8] |= 1 << (bit % 8));
    let offset = bsp.add_row(&row);
    bsp.leaves[1..count].iter_mut().for_each(|leaf| leaf.visibility = Some(offset));
}

#[test]
fn a_sound_level_has_nothing_to_report_in_any_format() {
    for format in [Format::Bsp29, Format::Bsp2, Format::Bsp30] {
        let file = compile(&MAP, format).to_bytes();
        assert_eq!((check(&file, Some(&MAP)), check(&file, None)), (vec![], vec![]), "{format}");
    }
}

#[test]
fn damaged_tables_are_found_without_the_source() {
    let cases: &[Case] = &[
        (|bsp| bsp.faces[0].plane = 9999, "structure", "face 0"),
        (|bsp| bsp.planes[0].equation[0] = 2.0, "structure", "plane 0 has a normal"),
        (|bsp| bsp.planes[0].equation = [-1.0, 0.0, 0.0, 0.0], "structure", "along an axis"),
        (|bsp| bsp.texinfo[0].texture = 99, "structure", "texinfo 0"),
        (|bsp| bsp.leaves[0].contents = ContentsCode::EMPTY, "structure", "leaf 0 is not solid"),
        (|bsp| bsp.leaves[1].contents = ContentsCode(7), "structure", "leaf 1 has contents"),
        (|bsp| bsp.leaves[1].visibility = Some(9999), "structure", "leaf 1 has a visible set"),
        (|bsp| bsp.models[0].leaves -= 1, "structure", "beyond the world's count"),
        (|bsp| bsp.models[1].heads[2] = 9999, "structure", "hull 2 of model 1"),
        (|bsp| bsp.nodes[0].children = [-1; 2], "structure", "node 1 is in no hull"),
        (|bsp| bsp.clipnodes.last_mut().unwrap().children[0] = 0, "structure", "numbered below"),
        (|bsp| set_key(bsp, 0, "classname", "world"), "entity", "worldspawn"),
        (|bsp| set_key(bsp, 1, "model", "*2"), "entity", "names a model"),
        (|bsp| set_key(bsp, 1, "a\" \"b", "c"), "structure", "entity 1"),
    ];
    assert_each_is_caught(cases, None);
}

#[test]
fn damaged_faces_boxes_and_sets_are_found_without_the_source() {
    let cases: &[Case] = &[
        (|bsp| bsp.faces[0].edges.end = bsp.faces[0].edges.start + 2, "bad-face", "three edges"),
        (|bsp| bsp.surfedges[0] *= -1, "bad-face", "do not join"),
        (|bsp| first_corner(bsp).iter_mut().for_each(|at| *at += 1.0), "bad-face", "off its plane"),
        (dent, "bad-face", "face 0 is concave"),
        (turn_round, "bad-face", "wrong way round"),
        (|bsp| first_wall(bsp).faces.start = 1, "bad-face", "face 0 is on no node"),
        (|bsp| first_wall(bsp).plane += 1, "bad-face", "not on the plane of node"),
        (|bsp| first_wall(bsp).bounds = [0.0; 6], "bounds", "at or above node"),
        (
            |bsp| bsp.leaves.iter_mut().for_each(|own| own.bounds[3] -= 4.0),
            "bounds",
            "outside its box",
        ),
        (|bsp| bsp.models[0].bounds[5] = 0.0, "bounds", "the model's box"),
        (|bsp| bsp.texinfo[0].axes[0].iter_mut().for_each(|at| *at *= 100.0), "extent", "texels"),
        (|bsp| bsp.marksurfaces.iter_mut().for_each(|own| *own = 1.max(*own)), "hidden", "face 0"),
        (thin_sets, "hidden", "lacks leaf"),
    ];
    assert_each_is_caught(cases, None);
}

#[test]
fn what_differs_from_the_brushes_and_entities_is_found() {
    let cases: &[Case] = &[
        (|bsp| bsp.nodes[0].children.reverse(), "not-solid", "hull 0"),
        (|bsp| bsp.nodes[0].children.reverse(), "invisible-wall", "hull 0"),
        (|bsp| move_wall(bsp, 240.0, 1.0), "not-solid", "hull 1"),
        (|bsp| move_wall(bsp, 224.0, -1.0), "invisible-wall", "hull 2"),
        (|bsp| move_wall(bsp, -84.0, -1.0), "not-solid", "model 1: hull 1"),
        (
            |bsp| {
                bsp.clipnodes.iter_mut().for_each(|own| {
                    own.children = own.children.map(|child| if child < 0 { -2 } else { child })
                })
            },
            "invisible-wall",
            "player",
        ),
        (|bsp| bsp.leaves[1].contents = ContentsCode::LAVA, "contents", "leaf 1 holds lava"),
        (
            |bsp| bsp.leaves[1..].iter_mut().for_each(|own| own.contents = ContentsCode::EMPTY),
            "contents",
            "dry",
        ),
        (|bsp| bsp.faces[0].edges.end = bsp.faces[0].edges.start, "hole", "has no face"),
        (|bsp| bsp.texinfo[0].axes[1][3] += 1.0, "texture", "aligned otherwise"),
        (
            |bsp| bsp.textures = [&bsp.textures[1..], &bsp.textures[..1]].concat().into(),
            "texture",
            "is not this side's",
        ),
        (|bsp| set_key(bsp, 1, "origin", "1 2 3"), "changed", "info_player_start"),
        (|bsp| set_key(bsp, 2, "speed", "6"), "changed", "func_door"),
        (|bsp| set_key(bsp, 2, "model", ""), "changed", "lost its model"),
    ];
    assert_each_is_caught(cases, Some(&MAP));
}

#[test]
fn a_face_that_floats_off_its_brush_is_found() {
    let [built, meant] = [66.0, 64.0].map(|top| room(&block([0.0; 3], [64.0, 64.0, top], "stone")));
    let found = check(&compile(&built, Format::Bsp29).to_bytes(), Some(&meant));
    assert!(assert_caught(&found, "stray-face", "on no side").position.unwrap()[2] > 64.5);
}

#[test]
fn a_model_whose_origin_has_moved_is_found() {
    let brushes = block([0.0; 3], [64.0; 3], "wood") + &block([8.0; 3], [24.0; 3], "origin");
    let map = room("") + &entity("func_rotating", &brushes);
    let mut bsp = compile(&map, Format::Bsp30);
    assert_sound(&check(&bsp.to_bytes(), Some(&map)));
    set_key(&mut bsp, 2, "origin", "16 16 20");
    assert_caught(&check(&bsp.to_bytes(), Some(&map)), "changed", "wrong origin");
}

#[test]
fn a_hull_without_its_edge_bevels_snags_and_is_no_fault() {
    let axes =
        [[2.0, 2.0, 1.0], [-2.0, 1.0, 2.0], [1.0, -2.0, 2.0]].map(|axis| DVec3::from(axis) * 16.0);
    let map = room("") + &entity("func_wall", &slab(DVec3::ZERO, axes, "stone"));
    let mut bsp = compile(&map, Format::Bsp29);
    assert_eq!(check(&bsp.to_bytes(), Some(&map)), []);
    for node in &mut bsp.clipnodes {
        let is_bevel =
            bsp.planes[node.plane].equation[..3].iter().filter(|&&part| part == 0.0).count() == 1;
        if is_bevel && let [-1, inside] | [inside, -1] = node.children {
            node.children = [inside; 2];
        }
    }
    let found = check(&bsp.to_bytes(), Some(&map));
    assert_sound(&found);
    assert_eq!(found[0].code, "snag");
}

#[test]
fn a_target_holds_a_level_to_the_limits_of_that_format() {
    let far = entity("func_wall", &block([40000.0; 3], [40064.0; 3], "stone"));
    let (file, mut options) =
        (compile(&(room("") + &far), Format::Bsp2).to_bytes(), CheckOptions::default());
    assert_sound(&quake::check(&file, &options).unwrap());
    options.target = Some(Format::Bsp29);
    assert_caught(&quake::check(&file, &options).unwrap(), "limit", "units from the origin");
}

#[test]
fn scrambled_bytes_never_panic_and_are_mostly_faults() {
    // Half-Life's levels hold no pixels, which would take most of the damage.
    let mut bsp = compile(&MAP, Format::Bsp30);
    bsp.visibility.clear();
    let is_refused = |file: &Vec<u8>| check(file, Some(&MAP)).iter().any(Diagnostic::is_fault);
    assert!(scrambled(&bsp.to_bytes(), 400).filter(is_refused).count() > 200);
}

#[test]
fn a_target_loads_its_own_format_and_bsp2_engines_load_bsp29() {
    let formats = [Format::Bsp29, Format::Bsp2, Format::Bsp30];
    let loaded = formats.map(|format| {
        let (file, mut options) = (compile(&room(""), format).to_bytes(), CheckOptions::default());
        formats.map(|target| {
            options.target = Some(target);
            quake::check(&file, &options).unwrap().iter().all(|own| own.code != "limit")
        })
    });
    assert_eq!(loaded, [[true, true, false], [false, true, false], [false, false, true]]);
}

#[test]
fn a_room_may_be_filled_only_if_no_entity_holds_it_open() {
    let rooms = room(&walls(DVec3::X * 1000.0).concat());
    let mut bsp = compile(&rooms, Format::Bsp29);
    let mut with = |class: &str, keys: &str| {
        let map = rooms.clone() + &entity(class, &format!("\"origin\" \"1000 0 0\"\n{keys}"));
        bsp.entities = compile(&map, Format::Bsp29).entities;
        check(&bsp.to_bytes(), Some(&map))
    };
    assert_caught(&with("info_teleport_destination", ""), "invisible-wall", "entity stands");
    assert_eq!(with("info_player_coop", "\"_nofill\" \"1\"\n"), []);
}

#[test]
fn an_entity_at_the_origin_may_be_in_the_void() {
    let world = entity("worldspawn", &walls(DVec3::X * 1000.0).concat());
    let lights = [0, 1000].map(|x| entity("light", &format!("\"origin\" \"{x} 0 0\"\n")));
    let map = world + &lights.concat();
    assert_eq!(check(&compile(&map, Format::Bsp29).to_bytes(), Some(&map)), []);
}

#[test]
fn a_point_entity_must_keep_its_model_and_style() {
    let keys = "\"origin\" \"8 8 8\"\n\"model\" \"a.mdl\"\n\"style\" \"1\"\n";
    let map = room("") + &entity("misc_model", keys);
    for key in ["model", "style"] {
        let mut bsp = compile(&map, Format::Bsp29);
        assert_eq!(check(&bsp.to_bytes(), Some(&map)), []);
        set_key(&mut bsp, 2, key, "2");
        assert_caught(&check(&bsp.to_bytes(), Some(&map)), "changed", "misc_model");
    }
}

#[test]
fn a_worldspawn_in_capitals_is_written_as_engines_spell_it() {
    let map = room("").replace("worldspawn", "WorldSpawn");
    assert_eq!(check(&compile(&map, Format::Bsp29).to_bytes(), Some(&map)), []);
}

#[test]
fn a_room_that_is_filled_only_in_the_clipping_hulls_is_found() {
    let rooms = room(&walls(DVec3::X * 1024.0).concat());
    let map = rooms.clone() + &entity("light", "\"origin\" \"1024 0 256\"\n");
    let plug = block([768.0, -256.0, -256.0], [1280.0, 256.0, 256.0], "clip");
    let file = compile(&(map.clone() + &entity("func_group", &plug)), Format::Bsp29).to_bytes();
    let found = check(&file, Some(&map));
    assert_caught(&found, "invisible-wall", "hull 1 is solid in a room");
    assert_caught(&found, "invisible-wall", "hull 2 is solid in a room");
}
