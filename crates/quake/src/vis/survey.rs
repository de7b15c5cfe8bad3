//! How much the PVS leaves to be drawn.

use std::collections::{BTreeMap, BinaryHeap};

use drova_formats::quake::Bsp;
use drova_geom::{Bounds, DVec3};

use super::eyes;
use super::slivers::LeafShapes;
use crate::{Hull, Level, records};
use rayon::prelude::*;

/// The world's faces that the visible sets leave in view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// On average, over the places where a player can stand.
    pub mean_faces: f64,
    /// At worst, in any leaf that can be entered, slivers aside.
    pub most_faces: usize,
    /// The middle of the largest leaf that is so bad.
    pub worst_place: DVec3,
}

impl Level {
    /// How much its visible sets leave in view, if it has any.
    pub fn survey(&self) -> Option<Survey> {
        let faces = FacesInView::of(&self.bsp);
        let bounds = |leaf: usize| records::bounds(self.bsp.leaves[leaf].bounds);
        let rank = |(leaf, &faces): (usize, &Option<usize>)| {
            let Bounds { min, max } = bounds(leaf);
            Some((faces?, (max - min).element_product() as u64, leaf))
        };
        let mut ranked: BinaryHeap<_> = faces.by_leaf.iter().enumerate().filter_map(rank).collect();
        let shapes = LeafShapes::of(&self.bsp);
        let (most_faces, _, worst) =
            std::iter::from_fn(|| ranked.pop()).find(|&(.., leaf)| !shapes.is_sliver(leaf))?;
        let (worst_place, [eyes]) = (bounds(worst).centre(), eyes::samples(self));
        Some(Survey { mean_faces: faces.mean(&eyes), most_faces, worst_place })
    }
}

pub(crate) struct FacesInView<'a> {
    bsp: &'a Bsp,
    /// For each leaf up to the world's last, unless it cannot be entered or has no visible set.
    by_leaf: Vec<Option<usize>>,
}

impl<'a> FacesInView<'a> {
    pub fn of(bsp: &'a Bsp) -> Self {
        let leaves = bsp.leaves.iter().take(bsp.models[0].leaves.saturating_add(1));
        let rows = leaves.map(|leaf| bsp.row_of(leaf).filter(|_| leaf.contents.is_open()));
        let mut counts: BTreeMap<_, _> = rows.clone().flatten().map(|row| (row, 0)).collect();
        let count = |seen_from: &mut Vec<usize>, (&row, count): (&usize, &mut usize)| {
            let marks = bsp.row(row).flat_map(|leaf| bsp.marks(&bsp.leaves[leaf]));
            *count =
                marks.filter(|&&face| std::mem::replace(&mut seen_from[face], row) != row).count();
        };
        counts.par_iter_mut().for_each_init(|| vec![usize::MAX; bsp.faces.len()], count);
        Self { bsp, by_leaf: rows.map(|row| Some(counts[&row?])).collect() }
    }

    pub fn mean(&self, eyes: &[DVec3]) -> f64 {
        let hull = Hull::new(self.bsp, 0, 0).expect("the world has a tree");
        let faces =
            eyes.par_iter().filter_map(|&eye| *self.by_leaf.get(!hull.leaf_at(eye) as usize)?);
        faces.sum::<usize>() as f64 / eyes.len().max(1) as f64
    }
}
