//! Trees of random polygons, against areas, brute force and rays.

use drova_geom::{Bounds, DVec3, Plane};
use drova_tree::polygons::{self, Options, Polygon};
use drova_tree::{
    BuildError, Child, Cost, Criterion, Effort, Fragment, Order, Piece, PolygonTree, View,
};
use fastrand::Rng;

fn build(polygons: &[Polygon], options: &Options) -> PolygonTree {
    let tree = polygons::build(polygons, options, Default::default()).unwrap();
    assert_eq!(tree.validate(1e-4), Ok(()));
    tree
}

fn point(rng: &mut Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| rng.f64() * 8.0 - 4.0))
}

/// Triangles and parallelograms. On even seeds they are on a coarse grid, so many touch or overlap.
fn random_case(seed: u64) -> (Vec<Polygon>, PolygonTree, Rng) {
    let mut rng = Rng::with_seed(seed);
    let polygon = |_| {
        let [a, b, c] = [(); 3]
            .map(|()| point(&mut rng))
            .map(|at| if seed.is_multiple_of(2) { (at / 3.0).round() * 3.0 } else { at });
        Polygon::new([a, b, c, a + c - b].into_iter().take(rng.usize(3..=4)))
            .with_two_sides(rng.bool())
    };
    let polygons: Vec<_> = (0..26).map(polygon).collect();
    let mut options = Options::default();
    let criteria = [
        Criterion::Balanced,
        Criterion::Size,
        Criterion::Depth,
        Criterion::Locality,
        Criterion::InputOrder,
    ];
    options.search.criteria = vec![criteria[seed as usize % 5]];
    options.search.effort = [Effort::Fast, Effort::Normal, Effort::Best][seed as usize % 3];
    let tree = build(&polygons, &options);
    (polygons, tree, rng)
}

fn edges(corners: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// Along the normal, with the area as its length.
fn area(corners: &[DVec3]) -> DVec3 {
    edges(corners).map(|(from, to)| from.cross(to) / 2.0).sum()
}

#[track_caller]
fn assert_area_and_outline_are_kept(polygons: &[Polygon], tree: &PolygonTree) {
    for (source, polygon) in
        (0..).zip(polygons).filter(|(_, polygon)| area(polygon.corners()) != DVec3::ZERO)
    {
        let (mut total, mut outline) = (0.0, 0.0);
        for piece in tree.pieces().iter().filter(|piece| piece.surface().source == source) {
            total += area(piece.corners()).dot(piece.plane().normal).max(0.0);
            let original = edges(piece.corners())
                .zip(piece.original_edges())
                .filter(|(_, original)| **original);
            outline += original.map(|((from, to), _)| from.distance(to)).sum::<f64>();
        }
        assert!((total - area(polygon.corners()).length()).abs() < 1e-4, "area of {source}");
        assert!(
            (outline - edges(polygon.corners()).map(|(from, to)| from.distance(to)).sum::<f64>())
                .abs()
                < 1e-4,
            "outline of {source}"
        );
    }
}

#[test]
fn area_and_original_edges_are_kept() {
    for (polygons, tree, _) in (0..30).map(random_case) {
        assert_area_and_outline_are_kept(&polygons, &tree);
    }
}

#[test]
fn random_concave_polygons_keep_their_area_outline_and_facing() {
    let mut rng = Rng::with_seed(10);
    for _ in 0..200 {
        let (u, v) = point(&mut rng).normalize().any_orthonormal_pair();
        let corners = (0..9).map(|at| (f64::from(at) * 0.69).sin_cos());
        let star =
            [Polygon::new(corners.map(|(sin, cos)| (u * cos + v * sin) * (0.5 + 3.0 * rng.f64())))];
        let tree = build(&star, &Options::default());
        assert_area_and_outline_are_kept(&star, &tree);
        assert!(tree.pieces().iter().all(|piece| piece.plane().normal.dot(u.cross(v)) > 0.99));
    }
}

/// Where a ray passes through the inside of a convex outline, by a fan of triangles.
fn brute_hit(corners: &[DVec3], origin: DVec3, direction: DVec3) -> Option<f64> {
    corners[1..].windows(2).find_map(|edge| {
        let (u, v, from) = (edge[0] - corners[0], edge[1] - corners[0], origin - corners[0]);
        let volume = -direction.dot(u.cross(v));
        let (s, t) =
            (-direction.dot(from.cross(v)) / volume, -direction.dot(u.cross(from)) / volume);
        let distance = from.dot(u.cross(v)) / volume;
        (volume.abs() > 1e-9 && s >= 0.0 && t >= 0.0 && s + t <= 1.0 && distance > 0.0)
            .then_some(distance)
    })
}

#[test]
fn rays_and_sight_lines_agree_with_trying_every_source_polygon() {
    let mut hits = 0;
    for (polygons, tree, mut rng) in (30..50).map(random_case) {
        for round in 0..300 {
            let origin = point(&mut rng) * 2.0;
            let direction = if round % 4 == 0 {
                DVec3::AXES[round % 3] * -5.0
            } else {
                point(&mut rng) - origin
            };
            let nearest = polygons
                .iter()
                .filter_map(|polygon| brute_hit(polygon.corners(), origin, direction))
                .reduce(f64::min);
            let hit = tree.first_hit(origin, direction);
            assert_eq!(hit.is_some(), nearest.is_some());
            if let Some((hit, nearest)) = hit.zip(nearest) {
                assert!((hit.distance - nearest).abs() < 1e-4);
                hits += 1;
            }
            assert_eq!(
                tree.line_of_sight(origin, origin + direction),
                nearest.is_none_or(|nearest| nearest > 1.0)
            );
        }
    }
    assert!((1000..5900).contains(&hits), "{hits}");
}

/// The separating axis test.
fn overlaps(piece: &Fragment, region: Bounds<DVec3>) -> bool {
    let across =
        edges(piece.corners()).flat_map(|(from, to)| DVec3::AXES.map(|axis| axis.cross(to - from)));
    across.chain(DVec3::AXES).chain([piece.plane().normal]).flat_map(|axis| [axis, -axis]).all(
        |axis| {
            piece
                .corners()
                .iter()
                .any(|corner| corner.dot(axis) <= region.corner_towards(axis).dot(axis))
        },
    )
}

#[test]
fn boxes_and_points_agree_with_brute_force() {
    for (_, tree, mut rng) in (50..60).map(random_case) {
        for _ in 0..20 {
            let region = Bounds::around([point(&mut rng), point(&mut rng)]);
            let found: Vec<_> = tree.pieces_within(region).collect();
            assert!(found.iter().all(|piece| overlaps(piece, region)));
            assert_eq!(
                found.len(),
                tree.pieces().iter().filter(|piece| overlaps(piece, region)).count()
            );

            // Nothing lies between two points of one leaf.
            let (a, b) = (region.min, region.min + point(&mut rng) / 8.0);
            assert!(tree.leaf_at(a) != tree.leaf_at(b) || tree.pieces().iter().all(|piece| brute_hit(piece.corners(), a, b - a).is_none_or(|at| at > 1.0)));
        }
    }
}

#[test]
fn along_any_ray_of_a_view_the_walk_gives_near_pieces_first_and_loses_none() {
    let (mut hits, mut culled) = (0, 0);
    for (_, tree, mut rng) in (60..80).map(random_case) {
        for round in 0..40 {
            let (eye, ahead) = (point(&mut rng) * 1.5, point(&mut rng).normalize());
            let (right, up) = ahead.any_orthonormal_pair();
            let window =
                [right + up, right - up, -right - up, up - right].map(|corner| corner * 0.6);
            let spot = (right * (rng.f64() - 0.5) + up * (rng.f64() - 0.5)) * 1.2;
            let (view, origin, direction) = match round % 2 {
                0 => (View::frustum(eye, window.map(|corner| ahead + corner)), eye, ahead + spot),
                _ => (
                    View::prism(window.map(|corner| eye + corner), ahead),
                    eye + spot - ahead * 99.0,
                    ahead,
                ),
            };
            let back_faces = rng.bool();
            let view = if back_faces { view.with_back_faces() } else { view };
            let met = |piece: &Fragment| brute_hit(piece.corners(), origin, direction);
            let shown = |piece: &&Fragment| {
                back_faces || piece.face().is_none_or(|face| face.normal.dot(direction) < 0.0)
            };
            let order: Vec<_> = tree.walk(&view, Order::FrontToBack).filter_map(met).collect();
            assert_eq!(order.len(), tree.pieces().iter().filter(shown).filter_map(met).count());
            assert!(order.is_sorted_by(|near, far| *near <= far + 1e-4), "{order:?}");
            hits += order.len();
            culled += usize::from(
                back_faces
                    && tree.walk(&view, Order::BackToFront).count() < tree.pieces().len() / 2,
            );
        }
    }
    assert!(hits > 400 && culled > 100, "{hits} {culled}");
}

fn shelves() -> Vec<Polygon> {
    (0..9)
        .map(f64::from)
        .map(|z| Polygon::new([[0.0, 0.0, z], [4.0, 0.0, z], [4.0, 4.0, z], [0.0, 4.0, z]]))
        .collect()
}

#[test]
fn hints_are_cut_first_and_in_order_unless_they_part_nothing() {
    let mut options = Options::default();
    let hints = [DVec3::X * 90.0, DVec3::Y * 4.0, DVec3::X, DVec3::new(0.0, 3.0, 4.0), DVec3::NAN];
    options.hints = hints.map(|at| Plane::through(at, at)).into();
    let tree = build(&shelves(), &options);
    assert_area_and_outline_are_kept(&shelves(), &tree);
    assert_eq!(tree.nodes()[0].partition, Plane { normal: DVec3::X, offset: 1.0 });
    for child in tree.nodes()[0].children {
        let Child::Node(node) = child else { panic!("a side is empty") };
        let Plane { normal, offset } = tree[node].partition;
        assert!(normal.distance(DVec3::new(0.0, 0.6, 0.8)) < 1e-9 && (offset - 5.0).abs() < 1e-6);
    }
}

#[test]
fn a_cost_of_the_callers_own_decides() {
    let mut options = Options::default();
    options.search.cost = Some(Cost::new(|tally| tally.front));
    let heights: Vec<_> =
        build(&shelves(), &options).nodes().iter().map(|node| node.partition.offset).collect();
    assert_eq!(heights, [8.0, 7.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.0, 0.0]);
}

#[test]
fn input_order_splits_in_that_order_at_any_effort() {
    for effort in [Effort::Fast, Effort::Normal, Effort::Best] {
        let mut options = Options::default();
        (options.search.effort, options.search.criteria) = (effort, vec![Criterion::InputOrder]);
        let tree = build(&shelves(), &options);
        assert!(tree.pieces().iter().map(|piece| piece.surface().source).eq(0..9));
        assert_eq!(tree.figures().max_depth, 9);
    }
}

#[test]
fn no_polygons_make_one_leaf_and_a_bad_one_is_refused_by_number() {
    let tree =
        build(&[Polygon::new([DVec3::ONE; 0]), Polygon::new([DVec3::ONE; 3])], &Options::default());
    assert_eq!((tree.leaves().len(), tree.first_hit(DVec3::ZERO, DVec3::ONE)), (1, None));
    assert_eq!(build(&[], &Options::default()), tree);
    let bad = [Polygon::new(DVec3::AXES), Polygon::new([DVec3::X, DVec3::Y, DVec3::NAN])];
    assert_eq!(
        polygons::build(&bad, &Options::default(), Default::default()),
        Err(BuildError::BadPolygon(1))
    );
}

#[test]
fn thousands_of_coplanar_polygons_are_stored_in_the_order_given() {
    let mut rng = Rng::with_seed(4);
    let tile = |_| {
        let at = point(&mut rng).with_z(0.0);
        Polygon::new([at, at + DVec3::X, at + DVec3::Y])
    };
    let tree = build(&Vec::from_iter((0..3000).map(tile)), &Options::default());
    assert!(tree.pieces().iter().map(|piece| piece.surface().source).eq(0..3000));
}
