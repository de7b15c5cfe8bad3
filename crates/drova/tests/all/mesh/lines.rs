//! Hidden-line drawings.

use drova::mesh::Mesh;
use drova::render::{Camera, Drawing, Lens, Options, Style, Up};
use drova::scene::Scene;
use drova::{DVec2, DVec3};

use super::depth_edges::DepthBuffer;
use super::shapes::{block, face, knot, sphere, tile, tilted};
use super::{compile, points, portrait, read};
use crate::program::Folder;

/// A closed stroke ends with its first point.
pub fn strokes(scene: &Scene, camera: &Camera, size: [u32; 2]) -> Vec<Vec<DVec2>> {
    let mut options = Options::default();
    options.style = Style::Lines;
    parse(&Drawing::new(scene, camera, &options, size).unwrap().to_string())
}

fn parse(svg: &str) -> Vec<Vec<DVec2>> {
    let paths = svg.split("d=\"M").skip(1).map(|rest| rest.split('"').next().unwrap());
    let stroke = |path: &str| {
        let mut stroke = points(path.trim_end_matches('Z'));
        stroke.extend(path.ends_with('Z').then(|| stroke[0]));
        stroke
    };
    paths.map(stroke).collect()
}

fn length(strokes: &[Vec<DVec2>]) -> f64 {
    strokes.iter().flat_map(|stroke| stroke.windows(2)).map(|ends| ends[0].distance(ends[1])).sum()
}

/// From straight above, at 50 pixels to the unit.
fn plan(obj: &str) -> Vec<Vec<DVec2>> {
    let mut camera = Camera::new(DVec3::Z * 9.0, 90.0, -90.0);
    camera.lens = Lens::Parallel(8.0);
    strokes(compile(obj).scene(), &camera, [400, 400])
}

#[track_caller]
fn assert_length(strokes: &[Vec<DVec2>], units: f64) {
    assert!(
        (length(strokes) - 50.0 * units).abs() < 0.3,
        "{} in {strokes:?}",
        length(strokes) / 50.0
    );
}

fn square(x: f64, y: f64, z: f64, half: f64) -> String {
    tile(DVec3::new(x, y, z), DVec3::X * half, DVec3::Y * half)
}

/// How a drawing of a mesh agrees with a depth buffer: see [`DepthBuffer::agreement`].
pub fn agreement(mesh: &Mesh, scene: &Scene, camera: &Camera, size: [u32; 2]) -> [f64; 2] {
    DepthBuffer::new(mesh, camera, size).agreement(&strokes(scene, camera, size))
}

#[test]
fn a_cube_from_a_corner_has_nine_edges_and_no_diagonal() {
    let triangles =
        block(DVec3::ZERO, DVec3::AXES).replace("f -4 -3 -2 -1", "f -4 -3 -2\nf -4 -2 -1");
    let mut camera = Camera::new(DVec3::splat(9.0), 0.0, 0.0).facing(DVec3::ZERO);
    camera.lens = Lens::Parallel(8.0);
    let strokes = strokes(compile(&triangles).scene(), &camera, [400, 400]);
    assert_length(&strokes, 9.0 * 2.0 * (2.0_f64 / 3.0).sqrt());
    assert_eq!(strokes.iter().map(|stroke| stroke.len() - 1).sum::<usize>(), 9);
    assert!(strokes.len() <= 3, "{strokes:?}");
}

#[test]
fn edges_that_lie_one_behind_another_are_one_stroke() {
    let tower = [0.0, 2.5].map(|z| block(DVec3::Z * z, DVec3::AXES)).concat();
    // The second leans by the last digit of its file, and the third is there twice.
    let leaning = block(DVec3::ZERO, [DVec3::X, DVec3::Y, DVec3::new(2e-6, 1e-6, 1.0)]);
    for obj in [tower, leaning, square(0.0, 0.0, 0.0, 1.0).repeat(2)] {
        let strokes = plan(&obj);
        assert_eq!(strokes.iter().map(Vec::len).collect::<Vec<_>>(), [5], "{strokes:?}");
        assert_length(&strokes, 8.0);
    }
}

#[test]
fn a_face_that_is_nearly_edge_on_is_one_line_and_not_a_loop() {
    let strokes = plan(&tile(DVec3::ZERO, DVec3::X, DVec3::new(0.0, 4e-4, 1.0)));
    assert_length(&strokes, 2.0);
}

#[test]
fn a_flat_floor_shows_neither_t_junctions_nor_overlaps_nor_cracks_of_rounding() {
    let tiles = [(-1.0, 0.0, 1.0), (0.500_02, 0.5, 0.5), (0.5, -0.5, 0.5), (0.0, 0.2, 0.3)];
    let strokes = plan(&tiles.map(|(x, y, half)| square(x, y, 0.0, half)).concat());
    assert_length(&strokes, 10.0);
    assert_eq!(strokes.len(), 1);
}

#[test]
fn an_edge_stops_where_it_passes_behind_even_glass() {
    let obj = square(0.0, 0.0, 0.0, 1.0) + "usemtl glass\n" + &square(1.0, 1.0, 1.0, 1.0);
    assert_length(&plan(&obj), 8.0 + 6.0);
}

#[test]
fn surfaces_that_pass_through_each_other_meet_in_a_line() {
    let blade = tile(DVec3::ZERO, DVec3::X + DVec3::Z, DVec3::Y * 0.5);
    assert_length(&plan(&(square(0.0, 0.0, 0.0, 2.0) + &blade)), 16.0 + 4.0);
}

#[test]
fn slivers_that_rounding_makes_are_no_lines() {
    let floor = square(0.0, 0.0, 0.0, 2.0);
    let poking = tile(DVec3::splat(-1.0).with_y(0.0) + 2e-5, DVec3::X + DVec3::Z, DVec3::Y);
    let needle = face([[-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [0.0, 1e-5, 1.0]]);
    for sliver in [poking, needle] {
        assert_length(&plan(&(floor.clone() + &sliver)), 16.0);
    }
}

#[test]
fn a_surface_made_of_slivers_still_hides_what_is_behind_it() {
    let strip = |at| tile(DVec3::new(f64::from(at) * 2e-4, 0.0, 1.0), DVec3::X * 1e-4, DVec3::Y);
    let shutter: String = (0..500).map(strip).collect();
    let strokes = plan(&(shutter + &square(0.05, 0.0, 0.0, 0.04)));
    assert!((length(&strokes) - 50.0 * 4.2).abs() < 1.0, "{strokes:?}");
}

#[test]
fn the_edge_of_the_picture_is_no_line() {
    assert_length(&plan(&square(4.0, 0.0, 0.0, 1.0)), 4.0);
}

#[test]
fn a_ball_is_one_loop() {
    let model = compile(&sphere(24, |at| at));
    let camera = portrait(model.scene(), 20.0, 30.0, Lens::Perspective(45.0));
    let [outline] = &strokes(model.scene(), &camera, super::SIZE)[..] else { panic!() };
    assert_eq!(outline.first(), outline.last());
}

#[test]
fn a_fold_is_a_line_if_it_is_sharper_than_the_crease() {
    let slope = |x: f64| face([[0.0, -x, 0.0], [x, -x, -0.2], [x, x, -0.2], [0.0, x, 0.0]]);
    let folder = Folder::with("roof.obj", slope(1.0) + &slope(-1.0));
    let drawn = |flags: &str| {
        let command =
            "render roof.obj -o a.svg --style lines --parallel --look 90,0 --size 200x200";
        folder.drova(&format!("{command} {flags}")).succeeds();
        let svg = String::from_utf8(folder.read("a.svg")).unwrap();
        assert!(!svg.contains("<polygon") && !svg.contains("<rect"));
        (length(&parse(&svg)) / 180.0).round()
    };
    // The roof bends by 22.6 degrees.
    assert_eq!(["", "--crease 23", "--crease 22"].map(drawn), [4.0, 4.0, 5.0]);
    folder.drova("render roof.obj -o a.svg --style lines --crease 0").ends(2, &["1 to 180"]);
    folder.drova("render roof.obj -o a.svg --crease 9").ends(2, &["--style lines"]);
    folder.drova("render roof.obj -o a.png --style lines").ends(2, &[".svg"]);
}

#[test]
fn drawings_agree_with_a_depth_buffer() {
    let blocks = block(DVec3::ZERO, tilted()) + &block(DVec3::ONE, DVec3::AXES);
    let mut rng = fastrand::Rng::with_seed(2);
    for obj in [knot([2.0, 3.0], 120, 12), blocks + &sphere(12, |at| at * 1.2 - 0.5)] {
        let (mesh, model) = (read(&obj), compile(&obj));
        for lens in [Lens::Perspective(60.0), Lens::Parallel(1.0)] {
            let mut camera = Camera::new(DVec3::ZERO, rng.f64() * 360.0, rng.f64() * 120.0 - 60.0);
            (camera.lens, camera.up) = (lens, Up::Y);
            let camera = camera.framing(model.scene(), [480, 360]);
            let shares = agreement(&mesh, model.scene(), &camera, [480, 360]);
            assert!(shares.iter().all(|&share| share > 0.995), "{shares:?}");
        }
    }
}

#[test]
fn any_number_of_threads_draws_the_same() {
    let folder = Folder::with("in.obj", knot([2.0, 3.0], 120, 12));
    for style in ["lines", "shaded"] {
        let [one, three] = [1, 3].map(|threads| {
            folder
                .drova(&format!("render in.obj -o a.svg --style {style} --threads {threads}"))
                .succeeds();
            folder.read("a.svg")
        });
        assert!(one == three && one.len() > 2000);
    }
}
