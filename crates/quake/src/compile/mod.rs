//! A `.map` file to a level. Each pass has a file or a folder here.

mod brush;
mod csg;
pub(crate) mod experiments;
mod faces;
mod fill;
mod hulls;
mod job;
mod lighting;
mod options;
mod portals;
mod read;
mod reuse;
mod tree;
mod update;
mod write;

use drova_formats::Resolver;
use drova_report::Progress;

use self::brush::{Brush, BrushSet, BrushSide, SideKind};
use self::csg::{CsgFace, FaceTexture, Union};
use self::fill::Seal;
use self::hulls::ClipHull;
use self::job::{Job, Shares, WORLD};
pub use self::options::{ClipType, Embed, Options, StandIn};
pub(crate) use self::read::{MapSource, Wads};
pub(crate) use self::reuse::KeptGeometry;
use self::tree::{HullTree, ModelTree};
pub use self::update::update_entities;
pub(crate) use self::write::Build;
pub use self::write::{Compiled, SideFile};
use self::write::{Drawn, Geometry};
use crate::map::Map;
use crate::{Error, VisOptions, hints};

/// Compiles the bytes of a `.map` file.
pub fn compile(
    map: &[u8],
    resolver: Resolver<'_>,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Compiled, Error> {
    let map = Map::parse(map, resolver, options.omit_layers)?;
    let wads = Wads::load(&map, resolver, options);
    let source = MapSource::new(map, &wads, options, progress)?;
    let shares = Shares::of(options, progress);
    let geometry = reuse::kept_or(&source, || {
        make_geometry(&*hints::for_effort(&source, shares.hints)?, shares.geometry)
    })?;
    let mut build = write::make_level(geometry, &source)?;
    add_vis(&mut build, options, shares.vis)?;
    let lighting = lighting::light(&mut build, &source, resolver, shares.light)?;
    Ok(write::with_side_files(build, lighting, source))
}

/// Makes the trees, faces, portals and hulls of a map's brushes.
fn make_geometry(source: &MapSource, progress: Progress<'_>) -> Result<Geometry, Error> {
    let job = Job::new(source, progress);
    let world = csg::union_of_model(job, WORLD)?;
    let (world, seal) = fill::fill_outside(job, world)?;
    let (drawn, clip_hulls) = hulls::build_alongside(job, &seal, || {
        let mut trees = tree::build_trees(job, world, &seal)?;
        let leaf_portals = portals::between_leaves(job, &trees[WORLD])?;
        fill::fill_hollows(job, &mut trees[WORLD], &leaf_portals, &seal);
        let faces = faces::make_faces(job, &trees)?;
        let faces = faces::fix_t_junctions(job, &trees, faces)?;
        let portals = portals::make_portals(job, &trees[WORLD], leaf_portals, &seal)?;
        Ok(Drawn { trees, faces, portals })
    })?;
    write::fill_tables(job, drawn, clip_hulls, seal)
}

/// A level with its vis and no light, as the study of hints tries it.
pub(crate) fn build(source: &MapSource, progress: Progress<'_>) -> Result<Build, Error> {
    let mut build = write::make_level(make_geometry(source, progress)?, source)?;
    add_vis(&mut build, &source.options, progress).map(|()| build)
}

fn add_vis(build: &mut Build, options: &Options, progress: Progress<'_>) -> Result<(), Error> {
    let cache = options.cache.as_ref();
    match options.vis.filter(|_| build.leak.is_none()) {
        Some(quality) => build
            .level
            .update_vis(&VisOptions { quality, cache, ..VisOptions::default() }, progress)?,
        None => cache.into_iter().for_each(|cache| build.level.restore_vis(cache)),
    }
    Ok(())
}
