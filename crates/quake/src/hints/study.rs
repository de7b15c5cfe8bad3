//! A map that is built again and again, and what each build costs.

use drova_geom::DVec3;
use drova_report::{Diagnostic, Progress};
use drova_vis::Quality;

use super::cells::Cells;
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
    pub(super) map: &'a [u8],
    resolver: Resolver<'a>,
    wads: Wads,
    pub(super) source: MapSource,
    warnings: Vec<Diagnostic>,
    /// Hints are chosen for one sample of eyes and measured on another, so that luck does not count.
    pub(super) choosing_eyes: Vec<DVec3>,
    pub(super) measuring_eyes: Vec<DVec3>,
    pub(super) original: Trial,
}

/// One build.
pub(super) struct Trial {
    pub(super) level: Level,
    pub(super) cells: Cells,
}

impl Trial {
    /// The build, and its warnings.
    pub(super) fn new(source: &MapSource) -> Result<(Self, Vec<Diagnostic>), Error> {
        let Build { mut level, leak, warnings } = compile::build(source, Progress::default())?;
        leak.map_or(Ok(()), |leak| Err(Error::Unsealed(leak)))?;
        let cells = Cells::new(&level.bsp, level.portals.take().unwrap_or_default());
        Ok((Self { level, cells }, warnings))
    }
}

impl<'a> Study<'a> {
    /// Builds the bytes of a `.map` file. It gets visible sets even if `options` asks for none.
    pub fn new(map: &'a [u8], resolver: Resolver<'a>, options: &Options) -> Result<Self, Error> {
        let options = Options { vis: options.vis.or(Some(Quality::Full)), ..options.clone() };
        let parsed = Map::parse(map, resolver, options.omit_layers)?;
        let wads = Wads::load(&parsed, resolver, &options);
        let mut source = MapSource::new(parsed, &wads, &options, Progress::default())?;
        let (original, warnings) = Trial::new(&source)?;
        // No hint is worth a change of format.
        let format = original.level.format();
        (source.format, source.options.target) = (format, Some(format));
        let [measuring_eyes, choosing_eyes] = eyes::samples(&original.level);
        Ok(Self { map, resolver, wads, source, warnings, choosing_eyes, measuring_eyes, original })
    }

    /// What the build noticed.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// What the map costs as it stands.
    pub fn cost(&self) -> Cost {
        self.cost_of(&self.original)
    }

    /// The build of another text of the map, unless that fails.
    pub(super) fn try_map(&self, map: &[u8]) -> Option<Trial> {
        let options = &self.source.options;
        let map = Map::parse(map, self.resolver, options.omit_layers).ok()?;
        let source = MapSource::new(map, &self.wads, options, Progress::default()).ok()?;
        Some(Trial::new(&source).ok()?.0)
    }

    pub(super) fn cost_of(&self, Trial { level, cells }: &Trial) -> Cost {
        let faces_in_view = FacesInView::of(&level.bsp).mean(&self.measuring_eyes);
        Cost { faces_in_view, portals: cells.portals.len() }
    }
}
