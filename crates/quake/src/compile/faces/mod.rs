//! The passes that make the drawn faces of each model from its tree.

mod make;
mod merge;
mod t_junctions;

use rayon::prelude::*;

pub(crate) use self::make::{DrawFace, ModelFaces};
use super::job::Job;
use super::tree::ModelTree;
use crate::Error;

/// Merges the faces on each node, and subdivides them to fit lightmaps.
pub(super) fn make_faces(job: Job<'_>, trees: &[ModelTree]) -> Result<Vec<ModelFaces>, Error> {
    make::check_lightmaps(job, trees)?;
    trees.par_iter().map(|tree| Ok(make::faces_of(job, tree)?)).collect()
}

pub(super) fn fix_t_junctions(
    job: Job<'_>,
    trees: &[ModelTree],
    faces: Vec<ModelFaces>,
) -> Result<Vec<ModelFaces>, Error> {
    let models = faces.into_par_iter().zip(trees);
    let fixed = models.map(|(faces, tree)| t_junctions::fix(job, &tree.tree, faces)).collect();
    Ok(job.silent.check().map(|()| fixed)?)
}
