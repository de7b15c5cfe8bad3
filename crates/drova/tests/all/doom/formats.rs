//! Every node format, and what GL nodes promise.

use std::io::Cursor;

use drova::DVec2;
use drova::doom::{NodeFormat, Reject, Target, Wad};

use super::sketch::NONE;
use super::{RawWad, Sketch, build, build_with, options};
use crate::program::Folder;

pub const FORMATS: [&str; 12] = [
    "vanilla", "deepbsp", "xnod", "znod", "xgln", "zgln", "xgl2", "zgl2", "xgl3", "zgl3", "gl2",
    "gl5",
];

/// A seg of XGL3: its start and end, its partner, and its linedef.
type GlSeg = ([DVec2; 2], Option<usize>, Option<usize>);

/// The subsectors of an XGL3 lump, which adds to the map's `vertices`.
fn read_xgl3(lump: &[u8], mut vertices: Vec<DVec2>) -> Vec<Vec<GlSeg>> {
    let mut rest = lump.strip_prefix(b"XGL3").unwrap();
    let mut take = |size: usize| {
        let bytes = rest.split_off(..size).unwrap();
        bytes.iter().rfold(0, |sum, &byte| sum << 8 | i32::from(byte))
    };
    vertices.truncate(take(4) as usize);
    vertices.extend((0..take(4)).map(|_| DVec2::new(take(4).into(), take(4).into()) / 65536.0));
    let counts: Vec<_> = (0..take(4)).map(|_| take(4)).collect();
    assert_eq!(counts.iter().sum::<i32>(), take(4));
    let subsector = |count| {
        let segs: Vec<_> = (0..count).map(|_| [4, 4, 4, 1].map(&mut take)).collect();
        let seg = |(own, next): (&[i32; 4], &[i32; 4])| {
            (
                [own, next].map(|seg| vertices[seg[0] as usize]),
                own[1].try_into().ok(),
                own[2].try_into().ok(),
            )
        };
        segs.iter().zip(segs.iter().cycle().skip(1)).map(seg).collect()
    };
    counts.into_iter().map(subsector).collect()
}

fn area(sides: impl Iterator<Item = [DVec2; 2]>) -> f64 {
    sides.map(|[from, to]| to.perp_dot(from) / 2.0).sum()
}

#[test]
fn gl_subsectors_are_convex_and_tile_the_floor_with_a_partner_across_every_opening() {
    let mut rng = fastrand::Rng::with_seed(3);
    for scale in [1.0, 0.337, 3.001, 20.125].repeat(5) {
        let map = Sketch::islands(&mut rng, 5);
        let place = |end: [i32; 2]| DVec2::from(end.map(f64::from)) * scale;
        let xgl3 = options(|own| own.nodes = Some(NodeFormat::Xgl3));
        let built = build_with(&RawWad::udmf(map.text(scale)), &xgl3).0;
        let subsectors = read_xgl3(
            built.lump("ZNODES"),
            map.lines.iter().flat_map(|line| line.0).map(place).collect(),
        );
        let segs = subsectors.concat();
        for (number, &([from, to], partner, linedef)) in segs.iter().enumerate() {
            let is_solid = linedef.is_some_and(|linedef| map.lines[linedef].1[1] == NONE);
            let expected = (!is_solid).then_some(([to, from], Some(number), linedef));
            assert_eq!(partner.map(|partner| segs[partner]), expected, "{from} {to}");
        }
        for own in &subsectors {
            assert!(own[0].2.is_some());
            for ([from, to], ..) in own.iter().filter(|seg| seg.0[0].distance(seg.0[1]) > 1.0) {
                let way = (to - from).normalize();
                assert!(own.iter().all(|seg| way.perp_dot(seg.0[0] - from) < 0.1));
            }
        }
        let walls = map.lines.iter().filter(|line| line.1[1] == NONE).map(|line| line.0.map(place));
        let floor: f64 = subsectors.iter().map(|own| area(own.iter().map(|seg| seg.0)).abs()).sum();
        assert!((floor / area(walls) - 1.0).abs() < 1e-6);
    }
}

#[test]
fn every_format_is_read_back_as_the_same_tree_and_built_again_the_same() {
    let folder =
        Folder::with("in.wad", Sketch::islands(&mut fastrand::Rng::with_seed(1), 3).wad().bytes());
    let shape = |file: &str| {
        let level = folder.json(&format!("info {file}"))["levels"][0].take();
        ["nodes", "leaves", "max_depth"].map(|key| level[key].clone())
    };
    for name in FORMATS {
        folder.drova(&format!("build in.wad -o a.wad --nodes {name} --check")).succeeds();
        folder.drova(&format!("build a.wad -o b.wad --nodes {name}")).succeeds();
        let mut built = RawWad::parse(&folder.read("a.wad"));
        assert!(built.0 == RawWad::parse(&folder.read("b.wad")).0, "{name}");
        if name.starts_with("gl") {
            built.lump_mut("SSECTORS").clear();
        }
        let map = Wad::open(Cursor::new(built.bytes())).unwrap().map_at(0).unwrap();
        let stored = map.stored_format().unwrap().to_string().to_lowercase().replace(" v", "");
        assert_eq!((stored.as_str(), map.validate(0.71)), (name, Ok(())));
        folder.write("a.wad", built.bytes());
        assert_eq!(shape("a.wad"), shape("in.wad"), "{name}");
    }
}

#[test]
fn gl_nodes_take_the_form_that_goes_with_the_normal_ones() {
    let mut source = Sketch::platforms(2, 40).wad();
    let with_gl = |source: &RawWad, target, nodes| {
        build_with(source, &options(|own| (own.gl, own.target, own.nodes) = (true, target, nodes)))
            .0
    };
    let built = with_gl(&source, None, None);
    assert!(built.names().ends_with("BLOCKMAP GL_MAP01 GL_VERT GL_SEGS GL_SSECT GL_NODES"));
    assert!(
        built.lump("GL_VERT").starts_with(b"gNd2")
            && built.lump("SEGS") == build(&source).lump("SEGS")
    );
    let built = with_gl(&source, Some(Target::Zdoom), None);
    assert_eq!([&built.lump("NODES")[..4], &built.lump("SSECTORS")[..4]], [b"XNOD", b"XGLN"]);
    assert!(with_gl(&source, None, Some(NodeFormat::Znod)).lump("SSECTORS").starts_with(b"ZGLN"));
    source.0[0].0 = "LONGNAME".into();
    let built = with_gl(&source, None, Some(NodeFormat::Deep));
    assert!(
        built.lump("GL_VERT").starts_with(b"gNd5") && built.lump("GL_LEVEL") == b"LEVEL=LONGNAME\n"
    );
}

#[test]
fn a_format_that_cannot_hold_the_map_is_refused_and_one_that_can_is_named() {
    let folder = Folder::with("big.wad", Sketch::platforms(70, 8).wad().bytes());
    folder.write("text.wad", RawWad::udmf(Sketch::platforms(2, 40).text(0.3)).bytes());
    folder.drova("build big.wad -o a.wad --nodes vanilla").ends(1, &["segs", "32767", "XNOD"]);
    folder
        .drova("build text.wad -o a.wad --nodes xgln")
        .ends(1, &["fractional partitions", "XGL3"]);
    folder.drova("build text.wad -o a.wad --nodes deepbsp").ends(1, &["UDMF", "xgl3"]);
    folder.drova("build text.wad -o a.wad --target vanilla").ends(1, &["UDMF", "--target zdoom"]);
    assert_eq!(folder.file_count(), 2);
}

#[test]
fn compressed_nodes_that_unpack_past_the_limit_are_refused() {
    // A block in which each two bits of zeros repeat the last byte 258 times.
    let header =
        [0x78, 0x9C, 0xEC, 0xC1, 0x01, 0x01, 0, 0, 0, 0x80, 0x90, 0xFE, 0xAF, 0xEE, 0x08, 0x0A];
    let bomb = [&b"ZNOD"[..], &header, &vec![0; 300_000]].concat();
    let folder = Folder::with("in.wad", Sketch::room(64).wad().with("NODES", &bomb).bytes());
    folder.drova("info in.wad").ends(2, &["MAP01", "256 MiB"]);
}

#[test]
fn a_rebuild_keeps_a_ports_format_and_its_empty_reject_unless_told_otherwise() {
    use NodeFormat::{Deep, Xgl3, Xnod, Zgl2, Znod};
    let map = Sketch::platforms(2, 40);
    for (format, gl) in [(Deep, false), (Xnod, false), (Znod, true), (Zgl2, false), (Xgl3, false)] {
        let asked =
            options(|own| (own.nodes, own.gl, own.reject) = (Some(format), gl, Reject::Empty));
        let old = build_with(&map.wad(), &asked).0;
        assert!(build(&old) == old, "{format}");
        let vanilla = options(|own| own.target = Some(Target::Vanilla));
        assert!(build_with(&old, &vanilla).0 == build_with(&map.wad(), &vanilla).0);
        if format != Deep {
            let old = build_with(&RawWad::udmf(map.text(1.0)), &asked).0;
            assert!(build(&old) == old, "{format}");
        }
    }
}
