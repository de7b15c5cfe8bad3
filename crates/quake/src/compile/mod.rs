//! A `.map` file to a level.

mod assemble;
mod brush;
mod clusters;
mod csg;
mod draft;
mod expand;
mod fill;
mod gap;
mod hulls;
pub(crate) mod intent;
mod leak;
mod lighting;
mod meaning;
mod medium;
mod mend;
mod merge;
mod options;
mod paint;
mod place;
mod reader;
mod refine;
mod source;
mod special;
mod surfaces;
mod wads;

use drova_formats::quake::bsp::{self, Format};
use drova_geom::{Bounds, DVec3};
use drova_report::{Diagnostic, Progress};

pub(crate) use self::draft::{BrushRef, Draft, Rock};
pub use self::gap::Gap;
pub use self::leak::Leak;
pub use self::options::{ClipType, Embed, Options};
use self::source::Source;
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
    // Vis takes about this share of the time.
    let vis_share = usize::from(options.vis.is_some()) * 3;
    let (progress, vis_progress) =
        (progress.part(1, 1 + vis_share), progress.part(vis_share, 1 + vis_share));
    let (drawn, clipping) = rayon::join(
        || hulls::drawn(&source, options, progress),
        || hulls::clipping(&source, options, progress),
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

/// The bytes of the compiled level `old`, with the entities of `map` and all else as it was.
pub fn update_entities(
    map: &[u8],
    old: &[u8],
    resolver: Resolver<'_>,
    options: &Options,
) -> Result<Vec<u8>, Error> {
    let level = Level::read(old)?;
    let options = Options { target: Some(level.format()), ..options.clone() };
    let mut source = Source::read(map, resolver, &options)?;
    // Compilers differ on some models' boxes, so one that is not the same must have the same owner.
    let is_same = |(number, (new, old)): (usize, (&source::Model, &bsp::Model))| {
        let corners =
            old.bounds.as_chunks::<3>().0.iter().map(|corner| DVec3::from(corner.map(f64::from)));
        let (old, name) = (Bounds::around(corners), format!("*{number}"));
        let [now, then] = [&source.entities, &level.bsp.entities].map(|entities| {
            let owner = entities.iter().find(|entity| entity.get("model") == Some(name.as_bytes()));
            owner.map(|owner| (owner.get("classname"), owner.numbers::<3>("origin")))
        });
        let is_close =
            old.min.abs_diff_eq(new.bounds.min, 2.0) && old.max.abs_diff_eq(new.bounds.max, 2.0);
        is_close || now == then && (new.body.brushes.is_empty() || old.touches(&new.bounds))
    };
    if source.models.len() != level.bsp.models.len()
        || !source.models.iter().zip(&level.bsp.models).enumerate().all(is_same)
    {
        return Err(Error::ModelsChanged);
    }
    // Which WADs the engine needs was settled when the textures were stored.
    let old_wads = level.bsp.entities.first().and_then(|world| world.get("wad"));
    if let Some(wads) = old_wads.filter(|_| options.trim_wad_key) {
        source.entities[0].set(b"wad", wads);
    }
    lighting::keep_light_styles(&mut source.entities, &level.bsp.entities);
    Ok(bsp::with_entities(old, &source.entities)?)
}
