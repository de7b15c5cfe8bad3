//! The bookkeeping of the original renderer for one frame, with nothing drawn.
//!
//! It goes front to back. Each unhidden stretch of a seg takes a drawseg. Floors and ceilings that
//! look alike share a visplane, for as long as no column holds two parts of it.

use std::ops::Range;

use drova_formats::doom::{Level, Sector, TextureName};
use drova_geom::{Bounds, DVec2, DVec3, Side};
use drova_tree::walls::Seg;
use drova_tree::{Child, Order, Partition, View};
use rustc_hash::FxHashMap;

use crate::map_tree::MapTree;
use crate::materials::is_sky;
use crate::tolerance::COLUMN_ROUND_UP;

const WIDTH: usize = 320;
const HEIGHT: f32 = 200.0;

/// Pixels to the unit, at unit distance.
const FOCUS: f64 = WIDTH as f64 / 2.0;

/// Visplanes, drawsegs and solid segs.
pub(super) type Counts = [usize; 3];

/// What makes two visplanes alike: a number for each height, flat and light that a map
/// has together. All skies are one.
type PlaneKey = u32;
const SKY: PlaneKey = 0;

pub(super) struct RenderMap<'a> {
    level: &'a Level,
    tree: &'a MapTree,
    /// Of each sector's floor and ceiling.
    keys: Vec<[PlaneKey; 2]>,
}

impl<'a> RenderMap<'a> {
    pub fn new(level: &'a Level, tree: &'a MapTree) -> Self {
        let mut known = FxHashMap::default();
        let mut key = |height: i16, flat: &TextureName, light: i16| {
            let next = known.len() as PlaneKey + 1;
            let name = level.name(flat).to_ascii_uppercase();
            let own = *known.entry((height, name, light)).or_insert(next);
            if is_sky(flat) { SKY } else { own }
        };
        let both = |own: &Sector| {
            let floor = key(own.floor, &own.floor_flat, own.light);
            [floor, key(own.ceiling, &own.ceiling_flat, own.light)]
        };
        Self { level, tree, keys: level.sectors.iter().map(both).collect() }
    }
}

/// The columns that it has a part in.
type Visplane = [bool; WIDTH];

pub(super) struct Screen {
    eye: DVec3,
    ahead: DVec2,
    is_solid: [bool; WIDTH],
    /// For each column, the first row that is still open, and the one after the last.
    openings: [[f32; 2]; WIDTH],
    visplanes: Vec<Visplane>,
    /// The first visplane of each key.
    firsts: FxHashMap<PlaneKey, usize>,
    drawsegs: usize,
    solid_segs: usize,
    most_solid_segs: usize,
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            eye: DVec3::ZERO,
            ahead: DVec2::X,
            is_solid: [false; WIDTH],
            openings: [[0.0, HEIGHT]; WIDTH],
            visplanes: Vec::new(),
            firsts: FxHashMap::default(),
            drawsegs: 0,
            // One stands off each side of the screen.
            solid_segs: 2,
            most_solid_segs: 2,
        }
    }
}

/// What a seg does to the columns that it is seen in.
struct Wall {
    /// The scale at column 0, and its step.
    scale: [f32; 2],
    /// Above the eye: the floor and ceiling in front, and the opening beyond.
    heights: [[f32; 2]; 2],
    /// Whether the floor, and the ceiling, ends here.
    marks: [bool; 2],
    is_solid: bool,
}

impl Screen {
    pub fn count(&mut self, map: &RenderMap<'_>, eye: DVec3, yaw: f64) -> Counts {
        let (mut visplanes, mut firsts) =
            (std::mem::take(&mut self.visplanes), std::mem::take(&mut self.firsts));
        visplanes.clear();
        firsts.clear();
        let (sin, cos) = libm::sincos(yaw.to_radians());
        *self = Self { eye, ahead: DVec2::new(cos, sin), visplanes, firsts, ..Self::default() };
        // The engine tests the box of a far child only.
        let (tree, view) = (map.tree, View::all_round(eye.truncate()));
        let mut near = tree.root();
        tree.walk(&view, Order::FrontToBack).next_place(|child| match child {
            _ if child != near && self.hides(tree.bounds(child)) => false,
            Child::Node(node) => {
                let side = tree[node].partition.side_of(eye.truncate());
                near = tree[node].children[side.unwrap_or(Side::Front)];
                true
            }
            Child::Leaf(leaf) => {
                if let Some(sector) = tree[leaf].label {
                    self.add_subsector(map, sector as usize, tree.pieces_at(child));
                }
                false
            }
        });
        [self.visplanes.len(), self.drawsegs, self.most_solid_segs]
    }

    /// To the right of the eye, and ahead of it.
    fn measure(&self, point: DVec2) -> DVec2 {
        let from_eye = point - self.eye.truncate();
        DVec2::new(from_eye.perp_dot(self.ahead), from_eye.dot(self.ahead))
    }

    /// The columns between two measured points, if the second is seen to the right of the first.
    fn columns(ends: [DVec2; 2]) -> Option<Range<usize>> {
        // Each side of the screen in turn cuts what is left of the line.
        let [mut left, mut right] = ends;
        if left.perp_dot(right) >= 0.0 {
            return None;
        }
        for inward in [DVec2::new(1.0, 1.0), DVec2::new(-1.0, 1.0)] {
            match [left, right].map(|end| inward.dot(end)) {
                [from, to] if from <= 0.0 && to <= 0.0 => return None,
                [from, to] if from < 0.0 => left = left.lerp(right, from / (from - to)),
                [from, to] if to < 0.0 => right = left.lerp(right, from / (from - to)),
                _ => {}
            }
        }
        let column =
            |end: DVec2| ((FOCUS + FOCUS * end.x / end.y + COLUMN_ROUND_UP) as usize).min(WIDTH);
        Some(column(left)..column(right)).filter(|columns| !columns.is_empty())
    }

    fn hides(&self, bounds @ Bounds { min, max }: Bounds<DVec2>) -> bool {
        let corners = [min, max.with_y(min.y), max, min.with_y(max.y)].map(|at| self.measure(at));
        let mut sides =
            drova_geom::edges(&corners).filter_map(|(from, to)| Self::columns([from, to]));
        !bounds.contains(self.eye.truncate())
            && sides.all(|columns| !self.is_solid[columns].contains(&false))
    }

    fn add_subsector(&mut self, map: &RenderMap<'_>, sector: usize, segs: &[Seg]) {
        let (own, keys) = (&map.level.sectors[sector], map.keys[sector]);
        let (floor, ceiling) = (f64::from(own.floor), f64::from(own.ceiling));
        let are_seen = [floor < self.eye.z, ceiling > self.eye.z || keys[1] == SKY];
        let mut planes = [0, 1].map(|at| {
            are_seen[at].then(|| {
                *self.firsts.entry(keys[at]).or_insert_with(|| {
                    self.visplanes.push([false; WIDTH]);
                    self.visplanes.len() - 1
                })
            })
        });
        for seg in segs {
            let ends = seg.ends().map(|end| self.measure(end));
            let Some(Range { mut start, end }) = Self::columns(ends) else { continue };
            let Some(wall) = self.wall(map, sector, seg, ends) else { continue };
            while let Some(first) = (start..end).find(|&column| !self.is_solid[column]) {
                start = (first..end).find(|&column| self.is_solid[column]).unwrap_or(end);
                self.add_drawseg(&wall, first..start, &mut planes);
            }
        }
        self.most_solid_segs = self.most_solid_segs.max(self.solid_segs);
    }

    /// `None` for a line across which nothing changes.
    fn wall(
        &self,
        map: &RenderMap<'_>,
        sector: usize,
        seg: &Seg,
        [left, right]: [DVec2; 2],
    ) -> Option<Wall> {
        let (level, run) = (map.level, right - left);
        let linedef = &level.linedefs[seg.wall()];
        let heights = |sector: usize| {
            let Sector { floor, ceiling, .. } = level.sectors[sector];
            [floor, ceiling].map(|height| f32::from(height) - self.eye.z as f32)
        };
        let step = run.y / left.perp_dot(run);
        let scale = [-FOCUS * (step + run.x / left.perp_dot(run)), step].map(|term| term as f32);
        let [floor, mut ceiling] = heights(sector);
        let Some(beyond) = level.sectors_of(linedef)[!seg.side()].map(|own| own as usize) else {
            let heights = [[floor, ceiling]; 2];
            return Some(Wall { scale, heights, marks: [true; 2], is_solid: true });
        };
        let ([step, lintel], keys) = (heights(beyond), [sector, beyond].map(|own| map.keys[own]));
        let is_solid = lintel <= floor || step >= ceiling;
        let is_relit = level.sectors[sector].light != level.sectors[beyond].light;
        let marks = [0, 1].map(|at| is_solid || is_relit || keys[0][at] != keys[1][at]);
        let sidedef = level.sidedefs.get(linedef.sidedefs[seg.side()] as usize)?;
        if marks == [false; 2] && [step, lintel] == [floor, ceiling] && sidedef.middle.is_blank() {
            return None;
        } else if keys[0][1] == SKY && keys[1][1] == SKY {
            ceiling = lintel;
        }
        let heights = [[floor, ceiling], [step.max(floor), lintel.min(ceiling)]];
        Some(Wall { scale, heights, marks, is_solid })
    }

    fn add_drawseg(&mut self, wall: &Wall, columns: Range<usize>, planes: &mut [Option<usize>; 2]) {
        self.drawsegs += 1;
        let marked = [0, 1].map(|at| {
            let plane = planes[at].as_mut().filter(|_| wall.marks[at])?;
            if self.visplanes[*plane][columns.clone()].contains(&true) {
                self.visplanes.push([false; WIDTH]);
                *plane = self.visplanes.len() - 1;
            }
            Some(*plane)
        });
        let [[floor, ceiling], [step, lintel]] = wall.heights;
        for column in columns.clone() {
            let scale = (wall.scale[0] + wall.scale[1] * column as f32).clamp(1.0 / 256.0, 64.0);
            let [top, bottom] = &mut self.openings[column];
            let row = |height: f32| (HEIGHT / 2.0 - height * scale).clamp(0.0, HEIGHT) as u8;
            let [foot, head, sill, beam] =
                [floor, ceiling, step, lintel].map(|height| f32::from(row(height)));
            let spans = [foot.max(*top)..*bottom, *top..head.min(*bottom)];
            for (plane, rows) in marked.into_iter().zip(spans) {
                if let Some(plane) = plane.filter(|_| !rows.is_empty()) {
                    self.visplanes[plane][column] = true;
                }
            }
            if marked[0].is_some() || step > floor {
                *bottom = sill.min(*bottom);
            }
            if marked[1].is_some() || lintel < ceiling {
                *top = beam.max(*top);
            }
        }
        if wall.is_solid {
            let is_solid =
                |column: usize| self.is_solid.get(column).is_none_or(|&is_solid| is_solid);
            let joined =
                [columns.start.wrapping_sub(1), columns.end].into_iter().filter(|&at| is_solid(at));
            self.solid_segs = self.solid_segs + 1 - joined.count();
            self.is_solid[columns].fill(true);
        }
    }
}
