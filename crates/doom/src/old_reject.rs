//! The REJECT that a map comes with: whether it is still the author's wish, or left from other lines.
//!
//! To know that a table hides only what walls do takes as long as to build one. So it is taken on
//! trust if the nodes beside it fit the lines and it parts no neighbours, which one pass shows.

use std::f32::consts::TAU;

use drova_formats::doom::nodes::{Child, Node, Nodes};
use drova_formats::doom::{Level, UNIT};
use drova_geom::IVec2;
use drova_report::{Code, Diagnostic};

use crate::tolerance::SEG_SLACK;

const SLACK: i32 = SEG_SLACK as i32;

pub(crate) fn hides_any(table: &[u8]) -> bool {
    const ZEROS: [u8; 4096] = [0; _];
    table.chunks(ZEROS.len()).any(|part| *part != ZEROS[..part.len()])
}

/// Whether a table has sight go only one way, or blinds a sector to itself, as no wall does.
pub(crate) fn has_effects(table: &[u8], sectors: usize) -> bool {
    let hides = |row, column| bit(table, row * sectors + column);
    (0..sectors).any(|row| {
        hides(row, row) || (0..row).any(|column| hides(row, column) != hides(column, row))
    })
}

/// Whether a table hides the sectors on the two sides of a line from each other, as no wall does.
pub(crate) fn parts_neighbours(table: &[u8], level: &Level) -> bool {
    level.linedefs.iter().any(|linedef| match level.sectors_of(linedef) {
        [Some(front), Some(back)] => {
            bit(table, front as usize * level.sectors.len() + back as usize)
        }
        _ => false,
    })
}

/// Whether two trees have the same partitions, and so the same builder.
pub(crate) fn is_same_tree(old: &Nodes, new: &Nodes) -> bool {
    let partition = |node: &Node| (node.origin, node.direction);
    old.nodes.iter().map(partition).eq(new.nodes.iter().map(partition))
}

fn bit(table: &[u8], at: usize) -> bool {
    table[at / 8] >> (at % 8) & 1 == 1
}

pub(crate) fn kept_for_effects() -> Diagnostic {
    Diagnostic::warning(Code::RejectEffects, "REJECT seems to hold special effects, so it is kept")
}

/// Why the `old` table must give way to the `new`, if it hides a pair of sectors that are in sight.
pub(crate) fn staleness(old: &[u8], new: &[u8], sectors: usize) -> Option<Diagnostic> {
    let wrong = old.iter().zip(new).map(|(old, new)| old & !new);
    let (byte, bits) = wrong.enumerate().find(|&(_, bits)| bits != 0)?;
    let bit =
        Some(8 * byte + bits.trailing_zeros() as usize).filter(|&bit| bit < sectors.pow(2))?;
    let (from, to) = (bit / sectors, bit % sectors);
    let message =
        format!("REJECT hid sector {to} from sector {from}, which sees it, so it is built anew");
    Some(Diagnostic::warning(Code::StaleReject, message))
}

/// Whether these nodes were built from the lines as they are now.
pub(crate) fn is_unchanged(level: &Level, nodes: &Nodes) -> bool {
    let point = |vertex: u32| IVec2::from(nodes.vertices[vertex as usize]) >> UNIT.ilog2();
    let has_angles = nodes.format.has_angles();
    // Segs share their vertices with the lines and move with them, but boxes and angles stay.
    let mut boxes = vec![[IVec2::MIN, IVec2::MAX]; nodes.subsectors.len()];
    for node in &nodes.nodes {
        for (child, &[top, bottom, left, right]) in node.children.iter().zip(&node.boxes) {
            if let Child::Subsector(index) = *child {
                let corner = |x: i16, y: i16| IVec2::new(x.into(), y.into());
                boxes[index as usize] = [corner(left, bottom) - SLACK, corner(right, top) + SLACK];
            }
        }
    }
    // The segs of each side add up to the whole of it.
    let mut runs = vec![[IVec2::ZERO; 2]; level.linedefs.len()];
    let mut rest = nodes.segs.len();
    for (segs, [low, high]) in nodes.subsectors.iter().zip(boxes) {
        // Subsectors that share their segs could take an age.
        let Some(left) = rest.checked_sub(segs.len()) else { return false };
        rest = left;
        for seg in &nodes.segs[segs.start as usize..][..segs.len()] {
            let Some(linedef) = seg.linedef() else { continue };
            let (from, to) = (point(seg.vertices[0]), point(seg.vertices[1]));
            let is_boxed = from.min(to).cmpge(low).all() && from.max(to).cmple(high).all();
            if !is_boxed || has_angles && !runs_along(to - from, seg.angle) {
                return false;
            }
            let run = &mut runs[linedef][usize::from(seg.is_back)];
            *run = run.wrapping_add(to - from);
        }
    }
    level.linedefs.iter().zip(runs).all(|(linedef, [front, back])| {
        let [from, to] = level.ends_of(linedef);
        let whole = (IVec2::from(to) >> UNIT.ilog2()) - (IVec2::from(from) >> UNIT.ilog2());
        let fits = |run: IVec2, sector: Option<u32>, whole: IVec2| {
            let wanted = if sector.is_some() { whole } else { IVec2::ZERO };
            run == wanted || run.chebyshev_distance(wanted) <= SLACK as u32
        };
        let [ahead, behind] = level.sectors_of(linedef);
        // Some builders give no segs to a line within one sector.
        ahead == behind || fits(front, ahead, whole) && fits(back, behind, -whole)
    })
}

/// Whether a seg's end is where its angle leads.
fn runs_along(run: IVec2, angle: u16) -> bool {
    match angle {
        0 | 0x8000 => run.y.abs() <= SLACK,
        0x4000 | 0xC000 => run.x.abs() <= SLACK,
        _ => {
            let (sine, cosine) = libm::sincosf(f32::from(angle) * (TAU / 65536.0));
            (run.x as f32 * sine - run.y as f32 * cosine).abs() <= SLACK as f32
        }
    }
}
