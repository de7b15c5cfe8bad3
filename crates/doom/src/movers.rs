//! A map as it may stand once its doors and floors have moved.

use drova_formats::doom::{Level, Linedef, MapFormat};
use rustc_hash::FxHashSet;

const DOOR_HEIGHT: i16 = 96;

/// Doom's specials for lifts, and then for floors that go down.
const LOWERING: [u16; 22] =
    [10, 21, 62, 88, 120, 121, 122, 123, 19, 23, 36, 37, 38, 45, 60, 70, 71, 82, 83, 84, 98, 102];

/// Both ways across a line that has two sectors: the one that is left, and the one that is entered.
pub(crate) fn crossings(
    level: &Level,
    linedef: &Linedef,
) -> impl Iterator<Item = [usize; 2]> + use<> {
    let [front, back] = level.sectors_of(linedef).map(|sector| Some(sector? as usize));
    front.zip(back).into_iter().flat_map(|(front, back)| [[front, back], [back, front]])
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
    for [own, other] in level.linedefs.iter().flat_map(|linedef| crossings(level, linedef)) {
        if tags.contains(&level.sectors[own].tag) {
            open.sectors[own].floor = open.sectors[own].floor.min(level.sectors[other].floor);
        }
    }
    with_doors_open(open)
}
