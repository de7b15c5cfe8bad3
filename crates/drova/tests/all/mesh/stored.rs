//! The `.drova` file.

use drova::DVec3;
use drova::mesh::Model;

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
    Folder::with("a.drova", damaged(32 + 5 * 16 + 32))
        .drova("render a.drova -o a.png")
        .ends(2, &["damaged", "node "]);
}
