//! Shaded SVG pictures.

use drova::render::{Camera, Drawing, Lens, Method, Options};
use drova::scene::Scene;
use drova::{Bounds, DVec2, DVec3};

use super::shapes::{block, face, knot, sphere, tile, tilted};
use super::{SIZE, compile, draw, points, portrait, textures};

struct Face {
    outline: Vec<DVec2>,
    colour: u32,
    opacity: f64,
}

fn svg(scene: &Scene, camera: &Camera, size: [u32; 2]) -> String {
    Drawing::new(scene, camera, &Options::default(), size).unwrap().to_string()
}

fn faces(svg: &str) -> Vec<Face> {
    let face = |line: &str| {
        let values: Vec<_> = line.split('"').skip(1).step_by(2).collect();
        let colour = u32::from_str_radix(&values[1][1..], 16).unwrap();
        Face {
            outline: points(values[0]),
            colour,
            opacity: values.get(2).map_or(1.0, |own| own.parse().unwrap()),
        }
    };
    svg.lines().filter(|line| line.starts_with("<polygon")).map(face).collect()
}

/// From straight above, at 100 pixels to the unit.
fn plan(scene: &Scene) -> String {
    let mut camera = Camera::new(DVec3::Z * 5.0, 90.0, -90.0);
    camera.lens = Lens::Parallel(4.0);
    svg(scene, &camera, [400, 400])
}

fn square(material: &str, x: f64, z: f64, half: f64) -> String {
    format!("usemtl {material}\n{}", tile(DVec3::new(x, 0.0, z), DVec3::X * half, DVec3::Y * half))
}

/// Which of red, green and blue are bright in each face of a plan, as a bit each.
fn hues(scene: &Scene) -> Vec<u32> {
    faces(&plan(scene)).iter().map(|face| face.colour >> 7 & 0x01_0101).collect()
}

const RED: u32 = 0x01_0000;
const GREEN: u32 = 0x00_0100;
const BLUE: u32 = 0x00_0001;

/// How many faces an opaque scene's SVG has, and the share of its pixels that a depth buffer
/// colours otherwise, but for those whose middles are within the file's rounding of an edge.
pub fn against_depth_buffer(scene: &Scene, camera: &Camera) -> (usize, f64) {
    let (faces, wanted) = (faces(&svg(scene, camera, SIZE)), draw(scene, camera, Method::Depth));
    let mut pixels = wanted.clone();
    let mut is_painted = vec![false; wanted.len()];
    for Face { outline, colour, .. } in &faces {
        let Bounds { min, max } = Bounds::around(outline.iter().copied());
        for (x, y) in (min.y as u32..SIZE[1].min(max.y as u32 + 1))
            .flat_map(|y| (min.x as u32..SIZE[0].min(max.x as u32 + 1)).map(move |x| (x, y)))
        {
            let (at, middle) = ((y * SIZE[0] + x) as usize, DVec2::new(x.into(), y.into()) + 0.5);
            let edges = outline.iter().zip(outline.iter().cycle().skip(1)).filter(|(a, b)| a != b);
            let heights = edges.map(|(a, b)| (b - a).normalize().perp_dot(middle - a));
            let (low, high) =
                heights.fold((f64::MAX, f64::MIN), |all, own| (own.min(all.0), own.max(all.1)));
            // How far inside it is, whichever way round the outline runs.
            let depth = low.max(-high);
            if depth > -0.02 {
                (pixels[at], is_painted[at]) =
                    (if depth > 0.02 { *colour } else { wanted[at] }, true);
            }
        }
    }
    // The first pixel of each row is backdrop.
    let shown =
        |at: usize| if is_painted[at] { pixels[at] } else { wanted[at - at % SIZE[0] as usize] };
    let wrong = (0..wanted.len()).filter(|&at| shown(at) != wanted[at]).count();
    (faces.len(), wrong as f64 / wanted.len() as f64)
}

#[test]
fn a_polygon_is_left_out_if_others_hide_it_between_them() {
    let roof = square("red", -1.0, 1.0, 1.0) + &square("red", 1.0, 1.0, 1.0);
    assert_eq!(hues(compile(&(roof + &square("blue", 0.0, 0.0, 1.0))).scene()), [RED; 2]);
}

#[test]
fn a_polygon_stays_if_it_shows_through_glass_or_a_slit_narrower_than_a_pixel() {
    let floor = square("blue", 0.0, 0.0, 0.5);
    let slit = square("red", -1.0, 1.0, 1.0) + &square("red", 1.000_01, 1.0, 1.0);
    assert_eq!(hues(compile(&(slit + &floor)).scene()), [BLUE, RED, RED]);
    let window = square("glass", 0.0, 1.0, 1.0) + &floor;
    assert_eq!(hues(compile(&window).scene()), [BLUE, RED | GREEN | BLUE]);
}

#[test]
fn a_polygon_stays_if_only_its_middle_shows() {
    let bar = |centre, half: DVec2| tile(centre, DVec3::X * half.x, DVec3::Y * half.y);
    let frame = [-0.6, 0.6].map(|shift| {
        bar(DVec3::new(shift, 0.0, 1.0), DVec2::new(0.4, 1.0))
            + &bar(DVec3::new(0.0, shift, 1.0), DVec2::new(1.0, 0.4))
    });
    let obj = frame.concat() + &square("green", 0.0, 0.0, 0.5) + &square("blue", 0.0, -1.0, 0.5);
    assert_eq!(hues(compile(&obj).scene())[0], GREEN);
}

#[test]
fn a_cut_polygon_is_whole_again_and_only_original_edges_are_stroked() {
    let blade = tile(DVec3::ZERO, DVec3::X + DVec3::Z, DVec3::Y * 0.5);
    let model = compile(&(tile(DVec3::ZERO, DVec3::X, DVec3::Y) + &blade));
    let svg = plan(model.scene());
    assert_eq!((model.scene().tree.pieces().len(), faces(&svg).len()), (3, 2));
    let paths = svg.lines().filter_map(|line| line.strip_prefix("<path d=\"M")?.split('"').next());
    let edges = paths.flat_map(|path| path.split('M')).map(points);
    assert_eq!(edges.map(|ends| ends[0].distance(ends[1])).sum::<f64>(), 800.0 + 300.0);
}

#[test]
fn a_concave_polygon_is_not_filled_out() {
    let bent =
        [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]].map(|[x, y]| [x, y, 0].map(f64::from));
    let area = |Face { outline, .. }: &Face| {
        outline
            .windows(2)
            .map(|edge| (edge[0] - outline[0]).perp_dot(edge[1] - outline[0]))
            .sum::<f64>()
    };
    let faces = faces(&plan(compile(&face(bent)).scene()));
    assert_eq!(faces.iter().map(area).sum::<f64>().abs() / 2.0, 3.0 * 100.0 * 100.0);
}

#[test]
fn the_picture_is_that_of_a_depth_buffer_in_fewer_faces() {
    let blocks = block(DVec3::ZERO, tilted()) + &block(DVec3::ONE, DVec3::AXES);
    for obj in [knot([2.0, 3.0], 120, 12), blocks + &sphere(12, |at| at * 1.2 - 0.5)] {
        let scene = compile(&obj).into_scene();
        for (yaw, lens) in [(20.0, Lens::Perspective(60.0)), (250.0, Lens::Parallel(1.0))] {
            let (faces, wrong) = against_depth_buffer(&scene, &portrait(&scene, yaw, -25.0, lens));
            assert!(wrong == 0.0 && faces < obj.matches('f').count() / 2 + 20, "{faces} {wrong}");
        }
    }
}

#[test]
fn a_textured_face_takes_the_colour_of_its_own_part_of_the_texture() {
    let corner = |uvs: &str| {
        let model = textures::tiled(&format!("{uvs}\nf 1/5 2/6 3/7\n"));
        hues(model.scene())
    };
    assert_eq!(corner("vt 0 0.5\nvt 0.5 0.5\nvt 0.5 1"), [RED]);
    assert_eq!(corner("vt 3.6 0.6\nvt 3.9 0.6\nvt 3.9 0.9"), [GREEN]);
    assert_eq!(corner(&"vt 0.25 0.25\n".repeat(3)), [BLUE]);
}

#[test]
fn a_face_is_as_opaque_as_its_own_part_of_the_texture() {
    let opacities = |faces_of_square: &str| {
        let model = textures::obj(faces_of_square, "art/my tiles.png", &textures::quarters(0));
        faces(&plan(model.scene())).iter().map(|face| face.opacity).collect::<Vec<_>>()
    };
    assert!((opacities("f 1/1 2/2 3/3 4/4")[0] - 0.75).abs() < 0.03);
    assert_eq!(opacities("vt 0.25 0.25\nf 1/5 2/5 3/5\nvt 0.75 0.25\nf 1/6 3/6 4/6"), [1.0]);
}
