//! What every pass is given, and how the passes share the progress of a compile.

use drova_report::Progress;

use super::{MapSource, Options};
use crate::Game;

/// The number of the world's model.
pub(super) const WORLD: usize = 0;

/// Vis takes about so many times as long as the trees.
const VIS_SHARE: usize = 3;

/// Light takes about as long as all the rest.
pub(super) fn build_and_light_progress<'a>(
    options: &Options,
    progress: Progress<'a>,
) -> [Progress<'a>; 2] {
    let light = usize::from(options.light.is_some());
    [1, light].map(|share| progress.part(share, 1 + light))
}

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub source: &'a MapSource,
    pub game: &'a Game,
    pub options: &'a Options,
    /// For the passes that can be cancelled, but are too short to report.
    pub silent: Progress<'a>,
    progress: Progress<'a>,
    brushes: usize,
}

impl<'a> Job<'a> {
    pub fn new(source: &'a MapSource, progress: Progress<'a>) -> Self {
        let brushes = source.models.iter().map(|model| model.brush_set.brushes.len()).sum();
        let (game, options) = (source.game, &source.options);
        Self { source, game, options, silent: progress.silent(), progress, brushes }
    }

    /// The share of one hull of one model.
    pub fn tree_progress(self, model: usize) -> Progress<'a> {
        let trees = self.progress.part(1, 1 + VIS_SHARE * usize::from(self.options.vis.is_some()));
        trees.part(
            self.source.models[model].brush_set.brushes.len(),
            self.game.hulls() * self.brushes,
        )
    }

    pub fn vis_progress(self) -> Progress<'a> {
        self.progress.part(VIS_SHARE, 1 + VIS_SHARE)
    }
}
