//! Makes two lightmaps agree along the edge where their surfaces continue each other. Their luxels
//! may be in other places, so even the same light would be drawn differently on each side.
//!
//! Each point along a seam asks for one linear equation to hold, and Kaczmarz's method moves the
//! eight luxels that it involves by the least that will do.

use drova_geom::{DVec3, edges};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::grid::Grid;
use crate::outline::off_line;
use crate::samples::Sampler;
use crate::tolerance::ON_EDGE;
use crate::tone::WHITE;
use crate::{Layer, Surface};

/// How many points of a seam there are to a luxel.
const POINTS_PER_LUXEL: f64 = 2.0;
/// How often each is visited, and the share of its jump that a visit takes away.
const SWEEPS: usize = 3;
const RELAXATION: f32 = 0.6;
/// Levels. A smaller jump does not show.
const LEAST_JUMP: f32 = 1.0;

/// A straight edge that two surfaces share.
struct Seam {
    surfaces: [usize; 2],
    /// For each, the coordinates of its two ends.
    ends: [[Vec2; 2]; 2],
    points: usize,
}

pub(crate) fn stitch(surfaces: &[Surface], sampler: &Sampler<'_>, lightmaps: &mut [Vec<Layer>]) {
    let all = (0..surfaces.len()).into_par_iter();
    let seams = all.flat_map_iter(|surface| seams_of(surfaces, sampler, surface));
    let seams: Vec<_> = seams.filter(|seam| seam.shows(surfaces, lightmaps)).collect();
    for seam in seams.iter().cycle().take(SWEEPS * seams.len()) {
        let [first, second] = lightmaps.get_disjoint_mut(seam.surfaces).expect("the two differ");
        for first in first {
            if let Some(second) = second.iter_mut().find(|layer| layer.style == first.style) {
                seam.weights(surfaces)
                    .for_each(|at| close(&at, [&mut first.luxels, &mut second.luxels]));
            }
        }
    }
}

/// The four luxels round a point of a seam on each side, and their weights.
type Weights = [[(usize, f32); 4]; 2];

fn jump(weights: &Weights, luxels: [&[Vec3]; 2]) -> Vec3 {
    let level = |side: usize| {
        weights[side].iter().map(|&(at, weight)| luxels[side][at] * weight).sum::<Vec3>()
    };
    level(0) - level(1)
}

fn close(weights: &Weights, [first, second]: [&mut [Vec3]; 2]) {
    let norm: f32 = weights.as_flattened().iter().map(|(_, weight)| weight * weight).sum();
    let step = jump(weights, [first, second]) * (RELAXATION / norm);
    for (side, (luxels, step)) in [(first, -step), (second, step)].into_iter().enumerate() {
        for (at, weight) in weights[side] {
            luxels[at] = (luxels[at] + step * weight).max(Vec3::ZERO).min(Vec3::splat(WHITE));
        }
    }
}

/// Those with the surfaces after this one. Where the mapper has lit two differently, there is none.
fn seams_of(surfaces: &[Surface], sampler: &Sampler<'_>, own: usize) -> Vec<Seam> {
    let is_alike = |&other: &usize| {
        let [a, b] = [own, other].map(|at| &surfaces[at]);
        other > own
            && a.minlight == b.minlight
            && a.maxlight == b.maxlight
            && a.channels == b.channels
    };
    let edges_of = |surface| sampler.exposed(surface).iter().flat_map(|part| edges(part));
    let mut seams = Vec::new();
    for other in sampler.neighbours(own).filter(is_alike) {
        let shared = edges_of(own).flat_map(|a| edges_of(other).filter_map(move |b| overlap(a, b)));
        for shared in shared {
            let ends =
                [own, other].map(|at| shared.map(|end| surfaces[at].lattice.coordinates(end)));
            let luxels = ends.map(|[from, to]| from.distance(to)).into_iter().fold(0.0, f64::max);
            let points = (luxels * POINTS_PER_LUXEL) as usize + 1;
            seams.push(Seam {
                surfaces: [own, other],
                ends: ends.map(|it| it.map(|end| end.as_vec2())),
                points,
            });
        }
    }
    seams
}

/// The stretch that two edges have in common.
fn overlap((from, to): (DVec3, DVec3), other: (DVec3, DVec3)) -> Option<[DVec3; 2]> {
    let run = to - from;
    if run.dot(other.1 - other.0) >= 0.0 {
        return None;
    }
    let shares = [other.1, other.0]
        .map(|end| ((end - from).dot(run) / run.length_squared()).clamp(0.0, 1.0));
    let ends = shares.map(|share| from + run * share);
    let is_shared = !ends[0].abs_diff_eq(ends[1], ON_EDGE)
        && ends.iter().all(|&end| off_line(end, other) < ON_EDGE);
    is_shared.then_some(ends)
}

impl Seam {
    fn weights(&self, surfaces: &[Surface]) -> impl Iterator<Item = Weights> {
        let grids = self.surfaces.map(|surface| Grid::luxels(&surfaces[surface].lattice));
        (0..self.points).map(move |point| {
            let share = (point as f32 + 0.5) / self.points as f32;
            [0, 1]
                .map(|side| grids[side].weights(self.ends[side][0].lerp(self.ends[side][1], share)))
        })
    }

    fn shows(&self, surfaces: &[Surface], lightmaps: &[Vec<Layer>]) -> bool {
        let [first, second] = self.surfaces.map(|surface| &lightmaps[surface]);
        let mut pairs = first
            .iter()
            .filter_map(|own| Some([own, second.iter().find(|it| it.style == own.style)?]));
        pairs.any(|pair| {
            let luxels = pair.map(|layer| &layer.luxels[..]);
            self.weights(surfaces).any(|at| jump(&at, luxels).abs().max_element() > LEAST_JUMP)
        })
    }
}
