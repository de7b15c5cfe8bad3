//! The keys of Quake's brush entities and groups.

use drova::DVec3;

use super::{FLOOR, assert_near, floor, hall, lamp, lit, pairs};
use crate::program::Folder;
use crate::quake::hard_cases::wad;
use crate::quake::sketch::{block, entity, room, slab};

/// The middle of the top of [`table`].
const TOP: [f64; 3] = [0.0, 0.0, -192.0];

fn table(class: &str, keys: &str, texture: &str) -> String {
    entity(class, &(pairs(keys) + &block([-64.0, -64.0, -200.0], [64.0, 64.0, -192.0], texture)))
}

fn even_light() -> String {
    lamp("delay=3, _anglescale=0")
}

#[test]
fn the_keys_of_a_brush_say_what_it_shades_and_what_lights_it() {
    for (class, keys, below, top) in [
        ("func_wall", "", 150.0, 150.0),
        ("func_wall", "_shadow=1", 0.0, 150.0),
        ("func_wall", "_shadowself=1", 150.0, 150.0),
        ("func_wall", "_shadowworldonly=1", 0.0, 150.0),
        ("func_wall", "_lightignore=1, _minlight=40", 150.0, 20.0),
        ("func_wall", "_minlight=400", 150.0, 200.0),
        ("func_wall", "_object_channel_mask=2", 150.0, 0.0),
        ("func_detail", "", 0.0, 150.0),
        ("func_detail_illusionary", "_shadow=-1", 150.0, 150.0),
        ("func_group", "_minlight=400", 0.0, 200.0),
        ("func_group", "_maxlight=50", 0.0, 50.0),
    ] {
        let folder = Folder::with("a.map", room("") + &table(class, keys, "brick") + &even_light());
        for line in ["build a.map", "light a.bsp"] {
            let level = folder.lightmaps_after(line);
            assert_eq!([level.at(FLOOR), level.at(TOP)], [below, top], "{class} {keys}: {line}");
        }
    }
}

#[test]
fn a_light_on_another_channel_lights_only_what_shares_it() {
    let light = lamp("delay=3, _anglescale=0, _light_channel_mask=2");
    let level = lit(&(room("") + &table("func_wall", "_object_channel_mask=2", "brick") + &light));
    assert_eq!([level.at(floor(200.0, 0.0)), level.at(TOP)], [0.0, 150.0]);
}

#[test]
fn a_fence_lets_light_through_its_holes() {
    let map =
        hall("brick", "wad=art.wad", "") + &table("func_detail_fence", "", "{bars") + &even_light();
    let folder = Folder::with("a.map", map);
    let solid = wad(b"WAD2", &["{bars"]);
    let mut holes = solid.clone();
    let pixels = solid.windows(5).position(|part| part == b"{bars").unwrap() + 40;
    holes[pixels..][..16 * 16].fill(255);
    for (art, level) in [(solid, 0.0), (holes, 150.0)] {
        folder.write("art.wad", art);
        assert_eq!(folder.lightmaps_after("build a.map").at(FLOOR), level);
    }
}

#[test]
fn glass_lets_some_light_through() {
    let level =
        lit(&(room("") + &table("func_wall", "_shadow=1, alpha=0.5", "brick") + &even_light()));
    assert!((60.0..140.0).contains(&level.at(FLOOR)), "{}", level.at(FLOOR));
}

#[test]
fn a_liquid_casts_no_shadow_and_is_lit_from_both_sides_if_asked() {
    let pool = block([-256.0; 3], [256.0, 256.0, -192.0], "*water");
    let folder = Folder::with("a.map", room(&pool) + &even_light());
    for (line, level) in [("build a.map", 0.0), ("build a.map --lit-liquids", 150.0)] {
        let lightmaps = folder.lightmaps_after(line);
        assert_eq!(lightmaps.at(FLOOR), 150.0);
        let sides = lightmaps.on_each_face([9.0, 9.0, -192.0], 0);
        assert_eq!(sides, [DVec3::splat(level); 2]);
    }
}

#[test]
fn phong_hides_the_edges_of_a_pillar_but_wraps_no_light_round_a_right_angle() {
    let side = |turn: i32| {
        let (y, x) = (f64::from(turn) * std::f64::consts::FRAC_PI_4).sin_cos();
        let half = [DVec3::new(x, y, 0.0) * 96.0, DVec3::new(-y, x, 0.0) * 200.0, DVec3::Z * 256.0];
        slab(DVec3::ZERO, half, "brick")
            .lines()
            .skip(1)
            .take(if turn == 0 { 6 } else { 2 })
            .map(|line| format!("{line}\n"))
            .collect::<String>()
    };
    let pillar = format!("{{\n{}}}\n", (0..4).map(side).collect::<String>());
    let jump = |keys| {
        let light = lamp("delay=3, _anglescale=1, origin=250 100 0");
        let level = lit(&(room("") + &entity("func_detail", &(pairs(keys) + &pillar)) + &light));
        let sides = level.on_each_face([96.0, -96.0 * (2.0_f64.sqrt() - 1.0), 8.0], 0);
        sides.iter().map(|side| (side.x - sides[0].x).abs()).fold(0.0, f64::max)
    };
    let jumps @ [flat, smooth, too_sharp] = ["", "_phong=1", "_phong=1, _phong_angle=30"].map(jump);
    assert!(flat > 60.0 && smooth < 6.0 && too_sharp == flat, "{jumps:?}");

    let level = lit(&(room("") + &table("func_detail", "_phong=1", "brick") + &even_light()));
    assert_near(level.at([64.0, 0.0, -193.0]), 0.0);
}
