//! Tags and specials that speak to the node builder.

use drova::doom::Target;

use super::engine::Engine;
use super::reject::sees;
use super::{RawWad, Sketch, build_with, options};
use crate::program::Folder;

fn build(source: &RawWad) -> RawWad {
    build_with(source, &options(|own| own.tricks = true)).0
}

/// A room with a platform, whose lines are 4 to 7. Some have a special and a tag.
fn marked(lines: &[usize], special: u16, tag: u16) -> RawWad {
    let mut map = Sketch::room(256);
    map.square([0, 0], 50, [1, 0]);
    mark(map.wad(), lines, special, tag)
}

fn mark(mut wad: RawWad, lines: &[usize], special: u16, tag: u16) -> RawWad {
    for line in lines {
        wad.lump_mut("LINEDEFS")[14 * line + 6..][..4]
            .copy_from_slice([special, tag].map(u16::to_le_bytes).as_flattened());
    }
    wad
}

/// The side and the angle of each seg of a line.
fn segs(built: &RawWad, line: i32) -> Vec<[u16; 2]> {
    let segs = Engine::load(built).segs.into_iter().filter(|seg| seg[3] == line);
    let mut segs: Vec<_> = segs.map(|seg| [seg[4] as u16, seg[2] as u16]).collect();
    segs.sort_unstable();
    segs
}

#[test]
fn a_line_may_do_without_either_seg() {
    for (special, tag, sides) in
        [(0, 998, &[][..]), (1084, 0, &[0]), (1085, 0, &[1]), (1086, 0, &[]), (97, 998, &[0, 1])]
    {
        let source = marked(&[4], special, tag);
        assert!(segs(&build(&source), 4).iter().map(|seg| &seg[0]).eq(sides), "{special}");
        assert_eq!(segs(&build_with(&source, &options(|own| own.no_tricks = true)).0, 4).len(), 2);
    }
}

#[test]
fn a_seg_may_be_turned_or_aimed_and_a_format_that_loses_that_is_warned_of() {
    // The line runs north.
    let cases = [
        (1080, 90, 0x8000),
        (1080, -90_i16 as u16, 0),
        (1081, 45, 0x2000),
        (1082, 5, 0x4005),
        (1083, 5, 5),
    ];
    for (special, tag, angle) in cases {
        assert_eq!(segs(&build(&marked(&[4], special, tag)), 4), [[0, angle], [1, angle ^ 0x8000]]);
    }
    let (_, warnings) =
        build_with(&marked(&[4], 1080, 9), &options(|own| own.target = Some(Target::Zdoom)));
    assert_eq!(warnings[0].code, "lost-angle");
}

#[test]
fn tag_999_leaves_a_line_out_of_the_blockmap_unless_it_belongs_to_a_special() {
    let is_listed = |special| {
        let words = build(&marked(&[7], special, 999)).records::<1>("BLOCKMAP").concat();
        words[4 + (words[2] * words[3]) as usize..].contains(&7)
    };
    assert!(!is_listed(0) && is_listed(97));
}

#[test]
fn tag_997_blocks_sight() {
    assert!(!sees(&build(&marked(&[4, 5, 6, 7], 0, 997)), [0, 1]));
    assert!(sees(&build(&marked(&[4, 5, 6], 0, 997)), [0, 1]));
}

#[test]
fn a_precious_line_is_not_split() {
    let map = Sketch::islands(&mut fastrand::Rng::with_seed(4), 4);
    let plain = build(&map.wad());
    let is_split = |built: &RawWad, line: usize| {
        segs(built, line as i32).iter().filter(|seg| seg[0] == 0).count() > 1
    };
    let split: Vec<_> = (4..map.lines.len()).filter(|&line| is_split(&plain, line)).collect();
    assert!(split.len() > 2);
    for line in split {
        for (special, tag) in [(0, 900), (0, 1234), (1087, 0)] {
            assert!(!is_split(&build(&mark(map.wad(), &[line], special, tag)), line), "{line}");
        }
    }
}

#[test]
fn the_library_forces_a_partition_on_a_line() {
    let map = Sketch::islands(&mut fastrand::Rng::with_seed(4), 3);
    for line in 4..map.lines.len() {
        let built =
            build_with(&map.wad(), &options(|own| own.search.splitter_order = vec![line])).0;
        let (root, [from, to]) = (Engine::load(&built).nodes.pop().unwrap(), map.lines[line].0);
        assert!(root[..2] == from && root[2] * (to[1] - from[1]) == root[3] * (to[0] - from[0]));
    }
}

#[test]
fn a_scroller_is_sped_up_by_lines_that_a_second_build_does_not_add_again() {
    let added = |source: &RawWad| {
        let built = build(source);
        assert!(
            build(&built) == built && built.lump("LINEDEFS").starts_with(source.lump("LINEDEFS"))
        );
        Engine::load(&built).linedefs[8..].iter().map(|line| [line[3], line[5]]).collect::<Vec<_>>()
    };
    assert_eq!(added(&marked(&[4], 48, 3)), [[48, 1]; 2]);
    assert_eq!(added(&mark(marked(&[4], 1048, 203), &[0], 0, 203)), [[48, 0]; 3]);
    assert!(added(&marked(&[4, 5], 48, 40)).is_empty());
    let mut tagged_sector = marked(&[4], 48, 3);
    tagged_sector.lump_mut("SECTORS")[24] = 3;
    assert!(added(&tagged_sector).is_empty());
}

#[test]
fn marked_lines_that_cannot_all_stay_whole_are_warned_of() {
    // A pinwheel, in which the line of each blade runs through the next.
    let mut map = Sketch::room(256);
    for [x, y] in [[1, 0], [0, 1], [-1, 0], [0, -1]] {
        let turned = |[a, b]: [i32; 2]| [a * x - b * y, a * y + b * x];
        map.line(turned([-100, 40]), turned([30, 40]), [0, 0]);
    }
    let (_, warnings) = build_with(&mark(map.wad(), &[4, 5, 6, 7], 1087, 0), &options(|_| ()));
    assert!(!warnings.is_empty() && warnings.iter().all(|own| own.code == "split-line"));
}

#[test]
fn ordinary_tags_and_specials_say_nothing_unless_tricks_are_asked_for() {
    let made = |wad: RawWad| wad.without(&["LINEDEFS"]);
    let plain = made(super::build(&marked(&[], 0, 0)));
    for (special, tag) in [(0, 997), (0, 998), (0, 999), (48, 3)] {
        let source = marked(&[4, 5, 6, 7], special, tag);
        let built = super::build(&source);
        assert!(built.lump("LINEDEFS") == source.lump("LINEDEFS") && made(built) == plain, "{tag}");
    }
    assert!(segs(&super::build(&marked(&[4], 1086, 0)), 4).is_empty());
}

#[test]
fn a_tag_that_a_special_acts_on_is_no_message() {
    for (special, tag) in [(0, 997), (0, 998), (0, 999), (48, 3)] {
        let source = mark(marked(&[4, 5, 6, 7], special, tag), &[0], 254, tag);
        assert!(build(&source) == super::build(&source), "{tag}");
    }
}

#[test]
fn check_excuses_what_a_tag_asked_for_only_when_told_of_tricks() {
    let folder = Folder::with("in.wad", marked(&[0], 0, 998).bytes());
    folder.drova("build in.wad -o out.wad --tricks --check").succeeds();
    folder.drova("check out.wad --tricks").succeeds();
    folder.drova("check out.wad").ends(1, &["linedef 0 have no seg"]);
}
