//! The portals between the leaves of a stored tree: to stand in for a portal file, or to check one.

use drova_formats::quake::bsp::Bsp;
use drova_formats::quake::portals::{Portal, Portals};
use drova_geom::{Bounds, DVec3};
use drova_tree::solids::Winding;
use rustc_hash::FxHashMap;

use super::Liquids;
use crate::Error;
use crate::stored::Stored;

pub(crate) const SOLID: i32 = -2;
const SKY: i32 = -6;

/// A portal file and a tree may differ by this much through rounding.
const DOUBT: f64 = 1.0;

pub(crate) fn is_open(contents: i32) -> bool {
    contents != SOLID && contents != SKY
}

/// The convex cells of the world, and where those that let sight through meet.
pub(super) struct Cells<'a> {
    bsp: &'a Bsp,
    /// The stored leaf of each.
    leaves: Vec<usize>,
    links: Vec<(Winding, [usize; 2])>,
}

impl<'a> Cells<'a> {
    pub fn of(bsp: &'a Bsp) -> Result<Self, Error> {
        // Compilers give fences a solid leaf apart from the rock's, which is the first.
        let is_clear = |child: i32| child != -1 && bsp.leaves[!child as usize].contents != SKY;
        let Stored { cells, portals } = Stored::of(bsp, 0, is_clear)?;
        let (leaves, mut links): (Vec<_>, _) =
            (cells.into_iter().map(|child| !child as usize).collect(), Vec::new());
        for (winding, cells) in portals {
            match cells {
                [Some(front), Some(back)] => links.push((winding, [front, back])),
                _ if cells
                    .into_iter()
                    .flatten()
                    .any(|cell| is_open(bsp.leaves[leaves[cell]].contents)) =>
                {
                    return Err(Error::Leaks);
                }
                _ => {}
            }
        }
        Ok(Self { bsp, leaves, links })
    }

    /// A cluster for each leaf of the world, and for each cell of a fence.
    pub fn portals(&self, liquids: Liquids) -> Result<Portals, Error> {
        let world = self.bsp.models[0].leaves;
        let (mut clusters, mut is_taken) = (world, vec![false; world]);
        let contents = |cell: usize| self.bsp.leaves[self.leaves[cell]].contents;
        let cluster = |(cell, &leaf): (usize, &usize)| match is_taken.get_mut(leaf.wrapping_sub(1))
        {
            _ if leaf == 0 || contents(cell) == SKY => Ok(usize::MAX),
            _ if contents(cell) == SOLID => {
                clusters += 1;
                Ok(clusters - 1)
            }
            Some(is_taken) if !*is_taken => {
                *is_taken = true;
                Ok(leaf - 1)
            }
            _ => Err(Error::SharedLeaf(leaf)),
        };
        let numbers = self.leaves.iter().enumerate().map(cluster).collect::<Result<Vec<_>, _>>()?;
        let conducts = |cells: [usize; 2]| {
            let [front, back] = cells.map(contents);
            liquids == Liquids::Clear || front == back || front == SOLID || back == SOLID
        };
        let portals = self
            .links
            .iter()
            .filter(|(_, cells)| conducts(*cells))
            .map(|(winding, cells)| portal(winding, cells.map(|cell| numbers[cell])));
        Ok(Portals { clusters, leaves: (0..world).collect(), portals: portals.collect() })
    }

    /// Accepts a portal file if it has a portal, facing the right way, wherever two clusters of the
    /// same contents meet in the tree. The few that are not there are added, unless they would join
    /// parts that nothing else does, as round a visblocker.
    pub fn vouch_for(&self, mut file: Portals) -> Result<Portals, Error> {
        let (mut listed, mut groups) = (FxHashMap::default(), Vec::from_iter(0..file.clusters));
        for Portal { corners, clusters: [front, back] } in &file.portals {
            let corners = corners.iter().map(|&corner| DVec3::from(corner));
            let all = listed.entry([*front, *back]).or_insert((Bounds::empty(), DVec3::ZERO));
            *all = (all.0.union(Bounds::around(corners.clone())), all.1 + facing(corners));
            let [ahead, behind] = [*front, *back].map(|cluster| group(&mut groups, cluster));
            groups[ahead] = behind;
        }
        let (mut found, mut missing) = (0, Vec::new());
        for (winding, cells) in &self.links {
            let (leaves, bounds) = (cells.map(|cell| self.leaves[cell]), winding.bounds());
            let [Some(&front), Some(&back)] = leaves.map(|leaf| file.leaves.get(leaf - 1)) else {
                continue;
            };
            let [ahead, behind] = leaves.map(|leaf| self.bsp.leaves[leaf].contents);
            let is_wide = winding.area() > DOUBT * bounds.min.distance(bounds.max);
            if front == back || ahead != behind || !is_open(ahead) || !is_wide {
                continue;
            }
            let normal = facing(winding.points().iter().copied());
            let own = listed
                .get(&[front, back])
                .copied()
                .or(listed.get(&[back, front]).map(|&(own, way)| (own, -way)));
            let covers = |own: Bounds<DVec3>| {
                [bounds.min, bounds.max].iter().all(|&at| own.grown(DOUBT).contains(at))
            };
            // Compilers differ on slanted slivers, and hlbsp turns some round, but an upright
            // rectangle leaves no room for doubt.
            let size = bounds.max - bounds.min;
            let is_rectangle = size.min_element() == 0.0
                && size.map(|side| side.max(1.0)).element_product() <= winding.area();
            match own {
                Some((own, way)) if covers(own) && way.dot(normal) > 0.0 => found += 1,
                Some((own, _)) if !covers(own) && is_rectangle => {
                    return Err(Error::StalePortals(winding.centre().round()));
                }
                _ => missing.push((winding, [front, back])),
            }
        }
        if let Some((winding, _)) = missing.get(found / 4) {
            return Err(Error::StalePortals(winding.centre().round()));
        }
        missing.retain(|&(_, [front, back])| group(&mut groups, front) == group(&mut groups, back));
        file.portals
            .extend(missing.into_iter().map(|(winding, clusters)| portal(winding, clusters)));
        Ok(file)
    }
}

fn portal(winding: &Winding, clusters: [usize; 2]) -> Portal {
    Portal { corners: winding.points().iter().map(|&point| point.into()).collect(), clusters }
}

/// Along the normal of an outline that runs anticlockwise.
fn facing(corners: impl Iterator<Item = DVec3> + Clone) -> DVec3 {
    corners.clone().zip(corners.cycle().skip(1)).map(|(from, to)| from.cross(to)).sum()
}

/// The cluster that stands for all that are joined to one.
fn group(groups: &mut [usize], mut cluster: usize) -> usize {
    while groups[cluster] != cluster {
        groups[cluster] = groups[groups[cluster]];
        cluster = groups[cluster];
    }
    cluster
}
