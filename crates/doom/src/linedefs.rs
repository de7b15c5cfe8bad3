//! Linedefs to walls: what gets segs, and what gets a warning instead.

use drova_formats::doom::{Level, Linedef, NONE};
use drova_geom::{IVec2, Side, gcd};
use drova_report::Diagnostic;
use drova_tree::walls::Wall;

/// The longest step along either axis that a node's direction can hold.
const MAX_STEP: i32 = i16::MAX as i32;

/// How many places are tried for each bend in a line that is too long.
const BEND_TRIES: i32 = 256;

/// The walls of a map, each short enough for a node to hold its line exactly.
#[derive(Default)]
pub(crate) struct Walls {
    pub walls: Vec<Wall>,
    /// The linedef of each wall, in rising order.
    pub linedefs: Vec<u32>,
}

impl Walls {
    pub fn of(level: &Level, warnings: &mut Vec<Diagnostic>) -> Self {
        let count = level.linedefs.len();
        let mut all =
            Self { walls: Vec::with_capacity(count), linedefs: Vec::with_capacity(count) };
        for (number, linedef) in level.linedefs.iter().enumerate() {
            let [mut from, to] = level.ends_of(linedef).map(IVec2::from);
            let sectors = level.sectors_of(linedef);
            if let Some((code, fault)) = fault(linedef, from == to, sectors) {
                let middle = (from + to).as_dvec2() / 2.0;
                let warning = Diagnostic::warning(code, format_args!("linedef {number} {fault}"));
                warnings.push(warning.at(middle.extend(0.0)));
            }
            while from != to && sectors != [None; 2] {
                let stop = next_stop(from, to);
                all.walls.push(Wall::between(
                    from,
                    stop,
                    sectors.map(|sector| sector.map(u32::from)),
                ));
                all.linedefs.push(number as u32);
                from = stop;
            }
        }
        if all.walls.is_empty() {
            warnings.push(Diagnostic::warning(
                "empty-map",
                "it has no walls, so it gets no nodes; draw a sector",
            ));
        }
        all
    }

    /// The walls that come from a linedef.
    pub fn of_linedef(&self, linedef: usize) -> std::ops::Range<usize> {
        let before = |linedef| self.linedefs.partition_point(|&other| (other as usize) < linedef);
        before(linedef)..before(linedef.saturating_add(1))
    }
}

fn fault(
    linedef: &Linedef,
    is_point: bool,
    sectors: [Option<u16>; 2],
) -> Option<(&'static str, &'static str)> {
    let has_sidedef = linedef.sidedefs.map(|sidedef| sidedef != NONE);
    Some(if is_point {
        ("zero-length-line", "has no length, so it gets no seg; delete it")
    } else if Side::BOTH.into_iter().any(|side| has_sidedef[side] && sectors[side].is_none()) {
        ("missing-sector", "has a side in sector 65535, which gets no seg; give that side a sector")
    } else if !has_sidedef[Side::Front] {
        ("missing-side", "has no front side, so that side gets no seg; add one, or flip the line")
    } else if !has_sidedef[Side::Back] && linedef.flags.get() & Linedef::TWO_SIDED != 0 {
        ("missing-side", "is marked two-sided but has no back side; add one, or clear the flag")
    } else {
        return None;
    })
}

/// Where the first wall of a line ends.
///
/// That is the line's own end, unless no node can hold its direction even in lowest terms. Then
/// it is a grid point on the way, as near the line as can be found.
fn next_stop(from: IVec2, to: IVec2) -> IVec2 {
    let delta = to - from;
    let length = delta.abs().max_element();
    if length <= MAX_STEP || lowest_terms(delta).abs().max_element() <= MAX_STEP {
        return to;
    }
    let stops = (MAX_STEP - BEND_TRIES..=MAX_STEP)
        .rev()
        .map(|step| (delta.as_dvec2() * f64::from(step) / f64::from(length)).round().as_ivec2());
    from + stops.min_by_key(|stop| stop.as_i64vec2().perp_dot(delta.into()).abs()).unwrap_or(delta)
}

/// The shortest grid vector that points the same way.
pub(crate) fn lowest_terms(direction: IVec2) -> IVec2 {
    direction / gcd(direction.x.unsigned_abs().into(), direction.y.unsigned_abs().into()) as i32
}
