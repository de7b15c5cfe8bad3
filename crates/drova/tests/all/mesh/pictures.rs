//! Framing and blending.

use drova::DVec3;
use drova::render::{Camera, Lens, Method};

use super::shapes::{block, sphere, tile};
use super::{SIZE, compile, draw, portrait};
use crate::program::Folder;

#[test]
fn a_framed_mesh_nearly_fills_the_picture_and_touches_no_edge() {
    let model =
        compile(&format!("usemtl red\n{}", sphere(8, |at| at * DVec3::new(9.0, 1.0, 3.0) + 50.0)));
    for (yaw, lens) in [
        (0.0, Lens::Perspective(45.0)),
        (70.0, Lens::Perspective(120.0)),
        (200.0, Lens::Parallel(1.0)),
    ] {
        let pixels =
            draw(model.scene(), &portrait(model.scene(), yaw, -40.0, lens), Method::Painter);
        let red = (0..)
            .zip(pixels)
            .filter(|(_, pixel)| pixel & 0xFFFF == 0)
            .map(|(at, _): (u32, _)| [at % SIZE[0], at / SIZE[0]]);
        let margins = red.flat_map(|at| {
            [0, 1].map(|axis| {
                f64::from(at[axis].min(SIZE[axis] - 1 - at[axis])) / f64::from(SIZE[axis])
            })
        });
        assert!((0.04..0.07).contains(&margins.fold(1.0, f64::min)), "{lens:?}");
    }
}

#[test]
fn glass_is_blended_over_what_is_behind_it_and_hidden_by_what_is_before() {
    let pane = |name, z| format!("usemtl {name}\n{}", tile(DVec3::Z * z, DVec3::X, DVec3::Y));
    let middle = |panes: &[String]| {
        let pixels = draw(
            compile(&panes.concat()).scene(),
            &Camera::new(DVec3::Z * 5.0, 0.0, -90.0),
            Method::Painter,
        );
        pixels[(SIZE[0] * (SIZE[1] + 1) / 2) as usize].to_be_bytes()
    };
    let [_, red, ..] = middle(&[pane("red", 0.0)]);
    assert_eq!(middle(&[pane("glass", 1.0), pane("red", 0.0)]), [0, red, red / 2, red / 2]);
    assert_eq!(middle(&[pane("red", 1.0), pane("glass", 0.0)]), [0, red, 0, 0]);
}

#[test]
fn back_faces_are_drawn_when_asked_for() {
    let folder = Folder::with("in.obj", block(DVec3::ZERO, DVec3::AXES));
    let drawn = |flags| {
        folder.json(&format!("render in.obj -o a.png --size 9x9 --method painter {flags}"))["polygons_drawn"].take()
    };
    assert_eq!(
        ["", "--back-faces", "--parallel --look 0,0", "--eye 0,0,9"].map(drawn),
        [3.0, 6.0, 1.0, 1.0]
    );
}

#[test]
fn a_flat_mesh_is_shown_from_its_front_and_a_blank_picture_gets_a_warning() {
    let folder = Folder::with("in.obj", tile(DVec3::ZERO, DVec3::Y, DVec3::X));
    assert_eq!(folder.json("render in.obj -o a.png --size 9x9")["polygons_drawn"], 1.0);
    folder.drova("render in.obj -o a.png --size 9x9 --look 90,0").ends(0, &["--back-faces"]);
}
