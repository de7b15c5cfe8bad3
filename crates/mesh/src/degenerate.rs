//! Polygons that the grid leaves with no area. Those that are mere rounding may go.

use drova_geom::{Bounds, DVec3, area_vector};
use drova_tree::PolygonTree;
use drova_tree::polygons::Polygon;

use crate::Error;
use crate::tolerance::{DECIMAL_ROUNDING, F32_ROUNDING, NEGLIGIBLE};

/// The numbers of those of `count` polygons that have no piece.
pub(crate) fn find(tree: &PolygonTree, count: usize) -> Vec<usize> {
    let mut is_kept = vec![false; count];
    tree.pieces().iter().for_each(|piece| is_kept[piece.surface().source as usize] = true);
    (0..count).filter(|&at| !is_kept[at]).collect()
}

fn span<'a>(corners: impl IntoIterator<Item = &'a DVec3>) -> f64 {
    let Bounds { min, max } = Bounds::around(corners.into_iter().copied());
    (max - min).max_element()
}

/// The polygons with the `lost` ones emptied, if those lie so far out that they coarsen the grid.
pub(crate) fn without_outliers(all: &[Polygon], lost: &[usize]) -> Option<Vec<Polygon>> {
    let kept = (0..all.len()).filter(|at| lost.binary_search(at).is_err());
    let near = span(kept.flat_map(|at| all[at].corners()));
    (span(all.iter().flat_map(Polygon::corners)) > 2.0 * near).then(|| {
        let mut polygons = all.to_vec();
        lost.iter().for_each(|&at| polygons[at] = Polygon::new([DVec3::ZERO; 0]));
        polygons
    })
}

/// Fails if a `lost` polygon is wider than rounding could have made it.
pub(crate) fn refuse_real(all: &[Polygon], lines: &[usize], lost: &[usize]) -> Result<(), Error> {
    // A mesh in very large units has more decimal places, as its median polygon shows.
    let mut spans: Vec<_> = all.iter().map(|each| span(each.corners())).collect();
    let (_, &mut median, _) = spans.select_nth_unstable_by((all.len() - 1) / 2, f64::total_cmp);
    for &at in lost {
        let corners = all[at].corners();
        let Some(&position) = corners.first() else { continue };
        let length = span(corners);
        let width = 2.0 * area_vector(corners).length() / length;
        let mut rounding = DECIMAL_ROUNDING.min(median * NEGLIGIBLE);
        if width < length * NEGLIGIBLE {
            rounding += position.abs().max_element() * F32_ROUNDING;
        }
        if width > rounding {
            let (span, line) =
                (span(all.iter().flat_map(Polygon::corners)), lines.get(at).copied());
            return Err(Error::SmallPolygon { width, span, position: position.into(), line });
        }
    }
    Ok(())
}
