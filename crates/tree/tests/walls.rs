//! Trees of random walls, against exact fractions and against rays.

use drova_geom::{DVec2, IVec2, Line, Side};
use drova_tree::walls::{self, OnPartition, Options, Seg, Wall, WallTree};
use drova_tree::{BuildError, Child, Effort, Order, View};
use fastrand::Rng;
use num_rational::BigRational;

fn build(walls: &[Wall], on_partition: OnPartition, effort: Effort) -> WallTree {
    let mut options = Options::default();
    (options.on_partition, options.search.effort) = (on_partition, effort);
    let tree = walls::build(walls, &options, Default::default()).unwrap();
    assert_eq!(tree.validate(1e-5), Ok(()));
    tree
}

/// Walls on a coarse grid, so that many touch, overlap and meet three at a point.
fn random_case(seed: u64) -> (Vec<([IVec2; 2], bool)>, WallTree, Rng) {
    let mut rng = Rng::with_seed(seed);
    let (step, jitter) = [(1, 0), (997, 1), (Line::RANGE / 8, 1)][seed as usize % 3];
    let mut coordinate = || rng.i32(-6..=6) * step + rng.i32(0..=jitter);
    let ends = (0..30).map(|_| [(); 2].map(|()| IVec2::new(coordinate(), coordinate())));
    let ends: Vec<_> = ends.filter(|[from, to]| from != to).collect();
    let lines: Vec<_> = ends.into_iter().map(|ends| (ends, rng.bool())).collect();
    let wall = |&([from, to], both): &([IVec2; 2], bool)| {
        if both { Wall::two_faced(from, to) } else { Wall::one_faced(from, to) }
    };
    let on_partition = rng.choice([OnPartition::Stay, OnPartition::Descend]).unwrap();
    let effort = rng.choice([Effort::Fast, Effort::Normal, Effort::Best]).unwrap();
    let tree = build(&lines.iter().map(wall).collect::<Vec<_>>(), on_partition, effort);
    (lines, tree, rng)
}

/// Each node and leaf, with the partitions above it turned to face it.
fn cells(tree: &WallTree) -> Vec<(Child, Vec<Line>)> {
    let mut cells = vec![(tree.root(), Vec::new())];
    for index in 0..2 * tree.nodes().len() + 1 {
        if let (Child::Node(node), above) = cells[index].clone() {
            cells.extend(Side::BOTH.map(|side| {
                (
                    tree[node].children[side],
                    [&above[..], &[tree[node].partition.facing(side)]].concat(),
                )
            }));
        }
    }
    cells
}

#[test]
fn every_seg_is_the_part_of_its_wall_that_exact_fractions_put_in_its_cell() {
    let whole = |number: i64| BigRational::from_integer(number.into());
    for seed in 0..24 {
        let (lines, tree, _) = random_case(seed);
        let mut covered = vec![[whole(0), whole(0)]; lines.len()];
        for (holder, above) in cells(&tree) {
            for seg in tree.pieces_at(holder) {
                let ends = lines[seg.wall()].0;
                let (mut start, mut end) = (whole(0), whole(1));
                for line in &above {
                    let [from, to] = ends.map(|point| line.height(point));
                    assert!(from >= 0 || to >= 0, "seed {seed}");
                    let crossing = || whole(from) / (whole(from) - whole(to));
                    start = if from < 0 { start.max(crossing()) } else { start };
                    end = if to < 0 { end.min(crossing()) } else { end };
                }
                assert!(start < end, "seed {seed}: a seg has no length");
                covered[seg.wall()][seg.side()] += end - start;
            }
        }
        for (faces, &(_, both)) in covered.iter().zip(&lines) {
            assert_eq!(*faces, [whole(1), whole(both.into())], "seed {seed}");
        }
    }
}

/// How far along a ray it meets a seg, unless it misses or only brushes an end.
fn hit(eye: DVec2, direction: DVec2, seg: &Seg) -> Option<f64> {
    let [from, to] = seg.ends();
    let turn = direction.perp_dot(to - from);
    let (distance, along) =
        ((from - eye).perp_dot(to - from) / turn, (from - eye).perp_dot(direction) / turn);
    (distance > 0.0 && along > 1e-6 && along < 1.0 - 1e-6 && from.distance(to) > 1e-2)
        .then_some(distance)
}

#[test]
fn along_any_ray_the_walk_gives_near_segs_first_and_a_cone_loses_none() {
    let mut hits = 0;
    for seed in 100..160 {
        let (_, tree, mut rng) = random_case(seed);
        let reach = tree.bounds(tree.root()).max.max_element() * 1.3;
        for _ in 0..40 {
            let eye = (DVec2::new(rng.f64(), rng.f64()) * 2.0 - 1.0) * reach;
            let (ahead, width) = (DVec2::from_angle(rng.f64() * 7.0), rng.f64() * 3.5);
            let ray = DVec2::from_angle((rng.f64() - 0.5) * width).rotate(ahead);
            let met = |view: &View<DVec2>, order| -> Vec<f64> {
                tree.walk(view, order).filter_map(|seg| hit(eye, ray, seg)).collect()
            };
            let facing =
                |seg: &&Seg| (seg.ends()[1] - seg.ends()[0]).perp_dot(eye - seg.ends()[0]) < 0.0;
            let all = met(&View::all_round(eye), Order::FrontToBack);
            assert_eq!(
                all.len(),
                tree.pieces().iter().filter(facing).filter_map(|seg| hit(eye, ray, seg)).count()
            );
            assert!(
                all.is_sorted_by(|near, far| *near <= far * (1.0 + 1e-6)),
                "seed {seed}: {all:?}"
            );
            let painted = met(&View::cone(eye, ahead, width), Order::BackToFront);
            assert!(painted.iter().rev().eq(&all), "seed {seed}");
            hits += all.len();
        }
    }
    assert!(hits > 2000, "{hits}");
}

#[test]
fn a_tree_as_deep_as_it_is_large_fits_a_small_stack() {
    let fence = |x| Wall::two_faced(IVec2::new(x, 0), IVec2::new(x, 9));
    let fences: Vec<_> = (0..6000).map(fence).collect();
    let mut options = Options::default();
    options.search.splitter_order = (0..fences.len()).collect();
    let pool = rayon::ThreadPoolBuilder::new().stack_size(128 << 10).build().unwrap();
    pool.install(|| {
        let tree = walls::build(&fences, &options, Default::default()).unwrap();
        assert_eq!(tree.figures().max_depth, fences.len() - 1);
        assert_eq!(tree.validate(0.0), Ok(()));
        let view = View::all_round(DVec2::new(-1.0, 4.0));
        assert!(tree.walk(&view, Order::FrontToBack).map(Seg::wall).eq(0..fences.len()));
    });
}

#[test]
fn a_wall_with_no_length_or_out_of_range_is_refused_by_number() {
    for end in [IVec2::ZERO, IVec2::MAX, IVec2::MIN] {
        let walls = [Wall::one_faced(IVec2::ZERO, IVec2::X), Wall::one_faced(IVec2::ZERO, end)];
        let built = walls::build(&walls, &Options::default(), Default::default());
        assert_eq!(built, Err(BuildError::BadWall(1)));
    }
}
