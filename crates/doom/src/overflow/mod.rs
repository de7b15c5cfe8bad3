//! Looks for the views that are too much for the original engine's fixed tables.

mod footing;
mod screen;

use std::cmp::Reverse;

use drova_formats::doom::{Level, MapFormat};
use drova_geom::{DVec2, DVec3};
use drova_report::Limit;
use rayon::prelude::*;

use self::footing::Footing;
use self::screen::{Counts, Screen, Stage};
use crate::replay::MapTree;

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

struct Survey<'a> {
    stage: Stage<'a>,
    footing: Footing<'a>,
}

pub(crate) fn worst_views(level: &Level, tree: &MapTree) -> Vec<Viewpoint> {
    let survey = Survey { stage: Stage::new(level, tree), footing: Footing::new(level, tree) };
    let headings = || (0..HEADINGS).map(|turn| f64::from(turn) * 360.0 / f64::from(HEADINGS));
    let views: Vec<_> =
        survey.footing.eyes().flat_map(|eye| headings().map(move |yaw| (eye, yaw))).collect();
    let samples = views.into_par_iter().map_init(Screen::default, |screen, (eye, yaw)| Sample {
        eye,
        yaw,
        counts: screen.count(&survey.stage, eye, yaw),
    });
    let mut samples: Vec<_> = samples.collect();

    let visplanes = if level.format == MapFormat::Hexen { 160 } else { 128 };
    let limits = [("visplanes", visplanes), ("drawsegs", 256), ("solid segs", 32)];
    let mut found = Vec::new();
    for (table, (name, max)) in limits.into_iter().enumerate() {
        let climbs = worst_apart(&mut samples, table).into_par_iter();
        let mut peaks: Vec<_> = climbs.map(|start| survey.climb(start, table)).collect();
        let views =
            worst_apart(&mut peaks, table).into_iter().map(|Sample { eye, yaw, counts }| {
                Viewpoint {
                    limit: Limit::new(name, counts[table], max),
                    eye,
                    yaw: yaw.rem_euclid(360.0),
                }
            });
        let told = views.enumerate().filter(|(rank, view)| *rank == 0 || view.limit.is_broken());
        found.extend(told.map(|(_, view)| view));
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

impl Survey<'_> {
    /// Steps and turns, by less and less, for as long as that makes a view worse.
    fn climb(&self, mut worst: Sample, table: usize) -> Sample {
        let mut screen = Screen::default();
        for size in [4.0, 2.0, 1.0] {
            loop {
                let steps = [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y];
                let eyes =
                    steps.map(|step| self.footing.eye_at(worst.eye.truncate() + step * size * 8.0));
                let yaws = [-5.0, 0.0, 5.0].map(|turn| worst.yaw + turn * size);
                let tried = eyes.into_iter().flatten().flat_map(|eye| yaws.map(|yaw| (eye, yaw)));
                let tried = tried.map(|(eye, yaw)| Sample {
                    eye,
                    yaw,
                    counts: screen.count(&self.stage, eye, yaw),
                });
                match tried.max_by_key(|sample| sample.counts[table]) {
                    Some(next) if next.counts[table] > worst.counts[table] => worst = next,
                    _ => break,
                }
            }
        }
        worst
    }
}
