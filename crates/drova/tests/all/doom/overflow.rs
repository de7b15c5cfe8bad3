//! The estimate of what the original engine must hold at once.

use std::process::Command;

use super::{Sketch, build};
use crate::program::{Folder, shared};

/// A room with rings of floor around the start, each with a light and a ceiling of its own.
pub fn rings(count: i32) -> Folder {
    let mut map = Sketch::room(2000);
    let mut half = 60.0_f64;
    for ring in 0..count {
        map.square([0, 0], half as i32, [ring + 1, if ring + 1 < count { ring + 2 } else { 0 }]);
        half = half * 1.02 + 2.0;
    }
    let mut wad = map.wad();
    for (number, sector) in wad.lump_mut("SECTORS").chunks_mut(26).enumerate() {
        sector[..4].copy_from_slice(&[0, 0, 96, 0]);
        sector[20] = 255 - number as u8;
    }
    wad.lump_mut("SIDEDEFS")
        .chunks_mut(30)
        .skip(1)
        .for_each(|side| side[20..22].copy_from_slice(b"-\0"));
    Folder::with("in.wad", build(&wad).bytes())
}

fn visplanes(folder: &Folder) -> u64 {
    let report = folder.json("info in.wad --target vanilla");
    let view = &report["levels"][0]["worst_views"][0];
    assert_eq!(view["name"], "visplanes");
    view["used"].as_u64().unwrap()
}

#[test]
fn an_empty_room_takes_two_visplanes_and_one_that_takes_too_many_is_named_with_a_view() {
    assert_eq!(visplanes(&rings(0)), 2);
    rings(70)
        .drova("info in.wad --target vanilla")
        .ends(0, &["vanilla-overflow", "visplanes", "--eye", "--look"]);
    assert_eq!(rings(70).drova("info in.wad").succeeds().err, "");
}

#[test]
#[ignore = "needs the judge, Freedoom and Chocolate Doom"]
fn a_map_is_flagged_if_it_stops_chocolate_doom_and_passed_once_it_is_cut_down() {
    for (count, overflows) in [(70, true), (30, true), (8, false)] {
        // The player starts at the view that is said to be worst.
        let folder = rings(count);
        let view =
            folder.json("info in.wad --target vanilla")["levels"][0]["worst_views"][0].take();
        let start = [&view["position"][0], &view["position"][1], &view["yaw"]]
            .map(|value| (value.as_f64().unwrap() as i16).to_le_bytes());
        let mut wad = super::RawWad::parse(&folder.read("in.wad"));
        wad.lump_mut("THINGS")[..6].copy_from_slice(start.as_flattened());
        folder.write("in.wad", wad.bytes());
        let run = folder.run(Command::new(shared("judge/play_doom.sh")).args([
            "chocolate-doom",
            "in.wad",
            "MAP01",
        ]));
        assert_eq!(
            (run.status != 0, run.out.contains("no more visplanes")),
            (overflows, overflows),
            "{}",
            run.out
        );
        assert_eq!(view["used"].as_u64().unwrap() > 128, overflows, "{count}");
    }
}

#[test]
fn what_a_lowering_wall_or_a_lift_hides_is_counted() {
    let used = |floor: u8, special: u8, tag: u8| {
        let mut wad = super::RawWad::parse(&rings(70).read("in.wad"));
        // The second ring shuts the player in.
        let barrier = &mut wad.lump_mut("SECTORS")[2 * 26..];
        (barrier[0], barrier[24]) = (floor, tag);
        (wad.lump_mut("LINEDEFS")[6], wad.lump_mut("LINEDEFS")[8]) = (special, tag);
        visplanes(&Folder::with("in.wad", wad.bytes()))
    };
    assert!(used(96, 0, 0) < 10);
    assert_eq!([used(96, 23, 7), used(90, 62, 7)], [used(0, 0, 0); 2]);
}
