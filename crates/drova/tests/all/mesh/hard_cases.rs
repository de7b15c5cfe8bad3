//! Small meshes of kinds that have broken other compilers.

use drova::DVec3;
use drova::render::{Lens, Method};

use super::shapes::{block, face, sphere, tile, tilted};
use super::{SIZE, compile, draw, portrait, share_that_differs, worst_disagreement};

#[test]
fn a_finely_divided_sphere_makes_a_shallow_tree() {
    let figures = compile(&sphere(70, |at| at)).scene().tree.figures();
    assert!(figures.max_depth < 120 && figures.pieces < 2 * 19_600, "{figures:?}");
}

#[test]
fn a_tilted_cube_saved_to_six_places_stays_six_pieces() {
    assert_eq!(compile(&block(DVec3::ZERO, tilted())).scene().tree.pieces().len(), 6);
}

#[test]
fn a_flat_convex_polygon_is_one_piece_even_with_corners_along_its_edges() {
    let [u, v, _] = tilted();
    let ring =
        (0..200).map(|at| (f64::from(at) * 0.0314).sin_cos()).map(|(sin, cos)| u * cos + v * sin);
    let wedge = (0..=7).map(|at| u * f64::from(at) / 7.0).chain([v]);
    for obj in [face(ring), face(wedge)] {
        assert_eq!(compile(&obj).scene().tree.pieces().len(), 1);
    }
}

#[test]
fn a_warped_quad_becomes_two_triangles_whose_diagonal_is_not_original() {
    let model =
        compile(&face([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.01], [0.0, 1.0, 0.0]]));
    let mut edges: Vec<_> =
        model.scene().tree.pieces().iter().map(|piece| piece.original_edges()).collect();
    edges.sort();
    assert_eq!(edges, [[false, true, true], [true, true, false]]);
}

#[test]
fn a_quad_so_warped_that_one_half_is_seen_edge_on_keeps_both() {
    let model =
        compile(&face([[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [3.0, 3.0, 0.0], [0.0, 3.0, -3.0]]));
    assert_eq!(model.scene().tree.pieces().len(), 2);
}

#[test]
fn a_far_face_without_area_does_not_coarsen_the_grid() {
    let ball = sphere(5, |at| at);
    let [alone, beside] =
        [ball.clone(), ball + &face([DVec3::X * 3e5; 3])].map(|obj| compile(&obj));
    assert!(alone.scene().tree == beside.scene().tree);
}

#[test]
fn a_mesh_where_f64_is_coarser_than_the_grid_passes_check() {
    let balls = [0.0, 0.8].map(|offset| sphere(5, |at| at + offset + 1e13));
    assert!(compile(&balls.concat()).scene().tree.nodes().len() > 1);
}

#[test]
fn duplicate_empty_concave_and_overlapping_faces_keep_their_area_in_one_node() {
    let square = tile(DVec3::ZERO, DVec3::X, DVec3::Y);
    let ell = face(
        [[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]].map(|[x, y]| [x, y, 0].map(f64::from)),
    );
    let no_area = face([DVec3::ZERO, DVec3::X, DVec3::X * 2.0]) + &face([DVec3::Y; 3]);
    let model = compile(&(square.repeat(500) + &no_area + &ell));
    let tree = &model.scene().tree;
    let fans = tree.pieces().iter().flat_map(|piece| {
        piece
            .corners()
            .windows(2)
            .map(|edge| (edge[0] - piece.corners()[0]).cross(edge[1] - piece.corners()[0]).z / 2.0)
    });
    assert_eq!((fans.sum::<f64>(), tree.nodes().len()), (500.0 * 4.0 + 5.0, 1));
}

#[test]
fn of_coplanar_faces_the_later_is_on_top_even_on_a_tilted_wall() {
    for [u, v, out] in [DVec3::AXES, tilted()] {
        let faces = [("red", 1.0), ("green", 0.13), ("blue", 0.57)].map(|(name, size)| {
            format!("usemtl {name}\n{}", tile(DVec3::ZERO, u * size, v * size))
        });
        for order in [[0, 1, 2], [0, 2, 1], [1, 2, 0]] {
            let model = compile(&order.map(|at| faces[at].as_str()).concat());
            let (scene, eye) = (model.scene(), out * 3.0 + u);
            assert_eq!(scene.tree.nodes().len(), 1);
            assert_eq!(scene.tree.first_hit(eye, -eye).unwrap().piece.surface().source, 2);
            let camera = drova::render::Camera::new(eye, 0.0, 0.0).facing(DVec3::ZERO);
            let middle =
                draw(scene, &camera, Method::Painter)[(SIZE[0] * (SIZE[1] + 1) / 2) as usize];
            assert!(middle > 0 && middle & !(0xFF0000 >> (8 * order[2])) == 0, "{middle:06x}");
            assert_eq!(worst_disagreement(scene, 6), 0.0);
        }
    }
}

#[test]
fn units_and_distance_from_the_origin_do_not_change_the_picture() {
    let picture = |scale: f64, shift: f64| {
        let balls = [0.0, 0.8].map(|offset| sphere(9, |at| (at + offset) * scale + shift));
        let model = compile(&balls.concat());
        draw(
            model.scene(),
            &portrait(model.scene(), 125.0, -25.0, Lens::Perspective(45.0)),
            Method::Painter,
        )
    };
    let plain = picture(1.0, 0.0);
    for (scale, shift) in [(1e3, 0.0), (1e-3, 0.0), (1e-12, 0.0), (1.0, 6.4e6)] {
        assert!(share_that_differs(&picture(scale, shift), &plain) < 0.001, "{scale} {shift}");
    }
}

#[test]
fn a_finely_divided_hollow_in_an_outline_is_not_filled_in() {
    let hollow =
        (0..=4000).map(|at| f64::from(at) / 2000.0 - 1.0).map(|x| [x, 0.1 * (1.0 - x * x), 0.0]);
    let model = compile(&face(hollow.chain([[0.0, 2.0, 0.0]])));
    let is_hit = |y| model.scene().tree.first_hit(DVec3::new(0.0, y, 1.0), -DVec3::Z).is_some();
    assert_eq!([0.09, 0.11].map(is_hit), [false, true]);
}

#[test]
fn a_tilted_cone_makes_a_shallow_tree() {
    let [u, v, out] = tilted();
    let rim = |at: u32| u * (f64::from(at) * 0.00628).cos() + v * (f64::from(at) * 0.00628).sin();
    let cone: String = (0..1000).map(|at| face([rim(at), rim(at + 1), out])).collect();
    let figures = compile(&cone).scene().tree.figures();
    assert!(figures.max_depth < 60 && figures.pieces < 1500, "{figures:?}");
}

#[test]
fn layers_of_small_tiles_on_a_tilted_plane_share_one_node() {
    let [u, v, _] = tilted();
    let layer = |count: u32| {
        let (u, v) = (u / f64::from(count), v / f64::from(count));
        (0..count * count).map(move |at| {
            tile(u * f64::from(2 * (at % count) + 1) + v * f64::from(2 * (at / count) + 1), u, v)
        })
    };
    let model = compile(&layer(60).chain(layer(7)).chain(layer(50)).collect::<String>());
    assert_eq!(
        (model.scene().tree.nodes().len(), model.scene().tree.pieces().len()),
        (1, model.polygons())
    );
}

#[test]
fn a_thin_slab_stays_above_a_vast_level_ground() {
    let model = compile(
        &(tile(DVec3::Z * 0.002, DVec3::X * 50.0, DVec3::Y * 50.0)
            + &tile(DVec3::ZERO, DVec3::X * 5e3, DVec3::Y * 5e3)),
    );
    assert_eq!(
        model.scene().tree.first_hit(DVec3::Z, -DVec3::Z).unwrap().piece.surface().source,
        0
    );
}

#[test]
fn an_outline_that_crosses_itself_becomes_a_fan() {
    let model =
        compile(&face([[0, 0], [2, 2], [2, 0], [0, 3]].map(|[x, y]| [x, y, 0].map(f64::from))));
    let facings: Vec<_> =
        model.scene().tree.pieces().iter().map(|piece| piece.plane().normal.z).collect();
    assert_eq!(facings, [-1.0, 1.0]);
}

#[test]
fn a_build_that_is_cancelled_at_its_first_report_gives_no_model() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    let obj = super::shapes::sphere(12, |at| at);
    let mesh = drova::mesh::Mesh::from_obj(obj.as_bytes(), &|_| Ok(Vec::new())).unwrap();
    let flag = AtomicBool::new(false);
    let cancel = |_| flag.store(true, Relaxed);
    let result =
        mesh.compile(&Default::default(), drova::Progress::new(&cancel).cancelled_by(&flag));
    assert!(matches!(result, Err(drova::mesh::Error::Cancelled)));
}
