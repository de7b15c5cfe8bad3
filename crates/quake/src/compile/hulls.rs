//! The trees of every model: hull 0, which is drawn, and the hulls that movers are clipped by.
//!
//! Neither kind waits for the other, so the passes that follow hull 0's tree run beside the others'.

use drova_formats::quake::portals::Portals;
use drova_geom::{Bounds, DVec3};
use drova_report::Progress;
use drova_tree::solids::{self, SolidTree};
use drova_tree::{BuildError, Child};
use rayon::prelude::*;

use super::brush::Body;
use super::csg::Skin;
use super::fill::Sealing;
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
    leak: Option<Box<Leak>>,
}

/// Hull 0 of each model.
pub(super) struct Drawn {
    pub hulls: Vec<BuiltHull>,
    /// For each, the vertices and what is drawn on them.
    pub surfaces: Vec<(Vec<DVec3>, Vec<Surface>)>,
    /// For each leaf of the world.
    pub boxes: Vec<Bounds<DVec3>>,
}

/// With the world's portals, or its leak.
pub(super) fn drawn(
    source: &Source,
    options: &Options,
    progress: Progress<'_>,
) -> Result<(Drawn, Result<Portals, Box<Leak>>), Error> {
    let models = (0..source.models.len()).into_par_iter().with_max_len(1);
    let hulls = models.map(|model| build(source, model, 0, options, progress));
    let (mut hulls, texinfo) = (hulls.collect::<Result<Vec<_>, _>>()?, &source.paints.texinfo);
    if let Some(subdivide) = options.subdivide {
        surfaces::check_lightmaps(&hulls, texinfo, subdivide)?;
    }
    if let BuiltHull { body, tree, leak: None } = &mut hulls[0] {
        refine::cut_cells(body, tree, options)?;
    }
    let (leak, world) = (hulls[0].leak.take(), &hulls[0]);
    let liquids = options.liquids.unwrap_or(Liquids::of(source.format));
    let portals = || leak.map_or_else(|| Ok(clusters::portals(world, source.format, liquids)), Err);
    let (surfaces, (boxes, portals)) = rayon::join(
        || hulls.par_iter().map(|hull| surfaces::of(hull, texinfo, options.subdivide)).collect(),
        || rayon::join(|| leaf_bounds(world), portals),
    );
    Ok((Drawn { hulls, surfaces, boxes }, portals))
}

/// Hulls 1 and up, model after model.
pub(super) fn clipping(
    source: &Source,
    options: &Options,
    progress: Progress<'_>,
) -> Result<Vec<HullTree>, BuildError> {
    let each = source.format.hulls() - 1;
    let jobs = (0..source.models.len() * each).into_par_iter().with_max_len(1);
    jobs.map(|job| Ok(build(source, job / each, 1 + job % each, options, progress)?.tree)).collect()
}

/// `progress` is that of all the hulls together.
fn build(
    source: &Source,
    model: usize,
    hull: usize,
    options: &Options,
    progress: Progress<'_>,
) -> Result<BuiltHull, BuildError> {
    let own = &source.models[model].body;
    let progress = progress.part(own.brushes.len(), source.format.hulls() * source.brushes);
    let body = expand::for_hull(own, source.format, hull, options);
    let (mut faces, mut leak) = (csg::boundary(&body), None);
    if model == 0 && !options.no_fill {
        let sealing = Sealing::find(&body, &faces, &source.occupants)?;
        if sealing.is_sealed() {
            faces = sealing.fill(faces);
        } else if hull == 0 {
            leak = Some(leak::explain(&sealing, source).into());
        }
    }
    let tree = solids::build(&body.planes, faces, Medium::default(), &options.search, progress)?;
    Ok(BuiltHull { body, tree, leak })
}

fn leaf_bounds(BuiltHull { body, tree, .. }: &BuiltHull) -> Vec<Bounds<DVec3>> {
    let mut boxes = vec![Bounds::empty(); tree.leaves().len()];
    for portal in solids::portals(tree, &body.planes, body.fence(), |_| false, |_| true) {
        let bounds = portal.winding.bounds();
        for cell in portal.cells {
            if let Some(Child::Leaf(leaf)) = cell {
                boxes[leaf.index()] = boxes[leaf.index()].union(bounds);
            }
        }
    }
    boxes
}
