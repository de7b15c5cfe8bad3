//! Polyobjects: walls that are drawn apart, moved to a start spot, and then drawn with the one
//! subsector that their middle is in. So that must be the whole of their room, or their own part of
//! a room that they share.

use drova_formats::doom::{Level, MapFormat, Thing};
use drova_geom::{DVec2, IVec2, Side};
use drova_report::{Code, Diagnostic, Limit};
use drova_tree::Child;
use drova_tree::walls::{Wall, WallTree};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::limits::enforce;
use crate::map_tree::position;
use crate::walls::Walls;
use crate::{MapFault, Target};

/// The special of a polyobject's first line, and that of each line of one that is listed in full.
const START_LINE: u16 = 1;
const EXPLICIT_LINE: u16 = 5;

/// Each takes a look at every line.
const MAX_POLYOBJECTS: usize = 1024;

pub(crate) struct Polyobject {
    number: i16,
    spot: DVec2,
    /// Whether the map is one that Hexen itself could load.
    is_hexens: bool,
    pub middle: DVec2,
    /// Its room, itself in that room, and itself where it was drawn.
    pub shapes: [Vec<DVec2>; 3],
}

/// The kind of anchor that a start spot needs, by Hexen's numbers or ZDoom's. In a Doom game, two
/// of Hexen's are monsters, and those have no anchors.
fn anchor_kind(spot: &Thing) -> Option<u16> {
    match spot.kind {
        3001 | 3002 => Some(3000),
        9301..=9303 => Some(9300),
        _ => None,
    }
}

pub(crate) fn find(level: &Level) -> Result<Vec<Polyobject>, MapFault> {
    let things = || level.things.iter().filter(|_| level.format != MapFormat::Doom);
    let anchors = things().filter(|thing| matches!(thing.kind, 3000 | 9300));
    let anchors: FxHashMap<_, _> =
        anchors.map(|own| ((own.kind, own.angle), position(own))).collect();
    let spots =
        things().filter_map(|spot| Some((spot, anchors.get(&(anchor_kind(spot)?, spot.angle))?)));
    let polyobject = |(thing, &anchor): (&Thing, &DVec2)| {
        let (spot, drawn) = (position(thing), corners(level, thing.angle));
        let moved: Vec<_> = drawn.iter().map(|&corner| corner + spot - anchor).collect();
        let middle = match moved.len() {
            0 => spot,
            count => (moved.iter().sum::<DVec2>() / count as f64).trunc(),
        };
        let is_hexens = level.format == MapFormat::Hexen && anchor_kind(thing) == Some(3000);
        let shapes = [room(level, middle), moved, drawn];
        Polyobject { number: thing.angle, spot, is_hexens, middle, shapes }
    };
    let spots: Vec<_> = spots.collect();
    enforce(Limit::new("polyobjects", spots.len(), MAX_POLYOBJECTS))?;
    Ok(spots.into_iter().map(polyobject).collect())
}

/// Walls with no face, halfway from each polyobject to the next along either axis.
pub(crate) fn dividers(all: &[Polyobject], walls: &Walls) -> impl Iterator<Item = Wall> {
    [DVec2::X, DVec2::Y].into_iter().flat_map(move |axis| {
        let mut places: Vec<_> = all.iter().map(|own| own.middle.dot(axis)).collect();
        places.sort_by(f64::total_cmp);
        (1..places.len()).map(move |at| {
            let from = walls.grid_point(axis * places[at - 1].midpoint(places[at]).round());
            Wall::between(from, from + IVec2::ONE - axis.as_ivec2(), [None; 2])
        })
    })
}

/// The sides that face a sector, each from its start to its end.
fn faces(level: &Level) -> impl Iterator<Item = (u32, [DVec2; 2])> {
    level.linedefs.iter().flat_map(|linedef| {
        let (sectors, ends) =
            (level.sectors_of(linedef), level.points_of(linedef).map(DVec2::from));
        let sides = Side::BOTH.into_iter().filter(move |_| ends[0] != ends[1]);
        sides.filter_map(move |side| Some((sectors[side]?, [ends[side], ends[!side]])))
    })
}

/// Where a polyobject's lines start, as it was drawn.
fn corners(level: &Level, number: i16) -> Vec<DVec2> {
    let with = |special| {
        level.linedefs.iter().filter(move |own| own.special == special && own.tag == number as u16)
    };
    let ends = |linedef| level.points_of(linedef).map(DVec2::from);
    match with(START_LINE).next() {
        Some(first) => follow(ends(first), level.linedefs.iter().map(ends)),
        None => with(EXPLICIT_LINE).map(|linedef| ends(linedef)[0]).collect(),
    }
}

/// The corners of the outline that is first met on going east from a point.
fn room(level: &Level, point: DVec2) -> Vec<DVec2> {
    let met = faces(level).filter_map(|(sector, [from, to])| {
        let distance = from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y) - point.x;
        let is_met = from.y > point.y && to.y <= point.y && distance >= 0.0;
        is_met.then_some((distance, sector, [from, to]))
    });
    let Some((_, sector, first)) = met.min_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Vec::new();
    };
    follow(first, faces(level).filter(|face| face.0 == sector).map(|face| face.1))
}

fn key(point: DVec2) -> [u64; 2] {
    (point + 0.0).to_array().map(f64::to_bits)
}

/// The corners of the loop that starts with one line and goes on along others.
fn follow([start, mut at]: [DVec2; 2], lines: impl Iterator<Item = [DVec2; 2]>) -> Vec<DVec2> {
    let mut onward: FxHashMap<_, _> = lines.map(|[from, to]| (key(from), to)).collect();
    let mut corners = vec![start];
    while at != start {
        corners.push(at);
        at = onward.remove(&key(at)).unwrap_or(start);
    }
    corners
}

/// A fault for each that would stop Hexen, and a warning for each that may be drawn wrongly.
pub(crate) fn faults(
    all: &[Polyobject],
    tree: &WallTree,
    walls: &Walls,
    target: Option<Target>,
) -> Vec<Diagnostic> {
    let leaf_at = |place: DVec2| tree.leaf_at(place * walls.steps_to_the_unit());
    let rooms: Vec<_> =
        all.iter().map(|own| own.shapes[0].iter().copied().map(key).min()).collect();
    let mut by_leaf = FxHashMap::default();
    let fault = |(own, room): (&Polyobject, &Option<_>)| {
        let leaf = leaf_at(own.middle);
        let segs = tree.pieces_at(Child::Leaf(leaf)).iter();
        let ends = segs.map(|seg| seg.ends().map(|end| walls.fixed(end)));
        let starts: FxHashSet<_> = ends.clone().map(|[start, _]| start).collect();
        let is_split = if room.is_some() && rooms.iter().filter(|&other| other == room).count() > 1
        {
            own.shapes[1].iter().any(|corner| leaf_at(corner.move_towards(own.middle, 1.0)) != leaf)
        } else {
            ends.clone().any(|[_, end]| !starts.contains(&end))
        };
        let other = by_leaf.insert(leaf, own.number);
        let fault = match other {
            Some(other) => format!("cannot be parted from polyobject {other}, and two in one subsector stop Hexen; move them apart, or draw a line between them"),
            None if is_split => "starts in a room that has to be split, and may be drawn wrongly; give it a convex sector".into(),
            None => return None,
        };
        let message = format_args!("polyobject {} {fault}", own.number);
        let fault = Diagnostic::error(Code::Polyobject, message).at(own.spot.extend(0.0));
        let is_fatal = other.is_some() && own.is_hexens && target != Some(Target::Zdoom);
        Some(if is_fatal { fault } else { fault.into_warning() })
    };
    all.iter().zip(&rooms).filter_map(fault).collect()
}
