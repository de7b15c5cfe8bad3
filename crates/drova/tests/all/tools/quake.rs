//! `qbsp` and `vis`.

use drova::quake::Contents::{Empty, Solid};

use super::{contents, faces, with_wads};
use crate::program::Folder;
use crate::quake::hard_cases::wad;
use crate::quake::leaks::slit;
use crate::quake::rays::Raw;
use crate::quake::sketch::{block, entity, room};
use crate::quake::{holds, lump};

fn pillar(class: &str) -> String {
    entity(class, &block([-32.0, -32.0, -256.0], [32.0, 32.0, 0.0], "stone"))
}

const IN_PILLAR: [f64; 3] = [0.0, 0.0, -100.0];

fn pool(texture: &str) -> String {
    block([-256.0; 3], [256.0, 256.0, -200.0], texture)
}

#[test]
fn qbsp_and_then_vis_make_what_drova_build_does() {
    let folder = Folder::with("a.map", room(&pool("*water")) + &pillar("func_detail"));
    let bsp =
        folder.level_after("qbsp --threads 2 -nosplitturb -nopercent 1 a; vis -level 4 a.map");
    folder.drova("build a.map -o b.bsp").succeeds();
    let built = folder.read("b.bsp");
    assert!((0..15).all(|place| lump(&bsp, place) == lump(&built, place)));
    assert!(
        holds(&folder.read("a.log"), b"as BSP29")
            && holds(&folder.read("a-vis.log"), b"Faces in view")
    );
}

#[test]
fn the_format_is_bsp29_whatever_the_map_says_until_it_is_outgrown() {
    let folder = Folder::with("a.map", format!("// Game: Half-Life\n{}", room("")));
    for (flags, magic) in
        [("-bsp2 0", b"\x1d\0\0\0"), ("-bsp2", b"BSP2"), ("-hlbsp", b"\x1e\0\0\0")]
    {
        assert!(folder.level_after(&format!("qbsp -nolog {flags} a")).starts_with(magic));
        assert!(folder.read("a.prt").starts_with(b"PRT1") && !folder.has("a.log"));
    }
    folder
        .write("a.map", room("") + &entity("func_wall", &block([40000.0; 3], [40016.0; 3], "far")));
    folder.tool("qbsp -noallowupgrade a").ends(1, &["for BSP29"]);
    assert!(folder.level_after("qbsp a").starts_with(b"BSP2"));
}

#[test]
fn a_leak_is_a_warning_unless_it_is_tested_for_and_leaves_nothing_for_vis() {
    let folder = Folder::with("a.map", slit(8.0));
    folder.tool("qbsp -leaktest a").ends(1, &["8 units wide"]);
    assert!(folder.has("a.pts") && !folder.has("a.bsp"));
    folder.tool("qbsp a").ends(0, &["warning[leak]"]);
    assert!(folder.has("a.bsp") && !folder.has("a.prt"));
    folder.tool("vis a").ends(1, &["leaks"]);
}

#[test]
fn vis_does_not_take_the_old_level_for_one_that_failed_to_compile() {
    let folder = Folder::with("a.map", room(""));
    let old = folder.level_after("qbsp a");
    folder.write("a.map", slit(8.0));
    folder.tool("qbsp -leaktest a").ends(1, &[]);
    folder.tool("vis a").ends(1, &["an earlier stage failed"]);
    assert!(folder.read("a.bsp") == old && folder.has("a.prt"));
    folder.write("a.map", room(""));
    folder.level_after("qbsp a; vis a");
}

#[test]
fn nofill_leaves_the_outside_open_and_noclip_the_clipping_hulls_empty() {
    let folder = Folder::with("a.map", room(""));
    let probe = |flags| {
        let bsp = folder.level_after(&format!("qbsp {flags} a; vis a"));
        [contents(&bsp, 0, [280.0, 0.0, 0.0]), contents(&bsp, 1, [250.0, 0.0, 0.0])]
    };
    assert_eq!(
        ["", "-nofill", "-noclip"].map(probe),
        [[Solid, Solid], [Empty, Solid], [Solid, Empty]]
    );
    assert!(lump(&folder.read("a.bsp"), 9).is_empty());
    folder.write("a.map", slit(8.0));
    folder.tool("qbsp -nofill -leaktest a").succeeds();
}

#[test]
fn faces_are_cut_to_the_size_that_is_given() {
    let folder = Folder::with("a.map", room(""));
    let count = |flags| faces(&folder.level_after(&format!("qbsp {flags} a"))) / 6;
    let counts = ["-subdivide 112", "", "-subdivide 240", "-nosoftware", "-subdivide 0"].map(count);
    assert_eq!(counts, [25, 9, 9, 1, 1]);
}

#[test]
fn liquids_are_lit_and_seen_through_by_default() {
    let is_lit = |map: String, flags: &str| {
        let bsp = Folder::with("a.map", map).level_after(&format!("qbsp {flags} a"));
        lump(&bsp, 6).chunks(40).all(|texinfo| texinfo[36] == 0)
    };
    let map = room(&pool("*water"));
    let unlit =
        room("") + &entity("func_group", &format!("\"_litwater\" \"0\"\n{}", pool("*water")));
    assert!(is_lit(map.clone(), "") && !is_lit(map.clone(), "-splitturb 0") && !is_lit(unlit, ""));
    let folder = Folder::with("a.map", map);
    let sees_in = |flags| {
        Raw(&folder.level_after(&format!("qbsp {flags} a; vis a")))
            .sees([9.0; 3], [9.0, 9.0, -220.0])
    };
    assert_eq!(["", "-notranswater"].map(sees_in), [true, false]);
}

#[test]
fn detail_can_be_structure_or_left_out_and_its_portal_file_forced_to_prt1() {
    let folder = Folder::with("a.map", room("") + &pillar("func_detail_wall"));
    let probe = |flags| {
        let found = contents(&folder.level_after(&format!("qbsp {flags} a")), 0, IN_PILLAR);
        (found, String::from_utf8(folder.read("a.prt")).unwrap())
    };
    let [detail, forced, structure, others] =
        ["", "-forceprt1", "-nodetail", "-omitdetailfence"].map(probe);
    assert!(detail.0 == Solid && detail.1.starts_with("PRT2\n") && others == detail);
    let clusters_and_portals = detail.1.lines().skip(2).take_while(|line| !line.ends_with("-1"));
    assert!(forced.1.lines().eq(["PRT1"].into_iter().chain(clusters_and_portals)));
    assert_eq!(["-omitdetail", "-omitdetailwall"].map(|flags| probe(flags).0), [Empty; 2]);
    folder.write("a.map", room("") + &pillar("func_group"));
    assert_eq!(probe(""), structure);
}

#[test]
fn pixels_are_left_out_for_notex_and_for_a_wad_in_an_xwadpath() {
    let folder = Folder::with("a.map", with_wads(room(""), "gfx/Art.wad"));
    for name in ["one", "two"] {
        std::fs::create_dir(folder.path(name)).unwrap();
        folder.write(&format!("{name}/art.wad"), wad(b"WAD2", &["BRICK"]));
    }
    for (flags, has_pixels) in [
        ("-wadpath none -wadpath one", true),
        ("-wadpath one -notex", false),
        ("-xwadpath two -wadpath one", false),
        ("-wadpath one -xwadpath two", true),
    ] {
        let bsp = folder.level_after(&format!("qbsp {flags} a"));
        assert_eq!(
            [b"BRIC", b"RRRR"].map(|part| holds(lump(&bsp, 2), part)),
            [true, has_pixels],
            "{flags}"
        );
    }
}

#[test]
fn onlyents_keeps_the_visible_sets() {
    let folder = Folder::with("a.map", room(""));
    let old = folder.level_after("qbsp a; vis a");
    folder.write("a.map", room("") + &entity("item_health", ""));
    let new = folder.level_after("qbsp -onlyents a");
    assert!(
        holds(lump(&new, 0), b"item_health")
            && lump(&new, 4) == lump(&old, 4)
            && !lump(&new, 4).is_empty()
    );
}

#[test]
fn each_ambient_sound_can_be_turned_off() {
    let patches = [("*water", -256.0), ("*lava", -100.0), ("sky", 100.0)]
        .map(|(texture, x)| block([x, -256.0, -256.0], [x + 100.0, 256.0, -200.0], texture));
    let heard = |map: String, flags: &[&str]| {
        let folder = Folder::with("a.map", map);
        folder.tool("qbsp a").succeeds();
        let levels = |flags| {
            let bsp = folder.level_after(&format!("vis {flags} a"));
            format!("{:02x?}", &Raw(&bsp).leaf(Raw(&bsp).leaf_at([9.0; 3]))[24..])
                .replace([',', '[', ']'], "")
        };
        flags.iter().map(levels).collect::<Vec<_>>()
    };
    let flags =
        ["-noambientslime", "-noambientwater", "-noambientsky", "-noambientlava", "-noambient"];
    assert_eq!(
        heard(room(&patches.concat()), &flags),
        ["ff ff 00 ff", "00 ff 00 ff", "ff 00 00 ff", "ff ff 00 00", "00 00 00 00"]
    );
    assert_eq!(heard(room(&pool("*slime")), &flags[..2]), ["00 00 00 00", "ff 00 00 00"]);
}

#[test]
fn a_distance_hides_what_is_beyond_it_and_nothing_nearer() {
    let hints = [-192.0, -64.0, 64.0, 192.0]
        .map(|x| block([x, -256.0, -256.0], [x + 1.0, 256.0, 256.0], "hint"));
    let folder = Folder::with("a.map", room(&hints.concat()));
    for (lines, sees_far) in [
        ("qbsp a; vis -visdist 0 a", true),
        ("vis -visdist 200.5 a", false),
        ("hlcsg a; hlvis a -nofixprt", true),
        ("hlvis a -maxdistance 200", false),
    ] {
        let bsp = folder.level_after(lines);
        let sees = |x| Raw(&bsp).sees([-200.0, 9.0, 9.0], [x, 9.0, 9.0]);
        assert_eq!([sees(-9.0), sees(200.0)], [true, sees_far], "{lines}");
    }
}
