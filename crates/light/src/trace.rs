//! Shadows. Each quad in the shaft between some samples and a light casts a shadow volume of five
//! planes, which is tested against all the samples' box, and only then against their packets.

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::{Vec3, Vec4};

use crate::Material;
use crate::bvh::Shaft;
use crate::lanes::{Extent, LANES, Lanes, Mask, bits, each_lane, height};
use crate::occluders::{Occluders, Quad, Receiver, edge};
use crate::samples::Packet;

/// The rays from up to [`LANES`] packets to one light.
pub(crate) struct Rays<'a> {
    pub from: &'a [Packet],
    /// The box round them.
    pub extent: Extent,
    /// A point, or with a `w` of zero the direction of a sun.
    pub to: Vec4,
    pub receiver: Receiver,
}

/// Which of a packet's rays arrive.
#[derive(Clone, Copy)]
pub(crate) struct Sight {
    pub open: Mask,
    /// Those that pass through glass, and the colour that it gives them.
    pub tinted: Mask,
    pub tint: Vec3,
}

impl Sight {
    /// What reaches one sample of a colour, if the light is in sight of it.
    #[inline]
    pub fn filtered(&self, lane: usize, colour: Vec3) -> Vec3 {
        if self.tinted >> lane & 1 == 0 { colour } else { colour * self.tint }
    }

    pub fn new(open: Mask) -> Self {
        Self { open, tinted: 0, tint: Vec3::ONE }
    }
}

/// One thread's memory for tracing.
pub(crate) struct Tracer<'a> {
    pub occluders: &'a Occluders<'a>,
    pending: Vec<u32>,
    /// How far each ray to a sun goes before it meets the sky.
    to_sky: [Lanes; LANES],
}

/// The space that a quad hides from a light.
struct ShadowVolume {
    /// The quad's plane, facing away from the light.
    cap: Vec4,
    /// Stored as a quad's edges are.
    sides: [Vec4; 4],
    /// How far behind the cap the light is or, for a sun, how far each unit of a ray takes it.
    light_depth: f32,
}

impl<'a> Tracer<'a> {
    pub fn new(occluders: &'a Occluders<'a>) -> Self {
        Self { occluders, pending: Vec::new(), to_sky: [Lanes::default(); LANES] }
    }

    /// Closes the rays that are stopped, and says whether any is left. `blocker` is a quad to try
    /// first, and becomes the one that stopped the last ray. It changes only the time taken.
    pub fn trace(&mut self, rays: &Rays<'_>, sights: &mut [Sight], blocker: &mut u32) -> bool {
        dispatch!(self.occluders.instructions, simd => self.trace_with(simd, rays, sights, blocker))
    }

    #[inline(always)]
    pub fn trace_with<S: Simd>(
        &mut self,
        simd: S,
        rays: &Rays<'_>,
        sights: &mut [Sight],
        blocker: &mut u32,
    ) -> bool {
        let is_sun = rays.to.w == 0.0;
        let [shortest, longest] =
            if is_sun { self.find_sky(simd, rays, sights) } else { [f32::INFINITY; 2] };
        if shortest > longest {
            return false;
        }
        let occluders = self.occluders;
        let (mut search, mut shaft) = (occluders.all.search(&mut self.pending), None);
        let mut next = Some(*blocker).filter(|&id| (id as usize) < occluders.quads.len());
        loop {
            let id = match next.take() {
                Some(id) => id,
                None => {
                    let shaft =
                        shaft.get_or_insert_with(|| Shaft::new(rays.extent, rays.to, longest));
                    let Some(id) = search.next(simd, shaft) else { return true };
                    id
                }
            };
            let quad = &occluders.quads[id as usize];
            let volume = ShadowVolume::new(quad, rays.to);
            let Some(holds_all) = volume.holds(rays.extent, shortest) else { continue };
            let material = occluders.material(quad);
            if !quad.shades(rays.receiver) || is_sun && matches!(material, Material::Sky) {
                continue;
            }
            let is_opaque = matches!(material, Material::Opaque | Material::Sky);
            let mut any_open = 0;
            if !(is_opaque && holds_all) {
                for (at, (packet, sight)) in rays.from.iter().zip(&mut *sights).enumerate() {
                    if sight.open == 0 {
                        continue;
                    }
                    let (mut inside, depth) = volume.test(simd, packet);
                    if is_sun {
                        let to_sky = self.to_sky[at % LANES].load(simd);
                        inside &= bits(depth.simd_lt(to_sky * volume.light_depth));
                    }
                    if is_opaque {
                        sight.open &= !inside;
                    } else if inside != 0 {
                        volume.filter(occluders, material, rays.to, packet, inside, sight);
                    }
                    any_open |= sight.open;
                }
            }
            if any_open == 0 {
                *blocker = if is_opaque { id } else { *blocker };
                return false;
            }
        }
    }

    /// Closes the rays that meet no sky, and gives the shortest and the longest of the others.
    #[inline(always)]
    fn find_sky<S: Simd>(&mut self, simd: S, rays: &Rays<'_>, sights: &mut [Sight]) -> [f32; 2] {
        let never = f32x16::splat(simd, f32::INFINITY);
        let to_sky = &mut self.to_sky[..rays.from.len()];
        to_sky.fill(Lanes::store(never));
        let shaft = Shaft::new(rays.extent, rays.to, self.occluders.diameter);
        let mut search = self.occluders.sky.search(&mut self.pending);
        while let Some(id) = search.next(simd, &shaft) {
            let volume = ShadowVolume::new(&self.occluders.quads[id as usize], rays.to);
            if volume.holds(rays.extent, 0.0).is_none() {
                continue;
            }
            for (packet, nearest) in rays.from.iter().zip(&mut *to_sky) {
                let (inside, depth) = volume.test(simd, packet);
                let distance = depth * volume.light_depth.recip();
                let distance = crate::lanes::from_bits(simd, inside).select(distance, never);
                *nearest = Lanes::store(nearest.load(simd).min(distance));
            }
        }
        let (mut shortest, mut longest) = (never, f32x16::splat(simd, 0.0));
        for (sight, distance) in sights.iter_mut().zip(to_sky) {
            let distance = distance.load(simd);
            let is_met = distance.simd_lt(never);
            sight.open &= bits(is_met);
            shortest = shortest.min(distance);
            longest = is_met.select(longest.max(distance), longest);
        }
        [shortest.reduce_min(), longest.reduce_max()]
    }
}

impl ShadowVolume {
    #[inline(always)]
    fn new(quad: &Quad, light: Vec4) -> Self {
        let above = height(quad.plane, light);
        let (cap, light_depth) = (quad.plane * -above.signum(), above.abs());
        let [x, y, z, w] = quad.edges;
        let outside = x * light.x + y * light.y + z * light.z + w * light.w;
        let side = |factors: Vec4, cap: f32| factors * light_depth + outside * cap;
        let sides = [side(x, cap.x), side(y, cap.y), side(z, cap.z), side(w, cap.w)];
        Self { cap, sides, light_depth }
    }

    /// `None` if a box is clear of it, or else whether rays of this length from all of the box
    /// meet the quad.
    #[inline(always)]
    fn holds(&self, extent @ Extent { centre, half }: Extent, length: f32) -> Option<bool> {
        let [x, y, z, w] = self.sides;
        let middle = x * centre.x + y * centre.y + z * centre.z + w;
        let reach = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z;
        let [least, most] = extent.heights(self.cap);
        let is_clear = middle.cmpgt(reach).any() | (most <= 0.0) | (self.light_depth == 0.0);
        let is_within = middle.cmplt(-reach).all() & (least > 0.0);
        (!is_clear).then_some(is_within & (most < length * self.light_depth))
    }

    /// The samples that are in it, and how far past the cap each is.
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, packet: &Packet) -> (Mask, f32x16<S>) {
        let points = packet.position.load(simd);
        let depth = points.height(self.cap);
        let mut outside = points.height(edge(&self.sides, 0));
        for side in 1..4 {
            outside = outside.max(points.height(edge(&self.sides, side)));
        }
        (bits(outside.simd_le(0.0) & depth.simd_gt(0.0)), depth)
    }

    /// Looks up the texel that each of some rays meets.
    #[inline(never)]
    fn filter(
        &self,
        occluders: &Occluders<'_>,
        material: &Material,
        light: Vec4,
        packet: &Packet,
        inside: Mask,
        sight: &mut Sight,
    ) {
        let texel = |mapping, lane| {
            let from = packet.position.get(lane).extend(1.0);
            let crossing = from * self.light_depth + light * height(self.cap, from);
            occluders.texel(mapping, crossing.truncate() / crossing.w)
        };
        match material {
            Material::Fence(mapping) => {
                let stopped =
                    each_lane(inside & sight.open).filter(|&it| texel(mapping, it).is_some());
                sight.open = stopped.fold(sight.open, |open, lane| open & !(1 << lane));
            }
            Material::Glass(mapping, opacity) => {
                let sum: Vec3 =
                    each_lane(inside).map(|it| texel(mapping, it).unwrap_or(Vec3::ONE)).sum();
                sight.tint = Vec3::ONE.lerp(sum / inside.count_ones() as f32, *opacity);
                sight.tinted |= inside;
            }
            Material::Filter(tint) => (sight.tint, sight.tinted) = (*tint, sight.tinted | inside),
            Material::Opaque | Material::Sky => {}
        }
    }
}
