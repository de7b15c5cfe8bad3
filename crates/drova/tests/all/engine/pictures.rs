//! Small brush maps, drawn and walked.

use drova::DVec3;
use drova::quake::{Contents, Level};
use drova::render::{Camera, Method, Options};
use drova::scene::{Light, Material, Scene, Skin, Texture, Walker};

use super::{SIZE, compile, disagreement, draw, middle_pixel, ramble};
use crate::program::Folder;
use crate::quake::sketch::{block, entity, room, slab};

fn level(map: &str) -> Level {
    compile(map.as_bytes(), &|_| Err(std::io::ErrorKind::NotFound.into()))
}

/// Every material takes the colour that `texel` gives for its place, unlit.
fn painted(map: &str, texel: impl Fn(usize) -> u32) -> Scene {
    let mut scene = level(map).scene(&Default::default()).unwrap();
    scene.textures = (0..scene.textures.len())
        .map(|at| Texture::new([1; 2], vec![texel(at)]).unwrap())
        .collect();
    for material in &mut scene.materials {
        if let Material::Textured(skin) = material {
            skin.light = Light::Full;
        }
    }
    scene
}

fn pane(class: &str, keys: &str) -> String {
    room("")
        + &entity(
            class,
            &(keys.to_owned() + &block([100.0, -50.0, -50.0], [108.0, 50.0, 50.0], "pane")),
        )
}

fn clutter() -> String {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut spread = |reach: f64| DVec3::from([(); 3].map(|()| (rng.f64() * 2.0 - 1.0) * reach));
    let [walls, door, glass] = [(); 3].map(|()| {
        let one = |_| {
            let (centre, out) = (spread(130.0) + 40.0, spread(1.0).normalize());
            let (u, v) = out.any_orthonormal_pair();
            slab(centre, [out * 8.0, u * 80.0, v * 80.0], "brick")
        };
        (0..5).map(one).collect::<String>()
    });
    room(&walls)
        + &entity("func_door", &door)
        + &entity("func_wall", &("\"alpha\" \"0.5\"".to_owned() + &glass))
}

#[test]
fn every_method_draws_doors_and_glass_among_walls_as_a_depth_buffer_does() {
    let (scene, mut rng) =
        (level(&clutter()).scene(&Default::default()).unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..40 {
        // Some eyes are in solid, or outside.
        let eye = DVec3::from([(); 3].map(|()| rng.f64() * 560.0 - 280.0));
        let camera = Camera::new(eye, rng.f64() * 360.0, rng.f64() * 160.0 - 80.0);
        assert!(
            [Method::Spans, Method::Painter]
                .iter()
                .all(|&method| disagreement(&scene, &camera, method) < 0.001),
            "{camera:?}"
        );
    }
}

#[test]
fn spans_write_each_pixel_once_and_sets_spare_the_painter_what_is_hidden() {
    let wall = block([0.0, -256.0, -256.0], [16.0, 256.0, 256.0], "brick");
    let scene = level(&(room(&wall) + &entity("light", "\"origin\" \"99 0 0\"")))
        .scene(&Default::default())
        .unwrap();
    let (camera, mut options) = (Camera::new(DVec3::X * -99.0, 5.0, 5.0), Options::default());
    let screen = (SIZE[0] * SIZE[1]) as usize;
    assert_eq!(draw(&scene, &camera, &options).1.pixels_written, screen);
    options.method = Method::Painter;
    assert_eq!(draw(&scene, &camera, &options).1.pixels_written, screen);
    options.no_pvs = true;
    assert!(draw(&scene, &camera, &options).1.pixels_written > screen * 3 / 2);
}

#[test]
fn each_pixel_has_the_texel_and_the_light_that_its_ray_meets() {
    let mut scene = level(&room("")).scene(&Default::default()).unwrap();
    let texel = |x: u32, y: u32| Texture::SOLID | (x * 40) << 16 | (y * 50) << 8 | 0x80;
    scene.textures =
        vec![Texture::new([6, 5], (0..30).map(|at| texel(at % 6, at / 6)).collect()).unwrap()];
    // Blue fades from full to none across the wall, and the other channels are left as they are.
    scene.luxels = vec![0x80_8080, 0x80_8000];
    let axes = [[0.0, 1.0 / 32.0, 0.0, 8.0].into(), [0.0, 0.0, -1.0 / 32.0, 0.0].into()];
    scene.materials.fill(Material::Textured(Skin::new(
        0,
        axes,
        Light::Baked { offset: 0, extent: [(0, 2), (0, 1)] },
    )));
    let camera = Camera::new(DVec3::new(130.0, 3.0, 7.0), 12.0, 0.0);
    let (ahead, pixels) = (camera.ahead(), draw(&scene, &camera, &Options::default()).0);
    let is_wrong = |&(at, &pixel): &(u32, &u32)| {
        let [right, down] = [f64::from(at % SIZE[0]) - 164.5, f64::from(at / SIZE[0]) - 99.5]
            .map(|step| step / 165.0);
        let ray = ahead + ahead.cross(DVec3::Z) * right - DVec3::Z * down;
        let hit = camera.eye + ray * (256.0 - camera.eye.x) / ray.x;
        let (u, v) = (hit.y / 32.0 + 8.0, -hit.z / 32.0);
        let expected = texel(u.rem_euclid(6.0) as u32, v.rem_euclid(5.0) as u32);
        (pixel ^ expected) & 0xFFFF00 != 0
            || (f64::from(pixel & 0xFF) - 128.0 * (1.0 - u / 16.0)).abs() > 2.0
    };
    assert!((0..).zip(&pixels).filter(is_wrong).count() < 10);
}

#[test]
fn an_entity_is_solid_blended_added_holed_or_unseen_as_its_keys_and_texture_say() {
    let camera = Camera::new(DVec3::ZERO, 0.0, 0.0);
    let seen = |class, keys, kind: u32| {
        middle_pixel(
            &painted(&pane(class, keys), |at| [0xFF00_0040, kind | 0x80_0000][at.min(1)]),
            &camera,
        )
    };
    assert_eq!(seen("func_door", "", Texture::SOLID), 0x80_0000);
    assert_eq!(seen("func_door", "", Texture::HOLE), 0x40);
    assert_eq!(seen("trigger_once", "", Texture::SOLID), 0x40);
    assert_eq!(
        seen("func_wall", r#""rendermode" "2" "renderamt" "127.5""#, Texture::SOLID),
        0x40_0020
    );
    assert_eq!(
        seen("func_wall", r#""rendermode" "5" "renderamt" "255""#, Texture::SOLID),
        0x80_0040
    );
    assert_eq!(seen("func_wall", r#""rendermode" "2" "renderamt" "0""#, Texture::SOLID), 0x40);
}

#[test]
fn frozen_culling_draws_only_what_the_other_camera_saw_and_a_replay_stops_early() {
    let scene = painted(&room(""), |_| Texture::SOLID);
    let (camera, mut options) = (Camera::new(DVec3::X * 200.0, 0.0, 0.0), Options::default());
    options.frozen = Some(camera);
    let written =
        |yaw, options: &Options| draw(&scene, &Camera::new(camera.eye, yaw, 0.0), options).1;
    assert_eq!(
        [0.0, 180.0].map(|yaw| written(yaw, &options).pixels_written),
        [(SIZE[0] * SIZE[1]) as usize, 0]
    );
    (options.frozen, options.most_polygons) = (None, Some(2));
    assert_eq!(written(180.0, &options).polygons_drawn, 2);
}

#[test]
fn a_damaged_texture_gets_a_stand_in_and_one_warning() {
    let mut bytes = level(&room("")).to_bytes();
    let at = bytes.windows(6).position(|name| name == b"brick\0").unwrap();
    bytes[at + 16..][..8].fill(0xFF);
    let run = Folder::with("m.bsp", bytes).drova("render m.bsp -o a.png --size 64x64").succeeds();
    assert!(run.err.lines().count() == 1 && run.err.contains("brick"), "{}", run.err);
}

#[test]
fn a_walker_falls_climbs_steps_but_not_walls_and_slides_along_them() {
    let level = level(&room(
        &(block([0.0, -256.0, -256.0], [256.0, 256.0, -240.0], "step")
            + &block([128.0, -256.0, -256.0], [256.0, 256.0, -200.0], "wall")),
    ));
    let (hull, mut walker) = (level.hull(0, 1).unwrap(), Walker::new(DVec3::splat(-180.0), 18.0));
    (0..200).for_each(|_| {
        walker.advance(DVec3::new(5.0, 1.0, 0.0), false, 0.02, &|from, to| hull.trace(from, to))
    });
    assert!(
        walker.is_standing() && walker.position.abs_diff_eq(DVec3::new(112.0, 20.0, -216.0), 0.5),
        "{walker:?}"
    );
}

#[test]
fn a_ramble_among_slopes_never_enters_solid_or_sticks() {
    let level = level(&clutter());
    let hull = level.hull(0, 1).unwrap();
    ramble(
        Walker::new(DVec3::splat(-180.0), 18.0),
        100,
        &|from, to| hull.trace(from, to),
        |_, at| hull.contents_at(at) != Contents::Solid,
    );
}
