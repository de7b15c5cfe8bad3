//! A cancelled build stops. Work is counted, not timed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use drova_geom::IVec2;
use drova_report::{Cancelled, Progress};
use drova_tree::polygons::{self, Polygon};
use drova_tree::solids::{self, Face, Planes, Winding};
use drova_tree::walls::{self, Options, Wall};
use drova_tree::{BuildError, Cost, Effort, Search};

fn parallel_walls(count: i32) -> Vec<Wall> {
    (0..count).map(|x| Wall::two_faced(IVec2::new(x, 0), IVec2::new(x, 9))).collect()
}

/// How often a build on one thread reports, if its first report may cancel it.
fn reports(effort: Effort, cancels: bool) -> usize {
    let (flag, calls) = (AtomicBool::new(false), AtomicUsize::new(0));
    let listener = |_| {
        calls.fetch_add(1, Relaxed);
        flag.store(cancels, Relaxed);
    };
    let mut options = Options::default();
    options.search.effort = effort;
    let progress = Progress::new(&listener).cancelled_by(&flag);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let built = pool.install(|| walls::build(&parallel_walls(1200), &options, progress));
    assert_eq!(built.err(), cancels.then_some(BuildError::Cancelled));
    calls.into_inner()
}

#[test]
fn no_subtree_is_finished_after_a_cancel() {
    for effort in [Effort::Normal, Effort::Best] {
        assert!(reports(effort, false) > 2);
        assert_eq!(reports(effort, true), 1);
    }
}

#[test]
fn no_splitter_is_chosen_after_a_cancel() {
    let (flag, calls) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)));
    let (cancel, count, mut options) = (flag.clone(), calls.clone(), Options::default());
    options.search.cost = Some(Cost::new(move |tally| {
        cancel.store(true, Relaxed);
        count.fetch_add(1, Relaxed);
        tally.front.max(tally.back)
    }));
    let built =
        walls::build(&parallel_walls(200), &options, Progress::default().cancelled_by(&flag));
    assert_eq!(built.err(), Some(BuildError::Cancelled));
    assert!(calls.load(Relaxed) <= 32, "only the root's candidates are costed");
}

#[test]
fn polygons_and_portals_are_cancelled_through_a_silent_share() {
    let (flag, listener) = (AtomicBool::new(false), |_| panic!("a silent share reports nothing"));
    let progress = Progress::new(&listener).cancelled_by(&flag).part(1, 2).silent();
    let floor = [Polygon::new([[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]])];
    let mut planes = Planes::default();
    let bounds = [0, 1, 2].map(|axis| [-8, 8].map(|at| planes.add_axial(axis, at)));
    let ground = planes.add_axial(2, 0);
    let winding = Winding::within(&planes, ground, &bounds).unwrap();
    let faces = vec![Face { winding, contents: [false, true], is_detail: false, data: () }];
    let tree = solids::build(&planes, faces, false, &Search::default(), progress).unwrap();
    let portals = || solids::portals(&tree, &planes, &bounds, |_| false, |_| true, progress);
    assert_eq!(portals().unwrap().len(), 11);
    assert!(polygons::build(&floor, &Default::default(), progress).is_ok());

    flag.store(true, Relaxed);
    assert_eq!(portals().err(), Some(Cancelled));
    assert_eq!(polygons::build(&floor, &Default::default(), progress), Err(BuildError::Cancelled));
}
