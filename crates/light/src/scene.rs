//! What there is to light.

use drova_geom::{DVec2, DVec3, DVec4, Vec3, centre};
use fixedbitset::FixedBitSet;
use glam::Vec2;

use crate::grid::Grid;
use crate::lanes::LANES;
use crate::{AreaLight, Light, Occluder, SAMPLE_LIFT, Spread, Texture, Tone};

/// All that a bake needs.
#[derive(Clone)]
pub struct Scene<'a> {
    /// What takes light.
    pub surfaces: Vec<Surface>,
    /// Points in the open to find the light at, in groups that lie close together.
    pub probes: Vec<Vec<DVec3>>,
    /// What stops it.
    pub occluders: Vec<Occluder>,
    /// Those that the occluders name.
    pub textures: Vec<Texture>,
    /// Point lights and suns.
    pub lights: Vec<Light>,
    /// Small parts of faces that glow.
    pub area_lights: Vec<AreaLight>,
    /// How their light spreads.
    pub area_spread: Spread,
    /// How many owners the lights of both kinds have.
    pub owners: usize,
    /// Ambient occlusion, if there is any.
    pub dirt: Option<Dirt>,
    /// What surfaces do with the light that they get.
    pub bounce: Bounce,
    /// How samples become luxels.
    pub sampling: Sampling,
    /// How light becomes the levels of a lightmap.
    pub tone: Tone,
    /// What cannot light what.
    pub visibility: Visibility<'a>,
}

/// A convex polygon with a lightmap.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// Its corners, in either order.
    pub outline: Vec<DVec3>,
    /// The way that it faces.
    pub normal: DVec3,
    /// The convex parts of it that have open air before them. Only those are sampled.
    pub exposed: Vec<Vec<DVec3>>,
    /// For one that may yet move out of its wall, as a lift does: where to sample what is buried.
    pub buried_at: Option<DVec3>,
    /// Where its luxels are.
    pub lattice: Lattice,
    /// The body that it is part of. Light is continuous only within one.
    pub model: u32,
    /// The cells of [`Visibility`] that it borders.
    pub cells: Vec<usize>,
    /// Whether any sky may be in sight of it.
    pub sees_sky: bool,
    /// What it does with the light.
    pub shading: Shading,
}

/// How a surface takes light and gives it back.
#[derive(Clone, Debug, PartialEq)]
pub struct Shading {
    /// With none, it is shaded flat.
    pub smoothing: Option<Smoothing>,
    /// Whether light from behind counts too.
    pub is_two_sided: bool,
    /// Whether dirt darkens it.
    pub takes_dirt: bool,
    /// A light must share one of these bits. Area lights and bounced light have only the lowest.
    pub channels: u32,
    /// For some styles, light of its own, which does not bounce.
    pub glow: Vec<(u8, Vec3)>,
    /// For some styles, the least light that it has.
    pub minlight: Vec<(u8, Vec3)>,
    /// The most that it has, before the tone curve.
    pub maxlight: f32,
    /// The light that a square unit of it gives off for each unit that it gets.
    pub reflectance: Vec3,
}

/// The luxels of a surface, which are at whole coordinates from zero up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    /// Each coordinate, as factors of x, y and z and a constant.
    pub axes: [DVec4; 2],
    /// How many luxels there are across and down.
    pub size: [usize; 2],
}

/// How samples become luxels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    /// Over how many luxels each way the samples of one are spread, from 1 up. More blurs.
    pub footprint: f32,
    /// What a sample counts for if it had to be moved to the edge of its surface, above 0 and up to 1.
    pub moved_weight: f32,
    /// How far inside that edge it is put, in luxels.
    pub moved_inset: f64,
}

/// Which neighbours a surface is shaded as one curve with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smoothing {
    /// The cosine of the widest angle between their normals.
    pub cosine: f64,
    /// They must have the same.
    pub group: i32,
    /// Whether its middle keeps its own normal, and each neighbour counts alike. If not, the normals
    /// at its corners decide all, and a larger surface turns them more.
    pub is_flat_in_middle: bool,
}

/// Ambient occlusion: light is less where other faces are near.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dirt {
    /// Faces further away than this do not count.
    pub depth: f32,
    /// The degrees from the normal within which they count.
    pub angle: f64,
    /// The power to which occlusion is raised.
    pub gain: f32,
    /// What it is then multiplied by.
    pub scale: f32,
    /// Whether it darkens a surface's least light too.
    pub darkens_minlight: bool,
}

/// Light that surfaces pass on to each other.
#[derive(Clone, Copy, Debug)]
pub struct Bounce {
    /// How many times.
    pub passes: usize,
    /// Whether every style bounces, or only style 0.
    pub all_styles: bool,
    /// How it spreads.
    pub spread: Spread,
    /// The most units across a patch, which gathers it and gives it off again from its middle.
    pub patch_size: f64,
}

/// Space as cells, with a potentially visible set for each. One cell that sees itself will do.
#[derive(Clone)]
pub struct Visibility<'a> {
    /// For each cell, those that light may come from.
    pub sets: Vec<FixedBitSet>,
    /// The cell that a point is in.
    pub cell_at: &'a (dyn Fn(DVec3) -> usize + Sync),
}

impl Lattice {
    pub(crate) fn len(&self) -> usize {
        self.size[0] * self.size[1]
    }

    pub(crate) fn coordinates(&self, point: DVec3) -> DVec2 {
        self.axes.map(|axis| axis.dot(point.extend(1.0))).into()
    }

    /// As [`Surface::frame`], on the plane with this point and normal.
    fn frame(&self, point: DVec3, normal: DVec3) -> [DVec3; 3] {
        let [s, t] = self.axes.map(DVec4::truncate);
        let steps = [t.cross(normal), normal.cross(s)];
        let [across, down] = steps.map(|step| step / s.cross(t).dot(normal));
        let corner = self.coordinates(point);
        [point - across * corner.x - down * corner.y, across, down]
    }

    /// The mean over each of its luxels of a lightmap on another lattice. Both lie on the plane with
    /// this point and normal.
    pub fn resample(
        &self,
        (other, luxels): (&Self, &[Vec3]),
        point: DVec3,
        normal: DVec3,
    ) -> Vec<Vec3> {
        let [first, across, down] = self.frame(point, normal);
        let mean = |luxel: Vec2| {
            let places = Grid::packet(luxel - 0.5, luxel + 0.5).points();
            let points = places.map(|at| first + across * f64::from(at.x) + down * f64::from(at.y));
            let light =
                |at| Grid::luxels(other).interpolate(luxels, other.coordinates(at).as_vec2());
            points.map(light).sum::<Vec3>() / LANES as f32
        };
        Grid::luxels(self).points().map(mean).collect()
    }
}

impl Surface {
    /// Where it is sampled if none of it is exposed.
    pub(crate) fn fallback(&self) -> DVec3 {
        self.buried_at.unwrap_or_else(|| centre(&self.outline) + self.normal * SAMPLE_LIFT)
    }

    /// Where its first luxel is, and the steps to the next across and down.
    pub(crate) fn frame(&self) -> [DVec3; 3] {
        self.lattice.frame(self.outline[0], self.normal)
    }
}

impl Visibility<'_> {
    /// Makes `seen` the cells that a surface may get light from.
    pub(crate) fn seen_from(&self, surface: &Surface, seen: &mut FixedBitSet) {
        seen.clear();
        surface.cells.iter().for_each(|&cell| seen.union_with(&self.sets[cell]));
    }
}
