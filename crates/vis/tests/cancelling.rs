//! A cancelled flow stops. Work is counted, not timed.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use drova_geom::{DVec2, DVec3};
use drova_report::{Cancelled, Progress};
use drova_vis::floor_plan::FloorPlan;
use drova_vis::{Portal, Quality, visible_parts, visible_sets};

const CELLS: usize = 70;

/// Runs a job on one thread. It must report often if left alone, and once if that cancels it.
fn whole_and_cancelled<T: Send>(job: impl Fn(Progress<'_>) -> T + Sync) -> [T; 2] {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    [false, true].map(|cancels| {
        let (flag, calls) = (AtomicBool::new(false), AtomicUsize::new(0));
        let listener = |_| {
            calls.fetch_add(1, Relaxed);
            flag.store(cancels, Relaxed);
        };
        let result = pool.install(|| job(Progress::new(&listener).cancelled_by(&flag)));
        let calls = calls.into_inner();
        assert!(if cancels { calls == 1 } else { calls > 2 }, "{calls}");
        result
    })
}

/// A row of cells, each with a door to the next but the last, which is shut off.
fn corridor() -> Vec<Portal> {
    let door = |cell: usize| {
        let corners = [[0.0, 0.0], [64.0, 0.0], [64.0, 64.0], [0.0, 64.0]];
        Portal::new(corners.map(|[y, z]| DVec3::new(64.0 * cell as f64, y, z)), [cell + 1, cell])
    };
    (0..CELLS - 2).map(door).collect()
}

#[test]
fn cancelled_sets_hold_every_cell() {
    for quality in [Quality::Fast, Quality::Full] {
        let [whole, cancelled] =
            whole_and_cancelled(|progress| visible_sets(CELLS, &corridor(), quality, progress));
        assert!(!whole[0].contains(CELLS - 1));
        assert_eq!(cancelled.len(), CELLS);
        assert!(cancelled.iter().all(|set| set.ones().eq(0..CELLS)));
    }
}

#[test]
fn no_parts_are_given_after_a_cancel() {
    let outcomes = whole_and_cancelled(|progress| {
        let calls = AtomicUsize::new(0);
        let look = |_, _: &[_]| _ = calls.fetch_add(1, Relaxed);
        (
            visible_parts(
                &[&[][..]; CELLS],
                &corridor(),
                &Vec::from_iter(0..CELLS),
                progress,
                look,
            ),
            calls.into_inner(),
        )
    });
    assert_eq!(outcomes, [(Ok(()), CELLS), (Err(Cancelled), 1)]);
}

#[test]
fn the_flow_over_a_floor_plan_stops() {
    let mut plan = FloorPlan::default();
    for room in 0..1000 {
        let corners = [DVec2::ZERO, DVec2::Y, DVec2::X].map(|at| at + 2.0 * f64::from(room));
        plan.add_cell(0, corners.into_iter().map(|corner| (corner, None)));
    }
    let outcomes = whole_and_cancelled(|progress| plan.visible_sets(1, progress).err());
    assert_eq!(outcomes, [None, Some(Cancelled)]);
}
