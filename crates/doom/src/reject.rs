//! REJECT: the pairs of sectors that walls hide from each other. Heights play no part, as they may change.

use drova_formats::doom::{Level, NONE, reject_size};
use drova_geom::Side;
use drova_report::{Limit, Progress};
use drova_tree::walls::{self, Seg, WallTree};
use drova_tree::{BuildError, Effort};
use drova_vis::FixedBitSet;
use drova_vis::floor_plan::FloorPlan;

use crate::MapFault;
use crate::limits::enforce;
use crate::minisegs::{self, ClosedSubsectors, Edge, Partners};
use crate::tolerance::ROUNDING_GAP;
use crate::tricks::Tricks;
use crate::walls::Walls;

/// Their table takes 512 MiB.
const MAX_SECTORS: usize = u16::MAX as usize;

pub(crate) fn build(
    level: &Level,
    tricks: &Tricks,
    progress: Progress<'_>,
) -> Result<Vec<u8>, MapFault> {
    enforce(Limit::new("sectors for a REJECT", level.sectors.len(), MAX_SECTORS))?;
    let (walls, tree) = floor_tree(level, progress.silent())?;
    let is_solid = |wall: usize| {
        let linedef = walls.linedef(level, wall);
        let is_drawn = Side::BOTH.into_iter().any(|side| tricks.has_seg(linedef, side));
        is_drawn && level.sectors_of(linedef).contains(&None) || tricks.blocks_sight(linedef)
    };
    let partners = |wall| if is_solid(wall) { Partners::None } else { Partners::Any };
    let outlines = minisegs::close(&tree, &walls, partners);
    let (groups, of_leaves) = group_sectors(level, &walls, &tree, &outlines);
    let void = groups.len();
    let plan = floor_plan(&outlines, &of_leaves, void, is_solid);
    let sets = through_void(plan.visible_sets(void + 1, progress).map_err(BuildError::from)?);
    Ok(table(&groups, &sets))
}

/// A tree of every line, with no regard to sectors, which has a cell for each bit of floor.
fn floor_tree(level: &Level, progress: Progress<'_>) -> Result<(Walls, WallTree), MapFault> {
    let walls =
        Walls::of(level, |linedef| level.sectors_of(linedef).map(|sector| sector.and(Some(0))));
    let mut options = walls.options();
    options.search.effort = Effort::Fast;
    let tree = walls::build(&walls.walls, &options, progress)?;
    Ok((walls, tree))
}

/// The leaves as cells of their groups. Each hole in an unclosed sector leads to the group `void`.
fn floor_plan(
    outlines: &ClosedSubsectors,
    groups: &[u32],
    void: usize,
    is_solid: impl Fn(usize) -> bool,
) -> FloorPlan {
    let (mut plan, mut holes) = (FloorPlan::default(), Vec::new());
    let is_hole = |edge: &Edge| {
        let [from, to] = edge.ends;
        let is_open = edge.face.is_none_or(|(wall, _)| !is_solid(wall as usize));
        edge.partner == NONE && is_open && from.chebyshev_distance(to) > ROUNDING_GAP
    };
    for (edges, &group) in outlines.leaves.iter().zip(groups) {
        let corners = edges.clone().map(|number| {
            let mut edge = outlines.edges[number as usize];
            if is_hole(&edge) {
                edge.partner = (outlines.edges.len() + 2 * holes.len()) as u32;
                holes.push((edge.ends, number));
            }
            (edge.ends[1].as_dvec2(), Some(edge.partner).filter(|&partner| partner != NONE))
        });
        plan.add_cell(group, corners);
    }
    for ([from, to], partner) in holes {
        let corners = [(from.as_dvec2(), Some(partner)), (to.as_dvec2(), None)];
        plan.add_cell(void as u32, corners.into_iter());
    }
    plan
}

/// Sight that leaves by one hole may come back by any other. The last set is the void's, and is dropped.
fn through_void(mut sets: Vec<FixedBitSet>) -> Vec<FixedBitSet> {
    let exposed = sets.pop().expect("the void has a set");
    let void = sets.len();
    exposed.ones().take_while(|&own| own < void).for_each(|own| sets[own].union_with(&exposed));
    sets
}

/// The group of each sector and of each leaf, which is named after its first sector.
///
/// Sectors that no line parts make one group. Engines may put a monster there in any of them, and
/// a self-referencing sector relies on that.
fn group_sectors(
    level: &Level,
    walls: &Walls,
    tree: &WallTree,
    outlines: &ClosedSubsectors,
) -> (Vec<u32>, Vec<u32>) {
    let mut groups: Vec<_> = (0..level.sectors.len() as u32).collect();
    let first = |groups: &mut [u32], mut sector: u32| {
        while groups[sector as usize] != sector {
            groups[sector as usize] = groups[groups[sector as usize] as usize];
            sector = groups[sector as usize];
        }
        sector
    };
    let sector_of = |seg: &Seg| level.sectors_of(walls.linedef(level, seg.wall()))[seg.side()];
    let (mut of_leaves, mut of_edges) = (Vec::new(), Vec::with_capacity(outlines.edges.len()));
    for (segs, edges) in tree.leaf_pieces().zip(&outlines.leaves) {
        let sectors = segs.iter().filter_map(sector_of);
        let own = sectors.clone().next().expect("a leaf has segs");
        let outline = outlines.edges[edges.start as usize..edges.end as usize].iter();
        let beyond = outline.filter(|edge| edge.face.is_none()).map(|edge| edge.partner as usize);
        for other in sectors.chain(beyond.filter_map(|partner| of_edges.get(partner).copied())) {
            let [a, b] = [own, other].map(|sector| first(&mut groups, sector));
            groups[a.max(b) as usize] = a.min(b);
        }
        of_leaves.push(own);
        of_edges.resize(edges.end as usize, own);
    }
    for sector in 0..groups.len() {
        groups[sector] = groups[groups[sector] as usize];
    }
    of_leaves.iter_mut().for_each(|sector| *sector = groups[*sector as usize]);
    (groups, of_leaves)
}

/// A bit for each pair of sectors, row after row, which is set if neither sees the other.
fn table(groups: &[u32], sets: &[FixedBitSet]) -> Vec<u8> {
    let count = groups.len();
    let mut bytes = vec![u8::MAX; reject_size(count)];
    let mut clear = |bit: usize| bytes[bit / 8] &= !(1 << (bit % 8));
    (count * count..(count * count).next_multiple_of(8)).for_each(&mut clear);
    let followers: Vec<_> =
        (0..count).filter(|&sector| groups[sector] as usize != sector).collect();
    for (row, seen) in groups.iter().map(|&group| &sets[group as usize]).enumerate() {
        let others = followers.iter().copied().filter(|&other| seen[groups[other] as usize]);
        let leaders = seen.ones().filter(|&other| other < count);
        leaders.chain(others).for_each(|column| clear(row * count + column));
    }
    bytes
}
