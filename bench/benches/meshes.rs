//! Times the build of each `.obj` beside `plane-split` and rays beside `parry3d`, on one thread, and then how a
//! build grows with its mesh.

mod race;

use std::f64::consts::TAU;

use drova::mesh::Mesh;
use drova::polygons::{self, Polygon};
use drova::{DVec3, PolygonTree};
use euclid::default::Point3D;
use parry3d::math::Vector;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;

use self::race::race;

const RAYS: usize = 100_000;

fn build(polygons: &[Polygon]) -> PolygonTree {
    polygons::build(polygons, &Default::default(), Default::default()).expect("the mesh compiles")
}

/// The peer holds only quads, so each triangle gets a fourth point in the middle of an edge.
fn peer_pieces(triangles: &[[DVec3; 3]]) -> usize {
    let quad = |(index, &[a, b, c]): (usize, &[DVec3; 3])| {
        plane_split::Polygon::from_points(
            [a, b, c, c.midpoint(a)].map(|at| Point3D::from(at.to_array())),
            index,
        )
    };
    let quads: Vec<_> = triangles.iter().enumerate().filter_map(quad).collect();
    plane_split::BspSplitter::new().solve(&quads, [0.0, 0.0, 1.0].into()).len()
}

/// Millions of rays a second, ours and the peer's, between random points of the mesh's box.
fn ray_rates(tree: &PolygonTree, triangles: &[[DVec3; 3]]) -> [f64; 2] {
    let (bounds, mut rng) = (tree.bounds(tree.root()), fastrand::Rng::with_seed(1));
    let mut point =
        || bounds.min + (bounds.max - bounds.min) * DVec3::from([(); 3].map(|()| rng.f64()));
    let rays: Vec<_> =
        (0..RAYS).map(|_| (point(), point())).map(|(from, to)| (from, to - from)).collect();
    let narrow = |at: DVec3| Vector::from(at.as_vec3().to_array());
    let indices = (0..triangles.len() as u32).map(|at| [0, 1, 2].map(|corner| 3 * at + corner));
    let peer = TriMesh::new(
        triangles.as_flattened().iter().copied().map(narrow).collect(),
        indices.collect(),
    )
    .expect("the peer takes the mesh");
    let [ours, theirs] = race([
        &|| rays.iter().filter_map(|&(from, along)| tree.first_hit(from, along)).count(),
        &|| {
            rays.iter()
                .filter_map(|&(from, along)| {
                    peer.cast_local_ray(&Ray::new(narrow(from), narrow(along)), f32::MAX, false)
                })
                .count()
        },
    ]);
    assert!(ours.1.abs_diff(theirs.1) < RAYS / 1000, "the two disagree on what is hit");
    [ours, theirs].map(|(seconds, _)| RAYS as f64 / seconds / 1e6)
}

fn torus(triangles: u32) -> Vec<Polygon> {
    let side = f64::from(triangles / 2).sqrt().round() as u32;
    let point = |[u, v]: [u32; 2]| {
        let [(sin_u, cos_u), (sin_v, cos_v)] =
            [u, v].map(|at| (TAU * f64::from(at % side) / f64::from(side)).sin_cos());
        DVec3::new((3.0 + cos_v) * cos_u, (3.0 + cos_v) * sin_u, sin_v)
    };
    let cells = (0..side * side).map(|cell| (cell / side, cell % side));
    let halves = cells.flat_map(|(u, v)| {
        [[[u, v], [u + 1, v], [u + 1, v + 1]], [[u, v], [u + 1, v + 1], [u, v + 1]]]
    });
    halves.map(|corners| Polygon::new(corners.map(point))).collect()
}

fn main() {
    // The peer recurses as deep as its tree.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(1 << 28).build();
    pool.expect("a thread").install(|| {
        println!("| mesh | triangles | pieces | its pieces | ms | its ms | M rays/s | `parry3d` |");
        println!("|---|--:|--:|--:|--:|--:|--:|--:|");
        let mut seconds = [0.0; 2];
        for path in std::env::args().filter(|argument| argument.ends_with(".obj")) {
            let bytes = std::fs::read(&path).expect("the file can be read");
            let mesh = Mesh::from_obj(&bytes, &|_| Ok(Vec::new())).expect("the file is an OBJ");
            let outlines = mesh.polygons().iter().map(Polygon::corners);
            let triangles: Vec<_> = outlines
                .flat_map(|all| all[1..].windows(2).map(|edge| [all[0], edge[0], edge[1]]))
                .collect();
            let [ours, peer] =
                race([&|| build(mesh.polygons()).pieces().len(), &|| peer_pieces(&triangles)]);
            let [rays, peer_rays] = ray_rates(&build(mesh.polygons()), &triangles);
            seconds = [seconds[0] + ours.0, seconds[1] + peer.0];
            let name = path.rsplit('/').next().unwrap_or(&path);
            println!(
                "| {name} | {} | {} | {} | {:.0} | {:.0} | {rays:.2} | {peer_rays:.2} |",
                triangles.len(),
                ours.1,
                peer.1,
                ours.0 * 1e3,
                peer.0 * 1e3
            );
        }
        println!("\n{:.1}× the speed of `plane-split` in total", seconds[1] / seconds[0]);

        let [small, large] = [60_000, 600_000].map(torus);
        let [small, large] =
            race([&|| build(&small).pieces().len(), &|| build(&large).pieces().len()]);
        println!(
            "A torus of 600,000 triangles takes {:.0} ms, {:.1}× one of 60,000; {} and {} pieces",
            large.0 * 1e3,
            large.0 / small.0,
            large.1,
            small.1
        );
    });
}
