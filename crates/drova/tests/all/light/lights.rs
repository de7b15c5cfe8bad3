//! Quake's sources of light. A level is half the light.

use drova::DVec3;

use super::{FLOOR, assert_near, floor, hall, lamp, lit, pairs};
use crate::program::Folder;
use crate::quake::sketch::{block, entity, room};
use crate::quake::{holds, lump};

fn at_floor(world: &str, light: &str) -> f64 {
    lit(&(hall("brick", world, "") + &lamp(light))).at(FLOOR)
}

#[test]
fn each_delay_fades_by_its_formula() {
    for (keys, level) in [
        ("", (300.0 - 128.0) / 2.0),
        ("light=400, wait=2", (400.0 - 256.0) / 2.0),
        ("light=400, _falloff=256", 100.0),
        ("delay=1, wait=2", 75.0),
        ("delay=2, wait=2", 37.5),
        ("delay=3", 150.0),
        ("delay=4, light=60", 30.0),
        ("delay=5", 37.5),
        ("DELAY=5.3, Light=3e2", 37.5),
        ("delay=", 86.0),
    ] {
        assert_near(at_floor("", keys), level);
    }
}

#[test]
fn worldspawn_scales_limits_and_raises_the_light() {
    for (keys, level) in [
        ("_range=1", 172.0),
        ("_dist=2", 22.0),
        ("_maxlight=50", 50.0),
        ("_minlight=200", 100.0),
        ("light=20", 86.0),
        ("_gamma=2", 255.0 * (86.0_f64 / 255.0).sqrt()),
    ] {
        assert_near(at_floor(keys, ""), level);
    }
}

#[test]
fn half_of_the_light_depends_on_its_angle() {
    for (keys, share) in [("", 0.5), ("_anglescale=1", 1.0), ("_anglescale=0", 0.0)] {
        let level = lit(&(room("") + &lamp(&format!("delay=3, {keys}")))).at(floor(96.0, 0.0));
        assert_near(level, 150.0 * (1.0 - share + share * 0.8));
    }
}

#[test]
fn colour_goes_to_the_lit_file_however_it_is_written() {
    for colour in ["1 0.5 0", "255 127.5 0"] {
        let got = lit(&(room("") + &lamp(&format!("delay=3, _color={colour}")))).colour(FLOOR, 0);
        assert!(got.abs_diff_eq(DVec3::new(150.0, 75.0, 0.0), 1.0), "{got}");
    }
}

#[test]
fn a_negative_light_takes_away_even_minlight() {
    assert_near(at_floor("_minlight=100", "light=-60, delay=3"), 20.0);
}

#[test]
fn a_spot_lights_only_its_cone_and_fades_outside_its_soft_angle() {
    let target = entity("info_null", &pairs("targetname=t, origin=0 0 -200"));
    for aim in ["target=t", "mangle=0 -90 0"] {
        let keys = format!("delay=3, _anglescale=0, angle=90, _softangle=40, {aim}");
        let level = lit(&(room("") + &lamp(&keys) + &target));
        assert_near(level.at(floor(32.0, 0.0)), 150.0);
        let [inner, outer] = [20.0_f64, 45.0].map(|half| half.to_radians().cos());
        assert_near(level.at(floor(96.0, 0.0)), 150.0 * (0.8 - outer) / (inner - outer));
        assert_near(level.at(floor(160.0, 0.0)), 0.0);
    }
}

#[test]
fn a_style_has_a_lightmap_of_its_own_and_a_name_gets_a_style() {
    let lamps =
        lamp("style=5") + &lamp("targetname=a, light=200") + &lamp("targetname=b, light=400");
    let folder = Folder::with("a.map", room("") + &lamps);
    let level = folder.lightmaps_after("build a.map");
    for (style, wanted) in [(0, 0.0), (5, 86.0), (32, 36.0), (33, 136.0)] {
        assert_near(level.colour(FLOOR, style).x, wanted);
    }
    assert!(holds(lump(&folder.read("a.bsp"), 0), b"\"style\" \"33\""));
}

#[test]
fn a_fifth_style_is_named_with_its_face_and_light_and_the_faintest_goes() {
    let lamps: String =
        (1..=5).map(|style| lamp(&format!("style={style}, light={}", 240 - style * 10))).collect();
    let folder = Folder::with("a.map", room("") + &lamps);
    folder
        .drova("build a.map")
        .ends(0, &["[too-many-styles]", "entity 6", "reach face", "style 5 is left out"]);
    let level = folder.lightmaps_after("light a.bsp");
    assert!(level.colour(FLOOR, 4).x > 30.0 && level.colour(FLOOR, 5).x == 0.0);
}

/// It covers the floor where X is below zero.
fn roof() -> String {
    block([-256.0, -256.0, -128.0], [0.0, 256.0, -120.0], "brick")
}

#[test]
fn a_sun_shines_only_through_sky_and_its_penumbra_softens_shadows() {
    let sun = "_sunlight=200, _sun_mangle=0 -90 0";
    let by_entity = lamp("_sun=1, light=200, mangle=0 -90 0, origin=99 0 0");
    for map in [hall("sky1", sun, &roof()), hall("sky1", "", &roof()) + &by_entity] {
        let level = lit(&map);
        assert_eq!([-16.0, 16.0].map(|x| level.at(floor(x, 0.0))), [0.0, 100.0]);
    }
    let soft =
        lit(&hall("sky1", "_sunlight=200, _sun_mangle=0 -90 0, _sunlight_penumbra=20", &roof()));
    assert!((20.0..50.0).contains(&soft.at(floor(-16.0, 0.0))));
    let folder = Folder::with("a.map", hall("brick", sun, ""));
    folder.drova("build a.map").ends(0, &["[idle-light]", "a sun needs sky"]);
}

#[test]
fn the_upper_dome_lights_floors_and_the_lower_one_ceilings() {
    let slab = block([-32.0, -32.0, 0.0], [32.0, 32.0, 8.0], "brick");
    let open = |keys| {
        hall("sky1", keys, "").replace("brick", "sky1").replacen("{\n(", &format!("{slab}{{\n("), 1)
    };
    let sines: f64 =
        [9.0_f64, 27.0, 45.0, 63.0].iter().map(|it| 16.0 * it.to_radians().sin()).sum();
    let whole = 100.0 * (0.5 + 0.5 * (sines + 1.0) / 65.0);
    for (keys, height) in [("_sunlight2=200", 8.0), ("_sunlight3=200", 0.0)] {
        assert_near(lit(&open(keys)).at([0.0, 0.0, height]), whole);
    }
}

#[test]
fn deviance_softens_a_shadow_and_keeps_the_total() {
    let level = |keys| lit(&(room(&roof()) + &lamp(&format!("delay=3, origin=0 0 0, {keys}"))));
    let [hard, soft] = ["", "_deviance=48"].map(level);
    assert!(hard.at(floor(-16.0, 0.0)) == 0.0 && soft.at(floor(-16.0, 0.0)) > 25.0);
    assert_near(soft.at(floor(128.0, 0.0)), hard.at(floor(128.0, 0.0)));
}

#[test]
fn dirt_darkens_corners_unless_a_light_refuses_it() {
    let corner = floor(240.0, 240.0);
    let level = |world, light| {
        lit(&(hall("brick", world, "") + &lamp(&format!("delay=3, _anglescale=0, {light}"))))
    };
    let dirty = level("_dirt=1", "");
    assert!(dirty.at(FLOOR) == 150.0 && (60.0..100.0).contains(&dirty.at(corner)));
    assert_eq!(level("_dirt=1", "_dirt=-1").at(corner), 150.0);
    assert_near(level("_dirt=1, _dirtscale=0.5", "").at(corner), (150.0 + dirty.at(corner)) / 2.0);
    assert_eq!(level("_dirt=1, _dirtdepth=4", "").at(corner), 150.0);
}

#[test]
fn light_bounces_into_a_shadow_as_often_and_as_strongly_as_it_is_asked_to() {
    let shade = |world: &str, light: &str, style| {
        let map =
            hall("brick", world, &roof()) + &lamp(&format!("delay=3, origin=-99 0 0, {light}"));
        lit(&map).colour(floor(-32.0, 0.0), style).x
    };
    let once = shade("_bounce=1", "", 0);
    assert!(shade("", "", 0) == 0.0 && once > 20.0 && shade("_bounce=3", "", 0) > once * 1.3);
    assert_near(shade("_bounce=1, _bouncescale=0.5", "", 0), once / 2.0);
    assert_near(shade("_bounce=1", "_bouncescale=0.5", 0), once / 2.0);
    assert_eq!(shade("_bounce=1", "style=3", 3), 0.0);
    assert_near(shade("_bounce=1, _bouncestyled=1", "style=3", 3), once);
}

#[test]
fn a_surface_light_shines_from_each_face_with_its_texture() {
    let panel = block([16.0, 16.0, -125.0], [48.0, 48.0, -124.0], "glow");
    let template = lamp("_surface=GLOW, origin=200 200 200");
    let level = lit(&(room(&panel) + &template));
    assert!(level.at(floor(32.0, 32.0)) >= 84.0 && level.at([200.0, 200.0, 256.0]) == 0.0);
    let glowing = lit(&(hall("glow", "_surflight_radiosity=1", "")
        + &lamp("_surface=glow, light=100, _color=1 1 1")));
    assert!(glowing.at([0.0, 0.0, 256.0]) > 60.0, "it lights itself, beyond its own 50");
    // A square as wide as it is far, with each cosine counting for half.
    assert!((38.0..46.0).contains(&glowing.at(FLOOR)), "{}", glowing.at(FLOOR));
}

#[test]
fn a_light_close_to_a_wall_does_not_swamp_a_luxel_with_one_sample() {
    let level = lit(&(room("") + &lamp("delay=2, light=0.2, origin=2 2 -254.9")));
    assert!((70.0..200.0).contains(&level.at(FLOOR)), "{}", level.at(FLOOR));
}
