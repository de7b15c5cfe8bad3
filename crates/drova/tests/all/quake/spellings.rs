//! Maps as editors save them, and as they break.

use super::sketch::room;
use super::{compile, try_compile};
use crate::program::Folder;

#[test]
fn every_ordinary_spelling_gives_the_same_bytes() {
    let clean = room("");
    let spellings = [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}// Game: Quake\n{clean}"),
        clean.replace('\n', " // a note\n\n; another\n\t"),
        format!("// a note\n{clean}").replace('\n', "\r"),
        clean.replace("brick", "BRICK"),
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
fn any_cut_or_changed_digit_is_compiled_or_refused_and_never_panics() {
    let map = room("");
    let digits = map.match_indices(|letter: char| letter.is_ascii_digit()).step_by(7);
    let changed = digits.flat_map(|(at, _)| {
        ["", "9", "e9", ".0001", "e-9"].map(|new| [&map[..at], new, &map[at + 1..]].concat())
    });
    let maps = changed.chain((0..map.len()).step_by(41).map(|at| map[..at].into()));
    let results: Vec<_> =
        maps.map(|map| try_compile(map, drova::quake::Format::Bsp29).is_ok()).collect();
    assert!(results.contains(&true) && results.contains(&false));
}
