//! The map as its author drew it, and what a straight line meets there.

use std::cmp::Reverse;

use drova_formats::doom::{Level, Linedef};
use drova_geom::{Bounds, BoxTree, DVec2, Side};
use drova_report::{Code, Diagnostic};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Options;
use crate::tolerance::LINE_OVERLAP;
use crate::tricks::Tricks;

/// A ray is searched this far at first, and then twice as far each time: most soon meet a wall.
const FIRST_REACH: f64 = 96.0;

/// Further than across any map.
const LAST_REACH: f64 = 1e5;

/// A fault near a place in the map.
pub(super) fn fault(code: Code, place: DVec2, text: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(code, text).near(place.extend(0.0))
}

pub(super) struct Line {
    pub ends: [DVec2; 2],
    pub sectors: [Option<u32>; 2],
    /// Whether each side must have segs.
    pub is_drawn: [bool; 2],
    /// It crosses or overlaps another, or has a side left without segs on purpose. No answer is
    /// right beside it.
    pub is_ambiguous: bool,
    pub lets_sight_through: bool,
}

impl Line {
    pub fn length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    /// Where a side starts, and the unit vector along it. The sector is on its right.
    pub fn run(&self, side: Side) -> (DVec2, DVec2) {
        (self.ends[side], (self.ends[!side] - self.ends[side]).normalize_or_zero())
    }

    /// How far along a side a point is, and how far in front of it.
    pub fn measure(&self, side: Side, point: DVec2) -> DVec2 {
        let (start, along) = self.run(side);
        DVec2::new(along.dot(point - start), -along.perp_dot(point - start))
    }

    /// The point with that measure.
    pub fn point(&self, side: Side, measure: DVec2) -> DVec2 {
        let (start, along) = self.run(side);
        start + along * measure.x - along.perp() * measure.y
    }

    pub fn nearest(&self, point: DVec2) -> DVec2 {
        let along = self.measure(Side::Front, point).x.clamp(0.0, self.length());
        self.point(Side::Front, DVec2::X * along)
    }

    /// Whether the other line meets this one anywhere but at one of this one's ends.
    fn is_met_by(&self, other: &Self) -> bool {
        let [from, to] = other.ends.map(|end| self.measure(Side::Front, end));
        let [low, high] = if from.y.abs().max(to.y.abs()) < LINE_OVERLAP {
            [from.x.min(to.x), from.x.max(to.x)]
        } else if from.y.min(to.y) < -LINE_OVERLAP && from.y.max(to.y) > LINE_OVERLAP {
            [from.x + (to.x - from.x) * from.y / (from.y - to.y); 2]
        } else {
            return false;
        };
        high > LINE_OVERLAP && low < self.length() - LINE_OVERLAP
    }
}

/// Where a ray meets a line.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub distance: f64,
    pub line: usize,
    /// The side that the ray comes from.
    pub side: Side,
}

pub(super) struct LineMap<'a> {
    pub level: &'a Level,
    pub tricks: Tricks,
    /// One for each linedef.
    pub lines: Vec<Line>,
    /// For each sector, whether its sides fail to make loops.
    pub is_unclosed: Vec<bool>,
    near: BoxTree<DVec2>,
}

impl<'a> LineMap<'a> {
    pub fn new(level: &'a Level, tricks: bool) -> Self {
        let tricks = Tricks::of(level, &Options { tricks, ..Options::default() });
        let line = |linedef: &Linedef| {
            let (ends, sectors) =
                (level.points_of(linedef).map(DVec2::from), level.sectors_of(linedef));
            let faces = sectors.map(|sector| sector.is_some() && ends[0] != ends[1]);
            let is_drawn = Side::BOTH.map(|side| faces[side] && tricks.has_seg(linedef, side));
            let lets_sight_through = faces == [true; 2]
                && linedef.flags & Linedef::TWO_SIDED != 0
                && !tricks.blocks_sight(linedef);
            Line { ends, sectors, is_drawn, is_ambiguous: is_drawn != faces, lets_sight_through }
        };
        let mut lines: Vec<_> = level.linedefs.iter().map(line).collect();
        let around = |line: &Line| match line.length() {
            0.0 => Bounds::empty(),
            _ => Bounds::around(line.ends).grown(LINE_OVERLAP),
        };
        let near = BoxTree::new(lines.iter().map(around));
        let is_tangled = |(number, line): (usize, &Line)| {
            let mut others = near.touching(around(line)).filter(|&other| other != number);
            others.any(|other| line.is_met_by(&lines[other]))
        };
        let tangled: Vec<_> = lines.par_iter().enumerate().map(is_tangled).collect();
        lines
            .iter_mut()
            .zip(tangled)
            .for_each(|(line, is_tangled)| line.is_ambiguous |= is_tangled);
        Self { level, tricks, lines, is_unclosed: unclosed_sectors(level), near }
    }

    pub fn has_line_within(&self, point: DVec2, reach: f64) -> bool {
        let mut near = self.near.touching(Bounds::around([point]).grown(reach));
        near.any(|line| self.lines[line].nearest(point).distance(point) <= reach)
    }

    /// The lines that a ray meets, nearest first, using `scratch` to sort them. `direction` has unit length.
    pub fn crossings(
        &self,
        origin: DVec2,
        direction: DVec2,
        scratch: &mut Vec<Crossing>,
    ) -> impl Iterator<Item = Crossing> {
        let (inverse, mut from, mut to) = (direction.recip(), 0.0, FIRST_REACH);
        scratch.clear();
        std::iter::from_fn(move || {
            while scratch.is_empty() && from < LAST_REACH {
                let near = self.near.find(|bounds| {
                    let (enter, leave) = bounds.clip_ray(origin, inverse);
                    enter.max(from) <= leave.min(to)
                });
                scratch.extend(near.filter_map(|line| {
                    let [start, end] = self.lines[line].ends.map(|end| end - origin);
                    let [first, last] = [start, end].map(|end| direction.perp_dot(end));
                    let distance = direction.dot(start.lerp(end, first / (first - last)));
                    let is_met = (first > 0.0) != (last > 0.0) && (from..to).contains(&distance);
                    let side = Side::BOTH[usize::from(first < last)];
                    is_met.then_some(Crossing { distance, line, side })
                }));
                scratch.sort_unstable_by_key(|own| Reverse((own.distance.to_bits(), own.line)));
                (from, to) = (to, 2.0 * to);
            }
            scratch.pop()
        })
    }
}

/// In a closed sector, as many sides leave each corner as arrive there.
fn unclosed_sectors(level: &Level) -> Vec<bool> {
    let mut leaving = FxHashMap::<_, i32>::default();
    for linedef in &level.linedefs {
        let (ends, sectors) = (level.ends_of(linedef), level.sectors_of(linedef));
        for side in Side::BOTH {
            let Some(sector) = sectors[side] else { continue };
            *leaving.entry((sector, ends[side])).or_default() += 1;
            *leaving.entry((sector, ends[!side])).or_default() -= 1;
        }
    }
    let mut is_unclosed = vec![false; level.sectors.len()];
    leaving.into_iter().for_each(|((sector, _), count)| is_unclosed[sector as usize] |= count != 0);
    is_unclosed
}
