//! The tree pass: a BSP tree for hull 0 of each model.

mod halve;
mod model_tree;

use rayon::prelude::*;

pub(crate) use self::model_tree::{HullTree, ModelTree};
use super::csg::{self, Union};
use super::{Job, Seal, WORLD};
use crate::Error;

pub(super) fn build_trees(
    job: Job<'_>,
    world: Union,
    seal: &Seal,
) -> Result<Vec<ModelTree>, Error> {
    let others = (1..job.source.models.len()).into_par_iter().with_max_len(1);
    let unions = others.map(|model| (model, csg::union_of_model(job, model)));
    let unions = rayon::iter::once((WORLD, Ok(world))).chain(unions);
    let trees = unions.map(|(model, union)| ModelTree::build(job, model, union?));
    let mut trees = trees.collect::<Result<Vec<_>, _>>()?;
    if !matches!(seal, Seal::Leaks(_)) {
        halve::cut_cells(job, &mut trees[WORLD])?;
    }
    Ok(trees)
}
