//! The portals between the leaves of a stored tree: to stand in for a portal file, or to check one.

use drova_formats::quake::Miptex;
use drova_formats::quake::bsp::{Bsp, ContentsCode, SOLID_LEAF};
use drova_formats::quake::portals::{Portal, Portals};
use drova_geom::{Bounds, DVec3, Plane, area_vector};
use drova_report::Progress;
use drova_tree::solids::Winding;
use rustc_hash::FxHashMap;

use crate::face_index::{Face, Faces};
use crate::hull_cells::HullCells;
use crate::tolerance::{COVERING_FACE, PORTAL_ROUNDING};
use crate::{Error, Liquids};
use rayon::prelude::*;

const SOLID: ContentsCode = ContentsCode::SOLID;
const SKY: ContentsCode = ContentsCode::SKY;

/// The convex cells of the world, and where those that may let sight through meet.
pub(super) struct TreePortals<'a> {
    bsp: &'a Bsp,
    /// The stored leaf of each.
    leaves: Vec<usize>,
    windings: Vec<(Winding, [usize; 2])>,
}

impl<'a> TreePortals<'a> {
    pub fn of(bsp: &'a Bsp, with_solid: bool, progress: Progress<'_>) -> Result<Self, Error> {
        // A `func_detail_fence` has a solid leaf of its own, which sight may pass.
        let contents = |child: i32| bsp.leaves[!child as usize].contents;
        let is_clear = |child| (with_solid || child != SOLID_LEAF) && contents(child) != SKY;
        let HullCells { cells, portals } = HullCells::of(bsp, 0, is_clear, progress)?;
        let mut windings = Vec::new();
        for (winding, ends) in portals {
            if let [Some(front), Some(back)] = ends {
                windings.push((winding, [front, back]));
            } else if ends.into_iter().flatten().any(|cell| contents(cells[cell]).is_open()) {
                return Err(Error::Leaks);
            }
        }
        let leaves = cells.into_iter().map(|child| !child as usize).collect();
        Ok(Self { bsp, leaves, windings })
    }

    /// A cluster for each leaf of the world, and for each solid cell that sight may pass.
    ///
    /// The tree does not tell glass from a wall, but its faces do. A solid cell with a side that is
    /// bare, or drawn with holes, is taken for glass. Glass may have been merged with the solid round
    /// it, so sight that has got in goes on through any solid, and leaves by other glass.
    pub fn portals(&self, liquids: Liquids, progress: Progress<'_>) -> Result<Portals, Error> {
        let contents = |cell: usize| self.bsp.leaves[self.leaves[cell]].contents;
        let faces = Faces::of(self.bsp, 0);
        let is_clear = |(winding, cells): &(Winding, [usize; 2])| match cells.map(contents) {
            [SOLID, SOLID] => false,
            [front, back] if front == back => true,
            both if liquids == Liquids::Clear && !both.contains(&SOLID) => true,
            _ if progress.is_cancelled() => false,
            _ => is_wide(winding) && self.is_bare(winding, &faces, liquids),
        };
        let are_clear: Vec<_> = self.windings.par_iter().map(is_clear).collect();
        progress.check()?;
        let mut is_entered: Vec<_> = self.leaves.iter().map(|&leaf| leaf != 0).collect();
        for ((_, cells), _) in self.windings.iter().zip(&are_clear).filter(|(_, clear)| **clear) {
            cells.iter().for_each(|&cell| is_entered[cell] = true);
        }
        let has_glass =
            self.leaves.iter().zip(&is_entered).any(|(&leaf, &is_entered)| leaf == 0 && is_entered);

        let world = self.bsp.world_leaves();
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

        // Solid has no end, and sight stays between the open cells.
        let open = self.windings.iter().filter(|(_, cells)| cells.map(contents) != [SOLID; 2]);
        let space = open.map(|(winding, _)| winding.bounds()).fold(Bounds::empty(), Bounds::union);
        let Bounds { min, max } = space.grown(PORTAL_ROUNDING);
        let outer = DVec3::AXES.map(|axis| [Plane::through(min, axis), Plane::through(max, -axis)]);
        let portal = |((winding, cells), is_clear): (&(Winding, [usize; 2]), bool)| {
            let (mut corners, both) = (winding.points().to_vec(), cells.map(contents));
            let is_glass = both.contains(&SOLID) && cells.iter().all(|&cell| is_entered[cell]);
            let clusters = [numbers[cells[0]]?, numbers[cells[1]]?];
            for plane in outer.as_flattened().iter().filter(|_| both == [SOLID; 2]) {
                corners = plane.clip(&corners).collect();
            }
            let is_open = if both == [SOLID; 2] { corners.len() > 2 } else { is_clear || is_glass };
            is_open.then_some(Portal { corners, clusters })
        };
        let portals = self.windings.iter().zip(are_clear).filter_map(portal).collect();
        Ok(Portals { clusters, leaves: (0..world).collect(), portals })
    }

    /// Whether any part of a portal has no face that stops sight.
    fn is_bare(&self, portal: &Winding, faces: &Faces, liquids: Liquids) -> bool {
        let (bsp, normal) = (self.bsp, area_vector(portal.points()).normalize());
        let stops_sight = |face: &Face| {
            let texture = bsp.textures.get(bsp.texinfo[bsp.faces[face.number].texinfo].texture);
            face.plane.normal.dot(normal).abs() > COVERING_FACE
                && match texture.map(Miptex::name) {
                    Some([b'{', ..]) => false,
                    Some([b'*' | b'!', ..]) => liquids == Liquids::Opaque,
                    _ => true,
                }
        };
        faces.bare_point(portal.points(), stops_sight).is_some()
    }

    /// Accepts a portal file if it has a portal, facing the right way, wherever two clusters of the
    /// same contents meet in the tree, and no face of a visblocker is between them. The few that are
    /// not there are added, unless they would join parts that nothing else does.
    pub fn verify(&self, mut file: Portals) -> Result<Portals, Error> {
        let (mut listed, mut groups) = (FxHashMap::default(), Vec::from_iter(0..file.clusters));
        for Portal { corners, clusters: [front, back] } in &file.portals {
            let (bounds, area) =
                listed.entry([*front, *back]).or_insert((Bounds::empty(), DVec3::ZERO));
            *bounds = bounds.union(Bounds::around(corners.iter().copied()));
            *area += area_vector(corners);
            let [ahead, behind] = [*front, *back].map(|cluster| group(&mut groups, cluster));
            groups[ahead] = behind;
        }
        let (mut found, mut missing) = (0, Vec::new());
        for (winding, cells) in &self.windings {
            let (leaves, bounds) = (cells.map(|cell| self.leaves[cell]), winding.bounds());
            let [Some(&front), Some(&back)] = leaves.map(|leaf| file.leaves.get(leaf - 1)) else {
                continue;
            };
            let [ahead, behind] = leaves.map(|leaf| self.bsp.leaves[leaf].contents);
            if front == back || ahead != behind || !ahead.is_open() || !is_wide(winding) {
                continue;
            }
            let normal = area_vector(winding.points());
            let turned = listed.get(&[back, front]).map(|&(bounds, area)| (bounds, -area));
            let covers = |listed: Bounds<DVec3>| {
                let around = listed.grown(PORTAL_ROUNDING);
                around.contains(bounds.min) && around.contains(bounds.max)
            };
            // Compilers differ on slanted slivers, and hlbsp turns some round, but an upright
            // rectangle leaves no room for doubt.
            let size = bounds.max - bounds.min;
            let is_rectangle = size.min_element() == 0.0
                && size.map(|side| side.max(1.0)).element_product() <= winding.area();
            match listed.get(&[front, back]).copied().or(turned) {
                Some((around, area)) if covers(around) && area.dot(normal) > 0.0 => found += 1,
                Some((around, _)) if !covers(around) && is_rectangle => {
                    return Err(Error::StalePortals(winding.centre().round()));
                }
                _ => missing.push((winding, [front, back])),
            }
        }
        if !missing.is_empty() {
            let faces = Faces::of(self.bsp, 0);
            missing.retain(|(winding, _)| {
                let normal = area_vector(winding.points()).normalize();
                let covers = |face: &Face| face.plane.normal.dot(normal).abs() > COVERING_FACE;
                faces.bare_point(winding.points(), covers).is_some()
            });
        }
        if let Some((winding, _)) = missing.get(found / 4) {
            return Err(Error::StalePortals(winding.centre().round()));
        }
        missing.retain(|&(_, [front, back])| group(&mut groups, front) == group(&mut groups, back));
        for (winding, clusters) in missing {
            file.portals.push(Portal { corners: winding.points().into(), clusters });
        }
        Ok(file)
    }
}

fn is_wide(portal: &Winding) -> bool {
    let bounds = portal.bounds();
    portal.area() > PORTAL_ROUNDING * bounds.min.distance(bounds.max)
}

/// The cluster that stands for all that are joined to one.
fn group(groups: &mut [usize], mut cluster: usize) -> usize {
    while groups[cluster] != cluster {
        groups[cluster] = groups[groups[cluster]];
        cluster = groups[cluster];
    }
    cluster
}
