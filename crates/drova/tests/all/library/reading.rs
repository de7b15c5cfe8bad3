//! Entities, models, faces, textures and lumps.

use drova::doom::{Wad, demo_wad};
use drova::mesh::Model;
use drova::polygons::{self, Polygon};
use drova::quake::{self, Assets, Contents, Format, Level, MaterialKind, Options};
use drova::scene::{Light, Material};
use drova::{Bounds, DVec3, Plane};

use super::{any, compiled, hall, lit, no_files, peer, point_entity, widened};
use crate::mesh::textures::quarters;
use crate::program::Folder;
use crate::quake::sketch::{block, entity, keys, room};

fn cube(x: f64, texture: &str) -> String {
    block([x, 0.0, 0.0], [x + 32.0, 32.0, 32.0], texture)
}

#[test]
fn an_entity_has_its_keys_in_order_and_their_values_by_type() {
    let pairs =
        [("origin", "1 2.5 -3"), ("wait", "-0.5"), ("spawnflags", "768.0"), ("angle", "-1")];
    let mut map = (room("")
        + &point_entity("lift", &[&pairs[..], &[("message", "caf#")]].concat()))
        .into_bytes();
    map.iter_mut().filter(|byte| **byte == b'#').for_each(|byte| *byte = 0xE9);
    let entities = compiled(map, |_| ()).entities();
    let [world, _, lift] = &entities[..] else { panic!("{entities:?}") };
    let keys = lift.pairs().iter().map(|(key, _)| key.as_str());
    assert!(keys.eq(["classname", "origin", "wait", "spawnflags", "angle", "message"]));
    assert_eq!((world.model(), lift.model(), lift.class()), (Some(0), None, "lift"));
    assert_eq!(lift.origin(), Ok(DVec3::new(1.0, 2.5, -3.0)));
    assert_eq!(lift.angles(), Ok(DVec3::new(-90.0, 0.0, 0.0)));
    assert_eq!((lift.number("wait"), lift.number("speed")), (Ok(Some(-0.5)), Ok(None)));
    assert_eq!((lift.integer("spawnflags"), lift.text("message")), (Ok(Some(768)), Some("café")));
}

#[test]
fn a_value_of_another_type_is_an_error_that_names_the_entity_and_the_key() {
    let pairs = [("speed", "fast"), ("wait", "1.5"), ("size", "1 2"), ("lip", "nan")];
    let lift = compiled(room("") + &point_entity("lift", &pairs), |_| ()).entities().remove(2);
    let error = lift.number("speed").unwrap_err();
    assert_eq!(error.to_string(), r#"entity 2 (lift): "speed" is "fast", which is not a number"#);
    assert!(lift.integer("wait").is_err() && lift.number("lip").is_err());
    assert!(lift.vector("size").is_err() && lift.number("size").is_err());
}

#[test]
fn a_door_that_is_absent_on_normal_skill_has_its_model_and_its_mesh() {
    let door = entity("func_door", &(keys(&[("spawnflags", "512")]) + &cube(64.0, "door")));
    let level = compiled(room("") + &door, |_| ());
    let number = level.entities()[2].model().unwrap();
    let model = level.model(number).unwrap();
    assert_eq!(model.bounds, Bounds::around([[64.0, 0.0, 0.0].into(), [96.0, 32.0, 32.0].into()]));
    assert_eq!((model.faces.len(), level.models().count()), (6, 2));
    assert_eq!(level.meshes().unwrap().models[number][0].indices.len(), 36);
}

#[test]
fn faces_and_lumps_are_what_another_reader_finds() {
    let level = compiled(room(&cube(0.0, "crate")), |options| options.brush_list = true);
    let (peer, materials) = (peer(&level), level.materials(&Assets::default()));
    for (number, theirs) in peer.faces.iter().enumerate() {
        let face = level.face(number).unwrap();
        let mut corners: Vec<_> = theirs.vertices(&peer).map(widened).collect();
        corners.reverse();
        assert!(face.corners().eq(corners.clone()));
        assert!(corners.iter().all(|&corner| face.plane().height(corner) == 0.0));
        let info = &peer.tex_info[theirs.texture_info_idx.0 as usize];
        assert_eq!(materials[face.material()].name, peer.get_texture_name(info).unwrap().as_str());
    }
    assert!(level.face(peer.faces.len()).is_none());
    assert!(level.bspx_lumps().map(|(name, _)| name).eq(["BRUSHLIST"]));
}

#[test]
fn a_material_says_how_it_is_drawn() {
    use MaterialKind::{Fence, Liquid, Sky, Solid, Tool};
    let names = ["{grate", "*water", "sky1", "trigger"];
    let cubes: String =
        (0..).zip(names).map(|(at, name)| cube(f64::from(at) * 48.0, name)).collect();
    let materials = compiled(room(&cubes), |_| ()).materials(&Assets::default());
    assert!(materials.iter().map(|it| it.kind).eq([Solid, Fence, Liquid, Sky, Tool]));
    let sky = &materials[3];
    assert_eq!([sky.size, sky.texture.as_ref().unwrap().size()], [[256, 128]; 2]);
}

#[test]
fn long_texture_names_stay_whole_and_apart() {
    let names = ["dungeon/Stone_wall_mossy", "dungeon/Stone_wall_dry"];
    let level = compiled(room(&(cube(0.0, names[0]) + &cube(64.0, names[1]))), |_| ());
    let materials = level.materials(&Assets::default());
    assert!(materials.iter().map(|it| &it.name).skip(1).eq(names));
    assert_eq!(level.meshes().unwrap().models[0].len(), 3);
}

#[test]
fn a_loose_image_is_the_picture_of_its_texture() {
    let (name, image) = ("a/name/of/over/fifteen", quarters(255));
    let resolver = |file: &str| match file == format!("textures/{name}.png") {
        true => Ok(image.clone()),
        false => no_files(file),
    };
    for format in [Format::Bsp29, Format::Bsp30] {
        let (mut options, mut assets) = (Options::default(), Assets::default());
        (options.loose_images, options.target) = (true, Some(format));
        let map = room(&cube(0.0, name));
        let built =
            quake::compile(map.as_bytes(), &resolver, &options, Default::default()).unwrap();
        (assets.resolver, assets.loose_images) = (&resolver, true);
        let material = Level::read(&built.level.to_bytes()).unwrap().materials(&assets).remove(1);
        let mut png = png::Decoder::new(std::io::Cursor::new(&image)).read_info().unwrap();
        let mut pixels = vec![0; png.output_buffer_size().unwrap()];
        let frame = png.next_frame(&mut pixels).unwrap();
        assert_eq!(material.size, [frame.width, frame.height]);
        assert_eq!(material.texture.unwrap().to_rgba(), pixels);
    }
}

#[test]
fn a_loose_image_is_stretched_to_the_stored_size_and_the_light_stays_in_place() {
    let (level, resolver) = (lit(&hall(), |_| ()), |_: &str| std::io::Result::Ok(quarters(255)));
    let mut assets = Assets::default();
    (assets.resolver, assets.loose_images) = (&resolver, true);
    let [plain, loose] = [Assets::default(), assets].map(|it| level.scene(&it).unwrap().materials);
    for pair in plain.into_iter().zip(loose) {
        let (Material::Textured(plain), Material::Textured(loose)) = pair else {
            panic!("{pair:?}")
        };
        // The level stores 64 texels each way, and the image has 2.
        assert_eq!(loose.axes, plain.axes.map(|axis| axis / 32.0));
        let (Light::Baked { extent: [(left, _), (top, _)], .. }, Light::Decoupled { axes, .. }) =
            (plain.light, loose.light)
        else {
            panic!("{pair:?}")
        };
        assert_eq!(axes, [[2.0, 0.0, -left as f32], [0.0, 2.0, -top as f32]]);
    }
}

#[test]
fn a_map_with_only_brush_entities_or_no_seal_compiles_when_asked_to() {
    let prop = entity("func_geo", &cube(0.0, "crate"));
    let lamp = point_entity("light", &[("origin", "16 16 80")]);
    let floor = block([-64.0, -64.0, -16.0], [64.0, 64.0, 0.0], "floor");
    for world in ["", &floor] {
        let map = entity("worldspawn", world) + &prop + &lamp;
        let mut options = Options::default();
        (options.no_fill, options.light) = (true, Some(Default::default()));
        let built =
            quake::compile(map.as_bytes(), &no_files, &options, Default::default()).unwrap();
        assert!(built.portals.is_ok() && built.level.is_lit());
        let level = Level::read(&built.level.to_bytes()).unwrap();
        let faces: Vec<_> = peer(&level).models.iter().map(|model| model.num_faces).collect();
        assert_eq!(faces, [if world.is_empty() { 0 } else { 6 }, 6]);
        assert_eq!(level.contents_at(DVec3::splat(500.0)), Contents::Empty);
        let [from, to] = [200.0, 0.0].map(|z| DVec3::new(16.0, 16.0, z));
        assert!(level.brush_list(1).unwrap().trace(DVec3::splat(8.0), from, to).is_some());

        let folder = Folder::with("a.map", map);
        folder.drova("build a.map").ends(1, &["leak"]);
        folder.drova("build a.map --allow-leak --check").succeeds();
        folder.drova("render a.bsp -o a.png --size 32x32").succeeds();
    }
}

#[test]
fn a_tree_that_was_built_in_memory_is_saved_and_loaded() {
    let mut rng = fastrand::Rng::with_seed(1);
    let triangle =
        |number: u32| Polygon::new([(); 3].map(|()| any(&mut rng, 9.0))).with_material(number * 7);
    let mut options = polygons::Options::default();
    options.hints = vec![Plane::through(DVec3::ZERO, DVec3::new(3.0, 4.0, 0.0))];
    let all: Vec<_> = (0..50).map(triangle).collect();
    for polygons in [&all[..], &[]] {
        let (tree, mut file) =
            (polygons::build(polygons, &options, Default::default()).unwrap(), Vec::new());
        Model::from_tree(tree.clone()).unwrap().write(&mut file).unwrap();
        assert!(Model::read(&file).unwrap().scene().tree == tree);
    }
    let map = Wad::open(std::io::Cursor::new(demo_wad())).unwrap().map_at(0).unwrap();
    let numbered =
        polygons::build(&[all[0].clone().with_material(u32::MAX)], &options, Default::default());
    for tree in [map.obstacles().unwrap().tree, numbered.unwrap()] {
        assert!(Model::from_tree(tree).unwrap_err().to_string().contains("can be saved"));
    }
}
