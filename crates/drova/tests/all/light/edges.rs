//! No seams, no light through walls, and no black where there should be light.

use drova::DVec3;

use super::lightmaps::Lightmaps;
use super::{floor, hall, lamp, pairs};
use crate::program::Folder;
use crate::quake::sketch::{block, entity, player, slab};

/// A map with lights for each game, as each game lights it.
fn in_both_games(map: &str) -> [Lightmaps; 2] {
    ["quake", "halflife"].map(|game| {
        Folder::with("a.map", map).lightmaps_after(&format!("build a.map --target {game}"))
    })
}

#[test]
fn no_light_passes_a_thin_wall_or_a_shut_door_off_the_grid() {
    let wall = |texture| block([5.0, -256.0, -256.0], [6.0, 256.0, 256.0], texture);
    let world = |brushes: &str| hall("brick", "_bounce=2, _dirt=1", brushes);
    let door = entity("func_door", &(pairs("_shadow=1, zhlt_lightflags=2") + &wall("brick")));
    for map in [world(&wall("brick")), world(&wall("null")), world("") + &door] {
        let map = map + &lamp("_light=500, origin=-20 0 -240") + &player(DVec3::X * 99.0);
        for level in in_both_games(&map) {
            assert!(level.at(floor(-16.0, 0.0)) > 100.0);
            // A face that runs under a door has luxels on both sides of it.
            let start = if map.contains("func_door") { 16.0 } else { 7.0 };
            let beyond = (-15..15).map(|y| level.at(floor(start, f64::from(y) * 16.0)));
            assert_eq!(beyond.fold(0.0, f64::max), 0.0, "{map}");
            assert_eq!(level.brightest(|corner| corner.x >= 6.0), 0);
        }
    }
}

#[test]
fn a_luxel_under_a_door_leans_to_the_darker_room() {
    let door = block([-8.0, -256.0, -256.0], [8.0, 256.0, 256.0], "brick");
    let door = entity("func_door", &(pairs("_shadow=1, zhlt_lightflags=2") + &door));
    for level in
        in_both_games(&(hall("brick", "", "") + &door + &lamp("_light=300, origin=-40 0 -200")))
    {
        assert!(level.at(floor(-16.0, 0.0)) > 100.0 && level.at(floor(8.0, 0.0)) <= 4.0);
    }
}

#[test]
fn no_seam_shows_where_a_shadow_crosses_tiles_whose_luxels_do_not_line_up() {
    let tile = |at: i32| {
        let x = f64::from(at * 100 - 250);
        let tile = block([x, -256.0, -256.0], [x + 100.0, 256.0, -240.0], "brick");
        tile.replace(" 0 0 0 1 1", &format!(" {} 3 {} 1 1", at * 5, at * 20))
    };
    let half = [[60.0, 45.0, 0.0], [-9.0, 12.0, 0.0], [0.0, 0.0, 8.0]].map(DVec3::from);
    let brushes = (0..5).map(tile).collect::<String>() + &slab(DVec3::Z * -150.0, half, "brick");
    let map = hall("brick", "_bounce=1, _dirt=1", &brushes) + &lamp("_light=300, origin=0 0 -40");
    for level in in_both_games(&map) {
        assert!(level.at([0.0, 0.0, -240.0]) + 30.0 < level.at([0.0, 99.0, -240.0]));
        for (x, y) in
            [-150, -50, 50, 150].into_iter().flat_map(|x| (-240..240).map(move |y| (x, y)))
        {
            let sides = level.on_each_face([x.into(), y.into(), -240.0], 0);
            assert!(
                sides.len() > 1 && sides.iter().all(|side| side.abs_diff_eq(sides[0], 12.0)),
                "{x} {y}: {sides:?}"
            );
        }
    }
}

#[test]
fn a_brush_on_the_floor_or_just_above_it_leaves_no_black_rim() {
    for gap in [0.0, 0.5, 1.0] {
        let brush = block([-40.0, -40.0, gap - 256.0], [40.0, 40.0, -250.0], "brick");
        let map = hall("brick", "", &brush) + &lamp("_light=400, origin=99 0 -100");
        for level in in_both_games(&map) {
            let [rim, open] = [44.0, 64.0].map(|x| level.at(floor(x, 0.0)));
            assert!(rim > open * 0.8, "{gap}: {rim} beside {open}");
        }
    }
}
