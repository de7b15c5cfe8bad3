//! A map that is built again and again, and what each build costs.

use drova_geom::DVec3;
use drova_report::{Diagnostic, Limit, Progress};
use drova_vis::Quality;

use super::cells::Cells;
use super::rectangle::Rectangle;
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
    pub(super) builds: Builds<'a>,
    warnings: Vec<Diagnostic>,
}

/// A map's brushes, their first build, and the eyes by which other builds are compared with that.
pub(super) struct Builds<'a> {
    pub source: MapSource,
    pub original: Trial,
    /// Hints are chosen for one sample of eyes and measured on another, so that luck does not count.
    pub choosing_eyes: Vec<DVec3>,
    pub measuring_eyes: Vec<DVec3>,
    pub progress: Progress<'a>,
}

/// One build.
pub(super) struct Trial {
    pub(super) level: Level,
    pub(super) cells: Cells,
}

impl Trial {
    /// The build, and its warnings.
    fn new(source: &MapSource, progress: Progress<'_>) -> Result<(Self, Vec<Diagnostic>), Error> {
        let Build { mut level, leak, warnings } = compile::build(source, progress)?;
        leak.map_or(Ok(()), |leak| Err(Error::Unsealed(leak)))?;
        let cells = Cells::new(&level.bsp, level.portals.take().unwrap_or_default());
        Ok((Self { level, cells }, warnings))
    }
}

impl<'a> Study<'a> {
    /// Builds the bytes of a `.map` file. It gets visible sets even if `options` asks for none.
    pub fn new(map: &'a [u8], resolver: Resolver<'a>, options: &Options) -> Result<Self, Error> {
        let parsed = Map::parse(map, resolver, options.omit_layers)?;
        let wads = Wads::load(&parsed, resolver, options);
        let source = MapSource::new(parsed, &wads, options, Progress::default())?;
        let (builds, warnings) =
            Builds::new(source, options.vis.or(Some(Quality::Full)), Progress::default())?;
        Ok(Self { map, builds, warnings })
    }

    /// What the build noticed.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// What the map costs as it stands.
    pub fn cost(&self) -> Cost {
        self.builds.cost_of(&self.builds.original)
    }
}

impl<'a> Builds<'a> {
    /// With the warnings of the first.
    pub fn new(
        mut source: MapSource,
        vis: Option<Quality>,
        progress: Progress<'a>,
    ) -> Result<(Self, Vec<Diagnostic>), Error> {
        (source.options.vis, source.options.cache) = (vis, None);
        let (original, warnings) = Trial::new(&source, progress)?;
        // No hint is worth a change of format.
        let format = original.level.format();
        (source.format, source.options.target) = (format, Some(format));
        source.options.may_widen = false;
        let [measuring_eyes, choosing_eyes] = eyes::samples(&original.level);
        Ok((Self { source, original, choosing_eyes, measuring_eyes, progress }, warnings))
    }

    /// The build of the brushes after an edit, unless that fails.
    pub fn after(&self, edit: impl FnOnce(MapSource) -> MapSource) -> Option<Trial> {
        Some(Trial::new(&edit(self.source.clone()), self.progress).ok()?.0)
    }

    /// The build with some hints, unless they break a limit of its format or of its game's engine.
    pub fn with_hints(&self, hints: &[Rectangle]) -> Option<Trial> {
        let trial =
            self.after(|source| source.with_hints(hints.iter().map(|hint| hint.sides())))?;
        let broken = |trial: &Trial| {
            trial.level.engine_limits().into_iter().filter(Limit::is_broken).count()
        };
        (broken(&trial) <= broken(&self.original)).then_some(trial)
    }

    pub fn cost_of(&self, Trial { level, cells }: &Trial) -> Cost {
        let faces_in_view = FacesInView::of(&level.bsp).mean(&self.measuring_eyes);
        Cost { faces_in_view, portals: cells.portals.len() }
    }
}
