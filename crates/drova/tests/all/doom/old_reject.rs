//! When the REJECT that a map comes with is kept.

use drova::doom::{NodeFormat, Reject};

use super::reject::sees;
use super::sketch::NONE;
use super::{RawWad, Sketch, build, build_with, options};

/// Sectors 0 and 1 do not see each other.
const MUTUAL: u8 = 0b110;

/// Two rooms side by side, with a wall between them or without.
fn rooms(are_joined: bool) -> Sketch {
    let mut map = Sketch::default();
    map.square([0, 0], 100, [0, NONE]);
    map.square([200, 0], 100, [1, NONE]);
    if are_joined {
        map.lines[2].1[1] = 1;
        map.lines[4].0 = [[300, -100]; 2];
    }
    map
}

/// What an editor saves: its own lines, and the rest as it found them.
fn edited(mut built: RawWad, map: &Sketch) -> RawWad {
    let new = map.wad();
    *built.lump_mut("LINEDEFS") = new.lump("LINEDEFS").into();
    let vertices = new.lump("VERTEXES");
    built.lump_mut("VERTEXES")[..vertices.len()].copy_from_slice(vertices);
    built
}

#[test]
fn a_table_from_before_two_rooms_were_joined_is_built_anew_unless_it_is_to_be_kept() {
    for format in [NodeFormat::Vanilla, NodeFormat::Znod, NodeFormat::Xgl3] {
        let old = build_with(&rooms(false).wad(), &options(|own| own.nodes = Some(format))).0;
        assert_eq!(old.lump("REJECT"), [MUTUAL]);
        let with_nodes = edited(old, &rooms(true));
        for source in [with_nodes.clone(), with_nodes.without(&["SEGS", "SSECTORS", "NODES"])] {
            let (built, warnings) = build_with(&source, &Default::default());
            assert_eq!(built.lump("REJECT"), [0], "{format}");
            assert!(warnings.iter().any(|own| own.code == "stale-reject"));
            let kept = build_with(&source, &options(|own| own.reject = Reject::Keep)).0;
            assert_eq!(kept.lump("REJECT"), [MUTUAL]);
        }
    }
}

#[test]
fn a_stale_table_beside_the_new_nodes_of_another_builder_is_built_anew() {
    let mut map = rooms(true);
    map.square([50, 50], 10, [2, 0]);
    let in_order = options(|own| own.search.criteria = vec![drova::Criterion::InputOrder]);
    let mut source = build_with(&map.wad(), &in_order).0;
    assert!(source.lump("NODES") != build(&map.wad()).lump("NODES") && sees(&source, [0, 1]));
    *source.lump_mut("REJECT") = vec![0b1010, 0];
    assert!(sees(&build(&source), [0, 1]));
}

#[test]
fn a_table_from_before_a_corner_was_moved_is_built_anew() {
    // A platform at each end of a bent passage, whose inner corner is then pulled back.
    let passage = |corner: [i32; 2]| {
        let mut map = Sketch::default();
        map.outline(&[[0, 0], [0, 400], [60, 400], corner, [400, 60], [400, 0]], [0, NONE]);
        map.square([30, 350], 10, [1, 0]);
        map.square([350, 30], 10, [2, 0]);
        map
    };
    let old = build(&passage([70, 70]).wad());
    assert!(!sees(&old, [1, 2]));
    assert!(sees(&build(&edited(old, &passage([220, 220]))), [1, 2]));
}

#[test]
fn a_table_is_kept_if_it_holds_effects_or_still_fits_or_its_map_is_unchanged() {
    let mut unchanged = build(&rooms(true).wad());
    *unchanged.lump_mut("REJECT") = vec![MUTUAL];
    let one_way = rooms(true).wad().with("REJECT", &[0b10]);
    // It leaves sectors 0 and 2 to be tested in the game, though they are apart.
    let mut three = rooms(false);
    three.square([900, 0], 50, [2, NONE]);
    for source in [unchanged, one_way, three.wad().with("REJECT", &[0b1010, 0])] {
        assert_eq!(build(&source).lump("REJECT"), source.lump("REJECT"));
    }
}
