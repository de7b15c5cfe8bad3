//! Points, which the tree must put in the sectors that the linedefs do.

use drova_geom::{DVec2, Side};
use drova_report::{Code, Diagnostic};
use rayon::prelude::*;

use super::line_map::{Crossing, fault};
use super::nodes::StoredTree;
use crate::tolerance::SEG_SLACK;

/// How far in front of each side points are tried, the furthest first.
const DEPTHS: [f64; 4] = [40.3, 6.1, 0.6, 1.0 / 16.0];

/// They are about this far apart along it, and there are at most so many at each depth.
const SPACING: f64 = 48.0;
const MAX_PLACES: f64 = 16.0;

/// Skewed, so that rays miss the corners of a map that is drawn on a grid.
const SKEW: DVec2 = DVec2::new(20.0 / 29.0, 21.0 / 29.0);

pub(super) fn check(built: &StoredTree<'_>) -> Vec<Diagnostic> {
    let lines = built.drawn.lines.par_iter().enumerate();
    let found = lines.map_init(Vec::new, |scratch, (number, line)| {
        let mut rng = fastrand::Rng::with_seed(number as u64);
        let count = (line.length() / SPACING).ceil().min(MAX_PLACES);
        let sides = Side::BOTH.into_iter().filter(|&side| line.is_drawn[side]);
        let rows =
            DEPTHS.into_iter().flat_map(|depth| sides.clone().map(move |side| (side, depth)));
        let mut places = rows.flat_map(|row| (0..count as u8).map(move |place| (row, place)));
        places.find_map(|((side, depth), place)| {
            let along = (f64::from(place) + rng.f64()) / count * line.length();
            misplaced(built, line.point(side, DVec2::new(along, depth)), scratch)
        })
    });
    found.flatten_iter().collect()
}

fn misplaced(
    built: &StoredTree<'_>,
    point: DVec2,
    scratch: &mut Vec<Crossing>,
) -> Option<Diagnostic> {
    let (lines, subsector) = (&built.drawn.lines, built.subsector_at(point));
    let first = built.walls_of(subsector).next()?;
    let stored = first.line.sectors[first.side]?;
    // An unclosed or self-referencing sector may give a place two sectors. Then either the rays
    // disagree, or the point can see the very wall that the engine goes by.
    let wall = first.line.nearest(first.ends[0].midpoint(first.ends[1]));
    let rays = [SKEW, -SKEW, SKEW.perp(), -SKEW.perp(), (wall - point).try_normalize()?];
    let mut truth = None;
    for ray in rays {
        let Crossing { line, side, .. } = built.drawn.crossings(point, ray, scratch).next()?;
        let sector = lines[line].sectors[side].filter(|_| !lines[line].is_ambiguous)?;
        if sector == stored || *truth.get_or_insert(sector) != sector {
            return None;
        }
    }
    let sector = truth?;
    let message = format!(
        "a point of sector {sector} is put in subsector {subsector}, which is in sector {stored}"
    );
    Some(match built.drawn.has_line_within(point, SEG_SLACK) {
        true => fault(Code::SlimeTrail, point, message).into_warning(),
        false => fault(Code::WrongSector, point, message),
    })
}
