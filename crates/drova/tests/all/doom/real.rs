//! Real levels, before the judges and in real engines.

use std::io::Cursor;
use std::path::PathBuf;
use std::process::Command;

use drova::doom::Wad;
use drova::render::{Camera, Method, Options, Renderer};
use drova::scene::Scene;
use drova::{DVec2, DVec3};
use serde_json::Value;

use super::engine::Engine;
use super::formats::FORMATS;
use super::raw::BUILT_LUMPS;
use super::{RawWad, Sketch, build};
use crate::program::{Folder, corpus, sample, shared};

fn freedoom(phase: u8) -> PathBuf {
    format!("/usr/share/games/doom/freedoom{phase}.wad").into()
}

/// A sample of Freedoom 2's maps, with nothing built.
fn some_maps() -> RawWad {
    let whole = stripped(freedoom(2));
    let maps = whole.0.iter().enumerate().filter(|(_, lump)| lump.0 == "THINGS");
    RawWad(sample(maps).flat_map(|(at, _)| whole.0[at - 1..][..6].to_vec()).collect())
}

fn stripped(path: PathBuf) -> RawWad {
    RawWad::parse(&std::fs::read(path).unwrap()).without(&BUILT_LUMPS)
}

/// The judge's totals for the normal nodes of a file in `folder` built from `in.wad`, and its hard faults.
fn judge(folder: &Folder, built: &str) -> (Value, Value) {
    let (mut parts, faults) = judge_parts(folder, built);
    (parts["classic"].take(), faults)
}

fn judge_parts(folder: &Folder, built: &str) -> (Value, Value) {
    let mut judge = Command::new("/usr/bin/python3");
    let run = folder.run(
        judge.arg(shared("judge/doom_nodes.py")).args([built, "--source", "in.wad", "--json"]),
    );
    let verdict: Value = serde_json::from_str(run.out.lines().next().expect(&run.err)).unwrap();
    (verdict["total"]["parts"].clone(), verdict["hard_faults"].clone())
}

#[test]
#[ignore = "needs the corpus, the judge and Freedoom"]
fn gl_nodes_and_reject_pass_the_judge_and_do_as_well_as_the_peers() {
    // The segs of ZDBSP's GL nodes, and the share of pairs that ZokumBSP rejects.
    let maps = [
        ("blasphemer-e2m8", 37_334, 81.84),
        ("freedoom2", 234_614, 88.06),
        ("attic-map29", 56_514, 81.17),
        ("vgpdm17", 20_463, 0.0),
        ("vgpdm20", u64::MAX, 0.0),
        ("devilmaze-map01", u64::MAX, 0.0),
        ("freedoom064-map25", u64::MAX, 0.0),
        ("freedoom0101-c1m6", u64::MAX, 0.0),
        ("lastermaul-map01", u64::MAX, 0.0),
    ];
    for (name, segs, rejected) in sample(maps) {
        let path = if name == "freedoom2" {
            freedoom(2)
        } else {
            shared(&format!("corpus/doom/{name}.wad"))
        };
        let folder = Folder::with("in.wad", stripped(path).without(&["ZNODES"]).bytes());
        folder.drova("build in.wad -o out.wad --gl --reject build --check").succeeds();
        folder.drova("build in.wad -o one.wad --gl --reject build --threads 1").succeeds();
        assert!(folder.read("out.wad") == folder.read("one.wad"), "{name}");
        let (parts, faults) = judge_parts(&folder, "out.wad");
        assert_eq!(faults, serde_json::json!({}), "{name}");
        assert!(parts["gl"]["segs"].as_u64().unwrap() <= segs, "{name}");
        assert!(figure(&parts["level"], "rejected_percent") > rejected - 0.5, "{name}");
    }
}

#[test]
#[ignore = "needs the judge, Freedoom and dsda-doom"]
fn every_format_passes_the_judge_and_those_that_dsda_doom_reads_are_played() {
    let map = stripped(freedoom(2)).0.into_iter().skip_while(|lump| lump.0 != "MAP01").take(6);
    let folder = Folder::with("in.wad", RawWad(map.collect()).bytes());
    for format in FORMATS {
        folder.drova(&format!("build in.wad -o out.wad --nodes {format} --check")).succeeds();
        assert_eq!(judge(&folder, "out.wad").1, serde_json::json!({}), "{format}");
        if ["vanilla", "deepbsp", "xnod", "znod", "gl2"].contains(&format) {
            folder
                .run(Command::new(shared("judge/play_doom.sh")).args([
                    "dsda-doom",
                    "out.wad",
                    "MAP01",
                ]))
                .succeeds();
        }
    }
}

fn figure(totals: &Value, name: &str) -> f64 {
    totals[name].as_f64().expect(name)
}

#[test]
#[ignore = "needs the corpus, the judge and Freedoom"]
fn every_binary_map_passes_the_judge_with_no_point_in_a_wrong_sector() {
    let paths = corpus("doom", "wad").into_iter().chain([1, 2].map(freedoom));
    let sources = paths.map(|path| (stripped(path.clone()), path));
    let sources: Vec<_> = sources.filter(|(wad, _)| !wad.names().contains("TEXTMAP")).collect();
    assert!(sources.len() >= 12);
    for (source, path) in sample(sources) {
        let folder = Folder::with("in.wad", source.bytes());
        let run = folder.drova("build in.wad -o out.wad --reject zero --check").succeeds();
        let (totals, faults) = judge(&folder, "out.wad");
        assert_eq!(faults, serde_json::json!({}), "{path:?}");
        for name in ["wrong_ppm", "wrong_wall_ppm", "mixed_subsectors"] {
            assert_eq!(figure(&totals, name), 0.0, "{path:?}: {name}");
        }

        let built = RawWad::parse(&folder.read("out.wad"));
        assert!(
            built
                .maps()
                .all(|map| !map.lump("BLOCKMAP").is_empty() || run.err.contains("left empty"))
        );
        let authored = |wad: RawWad| {
            wad.without(&BUILT_LUMPS)
                .without(&["VERTEXES"])
                .0
                .into_iter()
                .filter(|lump| !lump.0.starts_with("GL_"))
        };
        assert!(authored(built).eq(authored(source)), "{path:?}");
        folder.drova("build out.wad -o again.wad --threads 1").succeeds();
        assert!(folder.read("out.wad") == folder.read("again.wad"), "{path:?}");
    }
}

#[test]
#[ignore = "needs the corpus and Freedoom"]
fn a_default_build_keeps_each_shipped_reject_and_passes_check_and_info() {
    let tables = |wad: RawWad| wad.0.into_iter().filter(|lump| lump.0 == "REJECT");
    for path in sample([2, 1].map(freedoom).into_iter().chain(corpus("doom", "wad"))) {
        let folder = Folder::with("in.wad", std::fs::read(&path).unwrap());
        let run = folder.drova("build in.wad -o out.wad --check").succeeds();
        assert!(!run.err.contains("reject-"), "{path:?}");
        let [old, new] =
            ["in.wad", "out.wad"].map(|name| tables(RawWad::parse(&folder.read(name))));
        assert!(old.zip(new).all(|(old, new)| old == new), "{path:?}");
        assert_eq!(folder.drova("info out.wad").succeeds().err, "", "{path:?}");
    }
}

#[test]
#[ignore = "needs the judge, Freedoom and ZDBSP"]
fn freedoom_gets_a_smaller_tree_than_from_zdbsp() {
    let folder = Folder::with("in.wad", some_maps().bytes());
    folder.run(Command::new("zdbsp").args(["-R", "-o", "peer.wad", "in.wad"])).succeeds();
    folder.drova("check peer.wad --source in.wad").ends(0, &["slime-trail"]);
    folder.drova("build in.wad -o normal.wad").succeeds();
    folder.drova("build in.wad -o best.wad --effort best").succeeds();
    let [peer, normal, best] =
        ["peer.wad", "normal.wad", "best.wad"].map(|name| judge(&folder, name));
    for (name, ratio) in [("segs", 0.97), ("subsectors", 1.0), ("mean_depth", 1.4)] {
        assert!(figure(&normal.0, name) <= ratio * figure(&peer.0, name), "{name}");
    }
    assert_eq!(best.1, serde_json::json!({}));

    folder.write("whole.wad", stripped(freedoom(2)).bytes());
    folder.drova("build whole.wad -o best.wad --effort best").succeeds();
    let whole = RawWad::parse(&folder.read("best.wad"));
    assert!(whole.maps().map(|map| Engine::load(&map).segs.len()).sum::<usize>() <= 124_261);
}

#[test]
#[ignore = "needs Freedoom"]
fn the_engines_arithmetic_agrees_with_exact_arithmetic_beside_every_seg() {
    let (mut tried, mut wrong) = (0, 0);
    for engine in build(&stripped(freedoom(2))).maps().map(|map| Engine::load(&map)) {
        for seg in &engine.segs {
            let ends = &engine.linedefs[seg[3] as usize];
            let [from, to] = [seg[4], 1 - seg[4]].map(|end| engine.vertex(ends[end as usize]));
            let middle = engine.vertex(seg[0]).midpoint(engine.vertex(seg[1]));
            let point: DVec2 = from
                + (middle - from).project_onto(to - from)
                + (from - to).perp().normalize() / 256.0;
            if let Some(sector) = engine.exact_sector_at(point) {
                assert_eq!(engine.sector_at(point), sector, "{point}");
                wrong += usize::from(sector != engine.sector_of_seg(seg));
                tried += 1;
            }
        }
    }
    // The maps have a few unclosed sectors, where no answer is right.
    assert!(tried > 100_000 && wrong < tried / 2000, "{wrong} of {tried}");
}

#[test]
#[ignore = "needs the judge, Freedoom and both engines"]
fn both_engines_play_freedoom_the_demo_and_a_map_with_no_node() {
    let folder = Folder::new();
    folder.write("freedoom.wad", build(&stripped(freedoom(2))).bytes());
    folder.write("demo.wad", build(&RawWad::parse(&drova::doom::demo_wad())).bytes());
    folder.write("room.wad", build(&Sketch::room(256).wad()).bytes());
    let play = |engine: &str, wad: &str, number: u8| {
        folder
            .run(Command::new(shared("judge/play_doom.sh")).args([
                engine,
                wad,
                &format!("MAP{number:02}"),
            ]))
            .succeeds();
    };
    // The demo shows more separate columns at once than the original engine can clip.
    play("dsda-doom", "demo.wad", 1);
    let maps = sample(1..=32).map(|number| ("freedoom.wad", number));
    for (wad, number) in maps.chain([("room.wad", 1)]) {
        play("dsda-doom", wad, number);
        play("chocolate-doom", wad, number);
    }
}

/// The largest share of pixels on which painter and depth buffer differ, from places above floors.
fn worst_disagreement(scene: &Scene, rng: &mut fastrand::Rng, views: usize) -> f64 {
    let floors: Vec<_> =
        scene.tree.pieces().iter().filter(|piece| piece.plane().normal == DVec3::Z).collect();
    let disagreement = |_| {
        let corners = floors[rng.usize(..floors.len())].corners();
        let middle = corners.iter().sum::<DVec3>() / corners.len() as f64;
        let eye = middle.lerp(corners[0], rng.f64() * 0.9) + DVec3::Z * (8.0 + rng.f64() * 48.0);
        let camera = Camera::new(eye, rng.f64() * 360.0, rng.f64() * 80.0 - 40.0);
        let [painter, depth] = [Method::Painter, Method::Depth].map(|method| {
            let (mut renderer, mut options) =
                (Renderer::new(320, 200).unwrap(), Options::default());
            (options.method, options.no_cull) = (method, true);
            renderer.draw(scene, &camera, &options).unwrap();
            renderer.picture().pixels().to_vec()
        });
        painter.iter().zip(&depth).filter(|(a, b)| a != b).count() as f64 / depth.len() as f64
    };
    (0..views).map(disagreement).fold(0.0, f64::max)
}

#[test]
#[ignore = "needs Freedoom"]
fn the_painter_agrees_with_a_depth_buffer_in_every_freedoom_map() {
    let mut rng = fastrand::Rng::with_seed(8);
    for phase in [1, 2] {
        let wad = Wad::open(Cursor::new(build(&stripped(freedoom(phase))).bytes())).unwrap();
        for name in sample(wad.map_names()) {
            let scene = wad.map(&name).unwrap().scene(&[]).unwrap();
            assert_eq!(scene.tree.validate(1e-6), Ok(()), "{name}");
            let worst = worst_disagreement(&scene, &mut rng, 100);
            println!("{name}: {:.4}%", worst * 100.0);
            assert!(worst <= 0.001, "{name}");
        }
    }
}

#[test]
#[ignore = "needs Freedoom and ZDBSP"]
fn another_builders_nodes_draw_the_same_picture_in_each_format() {
    let folder = Folder::with("in.wad", stripped(freedoom(2)).bytes());
    let picture = |name: &str| {
        let scene = Wad::open(Cursor::new(folder.read(name)))
            .unwrap()
            .map("MAP07")
            .unwrap()
            .scene(&[])
            .unwrap();
        let mut renderer = Renderer::new(320, 200).unwrap();
        renderer.draw(&scene, &Camera::at_start(&scene), &Options::default()).unwrap();
        renderer.picture().pixels().to_vec()
    };
    let ours = picture("in.wad");
    for flags in ["-R", "-R -X", "-R -z", "-R -X -g -x", "-R -z -g -x"] {
        let mut zdbsp = Command::new("zdbsp");
        folder
            .run(zdbsp.args(flags.split(' ')).args(["-m", "MAP07", "-o", "peer.wad", "in.wad"]))
            .succeeds();
        assert!(
            !folder.drova("info peer.wad --map MAP07").succeeds().out.contains("no nodes"),
            "{flags}"
        );
        let different = picture("peer.wad").iter().zip(&ours).filter(|(a, b)| a != b).count();
        assert!(different < ours.len() / 200, "{flags}: {different}");
    }
}
