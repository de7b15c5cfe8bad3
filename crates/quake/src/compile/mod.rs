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
mod tree;
mod update;
mod write;

use drova_formats::Resolver;
use drova_report::Progress;

use self::brush::{Brush, BrushSet, BrushSide, SideKind};
use self::csg::{CsgFace, FaceTexture, Union};
use self::fill::Seal;
use self::hulls::ClipHull;
use self::job::{Job, WORLD};
pub use self::options::{ClipType, Embed, Options, StandIn};
pub(crate) use self::read::{MapSource, Wads};
use self::tree::{HullTree, ModelTree};
pub use self::update::update_entities;
pub(crate) use self::write::Build;
use self::write::Drawn;
pub use self::write::{Compiled, SideFile};
use crate::map::Map;
use crate::{Error, VisOptions};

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
    let [building, lighting] = job::build_and_light_progress(options, progress);
    let mut build = build(&source, building)?;
    let lighting = lighting::light(&mut build, &source, lighting)?;
    Ok(write::with_side_files(build, lighting, source))
}

/// Makes a level of a map's brushes.
pub(crate) fn build(source: &MapSource, progress: Progress<'_>) -> Result<Build, Error> {
    let job = Job::new(source, progress);
    let world = csg::union_of_model(job, WORLD)?;
    let (world, seal) = fill::fill_outside(job, world)?;
    let (drawn, clip_hulls) = hulls::build_alongside(job, &seal, || {
        let mut trees = tree::build_trees(job, world, &seal)?;
        let leaf_portals = portals::between_leaves(job, &trees[WORLD])?;
        fill::fill_hollows(job, &mut trees[WORLD], &leaf_portals, &seal);
        let faces = faces::make_faces(job, &trees)?;
        let faces = faces::fix_t_junctions(job, &trees, faces)?;
        let portals =
            portals::make_portals(job, &trees[WORLD], &faces[WORLD].faces, leaf_portals, &seal)?;
        Ok(Drawn { trees, faces, portals })
    })?;
    let mut build = write::make_level(job, drawn, clip_hulls, seal)?;
    if let Some(quality) = source.options.vis.filter(|_| build.leak.is_none()) {
        let options = VisOptions {
            quality,
            cache: source.options.vis_cache.as_ref(),
            ..VisOptions::default()
        };
        build.level.update_vis(&options, job.vis_progress())?;
    }
    Ok(build)
}
