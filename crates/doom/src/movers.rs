//! A map as it may stand once its doors and floors have moved.

use drova_formats::doom::{Level, MapFormat};
use rustc_hash::FxHashSet;

const DOOR_HEIGHT: i16 = 96;

/// Doom's specials for lifts, and then for floors that go down.
const LOWERING: [u16; 22] =
    [10, 21, 62, 88, 120, 121, 122, 123, 19, 23, 36, 37, 38, 45, 60, 70, 71, 82, 83, 84, 98, 102];

/// For each sector, the lowest of its own floor and its neighbours'.
fn lowest_floors(level: &Level) -> Vec<i16> {
    let mut floors: Vec<_> = level.sectors.iter().map(|sector| sector.floor).collect();
    for linedef in &level.linedefs {
        if let [Some(front), Some(back)] = level.sectors_of(linedef) {
            for [own, other] in
                [[front, back], [back, front]].map(|pair| pair.map(|at| at as usize))
            {
                floors[own] = floors[own].min(level.sectors[other].floor);
            }
        }
    }
    floors
}

/// A door is a shut sector that has a tag, or is behind a line with an action.
pub(crate) fn with_doors_open(mut level: Level) -> Level {
    let tagged = (0..level.sectors.len()).filter(|&index| level.sectors[index].tag != 0);
    let switches = level.linedefs.iter().filter(|linedef| linedef.special != 0);
    let behind = switches.filter_map(|linedef| Some(level.sectors_of(linedef)[1]? as usize));
    for index in tagged.chain(behind).collect::<Vec<_>>() {
        let sector = &mut level.sectors[index];
        if sector.ceiling <= sector.floor {
            sector.ceiling = sector.floor.saturating_add(DOOR_HEIGHT);
        }
    }
    level
}

/// With its doors open and, in Doom's format, its lifts and lowering floors down.
pub(crate) fn at_its_most_open(level: &Level) -> Level {
    let mut open = level.clone();
    let lines = level.linedefs.iter().filter(|_| level.format == MapFormat::Doom);
    let lowering = lines.filter(|linedef| linedef.tag != 0 && LOWERING.contains(&linedef.special));
    let tags: FxHashSet<_> = lowering.map(|linedef| linedef.tag).collect();
    for (sector, lowest) in open.sectors.iter_mut().zip(lowest_floors(level)) {
        if tags.contains(&sector.tag) {
            sector.floor = lowest;
        }
    }
    with_doors_open(open)
}
