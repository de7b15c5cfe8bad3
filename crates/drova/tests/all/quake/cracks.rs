//! Gaps that are too narrow to be leaks are shut.

use drova::DVec3;
use drova::quake::Contents;

use super::leaks::slit;
use super::sketch::{block, entity, player, slab, walls};
use super::{compile, contents};
use crate::program::Folder;

/// A room whose far wall has a square hole with a corner at y = z = 0.
fn pierced(width: f64) -> String {
    let parts = [
        ([-272.0, -272.0], [0.0, 272.0]),
        ([width, -272.0], [272.0, 272.0]),
        ([0.0, -272.0], [width, 0.0]),
        ([0.0, width], [width, 272.0]),
    ];
    let parts = parts.map(|([y, z], [far, top])| block([256.0, y, z], [272.0, far, top], "a"));
    entity("worldspawn", &(parts.concat() + &walls(DVec3::ZERO)[1..].concat()))
        + &player(DVec3::splat(-180.0))
}

/// A room of walls that meet only along their edges.
fn box_of_panels() -> String {
    let panel = |out: DVec3| {
        let half = DVec3::AXES.map(|axis| axis * (256.0 - 248.0 * axis.dot(out).abs()));
        slab(out * 264.0, half, "brick")
    };
    let panels: String =
        DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(panel).collect();
    entity("worldspawn", &panels)
}

/// The brushes of a map, turned about two axes, moved and saved with so many decimals.
fn turned(map: &str, angle: f64, decimals: usize) -> String {
    let turn = |point: DVec3| point.rotate_z(angle).rotate_x(angle * 0.37) + 1234.5;
    let side = |line: &str| {
        let mut parts: Vec<_> = line.split(')').map(str::to_owned).collect();
        for part in parts.iter_mut().rev().skip(1) {
            let numbers = part.split_whitespace().skip(1).map(|number| number.parse().unwrap());
            let point = turn(DVec3::from_slice(&numbers.collect::<Vec<_>>()));
            let [x, y, z] = point.as_vec3().to_array();
            *part = format!(" ( {x:.decimals$} {y:.decimals$} {z:.decimals$} ");
        }
        parts.join(")") + "\n"
    };
    let brushes = map.lines().take_while(|line| !line.contains("info_player")).map(side);
    let brushes: String = brushes.collect();
    brushes.trim_end_matches(['{', '\n']).to_owned() + "\n" + &player(turn(DVec3::splat(-180.0)))
}

#[test]
fn a_map_that_is_turned_and_rounded_stays_sealed_and_a_hole_of_one_unit_is_still_found() {
    for (angle, decimals) in [(0.3, 2), (1.1, 2), (2.6, 3), (4.0, 9)] {
        for map in [box_of_panels(), slit(0.0)] {
            let compiled = compile(turned(&map, angle, decimals));
            assert!(compiled.portals.is_ok(), "{angle}: {:?}", compiled.portals);
            let is_warned = compiled.warnings.iter().any(|it| it.code == "sealed-gap");
            assert!(decimals == 2 || !is_warned, "{angle}: {:?}", compiled.warnings);
            let found = [0, 1, 2].map(|hull| contents(&compiled, hull, [1934.5, 1234.5, 1234.5]));
            assert_eq!(found, [Contents::Solid; 3]);
        }
        for map in [slit(1.0), pierced(1.0)] {
            let gap = compile(turned(&map, angle, decimals)).portals.unwrap_err().gap.unwrap();
            assert!((gap.width - 1.0).abs() < 0.1, "{angle}: {gap:?}");
        }
    }
}

#[test]
fn a_crack_under_a_wall_is_shut_with_a_warning_and_the_floor_and_the_water_stay() {
    let lifted = block([256.0, -256.0, -255.9], [272.0, 256.0, 256.0], "a");
    let water = block([0.0, -256.0, -256.0], [272.0, 256.0, -200.0], "*water");
    let world = lifted + &walls(DVec3::ZERO)[1..].concat() + &water;
    let compiled = compile(entity("worldspawn", &world) + &player(DVec3::ZERO));
    let shut: Vec<_> = compiled.warnings.iter().filter(|it| it.code == "sealed-gap").collect();
    assert!(compiled.portals.is_ok() && shut.len() == 1, "{shut:?}");
    assert!(shut[0].message.contains("lines 3 and 43 leave a gap 0.1 units"), "{shut:?}");
    assert!(matches!(shut[0].position, Some([256.0..=272.0, _, -256.0..=-255.9])), "{shut:?}");
    assert_eq!(
        [-99.0, 99.0, 264.0, 280.0].map(|x| contents(&compiled, 0, [x, 0.0, -255.95])),
        [Contents::Empty, Contents::Water, Contents::Water, Contents::Solid]
    );
}

#[test]
fn seal_sets_the_widest_gap_that_is_shut() {
    let cases = [
        (pierced(0.15), "", true),
        (pierced(0.15), "--seal 0", false),
        (pierced(0.3), "", false),
        (slit(0.005), "--seal 0", true),
        (slit(4.0), "--seal 4", true),
        (slit(4.5), "--seal 4", false),
    ];
    for (map, flags, is_sealed) in cases {
        let folder = Folder::with("a.map", map);
        let run = folder.drova(&format!("build a.map --check {flags}"));
        assert_eq!(run.status == 0, is_sealed, "{flags}: {}", run.err);
        assert_eq!(run.err.contains("[leak]"), !is_sealed, "{flags}: {}", run.err);
    }
    Folder::with("a.map", slit(0.0)).drova("build a.map --seal 9").ends(2, &["from 0 to 8"]);
}

#[test]
fn vis_takes_a_level_with_a_wide_gap_shut_and_check_must_be_told_of_it() {
    let folder = Folder::with("a.map", slit(4.0));
    folder.drova("build a.map --seal 4").ends(0, &["warning[sealed-gap]", "4 units wide"]);
    folder.drova("vis a.bsp").succeeds();
    folder.drova("vis a.bsp --liquids clear").succeeds();
    folder.drova("check a.bsp --source a.map --seal 4").succeeds();
    folder.drova("check a.bsp --source a.map").ends(1, &["invisible-wall"]);
}
