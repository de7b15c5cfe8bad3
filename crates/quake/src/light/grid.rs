//! The light grid: which of its points are in the open, and their light as a level stores it.

use drova_formats::quake::bsp::{Bsp, GridFrame, GridSample};
use drova_geom::{Bounds, DVec3, IVec3};
use drova_light::Layer;
use drova_report::{Cancelled, Code, Diagnostic, Limit, Progress};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Space;
use crate::Error;

/// The most points, in walls or not. Real levels have a few million.
const MAX_POINTS: usize = 1 << 24;

/// The points each way in a block, which is looked at and lit as a whole.
const BLOCK: i32 = 4;

/// Units. A point in a wall is lit this far along an axis, if there is air there.
const NUDGE: f64 = 2.0;

/// How many styles engines read at a point.
const MAX_STYLES: usize = 4;

pub(super) struct Grid {
    frame: GridFrame,
    /// For each block that has any, its points that are in the open.
    blocks: Vec<Vec<IVec3>>,
}

impl Grid {
    /// With where each of those points is lit.
    pub fn new(
        bsp: &Bsp,
        space: &Space<'_>,
        spacing: DVec3,
        progress: Progress<'_>,
    ) -> Result<(Self, Vec<Vec<DVec3>>), Error> {
        let frame @ GridFrame { origin, spacing, size } = frame(bsp, spacing)?;
        let place = |point: IVec3| origin + spacing * point.as_dvec3();
        let lit_at = |point: IVec3| {
            let nudges = DVec3::AXES.into_iter().flat_map(|axis| [-NUDGE * axis, NUDGE * axis]);
            let mut places = [DVec3::ZERO].into_iter().chain(nudges).map(|by| place(point) + by);
            Some((point, places.find(|&at| !space.is_in_wall(at))?))
        };
        let counts = (size + BLOCK - 1) / BLOCK;
        let block = |number| -> Result<(Vec<_>, Vec<_>), Cancelled> {
            let first = unpacked(number, counts) * BLOCK;
            let region = Bounds::around([first, first + BLOCK - 1].map(place)).grown(NUDGE);
            let count = if space.has_air_in(region) { BLOCK.pow(3) } else { 0 };
            let points = (0..count).map(|at| first + unpacked(at, IVec3::splat(BLOCK)));
            progress.check()?;
            Ok(points.filter(|point| point.cmplt(size).all()).filter_map(lit_at).unzip())
        };
        let blocks = (0..counts.element_product()).into_par_iter().map(block);
        let open =
            blocks.filter(|block| !block.as_ref().is_ok_and(|(points, _)| points.is_empty()));
        let (blocks, probes) = open.collect::<Result<_, _>>()?;
        Ok((Self { frame, blocks }, probes))
    }

    /// Adds its lump to a level, from the light of each block.
    pub fn store(&self, bsp: &mut Bsp, light: &[Vec<Layer>]) {
        let blocks = self.blocks.iter().zip(light);
        let all =
            blocks.flat_map(|(points, layers)| (0..points.len()).map(|at| samples(layers, at)));
        let all: Vec<_> = all.collect();
        let points = self.blocks.iter().flatten().copied().zip(all.iter().map(|it| &it[..]));
        bsp.add_light_grid(self.frame, &mut Vec::from_iter(points));
    }
}

/// The point with a number, of so many each way.
fn unpacked(number: i32, size: IVec3) -> IVec3 {
    IVec3::new(number, number / size.x, number / size.x / size.y) % size
}

/// Round the entities that have `_lightgrid_hint` if those make a box, and else round the world.
fn frame(bsp: &Bsp, spacing: DVec3) -> Result<GridFrame, Error> {
    let hints = bsp.entities.iter().filter(|entity| entity.flag("_lightgrid_hint"));
    let hinted = Bounds::around(hints.filter_map(|entity| entity.origin()));
    let corners = bsp.faces[bsp.models[0].faces.clone()].iter().flat_map(|face| bsp.corners(face));
    let boxes = [hinted, Bounds::around(corners)];
    let bounds = boxes.into_iter().find(|bounds| bounds.min.cmplt(bounds.max).all());
    let Bounds { min, max } = bounds.unwrap_or(Bounds::around([DVec3::ZERO]));
    let size = ((max - min) / spacing).ceil().max(DVec3::ONE);
    let limit = Limit::new("points", size.element_product() as usize, MAX_POINTS);
    if limit.is_broken() {
        let message = format!("its light grid has {limit}; space them further apart");
        return Err(Error::Source(Diagnostic::error(Code::Limit, message).into()));
    }
    Ok(GridFrame { origin: min, spacing, size: size.as_ivec3() })
}

/// The brightest styles at one point of a block.
fn samples(layers: &[Layer], point: usize) -> SmallVec<[GridSample; MAX_STYLES]> {
    let sample = |layer: &Layer| {
        let [red, green, blue] = layer.luxels[point].to_array().map(|level| (level + 0.5) as u8);
        [layer.style, red, green, blue]
    };
    let brightness = |sample: &GridSample| sample[1..].iter().copied().map(i32::from).sum::<i32>();
    let mut all: SmallVec<_> = layers.iter().map(sample).filter(|it| brightness(it) > 0).collect();
    all.sort_unstable_by_key(|sample: &GridSample| (-brightness(sample), sample[0]));
    all.truncate(MAX_STYLES);
    all.sort_unstable();
    all
}
