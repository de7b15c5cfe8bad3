//! `drova export`, before Khronos' validator and drova's own reader of glTF.

use std::io::Cursor;
use std::path::Path;
use std::process::Command;

use drova::doom::{Wad, demo_wad};
use drova::mesh::Mesh;
use drova::quake::{Assets, Level, MaterialKind};
use drova::render::{self, Camera, Renderer, Up};
use drova::scene::{Blend, Light, Material, Scene, Setting};
use drova::{DVec3, export};
use serde_json::{Value, json};

use crate::doom::raw::RawWad;
use crate::doom::sketch::Sketch;
use crate::library::{compiled, hall, no_files, point_entity};
use crate::program::{Folder, corpus, sample};
use crate::quake::holds;
use crate::quake::sketch::{block, entity, keys, room, with_world};

/// The document of a `.glb` file, and its buffer.
fn parts(glb: &[u8]) -> (Value, &[u8]) {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    (
        serde_json::from_slice(&glb[20..][..length]).unwrap(),
        glb.get(28 + length..).unwrap_or_default(),
    )
}

fn exported(name: &str, bytes: impl AsRef<[u8]>, flags: &str) -> Vec<u8> {
    let folder = Folder::with(name, bytes);
    folder.drova(&format!("export {name} -o out.glb {flags}")).succeeds();
    folder.read("out.glb")
}

fn each<'a>(root: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> {
    root[list].as_array().into_iter().flatten()
}

fn named<'a>(root: &'a Value, list: &str, name: &str) -> &'a Value {
    each(root, list).find(|item| item["name"] == name).unwrap_or_else(|| panic!("no {name}"))
}

/// A room with one of everything.
fn gallery() -> String {
    let cube = |x: f64, texture| block([x, 100.0, -256.0], [x + 32.0, 132.0, -200.0], texture);
    let cubes = [(-200.0, "{grate"), (-150.0, "*water"), (-100.0, "sky1"), (-50.0, "clip")];
    let door = keys(&[("targetname", "gate"), ("spawnflags", "512"), ("angle", "90")]);
    let odd = [("origin", "32 64 -96"), ("angle", "90"), ("count", "007"), ("message", "<b>{1}")];
    room(&cubes.map(|(x, texture)| cube(x, texture)).concat())
        + &entity("func_door", &(door + &cube(0.0, "door")))
        + &entity("trigger_once", &cube(50.0, "trigger"))
        + &entity("func_wall", &(keys(&[("alpha", "0.25")]) + &cube(100.0, "glass")))
        + &point_entity("light", &odd)
}

#[test]
fn each_entity_is_a_node_in_metres_with_y_up_and_its_keys_as_text() {
    let (root, _) = parts(&exported("a.map", gallery(), ""));
    let nodes =
        each(&root, "nodes").map(|node| (node["name"].as_str().unwrap(), node["mesh"].is_u64()));
    let names =
        ["worldspawn", "info_player_start 1", "gate", "trigger_once 3", "func_wall 4", "light 5"];
    assert!(nodes.eq(names.into_iter().zip([true, false, true, false, true, false])));
    let (light, half) = (named(&root, "nodes", "light 5"), std::f32::consts::FRAC_1_SQRT_2);
    assert_eq!(light["translation"], json!([1.0, -3.0, -2.0]));
    assert_eq!(light["rotation"], json!([0.0, half, 0.0, half]));
    let keys = r#"{"classname":"light","origin":"32 64 -96","angle":"90","count":"007","message":"<b>{1}"}"#;
    assert_eq!(light["extras"].to_string(), keys);
    assert!(named(&root, "nodes", "gate")["rotation"].is_null());
    let (root, _) = parts(&exported("a.map", gallery(), "--scale 64"));
    assert_eq!(named(&root, "nodes", "light 5")["translation"], json!([0.5, -1.5, -1.0]));
    assert_eq!(root["asset"]["extras"]["units_per_metre"], 64.0);
}

#[test]
fn the_authors_folders_are_left_out_of_values_and_texture_names() {
    let map = room(&block([0.0; 3], [32.0; 3], "/home/alice/art/stone_wall_mossy"));
    let map = with_world(&map, &[("_my_def", "external:-home-alice-a.fgd")]);
    let mut bsp = compiled(map, |_| ()).to_bytes();
    assert!(!holds(&bsp, b"/home"));
    // As another compiler would leave them.
    for (own, other) in [("-home-alice-", "/home/alice/"), ("brick\0\0\0\0\0\0", "/home/alice")] {
        let at = bsp.windows(own.len()).position(|it| it == own.as_bytes()).unwrap();
        bsp[at..][..own.len()].copy_from_slice(other.as_bytes());
    }
    let glb = exported("a.bsp", bsp, "");
    let (root, _) = parts(&glb);
    assert_eq!(root["nodes"][0]["extras"]["_my_def"], "external:a.fgd");
    assert!(named(&root, "materials", "stone_wall_mossy").is_object());
    assert!(!holds(&glb, b"alice"));
}

#[test]
fn liquids_are_blended_and_sky_and_tool_faces_are_left_out() {
    let (root, _) = parts(&exported("a.map", gallery(), "--light none"));
    let modes = each(&root, "materials")
        .map(|it| ["name", "alphaMode"].map(|key| it[key].as_str().unwrap()).join(" "));
    assert!(modes.eq([
        "brick OPAQUE",
        "{grate MASK",
        "*water BLEND",
        "door OPAQUE",
        "glass BLEND"
    ]));
    assert!(!root.to_string().contains("TEXCOORD_1"));
}

#[test]
fn the_lightmap_is_an_image_on_the_second_coordinates() {
    let glb = exported("a.map", hall(), "");
    let (root, buffer) = parts(&glb);
    let at = |list: &str, index: &Value| &root[list][index.as_u64().unwrap() as usize];
    let view = |item: &Value| {
        &buffer[at("bufferViews", &item["bufferView"])["byteOffset"].as_u64().unwrap() as usize..]
    };
    let primitive = &root["meshes"][0]["primitives"][0];
    let floats = |name: &str| {
        let accessor = at("accessors", &primitive["attributes"][name]);
        view(accessor).as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes))
    };
    let meshes = crate::library::lit(&hall(), |_| ()).meshes().unwrap();
    let uvs = meshes.models[0][0].lightmap_uvs.as_flattened();
    assert!(floats("TEXCOORD_1").take(uvs.len()).eq(uvs.iter().copied()));
    let material = at("materials", &primitive["material"]);
    let [grey, colours] = [&material["occlusionTexture"], &material["extensions"]["MOZ_lightmap"]]
        .map(|info| {
            assert_eq!(info["texCoord"], 1);
            let file = view(at("images", &at("textures", &info["index"])["source"]));
            let mut png = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
            let mut pixels = vec![0; png.output_buffer_size().unwrap()];
            png.next_frame(&mut pixels).unwrap();
            pixels
        });
    for ((grey, colour), wanted) in grey.into_iter().zip(colours.chunks(3)).zip(meshes.atlas.pixels)
    {
        let linear = (f64::from(*colour.iter().max().unwrap()) / 128.0).min(1.0).powf(2.2);
        assert!(colour == &wanted[..3] && (f64::from(grey) / 255.0 - linear).abs() < 0.015);
    }
}

#[test]
fn each_thing_is_a_node_on_its_floor_with_all_its_fields() {
    let (root, _) = parts(&exported("a.wad", demo_wad(), ""));
    let [x, y, angle, kind, flags] =
        RawWad::parse(&demo_wad()).records("THINGS")[0].map(|it| (it as i16).to_string());
    assert_eq!(
        root["nodes"][1]["extras"],
        json!({ "x": x, "y": y, "angle": angle, "type": kind, "flags": flags })
    );
    assert!(root["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"].is_u64());

    let thing = r#"thing { x = 16.5; y = 32; height = 0x40; type = 9; User_A_Long_Name_Too = "a \"b\""; ambush = true; }"#;
    let (root, _) =
        parts(&exported("a.wad", RawWad::udmf(Sketch::room(128).text(1.0) + thing).bytes(), ""));
    let node = each(&root, "nodes").last().unwrap();
    assert_eq!(node["translation"], json!([16.5 / 32.0, 2.0, -1.0]));
    let keys = r#"{"x":"16.5","y":"32","height":"64","type":"9","user_a_long_name_too":"a \"b\"","ambush":"true"}"#;
    assert_eq!(node["extras"].to_string(), keys);
}

#[test]
fn a_mesh_keeps_its_coordinates_unless_it_is_told_otherwise() {
    for (flags, top) in [("", [4.0, 2.0, 1.0]), ("--up z --scale 2", [2.0, 0.5, 0.0])] {
        let (root, _) = parts(&exported("a.obj", "v 0 0 0\nv 4 0 0\nv 0 2 1\nf 1 2 3\n", flags));
        assert_eq!(root["accessors"][0]["max"], json!(top));
    }
}

#[test]
fn bad_usage_writes_nothing() {
    let folder = Folder::with("a.glb", exported("a.map", room(""), ""));
    folder.drova("export a.glb -o b.gltf").ends(2, &[".glb"]);
    folder.drova("export a.glb -o b.glb --scale 0").ends(2, &["--scale"]);
    assert_eq!(folder.drova("export a.glb -o a.glb").status, 2);
    assert_eq!(folder.file_count(), 1);
}

/// The pictures from a camera, every way round. drova reads no light from glTF, so there is none.
fn pictures(mut scene: Scene, mut camera: Camera) -> Vec<u32> {
    for material in &mut scene.materials {
        if let Material::Textured(skin) = material {
            skin.light = Light::Full;
            skin.blend = Blend::Solid;
        }
    }
    let (mut renderer, mut options) =
        (Renderer::new(160, 120).unwrap(), render::Options::default());
    options.no_pvs = true;
    let turns = (0..4).map(|_| {
        camera.yaw += 90.0;
        renderer.draw(&scene, &camera, &options).unwrap();
        renderer.picture().pixels().to_vec()
    });
    turns.flatten().collect()
}

/// The share of pixels that differ by over 8 levels, between a scene and its export. Those of the
/// sky, which is not exported, are known by changing with the setting.
fn difference(mut scene: Scene, glb: &[u8]) -> f64 {
    let mesh = Mesh::from_gltf(glb, &no_files).unwrap();
    let read = mesh.compile(&Default::default(), Default::default()).unwrap().into_scene();
    let mut camera = Camera::at_start(&scene);
    camera.pitch = -10.0;
    let mut turned = camera;
    if scene.setting == Setting::Studio {
        (camera.up, camera.eye) = (Up::Y, scene.middle() + 0.123);
        camera = camera.framing(&scene, [160, 120]);
        let [own, read] = [scene, read].map(|it| pictures(it, camera));
        return share_that_differs(own.into_iter().zip(read));
    }
    camera.eye += DVec3::new(0.3, 0.2, 0.1);
    (turned.up, turned.eye) = (Up::Y, DVec3::new(camera.eye.x, camera.eye.z, -camera.eye.y) / 32.0);
    scene.sky = None;
    let own = pictures(scene.clone(), camera);
    scene.setting = Setting::Studio;
    let pairs = own.into_iter().zip(pictures(read, turned)).zip(pictures(scene, camera));
    share_that_differs(pairs.filter(|((own, _), in_studio)| own == in_studio).map(|(pair, _)| pair))
}

fn share_that_differs(pairs: impl Iterator<Item = (u32, u32)>) -> f64 {
    let (mut count, mut differing) = (0, 0);
    for (a, b) in pairs {
        count += 1;
        differing += u32::from(
            a.to_be_bytes().into_iter().zip(b.to_be_bytes()).any(|(a, b)| a.abs_diff(b) > 8),
        );
    }
    assert!(count > 10_000);
    f64::from(differing) / f64::from(count)
}

/// Exports a level into a folder, and compares its pictures.
fn export_and_compare(path: &Path, folder: &Folder) -> f64 {
    let output = folder.path(&format!("{}.glb", path.file_name().unwrap().display()));
    let drova = |command, output: &Path, flags: &[&str]| {
        let mut drova = Command::new(env!("CARGO_BIN_EXE_drova"));
        folder.run(drova.arg(command).arg(path).arg("-o").arg(output).args(flags)).succeeds();
        std::fs::read(output).unwrap()
    };
    let glb = drova("export", &output, &["--light", "fast"]);
    match path.extension().unwrap().to_str().unwrap() {
        "map" => {
            let flags =
                ["--vis", "none", "--light", "none", "--allow-leak", "--embed-textures", "none"];
            let mut bsp = drova("build", &folder.path("a.bsp"), &flags);
            // An export has the entities of every skill, and a scene those of one.
            let keys = (0..bsp.len()).filter(|&at| bsp[at..].starts_with(b"spawnflags"));
            Vec::from_iter(keys).into_iter().for_each(|at| bsp[at] = b'_');
            let level = Level::read(&bsp).unwrap();
            let (mut assets, wads) =
                (Assets::default(), |name: &str| std::fs::read(path.with_file_name(name)));
            assets.resolver = &wads;
            let (mut scene, materials) = (level.scene(&assets).unwrap(), level.materials(&assets));
            // Tool faces are not exported either.
            for (face, material) in scene.materials.iter_mut().enumerate() {
                if materials[level.face(face).unwrap().material()].kind == MaterialKind::Tool {
                    *material = Material::Sky;
                }
            }
            difference(scene, &glb)
        }
        "wad" => {
            let map = Wad::open(std::fs::File::open(path).unwrap()).unwrap().map_at(0).unwrap();
            let map = if map.is_stale() { map.rebuilt().unwrap() } else { map };
            let mut scene = map.scene(&[&std::fs::read(path).unwrap()]).unwrap();
            // Its vertex colours would be read back as tints.
            for material in &mut scene.materials {
                if let Material::Textured(skin) = material {
                    skin.light = Light::Full;
                }
            }
            let glb = export::map(&map, &scene, &Default::default()).unwrap().bytes;
            difference(scene, &glb)
        }
        _ => {
            let model = drova::mesh::Model::read(&drova("build", &folder.path("a.drova"), &[]));
            difference(model.unwrap().into_scene(), &glb)
        }
    }
}

/// Levels of our own, of each kind.
fn own_levels(folder: &Folder) -> [std::path::PathBuf; 3] {
    folder.drova("demo .").succeeds();
    folder.write("rings.obj", include_bytes!("../levels/rings.obj"));
    ["cloister.map", "garden.wad", "rings.obj"].map(|name| folder.path(name))
}

#[test]
fn an_export_that_is_read_back_looks_as_its_level_does() {
    let folder = Folder::new();
    for path in own_levels(&folder) {
        let share = export_and_compare(&path, &folder);
        assert!(share < 0.01, "{path:?}: {share}");
    }
}

#[test]
#[ignore = "needs the corpus, and the validator from npm"]
fn real_levels_look_right_too_and_khronos_finds_no_fault() {
    let folder = Folder::with("gallery.glb", exported("a.map", gallery(), ""));
    folder.write(
        "empty.glb",
        exported("a.map", entity("worldspawn", &block([0.0; 3], [8.0; 3], "sky1")), ""),
    );
    let kinds = [("quake", "map"), ("halflife", "map"), ("doom", "wad"), ("meshes", "obj")];
    let real = kinds.into_iter().flat_map(|(folder, kind)| sample(corpus(folder, kind)));
    let unpacked = sample(corpus("doom", "xz")).map(|packed| {
        let name = packed.file_stem().unwrap().to_str().unwrap();
        folder.write(name, Command::new("xz").arg("-dc").arg(&packed).output().unwrap().stdout);
        folder.path(name)
    });
    let (real, mut worst) = (real.chain(unpacked), 0.0);
    for path in real.filter(|path| !path.ends_with("placeholder.wad")).chain(own_levels(&folder)) {
        let share = export_and_compare(&path, &folder);
        println!("{}: {:.2}%", path.display(), share * 100.0);
        worst = share.max(worst);
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../export/validator/validate.js");
    let run = folder.run(Command::new("node").arg(script)).succeeds();
    println!("{}", run.out);
    assert!(run.out.contains("gallery.glb: 0 errors") && worst < 0.01);
}
