//! Compiled meshes that are wrong, though their checksums are right.

use drova::mesh::{self, Mesh};
use drova::{DVec3, Diagnostic};
use drova_formats::compiled::{Corner, Node, Tables};

use super::assert_caught;
use crate::mesh::shapes::{block, tile, tilted};

fn read(obj: &str) -> Mesh {
    Mesh::from_obj(obj.as_bytes(), &|_| Ok(Vec::new())).unwrap()
}

fn compile(obj: &str) -> Vec<u8> {
    let (model, mut file) =
        (read(obj).compile(&Default::default(), Default::default()), Vec::new());
    model.unwrap().write(&mut file).unwrap();
    file
}

fn damaged(damage: impl FnOnce(&mut [Node], &mut [Corner])) -> Vec<Diagnostic> {
    let (good, mut file) = (compile(&block(DVec3::ZERO, tilted())), Vec::new());
    let tables = Tables::read(&good).unwrap();
    let (mut nodes, mut corners) = (tables.nodes.to_vec(), tables.corners.to_vec());
    damage(&mut nodes, &mut corners);
    Tables { nodes: &nodes, corners: &corners, ..tables }.write(&mut file).unwrap();
    mesh::check(&file, None).unwrap()
}

#[test]
fn swapped_children_and_turned_pieces_are_found() {
    assert_eq!(damaged(|_, _| {}), []);
    assert_caught(&damaged(|nodes, _| nodes[0].children.reverse()), "wrong-side", "node 0");
    assert_caught(&damaged(|_, corners| corners[..4].reverse()), "bad-face", "wrong way round");
}

#[test]
fn pieces_must_make_up_the_polygons_of_the_source() {
    let square = |centre, half| tile(centre, DVec3::X * half, DVec3::Y * half);
    let against =
        |obj: String| mesh::check(&compile(&square(DVec3::ZERO, 1.0)), Some(&read(&obj))).unwrap();
    assert_eq!(against(square(DVec3::ZERO, 1.0)), []);
    assert_caught(&against(square(DVec3::ZERO, 1.01)), "hole", "polygon 1");
    assert_caught(&against(square(DVec3::Z / 100.0, 1.0)), "stray-face", "polygon 1");
    assert_caught(&against(square(DVec3::ZERO, 1.0).repeat(2)), "changed", "the source has 2");
}

#[test]
fn another_shape_with_the_same_box_and_area_is_found() {
    let points = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 0\nv 2 1 0\n";
    // The parallelograms share their middle too.
    for faces in [["1 2 4", "1 2 5"], ["1 2 6 5", "2 3 5 4"]] {
        let [built, meant] = faces.map(|face| format!("{points}f {face}\n"));
        let found = mesh::check(&compile(&built), Some(&read(&meant))).unwrap();
        assert_caught(&found, "hole", "another shape");
    }
}
