//! What is read, and that nothing private is written.

use std::process::Command;

use base64::prelude::*;

use super::textured_mesh;
use crate::program::{Folder, Run};
use crate::quake::sketch::room;

fn from_model_folder(folder: &Folder, line: &str) -> Run {
    let mut drova = Command::new(env!("CARGO_BIN_EXE_drova"));
    Run::of(drova.args(line.split(' ')).current_dir(folder.path("model")))
}

#[test]
fn a_mesh_reads_only_under_its_folder_the_working_folder_and_the_texture_path() {
    let folder = textured_mesh("../art/skin.png");
    for line in ["build a.obj", "info a.obj", "render a.obj -o b.png", "explain a.obj -o a.html"] {
        from_model_folder(&folder, line).ends(2, &["../art/skin.png", "--texture-path"]);
        let run = from_model_folder(&folder, &format!("{line} --texture-path ../art")).succeeds();
        assert_eq!(run.err, "", "{line}");
    }
    assert_eq!(folder.drova("render model/a.obj -o b.png").succeeds().err, "");

    let absolute = folder.path("art/skin.png");
    folder.write("model/a.mtl", format!("newmtl a\nmap_Kd {}\n", absolute.display()));
    from_model_folder(&folder, "build a.obj").ends(2, &["skin.png", "--texture-path"]);
    std::fs::copy(absolute, folder.path("model/skin.png")).unwrap();
    assert_eq!(from_model_folder(&folder, "render a.obj -o b.png").succeeds().err, "");
}

#[test]
fn a_gltf_buffer_outside_the_folder_is_not_read() {
    let folder = textured_mesh("");
    let corners = [0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    folder.write("art/a.bin", corners.map(f32::to_le_bytes).concat());
    let gltf = serde_json::json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "../art/a.bin", "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
            "min": [0, 0, 0], "max": [1, 1, 0] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "nodes": [{ "mesh": 0 }],
        "scenes": [{ "nodes": [0] }],
    });
    folder.write("model/a.gltf", gltf.to_string());
    from_model_folder(&folder, "build a.gltf").ends(2, &["../art/a.bin", "--texture-path"]);
    folder.drova("build model/a.gltf").succeeds();
}

#[cfg(unix)]
#[test]
fn a_link_does_not_lead_a_mesh_out_of_its_folder() {
    let folder = textured_mesh("skin.png");
    std::os::unix::fs::symlink("../art/skin.png", folder.path("model/skin.png")).unwrap();
    from_model_folder(&folder, "build a.obj").ends(2, &["skin.png", "--texture-path"]);
}

#[test]
fn one_image_beside_a_mesh_does_not_stand_for_two_that_it_names() {
    let folder = textured_mesh("red/skin.png\nnewmtl b\nmap_Kd blue/skin.png");
    std::fs::rename(folder.path("art/skin.png"), folder.path("model/skin.png")).unwrap();
    let second = b"usemtl b\nv 1 1 0\nf 2/1 4/2 3/3\n";
    folder.write("model/a.obj", [&folder.read("model/a.obj")[..], second].concat());
    folder.drova("build model/a.obj").ends(0, &["missing-texture", "skin.png"]);
}

#[test]
fn folders_and_files_are_found_in_any_letter_case() {
    let folder = textured_mesh("..\\ART\\Skin.PNG");
    assert_eq!(folder.drova("render model/a.obj -o b.png").succeeds().err, "");
}

#[test]
fn a_page_names_its_level_without_the_folder() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("secret-project")).unwrap();
    folder.write("secret-project/a.map", room(""));
    let mut drova = Command::new(env!("CARGO_BIN_EXE_drova"));
    drova.arg("explain").arg(folder.path("secret-project/a.map")).args(["-o", "a.html"]);
    folder.run(&mut drova).ends(0, &["secret-project", "missing-texture"]);
    let page = String::from_utf8(folder.read("a.html")).unwrap();
    let packed = page.split("text/plain\">").nth(1).unwrap().split_whitespace().next().unwrap();
    let packed = BASE64_STANDARD.decode(packed).unwrap();
    let level = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap();
    assert!(level.contains("\"a.map\"") && !(level + &page).contains("secret-project"));
}

#[cfg(unix)]
#[test]
fn a_control_character_in_a_name_never_reaches_the_terminal() {
    let folder = Folder::with("a\x1b[2J\u{9b}.map", room(""));
    for line in ["build NAME.map", "info NAME.bsp", "info NAME.bsp --json", "info a.bsp NAME"] {
        let run = folder.drova(&line.replace("NAME", "a\x1b[2J\u{9b}"));
        assert!(!(run.out + &run.err).contains(['\x1b', '\u{9b}']), "{line}");
    }
    assert!(folder.path("a\x1b[2J\u{9b}.bsp").exists());
}
