//! A map as the original renderer holds it.

use std::ops::Range;

use drova_formats::doom::nodes::{self, Child, Node, Nodes};
use drova_formats::doom::{Level, Linedef, MapFormat, Sector, TextureName, UNIT};
use drova_geom::IVec2;
use rustc_hash::FxHashMap;

use super::optics::{Angle, QUARTER, multiply};
use super::{Counts, Sample, State, Table};
use crate::materials::{STRIFE_SKY, is_sky};
use crate::{movers, rounding};

/// The number of every sky's surface.
const SKY: u32 = 0;

/// What the renderer knows of a sector. Each pair is of the floor and the ceiling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Room {
    pub heights: [i32; 2],
    /// A number for each flat and light that the map has together.
    pub looks: [u32; 2],
    /// A number for each look and height. Those with the same may share a visplane.
    pub surfaces: [u32; 2],
}

pub(super) struct Seg {
    pub ends: [IVec2; 2],
    pub normal: Angle,
    pub linedef: u32,
    /// The sector beyond, unless it is one-sided.
    pub back: Option<u32>,
    /// Whether it has a lower texture, and an upper.
    pub has_steps: [bool; 2],
    pub has_middle: bool,
    /// Whether it starts where its linedef was split.
    pub is_cut: bool,
}

pub(super) struct Subsector {
    pub segs: Range<u32>,
    /// The first seg's, if that has one.
    pub sector: Option<u32>,
    /// Whether it is another thing to draw once doors and lifts have moved.
    pub shows_mover: bool,
}

/// Subtrees can be added to it, so it may hold some that the root does not lead to.
pub(super) struct Stage<'a> {
    pub level: &'a Level,
    /// The height of the view above the status bar.
    pub rows: i32,
    pub limits: Counts,
    /// The sectors in each [`State`].
    rooms: [Vec<Room>; 2],
    pub surfaces: usize,
    pub root: Child,
    pub nodes: Vec<Node>,
    pub subsectors: Vec<Subsector>,
    pub segs: Vec<Seg>,
}

/// How much a stage held at some time.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint([usize; 3]);

impl Room {
    pub fn is_under_sky(&self) -> bool {
        self.surfaces[1] == SKY
    }
}

/// Each game's first texture has the number that means none.
fn is_drawn(name: &TextureName) -> bool {
    let TextureName::Short(short) = name else { return true };
    !(name.is_blank() || short.bytes()[0] == b'-' || short.is("AASTINKY") || short.is("AASHITTY"))
}

/// The side of a node's partition that the engine finds a point on: 0 for the right, 1 for the left.
#[inline]
pub(super) fn side_of(node: &Node, point: IVec2) -> usize {
    let ([run, rise], origin) = (node.direction, IVec2::from(node.origin));
    let IVec2 { x, y } = point.wrapping_sub(origin);
    usize::from(match (run, rise) {
        (0, _) => (point.x <= origin.x) == (rise > 0),
        (_, 0) => (point.y <= origin.y) == (run < 0),
        _ if run ^ rise ^ x ^ y < 0 => rise ^ x < 0,
        _ => multiply(y, run >> 16) >= multiply(rise >> 16, x),
    })
}

impl<'a> Stage<'a> {
    /// `nodes` has a subsector.
    pub fn new(level: &'a Level, nodes: &Nodes) -> Self {
        let (mut looks, mut surfaces) = (FxHashMap::default(), FxHashMap::default());
        let mut room = |sector: &Sector| {
            let heights = [sector.floor, sector.ceiling].map(i32::from);
            let flats = [&sector.floor_flat, &sector.ceiling_flat];
            let looks = flats.map(|flat| {
                let next = looks.len() as u32;
                *looks.entry((level.name(flat).to_ascii_uppercase(), sector.light)).or_insert(next)
            });
            let surfaces = [0, 1].map(|at| {
                let next = surfaces.len() as u32 + 1;
                if is_sky(flats[at]) {
                    SKY
                } else {
                    *surfaces.entry((looks[at], heights[at])).or_insert(next)
                }
            });
            Room { heights, looks, surfaces }
        };
        let rooms =
            [&level.sectors, &movers::moved(level)].map(|all| all.iter().map(&mut room).collect());
        let is_strife =
            level.sectors.iter().any(|own| level.name(&own.ceiling_flat) == STRIFE_SKY.as_bytes());
        let (rows, visplanes) = match level.format {
            MapFormat::Hexen => (161, 160),
            _ if is_strife => (168, 200),
            _ => (168, 128),
        };
        let mut stage = Self {
            level,
            rows,
            limits: [visplanes, 256, 32],
            rooms,
            surfaces: surfaces.len() + 1,
            root: nodes.root(),
            nodes: Vec::new(),
            subsectors: Vec::new(),
            segs: Vec::new(),
        };
        stage.add(nodes);
        stage
    }

    #[inline]
    pub fn rooms(&self, state: State) -> &[Room] {
        &self.rooms[state as usize]
    }

    /// How much of a table a view fills.
    pub fn share(&self, sample: &Sample, table: Table) -> f64 {
        f64::from(sample.counts[table]) / f64::from(self.limits[table])
    }

    /// Whether it fills the given share of any table.
    pub fn fills(&self, sample: &Sample, shares: [f64; 3]) -> bool {
        Table::ALL.into_iter().zip(shares).any(|(table, share)| self.share(sample, table) >= share)
    }

    pub fn has_moved(&self, sector: u32) -> bool {
        self.rooms[0][sector as usize] != self.rooms[1][sector as usize]
    }

    #[inline]
    pub fn segs_of(&self, subsector: &Subsector) -> &[Seg] {
        &self.segs[subsector.segs.start as usize..subsector.segs.end as usize]
    }

    /// The subsector that holds a point, which is in map units.
    #[inline]
    pub fn subsector_at(&self, point: IVec2) -> &Subsector {
        let mut child = self.root;
        loop {
            match child {
                Child::Subsector(index) => return &self.subsectors[index as usize],
                Child::Node(index) => {
                    let node = &self.nodes[index as usize];
                    child = node.children[side_of(node, point << 16)];
                }
            }
        }
    }

    /// Adds a tree, in its own order, and returns its root.
    pub fn add(&mut self, nodes: &Nodes) -> Child {
        let firsts = [self.nodes.len(), self.subsectors.len()].map(|count| count as u32);
        let renumber = |child| match child {
            Child::Node(index) => Child::Node(firsts[0] + index),
            Child::Subsector(index) => Child::Subsector(firsts[1] + index),
        };
        let renumbered = |node: &Node| Node { children: node.children.map(renumber), ..*node };
        self.nodes.extend(nodes.nodes.iter().map(renumbered));
        // Subsectors of a damaged map may share their segs, so each seg is added only once.
        let mut places = vec![self.segs.len() as u32];
        for seg in &nodes.segs {
            self.segs.extend(seg_of(self.level, nodes, seg));
            places.push(self.segs.len() as u32);
        }
        for range in &nodes.subsectors {
            let mut records = nodes.segs[range.start as usize..range.end as usize].iter();
            let sector = records.find_map(|seg| {
                let linedef = &self.level.linedefs[seg.linedef()?];
                self.level.sectors_of(linedef)[usize::from(seg.is_back)]
            });
            let segs = places[range.start as usize]..places[range.end as usize];
            let own = Subsector { segs, sector, shows_mover: false };
            let shows_mover = self.sectors_shown(&own).any(|sector| self.has_moved(sector));
            self.subsectors.push(Subsector { shows_mover, ..own });
        }
        renumber(nodes.root())
    }

    /// The sectors whose heights decide how a subsector is drawn.
    pub fn sectors_shown(&self, subsector: &Subsector) -> impl Iterator<Item = u32> {
        self.segs_of(subsector).iter().filter_map(|seg| seg.back).chain(subsector.sector)
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint([self.nodes.len(), self.subsectors.len(), self.segs.len()])
    }

    /// Forgets the trees that were added since.
    pub fn roll_back(&mut self, Checkpoint([nodes, subsectors, segs]): Checkpoint) {
        self.nodes.truncate(nodes);
        self.subsectors.truncate(subsectors);
        self.segs.truncate(segs);
    }
}

/// `None` for a miniseg, and for a seg with no sidedef.
fn seg_of(level: &Level, nodes: &Nodes, seg: &nodes::Seg) -> Option<Seg> {
    let (linedef, side) = (&level.linedefs[seg.linedef()?], usize::from(seg.is_back));
    let sidedef = level.sidedefs.get(linedef.sidedefs[side] as usize)?;
    let whole = level.ends_of(linedef).map(IVec2::from);
    let angle = match nodes.format.has_angles() {
        true => seg.angle,
        false => rounding::angle(whole[1 - side] / UNIT - whole[side] / UNIT),
    };
    let ends = seg.vertices.map(|vertex| nodes.vertices[vertex as usize].into());
    Some(Seg {
        ends,
        normal: (Angle::from(angle) << 16).wrapping_add(QUARTER),
        linedef: seg.linedef,
        back: level.sectors_of(linedef)[1 - side]
            .filter(|_| linedef.flags & Linedef::TWO_SIDED != 0),
        has_steps: [&sidedef.lower, &sidedef.upper].map(is_drawn),
        has_middle: is_drawn(&sidedef.middle),
        is_cut: ends[0] != whole[side],
    })
}
