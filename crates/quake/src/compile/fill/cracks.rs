//! Cracks: gaps between brushes that are too narrow to count as leaks.
//!
//! The shape of a portal cannot tell one. Thin portals may tile a wide hole, and one leaf may run
//! from a room through a crack to the void, with no portal across the crack at all. So the sides
//! of the brushes are carried on a little past their edges, to put a portal over each mouth of a
//! crack, and the width there is measured between the brushes.

use std::collections::BinaryHeap;

use drova_geom::{BoxTree, DVec3, Side};
use drova_report::{Cancelled, Code, Diagnostic, Progress};
use drova_tree::Child;
use drova_tree::solids::{self, BoxPlanes, Face, PlaneId, Planes, SolidTree, Winding};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::flood::{Flood, Wall};
use crate::DetailLevel;
use crate::compile::{Brush, BrushSet, BrushSide, Job, Options};
use crate::tolerance::{CORNER_ROUNDING, HAIRLINE, SLANT_ACROSS_CRACK};

#[derive(Clone, Copy)]
pub(super) struct Crack {
    width: f64,
    position: DVec3,
    /// Of the two brushes that it is between.
    lines: [usize; 2],
}

/// Measures between the brushes that seal.
pub(super) struct Gauge<'a> {
    planes: &'a Planes,
    brushes: Vec<&'a Brush>,
    near: BoxTree<DVec3>,
    /// The width of the widest crack.
    seal: f64,
}

impl<'a> Gauge<'a> {
    pub fn new(job: Job<'_>, brush_set: &'a BrushSet, level: DetailLevel) -> Self {
        let seal = HAIRLINE.max(job.options.seal).min(Options::MAX_SEAL);
        let brushes = brush_set.brushes.iter().filter(|brush| brush.role.seals_at(level));
        let brushes: Vec<_> = brushes.collect();
        let near = BoxTree::new(brushes.iter().map(|brush| brush.bounds.grown(seal)));
        Self { planes: &brush_set.planes, brushes, near, seal }
    }

    /// The crack that a portal is across, if it is.
    pub fn crack(&self, portal: &Winding) -> Option<Crack> {
        if !is_thin(portal, SLANT_ACROSS_CRACK * self.seal) {
            return None;
        }
        let (position, mut nearest) = (portal.centre(), [(f64::INFINITY, 0); 3]);
        for brush in self.near.holding(position).map(|at| self.brushes[at]) {
            nearest[2] = (brush.height(self.planes, position), brush.role.line);
            nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let [(first, one), (second, other), _] = nearest;
        let (width, lines) = (first + second, [one.min(other), one.max(other)]);
        (width <= self.seal + CORNER_ROUNDING).then_some(Crack { width, position, lines })
    }

    /// The parts of the sides, carried on past their edges, that are in the open space of a tree of
    /// these brushes; and the planes, with those that end them.
    pub fn flanges(
        &self,
        tree: &SolidTree<bool, ()>,
        progress: Progress<'_>,
    ) -> Result<(Planes, Vec<Wall>), Cancelled> {
        let (mut planes, reach) = (self.planes.clone(), (2.0 * self.seal).ceil() as i32);
        let grow = |brush: &&Brush| Grown::new(brush, reach, &mut planes);
        let grown: Vec<_> = self.brushes.iter().map(grow).collect();
        let open_parts = |winding, side, emit: &mut dyn FnMut(Winding)| {
            let keep = |cell, part| {
                if matches!(cell, Child::Leaf(leaf) if !tree[leaf].label) {
                    emit(part);
                }
            };
            solids::filter_winding((tree, &planes), (tree.root(), winding), side, |_| false, keep);
        };
        let of_brush = |(brush, grown): (&&Brush, &Grown)| {
            let mut found = Vec::new();
            // As detail, they divide only the leaves that the walls make.
            let mut add = |winding| {
                found.push(Face { winding, contents: [false; 2], is_detail: true, data: () });
            };
            for side in brush.sides.iter().take_while(|_| !progress.is_cancelled()) {
                let Some(whole) = grown.section(&planes, side.winding.plane()) else { continue };
                let mut inwards = |part| open_parts(part, !side.outside, &mut add);
                open_parts(whole, side.outside, &mut inwards);
            }
            found
        };
        let flanges = self.brushes.par_iter().zip(&grown).flat_map_iter(of_brush).collect();
        progress.check().map(|()| (planes, flanges))
    }
}

/// The planes of a brush that is grown all round.
struct Grown {
    bounds: BoxPlanes,
    /// Each with its side that is outside.
    sides: Vec<(PlaneId, Side)>,
}

impl Grown {
    fn new(brush: &Brush, reach: i32, planes: &mut Planes) -> Self {
        let ends = [
            brush.bounds.min.floor().as_ivec3() - reach,
            brush.bounds.max.ceil().as_ivec3() + reach,
        ];
        let bounds = [0, 1, 2].map(|axis| ends.map(|end| planes.add_axial(axis, end[axis])));
        let moved = |side: &BrushSide| {
            let plane = planes.exact(side.winding.plane()).facing(side.outside);
            planes.add(plane.moved(plane.normal().signum().as_ivec3() * reach))
        };
        Self { bounds, sides: brush.sides.iter().map(moved).collect() }
    }

    fn section(&self, planes: &Planes, plane: PlaneId) -> Option<Winding> {
        let mut winding = Winding::within(planes, plane, &self.bounds)?;
        let mut sides = self.sides.iter();
        sides.all(|&(side, outside)| winding.trim(planes, side, !outside)).then_some(winding)
    }
}

/// Whether a polygon is, on average, no wider than this.
pub(super) fn is_thin(winding: &Winding, width: f64) -> bool {
    let bounds = winding.bounds();
    winding.area() <= width * bounds.min.distance(bounds.max)
}

/// A crack is shut at its outer end, which may flare. This gives, for each way out, its narrowest place.
fn narrowest_places(flood: &Flood<'_>, gauge: &Gauge<'_>) -> Vec<Crack> {
    let (mut found, mut is_reached) = (Vec::new(), vec![false; flood.exits.len()]);
    let (void, mut cracks) = (flood.ways_out(), Vec::<Crack>::new());
    // The widest way comes first. Each has the bits of its width, where it has got to, and its crack.
    let starts = flood.seeds.iter().flatten().map(|&seed| (u64::MAX, seed, None));
    let mut ways: BinaryHeap<(u64, usize, Option<usize>)> = starts.collect();
    while let Some((width, here, narrowest)) = ways.pop() {
        if void[here].is_some() {
            found.extend(narrowest.map(|at| cracks[at]));
        } else if !std::mem::replace(&mut is_reached[here], true) {
            for &portal in &flood.exits[here] {
                let there = flood.across(portal, here);
                let crack = flood.is_shut[portal].then(|| gauge.crack(&flood.portals[portal].0));
                match crack.flatten().map(|crack| (crack.width.max(0.0).to_bits(), crack)) {
                    Some((own, crack)) if own < width => {
                        ways.push((own, there, Some(cracks.len())));
                        cracks.push(crack);
                    }
                    _ => ways.push((width, there, narrowest)),
                }
            }
        }
    }
    found
}

/// One for each two brushes between which more than a hairline was shut, the widest first.
pub(super) fn warnings(job: Job<'_>, flood: &Flood<'_>) -> Vec<Diagnostic> {
    if flood.plugs().next().is_none() {
        return Vec::new();
    }
    let gauge = Gauge::new(job, flood.brush_set, DetailLevel::Structural);
    let mut cracks = narrowest_places(flood, &gauge);
    cracks.sort_by(|a, b| b.width.total_cmp(&a.width));
    let mut named = FxHashSet::default();
    cracks.retain(|crack| crack.width > HAIRLINE && named.insert(crack.lines));
    let warn = |Crack { width, position, lines: [one, other] }| {
        let width = (width * 1000.0).round() / 1000.0;
        let message = format!(
            "the brushes on lines {one} and {other} leave a gap {width} units wide, which is shut"
        );
        Diagnostic::warning(Code::SealedGap, message).on_line(one).near(position)
    };
    cracks.into_iter().map(warn).collect()
}
