//! Times whole runs of `drova light` on each `.bsp`, straight after the peer.
//!
//! `$PEER_LIGHT` is the peer's command line, and `$LIGHT_FLAGS` are drova's flags for the same job.
//! The peer lights the level in place, so give it copies.

mod peer;
mod timing;

use std::path::Path;

use self::peer::peer;
use self::timing::{drova, files, milliseconds};

fn print(name: &str, [peer, one, two, fast]: [f64; 4]) {
    println!(
        "| {name} | {peer:.0} ms | {one:.0} ms, {:.1}× | {:.2}× | {fast:.0} ms |",
        peer / one,
        one / two
    );
}

fn main() {
    println!("| Level | Peer | drova | two threads | `--fast` |\n|---|--:|--:|--:|--:|");
    let (flags, mut totals) = (std::env::var("LIGHT_FLAGS").unwrap_or_default(), [0.0; 4]);
    for level in files(&[".bsp"]) {
        let (level, folder) = (Path::new(&level), tempfile::tempdir().expect("a temporary folder"));
        let light = |threads| {
            let mut command = drova(&format!("light --threads {threads} -o"));
            milliseconds(
                command
                    .arg(folder.path().join("out.bsp"))
                    .arg(level)
                    .args(flags.split_whitespace()),
            )
        };
        let times = [peer("PEER_LIGHT", level), light("1"), light("2"), light("1 --fast")];
        totals.iter_mut().zip(times).for_each(|(total, time)| *total += time);
        print(&level.file_stem().unwrap_or_default().to_string_lossy(), times);
    }
    print("total", totals);
}
