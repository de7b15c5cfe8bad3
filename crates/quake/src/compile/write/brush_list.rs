//! The map's brushes, as the BSPX brush list holds them.

use drova_formats::quake::{ContentsCode, bsp};
use drova_geom::Plane;
use drova_report::Cancelled;
use rayon::prelude::*;

use super::tables::record;
use crate::bevels::is_slanted;
use crate::compile::hulls::bevels;
use crate::compile::{Brush, BrushSet, Job, WORLD};
use crate::map::role::listed_contents;

/// Those of each model whose contents are `wanted`.
pub(super) fn of(
    job: Job<'_>,
    wanted: fn(&ContentsCode) -> bool,
) -> Result<Vec<Vec<bsp::Brush>>, Cancelled> {
    let of_model = |(model, set): (usize, &BrushSet)| {
        let listed = set.brushes.par_iter().filter_map(|brush| {
            let contents = listed_contents(&brush.role, model == WORLD).filter(wanted)?;
            Some(job.silent.check().map(|()| listed(brush, contents, set)))
        });
        listed.collect()
    };
    job.source.models.iter().map(|model| &model.brush_set).enumerate().map(of_model).collect()
}

/// An engine moves each plane out by the mover's box, which needs the bevels of the clipping hulls.
fn listed(brush: &Brush, contents: ContentsCode, set: &BrushSet) -> bsp::Brush {
    let sides = brush.sides.iter().map(|side| side.plane(&set.planes));
    let bevels = bevels(brush, sides.clone().map(|side| side.normal).collect(), true);
    let bevels = bevels.into_iter().map(|(point, normal)| Plane::through(point, normal));
    let planes = sides.chain(bevels).filter(|plane| is_slanted(plane.normal));
    let planes = planes.map(|plane| (plane.normal.extend(plane.offset).as_vec4() + 0.0).to_array());
    bsp::Brush { bounds: record(brush.bounds), contents, planes: planes.collect() }
}
