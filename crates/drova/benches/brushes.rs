//! Times whole runs of `drova build` and `drova vis` on each `.map`, straight after the peer.
//!
//! `$PEER_BSP` and `$PEER_VIS` are the peers' command lines, to which a map's name is added without
//! its extension. Several are parted by `;`. Both vis programs are given the peer's level and portals.

mod peer;
mod timing;

use std::path::Path;

use self::peer::peer;
use self::timing::{drova, files, milliseconds};

fn print(name: &str, [bsp, one, two, vis, full, both, fast]: [f64; 7]) {
    println!(
        "| {name} | {bsp:.0} ms | {one:.0} ms, {:.2}× | {:.2}× | {vis:.0} ms | {full:.0} ms, {:.1}× | {:.2}× | {:.1}× |",
        bsp / one,
        one / two,
        vis / full,
        full / both,
        vis / fast,
    );
}

fn main() {
    println!(
        "| Map | Peer's BSP | drova | two threads | Peer's vis | drova | two threads | `--fast` |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut totals = [0.0; 7];
    for map in files(&[".map"]) {
        let (name, folder) =
            (Path::new(&map).with_extension(""), tempfile::tempdir().expect("a temporary folder"));
        let out = folder.path().join("out.bsp");
        let build = |threads| {
            milliseconds(
                drova(&format!("build --vis none --light none --threads {threads} -o"))
                    .arg(&out)
                    .arg(&map),
            )
        };
        let [bsp, one, two] = [peer("PEER_BSP", &name), build(1), build(2)];
        for extension in ["bsp", "prt"].into_iter().filter(|_| bsp.is_finite()) {
            std::fs::copy(name.with_extension(extension), out.with_extension(extension))
                .expect("the peer's output");
        }
        let vis = |flags| milliseconds(drova(&format!("vis --threads {flags}")).arg(&out));
        let times = [bsp, one, two, peer("PEER_VIS", &name), vis("1"), vis("2"), vis("1 --fast")];
        totals.iter_mut().zip(times).for_each(|(total, time)| *total += time);
        print(&name.file_name().unwrap_or_default().to_string_lossy(), times);
    }
    print("total", totals);
}
