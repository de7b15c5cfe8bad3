//! Where the contents of hull 0 change, a face must be drawn.

use drova_formats::quake::Bsp;
use drova_geom::DVec3;
use drova_report::{Code, Diagnostic};

use super::fault::fault;
use super::hulls::{Border, OpenCell, borders};
use super::source::ModelSource;
use crate::convex::moved;
use crate::face_index::{Face, Faces};
use crate::game::{Game, matches_any};
use crate::tolerance::{BOX_SLACK, COVERING_FACE, CRACK, SLACK, SLANT_ACROSS_CRACK, SLIVER};
use crate::{Contents, Hull, records};
use rayon::prelude::*;

pub(super) fn check(
    hull: Hull<'_>,
    cells: &[OpenCell],
    faces: &Faces,
    source: Option<&ModelSource>,
) -> Vec<Diagnostic> {
    let found = cells.par_iter().map_init(Vec::new, |scratch, open| {
        // Half-Life does not draw a liquid's surface from below.
        let mut walls = borders(hull, open, scratch)
            .filter(|border| border.beyond.is_opaque() || open.contents == Contents::Empty)
            .filter(|border| border.outline.is_wider_than(SLACK));
        let unmarked = |wall: &Border| {
            (faces.model == 0).then(|| unmarked(hull.bsp, open.leaf(), wall, faces))?
        };
        walls.find_map(|wall| hole(hull, &wall, open, faces, source).or_else(|| unmarked(&wall)))
    });
    found.flatten_iter().collect()
}

/// A point of a wall that none of the faces that pass a test covers.
fn bare_point(wall: &Border, faces: &Faces, passes: impl Fn(usize) -> bool) -> Option<DVec3> {
    faces.bare_point(&wall.outline.0, |face| wall.is_faced_by(face) && passes(face.number))
}

fn hole(
    hull: Hull<'_>,
    wall: &Border,
    open: &OpenCell,
    faces: &Faces,
    source: Option<&ModelSource>,
) -> Option<Diagnostic> {
    // Two planes that are stored in `f32` may close a thin wedge, open or solid, far from where its
    // faces end.
    let facing = open.cell.planes().filter(|plane| plane.normal.dot(wall.normal) < -COVERING_FACE);
    let roomy = wall.outline.clone().within(facing.map(|plane| moved(plane, -SLIVER)))?;
    let point = faces.bare_point(&roomy.0, |face| wall.is_faced_by(face))?;
    if hull.contents_at(point + wall.normal * SLIVER) == open.contents {
        return None;
    }
    let Some(source) = source else {
        let message = "a wall has no face; only the source can tell if that is meant";
        return Some(fault(Code::Hole, point, message).into_warning());
    };
    // Nothing is drawn where a gap was shut.
    if !wall.outline.is_wider_than(SLANT_ACROSS_CRACK * source.seal) {
        return None;
    }
    let sides = || source.sides_at(point, wall.normal).map(|(_, side)| side);
    let side = sides().next().filter(|_| sides().all(|side| side.role.is_drawn))?;
    Some(fault(Code::Hole, point, "this side of a brush has no face here").on_line(side.line))
}

/// The world's faces are drawn only if a leaf that is in view marks them.
fn unmarked(bsp: &Bsp, number: usize, wall: &Border, faces: &Faces) -> Option<Diagnostic> {
    let bounds = records::bounds(bsp.leaves[number].bounds).grown(BOX_SLACK);
    if let Some(corner) = wall.outline.corners().find(|&corner| !bounds.contains(corner)) {
        return Some(fault(Code::Bounds, corner, format!("leaf {number} reaches outside its box")));
    }
    let unmarked = Game::of(bsp.format).textures.unmarked;
    let marks = |leaf: usize, face| {
        bsp.marks(&bsp.leaves[leaf]).contains(&face)
            || matches_any(bsp.texture_name(&bsp.faces[face]), unmarked)
    };
    // A sliver of another leaf may lie between this one and the wall.
    let is_drawn = |face| match bsp.row_of(&bsp.leaves[number]) {
        Some(row) => bsp.row(row).any(|leaf| marks(leaf, face)),
        None => (1..=bsp.models[0].leaves).any(|leaf| marks(leaf, face)),
    };
    bare_point(wall, faces, |face| marks(number, face))?;
    let point = bare_point(wall, faces, is_drawn)?;
    let face = faces.at(point, -CRACK).find(|face| wall.is_faced_by(face))?.number;
    let message =
        format!("face {face} is on a wall of leaf {number}, and no leaf in its set marks it");
    Some(fault(Code::Hidden, point, message))
}

impl Border {
    fn is_faced_by(&self, face: &Face) -> bool {
        face.plane.normal.dot(self.normal) < -COVERING_FACE
    }
}
