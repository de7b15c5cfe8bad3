//! Convex outlines that lie on the screen one over another, and what each edge has beside it.
//!
//! Wherever a picture passes from one outline to another, the front one has an edge. So following
//! each edge, and asking what lies just outside it, finds all that can be seen.

use std::ops::RangeInclusive;

use drova_geom::{Bounds, BoxTree, DVec2, edges, greater, lesser};
use rayon::prelude::*;

use crate::frame::Frame;
use crate::tolerance::vector::{CRACK, HAIR};

/// From and to, in pixels along an edge.
pub(super) type Interval = [f64; 2];

const NOTHING: Interval = [f64::INFINITY, f64::NEG_INFINITY];

/// Outlines, numbered from the front.
pub(super) struct Overlay<'a> {
    outlines: Vec<&'a [DVec2]>,
    boxes: BoxTree<DVec2>,
}

/// An edge, and the parts of it that nothing has been found to cover yet.
#[derive(Default)]
pub(super) struct Edge {
    start: DVec2,
    /// Unit vectors along it, and away from its outline.
    along: DVec2,
    outwards: DVec2,
    open: Vec<Interval>,
}

/// The edges of one outline, and the outlines behind it. Reuse one to keep its memory.
#[derive(Default)]
pub(super) struct Trace {
    /// Any that are left over from a larger outline are wholly covered.
    pub edges: Vec<Edge>,
    /// Those that may come near an edge, from the front.
    pub behind: Vec<usize>,
}

impl<'a> Overlay<'a> {
    /// An outline that is no wider than a hair becomes empty, and takes no part.
    pub fn new(frame: &'a Frame) -> Self {
        let outlines = frame.polygons.par_iter().map(|polygon| frame.outline(polygon));
        let outlines: Vec<_> =
            outlines.map(|own| if is_thinner(own, HAIR) { &[][..] } else { own }).collect();
        let boxes = BoxTree::new(outlines.iter().map(|own| Bounds::around(own.iter().copied())));
        Self { outlines, boxes }
    }

    pub fn outline(&self, number: usize) -> &'a [DVec2] {
        self.outlines[number]
    }

    pub fn remove(&mut self, number: usize) {
        self.outlines[number] = &[];
    }

    /// The outlines that may come within a crack of one, itself included.
    pub fn near(&self, outline: &[DVec2]) -> impl Iterator<Item = usize> + use<'_> {
        let bounds = Bounds::around(outline.iter().copied()).grown(CRACK);
        self.boxes.touching(bounds)
    }

    /// Starts a trace of one outline, and lets `hide` cover its edges with each that is in front.
    pub fn trace(&self, number: usize, trace: &mut Trace, hide: impl Fn(&mut Edge, usize)) {
        let (outline, Trace { edges: all, behind }) = (self.outlines[number], trace);
        all.resize_with(all.len().max(outline.len()), Edge::default);
        all.iter_mut().for_each(|edge| edge.open.clear());
        behind.clear();
        let (all, turn) = (&mut all[..outline.len()], signed_area(outline).signum());
        all.iter_mut().zip(edges(outline)).for_each(|(edge, ends)| edge.restart(ends, turn));
        for other in self.near(outline) {
            if other > number {
                behind.push(other);
            } else if other < number {
                all.iter_mut().filter(|edge| edge.is_open()).for_each(|edge| hide(edge, other));
                if !all.iter().any(Edge::is_open) {
                    return behind.clear();
                }
            }
        }
        behind.sort_unstable();
    }
}

impl Edge {
    /// The longest of an outline that is wider than a hair, all open.
    pub fn longest_of(outline: &[DVec2]) -> Self {
        let length = |&(from, to): &(DVec2, DVec2)| from.distance_squared(to).to_bits();
        let (mut edge, ends) = (Self::default(), edges(outline).max_by_key(length));
        edge.restart(ends.unwrap_or_default(), signed_area(outline).signum());
        edge
    }

    /// Makes it an edge, all open, of an outline that turns from x towards y if `turn` is 1, or back if -1.
    pub fn restart(&mut self, (start, end): (DVec2, DVec2), turn: f64) {
        self.open.clear();
        let length = start.distance(end);
        (self.start, self.along) = (start, (end - start) / length);
        self.outwards = self.along.perp() * -turn;
        self.open.extend((length > HAIR).then_some([0.0, length]));
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether any of an interval is open.
    pub fn is_open_in(&self, [from, to]: Interval) -> bool {
        self.open.iter().any(|&[start, end]| lesser(end, to) - greater(start, from) > HAIR)
    }

    pub fn open(&self) -> &[Interval] {
        &self.open
    }

    /// The point so far along it, and so far outside.
    pub fn at(&self, along: f64, outside: f64) -> DVec2 {
        self.start + self.along * along + self.outwards * outside
    }

    /// Where an outline meets a strip that runs beside the edge, at these distances outside it.
    #[inline]
    pub fn meets(&self, outline: &[DVec2], strip: RangeInclusive<f64>) -> Option<Interval> {
        let height = |corner: DVec2| (corner - self.start).dot(self.outwards);
        let place = |corner: DVec2| (corner - self.start).dot(self.along);
        let [low, high] = outline.iter().map(|&corner| height(corner)).fold(NOTHING, widened);
        if high < *strip.start() || low > *strip.end() {
            return None;
        }
        let mut met = NOTHING;
        let mut last = *outline.last()?;
        for &corner in outline {
            let (before, own) = (height(last), height(corner));
            if strip.contains(&own) {
                met = widened(met, place(corner));
            }
            for side in [*strip.start(), *strip.end()] {
                if (before < side) != (own < side) {
                    met = widened(met, place(last.lerp(corner, (side - before) / (own - before))));
                }
            }
            last = corner;
        }
        (met[0] < met[1]).then_some(met)
    }

    /// Covers an interval, and gives `taken` each part of that which was open.
    pub fn cover(&mut self, [from, to]: Interval, mut taken: impl FnMut(Interval)) {
        let first = self.open.partition_point(|own| own[1] <= from);
        let last = self.open.partition_point(|own| own[0] < to);
        if first < last {
            let met = self.open[first..last].iter();
            let parts = met.map(|&[start, end]| [start.max(from), end.min(to)]);
            parts.filter(is_long).for_each(&mut taken);
            let left = [[self.open[first][0], from], [to, self.open[last - 1][1]]];
            self.open.drain(first..last);
            left.into_iter().filter(is_long).rev().for_each(|part| self.open.insert(first, part));
        }
    }
}

fn widened([from, to]: Interval, to_hold: f64) -> Interval {
    [lesser(to_hold, from), greater(to_hold, to)]
}

fn is_long(&[from, to]: &Interval) -> bool {
    to - from > HAIR
}

/// Positive if an outline turns from x towards y.
pub(super) fn signed_area(outline: &[DVec2]) -> f64 {
    let wedge = |edge: &[DVec2]| (edge[0] - outline[0]).perp_dot(edge[1] - outline[0]) / 2.0;
    outline.windows(2).map(wedge).sum()
}

pub(super) fn perimeter(outline: &[DVec2]) -> f64 {
    edges(outline).map(|(from, to)| from.distance(to)).sum()
}

/// Whether an outline is no wider than this. A triangle's width is four times its area over its perimeter.
pub(super) fn is_thinner(outline: &[DVec2], width: f64) -> bool {
    // What is no number is too thin to draw.
    let is_wider = 4.0 * signed_area(outline).abs() > width * perimeter(outline);
    !is_wider
}

/// Whether two outlines do more than touch.
pub(super) fn overlap(a: &[DVec2], b: &[DVec2]) -> bool {
    let parts = |own: &[DVec2], other: &[DVec2]| {
        let turn = signed_area(own).signum();
        edges(own).any(|(from, to)| {
            let length = from.distance(to);
            let is_outside = |&at: &DVec2| (to - from).perp_dot(at - from) * turn <= HAIR * length;
            length > HAIR && other.iter().all(is_outside)
        })
    };
    !parts(a, b) && !parts(b, a)
}
