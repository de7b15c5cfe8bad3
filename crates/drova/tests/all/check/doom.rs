//! Damaged WADs.

use std::io::Cursor;

use drova::Diagnostic;
use drova::doom::{CheckOptions, Options, Target, Wad};

use super::{assert_caught, assert_sound, scrambled};
use crate::doom::raw::RawWad;
use crate::doom::sketch::{NONE, Sketch};

fn source() -> RawWad {
    Sketch::islands(&mut fastrand::Rng::with_seed(1), 2).wad().with("NOTES", b"mine")
}

fn open(wad: &RawWad) -> Wad<Cursor<Vec<u8>>> {
    Wad::open(Cursor::new(wad.bytes())).unwrap()
}

fn built(source: &RawWad) -> RawWad {
    let (mut options, mut out) = (Options::default(), Cursor::new(Vec::new()));
    options.gl = true;
    open(source).build(&mut out, &options, Default::default()).unwrap();
    RawWad::parse(out.get_ref())
}

fn check(built: &RawWad, source: &RawWad) -> Vec<Diagnostic> {
    open(built).check(Some(&open(source)), &CheckOptions::default()).unwrap()
}

/// What is found once the words of a lump have been changed.
fn damaged(source: &RawWad, lump: &str, damage: impl FnOnce(&mut Vec<i32>)) -> Vec<Diagnostic> {
    let mut wad = built(source);
    assert_eq!(check(&wad, source), []);
    let mut words = wad.records::<1>(lump).concat();
    damage(&mut words);
    *wad.lump_mut(lump) = words.into_iter().flat_map(|word| (word as i16).to_le_bytes()).collect();
    check(&wad, source)
}

fn root(nodes: &mut [i32]) -> &mut [i32; 14] {
    nodes.last_chunk_mut().unwrap()
}

#[test]
fn each_kind_of_damage_is_found_at_a_place() {
    type Damage = fn(&mut Vec<i32>);
    let cases: [(&str, Damage, &str, &str); 15] = [
        ("NODES", |own| root(own).swap(12, 13), "wrong-side", "across the partition"),
        ("NODES", |own| root(own).swap(12, 13), "wrong-sector", "is put in subsector"),
        ("NODES", |own| root(own)[4..8].fill(0), "bounds", "outside the box"),
        ("NODES", |own| root(own)[2..4].fill(0), "structure", "has no direction"),
        ("NODES", |own| root(own)[12] = 0x8000, "structure", "subsector"),
        ("SSECTORS", |own| own[0] += 1, "structure", "shares a seg"),
        ("SSECTORS", |own| own[0] -= 1, "hole", "have no seg"),
        ("SEGS", |own| own.swap(0, 1), "bad-seg", "runs the wrong way"),
        ("SEGS", |own| own[3] ^= 1, "bad-seg", "seg 0"),
        ("SEGS", |own| own.rotate_left(6), "concave", "is behind linedef"),
        ("GL_SEGS", |own| own.swap(0, 1), "open-subsector", "GL v2"),
        ("GL_SEGS", |own| own[4] = 0, "bad-partner", "seg 0"),
        ("BLOCKMAP", |own| own[4] = own.len() as i32 - 1, "blockmap", "block (0 0)"),
        ("THINGS", |own| own[4] ^= 1, "changed", "thing 0"),
        ("SECTORS", |own| own[11] = 9, "changed", "linedef 0"),
    ];
    for (lump, damage, code, words) in cases {
        assert!(assert_caught(&damaged(&source(), lump, damage), code, words).position.is_some());
    }
}

#[test]
fn lumps_that_are_short_lost_or_out_of_place_are_found() {
    let source = source();
    assert_caught(&damaged(&source, "SEGS", |own| own[0] = 9999), "structure", "vertex 9999");
    assert_caught(&damaged(&source, "BLOCKMAP", |own| own.truncate(9)), "structure", "cut short");
    assert_caught(&damaged(&source, "NOTES", |own| own[0] = 0), "changed", "NOTES");
    assert_caught(&check(&source, &source), "no-nodes", "MAP01");
    let mut wad = built(&source);
    wad.lump_mut("REJECT").pop();
    assert_caught(&check(&wad, &source), "reject-size", "need 2");
    wad.0.swap(7, 10);
    assert_caught(&check(&wad, &source), "structure", "NODES is not lump 7");
}

#[test]
fn a_reject_may_hide_only_what_walls_do() {
    let mut map = Sketch::room(256);
    map.square([-100, 0], 16, [1, 0]);
    map.square([100, 50], 16, [2, 0]);
    map.square([900, 0], 64, [3, NONE]);
    let source = map.wad();
    assert_eq!(built(&source).lump("REJECT"), [0x88, 0x78]);
    let found = damaged(&source, "REJECT", |own| own[0] |= 1 << 6);
    let [x, y, _] = assert_caught(&found, "hidden", "sector 2 from sector 1").position.unwrap();
    assert!(found.len() == 1 && (x + 100.0).abs() <= 16.0 && y.abs() <= 16.0);
}

#[test]
fn a_partition_that_is_a_unit_off_is_a_slime_trail_and_no_fault() {
    let mut map = Sketch::room(256);
    map.square([0, 0], 64, [1, 0]);
    let found =
        damaged(&map.wad(), "NODES", |own| root(own)[..2].iter_mut().for_each(|at| *at += 1));
    assert_sound(&found);
    assert_eq!(found[0].code, "slime-trail");
}

#[test]
fn a_text_map_may_be_respelt_but_not_changed() {
    let text = Sketch::platforms(2, 64).text(1.0).replace("type = 1;", "type = 1; user_hat = 8;");
    let wad = built(&RawWad::udmf(&text));
    let respelt = text.replace("type = 1; user_hat = 8;", "USER_HAT = 0x8; type = 1.0;");
    assert_eq!(check(&wad, &RawWad::udmf(respelt)), []);
    let changed = RawWad::udmf(text.replace("user_hat = 8", "user_hat = 9"));
    assert_caught(&check(&wad, &changed), "changed", "thing 0");
}

#[test]
fn a_target_refuses_what_its_engine_cannot_load() {
    let (mut options, mut out) = (Options::default(), Cursor::new(Vec::new()));
    options.target = Some(Target::Zdoom);
    open(&source()).build(&mut out, &options, Default::default()).unwrap();
    let (wad, mut options) = (Wad::open(out).unwrap(), CheckOptions::default());
    options.target = Some(Target::Boom);
    assert_sound(&wad.check(None, &options).unwrap());
    options.target = Some(Target::Vanilla);
    assert_caught(&wad.check(None, &options).unwrap(), "limit", "XNOD");
}

#[test]
fn scrambled_bytes_never_panic_and_are_mostly_faults() {
    let (source, options) = (open(&source()), CheckOptions::default());
    let is_refused = |file: &Vec<u8>| {
        let found =
            Wad::open(Cursor::new(file.clone())).and_then(|wad| wad.check(Some(&source), &options));
        found.map_or(true, |found| found.iter().any(Diagnostic::is_fault))
    };
    assert!(scrambled(&built(&self::source()).bytes(), 400).filter(is_refused).count() > 200);
}

#[test]
fn the_original_engine_refuses_a_text_map_for_its_format_alone() {
    let wad = built(&RawWad::udmf(Sketch::platforms(2, 64).text(1.0)));
    let mut options = CheckOptions::default();
    options.target = Some(Target::Vanilla);
    let found = open(&wad).check(None, &options).unwrap();
    assert_caught(&found, "limit", "UDMF");
    assert_eq!(found.len(), 1, "{found:#?}");
}

#[test]
fn a_block_may_list_no_linedef_that_does_not_exist() {
    let count = built(&source()).records::<7>("LINEDEFS").len() as i32;
    let found = damaged(&source(), "BLOCKMAP", |own| own.insert(own.len() - 1, count));
    assert_caught(&found, "blockmap", &format!("lists linedef {count}"));
}
