//! Small maps of kinds that have broken other node builders.

use std::io::Cursor;

use drova::DVec2;
use drova::doom::{Options, Wad, demo_wad};

use super::engine::Engine;
use super::sketch::{NONE, Sketch};
use super::{build, build_with};
use crate::program::Folder;

/// Points a hair from each side of each line must land in that side's sector.
#[track_caller]
fn assert_sides_are_right(map: &Sketch, engine: &Engine) {
    for &(ends, sectors) in &map.lines {
        let [from, to] = ends.map(|end| DVec2::from(end.map(f64::from)));
        let hair = (from - to).perp().normalize() / 64.0;
        for along in (0..500).map(|step| from.lerp(to, 0.1 + f64::from(step) * 0.0016)) {
            for (point, sector) in [along + hair, along - hair].into_iter().zip(sectors) {
                assert!(
                    sector == NONE || engine.sector_at(point) == sector,
                    "{point} beside {ends:?}"
                );
            }
        }
    }
}

#[test]
fn a_nearly_axial_line_cut_between_grid_points_leaves_no_slime_trail() {
    let mut map = Sketch::room(4000);
    map.outline(&[[-3000, 0], [3000, 1], [3000, -900], [-3000, -907]], [1, 0]);
    for x in [-2111, -700, 333, 1999] {
        map.square([x, 500], 21, [2, 0]);
    }
    let mut options = Options::default();
    options.search.splitter_order = (8..map.lines.len()).step_by(2).collect();
    let engine = Engine::load(&build_with(&map.wad(), &options).0);
    assert!(engine.segs.iter().filter(|seg| seg[3] == 4).count() > 8);
    assert_sides_are_right(&map, &engine);
}

#[test]
fn a_short_diagonal_is_written_long_enough_for_the_engines_truncation() {
    let mut map = Sketch::room(64);
    map.outline(&[[0, 1], [1, 2], [2, 1], [1, 0]], [1, 0]);
    assert_sides_are_right(&map, &Engine::load(&build(&map.wad())));
}

#[test]
fn random_islands_put_every_point_in_its_sector() {
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..10 {
        let mut map = Sketch::room(1300);
        for island in 0..36 {
            let [x, y] = [island % 6, island / 6].map(|at| at * 400 - 1000);
            let corners = [[-1, -1], [-1, 1], [1, 1], [1, -1]];
            let corners = corners
                .map(|[right, up]| [x + right * rng.i32(70..190), y + up * rng.i32(70..190)]);
            map.outline(&corners, [island + 1, 0]);
        }
        assert_sides_are_right(&map, &Engine::load(&build(&map.wad())));
    }
}

#[test]
fn a_line_too_long_for_a_nodes_direction_still_partitions() {
    let mut map = Sketch::default();
    map.outline(
        &[[-30000, 0], [-30000, 900], [30001, 907], [30001, -900], [-30000, -900]],
        [0, NONE],
    );
    map.line([-30000, 0], [30001, 7], [0, 0]);
    let engine = Engine::load(&build(&map.wad()));
    for side in [0, 1] {
        let segs = engine.segs.iter().filter(|seg| seg[3..5] == [5, side]);
        let length: f64 =
            segs.map(|seg| engine.vertex(seg[0]).distance(engine.vertex(seg[1]))).sum();
        assert!((length - 60001.0).abs() < 0.01);
    }
}

#[test]
fn with_one_sidedef_on_both_sides_a_segs_side_angle_and_offset_follow_its_direction() {
    let mut map = Sketch::room(256);
    map.line([-100, -30], [100, 45], [0, 0]);
    map.line([0, 100], [0, 200], [0, 0]);
    let mut options = Options::default();
    options.search.splitter_order = vec![5];
    let engine = Engine::load(&build_with(&map.wad(), &options).0);
    assert_eq!(engine.segs.iter().filter(|seg| seg[3] == 4).count(), 4);
    for &[from, to, angle, linedef, side, offset] in &engine.segs {
        let [start, end] = [side, 1 - side]
            .map(|end| engine.vertex(engine.linedefs[linedef as usize][end as usize]));
        let heading = DVec2::from_angle(f64::from(angle) / 65536.0 * std::f64::consts::TAU);
        assert!((engine.vertex(to) - engine.vertex(from)).dot(end - start) > 0.0);
        assert!(heading.distance((end - start).normalize()) < 1e-4);
        assert_eq!(f64::from(offset), start.distance(engine.vertex(from)).round());
    }
}

#[test]
fn overlapping_lines_leave_the_neighbours_right() {
    let mut map = Sketch::room(512);
    map.square([0, 0], 100, [1, 0]);
    map.square([300, 40], 50, [2, 0]);
    map.line([-100, 100], [100, 100], [1, 0]);
    map.line([-100, 60], [-100, -20], [0, 1]);
    map.line([-400, -300], [100, -300], [0, 0]);
    map.line([300, -300], [-100, -300], [0, 0]);
    assert_sides_are_right(&map, &Engine::load(&build(&map.wad())));
}

#[test]
fn a_self_referencing_sector_keeps_its_segs_its_inside_and_its_sight() {
    let mut map = Sketch::room(512);
    map.square([40, 0], 100, [1, 1]);
    let built = build(&map.wad());
    let engine = Engine::load(&built);
    for face in (4..8).flat_map(|linedef| [[linedef, 0], [linedef, 1]]) {
        assert!(engine.segs.iter().any(|seg| seg[3..5] == face));
    }
    for point in [[40.0, 0.0], [-59.0, 99.0], [139.0, -99.0]] {
        assert_eq!(engine.sector_at(point), 1);
    }
    for point in [[-300.0, 0.0], [300.0, 0.0], [40.0, 300.0], [40.0, -300.0]] {
        assert_eq!(engine.sector_at(point), 0);
    }
    assert_eq!(built.lump("REJECT"), [0]);
}

#[test]
fn a_convex_room_of_two_unclosed_sectors_gets_a_subsector_for_each() {
    let mut map = Sketch::room(256);
    map.lines[2].1[0] = 1;
    let engine = Engine::load(&build(&map.wad()));
    assert_eq!(engine.segs.len(), 4);
    for segs in engine.subsectors.iter().map(|&subsector| engine.segs_of(subsector)) {
        assert!(segs.iter().all(|seg| engine.sector_of_seg(seg) == engine.sector_of_seg(&segs[0])));
    }
}

#[test]
fn faulty_lines_get_a_warning_with_their_number_and_no_seg_on_a_missing_side() {
    let mut map = Sketch::room(256);
    map.line([5, 5], [5, 5], [0, 0]);
    map.line([20, 0], [20, 50], [0, NONE]);
    map.line([60, 0], [60, 50], [0, 1]);
    map.line([90, 0], [90, 50], [NONE, 0]);
    let mut source = map.wad();
    source.lump_mut("LINEDEFS")[5 * 14 + 4] = 4;
    source.lump_mut("SIDEDEFS")[58..].fill(0xFF);
    let (built, warnings) = build_with(&source, &Options::default());
    let codes: Vec<_> = warnings.iter().map(|warning| warning.code).collect();
    assert_eq!(codes, ["zero-length-line", "missing-side", "missing-sector", "missing-side"]);
    for (number, warning) in (4..).zip(&warnings) {
        assert!(
            warning.message.starts_with(&format!("MAP01: linedef {number} "))
                && warning.position.is_some()
        );
    }
    let faces =
        Engine::load(&built).segs.into_iter().filter(|seg| seg[3] >= 4).map(|seg| [seg[3], seg[4]]);
    assert_eq!(faces.collect::<std::collections::BTreeSet<_>>(), [[5, 0], [6, 0], [7, 1]].into());
    assert!(["LINEDEFS", "SIDEDEFS"].iter().all(|name| built.lump(name) == source.lump(name)));
}

#[test]
fn one_convex_room_is_one_subsector_and_no_node() {
    let engine = Engine::load(&build(&Sketch::room(256).wad()));
    assert_eq!((engine.subsectors, engine.nodes.len()), (vec![[4, 0]], 0));
}

#[test]
fn a_map_with_no_walls_builds_with_a_warning_and_draws() {
    let folder = Folder::with("in.wad", Sketch::default().wad().bytes());
    folder.drova("build in.wad -o out.wad --target vanilla").ends(1, &["MAP01", "no walls"]);
    folder.drova("build in.wad -o out.wad").ends(0, &["MAP01", "no walls"]);
    assert_eq!(folder.json("render out.wad -o a.png --size 8x8")["polygons_drawn"], 0.0);
}

#[test]
fn a_map_too_big_for_vanilla_is_refused_or_gets_xnod_with_a_warning() {
    let folder = Folder::with("in.wad", Sketch::platforms(70, 8).wad().bytes());
    let is_xnod =
        || super::RawWad::parse(&folder.read("out.wad")).lump("NODES").starts_with(b"XNOD");
    folder
        .drova("build in.wad -o out.wad --target vanilla")
        .ends(1, &["MAP01", "segs", "32767", "--target boom"]);
    assert_eq!(folder.file_count(), 1);
    assert_eq!(folder.drova("build in.wad -o out.wad --target boom").succeeds().err, "");
    assert!(!is_xnod());
    folder.drova("build in.wad -o out.wad").ends(0, &["warning", "XNOD"]);
    assert!(is_xnod());
}

#[test]
fn a_blockmap_that_no_engine_could_index_is_left_empty_with_a_warning() {
    let folder = Folder::with("in.wad", Sketch::room(20_000).wad().bytes());
    folder.drova("build in.wad -o out.wad --target vanilla").ends(1, &["BLOCKMAP"]);
    folder.drova("build in.wad -o out.wad").ends(0, &["BLOCKMAP is left empty"]);
    let built = super::RawWad::parse(&folder.read("out.wad"));
    assert!(built.lump("BLOCKMAP").is_empty() && !built.lump("SEGS").is_empty());
}

#[test]
fn a_missing_empty_or_short_reject_becomes_full_size() {
    let mut map = Sketch::room(256);
    map.square([0, 0], 9, [4, 0]);
    for source in [map.wad(), map.wad().with("REJECT", &[]), map.wad().with("REJECT", &[7; 3])] {
        // Sectors 0 and 4 see each other, and the rest have no lines.
        assert_eq!(build(&source).lump("REJECT"), [0b1010_1110, 0b1110_1111, 0b1110_1011, 0]);
    }
}

#[test]
fn a_wall_cut_between_grid_points_is_drawn_on_its_own_side_of_the_cut() {
    let scene = Wad::open(Cursor::new(demo_wad())).unwrap().map_at(0).unwrap().scene(&[]).unwrap();
    assert_eq!(scene.tree.validate(1e-6), Ok(()));
}

#[test]
fn a_line_with_no_front_side_fails_check_and_a_build_for_the_original_engine() {
    let mut map = Sketch::room(256);
    map.lines[1].1 = [NONE; 2];
    let folder = Folder::with("in.wad", map.wad().bytes());
    folder.drova("build in.wad -o out.wad --target vanilla").ends(1, &["linedef 1", "no front"]);
    assert_eq!(folder.file_count(), 1);
    folder.drova("build in.wad -o out.wad").ends(0, &["linedef 1", "no front"]);
    folder.drova("check out.wad").ends(1, &["linedef 1", "no front"]);
}
