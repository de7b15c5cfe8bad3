//! The bookkeeping of the original renderer for one frame, with nothing drawn.
//!
//! It goes front to back. Each unhidden stretch of a seg takes a drawseg. Floors and ceilings that
//! look alike share a visplane, for as long as no column holds two parts of it.

use std::ops::Range;

use drova_formats::doom::nodes::Child;
use drova_geom::IVec2;

use super::columns::Columns;
use super::openings::{CEILING, Edge, FLOOR, Openings, ROW_BITS, Stretch};
use super::optics::{Angle, COLUMNS, HALF, OPTICS, Optics, from_degrees, multiply};
use super::stage::{Room, Seg, Stage, side_of};
use super::{Counts, Table, View};

/// The square of the distance, in halves of fixed point, beyond which the engine's bearings may overflow.
const FAR: i64 = (8192_i64 << 15).pow(2);

/// What happens in a frame, for a caller who wants to know why it counts what it does.
#[derive(Clone, Copy)]
pub(super) enum Event {
    /// The walk comes to a node or a subsector.
    Enters(Child),
    /// A stretch of this linedef is drawn.
    Draws(u32),
    /// The last subsector takes one more entry of a table.
    Takes(Table),
}

/// The memory of a frame, which serves for many.
#[derive(Default)]
pub(super) struct Frame {
    openings: Openings,
    /// The columns that each visplane has a part in, and its surface.
    visplanes: Vec<(Columns, u32)>,
    /// For each surface, its first visplane. An entry is stale unless that visplane agrees.
    firsts: Vec<u32>,
    /// The far children that are still to be tried: a node and a side.
    pending: Vec<(u32, usize)>,
}

struct Pass<'a, F> {
    frame: &'a mut Frame,
    stage: &'a Stage<'a>,
    rooms: &'a [Room],
    optics: &'a Optics,
    notify: F,
    /// In fixed point.
    eye: IVec2,
    /// In map units.
    height: i32,
    yaw: Angle,
    /// The columns that no solid wall has covered.
    open: Columns,
    drawsegs: u32,
    solid_segs: u32,
    most_solid_segs: u32,
    /// The visplanes of the subsector in hand, of those that face the eye.
    planes: [Option<usize>; 2],
}

impl Frame {
    pub fn count(&mut self, stage: &Stage<'_>, view: View) -> Counts {
        self.follow(stage, view, |_| {})
    }

    pub fn follow(&mut self, stage: &Stage<'_>, view: View, notify: impl FnMut(Event)) -> Counts {
        self.openings.clear(stage.rows);
        self.visplanes.clear();
        self.firsts.resize(stage.surfaces, 0);
        let mut pass = Pass {
            frame: self,
            stage,
            rooms: stage.rooms(view.state),
            optics: &OPTICS,
            notify,
            eye: view.place << 16,
            height: view.height,
            yaw: from_degrees(view.yaw),
            open: Columns::span(0..COLUMNS),
            drawsegs: 0,
            // One stands off each side of the screen.
            solid_segs: 2,
            most_solid_segs: 2,
            planes: [None; 2],
        };
        pass.walk();
        [pass.frame.visplanes.len() as u32, pass.drawsegs, pass.most_solid_segs]
    }
}

impl<F: FnMut(Event)> Pass<'_, F> {
    /// The engine tests the box of a far child only.
    fn walk(&mut self) {
        let (nodes, mut child) = (&self.stage.nodes, self.stage.root);
        self.frame.pending.clear();
        loop {
            (self.notify)(Event::Enters(child));
            match child {
                Child::Node(index) => {
                    let near = side_of(&nodes[index as usize], self.eye);
                    self.frame.pending.push((index, 1 - near));
                    child = nodes[index as usize].children[near];
                }
                Child::Subsector(index) => {
                    self.add_subsector(index);
                    child = loop {
                        let Some((index, far)) = self.frame.pending.pop() else { return };
                        if self.may_show(nodes[index as usize].boxes[far]) {
                            break nodes[index as usize].children[far];
                        }
                    };
                }
            }
        }
    }

    #[inline]
    fn bearing(&self, point: IVec2) -> Angle {
        self.optics.bearing(point.wrapping_sub(self.eye))
    }

    #[inline]
    fn columns(&self, left: Angle, right: Angle) -> Range<usize> {
        self.optics.columns_between(left.wrapping_sub(self.yaw), right.wrapping_sub(self.yaw))
    }

    #[inline]
    fn may_show(&self, sides: [i16; 4]) -> bool {
        /// For each ninth of the plane around a box, from the north-west: the sides that meet at
        /// the corners that are seen furthest left and right.
        const OUTLINES: [[u8; 4]; 9] = {
            let [top, bottom, left, right] = [0, 1, 2, 3];
            [
                [right, top, left, bottom],
                [right, top, left, top],
                [right, bottom, left, top],
                [left, top, left, bottom],
                [left, top, left, top],
                [right, bottom, right, top],
                [left, top, right, bottom],
                [left, bottom, right, bottom],
                [left, bottom, right, top],
            ]
        };
        let (sides, IVec2 { x, y }) = (sides.map(|side| i32::from(side) << 16), self.eye);
        let [top, bottom, left, right] = sides;
        let column = usize::from(x > left) + usize::from((x > left) & (x >= right));
        let row = usize::from(y < top) + usize::from((y < top) & (y <= bottom));
        if [column, row] == [1, 1] {
            return true;
        }
        let [ax, ay, bx, by] = OUTLINES[3 * row + column].map(|side| sides[usize::from(side) % 4]);
        let [left, right] = [self.bearing(IVec2::new(ax, ay)), self.bearing(IVec2::new(bx, by))];
        left.wrapping_sub(right) >= HALF
            || Columns::span(self.columns(left, right)).meets(&self.open)
    }

    fn add_subsector(&mut self, index: u32) {
        let subsector = &self.stage.subsectors[index as usize];
        let Some(sector) = subsector.sector else { return };
        let front = &self.rooms[sector as usize];
        let [floor, ceiling] = front.heights;
        let faces = [floor < self.height, ceiling > self.height || front.is_under_sky()];
        for at in [FLOOR, CEILING] {
            self.planes[at] = faces[at].then(|| self.first_plane(front.surfaces[at]));
        }
        self.stage.segs_of(subsector).iter().for_each(|seg| self.add_seg(front, seg));
        self.most_solid_segs = self.most_solid_segs.max(self.solid_segs);
    }

    /// A subsector starts on the first visplane of a surface, however many later ones have room.
    #[inline]
    fn first_plane(&mut self, surface: u32) -> usize {
        let first = self.frame.firsts[surface as usize] as usize;
        if self.frame.visplanes.get(first).is_some_and(|plane| plane.1 == surface) {
            return first;
        }
        self.frame.firsts[surface as usize] = self.frame.visplanes.len() as u32;
        self.new_plane(surface)
    }

    fn new_plane(&mut self, surface: u32) -> usize {
        (self.notify)(Event::Takes(Table::Visplanes));
        self.frame.visplanes.push((Columns::default(), surface));
        self.frame.visplanes.len() - 1
    }

    #[inline]
    fn add_seg(&mut self, front: &Room, seg: &Seg) {
        // Half of all segs face away, and most of those show it without a division.
        let [from, to] = seg.ends.map(|end| end.wrapping_sub(self.eye).as_i64vec2() >> 1_u32);
        if (from.perp_dot(to) > 0) & (1..FAR).contains(&from.dot(to)) {
            return;
        }
        let [left, right] = [self.bearing(seg.ends[0]), self.bearing(seg.ends[1])];
        if left.wrapping_sub(right) >= HALF {
            return;
        }
        let columns = self.columns(left, right);
        let span = Columns::span(columns.clone());
        if !span.meets(&self.open) {
            return;
        }
        let back = seg.back.map(|back| &self.rooms[back as usize]);
        let is_solid = back.is_none_or(|back| {
            back.heights[CEILING] <= front.heights[FLOOR]
                || back.heights[FLOOR] >= front.heights[CEILING]
        });
        if !is_solid && back == Some(front) && !seg.has_middle {
            return;
        }
        let range = self.optics.range(seg.ends[0].wrapping_sub(self.eye), left, seg.normal);
        let (mut next, mut runs) = (columns.start, 0);
        // The ends of the span that no solid run is beside yet.
        let mut loose_ends = 0;
        while let Some(run) = self.open.first_run(next..columns.end) {
            let is_loose = |column: usize| self.open.has(column);
            loose_ends +=
                u32::from(is_loose(run.start.wrapping_sub(1))) + u32::from(is_loose(run.end));
            (next, runs) = (run.end, runs + 1);
            self.add_drawseg(seg, [front, back.unwrap_or(front)], is_solid, range, run);
        }
        if is_solid {
            self.open = self.open.without(&span);
            self.list_solid_run(runs + 1 - loose_ends);
        }
    }

    /// The engine lists the runs of solid columns. When a wall joins some, it copies one entry too
    /// many as it closes up the list, and that entry stays for the rest of the frame.
    #[inline]
    fn list_solid_run(&mut self, runs_touched: u32) {
        if runs_touched == 0 {
            (self.notify)(Event::Takes(Table::SolidSegs));
        }
        self.solid_segs = self.solid_segs + 1 + u32::from(runs_touched > 1) - runs_touched;
    }

    /// One unhidden stretch of a seg ends the floor and ceiling before it, and narrows the openings.
    fn add_drawseg(
        &mut self,
        seg: &Seg,
        [front, back]: [&Room; 2],
        is_solid: bool,
        range: i32,
        columns: Range<usize>,
    ) {
        (self.notify)(Event::Draws(seg.linedef));
        (self.notify)(Event::Takes(Table::Drawsegs));
        self.drawsegs += 1;
        if self.drawsegs > self.stage.limits[Table::Drawsegs] {
            // The engine drops it, with its floor and ceiling.
            return;
        }
        let mut near = front.heights;
        if front.is_under_sky() && back.is_under_sky() {
            near[CEILING] = back.heights[CEILING];
        }
        let span = Columns::span(columns.clone());
        let mut marked = [None; 2];
        for at in [CEILING, FLOOR] {
            let ends =
                is_solid || near[at] != back.heights[at] || front.looks[at] != back.looks[at];
            if let Some(plane) = self.planes[at].filter(|_| ends) {
                let is_full = self.frame.visplanes[plane].0.meets(&span);
                marked[at] = Some(if is_full { self.new_plane(front.surfaces[at]) } else { plane });
                self.planes[at] = marked[at];
            }
        }
        let edge = self.edges(seg, range, &columns);
        // A row that is exactly on an edge is the wall's, whether that is its head or its foot.
        let [head, foot] = [(1 << ROW_BITS) - 1, 1 << ROW_BITS];
        let [sill, lintel] = back.heights;
        let shown = self.frame.openings.narrow(&Stretch {
            columns,
            edges: [edge(near[FLOOR], foot), edge(near[CEILING], head)],
            steps: [
                (seg.has_steps[FLOOR] && sill > near[FLOOR]).then_some(edge(sill, head)),
                (seg.has_steps[CEILING] && lintel < near[CEILING]).then_some(edge(lintel, foot)),
            ],
            is_marked: marked.map(|plane| plane.is_some()),
        });
        for (plane, shown) in marked.into_iter().zip(&shown) {
            if let Some(plane) = plane {
                self.frame.visplanes[plane].0.add(shown);
            }
        }
    }

    /// Gives the edge of a seg at any height, with something added to round its rows.
    #[inline]
    fn edges(
        &self,
        seg: &Seg,
        range: i32,
        columns: &Range<usize>,
    ) -> impl Fn(i32, i32) -> Edge + use<F> {
        let (first, last, slant) =
            (columns.start, columns.end - 1, seg.normal.wrapping_sub(self.yaw));
        let [scale, far] = [first, last].map(|column| self.optics.scale(column, slant, range));
        let growth = (far - scale) / (last - first).max(1) as i32;
        let (eye, horizon) = (self.height, (self.stage.rows / 2) << ROW_BITS);
        move |height, rounding| {
            let rise = ((height - eye) << 16) >> (16 - ROW_BITS);
            let step = multiply(rise, growth).wrapping_neg();
            let row = (horizon + rounding).wrapping_sub(multiply(rise, scale));
            Edge { row: row.wrapping_sub(step.wrapping_mul(first as i32)), step }
        }
    }
}
