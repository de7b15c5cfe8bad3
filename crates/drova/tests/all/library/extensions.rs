//! The BSPX lumps of light.

use drova::DVec3;
use drova::quake::{Level, LightOptions};
use drova::render::{Camera, Renderer};
use qbsp::bspx::LightGridCell;

use super::meshes::assert_lit_as_by_the_peer;
use super::{hall, lit, peer, point_entity, widened};
use crate::mesh::textures::png;
use crate::program::Folder;
use crate::quake::lump;
use crate::quake::sketch::{block, entity, keys, room, with_world};

const BEVY_LIGHT: &str =
    "as light -wrnormals -extra4 -novanilla -lightgrid -world_units_per_luxel 4 -path assets a.bsp";

#[test]
fn the_script_of_bevy_trenchbroom_gives_every_lump_that_it_reads() {
    let folder =
        Folder::with("a.map", with_world(&hall(), &[("_bounce", "1"), ("_bouncecolorscale", "1")]));
    std::fs::create_dir_all(folder.path("assets/textures")).unwrap();
    let qbsp =
        "as qbsp -bsp2 -wrbrushesonly -nosubdivide -nosoftware -path assets -notex a.map a.bsp";
    let [grey, coloured] = [None, Some(png([16, 16], &[[255, 0, 0, 255]; 256]))].map(|image| {
        image.inspect(|image| folder.write("assets/textures/brick.png", image));
        [qbsp, BEVY_LIGHT].into_iter().for_each(|line| drop(folder.drova(line).succeeds()));
        Level::read(&folder.read("a.bsp")).unwrap()
    });
    for name in ["a.log", "a-light.log", "a.texinfo.json", "a.content.json"] {
        assert!(folder.path(name).exists(), "{name}");
    }
    assert!(lump(&folder.read("a.bsp"), 8).is_empty() && !folder.path("a.lit").exists());
    let theirs = peer(&coloured);
    assert!(theirs.lighting.is_some() && theirs.bspx.unparsed.is_empty());
    assert!(theirs.bspx.brush_list.is_some() && theirs.bspx.face_normals.is_some());
    assert!(theirs.bspx.light_grid_octree.is_some() && theirs.bspx.decoupled_lm.is_some());
    assert_lit_as_by_the_peer(&coloured);
    let [grey, coloured] =
        [grey, coloured].map(|level| level.light_at(DVec3::splat(200.0), |_| 1.0));
    assert_ne!(grey, coloured, "the image tints what bounces");
    folder.drova("check a.bsp --source a.map").succeeds();

    let first = folder.read("a.bsp");
    folder.drova(&BEVY_LIGHT.replace("-extra4", "-extra4 -threads 1")).succeeds();
    assert!(first == folder.read("a.bsp"));
    folder.drova("light a.bsp").succeeds();
    let level = Level::read(&folder.read("a.bsp")).unwrap();
    assert!(level.bspx_lumps().map(|(name, _)| name).eq(["BRUSHLIST", "FACENORMALS"]));
}

#[test]
fn a_luxel_has_the_size_that_the_options_worldspawn_or_a_group_ask_for() {
    let group = keys(&[("_world_units_per_luxel", "2")]) + &block([0.0; 3], [16.0; 3], "crate");
    let map =
        with_world(&hall(), &[("_world_units_per_luxel", "32")]) + &entity("func_group", &group);
    for (asked, usual) in [(None, 32.0), (Some(8.0), 8.0)] {
        let theirs = peer(&lit(&map, |options| options.luxel_size = asked));
        for (face, own) in theirs.faces.iter().zip(theirs.bspx.decoupled_lm.as_ref().unwrap()) {
            let name = theirs.get_texture_name(&theirs.tex_info[face.texture_info_idx.0 as usize]);
            let size = if name.unwrap().as_str() == "crate" { 2.0 } else { usual };
            assert_eq!(own.projection.u_axis.length(), 1.0 / size);
        }
    }
}

#[test]
fn fine_lightmaps_are_drawn_and_leave_standard_ones_for_other_engines() {
    let picture = |level: &Level| {
        let (scene, mut renderer) =
            (level.scene(&Default::default()).unwrap(), Renderer::new(96, 96).unwrap());
        let camera = Camera::new([-200.0, -200.0, 0.0].into(), 45.0, -40.0);
        renderer.draw(&scene, &camera, &Default::default()).unwrap();
        Vec::from_iter(
            renderer.picture().pixels().iter().map(|pixel| f64::from(pixel >> 16 & 0xFF)),
        )
    };
    // Its textures are turned, so that they run across the fine luxels.
    let map = hall().replace(" 0 0 0 1 1", " 0 0 30 1 1");
    let (standard, fine) = (lit(&map, |_| ()), lit(&map, |options| options.luxel_size = Some(4.0)));
    let mut hidden = fine.to_bytes();
    let name = hidden.windows(12).position(|it| it == b"DECOUPLED_LM").unwrap();
    hidden[name] = b'_';
    let wanted = picture(&standard);
    for level in [fine, Level::read(&hidden).unwrap()] {
        let gap: f64 = picture(&level).iter().zip(&wanted).map(|(a, b)| (a - b).abs()).sum();
        assert!(gap > 0.0 && gap < wanted.iter().sum::<f64>() * 0.03, "{gap}");
    }
}

#[test]
fn another_reader_finds_the_light_of_each_point_of_the_grid_and_none_in_a_wall() {
    let solid = block([-256.0, -256.0, -256.0], [150.0, 256.0, 150.0], "rock");
    let map = room(&solid).replace("-180 -180 -180", "200 0 200")
        + &point_entity("light", &[("origin", "200 8 200")]);
    let theirs = peer(&lit(
        &with_world(&map, &[("_lightgrid", "1"), ("_lightgrid_dist", "16 32 16")]),
        |_| (),
    ));
    let (grid, mut open) = (theirs.bspx.light_grid_octree.unwrap(), 0);
    assert_eq!((grid.size.to_array(), grid.mins.to_array()), ([32, 16, 32], [-256.0; 3]));
    assert!(!grid.nodes.is_empty());
    for leaf in grid.leafs.iter() {
        let [width, depth, _] = leaf.size().to_array();
        for (at, cell) in (0..).zip(leaf.cells()) {
            let point =
                leaf.mins + qbsp::glam::uvec3(at % width, at / width % depth, at / width / depth);
            let place = widened(grid.mins + point.as_vec3() * grid.step);
            let LightGridCell::Filled(samples) = cell else { continue };
            assert!(place.x > 150.0 || place.z > 150.0);
            open += 1;
            if place.x.min(place.z) > 150.0 && place.y > -256.0 {
                let (way, distance) =
                    (place - DVec3::new(200.0, 8.0, 200.0)).abs().normalize_and_length();
                let wanted = (300.0 - distance).max(0.0) * (0.5 + 0.5 * way.max_element()) / 2.0;
                let found = samples.first().map_or(0, |sample| sample.color[0]);
                assert!((f64::from(found) - wanted).abs() < 0.51, "{found} at {place}");
            }
        }
    }
    // Those on one wall are moved off it, and those on two are not.
    assert_eq!(open, (31 * 31 - 25 * 25) * 16 + 2 * 6 * 15);
}

#[test]
fn normals_are_smooth_on_a_curve_and_tangents_follow_the_texture() {
    let pillar = block([-32.0, -32.0, -256.0], [32.0, 32.0, 256.0], "pillar");
    let group = entity("func_group", &(keys(&[("_phong_angle", "95")]) + &pillar));
    let map = room("") + &group + &point_entity("light", &[("origin", "99 0 0")]);
    let level = lit(&map, |options| options.normals = true);
    let (theirs, meshes) =
        (peer(&level).mesh_model(0, None).meshes, level.meshes().unwrap().models);
    for mesh in theirs {
        let is_round = mesh.texture.unwrap().as_str() == "pillar";
        for (&at, &normal) in mesh.positions.iter().zip(&mesh.normals) {
            let outwards = widened(at).with_z(0.0).normalize();
            assert_eq!(widened(normal).dot(outwards) > 0.9, is_round, "{normal} at {at}");
            let mut own = meshes[0].iter().flat_map(|it| it.positions.iter().zip(&it.normals));
            assert!(own.any(
                |(&place, &own)| place == at.to_array() && normal.abs_diff_eq(own.into(), 1e-6)
            ));
        }
        for &[a, b, _] in mesh.indices.iter().filter(|_| !is_round) {
            let [a, b] = [a, b].map(|at| at as usize);
            let along = (mesh.positions[b] - mesh.positions[a])
                .dot(mesh.tangents.as_ref().unwrap()[a].truncate());
            assert!((along - (mesh.uvs[b].x - mesh.uvs[a].x) * 64.0).abs() < 0.01);
        }
    }
}

#[test]
fn a_grid_or_luxels_that_are_too_fine_are_refused() {
    let changes: [(fn(&mut LightOptions), _); 2] = [
        (|it| it.grid_spacing = Some(1.0), "light grid"),
        (|it| it.luxel_size = Some(0.01), "luxels"),
    ];
    for (change, words) in changes {
        let (mut level, mut options) = (lit(&hall(), |_| ()), LightOptions::default());
        change(&mut options);
        let before = level.to_bytes();
        let error = level.light(&Default::default(), &options, Default::default()).unwrap_err();
        assert!(error.to_string().contains(words) && level.to_bytes() == before, "{error}");
    }
}
