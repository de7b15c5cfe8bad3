//! Small random rooms.

use drova_geom::{DVec3, Vec3};
use drova_light::{
    Bounce, Falloff, FixedBitSet, Lattice, Light, Material, Occluder, Role, Sampling, Scene,
    Shading, Source, Spread, Surface, Tone, Visibility,
};
use fastrand::Rng;

/// Units across a luxel.
pub const LUXEL: f64 = 16.0;

/// A rectangle, by a corner and the runs of the two edges from it. It faces along their product.
#[derive(Clone, Copy)]
pub struct Rectangle {
    pub corner: DVec3,
    pub sides: [DVec3; 2],
    pub is_sky: bool,
}

impl Rectangle {
    pub fn normal(&self) -> DVec3 {
        self.sides[0].cross(self.sides[1]).normalize()
    }

    pub fn outline(&self) -> Vec<DVec3> {
        let [a, b] = self.sides;
        [DVec3::ZERO, b, a + b, a].map(|offset| self.corner + offset).to_vec()
    }

    /// How many luxels long each side is.
    pub fn cells(&self) -> [usize; 2] {
        self.sides.map(|side| (side.length() / LUXEL).round() as usize)
    }

    pub fn point(&self, s: f64, t: f64) -> DVec3 {
        self.corner + (self.sides[0].normalize() * s + self.sides[1].normalize() * t) * LUXEL
    }

    fn surface(&self) -> Surface {
        let axes = self.sides.map(|side| side.normalize() / LUXEL);
        Surface {
            outline: self.outline(),
            normal: self.normal(),
            exposed: vec![self.outline()],
            buried_at: None,
            lattice: Lattice {
                axes: axes.map(|axis| axis.extend(-axis.dot(self.corner))),
                size: self.cells().map(|cells| cells + 1),
            },
            model: 0,
            cells: vec![0],
            sees_sky: true,
            shading: Shading {
                smoothing: None,
                is_two_sided: false,
                takes_dirt: true,
                channels: 1,
                glow: Vec::new(),
                minlight: Vec::new(),
                maxlight: f32::INFINITY,
                reflectance: Vec3::new(0.2, 0.15, 0.1),
            },
        }
    }
}

/// The faces of a box, by its middle and three right-handed half edges. Negated, they face inwards.
fn faces(centre: DVec3, half: [DVec3; 3]) -> impl Iterator<Item = Rectangle> {
    let axes = (0..3).map(move |axis| [0, 1, 2].map(|next| half[(axis + next) % 3]));
    axes.flat_map(|[out, u, v]| [[out, u, v], [-out, v, u]]).map(move |[out, u, v]| Rectangle {
        corner: centre + out - u - v,
        sides: [2.0 * u, 2.0 * v],
        is_sky: false,
    })
}

pub fn direction(rng: &mut Rng) -> DVec3 {
    (DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5).normalize()
}

/// A room that reaches 192 each way, with sky above, and two turned boxes afloat near its floor.
pub fn room(rng: &mut Rng) -> Vec<Rectangle> {
    let mut all: Vec<_> = faces(DVec3::ZERO, DVec3::AXES.map(|axis| axis * -192.0)).collect();
    all.iter_mut().for_each(|wall| wall.is_sky = wall.normal().z < -0.5);
    for x in [-90.0, 90.0] {
        let up = direction(rng);
        let (a, b) = up.any_orthonormal_pair();
        let centre = DVec3::new(x, rng.f64() * 160.0 - 80.0, -100.0);
        all.extend(faces(centre, [a * 48.0, b * 32.0, a.cross(b) * 32.0]));
    }
    all
}

pub fn lit_faces(room: &[Rectangle]) -> impl Iterator<Item = &Rectangle> {
    room.iter().filter(|face| !face.is_sky)
}

pub fn light(source: Source, colour: Vec3) -> Light {
    Light {
        source,
        colour,
        role: Role::Adds,
        style: 0,
        angle_scale: 0.5,
        takes_dirt: true,
        bounce_scale: 1.0,
        channels: 1,
        shadow_channels: 1,
        owner: 0,
    }
}

/// One above the boxes.
pub fn lamp(rng: &mut Rng, falloff: Falloff) -> Light {
    let position = (direction(rng) * 60.0).as_vec3() + Vec3::Z * 60.0;
    let colour = Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 30.0 + 10.0;
    light(Source::Point { position, falloff, spot: None }, colour)
}

pub fn scene(room: &[Rectangle], lights: Vec<Light>) -> Scene<'static> {
    let occluder = |face: &Rectangle| Occluder {
        outline: face.outline(),
        material: if face.is_sky { Material::Sky } else { Material::Opaque },
        is_thin: false,
        channels: 1,
        only_shades: None,
    };
    Scene {
        surfaces: lit_faces(room).map(Rectangle::surface).collect(),
        occluders: room.iter().map(occluder).collect(),
        probes: Vec::new(),
        textures: Vec::new(),
        lights,
        area_lights: Vec::new(),
        area_spread: Spread::Natural,
        owners: 1,
        dirt: None,
        bounce: Bounce { passes: 0, all_styles: false, spread: Spread::Natural, patch_size: 96.0 },
        sampling: Sampling { footprint: 1.0, moved_weight: 1.0, moved_inset: 0.0 },
        tone: Tone { scale: 1.0, exponent: 1.0, brightest: 255.0, styles_add_to_steady: false },
        visibility: Visibility { sets: vec![FixedBitSet::from_iter([0])], cell_at: &|_| 0 },
    }
}
