//! A finding with a place.

use drova_geom::DVec3;
use drova_report::{Code, Diagnostic};

pub(super) fn fault(code: Code, place: DVec3, message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(code, message).near(place)
}
