//! The trees of every model: hull 0, which is drawn, and the hulls that movers are clipped by.
//!
//! Both kinds wait only for the fill of the world's hull 0, so the passes that follow its tree run
//! beside the others'.

use drova_formats::quake::portals::Portals;
use drova_geom::{Bounds, DVec3};
use drova_report::Progress;
use drova_tree::solids::{self, SolidTree};
use drova_tree::{BuildError, Child};
use rayon::prelude::*;

use super::brush::Body;
use super::csg::{Boundary, Skin};
use super::fill::{Rooms, Sealing};
use super::medium::Medium;
use super::source::Source;
use super::surfaces::{self, Surface};
use super::{Leak, Options, clusters, csg, expand, leak, refine};
use crate::{Error, Liquids};

pub(super) type HullTree = SolidTree<Medium, Option<Skin>>;

/// One hull of one model.
pub(super) struct BuiltHull {
    pub body: Body,
    pub tree: HullTree,
}

/// The brushes of one hull of one model, and the faces of their union.
pub(super) struct Shell {
    body: Body,
    faces: Vec<Boundary>,
    leak: Option<Box<Leak>>,
}

impl Shell {
    fn new(source: &Source, model: usize, hull: usize, options: &Options) -> Self {
        let body = expand::for_hull(&source.models[model].body, source.format, hull, options);
        Self { faces: csg::boundary(&body), body, leak: None }
    }

    fn build(self, options: &Options, progress: Progress<'_>) -> Result<BuiltHull, BuildError> {
        let Self { body, faces, .. } = self;
        let tree =
            solids::build(&body.planes, faces, Medium::default(), &options.search, progress)?;
        Ok(BuiltHull { body, tree })
    }
}

/// Hull 0 of each model.
pub(super) struct Drawn {
    pub hulls: Vec<BuiltHull>,
    /// For each, the vertices and what is drawn on them.
    pub surfaces: Vec<(Vec<DVec3>, Vec<Surface>)>,
    /// For each leaf of the world.
    pub boxes: Vec<Bounds<DVec3>>,
}

/// Hull 0 of the world with its outside filled, and its rooms if it is sealed.
pub(super) fn world(
    source: &Source,
    options: &Options,
) -> Result<(Shell, Option<Rooms>), BuildError> {
    let mut shell = Shell::new(source, 0, 0, options);
    if options.no_fill {
        return Ok((shell, None));
    }
    let sealing = Sealing::find(&shell.body, &shell.faces, &source.occupants)?;
    shell.leak = (!sealing.is_sealed()).then(|| leak::explain(&sealing, source).into());
    shell.faces = sealing.fill(shell.faces);
    let rooms = sealing.into_rooms();
    Ok((shell, rooms))
}

/// With the world's portals, or its leak.
pub(super) fn drawn(
    source: &Source,
    mut world: Shell,
    options: &Options,
    progress: Progress<'_>,
) -> Result<(Drawn, Result<Portals, Box<Leak>>), Error> {
    let leak = world.leak.take();
    let others = (1..source.models.len()).into_par_iter().with_max_len(1);
    let others = others.map(|model| (model, Shell::new(source, model, 0, options)));
    let shells = rayon::iter::once((0, world)).chain(others);
    let hulls = shells.map(|(model, shell)| shell.build(options, share(source, model, progress)));
    let (mut hulls, texinfo) = (hulls.collect::<Result<Vec<_>, _>>()?, &source.paints.texinfo);
    if let Some(subdivide) = options.subdivide {
        surfaces::check_lightmaps(&hulls, texinfo, subdivide)?;
    }
    if let (BuiltHull { body, tree }, None) = (&mut hulls[0], &leak) {
        refine::cut_cells(body, tree, options)?;
    }
    let world = &hulls[0];
    let liquids = options.liquids.unwrap_or(Liquids::of(source.format));
    let portals = || match leak {
        Some(leak) => Ok(Err(leak)),
        None => clusters::portals(world, source, liquids).map(Ok),
    };
    let (surfaces, (boxes, portals)) = rayon::join(
        || hulls.par_iter().map(|hull| surfaces::of(hull, texinfo, options.subdivide)).collect(),
        || rayon::join(|| leaf_bounds(world), portals),
    );
    Ok((Drawn { hulls, surfaces, boxes: boxes? }, portals?))
}

/// Hulls 1 and up, model after model.
pub(super) fn clipping(
    source: &Source,
    rooms: Option<&Rooms>,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Vec<HullTree>, BuildError> {
    let each = source.format.hulls() - 1;
    let jobs = (0..source.models.len() * each).into_par_iter().with_max_len(1);
    let build = |job: usize| {
        let model = job / each;
        let mut shell = Shell::new(source, model, 1 + job % each, options);
        if model == 0 && !options.no_fill {
            let mut sealing = Sealing::find(&shell.body, &shell.faces, &source.occupants)?;
            sealing.keep(rooms);
            shell.faces = sealing.fill(shell.faces);
        }
        Ok(shell.build(options, share(source, model, progress))?.tree)
    };
    jobs.map(build).collect()
}

/// The part of the progress of all hulls that one of a model's makes.
fn share<'a>(source: &Source, model: usize, progress: Progress<'a>) -> Progress<'a> {
    progress.part(source.models[model].body.brushes.len(), source.format.hulls() * source.brushes)
}

fn leaf_bounds(BuiltHull { body, tree }: &BuiltHull) -> Result<Vec<Bounds<DVec3>>, BuildError> {
    let mut boxes = vec![Bounds::empty(); tree.leaves().len()];
    for portal in
        solids::portals(tree, &body.planes, body.fence(), |_| false, |_| true, Progress::default())?
    {
        let bounds = portal.winding.bounds();
        for cell in portal.cells {
            if let Some(Child::Leaf(leaf)) = cell {
                boxes[leaf.index()] = boxes[leaf.index()].union(bounds);
            }
        }
    }
    Ok(boxes)
}
