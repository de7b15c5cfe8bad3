//! What each hint of a batch hides, by the real sets of one build that has them all.
//!
//! Hints only cut cells, and no two of a batch cut the same one. So a hint is taken away by joining
//! its halves again, and a joined cell sees, and is seen by, whatever either half is.

use drova_geom::DVec3;
use drova_vis::FixedBitSet;

use super::cells::{Cells, distinct};

pub(super) struct Comparison<'a> {
    before: &'a Cells,
    after: &'a Cells,
    /// For each old cell, the new ones in it.
    parts: Vec<Vec<usize>>,
    /// For each new cell that has eyes, how many, and the faces in view.
    views: Vec<Option<(usize, FixedBitSet)>>,
    eyes: usize,
}

impl<'a> Comparison<'a> {
    pub fn new(before: &'a Cells, after: &'a Cells, eyes: &[DVec3]) -> Self {
        let mut parts = vec![Vec::new(); before.all.len()];
        let cells = after.all.iter().enumerate();
        for (part, cell) in cells.filter(|(_, cell)| !cell.shape.sides.is_empty()) {
            before.at(cell.shape.centre()).into_iter().for_each(|whole| parts[whole].push(part));
        }
        let view = |(cell, eyes): (usize, Vec<DVec3>)| {
            (!eyes.is_empty()).then(|| (eyes.len(), after.faces_in_view(cell)))
        };
        let views = after.sort(eyes).into_iter().enumerate().map(view).collect();
        Self { before, after, parts, views, eyes: eyes.len() }
    }

    /// How many more faces would be in view, on average, had these old cells not been cut.
    pub fn gain(&self, cuts: &[usize]) -> f64 {
        let after = self.after;
        // Each joined cell: its parts, who sees it, and how many faces of detail the cut made.
        let join = |&whole: &usize| {
            let parts = &self.parts[whole][..];
            let viewers = distinct(parts.iter().flat_map(|&part| &after.all[part].sees).copied());
            let split = distinct(after.faces_of(parts)).len() as f64
                - self.before.all[whole].faces.len() as f64;
            (parts, viewers, split)
        };
        let joined: Vec<_> = cuts.iter().map(join).collect();
        let gain_of = |viewer: usize| {
            let (eyes, in_view) = self.views[viewer].as_ref()?;
            let home = joined.iter().find(|(parts, ..)| parts.contains(&viewer));
            let (halves, mut seen) =
                home.map_or((vec![viewer], vec![]), |it| (it.0.into(), it.1.clone()));
            let mut split = 0.0;
            for (parts, viewers, more) in &joined {
                if halves.iter().any(|half| viewers.binary_search(half).is_ok()) {
                    seen.extend(*parts);
                    split += more;
                }
            }
            let hidden = distinct(after.faces_of(&seen).filter(|&face| !in_view[face]));
            Some(*eyes as f64 * (hidden.len() as f64 - split))
        };
        let viewers = distinct(joined.iter().flat_map(|(_, viewers, _)| viewers).copied());
        viewers.into_iter().filter_map(gain_of).sum::<f64>() / self.eyes as f64
    }
}
