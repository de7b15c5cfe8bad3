//! What every cut of every cell would hide, from one flow of sight.
//!
//! A cell sees only part of another. Cut the other just clear of that part, and the two no
//! longer see the rest of each other: the first loses the faces beyond the cut, and the eyes beyond
//! the cut lose the first. A face that several visible cells have is shared out among them.
//!
//! Sums are whole numbers, so the order in which threads add to them does not matter.

use std::sync::Mutex;

use drova_formats::quake::Bsp;
use drova_geom::{DVec3, Vec3, greater, lesser};
use drova_report::{Cancelled, Progress};
use drova_vis::VisiblePart;

use super::cells::{Cell, Cells};
use super::rectangle::{CutPlane, DIRECTIONS, intercepts};
use crate::convex::{Polygon, moved};
use crate::tolerance::CUT_OVERHANG;
use crate::vis;
use rayon::prelude::*;

/// A whole face, in the sums. It shares out evenly among up to six cells.
const FACE: u32 = 240;

/// Cuts are this far apart, or twice as far for each time that there would be too many.
const FINEST_STEP: i32 = 8;
const MOST_CUTS: usize = 1 << 23;

/// For each direction, the last cut that something is wholly in front of, and the first that it is
/// wholly behind, in steps.
#[derive(Clone, Copy)]
struct Span {
    low: [i32; DIRECTIONS],
    high: [i32; DIRECTIONS],
}

impl Span {
    fn of(points: impl IntoIterator<Item = Vec3>, step: i32) -> Self {
        let (mut low, mut high) = ([f32::MAX; DIRECTIONS], [f32::MIN; DIRECTIONS]);
        for point in points.into_iter().map(intercepts) {
            for at in 0..DIRECTIONS {
                low[at] = lesser(point[at], low[at]);
                high[at] = greater(point[at], high[at]);
            }
        }
        let shift = step.ilog2();
        Self {
            low: low.map(|at| (at + CUT_OVERHANG).floor() as i32 >> shift),
            high: high.map(|at| -((CUT_OVERHANG - at).floor() as i32 >> shift)),
        }
    }

    /// The same, counted from the start of a cell and kept within it.
    fn within(&self, cell: &Self) -> Self {
        let fit = |ends: &[i32; DIRECTIONS]| {
            std::array::from_fn(|at| ends[at].min(cell.high[at]).max(cell.low[at]) - cell.low[at])
        };
        Self { low: fit(&self.low), high: fit(&self.high) }
    }

    /// How many cuts it takes in, with those at its ends.
    fn cuts(&self, direction: usize) -> usize {
        (self.high[direction] - self.low[direction]).max(0) as usize + 1
    }
}

/// What is summed for one cut.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// How many more faces it hides from eyes in other cells than the cut before it does.
    rise: i64,
    /// The faces of the cells whose visible parts start here, and of those whose visible parts end here.
    starting: u32,
    ending: u32,
}

/// One cell, as its sums are made.
struct CellSums {
    span: Span,
    /// The span of each face within the cell, and whether it is detail, which a cut would split.
    faces: Vec<(Span, bool)>,
    sums: Mutex<[Vec<Sums>; DIRECTIONS]>,
}

/// For each cut of a cell, how many fewer faces would be in view on average.
pub(super) struct Gains {
    step: i32,
    /// For each direction, the first cut in steps, and the gain of each from there.
    rows: Vec<(i32, Vec<f32>)>,
}

impl Gains {
    /// `None` if the plane misses the cell.
    pub fn of(&self, CutPlane { direction, intercept }: CutPlane) -> Option<f32> {
        let (first, gains) = self.rows.get(direction)?;
        gains.get(usize::try_from(intercept / self.step - first).ok()?).copied()
    }

    /// The best cut at each direction.
    pub fn peaks(&self) -> impl Iterator<Item = (f32, CutPlane)> {
        self.rows.iter().enumerate().filter_map(|(direction, (first, gains))| {
            let (at, &gain) = (*first..).zip(gains).max_by(|a, b| a.1.total_cmp(b.1))?;
            Some((gain, CutPlane { direction, intercept: at * self.step }))
        })
    }
}

/// The cells that sight flows from, in place of all.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// About how many.
    pub size: usize,
    /// Another gives other cells.
    pub number: usize,
}

impl Sample {
    /// For each cell, how many it stands for. One with more eyes or faces is likelier to be taken.
    fn weights(self, cells: &Cells, eyes: &[Vec<DVec3>]) -> Vec<u32> {
        let all_eyes: usize = eyes.iter().map(Vec::len).sum();
        let all_faces: usize = cells.all.iter().map(|cell| cell.faces.len()).sum();
        let share = |some: usize, all: usize| some as f64 / all.max(1) as f64;
        let mut due = (self.number as f64 * std::f64::consts::SQRT_2).fract();
        let weight = |(cell, eyes): (&Cell, &Vec<DVec3>)| {
            let worth = (share(eyes.len(), all_eyes) + share(cell.faces.len(), all_faces)) / 2.0;
            let chance = (worth * self.size as f64).min(1.0);
            let is_taken = due + chance >= 1.0;
            due = (due + chance).fract();
            if is_taken { chance.recip().round() as u32 } else { 0 }
        };
        cells.all.iter().zip(eyes).map(weight).collect()
    }
}

pub(super) fn gains(
    bsp: &Bsp,
    cells: &Cells,
    all_eyes: &[DVec3],
    sample: Option<Sample>,
    progress: Progress<'_>,
) -> Result<Vec<Gains>, Cancelled> {
    let (eyes, step) = (cells.sort(all_eyes), step_for(cells));
    let start =
        |cell: &Cell| (!cell.shape.sides.is_empty()).then(|| CellSums::new(bsp, cell, step));
    let tables: Vec<_> = cells.all.par_iter().map(start).collect();
    let all_holders = holders(cells, &Vec::from_iter(0..cells.all.len()));

    let outlines = |cell: &Cell| {
        let sides = cell.shape.sides.iter().filter_map(|(_, side)| side.clone().within([]));
        Vec::from_iter(sides.map(|side| side.0.into_vec()))
    };
    let outlines: Vec<_> = cells.all.iter().map(outlines).collect();
    let sides: Vec<_> = outlines.iter().map(Vec::as_slice).collect();
    let weights = sample.map_or(vec![1; cells.all.len()], |sample| sample.weights(cells, &eyes));
    let viewers = Vec::from_iter((0..weights.len()).filter(|&cell| weights[cell] > 0));
    let portals = vis::for_flow(&cells.portals);
    drova_vis::visible_parts(&sides, &portals, &viewers, progress, |viewer, parts| {
        let (home, viewers) =
            (&cells.all[viewer], eyes[viewer].len() as i64 * i64::from(weights[viewer]));
        let holders =
            holders(cells, &Vec::from_iter(parts.iter().map(|it| it.cell).chain([viewer])));
        let share =
            home.faces.iter().map(|&face| FACE / all_holders[face]).sum::<u32>() * weights[viewer];
        let add = |cell: usize, points: &[Vec3]| {
            let (seen, table) = (&cells.all[cell], tables[cell].as_ref()?);
            let part = Span::of(points.iter().copied(), step).within(&table.span);
            table.add(&part, share, viewers, seen.faces.iter().map(|&face| holders[face]));
            Some(())
        };
        add(viewer, &Vec::from_iter(home.shape.corners().map(|at| at.as_vec3())));
        for VisiblePart { cell, points } in parts {
            add(*cell, points);
        }
    })?;

    let scale = 1.0 / (FACE as f32 * all_eyes.len().max(1) as f32);
    let finish = |(table, eyes): (Option<CellSums>, Vec<DVec3>)| Gains {
        step,
        rows: table.map(|table| table.into_gains(&eyes, step, scale)).unwrap_or_default(),
    };
    Ok(tables.into_par_iter().zip(eyes).map(finish).collect())
}

fn step_for(cells: &Cells) -> i32 {
    let lengths =
        cells.all.iter().map(|cell| cell.shape.bounds()).filter(|bounds| !bounds.is_empty());
    let length: f64 = lengths.map(|bounds| bounds.min.distance(bounds.max)).sum();
    let cuts = DIRECTIONS * length as usize / FINEST_STEP as usize;
    FINEST_STEP * cuts.div_ceil(MOST_CUTS).next_power_of_two() as i32
}

/// For each face, how many of some cells mark it.
fn holders(cells: &Cells, some: &[usize]) -> Vec<u32> {
    let mut counts = vec![0; cells.faces];
    cells.faces_of(some).for_each(|face| counts[face] += 1);
    counts
}

impl CellSums {
    fn new(bsp: &Bsp, cell: &Cell, step: i32) -> Self {
        let span = Span::of(cell.shape.corners().map(|at| at.as_vec3()), step);
        let face = |&face: &usize| {
            let whole = Polygon(bsp.corners(&bsp.faces[face]).collect());
            let overhang = f64::from(CUT_OVERHANG);
            let around = cell.shape.planes().map(|plane| moved(plane, overhang / 2.0));
            let part = whole.clone().within(around).unwrap_or(whole);
            let is_detail =
                cell.shape.planes().all(|plane| -plane.height(part.centre()) > overhang);
            (Span::of(part.corners().map(|at| at.as_vec3()), step).within(&span), is_detail)
        };
        Self {
            span,
            faces: cell.faces.iter().map(face).collect(),
            sums: Mutex::new(std::array::from_fn(|at| vec![Sums::default(); span.cuts(at) + 1])),
        }
    }

    /// Adds the `part` of this cell that another sees. That one has a `share` of the faces in view
    /// from here, and `viewers` eyes. `holders` says, for each face here, how many cells in its PVS
    /// mark the face.
    fn add(&self, part: &Span, share: u32, viewers: i64, holders: impl Iterator<Item = u32>) {
        let mut sums = self.sums.lock().expect("no thread has panicked");
        for (at, row) in sums.iter_mut().enumerate() {
            row[part.low[at] as usize].starting += share;
            row[part.high[at] as usize].ending += share;
        }
        for ((face, is_detail), holders) in self.faces.iter().zip(holders).filter(|_| viewers > 0) {
            let worth = viewers * i64::from(FACE / holders.max(1));
            for (at, row) in sums.iter_mut().enumerate() {
                // Where the two overlap, or else the gap between them, backwards.
                let (from, to) = (part.low[at].max(face.low[at]), part.high[at].min(face.high[at]));
                let (first, end, gain) = match from >= to {
                    true => (to, from + 1, worth),
                    false if *is_detail => (from + 1, to, -viewers * i64::from(FACE)),
                    false => continue,
                };
                row[first as usize].rise += gain;
                row[end as usize].rise -= gain;
            }
        }
    }

    fn into_gains(self, eyes: &[DVec3], step: i32, scale: f32) -> Vec<(i32, Vec<f32>)> {
        let rows = self.sums.into_inner().expect("no thread has panicked");
        let mut passed = rows.each_ref().map(|row| vec![0; row.len()]);
        for eye in eyes {
            let Span { high, .. } = Span::of([eye.as_vec3()], step).within(&self.span);
            passed.iter_mut().zip(high).for_each(|(row, at)| row[at as usize] += 1);
        }
        let sweep = |((row, passed), low): ((Vec<Sums>, Vec<i64>), i32)| {
            let mut faces_ahead: i64 = row.iter().map(|sums| i64::from(sums.starting)).sum();
            let (mut hidden, mut faces_behind, mut eyes_behind) = (0, 0, 0);
            let gains = row.iter().zip(passed).map(|(sums, passed)| {
                hidden += sums.rise;
                (faces_behind, eyes_behind) =
                    (faces_behind + i64::from(sums.ending), eyes_behind + passed);
                let eyes_ahead = eyes.len() as i64 - eyes_behind;
                let gain = hidden + eyes_behind * faces_ahead + eyes_ahead * faces_behind;
                faces_ahead -= i64::from(sums.starting);
                gain as f32 * scale
            });
            // The cuts at the ends miss the cell.
            (low + 1, gains.take(row.len() - 2).skip(1).collect())
        };
        rows.into_iter().zip(passed).zip(self.span.low).map(sweep).collect()
    }
}
