//! Triangles, the atlas and clusters.

use std::collections::{BTreeMap, BTreeSet};

use drova::quake::{Assets, Atlas, Level, Mesh};
use drova::{DVec2, DVec3};
use qbsp::mesh::lightmap::PerSlotLightmapPacker;

use super::{any, compiled, hall, lit, peer, widened};
use crate::quake::sketch::{block, room};

fn area([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a) / 2.0
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [usize; 3]> {
    mesh.indices.as_chunks().0.iter().map(|triangle| triangle.map(|at| at as usize))
}

/// What a GPU's linear filter finds.
fn filtered(size: [u32; 2], uv: [f32; 2], pixel: impl Fn(u32, u32) -> [u8; 3]) -> DVec3 {
    let place = DVec2::from([0, 1].map(|at| f64::from(uv[at]) * f64::from(size[at]))) - 0.5;
    let at = |x: f64, y: f64| {
        DVec3::from(pixel((x as u32).min(size[0] - 1), (y as u32).min(size[1] - 1)).map(f64::from))
    };
    let row = |y| at(place.x, y).lerp(at(place.x + 1.0, y), place.x.fract());
    row(place.y).lerp(row(place.y + 1.0), place.y.fract())
}

fn in_atlas(Atlas { size, pixels, .. }: &Atlas, uv: [f32; 2]) -> DVec3 {
    filtered(*size, uv, |x, y| *pixels[(y * size[0] + x) as usize].first_chunk().unwrap())
}

/// At each corner of each face, the light is the sum of those in the other reader's atlases. Gives
/// the pixels in our atlas, and in each of those.
pub fn assert_lit_as_by_the_peer(level: &Level) -> [usize; 2] {
    let (peer, meshes) = (peer(level), level.meshes().unwrap());
    let theirs =
        peer.compute_lightmap_atlas(PerSlotLightmapPacker::new(Default::default())).unwrap();
    let mut brightest = 0.0_f64;
    for mesh in meshes.models.iter().flatten() {
        let mut uvs = mesh.lightmap_uvs.iter();
        for (face, _) in &mesh.faces {
            for (peer_uv, &uv) in theirs.uvs[&(*face as u32)].iter().rev().zip(&mut uvs) {
                let slots =
                    theirs.data.slots.iter().take(level.face(*face).unwrap().styles().len());
                let light = slots.map(|it| {
                    filtered(it.dimensions().into(), peer_uv.to_array(), |x, y| it[(x, y)].0)
                });
                let (light, own) = (light.sum::<DVec3>(), in_atlas(&meshes.atlas, uv));
                assert!(own.abs_diff_eq(light, 0.1), "face {face}: {own} is not {light}");
                brightest = brightest.max(own.x);
            }
        }
    }
    assert!(brightest > 50.0);
    [meshes.atlas.pixels.len(), theirs.data.slots[0].len() / 3]
}

#[test]
fn meshes_have_the_areas_the_texture_coordinates_and_the_light_of_another_readers() {
    let level = lit(&hall(), |_| ());
    let [pixels, peer_pixels] = assert_lit_as_by_the_peer(&level);
    assert!(pixels <= peer_pixels);
    let (peer, materials) = (peer(&level), level.materials(&Assets::default()));
    let theirs = peer.mesh_model(0, None).meshes.into_iter();
    let theirs: BTreeMap<_, _> = theirs.map(|it| (it.texture.unwrap().to_string(), it)).collect();
    let meshes = level.meshes().unwrap().models.remove(0);
    assert_eq!((meshes.len(), theirs.len()), (2, 2));
    for mesh in meshes {
        let theirs = &theirs[&materials[mesh.material].name];
        let own =
            triangles(&mesh).map(|it| area(it.map(|at| widened(mesh.positions[at]))).length());
        let peer = theirs
            .indices
            .iter()
            .map(|it| area(it.map(|at| widened(theirs.positions[at as usize]))).length());
        assert_eq!(own.sum::<f64>(), peer.sum::<f64>());
        let bits = |place: [f32; 3], uv: [f32; 2]| {
            (place.map(f32::to_bits), uv.map(|it| (it + 0.0).to_bits()))
        };
        let own = mesh.positions.iter().zip(&mesh.texture_uvs).map(|(&at, &uv)| bits(at, uv));
        let peer =
            theirs.positions.iter().zip(&theirs.uvs).map(|(&at, &uv)| bits(at.into(), uv.into()));
        assert_eq!(BTreeSet::from_iter(own), BTreeSet::from_iter(peer));
    }
}

#[test]
fn a_face_with_corners_along_its_sides_has_no_triangle_without_area() {
    let step = |at: i32| {
        let x = f64::from(at) * 40.0 - 200.0;
        block([x, 200.0, -256.0], [x + 40.0, 256.0, -250.0 + f64::from(at % 3) * 8.0], "step")
    };
    let level = compiled(room(&(0..10).map(step).collect::<String>()), |_| ());
    let mut most_corners = 0;
    for mesh in level.meshes().unwrap().models.remove(0) {
        for triangle in triangles(&mesh) {
            let area = area(triangle.map(|at| widened(mesh.positions[at])));
            assert!(area.dot(widened(mesh.normals[triangle[0]])) > 1.0, "{area}");
        }
        for (face, indices) in mesh.faces {
            let corners = level.face(face).unwrap().corners().count();
            assert_eq!(indices.len(), 3 * (corners - 2));
            most_corners = most_corners.max(corners);
        }
    }
    assert!(most_corners > 7);
}

#[test]
fn a_style_can_be_switched_in_the_atlas() {
    let level = lit(&hall(), |_| ());
    let mut atlas = level.meshes().unwrap().atlas;
    let (all_on, total) = (atlas.pixels.clone(), |atlas: &Atlas| {
        atlas.pixels.iter().map(|pixel| u64::from(pixel[2])).sum::<u64>()
    });
    let steady = lit(&hall().replace("\"150\"", "\"0\""), |_| ()).meshes().unwrap().atlas;
    assert!(total(&atlas) > total(&steady));
    let counted = allocation_counter::measure(|| atlas.set_styles(&level, |_| 0.0));
    assert_eq!((total(&atlas), counted.count_total), (total(&steady), 0));
    atlas.set_styles(&level, |_| 1.0);
    assert!(atlas.pixels == all_on);
}

/// A room whose walls make an S, so that its ends are hidden from each other.
pub fn zigzag() -> String {
    let west = block([-100.0, -256.0, -256.0], [-80.0, 150.0, 256.0], "wall");
    room(&(west + &block([80.0, -150.0, -256.0], [100.0, 256.0, 256.0], "wall")))
}

#[test]
fn the_clusters_in_sight_have_every_face_that_a_ray_meets() {
    let (level, mut rng) = (compiled(zigzag(), |_| ()), fastrand::Rng::with_seed(1));
    let (clusters, scene) = (level.clusters(), level.scene(&Assets::default()).unwrap());
    let mut fewest = usize::MAX;
    for eye in (0..200).map(|_| any(&mut rng, 250.0)).collect::<Vec<_>>() {
        let Some(cluster) = clusters.at(&level, eye) else { continue };
        let seen = clusters.all[cluster].sees.ones().flat_map(|at| &clusters.all[at].faces);
        let faces = BTreeSet::from_iter(seen.copied());
        for way in (0..50).map(|_| any(&mut rng, 1.0)) {
            let hit = scene.tree.first_hit(eye, way).unwrap();
            assert!(faces.contains(&(hit.piece.surface().source as usize)));
        }
        fewest = fewest.min(faces.len());
    }
    assert!(fewest < level.world_faces());
    assert_eq!(clusters.at(&level, DVec3::new(90.0, 0.0, 0.0)), None);
    assert_eq!(compiled(zigzag(), |options| options.vis = None).clusters().all.len(), 1);
}
