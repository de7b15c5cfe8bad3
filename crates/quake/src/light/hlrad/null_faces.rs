//! The walls of the world that have no face, as `null` leaves them. They stop light all the same.

use drova_formats::quake::bsp::{Bsp, SOLID_LEAF};
use drova_geom::{DVec3, area_vector, centre};
use drova_report::Progress;
use rayon::prelude::*;

use crate::face_index::Faces;
use crate::hull_cells::HullCells;
use crate::{Error, Hull};

/// Their outlines, clockwise from the open side.
pub(super) fn of_world(bsp: &Bsp) -> Result<Vec<Vec<DVec3>>, Error> {
    let (cells, faces) =
        rayon::join(|| HullCells::of(bsp, 0, |_| true, Progress::default()), || Faces::of(bsp, 0));
    let is_open =
        |child: i32| child != SOLID_LEAF && bsp.leaves[!child as usize].contents.is_open();
    let is_wall = |a: i32, b: i32| a == SOLID_LEAF && is_open(b);
    let walls = cells?.outlines(|front, back| is_wall(front, back) || is_wall(back, front));
    let world = Hull::new(bsp, 0, 0).expect("a valid level has a world");
    let turn = |mut wall: Vec<DVec3>| {
        let behind =
            centre(&wall) + area_vector(&wall).normalize_or_zero() * crate::tolerance::NEAR_SOLID;
        if is_open(world.leaf_at(behind)) {
            wall.reverse();
        }
        wall
    };
    Ok(walls
        .into_par_iter()
        .filter(|wall| faces.bare_point(wall, |_| true).is_some())
        .map(turn)
        .collect())
}
