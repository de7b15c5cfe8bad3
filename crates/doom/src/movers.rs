//! The sectors that move in play, and how far.

use drova_formats::doom::{Level, Linedef, MapFormat, Sector};
use rustc_hash::FxHashMap;

const DOOR_HEIGHT: i16 = 96;

/// A door opens to this far below the lowest ceiling beside it.
const LINTEL: i16 = 4;

/// A fast floor stops this far above the highest floor beside it.
const LIP: i16 = 8;

/// The tags of the sectors that move when a boss dies: the first goes down, and the second up.
const BOSS_TAGS: [u16; 2] = [666, 667];

/// The specials of sectors that close after 30 seconds, and that open after five minutes.
const TIMED_DOORS: [u16; 2] = [10, 14];

/// What a special does to a sector.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Motion {
    /// The ceiling opens as a door's.
    Open,
    /// It moves in any other way.
    Ceiling,
    /// The floor goes down to the lowest beside it, as a lift's does.
    Sink,
    /// It goes down to so far above the highest.
    Settle(i16),
    /// It rises, and takes the next with it.
    Stairs,
    /// It moves in any other way, and the ceiling may too.
    Floor,
}

/// How far a sector might move. This errs towards letting a player through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Travel {
    pub lowest_floor: i16,
    pub highest_floor: i16,
    pub highest_ceiling: i16,
    pub moves: bool,
}

/// The extremes of the sectors that touch one.
#[derive(Clone, Copy)]
struct Neighbours {
    floors: [i16; 2],
    ceilings: [i16; 2],
}

/// Whether a special of Doom's format teleports a player.
pub(crate) fn is_teleport(special: u16) -> bool {
    matches!(special, 39 | 97)
}

/// What a line does, and whether to the sector behind it rather than to those with its tag.
fn motion_of(format: MapFormat, &Linedef { special, tag, .. }: &Linedef) -> Option<(Motion, bool)> {
    if format != MapFormat::Doom {
        let motion = match special {
            11..=13 | 202 => Motion::Open,
            21 | 60 | 62 | 206 => Motion::Sink,
            _ => return None,
        };
        return Some((motion, tag == 0));
    }
    let motion = match special {
        1 | 26..=28 | 31..=34 | 117 | 118 => return Some((Motion::Open, true)),
        // Exits, scrollers, teleports and lights.
        0 | 11 | 48 | 51 | 52 | 124 | 39 | 97 | 125 | 126 => return None,
        12 | 13 | 17 | 35 | 79..=81 | 104 | 138 | 139 => return None,
        2 | 4 | 29 | 46 | 61 | 63 | 86 | 90 | 99 | 103 | 105 | 106 => Motion::Open,
        108 | 109 | 111 | 112 | 114 | 115 | 133..=137 => Motion::Open,
        3 | 16 | 42 | 50 | 75 | 76 | 107 | 110 | 113 | 116 => Motion::Ceiling,
        6 | 25 | 41 | 43 | 44 | 49 | 57 | 72..=74 | 77 | 141 => Motion::Ceiling,
        10 | 21 | 23 | 37 | 38 | 53 | 60 | 62 | 82 | 84 | 87 | 88 | 120..=123 => Motion::Sink,
        19 | 45 | 83 | 102 => Motion::Settle(0),
        36 | 70 | 71 | 98 => Motion::Settle(LIP),
        7 | 8 | 100 | 127 => Motion::Stairs,
        _ => Motion::Floor,
    };
    (tag != 0).then_some((motion, false))
}

/// The sectors in front of and behind each line that has two.
fn borders(level: &Level) -> impl Iterator<Item = [usize; 2]> {
    level.linedefs.iter().filter_map(|linedef| match level.sectors_of(linedef) {
        [Some(front), Some(back)] => Some([front as usize, back as usize]),
        _ => None,
    })
}

fn neighbours(level: &Level) -> Vec<Option<Neighbours>> {
    let mut all = vec![None; level.sectors.len()];
    for [own, other] in borders(level).flat_map(|[a, b]| [[a, b], [b, a]]) {
        let Sector { floor, ceiling, .. } = level.sectors[other];
        let Neighbours { floors, ceilings } =
            all[own].get_or_insert(Neighbours { floors: [floor; 2], ceilings: [ceiling; 2] });
        *floors = [floors[0].min(floor), floors[1].max(floor)];
        *ceilings = [ceilings[0].min(ceiling), ceilings[1].max(ceiling)];
    }
    all
}

/// Each sector that something moves, once for each way.
fn motions(level: &Level) -> Vec<(usize, Motion)> {
    let mut by_tag = FxHashMap::<u16, Vec<Motion>>::default();
    by_tag.extend(BOSS_TAGS.into_iter().zip([vec![Motion::Sink], vec![Motion::Floor]]));
    let mut all = Vec::new();
    for linedef in &level.linedefs {
        match motion_of(level.format, linedef) {
            Some((motion, true)) => {
                all.extend(level.sectors_of(linedef)[1].map(|back| (back as usize, motion)));
            }
            Some((motion, false)) => {
                let known = by_tag.entry(linedef.tag).or_default();
                known.extend((!known.contains(&motion)).then_some(motion));
            }
            None => {}
        }
    }
    for (index, sector) in level.sectors.iter().enumerate() {
        let tagged = by_tag.get(&sector.tag).into_iter().flatten();
        all.extend(tagged.map(|&motion| (index, motion)));
        if level.format == MapFormat::Doom {
            let timed = TIMED_DOORS.into_iter().zip([Motion::Ceiling, Motion::Open]);
            all.extend(timed.filter(|own| own.0 == sector.special).map(|own| (index, own.1)));
        } else if sector.tag != 0 {
            // A script may do anything to it, and one that is shut is there to be opened.
            all.push((index, Motion::Floor));
            all.extend((sector.ceiling <= sector.floor).then_some((index, Motion::Open)));
        }
    }
    add_flights(level, &mut all);
    all
}

/// Stairs grow from the first step through the backs of lines, while the flat stays the same.
fn add_flights(level: &Level, all: &mut Vec<(usize, Motion)>) {
    let mut pending: Vec<_> =
        all.iter().filter(|own| own.1 == Motion::Stairs).map(|own| own.0).collect();
    if pending.is_empty() {
        return;
    }
    let flat = |sector: usize| level.name(&level.sectors[sector].floor_flat);
    let mut onward = vec![Vec::new(); level.sectors.len()];
    for [front, back] in borders(level) {
        onward[front].extend(flat(front).eq_ignore_ascii_case(flat(back)).then_some(back));
    }
    while let Some(step) = pending.pop() {
        all.push((step, Motion::Stairs));
        pending.append(&mut onward[step]);
    }
}

/// For each sector. One that moves may draw level with any that it touches.
pub(crate) fn travel(level: &Level) -> Vec<Travel> {
    let still = |&Sector { floor, ceiling, .. }| Travel {
        lowest_floor: floor,
        highest_floor: floor,
        highest_ceiling: ceiling,
        moves: false,
    };
    let (mut all, neighbours) =
        (Vec::from_iter(level.sectors.iter().map(still)), neighbours(level));
    for (index, motion) in motions(level) {
        let (own, Some(Neighbours { floors, ceilings })) = (&mut all[index], neighbours[index])
        else {
            continue;
        };
        (own.highest_ceiling, own.moves) = (own.highest_ceiling.max(ceilings[1]), true);
        if !matches!(motion, Motion::Open | Motion::Ceiling) {
            own.lowest_floor = own.lowest_floor.min(floors[0]);
            own.highest_floor = own.highest_floor.max(floors[1]);
        }
    }
    all
}

/// The sectors with every door open, and every lift and lowering floor down.
pub(crate) fn moved(level: &Level) -> Vec<Sector> {
    let (mut all, neighbours) = (level.sectors.clone(), neighbours(level));
    for (index, motion) in motions(level) {
        let (own, Some(Neighbours { floors, ceilings })) = (&mut all[index], neighbours[index])
        else {
            continue;
        };
        match motion {
            Motion::Open => own.ceiling = own.ceiling.max(ceilings[0].saturating_sub(LINTEL)),
            Motion::Sink => own.floor = own.floor.min(floors[0]),
            Motion::Settle(lip) => own.floor = own.floor.min(floors[1].saturating_add(lip)),
            Motion::Ceiling | Motion::Stairs | Motion::Floor => {}
        }
    }
    all
}

/// For a visitor, who can work no switch: any shut sector that has a tag, or is behind a line with an
/// action, is opened to a door's height.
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
