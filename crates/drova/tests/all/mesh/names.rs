//! Two names never become one, and the author's folders stay private.

use std::cell::RefCell;
use std::io;

use drova::mesh::Mesh;
use drova::scene::Material;

use super::{codes, gltf, looks};
use crate::program::Folder;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n";
const FACE: &str = "\nf 1/1 2/1 3/1\n";

/// Which of the defined materials a name finds. To find none must be a warning.
fn found(defined: &[&[u8]], used: &[u8]) -> Option<usize> {
    let material = |(at, name): (usize, &&[u8])| {
        [b"newmtl ", *name, format!("\nKd {at} 0 0\n").as_bytes()].concat()
    };
    let mtl: Vec<_> = defined.iter().enumerate().flat_map(material).collect();
    let obj = [TRIANGLE.as_bytes(), b"mtllib a.mtl\nusemtl ", used, FACE.as_bytes()].concat();
    let mesh = Mesh::from_obj(&obj, &|_| Ok(mtl.clone())).unwrap();
    let found =
        [0.0, 1.0].iter().position(|&red| looks(&mesh) == [Material::Matte([red, 0.0, 0.0])]);
    assert_eq!(found.is_none(), codes(&mesh) == ["missing-material"]);
    found
}

#[test]
fn materials_whose_names_differ_stay_apart() {
    let pairs: [[&[u8]; 2]; 6] = [
        [b"\xE4\xF3\xE1", b"\xE5\xEB\xFC"],
        [b"wall #c0ffee", b"wall #facade"],
        [b"wall", b"wall #b"],
        [b"wall # 1", b"wall # 2"],
        [b"Wall", b"wall"],
        [b"wall\xC2\xA0", b"wall"],
    ];
    for pair in pairs {
        assert_eq!(pair.map(|name| found(&pair, name)), [Some(0), Some(1)]);
    }
    assert_eq!(found(&[b"wall #c0ffee"], b"wall #facade"), None);
    assert_eq!(found(&[b"Wall", b"wall"], b"WALL"), None);
}

#[test]
fn a_comment_or_letter_case_does_not_hide_the_only_material_that_fits() {
    assert_eq!(found(&[b"Wall", b"wall"], b"Wall # the north one"), Some(0));
    assert_eq!(found(&[b"wall #shiny", b"floor"], b"WALL"), Some(0));
    assert_eq!(found(&[b"wall # shiny", b"floor"], b"wall # north"), Some(0));
    assert_eq!(found(&[b"wall #c0ffee", b"wall #facade"], b"Wall #C0FFEE # north"), Some(0));
}

#[test]
fn a_hash_may_be_part_of_a_file_name() {
    let asked = RefCell::new(Vec::new());
    let obj = format!("{TRIANGLE}mtllib set #b.mtl # mine\nusemtl a{FACE}");
    let resolver = |name: &str| {
        asked.borrow_mut().push(name.to_owned());
        Ok("newmtl a\nmap_Kd oak #dark.png #was elm.png".into())
    };
    Mesh::from_obj(obj.as_bytes(), &resolver).unwrap();
    asked.borrow_mut().dedup();
    assert_eq!(asked.into_inner(), ["set #b.mtl", "oak #dark.png"]);
}

/// All that leaves with a mesh: its file, and the warnings that a page holds.
fn shipped(mesh: &Mesh) -> (Vec<u8>, String) {
    let mut file = Vec::new();
    mesh.compile(&Default::default(), Default::default()).unwrap().write(&mut file).unwrap();
    (file, format!("{:?}", mesh.warnings()))
}

#[test]
fn what_is_shipped_does_not_depend_on_the_folders_of_the_author() {
    let from = |folder: &str| {
        let obj = format!("{TRIANGLE}mtllib {folder}a.mtl {folder}gone.mtl\nusemtl a{FACE}");
        let (mut document, buffer) = gltf::everything();
        document["images"][0]["uri"] = format!("{folder}oak.png").into();
        let resolver = |name: &str| match name {
            "a.bin" => Ok(buffer.clone()),
            _ if name.ends_with("a.mtl") => {
                Ok(format!("newmtl a\nd x\nmap_Kd {folder}oak.png").into())
            }
            _ => Err(io::Error::other(format!("{name} is gone"))),
        };
        let gltf = Mesh::from_gltf(document.to_string().as_bytes(), &resolver);
        [Mesh::from_obj(obj.as_bytes(), &resolver), gltf].map(|mesh| shipped(&mesh.unwrap()))
    };
    let bare = from("");
    assert!(bare.iter().all(|(_, warnings)| warnings.contains("oak.png")));
    for folder in
        ["/home/ann/lava/", "D:\\ann\\", "\\\\nas\\ann\\", "D:", "file:///D:/ann/", "../ann/"]
    {
        assert!(from(folder) == bare, "{folder}");
    }
}

#[test]
fn missing_images_of_one_name_stay_two_textures_and_are_named_once_by_a_run() {
    let folder =
        Folder::with("in.obj", format!("{TRIANGLE}mtllib a.mtl\nusemtl a{FACE}usemtl b{FACE}"));
    folder.write("a.mtl", "newmtl a\nmap_Kd hull/skin.png\nnewmtl b\nmap_Kd deck/skin.png");
    for command in ["build in.obj", "render in.obj -o a.png", "render in.drova -o a.png"] {
        assert_eq!(folder.drova(command).succeeds().err.matches("missing-texture").count(), 1);
    }
    let scene = drova::mesh::Model::read(&folder.read("in.drova")).unwrap().into_scene();
    assert_eq!(scene.missing_textures, ["skin.png"; 2]);
    assert!(scene.textures[0] != scene.textures[1]);
}
