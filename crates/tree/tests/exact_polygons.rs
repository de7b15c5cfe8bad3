//! Polygon trees against a second builder that cuts in big integers.

use drova_geom::DVec3;
use drova_tree::polygons::{self, Options, Polygon};
use drova_tree::{Child, Cost, Criterion, PolygonTree};
use num_bigint::{BigInt, Sign};

/// A point times a positive weight, and the weight; or the four coefficients of a plane.
type Homogeneous = [BigInt; 4];

struct Part {
    source: u32,
    corners: Vec<Homogeneous>,
}

fn height(plane: &Homogeneous, point: &Homogeneous) -> BigInt {
    plane.iter().zip(point).map(|(a, b)| a * b).sum()
}

fn plane_of(triangle: [[i64; 3]; 3]) -> Homogeneous {
    let [a, b, c] = triangle.map(drova_geom::I64Vec3::from);
    let normal = (b - a).cross(c - a).to_array().map(BigInt::from);
    let offset: BigInt = normal.iter().zip(a.to_array()).map(|(n, at)| n * at).sum();
    let [x, y, z] = normal;
    [x, y, z, -offset]
}

/// A triangle's plane, and those along an edge of it and an axis.
fn planes_from([a, b, c]: [[i64; 3]; 3]) -> impl Iterator<Item = Homogeneous> {
    let step =
        |point: [i64; 3], axis: usize| std::array::from_fn(|at| point[at] + i64::from(at == axis));
    let upright = (0..3).flat_map(move |axis| {
        [(a, b), (b, c), (c, a)].map(|(from, to)| [from, to, step(from, axis)])
    });
    upright.chain([[a, b, c]]).map(plane_of)
}

/// What is left of `part` on the side of `plane` with this sign, if it has an area.
fn clip(part: &Part, plane: &Homogeneous, keep: Sign) -> Option<Part> {
    let heights: Vec<_> = part.corners.iter().map(|corner| height(plane, corner)).collect();
    let mut corners = Vec::new();
    for (at, next) in (0..heights.len()).map(|at| (at, (at + 1) % heights.len())) {
        if heights[at].sign() != -keep {
            corners.push(part.corners[at].clone());
        }
        if heights[at].sign() * heights[next].sign() == Sign::Minus {
            let [from, to] = [next, at].map(|end| BigInt::from(heights[end].magnitude().clone()));
            corners.push(std::array::from_fn(|axis| {
                &part.corners[at][axis] * &from + &part.corners[next][axis] * &to
            }));
        }
    }
    heights
        .iter()
        .any(|height| height.sign() == keep)
        .then_some(Part { source: part.source, corners })
}

/// Follows the tree, cutting `parts` by its partitions. Each node must hold just those on it.
fn assert_same(tree: &PolygonTree, child: Child, parts: Vec<Part>, candidates: &[Homogeneous]) {
    let Child::Node(node) = child else { return assert!(parts.is_empty()) };
    let partition = tree[node].partition;
    // The exact plane that the partition is the rounding of. An axial one is on a grid of sixteenths.
    let axial = (partition.normal.extend(-partition.offset) * 16.0)
        .to_array()
        .map(|value| BigInt::from(value as i64));
    let plane = &candidates
        .iter()
        .chain([&axial])
        .flat_map(|plane| [plane.clone(), plane.clone().map(|value| -value)])
        .find(|plane| {
            let [x, y, z, w] = plane.each_ref().map(|value| i128::try_from(value).unwrap() as f64);
            let (normal, length) = (DVec3::new(x, y, z), DVec3::new(x, y, z).length());
            partition.normal.distance(normal / length) < 1e-12
                && (partition.offset + w / length).abs() < 1e-6
        })
        .unwrap();
    let on = parts
        .iter()
        .filter(|part| part.corners.iter().all(|corner| height(plane, corner) == BigInt::ZERO));
    let held =
        tree.pieces_at(child).iter().map(|piece| (piece.surface().source, piece.corners().len()));
    assert_eq!(
        held.collect::<Vec<_>>(),
        on.map(|part| (part.source, part.corners.len())).collect::<Vec<_>>()
    );
    for (child, keep) in tree[node].children.into_iter().zip([Sign::Plus, Sign::Minus]) {
        assert_same(
            tree,
            child,
            parts.iter().filter_map(|part| clip(part, plane, keep)).collect(),
            candidates,
        );
    }
}

#[test]
fn every_piece_is_what_big_integers_leave_on_the_right_side_of_all_its_ancestors() {
    let (mut cuts, mut free_planes) = (0, 0);
    for seed in 0..24 {
        let mut rng = fastrand::Rng::with_seed(seed);
        // Triangles share corners from a small pool, and so meet exactly in many ways.
        let reach = [2, 9, 1 << 22][seed as usize % 3];
        let pool: Vec<[i64; 3]> =
            (0..16).map(|_| [(); 3].map(|()| rng.i64(-reach..=reach))).collect();
        let triangles = (0..20).map(|_| [(); 3].map(|()| pool[rng.usize(..pool.len())]));
        let triangles: Vec<_> = triangles
            .filter(|&triangle| plane_of(triangle).iter().any(|value| *value != BigInt::ZERO))
            .collect();

        let polygons: Vec<_> = triangles
            .iter()
            .map(|triangle| Polygon::new(triangle.map(|at| DVec3::from(at.map(|at| at as f64)))))
            .collect();
        let mut options = Options::default();
        options.search.criteria =
            vec![if reach > 9 { Criterion::Depth } else { Criterion::InputOrder }];

        // Holding no polygon is cheap by this measure.
        options.search.cost = Some(Cost::new(|tally| tally.on));
        let tree = polygons::build(&polygons, &options, Default::default()).unwrap();

        let part = |(source, triangle): (u32, &[[i64; 3]; 3])| Part {
            source,
            corners: triangle.map(|[x, y, z]| [x, y, z, 1].map(BigInt::from)).into(),
        };
        let planes: Vec<_> = triangles.iter().copied().flat_map(planes_from).collect();
        assert_same(&tree, tree.root(), (0..).zip(&triangles).map(part).collect(), &planes);
        cuts += tree.pieces().len() - triangles.len();
        free_planes += tree
            .descend()
            .filter(|&(child, _)| {
                matches!(child, Child::Node(_)) && tree.pieces_at(child).is_empty()
            })
            .count();
    }
    assert!(cuts > 1000 && free_planes > 10, "{cuts} {free_planes}");
}
