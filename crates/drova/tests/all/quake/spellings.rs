//! Maps as editors save them, and as they break.

use super::compile;
use super::sketch::room;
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
