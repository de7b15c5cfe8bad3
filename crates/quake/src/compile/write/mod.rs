//! The last passes: trees and faces to a level, and the files that go beside it.

mod brush_list;
mod side_files;
mod tables;

use std::sync::Arc;

use drova_formats::quake::{Bsp, ContentsCode, Portals, bsp};
use drova_report::Diagnostic;

pub use self::side_files::SideFile;
pub(crate) use self::tables::Drawn;
use super::{ClipHull, Job, MapSource, Seal};
use crate::light::LightKeys;
use crate::{Error, Leak, Level, Lighting, limits};

/// A compiled map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The level. It is playable even if it leaks.
    pub level: Level,
    /// The text of the `.prt` file or, if the map is not sealed, where it leaks.
    pub portals: Result<String, Box<Leak>>,
    /// What engines and light tools read beside the level, such as its `.lit` file.
    pub side_files: Vec<SideFile>,
    /// What came of lighting it. Those warnings are among the rest.
    pub lighting: Lighting,
    /// What was noticed.
    pub warnings: Vec<Diagnostic>,
    /// The names of the textures that were not found.
    #[doc(hidden)]
    pub missing_textures: Vec<String>,
    /// For each entity of the level, the line of the map that it starts on.
    #[doc(hidden)]
    pub entity_lines: Vec<usize>,
}

impl Compiled {
    /// The pointfiles, which show an editor the way out of a leak.
    #[doc(hidden)]
    pub fn pointfiles(&self) -> [SideFile; 2] {
        let trail = self.portals.as_ref().err().map_or(&[][..], |leak| &leak.trail);
        side_files::pointfiles(trail, self.level.game())
    }
}

/// All of a level that is made from its brushes.
#[derive(Clone)]
pub(super) struct Geometry {
    pub bsp: Bsp,
    /// For each texinfo.
    light_keys: Vec<Arc<LightKeys>>,
    portals: Option<Portals>,
    /// The clip brushes of each model.
    clips: Arc<[Vec<bsp::Brush>]>,
    pub leak: Option<Box<Leak>>,
    pub shut_gaps: Vec<Diagnostic>,
}

/// A level as the passes leave it, with nothing turned to text.
pub(crate) struct Build {
    pub level: Level,
    pub leak: Option<Box<Leak>>,
    pub warnings: Vec<Diagnostic>,
}

pub(super) fn fill_tables(
    job: Job<'_>,
    mut drawn: Drawn,
    clip_hulls: Vec<ClipHull>,
    seal: Seal,
) -> Result<Geometry, Error> {
    let (mut bsp, light_keys) = tables::fill(job, &drawn, &clip_hulls)?;
    if job.options.brush_list {
        bsp.add_brush_list(&brush_list::of(job, |_| true)?);
    }
    let clips = brush_list::of(job, |&contents| contents == ContentsCode::CLIP)?.into();
    let portals = drawn.portals.clusters.take();
    let (leak, shut_gaps) = match seal {
        Seal::Sealed(_, shut) => (None, shut),
        Seal::Leaks(leak) => (Some(leak), Vec::new()),
        Seal::NotTested => (None, Vec::new()),
    };
    Ok(Geometry { bsp, light_keys, portals, clips, leak, shut_gaps })
}

pub(super) fn make_level(geometry: Geometry, source: &MapSource) -> Result<Build, Error> {
    let Geometry { mut bsp, light_keys, portals, clips, leak, shut_gaps } = geometry;
    let (options, mut warnings) = (&source.options, source.warnings.clone());
    bsp.entities = source.entities.clone().into();
    limits::fit(&mut bsp, options.target.is_none() || options.may_widen, &mut warnings)?;
    warnings.extend(shut_gaps);
    let left_out = Some(source.textures.left_out.clone().into());
    let level = Level { portals, light_keys, left_out, clips, ..Level::new(bsp) };
    Ok(Build { level, leak, warnings })
}

pub(super) fn with_side_files(build: Build, lighting: Lighting, source: MapSource) -> Compiled {
    let Build { level, leak, warnings } = build;
    let form = source.options.portal_form.unwrap_or(source.game.portal_form);
    let missing_textures = source.textures.missing.clone();
    let entity_lines = source.lines.clone();
    let (text, side_files) = rayon::join(
        || level.portals.as_ref().map(|portals| portals.to_text(form)).unwrap_or_default(),
        || side_files::for_light_tools(&level, source),
    );
    Compiled {
        portals: leak.map_or(Ok(text), Err),
        level,
        side_files,
        lighting,
        warnings,
        missing_textures,
        entity_lines,
    }
}
