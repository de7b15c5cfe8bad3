//! Where a player can get to, and how high the eye is there.

use drova_formats::doom::{Level, Linedef, MapFormat, Thing};
use drova_geom::{I64Vec2, IVec2};
use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::State;
use super::stage::Stage;
use crate::blockmap::{Grid, Lines};
use crate::movers::{self, Travel};
use crate::scene::EYE_HEIGHT;

const RADIUS: i32 = 16;
const HEIGHT: i32 = 56;
const HIGHEST_STEP: i32 = 24;

/// Under a low ceiling, the eye is this far below it.
const HEADROOM: i32 = 4;

/// The walk steps between the lines of an editor's grid of this size, or of twice this in a map that
/// would have more cells than `MOST_CELLS`.
const STEP: i32 = 8;
const MOST_CELLS: i64 = 1 << 23;

const DEATHMATCH_START: u16 = 11;
const TELEPORT_LANDING: u16 = 14;

/// The lines that a player's box may touch.
pub(super) struct Obstacles {
    grid: Grid,
    lines: Vec<Obstacle>,
    low: IVec2,
    high: IVec2,
}

struct Obstacle {
    from: IVec2,
    run: IVec2,
    /// A player whose middle is strictly between these is near enough to touch it.
    low: IVec2,
    high: IVec2,
    /// Unless it blocks.
    sectors: Option<[u32; 2]>,
}

/// The cells of a fine lattice that a player can get to, with every door and lift at its most helpful.
pub(super) struct Places {
    obstacles: Obstacles,
    step: i32,
    corner: IVec2,
    size: IVec2,
    reached: FixedBitSet,
}

impl Obstacles {
    /// `None` for a map with no lines, or with far more than any engine could load.
    pub fn new(level: &Level) -> Option<Self> {
        let all = Lines::of(level, |_| true)?;
        let obstacle = |linedef: &Linedef| {
            let [from, to] = level.ends_of(linedef).map(|end| IVec2::from(end) >> 16_i32);
            let [front, back] = level.sectors_of(linedef);
            let sectors = front.zip(back).filter(|_| linedef.flags & Linedef::BLOCKING == 0);
            let (low, high) = (from.min(to) - RADIUS, from.max(to) + RADIUS);
            Obstacle { from, run: to - from, low, high, sectors: sectors.map(Into::into) }
        };
        let (grid, lines) = (Grid::new(&all, I64Vec2::ZERO)?, level.linedefs.iter().map(obstacle));
        Some(Self {
            grid,
            lines: lines.collect(),
            low: all.low.as_ivec2(),
            high: all.high.as_ivec2(),
        })
    }

    /// Visits the sectors that a player at a place is partly in, and says whether no wall is in the way.
    #[inline]
    fn overlap(&self, stage: &Stage<'_>, place: IVec2, mut visit: impl FnMut(usize)) -> bool {
        let Some(own) = stage.subsector_at(place).sector else { return false };
        visit(own as usize);
        let mut is_clear = true;
        self.grid.lists_within(place - RADIUS, place + RADIUS).flatten().for_each(|&number| {
            let Obstacle { from, run, low, high, sectors } = self.lines[number as usize];
            let (run, offset) = (run.as_i64vec2(), (place - from).as_i64vec2());
            let is_near = (place.cmpgt(low) & place.cmplt(high)).all();
            if is_near && run.perp_dot(offset).abs() <= i64::from(RADIUS) * run.abs().element_sum()
            {
                is_clear &= sectors.is_some();
                sectors.into_iter().flatten().for_each(|sector| visit(sector as usize));
            }
        });
        is_clear
    }

    /// The height of a player's eye, and whether there is room to stand.
    pub fn eye(&self, stage: &Stage<'_>, place: IVec2, state: State) -> (i32, bool) {
        let (rooms, mut floor, mut ceiling) =
            (stage.rooms(state), i16::MIN.into(), i16::MAX.into());
        let is_clear = self.overlap(stage, place, |sector| {
            let [low, high] = rooms[sector].heights;
            (floor, ceiling) = (low.max(floor), high.min(ceiling));
        });
        ((floor + EYE_HEIGHT as i32).min(ceiling - HEADROOM), is_clear && ceiling - floor >= HEIGHT)
    }

    /// Whether a place is within the walls.
    pub fn is_inside(&self, stage: &Stage<'_>, place: IVec2) -> bool {
        let subsector = stage.subsector_at(place);
        let mut walls =
            stage.segs_of(subsector).iter().map(|seg| seg.ends.map(|end| end >> 16_i32));
        subsector.sector.is_some()
            && (place.cmpge(self.low) & place.cmple(self.high)).all()
            && walls.all(|[from, to]| {
                // Rounding may have moved it by a unit.
                let run = (to - from).as_i64vec2();
                run.perp_dot((place - from).as_i64vec2()) <= run.abs().element_sum()
            })
    }
}

pub(super) fn place_of(thing: &Thing) -> IVec2 {
    thing.position.map(i32::from).into()
}

/// Where players start. In Doom's format, all but the last of each kind are voodoo dolls.
pub(super) fn starts(level: &Level) -> impl Iterator<Item = &Thing> {
    let mut seen = [false; 4];
    level.things.iter().rev().filter(move |thing| match thing.kind {
        kind @ 1..=4 if level.format == MapFormat::Doom => {
            !std::mem::replace(&mut seen[usize::from(kind - 1)], true)
        }
        kind => matches!(kind, 1..=4 | DEATHMATCH_START),
    })
}

/// Where a walk sets out from. Doom's keys and weapons count as reached, which makes up for jumps.
fn seeds<'a>(stage: &'a Stage<'_>) -> impl Iterator<Item = &'a Thing> {
    let level = stage.level;
    let teleports = level.linedefs.iter().filter(|own| movers::is_teleport(own.special));
    let tags: FxHashSet<_> = teleports.map(|own| own.tag).collect();
    let others = level.things.iter().filter(move |thing| match thing.kind {
        kind if level.format != MapFormat::Doom => kind == TELEPORT_LANDING,
        TELEPORT_LANDING => {
            let sector = stage.subsector_at(place_of(thing)).sector;
            sector.is_some_and(|own| tags.contains(&level.sectors[own as usize].tag))
        }
        kind => matches!(kind, 5 | 6 | 13 | 38..=40 | 82 | 2001..=2006),
    });
    starts(level).chain(others)
}

impl Places {
    pub fn new(stage: &Stage<'_>, obstacles: Obstacles) -> Self {
        let area = (obstacles.high - obstacles.low).as_i64vec2().element_product();
        let step = if area / i64::from(STEP * STEP) > MOST_CELLS { 2 * STEP } else { STEP };
        let corner = obstacles.low.div_euclid(IVec2::splat(step)) * step - STEP / 2;
        let size = (obstacles.high - corner) / step + 2;
        let reached = FixedBitSet::with_capacity(size.element_product() as usize);
        let mut places = Self { obstacles, step, corner, size, reached };
        places.flood(stage);
        places
    }

    fn flood(&mut self, stage: &Stage<'_>) {
        let travel = movers::travel(stage.level);
        // Each cell to try, and the highest that the feet can be on the way in.
        let mut pending = Vec::new();
        for place in seeds(stage).map(place_of).filter(|&at| self.obstacles.is_inside(stage, at)) {
            // A thing that touches a wall has room on one side only.
            let cell = (place - self.corner) / self.step;
            pending.extend(
                [[0, 0], [0, 1], [1, 0], [1, 1]].map(|at| (cell + IVec2::from(at), i16::MAX)),
            );
        }
        while let Some((cell, feet)) = pending.pop() {
            let Some(index) = self.index(cell).filter(|&index| !self.reached[index]) else {
                continue;
            };
            let (mut lowest, mut highest, mut ceiling) = (i16::MIN, i16::MIN, i16::MAX);
            let is_clear = self.obstacles.overlap(stage, self.middle(cell), |sector| {
                let Travel { lowest_floor, highest_floor, highest_ceiling, .. } = travel[sector];
                (lowest, highest) = (lowest.max(lowest_floor), highest.max(highest_floor));
                ceiling = ceiling.min(highest_ceiling);
            });
            let [lowest, ceiling, feet] = [lowest, ceiling, feet].map(i32::from);
            if is_clear && ceiling - lowest >= HEIGHT && lowest - feet <= HIGHEST_STEP {
                self.reached.insert(index);
                let onward = [IVec2::Y, IVec2::NEG_Y, IVec2::X, IVec2::NEG_X].map(|way| cell + way);
                let is_new = |&next: &IVec2| self.index(next).is_some_and(|at| !self.reached[at]);
                pending.extend(onward.into_iter().filter(is_new).map(|next| (next, highest)));
            }
        }
    }

    #[inline]
    fn index(&self, cell: IVec2) -> Option<usize> {
        let is_inside = (cell.cmpge(IVec2::ZERO) & cell.cmplt(self.size)).all();
        is_inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    fn middle(&self, cell: IVec2) -> IVec2 {
        self.corner + cell * self.step
    }

    /// The area that was reached, in square units.
    pub fn area(&self) -> f64 {
        self.reached.count_ones(..) as f64 * f64::from(self.step * self.step)
    }

    /// For each square of this size that a player gets into, the place there that is nearest its middle.
    pub fn spread(&self, spacing: i32) -> Vec<IVec2> {
        let mut nearest = FxHashMap::<[i32; 2], (i32, IVec2)>::default();
        for index in self.reached.ones().map(|index| index as i32) {
            let cell = IVec2::new(index % self.size.x, index / self.size.x);
            let square = cell * self.step / spacing;
            let miss = (cell * self.step - square * spacing - spacing / 2).length_squared();
            let best = nearest.entry([square.y, square.x]).or_insert((miss, cell));
            *best = if miss < best.0 { (miss, cell) } else { *best };
        }
        let mut all: Vec<_> = nearest.into_iter().collect();
        all.sort_unstable_by_key(|own| own.0);
        all.into_iter().map(|(_, (_, cell))| self.middle(cell)).collect()
    }

    /// The height of the eye, if a player can get to a place and stand there.
    pub fn eye(&self, stage: &Stage<'_>, place: IVec2, state: State) -> Option<i32> {
        let cell = (place - self.corner + self.step / 2).div_euclid(IVec2::splat(self.step));
        self.index(cell).filter(|&index| self.reached[index])?;
        let (height, has_room) = self.obstacles.eye(stage, place, state);
        has_room.then_some(height)
    }

    pub fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }
}
