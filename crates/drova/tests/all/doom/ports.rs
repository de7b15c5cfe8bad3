//! The rules by which ports tell a lump's format, and by which GZDoom distrusts nodes.

use std::collections::HashMap;

use drova::DVec2;
use drova::doom::NodeFormat;

use super::raw::{BUILT_LUMPS, words};
use super::sketch::NONE;
use super::{RawWad, Sketch, build, build_with, options};
use crate::program::{Folder, shared};

fn with_gl_nodes(source: &RawWad) -> RawWad {
    build_with(source, &options(|own| own.nodes = Some(NodeFormat::GlV2))).0
}

fn spelling(mark: &[u8; 4]) -> [i32; 2] {
    [0, 2].map(|at| i16::from_le_bytes([mark[at], mark[at + 1]]).into())
}

/// Each subsector is closed and starts with a seg, and the segs of each side add up to it.
fn assert_gzdoom_keeps(map: &RawWad) {
    let listed = map.records::<2>("VERTEXES");
    let added: Vec<_> =
        map.lump("GL_VERT")[4..].as_chunks().0.iter().map(|&at| i32::from_le_bytes(at)).collect();
    let point = |vertex: i32| match usize::try_from(vertex) {
        Ok(vertex) => DVec2::from(listed[vertex].map(f64::from)),
        Err(_) => DVec2::from(
            [0, 1].map(|axis| f64::from(added[2 * (vertex & 0x7FFF) as usize + axis]) / 65536.0),
        ),
    };
    let (segs, mut lengths) = (map.records::<5>("GL_SEGS"), HashMap::new());
    for [count, first] in map.records("GL_SSECT") {
        let own = &segs[first as usize..][..count as usize];
        assert!(own[0][2] != -1 && own[0][0] == own[own.len() - 1][1], "{own:?}");
    }
    for [from, to, linedef, side, _] in segs {
        *lengths.entry([linedef, side]).or_insert(0.0) += point(from).distance(point(to));
    }
    for (number, [from, to, _, _, _, sides @ ..]) in (0..).zip(map.records::<7>("LINEDEFS")) {
        for side in (0..2).filter(|&side| sides[side as usize] != -1) {
            let length = lengths.get(&[number, side]).unwrap_or(&0.0);
            assert!(*length >= point(from).distance(point(to)) - 1.0, "linedef {number}");
        }
    }
}

#[test]
fn lines_that_overlap_all_get_their_gl_segs() {
    let mut map = Sketch::room(256);
    map.square([0, 0], 64, [1, 0]);
    map.line([-64, -64], [-64, 64], [1, 0]);
    map.line([-256, -20], [-256, 20], [0, NONE]);
    map.line([100, 0], [100, 90], [0, 0]);
    map.line([100, 120], [100, 50], [0, 0]);
    assert_gzdoom_keeps(&with_gl_nodes(&map.wad()));
}

#[test]
#[ignore = "needs the corpus"]
fn gzdoom_keeps_the_gl_nodes_of_a_real_map_with_such_lines() {
    let source =
        RawWad::parse(&std::fs::read(shared("corpus/doom/freedoom064-map25.wad")).unwrap());
    assert_gzdoom_keeps(&with_gl_nodes(&source.without(&BUILT_LUMPS)));
}

#[test]
fn vanilla_nodes_never_begin_with_the_mark_of_another_format() {
    for mark in [b"XNOD", b"ZNOD", b"xNd4", b"XGLN"] {
        // The only partition is the line between two sectors.
        let ([x, y], mut map) = (spelling(mark), Sketch::default());
        let (foot, head) = ([x, y], [x, y + 128]);
        for (tip, from, to, sector) in [(x + 99, head, foot, 0), (x - 99, foot, head, 1)] {
            map.line(from, [tip, y], [sector, NONE]);
            map.line([tip, y], to, [sector, NONE]);
        }
        map.line(foot, head, [0, 1]);
        let built = build(&map.wad());
        assert!(matches!(built.records::<14>("NODES")[..], [[own, _, 0, ..]] if own == x));
        assert!(!built.lump("NODES").starts_with(mark));
    }
}

#[test]
fn gl_segs_never_begin_with_the_mark_of_version_3() {
    let mut source = Sketch::room(64).wad();
    let [from, to, ..] = with_gl_nodes(&source).records::<5>("GL_SEGS")[0];
    // The same room, with the first seg's vertices at the numbers that spell it.
    let numbers = HashMap::<_, _>::from_iter([from, to].into_iter().zip(spelling(b"gNd3")));
    let (old, mut linedefs) = (source.lump("VERTEXES").to_vec(), source.records::<7>("LINEDEFS"));
    source.lump_mut("VERTEXES").resize(4 * 21_000, 0);
    for (&vertex, &number) in &numbers {
        source.lump_mut("VERTEXES")[4 * number as usize..][..4]
            .copy_from_slice(&old[4 * vertex as usize..][..4]);
    }
    for vertex in linedefs.iter_mut().flat_map(|linedef| &mut linedef[..2]) {
        *vertex = *numbers.get(vertex).unwrap_or(vertex);
    }
    *source.lump_mut("LINEDEFS") =
        words(&Vec::from_iter(linedefs.concat().into_iter().map(|word| word as i16)));
    let built = with_gl_nodes(&source);
    assert_eq!(&built.lump("GL_SEGS")[2..4], b"d3");
    assert!(!built.lump("GL_SEGS").starts_with(b"gNd3"));
    assert_gzdoom_keeps(&built);
}

#[test]
fn a_udmf_vertex_may_be_at_the_lowest_coordinate() {
    let mut map = Sketch::default();
    map.square([-32_512; 2], 256, [0, NONE]);
    map.square([-32_500; 2], 9, [1, 0]);
    // The second needs the finest grid.
    for text in [map.text(1.0), map.text(1.0).replace("-32491.000", "-32490.99997")] {
        let folder = Folder::with("in.wad", RawWad::udmf(text).bytes());
        folder.drova("build in.wad -o out.wad --reject build --check").succeeds();
    }
}
