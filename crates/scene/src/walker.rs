//! Walking: gravity, steps and sliding, over anything that can be traced through.

use drova_geom::DVec3;

use crate::tolerance::{DIST_EPSILON, OVERCLIP, STEP_GAIN};

/// In game units and seconds, as in Quake.
const GRAVITY: f64 = 800.0;
const JUMP: f64 = 270.0;
const FASTEST_FALL: f64 = 2000.0;

/// Someone who is this far into a floor is lifted out of it.
const MAX_LIFT: u8 = 48;

/// No level is this deep.
const MAX_DROP: f64 = 65536.0;

/// A surface can be stood on if its normal points up by this much.
const MIN_FLOOR_NORMAL: f64 = 0.7;

/// Where a move was stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// How much of the move was made, from 0 to 1.
    pub fraction: f64,
    /// The normal of the plane that was met, facing the mover. `None` if it began in solid.
    pub normal: Option<DVec3>,
}

impl Impact {
    /// A stop after this much of a move, at a plane with this normal.
    pub fn new(fraction: f64, normal: Option<DVec3>) -> Self {
        Self { fraction, normal }
    }

    /// The earlier of two. A start in solid comes before a plane that is met at once.
    #[must_use]
    pub fn first(self, other: Self) -> Self {
        let order = |impact: Self| (impact.normal.is_some(), impact.fraction);
        if order(other) < order(self) { other } else { self }
    }
}

/// Says where a straight move is first stopped, if it is.
pub type Trace<'a> = &'a dyn Fn(DVec3, DVec3) -> Option<Impact>;

/// Someone on foot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// The point that is traced.
    pub position: DVec3,
    /// Against gravity, and as long as a unit of the games, in which a person is 56 tall.
    pub up: DVec3,
    /// The highest step that can be climbed, in those units.
    pub step: f64,
    rise: f64,
    is_standing: bool,
}

impl Walker {
    /// One with Z up, in a game's units.
    pub fn new(position: DVec3, step: f64) -> Self {
        Self { position, up: DVec3::Z, step, rise: 0.0, is_standing: false }
    }

    /// Whether there is ground underfoot.
    pub fn is_standing(&self) -> bool {
        self.is_standing
    }

    /// Lets some seconds go by, trying to make a level move. One who is deep in solid, or has
    /// nothing below, drifts freely.
    pub fn advance(&mut self, stride: DVec3, jumps: bool, seconds: f64, trace: Trace<'_>) {
        let mut lifted = (0..=MAX_LIFT).map(|height| self.position + self.up * f64::from(height));
        let is_fit = |&at: &DVec3| {
            let meets_ceiling = || trace(self.position, at).is_some_and(|met| met.normal.is_some());
            trace(at, at).is_none()
                && trace(at, at - self.up * MAX_DROP).is_some()
                && !meets_ceiling()
        };
        let Some(clear) = lifted.find(is_fit) else {
            (self.position, self.rise, self.is_standing) = (self.position + stride, 0.0, true);
            return;
        };
        self.position = clear;
        let level = self.slide(self.position, stride, trace);
        let (raised, _) =
            self.try_move(self.position, self.up * self.step + self.up * 2.0 * DIST_EPSILON, trace);
        let (stepped, floor) =
            self.try_move(self.slide(raised, stride, trace), self.position - raised, trace);
        let gain = (stepped - level).dot(stride);
        let margin = STEP_GAIN * stride.length_squared();
        let is_sunk = (stepped - level).dot(self.up) > self.up.length_squared() / 2.0;
        let climbs = self.is_floor(floor) && (gain > margin || is_sunk && gain >= -margin);
        self.position = if climbs { stepped } else { level };

        self.rise = if jumps && self.is_standing {
            JUMP
        } else {
            (self.rise - GRAVITY * seconds).max(-FASTEST_FALL)
        };
        // One who is standing follows the ground as far as a step down.
        let probe =
            if self.is_standing && self.rise < 0.0 { -self.step } else { self.rise * seconds };
        let (landed, met) = self.try_move(self.position, self.up * probe, trace);
        self.is_standing = self.is_floor(met);
        if self.is_standing || met.is_some() && self.rise > 0.0 {
            (self.position, self.rise) = (landed, 0.0);
        } else {
            let fallen = self.slide(self.position, self.up * self.rise * seconds, trace);
            // Wedged between slopes, one must be able to jump out.
            self.is_standing =
                met.is_some() && fallen.distance(self.position) < DIST_EPSILON * self.up.length();
            self.position = fallen;
        }
    }

    fn is_floor(&self, normal: Option<DVec3>) -> bool {
        normal.is_some_and(|normal| normal.dot(self.up) > MIN_FLOOR_NORMAL * self.up.length())
    }

    /// Where a straight move ends, and the normal of what stopped it.
    fn try_move(&self, from: DVec3, by: DVec3, trace: Trace<'_>) -> (DVec3, Option<DVec3>) {
        // Traced a little further, so that no move ends on a surface.
        let gap = DIST_EPSILON * self.up.length();
        let probe = by + by.normalize_or_zero() * gap;
        let Some(Impact { fraction, normal }) = trace(from, from + probe) else {
            return (from + by, None);
        };
        let short = normal.map_or(1.0, |normal| gap / normal.dot(probe).abs());
        (from + probe * (fraction - short).max(0.0), normal)
    }

    fn slide(&self, mut at: DVec3, wish: DVec3, trace: Trace<'_>) -> DVec3 {
        let (mut rest, mut last) = (wish, None::<DVec3>);
        for _ in 0..4 {
            let (end, met) = self.try_move(at, rest, trace);
            (at, rest) = (end, rest - (end - at));
            let Some(normal) = met else { break };
            rest -= normal * normal.dot(rest) * OVERCLIP;
            if let Some(last) = last.filter(|last| last.dot(rest) < 0.0) {
                let crease = last.cross(normal).normalize_or_zero();
                rest = crease * crease.dot(rest);
            }
            if rest.dot(wish) <= 0.0 {
                break;
            }
            last = Some(normal);
        }
        at
    }
}
