//! Looks for the views that are too much for the original engine's fixed tables.

mod screen;
mod walkable;

use std::cmp::Reverse;

use drova_formats::doom::{Level, MapFormat};
use drova_geom::{DVec2, DVec3};
use drova_report::Limit;
use rayon::prelude::*;

use self::screen::{Counts, RenderMap, Screen};
use self::walkable::WalkableArea;
use crate::map_tree::MapTree;

/// How many directions are tried at each place.
const HEADINGS: u8 = 8;

/// How many of the worst places are searched more closely, for each limit, and how far apart they are.
const CLIMBS: usize = 8;
const APART: f64 = 256.0;

/// A view, and how much of one of the engine's tables it takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Viewpoint {
    /// What is counted.
    pub limit: Limit,
    /// Where the eye is.
    pub eye: DVec3,
    /// Degrees anticlockwise from east.
    pub yaw: f64,
}

#[derive(Clone, Copy)]
struct Sample {
    eye: DVec3,
    yaw: f64,
    counts: Counts,
}

struct ViewSearch<'a> {
    map: RenderMap<'a>,
    walkable: WalkableArea<'a>,
}

pub(crate) fn worst_views(level: &Level, tree: &MapTree) -> Vec<Viewpoint> {
    let search =
        ViewSearch { map: RenderMap::new(level, tree), walkable: WalkableArea::new(level, tree) };
    let headings = || (0..HEADINGS).map(|turn| f64::from(turn) * 360.0 / f64::from(HEADINGS));
    let views: Vec<_> =
        search.walkable.eyes().flat_map(|eye| headings().map(move |yaw| (eye, yaw))).collect();
    let sample = |screen: &mut Screen, view| search.sample(screen, view);
    let mut samples: Vec<_> = views.into_par_iter().map_init(Screen::default, sample).collect();

    let visplanes = if level.format == MapFormat::Hexen { 160 } else { 128 };
    let limits = [("visplanes", visplanes), ("drawsegs", 256), ("solid segs", 32)];
    let mut found = Vec::new();
    for (table, (name, max)) in limits.into_iter().enumerate() {
        let climbs = worst_apart(&mut samples, table).into_par_iter();
        let mut peaks: Vec<_> = climbs.map(|start| search.climb(start, table)).collect();
        let peaks = worst_apart(&mut peaks, table);
        for (rank, Sample { eye, yaw, counts }) in peaks.into_iter().enumerate() {
            let (limit, yaw) = (Limit::new(name, counts[table], max), yaw.rem_euclid(360.0));
            found.extend((rank == 0 || limit.is_broken()).then_some(Viewpoint { limit, eye, yaw }));
        }
    }
    found
}

fn worst_apart(samples: &mut [Sample], table: usize) -> Vec<Sample> {
    samples.sort_by_key(|sample| Reverse(sample.counts[table]));
    let mut worst: Vec<Sample> = Vec::new();
    for &sample in &*samples {
        if worst.len() < CLIMBS && worst.iter().all(|other| other.eye.distance(sample.eye) > APART)
        {
            worst.push(sample);
        }
    }
    worst
}

impl ViewSearch<'_> {
    fn sample(&self, screen: &mut Screen, (eye, yaw): (DVec3, f64)) -> Sample {
        Sample { eye, yaw, counts: screen.count(&self.map, eye, yaw) }
    }

    /// Steps and turns, by less and less, for as long as that makes a view worse.
    fn climb(&self, mut worst: Sample, table: usize) -> Sample {
        let mut screen = Screen::default();
        for size in [4.0, 2.0, 1.0] {
            loop {
                let steps = [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y];
                let eyes = steps
                    .map(|step| self.walkable.eye_at(worst.eye.truncate() + step * size * 8.0));
                let yaws = [-5.0, 0.0, 5.0].map(|turn| worst.yaw + turn * size);
                let tried = eyes.into_iter().flatten().flat_map(|eye| yaws.map(|yaw| (eye, yaw)));
                let tried = tried.map(|view| self.sample(&mut screen, view));
                match tried.max_by_key(|sample| sample.counts[table]) {
                    Some(next) if next.counts[table] > worst.counts[table] => worst = next,
                    _ => break,
                }
            }
        }
        worst
    }
}
