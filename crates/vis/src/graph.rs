//! Which portal leads on to which.

use drova_report::{Cancelled, Progress};
use rayon::prelude::*;

use crate::Portal;
use crate::flat_winding::FlatWinding;
use crate::tolerance::{COPLANAR, ON_EPSILON};

/// A portal crossed in one direction: twice its number, plus one if that is towards the back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DirectedPortal(pub u32);

impl DirectedPortal {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Its direction along the normal of its winding.
    pub fn sign(self) -> f32 {
        [1.0, -1.0][self.index() % 2]
    }
}

/// Where a flow starts: some exits of one cell that are on one plane.
pub(crate) struct SourcePortal {
    /// It holds them all.
    pub winding: FlatWinding,
    pub sign: f32,
    pub portals: Vec<DirectedPortal>,
}

#[derive(Default)]
pub(crate) struct PortalGraph {
    windings: Vec<FlatWinding>,
    /// For each portal, the cell that it enters.
    ends: Vec<u32>,
    exits: Vec<Vec<DirectedPortal>>,
    /// For each portal, the exits of that cell which are not on its own plane.
    onward: Vec<DirectedPortal>,
    /// Where those of each portal start, and then where the last end.
    onward_starts: Vec<u32>,
}

impl PortalGraph {
    pub fn new(
        cells: usize,
        portals: &[Portal],
        progress: Progress<'_>,
    ) -> Result<Self, Cancelled> {
        let mut graph = Self { exits: vec![Vec::new(); cells], ..Self::default() };
        let flatten = |portal: &Portal| {
            progress.check().ok().and_then(|()| FlatWinding::new(&portal.corners))
        };
        let windings: Vec<_> = portals.par_iter().map(flatten).collect();
        for (portal, winding) in portals.iter().zip(windings) {
            let Some(winding) = winding else { continue };
            graph.windings.push(winding);
            for side in 0..2 {
                graph.exits[portal.cells[1 - side]].push(DirectedPortal(graph.ends.len() as u32));
                graph.ends.push(portal.cells[side] as u32);
            }
        }
        let onward = |portal: DirectedPortal| {
            let own = graph.winding(portal);
            let leads_on = |&next: &DirectedPortal| {
                let next_winding = graph.winding(next);
                own.normal.dot(next_winding.normal) * portal.sign() * next.sign() > 0.0
                    || next_winding.is_sliver
                    || next_winding.corners_in(own).any(|at| at.z * portal.sign() > ON_EPSILON)
            };
            let exits = if progress.is_cancelled() { &[] } else { graph.exits(graph.end(portal)) };
            exits.iter().copied().filter(leads_on).collect()
        };
        let all = (0..graph.ends.len() as u32).into_par_iter().map(DirectedPortal);
        let onward: Vec<Vec<_>> = all.map(onward).collect();
        graph.onward_starts.push(0);
        for exits in onward {
            graph.onward.extend(exits);
            graph.onward_starts.push(graph.onward.len() as u32);
        }
        progress.check().map(|()| graph)
    }

    pub fn cells(&self) -> usize {
        self.exits.len()
    }

    pub fn portals(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn winding(&self, portal: DirectedPortal) -> &FlatWinding {
        &self.windings[portal.index() / 2]
    }

    #[inline(always)]
    pub fn end(&self, portal: DirectedPortal) -> usize {
        self.ends[portal.index()] as usize
    }

    pub fn exits(&self, cell: usize) -> &[DirectedPortal] {
        &self.exits[cell]
    }

    /// The ways out of some cells, in rising order, as sources. Those on one plane are one.
    pub fn sources(&self, cells: &[usize]) -> Vec<SourcePortal> {
        let mut sources: Vec<SourcePortal> = Vec::new();
        let exits = cells.iter().flat_map(|&cell| self.exits(cell));
        for &portal in exits.filter(|&&exit| cells.binary_search(&self.end(exit)).is_err()) {
            let winding = self.winding(portal);
            let is_coplanar = |source: &&mut SourcePortal| {
                source.winding.normal.dot(winding.normal) * source.sign * portal.sign() > 0.0
                    && winding.corners_in(&source.winding).all(|corner| corner.z.abs() < COPLANAR)
            };
            match sources.iter_mut().find(is_coplanar) {
                Some(source) => {
                    source.winding.widen(winding);
                    source.winding.is_sliver |= winding.is_sliver;
                    source.portals.push(portal);
                }
                None => sources.push(SourcePortal {
                    winding: winding.clone(),
                    sign: portal.sign(),
                    portals: vec![portal],
                }),
            }
        }
        sources
    }

    #[inline(always)]
    pub fn onward(&self, portal: DirectedPortal) -> &[DirectedPortal] {
        let [start, end] = [0, 1].map(|next| self.onward_starts[portal.index() + next] as usize);
        &self.onward[start..end]
    }
}
