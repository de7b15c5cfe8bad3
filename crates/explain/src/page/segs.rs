//! The linedefs that were split. Walls cannot tell: many a linedef has none, and a builder's
//! rounding leaves the others a little off the partition that cut them.

use std::collections::BTreeMap;

use drova_geom::DVec2;
use drova_tree::walls::Seg;

/// A linedef, and the segs of one of its sides from end to end, each with its leaf.
pub(super) type SplitSide = (usize, Vec<(usize, [[f64; 2]; 2])>);

/// Both sides of each linedef that has more than one seg on either.
pub(super) fn split_sides(subsectors: &[&[Seg]]) -> Vec<SplitSide> {
    let mut linedefs = BTreeMap::<_, [Vec<_>; 2]>::new();
    for (leaf, segs) in subsectors.iter().enumerate() {
        for seg in *segs {
            linedefs.entry(seg.wall()).or_default()[seg.side()].push((leaf, seg.ends()));
        }
    }
    linedefs.retain(|_, sides| sides.iter().any(|segs| segs.len() > 1));
    let rows = linedefs.into_iter().flat_map(|(linedef, sides)| {
        sides.into_iter().filter(|segs| !segs.is_empty()).map(move |mut segs| {
            let way: DVec2 = segs.iter().map(|(_, [from, to])| to - from).sum();
            let progress = |[from, to]: [DVec2; 2]| (from + to).dot(way);
            segs.sort_by(|a, b| progress(a.1).total_cmp(&progress(b.1)));
            (linedef, segs.into_iter().map(|(leaf, ends)| (leaf, ends.map(Into::into))).collect())
        })
    });
    rows.collect()
}
