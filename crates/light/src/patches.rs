//! The rectangles that a surface is cut into for bounced light.

use drova_geom::{Bounds, DVec2, DVec3, Plane, Side};
use fixedbitset::FixedBitSet;
use glam::{Vec2, Vec3};

use crate::emitters::Gatherer;
use crate::grid::Grid;
use crate::lanes::{Extent, LANES, Lanes};
use crate::outline::{Outline, area, behind};
use crate::samples::Packet;
use crate::tolerance::LEAST_AREA;
use crate::{AreaLight, Job};

/// A patch spans at least this many luxels, however large those are.
const LEAST_LUXELS: f64 = 0.25;

/// Part of a surface, which gathers light at sixteen samples and gives it off from its middle.
pub(crate) struct Patch {
    pub surface: usize,
    /// Its corners, in the coordinates of the luxels.
    low: Vec2,
    high: Vec2,
    pub packet: Packet,
    pub extent: Extent,
    /// With the power that it has for each unit of light that it gets.
    pub emitter: Option<AreaLight>,
    /// Its light before the last bounce, once that is known.
    pub brightness: f32,
}

/// The patches of a surface. It has at least one.
pub(crate) fn of(Job { scene, sampler, quality, .. }: Job<'_>, number: usize) -> Vec<Patch> {
    let surface = &scene.surfaces[number];
    let (lattice, [_, across, down]) = (&surface.lattice, surface.frame());
    let span =
        |corners: &[DVec3]| Bounds::around(corners.iter().map(|&at| lattice.coordinates(at)));
    let whole = span(&surface.outline);
    let widest = (scene.bounce.patch_size * quality.patch_scale
        / DVec2::new(across.length(), down.length()))
    .max(DVec2::splat(LEAST_LUXELS));
    let counts = ((whole.max - whole.min) / widest).ceil().max(DVec2::ONE);
    let size = (whole.max - whole.min) / counts;

    let mut packets = Vec::new();
    let mut patch = |Bounds { min, max }: Bounds<DVec2>, emitter| {
        let (low, high) = (min.as_vec2(), max.as_vec2());
        let coordinates =
            [0, 1].map(|axis| Lanes::from_fn(|lane| Grid::packet(low, high).point(lane)[axis]));
        let extent = sampler.place(number, [coordinates].into_iter(), &mut packets);
        Patch {
            surface: number,
            low,
            high,
            packet: packets.remove(0),
            extent,
            emitter,
            brightness: 0.0,
        }
    };
    let mut patches = Vec::new();
    for (row, column) in
        (0..counts.y as u32).flat_map(|row| (0..counts.x as u32).map(move |column| (row, column)))
    {
        let low = whole.min + size * DVec2::new(column.into(), row.into());
        let sides = [0, 1].map(|axis| {
            let (normal, first) = (lattice.axes[axis].truncate(), low[axis] - lattice.axes[axis].w);
            [
                Plane { normal, offset: first }.facing(Side::Back),
                Plane { normal, offset: first + size[axis] },
            ]
        });
        let (mut bounds, mut total, mut largest) = (Bounds::empty(), 0.0, (0.0, Outline::new()));
        for part in sampler.exposed(number) {
            let part = behind(part, sides.into_iter().flatten());
            let area = area(&part);
            if area > LEAST_AREA {
                (bounds, total) = (bounds.union(span(&part)), total + area);
                largest = if area > largest.0 { (area, part) } else { largest };
            }
        }
        patches.extend((total > 0.0).then(|| {
            let radiance = surface.shading.reflectance * (total / largest.0) as f32;
            patch(bounds, Some(AreaLight::new(&largest.1, surface.normal, radiance, 0, 0)))
        }));
    }
    if patches.is_empty() {
        patches.push(patch(whole, None));
    }
    patches
}

impl Patch {
    pub fn gatherer<'a>(&'a self, job: Job<'_>, seen: &'a FixedBitSet) -> Gatherer<'a> {
        Gatherer::new(job, self.surface, &self.packet, self.extent, seen)
    }

    /// The mean over it of a value that each luxel of its surface has.
    pub fn mean(&self, [width, height]: [usize; 2], value: impl Fn(usize) -> Vec3) -> Vec3 {
        let overlaps = |axis: usize, count: usize| {
            let (low, high) = (self.low[axis], self.high[axis]);
            let luxels = (low + 0.5) as usize..count.min((high + 1.5) as usize);
            luxels.map(move |at| {
                (at, (high.min(at as f32 + 0.5) - low.max(at as f32 - 0.5)).max(f32::EPSILON))
            })
        };
        let (mut sum, mut weight) = (Vec3::ZERO, f32::MIN_POSITIVE);
        for (y, down) in overlaps(1, height) {
            for (x, across) in overlaps(0, width) {
                (sum, weight) =
                    (sum + value(y * width + x) * (across * down), weight + across * down);
            }
        }
        sum / weight
    }

    /// The square of how many luxels a place is outside it.
    pub fn distance_to(&self, at: Vec2) -> f32 {
        at.distance_squared(at.max(self.low).min(self.high))
    }

    /// The value at a place, from one for each of its samples.
    pub fn interpolate(&self, values: &[Vec3; LANES], at: Vec2) -> Vec3 {
        Grid::packet(self.low, self.high).interpolate(values, at).max(Vec3::ZERO)
    }
}
