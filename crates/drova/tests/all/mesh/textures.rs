//! Textures on OBJ and glTF meshes.

use std::io;

use drova::DVec3;
use drova::mesh::{Mesh, Model};
use drova::render::{Camera, Lens, Method};
use drova::scene::{Blend, Material, Texture};
use serde_json::{Value, json};

use super::{SIZE, draw};
use crate::program::Folder;

const SQUARE: &str = "mtllib a.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
const FACE: &str = "f 1/1 2/2 3/3 4/4\n";

/// A picture of red and green, over blue and white.
const QUARTERS: &str = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAIAAAD91JpzAAAAFklEQVR4nGP4z8DA8J+BkYHh////DAAe9gT9Ce00PgAAAABJRU5ErkJggg==";

pub fn png([width, height]: [u32; 2], pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    bytes
}

/// The same picture, with this alpha in its white.
pub fn quarters(alpha: u8) -> Vec<u8> {
    png([2, 2], &[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, alpha]])
}

fn compiled(mesh: Mesh) -> Model {
    mesh.compile(&Default::default(), Default::default()).unwrap()
}

/// The square's vertices with these faces. Its material is magenta, and the image is `art/my tiles.png`.
pub fn obj(faces: &str, map: &str, image: &[u8]) -> Model {
    let resolver = |name: &str| match name {
        "a.mtl" => Ok(format!("newmtl a\nKd 1 0 1\nmap_Kd {map}\n").into()),
        "art/my tiles.png" => Ok(image.into()),
        "mask.png" => Ok(png([2, 1], &[[255; 4], [0, 0, 0, 255]])),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    compiled(Mesh::from_obj(format!("{SQUARE}{faces}").as_bytes(), &resolver).unwrap())
}

pub fn tiled(faces: &str) -> Model {
    obj(faces, "art/my tiles.png", &quarters(255))
}

/// The square, whose second set of coordinates is the first in a mirror.
fn gltf(change: impl FnOnce(&mut Value)) -> Model {
    let positions = [-1_f32, -1., 0., 1., -1., 0., -1., 1., 0., 1., 1., 0.];
    let places = [0., 1., 1., 1., 0., 0., 1., 0., 1., 1., 0., 1., 1., 0., 0., 0.];
    let image = quarters(100);
    let numbers = positions.into_iter().chain(places).flat_map(f32::to_le_bytes);
    let buffer: Vec<_> = numbers.chain(image.clone()).collect();
    let accessor = |offset, kind| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": kind});
    let mut document = json!({
        "asset": {"version": "2.0"},
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}, "mode": 5, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"bufferView": 1}],
        "accessors": [accessor(0, "VEC3"), accessor(48, "VEC2"), accessor(80, "VEC2")],
        "bufferViews": [{"buffer": 0, "byteLength": 112}, {"buffer": 0, "byteOffset": 112, "byteLength": image.len()}],
        "buffers": [{"uri": "a.bin", "byteLength": buffer.len()}],
    });
    change(&mut document);
    let resolver = |name: &str| Ok(if name == "my tiles.png" { &image } else { &buffer }.clone());
    compiled(Mesh::from_gltf(document.to_string().as_bytes(), &resolver).unwrap())
}

fn base_colour(document: &mut Value) -> &mut Value {
    &mut document["materials"][0]["pbrMetallicRoughness"]
}

/// The colour of each quarter of the square in reading order, seen from a height. The backcloth is `.`.
fn seen_from(model: &Model, height: f64) -> String {
    let mut camera = Camera::new(DVec3::Z * height, 90.0, -90.0 * height.signum());
    camera.lens = Lens::Parallel(4.0);
    let pixels = draw(model.scene(), &camera, Method::Painter);
    let letter = |[x, y]: [u32; 2]| {
        let [_, channels @ ..] = pixels[(y * SIZE[0] + x) as usize].to_be_bytes();
        let bits = channels.iter().fold(0, |bits, &channel| 2 * bits + usize::from(channel > 128));
        char::from(b".bgcrmyw"[bits])
    };
    [[130, 90], [190, 90], [130, 150], [190, 150]].map(letter).iter().collect()
}

pub fn seen(model: &Model) -> String {
    seen_from(model, 5.0)
}

#[test]
fn an_obj_texture_is_upright_however_its_corners_are_spelt() {
    for face in [FACE, "vn 0 0 1\nf -4/-4/-1 -3/-3/-1 -2/-2/-1 -1/-1/-1\nvt 9 9"] {
        let model = tiled(face);
        assert_eq!((seen(&model).as_str(), model.polygons()), ("rgbw", 1));
    }
}

#[test]
fn a_jpeg_is_read_whatever_its_name() {
    assert_eq!(seen(&obj(FACE, "art/my tiles.png", include_bytes!("quarters.jpg"))), "rgbw");
}

#[test]
fn map_options_come_before_a_name_with_spaces_and_backslashes() {
    for (options, colours) in [
        ("-s 1 1 1 -o 0 0 0 -bm 0.5 -clamp on -mm 0 1", "rgbw"),
        ("-o 0.5", "grwb"),
        ("-s 0.5 0.5 -o 0 0.5", "rrrr"),
    ] {
        let map = format!("{options} art\\my tiles.png");
        assert_eq!(seen(&obj(FACE, &map, &quarters(255))), colours);
    }
}

#[test]
fn a_face_is_split_if_its_coordinates_are_not_affine() {
    let model = tiled("vt 0.75 0.25\nf 1/1 2/2 3/3 4/5");
    assert_eq!(model.polygons(), 2);
    assert!(seen(&model).starts_with('w'));
    // A fan from the first corner would cover the notch at the top left.
    let notched = tiled("v 0.2 -0.2 0\nvt 0.9 0.1\nf 1/1 2/2 3/3 5/5");
    assert_eq!(notched.polygons(), 2);
    let (over_notch, tree) = (DVec3::new(0.05, -0.05, 1.0), &notched.scene().tree);
    assert!(tree.first_hit(over_notch, -DVec3::Z).is_none());
}

#[test]
fn coordinates_in_a_point_or_a_line_give_steady_colours() {
    assert_eq!(seen(&tiled("f 1/1 2/1 3/1 4/1")), "bbbb");
    assert_eq!(seen(&tiled("f 1/1 2/2 3/2 4/1")), "bwbw");
}

#[test]
fn a_face_without_coordinates_keeps_its_colour() {
    for face in ["f 1 2 3 4", "f 1//1 2//1 3//1 4//1", "f 1/1 2/2 3/3 4/9"] {
        assert_eq!(seen(&tiled(face)), "mmmm");
    }
}

#[test]
fn a_missing_or_damaged_image_gets_a_placeholder_and_is_named_once() {
    for (path, name) in [("bricks.png", "bricks.png"), ("art/my tiles.png", "my tiles.png")] {
        let scene = obj(&FACE.repeat(2), path, &quarters(255)[..45]).into_scene();
        assert_eq!(scene.missing_textures, [name]);
        assert!(scene.textures == [Texture::placeholder(name)]);
    }
    let embedded = gltf(|document| document["images"][0]["bufferView"] = 0.into());
    assert_eq!(embedded.scene().missing_textures, ["images[0]"]);
}

#[test]
fn an_image_that_is_faint_all_over_is_translucent() {
    let scene = obj(FACE, "art/my tiles.png", &png([1, 1], &[[9, 9, 9, 51]])).into_scene();
    let Some(Material::Textured(skin)) = scene.materials.last() else { panic!("no skin") };
    assert!(skin.blend == Blend::Translucent(0.2) && !scene.textures[0].has_holes());
}

#[test]
fn a_sound_image_is_read_or_refused_and_never_gets_a_placeholder() {
    let read = |name: &str, image: &[u8]| {
        let mtl = format!("newmtl a\nmap_Kd {name}");
        let resolver = |file: &str| Ok(if file == name { image } else { mtl.as_bytes() }.into());
        Mesh::from_obj(format!("{SQUARE}{FACE}").as_bytes(), &resolver)
    };
    let tga = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 255, 255, 0];
    assert_eq!(seen(&compiled(read("a.TGA", &tga).unwrap())), "cccc");
    let vast = png([16_385, 1], &vec![[0; 4]; 16_385]);
    for (name, image) in [("a.png", &vast[..]), ("a.webp", b"RIFF\0\0\0\0WEBPVP8 ")] {
        assert!(read(name, image).unwrap_err().to_string().starts_with(name));
    }
}

#[test]
fn a_wide_image_is_scaled_down() {
    let row = [[[255, 0, 0, 255]; 2500], [[0, 255, 0, 255]; 2500]].concat();
    let model = obj(FACE, "art/my tiles.png", &png([5000, 1], &row));
    assert_eq!(model.scene().textures[0].size(), [Texture::MAX_SIDE, 1]);
    assert_eq!(seen(&model), "rgrg");
}

#[test]
fn a_gltf_image_may_be_a_view_a_file_or_a_data_uri() {
    for image in
        [json!({"bufferView": 1}), json!({"uri": "my%20tiles.png"}), json!({"uri": QUARTERS})]
    {
        assert_eq!(seen(&gltf(|document| document["images"][0] = image)), "rgbw");
    }
}

#[test]
fn a_gltf_texture_follows_its_set_of_coordinates_and_its_transform() {
    let moved = |how| json!({"index": 0, "extensions": {"KHR_texture_transform": how}});
    for (texture, colours) in [
        (json!({"index": 0, "texCoord": 1}), "grwb"),
        (json!({"index": 0, "texCoord": 2}), "wwww"),
        (moved(json!({"offset": [0, 0.5]})), "bwrg"),
        (moved(json!({"rotation": std::f64::consts::FRAC_PI_2})), "brwg"),
    ] {
        assert_eq!(
            seen(&gltf(|document| base_colour(document)["baseColorTexture"] = texture)),
            colours
        );
    }
}

#[test]
fn the_base_colour_tints_the_texture() {
    let model = gltf(|document| base_colour(document)["baseColorFactor"] = json!([1, 1, 0, 1]));
    assert_eq!(seen(&model), "rg.y");
}

#[test]
fn a_sampler_clamps_or_mirrors_each_axis() {
    // The quarters are seen at 0.25 and 0.75 of the square, and so a whole image before or after.
    for (offset, [across, down], colours) in [
        ([1.0, 0.0], [33_071, 10_497], "ggww"),
        ([-0.5, 0.5], [33_071, 33_071], "bbbb"),
        ([0.5, -0.5], [10_497, 33_071], "grgr"),
        ([1.0, 0.0], [33_648, 10_497], "grwb"),
        ([2.0, -1.0], [33_648, 33_648], "bwrg"),
    ] {
        let model = gltf(|document| {
            document["textures"][0]["sampler"] = 0.into();
            document["samplers"] = json!([{"wrapS": across, "wrapT": down}]);
            base_colour(document)["baseColorTexture"]["extensions"] =
                json!({"KHR_texture_transform": {"offset": offset}});
        });
        assert_eq!(seen(&model), colours, "{offset:?}");
    }
    assert_eq!(seen(&obj(FACE, "-clamp on -o 0.5 art/my tiles.png", &quarters(255))), "ggww");
}

#[test]
fn a_mask_cuts_holes_in_an_image_or_a_plain_colour() {
    assert_eq!(seen(&obj(FACE, "art/my tiles.png\nmap_d mask.png", &quarters(255))), "r.b.");
    assert_eq!(seen(&obj(FACE, "\nmap_d mask.png", &[])), "m.m.");
    assert_eq!(seen(&obj(FACE, "\nmap_d art/my tiles.png", &quarters(0))), "mmm.");
    let shifted = |_: &str| Ok("newmtl a\nmap_Kd a.png\nmap_d -o 0.5 b.png".into());
    let refusal = Mesh::from_obj(format!("{SQUARE}{FACE}").as_bytes(), &shifted).unwrap_err();
    assert!(refusal.to_string().starts_with("`map_d` b.png"));
}

#[test]
fn vertex_colours_tint_a_gltf_texture() {
    // Read as colours, the positions give the upper right triangle some red and green, and no blue.
    let model = gltf(|all| all["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = 0.into());
    let scene = model.scene();
    let hit = scene.tree.first_hit(DVec3::new(0.5, 0.5, 1.0), -DVec3::Z).unwrap();
    let Material::Textured(skin) = scene.materials[hit.piece.surface().material as usize] else {
        panic!("no skin")
    };
    // A third in linear light is 0.61 in sRGB, and the nearest eighth of 255 is 159.
    assert_eq!(
        scene.textures[skin.texture].picture(),
        [0xFF9F_0000, 0xFF00_9F00, 0xFF00_0000, 0xFF9F_9F00]
    );
}

#[test]
fn texels_below_the_cutoff_are_holes() {
    for (mode, cutoff, colours) in [
        ("MASK", 0.5, "rgb."),
        ("BLEND", 0.5, "rgb."),
        ("BLEND", 0.3, "rgb."),
        ("MASK", 0.3, "rgbw"),
    ] {
        let model = gltf(|document| {
            document["materials"][0]["alphaMode"] = mode.into();
            document["materials"][0]["alphaCutoff"] = cutoff.into();
        });
        assert_eq!(seen(&model), colours);
    }
}

#[test]
fn a_double_sided_texture_shows_from_behind() {
    let model = gltf(|document| document["materials"][0]["doubleSided"] = true.into());
    assert!(model.scene().tree.pieces().iter().all(|piece| piece.surface().two_sided));
    assert_eq!(seen_from(&model, -5.0), "bwrg");
}

#[test]
fn a_stored_mesh_draws_as_its_source_with_images_beside_its_materials() {
    let folder = Folder::with("in.obj", SQUARE.replace("a.mtl", "art\\a.mtl") + FACE);
    std::fs::create_dir(folder.path("art")).unwrap();
    folder.write("art/a.mtl", "newmtl a\nd 0.8\nmap_Kd tiles.png");
    folder.write("art/tiles.png", quarters(0));
    for command in ["build in.obj", "render in.obj -o a.png", "render in.drova -o b.png"] {
        assert_eq!(folder.drova(command).succeeds().err, "");
    }
    assert!(folder.read("a.png") == folder.read("b.png"));
    let scene = Model::read(&folder.read("in.drova")).unwrap().into_scene();
    assert!(
        matches!(scene.materials[..], [.., Material::Textured(_)]) && scene.textures[0].has_holes()
    );
}

#[test]
fn stored_textures_come_back_whole_or_are_refused() {
    let [_, good] = [obj(FACE, "gone.png", &[]), tiled(FACE)].map(|model| {
        let mut bytes = Vec::new();
        model.write(&mut bytes).unwrap();
        assert!(Model::read(&bytes).unwrap() == model);
        bytes
    });
    let changed =
        |at: usize| Model::read(&[&good[..at], &[good[at] ^ 1], &good[at + 1..]].concat());
    for at in 0..good.len() {
        assert!(Model::read(&good[..at]).is_err() && changed(at).is_err(), "{at}");
    }
    let mut changes = (0..good.len()).map(|at| changed(at).unwrap_err().to_string());
    for words in ["damaged: skin 0", "damaged: texture 0"] {
        assert!(changes.any(|message| message.contains(words)), "{words}");
    }
}

#[test]
fn textures_of_any_number_of_colours_come_back_whole() {
    for (colours, has_holes) in
        [(2, false), (3, true), (16, false), (256, true), (999, false), (999, true)]
    {
        let pixel = |at: u32| {
            let [.., high, low] = (at % colours).to_be_bytes();
            [low, high, 7, if has_holes && at % colours == 1 { 0 } else { 255 }]
        };
        let image = png([37, 29], &Vec::from_iter((0..37 * 29).map(pixel)));
        let (model, mut bytes) = (obj(FACE, "art/my tiles.png", &image), Vec::new());
        model.write(&mut bytes).unwrap();
        assert!(Model::read(&bytes).unwrap() == model && bytes[8] == 3, "{colours}");
    }
}

/// A mesh with a triangle for each of `count` images, which are all this file.
pub fn gallery(count: usize, image: &[u8]) -> Folder {
    let materials = (0..count).map(|at| format!("newmtl {at}\nmap_Kd {at}.png\n"));
    let folder = Folder::with("a.mtl", materials.collect::<String>());
    let faces = (0..count).map(|at| format!("usemtl {at}\nv 0 0 {at}\nf 1/1 2/2 -1/3\n"));
    folder.write(
        "in.obj",
        format!(
            "mtllib a.mtl\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\n{}",
            faces.collect::<String>()
        ),
    );
    (0..count).for_each(|at| folder.write(&format!("{at}.png"), image));
    folder
}

/// A black square, with one bit to a pixel.
pub fn blank(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_depth(png::BitDepth::One);
    encoder.write_header().unwrap().write_image_data(&vec![0; (side * side / 8) as usize]).unwrap();
    bytes
}

#[test]
fn a_plain_image_stays_small_in_a_stored_mesh() {
    let image = blank(1024);
    let folder = gallery(2, &image);
    folder.drova("build in.obj").succeeds();
    assert!(folder.read("in.drova").len() < 2 * (image.len() + 500));
}

#[test]
fn textures_leave_less_room_for_polygons() {
    let folder = gallery(32, &blank(4096)[..100]);
    folder.write("in.obj", [folder.read("in.obj"), "f 1 2 3\n".repeat(1 << 19).into()].concat());
    folder.drova("build in.obj").ends(1, &["come to more than 9437184"]);
}

#[test]
fn too_many_texels_are_refused_from_the_headers() {
    // Had they been decoded, these would have been found damaged, and have got small placeholders.
    let start = &blank(4096)[..100];
    gallery(33, start).drova("build in.obj").ends(1, &["536870912 texels"]);
    gallery(32, start).drova("build in.obj").ends(0, &["damaged"]);
}
