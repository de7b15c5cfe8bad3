//! A `.map` file to a level.

mod assemble;
mod brush;
mod clusters;
mod csg;
mod draft;
mod expand;
mod fill;
mod gap;
mod guess;
mod hulls;
pub(crate) mod intent;
pub(crate) mod layers;
mod leak;
mod lighting;
mod meaning;
mod medium;
mod mend;
mod merge;
mod names;
mod options;
mod paint;
mod place;
mod reader;
mod refine;
mod source;
mod special;
mod surfaces;
mod update;
mod values;
mod wads;

use drova_formats::quake::bsp::Format;
use drova_report::{Diagnostic, Progress};

pub(crate) use self::draft::{BrushRef, Draft, Rock};
pub use self::gap::Gap;
pub use self::leak::Leak;
pub use self::options::{ClipType, Embed, Options, StandIn};
use self::source::Source;
pub use self::update::update_entities;
use crate::{Error, Level, PortalForm, VisOptions, limits, vis};

/// Gives the bytes of a file that a map names: a texture WAD, or another map.
pub type Resolver<'a> = &'a dyn Fn(&str) -> std::io::Result<Vec<u8>>;

/// A compiled map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The level. It is playable even if it leaks.
    pub level: Level,
    /// The text of the `.prt` file or, if the map is not sealed, where it leaks.
    pub portals: Result<String, Box<Leak>>,
    /// What the games' light tools read beside the level.
    pub side_files: Vec<SideFile>,
    /// What was noticed.
    pub warnings: Vec<Diagnostic>,
}

/// A file that belongs beside a level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SideFile {
    /// What takes the place of `bsp` in its name.
    pub extension: &'static str,
    /// `None` if this level has no such file, so that an old one would mislead.
    pub bytes: Option<Vec<u8>>,
}

/// Compiles the bytes of a `.map` file, with no lighting.
pub fn compile(
    map: &[u8],
    resolver: Resolver<'_>,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Compiled, Error> {
    build(Source::read(map, resolver, options)?, options, progress)
}

fn build(source: Source, options: &Options, progress: Progress<'_>) -> Result<Compiled, Error> {
    let options = &meaning::with_parameters(options, &source.entities);
    // Vis takes about this share of the time.
    let vis_share = usize::from(options.vis.is_some()) * 3;
    let (progress, vis_progress) =
        (progress.part(1, 1 + vis_share), progress.part(vis_share, 1 + vis_share));
    let (world, rooms) = hulls::world(&source, options)?;
    let (drawn, clipping) = rayon::join(
        || hulls::drawn(&source, world, options, progress),
        || hulls::clipping(&source, rooms.as_ref(), options, progress),
    );
    let ((drawn, portals), clipping) = (drawn?, clipping?);
    let usual_form =
        if source.format == Format::Bsp30 { PortalForm::HalfLife } else { PortalForm::Quake };
    let form = options.portal_form.unwrap_or(usual_form);
    let ((mut bsp, side_files), text) = rayon::join(
        || assemble::assemble(&source, &drawn, &clipping),
        || portals.as_ref().map(|portals| portals.to_text(form)).map_err(Box::clone),
    );
    let mut warnings = source.warnings;
    let may_widen = options.target.is_none() || options.may_widen;
    rayon::join(|| limits::fit(&mut bsp, may_widen, &mut warnings), || drop((drawn, clipping))).0?;
    if let (Ok(portals), Some(quality)) = (&portals, options.vis) {
        let keys = side_files.iter().find(|file| file.extension == "texinfo.json");
        let texinfo_file = keys.and_then(|file| file.bytes.as_deref());
        let options = VisOptions { quality, texinfo_file, ..VisOptions::default() };
        vis::fill_in(&mut bsp, portals, &options, vis_progress)?;
    }
    Ok(Compiled { level: Level { bsp }, portals: text, side_files, warnings })
}
