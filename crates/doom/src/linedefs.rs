//! Linedefs that are at fault, and the diagnostics about them.

use drova_formats::doom::{Level, Linedef, NONE};
use drova_geom::{DVec2, Side};
use drova_report::{Code, Diagnostic, Severity};

use crate::Target;

/// The special of a wall that scrolls.
pub(crate) const SCROLL: u16 = 48;

/// Whether a line is there only to scroll another's sidedef.
pub(crate) fn is_scroller(linedef: &Linedef) -> bool {
    (linedef.special, linedef.tag) == (SCROLL, 0) && linedef.vertices[0] == linedef.vertices[1]
}

/// A warning at the middle of a linedef.
pub(crate) fn about(level: &Level, number: usize, code: Code, fault: &str) -> Diagnostic {
    let [from, to] = level.points_of(&level.linedefs[number]).map(DVec2::from);
    let warning = Diagnostic::warning(code, format_args!("linedef {number} {fault}"));
    warning.at(from.midpoint(to).extend(0.0))
}

/// Each faulty linedef: as a fault if the engines of `target` stop at it, and else as a warning.
pub(crate) fn faults(level: &Level, target: Option<Target>) -> impl Iterator<Item = Diagnostic> {
    let fatal = if target == Some(Target::Vanilla) { Severity::Error } else { Severity::Warning };
    level.linedefs.iter().enumerate().filter_map(move |(number, linedef)| {
        let ([from, to], sectors) = (level.ends_of(linedef), level.sectors_of(linedef));
        let has_sidedef = linedef.sidedefs.map(|sidedef| sidedef != NONE);
        let (code, severity, fault) = if !has_sidedef[Side::Front] {
            let fault =
                "has no front side, which stops the original engine; add one, or flip the line";
            (Code::MissingSide, fatal, fault)
        } else if Side::BOTH.into_iter().any(|side| has_sidedef[side] && sectors[side].is_none()) {
            let fault = "has a side in no sector, which gets no seg; give that side a sector";
            (Code::MissingSector, fatal, fault)
        } else if from == to && !is_scroller(linedef) {
            (
                Code::ZeroLengthLine,
                Severity::Warning,
                "has no length, so it gets no seg, and GZDoom builds its own nodes; delete it",
            )
        } else if from != to && !has_sidedef[Side::Back] && linedef.flags & Linedef::TWO_SIDED != 0
        {
            let fault = "is marked two-sided but has no back side; add one, or clear the flag";
            (Code::MissingSide, Severity::Warning, fault)
        } else {
            return None;
        };
        let mut found = about(level, number, code, fault);
        found.severity = severity;
        Some(found)
    })
}
