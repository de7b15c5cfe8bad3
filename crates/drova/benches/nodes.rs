//! Times whole runs of `drova build` on each `.wad` beside `zdbsp`, turn and turn about, and its
//! REJECT beside `zokumbsp`.

mod timing;

use std::io::Cursor;
use std::path::Path;
use std::process::Command;

use drova::doom::Wad;

use self::timing::{drova, files, milliseconds};

const ROUNDS: usize = 11;

fn peer(program: &str, flags: &str) -> Command {
    let mut command = Command::new(program);
    command.args(flags.split(' '));
    command
}

fn medians<const N: usize>(mut commands: [Command; N], wad: &str, out: &Path) -> [f64; N] {
    commands.iter_mut().for_each(|command| _ = command.arg("-o").arg(out).arg(wad));
    let time = |command: &mut Command| {
        // Nobody is timed clearing away another's file.
        _ = std::fs::remove_file(out);
        milliseconds(command)
    };
    let mut rounds = [(); ROUNDS].map(|()| commands.each_mut().map(time));
    std::array::from_fn(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[ROUNDS / 2][column]
    })
}

/// It reads no UDMF, and crashes when it is given many maps at once.
fn zokum_ms(wad: &str, out: &Path) -> f64 {
    let maps = Wad::open(Cursor::new(std::fs::read(wad).expect("a file"))).expect("a WAD");
    let time = |(index, name): (usize, String)| match maps.map_at(index).expect("a map").is_udmf() {
        true => f64::NAN,
        false => milliseconds(peer("zokumbsp", "-n- -b- -rf").args([wad, &name, "-o"]).arg(out)),
    };
    maps.map_names().enumerate().map(time).sum()
}

fn main() {
    println!(
        "| WAD | ZDBSP | one thread | two threads | `--effort best` | `zdbsp -g` | `--gl` | ZokumBSP | `--reject build` |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for wad in files(&[".wad"]) {
        let folder = tempfile::tempdir().expect("a temporary folder");
        let out = folder.path().join("out.wad");
        let own = |flags| drova(&format!("build --threads {flags}"));
        let commands = [
            peer("zdbsp", "-R"),
            own("1 --reject zero"),
            own("2 --reject zero"),
            own("1 --reject zero --effort best"),
            peer("zdbsp", "-R -g"),
            own("1 --reject zero --gl"),
            own("1 --reject build"),
        ];
        let [zdbsp, one, two, best, zdbsp_gl, gl, reject] = medians(commands, &wad, &out);
        let zokum = zokum_ms(&wad, &out);
        println!(
            "| {} | {zdbsp:.0} ms | {:.1}× | {:.2}× | {:.1}× | {zdbsp_gl:.0} ms | {:.1}× | {:.1} s | {:.0}× |",
            wad.rsplit('/').next().unwrap_or(&wad),
            zdbsp / one,
            one / two,
            best / zdbsp,
            zdbsp_gl / gl,
            zokum / 1000.0,
            zokum / reject,
        );
    }
}
