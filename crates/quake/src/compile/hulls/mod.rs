//! The clipping hulls: CSG, fill and tree again, on brushes that are grown by each mover's box.

mod brinks;
mod clipnodes;
mod expand;

use rayon::prelude::*;

pub(crate) use self::clipnodes::ClipHull;
pub(super) use self::expand::bevels;
use super::fill::{self, Seal};
use super::{Job, ModelTree, WORLD, brush::BrushSet, csg};
use crate::Error;

/// Hulls 1 and up, model after model. They need nothing of `other_passes`, so both run at once.
pub(super) fn build_alongside<T: Send>(
    job: Job<'_>,
    seal: &Seal,
    other_passes: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<(T, Vec<ClipHull>), Error> {
    let each = job.game.clip_hulls.len();
    let numbers = (0..job.source.models.len() * each).into_par_iter().with_max_len(1);
    let hulls = numbers.map(|number| build(job, number / each, 1 + number % each, seal));
    let (others, hulls) = rayon::join(other_passes, || hulls.collect::<Result<_, _>>());
    Ok((others?, hulls?))
}

fn build(job: Job<'_>, model: usize, hull: usize, seal: &Seal) -> Result<ClipHull, Error> {
    let is_omitted = job.options.omit_hulls.contains(&hull);
    let grown = if is_omitted { BrushSet::new() } else { expand::grow(job, model, hull)? };
    let mut union = csg::union(job, grown)?;
    if model == WORLD {
        union = fill::fill_clip_hull(job, union, seal)?;
    }
    let tree = ModelTree::build(job, model, union)?.tree;
    // Monsters take steps, and do not slide.
    let has_slides = job.options.fix_brinks && job.game.player_hulls.contains(&hull);
    let brinks = if has_slides { brinks::find(&tree, job.silent)? } else { Vec::new() };
    Ok(ClipHull::new(&tree, &brinks))
}
