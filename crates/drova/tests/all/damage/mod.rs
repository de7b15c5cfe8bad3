//! Damaged inputs are built or refused, and never make a panic, a hang or a blow-up.
//!
//! An input follows from its number alone. `cargo test` tries the first few, and `.ci/fuzz` any range.

mod blow_ups;
mod doom;
mod mesh;
mod mutate;
mod quake;

use std::collections::BTreeMap;
use std::io::{self, Seek, Write};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use drova::explain::{Explanation, Figure};
use drova::render::{Camera, Drawing, Method, Options, Renderer, Style};
use drova::scene::Scene;
use drova::{Criterion, Effort, Search};
use fastrand::Rng;

pub use self::quake::set_lump;
use crate::program::Folder;

const TARGETS: [Target; 11] = [
    doom::WAD,
    doom::UDMF,
    quake::MAP,
    quake::HINTS,
    quake::PORTALS,
    quake::BSP,
    mesh::OBJ,
    mesh::GLTF,
    mesh::STL,
    mesh::PLY,
    mesh::STORED,
];

const QUICK_RUN: Range<u64> = 0..4000;

/// For one input of a long run.
const TIME_LIMIT: Duration = Duration::from_secs(30);

/// The same for the quick run, which shares the machine with the other tests.
const QUICK_LIMIT: Duration = Duration::from_secs(120);

/// What Windows gives a program's main thread.
const STACK_BYTES: usize = 1 << 20;

/// One input in so many goes through the program too. It is prime, so that every target has its turn.
const PROGRAM_STRIDE: u64 = 199;

const SAVED: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/damage");

/// A level and the files that it names.
#[derive(Clone)]
struct Files(BTreeMap<&'static str, Vec<u8>>);

impl Files {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.0.get(name).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn edit(&mut self, name: &str) -> &mut Vec<u8> {
        self.0.get_mut(name).unwrap()
    }

    fn save(&self, folder: &Path) {
        std::fs::create_dir_all(folder).unwrap();
        self.0.iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
    }
}

/// One kind of file, and all that is done with it.
struct Target {
    name: &'static str,
    /// Its part of the inputs. Slow targets have less.
    share: usize,
    seeds: fn() -> Vec<Files>,
    damage: fn(&mut Rng, &mut Files),
    /// Gives `None` for a refusal.
    run: fn(&mut Rng, &Files) -> Option<()>,
    /// The program's arguments, of which the last is its output.
    command: &'static str,
}

#[derive(Debug, Default)]
struct Tally {
    accepted: usize,
    refused: usize,
    failed: Vec<u64>,
    time: Duration,
    /// Its time and its number.
    slowest: (Duration, u64),
}

#[test]
fn damaged_inputs_are_built_or_refused() {
    let asked = std::env::var("DROVA_DAMAGE").ok().map(|range| {
        let (first, end) = range.split_once("..").expect("a range, such as 0..1000");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let (numbers, limit) = asked.map_or((QUICK_RUN, QUICK_LIMIT), |range| (range, TIME_LIMIT));
    let is_wide = numbers.clone().count() >= QUICK_RUN.count();

    let (starts, started) = mpsc::channel();
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build().unwrap();
    let worker = std::thread::spawn(move || pool.install(|| try_all(numbers, starts)));
    let mut last = None;
    loop {
        match started.recv_timeout(limit) {
            Ok(number) => last = Some(number),
            Err(RecvTimeoutError::Timeout) => panic!("input {last:?} hangs"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }

    let tallies = worker.join().unwrap();
    tallies.iter().for_each(|(name, tally)| println!("{name:7} {tally:.1?}"));
    for (name, tally) in tallies {
        assert!(tally.failed.is_empty(), "{name}: the inputs that failed are in {SAVED}");
        assert!(!is_wide || tally.accepted > 0 && tally.refused > 0, "{name} tests too little");
    }
}

fn try_all(numbers: Range<u64>, starts: Sender<u64>) -> BTreeMap<&'static str, Tally> {
    let seeds = TARGETS.map(|target| (target.seeds)());
    let turns = TARGETS.iter().zip(&seeds).flat_map(|turn| vec![turn; turn.0.share]);
    let turns: Vec<_> = turns.collect();
    std::fs::create_dir_all(SAVED).unwrap();
    // Running out of memory or stack ends the process, and only this tells which input did it.
    let mut last = std::fs::File::create(Path::new(SAVED).join("last")).unwrap();
    let mut tallies = BTreeMap::<_, Tally>::new();
    for number in numbers.clone() {
        starts.send(number).unwrap();
        last.rewind().and_then(|()| last.write_all(format!("{number}\n").as_bytes())).unwrap();

        let (target, seeds) = turns[number as usize % turns.len()];
        let rng = &mut Rng::with_seed(number);
        let mut files = pick(rng, seeds).clone();
        (0..*pick(rng, &[1, 1, 2, 2, 3, 5, 9])).for_each(|_| (target.damage)(rng, &mut files));
        let save = || files.save(&Path::new(SAVED).join(number.to_string()));
        if numbers == (number..number + 1) {
            save();
        }
        let start = Instant::now();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let outcome = (target.run)(rng, &files);
            if number % PROGRAM_STRIDE == 0 {
                run_program(target.command, &files);
            }
            outcome
        }));
        let tally = tallies.entry(target.name).or_default();
        tally.time += start.elapsed();
        tally.slowest = tally.slowest.max((start.elapsed(), number));
        match outcome {
            Ok(Some(())) => tally.accepted += 1,
            Ok(None) => tally.refused += 1,
            Err(_) => {
                println!("That was input {number}, for {}.", target.name);
                tally.failed.push(number);
                save();
            }
        }
    }
    tallies
}

fn run_program(command: &str, files: &Files) {
    let output = command.rsplit(' ').next().unwrap();
    let folder = Folder::with(output, "the old output");
    files.save(&folder.path(""));
    let old = folder.read(output);
    let run = folder.drova(&format!("--threads 1 {command}"));
    assert!((0..=2).contains(&run.status), "{}", run.err);
    assert!(run.status == 0 || folder.read(output) == old, "a refusal changed {output}");
}

fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}

fn one_in(rng: &mut Rng, count: u32) -> bool {
    rng.u32(..count) == 0
}

fn any_search(rng: &mut Rng) -> Search {
    use Criterion::{Depth, InputOrder, Locality, Size};
    let mut search = Search::default();
    if one_in(rng, 4) {
        search.criteria = vec![*pick(rng, &[Size, Depth, Locality, InputOrder])];
        search.effort = *pick(rng, &[Effort::Fast, Effort::Normal]);
    }
    search
}

/// Draws a tiny picture and, now and then, the slower kinds.
fn draw(rng: &mut Rng, scene: &Scene) -> Option<()> {
    let mut camera = Camera::at_start(scene);
    (camera.yaw, camera.pitch) = (rng.f64() * 360.0, rng.f64() * 120.0 - 60.0);
    if one_in(rng, 2) {
        camera = camera.framing(scene, [16, 12]);
    }
    let mut options = Options::default();
    options.method = *pick(rng, &[Method::Spans, Method::Spans, Method::Painter, Method::Depth]);
    options.style = *pick(rng, &[Style::Shaded, Style::Lines]);
    match rng.u32(..256) {
        0 => drop(Explanation::new("level", scene).page().ok()?),
        1 => drop(Explanation::new("level", scene).figure(&Figure::default())),
        2..12 => drop(Drawing::new(scene, &camera, &options, [16, 12]).ok()?.to_string()),
        _ => _ = Renderer::new(16, 12).unwrap().draw(scene, &camera, &options).ok()?,
    }
    Some(())
}
