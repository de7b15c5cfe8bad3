//! For each `.bsp`, on one thread: times loading it to meshes beside `qbsp`, and sweeps of the player's
//! box beside `parry3d`, and compares those sweeps with hull 1. Give it Quake levels that have light.

mod race;

use std::collections::BTreeMap;

use drova::quake::{BrushList, Contents, Level};
use drova::scene::Impact;
use drova::{Bounds, DVec3};
use parry3d::math::{Pose, Vector};
use parry3d::query::{ShapeCastOptions, cast_shapes};
use parry3d::shape::{Compound, Cuboid, SharedShape};
use qbsp::mesh::lightmap::{ComputeLightmapSettings, PerSlotLightmapPacker};
use qbsp::{BspData, BspParseInput};

use self::race::race;

const PLAYER: Bounds<DVec3> =
    Bounds { min: DVec3::new(-16.0, -16.0, -24.0), max: DVec3::new(16.0, 16.0, 32.0) };
const SLACK: f64 = 0.01;
const MOVES: usize = 1_000_000;
const TIMED_MOVES: usize = 20_000;

type Triangles = Vec<(String, Vec<[f32; 3]>, Vec<u32>)>;

/// The pixels of the atlas, and each mesh's texture, positions and indices.
fn load(bytes: &[u8]) -> (usize, Triangles) {
    let level = Level::read(bytes).expect("a level");
    let (meshes, names) = (level.meshes().expect("an atlas"), level.materials(&Default::default()));
    let all = meshes.models.into_iter().flatten();
    let all = all.map(|mesh| (names[mesh.material].name.clone(), mesh.positions, mesh.indices));
    (meshes.atlas.pixels.len(), all.collect())
}

fn peer_load(bytes: &[u8]) -> (usize, Triangles) {
    let input = BspParseInput { bsp: bytes, lit: None, settings: Default::default() };
    let level = BspData::parse(input).expect("the peer reads it");
    let packer = PerSlotLightmapPacker::new(ComputeLightmapSettings::default());
    let atlas = level.compute_lightmap_atlas(packer).expect("it has light");
    let meshes =
        (0..level.models.len()).flat_map(|at| level.mesh_model(at, Some(&atlas.uvs)).meshes);
    let all = meshes.map(|mesh| {
        let name = mesh.texture.map(|name| name.to_string()).unwrap_or_default();
        (name, mesh.positions.into_iter().map(Into::into).collect(), mesh.indices.into_flattened())
    });
    (atlas.data.slots[0].len() / 3, all.collect())
}

fn areas(all: Triangles) -> BTreeMap<String, f64> {
    let mut areas = BTreeMap::new();
    for (name, positions, indices) in all {
        let corner = |at: u32| DVec3::from(positions[at as usize].map(f64::from));
        let triangles = indices.as_chunks().0.iter().map(|triangle| triangle.map(corner));
        let area: f64 = triangles.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        *areas.entry(name.chars().take(15).collect()).or_default() += area;
    }
    areas
}

fn compare_loading(bytes: &[u8]) -> String {
    let [(ours, pixels), (theirs, peer_pixels)] = race([&|| load(bytes).0, &|| peer_load(bytes).0]);
    let [own, peer] = [load(bytes).1, peer_load(bytes).1].map(areas);
    assert!(own.keys().eq(peer.keys()), "the two have other textures");
    let gaps = own.values().zip(peer.values()).map(|(own, peer)| (own / peer - 1.0).abs());
    let (gap, size) = (gaps.fold(0.0, f64::max), pixels as f64 / peer_pixels as f64);
    format!("{:.1} ms | {:.1}× | {size:.2} | {gap:.1e}", ours * 1e3, theirs / ours)
}

/// From places that a player can be in, up to 256 units along each axis.
fn moves(level: &Level) -> Vec<[DVec3; 2]> {
    let (Bounds { min, max }, hull) = (level.model(0).expect("a world").bounds, level.hull(0, 1));
    let (hull, mut rng) = (hull.expect("a player's hull"), fastrand::Rng::with_seed(1));
    let mut any = || DVec3::from([(); 3].map(|()| rng.f64()));
    let all = std::iter::repeat_with(|| (min + (max - min) * any(), any() * 512.0 - 256.0));
    let open = all.filter(|&(from, _)| hull.contents_at(from) != Contents::Solid);
    open.map(|(from, by)| [from, from + by]).take(MOVES).collect()
}

/// How many moves end over 0.01 units from where hull 1 ends them; and how many of those are not
/// explained by a box that is 0.01 larger or smaller, as one that grazes a brush is.
fn compare_with_hull(level: &Level, list: &BrushList, moves: &[[DVec3; 2]]) -> String {
    let (hull, mut apart, mut unexplained) = (level.hull(0, 1).expect("a player's hull"), 0, 0);
    for &[from, to] in moves {
        let way = |impact: Option<Impact>| impact.map_or(1.0, |it| it.fraction) * from.distance(to);
        let with = |margin| way(list.trace(PLAYER.grown(margin), from, to));
        let wanted = way(hull.trace(from, to));
        if (with(0.0) - wanted).abs() > SLACK {
            apart += 1;
            unexplained += usize::from(!(with(SLACK)..=with(-SLACK)).contains(&wanted));
        }
    }
    format!("{apart} | {unexplained}")
}

fn compare_speed(list: &BrushList, moves: &[[DVec3; 2]]) -> String {
    let narrow = |at: DVec3| Vector::from(at.as_vec3().to_array());
    let stops = |contents| matches!(contents, Contents::Solid | Contents::Sky);
    let brushes = list.brushes().iter().filter(|brush| brush.is_clip || stops(brush.contents));
    let corners = brushes.map(|brush| Vec::from_iter(brush.corners().into_iter().map(narrow)));
    let shapes = corners.filter_map(|corners| SharedShape::convex_hull(&corners));
    let world = Compound::new(shapes.map(|shape| (Pose::IDENTITY, shape)).collect());
    let player = Cuboid::new(narrow(PLAYER.max - PLAYER.centre()));
    let cast = |&[from, to]: &[DVec3; 2]| {
        let (start, by) =
            (Pose::from_translation(narrow(from + PLAYER.centre())), narrow(to - from));
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        cast_shapes(&Pose::IDENTITY, Vector::ZERO, &world, &start, by, &player, options).ok()?
    };
    let [ours, theirs] = race([
        &|| moves.iter().filter_map(|&[from, to]| list.trace(PLAYER, from, to)).count(),
        &|| moves.iter().filter_map(cast).count(),
    ]);
    assert!(ours.1.abs_diff(theirs.1) < moves.len() / 100, "the two disagree on what is hit");
    format!("{:.2} µs | {:.1}×", ours.0 * 1e6 / moves.len() as f64, theirs.0 / ours.0)
}

fn main() {
    println!("| Level | Load | `qbsp` | Atlas | Area | Sweep | `parry3d` | Apart | Unexplained |");
    for path in std::env::args().filter(|argument| argument.ends_with(".bsp")) {
        let bytes = std::fs::read(&path).expect("the file can be read");
        let level = Level::read(&bytes).expect("a level");
        let (list, moves) = (level.brush_list(0).expect("a world"), moves(&level));
        let (loading, speed) =
            (compare_loading(&bytes), compare_speed(list, &moves[..TIMED_MOVES]));
        println!("| {path} | {loading} | {speed} | {} |", compare_with_hull(&level, list, &moves));
    }
}
