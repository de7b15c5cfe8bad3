//! Maps as editors save them, and as they break.

use drova::quake::{Error, Format};

use super::sketch::{block, entity, room, with_world};
use super::{codes, compile, holds, try_compile};
use crate::program::Folder;

#[test]
fn every_ordinary_spelling_gives_the_same_bytes() {
    let clean = room("");
    let spellings = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}// Game: Quake\n{clean}"),
        clean.replace('\n', " // a note\n\n; another\n\t"),
        format!("// a note\n{clean}").replace('\n', "\r"),
        clean.replace('\n', " "),
        clean.replace("brick", "BRICK"),
        clean.replace("\"origin\"", "origin").replace("\"worldspawn\"", "worldspawn"),
        clean.replace("( ", "(").replace(" )", ")"),
        clean.replace(" 256 ", " 2.56E+2 ").replace(" 0 0 0 1 1", " -0 0.0 1e-400 +1 1. 0 0 0"),
    ];
    for map in spellings {
        assert!(compile(&map).level.to_bytes() == compile(&clean).level.to_bytes(), "{map}");
    }
}

#[test]
fn a_syntax_fault_shows_its_line() {
    let folder = Folder::with("a.map", room("").replacen("0 0 0 1 1", "15,99 0 0 1 1", 1));
    folder.drova("build a.map").ends(2, &["a.map:4:", "comma", "brick 15,99"]);
}

#[test]
fn what_windows_prints_for_no_number_is_read_as_compilers_read_it() {
    let bytes = |shift: &str| {
        compile(room("").replacen("brick 0", &format!("brick {shift}"), 1)).level.to_bytes()
    };
    assert!(bytes("-1.#IND") == bytes("-1") && bytes("1.#QNAN0") == bytes("1"));
    assert!(bytes("-nan(ind)") == bytes("nan"));
}

#[test]
fn a_value_may_run_over_lines_and_a_forgotten_quote_is_still_found() {
    let map = with_world(&room(""), &[("message", "two\nlines")]);
    for map in [map.clone(), map.replace('\n', "\r\n")] {
        assert!(holds(&compile(map).level.to_bytes(), b"\"two\nlines\""));
    }
    for broken in ["\"message\" \"open", "\"message\" \"say \"go\" now\"", "origin 1 2 3"] {
        let map = room("").replacen('\n', &format!("\n{broken}\n"), 1);
        let fault = try_compile(map, Format::Bsp29).unwrap_err();
        assert!(matches!(fault, Error::Map(fault) if fault.line == 2), "{broken}");
    }
}

#[test]
fn an_origin_with_commas_is_read_as_it_was_meant_with_a_warning() {
    for (written, meant) in
        [("-180,5 -180 -180,25", "-180.5 -180 -180.25"), ("-180,-180,-180", "-180 -180 -180")]
    {
        let [map, clean] = [written, meant].map(|at| room("").replace("-180 -180 -180", at));
        assert_eq!(codes(&map), ["bad-origin"]);
        assert!(compile(&map).level.to_bytes() == compile(clean).level.to_bytes());
        Folder::with("a.map", map).drova("build a.map").ends(0, &["a.map:52: entity 1:", "comma"]);
    }
}

#[test]
fn a_texture_that_is_edge_on_to_its_side_is_reset() {
    // The first side faces +X.
    let map = room("").replacen("brick 0 0", "brick [ 1 0 0 0 ] [ 0 0 -1 0 ]", 1);
    assert_eq!(codes(&map), ["bad-texture-axes"]);
}

#[test]
fn a_space_before_a_key_is_dropped_in_quake_and_kept_in_half_life() {
    let map = with_world(&room(""), &[(" fog ", "1")]);
    for (format, key) in [(Format::Bsp29, "\"fog\""), (Format::Bsp30, "\" fog\"")] {
        assert!(holds(&try_compile(&map, format).unwrap().level.to_bytes(), key.as_bytes()));
    }
}

#[test]
fn a_side_whose_points_are_all_but_in_a_line_is_no_plane_to_the_compiler_or_the_checker() {
    let brush = block([0.0; 3], [32.0; 3], "a")
        .replace("( 32 0 0 ) ( 0 32 0 )", "( 32 0 0 ) ( 0 1e-30 0 )");
    let door = entity("func_door", &(brush + &block([8.0; 3], [40.0; 3], "origin")));
    assert!(codes(&(room("") + &door)).contains(&"bad-side"));
}
