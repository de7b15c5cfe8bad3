//! How much the visible sets leave to be drawn.

use std::collections::BTreeMap;

use drova_formats::quake::bsp::Bsp;
use drova_geom::DVec3;
use rayon::prelude::*;

use super::recover::is_open;

/// The world's faces that the visible sets leave in view, over the leaves that can be entered.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// On average.
    pub mean_faces: f64,
    /// At worst.
    pub most_faces: usize,
    /// The middle of the largest leaf that is so bad.
    pub worst_place: DVec3,
}

impl Survey {
    pub(crate) fn of(bsp: &Bsp) -> Option<Self> {
        let leaves =
            bsp.leaves[1..].iter().take(bsp.models[0].leaves).filter(|leaf| is_open(leaf.contents));
        let leaves: Vec<_> = leaves.filter_map(|leaf| Some((leaf, leaf.row?))).collect();
        let mut counts: BTreeMap<_, _> = leaves.iter().map(|&(_, row)| (row, 0)).collect();
        counts.par_iter_mut().for_each_init(
            || vec![usize::MAX; bsp.faces.len()],
            |seen_from, (&row, count)| {
                let faces =
                    bsp.row(row).flat_map(|leaf| &bsp.marksurfaces[bsp.leaves[leaf].marks.clone()]);
                *count = faces
                    .filter(|&&face| std::mem::replace(&mut seen_from[face], row) != row)
                    .count();
            },
        );
        let ranked = leaves.iter().map(|(leaf, row)| {
            let [a, b, c, d, e, f] = leaf.bounds.map(f64::from);
            let (low, high) = (DVec3::new(a, b, c), DVec3::new(d, e, f));
            (counts[row], (high - low).element_product() as u64, (low + high) / 2.0)
        });
        let (most_faces, _, worst_place) =
            ranked.clone().max_by_key(|&(faces, size, _)| (faces, size))?;
        let mean_faces =
            ranked.map(|(faces, ..)| faces).sum::<usize>() as f64 / leaves.len() as f64;
        Some(Self { mean_faces, most_faces, worst_place })
    }
}
