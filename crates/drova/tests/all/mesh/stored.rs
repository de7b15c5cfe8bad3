//! The `.drova` file.

use drova::DVec3;
use drova::mesh::Model;
use drova::scene::{Blend, Material, Texture};

use super::compile;
use super::shapes::{block, tilted};
use crate::program::Folder;

fn crossed_blocks() -> String {
    block(DVec3::ZERO, tilted()) + "usemtl glass\n" + &block(DVec3::ONE, DVec3::AXES)
}

fn bytes(model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_stored_tree_comes_back_whole() {
    let model = compile(&crossed_blocks());
    assert_eq!(Model::read(&bytes(&model)).unwrap(), model);
}

#[test]
fn render_and_info_use_the_stored_tree() {
    let folder = Folder::with("in.obj", crossed_blocks());
    let built = folder.json("build in.obj --optimize input-order")["levels"].take();
    assert_eq!(folder.json("info in.drova")["levels"], built);
    assert_ne!(folder.json("info in.obj")["levels"], built);
    folder.drova("render in.drova -o a.png").succeeds();
    folder.drova("render in.obj -o b.png").succeeds();
    assert!(folder.read("a.png") == folder.read("b.png"));
}

#[test]
fn a_file_of_format_version_1_opens() {
    let model = Model::read(include_bytes!("crossed-blocks-v1.drova")).unwrap();
    let scene = model.scene();
    assert_eq!((model.polygons(), scene.tree.validate(1e-5)), (12, Ok(())));
    let hit = scene.tree.first_hit(DVec3::new(1.5, 1.5, 9.0), -DVec3::Z).unwrap();
    assert_eq!((hit.distance, hit.piece.surface().source), (7.0, 10));
    assert_eq!(
        scene.materials[hit.piece.surface().material as usize],
        drova::scene::Material::Translucent([1.0; 3], 0.5)
    );
}

/// The corners of each piece, by the number of its polygon, and its material.
fn pieces(model: &Model) -> Vec<(u32, Vec<[f64; 3]>, Material)> {
    let scene = model.scene();
    let pieces = scene.tree.pieces().iter().map(|piece| {
        let corners = piece.corners().iter().map(|at| at.to_array()).collect();
        (piece.surface().source, corners, scene.materials[piece.surface().material as usize])
    });
    let mut pieces: Vec<_> = pieces.collect();
    pieces.sort_by_key(|piece| piece.0);
    pieces
}

const FLOOR: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 2.0, 0.0], [0.0, 2.0, 0.0]];
const WALL: [[f64; 3]; 3] = [[0.0, 0.0, 1.0], [0.0, 2.0, 1.0], [0.0, 0.0, 3.0]];

/// Release 0.1.0 made it of a red `FLOOR` and a half-clear blue `WALL`.
#[test]
fn a_released_file_of_version_1_opens_whole() {
    let file = include_bytes!("corner-v1.drova");
    let floor = (0, FLOOR.into(), Material::Matte([1.0, 0.0, 0.0]));
    let wall = (1, WALL.into(), Material::Translucent([0.0, 0.0, 1.0], 0.5));
    assert_eq!((file[8], pieces(&Model::read(file).unwrap())), (1, vec![floor, wall]));
}

/// The same, with an image of red and green over blue and a hole on the floor, and a missing one on the wall.
#[test]
fn a_released_file_of_version_2_opens_whole() {
    let file = include_bytes!("corner-v2.drova");
    let model = Model::read(file).unwrap();
    let [(0, floor, Material::Textured(tiles)), (1, wall, Material::Textured(glass))] =
        &pieces(&model)[..]
    else {
        panic!("{:?}", pieces(&model))
    };
    assert_eq!((file[8], &floor[..], &wall[..]), (2, &FLOOR[..], &WALL[..]));
    assert_eq!((tiles.blend, glass.blend), (Blend::Solid, Blend::Translucent(0.5)));
    let scene = model.scene();
    let texels = [0xFFFF_0000, 0xFF00_FF00, 0xFF00_00FF, Texture::HOLE];
    assert!(Some(&scene.textures[tiles.texture]) == Texture::new([2, 2], texels.into()).as_ref());
    let texel_at =
        |x, y| tiles.axes.map(|axis| axis.dot(drova::DVec4::new(x, y, 0.0, 1.0)).floor());
    assert_eq!([texel_at(1.0, 1.5), texel_at(3.0, 0.5)], [[0.0, 0.0], [1.0, 1.0]]);
    assert_eq!(scene.missing_textures, ["gone.png"]);
    assert_eq!(scene.textures[glass.texture].size(), [64, 64]);
}

#[test]
fn any_changed_or_missing_byte_is_refused() {
    let good = bytes(&compile(&crossed_blocks()));
    for at in 0..good.len() {
        assert!(Model::read(&good[..at]).is_err());
        for flip in [1, 0x80] {
            let mut bad = good.clone();
            bad[at] ^= flip;
            assert!(Model::read(&bad).is_err(), "{at}");
        }
    }
    let damaged = |at: usize| [&good[..at], &[0x7F], &good[at + 1..]].concat();
    Folder::with("a.drova", &good[..99]).drova("info a.drova").ends(2, &["a.drova", "cut short"]);
    Folder::with("a.drova", damaged(8)).drova("info a.drova").ends(2, &["version 127"]);
    Folder::with("a.drova", damaged(48 + 5 * 16 + 32))
        .drova("render a.drova -o a.png")
        .ends(2, &["damaged", "node "]);
}

#[test]
fn an_old_file_is_written_again_in_version_3() {
    for file in [&include_bytes!("corner-v1.drova")[..], include_bytes!("corner-v2.drova")] {
        let model = Model::read(file).unwrap();
        let new = bytes(&model);
        assert!(new[8] == 3 && Model::read(&new).unwrap() == model);
        assert!((0..file.len()).all(|end| Model::read(&file[..end]).is_err()));
    }
}

#[test]
fn a_small_file_that_stands_for_too_many_texels_is_refused() {
    let texture = [4096, 4096, 0];
    let words = [&[3, 0, 0, 0, 0, 0, 0, 33, 0, 0], texture.repeat(33).as_slice(), &[0]].concat();
    let words = words.into_iter().flat_map(u32::to_le_bytes);
    let file: Vec<_> = b"DROVA\r\n\x1a".iter().copied().chain(words).collect();
    assert!(Model::read(&file).unwrap_err().to_string().contains("texture 32 is beyond the limit"));
}
