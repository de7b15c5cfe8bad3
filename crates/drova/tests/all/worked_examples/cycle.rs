//! Three boards, each lying over the next and under the one before.

use drova::polygons::{self, Polygon};
use drova::scene::{Material, Scene};
use drova::{DVec2, Progress};

pub fn boards() -> [Polygon; 3] {
    [0, 1, 2].map(|index| {
        let turn = DVec2::from_angle(f64::from(index) * std::f64::consts::TAU / 3.0);
        let corners = [[-6.0, 1.5], [6.0, 1.5], [6.0, 2.5], [-6.0, 2.5]].map(DVec2::from);
        Polygon::new(corners.map(|at| turn.rotate(at).extend(at.x * 0.1)))
            .with_material(index)
            .with_two_sides(true)
    })
}

#[test]
fn the_cycle_is_split_and_paints_as_a_depth_buffer_does_from_every_side() {
    let tree = polygons::build(&boards(), &Default::default(), Progress::default()).unwrap();
    assert!(tree.pieces().len() > 3);
    let colours = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Material::Matte);
    assert_eq!(crate::mesh::worst_disagreement(&Scene::new(tree, colours.into()), 90), 0.0);
}
