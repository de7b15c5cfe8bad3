//! A lighter with no shortcuts: every ray against every face, one at a time, in `f64`.

use std::f64::consts::{PI, TAU};

use drova_geom::DVec3;
use drova_light::{Dirt, Falloff, Light, SAMPLE_LIFT, Source};

use crate::scenes::{LUXEL, Rectangle, lit_faces};

#[derive(Clone, Copy)]
pub struct Sample {
    pub position: DVec3,
    pub normal: DVec3,
}

impl Sample {
    pub fn on(face: &Rectangle, s: f64, t: f64) -> Self {
        Self { position: face.point(s, t) + face.normal() * SAMPLE_LIFT, normal: face.normal() }
    }
}

/// How far a ray goes, and whether it ends in the sky.
fn trace(room: &[Rectangle], from: DVec3, way: DVec3) -> (f64, bool) {
    let hit = |face: &Rectangle| {
        let normal = face.sides[0].cross(face.sides[1]);
        let distance = (face.corner - from).dot(normal) / way.dot(normal);
        let offset = from + way * distance - face.corner;
        let is_within = |side: &DVec3| (0.0..=side.length_squared()).contains(&offset.dot(*side));
        (distance > 0.0 && face.sides.iter().all(is_within)).then_some((distance, face.is_sky))
    };
    room.iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::MAX, false))
}

pub fn direct(room: &[Rectangle], lights: &[Light], Sample { position, normal }: Sample) -> DVec3 {
    let one = |light: &Light| {
        let (way, strength) = match light.source {
            Source::Sun { towards, .. } => {
                (towards.as_dvec3(), f64::from(trace(room, position, towards.as_dvec3()).1))
            }
            Source::Point { position: to, falloff, spot } => {
                let (way, distance) = (to.as_dvec3() - position).normalize_and_length();
                let in_cone = spot.map_or(1.0, |spot| {
                    (-way.as_vec3().dot(spot.axis) - spot.outer) / (spot.inner - spot.outer)
                });
                let is_seen = trace(room, position, way).0 > distance;
                let strength = fade(falloff, distance as f32) * in_cone.clamp(0.0, 1.0);
                (way, f64::from(strength * f32::from(is_seen)))
            }
        };
        let (cosine, scale) = (way.dot(normal), f64::from(light.angle_scale));
        light.colour.as_dvec3()
            * strength
            * f64::from(cosine > 0.0)
            * (1.0 - scale + scale * cosine)
    };
    lights.iter().map(one).sum()
}

fn fade(falloff: Falloff, distance: f32) -> f32 {
    match falloff {
        Falloff::None => 1.0,
        Falloff::Linear { range } => (1.0 - distance / range).max(0.0),
        Falloff::Inverse { unit } => unit / distance,
        Falloff::InverseSquare { unit, offset } => (unit / (distance + offset)).powi(2),
    }
}

/// The share of light that it leaves.
pub fn dirt(room: &[Rectangle], dirt: Dirt, Sample { position, normal }: Sample) -> f64 {
    let ((a, b), depth) = (normal.any_orthonormal_pair(), f64::from(dirt.depth));
    let length = |ray: u32| {
        let (out, up) = (dirt.angle.to_radians() * (f64::from(ray % 3) + 0.5) / 3.0).sin_cos();
        let (y, x) = (TAU * f64::from(ray / 3) / 16.0).sin_cos();
        let (distance, is_sky) = trace(room, position, (a * x + b * y) * out + normal * up);
        if is_sky { depth } else { distance.min(depth) }
    };
    let occlusion = 1.0 - (0..48).map(length).sum::<f64>() / (48.0 * depth);
    1.0 - (f64::from(dirt.scale) * occlusion.max(0.0).powf(dirt.gain.into())).min(1.0)
}

/// The middle of each square, of so many to a luxel's side.
pub fn squares(face: &Rectangle, count: usize) -> impl Iterator<Item = Sample> {
    let [across, down] = face.cells().map(|cells| cells * count);
    let at = move |step: usize| (step as f64 + 0.5) / count as f64;
    (0..across * down).map(move |it| Sample::on(face, at(it % across), at(it / across)))
}

/// What a small square gives a sample for each unit of its radiance.
pub fn transfer(room: &[Rectangle], from: Sample, area: f64, to: Sample) -> f64 {
    let (way, distance) = (from.position - to.position).normalize_and_length();
    let (leaving, arriving) = (-way.dot(from.normal), way.dot(to.normal));
    let is_seen = leaving > 0.0 && arriving > 0.0 && trace(room, to.position, way).0 > distance;
    if is_seen { area * leaving * arriving / (distance * distance + area / PI) } else { 0.0 }
}

/// The squares between luxels, and all the light that falls on each before the last of some bounces.
pub fn radiosity(
    room: &[Rectangle],
    lights: &[Light],
    reflectance: DVec3,
    passes: usize,
) -> Vec<(Sample, DVec3)> {
    let squares: Vec<_> = lit_faces(room).flat_map(|face| squares(face, 1)).collect();
    let first: Vec<_> = squares.iter().map(|&it| (it, direct(room, lights, it))).collect();
    (1..passes).fold(first.clone(), |last, _| {
        first.iter().map(|&(it, own)| (it, own + bounced(room, &last, reflectance, it))).collect()
    })
}

pub fn bounced(
    room: &[Rectangle],
    all: &[(Sample, DVec3)],
    reflectance: DVec3,
    to: Sample,
) -> DVec3 {
    let each = all.iter().map(|&(from, light)| light * transfer(room, from, LUXEL * LUXEL, to));
    each.sum::<DVec3>() * reflectance
}
