//! From the gains of single cuts to a batch of hints. One hint cuts every cell that it runs through,
//! so it is stretched over its neighbours for as long as they repay that.

use drova_geom::{Bounds, DVec2};

use super::cells::Cells;
use super::estimate::Gains;
use super::rectangle::{CutPlane, Rectangle};
use crate::convex::Polygon;
use rayon::prelude::*;

/// How many of a cell's best cuts are stretched.
const SEEDS_IN_A_CELL: usize = 4;

/// A cut is not stretched unless it alone pays this much of the price of a hint.
const SEED_SHARE: f64 = 0.25;

/// What has to be hidden, in faces in view, to be worth the trouble.
#[derive(Clone, Copy)]
pub(super) struct Prices {
    /// A brush, which the mapper has to live with.
    pub hint: f64,
    /// A cut, which makes a leaf and slows vis down.
    pub cut: f64,
}

impl Prices {
    pub fn times(self, factor: f64) -> Self {
        Self { hint: self.hint * factor, cut: self.cut * factor }
    }

    /// What is left of a hint's gain when it is paid for.
    fn profit(self, gain: f64, cuts: usize) -> f64 {
        gain - self.hint - self.cut * cuts as f64
    }
}

pub(super) struct Proposal {
    pub rectangle: Rectangle,
    /// The cell that it was made for.
    pub seed: usize,
    /// The cells that it cuts.
    pub cuts: Vec<usize>,
    profit: f64,
}

/// A cell that a plane runs through.
struct Crossing {
    cell: usize,
    gain: f64,
    section: Polygon,
    span: Bounds<DVec2>,
}

/// Hints that are worth their price, the best first, of which no two cut the same cell.
pub(super) fn batch(
    cells: &Cells,
    gains: &[Gains],
    may_seed: impl Fn(usize) -> bool + Sync,
    prices: Prices,
) -> Vec<Proposal> {
    let from_cell = |(cell, gain): (usize, &Gains)| {
        let least = prices.cut + prices.hint * SEED_SHARE;
        let mut peaks: Vec<_> = gain.peaks().filter(|&(gain, _)| f64::from(gain) > least).collect();
        peaks.sort_by(|a, b| b.0.total_cmp(&a.0));
        let seeds = peaks.into_iter().take(SEEDS_IN_A_CELL);
        seeds.filter_map(move |(_, cut_plane)| {
            stretch(cut_plane, cell, &crossings(cells, gains, cut_plane), prices)
        })
    };
    let seeds = gains.par_iter().enumerate().filter(|&(cell, _)| may_seed(cell));
    let mut proposals: Vec<_> = seeds.flat_map_iter(from_cell).collect();
    proposals.sort_by(|a, b| b.profit.total_cmp(&a.profit));

    let mut is_taken = vec![false; gains.len()];
    proposals.retain(|Proposal { cuts, profit, .. }| {
        let fits = *profit > 0.0 && cuts.iter().all(|&cell| !is_taken[cell]);
        cuts.iter().for_each(|&cell| is_taken[cell] |= fits);
        fits
    });
    proposals
}

fn crossings(cells: &Cells, gains: &[Gains], cut_plane: CutPlane) -> Vec<Crossing> {
    let crossing = |(cell, gains): (usize, &Gains)| {
        let gain = gains.of(cut_plane)?.into();
        let shape = &cells.all[cell].shape;
        let section = shape.square_on(cut_plane.plane()).within(shape.planes())?;
        Some(Crossing { cell, gain, span: cut_plane.span(&section.0), section })
    };
    gains.iter().enumerate().filter_map(crossing).collect()
}

fn stretch(
    cut_plane: CutPlane,
    seed: usize,
    crossings: &[Crossing],
    prices: Prices,
) -> Option<Proposal> {
    let propose = |span: Bounds<DVec2>| {
        let rectangle = Rectangle::within(cut_plane, span)?;
        let near = crossings.iter().filter(|cell| cell.span.touches(&span));
        let cut = near.filter(|cell| rectangle.overlaps(&cell.section));
        let (cuts, gains): (Vec<_>, Vec<_>) = cut.map(|it| (it.cell, it.gain)).unzip();
        let profit = prices.profit(gains.iter().sum(), cuts.len());
        Some((span, Proposal { rectangle, seed, cuts, profit }))
    };
    let (mut span, mut best) = propose(crossings.iter().find(|it| it.cell == seed)?.span)?;
    loop {
        let beside = crossings.iter().filter(|cell| cell.span.touches(&span.grown(1.0)));
        let paying = beside.filter(|it| it.gain > prices.cut && !best.cuts.contains(&it.cell));
        let wider = paying.filter_map(|cell| propose(span.union(cell.span)));
        match wider.max_by(|a, b| a.1.profit.total_cmp(&b.1.profit)) {
            Some(wider) if wider.1.profit > best.profit => (span, best) = wider,
            _ => return Some(best),
        }
    }
}
