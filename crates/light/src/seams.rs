//! Makes two lightmaps agree along the edge where their surfaces continue each other. Their luxels
//! may be in other places, so even the same light would be drawn differently on each side.
//!
//! Each point along a seam asks for one linear equation to hold, and Kaczmarz's method moves the
//! eight luxels that it involves by the least that will do.

use drova_geom::edges;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::Surface;
use crate::grid::Grid;
use crate::layers::Layers;
use crate::outline::overlap;
use crate::samples::Sampler;
use crate::tone::WHITE;

/// How many points of a seam there are to a luxel.
const POINTS_PER_LUXEL: f64 = 2.0;
/// Levels. In each round, the seams with a greater jump than this are mended.
const ROUNDS: [f32; 6] = [2.0, 5.0, 8.0, 8.0, 8.0, 8.0];
/// How often a round visits each point, and the share of its jump that a visit takes away.
const SWEEPS: usize = 4;
const RELAXATION: f32 = 0.8;

/// A straight edge that two surfaces share.
#[derive(Clone, Copy)]
struct Seam {
    surfaces: [usize; 2],
    /// For each, the coordinates of its two ends.
    ends: [[Vec2; 2]; 2],
    points: usize,
    /// One that is buried follows the other.
    may_change: [bool; 2],
}

pub(crate) fn stitch(surfaces: &[Surface], sampler: &Sampler<'_>, lightmaps: &mut [Layers]) {
    let all = (0..surfaces.len()).into_par_iter();
    let with_styles = |seam: Seam| {
        let [first, second] = seam.surfaces.map(|surface| &lightmaps[surface]);
        let only_second = second.styles().filter(|&style| first.get(style).is_none());
        first.styles().chain(only_second).map(move |style| (seam, style))
    };
    let seams = all.flat_map_iter(|surface| seams_of(surfaces, sampler, surface));
    let seams: Vec<_> = seams.flat_map_iter(with_styles).collect();
    let mut has_changed = vec![true; surfaces.len()];
    for least in ROUNDS {
        let shows = |(seam, style): &&(Seam, u8)| {
            seam.surfaces.iter().any(|&surface| has_changed[surface])
                && seam.shows(
                    surfaces,
                    seam.surfaces.map(|surface| lightmaps[surface].get(*style)),
                    least,
                )
        };
        let seams: Vec<_> = seams.par_iter().filter(shows).collect();
        has_changed.fill(false);
        for (seam, style) in seams.iter().cycle().take(SWEEPS * seams.len()) {
            seam.surfaces.iter().for_each(|&surface| has_changed[surface] = true);
            let both = lightmaps.get_disjoint_mut(seam.surfaces).expect("the two differ");
            let mut luxels = both.map(|layers| layers.entry(*style));
            seam.weights(surfaces).for_each(|at| seam.close(&at, &mut luxels));
        }
    }
}

/// The four luxels round a point of a seam on each side, and their weights.
type Weights = [[(usize, f32); 4]; 2];

fn level(weights: &[(usize, f32); 4], luxels: &[Vec3]) -> Vec3 {
    weights.iter().map(|&(at, weight)| luxels[at] * weight).sum()
}

/// Those with the surfaces after this one. Where the mapper has lit two differently, there is none.
fn seams_of(surfaces: &[Surface], sampler: &Sampler<'_>, own: usize) -> Vec<Seam> {
    let is_alike = |&other: &usize| {
        let [a, b] = [own, other].map(|at| &surfaces[at]);
        other > own
            && a.shading.glow == b.shading.glow
            && a.shading.minlight == b.shading.minlight
            && a.shading.maxlight == b.shading.maxlight
            && a.shading.channels == b.shading.channels
    };
    let is_buried = |surface| sampler.exposed(surface).is_empty();
    // What is buried now may show once its model has moved.
    let edges_of = |surface: usize| {
        let is_whole = is_buried(surface) || surfaces[surface].buried_at.is_some();
        let parts =
            sampler.exposed(surface).iter().filter(move |_| !is_whole).map(|part| &part[..]);
        parts.chain(is_whole.then_some(&surfaces[surface].outline[..])).flat_map(edges)
    };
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
                may_change: [
                    is_buried(own) || !is_buried(other),
                    is_buried(other) || !is_buried(own),
                ],
            });
        }
    }
    seams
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

    /// A side with no layer is black.
    fn shows(&self, surfaces: &[Surface], luxels: [Option<&[Vec3]>; 2], least: f32) -> bool {
        self.weights(surfaces).any(|at| {
            let [first, second] =
                [0, 1].map(|side| luxels[side].map_or(Vec3::ZERO, |it| level(&at[side], it)));
            !first.abs_diff_eq(second, least)
        })
    }

    fn close(&self, weights: &Weights, luxels: &mut [&mut [Vec3]; 2]) {
        let jump = level(&weights[0], luxels[0]) - level(&weights[1], luxels[1]);
        let sides = [(0, -1.0), (1, 1.0)].into_iter().filter(|&(side, _)| self.may_change[side]);
        let norm: f32 =
            sides.clone().flat_map(|(side, _)| weights[side]).map(|(_, it)| it * it).sum();
        for (side, sign) in sides {
            for (at, weight) in weights[side] {
                let moved = luxels[side][at] + jump * (sign * weight * RELAXATION / norm);
                luxels[side][at] = moved.max(Vec3::ZERO).min(Vec3::splat(WHITE));
            }
        }
    }
}
