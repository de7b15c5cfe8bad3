//! Segs against their linedefs and against each other.

use drova_formats::doom::NONE;
use drova_geom::{DVec2, Side};
use drova_report::{Code, Diagnostic};

use super::line_map::fault;
use super::nodes::{StoredTree, Wall};
use crate::tolerance::{GL_VERTEX_SLACK, SEG_ROUNDING, SEG_SLACK};

/// A subsector with more walls than this has a sample of them taken as its sides.
const MAX_SIDES: usize = 256;

pub(super) fn check(built: &StoredTree<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for subsector in 0..built.nodes.subsectors.len() {
        found.extend(built.walls_of(subsector).filter_map(off_linedef));
        found.extend(concavity(built, subsector));
        if built.nodes.format.is_gl() {
            found.extend(unclosed(built, subsector));
            found.extend(built.segs_of(subsector).filter_map(|seg| false_partner(built, seg)));
        }
    }
    found.extend(holes(built));
    found
}

fn off_linedef(Wall { seg, ends, linedef, line, side }: Wall<'_>) -> Option<Diagnostic> {
    let [from, to] = ends.map(|end| line.measure(side, end).x);
    let drift = ends.map(|end| end.distance(line.nearest(end))).into_iter().fold(0.0, f64::max);
    let how = if line.sectors[side].is_none() {
        "is on a side that has no sector, of".into()
    } else if drift > SEG_SLACK {
        format!("is {drift:.1} units away from")
    } else if to < from - 2.0 * SEG_ROUNDING {
        "runs the wrong way along".into()
    } else {
        return None;
    };
    Some(fault(Code::BadSeg, ends[0], format_args!("seg {seg} {how} linedef {linedef}")))
}

/// Engines draw a subsector's walls in any order, so none may be behind another.
fn concavity(built: &StoredTree<'_>, subsector: usize) -> Option<Diagnostic> {
    let walls = built.walls_of(subsector).filter(|wall| !wall.line.is_ambiguous);
    let step = built.segs_of(subsector).len().div_ceil(MAX_SIDES);
    walls.clone().step_by(step).find_map(|front| {
        let mut ends = walls.clone().flat_map(|wall| wall.ends.map(|end| (wall.linedef, end)));
        let (behind, end) =
            ends.find(|&(_, end)| front.line.measure(front.side, end).y < -SEG_SLACK)?;
        let message = format!(
            "subsector {subsector} is not convex: linedef {behind} is behind linedef {}",
            front.linedef
        );
        Some(fault(Code::Concave, end, message))
    })
}

fn unclosed(built: &StoredTree<'_>, subsector: usize) -> Option<Diagnostic> {
    let is_excused = |Wall { line, side, .. }: Wall<'_>| {
        line.is_ambiguous
            || line.sectors[side].is_some_and(|own| built.drawn.is_unclosed[own as usize])
    };
    if built.walls_of(subsector).any(is_excused) {
        return None;
    }
    let segs = built.segs_of(subsector);
    segs.clone().zip(segs.cycle().skip(1)).find_map(|(seg, next)| {
        let (end, start) = (built.ends_of(seg)[1], built.ends_of(next)[0]);
        let message = format_args!("subsector {subsector} is open between segs {seg} and {next}");
        (end.distance(start) > GL_VERTEX_SLACK).then(|| fault(Code::OpenSubsector, end, message))
    })
}

fn false_partner(built: &StoredTree<'_>, seg: usize) -> Option<Diagnostic> {
    let partner = Some(built.nodes.segs[seg].partner).filter(|&partner| partner != NONE)?;
    let ([from, to], [start, end]) = (built.ends_of(seg), built.ends_of(partner as usize));
    let gap = from.distance(end).max(to.distance(start));
    let message = format_args!("seg {seg} is {gap:.1} units from its partner, seg {partner}");
    (gap > SEG_ROUNDING).then(|| fault(Code::BadPartner, from, message))
}

/// The stretches of each side that no seg covers.
fn holes(built: &StoredTree<'_>) -> Vec<Diagnostic> {
    let walls = (0..built.nodes.subsectors.len()).flat_map(|subsector| built.walls_of(subsector));
    let stretch = |wall: Wall<'_>| {
        ((wall.linedef, wall.side), wall.ends.map(|end| wall.line.measure(wall.side, end).x))
    };
    let mut stretches: Vec<_> = walls.map(stretch).collect();
    stretches.sort_by(|a, b| a.0.cmp(&b.0).then(a.1[0].total_cmp(&b.1[0])));

    let (mut found, mut rest) = (Vec::new(), &stretches[..]);
    for (number, line) in built.drawn.lines.iter().enumerate() {
        for side in Side::BOTH {
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|own| own.0 == (number, side)));
            if !line.is_drawn[side] || line.is_ambiguous {
                continue;
            }
            let mut covered = 0.0;
            for [from, to] in own.iter().map(|own| own.1).chain([[line.length(); 2]]) {
                if from - covered > 2.0 * SEG_ROUNDING {
                    let (gap, name) = (from - covered, ["front", "back"][side]);
                    let message =
                        format!("{gap:.1} units of the {name} of linedef {number} have no seg");
                    let middle = line.point(side, DVec2::X * f64::midpoint(from, covered));
                    found.push(fault(Code::Hole, middle, message));
                }
                covered = to.max(covered);
            }
        }
    }
    found
}
