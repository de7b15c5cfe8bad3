//! What is written, as far as that can be told without a browser.

use std::io::Cursor;

use drova::doom::{Target, Wad, demo_wad};
use drova::explain::{Explanation, Figure};
use drova::quake::Format;
use drova::scene::Scene;

use super::{MARKUP, corridor, level_of};
use crate::program::Folder;
use crate::quake::leaks::slit;
use crate::quake::sketch::{block, entity, keys, room};
use crate::worked_examples::column;

#[test]
fn every_kind_of_level_gets_the_same_page_and_figure_on_any_number_of_threads() {
    let folder = Folder::with("a.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
    folder.write("a.wad", demo_wad());
    folder.write("a.map", corridor(true));
    folder.drova("build a.obj").succeeds();
    folder.drova("build a.map").succeeds();
    for level in ["a.obj", "a.drova", "a.wad", "a.map", "a.bsp"] {
        for (name, start) in [("a.html", "<!doctype html>"), ("a.svg", "<svg")] {
            let [one, two] = [1, 2].map(|threads| {
                folder.drova(&format!("explain {level} -o {name} --threads {threads}")).succeeds();
                folder.read(name)
            });
            assert!(one == two && one.starts_with(start.as_bytes()), "{level} to {name}");
        }
    }
}

#[test]
fn a_leaking_map_gets_its_figure_with_the_gap_marked() {
    let folder = Folder::with("a.map", slit(0.5));
    folder.drova("explain a.map -o a.svg").ends(0, &["0.5 units wide"]);
    assert!(String::from_utf8(folder.read("a.svg")).unwrap().lines().any(|line| line == "!"));
}

#[test]
fn bad_usage_and_unreadable_input_write_nothing() {
    let folder = Folder::with("a.map", corridor(false));
    folder.write("b.bsp", "no level");
    folder.drova("explain a.map -o a.png").ends(2, &[".html or .svg"]);
    folder.drova("explain a.map -o a.html --target boom").ends(2, &["another kind of level"]);
    folder.drova("explain a.map -o a.html --fov 200").ends(2, &["1 to 179"]);
    folder.drova("explain b.bsp -o a.html").ends(2, &["b.bsp"]);
    assert_eq!(folder.file_count(), 2);
}

#[test]
fn a_name_stays_text_in_a_figure() {
    let scene = Scene::new(column::build(|_| {}), Vec::new());
    let draw = |name: &str| Explanation::new(name, &scene).figure(&Figure::default());
    let (plain, marked) = (draw("plain"), draw(&format!("{MARKUP}\0\u{FFFF}")));
    assert_eq!(marked.matches('<').count(), plain.matches('<').count());
    assert_eq!(marked.matches("&lt;/script&gt;").count(), 2);
    assert!(marked.contains("&amp;amp;") && !marked.contains(['\0', '\u{FFFF}']));
}

#[test]
fn every_limit_has_places_that_use_it() {
    let map = Wad::open(Cursor::new(demo_wad())).unwrap().map_at(0).unwrap();
    for limit in map.limits(Target::Vanilla) {
        assert!(!map.users_of(&limit).is_empty(), "{limit}");
    }
    let level = level_of(&corridor(false));
    for limit in level.limits(Format::Bsp29).into_iter().chain(level.engine_limits()) {
        let total: f64 = level.users_of(&limit).iter().map(|&(_, amount)| amount).sum();
        let is_plain_count = ["faces", "nodes", "clipnodes", "marksurfaces"].contains(&limit.name);
        assert!(total > 0.0 && (!is_plain_count || total == limit.used as f64), "{limit}: {total}");
    }
}

#[test]
fn a_compiled_level_that_leaks_says_so() {
    let folder = Folder::with("a.map", slit(8.0));
    folder.drova("build a.map --allow-leak").succeeds();
    folder.drova("explain a.bsp -o a.html").ends(0, &["warning[leak]"]);
}

#[test]
fn a_map_is_compiled_for_the_target() {
    // Only a build for Half-Life minds an entity this far out.
    let folder = Folder::with(
        "a.map",
        room("") + &entity("light", "\"origin\" \"5000 0 0\"\n\"_nofill\" \"1\"\n"),
    );
    for command in ["explain a.map -o a.html", "info a.map"] {
        assert!(!folder.drova(command).succeeds().err.contains("Half-Life"));
        folder.drova(&format!("{command} --target halflife")).ends(0, &["Half-Life's own engine"]);
    }
}

#[test]
fn a_figure_of_a_source_is_that_of_its_build_whether_or_not_it_needs_vis() {
    let folder = Folder::with("a.map", corridor(true));
    folder.drova("build a.map").succeeds();
    folder.drova("build a.map --vis none -o unvised.bsp").succeeds();
    let figure = |level: &str, flags: &str| {
        folder.drova(&format!("explain {level} -o a.svg {flags}")).succeeds();
        String::from_utf8(folder.read("a.svg")).unwrap().replace("unvised", "a")
    };
    assert_eq!(figure("a.map", ""), figure("a.bsp", ""));
    let eye = "--eye 700,64,46 --look 160,0 --fov 170";
    assert_eq!(figure("a.map", eye), figure("a.bsp", eye));
    assert_ne!(figure("a.map", eye), figure("unvised.bsp", eye));
}

#[test]
fn a_map_that_cannot_be_lit_still_gets_its_page_and_a_figure_does_not_try() {
    let far = keys(&[("origin", "300000 0 0")]) + &block([0.0; 3], [16.0; 3], "a");
    let lamp = entity("light", &keys(&[("origin", "0 0 64")]));
    let folder = Folder::with("a.map", room("") + &lamp + &entity("func_wall", &far));
    folder.drova("explain a.map -o a.html").ends(0, &["warning[limit]", "to a corner"]);
    assert!(!folder.drova("explain a.map -o a.svg").succeeds().err.contains("to a corner"));
}
