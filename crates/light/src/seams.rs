//! Makes two lightmaps agree along the edge where their surfaces continue each other. Their luxels
//! may be in other places, so even the same light would be drawn differently on each side.
//!
//! Each point along a seam asks for one linear equation to hold, and Kaczmarz's method moves the
//! eight luxels that it involves by the least that will do.

use std::collections::BTreeMap;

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
    // A seam moves only its own two lightmaps, so each sheet of joined surfaces is mended by itself.
    let (sheets, mut by_sheet) = (sheets(surfaces.len(), &seams), BTreeMap::<_, Sheet<'_>>::new());
    for (seam, style) in seams {
        by_sheet.entry(sheets[seam.surfaces[0]]).or_default().seams.push((seam, style));
    }
    let mut places = vec![0; surfaces.len()];
    for ((layers, sheet), place) in lightmaps.iter_mut().zip(&sheets).zip(&mut places) {
        if let Some(Sheet { lightmaps, .. }) = by_sheet.get_mut(sheet) {
            *place = lightmaps.len();
            lightmaps.push(layers);
        }
    }
    by_sheet.into_par_iter().for_each(|(_, sheet)| sheet.mend(surfaces, &places));
}

/// For each surface, one that stands for all those that seams join it to.
fn sheets(surfaces: usize, seams: &[(Seam, u8)]) -> Vec<usize> {
    let mut parents = Vec::from_iter(0..surfaces);
    let root = |parents: &mut [usize], mut at: usize| {
        while parents[at] != at {
            (parents[at], at) = (parents[parents[at]], parents[at]);
        }
        at
    };
    for (seam, _) in seams {
        let [first, second] = seam.surfaces.map(|surface| root(&mut parents, surface));
        parents[first.max(second)] = first.min(second);
    }
    (0..surfaces).map(|surface| root(&mut parents, surface)).collect()
}

#[derive(Default)]
struct Sheet<'a> {
    /// Each with its style.
    seams: Vec<(Seam, u8)>,
    lightmaps: Vec<&'a mut Layers>,
}

impl Sheet<'_> {
    /// `places` has the place of each surface among the lightmaps of its sheet.
    fn mend(mut self, surfaces: &[Surface], places: &[usize]) {
        let places = |seam: &Seam| seam.surfaces.map(|surface| places[surface]);
        let mut has_changed = vec![true; self.lightmaps.len()];
        for least in ROUNDS {
            let shows = |(seam, style): &&(Seam, u8)| {
                places(seam).iter().any(|&at| has_changed[at])
                    && seam.shows(
                        surfaces,
                        places(seam).map(|at| self.lightmaps[at].get(*style)),
                        least,
                    )
            };
            let seams: Vec<_> = self.seams.iter().filter(shows).collect();
            has_changed.fill(false);
            for (seam, style) in seams.iter().cycle().take(SWEEPS * seams.len()) {
                places(seam).into_iter().for_each(|at| has_changed[at] = true);
                let both = self.lightmaps.get_disjoint_mut(places(seam)).expect("the two differ");
                let mut luxels = both.map(|layers| layers.entry(*style));
                seam.weights(surfaces).for_each(|at| seam.close(&at, &mut luxels));
            }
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
