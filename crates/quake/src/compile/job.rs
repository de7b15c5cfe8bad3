//! What every pass is given, and how the passes share the progress of a compile.

use drova_report::Progress;
use drova_tree::Effort;

use super::{MapSource, Options};
use crate::Game;

/// The number of the world's model.
pub(super) const WORLD: usize = 0;

/// The progress of each stage of a compile.
#[derive(Clone, Copy)]
pub(super) struct Shares<'a> {
    pub hints: Progress<'a>,
    pub geometry: Progress<'a>,
    pub vis: Progress<'a>,
    pub light: Progress<'a>,
}

impl<'a> Shares<'a> {
    /// By the times that they take on real maps.
    pub fn of(options: &Options, progress: Progress<'a>) -> Self {
        let hints = 40 * usize::from(options.search.effort == Effort::Best);
        let [vis, light] = [options.vis.is_some(), options.light.is_some()].map(usize::from);
        let times = [hints, 1, 3 * vis, 4 * light];
        let [hints, geometry, vis, light] = times.map(|it| progress.part(it, times.iter().sum()));
        Self { hints, geometry, vis, light }
    }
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
        self.progress.part(
            self.source.models[model].brush_set.brushes.len(),
            self.game.hulls() * self.brushes,
        )
    }
}
