//! What a map's hints do for the faces in view, and where new ones would do more.

mod cells;
mod confirm;
mod detail;
mod estimate;
mod eyes;
mod group;
mod propose;
mod review;
mod search;
mod shape;
mod sheet;

use drova_formats::quake::bsp::Format;
use drova_geom::DVec3;
use drova_report::Diagnostic;
use drova_vis::Quality;

use self::cells::Cells;
pub use self::detail::CostlyBrush;
pub use self::review::{Hint, Review, Verdict};
pub use self::search::Suggestion;
use crate::compile::Draft;
use crate::{Error, Level, Options, Resolver};

/// A change in the faces in view that is smaller than this is none.
const NEGLIGIBLE: f64 = 0.005;

/// What one build costs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// The world's faces in the visible set, averaged over the places where a player can stand.
    pub faces_in_view: f64,
    /// Vis takes longer with more of these.
    pub portals: usize,
}

/// A map, built as it stands.
///
/// Every figure comes from a real build with visible sets. The work is done a try at a time, by
/// iterators, so that the caller decides when to stop and the same number of tries always gives
/// the same result.
pub struct Study<'a> {
    map: &'a [u8],
    resolver: Resolver<'a>,
    options: Options,
    warnings: Vec<Diagnostic>,
    /// Hints are chosen for one sample of eyes and measured on another, so that luck does not count.
    choosing_eyes: Vec<DVec3>,
    measuring_eyes: Vec<DVec3>,
    original: Trial,
}

/// One build.
struct Trial {
    level: Level,
    cells: Cells,
}

impl Trial {
    /// The build, and its warnings.
    fn new(draft: Draft<'_>) -> Result<(Self, Vec<Diagnostic>), Error> {
        let compiled = draft.compile()?;
        let cells = Cells::new(&compiled.level.bsp, &compiled.portals.map_err(Error::Unsealed)?)?;
        Ok((Self { level: compiled.level, cells }, compiled.warnings))
    }
}

impl<'a> Study<'a> {
    /// Builds the bytes of a `.map` file. It gets visible sets even if `options` asks for none.
    pub fn new(map: &'a [u8], resolver: Resolver<'a>, options: &Options) -> Result<Self, Error> {
        let mut options = Options { vis: options.vis.or(Some(Quality::Full)), ..options.clone() };
        let (original, warnings) = Trial::new(Draft::read(map, resolver, &options)?)?;
        // No hint is worth a change of format.
        options.target = Some(original.level.format());
        let [choosing_eyes, measuring_eyes] = eyes::two_samples(&original.level);
        Ok(Self { map, resolver, options, warnings, choosing_eyes, measuring_eyes, original })
    }

    /// What the build noticed.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// What the map costs as it stands.
    pub fn cost(&self) -> Cost {
        self.cost_of(&self.original)
    }

    /// Weighs the map's own brushes. Item `n` is what is known after `n` tries, of one build each.
    pub fn review(&self) -> Result<impl Iterator<Item = Review>, Error> {
        review::tries(self)
    }

    /// Searches for new hints. Item `n` is the best map after `n` tries, each of which puts a batch
    /// of hints to the test. It ends when no hint is left that is worth trying.
    pub fn suggest(&self) -> impl Iterator<Item = Suggestion> {
        search::tries(self)
    }

    fn is_half_life(&self) -> bool {
        self.original.level.format() == Format::Bsp30
    }

    fn draft(&self, map: &[u8]) -> Result<Draft<'_>, Error> {
        Draft::read(map, self.resolver, &self.options)
    }

    fn cost_of(&self, Trial { cells, .. }: &Trial) -> Cost {
        let faces_in_view = cells.mean_faces_in_view(&self.measuring_eyes);
        Cost { faces_in_view, portals: cells.portals.len() }
    }
}
