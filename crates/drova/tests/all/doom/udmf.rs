//! Maps in the text format.

use std::io::Cursor;

use drova::doom::{NodeFormat, Reject, Wad};

use super::{RawWad, Sketch, build, build_with, options};
use crate::program::Folder;

fn text() -> String {
    Sketch::platforms(2, 40).text(1.0)
}

#[test]
fn only_znodes_is_added_and_every_other_lump_stays_in_its_place() {
    let mut source = RawWad::udmf(text()).with("AFTER", b"z");
    source.0.splice(2..2, [("BEHAVIOR".into(), b"ACS".into()), ("REJECT".into(), vec![2])]);
    let built = build(&source);
    assert_eq!(built.names(), "MAP01 TEXTMAP ZNODES BEHAVIOR REJECT ENDMAP AFTER");
    assert!(built.lump("ZNODES").starts_with(b"XGLN") && build(&built) == built);
    assert!(built.without(&["ZNODES"]) == source);
    let built = build_with(&RawWad::udmf(text()), &options(|own| own.reject = Reject::Build)).0;
    assert_eq!(built.lump("REJECT"), [0]);
}

#[test]
fn any_way_of_writing_a_map_gives_the_same_nodes() {
    let clean = text();
    let mut by_kind: Vec<_> = clean.lines().collect();
    by_kind.sort_by_key(|line| &line[..3]);
    let unknown =
        "user_a_very_long_key_indeed = \"a \\\" } ; // \\\\\"; /* } */ style = some_word; }";
    let spellings = [
        format!("\u{feff}{}\0", clean.replace('\n', "\r\n\r\n")),
        clean.to_uppercase(),
        clean.replace([' ', '\n'], ""),
        clean.replace(' ', "\t// a comment\n"),
        clean.replace('}', unknown) + "script { a = 1; } version = 1.1;",
        clean.replace(".000", ".").replace("= 2.", "= +0.2e1").replace("= 38.", "= 3.8E+1"),
        clean
            .replace("= 10;", "= 0xA;")
            .replace("= 11;", "= 013;")
            .replace("= 9;", "= 09;")
            .replace(".000", ""),
        clean.replace("blocking", "sideback = -1; blocking").replace("zdoom", "Heretic"),
        by_kind.join("\n"),
    ];
    let expected = build(&RawWad::udmf(&clean));
    for spelling in spellings {
        assert!(
            spelling != clean
                && build(&RawWad::udmf(&spelling)).lump("ZNODES") == expected.lump("ZNODES"),
            "{spelling}"
        );
    }
}

#[test]
fn a_map_is_drawn_the_same_in_either_format() {
    let map = Sketch::islands(&mut fastrand::Rng::with_seed(2), 2);
    let [text, binary] = [RawWad::udmf(map.text(1.0)), map.wad()].map(|wad| {
        let folder = Folder::with("in.wad", wad.bytes());
        assert!(
            folder.json("render in.wad -o a.png --size 160x100")["polygons_drawn"].as_f64()
                > Some(5.0)
        );
        (folder.read("a.png"), folder.json("info in.wad")["levels"][0]["polygons"].take())
    });
    assert!(text == binary);
}

#[test]
fn a_fault_is_shown_with_its_line_and_the_wad_is_left_whole() {
    let faults = [
        ("vertex { x = 1 y = 2; }", 2, "expected `;` in `vertex { x = 1 y = 2; }`"),
        ("vertex { x = 1\n\ny = 2; }", 2, "expected `;` in `vertex { x = 1`"),
        ("vertex { x = one; y = 2; }", 2, "a number"),
        ("vertex { x = nan; y = 2; }", 2, "a number"),
        ("vertex { x = 1; }", 2, "an x and a y"),
        ("linedef { v1 = 0; v2 = 77; }", 2, "a vertex that the map has"),
        ("linedef { v1 = 0; v2 = 1.5; }", 2, "a whole number"),
        ("sidedef { sector = 2; }", 2, "a sector that the map has"),
        ("thing { comment = \"a; }", 2, "closing quote"),
        ("/* thing { }", 2, "`*/`"),
        ("thing { x = 1;", 2, "`}`"),
        ("vertex { x = 1; y = -32768.5; }", 1, "vertex 40 is outside -32768 to 32767"),
    ];
    for (fault, status, words) in faults {
        let (bytes, line) = (RawWad::udmf(text() + fault).bytes(), text().lines().count() + 1);
        let folder = Folder::with("in.wad", &bytes);
        folder
            .drova("build in.wad -o in.wad")
            .ends(status, &["MAP01", &format!("line {line}:"), words]);
        assert!(folder.read("in.wad") == bytes);
    }
    let folder = Folder::with("in.wad", RawWad::udmf(text()).without(&["ENDMAP"]).bytes());
    folder.drova("build in.wad -o in.wad").ends(2, &["no ENDMAP"]);
}

#[test]
fn a_fractional_map_may_reach_the_edge_of_the_range() {
    let mut map = Sketch::room(32_767);
    map.outline(&[[-32_000, -32_001], [-32_700, 31_000], [32_111, 32_003]], [1, 0]);
    let text = map.text(1.0).replace("32111.000", "32111.001");
    let built = build_with(&RawWad::udmf(text), &options(|own| own.reject = Reject::Build)).0;
    assert!(built.lump("ZNODES").starts_with(b"XGL3") && built.lump("REJECT") == [0]);
}

#[test]
fn a_reject_that_sectors_have_outgrown_is_built_anew() {
    let mut map = Sketch::room(256);
    map.square([0, 0], 9, [4, 0]);
    let mut source = RawWad::udmf(map.text(1.0));
    source.0.insert(2, ("REJECT".into(), vec![0]));
    let (built, warnings) = super::build_with(&source, &Default::default());
    assert_eq!((built.lump("REJECT").len(), warnings[0].code), (4, "reject-size"));
}

#[test]
fn a_map_that_was_edited_under_its_nodes_is_drawn_with_new_ones() {
    let mut map = Sketch::platforms(2, 60);
    let mut edited = super::build(&RawWad::udmf(map.text(1.0)));
    let folder = Folder::with("old.wad", edited.bytes());
    assert_eq!(folder.drova("info old.wad").succeeds().err, "");
    map.lines[4..8].iter_mut().flat_map(|line| &mut line.0).for_each(|end| end[0] += 30);
    *edited.lump_mut("TEXTMAP") = map.text(1.0).into();
    folder.write("stale.wad", edited.bytes());
    folder.write("bare.wad", RawWad::udmf(map.text(1.0)).bytes());
    folder.drova("render stale.wad -o a.png --look 225,-20").ends(0, &["stale-nodes"]);
    for command in ["info stale.wad", "explain stale.wad -o a.svg"] {
        folder.drova(command).ends(0, &["stale-nodes"]);
    }
    folder.drova("render bare.wad -o b.png --look 225,-20").succeeds();
    assert!(folder.read("a.png") == folder.read("b.png"));
}

#[test]
fn normal_nodes_are_written_in_their_gl_form() {
    for (format, magic) in [(NodeFormat::Xnod, b"XGLN"), (NodeFormat::Znod, b"ZGLN")] {
        let built = build_with(&RawWad::udmf(text()), &options(|own| own.nodes = Some(format))).0;
        assert!(built.lump("ZNODES").starts_with(magic));
    }
}

#[test]
fn a_long_name_is_not_that_of_the_texture_or_flat_that_it_starts_with() {
    let missing = |text: String| {
        let wad = RawWad::udmf(text).with_textures().with("F_START", b"");
        let bytes = wad.with("FLOOR0_1", &[0; 4096]).with("F_END", b"").bytes();
        let map = Wad::open(Cursor::new(&bytes)).unwrap().map_at(0).unwrap();
        map.scene(&[&bytes]).unwrap().missing_textures
    };
    assert!(missing(text()).is_empty());
    let long = text().replace("STARTAN2", "STARTAN2_WET").replace("FLOOR0_1", "FLOOR0_1B");
    assert_eq!(missing(long), ["FLOOR0_1B", "STARTAN2_WET"]);
}
