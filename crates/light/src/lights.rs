//! Point lights and suns, and how much of their light falls on a sample.

use fearless_simd::{f32x16, prelude::*};
use glam::{Vec3, Vec4};

use crate::lanes::{Extent, Wide};
use crate::samples::Packet;
use crate::tolerance::{GRAZING, NEAREST_LIGHT, TINY};

/// A point light or a sun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Where it is.
    pub source: Source,
    /// Its red, green and blue at full strength, none of them negative.
    pub colour: Vec3,
    /// What that does to a surface.
    pub role: Role,
    /// The layer that it lights.
    pub style: u8,
    /// How much the angle at which it falls matters, from 0 to 1.
    pub angle_scale: f32,
    /// Whether dirt darkens it.
    pub takes_dirt: bool,
    /// How much of it bounces, where 1 is as much as of any light. That of a diffuse sun is 1.
    pub bounce_scale: f32,
    /// It lights the surfaces that share one of these bits.
    pub channels: u32,
    /// The occluders that share one of these stop it.
    pub shadow_channels: u32,
    /// Whose cost it counts to.
    pub owner: usize,
}

/// What a light does to a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Adds to its light.
    Adds,
    /// Takes from it, after all else.
    Subtracts,
    /// Raises its direct light, if that is less.
    Raises,
}

/// Where light comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// One place.
    Point {
        /// The place.
        position: Vec3,
        /// How it fades with distance.
        falloff: Falloff,
        /// With none, it shines every way.
        spot: Option<Spot>,
    },
    /// One direction, wherever the first thing in that direction is sky.
    Sun {
        /// The way to it, of unit length.
        towards: Vec3,
        /// Whether it is one of so many that its shadows need not be sharp. It then only adds.
        is_diffuse: bool,
    },
}

/// The share of a light's full strength that is left at a distance `d`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Falloff {
    /// All of it.
    None,
    /// `1 - d / range`, down to zero.
    Linear {
        /// Where it ends.
        range: f32,
    },
    /// `unit / d`.
    Inverse {
        /// Where it is full.
        unit: f32,
    },
    /// The square of `unit / (d + offset)`.
    InverseSquare {
        /// Where it is full, with no offset.
        unit: f32,
        /// It keeps the light finite close by.
        offset: f32,
    },
}

/// The cone of a spotlight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The way that it shines, of unit length.
    pub axis: Vec3,
    /// The cosine of the angle from that within which it is full.
    pub inner: f32,
    /// The same for the angle beyond which there is none.
    pub outer: f32,
    /// Whether it is also multiplied by the cosine of that angle.
    pub dims_off_axis: bool,
}

impl Source {
    pub(crate) fn is_sun(&self) -> bool {
        matches!(self, Self::Sun { .. })
    }

    pub(crate) fn is_diffuse(&self) -> bool {
        matches!(self, Self::Sun { is_diffuse: true, .. })
    }

    /// As the tracer takes it.
    pub(crate) fn target(&self) -> Vec4 {
        match *self {
            Self::Point { position, .. } => position.extend(1.0),
            Self::Sun { towards, .. } => towards.extend(0.0),
        }
    }

    /// Whether it is in front of a plane.
    pub(crate) fn faces(&self, plane: Vec4) -> bool {
        crate::lanes::height(plane, self.target()) >= if self.is_sun() { -GRAZING } else { 0.0 }
    }
}

impl Light {
    /// Whether it is stronger than `least` anywhere in a box.
    pub(crate) fn reaches(&self, extent @ Extent { centre, half }: Extent, least: f32) -> bool {
        let Source::Point { position, falloff, spot } = self.source else { return true };
        let squared = extent.squared_distance(position);
        let most = self.colour.max_element() / least;
        let is_near = match falloff {
            Falloff::None => true,
            Falloff::Linear { range } => squared < range * range,
            Falloff::Inverse { unit } => squared < (unit * most) * (unit * most),
            Falloff::InverseSquare { unit, .. } => squared < unit * unit * most,
        };
        is_near && spot.is_none_or(|spot| spot.touches(centre - position, half.length()))
    }

    /// The share of its colour that falls on each sample, if nothing is in the way.
    #[inline(always)]
    pub(crate) fn strength<S: Simd>(
        &self,
        simd: S,
        packet: &Packet,
        is_two_sided: bool,
    ) -> f32x16<S> {
        let (normal, full) = (packet.normal.load(simd), f32x16::splat(simd, 1.0));
        let (mut cosine, mut strength) = (full, full);
        match self.source {
            Source::Sun { towards, .. } => cosine = normal.along(towards),
            Source::Point { position, falloff, spot } => {
                let way = Wide::splat(simd, position) - packet.position.load(simd);
                let distance = way.dot(way).sqrt().max(NEAREST_LIGHT);
                let inverse = full / distance;
                cosine *= normal.dot(way) * inverse;
                match falloff {
                    Falloff::None => {}
                    Falloff::Linear { range } => {
                        strength = (full - distance * range.recip()).max(0.0)
                    }
                    Falloff::Inverse { unit } => strength = inverse * unit,
                    Falloff::InverseSquare { unit, offset } => {
                        strength =
                            full * (unit * unit) / ((distance + offset) * (distance + offset));
                    }
                }
                if let Some(Spot { axis, inner, outer, dims_off_axis }) = spot {
                    let along = way.along(-axis) * inverse;
                    if dims_off_axis {
                        strength *= along.max(0.0);
                    }
                    let within = along - outer;
                    strength *= (within * (inner - outer).max(TINY).recip()).max(0.0).min(1.0);
                }
                if !is_two_sided {
                    strength = cosine.simd_lt(0.0).select(f32x16::splat(simd, 0.0), strength);
                }
            }
        }
        let cosine = if is_two_sided { cosine.abs() } else { cosine.max(0.0) };
        strength * (cosine * self.angle_scale + (1.0 - self.angle_scale))
    }
}

impl Spot {
    /// Whether its cone may touch a sphere, whose centre is at this offset from the light.
    fn touches(&self, offset: Vec3, radius: f32) -> bool {
        let along = offset.dot(self.axis);
        let aside = (offset - self.axis * along).length();
        let sine = (1.0 - self.outer * self.outer).max(0.0).sqrt();
        aside * self.outer - along * sine <= radius
    }
}
