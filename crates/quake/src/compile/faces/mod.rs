//! The passes that make the drawn faces of each model from its tree.

mod make;
mod merge;
mod t_junctions;

use rayon::prelude::*;

pub(crate) use self::make::{DrawFace, ModelFaces};
use super::{Job, ModelTree};
use crate::Error;

/// Merges the faces on each node, and subdivides them to fit lightmaps.
pub(super) fn make_faces(job: Job<'_>, trees: &[ModelTree]) -> Result<Vec<ModelFaces>, Error> {
    make::check_lightmaps(job, trees)?;
    trees.par_iter().map(|model| Ok(make::faces_of(job, &model.tree)?)).collect()
}

pub(super) fn fix_t_junctions(
    job: Job<'_>,
    trees: &[ModelTree],
    faces: Vec<ModelFaces>,
) -> Result<Vec<ModelFaces>, Error> {
    let models = faces.into_par_iter().zip(trees);
    let fixed = models.map(|(faces, model)| t_junctions::fix(job, &model.tree, faces));
    Ok(fixed.collect::<Result<_, _>>()?)
}
