//! The node builders.

use crate::doom::raw::RawWad;
use crate::doom::sketch::{NONE, Sketch};
use crate::program::Folder;

/// Sectors 0 and 1 are hidden from sector 2.
fn source() -> RawWad {
    let mut map = Sketch::platforms(2, 200);
    map.square([1000, 0], 64, [2, NONE]);
    map.wad()
}

const TRUE_REJECT: [u8; 2] = [0b1110_0100, 0];

/// What a line makes of `a.wad`.
#[track_caller]
fn built(source: &RawWad, line: &str) -> RawWad {
    let folder = Folder::with("a.wad", source.bytes());
    folder.tool(&format!("{line} a.wad -o b.wad")).succeeds();
    RawWad::parse(&folder.read("b.wad"))
}

/// The magic word of each set of nodes.
pub fn formats(wad: &RawWad) -> String {
    let names = ["NODES", "SSECTORS", "ZNODES", "GL_VERT"];
    let sets = names.into_iter().filter(|name| wad.0.iter().any(|own| own.0 == *name)).filter_map(
        |name| {
            let magic = wad.lump(name).get(..4)?;
            match (name, magic.iter().all(u8::is_ascii_alphanumeric)) {
                (_, true) => str::from_utf8(magic).ok(),
                ("NODES", _) => Some("vanilla"),
                _ => None,
            }
        },
    );
    sets.collect::<Vec<_>>().join(" ")
}

#[test]
fn flags_choose_the_formats_as_in_each_tool() {
    let text = RawWad::udmf(Sketch::platforms(2, 200).text(1.0));
    for (line, binary, udmf) in [
        ("zdbsp", "vanilla", "XGLN"),
        ("zdbsp -g", "vanilla gNd2", "XGLN"),
        ("zdbsp -G5", "vanilla gNd5", "XGLN"),
        ("zdbsp -x", "gNd2", "XGLN"),
        ("zdbsp -zx", "ZGLN", "ZGLN"),
        ("zdbsp -z -X -g -5", "XNOD XGLN", "XGLN"),
        ("zdbsp --ext --compress", "ZNOD", "ZGLN"),
        ("zdbsp -Z --gl", "ZNOD gNd2", "ZGLN"),
        ("zennode", "vanilla", "XGLN"),
        ("ajbsp", "vanilla gNd2", "XGL3"),
        ("ajbsp -fn -c 20", "vanilla", "XGL3"),
        ("ajbsp -xg", "XNOD gNd5", "XGL3"),
        ("ajbsp -sn", "XGL3", "XGL3"),
        ("ajbsp -s -x", "XNOD XGL3 gNd2", "XGL3"),
        ("elfbsp", "XNOD", "XGL3"),
        ("elfbsp -t 0", "vanilla", "XGL3"),
        ("elfbsp -t 1", "xNd4", "XGL3"),
        ("elfbsp -t 3", "XGLN", "XGL3"),
        ("elfbsp --type 4 --compress", "ZGL2", "ZGL3"),
        ("elfbsp -t 5", "XGL3", "XGL3"),
    ] {
        let wads = [built(&source(), line), built(&text, line)];
        assert_eq!(wads.each_ref().map(formats), [binary, udmf], "{line}");
        for wad in wads {
            let map = drova::doom::Wad::open(std::io::Cursor::new(wad.bytes()))
                .unwrap()
                .map_at(0)
                .unwrap();
            assert!(map.stored_format().is_some() && map.validate(0.71).is_ok(), "{line}");
        }
    }
}

#[test]
fn reject_is_kept_emptied_zeroed_or_built_as_in_each_tool() {
    // The first hides sectors 0 and 1 from each other, and the second only 1 from 0.
    let (mutual, one_way, short): (&[u8], &[u8], &[u8]) = (&[0b1010, 0], &[0b10, 0], &[1]);
    for (line, old, new) in [
        ("zdbsp", mutual, mutual),
        ("zdbsp -R -E", short, &[]),
        ("zdbsp -r", mutual, &[]),
        ("zdbsp -R", one_way, &[0, 0]),
        ("zdbsp -e", one_way, &TRUE_REJECT),
        ("zennode", mutual, &TRUE_REJECT),
        ("zennode -rz", one_way, one_way),
        ("zennode -rzf", one_way, &[0, 0]),
        ("zennode -RFz-g", one_way, &TRUE_REJECT),
        ("zennode -r-", mutual, mutual),
        ("ajbsp", mutual, &TRUE_REJECT),
        ("ajbsp", one_way, one_way),
        ("elfbsp", one_way, one_way),
        ("elfbsp", short, &TRUE_REJECT),
    ] {
        assert_eq!(built(&source().with("REJECT", old), line).lump("REJECT"), new, "{line}");
    }
}

#[test]
fn our_own_reject_is_not_taken_for_effects_even_with_an_unused_sector() {
    let mut map = Sketch::room(64);
    map.square([1000, 0], 64, [2, NONE]);
    let folder = Folder::with("a.wad", built(&map.wad(), "zennode").bytes());
    assert_eq!(folder.tool("zennode a").succeeds().err, "");
}

#[test]
fn the_blockmap_is_emptied_kept_or_given_a_list_for_each_block() {
    let old = source().with("BLOCKMAP", b"mine");
    assert_eq!(built(&old, "zdbsp -b").lump("BLOCKMAP"), b"");
    assert_eq!(built(&old, "zennode -b-").lump("BLOCKMAP"), b"mine");
    let [(shared, starts), (unshared, own_starts)] = ["zennode -bc", "zennode -bc-"].map(|line| {
        let words = built(&old, line).records::<1>("BLOCKMAP").concat();
        let mut starts = words[4..][..(words[2] * words[3]) as usize].to_vec();
        let list = |&start: &i32| {
            words[start as usize..].split(|&word| word == -1).next().unwrap().to_vec()
        };
        let lists: Vec<_> = starts.iter().map(list).collect();
        starts.dedup();
        (lists, starts.len())
    });
    assert_eq!(shared, unshared);
    assert!(starts < own_starts && own_starts == unshared.len());
}

#[test]
fn kept_nodes_come_through_with_their_vertices_and_gl_lumps() {
    let old = built(&source(), "zdbsp -gR");
    let mut stale = old.clone();
    stale.lump_mut("BLOCKMAP").clear();
    assert!(built(&stale, "zdbsp -N") == old && built(&stale, "zennode -n- -rz") == old);
    assert_eq!(formats(&built(&old, "zdbsp")), "vanilla");
}

#[test]
fn tags_are_messages_only_to_the_tools_that_read_them() {
    let mut wad = source();
    wad.lump_mut("LINEDEFS")[8..10].copy_from_slice(&998_u16.to_le_bytes());
    let lines = ["zdbsp", "zennode", "ajbsp", "elfbsp -t 0 --no-effects", "elfbsp -t 0"];
    let has_seg =
        lines.map(|line| built(&wad, line).records::<6>("SEGS").iter().any(|seg| seg[3] == 0));
    assert_eq!(has_seg, [true, true, true, true, false]);
}

fn islands() -> Sketch {
    Sketch::islands(&mut fastrand::Rng::with_seed(9), 4)
}

#[test]
fn ajbsp_spares_a_line_that_is_tagged_900() {
    let segs_of = |wad: &RawWad, line: i32| {
        built(wad, "ajbsp").records::<6>("SEGS").iter().filter(|seg| seg[3] == line).count()
    };
    let mut wad = islands().wad();
    let segs = built(&wad, "ajbsp").records::<6>("SEGS");
    let split = (4..).find(|&line| segs.iter().filter(|seg| seg[3] == line).count() > 2).unwrap();
    wad.lump_mut("LINEDEFS")[14 * split as usize + 8..][..2]
        .copy_from_slice(&900_u16.to_le_bytes());
    assert!(segs_of(&wad, split) <= 2);
}

#[test]
fn zdbsp_can_be_told_to_take_no_care_of_polyobjects() {
    let things = (0..16).flat_map(|number| {
        let [x, y] = [number % 4, number / 4].map(|at| at * 400 - 600);
        [9300, 9301]
            .map(|kind| format!("thing {{ x = {x}; y = {y}; angle = {number}; type = {kind}; }}\n"))
    });
    let plain = islands().text(1.0);
    let with_spots = plain.clone() + &things.collect::<String>();
    let nodes = |text: &str, line| built(&RawWad::udmf(text), line).lump("ZNODES").to_vec();
    assert!(nodes(&with_spots, "zdbsp -P") == nodes(&plain, "zdbsp"));
    assert!(nodes(&with_spots, "zdbsp") != nodes(&plain, "zdbsp"));
}

#[test]
fn zennode_can_skip_a_line_with_no_texture_inside_one_sector() {
    let mut map = Sketch::room(256);
    map.line([-9, 0], [9, 0], [0, 0]);
    let has_seg =
        |wad: &RawWad, line| built(wad, line).records::<6>("SEGS").iter().any(|seg| seg[3] == 4);
    let (textured, mut bare) = (map.wad(), map.wad());
    bare.lump_mut("SIDEDEFS")[20..28].copy_from_slice(b"-\0\0\0\0\0\0\0");
    assert!(has_seg(&textured, "zennode -ni") && has_seg(&bare, "zennode"));
    assert!(!has_seg(&bare, "zennode -n3qi"));
}

fn episode() -> RawWad {
    let named = |number| {
        let mut wad = Sketch::room(64).wad();
        wad.0[0].0 = format!("MAP0{number}");
        wad.0
    };
    RawWad((1..=5).flat_map(named).collect())
}

#[test]
fn only_the_maps_that_are_named_are_built() {
    for (line, numbers) in [
        ("zdbsp -mmap02 -oa.wad a.wad", "2"),
        ("zennode a MAP05+map01", "15"),
        ("ajbsp a.wad -m map01,MAP03-MAP04,MAP30", "134"),
    ] {
        let folder = Folder::with("a.wad", episode().bytes());
        folder.write("MAP05+map01.wad", "no part of the job");
        folder.tool(line).succeeds();
        let wad = RawWad::parse(&folder.read("a.wad"));
        let maps = wad.0.windows(6).filter(|lumps| lumps[5].0 == "SEGS");
        assert_eq!(maps.map(|lumps| &lumps[0].0[4..]).collect::<String>(), numbers, "{line}");
    }
}

#[test]
fn each_tool_writes_where_it_would() {
    let (old, folder) = (source().bytes(), Folder::with("a.wad", source().bytes()));
    for line in ["zdbsp a.wad", "zennode -t a", "zennode a -o:b"] {
        folder.tool(line).succeeds();
    }
    assert!(folder.read("a.wad") == old && folder.has("tmp.wad") && folder.has("b.wad"));
    assert_eq!(folder.file_count(), 3);
    folder.tool("ajbsp -b -- a.wad b.wad").succeeds();
    assert!(folder.read("a.bak") == old);
    for name in ["a.wad", "b.wad"] {
        assert_eq!(formats(&RawWad::parse(&folder.read(name))), "vanilla gNd2");
    }
}

#[test]
fn each_tool_ends_with_its_own_status() {
    let folder = Folder::with("a.wad", source().bytes());
    folder.write("art.wad", RawWad(Vec::new()).with("PLAYPAL", b"x").bytes());
    folder.write("far.wad", RawWad::udmf(Sketch::room(64).text(1000.0)).bytes());
    for (line, status) in [
        ("zdbsp none.wad", 20),
        ("zdbsp art.wad", 0),
        ("ajbsp -m E1M1 a.wad", 1),
        ("ajbsp art.wad", 1),
        ("ajbsp art.wad a.wad", 0),
        ("elfbsp far.wad a.wad", 2),
        ("elfbsp none.wad", 3),
        ("elfbsp a.wad -b -o b.wad", 3),
    ] {
        assert_eq!(folder.tool(line).status, status, "{line}");
    }
    assert!(folder.read("tmp.wad") == folder.read("art.wad"));
    assert_eq!(formats(&RawWad::parse(&folder.read("a.wad"))), "XNOD");
}

#[test]
fn zokumbsp_builds_as_freedoom_calls_it_and_takes_values_among_its_flags() {
    let source = Sketch::islands(&mut fastrand::Rng::with_seed(2), 4).wad();
    let folder = Folder::with("a.wad", source.bytes());
    folder.tool("zokumbsp a.wad -o a.wad").succeeds();
    folder.drova("check a.wad --target vanilla").succeeds();
    let lines = ["zokumbsp -bo=3sr-z=1 -na=mw=12 -cc -sa", "zokumbsp -bo=1", "zokumbsp -bi"];
    assert!(
        lines.map(|line| built(&source, line).lump("BLOCKMAP").len()).is_sorted_by(|a, b| a < b)
    );
    let crowded = crate::doom::overflow::rings(70).read("in.wad");
    Folder::with("a.wad", crowded).tool("zokumbsp a").ends(0, &["vanilla-overflow"]);
}
