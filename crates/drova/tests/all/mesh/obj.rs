//! OBJ files as people save them, and as they break them.

use drova::mesh::Mesh;
use drova::scene::Material;

use super::shapes::face;
use super::{MATERIALS, codes, looks};
use crate::program::Folder;

const CLEAN: &str = "mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0.5\nusemtl red\nf 1 2 3\nusemtl glass\nf 1 3 4\n";

fn built(obj: &[u8], mtl: &str) -> Vec<u8> {
    let folder = Folder::with("in.obj", obj);
    folder.write("paint.mtl", mtl);
    assert_eq!(folder.drova("build in.obj").succeeds().err, "", "{}", obj.escape_ascii());
    folder.read("in.drova")
}

#[test]
fn every_ordinary_spelling_gives_the_same_bytes() {
    let clean = built(CLEAN.as_bytes(), MATERIALS);
    let spellings = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.to_uppercase(),
        CLEAN.replace(' ', " \t ").replace('\n', " \n\n  "),
        CLEAN.replace('\n', " # a note\n# c:\\folder\\\n"),
        CLEAN.replace('\n', "\t#note\n\u{feff}"),
        CLEAN.replace('\n', " # see c:\\art\\b.mtl in c:\\art\\\n"),
        CLEAN.replace("f 1 2 3", "f -4 -3 -2"),
        CLEAN.replace("f 1 2 3", "vt 0 0\nvn 0 0 1\ns off\ng a b\nl 1 2\nf 1/1 2//1 \\\n+3/1/1"),
        CLEAN.replace("v 1 0 0", "v +1. -0 0.0E+00 1.0").replace("0.5", "5e-1"),
        CLEAN.replace("paint", "C:\\My models\\Paint"),
        CLEAN.replace("v 0 1 0.5\n", "") + "v 0 1 .5",
    ];
    for obj in spellings {
        assert!(built(obj.as_bytes(), MATERIALS) == clean, "{obj}");
    }
    assert!(built(&[b"# caf\xe9\n", CLEAN.as_bytes()].concat(), MATERIALS) == clean);
    let mtl = format!(
        "\u{feff}{}",
        MATERIALS.replace("d 0.5", "Tr .5").replace("1 1 1", "1").replace('\n', "\r\n")
    );
    assert!(built(CLEAN.as_bytes(), &mtl) == clean);

    let model = drova::mesh::Model::read(&clean).unwrap();
    let look = |source| {
        let piece =
            model.scene().tree.pieces().iter().find(|piece| piece.surface().source == source);
        model.scene().materials[piece.unwrap().surface().material as usize]
    };
    assert_eq!(
        [look(0), look(1)],
        [Material::Matte([1.0, 0.0, 0.0]), Material::Translucent([1.0; 3], 0.5)]
    );
}

#[test]
fn a_bad_line_is_named_and_the_old_output_stays() {
    let cases = [
        ("v 1 0 0", "v 1 NaN 0", ["in.obj:3:", "NaN"]),
        ("v 1 0 0", "v 1e999 0 0", ["in.obj:3:", "1e999"]),
        ("v 1 0 0", "v 1,5 0 0", ["in.obj:3:", "comma"]),
        ("v 1 0 0", "v 1 0", ["in.obj:3:", "needs 3"]),
        ("v 1 0 0", "v 1e31 0 0", ["in.obj:7:", "1e30"]),
        ("f 1 3 4", "f 1 3 5", ["in.obj:9:", "vertex 5"]),
        ("f 1 3 4", "f 0 3 4", ["in.obj:9:", "vertex 0"]),
        ("f 1 3 4", "f 1 3 -5", ["in.obj:9:", "vertex -5"]),
        ("f 1 3 4", "f 1 3 x", ["in.obj:9:", "`x`"]),
        ("f 1 3 4", "surf 0 1 0 1 1 2 3 4", ["in.obj:9:", "as polygons"]),
        (CLEAN, "v 1 1 1\nf 1 1 1", ["in.obj", "no polygon"]),
        (CLEAN, "", ["in.obj", "no polygon"]),
    ];
    for (good, bad, words) in cases {
        let folder = Folder::with("in.obj", CLEAN.replace(good, bad));
        folder.write("in.drova", "old");
        folder.drova("build in.obj").ends(2, &words);
        assert_eq!(folder.read("in.drova"), b"old");
    }
}

#[test]
fn a_missing_or_bad_material_is_one_warning() {
    let folder = Folder::with("in.obj", CLEAN);
    for (mtl, file, line) in [
        (None, "in.obj", 1),
        (Some("newmtl red\n"), "in.obj", 8),
        (Some("newmtl red\nKd 1 x 0\nnewmtl glass"), "paint.mtl", 2),
    ] {
        mtl.inspect(|mtl| folder.write("paint.mtl", mtl));
        let diagnostics = folder.json("build in.obj")["diagnostics"].take();
        assert_eq!(diagnostics.as_array().unwrap().len(), 1);
        assert!(
            diagnostics[0]["severity"] == "warning"
                && diagnostics[0]["file"] == file
                && diagnostics[0]["line"] == line
        );
    }
}

#[test]
fn faces_with_no_area_are_left_out_with_one_warning() {
    let folder = Folder::with("in.obj", format!("{CLEAN}f 1 2\nf 1 2 2\nf\n"));
    folder.drova("build in.obj").ends(0, &["3 in all", "number 3"]);
}

#[test]
fn a_real_polygon_that_the_grid_would_lose_is_refused_with_its_line() {
    let triangle =
        |[x, y]: [f64; 2], at: f64| face([[at, 0.0, 0.0], [at + x, 0.0, 0.0], [at, y, 0.0]]);
    let ground = triangle([4e8; 2], 0.0).repeat(3);
    for (obj, line) in [
        (triangle([0.25; 2], 0.0) + &triangle([50.0; 2], 4e8), "in.obj:4:"),
        (triangle([50.0; 2], 0.0) + &triangle([0.25; 2], 4e8), "in.obj:8:"),
        (triangle([900.0, 0.25], 0.0) + &ground, "in.obj:4:"),
    ] {
        let folder = Folder::with("in.obj", obj);
        folder.drova("build in.obj").ends(1, &[line, "too small", "far away"]);
        assert_eq!(folder.file_count(), 1);
    }
    // A sliver and a speck in the last decimal place are only rounding.
    let rounding = triangle([5.0, 1e-6], 0.0) + &triangle([1e-6; 2], 0.0);
    let folder = Folder::with("in.obj", triangle([900.0; 2], 0.0) + &rounding);
    folder.drova("build in.obj").ends(0, &["no-area", "2 in all"]);
}

fn read(obj: &str, mtl: &str) -> Mesh {
    Mesh::from_obj(obj.as_bytes(), &|_| Ok(mtl.into())).unwrap()
}

#[test]
fn tr_of_one_is_opaque() {
    let mesh = read(CLEAN, "newmtl red\nKd 1 0 0\nTr 1.0\nnewmtl glass\nKd 1\nTr 0.75");
    assert_eq!(
        looks(&mesh),
        [Material::Matte([1.0, 0.0, 0.0]), Material::Translucent([1.0; 3], 0.25)]
    );
}

#[test]
fn a_face_takes_the_mean_of_its_vertex_colours_times_its_material() {
    for white in ["1", "255"] {
        let obj =
            "mtllib a\nv 0 0 0 W 0 W\nv 1 0 0 W 0 W\nv 0 1 0 0 0 W\nf 1 2 3\nusemtl a\nf 1 2 3";
        let mesh = read(&obj.replace('W', white), "newmtl a\nKd 0 1 1");
        assert_eq!(looks(&mesh), [[170.0 / 255.0, 0.0, 1.0], [0.0, 0.0, 1.0]].map(Material::Matte));
    }
}

#[test]
fn no_look_is_dropped_in_silence() {
    let obj = "mtllib a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 3 0\nusemtl a\nf 1/1 2/2 3/1";
    for (lines, wanted) in [
        ("Kd spectral sun.rfl", &["bad-material"][..]),
        ("map_d holes.png", &["missing-texture"]),
        ("map_Kd a.png\nmap_d a.png", &["missing-texture"]),
        ("map_Kd -clamp on a.png", &["missing-texture"]),
    ] {
        assert_eq!(codes(&read(obj, &format!("newmtl a\n{lines}"))), wanted);
    }
}

#[test]
fn what_materials_have_that_is_not_drawn_is_said_once() {
    let obj = "mtllib a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\nusemtl b\nf 1 2 3";
    let idle = "newmtl a\nNs 250\nKa 1 1 1\nKs 0 0 0\nKe 0.0 0.0 0.0\nTf 1 1 1\nNi 1.45\nillum 2\n";
    assert!(codes(&read(obj, &format!("{idle}newmtl b\nnewmtl unused\nKe 1 1 1"))).is_empty());
    let mesh = read(obj, &format!("{idle}map_Bump n.png\nnewmtl b\nmap_bump m.png\nKe 1 0 0"));
    assert_eq!(codes(&mesh), ["undrawn-material"]);
    assert!(mesh.warnings()[0].message.ends_with(": ke, map_bump"));
}

#[test]
fn a_file_of_another_kind_is_never_overwritten() {
    let folder = Folder::with("in.obj", CLEAN);
    folder.write("in.wad", drova::doom::demo_wad());
    folder.write("in.MTL", MATERIALS);
    for (source, output) in [("obj", "obj"), ("obj", "MTL"), ("obj", "wad"), ("wad", "obj")] {
        let before = folder.read(&format!("in.{output}"));
        folder.drova(&format!("build in.{source} -o in.{output}")).ends(2, &["end its name in"]);
        assert!(folder.read(&format!("in.{output}")) == before && folder.file_count() == 3);
    }
}

#[test]
fn a_name_in_an_old_code_page_that_ends_like_a_backslash_joins_no_lines() {
    let text = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl \x95\x5C\nf 1 2 3\n";
    let mesh = drova::mesh::Mesh::from_obj(text, &|_| Ok(Vec::new())).unwrap();
    assert_eq!(mesh.compile(&Default::default(), Default::default()).unwrap().polygons(), 1);
}
