//! Timing beside a peer.

use std::hint::black_box;
use std::time::Instant;

const ROUNDS: usize = 5;

/// The median seconds of each job, run turn and turn about, and the count that it returns.
pub fn race<const N: usize>(jobs: [&dyn Fn() -> usize; N]) -> [(f64, usize); N] {
    let time = |job: &dyn Fn() -> usize| {
        let started = Instant::now();
        let count = black_box(job());
        (started.elapsed().as_secs_f64(), count)
    };
    let mut rounds = [(); ROUNDS].map(|()| jobs.map(time));
    std::array::from_fn(|job| {
        rounds.sort_by(|a, b| a[job].0.total_cmp(&b[job].0));
        rounds[ROUNDS / 2][job]
    })
}
