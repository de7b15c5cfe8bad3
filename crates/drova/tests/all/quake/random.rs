//! Random brushes, off the grid and far from the origin, against plain geometry.

use drova::DVec3;
use drova::quake::Contents;

use super::sketch::{entity, player, slab, walls};
use super::{compile, contents};

/// How far apart a slab and a box around `point` are, by separating axes. Below zero they overlap.
fn clearance((centre, half): &(DVec3, [DVec3; 3]), point: DVec3, reach: DVec3) -> f64 {
    let own = (0..3).map(|axis| half[axis].cross(half[(axis + 1) % 3]));
    let across = half.iter().flat_map(|edge| DVec3::AXES.map(|axis| axis.cross(*edge)));
    let gap = |axis: DVec3| {
        axis.dot(point - *centre).abs()
            - axis.abs().dot(reach)
            - half.iter().map(|edge| axis.dot(*edge).abs()).sum::<f64>()
    };
    own.chain(across)
        .chain(DVec3::AXES)
        .filter_map(DVec3::try_normalize)
        .map(gap)
        .fold(f64::MIN, f64::max)
}

#[test]
fn points_and_boxes_meet_solid_just_where_the_brushes_are_and_the_surface_is_closed() {
    let (mut rng, mut solid) = (fastrand::Rng::with_seed(13), 0);
    for offset in [0.0, 0.3, 1234.567, -30_000.1].into_iter().cycle().take(16) {
        let mut vector = |size: f64| DVec3::from([(); 3].map(|()| rng.f64() * 2.0 - 1.0)) * size;
        let middle = DVec3::splat(offset);
        let rock = |index| {
            let diagonal = [DVec3::new(1.0, 1.0, 0.0), DVec3::new(-1.0, 1.0, 0.0), DVec3::Z]
                .map(|edge| edge * 30.5);
            let half = if index % 2 == 0 { diagonal } else { [(); 3].map(|()| vector(50.0)) };
            (
                middle + vector(60.0),
                if half[0].cross(half[1]).dot(half[2]) < 0.0 {
                    half.map(|edge| -edge)
                } else {
                    half
                },
            )
        };
        let rocks: Vec<_> = (0..8).map(rock).collect();
        let brushes: String =
            rocks.iter().map(|&(centre, half)| slab(centre, half, "rock")).collect();
        let compiled = compile(
            entity("worldspawn", &(walls(middle).concat() + &brushes)) + &player(middle - 200.0),
        );
        assert!(compiled.portals.is_ok());
        let scene = compiled.level.scene(&Default::default()).unwrap();
        for _ in 0..1500 {
            let point = middle + vector(170.0);
            for (hull, shift, reach) in
                [(0, 0.0, DVec3::ZERO), (1, 4.0, DVec3::new(16.0, 16.0, 28.0))]
            {
                let gap = rocks
                    .iter()
                    .map(|rock| clearance(rock, point + DVec3::Z * shift, reach))
                    .fold(f64::MAX, f64::min);
                let is_solid = contents(&compiled, hull, point) == Contents::Solid;
                assert!(
                    gap.abs() < 0.02 || is_solid == (gap < 0.0),
                    "hull {hull}: {point} is {gap} away"
                );
                solid += usize::from(is_solid);
            }
            let (from, to) = (middle - 200.0, point + (point - middle + 200.0) * 20.0);
            let impact = compiled.level.hull(0, 0).unwrap().trace(from, to).unwrap();
            let face = scene.tree.first_hit(from, to - from).unwrap();
            assert!((face.distance - impact.fraction).abs() * from.distance(to) < 1.0, "{point}");
        }
    }
    assert!(solid > 2000, "{solid}");
}
