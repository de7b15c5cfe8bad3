//! The original engine's arithmetic of sight, to the bit: bearings, columns and the scale of a wall.
//!
//! Lengths are in 16.16 fixed point, and a full turn is 2³². Sums wrap, as they do in the engine.

use std::array::from_fn;
use std::ops::Range;
use std::sync::LazyLock;

use drova_formats::doom::UNIT;
use drova_geom::IVec2;

pub(super) const COLUMNS: usize = 320;

pub(super) type Angle = u32;
pub(super) const QUARTER: Angle = 1 << 30;
pub(super) const HALF: Angle = 1 << 31;

/// The engine's tables have this many steps to a turn, and this many slopes from level to 45°.
const FINE_ANGLES: usize = 8192;
const FINE_SHIFT: u32 = 19;
const SLOPES: usize = 2048;

/// Its tables were made with this for π, and in single precision.
const THEIR_PI: f64 = 3.141592657;

/// The middle of the screen, which is also how far it is from the eye.
const CENTRE: i32 = COLUMNS as i32 / 2 * UNIT;

const LEAST_SCALE: i32 = UNIT / 256;
const GREATEST_SCALE: i32 = UNIT * 64;

pub(super) static OPTICS: LazyLock<Optics> = LazyLock::new(Optics::new);

pub(super) struct Optics {
    sines: [i32; FINE_ANGLES],
    arctangents: [Angle; SLOPES + 1],
    /// For each fine angle from hard right to hard left, the first column that is not left of it.
    columns: [u16; FINE_ANGLES / 2],
    /// The angle from straight ahead to each column.
    rays: [Angle; COLUMNS + 1],
}

#[inline]
pub(super) fn multiply(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b)) >> 16) as i32
}

#[inline]
fn divide(a: i32, b: i32) -> i32 {
    match a.unsigned_abs() >> 14 < b.unsigned_abs() {
        true => ((i64::from(a) << 16) / i64::from(b)) as i32,
        false if a ^ b < 0 => i32::MIN,
        false => i32::MAX,
    }
}

pub(super) fn from_degrees(degrees: f64) -> Angle {
    (degrees.rem_euclid(360.0) / 360.0 * (1_u64 << 32) as f64) as u64 as Angle
}

impl Optics {
    fn new() -> Self {
        let radians =
            |fine: f64| f64::from(((fine + 0.5) * 2.0 * THEIR_PI / FINE_ANGLES as f64) as f32);
        let tangent = |fine: f64| (f64::from(UNIT) * libm::tan(radians(fine))) as f32 as i32;
        let focus = divide(CENTRE, tangent(FINE_ANGLES as f64 / 8.0));
        let columns: [u16; FINE_ANGLES / 2] = from_fn(|fine| {
            let slope = tangent(fine as f64 - FINE_ANGLES as f64 / 4.0).clamp(-2 * UNIT, 2 * UNIT);
            ((CENTRE - multiply(slope, focus) + UNIT - 1) >> 16).clamp(0, COLUMNS as i32) as u16
        });
        Self {
            sines: from_fn(|fine| (f64::from(UNIT) * libm::sin(radians(fine as f64))) as i32),
            arctangents: from_fn(|slope| {
                let turns = libm::atan(slope as f64 / SLOPES as f64) / (2.0 * THEIR_PI);
                (f64::from(turns as f32) * (1_u64 << 32) as f64) as Angle
            }),
            rays: from_fn(|column| {
                let fine = columns.partition_point(|&own| usize::from(own) > column);
                ((fine as Angle) << FINE_SHIFT).wrapping_sub(QUARTER)
            }),
            columns,
        }
    }

    #[inline]
    fn sine(&self, angle: Angle) -> i32 {
        self.sines[(angle >> FINE_SHIFT) as usize]
    }

    #[inline]
    fn cosine(&self, angle: Angle) -> i32 {
        self.sine(angle.wrapping_add(QUARTER))
    }

    /// The direction of a vector.
    #[inline]
    pub fn bearing(&self, IVec2 { x, y }: IVec2) -> Angle {
        /// Where each eighth of the circle starts from, and which way it runs.
        const OCTANTS: [(Angle, i32); 8] = [
            (0, 1),
            (QUARTER - 1, -1),
            (HALF - 1, -1),
            (QUARTER, 1),
            (0, -1),
            (3 * QUARTER, 1),
            (HALF, 1),
            (3 * QUARTER - 1, -1),
        ];
        let (across, up) = (x.unsigned_abs(), y.unsigned_abs());
        let (rise, run) = (across.min(up), across.max(up));
        if run == 0 {
            return 0;
        }
        let slope = if run < 512 { SLOPES } else { ((rise << 3) / (run >> 8)) as usize };
        let octant = usize::from(across <= up) + 2 * usize::from(x < 0) + 4 * usize::from(y < 0);
        let (start, way) = OCTANTS[octant];
        start.wrapping_add(self.arctangents[slope.min(SLOPES)].wrapping_mul(way as Angle))
    }

    /// The columns between two angles from straight ahead, which are under half a turn apart.
    #[inline]
    pub fn columns_between(&self, left: Angle, right: Angle) -> Range<usize> {
        let (edge, width) = (self.rays[0], left.wrapping_sub(right));
        let field = 2 * edge;
        // Each end is measured from the far side of the screen.
        let [left, right] = [left.wrapping_add(edge), edge.wrapping_sub(right)];
        let is_off = |end: Angle| (end > field) & (end.wrapping_sub(field) >= width);
        if is_off(left) | is_off(right) {
            return 0..0;
        }
        let column = |angle: Angle| self.columns[(angle >> FINE_SHIFT) as usize].into();
        column(QUARTER - edge + left.min(field))..column(QUARTER + edge - right.min(field))
    }

    /// How far the eye is from a wall's line, given a point of it and the bearing of that.
    #[inline]
    pub fn range(&self, point: IVec2, bearing: Angle, normal: Angle) -> i32 {
        let (across, up) = (point.x.saturating_abs(), point.y.saturating_abs());
        let (rise, run) = (across.min(up), across.max(up));
        let slope = (divide(rise, run.max(1)) >> 5) as usize;
        let distance = divide(run, self.cosine(self.arctangents[slope.min(SLOPES)]));
        let slant = (normal.wrapping_sub(bearing) as i32).unsigned_abs();
        multiply(distance, self.sine(QUARTER.saturating_sub(slant)))
    }

    /// Rows to a unit of height in one column, on a wall whose normal is at `slant` to the view.
    #[inline]
    pub fn scale(&self, column: usize, slant: Angle, range: i32) -> i32 {
        let ray = self.rays[column];
        let near = multiply(CENTRE, self.cosine(ray.wrapping_sub(slant)));
        let far = multiply(range, self.cosine(ray));
        match far > near >> 16 {
            true => divide(near, far).clamp(LEAST_SCALE, GREATEST_SCALE),
            false => GREATEST_SCALE,
        }
    }
}
