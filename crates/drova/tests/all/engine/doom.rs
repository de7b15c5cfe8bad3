//! Doom's textures, from a WAD written here byte by byte.

use std::io::Cursor;

use drova::DVec3;
use drova::doom::Wad;
use drova::render::Camera;
use drova::scene::{Light, Material, Scene, Walker, sweep};

use super::middle_pixel;

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as i16).to_le_bytes()).collect()
}

fn name(text: &str) -> Vec<u8> {
    format!("{text:\0<8}").into()
}

fn wad(lumps: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let (mut data, mut directory) = (Vec::new(), Vec::new());
    for (own, bytes) in lumps {
        directory.extend(
            [words(&[12 + data.len() as i32, 0, bytes.len() as i32, 0]), name(own)].concat(),
        );
        data.extend(bytes);
    }
    [b"PWAD".into(), words(&[lumps.len() as i32, 0, 12 + data.len() as i32, 0]), data, directory]
        .concat()
}

/// Two rooms side by side, from floor 0 to ceiling 100 and from 20 to `lintel`. The texture is 2 by 48;
/// its first column has each row's number for its blue, and its second is a hole.
fn level(flags: i32, lintel: i32, middle: &str) -> Vec<u8> {
    let side = |middle, sector| {
        [words(&[0, 3]), name("ramp"), name("ramp"), name(middle), words(&[sector])].concat()
    };
    let sector = |floor, ceiling| {
        [words(&[floor, ceiling]), name("GROUND"), name("GROUND"), words(&[255, 0, 0])].concat()
    };
    let mut lines: Vec<_> = [0, 0, 1, 1, 1, 0]
        .into_iter()
        .zip(0..)
        .flat_map(|(side, at)| words(&[at, (at + 1) % 6, flags, 0, 0, side, -1]))
        .collect();
    lines.extend(words(&[2, 5, flags | 4, 1, 0, 2, 3]));
    let patch =
        [words(&[1, 48, 0, 0, 12, 0]), vec![0, 48, 0], (0..48).collect(), vec![0, 255]].concat();
    wad(&[
        ("MAP01", Vec::new()),
        ("THINGS", Vec::new()),
        ("LINEDEFS", lines),
        ("SIDEDEFS", [side("ramp", 0), side("ramp", 1), side(middle, 0), side("-", 1)].concat()),
        ("VERTEXES", words(&[-64, -64, -64, 64, 64, 64, 192, 64, 192, -64, 64, -64])),
        ("SECTORS", [sector(0, 100), sector(20, lintel)].concat()),
        ("PLAYPAL", (0..=255).flat_map(|blue| [9, 0, blue]).collect()),
        ("PNAMES", [words(&[1, 0]), name("patch")].concat()),
        (
            "TEXTURE1",
            [words(&[1, 0, 8, 0]), name("RAMP"), words(&[0, 0, 2, 48, 0, 0, 1, 0, 0, 0, 0, 0])]
                .concat(),
        ),
        ("PATCH", patch),
        ("F_START", Vec::new()),
        ("GROUND", (0..4096).map(|at| (at / 64) as u8).collect()),
        ("F_END", Vec::new()),
    ])
}

fn scene(bytes: &[u8]) -> Scene {
    let mut scene =
        Wad::open(Cursor::new(bytes)).unwrap().map_at(0).unwrap().scene(&[bytes]).unwrap();
    assert!(scene.missing_textures.is_empty());
    for material in &mut scene.materials {
        if let Material::Textured(skin) = material {
            skin.light = Light::Full;
        }
    }
    scene
}

#[test]
fn walls_are_pegged_and_offset_as_in_doom() {
    let rows = |flags| {
        let scene = scene(&level(flags, 70, "ramp"));
        let row = |x: f64, z, yaw| {
            middle_pixel(&scene, &Camera::new(DVec3::new(x, -0.5 * x.signum() + 2.0, z), yaw, 0.0))
                & 0xFF
        };
        // A plain wall, and the lower, middle and upper parts of the opening.
        [row(-60.0, 90.5, 180.0), row(60.0, 10.5, 0.0), row(60.0, 50.5, 0.0), row(60.0, 90.5, 0.0)]
    };
    assert_eq!(rows(0), [12, 12, 22, 30]);
    assert_eq!(rows(8 | 16), [8, 44, 20, 12]);
}

#[test]
fn a_middle_texture_is_seen_through_its_holes_and_a_flat_runs_south() {
    let scene = scene(&level(0, 70, "ramp"));
    let seen = |y| middle_pixel(&scene, &Camera::new(DVec3::new(60.0, y, 50.5), 0.0, 0.0));
    assert!(seen(1.5) == 0x09_0016 && seen(0.5) != 0x09_0016);
    assert_eq!(
        middle_pixel(&scene, &Camera::new(DVec3::new(0.0, -10.5, 4.0), 0.0, -89.0)),
        0x09_000A
    );
}

#[test]
fn a_walker_steps_up_through_a_shut_door_and_stops_at_the_wall() {
    let obstacles =
        Wad::open(Cursor::new(level(0, 20, "-"))).unwrap().map_at(0).unwrap().obstacles().unwrap();
    let (half, mut walker) = (DVec3::new(16.0, 16.0, 28.0), Walker::new(DVec3::Z * 28.0, 24.0));
    (0..99).for_each(|_| {
        walker.advance(DVec3::new(5.0, 2.0, 0.0), false, 0.02, &|from, to| {
            sweep(&obstacles, half, from, to)
        })
    });
    assert!(walker.position.abs_diff_eq(DVec3::new(176.0, 48.0, 48.0), 0.5), "{walker:?}");
}

#[test]
fn a_walker_rises_out_of_a_floor_and_does_not_fall_for_ever_outside() {
    let obstacles =
        Wad::open(Cursor::new(level(0, 20, "-"))).unwrap().map_at(0).unwrap().obstacles().unwrap();
    let height = |x, z| {
        let (half, mut walker) =
            (DVec3::new(16.0, 16.0, 28.0), Walker::new(DVec3::new(x, 0.0, z), 24.0));
        for _ in 0..50 {
            walker.advance(DVec3::ZERO, false, 0.02, &|from, to| sweep(&obstacles, half, from, to));
        }
        walker.position.z.round()
    };
    assert_eq!([height(0.0, 20.0), height(0.0, -4.0), height(3000.0, 9.0)], [28.0, 28.0, 9.0]);
}
