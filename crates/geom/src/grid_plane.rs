//! Exact side tests in three dimensions.
//!
//! A point is either on the integer grid or the meeting of three planes that are, after Bernstein
//! and Fussell, "Fast, exact, linear Booleans" (2009). No point is ever built from another, so the
//! precision needed does not grow with the depth of a tree.

use glam::{DVec3, I64Vec3, IVec3};
use i256::I256;

use crate::tolerance::WELL_CONDITIONED;
use crate::{Plane, Side};

/// A plane with whole coefficients: a normal within 2^55, and an offset within 3 × 2^81.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GridPlane {
    normal: I64Vec3,
    offset: i128,
}

impl GridPlane {
    /// The largest coordinate. It keeps the determinant of four planes within 253 bits.
    pub const RANGE: i32 = 1 << 26;

    /// The plane through `point` that faces along `normal`. Both must be within their ranges.
    #[inline]
    pub fn new(point: IVec3, normal: I64Vec3) -> Self {
        Self { normal, offset: dot(normal, point) }
    }

    /// The plane of three points that run anticlockwise seen from its front, unless they are in line.
    #[inline]
    pub fn through([a, b, c]: [IVec3; 3]) -> Option<Self> {
        let normal = (b - a).as_i64vec3().cross((c - a).into());
        (normal != I64Vec3::ZERO).then(|| Self::new(a, normal))
    }

    /// The plane where `normal · p = offset`. Both must be within their ranges.
    pub fn with_offset(normal: I64Vec3, offset: i128) -> Self {
        Self { normal, offset }
    }

    /// The same plane, with what was its `side` as its front.
    #[must_use]
    pub fn facing(self, side: Side) -> Self {
        match side {
            Side::Front => self,
            Side::Back => Self { normal: -self.normal, offset: -self.offset },
        }
    }

    /// The plane, moved by a grid vector.
    #[must_use]
    pub fn moved(self, by: IVec3) -> Self {
        Self { offset: self.offset + dot(self.normal, by), ..self }
    }

    /// The same plane in the smallest coefficients, so that equal planes compare equal.
    #[must_use]
    pub fn in_lowest_terms(self) -> Self {
        let common = self.normal.to_array().map(i64::unsigned_abs).into_iter().fold(0, gcd);
        let common = gcd(common, (self.offset.unsigned_abs() % u128::from(common)) as u64);
        Self { normal: self.normal / common as i64, offset: self.offset / i128::from(common) }
    }

    /// Points to the front.
    #[inline]
    pub fn normal(&self) -> I64Vec3 {
        self.normal
    }

    /// How far in front a grid point is, times the length of the normal.
    #[inline]
    pub fn height(&self, point: IVec3) -> i128 {
        dot(self.normal, point) - self.offset
    }

    /// The plane in floating point, with a normal of unit length.
    #[inline]
    pub fn plane(&self) -> Plane<DVec3> {
        let normal = self.normal.as_dvec3();
        let length = normal.length();
        Plane { normal: normal / length, offset: self.offset as f64 / length }
    }

    /// The side on which three planes, which share just one point, meet.
    pub fn side_of_meet(&self, planes: &[Self; 3]) -> Option<Side> {
        let (point, weight) = homogeneous(planes);
        let along = (0..3).map(|axis| point[axis].wrapping_mul(I256::from_i64(self.normal[axis])));
        let height =
            along.fold(-weight.wrapping_mul(I256::from_i128(self.offset)), I256::wrapping_add);
        Side::of(if weight.is_negative() { -height } else { height })
    }

    /// Where three planes meet, if that is one point within range, to within [`crate::MEET_ERROR`].
    pub fn meet(planes: &[Self; 3]) -> DVec3 {
        Plane::meet(planes.each_ref().map(Self::plane)).unwrap_or_else(|| {
            let (point, weight) = homogeneous(planes);
            DVec3::from(point.map(to_f64)) / to_f64(weight)
        })
    }
}

impl Plane<DVec3> {
    /// Where three planes with unit normals meet, unless `f64` cannot be trusted with that.
    #[inline]
    pub fn meet([a, b, c]: [Self; 3]) -> Option<DVec3> {
        let across = b.normal.cross(c.normal);
        let volume = a.normal.dot(across);
        // Each of the three terms is under twice the range, and is off by under 2^-50 of that.
        let point = across * a.offset + a.normal.cross(b.normal * c.offset - c.normal * b.offset);
        (volume.abs() > WELL_CONDITIONED).then(|| point / volume)
    }
}

/// The greatest common divisor.
pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

#[inline]
fn dot(normal: I64Vec3, point: IVec3) -> i128 {
    (0..3).map(|axis| i128::from(normal[axis]) * i128::from(point[axis])).sum()
}

/// Cramer's rule: the meeting point times a weight, and the weight.
fn homogeneous(planes: &[GridPlane; 3]) -> ([I256; 3], I256) {
    let (mut point, mut weight) = ([I256::default(); 3], I256::default());
    for (index, plane) in planes.iter().enumerate() {
        let [b, c] =
            [1, 2].map(|next| planes[(index + next) % 3].normal.to_array().map(i128::from));
        let across =
            [(1, 2), (2, 0), (0, 1)].map(|(u, v)| I256::from_i128(b[u] * c[v] - b[v] * c[u]));
        for (sum, across) in point.iter_mut().zip(across) {
            *sum += across.wrapping_mul(I256::from_i128(plane.offset));
        }
        weight += across[0].wrapping_mul(I256::from_i64(plane.normal.x));
    }
    (point, weight)
}

fn to_f64(value: I256) -> f64 {
    let limbs = value.unsigned_abs().to_le_u64();
    let size =
        limbs.iter().rev().fold(0.0, |high, &limb| high * (1_u128 << 64) as f64 + limb as f64);
    if value.is_negative() { -size } else { size }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;
    use crate::MEET_ERROR;

    fn determinant(rows: &[Vec<BigInt>]) -> BigInt {
        let Some((top, rest)) = rows.split_first() else { return 1.into() };
        let minor = |column: usize| {
            rest.iter().map(|row| [&row[..column], &row[column + 1..]].concat()).collect::<Vec<_>>()
        };
        top.iter()
            .enumerate()
            .map(|(column, entry)| entry * determinant(&minor(column)) * [1, -1][column % 2])
            .sum()
    }

    #[test]
    fn meetings_agree_with_big_integers_up_to_the_edge_of_the_range() {
        let mut rng = fastrand::Rng::with_seed(9);
        let values = [0, 1, GridPlane::RANGE / 3, GridPlane::RANGE - 1, GridPlane::RANGE];
        let mut coordinate = || rng.choice(values).unwrap() * rng.choice([-1, 1]).unwrap();
        let (mut exactly_on, mut ill_conditioned) = (0, 0);
        for round in 0..6000 {
            let points = [(); 6].map(|()| IVec3::from([(); 3].map(|()| coordinate())));
            let nudged = points[2] - points[2].signum() * IVec3::X;
            let last = if round % 2 == 0 {
                [points[0], points[1], nudged]
            } else {
                [points[5], points[3], points[1]]
            };
            let triangles = [[0, 1, 2], [2, 3, 4], [4, 5, round % 3]]
                .map(|triangle| triangle.map(|at| points[at]));
            let [Some(a), Some(b), Some(probe)] = triangles.map(GridPlane::through) else {
                continue;
            };
            let Some(c) = GridPlane::through(last) else { continue };

            let row = |&GridPlane { normal, offset }: &GridPlane| {
                vec![normal.x.into(), normal.y.into(), normal.z.into(), (-offset).into()]
            };
            let rows: Vec<Vec<BigInt>> = [a, b, c, probe].iter().map(row).collect();
            let weight =
                determinant(&rows[..3].iter().map(|row| row[..3].to_vec()).collect::<Vec<_>>());
            if weight == BigInt::ZERO {
                continue;
            }
            let expected = Side::of(determinant(&rows) * weight);
            assert_eq!(probe.side_of_meet(&[a, b, c]), expected);
            exactly_on += usize::from(expected.is_none());

            let point = GridPlane::meet(&[a, b, c]);
            if point.abs().max_element() <= GridPlane::RANGE.into() {
                ill_conditioned += usize::from(round % 2 == 0);
                for (axis, step) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
                    let edge = (point[axis] / MEET_ERROR + step).round() as i128;
                    let bound = GridPlane::with_offset(
                        I64Vec3::AXES[axis] * (1.0 / MEET_ERROR) as i64,
                        edge,
                    );
                    assert_eq!(bound.side_of_meet(&[a, b, c]), Side::of(-step));
                }
            }
        }
        assert!(exactly_on > 100 && ill_conditioned > 100, "{exactly_on} {ill_conditioned}");
    }
}
