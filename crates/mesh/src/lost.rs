//! Polygons that the grid leaves with no area. Those that are mere rounding may go.

use drova_geom::{Bounds, DVec3};
use drova_tree::PolygonTree;
use drova_tree::polygons::Polygon;

use crate::check::area;
use crate::{Error, Mesh};

/// The rounding of a file that has four decimal places.
const LAST_DIGIT: f64 = 1e-4;

/// The rounding of a few steps in `f32`, as a share of a coordinate.
const LAST_BITS: f64 = 8.0 * f32::EPSILON as f64;

/// A width under this share of a length is as nothing beside it.
const THIN: f64 = 1.0 / 1024.0;

/// The numbers of those of `count` polygons that have no piece.
pub(crate) fn lost(tree: &PolygonTree, count: usize) -> Vec<usize> {
    let mut is_kept = vec![false; count];
    tree.pieces().iter().for_each(|piece| is_kept[piece.surface().source as usize] = true);
    (0..count).filter(|&at| !is_kept[at]).collect()
}

fn span<'a>(corners: impl IntoIterator<Item = &'a DVec3>) -> f64 {
    let Bounds { min, max } = Bounds::around(corners.into_iter().copied());
    (max - min).max_element()
}

impl Mesh {
    /// The polygons with the `lost` ones emptied, if those lie so far out that they coarsen the grid.
    pub(crate) fn without_strays(&self, lost: &[usize]) -> Option<Vec<Polygon>> {
        let kept = (0..self.polygons.len()).filter(|at| lost.binary_search(at).is_err());
        let near = span(kept.flat_map(|at| self.polygons[at].corners()));
        (span(self.polygons.iter().flat_map(Polygon::corners)) > 2.0 * near).then(|| {
            let mut polygons = self.polygons.clone();
            lost.iter().for_each(|&at| polygons[at] = Polygon::new([DVec3::ZERO; 0]));
            polygons
        })
    }

    pub(crate) fn refuse_real_loss(&self, lost: &[usize]) -> Result<(), Error> {
        // A mesh in very large units has more decimal places, as its usual polygon shows.
        let mut spans: Vec<_> = self.polygons.iter().map(|each| span(each.corners())).collect();
        let (_, &mut usual, _) =
            spans.select_nth_unstable_by((self.polygons.len() - 1) / 2, f64::total_cmp);
        for &at in lost {
            let corners = self.polygons[at].corners();
            let Some(&position) = corners.first() else { continue };
            let length = span(corners);
            let width = 2.0 * area(corners).length() / length;
            let mut rounding = LAST_DIGIT.min(usual * THIN);
            if width < length * THIN {
                rounding += position.abs().max_element() * LAST_BITS;
            }
            if width > rounding {
                return Err(Error::SmallPolygon {
                    width,
                    span: span(self.polygons.iter().flat_map(Polygon::corners)),
                    position: position.into(),
                    line: self.lines.get(at).copied(),
                });
            }
        }
        Ok(())
    }
}
