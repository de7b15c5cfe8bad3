//! Half-Life's sources of light, and `hlrad`.

use drova::DVec3;

use super::lightmaps::Lightmaps;
use super::{FLOOR, assert_near, floor, hall, lamp, pairs};
use crate::program::Folder;
use crate::quake::hard_cases::wad;
use crate::quake::sketch::{block, entity, room};

const DIRECT: &str = "build a.map --target halflife --bounce 0";

/// The level that so much light shows as.
fn level(light: f64) -> f64 {
    256.0 * (2.0 * light / 256.0).powf(0.55)
}

/// What a white light of 200 gives from 128 units away.
const LAMP: f64 = 200.0 * 200.0 * 200.0 / 10.0 / (128.0 * 128.0);

#[track_caller]
fn direct(map: &str) -> Lightmaps {
    Folder::with("a.map", map).lightmaps_after(DIRECT)
}

#[test]
fn a_light_fades_with_the_square_of_its_distance_however_its_colour_is_written() {
    for (keys, light) in [
        ("_light=200", LAMP),
        ("_light=200 200 200", LAMP),
        ("_light=255 255 255 200", LAMP),
        ("_light=200, _fade=4", LAMP / 4.0),
    ] {
        let lightmaps = direct(&(room("") + &lamp(keys)));
        assert_near(lightmaps.at(FLOOR), level(light));
        assert_near(lightmaps.at(floor(96.0, 0.0)), level(light * 0.8 * 0.64));
    }
    assert_near(
        direct(&(room("") + &lamp("_light=200 100 0"))).colour(FLOOR, 0).y,
        level(LAMP / 2.0),
    );
}

#[test]
fn a_spot_is_aimed_by_its_pitch_and_ends_at_its_second_cone() {
    let spot =
        lamp("_light=200, pitch=-90, _cone=20, _cone2=30").replace("\"light\"", "\"light_spot\"");
    let lightmaps = direct(&(room("") + &spot));
    assert_near(lightmaps.at(FLOOR), level(LAMP));
    assert_near(lightmaps.at(floor(96.0, 0.0)), 0.0);
}

#[test]
fn an_environment_light_is_a_sun_and_a_sky() {
    let sun = |keys| {
        hall("sky", "", "")
            + &entity(
                "light_environment",
                &pairs(&format!("origin=0 0 0, pitch=-90, _light=40, {keys}")),
            )
    };
    assert_near(direct(&sun("_diffuse_light=0")).at(FLOOR), level(40.0));
    // A whole sky gives an eighth of its value. A square as wide as it is far gives 0.2394 of that.
    let sky = 400.0 * 0.2394 / 8.0;
    assert_near(direct(&sun("_diffuse_light=0 0 400")).colour(FLOOR, 0).z, level(40.0 + sky));
}

#[test]
fn a_style_holds_what_it_adds_to_the_steady_level() {
    let lightmaps = direct(&(room("") + &lamp("_light=200") + &lamp("_light=200, targetname=a")));
    assert_near(lightmaps.colour(FLOOR, 32).x, level(2.0 * LAMP) - level(LAMP));
}

#[test]
fn a_texture_gives_the_same_light_from_each_kind_of_list() {
    // A texture that is in no WAD is grey.
    let wanted = level(500.0 * 0.7 * (128.0_f64 / 255.0).powf(1.76) * 0.2394);
    let texlights = entity("info_texlights", &pairs("origin=0 0 0, GLOW=255 255 255 500"));
    let surface = entity("light_surface", &pairs("origin=0 0 0, _tex=glow, _light=500"));
    for (file, text, more) in [
        ("lights.rad", "glow 255 255 255 500\n", ""),
        ("LIGHTS.RAD", "\u{feff}// lamps\r\n\r\nother 1\r\n\tGlow\t500 500\t5e2 // white", ""),
        ("a.rad", "// old Mac\r\"glow\" 500", ""),
        ("lights.rad", "glow 9", &texlights),
        ("lights.rad", "glow 9", &surface),
    ] {
        let folder = Folder::with("a.map", hall("glow", "", "") + more);
        folder.write(file, text);
        let lightmaps = folder.lightmaps_after(DIRECT);
        assert_near(lightmaps.at(FLOOR), wanted);
        assert_eq!(lightmaps.at([0.0, 0.0, 256.0]), 255.0);
    }
}

#[test]
fn a_bad_line_of_a_rad_file_and_a_missing_wad_are_named() {
    let folder = Folder::with("a.map", hall("glow", "", ""));
    folder.write("lights.rad", "glow 99\r\n\r\nbrick 1 2\r\nlamp 1 1 1 3OOO");
    folder
        .drova(DIRECT)
        .ends(0, &["[bad-value]: lights.rad:3:", "`brick` needs", "lights.rad:4: `lamp` needs"]);
    folder.drova("light a.bsp").ends(0, &["bounce light", "brick"]);
}

#[test]
fn light_bounces_by_default() {
    let roof = block([-256.0, -256.0, -128.0], [0.0, 256.0, -120.0], "brick");
    let folder = Folder::with("a.map", room(&roof) + &lamp("_light=500, origin=-99 0 0"));
    let shade = |line| folder.lightmaps_after(line).at(floor(-32.0, 0.0));
    assert!(shade(DIRECT) == 0.0 && shade("light a.bsp --bounce 1") + 1.0 < shade("light a.bsp"));
}

#[test]
fn an_entity_casts_a_shadow_only_if_it_is_opaque_and_may_have_light_of_its_own() {
    let table = block([-64.0, -64.0, -200.0], [64.0, 64.0, -192.0], "brick");
    let with = |keys, more: &str| {
        direct(
            &(room("")
                + &entity("func_wall", &(pairs(keys) + &table))
                + &lamp("_light=200")
                + more),
        )
    };
    for (keys, share) in
        [("", 1.0), ("zhlt_lightflags=2", 0.0), ("zhlt_lightflags=2, zhlt_customshadow=0.5", 0.5)]
    {
        assert_near(with(keys, "").at(FLOOR), level(LAMP * share));
    }
    assert_near(with("_minlight=0.25", "").at([0.0, 0.0, -200.0]), level(0.25 * 255.0 / 2.0));
    let above = entity("info_target", &pairs("targetname=above, origin=0 0 6"));
    assert_near(with("light_origin=above", &above).at([0.0, 0.0, -200.0]), level(LAMP));
}

#[test]
fn the_worlds_water_stops_light_and_an_entitys_does_not() {
    let pool = block([-256.0; 3], [256.0, 256.0, -200.0], "!water");
    for (map, light) in [(room(&pool), 0.0), (room("") + &entity("func_water", &pool), LAMP)] {
        assert_near(direct(&(map + &lamp("_light=200"))).at(FLOOR), level(light));
    }
}

#[test]
fn hlrad_takes_its_flags_and_the_textures_that_hlcsg_left_for_it() {
    let folder = Folder::with("a.map", hall("glow", "", "") + &lamp("_light=200"));
    folder.write("more.rad", "glow 0 0 500");
    folder.drova("as hlcsg a").succeeds();
    assert_eq!(folder.lightmaps_after("as hlvis a").at(FLOOR), 0.0);
    let colour = |flags| {
        folder
            .lightmaps_after(&format!("as qrad -threads 8 -bounce 0 a.bsp {flags}"))
            .colour(FLOOR, 0)
    };
    assert_near(colour("-extra").z, level(LAMP));
    assert_near(colour("-scale 1").z, level(LAMP / 2.0));
    assert_eq!(colour("-scale 9 -pre25"), DVec3::splat(188.0));
    assert!(colour("-lights more").z > level(LAMP) + 20.0);
    folder.drova("as hlrad -lights lost.rad a").ends(1, &["lost.rad"]);
    folder.drova("as hlrad -circus a").ends(1, &["-circus"]);
    folder.drova("as hlrad a").succeeds();
}

#[test]
fn an_entity_may_give_the_flags_of_hlrad() {
    let flags =
        entity("info_compile_parameters", &pairs("origin=0 0 0, ambient=0.25 0 0, smooth=0"));
    assert_near(direct(&(room("") + &flags)).at(FLOOR), level(32.0));
}

#[test]
fn a_wad_that_is_named_by_its_whole_path_gives_its_colours_to_the_light() {
    let mut art = wad(b"WAD3", &["glow"]);
    // A palette that is all red goes between the pixels and the directory.
    art.splice(392..392, [&[0, 1][..], &[255, 0, 0].repeat(256)].concat());
    for (at, number) in [(8, 1162_u32), (1166, 1150), (1170, 1150), (1174, 0x43)] {
        art[at..][..4].copy_from_slice(&number.to_le_bytes());
    }
    let elsewhere = Folder::with("art.wad", art);
    let folder = Folder::with(
        "a.map",
        hall("glow", &format!("wad={}", elsewhere.path("art.wad").display()), ""),
    );
    folder.write("a.rad", "glow 200");
    let colour = folder.lightmaps_after(DIRECT).colour(FLOOR, 0);
    assert!(colour.abs_diff_eq(DVec3::X * level(200.0 * 0.7 * 0.2394), 3.0), "{colour}");
}

#[test]
fn too_many_pages_of_lightmaps_are_named_with_the_texture_that_takes_most() {
    let map = hall("fine", "", "").replace("fine 0 0 0 1 1", "fine 0 0 0 0.03 0.03");
    let run = Folder::with("a.map", map).drova("build a.map --target halflife --vis none");
    run.ends(0, &["pages of lightmaps", "`fine` takes 99% of AllocBlock", ", 256; a larger scale"]);
}

#[test]
fn a_key_that_is_not_obeyed_is_named_with_its_entity() {
    let model = entity("cycler", &pairs("origin=0 0 0, zhlt_studioshadow=1"));
    let folder = Folder::with("a.map", room("") + &model + &lamp("_light=200"));
    folder.drova(DIRECT).ends(0, &["[unknown-key]", "entity 2", "zhlt_studioshadow"]);
}
