//! The tree of one hull of one model.

use drova_tree::solids::{self, SolidTree};

use crate::Error;
use crate::compile::brush::BrushSet;
use crate::compile::csg::{FaceTexture, Union};
use crate::compile::job::Job;
use crate::contents::LeafContents;

pub(crate) type HullTree = SolidTree<LeafContents, Option<FaceTexture>>;

pub(crate) struct ModelTree {
    pub set: BrushSet,
    pub tree: HullTree,
}

impl ModelTree {
    pub fn build(job: Job<'_>, model: usize, Union { set, faces }: Union) -> Result<Self, Error> {
        let (search, progress) = (&job.options.search, job.tree_progress(model));
        let tree = solids::build(&set.planes, faces, LeafContents::default(), search, progress)?;
        Ok(Self { set, tree })
    }
}
