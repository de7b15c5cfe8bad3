//! Writes pages, and has the tests in `crates/explain/page/test` drive them in each browser.

use std::io::Cursor;
use std::process::Command;

use drova::doom::{Wad, demo_wad};
use drova::explain::{Explanation, Usage};
use drova::mesh::Model;
use drova::quake::Level;
use drova::render::{Camera, Up};
use drova::scene::{InSight, Scene};
use drova::{Criterion, DVec3, Diagnostic, Limit, Order, View};
use serde_json::{Value, json};

use super::{MARKUP, corridor, storeys};
use crate::doom::{self, Sketch};
use crate::program::{Folder, shared};
use crate::quake::leaks::slit;
use crate::quake::sketch::with_world;
use crate::quake::vis::with_slivers;
use crate::worked_examples::column;

const MAX_PAGE_BYTES: usize = 10_000_000;

/// A cube with a triangle through it.
const MESH: &str = "v 0 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 0 0 4\nv 4 0 4\nv 4 4 4\nv 0 4 4
v -2 1 2\nv 7 2 -1\nv 3 6 7
f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\nf 9 10 11\n";

fn drive(folder: &Folder, tests: &str, browser: &str) {
    let path = format!("{}/../explain/page/test/{tests}.test.js", env!("CARGO_MANIFEST_DIR"));
    folder.run(Command::new("node").arg(path).env("DROVA_BROWSER", browser)).succeeds();
}

/// The places of the pieces that the library draws, for a window of 16 by 9.
fn drawing_order(scene: &Scene, camera: &Camera, width: f64) -> Vec<usize> {
    let ahead = camera.ahead();
    let right = ahead.cross(camera.upwards()).normalize() * (width / 2.0).to_radians().tan();
    let up = right.cross(ahead) * 9.0 / 16.0;
    let corners = [up - right, up + right, right - up, -right - up];
    let view = View::frustum(camera.eye, corners.map(|corner| ahead + corner));
    let (mut walk, mut sight) = (scene.tree.walk(&view, Order::BackToFront), InSight::default());
    let sees_all =
        !scene.sets.as_ref().is_some_and(|sets| sets.look(&scene.tree, camera.eye, &mut sight));
    let places =
        std::iter::from_fn(|| walk.next_place(|child| sees_all || sight.has_subtree(child)));
    places.filter(|&place| sees_all || sight.has_piece(place)).collect()
}

/// Writes a level's page, and says what it must draw from random eyes in front of its pieces.
fn page_with_views(folder: &Folder, level: &str, count: usize) -> Value {
    let bytes = folder.read(level);
    let (scene, up) = match level.rsplit_once('.').unwrap().1 {
        "wad" => {
            (Wad::open(Cursor::new(bytes)).unwrap().map_at(0).unwrap().scene(&[]).unwrap(), Up::Z)
        }
        "bsp" => (
            Level::read(&bytes).unwrap().without_models().scene(&Default::default()).unwrap(),
            Up::Z,
        ),
        _ => (Model::read(&bytes).unwrap().into_scene(), Up::Y),
    };
    let mut rng = fastrand::Rng::with_seed(8);
    let views = std::iter::repeat_with(|| {
        let piece = rng.choice(scene.tree.pieces()).unwrap();
        let middle = piece.corners().iter().sum::<DVec3>() / piece.corners().len() as f64;
        let eye = middle + piece.plane().normal.normalize() * 6.0 + rng.f64();
        let mut camera = Camera::new(eye, rng.f64() * 360.0, rng.f64() * 80.0 - 40.0);
        camera.up = up;
        let width = 40.0 + rng.f64() * 120.0;
        let dials = json!({
            "x": eye.x, "y": eye.y, "z": eye.z,
            "yaw": camera.yaw, "pitch": camera.pitch, "width": width,
        });
        let order = drawing_order(&scene, &camera, width);
        (!order.is_empty()).then(|| json!({ "dials": dials, "order": order }))
    });
    let page = format!("{level}.html");
    folder.drova(&format!("explain {level} -o {page}")).succeeds();
    assert!(folder.read(&page).len() < MAX_PAGE_BYTES);
    json!({ "page": page, "views": views.flatten().take(count).collect::<Vec<_>>() })
}

/// A map with slanted lines, many of which have no wall; and what its SEGS lump says was split.
fn write_islands(folder: &Folder) {
    let sketch = Sketch::islands(&mut fastrand::Rng::with_seed(3), 3);
    let mut wad = doom::build(&sketch.wad());
    let mut words = |lump| -> Vec<_> {
        wad.lump_mut(lump).as_chunks().0.iter().map(|&word| i16::from_le_bytes(word)).collect()
    };
    let (vertices, segs) = (words("VERTEXES"), words("SEGS"));
    let split = sketch.lines.iter().enumerate().filter_map(|(linedef, &(_, [_, behind]))| {
        let own = segs.chunks(6).filter(|seg| seg[3] as usize == linedef);
        let ends = own.map(|seg| [0, 1].map(|end| &vertices[2 * seg[end] as usize..][..2]));
        let (segs, is_solid) = (Vec::from_iter(ends), behind == doom::sketch::NONE);
        (segs.len() > if is_solid { 1 } else { 2 })
            .then(|| json!({ "linedef": linedef, "isSolid": is_solid, "segs": segs }))
    });
    folder.write("split.json", Value::from_iter(split).to_string());
    folder.write("islands.wad", wad.bytes());
    folder.drova("explain islands.wad -o islands.html").succeeds();
}

/// A map with too many visplanes in view around its middle; and the worst views that `info` finds.
fn write_overflow(folder: &Folder) {
    folder.write("rings.wad", doom::overflow::rings(70).read("in.wad"));
    let report = folder.json("info rings.wad --target vanilla");
    folder.write("views.json", report["levels"][0]["worst_views"].to_string());
    folder.drova("explain rings.wad --target vanilla -o rings.html").ends(0, &["vanilla-overflow"]);
}

/// The corridor with no PVS, and with one that no leaf has a row of.
fn write_corridors_without_sets(folder: &Folder) {
    const LEAVES: usize = 10;
    folder.drova("build corridor.map --vis none -o unvised.bsp").succeeds();
    let mut level = folder.read("corridor.bsp");
    let [start, size] =
        [1, 2].map(|word| u32::from_le_bytes(level.as_chunks().0[2 * LEAVES + word]) as usize);
    level[start..][..size].chunks_mut(28).for_each(|leaf| leaf[4..8].fill(0xFF));
    folder.write("setless.bsp", level);
    for name in ["unvised", "setless"] {
        folder.drova(&format!("explain {name}.bsp -o {name}.html")).succeeds();
    }
}

/// The file name, a texture and the class of the entity that leaks all reach a message.
fn write_leak(folder: &Folder) {
    std::fs::create_dir(folder.path("<")).unwrap();
    let leaking = with_world(&slit(0.5), &[("wad", "/home/the author/mine.wad")]);
    let leaking =
        leaking.replace("info_player_start", "</script><img>").replace("brick", "</script>");
    folder.write("</script><img>.map", leaking);
    folder.drova("explain </script><img>.map -o leak.html").succeeds();
}

fn write_column(folder: &Folder) {
    let tree = column::build(|search| search.criteria = vec![Criterion::InputOrder]);
    let scene = Scene::new(tree, Vec::new());
    let mut column = Explanation::new(MARKUP, &scene);
    column.kind = MARKUP.into();
    column.diagnostics =
        vec![Diagnostic::warning(MARKUP, MARKUP).in_file(MARKUP).at([2.0, 9.0, 0.0])];
    let users =
        [([10.5, 2.5, 0.0], 3.0), ([2.5, 2.5, 0.0], 1.0)].map(|(at, uses)| (at.into(), uses));
    column.limits = vec![Usage::new(MARKUP, Limit::new(MARKUP, 4, 3), users.into())];
    folder.write("column.html", column.page().unwrap());
    folder.write("column.svg", column.figure(&Default::default()));
    folder.write("markup.json", json!(MARKUP).to_string());
}

fn small_pages() -> Folder {
    let folder = Folder::with("garden.wad", demo_wad());
    folder.write("corridor.map", corridor(true));
    folder.write("cube.obj", MESH);
    folder.drova("build cube.obj").succeeds();
    folder.write("survey.json", folder.json("build corridor.map")["faces_in_view"].to_string());
    let levels = ["garden.wad", "corridor.bsp", "cube.drova"];
    folder
        .write("orders.json", json!(levels.map(|at| page_with_views(&folder, at, 3))).to_string());

    folder.write("storeys.map", storeys());
    folder.write("costs.json", folder.json("build storeys.map")["costliest_lights"].to_string());
    folder.drova("explain storeys.map -o storeys.html").succeeds();
    folder.write("slivers.map", with_slivers());
    folder.write("slivers.json", folder.json("build slivers.map")["faces_in_view"].to_string());
    folder.drova("explain slivers.bsp -o slivers.html").succeeds();
    for write in
        [write_islands, write_overflow, write_corridors_without_sets, write_leak, write_column]
    {
        write(&folder);
    }
    folder
}

#[test]
#[ignore = "needs Chromium, and `npm ci` in crates/explain/page"]
fn the_page_answers_each_interaction_in_chromium() {
    drive(&small_pages(), "small", "chromium");
}

#[test]
#[ignore = "needs Firefox, and `npm ci` in crates/explain/page"]
fn the_page_answers_each_interaction_in_firefox() {
    drive(&small_pages(), "small", "firefox");
}

#[test]
#[ignore = "needs the corpus, both browsers, and `npm ci` in crates/explain/page"]
fn large_levels_have_small_pages_that_draw_in_the_librarys_order() {
    let copy = |name| std::fs::read(shared(name)).unwrap();
    let folder = Folder::with("attic.wad", copy("corpus/doom/attic-map29.wad"));
    folder.write("lq.map", copy("corpus/quake/librequake/lq_e1m5.map"));
    folder.drova("build lq.map").succeeds();
    let pages = ["attic.wad", "lq.bsp"].map(|level| page_with_views(&folder, level, 1));
    folder.write("orders.json", json!(pages).to_string());
    for browser in ["chromium", "firefox"] {
        drive(&folder, "order", browser);
    }
}
