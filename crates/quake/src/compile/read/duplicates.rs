//! Brushes that were pasted over their own copies. CSG would cut each by all of the others.

use drova_report::{Code, Diagnostic};
use rustc_hash::FxHashMap;

use super::Model;
use crate::BrushContents;
use crate::compile::{Brush, BrushSide, SideKind};

/// Drops each brush that a later one of its model wholly replaces, with one warning for them all.
pub(super) fn drop_all(models: &mut [Model]) -> Option<Diagnostic> {
    let mut dropped = Vec::new();
    for brushes in models.iter_mut().map(|model| &mut model.brush_set.brushes) {
        let mut latest = FxHashMap::with_capacity_and_hasher(brushes.len(), Default::default());
        brushes.reverse();
        brushes.retain(|brush @ Brush { role, .. }| {
            let is_hint = role.contents == BrushContents::Empty && role.clip_hulls == 0;
            let copy = latest.insert(likeness(brush), role.line).filter(|_| !is_hint);
            dropped.extend(copy.map(|copy| (role.line, copy)));
            copy.is_none()
        });
        brushes.reverse();
    }
    let (line, copy) = *dropped.iter().min()?;
    let mut message = format!("the brush on line {copy} is a copy of this one, which is skipped");
    if dropped.len() > 1 {
        message += &format!("; {} brushes are skipped for that reason", dropped.len());
    }
    Some(Diagnostic::warning(Code::DuplicateBrush, message).on_line(line))
}

/// All that a brush is but its textures, of which the later brush's would show.
fn likeness(Brush { sides, role, .. }: &Brush) -> impl Eq + std::hash::Hash + use<> {
    let side =
        |side: &BrushSide| (side.winding.plane(), side.outside, side.kind == SideKind::Bevel);
    let mut sides: Vec<_> = sides.iter().map(side).collect();
    sides.sort_unstable();
    let habits = [role.is_mirrored, role.keeps_faces, role.spares_faces];
    (sides, role.detail, role.contents, role.clip_hulls, habits)
}
