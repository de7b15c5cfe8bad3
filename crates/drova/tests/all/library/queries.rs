//! The questions of each frame.

use drova::DVec3;
use drova::quake::{Contents, Level};
use drova::scene::Shape;

use super::meshes::zigzag;
use super::{any, compiled, hall, lit};
use crate::quake::sketch::{block, room};

#[test]
fn water_is_found_and_seen_through() {
    let level = compiled(room(&block([-256.0; 3], [256.0, 256.0, -200.0], "*water")), |_| ());
    let [above, within, below] = [0.0, -230.0, -260.0].map(|z| DVec3::Z * z);
    let found = [above, within, below].map(|point| level.contents_at(point));
    assert_eq!(found, [Contents::Empty, Contents::Water, Contents::Solid]);
    assert!(level.line_of_sight(above, within) && level.in_pvs(above, within));
    assert!(!level.line_of_sight(above, below) && !level.in_pvs(above, below));
}

#[test]
fn sight_is_that_of_the_faces_and_the_pvs_never_denies_it() {
    let (level, mut rng) = (compiled(zigzag(), |_| ()), fastrand::Rng::with_seed(1));
    let (tree, mut counts) = (level.scene(&Default::default()).unwrap().tree, [0; 3]);
    for _ in 0..5000 {
        let ends @ [eye, target] = [(); 2].map(|()| any(&mut rng, 255.0));
        if ends.iter().all(|&end| level.contents_at(end) == Contents::Empty) {
            let (sees, may_see) = (level.line_of_sight(eye, target), level.in_pvs(eye, target));
            assert!(sees == tree.line_of_sight(eye, target) && (may_see || !sees));
            counts[usize::from(sees) + usize::from(may_see)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

fn levels_at(level: &Level, point: [f64; 3], style_five: f32) -> DVec3 {
    let light = level.light_at(point.into(), |style| if style == 5 { style_five } else { 1.0 });
    DVec3::from(light.map(f64::from)) * 128.0
}

#[test]
fn without_a_grid_the_light_is_that_of_the_floor_below() {
    // A light of 300 that is 128 above the samples gives (300 - 128) / 2.
    let level = lit(&hall(), |_| ());
    for z in [-256.0, -200.0, 200.0] {
        assert!(
            levels_at(&level, [-64.0, 0.0, z], 0.0).abs_diff_eq([86.0, 43.0, 21.5].into(), 1.5)
        );
    }
    let [off, on] = [0.0, 1.0].map(|it| levels_at(&level, [150.0, 150.0, 0.0], it));
    assert!((on - off).abs_diff_eq(DVec3::splat((150.0 - 55.0) / 2.0), 2.0), "{on} {off}");
    assert_eq!(levels_at(&level, [70.0, 0.0, -200.0], 1.0), DVec3::ZERO);
    assert_eq!(levels_at(&compiled(room(""), |_| ()), [0.0; 3], 1.0), DVec3::splat(128.0));
}

#[test]
fn with_a_grid_it_is_the_light_at_the_point_itself() {
    let level = lit(&hall(), |options| options.grid_spacing = Some(32.0));
    for z in [-64.0, -48.0, 96.0] {
        let wanted = DVec3::new(1.0, 0.5, 0.25) * (300.0 - (z + 127.0)) / 2.0;
        assert!(levels_at(&level, [-64.0, 0.0, z], 0.0).abs_diff_eq(wanted, 0.6));
    }
    assert_eq!(levels_at(&level, [128.0, 0.0, -192.0], 0.0), DVec3::ZERO, "behind the pillar");
}

#[test]
fn no_question_allocates() {
    for spacing in [None, Some(32.0)] {
        let (level, mut rng) =
            (lit(&hall(), |it| it.grid_spacing = spacing), fastrand::Rng::with_seed(1));
        let (clusters, brushes, mut hits) = (level.clusters(), level.brush_list(0).unwrap(), 0);
        let counted = allocation_counter::measure(|| {
            for _ in 0..1000 {
                let [a, b] = [(); 2].map(|()| any(&mut rng, 300.0));
                let sight = (level.in_pvs(a, b), level.line_of_sight(a, b), clusters.at(&level, a));
                std::hint::black_box((sight, level.contents_at(a), level.light_at(a, |_| 1.0)));
                let shapes = [Shape::Point, DVec3::splat(30.0).into(), Shape::Sphere(8.0)];
                hits += shapes.iter().filter_map(|&shape| brushes.trace(shape, a, b)).count();
            }
        });
        assert!(hits > 1000 && counted.count_total == 0, "{counted:?}");
    }
}
