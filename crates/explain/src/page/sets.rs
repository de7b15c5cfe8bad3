//! Visible sets, packed for the page, and the faces that each leaves in view.

use drova_scene::VisibleSets;
use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Sets<'a> {
    row_of_leaf: &'a [Option<usize>],
    cells: &'a [Vec<u32>],
    rows: Vec<SetRow>,
}

#[derive(Serialize)]
struct SetRow {
    runs: Vec<usize>,
    faces: usize,
}

impl<'a> Sets<'a> {
    pub fn of(sets: &'a VisibleSets) -> Self {
        let cells = &sets.cells;
        let rows = sets.rows.par_iter().map(|row| {
            let places = row.ones().flat_map(|cell| &cells[cell]).map(|&place| place as usize);
            SetRow { runs: runs(row.ones()), faces: FixedBitSet::from_iter(places).count_ones(..) }
        });
        Self { row_of_leaf: &sets.row_of_leaf, cells, rows: rows.collect() }
    }
}

/// Rising numbers, as how many to skip and how many to take, in turn.
pub(super) fn runs(members: impl Iterator<Item = usize>) -> Vec<usize> {
    let (mut runs, mut next) = (Vec::new(), 0);
    for member in members {
        match runs.last_mut() {
            Some(taken) if member == next => *taken += 1,
            _ => runs.extend([member - next, 1]),
        }
        next = member + 1;
    }
    runs
}
