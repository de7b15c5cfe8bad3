//! The tree of one hull of one model.

use drova_tree::solids::{self, SolidTree};

use crate::compile::{BrushSet, FaceTexture, Job, Union};
use crate::{Error, LeafContents};

pub(crate) type HullTree = SolidTree<LeafContents, Option<FaceTexture>>;

pub(crate) struct ModelTree {
    pub brush_set: BrushSet,
    pub tree: HullTree,
}

impl ModelTree {
    pub fn build(
        job: Job<'_>,
        model: usize,
        Union { brush_set, faces }: Union,
    ) -> Result<Self, Error> {
        let (search, progress) = (&job.options.search, job.tree_progress(model));
        let tree =
            solids::build(&brush_set.planes, faces, LeafContents::default(), search, progress)?;
        Ok(Self { brush_set, tree })
    }
}
