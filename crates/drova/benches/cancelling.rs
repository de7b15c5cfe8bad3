//! Cancels a compile, a vis and the light of each `.map` at points all through it, and times how long each
//! then takes to return.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use drova::Progress;
use drova::quake::{self, Assets, LightOptions, Options, VisOptions};

/// Half are spread evenly over the job, and half over its first tenth, where most passes are.
const POINTS: u32 = 24;

/// The time of the whole job, and the longest wait for it once it is cancelled.
fn worst_wait(job: impl Fn(Progress<'_>) + Sync) -> [Duration; 2] {
    let started = Instant::now();
    job(Progress::default());
    let whole = started.elapsed();
    let wait = |after: Duration| {
        let flag = AtomicBool::new(false);
        std::thread::scope(|scope| {
            let worker = scope.spawn(|| job(Progress::default().cancelled_by(&flag)));
            std::thread::sleep(after);
            let cancelled = Instant::now();
            flag.store(true, Relaxed);
            worker.join().expect("the job does not panic");
            cancelled.elapsed()
        })
    };
    let points = (0..POINTS).map(|at| whole * at / POINTS / if at % 2 == 0 { 1 } else { 10 });
    [whole, points.map(wait).max().unwrap_or_default()]
}

fn main() {
    println!("| Map | Job | Whole | Longest wait |\n|---|---|--:|--:|");
    for name in std::env::args().filter(|argument| argument.ends_with(".map")) {
        let (path, map) = (Path::new(&name), std::fs::read(&name).expect("the map"));
        let compile = |progress: Progress<'_>| {
            let mut options = Options::default();
            options.vis = None;
            quake::compile(&map, &|wad| std::fs::read(path.with_file_name(wad)), &options, progress)
        };
        let compiled = compile(Progress::default()).expect("it compiles");
        let (level, mut options) = (compiled.level.to_bytes(), VisOptions::default());
        options.portal_file = compiled.portals.as_ref().ok().map(String::as_bytes);
        let light = |progress: Progress<'_>| {
            _ = compiled.level.clone().light(
                &Assets::default(),
                &LightOptions::default(),
                progress,
            );
        };
        let waits = [
            ("compile", worst_wait(|progress| _ = compile(progress))),
            ("vis", worst_wait(|progress| _ = quake::update_vis(&level, &options, progress))),
            ("light", worst_wait(light)),
        ];
        for (job, [whole, wait]) in waits {
            let name = path.file_stem().unwrap_or_default().display();
            println!("| {name} | {job} | {whole:.2?} | {wait:.0?} |");
        }
    }
}
