//! Sixteen numbers or points at once: in memory, and in registers.

use std::ops::{Add, Mul, Sub};

use drova_geom::{Bounds, DVec3, Plane};
use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::{Vec3, Vec4};

pub(crate) const LANES: usize = 16;

/// A bit for each lane.
pub(crate) type Mask = u16;

/// The numbers of the bits that are set.
#[inline(always)]
pub(crate) fn each_lane(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

#[inline(always)]
pub(crate) fn bits<S: Simd>(mask: mask32x16<S>) -> Mask {
    mask.to_bitmask() as Mask
}

#[inline(always)]
pub(crate) fn from_bits<S: Simd>(simd: S, mask: Mask) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, mask.into())
}

/// A plane as the factors of x, y, z and 1 that give a point's height above it.
pub(crate) fn equation(plane: Plane<DVec3>) -> Vec4 {
    plane.normal.extend(-plane.offset).as_vec4()
}

/// [`Vec4::dot`] adds in another order on each platform.
#[inline(always)]
pub(crate) fn height(plane: Vec4, point: Vec4) -> f32 {
    plane.truncate().dot(point.truncate()) + plane.w * point.w
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn from_fn(value: impl FnMut(usize) -> f32) -> Self {
        Self(std::array::from_fn(value))
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(vector: f32x16<S>) -> Self {
        Self(vector.to_array())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Points([Lanes; 3]);

impl Points {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane])
    }

    pub fn set(&mut self, lane: usize, point: Vec3) {
        [self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane]] = point.into();
    }

    #[inline(always)]
    pub fn axis(&self, axis: usize) -> &Lanes {
        &self.0[axis]
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Wide<S> {
        Wide { x: self.0[0].load(simd), y: self.0[1].load(simd), z: self.0[2].load(simd) }
    }
}

/// A box, as its middle and half its size.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub centre: Vec3,
    pub half: Vec3,
}

impl Extent {
    #[inline(always)]
    pub fn between(low: Vec3, high: Vec3) -> Self {
        Self { centre: (low + high) * 0.5, half: (high - low) * 0.5 }
    }

    pub fn of(bounds: Bounds<DVec3>) -> Self {
        Self::between(bounds.min.as_vec3(), bounds.max.as_vec3())
    }

    #[inline(always)]
    pub fn corners(self) -> [Vec3; 2] {
        [self.centre - self.half, self.centre + self.half]
    }

    /// The square of how far a point is outside it.
    #[inline(always)]
    pub fn squared_distance(self, point: Vec3) -> f32 {
        ((point - self.centre).abs() - self.half).max(Vec3::ZERO).length_squared()
    }

    /// The least and the greatest height of its points above a plane.
    #[inline(always)]
    pub fn heights(self, plane: Vec4) -> [f32; 2] {
        let (middle, reach) =
            (height(plane, self.centre.extend(1.0)), plane.truncate().abs().dot(self.half));
        [middle - reach, middle + reach]
    }
}

/// [`Points`] in registers. Closures do not inherit an instruction set, so kernels use none.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
    pub z: f32x16<S>,
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn splat(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        Self { x: f32x16::splat(simd, x), y: f32x16::splat(simd, y), z: f32x16::splat(simd, z) }
    }

    /// One direction, with another length in each lane.
    #[inline(always)]
    pub fn scaled(direction: Vec3, lengths: f32x16<S>) -> Self {
        Self { x: lengths * direction.x, y: lengths * direction.y, z: lengths * direction.z }
    }

    #[inline(always)]
    pub fn store(self) -> Points {
        Points([Lanes::store(self.x), Lanes::store(self.y), Lanes::store(self.z)])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x16<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self, other);
        Self { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x }
    }

    #[inline(always)]
    pub fn along(self, direction: Vec3) -> f32x16<S> {
        self.x * direction.x + self.y * direction.y + self.z * direction.z
    }

    #[inline(always)]
    pub fn height(self, plane: Vec4) -> f32x16<S> {
        self.along(plane.truncate()) + plane.w
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { x: self.x.min(other.x), y: self.y.min(other.y), z: self.z.min(other.z) }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y), z: self.z.max(other.z) }
    }

    #[inline(always)]
    pub fn least(self) -> Vec3 {
        Vec3::new(self.x.reduce_min(), self.y.reduce_min(), self.z.reduce_min())
    }

    #[inline(always)]
    pub fn greatest(self) -> Vec3 {
        Vec3::new(self.x.reduce_max(), self.y.reduce_max(), self.z.reduce_max())
    }

    /// Takes the chosen lanes from another.
    #[inline(always)]
    pub fn replace(&mut self, chosen: mask32x16<S>, other: Self) {
        self.x = chosen.select(other.x, self.x);
        self.y = chosen.select(other.y, self.y);
        self.z = chosen.select(other.z, self.z);
    }
}

impl<S: Simd> Add for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<f32x16<S>> for Wide<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32x16<S>) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}
