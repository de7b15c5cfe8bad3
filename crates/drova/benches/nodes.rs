//! Times whole runs of `drova build` beside `zdbsp`, turn and turn about, and prints ratios.
//!
//! `cargo bench --bench nodes -- WAD...`

mod timing;

use std::process::Command;

use self::timing::{drova, files, milliseconds};

const ROUNDS: usize = 11;

fn main() {
    println!("| WAD | ZDBSP | one thread | two threads | `--effort best` |\n|---|--:|--:|--:|--:|");
    for wad in files() {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let out = folder.path().join("out.wad");
        let drova = |threads, effort| {
            drova(&format!("build --reject zero --threads {threads} --effort {effort}"))
        };
        let mut zdbsp = Command::new("zdbsp");
        zdbsp.arg("-R");
        let mut commands = [zdbsp, drova("1", "normal"), drova("2", "normal"), drova("1", "best")];
        commands.iter_mut().for_each(|command| _ = command.arg("-o").arg(&out).arg(&wad));

        let time = |command: &mut Command| {
            // Nobody is timed clearing away another's file.
            _ = std::fs::remove_file(&out);
            milliseconds(command)
        };
        let rounds: Vec<_> = (0..ROUNDS).map(|_| commands.each_mut().map(time)).collect();
        let [peer, one, two, best] = std::array::from_fn(|column| {
            let mut times: Vec<_> = rounds.iter().map(|round| round[column]).collect();
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        println!(
            "| {} | {peer:.0} ms | {one:.1} ms, {:.1}× ZDBSP's speed | {:.2}× one | {:.1}× ZDBSP's time |",
            wad.rsplit('/').next().unwrap_or(&wad),
            peer / one,
            one / two,
            best / peer,
        );
    }
}
