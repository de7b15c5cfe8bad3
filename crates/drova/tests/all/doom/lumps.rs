//! What is rebuilt, what is copied and what is dropped.

use drova::doom::{NodeFormat, Options, Reject, Target, demo_wad};

use super::{RawWad, Sketch, build, build_with, options};
use crate::program::Folder;

const MAP: &str =
    "MAP01 THINGS LINEDEFS SIDEDEFS VERTEXES SEGS SSECTORS NODES SECTORS REJECT BLOCKMAP";

#[test]
fn building_twice_gives_the_same_bytes_in_either_format() {
    let source = RawWad::parse(&demo_wad());
    let mut zdoom = Options::default();
    zdoom.target = Some(Target::Zdoom);
    let (plain, extended) = (build(&source), build_with(&source, &zdoom).0);
    assert!(plain.lump("VERTEXES").len() > source.lump("VERTEXES").len());
    let vanilla = options(|own| own.nodes = Some(NodeFormat::Vanilla));
    assert!(build(&plain) == plain && build_with(&extended, &vanilla).0 == plain);
    assert!(
        build_with(&plain, &zdoom).0 == extended && extended.lump("NODES").starts_with(b"XNOD")
    );
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let folder = Folder::with("in.wad", Sketch::platforms(40, 24).wad().bytes());
    let [one, many] = [1, 5].map(|threads| {
        folder.drova(&format!("build in.wad -o out.wad --threads {threads}")).succeeds();
        folder.read("out.wad")
    });
    assert!(one == many);
}

#[test]
fn old_gl_nodes_are_dropped_and_other_lumps_are_copied_in_order() {
    let mut source = Sketch::room(64).wad().with("GL_MAP01", b"").with("GL_VERT", b"gNd2");
    source = source.with("GL_SEGS", b"x").with("DEHACKED", b"text").with("GL_ART", b"\xff");
    source.0.insert(0, ("first".into(), b"abc".into()));
    let built = build(&source);
    assert_eq!(built.names(), format!("first {MAP} DEHACKED GL_ART"));
    for name in ["first", "THINGS", "LINEDEFS", "SIDEDEFS", "SECTORS", "DEHACKED", "GL_ART"] {
        assert_eq!(built.lump(name), source.lump(name));
    }
}

#[test]
fn lumps_in_lower_case_or_out_of_order_give_the_same_nodes() {
    let clean = Sketch::platforms(3, 40).wad();
    let mut odd = clean.clone();
    odd.0[1..].reverse();
    odd.0.iter_mut().for_each(|lump| lump.0.make_ascii_lowercase());
    let mut built = build(&odd);
    built.0.iter_mut().for_each(|lump| lump.0.make_ascii_uppercase());
    assert!(built == build(&clean));
}

#[test]
fn a_hexen_map_gets_the_same_nodes_and_keeps_its_scripts() {
    let doom = Sketch::platforms(3, 40).wad();
    let mut hexen = doom.clone().with("BEHAVIOR", b"ACS\0").with("SCRIPTS", b"source");
    *hexen.lump_mut("THINGS") = vec![0; 20];
    let widen = |line: &[u8]| [&line[..10], &[9, 9], &line[10..]].concat();
    *hexen.lump_mut("LINEDEFS") = doom.lump("LINEDEFS").chunks(14).flat_map(widen).collect();
    let built = build(&hexen);
    assert_eq!(built.names(), format!("{MAP} BEHAVIOR SCRIPTS"));
    assert_eq!(built.lump("NODES"), build(&doom).lump("NODES"));
    assert_eq!(built.lump("LINEDEFS"), hexen.lump("LINEDEFS"));
}

#[test]
fn a_reject_with_effects_is_kept_unless_zeros_are_asked_for() {
    let source = Sketch::platforms(1, 40).wad().with("REJECT", &[2]);
    let mut options = Options::default();
    options.reject = Reject::Zero;
    assert_eq!(
        [build(&source).lump("REJECT"), build_with(&source, &options).0.lump("REJECT")],
        [[2], [0]]
    );
}

#[test]
fn naming_one_map_copies_the_others() {
    let mut source = Sketch::room(64).wad();
    source.0[0].0 = "E1M1".into();
    let other = source.names();
    source.0.extend(Sketch::room(64).wad().0);
    let mut options = Options::default();
    options.only_maps = vec!["map01".into()];
    assert_eq!(build_with(&source, &options).0.names(), format!("{other} {MAP}"));
}

#[test]
fn the_blockmap_lists_each_line_in_the_block_of_each_of_its_points() {
    let built = build(&RawWad::parse(&demo_wad()));
    let (engine, words) =
        (super::engine::Engine::load(&built), built.records::<1>("BLOCKMAP").concat());
    for (number, linedef) in (0..).zip(&engine.linedefs) {
        for step in 0..=64 {
            let point =
                engine.vertex(linedef[0]).lerp(engine.vertex(linedef[1]), f64::from(step) / 64.0);
            let [column, row] =
                [0, 1].map(|axis| (point[axis] - f64::from(words[axis])) as i32 / 128);
            let list = &words[words[(4 + row * words[2] + column) as usize] as usize..];
            assert!(
                list[0] == 0
                    && list[1..].iter().take_while(|&&line| line != -1).any(|&line| line == number)
            );
        }
    }
}

#[test]
fn each_criterion_is_the_best_of_the_three_on_its_own_measure() {
    let folder = Folder::with("in.wad", demo_wad());
    let aims = [("size", "pieces"), ("depth", "max_depth"), ("locality", "neighbour_distance")];
    let levels = aims.map(|(aim, _)| {
        folder.json(&format!("build in.wad -o out.wad --optimize {aim}"))["levels"][0].take()
    });
    for (own, (_, measure)) in levels.iter().zip(aims) {
        assert_eq!(
            levels.iter().filter(|level| level[measure].as_f64() <= own[measure].as_f64()).count(),
            1,
            "{measure}"
        );
    }
}

#[test]
fn a_blockmap_that_is_a_little_too_long_gets_an_origin_that_makes_it_fit() {
    // With the usual margin the grid is 181 blocks each way, and without one 180.
    let mut map = Sketch::default();
    map.outline(&[[0, 0], [0, 23_035], [23_035, 23_035], [23_035, 0]], [0, -1]);
    let (built, warnings) = build_with(&map.wad(), &Options::default());
    assert_eq!(built.records::<1>("BLOCKMAP").concat()[..4], [0, 0, 180, 180]);
    assert!(built.lump("BLOCKMAP").len() < 1 << 16 && warnings.is_empty());
}

#[test]
fn a_stray_lump_among_those_of_a_map_is_kept_after_it() {
    let clean = build(&Sketch::platforms(2, 40).wad());
    for place in 1..clean.0.len() {
        let mut source = clean.clone();
        source.0.insert(place, ("NOTES".into(), b"mine".into()));
        assert!(build(&source) == clean.clone().with("NOTES", b"mine"), "{place}");
    }
}

#[test]
fn a_later_lump_that_only_has_the_name_of_a_maps_is_not_taken_for_one() {
    for (between, name) in [("NOTES", "BEHAVIOR"), ("S_START", "NODES")] {
        let built = build(&Sketch::room(64).wad().with(between, b"").with(name, b"mine"));
        assert_eq!(built.names(), format!("{MAP} {between} {name}"));
    }
}

#[test]
fn gl_nodes_belong_to_the_map_that_they_name() {
    let mut source = Sketch::room(64).wad();
    source.0[0].0 = "E1M1".into();
    source.0.extend(Sketch::room(64).wad().with("GL_E1M1", b"").with("GL_VERT", b"gNd2").0);
    let built = build_with(&source, &options(|own| own.only_maps = vec!["MAP01".into()])).0;
    assert!(built.names().ends_with("BLOCKMAP GL_E1M1 GL_VERT"));
}

#[test]
fn leftover_tables_make_no_map() {
    let source = build(&Sketch::room(64).wad()).with("REJECT", b"a").with("BLOCKMAP", b"b");
    let built = build_with(&source, &options(|own| own.gl = true)).0;
    assert!(built.names().ends_with("GL_NODES REJECT BLOCKMAP"));
}

#[test]
fn leftover_lumps_after_a_map_do_not_become_a_map_called_after_its_gl_nodes() {
    let mut source = RawWad::parse(&demo_wad());
    let end = source.0.iter().position(|lump| lump.0 == "SECTORS").unwrap() + 1;
    source.0.splice(end..end, source.0[2..end].to_vec());
    let with_gl = options(|own| (own.nodes, own.gl) = (Some(NodeFormat::Vanilla), true));
    let built = build_with(&source, &with_gl).0;
    assert!(built.names().contains("GL_NODES LINEDEFS"), "{}", built.names());
    let wad = drova::doom::Wad::open(std::io::Cursor::new(built.bytes())).unwrap();
    assert_eq!(Vec::from_iter(wad.map_names()), ["MAP01"]);
}
