//! Polyobjects: walls that are drawn apart, moved to a start spot, and then drawn with the one
//! subsector that their middle is in. So that must be the whole of their room.

use drova_formats::doom::{Level, MapFormat, Thing};
use drova_geom::{DVec2, Side};
use drova_report::Diagnostic;
use drova_tree::Child;
use drova_tree::walls::WallTree;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::linedefs::Walls;

/// The special of a polyobject's first line, and that of each line of one that is listed in full.
const START_LINE: u16 = 1;
const EXPLICIT_LINE: u16 = 5;

/// Each takes a look at every line.
const MAX_POLYOBJECTS: usize = 1024;

pub(crate) struct Polyobject {
    number: i16,
    spot: DVec2,
    middle: DVec2,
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

pub(crate) fn find(level: &Level) -> Vec<Polyobject> {
    let things = || level.things.iter().filter(|_| level.format != MapFormat::Doom);
    let place = |thing: &Thing| DVec2::from(thing.position.map(f64::from));
    let anchors = things().filter(|thing| matches!(thing.kind, 3000 | 9300));
    let anchors: FxHashMap<_, _> = anchors.map(|own| ((own.kind, own.angle), place(own))).collect();
    let spots =
        things().filter_map(|spot| Some((spot, anchors.get(&(anchor_kind(spot)?, spot.angle))?)));
    let polyobject = |(thing, &anchor): (&Thing, &DVec2)| {
        let (spot, drawn) = (place(thing), corners(level, thing.angle));
        let moved: Vec<_> = drawn.iter().map(|&corner| corner + spot - anchor).collect();
        let middle = match moved.len() {
            0 => spot,
            count => (moved.iter().sum::<DVec2>() / count as f64).trunc(),
        };
        Polyobject {
            number: thing.angle,
            spot,
            middle,
            shapes: [room(level, middle), moved, drawn],
        }
    };
    spots.take(MAX_POLYOBJECTS).map(polyobject).collect()
}

/// The sides that face a sector, each from its start to its end.
fn faces(level: &Level) -> impl Iterator<Item = (u32, [DVec2; 2])> {
    level.linedefs.iter().flat_map(|linedef| {
        let (sectors, ends) =
            (level.sectors_of(linedef), level.places_of(linedef).map(DVec2::from));
        let sides = Side::BOTH.into_iter().filter(move |_| ends[0] != ends[1]);
        sides.filter_map(move |side| Some((sectors[side]?, [ends[side], ends[!side]])))
    })
}

/// Where a polyobject's lines start, as it was drawn.
fn corners(level: &Level, number: i16) -> Vec<DVec2> {
    let with = |special| {
        level.linedefs.iter().filter(move |own| own.special == special && own.tag == number as u16)
    };
    let ends = |linedef| level.places_of(linedef).map(DVec2::from);
    match with(START_LINE).next() {
        Some(first) => follow(ends(first), level.linedefs.iter().map(ends)),
        None => with(EXPLICIT_LINE).map(|linedef| ends(linedef)[0]).collect(),
    }
}

/// The corners of the outline that is first met on going east from a point.
fn room(level: &Level, point: DVec2) -> Vec<DVec2> {
    let met = faces(level).filter_map(|(sector, [from, to])| {
        let distance = from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y) - point.x;
        (from.y > point.y && to.y <= point.y && distance >= 0.0).then_some((
            distance,
            sector,
            [from, to],
        ))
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

/// A warning for each that will not be drawn rightly.
pub(crate) fn faults(all: &[Polyobject], tree: &WallTree, walls: &Walls) -> Vec<Diagnostic> {
    let mut tenants = FxHashMap::default();
    let fault = |own: &Polyobject| {
        let leaf = tree.leaf_at(own.middle * walls.steps_to_the_unit());
        let ends = tree
            .pieces_at(Child::Leaf(leaf))
            .iter()
            .map(|seg| seg.ends().map(|end| walls.fixed(end)));
        let starts: FxHashSet<_> = ends.clone().map(|[start, _]| start).collect();
        let fault = if let Some(other) = tenants.insert(leaf, own.number) {
            format!(
                "shares a subsector with polyobject {other}, which stops Hexen; draw a line between them"
            )
        } else if ends.clone().any(|[_, end]| !starts.contains(&end)) {
            "starts in a room that has to be split, and may be drawn wrongly; give it a convex sector".into()
        } else {
            return None;
        };
        let warning =
            Diagnostic::warning("polyobject", format_args!("polyobject {} {fault}", own.number));
        Some(warning.at(own.spot.extend(0.0)))
    };
    all.iter().filter_map(fault).collect()
}
