//! `hlcsg`, `hlbsp` and `hlvis`.

use drova::DVec3;
use drova::quake::Contents::{Empty, Sky, Solid};
use drova::quake::Level;

use super::{contents, faces, with_wads};
use crate::program::Folder;
use crate::quake::hard_cases::wad;
use crate::quake::leaks::slit;
use crate::quake::sketch::{block, entity, room, slab};
use crate::quake::{holds, lump};

fn textured() -> Folder {
    let map = room(&block([0.0; 3], [64.0; 3], "metal"));
    let folder = Folder::with("a.map", with_wads(map, "C:\\game\\art.wad;unused.wad;mine.wad"));
    for (name, texture) in [("art.wad", "BRICK"), ("mine.wad", "METAL"), ("unused.wad", "WOOD")] {
        folder.write(name, wad(b"WAD3", &[texture]));
    }
    folder
}

#[test]
fn a_flag_has_the_same_effect_at_either_stage() {
    let folder = textured();
    let plain = folder.level_after("hlcsg a; hlbsp a");
    let bsp = folder.level_after("hlcsg a -nowadtextures; hlbsp a -nohull2 -subdivide 112");
    assert!(faces(&bsp) > faces(&plain) && holds(lump(&bsp, 2), b"RRRR"));
    assert_eq!([1, 2, 3].map(|hull| contents(&bsp, hull, [32.0; 3])), [Solid, Empty, Solid]);
    for lines in [
        "hlcsg -NoHull2 -subdivide 112 a.map; hlbsp a.bsp -nowadtextures",
        "hlcsg a -nowadtextures -nohull2 -subdivide 112; hlbsp a",
        "hlbsp a -subdivide 64; hlbsp a",
    ] {
        assert!(folder.level_after(lines) == bsp, "{lines}");
    }
    assert!(folder.level_after("hlcsg a; hlbsp a") == plain);
}

#[test]
fn the_wad_key_lists_only_what_players_need() {
    let folder = textured();
    for (flags, embedded, key) in [
        ("", [false, false], "art.wad;mine.wad;"),
        ("-wadinclude mine", [false, true], "art.wad;"),
        ("-onlyents", [false, true], "art.wad;"),
        ("-wadinclude MINE.WAD -wadinclude art", [true, true], ""),
        ("-wadinclude ./mine.wad -wadinclude C:/game", [true, true], ""),
    ] {
        let bsp = folder.level_after(&format!("hlcsg a {flags}; hlbsp a"));
        assert!(holds(lump(&bsp, 0), format!("\"wad\" \"{key}\"").as_bytes()), "{flags}");
        assert_eq!([b"RRRR", b"EEEE"].map(|pixels| holds(lump(&bsp, 2), pixels)), embedded);
        assert_eq!([b"BRICK", b"METAL"].map(|name| !holds(&folder.read("a.wa_"), name)), embedded);
    }
}

#[test]
fn a_wad_to_embed_that_the_map_lacks_is_warned_of() {
    textured().tool("hlcsg a -wadinclude mien").ends(0, &["`mien` is to be embedded"]);
}

#[test]
fn the_textures_of_the_tools_are_always_embedded() {
    let folder = Folder::with("a.map", with_wads(room(""), "tools/zhlt.wad"));
    folder.write("zhlt.wad", wad(b"WAD3", &["BRICK"]));
    assert!(holds(lump(&folder.level_after("hlcsg a"), 2), b"RRRR"));
}

#[test]
fn advice_that_names_a_flag_says_whose_it_is() {
    let folder = Folder::with("a.map", room(""));
    folder.tool("hlcsg a").ends(0, &["--wad-path", "those of `drova build`", "WADROOT"]);
    assert!(!folder.drova("build a.map").succeeds().err.contains("WADROOT"));
}

#[test]
fn a_leak_or_a_failure_stops_the_later_stages_until_hlcsg_runs_again() {
    let folder = Folder::with("a.map", slit(8.0));
    folder.level_after("hlcsg a; hlbsp a");
    assert!(folder.has("a.pts") && folder.has("a.lin") && holds(&folder.read("a.err"), b"8 units"));
    folder.tool("hlvis a").ends(1, &["a.err"]);
    folder.tool("hlcsg a").succeeds();
    folder.tool("hlbsp a -leakonly").ends(1, &["8 units wide"]);

    folder.write("a.map", room(""));
    folder.level_after("hlcsg a; hlbsp a -leakonly; hlvis a");
    assert!(!folder.has("a.err") && !folder.has("a.pts") && !holds(&folder.read("a.log"), b"leak"));
    folder.tool("hlcsg -hullfile h.txt a").ends(1, &[]);
    folder.tool("hlbsp a").ends(1, &["a.err"]);
}

#[test]
fn noskyclip_lets_movers_into_the_sky() {
    let folder = Folder::with("a.map", room(&block([-256.0, -256.0, 200.0], [256.0; 3], "sky")));
    let probe =
        |flags| contents(&folder.level_after(&format!("hlcsg a {flags}")), 1, [0.0, 0.0, 190.0]);
    assert_eq!(["", "-noskyclip"].map(probe), [Solid, Sky]);
}

#[test]
fn the_cliptype_decides_how_high_a_player_stands_on_a_slope_and_whether_edges_are_bevelled() {
    let compile = |half: [DVec3; 3], kind: &str| {
        let folder = Folder::with("a.map", room(&slab(DVec3::ZERO, half, "stone")));
        folder.level_after(&format!("hlcsg a -cliptype {kind}"))
    };
    // Its top rises 3 in 4, and is 25 above the origin.
    let ramp = [DVec3::new(80.0, 0.0, 60.0), DVec3::Y * 100.0, DVec3::new(-12.0, 0.0, 16.0)];
    let heights = ["simple", "smallest", "precise", "normalized", "legacy"].map(|kind| {
        let level = Level::read(&compile(ramp, kind)).unwrap();
        let hull = level.hull(0, 1).unwrap();
        (0..200).find(|&z| hull.contents_at(DVec3::Z * (f64::from(z) + 0.25)) == Empty).unwrap()
    });
    assert_eq!(heights, [73, 73, 61, 62, 62]);

    let skewed = [[40.0, 40.0, 20.0], [-40.0, 20.0, 40.0], [20.0, -40.0, 40.0]].map(DVec3::from);
    let clipnodes = |kind| lump(&compile(skewed, kind), 9).len();
    assert!(
        clipnodes("smallest") < clipnodes("simple")
            && clipnodes("legacy") < clipnodes("normalized")
    );
}

#[test]
fn hlvis_strips_the_sizes_of_clusters_from_the_portal_file_unless_told_not_to() {
    let detail = entity(
        "func_detail",
        &format!("\"zhlt_detaillevel\" \"1\"\n{}", block([0.0; 3], [64.0; 3], "b")),
    );
    let folder = Folder::with("a.map", room(&block([-64.0; 3], [-32.0; 3], "a")) + &detail);
    let bare_lines = |lines| {
        assert!(!lump(&folder.level_after(lines), 4).is_empty());
        String::from_utf8(folder.read("a.prt"))
            .unwrap()
            .lines()
            .filter(|line| !line.contains('('))
            .count()
    };
    assert!(bare_lines("hlcsg a; hlbsp a; hlvis a -fast -nofixprt") > 2);
    assert_eq!(["hlvis a -full", "hlvis a"].map(bare_lines), [2, 2]);
}

#[test]
fn a_chart_shows_the_limits_and_the_extents_are_left_for_hlrad() {
    let folder = Folder::with("a.map", room(""));
    let run = folder.tool("hlcsg a -chart -low -estimate -texdata 8192 -subdivide 512").succeeds();
    assert!(run.out.contains("clipnodes"));
    assert_eq!(
        String::from_utf8(folder.read("a.ext")).unwrap(),
        format!("6\n{}", "-16 -16 16 16\n".repeat(6))
    );
}

#[test]
fn no_cell_is_halved_in_a_level_that_is_near_the_limit_on_leaves() {
    let pillar = |at: i32| {
        let [x, y] = [at % 76, at / 76].map(|step| f64::from(6 * step - 229));
        block([x, y, -256.0], [x + 3.0, y + 3.0, 256.0], "null")
    };
    let folder = Folder::with("a.map", room(&(0..76 * 76).map(pillar).collect::<String>()));
    let level = Level::read(&folder.level_after("hlcsg a -noclip")).unwrap();
    let leaves = level.engine_limits()[0];
    assert!((76 * 76..7000).contains(&leaves.used), "{leaves}");
}
