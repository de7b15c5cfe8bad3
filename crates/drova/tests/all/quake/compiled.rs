//! Compiled Quake and Half-Life levels, written here byte by byte.

use drova::DVec3;
use drova::quake::{Contents, Level};
use drova::render::{Camera, Renderer};
use drova_geom::IVec3;

use crate::program::Folder;

const VERSIONS: [[u8; 4]; 3] = [[29, 0, 0, 0], *b"BSP2", [30, 0, 0, 0]];

fn words(numbers: impl IntoIterator<Item = i32>, size: usize) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| number.to_le_bytes().into_iter().take(size)).collect()
}

fn floats(numbers: impl IntoIterator<Item = i32>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as f32).to_le_bytes()).collect()
}

/// A room from -64 to 64 each way with sky above, whose clipping hulls reach to 48.
fn room(version: [u8; 4]) -> Vec<u8> {
    let size = if version == *b"BSP2" { 4 } else { 2 };
    let mut lumps: [Vec<u8>; 15] = Default::default();
    let [
        entities,
        planes,
        textures,
        vertices,
        _,
        nodes,
        texinfo,
        faces,
        _,
        clipnodes,
        leaves,
        _,
        edges,
        surfedges,
        models,
    ] = &mut lumps;
    entities.extend(b"{\n\"classname\" \"worldspawn\"\n\"message\" \"{\xff\"\n}\n{\r\n\"classname\" \"info_player_start\" \"origin\" \"8 0 -4e1\" \"angle\" \"90\"}\0");
    textures
        .extend([&words([2, -1, 12], 4)[..], b"SKY4\0\0\0\0\0\0\0\0\0\0\0\0", &[0; 24]].concat());
    edges.extend(words([0, 0], size));
    for wall in 0..6 {
        let sign = 1 - 2 * (wall % 2);
        let [out, u, v] = [0, 1, 2]
            .map(|next| IVec3::AXES[(wall as usize / 2 + next) % 3] * [sign, sign, 1][next]);
        for reach in [64, 48] {
            planes.extend(floats((out * sign).to_array().into_iter().chain([reach * sign, 0])));
        }
        vertices.extend(floats(
            [-u - v, u - v, u + v, v - u]
                .into_iter()
                .flat_map(|corner| ((out + corner) * 64).to_array()),
        ));
        edges.extend(words((0..4).flat_map(|at| [(at + 1) % 4, at]).map(|at| 4 * wall + at), size));
        surfedges.extend(words((1..=4).map(|at| -4 * wall - at), 4));
        faces.extend(
            [
                words([2 * wall, 1 - wall % 2], size),
                words([4 * wall], 4),
                words([4, i32::from(wall == 4)], size),
                vec![0xFF; 8],
            ]
            .concat(),
        );
        let children = |solid, open| {
            words(
                [solid, if wall < 5 { wall + 1 } else { open }]
                    .into_iter()
                    .cycle()
                    .skip(wall as usize % 2)
                    .take(2),
                size,
            )
        };
        nodes.extend(
            [words([2 * wall], 4), children(-1, -2), vec![0; 6 * size], words([wall, 1], size)]
                .concat(),
        );
        clipnodes.extend([words([2 * wall + 1], 4), children(-2, -1)].concat());
    }
    for (texture, contents) in [(0, -2), (1, -3)] {
        texinfo.extend([vec![0; 32], words([texture, 0], 4)].concat());
        leaves.extend([words([contents, -1], 4), vec![0; 8 * size + 4]].concat());
    }
    models.extend([vec![0; 36], words([0, 0, 0, 0, 1, 0, 6], 4)].concat());
    let mut end = 124;
    let directory = lumps.iter().flat_map(|lump| {
        end += lump.len() as i32;
        [end - lump.len() as i32, lump.len() as i32]
    });
    [&version[..], &words(directory, 4), &lumps.concat()].concat()
}

#[test]
fn each_format_becomes_the_same_room_with_its_faces_turned_inwards() {
    for version in VERSIONS {
        let scene = Level::read(&room(version)).unwrap().scene(&Default::default()).unwrap();
        assert_eq!((scene.tree.pieces().len(), scene.tree.validate(0.0)), (6, Ok(())));
        let start = scene.start.unwrap();
        assert_eq!((start.eye.truncate().to_array(), start.yaw), ([8.0, 0.0], 90.0));
        for direction in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let hit = scene.tree.first_hit(DVec3::ZERO, direction).unwrap();
            assert_eq!((hit.distance, hit.piece.plane().normal), (64.0, -direction));
            assert_eq!(
                scene.materials[hit.piece.surface().material as usize]
                    == drova::scene::Material::Sky,
                direction == DVec3::Z
            );
        }
    }
}

#[test]
fn a_move_stops_where_it_first_leaves_the_box_of_its_hull() {
    let mut rng = fastrand::Rng::with_seed(12);
    for version in VERSIONS {
        let level = Level::read(&room(version)).unwrap();
        assert_eq!(level.hull(0, 3).is_some(), version[0] == 30);
        for (hull, reach, inside) in [(0, 64.0, Contents::Water), (1, 48.0, Contents::Empty)] {
            let hull = level.hull(0, hull).unwrap();
            for _ in 0..500 {
                // On a coarse grid, so that many moves end on a wall or pass through an edge.
                let [from, to] =
                    [(); 2].map(|()| {
                        DVec3::from([(); 3].map(|()| {
                            f64::from(rng.i32(-5..=4) * 16) + 8.0 * f64::from(rng.bool())
                        }))
                    });
                let is_open = |at: DVec3| at.max_element() < reach && at.min_element() >= -reach;
                assert_eq!(
                    hull.contents_at(from),
                    if is_open(from) { inside } else { Contents::Solid }
                );
                match hull.trace(from, to) {
                    None => assert!(is_open(from) && is_open(to)),
                    Some(impact) if !is_open(from) => {
                        assert_eq!((impact.fraction, impact.normal), (0.0, None))
                    }
                    Some(impact) => {
                        let stop = from.lerp(to, impact.fraction);
                        assert!(!is_open(to) && stop.abs().max_element() < reach + 1e-9);
                        assert!((stop.dot(impact.normal.unwrap()) + reach).abs() < 1e-9);
                    }
                }
            }
        }
    }
}

#[test]
fn a_blue_shift_level_opens_and_is_written_back_for_its_own_engine() {
    let swapped = |mut bytes: Vec<u8>| {
        bytes[4..20].rotate_left(8);
        bytes
    };
    let rewritten = |bytes: &[u8]| Level::read(bytes).unwrap().to_bytes();
    let plain = room(VERSIONS[2]);
    assert!(rewritten(&swapped(plain.clone())) == swapped(rewritten(&plain)));
}

#[test]
fn info_gives_the_limits_of_the_format_or_of_a_target() {
    let folder = Folder::with("room.BSP", room(*b"BSP2"));
    let most_clipnodes = |flags| {
        folder.json(&format!("info room.BSP {flags}"))["levels"][0]["limits"][7]["max"].take()
    };
    assert_eq!(
        ["", "--target quake", "--target halflife"].map(most_clipnodes),
        [i32::MAX, 65520, 32767]
    );
    folder.drova("info room.BSP --target boom").ends(2, &["another kind"]);
    assert_eq!(folder.json("render room.BSP -o a.png --size 32x32")["pixels_written"], 1024.0);
}

#[test]
fn damage_is_named_and_never_makes_a_panic_or_a_loop() {
    let good = room(VERSIONS[0]);
    Folder::with("a.bsp", &good[..good.len() - 1])
        .drova("info a.bsp")
        .ends(2, &["a.bsp", "models lump"]);
    Folder::with("a.bsp", [&b"IBSP"[..], &good].concat())
        .drova("info a.bsp")
        .ends(2, &["not a Quake"]);
    let (mut renderer, mut refused) = (Renderer::new(8, 8).unwrap(), 0);
    for (at, byte) in (0..good.len()).flat_map(|at| [0, 1, 0x7F, 0xFF].map(|byte| (at, byte))) {
        let Ok(level) = Level::read(&[&good[..at], &[byte], &good[at + 1..]].concat()) else {
            refused += 1;
            continue;
        };
        let scene = level.scene(&Default::default()).unwrap();
        renderer.draw(&scene, &Camera::at_start(&scene), &Default::default()).unwrap();
        (0..4)
            .filter_map(|hull| level.hull(0, hull))
            .for_each(|hull| _ = hull.trace(DVec3::ZERO, DVec3::splat(99.0)));
    }
    assert!(refused > 500, "{refused}");
}
