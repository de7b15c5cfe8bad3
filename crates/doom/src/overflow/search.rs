//! The search for a map's worst views: everywhere coarsely, and then closely where it is bad.

use std::cmp::Reverse;

use drova_formats::doom::nodes::Child;
use drova_geom::IVec2;
use drova_report::Progress;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::frame::{Event, Frame};
use super::places::{Places, place_of, starts};
use super::stage::Stage;
use super::{Sample, State, Table, View};

/// Places are tried this far apart, or further in a map that would have too many.
const SPACING: f64 = 96.0;
const MOST_PLACES: f64 = 8192.0;

/// A view that fills these shares of the tables is tried again, turned a little each way. Drawsegs
/// change smoothly and crash nothing, so they get less care throughout.
const WORTH_A_TURN: [f64; 3] = [0.66, 0.9, 0.66];
const TURN: f64 = 30.0;

/// The views so many units to each side of one that fills this share are tried too, those of the worst first.
const FILL_IN: [(i32, f64); 3] = [(48, 0.6), (24, 0.7), (12, 0.8)];
const MOST_FILLED_IN: usize = 300;

/// One that fills this share is worth a climb, as is the worst of all.
const WORTH_A_CLIMB: f64 = 0.75;

/// The most climbs for each table, in each state.
const CLIMBS: [[usize; 2]; 3] = [[8, 4], [2, 1], [8, 4]];

/// One that fills this share has so many views scattered around it, this far off at most.
const WORTH_A_SCATTER: f64 = 0.82;
const SCATTERED: usize = 96;
const SCATTER: [(i32, i32); 3] = [(128, 20), (48, 10), (24, 6)];

const STEPS: [[i32; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// The units that a climb steps by, and the degrees that it turns by.
const STRIDES: [(i32, f64); 4] = [(32, 8.0), (16, 4.0), (8, 2.0), (4, 1.0)];

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub stage: &'a Stage<'a>,
    pub places: &'a Places,
    /// Once it is cancelled, no more views are counted.
    pub progress: Progress<'a>,
}

/// The worst samples for a table in one state, no two of them close together, and the worst first.
pub(super) fn summits(
    samples: &[Sample],
    table: Table,
    state: State,
) -> impl Iterator<Item = Sample> {
    let mut left: Vec<_> = samples.iter().filter(|own| own.view.state == state).collect();
    std::iter::from_fn(move || {
        let worst = **left.iter().min_by_key(|own| Reverse(own.counts[table]))?;
        left.retain(|own| !own.view.is_near(&worst.view));
        Some(worst)
    })
}

impl Search<'_> {
    /// Every view that the whole search tries.
    pub fn run(&self) -> Vec<Sample> {
        let mut samples = self.sweep();
        for (units, share) in FILL_IN {
            samples.extend(self.fill_in(&samples, units, share));
        }
        samples.extend(self.scatter(&samples, 0));
        samples.extend(self.climbs(&samples, &Table::ALL));
        samples
    }

    /// Looks all round from the starts, and from places all over the map.
    fn sweep(&self) -> Vec<Sample> {
        let spacing = (self.places.area() / MOST_PLACES).sqrt().max(SPACING);
        let spread = self.places.spread(spacing as i32).into_iter().enumerate();
        // Neighbours look in different directions, by a step that takes long to repeat.
        let spread = spread.map(|(at, place)| (place, (at * 37 % 90) as f64, false));
        let obstacles = self.places.obstacles();
        let starts = starts(self.stage.level).map(|own| (place_of(own), own.angle.into(), true));
        let starts = starts.filter(|own| obstacles.is_inside(self.stage, own.0));
        let all: Vec<_> = starts.take(MOST_PLACES as usize).chain(spread).collect();
        self.gather(&all, |frame, &(place, yaw, is_start), samples| {
            // A player starts where the map says, with room to stand or without.
            let heights = State::ALL.map(|state| match is_start {
                true => Some(obstacles.eye(self.stage, place, state).0),
                false => self.places.eye(self.stage, place, state),
            });
            for quarter in [0.0, 90.0, 180.0, 270.0] {
                if self.look(frame, place, heights, yaw + quarter, samples) {
                    for turn in [-TURN, TURN] {
                        self.look(frame, place, heights, yaw + quarter + turn, samples);
                    }
                }
            }
        })
    }

    /// Looks from so many units to each side of the views that fill this share of a table whose
    /// overflow is a crash. A room's worst view is often far from the worst of its first samples.
    fn fill_in(&self, samples: &[Sample], units: i32, share: f64) -> Vec<Sample> {
        let danger = |own: &Sample| {
            Table::CRASHES.map(|table| self.stage.share(own, table)).into_iter().fold(0.0, f64::max)
        };
        let key = |place: IVec2, yaw: f64| {
            (
                place.div_euclid(IVec2::splat(units)).to_array(),
                (yaw.rem_euclid(360.0) / TURN) as i32,
            )
        };
        let mut bad: Vec<_> = samples.iter().filter(|own| danger(own) >= share).collect();
        bad.sort_by_key(|own| Reverse(danger(own).to_bits()));
        let mut tried: FxHashSet<_> =
            bad.iter().map(|own| key(own.view.place, own.view.yaw)).collect();
        let around = bad.iter().flat_map(|Sample { view, .. }| {
            STEPS.map(|step| (view.place + IVec2::from(step) * units, view.yaw))
        });
        let new = around.filter(|&(place, yaw)| tried.insert(key(place, yaw)));
        self.look_at_each(&Vec::from_iter(new.take(MOST_FILLED_IN)))
    }

    /// Counts a view in each state that makes a difference to it, and says whether it is worth a turn.
    fn look(
        &self,
        frame: &mut Frame,
        place: IVec2,
        heights: [Option<i32>; 2],
        yaw: f64,
        samples: &mut Vec<Sample>,
    ) -> bool {
        let (mut is_bad, mut may_differ) = (false, heights[0] != heights[1]);
        for (state, height) in State::ALL.into_iter().zip(heights) {
            let Some(height) = height.filter(|_| state == State::Start || may_differ) else {
                continue;
            };
            let view = View { place, height, yaw, state };
            let counts = frame.follow(self.stage, view, |event| {
                if let Event::Enters(Child::Subsector(index)) = event {
                    may_differ |= self.stage.subsectors[index as usize].shows_mover;
                }
            });
            samples.push(Sample { view, counts });
            is_bad |= self.stage.fills(&Sample { view, counts }, WORTH_A_TURN);
        }
        is_bad
    }

    /// Counts the same views again, for a tree that has changed.
    pub fn recount(&self, samples: &[Sample]) -> Vec<Sample> {
        self.gather(samples, |frame, &Sample { view, .. }, all| {
            all.push(Sample { view, counts: frame.count(self.stage, view) });
        })
    }

    /// Every view on the way from the worst of some samples to the worst that are near them.
    pub fn climbs(&self, samples: &[Sample], tables: &[Table]) -> Vec<Sample> {
        let mut feet = Vec::new();
        for (&table, state) in
            tables.iter().flat_map(|table| State::ALL.map(|state| (table, state)))
        {
            let summits = summits(samples, table, state)
                .take(CLIMBS[table as usize][state as usize])
                .enumerate();
            let worthy = summits.take_while(|(rank, own)| {
                (*rank, state) == (0, State::Start) || self.stage.share(own, table) >= WORTH_A_CLIMB
            });
            feet.extend(worthy.map(|(_, sample)| (sample, table)));
        }
        self.gather(&feet, |frame, &(foot, table), samples| self.climb(frame, foot, table, samples))
    }

    /// Views at random around the worst of some samples, in both states. A climb misses a narrow peak.
    pub fn scatter(&self, samples: &[Sample], seed: u64) -> Vec<Sample> {
        let (mut views, mut rng) = (Vec::new(), fastrand::Rng::with_seed(seed));
        for table in Table::CRASHES {
            let near_limit =
                samples.iter().filter(|own| self.stage.share(own, table) >= WORTH_A_SCATTER);
            let near_limit: Vec<_> = near_limit.copied().collect();
            let worst = State::ALL.into_iter().flat_map(|state| {
                summits(&near_limit, table, state).take(CLIMBS[table as usize][state as usize])
            });
            for Sample { view, .. } in worst {
                views.extend(SCATTER.into_iter().cycle().take(SCATTERED).map(
                    |(units, degrees)| {
                        let step = IVec2::from([(); 2].map(|()| rng.i32(-units..=units)));
                        (view.place + step, view.yaw + f64::from(rng.i32(-degrees..=degrees)))
                    },
                ));
            }
        }
        self.look_at_each(&views)
    }

    /// Counts views, each a place and a yaw, in both states.
    fn look_at_each(&self, views: &[(IVec2, f64)]) -> Vec<Sample> {
        self.gather(views, |frame, &(place, yaw), samples| {
            let heights = State::ALL.map(|state| self.places.eye(self.stage, place, state));
            self.look(frame, place, heights, yaw, samples);
        })
    }

    /// Steps or turns, by less and less, for as long as that makes a view worse.
    fn climb(&self, frame: &mut Frame, mut worst: Sample, table: Table, samples: &mut Vec<Sample>) {
        let first = samples.len();
        for (units, degrees) in STRIDES {
            loop {
                let (View { place, yaw, state, .. }, before) = (worst.view, worst.counts[table]);
                let steps = STEPS.map(|step| (place + IVec2::from(step) * units, yaw));
                let turns = [-2.0, -1.0, 1.0, 2.0].map(|turn| (place, yaw + turn * degrees));
                for (place, yaw) in steps.into_iter().chain(turns) {
                    let Some(height) = self.places.eye(self.stage, place, state) else { continue };
                    let view = View { place, height, yaw, state };
                    if samples[first..].iter().all(|tried| tried.view != view) {
                        let sample = Sample { view, counts: frame.count(self.stage, view) };
                        worst =
                            if sample.counts[table] > worst.counts[table] { sample } else { worst };
                        samples.push(sample);
                    }
                }
                if worst.counts[table] == before {
                    break;
                }
            }
        }
    }

    /// The samples that some work makes of each item, in order.
    fn gather<T: Sync>(
        &self,
        items: &[T],
        work: impl Fn(&mut Frame, &T, &mut Vec<Sample>) + Sync,
    ) -> Vec<Sample> {
        let parts = items.par_iter().fold(<(Frame, Vec<_>)>::default, |mut own, item| {
            if !self.progress.is_cancelled() {
                work(&mut own.0, item, &mut own.1);
            }
            own
        });
        parts.flat_map_iter(|(_, samples)| samples).collect()
    }
}
