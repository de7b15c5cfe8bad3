//! What a map's hints do for the faces in view, and where new ones would do more.

mod cells;
mod confirm;
mod detail;
mod estimate;
mod group;
mod propose;
mod rectangle;
mod review;
mod search;
mod shape;

use drova_geom::DVec3;
use drova_report::{Diagnostic, Progress};
use drova_vis::Quality;

use self::cells::Cells;
pub use self::detail::CostlyBrush;
pub use self::review::{Hint, Review, Verdict};
pub use self::search::Suggestion;
use crate::compile::{Build, MapSource, Wads};
use crate::map::Map;
use crate::vis::{FacesInView, eyes};
use crate::{Error, Level, Options, Resolver, compile};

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
    wads: Wads,
    source: MapSource,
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
    fn new(source: &MapSource) -> Result<(Self, Vec<Diagnostic>), Error> {
        let Build { mut level, leak, warnings } = compile::build(source, Progress::default())?;
        leak.map_or(Ok(()), |leak| Err(Error::Unsealed(leak)))?;
        let cells = Cells::new(&level.bsp, level.portals.take().unwrap_or_default());
        Ok((Self { level, cells }, warnings))
    }
}

impl<'a> Study<'a> {
    /// Builds the bytes of a `.map` file. It gets visible sets even if `options` asks for none.
    pub fn new(map: &'a [u8], resolver: Resolver<'a>, options: &Options) -> Result<Self, Error> {
        let mut options = Options { vis: options.vis.or(Some(Quality::Full)), ..options.clone() };
        let parsed = Map::parse(map, resolver, options.omit_layers)?;
        let wads = Wads::load(&parsed, resolver, &options);
        let mut source = MapSource::new(parsed, &wads, &options, Progress::default())?;
        let (original, warnings) = Trial::new(&source)?;
        // No hint is worth a change of format.
        options.target = Some(original.level.format());
        (source.format, source.options.target) = (original.level.format(), options.target);
        let [measuring_eyes, choosing_eyes] = eyes::samples(&original.level);
        Ok(Self {
            map,
            resolver,
            options,
            wads,
            source,
            warnings,
            choosing_eyes,
            measuring_eyes,
            original,
        })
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

    /// The build of another text of the map, unless that fails.
    fn try_map(&self, map: &[u8]) -> Option<Trial> {
        let map = Map::parse(map, self.resolver, self.options.omit_layers).ok()?;
        let source = MapSource::new(map, &self.wads, &self.options, Progress::default()).ok()?;
        Some(Trial::new(&source).ok()?.0)
    }

    fn cost_of(&self, Trial { level, cells }: &Trial) -> Cost {
        let faces_in_view = FacesInView::of(&level.bsp).mean(&self.measuring_eyes);
        Cost { faces_in_view, portals: cells.portals.len() }
    }
}
