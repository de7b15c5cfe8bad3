//! The portals between the leaves of a stored tree: to stand in for a portal file, or to check one.

use drova_formats::quake::Miptex;
use drova_formats::quake::bsp::Bsp;
use drova_formats::quake::portals::{Portal, Portals};
use drova_geom::{Bounds, DVec3, Plane};
use drova_tree::solids::Winding;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Liquids;
use crate::Error;
use crate::check::{Face, Faces};
use crate::stored::Stored;

pub(crate) const SOLID: i32 = -2;
const SKY: i32 = -6;

/// A portal file and a tree may differ by this much through rounding.
const DOUBT: f64 = 1.0;

pub(crate) fn is_open(contents: i32) -> bool {
    contents != SOLID && contents != SKY
}

/// The convex cells of the world, and where those that may let sight through meet.
pub(super) struct Cells<'a> {
    bsp: &'a Bsp,
    /// The stored leaf of each.
    leaves: Vec<usize>,
    links: Vec<(Winding, [usize; 2])>,
}

impl<'a> Cells<'a> {
    pub fn of(bsp: &'a Bsp, with_rock: bool) -> Result<Self, Error> {
        // Compilers give fences a solid leaf apart from the rock's, which is the first.
        let is_clear =
            |child: i32| (with_rock || child != -1) && bsp.leaves[!child as usize].contents != SKY;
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

    /// A cluster for each leaf of the world, and for each solid cell that sight may pass.
    ///
    /// The tree does not tell glass from rock, but its faces do. A solid cell with a side that is
    /// bare, or drawn with holes, is taken for glass. Glass may have been merged with the rock round
    /// it, so sight that has got in goes on through any solid, and leaves by other glass.
    pub fn portals(&self, liquids: Liquids) -> Result<Portals, Error> {
        let contents = |cell: usize| self.bsp.leaves[self.leaves[cell]].contents;
        let faces = Faces::of(self.bsp, 0);
        let is_clear = |(winding, cells): &(Winding, [usize; 2])| match cells.map(contents) {
            [SOLID, SOLID] => false,
            [front, back] if front == back => true,
            both if liquids == Liquids::Clear && !both.contains(&SOLID) => true,
            _ => is_wide(winding) && self.is_bare(winding, &faces, liquids),
        };
        let are_clear: Vec<_> = self.links.par_iter().map(is_clear).collect();
        let mut is_entered: Vec<_> = self.leaves.iter().map(|&leaf| leaf != 0).collect();
        for ((_, cells), _) in self.links.iter().zip(&are_clear).filter(|link| *link.1) {
            cells.iter().for_each(|&cell| is_entered[cell] = true);
        }
        let has_glass =
            self.leaves.iter().zip(&is_entered).any(|(&leaf, &is_entered)| leaf == 0 && is_entered);

        let world = self.bsp.models[0].leaves;
        let (mut clusters, mut is_taken) = (world, vec![false; world]);
        let cluster = |(cell, &leaf): (usize, &usize)| match is_taken.get_mut(leaf.wrapping_sub(1))
        {
            _ if leaf == 0 && !has_glass || contents(cell) == SKY => Ok(None),
            _ if leaf == 0 || contents(cell) == SOLID => {
                clusters += 1;
                Ok(Some(clusters - 1))
            }
            Some(is_taken) if !*is_taken => {
                *is_taken = true;
                Ok(Some(leaf - 1))
            }
            _ => Err(Error::SharedLeaf(leaf)),
        };
        let numbers = self.leaves.iter().enumerate().map(cluster).collect::<Result<Vec<_>, _>>()?;

        // Rock has no end, and sight stays between the open cells.
        let open = self.links.iter().filter(|link| link.1.map(contents) != [SOLID; 2]);
        let Bounds { min, max } =
            open.map(|link| link.0.bounds()).fold(Bounds::empty(), Bounds::union).grown(DOUBT);
        let fence = DVec3::AXES.map(|axis| [Plane::through(min, axis), Plane::through(max, -axis)]);
        let portals =
            self.links.iter().zip(are_clear).filter_map(|((winding, cells), is_clear)| {
                let (clusters, both) =
                    ([numbers[cells[0]]?, numbers[cells[1]]?], cells.map(contents));
                let mut corners = winding.points().to_vec();
                if both == [SOLID; 2] {
                    for plane in fence.as_flattened() {
                        corners = plane.clip(&corners).collect();
                    }
                    return (corners.len() > 2).then(|| portal(&corners, clusters));
                }
                let is_glass = both.contains(&SOLID) && cells.iter().all(|&cell| is_entered[cell]);
                (is_clear || is_glass).then(|| portal(&corners, clusters))
            });
        Ok(Portals { clusters, leaves: (0..world).collect(), portals: portals.collect() })
    }

    /// Whether any part of a link has no face that stops sight.
    fn is_bare(&self, link: &Winding, faces: &Faces, liquids: Liquids) -> bool {
        let (bsp, normal) = (self.bsp, facing(link.points().iter().copied()).normalize());
        let stops_sight = |face: &Face| {
            let texture = bsp.textures.get(bsp.texinfo[bsp.faces[face.number].texinfo].texture);
            face.plane.normal.dot(normal).abs() > 0.9
                && match texture.map(Miptex::name) {
                    Some([b'{', ..]) => false,
                    Some([b'*' | b'!', ..]) => liquids == Liquids::Opaque,
                    _ => true,
                }
        };
        faces.bare_point(link.points(), stops_sight).is_some()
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
            if front == back || ahead != behind || !is_open(ahead) || !is_wide(winding) {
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
        file.portals.extend(
            missing.into_iter().map(|(winding, clusters)| portal(winding.points(), clusters)),
        );
        Ok(file)
    }
}

fn is_wide(link: &Winding) -> bool {
    let bounds = link.bounds();
    link.area() > DOUBT * bounds.min.distance(bounds.max)
}

fn portal(corners: &[DVec3], clusters: [usize; 2]) -> Portal {
    Portal { corners: corners.iter().map(|&point| point.into()).collect(), clusters }
}

/// Along the normal of an outline that runs anticlockwise.
pub(super) fn facing(corners: impl Iterator<Item = DVec3> + Clone) -> DVec3 {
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
