//! Times turning on the spot at 1920×1080: in `freedoom2.wad` beside `dsda-doom`, and in each `.bsp`
//! beside a depth buffer and a plain fill.

mod timing;

use std::process::Command;
use std::time::Instant;

use self::timing::{drova, files, milliseconds};

const FRAMES: usize = 512;

fn frame_ms(level: &str, folder: &std::path::Path, flags: &str) -> f64 {
    let mut render = drova(&format!("render --json -o a.png --size 1920x1080 {flags}"));
    let output = render.arg(level).current_dir(folder).output().expect("drova runs");
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).expect("a report");
    report["frame_ms"].as_f64().expect("a time")
}

/// The time of a short demo is taken from that of a long one, so that starting up does not count.
fn dsda_ms(iwad: &str, folder: &std::path::Path, map: u8) -> f64 {
    let [short, long] = [32, 32 + FRAMES].map(|tics| {
        // Version 1.9, with no monsters. Each tic turns a 256th of a circle.
        let demo =
            [&[109, 2, 1, map, 0, 0, 0, 1, 0, 1, 0, 0, 0][..], &[0, 0, 1, 0].repeat(tics), &[0x80]]
                .concat();
        std::fs::write(folder.join("turn.lmp"), demo).expect("room for a demo");
        let mut doom = Command::new("dsda-doom");
        doom.args("-nosound -geometry 1920x1080 -vidmode 8 -timedemo turn.lmp -iwad".split(' '))
            .arg(iwad);
        milliseconds(doom.env("SDL_VIDEODRIVER", "dummy").env("HOME", folder).current_dir(folder))
    });
    (long - short) / FRAMES as f64
}

fn fill_ms() -> f64 {
    let (mut pixels, started) = (vec![0_u32; 1920 * 1080], Instant::now());
    (0..FRAMES as u32).for_each(|frame| std::hint::black_box(&mut pixels).fill(0x10_2030 + frame));
    started.elapsed().as_secs_f64() * 1000.0 / FRAMES as f64
}

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    for level in files(&["freedoom2.wad", ".bsp"]) {
        let time = |flags: &str| frame_ms(&level, folder.path(), flags);
        if level.ends_with(".wad") {
            for map in [12, 15, 28] {
                let (peer, own) = (
                    dsda_ms(&level, folder.path(), map),
                    time(&format!("--threads 1 --frames {FRAMES} --map MAP{map}")),
                );
                println!(
                    "MAP{map}: {own:.2} ms; dsda-doom {peer:.2} ms; {:.2}× its speed",
                    peer / own
                );
            }
        } else {
            let (own, fill) = (time(&format!("--threads 2 --frames {FRAMES}")), fill_ms());
            let depth = time("--threads 2 --frames 32 --method depth --no-cull --no-pvs");
            println!(
                "{level}: {own:.2} ms; {:.1} plain fills; {:.1}× the depth buffer's speed",
                own / fill,
                depth / own
            );
        }
    }
}
