//! Visible sets.

use std::collections::HashSet;

use drova::DVec3;

use super::hard_cases::wad;
use super::rays::Raw;
use super::sketch::{block, entity, room, slab};
use super::{holds, lump};
use crate::program::Folder;

const NEAR: [f64; 3] = [-200.0, -200.0, 0.0];
const FAR: [f64; 3] = [200.0, -200.0, 0.0];
const SLIVERS: DVec3 = DVec3::new(-60.0, 0.0, 0.0);

/// The side of a cube whose portals are too small to be listed.
const SPECK: f64 = 0.02;

/// Three walls with gaps at alternate ends, so that `NEAR` cannot see `FAR`.
fn zigzag(more: &str) -> String {
    let wall =
        |x: f64, y: f64| block([x, y - 256.0, -256.0], [x + 16.0, y + 256.0, 256.0], "brick");
    room(&(wall(-128.0, -64.0) + &wall(0.0, 64.0) + &wall(128.0, -64.0) + more))
}

/// A hint that leaves a leaf of its own size.
fn speck(corner: DVec3) -> String {
    block(corner.into(), (corner + SPECK).into(), "hint")
}

/// It has upright slivers at `SLIVERS`, which see more than any other leaf.
pub fn with_slivers() -> String {
    zigzag(&speck(SLIVERS))
}

fn build(map: String) -> Vec<u8> {
    let folder = Folder::with("m.map", map);
    folder.drova("build m.map").succeeds();
    folder.read("m.bsp")
}

fn pool(texture: &str) -> String {
    block([-256.0; 3], [-128.0, 256.0, -100.0], texture)
}

#[test]
fn what_is_round_corners_is_hidden_unless_vis_is_off() {
    let folder = Folder::with("m.map", zigzag(""));
    for mode in ["full", "fast"] {
        let report = folder.json(&format!("build m.map --vis {mode}"));
        let bytes = folder.read("m.bsp");
        assert!(!Raw(&bytes).sees(NEAR, FAR) && Raw(&bytes).sees(NEAR, [-200.0, 250.0, 0.0]));
        assert!(
            report["faces_in_view"]["worst"].as_f64() > report["faces_in_view"]["mean"].as_f64()
        );
    }
    folder.drova("build m.map --vis none").succeeds();
    assert!(lump(&folder.read("m.bsp"), 4).is_empty());
}

#[test]
fn no_ray_among_random_slabs_and_hairline_leaves_joins_a_hidden_pair() {
    for seed in 0..4 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut spread =
            |reach: f64| DVec3::from([(); 3].map(|()| (rng.f64() * 2.0 - 1.0) * reach));
        let mut brushes = String::new();
        for _ in 0..8 {
            let (centre, out) = (spread(120.0) + 50.0, spread(1.0).normalize());
            let (u, v) = out.any_orthonormal_pair();
            brushes += &slab(centre, [out * 8.0, u * 90.0, v * 90.0], "brick");
        }
        let hint = |z: f64| block([-256.0, -256.0, z], [256.0, 256.0, z + 0.004], "hint");
        let bytes = build(zigzag(&(brushes + &hint(10.0) + &hint(10.008))));
        assert_eq!(Raw(&bytes).missing_pairs(30_000), [[0; 2]; 0], "seed {seed}");
    }
}

#[test]
fn a_leaf_too_small_for_portals_sees_what_those_around_it_see() {
    let (corner, gap) = (DVec3::new(-200.0, 200.0, 0.0), DVec3::new(-100.0, 220.0, 0.0));
    // In the larger block, the middle one has only others like it around.
    for side in [1_u32, 7] {
        let place = |at: u32| [at, at / side, at / side / side].map(|it| f64::from(it % side));
        let specks = (0..side.pow(3)).map(|at| speck(corner + DVec3::from(place(at)) * SPECK));
        let folder = Folder::with("m.map", zigzag(&specks.collect::<String>()));
        let eye = corner + SPECK * f64::from(side) / 2.0;
        for line in ["build m.map", "build m.map --vis fast", "vis m.bsp"] {
            folder.drova(line).succeeds();
            let bytes = folder.read("m.bsp");
            let level = Raw(&bytes);
            assert_ne!(level.leaf_at(eye), level.leaf_at(eye + SPECK));
            for place in [NEAR.into(), gap] {
                assert!(level.sees(eye, place) && level.sees(place, eye), "{side}: {line}");
            }
            assert!(!level.sees(eye, FAR), "{side}: {line}");
        }
    }
}

#[test]
fn a_sliver_of_a_leaf_is_not_the_worst_place() {
    let report = Folder::with("m.map", with_slivers()).json("build m.map");
    let [x, y] = [0, 1].map(|axis| report["faces_in_view"]["position"][axis].as_f64().unwrap());
    assert!(DVec3::new(x, y, 0.0).distance(SLIVERS) > 2.0, "{report}");
}

#[test]
fn a_hall_of_pillars_shares_its_sets_with_vis_now_or_later_and_no_ray_joins_a_hidden_pair() {
    let pillar = |at: i32| {
        let [x, y] = [at % 20 * 20 + at % 5, at / 20 * 20 + at % 7].map(|it| f64::from(it - 160));
        block([x, y, -256.0], [x + 4.0, y + 4.0, f64::from(at * 37 % 300 - 100)], "brick")
    };
    let folder = Folder::with("m.map", room(&(0..400).map(pillar).collect::<String>()));
    let build = |line: &str| {
        folder.drova(line).succeeds();
        folder.read("m.bsp")
    };
    let rows = |bytes: &[u8]| {
        let leaves = lump(bytes, 10).chunks(28);
        leaves.map(|leaf| leaf[4..8].to_vec()).collect::<HashSet<_>>().len()
    };
    let (whole, unvised) = (build("build m.map"), build("build m.map --vis none"));
    assert!(rows(&whole) * 2 < lump(&unvised, 10).len() / 28 && build("vis m.bsp") == whole);
    folder.drova("check m.bsp --source m.map").succeeds();
    assert_eq!(Raw(&whole).missing_pairs(30_000), [[0; 2]; 0]);
}

#[test]
fn a_draft_of_vis_hides_from_near_the_eye_and_no_ray_joins_a_hidden_pair() {
    let mut level = drova::quake::Level::read(&build(zigzag(""))).unwrap();
    let mut sees_from = |eye: [f64; 3], share| {
        let mut options = drova::quake::VisOptions::default();
        options.focus = Some(drova_quake::Focus { eye: eye.into(), share });
        level.update_vis(&options, Default::default()).unwrap();
        assert_eq!(Raw(&level.to_bytes()).missing_pairs(10_000), [[0; 2]; 0]);
        Raw(&level.to_bytes()).sees(NEAR, FAR)
    };
    assert!(sees_from(NEAR, 0.0) && !sees_from(NEAR, 0.001));
}

#[test]
fn sight_passes_a_fence_that_fills_a_doorway_with_the_portal_file_or_without() {
    let fence = entity(
        "func_detail_fence",
        &block([-140.0, 150.0, -256.0], [-100.0, 256.0, 256.0], "{bars"),
    );
    let folder = Folder::with("m.map", zigzag("") + &fence);
    for command in ["build m.map", "vis m.bsp", "vis m.bsp --liquids clear"] {
        folder.drova(command).succeeds();
        let bytes = folder.read("m.bsp");
        assert!(Raw(&bytes).sees([-200.0, 220.0, 0.0], [-50.0, 220.0, 0.0]), "{command}");
        assert!(!Raw(&bytes).sees(NEAR, FAR), "{command}");
    }
}

/// A wall across the room with a window in it, and a pane of detail that reaches so far each way.
fn window(pane: &str, reach: f64) -> String {
    let wall = |[y, z]: [f64; 2], [far_y, far_z]: [f64; 2]| {
        block([-8.0, y, z], [8.0, far_y, far_z], "brick")
    };
    let frame = wall([-256.0; 2], [-32.0, 256.0])
        + &wall([32.0, -256.0], [256.0; 2])
        + &wall([-32.0, -256.0], [32.0, -32.0])
        + &wall([-32.0, 32.0], [32.0, 256.0]);
    let pane = block([-reach, -32.0, -32.0], [reach, 32.0, 32.0], pane);
    room(&frame) + &entity("func_detail", &format!("\"zhlt_detaillevel\" \"1\"\n{pane}"))
}

fn sees_across(folder: &Folder) -> bool {
    Raw(&folder.read("m.bsp")).sees([-200.0, 1.0, 1.0], [200.0, 1.0, 1.0])
}

#[test]
fn sight_passes_glass_and_grates_of_detail_with_the_portal_file_or_without() {
    for (pane, reach) in [("skip", 2.0), ("skip", 8.0), ("skip", 12.0), ("{bars", 8.0)] {
        let folder = Folder::with("m.map", window(pane, reach));
        for command in ["build m.map", "vis m.bsp", "vis m.bsp --liquids opaque"] {
            folder.drova(command).succeeds();
            assert!(sees_across(&folder), "{pane} {reach}: {command}");
        }
        std::fs::remove_file(folder.path("m.prt")).unwrap();
        folder.drova("vis m.bsp").succeeds();
        assert!(sees_across(&folder), "{pane} {reach}");
    }
    let folder = Folder::with("m.map", window("brick", 2.0));
    folder.drova("build m.map").succeeds();
    folder.drova("vis m.bsp --liquids clear").succeeds();
    assert!(!sees_across(&folder));
}

#[test]
fn hlvis_run_again_still_sees_through_a_grate() {
    let map = window("{bars", 2.0).replacen('\n', "\n\"wad\" \"art.wad\"\n", 1);
    let folder = Folder::with("m.map", map);
    folder.write("art.wad", wad(b"WAD3", &["brick", "{bars"]));
    folder.drova("as hlcsg m").succeeds();
    let levels = ["-full", "-fast", "-full"].map(|flag| {
        folder.drova(&format!("as hlvis {flag} m")).succeeds();
        assert!(sees_across(&folder), "{flag}");
        folder.read("m.bsp")
    });
    assert!(levels[0] == levels[2]);
}

#[test]
fn liquids_are_clear_in_quake_and_opaque_in_half_life_unless_asked() {
    let sees = |texture, flags| {
        let folder = Folder::with("m.map", zigzag(&pool(texture)));
        folder.drova(&format!("build m.map {flags}")).succeeds();
        Raw(&folder.read("m.bsp")).sees(NEAR, [-200.0; 3])
    };
    assert!(sees("*water", "") && !sees("*water", "--liquids opaque"));
    assert!(
        !sees("!water", "--target halflife") && sees("!water", "--target halflife --liquids clear")
    );
}

#[test]
fn water_is_heard_only_where_it_may_be_seen_and_not_if_it_is_silenced() {
    let heard = |map: String| {
        let bytes = build(map);
        [NEAR, FAR].map(|place| Raw(&bytes).leaf(Raw(&bytes).leaf_at(place))[24..].to_vec())
    };
    assert_eq!(heard(zigzag(&pool("*WATER1"))), [[255, 0, 0, 0], [0; 4]]);
    let silent = entity("func_group", &("\"_noambient\" \"1\"".to_owned() + &pool("*water1")));
    assert_eq!(heard(zigzag("") + &silent), [[0; 4]; 2]);
}

#[test]
fn every_form_of_portal_file_and_none_give_the_sets_of_a_build() {
    let folder = Folder::with("m.map", zigzag(""));
    folder.drova("build m.map").succeeds();
    let (expected, plain) =
        (folder.read("m.bsp"), String::from_utf8(folder.read("m.prt")).unwrap());
    let [_, leaves, count, portals] = plain.splitn(4, '\n').collect::<Vec<_>>()[..] else {
        panic!()
    };
    let each =
        |line: fn(usize) -> String| (0..leaves.parse().unwrap()).map(line).collect::<String>();
    let forms = [
        format!("\u{feff}{}\r\n", plain.replace('\n', "\r\n").replace(')', " ) ")),
        format!(
            "PRT2\n{leaves}\n{leaves}\n{count}\n{portals}{}",
            each(|leaf| format!("{leaf} -1\n"))
        ),
        format!(
            "PRT1-AM\n{leaves}\n{count}\n{leaves}\n{portals}{}",
            each(|leaf| format!("{leaf}\n"))
        ),
        format!("{leaves}\n{count}\n{}{portals}", each(|_| "1\n".into())),
        format!("{leaves}\n{count}\n{portals}"),
        "1\n0\n".into(),
    ];
    for form in forms.iter().map(Some).chain([None]) {
        let mut blanked = expected.clone();
        let start = lump(&expected, 4).as_ptr().addr() - expected.as_ptr().addr();
        blanked[start..][..lump(&expected, 4).len()].fill(0xFF);
        folder.write("m.bsp", blanked);
        _ = std::fs::remove_file(folder.path("m.prt"));
        form.inspect(|form| folder.write("m.prt", form));
        folder.drova("vis m.bsp").succeeds();
        assert!(folder.read("m.bsp") == expected, "{form:?}");
    }
}

#[test]
fn lighting_and_bspx_lumps_survive() {
    let folder = Folder::with("m.map", zigzag(""));
    folder.drova("build m.map --vis none").succeeds();
    let mut old = folder.read("m.bsp");
    let end = old.len() as u32;
    old[68..76].copy_from_slice(&[end, 4].map(u32::to_le_bytes).concat());
    let entry = [end + 44, 5].map(u32::to_le_bytes).concat();
    old.extend([&b"lampBSPX\x01\0\0\0NAME"[..], &[0; 20], &entry, b"extra"].concat());
    folder.write("m.bsp", &old);
    folder.drova("vis m.bsp").succeeds();
    let new = folder.read("m.bsp");
    assert!((0..15).filter(|&place| lump(&new, place) != lump(&old, place)).eq([4, 10]));
    assert!(
        holds(&new, &[new.len() as u32 - 5, 5].map(u32::to_le_bytes).concat())
            && new.ends_with(b"extra")
    );
}

#[test]
fn a_damaged_or_stale_portal_file_is_refused_and_the_level_kept() {
    let folder = Folder::with("m.map", zigzag(""));
    folder.drova("build m.map").succeeds();
    let (old, portals) = (folder.read("m.bsp"), String::from_utf8(folder.read("m.prt")).unwrap());
    let turned_round = |line: &str| match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
        [count, front, back, corners] => format!("{count} {back} {front} {corners}\n"),
        _ => format!("{line}\n"),
    };
    let cases = [
        (portals[..portals.len() - 9].into(), "a coordinate"),
        (portals.replacen("PRT1\n", "PRT1\n9", 1), "another build"),
        (portals.replace(" 256)", " 200)"), "another build"),
        (format!("PRT1\n{}\n0\n", portals.lines().nth(1).unwrap()), "another build"),
        (portals.lines().map(turned_round).collect(), "another build"),
    ];
    let one_turned = (0..)
        .zip(portals.lines())
        .map(|(at, line)| if at == 3 { turned_round(line) } else { format!("{line}\n") });
    folder.write("m.prt", one_turned.collect::<String>());
    folder.drova("vis m.bsp").succeeds();
    assert_eq!(Raw(&folder.read("m.bsp")).missing_pairs(5000), [[0; 2]; 0]);
    folder.write("m.bsp", &old);
    for (text, reason) in cases {
        folder.write("m.prt", text);
        folder.drova("vis m.bsp").ends(2, &["m.prt", reason]);
        assert!(folder.read("m.bsp") == old);
    }
}

#[test]
fn a_leaking_level_is_called_that() {
    let folder = Folder::with("m.map", zigzag("").replacen("brick", "*water", 6));
    folder.drova("build m.map --allow-leak").succeeds();
    folder.drova("vis m.bsp").ends(1, &["leaks"]);
}

#[test]
fn a_mark_that_is_out_of_range_is_refused() {
    let mut bytes = build(zigzag(""));
    let start = lump(&bytes, 11).as_ptr().addr() - bytes.as_ptr().addr();
    bytes[start..][..2].fill(0xFF);
    Folder::with("m.bsp", bytes).drova("vis m.bsp").ends(2, &["marksurface 0"]);
}
