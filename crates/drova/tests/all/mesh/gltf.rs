//! glTF and GLB files.

use drova::mesh::Mesh;
use drova::scene::Material;
use serde_json::{Value, json};

use super::looks;
use crate::program::Folder;

/// The corners of a unit square, in the order of a strip, and then the indices of one triangle.
fn buffer() -> Vec<u8> {
    let positions = [0_f32, 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    positions.into_iter().flat_map(f32::to_le_bytes).chain([0, 1, 2, 0]).collect()
}

fn document() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"doubleSided": true, "alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 0.25]}}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 3, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 52}],
        "buffers": [{"uri": "my%20data.bin", "byteLength": 52}],
    })
}

fn read(document: &Value) -> Result<Mesh, drova::mesh::Error> {
    Mesh::from_gltf(document.to_string().as_bytes(), &|_| Ok(buffer()))
}

fn corners(document: &Value) -> Vec<Vec<[i32; 3]>> {
    rounded(&read(document).unwrap())
}

fn rounded(mesh: &Mesh) -> Vec<Vec<[i32; 3]>> {
    mesh.polygons()
        .iter()
        .map(|polygon| polygon.corners().iter().map(|at| at.round().as_ivec3().into()).collect())
        .collect()
}

/// A document whose nodes each show one triangle in another way, and its `a.bin`.
pub fn everything() -> (Value, Vec<u8>) {
    let bind = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., -2., 1.];
    let lists: [(&str, usize, &[f32]); 7] = [
        ("VEC3", 3, &[0., 0., 0., 1., 0., 0., 0., 1., 0.]),
        ("VEC2", 3, &[0., 0., 1., 0., 0., 1.]),
        ("VEC3", 3, &[0., 1., 1., 0., 1., 1., 0., 1., 1.]),
        ("VEC3", 2, &[0., 0., 3., 0., 0., 4.]),
        ("VEC4", 3, &[0.; 12]),
        ("VEC4", 3, &[0.25; 12]),
        ("MAT4", 1, &bind),
    ];
    let mut buffer = Vec::new();
    let accessors = lists.map(|(kind, count, numbers)| {
        let offset = buffer.len();
        buffer.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": kind})
    });
    let document = json!({
        "asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_node_visibility", "EXT_mesh_gpu_instancing"],
        "scenes": [{"nodes": [0, 1, 2, 3, 4, 5]}],
        "nodes": [
            {"mesh": 0},
            {"mesh": 1, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3}}}},
            {"mesh": 2, "skin": 0, "translation": [50, 0, 0]},
            {"translation": [0, 0, 11]},
            {"mesh": 2, "weights": [5]},
            {"mesh": 0, "children": [6], "extensions": {"KHR_node_visibility": {"visible": false}}},
            {"mesh": 0},
        ],
        "skins": [{"joints": [3], "inverseBindMatrices": 6}],
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]},
            {"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 2}}]},
            {"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 4, "WEIGHTS_0": 5}, "targets": [{"POSITION": 2}], "material": 1}]},
        ],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}},
            {"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0, 0, 1, 1]}}},
        ],
        "textures": [{"source": 0}],
        "images": [{"uri": "a.png"}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": buffer.len()}],
        "buffers": [{"uri": "a.bin", "byteLength": buffer.len()}],
    });
    (document, buffer)
}

fn read_everything(change: impl FnOnce(&mut Value)) -> Mesh {
    let (mut document, buffer) = everything();
    change(&mut document);
    Mesh::from_gltf(document.to_string().as_bytes(), &|_| Ok(buffer.clone())).unwrap()
}

#[test]
fn instances_joints_and_morphs_place_a_mesh_and_a_hidden_node_hides_its_children() {
    let at = |size, y, z| [[0, y, z], [size, y, z], [0, y + size, z]];
    let wanted = [at(1, 0, 0), at(2, 0, 6), at(2, 0, 8), at(1, 0, 9), at(1, 5, 5)];
    assert_eq!(rounded(&read_everything(|_| {})), wanted);
}

#[test]
fn vertex_colours_and_a_diffuse_factor_show() {
    let colours =
        looks(&read_everything(|_| {})).into_iter().skip(2).take(2).map(|look| match look {
            Material::Matte(colour) => colour.map(f32::round),
            other => panic!("{other:?}"),
        });
    assert_eq!(Vec::from_iter(colours), [[0.0, 1.0, 1.0], [0.0, 0.0, 1.0]]);
}

#[test]
fn a_sparse_accessor_without_a_view_starts_from_zeros() {
    let mut document = document();
    document["accessors"][0] = json!({"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {
        "count": 2,
        "indices": {"bufferView": 0, "byteOffset": 49, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 24},
    }});
    assert_eq!(corners(&document), [[[0, 0, 0], [0, 1, 0], [1, 1, 0]]]);
}

#[test]
fn transforms_nest_and_a_mirror_keeps_its_facing() {
    let mut document = document();
    let half = 0.5_f64.sqrt();
    document["nodes"] = json!([
        {"translation": [10, 0, 0], "rotation": [0, 0, half, half], "children": [1, 2]},
        {"mesh": 0, "scale": [2, 3, 1]},
        {"mesh": 0, "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]},
    ]);
    assert_eq!(
        corners(&document),
        [[[10, 0, 0], [10, 2, 0], [7, 0, 0]], [[10, 0, 5], [9, 0, 5], [10, -1, 5]]]
    );
}

#[test]
fn a_strip_faces_one_way_throughout() {
    let mut document = document();
    document["meshes"][0]["primitives"] = json!([{"attributes": {"POSITION": 0}, "mode": 5}, {"attributes": {"POSITION": 0}, "mode": 1}]);
    assert_eq!(
        corners(&document),
        [[[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[1, 0, 0], [1, 1, 0], [0, 1, 0]]]
    );
}

#[test]
fn a_side_file_a_data_uri_and_a_glb_give_the_same_bytes() {
    let folder = Folder::with("my data.bin", buffer());
    let mut document = document();
    folder.write("a.gltf", format!("\u{feff}{document:#}").replace('\n', "\r\n"));
    document["buffers"][0]["uri"] = "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAAAAECAA==".into();
    document["extensionsRequired"] = json!(["EXT_texture_webp"]);
    document["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    folder.write("b.gltf", document.to_string());
    document["buffers"] = json!([{"byteLength": 52}]);
    let text = format!("{:1000}", document.to_string());
    let word = |number: usize| (number as u32).to_le_bytes();
    folder.write(
        "c.GLB",
        [
            &b"glTF"[..],
            &word(2),
            &word(1080),
            &word(1000),
            b"JSON",
            text.as_bytes(),
            &word(52),
            b"BIN\0",
            &buffer(),
        ]
        .concat(),
    );
    for name in ["a.gltf", "b.gltf", "c.GLB"] {
        folder.drova(&format!("build {name}")).succeeds();
    }
    assert!(
        folder.read("a.drova") == folder.read("b.drova")
            && folder.read("a.drova") == folder.read("c.drova")
    );
    let scene = drova::mesh::Model::read(&folder.read("a.drova")).unwrap().into_scene();
    let surface = scene.tree.pieces()[0].surface();
    assert!(
        surface.two_sided
            && scene.materials[surface.material as usize] == Material::Translucent([0.0; 3], 0.25)
    );
}

#[test]
fn a_fault_names_its_object() {
    let cases = [
        ("/accessors/0/count", json!(2), "accessors[1]: it names vertex 2"),
        ("/accessors/0/count", json!(40), "accessors[0]"),
        ("/accessors/1/type", json!("VEC3"), "accessors[1]"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "accessors: there is no number 7"),
        ("/nodes/0", json!({"mesh": 0, "children": [0]}), "nodes[0]"),
        ("/nodes/0", json!({"mesh": 0, "scale": [1e38, 1, 1]}), "meshes[0]"),
        ("/nodes/0", json!({}), "no polygon"),
    ];
    for (pointer, value, words) in cases {
        let mut document = document();
        *document.pointer_mut(pointer).unwrap() = value;
        let message = read(&document).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    Folder::with("a.gltf", document().to_string())
        .drova("build a.gltf")
        .ends(2, &["buffers[0]", "my data.bin"]);
}

#[test]
fn any_number_changed_is_read_or_refused_and_never_panics() {
    let text = document().to_string();
    let digits = text.match_indices(|letter: char| letter.is_ascii_digit());
    let changed = digits.flat_map(|(at, _)| {
        ["0", "1", "9", "4000000000", "18446744073709551615"]
            .map(|new| [&text[..at], new, &text[at + 1..]].concat())
    });
    let results: Vec<_> =
        changed.map(|text| Mesh::from_gltf(text.as_bytes(), &|_| Ok(buffer())).is_ok()).collect();
    assert!(results.contains(&true) && results.contains(&false));
}

#[test]
fn legal_things_that_are_not_shapes_are_passed_over() {
    let mut odd = document();
    odd["scenes"] = json!([{"nodes": [0]}, {}]);
    odd["animations"] = json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}]}]);
    odd["accessors"]
        .as_array_mut()
        .unwrap()
        .push(json!({"componentType": 5126, "count": 4, "type": "VEC3"}));
    odd["buffers"].as_array_mut().unwrap().push(json!({"byteLength": 9}));
    odd["meshes"][0]["primitives"][0]["attributes"] =
        json!({"POSITION": 0, "NORMAL": 2, "_BATCHID": 2});
    odd["meshes"][0]["primitives"]
        .as_array_mut()
        .unwrap()
        .push(json!({"attributes": {"NORMAL": 2}}));
    assert_eq!(corners(&odd), corners(&document()));
}

/// A GLB file of a version, with these chunks.
pub fn glb(version: u32, chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let chunk = |&(kind, data): &(&[u8; 4], &[u8])| {
        [&(data.len() as u32).to_le_bytes(), kind, data].concat()
    };
    let body: Vec<_> = chunks.iter().flat_map(chunk).collect();
    [&b"glTF"[..], &version.to_le_bytes(), &(12 + body.len() as u32).to_le_bytes(), &body].concat()
}

#[test]
fn an_unknown_chunk_is_skipped_and_a_short_one_is_refused() {
    let mut document = document();
    document["buffers"] = json!([{"byteLength": 52}]);
    let (text, buffer) = (format!("{:1000}", document.to_string()), buffer());
    let file = glb(
        2,
        &[(b"JSON", text.as_bytes()), (b"XYZW", &[9; 8]), (b"BIN\0", &buffer), (b"MORE", &[])],
    );
    let read = |bytes| Mesh::from_gltf(bytes, &|_| unreachable!());
    assert_eq!(rounded(&read(&file).unwrap()), [[[0, 0, 0], [1, 0, 0], [0, 1, 0]]]);
    assert!((4..file.len() - 8).all(|end| read(&file[..end]).is_err()));
}

#[test]
fn gltf_1_is_called_that() {
    let texts = [json!({"asset": {"version": "1.0.1"}}), json!({"asset": {}, "meshes": {"a": {}}})];
    for file in texts.map(|text| text.to_string().into_bytes()).into_iter().chain([glb(1, &[])]) {
        let message = Mesh::from_gltf(&file, &|_| unreachable!()).unwrap_err().to_string();
        assert!(message.contains("this is glTF 1.0"), "{message}");
    }
}

#[test]
fn whole_numbers_may_be_written_as_decimals() {
    fn spoil(value: &mut Value) {
        match value {
            Value::Number(number) => *value = number.as_f64().into(),
            Value::Array(list) => list.iter_mut().for_each(spoil),
            Value::Object(fields) => fields.values_mut().for_each(spoil),
            _ => {}
        }
    }
    let mut decimal = document();
    decimal["bufferViews"][0]["byteOffset"] = 0.into();
    spoil(&mut decimal);
    assert_eq!(corners(&decimal), corners(&document()));
}

#[test]
fn what_materials_have_that_is_not_drawn_is_said_once() {
    let mut document = document();
    document["materials"] = json!([
        {"normalTexture": {"index": 0}, "emissiveFactor": [0, 0, 0], "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 1}},
        {"normalTexture": {"index": 0}, "emissiveFactor": [0, 1, 0], "extensions": {"KHR_materials_sheen": {}}},
        {"name": "unused", "occlusionTexture": {"index": 0}},
    ]);
    let part =
        |material| json!({"attributes": {"POSITION": 0}, "indices": 1, "material": material});
    document["meshes"][0]["primitives"] = json!([part(0), part(1)]);
    let mesh = read(&document).unwrap();
    assert_eq!(super::codes(&mesh), ["undrawn-material"]);
    assert!(
        mesh.warnings()[0]
            .message
            .ends_with(": KHR_materials_sheen, emissiveFactor, normalTexture")
    );
}
