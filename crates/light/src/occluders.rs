//! What stops light, cut into quads and indexed by place.

use drova_geom::{Bounds, DVec3, Plane, Vec3, area_vector};
use fearless_simd::{Level, dispatch};
use glam::Vec4;
use rayon::prelude::*;

use crate::Scene;
use crate::bvh::{Bvh, Item};
use crate::lanes::{Extent, equation, height};
use crate::outline::{edge_planes, simplified};
use crate::tolerance::OCCLUDER_OVERLAP;

/// A convex polygon that stops light from both sides.
#[derive(Clone, Debug, PartialEq)]
pub struct Occluder {
    /// Its corners, clockwise from its open side.
    pub outline: Vec<DVec3>,
    /// What it does to a ray.
    pub material: Material,
    /// Whether it has open space behind it too, so that a surface's light runs on past it.
    pub is_thin: bool,
    /// It stops the rays that share one of these bits.
    pub channels: u32,
    /// With a model's number, it shades no other.
    pub only_shades: Option<u32>,
}

/// What an occluder does to a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Material {
    /// Stops it.
    Opaque,
    /// Stops it, and gives it sunlight.
    Sky,
    /// Stops it, except at the holes in a texture.
    Fence(Mapping),
    /// Tints it by a texture, with an opacity from 0 to 1.
    Glass(Mapping, f32),
    /// Leaves this share of its red, green and blue.
    Filter(Vec3),
}

/// How a texture lies on an occluder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    /// Its place among the scene's.
    pub texture: usize,
    /// The texel across and down, as factors of x, y and z and a constant.
    pub axes: [[f32; 4]; 2],
}

/// A picture that repeats.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// Its width and its height, from 1 up.
    pub size: [u32; 2],
    /// Row by row, as `0xAARRGGBB`. An alpha of zero is a hole.
    pub texels: Vec<u32>,
}

/// Part of an occluder, with four edges. A triangle has one twice.
#[derive(Clone, Copy)]
pub(crate) struct Quad {
    /// It faces the open side.
    pub plane: Vec4,
    /// The factors of x, of y, of z and of 1 in the planes of its edges, which face outwards.
    pub edges: [Vec4; 4],
    pub occluder: u32,
    pub is_thin: bool,
    channels: u32,
    only_shades: Option<u32>,
}

/// Who a ray is for, which decides what stops it.
#[derive(Clone, Copy)]
pub(crate) struct Receiver {
    pub model: u32,
    pub channels: u32,
}

impl Quad {
    #[inline(always)]
    pub fn shades(&self, receiver: Receiver) -> bool {
        self.channels & receiver.channels != 0
            && self.only_shades.is_none_or(|model| model == receiver.model)
    }
}

/// One of four planes that are stored by their factors.
#[inline(always)]
pub(crate) fn edge([x, y, z, w]: &[Vec4; 4], edge: usize) -> Vec4 {
    Vec4::new(x[edge], y[edge], z[edge], w[edge])
}

pub(crate) struct Occluders<'a> {
    pub quads: Vec<Quad>,
    pub all: Bvh,
    pub sky: Bvh,
    /// No ray within the scene is longer.
    pub diameter: f32,
    pub instructions: Level,
    /// Those of the occluders, kept apart as they are read for each quad that a ray meets.
    materials: Vec<Material>,
    textures: &'a [Texture],
}

impl<'a> Occluders<'a> {
    pub fn new(scene: &'a Scene<'_>, instructions: Level) -> Self {
        let cut = scene.occluders.par_iter().enumerate().flat_map_iter(quads);
        let (quads, boxes): (Vec<_>, Vec<_>) = cut.unzip();
        let materials: Vec<_> = scene.occluders.iter().map(|each| each.material).collect();
        let items = (0..).zip(&quads).zip(&boxes);
        let items = items.map(|((id, quad), &bounds)| Item { bounds, plane: quad.plane, id });
        let is_sky = |item: &Item| {
            matches!(materials[quads[item.id as usize].occluder as usize], Material::Sky)
        };
        let sky = Bvh::new(items.clone().filter(is_sky).collect());
        let all = Bvh::new(items.collect());
        let corners = scene.surfaces.iter().flat_map(|surface| &surface.outline).copied();
        let bounds = boxes.into_iter().fold(Bounds::around(corners), Bounds::union);
        let diameter = bounds.min.distance(bounds.max) as f32;
        Self { quads, all, sky, diameter, instructions, materials, textures: &scene.textures }
    }

    #[inline(always)]
    pub fn material(&self, quad: &Quad) -> &Material {
        &self.materials[quad.occluder as usize]
    }

    /// Makes `found` the quads whose boxes touch a region. `pending` is scratch memory.
    pub fn near(&self, region: Extent, pending: &mut Vec<u32>, found: &mut Vec<u32>) {
        found.clear();
        let mut search = self.all.search(pending);
        dispatch!(self.instructions, simd => {
            while let Some(id) = search.next(simd, &region) {
                found.push(id);
            }
        });
    }

    /// The colour at a point of an occluder, from 0 to 1, unless there is a hole.
    #[inline]
    pub fn texel(&self, mapping: &Mapping, point: Vec3) -> Option<Vec3> {
        let Texture { size, texels } = &self.textures[mapping.texture];
        let place = |axis: usize| {
            let texel = height(mapping.axes[axis].into(), point.extend(1.0)).floor() as i32;
            texel.rem_euclid(size[axis] as i32) as usize
        };
        let [alpha, colour @ ..] = texels[place(1) * size[0] as usize + place(0)].to_be_bytes();
        (alpha != 0).then(|| Vec3::from(colour.map(f32::from)) / 255.0)
    }
}

fn quads((number, occluder): (usize, &Occluder)) -> impl Iterator<Item = (Quad, Bounds<DVec3>)> {
    let outline = simplified(&occluder.outline);
    let normal = -area_vector(&outline).normalize_or_zero();
    (1..outline.len().max(2) - 1).step_by(2).map(move |first| {
        let fan = [0, first, first + 1, first + 2].map(|at| outline[at % outline.len()]);
        let corners = &fan[..if first + 2 < outline.len() { 4 } else { 3 }];
        let mut edges = [Vec4::ZERO; 4];
        for (at, edge) in edge_planes(corners).enumerate() {
            let factors = equation(Plane { offset: edge.offset + OCCLUDER_OVERLAP, ..edge });
            (0..4).for_each(|factor| edges[factor].as_mut()[at..].fill(factors[factor]));
        }
        let Occluder { is_thin, channels, only_shades, .. } = *occluder;
        let plane = equation(Plane::through(corners[0], normal));
        let quad = Quad { plane, edges, occluder: number as u32, is_thin, channels, only_shades };
        (quad, Bounds::around(fan).grown(2.0 * OCCLUDER_OVERLAP))
    })
}
