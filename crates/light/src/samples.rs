//! Where a surface is sampled. A lightmap is a rectangle, so many of its samples fall off its
//! surface or into a wall. One that is over a neighbour in the same plane or curve, with nothing
//! between, is taken there, so that no seam shows. Any other moves to the nearest exposed point, so
//! that no light comes through a wall, and no darkness out of one.

use drova_geom::{Bounds, BoxTree, DVec3, Plane, edges};
use fearless_simd::{Level, dispatch, f32x16, mask32x16, prelude::*};
use glam::{Vec3, Vec4};
use rayon::prelude::*;
use smallvec::SmallVec;

use crate::lanes::{Extent, Lanes, Mask, Points, Wide, bits, equation, from_bits};
use crate::occluders::{Occluders, Quad, Receiver, edge};
use crate::outline::{Outline, edge_planes, inset, simplified};
use crate::smoothing::{Normals, are_smoothed};
use crate::tolerance::{ON_EDGE, PARALLEL, SAMPLE_INSET, SAMPLE_LIFT};
use crate::{Material, Sampling, Surface};

/// Luxels. A sample this far from all that is exposed has no effect on how that looks.
const BURIED: f32 = 2.0;

/// Sixteen samples.
#[derive(Clone, Copy, Default)]
pub(crate) struct Packet {
    pub position: Points,
    pub normal: Points,
    /// Those that had to be moved to an edge.
    pub moved: Mask,
}

pub(crate) struct Sampler<'a> {
    surfaces: &'a [Surface],
    occluders: &'a Occluders<'a>,
    shapes: Vec<Shape>,
    surroundings: Vec<Surroundings>,
}

/// What can be sampled of a surface.
struct Shape {
    plane: Vec4,
    exposed: SmallVec<[Outline; 1]>,
    /// The planes along the edges of each exposed part, moved in a little and facing outwards.
    parts: SmallVec<[SmallVec<[Vec4; 4]>; 1]>,
    /// The start and the run of each edge that a sample may be moved to.
    rim: SmallVec<[[Vec3; 2]; 4]>,
}

/// What is round a surface, as far as its samples reach.
struct Surroundings {
    frame: [Vec3; 3],
    normals: Normals,
    /// The surfaces that continue it.
    neighbours: Vec<u32>,
    /// The quads that may stand between it and them.
    walls: Vec<u32>,
}

impl<'a> Sampler<'a> {
    /// A surface that is out of focus is sampled as if it had no neighbours.
    pub fn new(
        surfaces: &'a [Surface],
        in_focus: &[bool],
        sampling: Sampling,
        occluders: &'a Occluders<'a>,
    ) -> Self {
        let indexed = if in_focus.contains(&true) { surfaces } else { &[] };
        let boxes = indexed.iter().map(|surface| Bounds::around(surface.outline.iter().copied()));
        let (index, shapes) = rayon::join(
            || BoxTree::new(boxes),
            || surfaces.par_iter().map(|it| Shape::new(it, sampling.moved_inset)).collect(),
        );
        let survey = |scratch: &mut _, at: usize| match in_focus[at] {
            true => Surroundings::new(at, surfaces, sampling.footprint, &index, occluders, scratch),
            false => Surroundings::alone(&surfaces[at]),
        };
        let all = (0..surfaces.len()).into_par_iter();
        Self {
            surfaces,
            occluders,
            shapes,
            surroundings: all.map_init(<_>::default, survey).collect(),
        }
    }

    pub fn neighbours(&self, surface: usize) -> impl Iterator<Item = usize> {
        self.surroundings[surface].neighbours.iter().map(|&other| other as usize)
    }

    pub fn exposed(&self, surface: usize) -> &[Outline] {
        &self.shapes[surface].exposed
    }

    pub fn is_flat(&self, surface: usize) -> bool {
        self.surroundings[surface].normals.are_flat()
    }

    /// Adds a packet for each of some sets of luxel coordinates, and gives the box round them.
    pub fn place(
        &self,
        surface: usize,
        coordinates: impl Iterator<Item = [Lanes; 2]>,
        packets: &mut Vec<Packet>,
    ) -> Extent {
        let first = packets.len();
        packets.extend(coordinates.map(|at| self.packet(surface, &at)));
        extent_of(self.occluders.instructions, &packets[first..])
    }

    fn packet(&self, surface: usize, coordinates: &[Lanes; 2]) -> Packet {
        dispatch!(self.occluders.instructions, simd => self.packet_with(simd, surface, coordinates))
    }

    #[inline(always)]
    fn packet_with<S: Simd>(&self, simd: S, surface: usize, [s, t]: &[Lanes; 2]) -> Packet {
        let (shape, around) = (&self.shapes[surface], &self.surroundings[surface]);
        let ([first, across, down], lift) = (around.frame, shape.lift(simd));
        let wanted = Wide::splat(simd, first)
            + Wide::scaled(across, s.load(simd))
            + Wide::scaled(down, t.load(simd));
        let (mut position, is_inside) = (wanted, shape.holds(simd, wanted));
        if shape.parts.is_empty() {
            position = Wide::splat(simd, self.surfaces[surface].fallback().as_vec3());
            let normal = Wide::splat(simd, shape.plane.truncate());
            return Packet { position: position.store(), normal: normal.store(), moved: Mask::MAX };
        } else if is_inside.any_false() {
            position.replace(!is_inside, shape.nearest(simd, wanted));
        }
        let mut normal = around.normals.at(simd, position);
        let astray = (position - wanted).dot(position - wanted);
        position = position + lift;

        let (mut outside, mut is_checked) = (bits(!is_inside), false);
        let mut unplaced = outside;
        for &other in &around.neighbours {
            if outside == 0 {
                break;
            }
            let host = &self.shapes[other as usize];
            let below = wanted - Wide::scaled(host.plane.truncate(), wanted.height(host.plane));
            let over = bits(host.holds(simd, below));
            if over & outside != 0 && !std::mem::replace(&mut is_checked, true) {
                for &wall in &around.walls {
                    let wall = &self.occluders.quads[wall as usize];
                    outside &= !crosses(wall, position, wanted + lift);
                }
            }
            let moved = from_bits(simd, over & outside);
            position.replace(moved, below + host.lift(simd));
            if over & outside != 0 && !around.normals.are_flat() {
                normal.replace(moved, self.surroundings[other as usize].normals.at(simd, below));
            }
            unplaced &= !(over & outside);
            outside &= !over;
        }
        if let Some(place) = self.surfaces[surface].buried_at {
            let reach = BURIED * across.length().max(down.length());
            let is_deep = astray.simd_gt(reach * reach) & from_bits(simd, unplaced);
            position.replace(is_deep, Wide::splat(simd, place.as_vec3()));
        }
        Packet { position: position.store(), normal: normal.store(), moved: unplaced }
    }
}

fn extent_of(instructions: Level, packets: &[Packet]) -> Extent {
    dispatch!(instructions, simd => {
        let mut low = packets[0].position.load(simd);
        let mut high = low;
        for packet in &packets[1..] {
            low = low.min(packet.position.load(simd));
            high = high.max(packet.position.load(simd));
        }
        Extent::between(low.least(), high.greatest())
    })
}

/// The lanes whose segments pass through a quad.
#[inline(always)]
fn crosses<S: Simd>(quad: &Quad, from: Wide<S>, to: Wide<S>) -> Mask {
    let (start, end) = (from.height(quad.plane), to.height(quad.plane));
    let mut crosses = (start * end).simd_lt(0.0);
    if crosses.any_true() {
        let crossing = from + (to - from) * (start / (start - end));
        for side in 0..4 {
            crosses &= crossing.height(edge(&quad.edges, side)).simd_le(0.0);
        }
    }
    bits(crosses)
}

impl Shape {
    fn new(surface: &Surface, moved_inset: f64) -> Self {
        let exposed = surface.exposed.iter().map(|part| simplified(part));
        let exposed: SmallVec<[_; 1]> = exposed.filter(|part: &Outline| !part.is_empty()).collect();
        let [_, across, down] = surface.frame();
        let margin = moved_inset * across.length().min(down.length());
        let (mut parts, mut rim) = (SmallVec::new(), SmallVec::new());
        for outline in &exposed {
            let inner = inset(outline, SAMPLE_INSET);
            parts.push(edge_planes(&inner).map(equation).collect());
            let inner = if margin > SAMPLE_INSET { inset(outline, margin) } else { inner };
            rim.extend(edges(&inner).map(|(from, to)| [from, to - from].map(DVec3::as_vec3)));
        }
        let plane = equation(Plane::through(surface.outline[0], surface.normal));
        Self { plane, exposed, parts, rim }
    }

    #[inline(always)]
    fn lift<S: Simd>(&self, simd: S) -> Wide<S> {
        Wide::splat(simd, self.plane.truncate() * SAMPLE_LIFT as f32)
    }

    #[inline(always)]
    fn holds<S: Simd>(&self, simd: S, points: Wide<S>) -> mask32x16<S> {
        let mut least = f32x16::splat(simd, f32::INFINITY);
        for part in &self.parts {
            let mut outside = f32x16::splat(simd, f32::NEG_INFINITY);
            for &edge in part {
                outside = outside.max(points.height(edge));
            }
            least = least.min(outside);
        }
        least.simd_le(0.0)
    }

    /// The nearest point on an edge.
    #[inline(always)]
    fn nearest<S: Simd>(&self, simd: S, points: Wide<S>) -> Wide<S> {
        let (mut nearest, mut least) = (points, f32x16::splat(simd, f32::INFINITY));
        for &[start, run] in &self.rim {
            let start = Wide::splat(simd, start);
            let share = (points - start).along(run / run.length_squared());
            let foot = start + Wide::scaled(run, share.max(0.0).min(1.0));
            let distance = (points - foot).dot(points - foot);
            nearest.replace(distance.simd_lt(least), foot);
            least = least.min(distance);
        }
        nearest
    }
}

impl Surroundings {
    fn alone(surface: &Surface) -> Self {
        let (frame, normals) =
            (surface.frame().map(DVec3::as_vec3), Normals::new(surface, [].into_iter()));
        Self { frame, normals, neighbours: Vec::new(), walls: Vec::new() }
    }

    fn new(
        number: usize,
        surfaces: &[Surface],
        footprint: f32,
        index: &BoxTree<DVec3>,
        occluders: &Occluders<'_>,
        [pending, quads]: &mut [Vec<u32>; 2],
    ) -> Self {
        let surface = &surfaces[number];
        let frame @ [first, across, down] = surface.frame();
        let margin = f64::from(footprint) / 2.0;
        let [right, bottom] = surface.lattice.size.map(|luxels| (luxels - 1) as f64 + margin);
        let corners = [(-margin, -margin), (right, -margin), (-margin, bottom), (right, bottom)];
        let corners = corners.map(|(s, t)| first + across * s + down * t);
        let reach = Bounds::around(corners);

        let plane = Plane::through(surface.outline[0], surface.normal);
        let continues = |&other: &usize| {
            let other = &surfaces[other];
            let is_coplanar = || {
                other.normal.dot(surface.normal) > PARALLEL
                    && other.outline.iter().all(|&corner| plane.height(corner).abs() < ON_EDGE)
            };
            other.model == surface.model
                && other.shading.is_two_sided == surface.shading.is_two_sided
                && (is_coplanar() || are_smoothed(surface, other))
        };
        let near = index.touching(reach.grown(ON_EDGE)).filter(|&other| other != number);
        let neighbours: Vec<_> = near.filter(continues).map(|other| other as u32).collect();
        let normals =
            Normals::new(surface, neighbours.iter().map(|&other| &surfaces[other as usize]));

        let lifted = Bounds::around(corners.map(|corner| corner + surface.normal * SAMPLE_LIFT));
        occluders.near(Extent::of(lifted), pending, quads);
        let bend = surface
            .shading
            .smoothing
            .filter(|_| !normals.are_flat())
            .map_or(PARALLEL, |it| it.cosine);
        let receiver = Receiver { model: surface.model, channels: surface.shading.channels };
        let is_wall = |&quad: &u32| {
            let quad = &occluders.quads[quad as usize];
            quad.plane.truncate().as_dvec3().dot(surface.normal) < bend
                && !quad.is_thin
                && quad.shades(receiver)
                && matches!(occluders.material(quad), Material::Opaque | Material::Sky)
        };
        let walls = quads.iter().copied().filter(is_wall).collect();
        Self { frame: frame.map(DVec3::as_vec3), normals, neighbours, walls }
    }
}
