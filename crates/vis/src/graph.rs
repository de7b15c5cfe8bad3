//! Which portal leads on to which.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use crate::gate::Gate;
use crate::{GRAZE, Portal, Quality};

/// A portal, crossed one way. It is twice the portal's number, plus one if it is crossed towards the back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Way(pub u32);

impl Way {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn reversed(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// Which way it goes along its gate's normal.
    pub fn sign(self) -> f32 {
        [1.0, -1.0][self.index() % 2]
    }
}

/// Where a flow starts: some exits of one cell that are on one plane.
pub(crate) struct Source {
    /// It holds them all.
    pub gate: Gate,
    pub sign: f32,
    pub ways: Vec<Way>,
}

pub(crate) struct Graph {
    gates: Vec<Gate>,
    /// For each way, the cell that it enters.
    ends: Vec<u32>,
    exits: Vec<Vec<Way>>,
    /// For each way, the exits of that cell which are not on its own plane.
    onward: Vec<Vec<Way>>,
}

impl Graph {
    pub fn new(cells: usize, portals: &[Portal]) -> Self {
        let mut graph = Self {
            gates: Vec::new(),
            ends: Vec::new(),
            exits: vec![Vec::new(); cells],
            onward: Vec::new(),
        };

        let gates: Vec<_> = portals.par_iter().map(|portal| Gate::new(&portal.corners)).collect();
        for (portal, gate) in portals.iter().zip(gates) {
            let Some(gate) = gate else { continue };
            graph.gates.push(gate);

            for side in 0..2 {
                graph.exits[portal.cells[1 - side]].push(Way(graph.ends.len() as u32));
                graph.ends.push(portal.cells[side] as u32);
            }
        }
        let onward = |way: Way| {
            let own = graph.gate(way);
            let leads_on = |&next: &Way| {
                own.normal.dot(graph.gate(next).normal) * way.sign() * next.sign() > 0.0
                    || graph.gate(next).is_hairline
                    || graph.gate(next).corners_in(own).any(|corner| corner.z * way.sign() > GRAZE)
            };
            graph.exits[graph.end(way)].iter().copied().filter(leads_on).collect()
        };
        graph.onward = (0..graph.ends.len() as u32).into_par_iter().map(Way).map(onward).collect();
        graph
    }

    pub fn cells(&self) -> usize {
        self.exits.len()
    }

    pub fn ways(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn gate(&self, way: Way) -> &Gate {
        &self.gates[way.index() / 2]
    }

    #[inline(always)]
    pub fn end(&self, way: Way) -> usize {
        self.ends[way.index()] as usize
    }

    /// The set that holds just one cell.
    pub fn only(&self, cell: usize) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.cells());
        set.insert(cell);
        set
    }

    pub fn exits(&self, cell: usize) -> &[Way] {
        &self.exits[cell]
    }

    pub fn source(&self, way: Way) -> Source {
        Source { gate: self.gate(way).clone(), sign: way.sign(), ways: vec![way] }
    }

    pub fn sources(&self, cell: usize, quality: Quality) -> Vec<Source> {
        let mut sources: Vec<Source> = Vec::new();
        for &way in &self.exits[cell] {
            let gate = self.gate(way);
            let is_flush = |source: &&mut Source| {
                quality == Quality::Fast
                    && source.gate.normal.dot(gate.normal) * source.sign * way.sign() > 0.0
                    && gate.corners_in(&source.gate).all(|corner| corner.z.abs() < GRAZE / 2.0)
            };
            match sources.iter_mut().find(is_flush) {
                Some(source) => {
                    source.gate.take_in(gate);
                    source.gate.is_hairline |= gate.is_hairline;
                    source.ways.push(way);
                }
                None => sources.push(self.source(way)),
            }
        }
        sources
    }

    #[inline(always)]
    pub fn onward(&self, way: Way) -> &[Way] {
        &self.onward[way.index()]
    }
}
