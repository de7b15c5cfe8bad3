//! Linedefs as the walls that the tree is built of.

use drova_formats::doom::{Level, Linedef, UNIT};
use drova_geom::{DVec2, IVec2, Line, gcd};
use drova_tree::walls::{self, OnPartition, Seg, Wall};

/// The longest step along either axis that a node's direction can hold.
const MAX_STEP: i32 = i16::MAX as i32;

/// How many places are tried for each bend in a line that is too long.
const BEND_TRIES: i32 = 256;

/// The walls of a map, each short enough for a node to hold its line exactly.
pub(crate) struct Walls {
    pub walls: Vec<Wall>,
    /// The linedef of each wall, in rising order.
    pub linedefs: Vec<u32>,
    /// A step of their grid is two to this power in fixed point: a map unit, or less if vertices need it.
    shift: u32,
}

impl Walls {
    /// `regions` says what each side of a line faces, if it is to have segs.
    pub fn of(level: &Level, regions: impl Fn(&Linedef) -> [Option<u32>; 2]) -> Self {
        let bits = level.vertices.as_flattened().iter().fold(UNIT, |bits, at| bits | at);
        let (count, shift) = (level.linedefs.len(), bits.trailing_zeros());
        let (mut walls, mut linedefs) = (Vec::with_capacity(count), Vec::with_capacity(count));
        // The finest grid ends just short of the lowest coordinate, and a cell needs a step more.
        let on_grid = |end| (IVec2::from(end) >> shift).max(IVec2::splat(1 - Line::RANGE));
        for (number, linedef) in (0..).zip(&level.linedefs) {
            let [mut from, to] = level.ends_of(linedef).map(on_grid);
            let regions = regions(linedef);
            while from != to && regions != [None; 2] {
                // Fractions need nodes that hold any direction.
                let stop = if 1 << shift == UNIT { next_stop(from, to) } else { to };
                walls.push(Wall::between(from, stop, regions));
                linedefs.push(number);
                from = stop;
            }
        }
        Self { walls, linedefs, shift }
    }

    /// How their tree is built, but for the search.
    pub fn options(&self) -> walls::Options {
        let mut options = walls::Options::default();
        options.on_partition = OnPartition::Descend;
        options.sliver = self.steps_to_the_unit() as f32;
        options
    }

    pub fn steps_to_the_unit(&self) -> f64 {
        (UNIT >> self.shift).into()
    }

    /// The nearest point of their grid to a place in the map.
    pub fn grid_point(&self, place: DVec2) -> IVec2 {
        let range = DVec2::splat(Line::RANGE.into());
        (place * self.steps_to_the_unit()).round().clamp(-range, range).as_ivec2()
    }

    /// A point of the tree, to the nearest in fixed point.
    #[inline]
    pub fn fixed(&self, point: DVec2) -> IVec2 {
        point.to_array().map(|at| floor(at * f64::from(1 << self.shift) + 0.5)).into()
    }

    /// The line of a seg, with its face in front.
    #[inline]
    pub fn line(&self, seg: &Seg) -> Line {
        let [from, to] = self.walls[seg.wall()].ends();
        Line::new(from, to).expect("a tree was built of them").facing(seg.side())
    }

    /// The linedef that a wall comes from.
    #[inline]
    pub fn linedef<'a>(&self, level: &'a Level, wall: usize) -> &'a Linedef {
        &level.linedefs[self.linedefs[wall] as usize]
    }

    /// The walls that come from a linedef.
    pub fn of_linedef(&self, linedef: usize) -> std::ops::Range<usize> {
        let before = |linedef| self.linedefs.partition_point(|&other| (other as usize) < linedef);
        before(linedef)..before(linedef.saturating_add(1))
    }
}

/// Quicker than the library's, which is a call on the plainest x86-64.
#[inline]
pub(crate) fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub(i32::from(f64::from(truncated) > value))
}

/// Where the first wall of a line ends.
///
/// That is the line's own end, unless no node can hold its direction even in lowest terms. Then
/// it is a grid point on the way, as near the line as can be found.
fn next_stop(from: IVec2, to: IVec2) -> IVec2 {
    let delta = to - from;
    let length = delta.abs().max_element();
    if length <= MAX_STEP || lowest_terms(delta).abs().max_element() <= MAX_STEP {
        return to;
    }
    let stops = (MAX_STEP - BEND_TRIES..=MAX_STEP)
        .rev()
        .map(|step| (delta.as_dvec2() * f64::from(step) / f64::from(length)).round().as_ivec2());
    from + stops.min_by_key(|stop| stop.as_i64vec2().perp_dot(delta.into()).abs()).unwrap_or(delta)
}

/// The shortest grid vector that points the same way.
pub(crate) fn lowest_terms(direction: IVec2) -> IVec2 {
    direction / gcd(direction.x.unsigned_abs().into(), direction.y.unsigned_abs().into()) as i32
}
