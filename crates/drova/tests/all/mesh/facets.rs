//! STL and PLY files.

use std::io;

use drova::mesh::{Error, Mesh};
use drova::scene::Material;
use drova::{DVec3, Diagnostic};

use super::textures::{quarters, seen};
use super::{codes, looks};
use crate::program::Folder;

const TRIANGLES: [[[f32; 3]; 3]; 2] =
    [[[-1., -1., 0.], [1., -1., 0.], [1., 1., 0.]], [[-1., -1., 0.], [1., 1., 0.], [-1., 1., 0.]]];

pub fn text_stl() -> String {
    let facet = |corners: [[f32; 3]; 3]| {
        let corners = corners.map(|[x, y, z]| format!("   vertex {x:e} {y:e} {z:e}\n")).concat();
        format!(" facet normal 0 0 1\n  outer loop\n{corners}  endloop\n endfacet\n")
    };
    format!("solid my part\n{}endsolid my part\n", TRIANGLES.map(facet).concat())
}

pub fn binary_stl(title: &[u8], attributes: [u16; 2]) -> Vec<u8> {
    let mut file = title.to_vec();
    file.resize(80, b' ');
    file.extend(2_u32.to_le_bytes());
    for (corners, attribute) in TRIANGLES.iter().zip(attributes) {
        file.extend(
            [0.0; 3].iter().chain(corners.as_flattened()).flat_map(|own| own.to_le_bytes()),
        );
        file.extend(attribute.to_le_bytes());
    }
    file
}

const HEADER: &str = "ply\nformat ascii 1.0\ncomment by hand\nelement vertex 4\nproperty float x\n\
    property float y\nproperty short z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n";

pub fn text_ply() -> String {
    format!("{HEADER}-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n3 0 1 2\n3 0 2 3\n")
}

pub fn binary_ply(order: &str, line_end: &str) -> Vec<u8> {
    let header = HEADER.replace("ascii", &format!("binary_{order}_endian")).replace('\n', line_end);
    let mut file = header.into_bytes();
    let mut push = |bytes: &mut [u8]| {
        if order == "big" {
            bytes.reverse();
        }
        file.extend(&*bytes);
    };
    for corner in [[-1_f32, -1.], [1., -1.], [1., 1.], [-1., 1.]] {
        corner.iter().for_each(|own| push(&mut own.to_le_bytes()));
        push(&mut [0; 2]);
    }
    for face in [[0_i32, 1, 2], [0, 2, 3]] {
        push(&mut [3]);
        face.iter().for_each(|own| push(&mut own.to_le_bytes()));
    }
    file
}

/// [`text_ply`], with more properties of each vertex and of each face, and their values.
pub fn ply_with([vertex, face]: [&str; 2], values: [&str; 6]) -> String {
    let header = HEADER
        .replace("element face", &format!("{vertex}element face"))
        .replace("end_header", &format!("{face}end_header"));
    let text = text_ply();
    let records =
        text[HEADER.len()..].lines().zip(values).map(|(line, more)| format!("{line} {more}\n"));
    header + &records.collect::<String>()
}

fn ply(bytes: impl AsRef<[u8]>) -> Result<Mesh, Error> {
    let image = |name: &str| {
        if name == "my tiles.png" { Ok(quarters(255)) } else { Err(io::ErrorKind::NotFound.into()) }
    };
    Mesh::from_ply(bytes.as_ref(), &image)
}

#[track_caller]
fn assert_square(mesh: Result<Mesh, Error>) {
    let mesh = mesh.unwrap();
    let wanted = TRIANGLES.map(|corners| corners.map(|at| DVec3::from(at.map(f64::from))));
    assert!(mesh.polygons().iter().map(|own| own.corners()).eq(&wanted) && codes(&mesh).is_empty());
}

/// A text as editors and other systems save it.
fn spellings(text: &str) -> Vec<Vec<u8>> {
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        text.replace('\n', "\r\n") + "\x1a",
        text.replace('\n', "\r"),
        text.replace('\n', " \t\n\n").replace(" 1", "\t+01"),
        text.to_uppercase(),
        format!("# saved by hand\n{}", text.replace("0\n", "0 # a note\n")),
        text.trim_end().into(),
        format!("\u{feff}{text}"),
    ];
    texts.map(String::into_bytes).into_iter().chain([utf16]).collect()
}

/// The line, if it has one, and the message.
fn fault(mesh: Result<Mesh, Error>) -> String {
    let Diagnostic { line, message, .. } = Diagnostic::from(&mesh.unwrap_err());
    format!("{}: {message}", line.unwrap_or(0))
}

#[test]
fn every_ordinary_stl_is_read() {
    let text = text_stl();
    let two_parts = text.replacen("endfacet\n", "endfacet\nendsolid\nsolid Würfel, 2\n", 1);
    let no_normals = text.replace("0 0 1", "-1.#IND00 nan nan");
    let mut uncounted = binary_stl(b"", [0; 2]);
    uncounted[80] = 0;
    let binaries = [binary_stl(b"solid part\nfacet", [0; 2]), uncounted];
    let padded = [&binaries[0][..], b"\r\n"].concat();
    for file in spellings(&text).into_iter().chain(binaries).chain([
        two_parts.into(),
        no_normals.into(),
        padded,
        text.replace("0 0 1", "").into(),
        text.replace("my part", &"\0".repeat(80)).into(),
        text.replacen("solid my part", "", 1).into(),
    ]) {
        assert_square(Mesh::from_stl(&file));
    }
}

#[test]
fn every_ordinary_ply_is_read() {
    let others = ply_with(
        [
            "property list uint8 float64 weights\n",
            "property int flags\nelement edge 1\nproperty int a\n",
        ],
        ["0", "1 2", "2 3 4", "0", "7 and more", "7\n1"],
    );
    let faces_first = "ply\nformat ascii 1.0\nelement face 2\nproperty list int uint vertex_index\n\
        element vertex 4\nproperty double z\nproperty double y\nproperty double x\nend_header\n\
        3 0 1 2\n3.0 0 2 3\n0 -1 -1\n0 -1 1\n0 1 1\n0 1 -1\n";
    let scanned = ply_with(
        ["property float nx\n", ""],
        ["-nan(ind)", "-1.#IND", "0", "0\nnan nan 0 0\ncomment faces", "", ""],
    )
    .replace("vertex 4", "vertex 5");
    let binaries = [("little", "\n"), ("big", "\n"), ("little", "\r\n"), ("big", "\r")];
    let files = binaries.map(|(order, end)| binary_ply(order, end)).into_iter();
    for file in files
        .chain(spellings(&text_ply()))
        .chain([others, faces_first.into(), scanned].map(Into::into))
    {
        assert_square(ply(file));
    }
}

#[test]
fn strips_of_a_ply_all_face_one_way() {
    let strips = text_ply()
        .replace("face 2", "tristrips 1")
        .replace("3 0 1 2\n3 0 2 3", "8 1 2 0 3 -1 0 1 2");
    let turn = |own: &[DVec3]| (own[1] - own[0]).cross(own[2] - own[0]).z;
    assert!(ply(strips).unwrap().polygons().iter().map(|own| turn(own.corners())).eq([4.0; 3]));
}

#[test]
fn the_colours_of_both_kinds_of_binary_stl_show() {
    let colours =
        |title: &[u8], attributes| looks(&Mesh::from_stl(&binary_stl(title, attributes)).unwrap());
    let [red, green, blue] =
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Material::Matte);
    assert_eq!(colours(b"", [0xFC00, 0x801F]), [red, blue]);
    assert_eq!(colours(b"part COLOR=\0\xFF\0\0", [0x001F, 0x8000]), [red, green]);
    assert_eq!(colours(b"part COLOR=\0\xFF\0\0", [0, 0]), [green; 2]);
    assert_eq!(colours(b"", [0x2020, 0]), looks(&Mesh::from_stl(text_stl().as_bytes()).unwrap()));
}

#[test]
fn the_colours_of_a_ply_show_on_any_scale() {
    let channels = |kind: &str| {
        ["red", "green", "blue", "alpha"].map(|name| format!("property {kind} {name}\n")).concat()
    };
    let green = Material::Matte([0.0, 1.0, 0.0]);
    for (kind, value) in [
        ("uchar", "0 255 0 255"),
        ("char", "0 -1 0 -1"),
        ("ushort", "0 65535 0 0"),
        ("float", "0 1 0 1"),
        ("float", "0 255 0 255"),
    ] {
        let file = ply_with([&channels(kind), ""], [value, value, value, value, "", ""]);
        assert_eq!(looks(&ply(file).unwrap()), [green; 2], "{kind}");
    }
    let file = ply_with(["", &channels("uchar")], ["", "", "", "", "0 255 0 255", "255 0 0 51"]);
    assert_eq!(looks(&ply(file).unwrap()), [green, Material::Translucent([1.0, 0.0, 0.0], 0.2)]);
}

#[test]
fn a_ply_texture_is_upright_by_vertex_or_by_corner() {
    let by_vertex = ply_with(
        ["property float s\nproperty float t\n", "comment TextureFile my tiles.png\n"],
        ["0 0", "1 0", "1 1", "0 1", "", ""],
    );
    let by_corner = ply_with(
        [
            "comment TextureFile unused.png\ncomment TextureFile my tiles.png\n",
            "property list uchar float texcoord\nproperty int texnumber\n",
        ],
        ["", "", "", "", "6 0 0 1 0 1 1 1", "6 0 0 1 1 0 1 1"],
    );
    for file in [by_vertex, by_corner] {
        let mesh = ply(file).unwrap();
        assert!(codes(&mesh).is_empty());
        assert_eq!(seen(&mesh.compile(&Default::default(), Default::default()).unwrap()), "rgbw");
    }
}

#[test]
fn a_fault_of_text_names_its_line() {
    let stl = |from, to| {
        Mesh::from_stl(text_stl().replacen(from, to, 1).replace('\n', "\r\n").as_bytes())
    };
    let changed = |from, to| ply(text_ply().replace(from, to));
    for (mesh, wanted) in [
        (stl("-1e0", "-1,0"), "4: expected a number, and found `-1,0`; write a decimal point"),
        (stl("-1e0", "nan"), "4: a vertex is not at a finite place"),
        (stl("-1e0", "1e31"), "2: the face has too many corners, or one that is too far out"),
        (stl("endloop", ""), "8: expected `vertex` or `endloop`, and found `endfacet`"),
        (Mesh::from_stl(&text_stl().as_bytes()[..150]), "9: it is cut short"),
        (changed("0 2 3", "0 2 4"), "16: the face names vertex 4, but there are 4"),
        (changed("3 0 2 3", "9 0 2 3"), "16: it is cut short"),
        (changed("float y", "real y"), "6: expected a type of number, and found `real`"),
        (changed("float y", "float w"), "4: this element has no property `y`"),
        (changed("face 2", "face 0"), "10: it is a cloud of points"),
        (changed("end_header\n", ""), "10: expected `element` or `end_header`"),
        (changed("-1 1 0", "nan 1 0"), "16: a vertex is not at a finite place"),
        (Mesh::from_stl("<html> Not found\n".repeat(9).as_bytes()), "1: expected `solid`"),
        (ply("OFF\n"), "1: expected `ply`"),
    ] {
        let fault = fault(mesh);
        assert!(fault.starts_with(wanted), "{fault}");
    }
}

#[test]
fn a_count_that_the_file_cannot_hold_is_refused_from_the_header() {
    for count in [3, 4_000_000, u32::MAX] {
        let mut file = binary_stl(b"solid", [0; 2]);
        file[80..84].copy_from_slice(&count.to_le_bytes());
        let wanted = format!(
            "0: byte 80: it is cut short or damaged: {count} `facet` records cannot fit in 100 bytes"
        );
        assert_eq!(fault(Mesh::from_stl(&file)), wanted);
    }
    let vast = text_ply().replace("vertex 4", "vertex 18446744073709551615");
    assert!(fault(ply(vast)).starts_with("4: it is cut short or damaged"));
    let binary = binary_ply("big", "\n");
    assert!((0..binary.len()).all(|end| ply(&binary[..end]).is_err()));
}

#[test]
fn the_program_builds_and_checks_them() {
    let folder = Folder::with("a.STL", binary_stl(b"", [0; 2]));
    folder.write("b.ply", text_ply());
    folder.drova("build a.STL b.ply --check").succeeds();
    assert!(folder.read("a.drova") == folder.read("b.drova"));
    folder.drova("build a.STL -o b.ply").ends(2, &["end its name in"]);
}

#[test]
fn a_file_of_another_kind_is_called_that() {
    let folder = Folder::with("a.fbx", "Kaydara FBX Binary");
    folder.write("a.3mf", [&b"PK\x05\x06"[..], &[0; 18]].concat());
    for command in [
        "build a.3mf -o a.drova",
        "info a.3mf",
        "build a.fbx",
        "info a.fbx",
        "render a.fbx -o a.png",
        "check a.fbx",
    ] {
        folder
            .drova(command)
            .ends(2, &["not a kind of file that drova reads", ".wad", ".glb, .stl, .ply"]);
    }
}
