//! A compile with a cache gives what a fresh one does.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use drova::quake::{self, Assets, Compiled, LightOptions, Options};
use drova::{DVec3, Progress};
use drova_quake::Cache;

use super::sketch::{block, entity, keys, room};

fn compile(map: &str, options: &Options, progress: Progress<'_>) -> Compiled {
    quake::compile(map.as_bytes(), Assets::default().resolver, options, progress).unwrap()
}

/// The lit level and its warnings, or its leak.
fn outcome(map: &str, cache: Option<&Cache>) -> Result<(Vec<u8>, String), String> {
    let mut options = Options::default();
    (options.cache, options.light) = (cache.cloned(), Some(LightOptions::default()));
    let Compiled { level, portals, warnings, .. } = compile(map, &options, Progress::default());
    portals.map(|_| (level.to_bytes(), format!("{warnings:?}"))).map_err(|leak| leak.to_string())
}

/// A room with a shut closet at one end and, in one corner, a hollow that detail closes in.
fn house(lights: &[DVec3]) -> String {
    let closet = block([96.0, -256.0, -256.0], [160.0, 256.0, 256.0], "brick");
    let hollow = block([-256.0, 64.0, -256.0], [-64.0, 96.0, 256.0], "brick")
        + &block([-96.0, 64.0, -256.0], [-64.0, 256.0, 256.0], "brick");
    let light =
        |DVec3 { x, y, z }: &DVec3| entity("light", &keys(&[("origin", &format!("{x} {y} {z}"))]));
    room(&closet) + &String::from_iter(lights.iter().map(light)) + &entity("func_detail", &hollow)
}

#[test]
fn lights_that_come_and_go_in_rooms_hollows_walls_and_the_void_give_the_bytes_of_a_fresh_build() {
    let (mut rng, cache, mut lights) = (fastrand::Rng::with_seed(1), Cache::default(), Vec::new());
    let mut leaks = 0;
    for _ in 0..60 {
        // On this grid, many are on a wall or at its corner.
        let place = DVec3::from([(); 3].map(|()| f64::from(rng.i32(-9..=8) * 32)));
        if lights.len() > 2 || rng.bool() {
            lights.drain(..lights.len().min(1));
        }
        lights.extend((rng.u8(..4) > 0).then_some(place));
        let (kept, fresh) =
            (outcome(&house(&lights), Some(&cache)), outcome(&house(&lights), None));
        assert!(kept == fresh, "with lights at {lights:?}");
        leaks += usize::from(fresh.is_err());
    }
    assert!((1..40).contains(&leaks), "{leaks}");
}

#[test]
fn a_room_behind_sky_is_filled_and_a_player_on_an_outer_face_leaks_as_in_a_fresh_build() {
    let at = |class, origin| entity(class, &keys(&[("origin", origin)]));
    let split = room(&block([96.0, -256.0, -256.0], [160.0, 256.0, 256.0], "sky1"));
    let edits = [
        [at("light", "200 0 0"), String::new()],
        [at("info_null", "0 0 272"), at("info_player_coop", "0 0 272")],
    ];
    for [before, after] in edits.map(|edit| edit.map(|entity| split.clone() + &entity)) {
        let cache = Cache::default();
        outcome(&before, Some(&cache)).unwrap();
        assert!(outcome(&after, Some(&cache)) == outcome(&after, None));
    }
}

#[test]
fn moving_a_light_keeps_the_tree_and_the_vis_unless_it_opens_a_room() {
    let (mut options, cache) = (Options::default(), Cache::default());
    outcome(&house(&[DVec3::ZERO]), Some(&cache)).unwrap();
    (options.vis, options.cache) = (None, Some(cache));
    let is_kept = |x: f64| {
        // With no vis and no light, only the trees report progress.
        let has_trees = AtomicBool::new(false);
        let listener = |_| has_trees.store(true, Relaxed);
        let level = compile(&house(&[DVec3::X * x]), &options, Progress::new(&listener)).level;
        [!has_trees.into_inner(), level.survey().is_some()]
    };
    assert_eq!([40.0, 128.0, 200.0].map(is_kept), [[true; 2], [true; 2], [false; 2]]);
}
